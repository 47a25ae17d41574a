//! Printing that cannot panic, as `println!` does on a full disk.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::AnsiColor;

use crate::{Error, ErrorKind, Result};

/// Prints a command's result to standard output, as it is.
pub fn text(text: impl Display) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    checked(write!(stdout, "{text}").and_then(|()| stdout.flush()))
}

/// Prints a line of a command's result to standard output.
pub fn line(line: impl Display) -> Result<()> {
    text(format_args!("{line}\n"))
}

/// The outcome of writing to standard output. A reader that has seen enough, as `head` does, is no failure.
pub fn checked(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(ErrorKind::Io.error(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints to standard error. If that fails there is nowhere to say so, and the command goes on.
pub fn aside(text: impl Display) {
    let _ = write!(anstream::stderr().lock(), "{text}");
}

/// Prints a line to standard error.
pub fn note(line: impl Display) {
    aside(format_args!("{line}\n"));
}

pub fn error(error: &Error) {
    problem("error", AnsiColor::Red, error);
}

pub fn warnings<'w>(warnings: impl IntoIterator<Item = &'w Error>) {
    warnings.into_iter().for_each(|warning| problem("warning", AnsiColor::Yellow, warning));
}

fn problem(label: &str, colour: AnsiColor, problem: &Error) {
    let style = colour.on_default().bold();
    note(format_args!("{style}{label}:{style:#} {problem}"));
}
