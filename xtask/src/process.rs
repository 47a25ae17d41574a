//! Running other programs.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Runs a command that must succeed, letting it print.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start `{program}`; is it installed?"))?;
    ensure!(status.success(), "`{program}` failed ({status}) with {:?}", command.get_args().collect::<Vec<_>>());
    Ok(())
}

/// Cargo in the checkout, without the variables that `cargo run` set to describe this package. Build scripts watch
/// those, so passing them on would rebuild what the outer Cargo has just built.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(testkit::root());
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Downloads every crate of the lock file, for the programs that tests build without a network.
pub fn fetch_crates() -> Result<()> {
    run(cargo().args(["fetch", "--quiet", "--locked"]))
}
