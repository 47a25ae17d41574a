//! `cargo xtask corpus`: every real schema generates, parses, builds, and passes clippy with no warning.

mod docs;
mod objects;
mod server;

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use cratewright::generate::Generated;
use cratewright::internal::model::SchemaKind;
use testkit::Workspace;

use crate::process;
use crate::schemas::{self, Entry};

const FOLDERS: &[&str] = &["pulumi-edge", "pulumi", "gcp", "terraform"];

/// A sample compiles only the crates with at most this many resources and functions.
const SAMPLE_ITEMS: usize = 60;

#[derive(clap::Args)]
pub struct Corpus {
    /// Only the schemas whose path contains this.
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// Takes the hazard cases of `tests/cases`, which need no corpus, instead of the real schemas.
    #[arg(long)]
    cases: bool,
    /// Generates every schema, but compiles only the small ones.
    #[arg(long)]
    sample: bool,
    /// Builds each feature alone, instead of all together.
    #[arg(long)]
    each_feature: bool,
    /// Runs rustdoc instead of the compiler.
    #[arg(long, conflicts_with = "each_feature")]
    docs: bool,
    /// Deploys this many random objects of each custom resource to a real API server, instead of only compiling.
    #[arg(long, value_name = "OBJECTS", conflicts_with_all = ["each_feature", "docs", "sample"])]
    server: Option<usize>,
}

impl Corpus {
    pub fn run(self) -> Result<ExitCode> {
        if let Some(objects) = self.server {
            let invented = || Ok(vec![testkit::root().join("tests/kinds/orchard")]);
            let mut sets = if self.cases { invented() } else { schemas::folders(&self.filter) }?;
            sets.retain(|folder| !folder.join("variables.tf").exists());
            ensure!(!sets.is_empty(), "no definitions match {:?}", self.filter);
            return server::round_trips(&sets, objects).map(|()| ExitCode::SUCCESS);
        }
        let workspace = Workspace::new("corpus");
        let (mut generated, mut refused, mut chosen) = (0, Vec::new(), Vec::new());
        let files = match self.cases {
            true => schemas::files_in([testkit::cases()], &self.filter)?,
            false => [schemas::files(FOLDERS, &self.filter)?, schemas::folders(&self.filter)?].concat(),
        };
        ensure!(!files.is_empty(), "no schema matches {:?}", self.filter);
        for path in files {
            let entry = Entry::read(&path)?;
            match entry.generate(&workspace) {
                Ok(crates) => {
                    generated += 1;
                    let main = &crates.crates[0];
                    // A few custom resources can have hundreds of types.
                    let is_small = main.resources + main.functions <= SAMPLE_ITEMS
                        && entry.package.kind != SchemaKind::CustomResources;
                    if !self.sample || is_small {
                        parse(&crates)?;
                        chosen.extend(crates.crates);
                    }
                }
                Err(error)
                    if entry.absent.iter().any(|name| error.message.contains(&format!("the package {name} "))) =>
                {
                    refused.push(entry.name)
                }
                Err(error) => bail!(error),
            }
        }
        let packages = chosen.iter().flat_map(|krate| ["--package", &krate.name]);
        if self.docs {
            docs::check(&workspace, &chosen)?;
        } else if self.each_feature {
            for (krate, feature) in
                chosen.iter().flat_map(|krate| krate.features.iter().map(move |feature| (krate, feature)))
            {
                process::run(workspace.cargo("rustc").args([
                    "--quiet",
                    "--package",
                    &krate.name,
                    "--features",
                    feature,
                    "--",
                    "-Dwarnings",
                ]))?;
            }
            println!("{} features build alone.", chosen.iter().map(|krate| krate.features.len()).sum::<usize>());
        } else if !chosen.is_empty() {
            process::run(workspace.cargo("clippy").args(packages.clone()).args([
                "--all-features",
                "--keep-going",
                "--",
                "-Dwarnings",
            ]))?;
            process::run(workspace.cargo("build").args(packages).args(["--all-features", "--keep-going"]))?;
        }
        println!("{generated} schemas generate, and {} crates pass with no warning.", chosen.len());
        println!("{} refer to a package that the corpus lacks, and say so: {}", refused.len(), refused.join(", "));
        Ok(ExitCode::SUCCESS)
    }
}

fn parse(generated: &Generated) -> Result<()> {
    for (folder, files) in &generated.folders {
        for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".rs")) {
            syn::parse_file(text)
                .map_err(|error| anyhow::anyhow!("{error}"))
                .with_context(|| format!("{folder}/{path}"))?;
            // Otherwise the text of every file is kept, for spans.
            proc_macro2::extra::invalidate_current_thread_spans();
        }
    }
    Ok(())
}
