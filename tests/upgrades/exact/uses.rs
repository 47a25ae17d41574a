//! Which places the compiler's report names.

use serde_json::{Value, json};

use super::{Project, unexplained};
use crate::{kiln, patched};

/// The kiln loses `peak_heat` and wood, needs its fuel, and has a shelf of no certain height. The rack moves.
fn breaks() -> Value {
    let rack = patched(&kiln()["resources"]["clay:store:Rack"], json!({ "aliases": [{ "type": "clay:store:Rack" }] }));
    json!({
        "resources": {
            "clay:fire:Kiln": { "inputProperties": { "peak_heat": null }, "requiredInputs": ["name", "fuel"] },
            "clay:store:Rack": null,
            "clay:shed:Rack": rack,
        },
        "types": {
            "clay:fire:Fuel": { "enum": [{ "name": "Gas", "value": "gas" }] },
            "clay:fire:KilnShelf": { "required": [] },
            "clay:fire:KilnDoor": { "properties": { "hinge": null } },
        },
    })
}

const BROKEN: &str = r#"#![allow(deprecated)]
use pulumi_clay::fire::{Fuel, Kiln as Oven, KilnArgs, KilnShelf};
use pulumi_clay::pulumi::{Context, ResourceOptions};
use pulumi_clay::store::Rack; //~ Rack

macro_rules! hot {
    ($args:expr) => {
        $args.peak_heat(1200) //~ peak_heat
    };
}

struct Mine { height: i64 }
impl Mine {
    fn peak_heat(&self, _: i64) -> i64 { self.height }
}

pub fn kilns(ctx: &Context) {
    let args = KilnArgs::new().name("é").peak_heat(900) //~ peak_heat
        .with_door(|door| door.hinge("left")) //~ hinge
        .fuel(Fuel::Gas); //~ fuel
    Oven::new(ctx, "a", hot!(args));
    Mine { height: 1 }.peak_heat(2);
}

pub fn already_set(ctx: &Context) {
    let options = ResourceOptions::new().ignore_changes(["name", "door.latch"]);
    Oven::new_with(ctx, "b", KilnArgs::new().name("b").fuel(Fuel::Gas), options);
}

pub fn not_set(ctx: &Context) {
    let args = KilnArgs::new().name("c"); //~ fuel
    Oven::new(ctx, "c", args);
}

pub fn wood() -> Fuel {
    Fuel::Wood //~ Wood
}

pub fn sum(shelf: &KilnShelf) -> i64 {
    let KilnShelf { height, .. } = shelf; //~ height
    height + 1
}

pub fn show(shelf: &KilnShelf) -> String {
    format!("{:?}", shelf.height)
}

pub fn rack(ctx: &Context) -> Rack { //~ Rack
    Rack::new(ctx, "r", pulumi_clay::store::RackArgs::new()) //~ Rack
}
"#;

const MENDED: &str = r#"use pulumi_clay::fire::{Fuel, Kiln, KilnArgs, KilnShelf};
use pulumi_clay::{pulumi::Context, shed};

pub fn kilns(ctx: &Context, shelf: &KilnShelf) -> i64 {
    Kiln::new(ctx, "a", KilnArgs::new().name("a").fuel(Fuel::Gas));
    shed::Rack::new(ctx, "r", shed::RackArgs::new());
    shelf.height.unwrap_or(0)
}
"#;

#[test]
fn a_break_counts_at_each_place_until_the_program_compiles() {
    let project = Project::of_kiln("exact-breaks", breaks());
    // As an editor on Windows saves it.
    project.write("src/lib.rs", &format!("\u{feff}{}", BROKEN.replace('\n', "\r\n")));
    let report = project.expect("src", false);
    let changes = report["crates"][0]["changes"].as_array().unwrap();
    let removal = changes.iter().find(|change| change["wire"] == "peak_heat").unwrap();
    assert_eq!(removal["uses"][1], json!({ "file": "src/lib.rs", "line": 18, "column": 42 }));

    // Half mended, it compiles against neither crate.
    let rest = "pub fn hot(rack: &shed::Rack) {\nlet _ = (rack, KilnArgs::new().fuel(Fuel::Gas).peak_heat(1)); }";
    project.write("src/lib.rs", MENDED);
    project.write("tests/hot.rs", &format!("use pulumi_clay::{{fire::*, shed}};\n{rest} //~ peak_heat fuel"));
    project.expect("src", false);

    project.write("tests/hot.rs", "");
    assert_eq!(project.expect("src", true)["open_verdict"], Value::Null);
    project.generate("new.json");
    project.expect("src", true);
}

