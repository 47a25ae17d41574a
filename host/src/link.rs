//! Link: makes a generated SDK a dependency of the program, on the one runtime that a program can have.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cratewright::write::is_generated;

use crate::manifest::{Manifest, Source};
use crate::program::Program;
use crate::proto::{LinkRequest, LinkResponse};
use crate::sdk::{self, BUNDLE, RUNTIME};
use crate::template;

pub fn link(request: LinkRequest) -> Result<LinkResponse> {
    let program = Program::new(&request.info)?;
    template::restore_runtime(&program)?;
    let mut project = Manifest::read(&program.manifest_path()?)?;
    let mut sdks = Vec::new();
    for package in &request.packages {
        let sdk = Manifest::read(&program.root.join(&package.path).join("Cargo.toml"))?;
        project.depend(sdk.name()?, &Source::Folder(sdk.dir().to_owned()))?;
        sdks.push(sdk);
    }
    share_dependencies(&project, &program.root, &sdks)?;
    project.save()?;
    Ok(LinkResponse { import_instructions: sdks.iter().map(instructions).collect::<Result<_>>()? })
}

/// An SDK is generated with copies of the crates that it needs, but a program can hold each crate only once. So each
/// copy gives way to the crate that the project has, or else moves to `sdks/`, where the other SDKs find it too.
fn share_dependencies(project: &Manifest, root: &Path, added: &[Manifest]) -> Result<()> {
    let folder = root.join(sdk::FOLDER);
    let mut sources: BTreeMap<_, _> = project.dependencies().into_iter().collect();
    sources.retain(|_, source| !matches!(source, Source::Folder(dir) if !dir.exists()));
    let own_runtime = Source::Folder(sdk::runtime_of(root));
    let runtime = sources.get(RUNTIME).cloned().or_else(|| runtime_of_sdks(&sources)).unwrap_or(own_runtime.clone());
    if runtime == own_runtime {
        sdk::write_runtime(root)?;
    }
    sources.insert(RUNTIME.to_owned(), runtime);

    for bundle in added.iter().map(|sdk| sdk.dir().join(BUNDLE)).filter(|bundle| bundle.is_dir()) {
        for copy in generated_crates(&bundle)? {
            if let Entry::Vacant(source) = sources.entry(copy.name()?.to_owned()) {
                let place = folder.join(copy.dir().strip_prefix(&bundle)?);
                replace(copy.dir(), &place)?;
                source.insert(Source::Folder(place));
            }
        }
        fs::remove_dir_all(&bundle).with_context(|| format!("cannot remove {}", bundle.display()))?;
    }
    // The runtime's own dependencies are libraries, whose versions are not the project's to choose.
    for mut sdk in generated_crates(&folder)?.into_iter().filter(|it| it.name().is_ok_and(|name| name != RUNTIME)) {
        for (name, _) in sdk.dependencies() {
            if let Some(source) = sources.get(&name) {
                sdk.depend(&name, source)?;
            }
        }
        sdk.save()?;
    }
    Ok(())
}

/// The runtime of the SDKs that the project has already, other than a copy that is still bundled with one.
fn runtime_of_sdks(sources: &BTreeMap<String, Source>) -> Option<Source> {
    sources.values().find_map(|source| {
        let Source::Folder(dir) = source else { return None };
        let runtime = Manifest::read(&dir.join("Cargo.toml")).ok()?.source_of(RUNTIME)?;
        (runtime != Source::Folder(dir.join(BUNDLE).join(RUNTIME))).then_some(runtime)
    })
}

fn generated_crates(folder: &Path) -> Result<Vec<Manifest>> {
    let dirs = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    dirs.filter(|dir| is_generated(dir)).map(|dir| Manifest::read(&dir.join("Cargo.toml"))).collect()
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

fn instructions(sdk: &Manifest) -> Result<String> {
    let name = sdk.name()?;
    let library = name.replace('-', "_");
    let mut text = format!("Added the crate {name} to Cargo.toml. Use it inside `{library}::pulumi::run`:\n\n");
    let features = sdk.features();
    match features.iter().find(|feature| !["default", "full"].contains(feature)) {
        None => writeln!(text, "  use {library}::*;")?,
        Some(module) => {
            writeln!(text, "  use {library}::{};\n", module.replace('-', "::"))?;
            writeln!(text, "Each module is a feature, and only those that you turn on are compiled:\n")?;
            writeln!(text, "  cargo add {name} --features {module}")?;
        }
    }
    writeln!(text, "\n`cargo doc --open --package {name}` shows every resource, with an example.")?;
    Ok(text)
}
