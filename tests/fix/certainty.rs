//! Which changes the report has an edit for. No compiler is needed to tell.

use cratewright::{diff, read};
use serde_json::{Value, json};

fn has_edit(old: &Value, new: &Value) -> bool {
    let [old, new] = [old, new].map(|schema| read::parse("schema", &schema.to_string()).unwrap().package);
    let report = diff::between([(&old).into(), (&new).into()], [&[], &[]], None).unwrap();
    assert!(report.count(diff::Class::Build) > 0);
    report.changes.iter().any(|change| !change.is_guess && !change.repairs.is_empty())
}

#[test]
fn a_plural_is_the_same_property_only_in_a_pulumi_provider() {
    let schema = |name: &str, ty: Value| {
        let block = json!({ "block": { "attributes": { name: { "type": ty, "optional": true } } } });
        json!({ "format_version": "1.0", "provider_schemas": { "acme/mill": { "resource_schemas": { "mill_wheel": block } } } })
    };
    let old = schema("zone", json!("string"));
    assert!(has_edit(&old, &schema("zone", json!(["list", "string"]))));
    assert!(!has_edit(&old, &schema("zones", json!(["list", "string"]))));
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
