//! Schemas of the packages that a program or another schema refers to, from the CLI.

use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cratewright::convert::{PackageBlock, Parameter};
use cratewright::generate::Source;
use cratewright::{Package, dependency, read};
use pulumi::grpc::Client;
use pulumi::grpc::protobuf::decode;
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

/// The part of a schema that says where the packages come from that it refers to.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Dependencies {
    dependencies: Vec<Dependency>,
}

/// A plugin, and the package that it serves if it is parameterized.
#[derive(Deserialize)]
struct Dependency {
    name: String,
    #[serde(default)]
    version: String,
    #[serde(default, rename = "downloadURL")]
    download_url: String,
    parameterization: Option<ServedPackage>,
}

#[derive(Deserialize)]
struct ServedPackage {
    name: String,
    version: String,
    /// In base64.
    #[serde(default)]
    value: String,
}

impl Dependency {
    fn request(self) -> Result<GetSchemaRequest> {
        let decode = |ServedPackage { name, version, value }| {
            let value =
                BASE64_STANDARD.decode(value).with_context(|| format!("the value for `{name}` is not base64"))?;
            anyhow::Ok(Parameterization { name, version, value })
        };
        let parameterization = self.parameterization.map(decode).transpose()?;
        Ok(GetSchemaRequest {
            package: self.name,
            version: self.version,
            download_url: self.download_url,
            parameterization,
        })
    }
}

/// The name and version of the package that a request is for.
fn requested(request: &GetSchemaRequest) -> (&str, &str) {
    request.parameterization.as_ref().map_or((&request.package, &request.version), |it| (&it.name, &it.version))
}

/// A package, with its schema and the name of its crate.
pub struct Loaded {
    pub package: Package,
    pub schema: Vec<u8>,
    crate_name: String,
}

impl Loaded {
    /// The CLI keeps namesakes from different namespaces side by side, so the namespace is part of the crate's name.
    fn new(package: Package, schema: Vec<u8>) -> Self {
        let crate_name = match package.namespace {
            Some(_) => dependency::namespaced_name(&package),
            None => Source::from(&package).crate_name(),
        };
        Self { package, schema, crate_name }
    }

    pub fn source(&self) -> Source<'_> {
        Source { crate_name: Some(&self.crate_name), ..Source::from(&self.package) }
    }

    /// Its folder in `sdks/`, as the CLI names it.
    pub fn folder(&self) -> String {
        let Package { namespace, name, .. } = &self.package;
        namespace.as_ref().map_or_else(|| name.clone(), |namespace| format!("{namespace}-{name}"))
    }
}

/// Gathers packages.
pub struct Loader<'a> {
    /// The address of the CLI's service.
    target: &'a str,
    packages: Vec<Loaded>,
    /// How to get the packages that those list under `dependencies`.
    dependencies: Vec<GetSchemaRequest>,
}

impl<'a> Loader<'a> {
    pub fn new(target: &'a str) -> Self {
        Self { target, packages: Vec::new(), dependencies: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.packages.len()
    }

    pub fn into_packages(self) -> Vec<Loaded> {
        self.packages
    }

    /// Adds the package of a schema, and returns the warnings about it.
    pub fn read(&mut self, origin: &str, schema: &[u8]) -> Result<Vec<cratewright::Error>> {
        let parsed = read::bytes(origin, schema)?;
        if parsed.package.external.keys().any(|reference| reference.package.is_some()) {
            let place = || format!("{origin}: dependencies");
            for dependency in serde_json::from_slice::<Dependencies>(schema).with_context(place)?.dependencies {
                self.dependencies.push(dependency.request().with_context(place)?);
            }
        }
        self.packages.push(Loaded::new(parsed.package, schema.to_owned()));
        Ok(parsed.warnings)
    }

    /// The loader service takes a parameterized package only as its plugin encodes it, so this asks the command.
    pub fn load_declared(&mut self, declared: &Declared) -> Result<()> {
        let (source, parameters) = match declared {
            Declared::Source(source) => (source.clone(), &[][..]),
            Declared::Full { source, version: None, parameters } => (source.clone(), &parameters[..]),
            Declared::Full { source, version: Some(version), parameters } => {
                (format!("{source}@{version}"), &parameters[..])
            }
        };
        let output = Command::new("pulumi").args(["package", "get-schema", "--", &source]).args(parameters).output();
        let output = output.context("cannot start `pulumi`")?;
        ensure!(output.status.success(), "cannot load {source}: {}", String::from_utf8_lossy(&output.stderr).trim());
        self.read(&source, &output.stdout).map(drop)
    }

    /// Loads a package that a program names.
    pub fn load_block(&mut self, block: PackageBlock) -> Result<()> {
        let parameterization = |it: Parameter| Parameterization { name: it.name, version: it.version, value: it.value };
        self.load(&GetSchemaRequest {
            package: block.name,
            version: block.version.unwrap_or_default(),
            download_url: block.download_url.unwrap_or_default(),
            parameterization: block.parameterization.map(parameterization),
        })
    }

    fn load(&mut self, request: &GetSchemaRequest) -> Result<()> {
        let (name, version) = requested(request);
        let response = Client::connect(self.target)
            .and_then(|client| client.call("/codegen.Loader/GetSchema", request))
            .map_err(|status| anyhow!("cannot load the schema of `{name}`: {}", status.message))?;
        self.read(&format!("the schema of {name}"), decode::<GetSchemaResponse>(&response)?.schema)?;
        if let Some(Loaded { package, .. }) = self.packages.last_mut().filter(|it| it.package.version.is_none()) {
            package.version = read::version(version).ok();
        }
        Ok(())
    }

    /// The packages so far, then those that they refer to, and the ones that these refer to in turn.
    pub fn with_references(mut self) -> Result<Vec<Loaded>> {
        loop {
            let packages = || self.packages.iter().map(|it| &it.package);
            let mut references = packages().flat_map(|it| it.external.keys()).filter_map(|it| it.package.as_ref());
            let Some(missing) = references.find(|reference| packages().all(|it| it.name != reference.name)) else {
                return Ok(self.packages);
            };
            let (package, version) = (missing.name.clone(), missing.version.to_string());
            let is_for_it = |request: &GetSchemaRequest| {
                let (name, listed) = requested(request);
                name == package && (listed.is_empty() || listed.trim_start_matches('v') == version)
            };
            let listed = self.dependencies.iter().position(is_for_it).map(|index| self.dependencies.remove(index));
            let mut request =
                listed.unwrap_or_else(|| GetSchemaRequest { package: package.clone(), ..Default::default() });
            if request.version.is_empty() && request.parameterization.is_none() {
                request.version = version;
            }
            self.load(&request)?;
            let loaded = self.packages.last().map_or("", |loaded| &loaded.package.name);
            ensure!(
                loaded == package,
                "the plugin `{}` gave the schema of `{loaded}`, not `{package}`",
                request.package
            );
        }
    }
}
