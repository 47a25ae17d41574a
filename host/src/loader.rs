//! Schemas of other packages, from the CLI's `codegen.Loader` service.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cratewright::model::Package;
use cratewright::program::tree::{PackageBlock, Parameter};
use cratewright::read;
use prost::Message;
use pulumi::grpc::Client;
use serde::Deserialize;

use crate::proto::{GetSchemaRequest, GetSchemaResponse, Parameterization};
use crate::sdk;

/// The file in which a YAML project records a package, `sdks/NAME/NAME-VERSION.yaml`.
#[derive(Deserialize)]
struct Declaration {
    name: String,
    version: Option<String>,
    #[serde(rename = "downloadUrl")]
    download_url: Option<String>,
    parameterization: Option<DeclaredParameterization>,
}

#[derive(Deserialize)]
struct DeclaredParameterization {
    name: String,
    version: String,
    value: String,
}

/// Loads a package that a program names.
pub fn load_block(target: &str, block: PackageBlock) -> Result<Package> {
    let block = if block.version.is_none() { declared(&block.name).unwrap_or(block) } else { block };
    let parameterization = |it: Parameter| Parameterization { name: it.name, version: it.version, value: it.value };
    let request = GetSchemaRequest {
        package: block.name,
        version: block.version.unwrap_or_default(),
        download_url: block.download_url.unwrap_or_default(),
        parameterization: block.parameterization.map(parameterization),
    };
    load(target, &request)
}

/// The YAML converter does not pass on which plugin serves a package, but the CLI starts the host in the project that
/// is being converted, where that is written down.
fn declared(package: &str) -> Option<PackageBlock> {
    let files = fs::read_dir(Path::new(sdk::FOLDER).join(package)).ok()?.flatten().map(|entry| entry.path());
    let mut files = files.filter(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    let found: Declaration = files.find_map(|path| serde_saphyr::from_str(&read::text(&path).ok()?).ok())?;
    let parameterization = match found.parameterization {
        Some(it) => {
            Some(Parameter { name: it.name, version: it.version, value: BASE64_STANDARD.decode(it.value).ok()? })
        }
        None => None,
    };
    Some(PackageBlock { name: found.name, version: found.version, download_url: found.download_url, parameterization })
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
        anyhow::ensure!(loaded.name == package, "the plugin `{package}` gave the schema of `{}`", loaded.name);
        packages.push(loaded);
    }
}
