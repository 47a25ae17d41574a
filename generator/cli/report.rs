//! What the commands that print a report share: its flags, and the steps from two schema files to one.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::project::{ManifestFlag, settings};
use super::schemas::SchemaFlags;
use super::{counted, print};
use crate::diff::{self, Class, Report, Usage, format};
use crate::plan::{Plan, Source};
use crate::{Package, Result};

#[derive(clap::Args)]
pub struct ReportFlags {
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Lists the changes in docs, which are otherwise only counted.
    #[arg(long)]
    docs: bool,
    /// Exits with 1 if there is such a change; with `--used-by`, one that touches that source, or an error in it.
    #[arg(long, value_name = "LEVEL")]
    deny: Option<Level>,
    /// Reports on the program in this folder: the changes that touch it, and where. In a Cargo project, this runs
    /// `cargo check`. Repeatable.
    #[arg(long, value_name = "DIR")]
    pub used_by: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Coloured on a terminal.
    Text,
    /// Fits one GitHub comment.
    Markdown,
    /// Everything, for programs.
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    /// What breaks the build or changes a deployment.
    Breaking,
    /// That, and deprecations.
    Deprecated,
}

impl ReportFlags {
    pub fn usage(&self) -> Result<Option<Usage>> {
        (!self.used_by.is_empty()).then(|| Usage::scan(&self.used_by)).transpose()
    }

    /// Prints the report, and gives the status that `--deny` calls for.
    pub fn show(&self, report: &Report) -> Result<ExitCode> {
        let text = match self.format {
            Format::Text => format::text(report, self.docs),
            Format::Markdown => format::markdown(report, self.docs),
            Format::Json => format::json(report),
        };
        print::text(text)?;
        let denied = match self.deny {
            None => 0,
            Some(Level::Breaking) => report.denied(Class::Deployment),
            Some(Level::Deprecated) => report.denied(Class::Deprecated),
        };
        if denied == 0 {
            return Ok(ExitCode::SUCCESS);
        }
        let errors = report.errors.iter().filter(|error| !error.is_explained).count();
        let refused = [(denied - errors, "change"), (errors, "error")].into_iter().filter(|(count, _)| *count > 0);
        let refused = Vec::from_iter(refused.map(|(count, noun)| counted(count, noun)));
        print::note(format_args!("`--deny` refuses {}.", refused.join(" and ")));
        Ok(ExitCode::FAILURE)
    }
}

/// The schemas `OLD` and `NEW` of a command line.
pub struct Releases<'f> {
    flags: &'f SchemaFlags,
    packages: [Package; 2],
    with: Vec<Package>,
}

impl<'f> Releases<'f> {
    pub fn read(paths: [&Path; 2], flags: &'f SchemaFlags) -> Result<Self> {
        flags.read(paths).map(|(packages, with)| Self { flags, packages, with })
    }

    /// The report. One on a program has the manifest's accepted lines applied, if there is a manifest.
    pub fn compare(&self, usage: Option<&Usage>, manifest: &ManifestFlag) -> Result<Report> {
        let (pair, with) = (self.packages.each_ref().map(|package| Some(self.flags.source(package))), self.with());
        let mut report = diff::report(&[pair], [&with, &with], usage)?;
        if usage.is_some() {
            manifest.open_or_new(&settings())?.accept(&mut report);
        }
        Ok(report)
    }

    /// The whole of the new crate, since a pattern of `--only` may name what that lacks.
    pub fn new_plan(&self) -> Result<Plan<'_>> {
        Plan::new(&self.packages[1], &self.with())
    }

    fn with(&self) -> Vec<Source<'_>> {
        self.with.iter().map(Source::from).collect()
    }
}
