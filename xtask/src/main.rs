//! `cargo xtask`: the chores of this repository, one module for each command.

mod process;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// The chores of this repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Installs the pinned engines and providers that tests need, into a cache outside the checkout.
    Tools,
}

/// Each command returns its exit status: success, or 1 when a check failed. An error ends it with 2.
fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Tools => tools::run(),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
