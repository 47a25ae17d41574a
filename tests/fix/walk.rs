//! A new user's first upgrade, from the command that adds a provider to the gate that passes.

use serde_json::{Value, json};

use crate::{User, assert_has};

const GATE: &str = "diff --base HEAD --used-by . --deny breaking";

const PROGRAM: &str = r#"use pulumi_pier::pulumi::mock::Mock;
use pulumi_pier::{Berth, BerthArgs};

fn main() {
    let deployment = Mock::new().run(|ctx| {
        // The one that the ferry uses.
        Berth::new(ctx, "north", BerthArgs::new().vessel("ferry"));
        Ok(())
    });
    println!("{}", deployment.unwrap().resource("north").inputs.to_json());
}
"#;

/// A release whose one resource has that name, those inputs, and a depth that has a default.
fn release(version: &str, name: &str, mut inputs: Value, depth: u8) -> String {
    inputs["depth"] = json!({ "type": "integer", "default": depth });
    let resource = json!({ "inputProperties": inputs, "aliases": ["pier:index:Berth"] });
    json!({ "name": "pier", "version": version, "resources": { format!("pier:index:{name}"): resource } }).to_string()
}

#[test]
fn update_mends_the_build_and_one_line_accepts_the_deployment() {
    let user = User::new("pier-program", "pulumi-pier = { path = \"generated/pulumi-pier\" }");
    let text = json!({ "type": "string" });
    user.write("pier-1.0.0.json", &release("1.0.0", "Berth", json!({ "vessel": text }), 4));
    user.write("src/main.rs", PROGRAM);
    user.run("add ./pier-{version}.json@1.0.0 --used-by src");
    assert_eq!(user.cargo("run --quiet"), "{\"depth\":4,\"vessel\":\"ferry\"}\n");
    user.commit();

    // The next release renames the resource, makes a list of its input, and has another default.
    let inputs = json!({ "vessels": { "type": "array", "items": text } });
    user.write("pier-2.0.0.json", &release("2.0.0", "Mooring", inputs, 6));
    let refusal = user.refused(1, "update --used-by . --deny breaking");
    assert_has(&refusal, &["Berth", "vessel", "depth", "src/main.rs:7"]);
    user.refused(1, "update --fix --deny breaking");

    let report = user.run("update --fix");
    assert_has(&report, &["Replaced `Berth` with `Mooring`", "Replaced `vessel` with `vessels`"]);
    assert_eq!(
        user.read("src/main.rs"),
        PROGRAM.replace("Berth", "Mooring").replace("l(\"ferry\")", "ls([\"ferry\"])")
    );
    assert_eq!(user.cargo("run --quiet"), "{\"depth\":6,\"vessels\":[\"ferry\"]}\n");
    user.run("codegen --check");

    // Only the default is left, and the report has the line for it.
    let refusal = user.refused(1, GATE);
    assert_has(&refusal, &["refuses 1 change."]);
    let (_, line) = refusal.split_once("accept.\"").expect(&refusal);
    let key = line.split('"').next().unwrap();
    user.write(
        "cratewright.toml",
        &format!("{}accept.\"{key}\" = \"It was dredged.\"\n", user.read("cratewright.toml")),
    );
    user.run(GATE);
    user.run("codegen --check");
}
