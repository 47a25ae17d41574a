//! `cratewright convert`, `pulumi convert` and `pulumi import` give Rust that manages the existing resources unchanged.

use std::fs;

use cratewright::convert::{Conversion, Crates, SchemaFile};
use cratewright::workflow::Settings;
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

/// What `cratewright convert` makes of `yaml`, given the schema that `pulumi package get-schema` prints for each of `packages`.
fn converted_directly(yaml: &Project, packages: &[String]) -> Project {
    let (rust, file) = (yaml.beside("direct"), yaml.sandbox.work().join("schema.json"));
    let read = |package: &String| {
        fs::write(&file, testkit::succeed(&mut yaml.cli(&format!("package get-schema {package}")))).unwrap();
        SchemaFile::read(&file).unwrap()
    };
    let schemas: Vec<_> = packages.iter().flat_map(read).collect();
    let sources: Vec<_> = schemas.iter().map(|file| (&file.schema.package).into()).collect();
    let conversion = Conversion::new(&yaml.dir, &rust.dir, &Crates::new(&sources, &sources).unwrap()).unwrap();
    assert_eq!(conversion.warnings, []);
    conversion
        .write(&schemas, &Settings { cache_dir: yaml.sandbox.work().join("cache"), ..Settings::from_env() })
        .unwrap();
    rust.pulumi("install");
    rust.pulumi("stack select dev");
    rust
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

    let bridged = |name| format!("terraform-provider@{BRIDGE_VERSION} {}", yaml.tools.provider(name).display());
    assert_takes_over(&converted_directly(&yaml, &PROVIDERS.map(bridged)), &before);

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
fn what_pulumis_converter_drops_is_kept() {
    let Some(yaml) = Project::empty("dropped") else { return };
    yaml.write("Pulumi.yaml", "name: dropped\nruntime: yaml\nmain: program\n");
    let call =
        "{ function: shop:getAisle, arguments: { name: north }, options: { dependsOn: ['${item}'] }, return: aisleId }";
    let program = format!("{}outputs:\n  inner: {{ fn::invoke: {call} }}\n", include_str!("programs/dropped.yaml"));
    yaml.write("program/Main.yaml", &program);
    yaml.pulumi("stack init dev");
    yaml.pulumi("config set --secret code hunter2");
    yaml.up();
    let before = state(&yaml);

    assert_takes_over(&converted_directly(&yaml, &["shop".to_owned()]), &before);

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
}

#[test]
#[ignore = "deploys with the real CLI"]
fn namespaced_and_untyped_configuration_takes_over() {
    let Some(yaml) = Project::empty("untyped") else { return };
    let config = "# The provider reads these too.\nconfig:\n  shelves: { type: array, items: { type: string }, default: [a, b] }\n";
    let outputs = "  code: ${undeclared}\n  shelves: { fn::join: [/, '${shelves}'] }\n";
    yaml.write("Pulumi.yaml", &(include_str!("programs/untyped.yaml").replace("config:\n", config) + outputs));
    yaml.pulumi("stack init dev");
    yaml.pulumi("config set --path settings.shelf top");
    yaml.pulumi("config set --secret undeclared hunter2");
    yaml.up();
    let before = state(&yaml);

    let rust = converted_directly(&yaml, &["shop".to_owned()]);
    assert_contains(&rust.read("Pulumi.yaml"), "runtime: rust\n# The provider reads these too.\nconfig:\n");
    assert_takes_over(&rust, &before);
    assert_eq!(rust.outputs(), json!({ "region": "north", "code": "hunter2", "shelves": "a/b" }));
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
