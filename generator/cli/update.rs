//! `cratewright update`.

use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::report::ReportFlags;
use super::{counted, print};
use crate::workflow::{Request, Spec};
use crate::{Error, Result};

/// Moves pins, regenerates, and prints the report. If `--deny` fails, it changes nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright update
  cratewright update gcp@10.2.0 --used-by src --deny breaking
  cratewright update net --source schemas/net-2.json --dry-run")]
pub struct Update {
    /// Packages of the manifest, by default all. With no version, a pin moves to the latest release.
    #[arg(value_name = "NAME[@VERSION]")]
    packages: Vec<Request>,
    /// Takes the one named package from here from now on.
    #[arg(long, value_name = "SOURCE[@VERSION]")]
    source: Option<Spec>,
    /// Prints the report and changes nothing.
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Update {
    /// Runs the subcommand.
    pub fn run(mut self) -> Result<ExitCode> {
        match (&mut self.packages[..], self.source) {
            (_, None) => {}
            ([request], source) => request.source = source,
            _ => return Err(Error::new("`--source` needs the name of exactly one package")),
        }
        let (settings, usage) = (settings(), self.report.usage()?);
        let project = self.manifest.open(&settings)?;
        let next = project.update(&self.packages)?;
        let report = project.last_generated(&next)?.compare(&next, usage.as_ref())?;
        // The report comes first: an upgrade whose report cannot be shown is not made.
        let status = self.report.show(&report)?;
        if status == ExitCode::SUCCESS && !self.dry_run {
            let output = during("Generating", || next.render())?;
            print::note(format_args!("{} changed.", counted(during("Writing", || output.write())?, "file")));
        } else {
            print::note("No file changed.");
        }
        Ok(status)
    }
}
