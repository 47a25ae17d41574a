//! `cratewright reference`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::progress::during;
use super::schemas::SchemaFlags;
use super::{counted, print};
use crate::docs::Examples;
use crate::plan::{Plan, Source};
use crate::write::{self, Folders};
use crate::{Result, reference};

/// Writes a Markdown page for each resource and function, for GitHub or a static site.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright reference schema.json --out docs/gcp
  cratewright reference gcp.json.gz --out docs/gcp --only 'storage.*'")]
pub struct Reference {
    /// A Pulumi or Terraform provider schema: JSON or YAML, gzipped or not.
    schema: PathBuf,
    /// Receives the pages, with README.md as their index. It holds one package's pages: another's replace them.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    flags: SchemaFlags,
}

impl Reference {
    pub fn run(self) -> Result<ExitCode> {
        let ([package], with) = self.flags.read([&self.schema])?;
        let with: Vec<_> = with.iter().map(Source::from).collect();
        let plan = Plan::new(self.flags.source(&package), &with)?;
        print::warnings(&plan.warnings);
        let others = with.iter().map(|other| Plan::new(*other, &with)).collect::<Result<Vec<_>>>()?;
        let pages = during("Generating", || reference::pages(&plan, &Examples::with(&plan, &others)));
        let count = counted(pages.iter().count(), "page");
        let folders = Folders::from([(String::new(), pages)]);
        let changed = counted(during("Writing", || write::sync(&self.out, &folders))?.len(), "file");
        let start = self.out.join("README.md");
        print::line(format_args!("{count} for {}; {changed} changed. Start at {}.", plan.crate_name, start.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}
