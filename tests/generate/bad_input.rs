//! Bad input ends with status 2 and a message that names the file and the place, and writes nothing.

use std::fs;

use cratewright::internal::model::Type;
use cratewright::read;
use serde_json::{Value, json};

use crate::{generate, package, schema};

#[track_caller]
fn check(text: impl AsRef<[u8]>, flags: &[&str], expected: &str) {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("schema.json"), text).unwrap();
    let out = if flags.contains(&"--out") { &[][..] } else { &["--out", "out"] };
    let output = generate(dir.path()).arg("schema.json").args(out).args(flags).output().unwrap();
    let printed = testkit::printed(&output);
    assert_eq!(output.status.code(), Some(2), "{printed}");
    assert!(printed.contains(expected), "{printed}");
    assert!(!dir.path().join("out").exists());
}

fn with_input(input: Value) -> Value {
    json!({ "name": "p", "resources": { "p:m:R": { "inputProperties": { "a": input } } } })
}

#[test]
fn malformed_text() {
    check("{\n  \"name\": \"p\",\n}", &[], "schema.json: line 3 column 1: trailing comma");
    check("{\"name\": \"p\", \"types\": {", &[], "schema.json: line 1 column 24: EOF");
    check("{\"name\": \"p\",\n\"resources\": []}", &[], "schema.json: line 2 column");
    check("name: p\ntypes:\n  a: [\n", &[], "line 3");
    check("name: p\n---\nname: q\n", &[], "schema.json: multiple YAML documents detected at line");
    check(b"{\"name\":\n\"caf\xe9\"}", &[], "schema.json: line 2: the text is not valid UTF-8");
    check([0x1f, 0x8b, 8, 0], &[], "schema.json: cannot unpack it");
    check("{}", &[], "schema.json: this is not a provider schema");
}

#[test]
fn faults_in_a_well_formed_schema() {
    let place = "schema.json: #/resources/p:m:R/inputProperties/a";
    for (input, message) in [
        (json!({ "type": "text" }), ": expected `$ref`, `oneOf`, or a `type` of"),
        (json!({ "type": "array" }), ": an array needs `items`"),
        (json!({ "$ref": "elsewhere" }), ": \"elsewhere\" is not a reference"),
        (json!({ "type": "integer", "default": 1.5 }), "/default: 1.5 is not a value"),
    ] {
        check(with_input(input).to_string(), &[], &format!("{place}{message}"));
    }
    check(json!({ "name": "p", "types": { "p:T": {} } }).to_string(), &[], "#/types/p:T: a token has the form");
    check(json!({ "name": "p", "version": "1" }).to_string(), &[], "#/version: \"1\" is not a version");
    check(json!({ "name": "p", "meta": { "moduleFormat": "(" } }).to_string(), &[], "#/meta/moduleFormat");
}

#[test]
fn a_package_that_is_not_supplied() {
    let foundry = fs::read(schema("foundry.yaml")).unwrap();
    let expected = "schema.json: #/resources/foundry:melt:Furnace/inputProperties/assay: this refers to the package ore 2.0.0; supply";
    check(&foundry, &[], expected);
    check(&foundry, &["--with", "absent.json"], "absent.json: cannot read it");
}

#[test]
fn a_pattern_that_matches_nothing_suggests_the_nearest() {
    let gcp = fs::read(testkit::root().join("schema/gcp-7.14.1.json")).unwrap();
    for (pattern, nearest) in [
        ("compute.Netwrok", "compute.Network"),
        ("storge.*", "storage.*"),
        ("Bucket", "storage.Bucket"),
        ("storage", "storage.*"),
    ] {
        let expected =
            format!("schema.json: only {pattern:?}: this pattern matches nothing; the nearest is {nearest:?}");
        check(&gcp, &["--only", "compute.*", "--only", pattern], &expected);
    }
}

#[test]
fn a_folder_that_cannot_be_used() {
    check("{\"name\": \"p\"}", &["--out", "schema.json/out"], "schema.json/out: cannot create the output folder");
    check(
        "{\"name\": \"p\"}",
        &["--runtime", "nowhere"],
        "nowhere: the runtime crate cratewright-pulumi is not in this folder",
    );
}

#[test]
fn a_dangling_reference_warns_and_takes_the_type_beside_it() {
    for (beside, expected) in
        [(json!("integer"), Type::Integer), (json!("object"), Type::Map(Box::default())), (Value::Null, Type::Any)]
    {
        let text = with_input(json!({ "$ref": "#/types/p:m:Gone", "type": beside })).to_string();
        let schema = read::bytes("schema.json", text.as_bytes()).unwrap();
        assert_eq!(schema.package.resources["p:m:R"].inputs[0].ty, expected);
        assert!(
            schema.warnings[0]
                .to_string()
                .starts_with("schema.json: #/resources/p:m:R/inputProperties/a: \"#/types/p:m:Gone\"")
        );
    }
}

#[test]
fn unknown_keys_are_ignored() {
    let mut extended = with_input(json!({ "type": "string", "future": [1] }));
    extended["future"] = json!({ "a": null });
    assert_eq!(package(&extended), package(&with_input(json!({ "type": "string" }))));
}
