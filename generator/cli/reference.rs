//! `cratewright reference`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::schemas::SchemaFlags;
use super::{counted, print};
use crate::docs::Examples;
use crate::plan::{Plan, Source};
use crate::write::{self, Folders};
use crate::{Result, reference};

/// Writes a Markdown page for each resource and function, for GitHub or a static site.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright reference --out docs
  cratewright reference schema.json --out docs/gcp
  cratewright reference gcp.json.gz --out docs/gcp --only 'storage.*'")]
#[command(group = clap::ArgGroup::new("selection").args(["only", "with", "name", "pages"]).multiple(true).requires("schema"))]
pub struct Reference {
    /// A provider's schema, a Terraform module's folder, or custom resource definitions. By default, every package of the
    /// manifest, each in a folder that is named for its crate.
    #[arg(conflicts_with = "manifest")]
    schema: Option<PathBuf>,
    /// Receives the pages. A folder holds one package's, with README.md as their index: another's replace them.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    flags: SchemaFlags,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Reference {
    pub fn run(self) -> Result<ExitCode> {
        let Some(schema) = &self.schema else {
            let settings = settings();
            let project = self.manifest.open(&settings)?;
            let state = project.pinned()?;
            let plans = state.plans()?;
            return self.write(plans.iter().map(|plan| (plan.crate_name.clone(), plan)).collect(), &plans);
        };
        let ([package], with) = self.flags.read([schema])?;
        let with: Vec<_> = with.iter().map(Source::from).collect();
        let plan = Plan::new(self.flags.source(&package), &with)?;
        let others = with.iter().map(|other| Plan::new(*other, &with)).collect::<Result<Vec<_>>>()?;
        self.write(vec![(String::new(), &plan)], &others)
    }

    /// Writes the pages of each plan into its folder within `out`. Their examples may use the `others`.
    fn write(&self, plans: Vec<(String, &Plan<'_>)>, others: &[Plan<'_>]) -> Result<ExitCode> {
        let mut folders = Folders::new();
        for (folder, plan) in &plans {
            print::warnings(&plan.warnings);
            let pages = during("Generating", || reference::pages(plan, &Examples::with(plan, others)));
            folders.insert(folder.clone(), pages);
        }
        let changed = counted(during("Writing", || write::sync(&self.out, &folders))?.len(), "file");
        for (folder, plan) in &plans {
            let (count, start) =
                (counted(folders[folder].iter().count(), "page"), self.out.join(folder).join("README.md"));
            print::line(format_args!("{count} for {}. Start at {}.", plan.crate_name, start.display()))?;
        }
        print::line(format_args!("{changed} changed."))?;
        Ok(ExitCode::SUCCESS)
    }
}
