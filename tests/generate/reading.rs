//! What reading a Pulumi schema gives, and warns of.

use cratewright::internal::model::{Literal, Property, Shape};
use cratewright::read;
use serde_json::json;

/// The one input of a YAML schema, which is declared as `property` says.
fn input(property: &str) -> Property {
    let text = format!(
        "name: d\ndescription: é\nx: &mode 0644\nresources:\n  d:index:B:\n    inputProperties:\n      a: {property}\n"
    );
    read::parse("schema.yaml", &text).unwrap().package.resources["d:index:B"].inputs[0].clone()
}

/// The values are those of Go's `yaml.v3`, which Pulumi reads schemas with.
#[test]
fn yaml_scalars_mean_what_they_mean_to_pulumi() {
    let (whole, text) = (Literal::Integer, |text: &str| Literal::String(text.to_owned()));
    for (scalar, expected) in [
        ("0644", whole(420)),
        ("-0644", whole(-420)),
        ("*mode", whole(420)),
        ("0o644", whole(420)),
        ("0x_1F", whole(31)),
        ("0b101", whole(5)),
        ("089", whole(89)),
        ("1__000_", whole(1000)),
        ("+1e3", whole(1000)),
        ("01.5", Literal::Number(1.5)),
        (".5", Literal::Number(0.5)),
        ("True", Literal::Bool(true)),
        ("tRUE", text("tRUE")),
        ("yes", text("yes")),
        ("'0644'", text("0644")),
        ("!!str 0644", text("0644")),
        ("1:30", text("1:30")),
        ("_1", text("_1")),
        ("0x-1", text("0x-1")),
        ("1.2.3", text("1.2.3")),
        ("inf", text("inf")),
        (r#"a "b" \c"#, text(r#"a "b" \c"#)),
    ] {
        let property = input(&format!("{{ $ref: 'pulumi.json#/Any', default: {scalar} }}"));
        assert_eq!(property.default, Some(expected), "{scalar}");
    }
    assert_eq!(input("{ type: integer, const: 010 }").constant, Some(whole(8)));
    assert_eq!(input("{ type: string, description: 0644 }").docs.description, "0644");
    assert!(input("{ type: string, secret: yes }").secret && !input("{ type: string, secret: Off }").secret);

    let text = "name: d\ntypes:\n  d:index:Mode:\n    type: integer\n    enum:\n      - value: 0755 # rwx\n";
    let types = read::parse("schema.yaml", text).unwrap().package.types;
    assert!(matches!(&types["d:index:Mode"].shape, Shape::Enum(values) if values[0].value == whole(0o755)));
}

#[test]
fn a_misspelt_name_in_any_list_is_a_warning_with_its_place() {
    let properties = json!({ "name": { "type": "string" }, "size": { "type": "number" } });
    let object = json!({ "properties": properties, "required": ["size", "nmae"] });
    let union = json!({
        "oneOf": [{ "$ref": "#/types/d::T" }, { "type": "string" }],
        "discriminator": { "propertyName": "nmae", "mapping": { "t": "#/types/d::T", "u": "#/types/d::U" } },
    });
    let schema = json!({
        "name": "d",
        "config": { "variables": properties, "defaults": ["nmae"] },
        "provider": { "inputProperties": properties, "requiredInputs": ["nmae"] },
        "types": { "d::T": object },
        "resources": {
            "d::R": { "properties": properties, "required": ["nmae"], "stateInputs": object, "inputProperties": { "u": union } },
        },
        "functions": { "d::f": { "inputs": object, "outputs": object } },
    });
    let warnings = read::parse("schema.json", &schema.to_string()).unwrap().warnings;
    let misspelt =
        |place: &str, problem: &str| format!(r#"schema.json: #/{place}: "nmae" {problem}; the nearest is "name""#);
    let union = "resources/d::R/inputProperties/u/discriminator";
    let mut expected = vec![
        misspelt("config/defaults/0", "is not in `variables`"),
        misspelt("provider/requiredInputs/0", "is not in `inputProperties`"),
        misspelt("resources/d::R/required/0", "is not in `properties`"),
        misspelt(&format!("{union}/propertyName"), "is a property of no member of this union"),
        format!(r##"schema.json: #/{union}/mapping/u: "#/types/d::U" is not in `oneOf`"##),
    ];
    let objects = ["types/d::T", "resources/d::R/stateInputs", "functions/d::f/inputs", "functions/d::f/outputs"];
    expected.extend(objects.map(|place| misspelt(&format!("{place}/required/1"), "is not in `properties`")));
    expected.sort();
    let mut warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    warnings.sort();
    assert_eq!(warnings, expected);
}
