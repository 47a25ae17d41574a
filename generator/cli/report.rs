//! The flags of every command that prints a report.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{counted, print};
use crate::Result;
use crate::diff::{Class, Report, Usage, format};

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
    used_by: Vec<PathBuf>,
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
