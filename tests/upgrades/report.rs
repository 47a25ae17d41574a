//! Each kind of change to a small schema, and exactly what is said of it.

use cratewright::diff::{Class, Kind};
use serde_json::{Value, json};

use crate::{compare, kiln, package, patched, plain_text, whole};

fn on_kiln(patch: Value) -> Value {
    json!({ "resources": { "clay:fire:Kiln": patch } })
}

fn on_input(name: &str, patch: Value) -> Value {
    on_kiln(json!({ "inputProperties": { name: patch } }))
}

fn on_type(name: &str, patch: Value) -> Value {
    json!({ "types": { format!("clay:fire:{name}"): patch } })
}

/// The schema with every mention of one word replaced.
fn respelled(from: &str, to: &str) -> Value {
    serde_json::from_str(&kiln().to_string().replace(from, to)).unwrap()
}

/// The entries for each new schema, under its title.
fn reports<const N: usize>(cases: [(&str, Value); N]) -> String {
    let report = |(title, schema): (&str, Value)| {
        let new = if schema.get("name").is_some() { schema } else { patched(&kiln(), schema) };
        let text = plain_text(&whole(compare(&package(&kiln()), &package(&new), None)), true);
        let entries = text.lines().skip(2).filter(|line| !line.is_empty());
        format!("# {title}\n{}\n", entries.map(|line| format!("{line}\n")).collect::<String>())
    };
    cases.map(report).concat()
}

