//! Generated code is read in pull requests: its lines are short, and a new property only adds some.

use std::collections::BTreeMap;

use cratewright::Package;
use regex::Regex;
use serde_json::{Map, Value, json};

use crate::{crate_files, package, schemas, sources};

const CLINGING: usize = 12;

/// The lines of code that pass 120 columns although they hold more than one path or literal.
fn needlessly_long(package: &Package) -> Vec<String> {
    let token = Regex::new(r#"[\w:#]+|"(\\.|[^"\\])*""#).unwrap();
    // A path or literal keeps the punctuation around it, or the one short word before it.
    let is_forced = |line: &str| token.find_iter(line).any(|token| line.trim_start().len() - token.len() <= CLINGING);
    let files = crate_files(package);
    let code = sources(&files).flat_map(|(_, text)| text.lines()).filter(|line| !line.trim_start().starts_with("//"));
    code.filter(|line| line.chars().count() > 120 && !is_forced(line)).map(str::to_owned).collect()
}

#[test]
fn no_line_of_code_passes_120_columns_unless_one_path_or_literal_does() {
    for package in schemas() {
        assert_eq!(needlessly_long(&package), [""; 0], "{}", package.origin);
    }
}

#[test]
fn long_names_are_broken_wherever_they_stand_and_the_code_is_still_rust() {
    for length in [30, 55, 70, 85, 95, 105, 125] {
        let long = "x".repeat(length);
        let kiln = include_str!("../upgrades/kiln.json")
            .replace("Kiln", &format!("Kiln{long}"))
            .replace("Fuel", &format!("Fuel{long}"));
        let shapes = include_str!("../terraform/shapes.json").replace("\"schedule\"", &format!("\"schedule{long}\""));
        for schema in [kiln, shapes] {
            let package = package(&serde_json::from_str(&schema).unwrap());
            assert_eq!(needlessly_long(&package), [""; 0], "{length}");
            sources(&crate_files(&package)).for_each(|(name, text)| assert!(syn::parse_file(text).is_ok(), "{name}"));
        }
    }
}

#[test]
#[ignore = "generates two whole providers"]
fn no_line_of_a_real_provider_is_needlessly_long() {
    let Some(shared) = testkit::shared() else { return };
    for schema in ["gcp/gcp-7.21.0.json.gz", "terraform/google-5.21.0.json.gz"] {
        let lines = needlessly_long(&crate::file(shared.join("corpus").join(schema)));
        assert!(lines.is_empty(), "{} lines, such as {:#?}", lines.len(), &lines[..lines.len().min(20)]);
    }
}

/// The lines of each file, but for the code of examples: one that is built from the schema sets what is required.
fn lines(schema: &Value) -> BTreeMap<String, Vec<String>> {
    let examples = Regex::new(r"(?s)```\w+\n.*?```").unwrap();
    let lines = |text| examples.replace_all(text, "").lines().map(str::to_owned).collect();
    crate_files(&package(schema)).iter().map(|(name, text)| (name.to_owned(), lines(text))).collect()
}

#[track_caller]
fn assert_only_adds(old: &Value, new: &Value, case: &str) {
    let (old, new) = (lines(old), lines(new));
    assert_ne!(old, new, "{case}");
    for (file, before) in old {
        let mut after = new[&file].iter();
        let lost = before.iter().find(|line| !after.any(|other| other == *line));
        assert_eq!(lost, None, "{case} changes {file}, which is now:\n{}", new[&file].join("\n"));
    }
}

/// Properties with names before and after `middle`, as many as `count`.
fn neighbours(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|index| format!("{}{index}", ["a", "z"][index % 2]))
}

/// The numbers of other properties that are tried: none, some, and either side of the longest tuple.
const COUNTS: [usize; 5] = [0, 1, 3, 12, 30];

