//! `cratewright generate`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::progress::during;
use super::schemas::SchemaFlags;
use super::{counted, depend, print};
use crate::docs::{Tally, Untranslated};
use crate::generate::{Crate, Job, Runtime, Summary, Supply};
use crate::plan::Source;
use crate::usage::Usage;
use crate::{Result, dependency, read};

/// Generates the crate for one schema, with no manifest.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright generate schema.json --out sdks --version 7.21.0
  cratewright generate gcp.json.gz --out sdks --used-by src
  cratewright generate gcp.json.gz --out sdks --only compute.Network --only 'storage.*'
  cratewright generate awsx.json --with aws.json --out sdks
  cratewright generate google.json --pages terraform-provider-google --out sdks
  cratewright generate modules/network --out sdks
  cratewright generate crds.yaml --with kubernetes.json --name gateway --out sdks")]
pub struct Generate {
    /// A provider's schema (JSON or YAML, gzipped or not), a Terraform module's folder, or a file or folder of Kubernetes
    /// custom resource definitions.
    schema: PathBuf,
    /// Receives a folder for the crate, one for each package that it depends on, and a copy of the runtime.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The provider's version, which most schema files leave out. It is also the crate's.
    #[arg(long, value_name = "V", value_parser = read::version)]
    version: Option<semver::Version>,
    /// Keeps only the items that the Rust source in this folder names, and what they reach. Repeatable.
    #[arg(long, value_name = "DIR")]
    used_by: Vec<PathBuf>,
    /// Uses the runtime crate in this folder instead of writing a copy.
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
    /// Says why each of the schema's examples that has no Rust translation has none.
    #[arg(long)]
    explain_examples: bool,
    #[command(flatten)]
    flags: SchemaFlags,
}

impl Generate {
    pub fn run(self) -> Result<ExitCode> {
        let usage = (!self.used_by.is_empty()).then(|| Usage::scan(&self.used_by)).transpose()?;
        let ([package], with) = self.flags.read_as([&self.schema], self.version.as_ref())?;
        let mut crates = vec![Crate::new(self.flags.source(&package))];
        crates.extend(with.iter().map(|package| Crate { supply: Supply::IfUsed, ..Crate::new(package) }));
        let names: Vec<_> = crates.iter().map(|krate| name_in(&self.out, krate.source)).collect();
        for (krate, name) in crates.iter_mut().zip(&names) {
            krate.source = Source { used_by: usage.as_ref(), crate_name: Some(name), ..krate.source };
        }
        let job = Job { out: self.out, runtime: self.runtime.map_or(Runtime::Copy, Runtime::Path), crates };
        let generated = during("Generating", || job.render())?;
        print::warnings(&generated.warnings);
        let differences = during("Writing", || generated.write(&job.out))?;

        for Summary { name, version, resources, functions, examples, .. } in &generated.crates {
            let (resources, functions) = (counted(*resources, "resource"), counted(*functions, "function"));
            print::line(format_args!("Generated {name} {version}: {resources} and {functions}."))?;
            report(examples, self.explain_examples)?;
        }
        print::line(format_args!("{} changed in {}.", counted(differences.len(), "file"), job.out.display()))?;
        depend::show(&generated.crates[0], &job.out)?;
        // The process ends here, and freeing a large schema and its crate piece by piece takes time.
        std::mem::forget((generated, package));
        Ok(ExitCode::SUCCESS)
    }
}

/// The name for a package's crate: the usual one, unless a namesake from another namespace has that in `out`.
fn name_in(out: &Path, source: Source<'_>) -> String {
    let usual = source.crate_name();
    let is_taken = || {
        let manifest: toml_edit::DocumentMut = read::text(&out.join(&usual).join("Cargo.toml")).ok()?.parse().ok()?;
        let keys = ["package", "metadata", "pulumi", "namespace"];
        let namespace = keys.into_iter().try_fold(manifest.as_item(), |table, key| table.get(key))?;
        Some(namespace.as_str()? != source.package.namespace())
    };
    if is_taken() == Some(true) { dependency::namespaced_name(source.package) } else { usual }
}

fn report(examples: &Tally, explain: bool) -> Result<()> {
    let all = examples.translated + examples.untranslated.len();
    if all > 0 {
        let hint =
            if explain || examples.untranslated.is_empty() { "" } else { " `--explain-examples` lists the rest." };
        print::line(format_args!(
            "Translated {} of its {} to Rust.{hint}",
            examples.translated,
            counted(all, "distinct example")
        ))?;
    }
    for Untranslated { owner, title, reason } in examples.untranslated.iter().filter(|_| explain) {
        print::line(format_args!("  {}", format!("{owner}, {title:?}: {reason}").replace(char::is_control, " ")))?;
    }
    Ok(())
}
