//! What a new user does, from an empty folder to a destroyed stack.

use std::collections::BTreeSet;
use std::fs;

use crate::project::{Project, assert_contains, files, succeed};

const PROVIDERS: [&str; 3] = ["random", "tls", "local"];

#[test]
#[ignore = "deploys with the real CLI"]
fn a_new_user_deploys_changes_and_destroys_a_stack() {
    let Some(project) = Project::empty("new.user") else { return };
    let printed = project.start(&PROVIDERS);
    assert_contains(&printed, "use pulumi_tls::");
    assert_contains(&project.pulumi("preview"), "Hello from dev");

    let manifest = project.read("Cargo.toml").replace("[dependencies]\n", "[dependencies]   # Mine.\n");
    project.write("Cargo.toml", &manifest);
    let before = files(&project.dir);
    succeed(&mut project.add("tls"));
    assert!(files(&project.dir) == before, "adding a package again changed a file");
    assert_eq!(project.read("Cargo.lock").matches("name = \"cratewright-pulumi\"").count(), 1);

    project.write("src/main.rs", include_str!("../../../examples/certificate/src/main.rs"));
    assert_contains(&project.pulumi("preview"), "+ 6 to create");
    assert!(!project.dir.join("out").exists());
    project.up();
    let (outputs, certificate) = (project.outputs(), project.read("out/cert.pem"));
    assert!(certificate.starts_with("-----BEGIN CERTIFICATE-----"));
    assert_eq!(outputs["key"], project.read("out/key.pem"));
    assert_eq!(project.json("stack output --json")["key"], "[secret]");
    let host = outputs["host"].as_str().unwrap().to_owned();
    project.pulumi("preview --expect-no-changes");

    project.pulumi("config set domain other.test");
    let replaced: BTreeSet<_> = steps(&project, "replace").into_iter().collect();
    assert_eq!(replaced, ["local:index/file:File", "tls:index/selfSignedCert:SelfSignedCert"].map(String::from).into());
    project.up();
    assert_eq!(project.outputs()["host"], host.replace("example.test", "other.test"));
    assert_eq!(project.outputs()["key"], outputs["key"]);

    let reader = project.beside("reader");
    reader.become_rust(include_str!("programs/reader.rs"));
    reader.pulumi("stack init dev");
    reader.up();
    assert_eq!(reader.outputs(), project.outputs());
    assert_eq!(reader.json("stack output --json"), project.json("stack output --json"));

    let _ = fs::remove_file(project.dir.join("out/cert.pem"));
    project.pulumi("refresh --yes --skip-preview");
    assert_eq!(steps(&project, "create"), ["local:index/file:File"]);

    let about = project.json("about --json");
    assert_eq!(about["runtime"]["language"], "rust");
    assert_contains(about["runtime"]["executable"].as_str().unwrap(), "cargo");
    let dependencies: Vec<_> = about["dependencies"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(dependencies, ["cratewright-pulumi", "pulumi-local", "pulumi-random", "pulumi-tls"]);

    project.pulumi("destroy --yes --skip-preview");
    assert!(project.resources().is_empty());
    assert!(!project.dir.join("out/key.pem").exists());
}

/// The type of each resource to which a preview would do `operation`.
fn steps(project: &Project, operation: &str) -> Vec<String> {
    let preview = project.json("preview --json");
    let steps = preview["steps"].as_array().unwrap().iter().filter(|step| step["op"] == operation);
    steps.map(|step| step["newState"]["type"].as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "deploys with the real CLI"]
fn the_example_deploys_from_a_fresh_clone() {
    let Some(project) = Project::empty("certificate") else { return };
    let example = testkit::root().join("examples/certificate");
    let read = |name| fs::read_to_string(example.join(name)).unwrap();
    let offline = PROVIDERS.iter().fold(read("Pulumi.yaml"), |text, name| {
        text.replace(&format!("hashicorp/{name}"), project.tools.provider(name).to_str().unwrap())
    });
    project.write("Pulumi.yaml", &offline);
    project.write("Cargo.toml", &read("Cargo.toml"));
    project.write("src/main.rs", &read("src/main.rs"));
    project.pulumi("install");
    assert_eq!(project.read("Cargo.toml"), read("Cargo.toml"));
    project.pulumi("stack init dev");
    project.up();
    assert_contains(&project.read("out/cert.pem"), "BEGIN CERTIFICATE");
}
