//! `cratewright diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::report::{Releases, ReportFlags};
use super::schemas::SchemaFlags;
use crate::Result;

/// Reports what a new schema does to the crate: between two files, or between a git revision and the manifest's pins.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright diff gcp-7.13.0.json gcp-7.14.1.json
  cratewright diff old.json new.json --used-by src --deny breaking
  cratewright diff --base origin/main --format markdown")]
#[command(group = clap::ArgGroup::new("selection").args(["only", "with", "name", "pages"]).multiple(true).requires("old"))]
pub struct Diff {
    /// The schema that is in use.
    #[arg(requires = "new", conflicts_with_all = ["base"])]
    old: Option<PathBuf>,
    /// The schema to move to.
    new: Option<PathBuf>,
    /// The git revision whose pins are the old ones.
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    base: String,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: SchemaFlags,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Diff {
    /// Runs the subcommand.
    pub fn run(self) -> Result<ExitCode> {
        let usage = self.report.usage()?;
        let Some((old, new)) = self.old.as_deref().zip(self.new.as_deref()) else {
            let settings = settings();
            let project = self.manifest.open(&settings)?;
            return self.report.show(&during("Comparing", || project.diff(&self.base, usage.as_ref()))?);
        };
        let releases = Releases::read([old, new], &self.flags)?;
        let report = during("Comparing", || releases.compare(usage.as_ref(), &self.manifest))?;
        // The process ends here, and freeing two large schemas takes a good part of the time that reading them did.
        std::mem::forget(releases);
        self.report.show(&report)
    }
}