#[test]
fn a_program_that_does_not_compile_never_passes() {
    let project = Project::of_kiln("exact-unrelated", breaks());
    project.write(
        "src/lib.rs",
        "pub fn f(shelf: &pulumi_clay::fire::KilnShelf) -> u8 {\n    dbg!(shelf.height);\n    \"no\"\n}",
    );
    let report = project.expect("src", false);
    assert_eq!(unexplained(&report), ["src/lib.rs:3 mismatched types: expected `u8`, found `&str`"]);

    project.write("src/lib.rs", "pub fn f( {");
    assert_eq!(project.expect("src", false)["open_verdict"], "build");

    project.write("src/lib.rs", "");
    project.write("build.rs", "fn main() { panic!(\"no clay today\") }");
    let output = project.run("diff old.json new.json --used-by src");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no clay today"));
}

#[test]
fn a_path_in_options_counts_though_the_program_compiles() {
    let gone = json!({ "inputProperties": { "peak_heat": null, "door": { "type": "array", "$ref": null, "items": { "$ref": "#/types/clay:fire:KilnDoor" } } } });
    let rack = json!({ "inputProperties": { "name": null } });
    let project =
        Project::of_kiln("exact-options", json!({ "resources": { "clay:fire:Kiln": gone, "clay:store:Rack": rack } }));
    project.write(
        "src/lib.rs",
        r#"use pulumi_clay::{fire::*, pulumi::*, store::*};
const QUIET: [&str; 1] = ["peak_heat"]; //~ peak_heat

fn for_racks() -> ResourceOptions {
    ResourceOptions::new().hide_diffs(["name"]) //~ name
}

pub fn f(ctx: &Context) {
    let options = ResourceOptions::new().ignore_changes(QUIET).replace_on_changes(["name", "shelves[*].height"]);
    Kiln::new_with(ctx, "a", KilnArgs::new().name("peak_heat"), options.clone());
    Kiln::new_with(ctx, "b", KilnArgs::new().name("b"), options.ignore_changes(["door.latch"])); //~ door
    let options = for_racks();
    Rack::new_with(ctx, "r", RackArgs::new(), options);
}
"#,
    );
    assert_eq!(project.expect("src", false)["errors"], json!([]));

    // Half mended, a path fits neither crate.
    let options = r#"ResourceOptions::new().ignore_changes(["door[0].latch", "door[0].lock"])"#;
    let body = format!("Kiln::new_with(ctx, \"a\", KilnArgs::new().name(\"a\"), {options});");
    project.write(
        "src/lib.rs",
        &format!("use pulumi_clay::{{fire::*, pulumi::*}};\npub fn f(ctx: &Context) {{ {body} }}"),
    );
    assert_eq!(unexplained(&project.expect("src", false)), ["src/lib.rs:2 the path `door[0].lock` names no property"]);
}

#[test]
fn a_change_to_a_deployment_touches_those_whose_deployment_it_may_change() {
    let kiln = json!({
        "inputProperties": { "retries": { "default": 5 }, "peak_heat": { "willReplaceOnChanges": true } },
        "properties": { "pin": { "secret": false } },
    });
    let door = json!({ "properties": { "seal": { "default": "wax" } } });
    let patch = json!({ "resources": { "clay:fire:Kiln": kiln }, "types": { "clay:fire:KilnDoor": door } });
    let project = Project::of_kiln("exact-deployment", patch);
    project.write(
        "src/lib.rs",
        r#"use pulumi_clay::{fire::*, pulumi::*};
pub fn f(ctx: &Context, door: KilnDoorArgs, maybe: Option<i64>) {
    let base = || KilnArgs::new().name("a").retries(1);
    let _ = KilnArgs::new().name("a"); //~ retries
    let _ = KilnArgs::new().retries(maybe); //~ retries
    let _ = base().peak_heat(900); //~ peak_heat
    let _ = base().with_door(|door| door.seal("clay"));
    let _ = base().with_door(|door| door.latch(true)); //~ seal
    let _ = base().door(KilnDoorArgs::new().seal("clay"));
    let _ = base().door(door); //~ seal
    Kiln::new(ctx, "a", base()); //~ pin
}
"#,
    );
    project.expect("src", false);
}

