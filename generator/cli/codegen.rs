//! `cratewright codegen`.

use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::{counted, print};
use crate::Result;

/// Generates everything in the manifest.
#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(after_help = "Examples:\n  cratewright codegen\n  cratewright codegen --check"))]
pub struct Codegen {
    /// Writes nothing, and fails if a file is changed, missing or stale.
    #[cfg_attr(feature = "cli", arg(long))]
    check: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    manifest: ManifestFlag,
}

impl Codegen {
    /// `codegen`, or `codegen --check`, on the manifest that is found from the current folder.
    pub fn new(check: bool) -> Self {
        Self { check, ..Self::default() }
    }

    /// Runs the subcommand. `program` is what the user typed before `codegen`.
    pub fn run(self, program: &str) -> Result<ExitCode> {
        let settings = settings();
        let project = self.manifest.open(&settings)?;
        let state = project.pinned()?;
        let output = during("Generating", || state.render())?;
        let crates = counted(output.crates().len(), "crate");
        if !self.check {
            print::line(format_args!(
                "Generated {crates} in {}; {} changed.",
                output.out.display(),
                counted(during("Writing", || output.write())?, "file")
            ))?;
            return Ok(ExitCode::SUCCESS);
        }
        let differences = output.check()?;
        if differences.is_empty() {
            print::line(format_args!("Up to date: {crates} in {}.", output.out.display()))?;
            return Ok(ExitCode::SUCCESS);
        }
        differences.iter().try_for_each(print::line)?;
        print::note(format_args!("{} out of date; run `{program} codegen`.", counted(differences.len(), "file")));
        Ok(ExitCode::FAILURE)
    }
}
