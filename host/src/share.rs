//! Keeps a program on one runtime, and on one copy of each SDK, when its libraries bring copies of their own.
//!
//! Cargo can replace a crate that comes from git, but not one that is named by its path. So a program adopts the copies
//! of a library in a folder, and puts its own in place of those of a library in git.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cratewright::write::is_generated;
use walkdir::WalkDir;

use crate::cargo::{self, Metadata, Package};
use crate::manifest::{DependencySource, Manifest};
use crate::program::Program;
use crate::sdk::{self, RUNTIME};
use crate::workspace;

/// The program's dependencies as Cargo resolves them, once the copies are shared. Only a project that has a crate twice,
/// or that Cargo cannot resolve, is changed.
pub fn resolve(program: &Program) -> Result<Metadata> {
    let has_one_runtime = |metadata: &Metadata| {
        program.linked(metadata, true).unwrap_or_default().iter().filter(|it| it.name == RUNTIME).count() < 2
    };
    let metadata = match program.resolve() {
        Ok(metadata) if has_one_runtime(&metadata) => metadata,
        first => {
            let project = program.manifest_path().and_then(|path| Manifest::read(&path));
            let Ok(mut project) = project else { return first };
            adopt(&mut project, &program.root)?;
            project.save()?;
            program.resolve().map_err(|error| sdk::explain_missing(program, error))?
        }
    };
    if patch(program, &metadata)? { program.resolve() } else { Ok(metadata) }
}

/// Points the project and the crates in its `sdks/` to the copy of each crate that they are to share.
pub fn adopt(project: &mut Manifest, root: &Path) -> Result<()> {
    let folder = root.join(sdk::FOLDER);
    let own = generated_crates(&folder)?;
    let is_own = |dir: &Path| dir.parent().is_some_and(|parent| crate::manifest::is_same_folder(parent, &folder));
    let mut libraries = workspace::reach(project.dependency_folders(), Manifest::dependency_folders);
    libraries.retain(|library| !is_own(library.dir()));

    let mut sources = BTreeMap::new();
    for sdk in &own {
        let name = sdk.name()?;
        let copy = libraries.iter().find(|it| it.name().is_ok_and(|it| it == name) && stands_in_for(it, sdk));
        let source = DependencySource::Folder(copy.unwrap_or(sdk).dir().to_owned());
        if name != RUNTIME && project.source_of(name) == Some(DependencySource::Folder(sdk.dir().to_owned())) {
            project.depend(name, &source)?;
        }
        sources.insert(name.to_owned(), source);
    }
    let exists = |source: &DependencySource| source.folder().is_none_or(Path::exists);
    sources.extend(project.dependencies().into_iter().filter(|(_, source)| exists(source)));

    let runtime = choose_runtime(project, &libraries)?.unwrap_or(DependencySource::Folder(sdk::runtime_of(root)));
    if runtime == DependencySource::Folder(sdk::runtime_of(root)) && !exists(&runtime) {
        sdk::write_runtime(&sdk::runtime_of(root))?;
    }
    if project.source_of(RUNTIME).is_some_and(|current| current != runtime) {
        project.depend(RUNTIME, &runtime)?;
    }
    sources.insert(RUNTIME.to_owned(), runtime);

    // The runtime's own dependencies are libraries, whose versions are not the project's to choose.
    for mut sdk in own.into_iter().filter(|it| it.name().is_ok_and(|name| name != RUNTIME)) {
        for (name, _) in sdk.dependencies() {
            if let Some(source) = sources.get(&name) {
                sdk.depend(&name, source)?;
            }
        }
        sdk.save()?;
    }
    Ok(())
}

/// Whether the project is to use a library's copy of an SDK. One that was generated in part would lack items, so then each
/// keeps its own, unless Cargo cannot tell the two apart.
fn stands_in_for(copy: &Manifest, own: &Manifest) -> bool {
    let files = |krate: &Manifest| -> BTreeSet<_> {
        let found = WalkDir::new(krate.dir().join("src")).into_iter().flatten();
        found.filter_map(|file| Some(file.path().strip_prefix(krate.dir()).ok()?.to_owned())).collect()
    };
    copy.version() == own.version()
        || copy.version() == sdk::unmarked(own.version())
            && copy.modules() == own.modules()
            && files(copy) == files(own)
}

