//! `cratewright fix`, and what `update --fix` shares with it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::report::{Releases, ReportFlags};
use super::schemas::SchemaFlags;
use super::{counted, print};
use crate::Result;
use crate::diff::Report;
use crate::fix::{self, Allow, Edited};
use crate::workflow::{Project, State};

/// Makes the edits that the report on an upgrade is sure of, and reports what is left. If `--deny` fails, it changes
/// nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright fix
  cratewright fix --base origin/main --used-by infra
  cratewright fix gcp-7.21.0.json gcp-10.2.0.json --used-by .")]
#[command(group = clap::ArgGroup::new("selection").args(["only", "with", "name", "pages"]).multiple(true).requires("old"))]
pub struct Fix {
    /// The schema that the source was written for.
    #[arg(requires_all = ["new", "used_by"], conflicts_with_all = ["base", "manifest"])]
    old: Option<PathBuf>,
    /// The schema to move to.
    new: Option<PathBuf>,
    /// The git revision whose pins the source was written for.
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    base: String,
    #[command(flatten)]
    allow: Allow,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: SchemaFlags,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Fix {
    /// Runs the subcommand.
    pub fn run(self) -> Result<ExitCode> {
        if let Some((old, new)) = self.old.as_deref().zip(self.new.as_deref()) {
            return self.files(old, new);
        }
        let settings = settings();
        let project = self.manifest.open(&settings)?;
        let now = project.pinned()?.forgiving();
        let (then, _) = project.at_revision(&self.base, &now)?;
        let (report, edited) = mend(&project, [&then, &now], &self.report, self.allow)?;
        // A crate that is generated from use has to follow the edits.
        finish(&self.report, &report, edited, || generate(&now))
    }

    fn files(&self, old: &Path, new: &Path) -> Result<ExitCode> {
        let (folders, releases) = (&self.report.used_by, Releases::read([old, new], &self.flags)?);
        let refusal = self.allow.check(folders, &[old.to_owned(), new.to_owned()]).err();
        let compare = |usage: &_| releases.compare(Some(usage), &self.manifest);
        let (report, edited) =
            during("Fixing", || fix::mend_unless(refusal, folders, &[releases.new_plan()?], compare))?;
        finish(&self.report, &report, edited, || Ok(0))
    }
}

/// Edits the source for the second of two states: that of `--used-by`, or else of the manifest's `used-by`, or else
/// of the current folder.
pub fn mend(
    project: &Project<'_>,
    [old, new]: [&State<'_>; 2],
    flags: &ReportFlags,
    allow: Allow,
) -> Result<(Report, Edited)> {
    let choices = [flags.used_by.clone(), project.used_by(), vec![".".into()]];
    let folders = choices.into_iter().find(|folders| !folders.is_empty()).unwrap_or_default();
    let refusal = allow.check(&folders, &[old.files(), new.files()].concat()).err();
    during("Fixing", || fix::mend_unless(refusal, &folders, &new.plans()?, |usage| old.compare(new, Some(usage))))
}

/// Writes the crates, the lock file and the manifest, and says how many files changed.
pub fn generate(state: &State<'_>) -> Result<usize> {
    let output = during("Generating", || state.render())?;
    during("Writing", || output.write())
}

/// Prints the report and, unless `--deny` refuses it, runs `write` and keeps the edits.
pub fn finish(
    flags: &ReportFlags,
    report: &Report,
    edited: Edited,
    write: impl FnOnce() -> Result<usize>,
) -> Result<ExitCode> {
    // The report comes first: an upgrade whose report cannot be shown is not made.
    let status = flags.show(report)?;
    if status == ExitCode::SUCCESS {
        print::note(format_args!("{} changed.", counted(write()? + edited.keep(), "file")));
    } else {
        print::note("No file changed.");
    }
    Ok(status)
}
