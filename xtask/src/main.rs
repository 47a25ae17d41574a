//! `cargo xtask`: the chores of this repository, one module for each command.

mod agree;
mod bench;
mod concurrent;
mod conformance;
mod convert;
mod corpus;
mod examples;
mod functions;
mod go;
mod measure;
mod minimum_rust;
mod pages;
mod process;
mod schemas;
mod sweep;
mod tools;
mod upgrades;
mod used;
mod validate;

use std::process::ExitCode;

use clap::Parser;
use cratewright::cli;

/// The chores of this repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Holds the report on schema changes against the compiler.
    Agree(agree::Agree),
    /// Measures us beside the peers, and prints the table of `docs/performance.md`.
    Bench(bench::Bench),
    /// Generates everything in `schema/cratewright.toml` into `generated/`.
    Codegen(cli::Codegen),
    /// Reports on every pinned schema that differs from a git revision.
    Diff(cli::Diff),
    /// Generates and builds every real schema of `../shared`.
    Corpus(corpus::Corpus),
    /// Translates, compiles and runs the doc examples of the real schemas of `../shared`.
    Examples(examples::Examples),
    /// Runs `gofmt` and `go vet` on our Go programs.
    LintGo,
    /// Checks that the workspace compiles with the oldest Rust that it claims to support.
    MinimumRust,
    /// Runs `pulumi up` at once in projects that Cargo could mix up, and checks that each runs its own code.
    Concurrent(concurrent::Concurrent),
    /// Runs Pulumi's language conformance suite against the host.
    Conformance(conformance::Arguments),
    /// Converts the real Terraform configurations of `../shared`, and compares what the engine makes of both.
    Convert(convert::Convert),
    /// Writes the Terraform runtime's typed functions from the engine's own list.
    Functions(functions::Functions),
    /// Measures how much of real providers their pages describe, and compiles the pages' examples.
    Pages(pages::Pages),
    /// Holds the report and `fix` against what an upgrade breaks in the old release's examples.
    Upgrades(upgrades::Upgrades),
    /// Installs the pinned engines and providers that tests need, into a cache outside the checkout.
    Tools,
    /// Compiles each translated example of GCP against the crate that is generated from its own use.
    Used(used::Used),
    /// Has the real Terraform provider for Google validate the minimal example of each of its resources.
    Validate(validate::Validate),
}

/// A command returns its exit status. An error, which for some includes a failed check, ends it with 2.
fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Agree(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Codegen(task) => Ok(cli::exit_code(task.run("cargo xtask"))),
        Task::Diff(task) => Ok(cli::exit_code(task.run())),
        Task::Corpus(task) => task.run(),
        Task::Examples(task) => task.run(),
        Task::LintGo => go::lint(),
        Task::MinimumRust => minimum_rust::run(),
        Task::Concurrent(task) => task.run(),
        Task::Conformance(arguments) => conformance::run(arguments),
        Task::Convert(task) => task.run(),
        Task::Functions(task) => task.run(),
        Task::Pages(task) => task.run(),
        Task::Upgrades(task) => task.run(),
        Task::Tools => tools::run(),
        Task::Used(task) => task.run(),
        Task::Validate(task) => task.run(),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
