//! `cargo xtask functions`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Writes the Terraform runtime's typed functions from the engine's own list.
#[derive(clap::Args)]
pub struct Functions {}

impl Functions {
    pub fn run(self) -> Result<ExitCode> {
        bail!("`functions` is not built yet")
    }
}
