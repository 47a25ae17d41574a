//! Which changes `--used-by` puts down to a program.

use cratewright::diff::Usage;
use serde_json::{Value, json};

use crate::{compare, kiln, package, patched};

/// The lines of `source` that the patch's most serious change touches, or `None` if it does not touch it.
fn touched(patch: &Value, source: &str) -> Option<Vec<usize>> {
    let mut usage = Usage::default();
    usage.add_source("main.rs", source);
    let mut report = compare(&package(&kiln()), &package(&patched(&kiln(), patch.clone())), Some(&usage));
    Some(report.changes.remove(0).uses?.iter().map(|place| place.line).collect())
}

const KILN: &str = "use pulumi_clay::fire::{Kiln, KilnArgs};\n";
const RACK: &str = "use pulumi_clay::store::{Rack, RackArgs};\n";

#[test]
fn a_change_for_readers_touches_only_readers() {
    let patch = json!({ "types": { "clay:fire:KilnShelf": { "required": [] } } });
    for (source, expected) in [
        ("KilnArgs::new().add_shelves(|shelf| shelf.height(3))", None),
        ("kiln.shelves().map(|all| all[0].height)", Some(vec![2])),
        ("println!(\"{:?}\", kiln.shelves()\n.map(|all| all[0].height))", Some(vec![3])),
        ("let KilnShelf { height, .. } = shelf;", Some(vec![2])),
        ("// shelf.height\nlet text = \"shelf.height\";", None),
        ("fn unfinished( { kiln.shelves()\n.height", Some(vec![3])),
    ] {
        assert_eq!(touched(&patch, &format!("{KILN}{source}")), expected, "{source}");
    }
}

#[test]
fn a_common_name_is_put_down_to_the_items_in_use() {
    let patch = json!({ "resources": { "clay:store:Rack": { "inputProperties": { "name": null } } } });
    assert_eq!(touched(&patch, &format!("{KILN}KilnArgs::new().name(\"big\")")), None);
    assert_eq!(touched(&patch, &format!("{RACK}RackArgs::new().name(\"big\")")), Some(vec![2]));
    assert_eq!(touched(&patch, "stack.name(\"big\")"), None);
    // Another provider's namesake.
    assert_eq!(touched(&patch, "pulumi_wood::RackArgs::new().name(\"big\")"), None);
    // Nothing here says whose it is, so it may have come through a library.
    assert_eq!(touched(&patch, "shared::RackArgs::new().name(\"big\")"), Some(vec![1]));
}

#[test]
fn a_requirement_does_not_touch_those_who_meet_it() {
    let patch = json!({ "resources": { "clay:store:Rack": { "requiredInputs": ["name"] } } });
    for (source, expected) in [
        ("RackArgs::new().name(\"big\")", None),
        ("fn f() { let args = RackArgs::new();\nRack::new(ctx, \"a\", args.label(1).name(name)) }", None),
        ("RackArgs::new().label(other.name(1))", Some(vec![2])),
        ("RackArgs::new().name(1);\nRackArgs::new()", Some(vec![3])),
        ("RackArgs::new()\n.name(Some(1))", Some(vec![3])),
        ("use RackArgs as Args;\nArgs::new()", Some(vec![3])),
    ] {
        assert_eq!(touched(&patch, &format!("{RACK}{source}")), expected, "{source}");
    }
}

#[test]
fn a_path_in_options_uses_its_properties() {
    let patch = json!({ "types": { "clay:fire:KilnDoor": { "properties": { "hinge": null } } } });
    let source = |path| format!("{KILN}Kiln::new_with(ctx, \"a\", args,\noptions.ignore_changes([{path:?}]))");
    assert_eq!(touched(&patch, &source("door.hinge")), Some(vec![3]));
    assert_eq!(touched(&patch, &source("door.latch")), None);
}

