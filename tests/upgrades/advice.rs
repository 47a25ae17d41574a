//! What the report tells someone to do, and what it must not claim.

use cratewright::diff::{Change, Class, Kind};
use serde_json::{Value, json};

use crate::{compare, package};

fn changes(old: &Value, new: &Value) -> Vec<Change> {
    compare(&package(old), &package(new), None).changes
}

fn words(change: &Change) -> (String, Option<String>) {
    let quoted = |phrase: &cratewright::diff::Phrase| phrase.quoted(|value| format!("<{value}>"));
    (quoted(&change.summary), change.edit.as_ref().map(quoted))
}

/// A resource with `paintColour` and `size`, and with `tint` if that is given.
fn with_tint(tint: Option<Value>) -> Value {
    let mut properties = json!({ "paintColour": { "type": "string" }, "size": { "type": "integer" } });
    properties.as_object_mut().unwrap().extend(tint.map(|tint| ("tint".to_owned(), tint)));
    json!({ "name": "box", "resources": { "box:index:Crate": { "inputProperties": properties, "properties": properties } } })
}

fn deprecated(message: &str) -> Value {
    with_tint(Some(json!({ "type": "string", "deprecationMessage": message })))
}

#[test]
fn a_deprecation_and_the_removal_after_it_give_the_advice_in_rusts_names() {
    let mid = deprecated(
        "Use <span pulumi-lang-nodejs=\"`paintColour`\" pulumi-lang-python=\"`paint_colour`\">`paintColour`</span> instead.",
    );
    let [change] = &changes(&with_tint(Some(json!({ "type": "string" }))), &mid)[..] else { panic!() };
    assert_eq!(words(change), ("is deprecated: <Use `paint_colour` instead.>".to_owned(), None));
    let [change] = &changes(&mid, &with_tint(None))[..] else { panic!() };
    assert_eq!(words(change), ("is removed".to_owned(), Some("Use <paint_colour> instead".to_owned())));
}

#[test]
fn a_successor_is_found_however_providers_word_it() {
    for message in [
        "Deprecated in favor of size",
        "Use the top-level size attribute instead.",
        "Instead, use `size` to say how much.",
        "`tint` is deprecated in favour of `size` and will be removed. We recommend migrating to `size`.",
        "Use `size` instead. Continuing to use `tint` clashes with `paintColour`.",
        "It was renamed to `size`.",
    ] {
        assert_eq!(
            words(&changes(&deprecated(message), &with_tint(None))[0]).1.unwrap(),
            "Use <size> instead",
            "{message}"
        );
    }
}

#[test]
fn a_warning_above_a_description_is_advice_too() {
    let schema = |resources| json!({ "name": "box", "resources": resources });
    let edit = |subject: &str| {
        let description = format!("> **Warning:** `{subject}` is deprecated. Use `pack.Carton` instead.\n\nA crate.");
        let old =
            json!({ "box:pack:Crate": { "description": description, "properties": { "lid": { "type": "string" } } } });
        words(&changes(&schema(old), &schema(json!({ "box:pack:Carton": {} })))[0]).1
    };
    assert_eq!((edit("pack.Crate"), edit("lid")), (Some("Use <pack::Carton> instead".to_owned()), None));
}

#[test]
fn a_message_that_offers_no_one_successor_is_passed_on() {
    for (message, cleaned) in [
        ("It never worked with `paintColour`.", "It never worked with `paint_colour`."),
        ("Use `paintColour` or `size`.", "Use `paint_colour` or `size`."),
        ("Do not use `size` with it.", "Do not use `size` with it."),
        ("Use `size` of the lid instead.", "Use `size` of the lid instead."),
        ("Use `size` for small ones. Else use `paintColour`.", "Use `size` for small ones. Else use `paint_colour`."),
        ("Use `glaze`\n**instead** of a[0].", "Use `glaze` instead of a[0]."),
    ] {
        let edit = words(&changes(&deprecated(message), &with_tint(None))[0]).1;
        assert_eq!(edit.unwrap(), format!("It was deprecated: <{cleaned}>"));
    }
}

#[test]
fn a_removed_resource_names_its_successor() {
    let schema = |resources| json!({ "name": "box", "resources": resources });
    let old = json!({ "box:pack:Crate": { "deprecationMessage": "box.pack.Crate is replaced by box.pack.Carton" } });
    let changes = changes(&schema(old), &schema(json!({ "box:pack:Carton": {} })));
    assert_eq!(words(&changes[0]).1.unwrap(), "Use <pack::Carton> instead");
}