/// The runtime that a library names by its path, since nothing can replace that. Failing that, the one that the project
/// or a library gets from elsewhere.
fn choose_runtime(project: &Manifest, libraries: &[Manifest]) -> Result<Option<DependencySource>> {
    let wanted: Vec<_> = libraries.iter().filter_map(|it| Some((it, it.source_of(RUNTIME)?))).collect();
    let mut by_path = wanted.iter().filter(|(_, source)| source.folder().is_some());
    let Some((first, runtime)) = by_path.next() else {
        return Ok(project.source_of(RUNTIME).or_else(|| Some(wanted.first()?.1.clone())));
    };
    if let Some((second, _)) = by_path.find(|(_, source)| source != runtime) {
        bail!(
            "{} and {} each have a copy of {RUNTIME}, and a program can have only one. Generate their SDKs from one \
             cratewright.toml, or give both the same `runtime` there.",
            first.dir().display(),
            second.dir().display(),
        );
    }
    Ok(Some(runtime.clone()))
}

/// Adds a `[patch]` for each copy from git or a registry that the project has too. Returns whether there was any.
fn patch(program: &Program, metadata: &Metadata) -> Result<bool> {
    // Which binary is the program matters only once it is run, and is reported then.
    let linked = program.linked(metadata, true).unwrap_or_default();
    let mut root = Manifest::in_folder(&metadata.workspace_root)?;
    let mut patched = Vec::new();
    for copy in &linked {
        if let (Some(url), Some(folder)) = (copy.source_url(), replacement(copy, &linked, &program.root)?) {
            root.patch(url, &copy.name, &folder)?;
            patched.push(copy);
        }
    }
    if !root.save()? {
        return Ok(false);
    }
    for copy in patched {
        // The lock file would hold on to the copy. Naming the commit keeps the library itself where it is.
        let commit = copy.source.as_deref().and_then(|source| Some(source.split_once('#')?.1));
        let mut update = cargo::command(&program.dir);
        update.args(["update", "--package", &copy.id, "--precise", commit.unwrap_or(&copy.version)]);
        // This fails for a copy that has left the lock file together with an earlier one.
        let _ = cargo::stream(&mut update, drop);
    }
    Ok(true)
}

/// The folder of the crate that is to stand in for `copy`.
fn replacement(copy: &Package, linked: &[&Package], root: &Path) -> Result<Option<PathBuf>> {
    let namesakes: Vec<_> = linked.iter().filter(|it| it.name == copy.name && it.id != copy.id).collect();
    if copy.source.is_none() || namesakes.is_empty() {
        return Ok(None);
    }
    let local = namesakes.into_iter().find(|it| it.source.is_none());
    if copy.name == RUNTIME {
        let folder = local.map_or_else(|| sdk::runtime_of(root), |it| it.dir().to_owned());
        if !folder.exists() {
            sdk::write_runtime(&folder)?;
        }
        return Ok(Some(folder));
    }
    // Two copies of an SDK can stand side by side, so only one that is sure to have all that the library uses replaces it.
    let is_equal = |it: &&&Package| {
        it.dir().starts_with(root.join(sdk::FOLDER))
            && copy.metadata.get("pulumi").is_some()
            && ["server", "parameterization"]
                .iter()
                .all(|key| it.metadata["pulumi"][key] == copy.metadata["pulumi"][key])
            && sdk::unmarked(&it.version) == sdk::unmarked(&copy.version)
            && it.features.keys().eq(copy.features.keys())
    };
    Ok(local.filter(is_equal).map(|it| it.dir().to_owned()))
}

pub fn generated_crates(folder: &Path) -> Result<Vec<Manifest>> {
    let dirs = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    dirs.filter(|dir| is_generated(dir)).map(|dir| Manifest::in_folder(&dir)).collect()
}
