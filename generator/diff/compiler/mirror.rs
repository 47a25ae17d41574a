//! A workspace in a project's target folder that builds the project's own source files against probes.
//!
//! The project itself cannot be pointed at other crates: Cargo would rewrite its lock file, and refuses a feature that
//! the crate on disk lacks. So each package that leads to a probe gets a new manifest here. Every other dependency is
//! the same as in the user's builds, and is shared with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use toml_edit::{DocumentMut, TableLike};

use super::probe::Probe;
use super::project::{Dependency, Package, Project};
use crate::write::{self, Files, Folders};
use crate::{Error, Result, read, render};

/// Makes the compiler warn of what is deprecated whatever the source allows, and of nothing else. Cargo applies a
/// workspace's wrapper to its members alone, and keeps what they build apart from the user's own builds.
const FLAGS: &str = "--force-warn deprecated --cap-lints allow";

pub struct Mirror<'m> {
    project: &'m Project,
    /// Holds all of it.
    dir: PathBuf,
    /// For each package that is replaced, by the name that the project has for it: the name and folder of its stand-in.
    stand_ins: BTreeMap<String, (String, PathBuf)>,
}

impl<'m> Mirror<'m> {
    /// Writes the mirror in `scratch/side`. `renamed` has other names under which the project may depend on a probe.
    pub fn write(
        project: &'m Project,
        scratch: &Path,
        side: &str,
        probes: &BTreeMap<String, Probe>,
        renamed: &[(&str, &str)],
    ) -> Result<Self> {
        let mut mirror = Self { project, dir: scratch.join(side), stand_ins: BTreeMap::new() };
        // Outside the workspace, where Cargo tells a package from the user's namesake by its absolute path.
        let sdks = mirror.dir.join("sdks");
        for (name, probe) in renamed.iter().copied().chain(probes.keys().map(|name| (&**name, &**name))) {
            mirror.stand_ins.insert(name.to_owned(), (probe.to_owned(), sdks.join(probe)));
        }
        for probe in probes.values() {
            mirror.choose_runtime(probe, &scratch.join("runtime"))?;
        }
        write::sync(&sdks, &probes.iter().map(|(name, probe)| (name.clone(), mirror.sdk(name, probe))).collect())?;
        mirror.write_workspace().map_err(|cause| Error::io("write the project's mirror", &mirror.dir, cause))?;
        Ok(mirror)
    }

    pub fn manifest(&self) -> PathBuf {
        self.dir.join("workspace/Cargo.toml")
    }

    pub fn wrapper(&self) -> PathBuf {
        self.dir.join(if cfg!(windows) { "rustc.cmd" } else { "rustc" })
    }