#[test]
fn terraform_blocks_and_the_runtimes_methods_are_told_apart() {
    let schema = |is_new: bool| {
        let kind = if is_new { "bool" } else { "number" };
        let part = json!({ "nesting_mode": "list", "block": { "attributes": { "count": { "type": kind, "optional": true } } } });
        let mut attributes = json!({ "colour": { "type": "string", "optional": true, "computed": !is_new } });
        if !is_new {
            attributes["wiki_enabled"] = json!({ "type": "bool", "optional": true });
        }
        let item = json!({ "block": { "attributes": attributes, "block_types": { "part": part } } });
        let provider = json!({ "resource_schemas": { "box_lid": item, "box_tray": item } });
        json!({ "provider_schemas": { "registry.opentofu.org/acme/box": provider } })
    };
    let project = Project::new("exact-terraform", &schema(false), &schema(true));
    // With the runtime beside the crate, and one that an earlier release wrote.
    testkit::succeed(&mut project.command("generate old.json --out sdks"));
    project
        .write("sdks/cratewright-terraform/src/lib.rs", "// @generated by Cratewright as src/lib.rs. Do not edit.\n");
    project.package(r#"terraform-box = { path = "sdks/terraform-box" }"#);
    project.write(
        "src/main.rs",
        r#"use terraform_box::{Lid, LidArgs, Tray, TrayArgs, terraform::*};
fn main() {
    let stack = Stack::new();
    stack.count(2, |stack, _| Lid::new(stack, "a", LidArgs::new().colour("red")));
    let options = ResourceOptions::new().ignore_changes(["wiki_enabled"]); //~ wiki_enabled
    let args = TrayArgs::new().add_part(|part| part.count(2)); //~ count colour
    Tray::new_with(&stack, "b", args, options);
}
"#,
    );
    let report = project.expect(".", false);
    let touching = report["crates"][0]["changes"].as_array().unwrap().iter().filter(|it| !it["uses"].is_null());
    assert!(touching.clone().all(|change| change["token"].as_str().unwrap().contains("tray")), "{report:#}");
}

#[test]
fn equal_types_of_a_custom_resource_are_told_apart() {
    let definition = |patch: Value| {
        let worker = json!({ "type": "object", "properties": { "name": { "type": "string" }, "shift": { "type": "integer", "default": 1 } } });
        let second = patched(&worker, patch);
        let spec = json!({ "type": "object", "properties": { "picker": worker, "pruner": second } });
        let schema = json!({ "openAPIV3Schema": { "type": "object", "properties": { "spec": spec } } });
        let versions = json!([{ "name": "v1", "served": true, "storage": true, "schema": schema }]);
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "spec": { "group": "grove.example.com", "scope": "Namespaced", "names": { "kind": "Tree", "plural": "trees" }, "versions": versions },
        })
    };
    let new = definition(json!({ "properties": { "shift": { "default": 2 }, "saw": { "type": "string" } } }));
    let mut project = Project::of_kiln("exact-twins", json!({}));
    project.flags = " --name grove --with kubernetes.yaml";
    project.write("kubernetes.yaml", include_str!("../../kinds/kubernetes.yaml"));
    project.write("old.json", &definition(json!({})).to_string());
    project.write("new.json", &new.to_string());
    project.generate("old.json");
    project.package("pulumi-grove = { path = 'sdks/pulumi-grove', features = ['full'] }");
    let write = |body: &str| {
        project.write("src/lib.rs", &format!("use pulumi_grove::grove::v1::*;\npub fn f() {{\n{body}\n}}"))
    };

    write("_ = TreeSpecArgs::new().with_picker(|worker| worker.name(\"a\"));");
    project.expect("src", true);
    write("_ = TreeSpecArgs::new().with_pruner(|worker| worker.name(\"a\")); //~ shift");
    project.expect("src", false);
    write("_ = |worker: TreeSpecPickerArgs| TreeSpecArgs::new().pruner(worker); //~ shift TreeSpecPruner");
    project.expect("src", false);
}
