//! Running other programs.

use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Runs a command that must succeed, letting it print.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start `{program}`; is it installed?"))?;
    ensure!(status.success(), "`{program}` failed ({status}) with {:?}", command.get_args().collect::<Vec<_>>());
    Ok(())
}

/// Downloads every crate of the lock file, for the programs that tests build without a network.
pub fn fetch_crates() -> Result<()> {
    run(Command::new(env!("CARGO")).current_dir(testkit::root()).args(["fetch", "--quiet", "--locked"]))
}
