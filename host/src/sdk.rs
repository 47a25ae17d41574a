//! GeneratePackage, and where a project keeps its SDKs and their runtime.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cratewright::generate::{Crate, Job, Runtime, Supply};
use cratewright::model::{Engine, Package};
use cratewright::{read, render, write};

use crate::loader;
use crate::proto::{Diagnostic, GeneratePackageRequest, GenerateResponse};

/// The folder of a project in which the CLI puts each SDK, under its package's name.
pub const FOLDER: &str = "sdks";

/// The folder of a new SDK that holds the crates it needs, until it is linked into a project.
pub const BUNDLE: &str = "dependencies";

/// The runtime's package name.
pub const RUNTIME: &str = "cratewright-pulumi";

/// The folders of crates that exist already, by the name of their Pulumi package. `pulumi` is the runtime.
pub type LocalDependencies = BTreeMap<String, String>;

pub fn runtime_of(project: &Path) -> PathBuf {
    project.join(FOLDER).join(RUNTIME)
}

pub fn write_runtime(project: &Path) -> Result<()> {
    write::sync(&project.join(FOLDER), &[(RUNTIME.to_owned(), render::runtime_files(Engine::Pulumi))].into())?;
    Ok(())
}

/// Generates into `out` whichever of `packages` do not exist already.
pub fn job<'a>(out: PathBuf, packages: &'a [Package], existing: &LocalDependencies, supply: Supply) -> Job<'a> {
    let krate = |package: &'a Package| Crate {
        supply: existing.get(&package.name).map_or(supply.clone(), |path| Supply::Path(path.into())),
        folder: Some(package.name.clone()),
        ..Crate::new(package)
    };
    let runtime = existing.get("pulumi").map_or(Runtime::Copy, |path| Runtime::Path(path.into()));
    Job { runtime, ..Job::new(out, packages.iter().map(krate).collect()) }
}

/// The CLI moves the folder afterwards, so the SDK carries every crate that the request does not supply.
pub fn generate(request: GeneratePackageRequest) -> Result<GenerateResponse> {
    let dir = Path::new(&request.directory);
    let schema = read::bytes("the schema", &request.schema)?;
    let mut packages = vec![schema.package];
    loader::load_references(&request.loader_target, &mut packages)?;

    let mut job = job(dir.join(BUNDLE), &packages, &request.local_dependencies, Supply::IfUsed);
    job.crates[0] = Crate { folder: Some("..".to_owned()), ..Crate::new(&packages[0]) };
    let mut generated = job.render()?;
    let own = generated.folders.remove("..").context("the package gave no crate")?;
    write::sync(dir, &[(String::new(), own)].into())?;
    if !generated.folders.is_empty() {
        generated.write(&job.out)?;
    }
    for (name, bytes) in &request.extra_files {
        write_file(dir, name, bytes)?;
    }
    let warnings = schema.warnings.iter().chain(&generated.warnings);
    let warning =
        |warning: &_| Diagnostic { severity: Diagnostic::WARNING, summary: format!("{warning}"), subject: None };
    Ok(GenerateResponse { diagnostics: warnings.map(warning).collect(), source: BTreeMap::new() })
}

/// Writes the file `name`, which has to stay inside `dir`.
pub fn write_file(dir: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(is_inside, "{name:?} is outside {}", dir.display());
    let path = dir.join(name);
    let written = fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| fs::write(&path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}
