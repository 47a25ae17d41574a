//! `cratewright convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;

use super::progress::during;
use super::project::settings;
use super::schemas::versioned;
use super::{counted, print};
use crate::convert::{Conversion, Crates, SchemaFile};
use crate::plan::Source;
use crate::{Engine, Error, Result};

/// Writes a Cargo project from a Terraform configuration or a Pulumi YAML project.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tofu -chdir=infra providers schema -json > schemas.json
  cratewright convert infra --with schemas.json --out infra-rs
  cratewright convert cdktf.out/stacks/dev --with google.json.gz@7.33.0 --out dev
  cratewright convert yaml-project --with gcp.json random.json --out rust-project")]
pub struct Convert {
    /// The folder of `.tf` or `.tf.json` files, or of `Pulumi.yaml`. It is left as it is.
    dir: PathBuf,
    /// The schemas of the providers that it uses. Repeatable.
    #[arg(long, value_name = "SCHEMA[@VERSION]", num_args = 1..)]
    with: Vec<PathBuf>,
    /// Receives the project. No file in it is replaced.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Convert {
    /// Runs the subcommand.
    pub fn run(self) -> Result<ExitCode> {
        let schemas = self.schemas()?;
        let sources: Vec<Source> = schemas.iter().map(|file| (&file.schema.package).into()).collect();
        let crates = Crates::new(&sources, &sources)?;
        let conversion = match during("Translating", || Conversion::new(&self.dir, &self.out, &crates)) {
            Ok(conversion) => conversion,
            Err(errors) => {
                errors.iter().for_each(print::error);
                return Ok(ExitCode::from(2));
            }
        };
        during("Generating", || conversion.write(&schemas, &settings()))?;
        print::warnings(&conversion.warnings);

        print::line(format_args!("Converted {} to {}.", self.dir.display(), self.out.display()))?;
        if !conversion.raw.is_empty() {
            print::line(format_args!(
                "Kept through `raw`, with no types, in {}:",
                counted(conversion.raw.len(), "place")
            ))?;
            conversion.raw.iter().try_for_each(|place| print::line(format_args!("  {place}")))?;
        }
        for source in &conversion.remote_modules {
            print::line(format_args!("{source:?} is called with no types; `cratewright add module:SOURCE` binds it."))?;
        }
        print::note(match conversion.engine {
            Engine::Terraform => "There, run `cargo run`, `tofu init` and `tofu plan`, and check that nothing changes.",
            Engine::Pulumi => "There, run `pulumi preview --expect-no-changes`.",
        });
        Ok(ExitCode::SUCCESS)
    }

    fn schemas(&self) -> Result<Vec<SchemaFile>> {
        let read = |given: &PathBuf| {
            let (path, version) = versioned(given);
            let mut files = during(format!("Reading {}", path.display()), || SchemaFile::read(path))?;
            match &mut files[..] {
                _ if version.is_none() => {}
                [only] => only.schema.package.version = version,
                _ => return Err(Error::new("it has several providers, so it takes no version").in_file(path.display())),
            }
            Ok(files)
        };
        let read: Vec<_> = self.with.par_iter().map(read).collect();
        let schemas: Vec<_> = read.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let packages = || schemas.iter().map(|file| &file.schema.package);
        for (index, package) in packages().enumerate() {
            if let Some(other) =
                packages().take(index).find(|it| (it.engine, &it.name) == (package.engine, &package.name))
            {
                let message = format!("this and {} are both schemas of `{}`; give one", other.origin, other.name);
                return Err(Error::new(message).in_file(&package.origin));
            }
        }
        Ok(schemas)
    }
}
