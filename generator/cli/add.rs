//! `cratewright add`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::{counted, depend, print};
use crate::Result;
use crate::workflow::{Pages, Spec};

/// Pins a provider, a module or custom resources in the manifest, generates its crate, and prints the line to depend on it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright add gcp --used-by src
  cratewright add gcp --only 'compute.*'
  cratewright add plugin:random
  cratewright add terraform-provider hashicorp/random 3.9.0
  cratewright add terraform:hashicorp/google@7.33.0
  cratewright add module:terraform-aws-modules/vpc/aws@6.0.1
  cratewright add module:./modules/network
  cratewright add crd:crds/gateway.yaml --name gateway
  cratewright add schemas/net.json
  cratewright add 'https://example.com/net/v{version}/schema.json@1.2.3'")]
pub struct Add {
    /// A package of Pulumi's registry, `plugin:NAME`, `terraform:NAMESPACE/NAME`, `module:ADDRESS`, `crd:ADDRESS`, or a
    /// schema's path or URL. With no version, the latest release.
    #[arg(value_name = "SOURCE[@VERSION]")]
    spec: Spec,
    /// What a plugin such as `terraform-provider` is given, as in `pulumi package add`.
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// Generates only the items that the Rust source in this folder names, now and at each `codegen`. Repeatable.
    #[arg(long, value_name = "DIR")]
    used_by: Vec<PathBuf>,
    /// Keeps only these items and the types that they reach, as in `compute.Network` or `storage.*`. Repeatable.
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Names the package of a module or of custom resources. By default, the last part of its address.
    #[arg(long)]
    name: Option<String>,
    /// The repository or folder that has a Terraform provider's pages. By default, its usual repository on GitHub.
    #[arg(long, value_name = "ADDRESS")]
    pages: Option<String>,
    /// Does not fetch a Terraform provider's pages.
    #[arg(long, conflicts_with = "pages")]
    no_pages: bool,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Add {
    pub fn run(self) -> Result<ExitCode> {
        let settings = settings();
        let project = self.manifest.open_or_new(&settings)?;
        let pages = if self.no_pages { Pages::None } else { self.pages.map_or(Pages::Conventional, Pages::At) };
        let spec = self.spec.with_parameters(self.parameters).used_by(self.used_by).named(self.name).with_pages(pages);
        let (state, name) = project.add(&spec, &self.only)?;
        let output = during("Generating", || state.render())?;
        let changed = during("Writing", || output.write())?;
        for added in output.crates().iter().filter(|summary| summary.name == name) {
            print::note(format_args!("Added {name} {}; {} changed.", added.version, counted(changed, "file")));
            depend::show(added, &output.out)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
