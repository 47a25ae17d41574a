//! `cargo xtask codegen [--check]`, on the generator without its optional features.

use std::process::ExitCode;

use cratewright::cli::{self, Codegen};

fn main() -> ExitCode {
    let check = std::env::args_os().any(|argument| argument == "--check");
    cli::exit_code(Codegen::new(check).run("cargo xtask"))
}
