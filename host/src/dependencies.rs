//! What the program depends on: crates, the plugins behind its SDKs, and the toolchain.

use std::env;

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use pulumi::grpc::Call;
use pulumi::grpc::protobuf::encode;
use serde::Deserialize;

use crate::cargo::{self, Package};
use crate::program::Program;
use crate::proto::{
    AboutResponse, DependencyInfo, GetProgramDependenciesRequest, GetProgramDependenciesResponse,
    GetRequiredPackagesResponse, GetRequiredPluginsRequest, InstallDependenciesRequest, InstallDependenciesResponse,
    PackageDependency, Parameterization, ProgramRequest,
};
use crate::{from_use, sdk, share};

/// `[package.metadata.pulumi]` in a generated crate's manifest.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct SdkMetadata {
    name: String,
    #[serde(default)]
    version: String,
    #[serde(default)]
    versioned_as_crate: bool,
    #[serde(default)]
    server: String,
    parameterization: Option<SdkParameterization>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct SdkParameterization {
    base_name: String,
    base_version: String,
    parameter: String,
    #[serde(default)]
    extension: bool,
}

pub fn about(request: ProgramRequest) -> Result<AboutResponse> {
    let program = Program::new(&request.info)?;
    if program.is_prebuilt() {
        return Ok(AboutResponse { executable: program.build(|_| {})?.display().to_string(), version: String::new() });
    }
    let name = format!("cargo{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    let cargo = env::split_paths(&path).map(|dir| dir.join(&name)).find(|file| file.is_file());
    let executable = cargo.map_or(name, |file| file.display().to_string());
    Ok(AboutResponse { executable, version: cargo::fact(&program.dir, "release")? })
}

/// Downloads without building, so that a package can be added to a program that does not compile yet.
pub fn install(request: InstallDependenciesRequest, call: &mut Call) -> Result<()> {
    let program = Program::new(&request.info)?;
    if program.is_prebuilt() {
        return Ok(());
    }
    sdk::restore_runtime(&program)?;
    let platform = cargo::fact(&program.dir, "host")?;
    let fetch = || cargo::stream(cargo::command(&program.dir).args(["fetch", "--target", &platform]), drop);
    // The first attempt has the messages of the downloads, but fails where a library brings a second copy of a crate.
    let first = fetch();
    share::resolve(&program)?;
    let messages = first.or_else(|_| fetch())?;
    from_use::update(&program)?;
    call.send(&encode(&InstallDependenciesResponse { stderr: messages.into_bytes() }));
    Ok(())
}

pub fn crates(request: GetProgramDependenciesRequest) -> Result<GetProgramDependenciesResponse> {
    let linked = linked(&Program::new(&request.info)?, request.transitive)?;
    let dependencies = linked.into_iter().map(|it| DependencyInfo { name: it.name, version: it.version }).collect();
    Ok(GetProgramDependenciesResponse { dependencies })
}

pub fn packages(request: ProgramRequest) -> Result<GetRequiredPackagesResponse> {
    let mut packages = Vec::new();
    for sdk in linked(&Program::new(&request.info)?, true)? {
        if let Some(metadata) = sdk.metadata.get("pulumi") {
            let place = || format!("{}: package.metadata.pulumi", sdk.manifest_path.display());
            packages.push(plugin_of(metadata, &sdk.version).with_context(place)?);
        }
    }
    Ok(GetRequiredPackagesResponse { packages })
}

/// A CLI that asks this way knows no parameterized package. The runtime says so, where a missing plugin would not.
pub fn plugins(request: GetRequiredPluginsRequest) -> Result<GetRequiredPackagesResponse> {
    let mut response = packages(ProgramRequest { info: request.info })?;
    response.packages.retain(|package| package.parameterization.is_none() && package.extension.is_none());
    Ok(response)
}

fn plugin_of(metadata: &serde_json::Value, crate_version: &str) -> Result<PackageDependency> {
    let SdkMetadata { name, version, versioned_as_crate, server, parameterization } =
        SdkMetadata::deserialize(metadata)?;
    let version = if versioned_as_crate { crate_version.to_owned() } else { version };
    let plugin = PackageDependency { kind: "resource".to_owned(), server, ..PackageDependency::default() };
    let Some(base) = parameterization else { return Ok(PackageDependency { name, version, ..plugin }) };
    let package = Some(Parameterization { name, version, value: BASE64_STANDARD.decode(base.parameter)? });
    let (parameterization, extension) = if base.extension { (None, package) } else { (package, None) };
    Ok(PackageDependency { name: base.base_name, version: base.base_version, parameterization, extension, ..plugin })
}

fn linked(program: &Program, transitive: bool) -> Result<Vec<Package>> {
    if program.is_prebuilt() {
        return Ok(Vec::new());
    }
    Ok(program.linked(&share::resolve(program)?, transitive)?.into_iter().cloned().collect())
}