#[test]
fn changes_to_properties() {
    let string = json!({ "type": "string" });
    let reports = reports([
        (
            "an input and output goes",
            on_kiln(json!({ "inputProperties": { "shelves": null }, "properties": { "shelves": null } })),
        ),
        ("an object goes with its types", on_kiln(json!({ "properties": { "status": null } }))),
        ("an input with a default goes", on_input("retries", Value::Null)),
        ("retyped", on_type("KilnShelf", json!({ "properties": { "height": { "type": "number" } } }))),
        (
            "an object becomes a list",
            on_input(
                "door",
                json!({ "$ref": null, "type": "array", "items": { "$ref": "#/types/clay:fire:KilnDoor" } }),
            ),
        ),
        ("required, where written and read", on_type("KilnShelf", json!({ "required": ["height", "material"] }))),
        ("optional, where written and read", on_type("KilnShelf", json!({ "required": [] }))),
        ("optional, where only written", on_kiln(json!({ "requiredInputs": [] }))),
        (
            "new and required, where written",
            on_type("KilnDoor", json!({ "properties": { "key": string }, "required": ["key"] })),
        ),
        (
            "new and required, where only read",
            on_type("KilnFault", json!({ "properties": { "at": string }, "required": ["at"] })),
        ),
        (
            "newly boxed",
            on_type("KilnFault", json!({ "properties": { "during": { "$ref": "#/types/clay:fire:KilnStatus" } } })),
        ),
        (
            "a near namesake",
            on_type("KilnShelf", json!({ "properties": { "material": null, "materialName": string } })),
        ),
        ("no namesake", on_type("KilnShelf", json!({ "properties": { "material": null, "maker": string } }))),
        ("a renamed object", respelled("\"door\"", "\"frontDoor\"")),
        ("a setter gives way to a property", on_input("withDoor", string.clone())),
        ("a setting becomes secret", json!({ "config": { "variables": { "studio": { "secret": true } } } })),
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
fn changes_to_items() {
    let renamed = patched(
        &respelled("Kiln", "Furnace"),
        json!({ "resources": { "clay:fire:Furnace": {
        "aliases": ["clay:fire:Oven", "clay:fire:Kiln"] } } }),
    );
    let wheel = json!({
        "resources": { "clay:spin:Wheel": { "inputProperties": { "head": { "$ref": "#/types/clay:spin:Head" } } } },
        "types": { "clay:spin:Head": { "type": "object", "properties": { "width": { "type": "number" } } } },
    });
    let label = |members: Value| json!({ "resources": { "clay:store:Rack": { "inputProperties": { "label": { "oneOf": members } } } } });
    let reports = reports([
        ("a new resource is one line", wheel),
        ("a resource goes, and its feature", json!({ "resources": { "clay:store:Rack": null } })),
        ("a resource is renamed with an alias, and its types with it", renamed),
        ("a type is renamed", respelled("KilnShelf", "KilnTray")),
        ("a function goes", json!({ "functions": { "clay:fire:getKiln": null } })),
        ("a function loses its blocking form", json!({ "functions": { "clay:fire:getKiln": { "plain": false } } })),
        (
            "a new parameter",
            json!({ "functions": { "clay:index:mix": {
            "inputs": { "properties": { "water": { "type": "number" } } }, "multiArgumentInputs": ["base", "tint", "water"] } } }),
        ),
        ("enum values come and go", on_type("Fuel", json!({ "enum": [{ "value": "gas" }, { "value": "coal" }] }))),
        (
            "an object becomes an enum",
            on_type("KilnFault", json!({ "type": "string", "properties": null, "enum": [{ "value": "hot" }] })),
        ),
        ("a new union member", label(json!([{ "type": "string" }, { "type": "integer" }, { "type": "boolean" }]))),
        ("a resource becomes a component", on_kiln(json!({ "isComponent": true }))),
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
fn changes_that_still_compile() {
    let reports = reports([
        ("a default", on_input("retries", json!({ "default": 5 }))),
        ("a variable", on_input("retries", json!({ "defaultInfo": { "environment": ["RETRIES"] } }))),
        ("a new input with a default", on_input("vent", json!({ "type": "boolean", "default": true }))),
        ("a const", on_type("KilnDoor", json!({ "properties": { "hinge": { "const": "left" } } }))),
        ("a secret", on_kiln(json!({ "properties": { "pin": { "secret": false } } }))),
        (
            "replacement",
            on_kiln(json!({ "inputProperties": { "fuel": { "willReplaceOnChanges": true } },
            "properties": { "name": { "replaceOnChanges": true } } })),
        ),
        ("an alias", on_kiln(json!({ "aliases": [] }))),
        ("a setter stands for another wire name", respelled("peak_heat", "peakHeat")),
        ("a newcomer takes a setter's name", on_input("peakHeat", json!({ "type": "integer" }))),
        ("a variant stands for another value", respelled("\"gas\"", "\"GAS\"")),
        ("a resource stands for another token", respelled("clay:store:Rack", "clay:Store:Rack")),
        ("parameters swap", json!({ "functions": { "clay:index:mix": { "multiArgumentInputs": ["tint", "base"] } } })),
        ("another plugin", json!({ "pluginDownloadURL": "https://example.com/clay" })),
        (
            "deprecated",
            on_kiln(json!({ "deprecationMessage": "Use a\nfurnace.",
            "inputProperties": { "name": { "deprecationMessage": "No." } }, "properties": { "name": { "deprecationMessage": "No." } } })),
        ),
        ("reworded", on_kiln(json!({ "description": "A kiln, which fires nothing." }))),
        ("rewrapped", on_kiln(json!({ "description": "A **kiln**, which fires\nwhatever is put on its shelves.\n" }))),
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
fn an_example_changes_only_if_its_program_does() {
    let with_example = |properties: &str| {
        let yaml = format!("resources:\n  k:\n    type: clay:fire:Kiln\n    properties:\n{properties}");
        let description = format!("A kiln.\n\n## Example Usage\n\n```yaml\n{yaml}```\n");
        package(&patched(&kiln(), on_kiln(json!({ "description": description }))))
    };
    let old = with_example("      name: big\n      retries: 1\n");
    assert_eq!(compare(&old, &with_example("      retries: 1\n      name: big\n"), None).changes, []);
    let changes = compare(&old, &with_example("      retries: 2\n      name: big\n"), None).changes;
    assert_eq!(Vec::from_iter(changes.iter().map(|change| change.class)), [Class::Docs]);
}

#[test]
fn a_feature_that_no_longer_enables_another_breaks_the_build() {
    let rack = |patch| json!({ "resources": { "clay:store:Rack": { "inputProperties": { "shelf": patch } } } });
    let linked = package(&patched(&kiln(), rack(json!({ "$ref": "#/types/clay:fire:KilnShelf" }))));
    let changes = compare(&linked, &package(&kiln()), None).changes;
    let feature = changes.iter().find(|change| change.kind == Kind::Feature).unwrap();
    assert_eq!((feature.class, feature.path.as_str()), (Class::Build, "[features] store"));
    assert!(compare(&package(&kiln()), &linked, None).changes.iter().all(|change| change.class == Class::Added));
}
