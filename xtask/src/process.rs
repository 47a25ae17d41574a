//! Running other programs.

use std::env;
use std::path::PathBuf;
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

/// Builds `pulumi-language-rust`, and gives the folder that it is in.
pub fn build_host() -> Result<PathBuf> {
    // With `--workspace` the features are those of the tests' build, which is then not repeated.
    run(cargo().args(["build", "--quiet", "--workspace", "--bin", "pulumi-language-rust"]))?;
    Ok(target_dir()?.join("debug"))
}

/// The checkout's target folder, which this program is in.
pub fn target_dir() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("an executable is in its profile's folder")?.to_owned())
}

/// Downloads every crate of the lock file, for the programs that tests build without a network.
pub fn fetch_crates() -> Result<()> {
    run(cargo().args(["fetch", "--quiet", "--locked"]))
}
