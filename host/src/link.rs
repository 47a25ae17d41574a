//! Link: makes a generated SDK a dependency of the program, on the one runtime that a program can have.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cratewright::dependency;
use cratewright::generate::relative;
use cratewright::write::is_generated;

use crate::manifest::{DependencySource, Manifest, enable};
use crate::program::Program;
use crate::proto::{LinkRequest, LinkResponse};
use crate::sdk::{self, BUNDLE, RUNTIME};
use crate::{from_use, share};

pub fn link(request: LinkRequest) -> Result<LinkResponse> {
    let program = Program::new(&request.info)?;
    sdk::restore_runtime(&program)?;
    let mut project = Manifest::read(&program.manifest_path()?)?;
    let mut sdks = Vec::new();
    for package in &request.packages {
        let sdk = Manifest::in_folder(&program.root.join(&package.path))?;
        let source = DependencySource::Folder(sdk.dir().to_owned());
        let is_new =
            !project.dependencies().iter().any(|it| sdk.name().is_ok_and(|name| it.0 == name) || it.1 == source);
        let entry = project.depend(sdk.name()?, &source)?;
        if is_new {
            enable(entry, dependency::features(&sdk.modules(), false));
        }
        sdks.push(sdk);
    }
    for sdk in &sdks {
        let mut written = unbundle(&sdk.dir().join(BUNDLE), &project, &program.root.join(sdk::FOLDER))?;
        written.push(sdk.dir().to_owned());
        from_use::keep_schemas(&program, sdk.dir(), &written)?;
    }
    share::adopt(&mut project, &program.root)?;
    project.save()?;
    // The runtime in `sdks/` may be older than the SDK that has just come to use it.
    sdk::restore_runtime(&program)?;
    let instructions = sdks.iter().map(|sdk| instructions(sdk, &project, &program));
    Ok(LinkResponse { import_instructions: instructions.collect::<Result<_>>()? })
}

/// An SDK is generated with copies of the crates that it needs, but a program can hold each crate only once. So each
/// copy gives way to the crate that the project has, or else moves to `sdks/`, where the other SDKs find it too.
/// Returns the folders there that it has filled.
fn unbundle(bundle: &Path, project: &Manifest, sdks: &Path) -> Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    if !bundle.is_dir() {
        return Ok(written);
    }
    for copy in share::generated_crates(bundle)? {
        let has_it = project.source_of(copy.name()?).is_some_and(|source| source.folder().is_none_or(Path::exists));
        if !has_it && copy.name()? != RUNTIME {
            let place = sdks.join(copy.dir().strip_prefix(bundle)?);
            replace(copy.dir(), &place)?;
            written.push(place);
        }
    }
    fs::remove_dir_all(bundle).with_context(|| format!("cannot remove {}", bundle.display()))?;
    Ok(written)
}

/// Moves a generated crate to `place`, over an earlier one but over nothing else.
fn replace(generated: &Path, place: &Path) -> Result<()> {
    if place.exists() {
        ensure!(is_generated(place), "{} is in the way of an SDK that this package needs", place.display());
        fs::remove_dir_all(place)?;
    }
    fs::create_dir_all(place.parent().unwrap_or(place))?;
    fs::rename(generated, place).with_context(|| format!("cannot write {}", place.display()))
}

/// What `pulumi package add` prints. Each indented line works when it is pasted, in the project's folder.
fn instructions(sdk: &Manifest, project: &Manifest, program: &Program) -> Result<String> {
    let root = &program.root;
    let name = sdk.name()?;
    let library = project.key_of(name).unwrap_or(name).replace('-', "_");
    let manifest = relative(&project.dir().join("Cargo.toml"), root)?;
    let place = if manifest == "Cargo.toml" { String::new() } else { format!(" --manifest-path {manifest:?}") };

    let mut text = format!("Added the crate {name} to {manifest}.");
    let linked = project.source_of(name).and_then(|source| Manifest::in_folder(source.folder()?).ok());
    let linked = linked.as_ref().unwrap_or(sdk);
    if linked.dir() != sdk.dir() {
        write!(text, " It is the copy that a library has, in {}.", relative(linked.dir(), root)?)?;
    }
    writeln!(text, " Use it inside `{library}::pulumi::run`:\n\n  use {library}::*;\n")?;
    if program.generates_from_use() && linked.dir() == sdk.dir() {
        writeln!(text, "It holds what your source names, as of the last `pulumi preview` or `pulumi up`.")?;
        return Ok(text);
    }
    if let Some(advice) = dependency::advice(&linked.modules(), false) {
        writeln!(text, "{advice}\n")?;
    }
    writeln!(text, "This shows the resources, each with an example:\n")?;
    writeln!(text, "  cargo doc --open{place} --package {name}@{}", linked.version())?;
    Ok(text)
}
