//! `cratewright fix`.

use std::process::ExitCode;

use crate::{Error, Result};

/// Makes the edits that the report on an upgrade is sure of.
#[derive(clap::Args)]
pub struct Fix {}

impl Fix {
    /// Runs the subcommand.
    pub fn run(self) -> Result<ExitCode> {
        Err(Error::new("`fix` is not built yet"))
    }
}