#[test]
fn a_new_property_of_a_pulumi_schema_only_adds_lines() {
    let reference = |name: &str| json!({ "$ref": format!("#/types/p:m:{name}") });
    let kinds = [
        json!({ "type": "string" }),
        json!({ "type": "string", "secret": true, "description": "Text." }),
        json!({ "type": "array", "items": reference("Leaf") }),
    ];
    let places = [
        ("/resources/p:m:R", "inputProperties", "requiredInputs"),
        ("/resources/p:m:R", "properties", "required"),
        ("/types/p:m:Inner", "properties", "required"),
        ("/functions/p:m:f/inputs", "properties", "required"),
        ("/functions/p:m:f/outputs", "properties", "required"),
        ("/config", "variables", "defaults"),
    ];
    for count in COUNTS {
        let own = Map::from_iter(neighbours(count).map(|name| (name, json!({ "type": "string" }))));
        let names = Vec::from_iter(own.keys());
        let mut outer = own.clone();
        outer.insert("leaf".to_owned(), reference("Leaf"));
        let variables = outer.clone();
        outer.insert("inner".to_owned(), reference("Inner"));
        let list = json!({ "type": "object", "properties": own, "required": names });
        let old = json!({
            "name": "p",
            "config": { "variables": variables, "defaults": names },
            "types": { "p:m:Inner": list, "p:m:Leaf": { "type": "object" } },
            "resources": { "p:m:R": { "inputProperties": outer, "requiredInputs": names, "properties": outer, "required": names } },
            "functions": { "p:m:f": { "inputs": list, "outputs": { "properties": outer, "required": names } } },
        });
        for (place, properties, required) in places {
            for (kind, is_required) in kinds.iter().flat_map(|kind| [(kind, false), (kind, true)]) {
                let mut new = old.clone();
                let owner = new.pointer_mut(place).unwrap();
                owner[properties]["middle"] = kind.clone();
                owner[required].as_array_mut().unwrap().extend(is_required.then(|| json!("middle")));
                assert_only_adds(
                    &old,
                    &new,
                    &format!("{kind} in {place}/{properties} beside {count}, required: {is_required}"),
                );
            }
        }
    }
}

#[test]
fn a_new_property_of_a_terraform_schema_only_adds_lines() {
    let attribute = |flag: &str| json!({ "type": "string", flag: true });
    let block = |least: usize| json!({ "nesting_mode": "list", "min_items": least, "block": { "attributes": {} } });
    let kinds = [
        ("attributes", attribute("optional")),
        ("attributes", attribute("required")),
        ("attributes", attribute("computed")),
        ("attributes", json!({ "type": "string", "optional": true, "sensitive": true })),
        ("block_types", block(0)),
        ("block_types", block(1)),
    ];
    for count in COUNTS {
        let attributes = Map::from_iter(neighbours(count).map(|name| (name, attribute("required"))));
        let inner = json!({ "nesting_mode": "single", "block": { "attributes": attributes } });
        let outer = json!({ "block": { "attributes": attributes, "block_types": { "inner": inner } } });
        let provider = json!({ "resource_schemas": { "p_thing": outer }, "data_source_schemas": { "p_thing": outer } });
        let old = json!({ "format_version": "1.0", "provider_schemas": { "p": provider } });
        for place in [
            "resource_schemas/p_thing",
            "resource_schemas/p_thing/block/block_types/inner",
            "data_source_schemas/p_thing",
        ] {
            for (section, kind) in &kinds {
                let mut new = old.clone();
                new.pointer_mut(&format!("/provider_schemas/p/{place}/block")).unwrap()[section]["middle"] =
                    kind.clone();
                assert_only_adds(&old, &new, &format!("{kind} in {place} beside {count}"));
            }
        }
    }
}

#[test]
fn every_nested_struct_says_which_property_it_belongs_to() {
    let struct_with_docs = Regex::new(r"(?m)((?:^(?:///|#\[| |\)\]).*\n)*)pub (?:struct|enum)\s+(\w+)").unwrap();
    let place = Regex::new(r"/// (The type|An item|A value|One form) of (`\w+` in|what) ").unwrap();
    for schema in ["schema/gcp-7.14.1.json", "schema/google-7.33.0.json", "tests/upgrades/kiln.json"] {
        let files = crate_files(&crate::file(schema));
        let nested = sources(&files).filter(|(name, _)| name.contains("types/"));
        let structs: Vec<_> = nested.flat_map(|(_, text)| struct_with_docs.captures_iter(text)).collect();
        assert!(structs.len() > 5, "{schema}");
        // A projection links to the struct whose fields it has.
        let structs = structs.iter().filter(|found| !found[1].contains("has these getters"));
        structs.for_each(|found| assert!(place.is_match(&found[1]), "{}", &found[0]));
    }
}
