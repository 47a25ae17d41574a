//! The commands as a user runs them, in a fresh git repository.

mod crds;
mod failures;
mod github;
mod manual;
mod modules;
mod names;
mod pages;
mod registry;
mod search;
mod sources;
mod tools;
mod used_by;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use self::registry::Registry;
use crate::{kiln, patched, scratch};

const CLAY: &str = "pulumi/pulumi/clay";

/// The next release of the small schema: it breaks those who read a shelf's height.
fn kiln_2() -> Value {
    patched(&kiln(), json!({ "version": "1.1.0", "types": { "clay:fire:KilnShelf": { "required": [] } } }))
}

/// Someone with an empty repository, an empty cache, and a registry that has the small schema as `clay` 1.0.0.
struct User {
    dir: PathBuf,
    registry: Registry,
}

impl User {
    fn new(name: &str) -> Self {
        let user = Self { dir: scratch(name), registry: Registry::start() };
        fs::create_dir(user.path("")).unwrap();
        user.git("init --quiet");
        user.registry.publish(CLAY, "1.0.0", &kiln());
        user
    }

    fn path(&self, name: &str) -> PathBuf {
        self.dir.join("repository").join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn empty_cache(&self) {
        fs::remove_dir_all(self.dir.join("cache")).unwrap();
    }

    /// A command that knows of no registry, proxy or git configuration but the test's.
    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(self.path("")).env_clear();
        command.envs(["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("HOME", &self.dir).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_ALLOW_PROTOCOL", "file");
        command.env("CRATEWRIGHT_CACHE", self.dir.join("cache")).env("PULUMI_API", &self.registry.api.url);
        command
    }

    fn git(&self, arguments: &str) -> String {
        testkit::succeed(
            &mut self.command("git", &format!("-c user.name=test -c user.email=test@example.com {arguments}")),
        )
    }

    fn commit(&self) {
        self.git("add --all");
        self.git("commit --quiet --message=step");
    }

    /// Commits these files to someone else's repository, with a tag, and gives its URL.
    fn release(&self, repository: &str, tag: &str, files: &[(&str, &str)]) -> String {
        let git = |arguments: &str| self.git(&format!("-C ../{repository} {arguments}"));
        files.iter().for_each(|(name, text)| self.write(&format!("../{repository}/{name}"), text));
        git("init --quiet --initial-branch=main");
        git("config uploadpack.allowFilter true");
        git("add --all");
        git("commit --quiet --allow-empty --message=release");
        git(&format!("tag --force {tag}"));
        format!("file://{}", self.dir.join(repository).display())
    }

    fn cratewright(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_cratewright"), arguments)
    }

    /// Standard output of a run that has to succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        testkit::succeed(&mut self.cratewright(arguments))
    }

    /// All that is printed by a run which has to end with `status` and change nothing.
    #[track_caller]
    fn refused(&self, status: i32, arguments: &str) -> String {
        let before = files(&self.path(""));
        let output = self.cratewright(arguments).output().unwrap();
        let printed = testkit::printed(&output);
        assert_eq!(output.status.code(), Some(status), "{printed}");
        assert!(files(&self.path("")) == before, "`{arguments}` changed a file");
        printed
    }
}

/// Every file and folder but git's own.
fn files(dir: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(dir).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    entries.map(|entry| entry.unwrap().into_path()).map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
