//! The commands and generated crates away from this checkout: installed, packaged and shared.
#![cfg(unix)]

mod installed;
mod manual;
mod sharing;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use testkit::{Workspace, root, succeed};

/// A folder outside any workspace. Its builds share a target folder, so that registry crates are compiled once.
struct Place(tempfile::TempDir);

impl Place {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        assert!(Path::new(path).is_relative(), "{path} is outside the temporary folder");
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        testkit::write(&self.path(path), text);
    }

    /// Adds a package whose only source is one of `programs/`, as `main.rs` or `lib.rs`.
    fn package(&self, dir: &str, (file, program): (&str, &str), dependencies: &str) {
        self.manifest(dir, dependencies);
        let source = fs::read_to_string(root().join("tests/install/programs").join(program)).unwrap();
        self.write(&format!("{dir}/src/{file}"), &source);
    }

    fn manifest(&self, dir: &str, dependencies: &str) {
        let name = dir.rsplit('/').next().unwrap();
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n{dependencies}\n");
        self.write(&format!("{dir}/Cargo.toml"), &manifest);
    }

    /// Makes `dir` a git repository whose one commit has this checkout's files as they are now.
    fn repository(&self, dir: &str) {
        succeed(&mut self.run("", "git", &format!("init --quiet --initial-branch=main {dir}")));
        succeed(self.run(dir, "git", "--work-tree").arg(root()).args(["add", "--all"]));
        let commit = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm checkout";
        succeed(&mut self.run(dir, "git", commit));
    }

    /// Makes `dir` a workspace of the folders in it that `members` matches. `more` continues its manifest.
    fn workspace(&self, dir: &str, members: &[&str], more: &str) {
        self.write(
            &format!("{dir}/Cargo.toml"),
            &format!("[workspace]\nresolver = \"3\"\nmembers = {members:?}\n{more}"),
        );
        self.lock(dir);
    }

    /// Starts `dir` from this checkout's versions of registry crates, which are downloaded already.
    fn lock(&self, dir: &str) {
        fs::copy(root().join("Cargo.lock"), self.path(dir).join("Cargo.lock")).unwrap();
    }

    fn run(&self, dir: &str, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split(' ')).current_dir(self.path(dir)).envs(self.settings());
        command
    }

    fn cargo(&self, dir: &str, arguments: &str) -> Command {
        self.run(dir, env::var_os("CARGO").unwrap_or_else(|| "cargo".into()), arguments)
    }

    /// Runs `cargo package` in `source`, and unpacks each package as `into/NAME`, as a registry would deliver it.
    fn deliver(&self, source: &Path, arguments: &str, into: &str) {
        let built = tempfile::tempdir_in(self.0.path()).unwrap();
        // Each test builds what is delivered. Cargo's own check would keep the first runtime of a version that it ever saw.
        let mut package = self.cargo("", &format!("package --allow-dirty --no-verify {arguments} --target-dir"));
        succeed(package.arg(built.path()).current_dir(source));
        let files = fs::read_dir(built.path().join("package")).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "crate")) {
            let name = file.file_name().unwrap().to_str().unwrap().rsplit_once('-').unwrap().0;
            let dir = format!("{into}/{name}");
            fs::create_dir_all(self.path(&dir)).unwrap();
            // With `m`, files are dated now, so that Cargo does not take them for what it built before.
            succeed(self.run(&dir, "tar", "--strip-components=1 -xzmf").arg(&file));
        }
    }

    /// Keeps builds quick, and installs into the folder `bin`.
    fn settings(&self) -> [(&'static str, PathBuf); 5] {
        [
            ("CARGO_TARGET_DIR", Workspace::target_dir()),
            ("CARGO_INSTALL_ROOT", self.path("")),
            ("CARGO_PROFILE_DEV_DEBUG", "false".into()),
            ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0".into()),
            ("CARGO_INCREMENTAL", "0".into()),
        ]
    }
}

/// Stands in for a registry that has these crates, which are in `dir`.
fn patches(dir: &str, crates: &[&str]) -> String {
    let lines: String = crates.iter().map(|name| format!("{name} = {{ path = \"{dir}/{name}\" }}\n")).collect();
    format!("\n[patch.crates-io]\n{lines}")
}
