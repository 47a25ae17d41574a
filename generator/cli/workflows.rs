//! `cratewright workflows`.

use std::process::ExitCode;

use crate::{Error, Result};

/// Writes the GitHub workflows that check and upgrade the pinned schemas.
#[derive(clap::Args)]
pub struct Workflows {}

impl Workflows {
    /// Runs the subcommand.
    pub fn run(self) -> Result<ExitCode> {
        Err(Error::new("`workflows` is not built yet"))
    }
}
