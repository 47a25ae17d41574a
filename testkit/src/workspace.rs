//! A Cargo workspace below `target/`, in which generated crates and programs that use them are built.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::root;

/// Every folder with a `Cargo.toml` up to two levels below [`Workspace::dir`] is a member.
///
/// All workspaces share one target folder, so the runtime is built once: give generated crates [`runtime`].
pub struct Workspace {
    root: PathBuf,
    name: String,
}

/// The folder of the checkout's runtime crates.
pub fn runtime() -> PathBuf {
    root().join("runtime")
}

impl Workspace {
    /// The workspace of that name. What an earlier run left in it stays, so that Cargo rebuilds only what changed.
    pub fn new(name: &str) -> Self {
        let workspace = Self { root: root().join("target/workspaces").join(name), name: name.to_owned() };
        fs::create_dir_all(workspace.dir()).expect("the workspace's folder can be made");
        workspace
    }

    /// The workspace of that name, with nothing in it.
    pub fn empty(name: &str) -> Self {
        let _ = fs::remove_dir_all(Self::new(name).root);
        Self::new(name)
    }

    /// The folder for members. Cargo tells packages apart by their path from the workspace's root, and so takes
    /// namesakes in two workspaces for one another unless that path differs.
    pub fn dir(&self) -> PathBuf {
        self.root.join(&self.name)
    }

    /// Writes a file below [`Workspace::dir`], unless it has that text already.
    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        write(&self.dir().join(path), text);
    }

    /// Adds a package with no source yet. It depends on each of `sdks`, folders below [`Workspace::dir`]: in full,
    /// or with the one feature that follows a colon.
    pub fn package(&self, name: &str, sdks: &[&str]) {
        let mut manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n");
        for sdk in sdks {
            let (sdk, feature) = sdk.split_once(':').unwrap_or((sdk, "full"));
            let krate = sdk.rsplit('/').next().unwrap_or(sdk);
            manifest += &format!("{krate} = {{ path = \"../{sdk}\", features = [\"{feature}\"] }}\n");
        }
        self.write(format!("{name}/Cargo.toml"), &(manifest + "serde_json = \"1\"\n"));
    }

    /// Makes the workspace's own manifest list the members that it has now, on the checkout's locked dependencies.
    pub fn settle(&self) {
        let mut members = Vec::new();
        self.find_members(&self.dir(), 2, &mut members);
        members.sort();
        let manifest = format!(
            "[workspace]\nresolver = \"3\"\nmembers = {members:?}\n\n[profile.dev]\ndebug = false\nincremental = false\n"
        );
        write(&self.root.join("Cargo.toml"), &manifest);
        let locked = |dir: &Path| fs::metadata(dir.join("Cargo.lock")).and_then(|file| file.modified()).ok();
        if locked(&self.root) < locked(root()) {
            fs::copy(root().join("Cargo.lock"), self.root.join("Cargo.lock")).expect("the lock file can be copied");
        }
    }

    /// `cargo SUBCOMMAND` for the workspace as it stands now.
    pub fn cargo(&self, subcommand: &str) -> Command {
        self.settle();
        let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.arg(subcommand).current_dir(&self.root).env("CARGO_TARGET_DIR", Self::target_dir());
        command.env("CARGO_TERM_COLOR", "never");
        command
    }

    /// Where every workspace's build goes.
    pub fn target_dir() -> PathBuf {
        root().join("target/workspaces/target")
    }

    fn find_members(&self, dir: &Path, depth: usize, members: &mut Vec<String>) {
        for path in fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.join("Cargo.toml").exists() {
                members.push(path.strip_prefix(&self.root).unwrap_or(&path).to_string_lossy().into_owned());
            } else if depth > 1 {
                self.find_members(&path, depth - 1, members);
            }
        }
    }
}

/// Writes files below `dir`, each given as its path and its text.
pub fn write_all(dir: &Path, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| write(&dir.join(name), text));
}

/// Writes a file, unless it has that text already.
pub fn write(path: &Path, text: &str) {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
        written.unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
    }
}
