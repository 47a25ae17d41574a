//! The gate on a manifest's pins, and the lines that accept a change to a deployment.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::Project;
use crate::{kiln, patched};

impl Project {
    fn commit(&self) {
        for arguments in ["init --quiet", "add --all", "commit --quiet --message=step"] {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
            testkit::succeed(git.current_dir(&self.dir).env("GIT_CONFIG_NOSYSTEM", "1").env("HOME", &self.dir));
        }
    }

    /// Moves to a release in which `peak_heat` is gone and `retries` has that default.
    fn upgrade(&self, version: &str, retries: u32) {
        let inputs = json!({ "peak_heat": null, "retries": { "default": retries } });
        let patch = json!({ "version": version, "resources": { "clay:fire:Kiln": { "inputProperties": inputs } } });
        self.write("clay.json", &patched(&kiln(), patch).to_string());
        testkit::succeed(&mut self.command("update"));
    }

    #[track_caller]
    fn gate(&self, passes: bool) -> String {
        let output = self.run("diff --used-by src --deny breaking");
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(i32::from(!passes)), "{text}");
        text
    }
}

#[test]
fn an_accepted_line_passes_one_change_and_no_later_one() {
    let project = Project::of_kiln("exact-gate", json!({}));
    let runtime = testkit::runtime();
    let package = "[packages.pottery]\nsource = 'clay.json'\nused-by = 'src'";
    project.write("cratewright.toml", &format!("format = 1\nout = 'made'\nruntime.path = {runtime:?}\n{package}\n"));
    project.write("clay.json", &kiln().to_string());
    project.package("pulumi-clay.path = 'made/pulumi-clay'");
    fs::remove_dir_all(project.dir.join("sdks")).unwrap();
    let program = "pub fn f() {\n    let _ = pulumi_clay::fire::KilnArgs::new().name(\"a\").peak_heat(1);\n}\n";
    project.write("src/lib.rs", program);
    testkit::succeed(&mut project.command("codegen"));
    project.commit();

    project.upgrade("2.0.0", 4);
    insta::assert_snapshot!("gate_fails", project.gate(false).replace("Comparing...\n", ""));
    project.write("src/lib.rs", &program.replace(".peak_heat(1)", ""));
    let text = project.gate(false);
    assert!(text.starts_with("Changes your deployment."), "{text}");
    let line = text.lines().find(|line| line.trim().starts_with("accept.")).unwrap().replace("REASON", "Four is fine");
    project.write("cratewright.toml", &(fs::read_to_string(project.dir.join("cratewright.toml")).unwrap() + &line));
    insta::assert_snapshot!("gate_passes", project.gate(true).replace("Comparing...\n", ""));

    // The pull request moves on to a release with the same change, and then to one with another.
    project.upgrade("2.1.0", 4);
    project.gate(true);
    project.upgrade("2.2.0", 5);
    assert!(
        project.gate(false).contains("Stale accepted lines (1)\n  cratewright.toml:7 `2.0.0 fire::KilnArgs::retries")
    );

    // The very same change, in a later upgrade.
    project.upgrade("3.0.0", 3);
    project.commit();
    assert!(project.gate(true).contains("Stale accepted lines (1)"));
    project.upgrade("4.0.0", 4);
    project.gate(false);
}
