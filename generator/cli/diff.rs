//! `cratewright diff`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::report::ReportFlags;
use super::schemas::SchemaFlags;
use crate::Result;
use crate::diff::{self, Usage};
use crate::plan::Source;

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
        match self.old.as_deref().zip(self.new.as_deref()) {
            Some((old, new)) => self.files(old, new, usage.as_ref()),
            None => {
                let settings = settings();
                let project = self.manifest.open(&settings)?;
                self.report.show(&during("Comparing", || project.diff(&self.base, usage.as_ref()))?)
            }
        }
    }

    fn files(&self, old: &Path, new: &Path, usage: Option<&Usage>) -> Result<ExitCode> {
        let (packages, with) = self.flags.read([old, new])?;
        let with: Vec<Source<'_>> = with.iter().map(Source::from).collect();
        let sources = packages.each_ref().map(|package| self.flags.source(package));
        let mut report = during("Comparing", || diff::report(&[sources.map(Some)], [&with, &with], usage))?;
        if usage.is_some() {
            self.manifest.open_or_new(&settings())?.accept(&mut report);
        }
        let status = self.report.show(&report)?;
        // The process ends here, and freeing two large schemas takes a good part of the time that reading them did.
        std::mem::forget(packages);
        Ok(status)
    }
}
