//! The real schemas beside the checkout, each with the packages that it refers to.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use cratewright::generate::{Crate, Generated, Job, Supply};
use cratewright::internal::model::{KUBERNETES, SchemaKind};
use cratewright::internal::plan::Source;
use cratewright::{Package, read};
use testkit::Workspace;

use crate::sweep;

/// Where a package that a schema refers to may be.
const SUPPLIERS: &[&str] = &["pulumi-edge", "pulumi"];

/// All that custom resources need of the Kubernetes package.
static OBJECT_META: LazyLock<[String; 1]> = LazyLock::new(|| ["kubernetes:meta/v1:ObjectMeta".to_owned()]);

pub struct Entry {
    /// Its file's name up to the extension, which is unique enough for a folder and a crate.
    pub name: String,
    pub package: Package,
    /// The packages that it refers to, as far as the corpus has them.
    pub with: Vec<Package>,
    /// Those that the corpus does not have.
    pub absent: Vec<String>,
}

/// A file or folder of the corpus, such as `crds`.
pub fn path(name: &str) -> PathBuf {
    testkit::root().join("../shared/corpus").join(name)
}

/// The schema of a release, such as `gcp/gcp-7.21.0`.
pub fn release(name: &str) -> PathBuf {
    path(&format!("{name}.json.gz"))
}

/// The schema files in these folders of the corpus whose path contains `filter`.
pub fn files(folders: &[&str], filter: &str) -> Result<Vec<PathBuf>> {
    files_in(folders.iter().map(|folder| path(folder)), filter)
}

/// The same for any folders.
pub fn files_in(folders: impl IntoIterator<Item = PathBuf>, filter: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in folders {
        for entry in folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))? {
            let path = entry?.path();
            let text = path.to_string_lossy();
            if [".json", ".yaml"].iter().any(|ending| text.trim_end_matches(".gz").ends_with(ending))
                && text.contains(filter)
            {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The folders of the published modules, of the modules within those, and of the sets of custom resource definitions.
pub fn folders(filter: &str) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for (folder, prefix) in [("crds", ""), ("terraform-programs", "module-")] {
        let folder = path(folder);
        for entry in folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))? {
            let (archive, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            if name.to_string_lossy().starts_with(prefix) && archive.to_string_lossy().contains(filter) {
                let root = unpacked(&archive)?;
                folders
                    .extend(root.join("modules").read_dir().into_iter().flatten().flatten().map(|inner| inner.path()));
                folders.push(root);
            }
        }
    }
    folders.sort();
    Ok(folders)
}

/// The folder of a provider's pages, such as `google-7.33.0`.
pub fn pages(release: &str) -> Result<PathBuf> {
    unpacked(&path(&format!("terraform-pages/{release}.tar.gz")))
}

fn unpacked_root() -> PathBuf {
    testkit::root().join("target/unpacked")
}

/// The folder that holds the files of a `.tar.gz`.
fn unpacked(archive: &Path) -> Result<PathBuf> {
    let name = archive.file_name().unwrap_or_default().to_string_lossy();
    let folder = unpacked_root().join(name.trim_end_matches(".tar.gz"));
    if !folder.exists() {
        // Under another name at first, so that a folder which exists is complete.
        let partial = unpacked_root().join(&*name);
        testkit::unpack(archive, &partial);
        fs::rename(partial, &folder)?;
    }
    Ok(folder)
}

impl Entry {
    /// Reads a schema file, or the folder or `.tar.gz` of a module or of custom resource definitions.
    pub fn read(path: &Path) -> Result<Self> {
        if path.to_string_lossy().ends_with(".tar.gz") {
            return Self::read(&unpacked(path)?);
        }
        if path.is_dir() {
            let is_module =
                path.read_dir()?.flatten().any(|file| file.path().extension().is_some_and(|end| end == "tf"));
            return Self::of_folder(path, if is_module { None } else { supplier(KUBERNETES, "")? });
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file.trim_end_matches(".gz").trim_end_matches(".json").replace('.', "-");
        let mut entry = Self { name, package: read::file(path)?.package, with: Vec::new(), absent: Vec::new() };
        let referred =
            |package: &Package| package.external.keys().filter_map(|target| target.package.clone()).collect::<Vec<_>>();
        let mut wanted = referred(&entry.package);
        while let Some(other) = wanted.pop() {
            if entry.with.iter().any(|package| package.name == other.name) || entry.absent.contains(&other.name) {
                continue;
            }
            match supplier(&other.name, &other.version.to_string())? {
                Some(package) => {
                    wanted.extend(referred(&package));
                    entry.with.push(package);
                }
                None => entry.absent.push(other.name),
            }
        }
        Ok(entry)
    }

    /// Reads a module, or custom resources for that Kubernetes package.
    pub fn of_folder(path: &Path, kubernetes: Option<Package>) -> Result<Self> {
        let with = Vec::from_iter(kubernetes);
        let package = read::any(path, read::Context { name: None, with: &with })?.package;
        let name = path.strip_prefix(unpacked_root()).unwrap_or(path.file_name().unwrap_or_default().as_ref());
        Ok(Self { name: name.to_string_lossy().replace(['.', '/'], "-"), package, with, absent: Vec::new() })
    }

    /// The name of its crate. Many schemas of the corpus share a package name, and a workspace cannot.
    pub fn crate_name(&self) -> String {
        format!("sdk-{}", self.name)
    }

    /// The names of its crate, and then of those for [`with`](Self::with).
    pub fn crate_names(&self) -> Vec<String> {
        let others = self.with.iter().map(|other| format!("{}-{}", self.crate_name(), other.name));
        [self.crate_name()].into_iter().chain(others).collect()
    }

    /// The job that puts those crates into the workspace.
    pub fn job<'a>(&'a self, workspace: &Workspace, names: &'a [String]) -> Job<'a> {
        let packages = [&self.package].into_iter().chain(&self.with);
        let needed = if self.package.kind == SchemaKind::CustomResources { &OBJECT_META[..] } else { &[] };
        let crates = packages.zip(names).enumerate().map(|(index, (package, name))| {
            let (supply, only) = if index == 0 { (Supply::Generated, &[][..]) } else { (Supply::IfUsed, needed) };
            Crate { supply, ..Crate::new(Source { crate_name: Some(name), only, ..package.into() }) }
        });
        sweep::job(workspace.dir().join(&self.name), crates.collect())
    }

    /// Writes its crate, and those that it uses, into the workspace.
    pub fn generate(&self, workspace: &Workspace) -> cratewright::Result<Generated> {
        sweep::write(&self.job(workspace, &self.crate_names()))
    }
}

/// The package of that name, at that version if the corpus has it.
pub fn supplier(name: &str, version: &str) -> Result<Option<Package>> {
    let mut candidates = files(SUPPLIERS, "")?;
    candidates
        .retain(|path| path.file_name().is_some_and(|file| file.to_string_lossy().starts_with(&format!("{name}-"))));
    candidates.sort_by_key(|path| !path.to_string_lossy().contains(version));
    for path in candidates {
        let package = read::file(&path)?.package;
        if package.name == name {
            return Ok(Some(package));
        }
    }
    Ok(None)
}
