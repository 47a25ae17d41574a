//! `cargo xtask convert`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Converts the real Terraform configurations of `../shared`, and compares what the engine makes of both.
#[derive(clap::Args)]
pub struct Convert {}

impl Convert {
    pub fn run(self) -> Result<ExitCode> {
        bail!("`convert` is not built yet")
    }
}
