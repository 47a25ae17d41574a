//! Which changes the report has an edit for. No compiler is needed to tell.

use std::path::Path;

use cratewright::{Package, diff, read};
use serde_json::{Value, json};

/// The changes that break the build, of which there has to be one.
fn breaks([old, new]: [Package; 2]) -> Vec<diff::Change> {
    let mut changes = diff::between([(&old).into(), (&new).into()], [&[], &[]], None).unwrap().changes;
    changes.retain(|change| change.class == diff::Class::Build);
    assert!(!changes.is_empty());
    changes
}

fn package(schema: &Value) -> Package {
    read::parse("schema", &schema.to_string()).unwrap().package
}

fn has_edit(old: &Value, new: &Value) -> bool {
    breaks([old, new].map(package)).iter().any(|change| !change.is_guess && !change.repairs.is_empty())
}

/// What the report advises for the one change between two schemas, for which it must have no edit.
fn advice(old: &Value, new: &Value) -> String {
    let [change] = &breaks([old, new].map(package))[..] else { panic!("{old} and {new} differ in several ways") };
    assert_eq!(change.repairs, []);
    change.edit.as_ref().unwrap().quoted(str::to_owned)
}

fn mill(schemas: Value) -> Value {
    json!({ "format_version": "1.0", "provider_schemas": { "acme/mill": schemas } })
}

fn wheel(block: Value) -> Value {
    mill(json!({ "resource_schemas": { "mill_wheel": { "block": block } } }))
}

/// A block with one attribute, which is deprecated if there is a message.
fn block(message: Option<&str>) -> Value {
    let attributes = json!({ "name": { "type": "string", "optional": true } });
    json!({ "attributes": attributes, "deprecated": message.is_some(), "deprecation_message": message.unwrap_or("") })
}

#[test]
fn of_a_managed_resources_inputs_only_a_block_goes_between_one_and_a_list() {
    let attribute = |name: &str, ty: Value| wheel(json!({ "attributes": { name: { "type": ty, "optional": true } } }));
    let (one, list) = (attribute("zone", json!("string")), attribute("zone", json!(["list", "string"])));
    assert!(!has_edit(&one, &list) && !has_edit(&list, &one));
    assert!(!has_edit(&one, &attribute("zones", json!(["list", "string"]))));

    let nested = |mode: &str| {
        let ty = json!({ "nesting_mode": mode, "attributes": block(None)["attributes"] });
        wheel(json!({ "attributes": { "brake": { "nested_type": ty, "optional": true } } }))
    };
    let blocks = |mode: &str, most: u8| {
        wheel(json!({ "block_types": { "brake": { "nesting_mode": mode, "max_items": most, "block": block(None) } } }))
    };
    for one in [blocks("single", 0), blocks("list", 1), blocks("set", 1)] {
        assert!(has_edit(&one, &blocks("list", 0)) && has_edit(&blocks("set", 0), &one), "{one}");
        assert!(!has_edit(&one, &nested("list")), "{one}");
    }
    assert!(!has_edit(&nested("single"), &nested("list")) && !has_edit(&blocks("list", 0), &nested("single")));
}

#[test]
fn a_modules_variable_that_becomes_a_list_is_left() {
    let module = |(age, ty): (&str, &str)| {
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fix/modules").join(age);
        testkit::write(&dir.join("main.tf"), &format!("variable \"zone\" {{\n  type = {ty}\n}}\n"));
        read::any(&dir, read::Context { name: Some("net"), ..Default::default() }).unwrap().package
    };
    assert!(breaks([("old", "string"), ("new", "list(string)")].map(module)).iter().all(|it| it.repairs.is_empty()));
}

#[test]
fn the_successor_of_a_managed_resources_input_is_advised_and_not_put_in() {
    let speed = json!({ "type": "number", "optional": true });
    let rpm = json!({ "type": "number", "optional": true, "deprecated": true, "deprecation_message": "Use `speed`." });
    let new = wheel(json!({ "attributes": { "speed": speed } }));
    for old in [json!({ "rpm": rpm }), json!({ "rpm": rpm, "speed": speed })] {
        assert_eq!(advice(&wheel(json!({ "attributes": old })), &new), "Use speed instead");
    }

    let blocks = |name: &str, message| {
        wheel(json!({ "block_types": { name: { "nesting_mode": "list", "block": block(message) } } }))
    };
    assert_eq!(advice(&blocks("brake", Some("Use `stop`.")), &blocks("stop", None)), "Use stop instead");
}

