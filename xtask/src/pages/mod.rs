//! `cargo xtask pages`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Measures what providers' pages add to their crates, and compiles their examples.
#[derive(clap::Args)]
pub struct Pages {}

impl Pages {
    pub fn run(self) -> Result<ExitCode> {
        bail!("`pages` is not built yet")
    }
}
