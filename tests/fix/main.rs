//! `fix` and `update --fix` as a user runs them, on Cargo projects in fresh git repositories.

mod certainty;
mod edits;
mod guards;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use testkit::Workspace;

/// A repository with one package, which has the runtimes of this checkout. Each test names its own, and its crates
/// too, since they share a target folder.
struct User {
    dir: PathBuf,
}

impl User {
    fn new(name: &str, dependencies: &str) -> Self {
        let user = Self { dir: Path::new(env!("CARGO_TARGET_TMPDIR")).join("fix").join(name) };
        let _ = fs::remove_dir_all(&user.dir);
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[workspace]\n\n");
        let profile = "[profile.dev]\ndebug = false\nincremental = false\n\n";
        user.write("Cargo.toml", &format!("{package}{profile}[dependencies]\n{dependencies}\n"));
        user.write("Cargo.lock", &fs::read_to_string(testkit::root().join("Cargo.lock")).unwrap());
        user.write("cratewright.toml", &format!("runtime = {{ path = {:?} }}\n", testkit::runtime()));
        user.write(".gitignore", "target\n");
        user.git("init --quiet");
        user
    }

    fn path(&self, name: &str) -> PathBuf {
        self.dir.join("repository").join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        testkit::write(&self.path(name), text);
    }

    /// Copies in a folder of this test's own.
    fn copy(&self, folder: &str) {
        for (name, bytes) in testkit::tree(&testkit::root().join("tests/fix").join(folder)) {
            self.write(&name, &String::from_utf8(bytes).unwrap());
        }
    }

    /// Every file but those of git and of Cargo.
    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let mut files = testkit::tree(&self.path(""));
        files.retain(|name, _| !name.starts_with(".git/") && !name.starts_with("target/"));
        files
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(self.path(""));
        command.env("CARGO_TARGET_DIR", Workspace::target_dir()).env("CARGO_NET_OFFLINE", "true");
        command.env("CRATEWRIGHT_CACHE", self.dir.join("cache")).env("GIT_ALLOW_PROTOCOL", "file");
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.dir.join("no-configuration"));
        command.env("GIT_CEILING_DIRECTORIES", &self.dir);
        command
    }

    fn git(&self, arguments: &str) -> String {
        let arguments = format!("-c user.name=test -c user.email=test@example.com {arguments}");
        testkit::succeed(&mut self.command("git", &arguments))
    }

    fn commit(&self) {
        self.git("add --all");
        self.git("commit --quiet --message=step");
    }

    #[track_caller]
    fn cargo(&self, arguments: &str) -> String {
        testkit::succeed(&mut self.command(env!("CARGO"), arguments))
    }

    /// Standard output of a run of `cratewright` that has to succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        testkit::succeed(&mut self.command(env!("CARGO_BIN_EXE_cratewright"), arguments))
    }

    /// All that is printed by a run which has to end with `status` and change nothing.
    #[track_caller]
    fn refused(&self, status: i32, arguments: &str) -> String {
        let before = self.files();
        let output = self.command(env!("CARGO_BIN_EXE_cratewright"), arguments).output().unwrap();
        let printed = testkit::printed(&output);
        assert_eq!(output.status.code(), Some(status), "{printed}");
        assert!(self.files() == before, "`{arguments}` changed a file");
        printed
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
