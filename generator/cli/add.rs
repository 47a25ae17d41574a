//! `cratewright add`.

use std::process::ExitCode;

use super::counted;
use super::progress::during;
use super::project::{ManifestFlag, settings};
use crate::Result;
use crate::workflow::Spec;

/// Pins a provider's schema in the manifest, generates its crate, and prints the line to depend on it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright add gcp@7.21.0 --only 'compute.*'
  cratewright add plugin:random
  cratewright add terraform:hashicorp/google@7.33.0
  cratewright add schemas/net.json
  cratewright add 'https://example.com/net/v{version}/schema.json@1.2.3'")]
pub struct Add {
    /// A package of Pulumi's registry, `plugin:NAME`, `terraform:NAMESPACE/NAME`, a path or a URL. With no version, the
    /// latest release.
    #[arg(value_name = "SOURCE[@VERSION]")]
    spec: Spec,
    /// Keeps only these items and the types that they reach, as in `compute.Network` or `storage.*`. Repeatable.
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Add {
    pub fn run(self) -> Result<ExitCode> {
        let settings = settings();
        let project = self.manifest.open_or_new(&settings)?;
        let (state, name) = project.add(&self.spec, &self.only)?;
        let output = during("Generating", || state.render())?;
        let changed = during("Writing", || output.write())?;
        for added in output.crates().iter().filter(|summary| summary.name == name) {
            anstream::eprintln!(
                "Added {name} {}; {} changed. Depend on it with:\n",
                added.version,
                counted(changed, "file")
            );
            anstream::println!("{}", added.dependency_line(&output.out));
        }
        Ok(ExitCode::SUCCESS)
    }
}
