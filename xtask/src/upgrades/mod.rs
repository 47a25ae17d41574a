//! `cargo xtask upgrades`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Reports on and fixes the examples of each old release of `../shared`, as if they were a user's programs.
#[derive(clap::Args)]
pub struct Upgrades {}

impl Upgrades {
    pub fn run(self) -> Result<ExitCode> {
        bail!("`upgrades` is not built yet")
    }
}
