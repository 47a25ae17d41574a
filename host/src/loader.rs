//! Schemas of the packages that a program or another schema refers to, from the CLI.

use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use cratewright::model::Package;
use cratewright::program::tree::{PackageBlock, Parameter};
use cratewright::read;
use prost::Message;
use pulumi::grpc::Client;
use serde::Deserialize;

use crate::proto::{GetSchemaRequest, GetSchemaResponse, Parameterization};

/// An entry of `packages` in `Pulumi.yaml`.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Declared {
    Source(String),
    Full {
        source: String,
        version: Option<String>,
        #[serde(default)]
        parameters: Vec<String>,
    },
}

impl Declared {
    /// The loader service takes a parameterized package only as its plugin encodes it, so this asks the command.
    pub fn load(&self) -> Result<Package> {
        let (source, parameters) = match self {
            Self::Source(source) => (source.clone(), &[][..]),
            Self::Full { source, version: None, parameters } => (source.clone(), &parameters[..]),
            Self::Full { source, version: Some(version), parameters } => {
                (format!("{source}@{version}"), &parameters[..])
            }
        };
        let output = Command::new("pulumi").args(["package", "get-schema", "--", &source]).args(parameters).output();
        let output = output.context("cannot start `pulumi`")?;
        ensure!(output.status.success(), "cannot load {source}: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(read::bytes(source, &output.stdout)?.package)
    }
}

/// Loads a package that a program names.
pub fn load_block(target: &str, block: PackageBlock) -> Result<Package> {
    let parameterization = |it: Parameter| Parameterization { name: it.name, version: it.version, value: it.value };
    let request = GetSchemaRequest {
        package: block.name,
        version: block.version.unwrap_or_default(),
        download_url: block.download_url.unwrap_or_default(),
        parameterization: block.parameterization.map(parameterization),
    };
    load(target, &request)
}

fn load(target: &str, request: &GetSchemaRequest) -> Result<Package> {
    let name = request.parameterization.as_ref().map_or(&request.package, |package| &package.name);
    let response = Client::connect(target)
        .and_then(|client| client.call("/codegen.Loader/GetSchema", &request.encode_to_vec()))
        .map_err(|status| anyhow!("cannot load the schema of `{name}`: {}", status.message))?;
    let mut package =
        read::bytes(format!("the schema of {name}"), &GetSchemaResponse::decode(response)?.schema)?.package;
    if package.version.is_none() && request.parameterization.is_none() {
        package.version = read::version(&request.version).ok();
    }
    Ok(package)
}

/// Adds the packages that those in `packages` refer to, and the ones that these refer to in turn.
pub fn load_references(target: &str, packages: &mut Vec<Package>) -> Result<()> {
    loop {
        let mut references = packages.iter().flat_map(|it| it.external.keys()).filter_map(|it| it.package.as_ref());
        let Some(missing) = references.find(|reference| packages.iter().all(|it| it.name != reference.name)) else {
            return Ok(());
        };
        let (package, version) = (missing.name.clone(), missing.version.to_string());
        let loaded = load(target, &GetSchemaRequest { package: package.clone(), version, ..Default::default() })?;
        ensure!(loaded.name == package, "the plugin `{package}` gave the schema of `{}`", loaded.name);
        packages.push(loaded);
    }
}