#[test]
fn what_terraform_keeps_no_state_of_is_edited() {
    let attributes = |flag: &str| {
        let old = json!({ "type": "string", flag: true, "deprecated": true, "deprecation_message": "Use `place`." });
        let (one, list) = (json!({ "type": "string", flag: true }), json!({ "type": ["list", "string"], flag: true }));
        [json!({ "zone": old }), json!({ "place": one }), json!({ "zone": list })].map(|it| json!({ "attributes": it }))
    };
    let are_edited = |[old, renamed, listed]: [Value; 3]| [has_edit(&old, &renamed), has_edit(&old, &listed)];
    assert_eq!(are_edited(attributes("computed").map(wheel)), [true; 2]);

    let inner = |block| json!({ "block_types": { "brake": { "nesting_mode": "list", "block": block } } });
    for blocks in [attributes("optional"), attributes("optional").map(inner)] {
        assert_eq!(are_edited(blocks.clone().map(|block| mill(json!({ "provider": { "block": block } })))), [true; 2]);
        for (section, expected) in [("data_source", true), ("ephemeral_resource", true), ("resource", false)] {
            let schema = |block| mill(json!({ format!("{section}_schemas"): { "mill_wheel": { "block": block } } }));
            assert_eq!(are_edited(blocks.clone().map(schema)), [expected; 2], "{section}");
        }
    }
}

#[test]
fn no_other_configuration_variable_is_read() {
    let schema = |variables: Value| json!({ "name": "yard", "config": { "variables": variables } });
    let old = schema(json!({ "region": { "type": "string", "deprecationMessage": "Use `location` instead." } }));
    assert_eq!(advice(&old, &schema(json!({ "location": { "type": "string" } }))), "Use location instead");
}

#[test]
fn no_value_goes_where_it_would_force_a_replacement_or_lose_its_secrecy() {
    let schema = |name: &str, mut property: Value, flag: &str| {
        property[flag] = json!(true);
        json!({ "name": "yard", "resources": { "yard:index:Bin": { "inputProperties": { name: property } } } })
    };
    let list = json!({ "type": "array", "items": { "type": "string" } });
    let one = json!({ "type": "string", "deprecationMessage": "Use `places` instead." });
    for name in ["zone", "zones", "places"] {
        let has_edit = |old, new| has_edit(&schema("zone", one.clone(), old), &schema(name, list.clone(), new));
        assert!(has_edit("secret", "secret"), "{name}");
        assert!(!has_edit("secret", "none") && !has_edit("none", "willReplaceOnChanges"), "{name}");
        assert!(!has_edit("replaceOnChanges", "replaceOnChanges"), "{name}");
    }
}

#[test]
fn no_property_is_renamed_within_one_that_forces_a_replacement() {
    let schema = |name: &str, ty: Value, flag: &str| {
        let lid = json!({ "$ref": "#/types/yard:index:Lid", flag: true });
        let hinge = json!({ "$ref": "#/types/yard:index:Hinge" });
        json!({
            "name": "yard",
            "resources": { "yard:index:Bin": { "inputProperties": { "lid": lid } } },
            "types": {
                "yard:index:Lid": { "type": "object", "properties": { "hinge": hinge } },
                "yard:index:Hinge": { "type": "object", "properties": { name: ty } },
            },
        })
    };
    let (one, list) = (json!({ "type": "string" }), json!({ "type": "array", "items": { "type": "string" } }));
    for name in ["pin", "pins"] {
        let has_edit = |flag| has_edit(&schema("pin", one.clone(), flag), &schema(name, list.clone(), flag));
        assert!(has_edit("none") && !has_edit("replaceOnChanges") && !has_edit("willReplaceOnChanges"), "{name}");
    }
}

#[test]
fn of_several_heirs_only_the_deprecation_can_choose() {
    let heir = json!({ "aliases": ["yard:index:Bin"] });
    let new = json!({ "name": "yard", "resources": { "yard:index:Tub": heir, "yard:index:Vat": heir } });
    let old = |bin: Value| json!({ "name": "yard", "resources": { "yard:index:Bin": bin } });
    assert!(!has_edit(&old(json!({})), &new));
    assert!(has_edit(&old(json!({ "deprecationMessage": "Use `yard.Tub` instead." })), &new));
}