fn terraform(resource: Value, data_sources: Value) -> Value {
    let schemas =
        json!({ "resource_schemas": { "box_crate": { "block": resource } }, "data_source_schemas": data_sources });
    json!({ "format_version": "1.0", "provider_schemas": { "registry.opentofu.org/acme/box": schemas } })
}

#[test]
fn gaining_or_losing_computed_changes_what_leaving_an_input_out_does() {
    let block =
        |computed| json!({ "attributes": { "colour": { "type": "string", "optional": true, "computed": computed } } });
    let [plain, computed] =
        [false, true].map(|flag| terraform(block(flag), json!({ "box_crate": { "block": block(flag) } })));
    for (old, new, effect) in [(&plain, &computed, "no longer clears it"), (&computed, &plain, "now clears it")] {
        let changes = changes(old, new);
        let deployed: Vec<_> = changes.iter().filter(|change| change.class == Class::Deployment).collect();
        let [change] = deployed[..] else { panic!("a data source deploys nothing: {deployed:?}") };
        assert_eq!((change.kind, change.wire.as_deref()), (Kind::Computed, Some("colour")));
        assert!(words(change).0.contains(effect));
        assert!(changes.iter().all(|change| !words(change).0.contains("required")), "{changes:?}");
    }
}

#[test]
fn a_terraform_deprecation_with_no_message_takes_its_advice_from_the_description() {
    let edit = |description: &str| {
        let colour = json!({ "type": "bool", "optional": true });
        let tint = json!({ "type": "string", "optional": true, "deprecated": true, "description": description });
        let [old, new] = [json!({ "colour": colour, "tint": tint }), json!({ "colour": colour })]
            .map(|attributes| terraform(json!({ "attributes": attributes }), json!({})));
        words(&changes(&old, &new)[0]).1.unwrap()
    };
    assert_eq!(edit("A tint. Deprecated. Use `colour` instead.\n\nMore."), "Use <colour> instead");
    assert_eq!(
        edit("A tint. It is deprecated, and does nothing."),
        "It was deprecated: <It is deprecated, and does nothing.>"
    );
    assert_eq!(edit("Use `colour` to turn it on."), "It was deprecated");
}

#[test]
fn dropping_a_data_source_deletes_nothing() {
    let shelf = json!({ "box_shelf": { "block": {} } });
    let changes = changes(&terraform(json!({}), shelf), &terraform(json!({}), json!({})));
    let removal = changes.iter().find(|change| change.token.as_deref() == Some("data.box_shelf")).unwrap();
    assert_eq!(words(removal), ("is removed".to_owned(), None));
}

#[test]
fn a_resource_that_takes_the_short_path_of_a_type_breaks_those_who_use_that() {
    let types = json!({ "box:pack:Lid": { "type": "string", "enum": [{ "value": "on" }] } });
    let schema =
        |resource: &str| json!({ "name": "box", "types": types, "resources": { "box:pack:Crate": {}, resource: {} } });
    let changes = changes(&schema("box:pack:Crate"), &schema("box:pack:Lid"));
    assert_eq!((changes[0].class, changes[0].kind), (Class::Build, Kind::Shadowed));
    assert_eq!(words(&changes[0]).1.unwrap(), "Replace <pack::Lid> with <pack::types::Lid>");
    assert_eq!(changes[0].broken_paths, ["pack::Lid"]);
    assert!(
        self::changes(&schema("box:pack:Crate"), &schema("box:pack:Latch"))
            .iter()
            .all(|change| change.class == Class::Added)
    );
}

/// A resource with equal blocks of these names, each of whose one attribute has that description.
fn with_blocks(blocks: &[(&str, &str)]) -> Value {
    let blocks = blocks.iter().map(|&(name, description)| {
        let attributes = json!({ "enabled": { "type": "bool", "optional": true, "description": description } });
        (name.to_owned(), json!({ "nesting_mode": "list", "max_items": 1, "block": { "attributes": attributes } }))
    });
    terraform(json!({ "block_types": serde_json::Map::from_iter(blocks) }), json!({}))
}

#[test]
fn a_block_keeps_its_type_whatever_happens_to_an_equal_one() {
    let (on, stopped) = ("Turns it on", "Turns it on.");
    let old = with_blocks(&[("lid", on), ("padlock", on)]);
    let found = |blocks| {
        Vec::from_iter(changes(&old, &with_blocks(blocks)).into_iter().map(|change| (change.class, change.path)))
    };
    let (reworded, added) = ([("lid", on), ("padlock", stopped)], [("fan", on), ("lid", on), ("padlock", on)]);
    assert_eq!(found(&reworded), [(Class::Docs, "crate_::PadlockArgs::enabled".to_owned())]);
    assert_eq!(found(&added), [(Class::Added, "Crate::fan".to_owned())]);
}
