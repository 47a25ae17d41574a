//! `cratewright update`.

use std::process::ExitCode;

use super::project::{ManifestFlag, settings};
use super::report::ReportFlags;
use super::{fix, print};
use crate::fix::{Allow, Edited};
use crate::workflow::{Request, Spec};
use crate::{Error, Result};

/// Moves pins, regenerates, and prints the report. If `--deny` fails, it changes nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright update
  cratewright update --fix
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
    /// Also makes the edits that the report is sure of, as `cratewright fix` does.
    #[arg(long, conflicts_with = "dry_run")]
    fix: bool,
    #[command(flatten)]
    allow: Allow,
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
        let settings = settings();
        let project = self.manifest.open(&settings)?;
        let next = project.update(&self.packages)?;
        let last = project.last_generated(&next)?;
        let (report, edited) = match self.fix {
            true => fix::mend(&project, [&last, &next], &self.report, self.allow)?,
            false => (last.compare(&next, self.report.usage()?.as_ref())?, Edited::default()),
        };
        if self.dry_run {
            return self.report.show(&report).inspect(|_| print::note("No file changed."));
        }
        fix::finish(&self.report, &report, edited, || fix::generate(&next))
    }
}
