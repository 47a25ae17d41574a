//! Programs whose output the real OpenTofu applies, with the real random, local, tls and time providers.

#![cfg(test)]

mod addresses;
mod blocks;
mod encryption;
mod functions;
mod language;
mod lifecycle;
mod ordinary;
mod released;
mod secrets;
mod strings;

use std::path::{Path, PathBuf};
use std::{fs, thread};

use serde_json::Value as Json;
use terraform_random::terraform::Stack;
use testkit::Sandbox;

/// A folder in which one test runs the engine.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let name = thread::current().name().unwrap().replace("::", "-");
        Self(testkit::Tools::find().unwrap().sandbox(&Path::new(env!("CARGO_MANIFEST_DIR")).join("runs").join(name)))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.work().join(name)
    }

    fn write(&self, program: impl FnOnce(&Stack)) -> &Self {
        let stack = Stack::new();
        program(&stack);
        stack.write(self.path("main.tf.json")).unwrap();
        self
    }

    fn tofu(&self, arguments: &[&str]) -> String {
        testkit::succeed(self.0.command("tofu").args(arguments).arg("-no-color"))
    }

    fn init(&self) -> &Self {
        self.tofu(&["init"]);
        self
    }

    fn apply(&self) -> String {
        self.tofu(&["apply", "-auto-approve"])
    }

    /// Why a plan with these options fails.
    fn refusal(&self, options: &[&str]) -> String {
        testkit::fail(self.0.command("tofu").args(["plan", "-no-color"]).args(options))
    }

    #[track_caller]
    fn assert_no_changes(&self) {
        let plan = self.tofu(&["plan", "-detailed-exitcode"]);
        assert!(plan.contains("No changes."), "{plan}");
    }

    fn state(&self) -> Json {
        serde_json::from_slice(&fs::read(self.path("terraform.tfstate")).unwrap()).unwrap()
    }

    /// The value of each output.
    fn outputs(&self) -> Json {
        let state = self.state();
        state["outputs"].as_object().unwrap().iter().map(|(name, output)| (name, output["value"].clone())).collect()
    }
}
