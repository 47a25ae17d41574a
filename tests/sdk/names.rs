//! Names that are awkward for Rust compile and are documented without a warning, and the paths that a user would guess are there.

use serde_json::{Value, json};
use testkit::{Workspace, succeed};

/// Words that mean something to the compiler, to Cargo, or to a generated crate.
const AWKWARD: &[&str] = &[
    "main",
    "lib",
    "mod",
    "bin",
    "build",
    "tests",
    "std",
    "core",
    "crate",
    "self",
    "rt",
    "types",
    "items",
    "data",
    "missing",
    "state",
    "pulumi",
    "terraform",
    "string",
    "option",
    "some",
    "none",
    "result",
    "vec",
    "box",
    "copy",
    "clone",
    "debug",
    "default",
    "from",
    "sized",
];

fn pulumi_schema() -> Value {
    let text = json!({ "type": "string" });
    let function = json!({ "outputs": { "properties": { "weight": text } } });
    let mut schema = json!({
        "name": "mill",
        "version": "1.0.0",
        "config": { "variables": { "grain": text, "grainWith": text } },
        "functions": { "mill:config:grain": function, "mill:config:variables": function },
        "types": {
            "mill:wheel:Speed": { "type": "string", "enum": [{ "value": "slow" }] },
            "mill:wheel:Axle": { "type": "object", "properties": { "length": text } },
            "mill:wheel:Wheel": { "type": "object" },
        },
        "resources": { "mill:wheel:Wheel": {}, "mill:sail:Sail": {}, "mill:stone/v1:Stone": {} },
    });
    for word in AWKWARD {
        let name = word[..1].to_uppercase() + &word[1..];
        schema["resources"][format!("mill:{word}:Thing")] = json!({});
        schema["resources"][format!("mill:index:{name}")] = json!({});
        schema["types"][format!("mill:{word}:{name}")] = json!({ "type": "object" });
    }
    schema
}

/// Large enough to have features.
fn terraform_schema() -> Value {
    let inner = json!({ "attributes": { "port": { "type": "number", "required": true } } });
    let resource = json!({ "block": { "block_types": { "ingress": { "nesting_mode": "set", "block": inner } } } });
    let names = AWKWARD.iter().chain(&["security_group", "sail_boat", "provider"]);
    let all: Value = names.map(|name| (format!("mill_{name}"), resource.clone())).collect();
    // The blocks of one resource share a file, and each has one within it, whose docs link to it.
    let block = json!({ "nesting_mode": "list", "block": resource["block"] });
    let blocks: Value = AWKWARD.iter().map(|name| (*name, block.clone())).collect();
    let mut resources = all.clone();
    resources["mill_blocks"] = json!({ "block": { "block_types": blocks } });
    json!({ "provider_schemas": { "acme/mill": { "resource_schemas": resources, "data_source_schemas": all } } })
}

fn workspace(name: &str) -> Workspace {
    let workspace = Workspace::new(name);
    for (file, schema) in [("pulumi.json", pulumi_schema()), ("terraform.json", terraform_schema())] {
        workspace.write(file, &schema.to_string());
        crate::generate(&workspace, "sdks", &workspace.dir().join(file), &[]);
    }
    workspace
}

#[test]
fn awkward_names_compile_and_short_paths_work() {
    let workspace = workspace("awkward-names");
    workspace.package("program", &["sdks/pulumi-mill", "sdks/terraform-mill"]);
    let program = "use pulumi_mill::{config, main, pulumi::Context, wheel};
        use terraform_mill::{SecurityGroupArgs, data, security_group};
        pub fn names(ctx: &Context, _: main::Thing, _: terraform_mill::main::Ingress, _: data::SecurityGroup) {
            let _ = (config::grain(ctx, config::GrainArgs::new()), config::grain_(ctx), config::grain_with_(ctx));
            let _: (wheel::types::Speed, wheel::types::AxleArgs) = (wheel::Speed::Slow, wheel::AxleArgs::new());
            let _ = wheel::Wheel::new(ctx, \"the resource, not the type\", wheel::WheelArgs::new());
            let _ = SecurityGroupArgs::new().ingress([security_group::IngressArgs::new().port(22)]);
            let _ = data::security_group::IngressArgs::new();
        }";
    workspace.write("program/src/lib.rs", program);
    succeed(workspace.cargo("clippy").args(["--workspace", "--", "-Dwarnings"]));
    succeed(workspace.cargo("doc").args(["--workspace", "--no-deps"]).env("RUSTDOCFLAGS", "-Dwarnings"));
}

#[test]
fn the_first_error_names_the_missing_feature() {
    let workspace = workspace("missing-feature");
    workspace.package("program", &["sdks/pulumi-mill:wheel", "sdks/terraform-mill:main"]);
    let cases = [
        ("use pulumi_mill::sail::Sail;", "sail"),
        ("pub fn f(_: pulumi_mill::stone::v1::Stone) {}", "stone-v1"),
        ("use terraform_mill::{SailBoat, SailBoatArgs};", "sail"),
        ("use terraform_mill::security_group::IngressArgs;", "security"),
        ("pub fn f() { let _ = terraform_mill::data::SailBoatArgs::new(); }", "sail"),
    ];
    let mut messages = String::new();
    for (source, feature) in cases {
        workspace.write("program/src/lib.rs", source);
        let printed = testkit::fail(workspace.cargo("check").args(["--quiet", "--package", "program"]));
        let first = printed.split("\nerror").next().unwrap();
        assert!(first.contains(&format!("gated behind the `{feature}` feature")), "{printed}");
        // The lines that quote generated code are left out, since they move with it.
        let label = |line: &str| line.find("the item is gated");
        let words =
            first.lines().filter_map(|line| Some(&line[label(line).or(line.starts_with("error").then_some(0))?..]));
        messages += &format!("{source}\n{}\n\n", words.collect::<Vec<_>>().join("\n"));
    }
    insta::assert_snapshot!(messages);
}
