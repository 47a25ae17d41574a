//! Edits to a Terraform schema.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Edit, any_key, fresh, pick, remove_any};

pub const EDITS: &[Edit] = &[
    set_attribute,
    set_attribute,
    change_flags,
    remove_part,
    new_block,
    copy_block,
    renest,
    new_resource,
    remove_resource,
    change_function,
];

const NAMES: &[&str] = &["name", "names", "type", "rule", "with_rule", "owner", "new", "id"];

fn block<'v>(schema: &'v mut Value, random: &mut Rng) -> Option<&'v mut Value> {
    pick(schema, random, |pointer, _| pointer.ends_with("/block"))
}

fn any_type(random: &mut Rng) -> Value {
    match random.u8(..8) {
        0..=2 => json!([random.choice(["list", "set", "map"]), any_type(random)]),
        3 => json!(["object", { "name": any_type(random) }]),
        _ => json!(random.choice(["string", "number", "bool", "dynamic"])),
    }
}

fn flagged(mut attribute: Value, random: &mut Rng) -> Value {
    let flags: [&[&str]; 5] =
        [&["required"], &["optional"], &["computed"], &["optional", "computed"], &["optional", "write_only"]];
    let chosen = flags[random.usize(..flags.len())];
    flags.concat().into_iter().for_each(|flag| attribute[flag] = json!(chosen.contains(&flag)));
    attribute
}

fn set_attribute(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (block, name) = (block(schema, random)?, random.choice(NAMES)?);
    let attribute = flagged(json!({ "type": any_type(random) }), random);
    block["block_types"].get(name).is_none().then(|| block["attributes"][name] = attribute)
}

fn change_flags(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let attribute = pick(schema, random, |pointer, _| pointer.rsplit('/').nth(1) == Some("attributes"))?;
    *attribute = flagged(attribute.take(), random);
    Some(())
}

fn remove_part(schema: &mut Value, random: &mut Rng) -> Option<()> {
    remove_any(block(schema, random)?.get_mut(random.choice(["attributes", "block_types"])?)?, random).map(drop)
}

fn new_block(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let inner = json!({ "attributes": { "name": flagged(json!({ "type": "string" }), random) } });
    block(schema, random)?["block_types"][fresh(random)] = json!({ "nesting_mode": "list", "block": inner });
    Some(())
}

/// Equal blocks share a type, which is named for one of them.
fn copy_block(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let blocks = block(schema, random)?.get_mut("block_types")?;
    blocks[fresh(random)] = blocks[any_key(blocks, random)?].clone();
    Some(())
}

fn renest(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let nested = pick(schema, random, |_, value| value.get("nesting_mode").and(value.get("block")).is_some())?;
    match random.u8(..3) {
        0 => nested["nesting_mode"] = json!(random.choice(["list", "set", "map", "single", "group"])),
        1 => nested["max_items"] = json!(random.u8(..2)),
        _ => nested["min_items"] = json!(random.u8(..2)),
    }
    Some(())
}

fn section<'v>(schema: &'v mut Value, random: &mut Rng) -> Option<&'v mut Value> {
    pick(schema, random, |pointer, _| pointer.ends_with("_schemas") && pointer != "/provider_schemas")
}

fn new_resource(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let block = block(schema, random)?.clone();
    section(schema, random)?[format!("shapes_thing_{}", random.choice(NAMES)?)] = json!({ "block": block });
    Some(())
}

fn remove_resource(schema: &mut Value, random: &mut Rng) -> Option<()> {
    section(schema, random)
        .filter(|section| section.as_object().is_some_and(|all| all.len() > 1))
        .and_then(|section| remove_any(section, random))
        .map(drop)
}

fn change_function(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let function = pick(schema, random, |_, value| value.get("return_type").is_some())?;
    let parameter = json!({ "name": fresh(random), "type": any_type(random) });
    match random.u8(..3) {
        0 => function["return_type"] = any_type(random),
        1 => function["parameters"].as_array_mut()?.push(parameter),
        _ => *function["parameters"].get_mut(0)? = parameter,
    }
    Some(())
}