#[test]
fn no_source_makes_the_scanner_panic() {
    let pieces = "( ) { } [ ] ; . , :: = | ! & é \" fn let const x new new_with KilnArgs Kiln with_door door \
                  ignore_changes \"door.hinge\" as type \n";
    let (pieces, mut random) = (Vec::from_iter(pieces.split(' ')), fastrand::Rng::with_seed(3));
    let door = json!({ "properties": { "hinge": null, "seal": { "default": "wax" } }, "required": ["latch"] });
    let [old, new] =
        [kiln(), patched(&kiln(), json!({ "types": { "clay:fire:KilnDoor": door } }))].map(|it| package(&it));
    let mut usage = Usage::default();
    for _ in 0..300 {
        let source = Vec::from_iter((0..random.usize(..25)).map(|_| pieces[random.usize(..pieces.len())]));
        usage.add_source("main.rs", &source.join(" "));
    }
    assert!(compare(&old, &new, Some(&usage)).changes.iter().any(|change| change.uses.is_some()));
}

#[test]
fn a_new_requirement_touches_those_who_build_the_object() {
    let patch = json!({ "types": { "clay:fire:KilnDoor": { "properties": { "key": { "type": "string" } }, "required": ["key"] } } });
    assert_eq!(touched(&patch, &format!("{KILN}KilnArgs::new()\n.with_door(|door| door)")), Some(vec![3]));
    assert_eq!(touched(&patch, &format!("{KILN}KilnArgs::new().name(\"big\")")), None);
}

#[test]
fn a_default_touches_those_who_never_name_it() {
    let patch = json!({ "types": { "clay:fire:KilnDoor": { "properties": { "seal": { "default": "wax" } } } } });
    assert_eq!(touched(&patch, &format!("{KILN}KilnArgs::new()\n.door(dynamic)")), Some(vec![3]));
    assert_eq!(touched(&patch, &format!("{KILN}Kiln::new(ctx, \"a\", library::args())")), Some(vec![2]));
    assert_eq!(touched(&patch, &format!("{KILN}Kiln::new(ctx, \"a\", KilnArgs::new())")), None);
    assert_eq!(touched(&patch, &format!("{RACK}RackArgs::new()")), None);
}

#[test]
fn an_item_is_found_under_another_name_and_told_from_its_namesakes() {
    let patch = json!({ "resources": { "clay:fire:Kiln": { "aliases": [] } } });
    assert_eq!(touched(&patch, "use pulumi_clay::fire::Kiln as Oven;"), Some(vec![1]));

    let twin = patched(&kiln(), json!({ "resources": { "clay:store:Kiln": { "description": "A model." } } }));
    let mut usage = Usage::default();
    usage.add_source("main.rs", "use pulumi_clay::store::Kiln;");
    assert_eq!(compare(&package(&twin), &package(&patched(&twin, patch)), Some(&usage)).changes[0].uses, None);
}

#[test]
fn a_terraform_block_is_told_from_those_of_other_resources_and_of_data_sources() {
    let schema = |changed: &str| {
        let item = |name: &str| {
            let attributes =
                json!({ "create": { "type": if name == changed { "bool" } else { "string" }, "optional": true } });
            let timeouts = json!({ "nesting_mode": "single", "block": { "attributes": attributes } });
            json!({ "block": { "block_types": { "timeouts": timeouts } } })
        };
        let resources = json!({ "box_lid": item("lid"), "box_tray": item("tray") });
        let provider = json!({ "resource_schemas": resources, "data_source_schemas": { "box_lid": item("data") } });
        package(&json!({ "provider_schemas": { "acme/box": provider } }))
    };
    let mut usage = Usage::default();
    usage.add_source("main.rs", "use terraform_box::{Lid, lid::*};\nTimeoutsArgs::new().create(\"1m\")");
    let touches = |changed| {
        compare(&schema(""), &schema(changed), Some(&usage)).changes.iter().any(|change| change.uses.is_some())
    };
    assert_eq!(["lid", "tray", "data"].map(touches), [true, false, false]);
}
