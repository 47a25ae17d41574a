//! `--used-by` on Cargo projects, through the command and the real compiler.
//!
//! A comment `//~ A B` in a program says that the changes whose paths end in `A` and `B` touch its line.

mod gate;
mod layouts;
mod uses;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};
use testkit::Workspace;

use crate::{kiln, patched, scratch};

/// A workspace whose crates in `sdks` were generated from `old.json`.
struct Project {
    dir: PathBuf,
    /// What reading those schemas takes.
    flags: &'static str,
}

impl Project {
    fn new(name: &str, old: &Value, new: &Value) -> Self {
        let project = Self { dir: scratch(name), flags: "" };
        project.write("old.json", &old.to_string());
        project.write("new.json", &new.to_string());
        project.write("Cargo.lock", &fs::read_to_string(testkit::root().join("Cargo.lock")).unwrap());
        project.generate("old.json");
        project
    }

    /// One package that has all of the small schema, whose next release has that patch.
    fn of_kiln(name: &str, patch: Value) -> Self {
        let project = Self::new(name, &kiln(), &patched(&patched(&kiln(), json!({ "version": "2.0.0" })), patch));
        project.package(r#"pulumi-clay = { path = "sdks/pulumi-clay", features = ["full"] }"#);
        project
    }

    fn package(&self, dependencies: &str) {
        let head = "[workspace]\n[profile.dev]\ndebug = false\nincremental = false\n[package]\nname = \"infra\"";
        self.write("Cargo.toml", &format!("{head}\nedition = \"2024\"\n[dependencies]\n{dependencies}\n"));
    }

    fn generate(&self, schema: &str) {
        testkit::succeed(
            self.command(&format!("generate {schema}{} --out sdks --runtime", self.flags)).arg(testkit::runtime()),
        );
    }

    fn write(&self, name: &str, text: &str) {
        testkit::write(&self.dir.join(name), text);
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
        command.args(arguments.split(' ')).current_dir(&self.dir).env("CARGO_TARGET_DIR", Workspace::target_dir());
        command.env("CRATEWRIGHT_CACHE", self.dir.join(".cache")).env("CARGO_NET_OFFLINE", "true");
        command
    }

    /// Every file with its bytes.
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = walkdir::WalkDir::new(&self.dir).into_iter().filter_entry(|entry| entry.file_name() != ".cache");
        files.flatten().filter_map(|entry| Some((entry.path().to_owned(), fs::read(entry.path()).ok()?))).collect()
    }

    /// Runs a command that only reports, and so must change nothing.
    fn run(&self, arguments: &str) -> Output {
        let (before, output) = (self.files(), self.command(arguments).output().unwrap());
        assert!(before == self.files(), "`{arguments}` changed a file");
        output
    }

    /// The report on the two schemas, and whether the gate passes.
    fn report(&self, used_by: &str) -> (Value, bool) {
        let output = self
            .run(&format!("diff old.json new.json{} --used-by {used_by} --deny breaking --format json", self.flags));
        let complaint = String::from_utf8_lossy(&output.stderr);
        (serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{complaint}")), output.status.success())
    }

    /// Holds the compiler's report against the comments in the project's source, and gives it.
    #[track_caller]
    fn expect(&self, used_by: &str, passes: bool) -> Value {
        let (report, has_passed) = self.report(used_by);
        let mut expected = BTreeSet::new();
        for (path, bytes) in self.files() {
            let file = path.strip_prefix(&self.dir).unwrap().display().to_string();
            for (line, text) in (1..).zip(String::from_utf8_lossy(&bytes).lines()) {
                let names = text.split("//~ ").skip(1).flat_map(str::split_whitespace);
                expected.extend(names.map(|name| format!("{file}:{line} {name}")));
            }
        }
        let mut found = BTreeSet::new();
        for change in report["crates"][0]["changes"].as_array().unwrap() {
            let name = change["path"].as_str().unwrap().rsplit([':', ' ']).next().unwrap();
            let places = change["uses"].as_array().into_iter().flatten();
            found.extend(places.map(|place| format!("{}:{} {name}", place["file"].as_str().unwrap(), place["line"])));
        }
        assert_eq!((found, has_passed), (expected, passes), "{:#}", report["errors"]);
        assert_eq!(report["crates"][0]["found_by"], "compiler");
        report
    }
}

/// The errors that no change accounts for, each as `FILE:LINE MESSAGE`.
fn unexplained(report: &Value) -> Vec<String> {
    let errors = report["errors"].as_array().unwrap().iter().filter(|error| error["explained"] == false);
    errors.map(|it| format!("{}:{} {}", it["file"], it["line"], it["message"]).replace('"', "")).collect()
}