    /// The packages that are checked anew: those that lead to a stand-in, and have none themselves.
    fn members(&self) -> Vec<&'m Package> {
        let dirs = self.project.dependents(|dependency| self.stand_ins.contains_key(&dependency.name));
        dirs.iter().map(|dir| &self.project.packages[dir]).filter(|it| !self.stand_ins.contains_key(&it.name)).collect()
    }

    /// The project's runtime stays, unless it is a copy that generating would replace.
    fn choose_runtime(&mut self, probe: &Probe, dir: &Path) -> Result<()> {
        let name = render::runtime_package(probe.engine);
        let copy = |folder: &str| Folders::from([(folder.to_owned(), render::runtime_files(probe.engine))]);
        let is_outdated = |path: &PathBuf| {
            write::is_generated(path) && !write::check(path, &copy("")).is_ok_and(|differences| differences.is_empty())
        };
        if self.project.dependencies_on(&name).next().is_none_or(|used| used.path.as_ref().is_some_and(is_outdated)) {
            write::sync(dir, &copy(&name))?;
            self.stand_ins.insert(name.clone(), (name.clone(), dir.join(name)));
        }
        Ok(())
    }

    /// A probe's files. It has every feature that is asked of it, and gates nothing.
    fn sdk(&self, name: &str, probe: &Probe) -> Files {
        let plain =
            |name: &str| Dependency { name: name.to_owned(), uses_default_features: true, ..Dependency::default() };
        let runtime = plain(&render::runtime_package(probe.engine));
        let runtime = self.project.dependencies_on(&runtime.name).next().unwrap_or(&runtime).clone();
        let runtime = Dependency { rename: Some(probe.engine.name().into()), optional: false, ..runtime };
        let dependencies = probe.uses.iter().map(|other| plain(other)).chain([runtime]);
        let names = self.stand_ins.iter().filter(|(_, (probe, _))| probe == name).map(|(known, _)| known);
        let asked = names.flat_map(|known| self.project.packages.values().flat_map(|it| it.features_of(known)));
        let on_disk = self.project.packages.values().find(|package| package.name == name);
        let manifest = json!({
            "package": { "name": name, "version": on_disk.map_or("0.0.0", |it| &it.version), "edition": "2024" },
            "dependencies": Value::from_iter(dependencies.map(|it| (it.key().to_owned(), self.dependency(&it, &|path| path.into())))),
            "features": Value::from_iter(asked.map(|feature| (feature, json!([])))),
        });
        let mut files = Files::default();
        files.extend(probe.sources.iter().cloned().chain([("Cargo.toml".to_owned(), toml(manifest).to_string())]));
        files
    }

    fn write_workspace(&self) -> io::Result<()> {
        let (root, members) = (self.manifest().with_file_name(""), self.members());
        // A build script or a macro may read any file of the repository, by its way from a package's folder.
        let holds_all = |dir: &&Path| members.iter().all(|member| member.dir().starts_with(dir));
        let mut bases = self.project.root.ancestors().filter(holds_all);
        let base = bases.clone().find(|dir| dir.join(".git").exists()).or(bases.next()).unwrap_or(Path::new(""));
        let tree = root.join("tree");
        let mirrored = |dir: &Path| tree.join(dir.strip_prefix(base).unwrap_or(dir));
        let locate = |dir: &Path| if members.iter().any(|it| it.dir() == dir) { mirrored(dir) } else { dir.to_owned() };

        // The links of the last run go first, and new ones come last, so that nothing is ever written through one.
        fs::remove_dir_all(&tree).or_else(|cause| if tree.exists() { Err(cause) } else { Ok(()) })?;
        for member in &members {
            fs::create_dir_all(mirrored(member.dir()))?;
            fs::write(mirrored(&member.manifest_path), self.package(member, &locate).to_string())?;
        }
        let folders = members.iter().flat_map(|member| member.dir().ancestors().filter(|dir| dir.starts_with(base)));
        for entry in BTreeSet::from_iter(folders).into_iter().filter_map(|dir| fs::read_dir(dir).ok()).flatten() {
            let path = entry?.path();
            if !path.ends_with("Cargo.toml") && !path.ends_with(".git") && !self.project.target_dir.starts_with(&path) {
                // It fails where a folder is mirrored itself, and where the system allows no links. Few programs need any.
                let _ = link(&path, &mirrored(&path));
            }
        }
        let members =
            members.iter().filter_map(|member| Some(mirrored(member.dir()).strip_prefix(&root).ok()?.to_owned()));
        fs::write(self.manifest(), self.workspace(members.collect(), &locate).map_err(io::Error::other)?.to_string())?;
        if let Ok(lock) = fs::read(self.project.root.join("Cargo.lock")) {
            fs::write(root.join("Cargo.lock"), lock)?;
        }
        write_wrapper(&self.wrapper())
    }

    /// The root manifest, with all of the user's that decides how a dependency is built.
    fn workspace(&self, members: Vec<PathBuf>, locate: &dyn Fn(&Path) -> PathBuf) -> Result<DocumentMut> {
        let path = self.project.root.join("Cargo.toml");
        let users: DocumentMut =
            read::text(&path)?.parse().map_err(|cause| Error::new(cause).in_file(path.display()))?;
        let stated = ["workspace", "package"].iter().find_map(|table| users.get(table)?.get("resolver")?.as_str());
        let edition = users.get("package").and_then(|package| package.get("edition"));
        let edition = edition
            .and_then(|it| it.as_str().or_else(|| users.get("workspace")?.get("package")?.get("edition")?.as_str()));
        let implied = match edition {
            None | Some("2015" | "2018") => "1",
            Some("2021") => "2",
            Some(_) => "3",
        };
        let mut manifest = toml(json!({ "workspace": { "members": members, "resolver": stated.unwrap_or(implied) } }));
        for key in ["profile", "patch"].into_iter().filter(|key| users.contains_key(key)) {
            manifest[key] = users[key].clone();
        }
        // A probe seldom changes, and is checked sooner if nothing is kept for the next time.
        let is_used = |name: &String| self.project.dependencies_on(name).next().is_some();
        for (_, (name, _)) in self.stand_ins.iter().filter(|(name, _)| is_used(name)) {
            manifest["profile"]["dev"]["package"][name]["incremental"] = toml_edit::value(false);
        }
        let sources = manifest.get_mut("patch").and_then(|patch| patch.as_table_like_mut()).map(TableLike::iter_mut);
        for patches in sources.into_iter().flatten().filter_map(|(_, patches)| patches.as_table_like_mut()) {
            for (key, patch) in patches.iter_mut() {
                let Some(path) = patch.get("path").and_then(|path| path.as_str()) else { continue };
                let name = patch.get("package").and_then(|name| name.as_str()).unwrap_or(key.get());
                let path = read::real_path(&self.project.root.join(path)).unwrap_or_default();
                let path = self.stand_ins.get(name).map_or_else(|| locate(&path), |(_, dir)| dir.clone());
                patch["path"] = toml_edit::value(&*path.to_string_lossy());
            }
        }
        Ok(manifest)
    }

    /// A member's manifest. Its targets are the user's own files, so those are what the compiler names.
    fn package(&self, package: &Package, locate: &dyn Fn(&Path) -> PathBuf) -> DocumentMut {
        let Package { name, version, edition, links, features, .. } = package;
        let mut manifest = json!({
            "package": {
                "name": name, "version": version, "edition": edition, "links": links, "build": false,
                "autolib": false, "autobins": false, "autoexamples": false, "autotests": false, "autobenches": false,
            },
            "features": features, "bin": [], "example": [], "test": [], "bench": [],
        });
        for target in &package.targets {
            let mut table = json!({ "name": target.name, "path": target.src_path, "test": target.test });
            table["edition"] = json!(Some(&target.edition).filter(|own| *own != edition));
            match target.kind[0].as_str() {
                "custom-build" => manifest["package"]["build"] = json!(target.src_path),
                kind @ ("bin" | "example" | "test" | "bench") => {
                    table["required-features"] = json!(target.required_features);
                    manifest[kind].as_array_mut().expect("each kind has a list").push(table);
                }
                kind => {
                    table["proc-macro"] = json!(kind == "proc-macro");
                    manifest["lib"] = table;
                }
            }
        }
        // A library's tests are not checked, and a path from them could lead to the SDK on disk.
        let is_program = self.project.programs.contains(package.dir());
        let is_needed = |it: &&Dependency| is_program || it.path.is_none() || it.kind.as_deref() != Some("dev");
        for dependency in package.dependencies.iter().filter(is_needed) {
            let tables = match &dependency.target {
                Some(platform) => &mut manifest["target"][platform],
                None => &mut manifest,
            };
            let table = dependency.kind.as_ref().map_or("dependencies".into(), |kind| format!("{kind}-dependencies"));
            tables[table][dependency.key()] = self.dependency(dependency, locate);
        }
        toml(manifest)
    }

    fn dependency(&self, dependency: &Dependency, locate: &dyn Fn(&Path) -> PathBuf) -> Value {
        let Dependency { name, req, optional, uses_default_features, features, .. } = dependency;
        let mut table =
            json!({ "optional": optional, "default-features": uses_default_features, "features": features });
        let stand_in = self.stand_ins.get(name);
        // Under its package's own name, a dependency is known by the name of its library.
        table["package"] = json!(Some(stand_in.map_or(name, |(name, _)| name)).filter(|it| *it != dependency.key()));
        let git = dependency.source.as_ref().and_then(|source| source.strip_prefix("git+"));
        match (stand_in, &dependency.path, git) {
            (Some((_, dir)), ..) => table["path"] = json!(dir),
            (_, Some(dir), _) => table["path"] = json!(locate(dir)),
            (.., Some(git)) => {
                let (url, query) = git.split_once('?').unwrap_or((git, ""));
                table["git"] = json!(url);
                query
                    .split_once('=')
                    .into_iter()
                    .for_each(|(key, it)| table[key] = json!(percent_decode_str(it).decode_utf8_lossy()));
            }
            _ => (table["version"], table["registry-index"]) = (json!(req), json!(dependency.registry)),
        }
        table
    }
}

/// A JSON object as a manifest, without its nulls.
fn toml(mut value: Value) -> DocumentMut {
    let mut pending = vec![&mut value];
    while let Some(value) = pending.pop() {
        match value {
            Value::Object(object) => {
                object.retain(|_, value| !value.is_null());
                pending.extend(object.values_mut());
            }
            Value::Array(items) => pending.extend(items),
            _ => {}
        }
    }
    toml_edit::ser::to_document(&value).expect("it is a table with no null")
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(windows)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::symlink_dir;
    if original.is_dir() { symlink_dir(original, link) } else { fs::copy(original, link).map(drop) }
}

#[cfg(unix)]
fn write_wrapper(path: &Path) -> io::Result<()> {
    let script = format!("#!/bin/sh\nexec \"$@\" {FLAGS}\n");
    // Cargo asks the compiler about itself again whenever the wrapper is newer.
    if fs::read_to_string(path).ok().as_ref() != Some(&script) {
        fs::write(path, script)?;
    }
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(windows)]
fn write_wrapper(path: &Path) -> io::Result<()> {
    fs::write(path, format!("@%* {FLAGS}\r\n"))
}
