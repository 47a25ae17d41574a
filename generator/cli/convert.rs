//! `cratewright convert`.

use std::process::ExitCode;

use crate::{Error, Result};

/// Writes a Cargo project from a Terraform configuration or a Pulumi YAML project.
#[derive(clap::Args)]
pub struct Convert {}

impl Convert {
    /// Runs the subcommand.
    pub fn run(self) -> Result<ExitCode> {
        Err(Error::new("`convert` is not built yet"))
    }
}
