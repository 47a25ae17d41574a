//! Shapes of schema on which a comparison of every pair would take minutes. `cargo xtask bench scale` times them.

use cratewright::diff::{Change, Kind};
use serde_json::{Map, Value, json};

use crate::{compare, package};

fn changes(old: Value, new: Value, kind: Kind) -> Vec<Change> {
    let mut changes = compare(&package(&old), &package(&new), None).changes;
    changes.retain(|change| change.kind == kind);
    changes
}

#[test]
fn each_of_thousands_of_renamed_properties_finds_its_namesake() {
    let schema = |ending: &str| {
        let properties = (0..3000).map(|n| (format!("field{n}{ending}"), json!({ "type": "string" })));
        json!({ "name": "p", "resources": { "p:m:R": { "inputProperties": Map::from_iter(properties) } } })
    };
    let renamed = changes(schema(""), schema("Name"), Kind::Renamed);
    assert_eq!(renamed.len(), 3000);
    for Change { wire, summary, .. } in renamed {
        assert!(summary.quoted(str::to_owned).ends_with(&format!("({}Name)", wire.unwrap())), "{summary:?}");
    }
}

#[test]
fn each_of_thousands_of_renamed_variants_is_found_by_its_value() {
    let schema = |name: &str| {
        let values = Vec::from_iter((0..10_000).map(|n| json!({ "name": format!("{name}{n}"), "value": n })));
        json!({ "name": "p", "types": { "p:m:E": { "type": "integer", "enum": values } } })
    };
    assert_eq!(changes(schema("Old"), schema("New"), Kind::Moved).len(), 10_000);
}

#[test]
fn a_break_at_the_end_of_a_chain_of_modules_reaches_every_feature_before_it() {
    let schema = |links: usize| {
        let link = |n: usize| json!({ "next": { "$ref": format!("#/types/p:m{}:T", n + 1) } });
        let properties = |n| if n < links { link(n) } else { json!({}) };
        let types = (0..=300).map(|n| (format!("p:m{n}:T"), json!({ "type": "object", "properties": properties(n) })));
        json!({ "name": "p", "types": Map::from_iter(types) })
    };
    let features = changes(schema(300), schema(299), Kind::Feature);
    assert_eq!(features.len(), 300);
    assert!(features.iter().all(|change| change.summary.quoted(str::to_owned) == "no longer enables m300"));
}
