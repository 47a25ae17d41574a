//! The Cargo projects in a user's folders, as `cargo metadata` describes them. Nothing here resolves dependencies, so
//! no lock file is read or written.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::usage::Usage;
use crate::workflow::tool;
use crate::{ErrorKind, Result, read, write};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub edition: String,
    pub links: Option<String>,
    pub manifest_path: PathBuf,
    pub dependencies: Vec<Dependency>,
    pub targets: Vec<Target>,
    pub features: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Dependency {
    /// The package's own name.
    pub name: String,
    pub rename: Option<String>,
    /// `dev` or `build`, if it is not a normal one.
    pub kind: Option<String>,
    /// The platform, if it is not for all.
    pub target: Option<String>,
    pub req: String,
    pub path: Option<PathBuf>,
    pub source: Option<String>,
    /// The index of a registry other than crates.io.
    pub registry: Option<String>,
    pub optional: bool,
    pub uses_default_features: bool,
    pub features: Vec<String>,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
    pub test: bool,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

/// A workspace that depends on a changed crate.
pub struct Project {
    pub root: PathBuf,
    pub target_dir: PathBuf,
    /// Its members and what they name by path, each by its folder.
    pub packages: BTreeMap<PathBuf, Package>,
    /// The folders of the members that `--used-by` means and that depend on a changed crate, at any remove.
    pub programs: BTreeSet<PathBuf>,
}

pub fn cargo(dir: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(dir).env("CARGO_TERM_COLOR", "never");
    command
}

fn metadata(dir: &Path) -> Result<Metadata> {
    let printed = tool::output(cargo(dir).args(["metadata", "--no-deps", "--format-version=1"]))?;
    let unreadable = |cause| ErrorKind::Tool.error(format!("cannot read what `cargo metadata` printed: {cause}"));
    serde_json::from_slice(&printed).map_err(unreadable)
}

/// The folder of the nearest manifest at or above `path`.
pub fn package_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|dir| dir.join("Cargo.toml").is_file())
}

/// The projects in or around the folders of `usage` that depend on one of the crates `changed`.
pub fn find(usage: &Usage, changed: &BTreeSet<&str>) -> Result<Vec<Project>> {
    let dirs = usage.dirs.iter().map(|dir| read::real_path(dir)).collect::<Result<Vec<_>>>()?;
    let around = dirs.iter().filter_map(|dir| package_around(dir));
    let mut wanted: BTreeSet<_> = around.map(Path::to_owned).collect();
    for manifest in usage.manifests() {
        wanted.insert(read::real_path(&manifest.with_file_name("."))?);
    }
    let (mut projects, mut seen) = (Vec::new(), BTreeSet::new());
    for dir in &wanted {
        if seen.contains(dir) {
            continue;
        }
        let manifest = dir.join("Cargo.toml");
        let is_ours = || read::text(&manifest).is_ok_and(|text| changed.iter().any(|name| text.contains(name)));
        let Metadata { packages, workspace_root: root, target_directory: target_dir } = match metadata(dir) {
            Ok(metadata) => metadata,
            Err(error) if is_ours() => return Err(error.in_file(manifest.display())),
            // A template or a fixture. If it hides a program, the scanner takes that folder.
            Err(_) => continue,
        };
        let packages: BTreeMap<_, _> = packages.into_iter().map(|it| (it.dir().to_owned(), it)).collect();
        seen.extend(packages.keys().cloned().chain([root.clone()]));
        let is_meant = |member: &&PathBuf| wanted.contains(*member) && !write::is_generated(member);
        let mut project =
            Project { root, target_dir, programs: packages.keys().filter(is_meant).cloned().collect(), packages };
        project.add_local_dependencies();
        project.programs = &project.programs & &project.dependents(|it| changed.contains(&*it.name));
        projects.extend(Some(project).filter(|project| !project.programs.is_empty()));
    }
    Ok(projects)
}

impl Project {
    /// Describes the packages outside the workspace that the programs name by path.
    fn add_local_dependencies(&mut self) {
        let (mut pending, mut seen) = (Vec::from_iter(self.programs.iter().cloned()), self.programs.clone());
        while let Some(dir) = pending.pop() {
            // If it cannot be described, Cargo says why when it is needed. An SDK that is replaced never is.
            if !self.packages.contains_key(&dir) {
                let packages = metadata(&dir).into_iter().flat_map(|metadata| metadata.packages);
                self.packages.extend(packages.map(|package| (package.dir().to_owned(), package)));
            }
            // Neither runtime depends on an SDK.
            let others = self.dependencies(&dir).filter(|it| !it.name.starts_with("cratewright-"));
            pending.extend(others.filter_map(|it| it.path.clone()).filter(|path| seen.insert(path.clone())));
        }
        self.packages.retain(|dir, _| seen.contains(dir));
    }

    /// What the package in `dir` depends on. Only a program's tests are checked.
    pub fn dependencies(&self, dir: &Path) -> impl Iterator<Item = &Dependency> + use<'_> {
        let is_program = self.programs.contains(dir);
        let all = self.packages.get(dir).into_iter().flat_map(|package| &package.dependencies);
        all.filter(move |it| is_program || it.kind.as_deref() != Some("dev"))
    }

    /// The folders of the packages that have such a dependency, at any remove.
    pub fn dependents(&self, is_sought: impl Fn(&Dependency) -> bool) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::<PathBuf>::new();
        loop {
            let leads = |it: &Dependency| is_sought(it) || it.path.as_ref().is_some_and(|path| found.contains(path));
            let more: BTreeSet<_> =
                self.packages.keys().filter(|dir| self.dependencies(dir).any(leads)).cloned().collect();
            if more == found {
                return found;
            }
            found = more;
        }
    }

    /// Every dependency on the package of that name.
    pub fn dependencies_on(&self, name: &str) -> impl Iterator<Item = &Dependency> {
        self.packages.keys().flat_map(|dir| self.dependencies(dir)).filter(move |it| it.name == name)
    }
}

impl Package {
    pub fn dir(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// The features that it may ask of the crate `name`, in a dependency or through a feature of its own.
    pub fn features_of<'p>(&'p self, name: &'p str) -> impl Iterator<Item = &'p str> {
        self.dependencies.iter().filter(move |it| it.name == name).flat_map(|dependency| {
            let forwarded = self.features.values().flatten().filter_map(|enabled| enabled.split_once('/'));
            let forwarded = forwarded.filter(|(key, _)| key.trim_end_matches('?') == dependency.key());
            dependency.features.iter().map(String::as_str).chain(forwarded.map(|(_, feature)| feature))
        })
    }
}

impl Dependency {
    /// Its key in the manifest.
    pub fn key(&self) -> &str {
        self.rename.as_ref().unwrap_or(&self.name)
    }
}
