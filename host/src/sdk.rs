//! GeneratePackage, and where a project keeps its SDKs and their runtime.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cratewright::generate::{Crate, Job, Runtime, Supply};
use cratewright::{Engine, read, write};

use crate::loader::{Loaded, Loader};
use crate::manifest::{Manifest, is_same_folder};
use crate::program::Program;
use crate::proto::{Diagnostic, GeneratePackageRequest, GenerateResponse};
use crate::{from_use, workspace};

/// The folder of a project in which the CLI puts each SDK, under its package's name.
pub const FOLDER: &str = "sdks";

/// The folder of a new SDK that holds the crates it needs, until it is linked into a project.
pub const BUNDLE: &str = "dependencies";

/// The runtime's package name.
pub const RUNTIME: &str = "cratewright-pulumi";

/// Ends the version of each crate in `sdks/`. Cargo refuses two folders with one name and version, and a library may
/// have a copy of the same crate.
const VERSION_MARK: &str = "+sdks";

/// The folders of crates that exist already, by the name of their Pulumi package. `pulumi` is the runtime.
pub type LocalDependencies = BTreeMap<String, String>;

pub fn runtime_of(project: &Path) -> PathBuf {
    project.join(FOLDER).join(RUNTIME)
}

/// Writes the runtime into the folder `dir`.
pub fn write_runtime(dir: &Path) -> Result<()> {
    let mut files = Runtime::files(Engine::Pulumi);
    // A copy that `cratewright` wrote keeps its version, or `codegen --check` would report it.
    if Manifest::in_folder(dir).ok().is_none_or(|old| old.version().ends_with(VERSION_MARK)) {
        let mut manifest = Manifest::parse(dir, files.get("Cargo.toml").unwrap_or_default().to_owned())?;
        manifest.document["package"]["version"] = toml_edit::value(format!("{}{VERSION_MARK}", manifest.version()));
        set_manifest(&mut files, &manifest.text());
    }
    write::sync(dir.parent().unwrap_or(dir), &[(RUNTIME.to_owned(), files)].into())?;
    Ok(())
}

/// A crate's version without the mark of `sdks/`.
pub fn unmarked(version: &str) -> &str {
    version.strip_suffix(VERSION_MARK).unwrap_or(version)
}

/// Gives the crates that a job generates the mark of `sdks/`. The providers' versions stay as they are.
pub fn mark_versions(job: &mut Job<'_>) {
    for krate in job.crates.iter_mut().filter(|krate| matches!(krate.supply, Supply::Generated | Supply::IfUsed)) {
        let version = krate.source.package.version.as_ref().map_or("0.0.0".to_owned(), ToString::to_string);
        krate.version = read::version(&format!("{version}{VERSION_MARK}")).ok();
    }
}

/// Replaces a crate's manifest with `text`, which is that of a generated one.
pub fn set_manifest(files: &mut write::Files, text: &str) {
    // Adding a file gives it its first line again.
    let rest = text.split_once('\n').map_or("", |(_, rest)| rest);
    files.extend([("Cargo.toml".to_owned(), rest.to_owned())]);
}

/// Writes the runtime into each `sdks/` where a manifest expects it, since those folders are kept out of version
/// control. The project's own copy is also brought up to date, because it has to match this host.
pub fn restore_runtime(program: &Program) -> Result<()> {
    let wanted: BTreeSet<_> = workspace::manifests(&program.dir).iter().flat_map(Manifest::paths).collect();
    for dir in wanted.iter().filter(|dir| dir.ends_with(runtime_of(Path::new("")))) {
        if !dir.exists() || is_same_folder(dir, &runtime_of(&program.root)) && write::is_generated(dir) {
            write_runtime(dir)?;
        }
    }
    Ok(())
}

/// Adds the remedy to an error of Cargo's, if the project names an SDK that is not there, as in a fresh clone.
pub fn explain_missing(program: &Program, error: anyhow::Error) -> anyhow::Error {
    let is_missing = |dir: &PathBuf| dir.parent().is_some_and(|parent| parent.ends_with(FOLDER)) && !dir.exists();
    match workspace::manifests(&program.dir).iter().flat_map(Manifest::paths).find(is_missing) {
        Some(dir) => error.context(format!(
            "{} is missing. `pulumi install` generates the packages in Pulumi.yaml; add any other again with \
             `pulumi package add`",
            dir.display()
        )),
        None => error,
    }
}

/// Generates into `out` whichever of `packages` do not exist already.
pub fn job<'a>(out: PathBuf, packages: &'a [Loaded], existing: &LocalDependencies, supply: Supply) -> Job<'a> {
    let krate = |loaded: &'a Loaded| Crate {
        supply: existing.get(&loaded.package.name).map_or(supply.clone(), |path| Supply::Path(path.into())),
        folder: Some(loaded.folder()),
        ..Crate::new(loaded.source())
    };
    let runtime = existing.get("pulumi").map_or(Runtime::Copy, |path| Runtime::Path(path.into()));
    Job { runtime, ..Job::new(out, packages.iter().map(krate).collect()) }
}

/// The CLI moves the folder afterwards, so the SDK carries every crate that the request does not supply.
pub fn generate(request: GeneratePackageRequest<'_>) -> Result<GenerateResponse> {
    let dir = Path::new(&request.directory);
    let mut loader = Loader::new(&request.loader_target);
    let warnings = loader.read("the schema", request.schema)?;
    let packages = loader.with_references()?;

    let mut job = job(dir.join(BUNDLE), &packages, &request.local_dependencies, Supply::IfUsed);
    job.crates[0] = Crate { folder: Some("..".to_owned()), ..Crate::new(packages[0].source()) };
    if request.local {
        mark_versions(&mut job);
    }
    let mut generated = job.render()?;
    let own = generated.folders.remove("..").context("the package gave no crate")?;
    write::sync(dir, &[(String::new(), own)].into())?;
    if !generated.folders.is_empty() {
        generated.write(&job.out)?;
    }
    if request.local {
        from_use::carry_schemas(dir, &packages)?;
    }
    for (name, bytes) in &request.extra_files {
        write_file(dir, name, bytes)?;
    }
    let warnings = warnings.iter().chain(&generated.warnings);
    let warning =
        |warning: &_| Diagnostic { severity: Diagnostic::WARNING, summary: format!("{warning}"), subject: None };
    Ok(GenerateResponse { diagnostics: warnings.map(warning).collect(), source: BTreeMap::new() })
}

/// Writes the file `name`, which has to stay inside `dir`.
pub fn write_file(dir: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = write::within(dir, name)?;
    let written = fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| fs::write(&path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}
