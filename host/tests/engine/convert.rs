//! `pulumi convert` and `pulumi import` give Rust that manages the existing resources unchanged.

use serde_json::json;
use testkit::tools::BRIDGE_VERSION;

use crate::project::{PROVIDERS, Project, assert_contains};
use crate::takeover::{assert_takes_over, deployed_from_yaml, state};

/// The value that makes the bridge serve a provider, in base64.
pub fn parameter(project: &Project, provider: &str) -> String {
    let mut command = project.cli(&format!("package get-schema terraform-provider@{BRIDGE_VERSION}"));
    let schema = testkit::succeed(command.arg(project.tools.provider(provider)));
    let schema: serde_json::Value = serde_json::from_str(&schema).unwrap();
    schema["parameterization"]["parameter"].as_str().unwrap().to_owned()
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_converted_program_takes_over_a_stack_from_yaml() {
    let Some(yaml) = deployed_from_yaml("convert") else { return };
    let before = state(&yaml);

    let pcl = yaml.beside("pcl");
    let block = |name| {
        format!(
            "package {name} {{\n  baseProviderName = \"terraform-provider\"\n  baseProviderVersion = {BRIDGE_VERSION:?}\n  \
             parameterization {{\n    name = {name:?}\n    version = \"0.0.0\"\n    value = {:?}\n  }}\n}}\n",
            parameter(&yaml, name)
        )
    };
    pcl.write("packages.pp", &PROVIDERS.map(block).concat());
    pcl.write("main.pp", include_str!("programs/takeover.pp"));
    pcl.write("Pulumi.yaml", "name: convert\nruntime: pcl\n");

    for (source, language) in [(&pcl, "pcl"), (&yaml, "yaml")] {
        let rust = yaml.beside(&format!("from-{language}"));
        source.pulumi(&format!("convert --from {language} --language rust --out ../{}", rust.name()));
        assert_contains(&rust.read("src/main.rs"), "PrivateKeyArgs::new()");
        rust.write("Pulumi.dev.yaml", &yaml.read("Pulumi.dev.yaml"));
        rust.pulumi("stack select dev");
        assert_takes_over(&rust, &before);
    }
}

#[test]
#[ignore = "deploys with the real CLI"]
fn what_the_yaml_converter_drops_is_restored() {
    let Some(yaml) = Project::empty("dropped") else { return };
    yaml.write("Pulumi.yaml", "name: dropped\nruntime: yaml\nmain: program\n");
    yaml.write("program/Main.yaml", include_str!("programs/dropped.yaml"));
    yaml.pulumi("stack init dev");
    yaml.pulumi("config set --secret code hunter2");
    yaml.up();
    let before = state(&yaml);

    let rust = yaml.beside("rust");
    rust.pulumi("convert --cwd ../dropped --from yaml --language rust --out ../rust");
    let main = rust.read("src/main.rs");
    for unrecorded in ["delete_before_replace(true)", "InvokeOptions::new().depends_on("] {
        assert_contains(&main.replace([' ', '\n'], ""), unrecorded);
    }
    rust.write("Pulumi.dev.yaml", &yaml.read("Pulumi.dev.yaml"));
    rust.pulumi("stack select dev");
    assert_takes_over(&rust, &before);
    rust.pulumi("destroy --yes --skip-preview");
    assert_eq!(rust.operations(), ["delete other"]);

    let inner =
        "outputs:\n  inner: { fn::invoke: { function: shop:getAisles, options: { dependsOn: ['${item}'] } } }\n";
    yaml.write("program/Main.yaml", &format!("{}{inner}", include_str!("programs/dropped.yaml")));
    let refusal = yaml.pulumi_fails("convert --from yaml --language rust --out ../refused");
    assert_contains(&refusal, "Main.yaml: outputs.inner: a function call with `dependsOn`");
}

#[test]
#[ignore = "deploys with the real CLI"]
fn namespaced_and_untyped_configuration_takes_over() {
    let Some(yaml) = Project::empty("untyped") else { return };
    yaml.write("Pulumi.yaml", include_str!("programs/untyped.yaml"));
    yaml.pulumi("stack init dev");
    yaml.pulumi("config set --path settings.shelf top");
    yaml.up();
    let before = state(&yaml);

    let rust = yaml.beside("rust");
    rust.pulumi("convert --cwd ../untyped --from yaml --language rust --out ../rust");
    rust.write("Pulumi.dev.yaml", &yaml.read("Pulumi.dev.yaml"));
    rust.pulumi("stack select dev");
    assert_takes_over(&rust, &before);
    assert_eq!(rust.outputs(), json!({ "region": "north" }));
}

#[test]
#[ignore = "runs the real CLI"]
fn what_cannot_be_converted_is_reported_with_its_place() {
    let Some(project) = Project::empty("malformed") else { return };
    project.write("Pulumi.yaml", "name: malformed\nruntime: pcl\n");
    project.write("main.pp", "first = 1\noutput second {\n  value = first +\n}\n");
    let printed = project.pulumi_fails("convert --from pcl --language rust --out ../rust");
    assert_contains(&printed, "main.pp:");
    assert!(!project.dir.join("../rust/Cargo.toml").exists());
}

#[test]
#[ignore = "deploys with the real CLI"]
fn the_code_that_import_prints_previews_with_no_change() {
    let program =
        |body: &str| format!("fn main() -> std::process::ExitCode {{\npulumi::run(|ctx| {{\n{body}\nOk(())\n}})\n}}\n");
    let Some(project) = Project::rust("import", &program("")) else { return };
    let resource = json!({
        "type": "random:index/integer:Integer",
        "name": "dice",
        "id": "5,1,10",
        "version": "0.0.0",
        "parameterization": {
            "pluginName": "terraform-provider",
            "pluginVersion": BRIDGE_VERSION,
            "value": parameter(&project, "random"),
        },
    });
    project.write("import.json", &json!({ "resources": [resource] }).to_string());
    project.pulumi("import --yes --file import.json --out imported.rs");
    assert_contains(&project.read("imported.rs"), "IntegerArgs::new()");
    project.write("src/main.rs", &program(&project.read("imported.rs")));
    project.pulumi("preview --diff --expect-no-changes");
}
