//! The `cratewright` command: one module for each subcommand.

mod add;
mod codegen;
mod diff;
mod generate;
mod progress;
mod project;
mod reference;
mod report;
mod schemas;
mod update;

use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{CommandFactory, Parser};

pub use self::codegen::Codegen;
pub use self::diff::Diff;
pub use self::update::Update;
use crate::docs::counted;
use crate::{Error, Result};

/// Generates typed Rust SDK crates from Pulumi and Terraform provider schemas, and reports what an upgrade changes.
#[derive(Parser)]
#[command(name = "cratewright", version, after_help = "Exit status: 0 done, 1 a check failed, 2 bad input or usage.")]
enum Command {
    Add(add::Add),
    Update(Update),
    Codegen(Codegen),
    Diff(Diff),
    Generate(generate::Generate),
    Reference(reference::Reference),
    /// Prints a completion script for a shell.
    #[command(
        after_help = "Example:\n  cratewright completions bash > ~/.local/share/bash-completion/completions/cratewright"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    exit_code(match Command::parse() {
        Command::Add(command) => command.run(),
        Command::Update(command) => command.run(),
        Command::Codegen(command) => command.run("cratewright"),
        Command::Diff(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Reference(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "cratewright", &mut script);
            anstream::print!("{}", String::from_utf8_lossy(&script));
            Ok(ExitCode::SUCCESS)
        }
    })
}

/// The status for a command's result, after printing its error.
pub fn exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        report("error", AnsiColor::Red, &error);
        ExitCode::from(2)
    })
}

/// Prints warnings to standard error.
pub fn warn<'w>(warnings: impl IntoIterator<Item = &'w Error>) {
    warnings.into_iter().for_each(|warning| report("warning", AnsiColor::Yellow, warning));
}

fn report(label: &str, colour: AnsiColor, problem: &Error) {
    let style = colour.on_default().bold();
    anstream::eprintln!("{style}{label}:{style:#} {problem}");
}
