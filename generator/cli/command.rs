//! The command line as a whole.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::{Codegen, Diff, Fix, Update, Workflows, add, convert, exit_code, generate, print, reference, search};

/// Generates typed Rust SDK crates from Pulumi and Terraform provider schemas, and reports what an upgrade changes.
#[derive(Parser)]
#[command(name = "cratewright", version, after_help = "Exit status: 0 done, 1 a check failed, 2 bad input or usage.")]
enum Command {
    Add(add::Add),
    Update(Update),
    Codegen(Codegen),
    Search(search::Search),
    Diff(Diff),
    Fix(Fix),
    Workflows(Workflows),
    Convert(convert::Convert),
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
    let command = match Command::try_parse() {
        Ok(command) => command,
        // Help and the version are results too, so failing to print them is an error.
        Err(answer) if !answer.use_stderr() => {
            return exit_code(print::checked(answer.print()).map(|()| ExitCode::SUCCESS));
        }
        Err(mistake) => mistake.exit(),
    };
    exit_code(match command {
        Command::Add(command) => command.run(),
        Command::Update(command) => command.run(),
        Command::Codegen(command) => command.run("cratewright"),
        Command::Search(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Fix(command) => command.run(),
        Command::Workflows(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Reference(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "cratewright", &mut script);
            print::text(String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
        }
    })
}
