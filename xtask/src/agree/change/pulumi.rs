//! Edits to a Pulumi schema.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Edit, any_key, fresh, pick, remove_any};

/// The changes after which every program has to compile.
pub const COMPATIBLE: &[Edit] = &[
    new_optional,
    new_optional,
    new_object,
    new_enum_value,
    new_union_member,
    optional_input,
    new_resource,
    new_function,
];

pub const OTHERS: &[Edit] = &[
    any_property,
    any_property,
    any_property,
    remove_property,
    remove_property,
    rename_property,
    deprecate_property,
    deprecate_property,
    remove_deprecated,
    change_number,
    retype,
    retype,
    toggle_required,
    toggle_required,
    flag_property,
    remove_item,
    rename_item,
    colliding_type,
    change_enum,
    remove_union_member,
    toggle_component,
    new_method,
    change_function,
];

/// Names that are keywords, or that convert to one another or to a name that the generator makes up.
const NAMES: &[&str] = &[
    "door",
    "doors",
    "withDoor",
    "addShelves",
    "shelves",
    "peakHeat",
    "peak_heat",
    "name",
    "displayName",
    "type",
    "new",
    "map",
    "id",
    "get",
    "status",
    "label",
];

/// An object in the schema that lists properties, and the keys of that list and of the required ones.
fn holder<'v>(schema: &'v mut Value, random: &mut Rng) -> Option<(&'v mut Value, &'static str, &'static str)> {
    let as_input = random.u8(..4) == 0;
    let holder = pick(schema, random, |pointer, value| {
        let steps: Vec<_> = pointer.split('/').skip(1).collect();
        match steps[..] {
            ["resources", _] => true,
            ["config"] | ["resources", _, "stateInputs"] => !as_input,
            ["types", _] | ["functions", _, "inputs" | "outputs"] => !as_input && value.get("properties").is_some(),
            _ => false,
        }
    })?;
    let (properties, required) = match (as_input, holder.get("variables")) {
        (true, _) => ("inputProperties", "requiredInputs"),
        (_, Some(_)) => ("variables", "defaults"),
        _ => ("properties", "required"),
    };
    Some((holder, properties, required))
}

fn property<'v>(schema: &'v mut Value, random: &mut Rng) -> Option<&'v mut Value> {
    let (holder, properties, _) = holder(schema, random)?;
    let name = any_key(&holder[properties], random).filter(|name| name != "__self__")?;
    Some(&mut holder[properties][name])
}

fn scalar(random: &mut Rng) -> Value {
    json!({ "type": random.choice(["string", "integer", "number", "boolean"]) })
}

fn any_type(schema: &Value, random: &mut Rng) -> Value {
    let reference = |section: &str, random: &mut Rng| match any_key(&schema[section], random) {
        Some(token) => json!({ "$ref": format!("#/{section}/{token}") }),
        None => scalar(random),
    };
    match random.u8(..12) {
        0..=3 => reference("types", random),
        4 => reference("resources", random),
        5 | 6 => json!({ "type": "array", "items": any_type(schema, random) }),
        7 => json!({ "type": "object", "additionalProperties": any_type(schema, random) }),
        8 => json!({ "oneOf": [scalar(random), any_type(schema, random)] }),
        9 => json!({ "$ref": format!("pulumi.json#/{}", ["Any", "Asset", "Archive"][random.usize(..3)]) }),
        _ => scalar(random),
    }
}

fn token(name: &str, random: &mut Rng) -> String {
    format!("clay:{}:{name}", ["fire", "store", "index", "fire/deep"][random.usize(..4)])
}

fn add_optional(schema: &mut Value, random: &mut Rng, ty: Value) -> Option<()> {
    let (holder, properties, _) = holder(schema, random)?;
    holder[properties][fresh(random)] = ty;
    Some(())
}

fn new_optional(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let ty = scalar(random);
    add_optional(schema, random, ty)
}

fn new_object(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let token = token(&format!("T{}", fresh(random)), random);
    let reference = json!({ "$ref": format!("#/types/{token}") });
    let ty = if random.bool() { reference } else { json!({ "type": "array", "items": reference }) };
    add_optional(schema, random, ty)?;
    schema["types"][token] =
        json!({ "type": "object", "properties": { "size": scalar(random) }, "required": ["size"] });
    Some(())
}

fn new_enum_value(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let item = pick(schema, random, |_, value| value["enum"].is_array())?;
    let value = if item["type"] == "string" { json!(fresh(random)) } else { json!(random.u16(100..)) };
    item["enum"].as_array_mut()?.insert(0, json!({ "value": value }));
    Some(())
}

fn new_union_member(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let member = if random.bool() { scalar(random) } else { json!({ "type": "array", "items": scalar(random) }) };
    // Members that are all the same are no union yet.
    let is_union = |value: &Value| value["oneOf"].as_array().is_some_and(|all| all.iter().any(|one| *one != all[0]));
    pick(schema, random, |_, value| is_union(value))?["oneOf"].as_array_mut()?.insert(0, member);
    Some(())
}

fn optional_input(schema: &mut Value, random: &mut Rng) -> Option<()> {
    pick(schema, random, |_, value| value["requiredInputs"].is_array())?["requiredInputs"]
        .as_array_mut()?
        .pop()
        .map(drop)
}

fn new_resource(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let properties = json!({ "name": scalar(random) });
    schema["resources"][token(&format!("R{}", fresh(random)), random)] = json!({
        "inputProperties": properties, "requiredInputs": ["name"], "properties": properties,
        "stateInputs": { "properties": properties },
    });
    Some(())
}

fn new_function(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let object = json!({ "properties": { "name": scalar(random) } });
    schema["functions"][token(&format!("getF{}", fresh(random)), random)] =
        json!({ "inputs": object, "outputs": object });
    Some(())
}

fn set_required(holder: &mut Value, key: &str, name: &str, required: bool) {
    let mut names = holder[key].as_array().cloned().unwrap_or_default();
    names.retain(|other| other != name);
    names.extend(required.then(|| name.into()));
    holder[key] = names.into();
}

fn any_property(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (ty, name) = (any_type(schema, random), random.choice(NAMES)?);
    let (holder, properties, required) = holder(schema, random)?;
    holder[properties][name] = ty;
    set_required(holder, required, name, random.u8(..3) == 0);
    Some(())
}

fn remove_property(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (holder, properties, required) = holder(schema, random)?;
    let (name, _) = remove_any(&mut holder[properties], random)?;
    set_required(holder, required, &name, false);
    Some(())
}

fn rename_property(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (holder, properties, required) = holder(schema, random)?;
    let (name, ty) = remove_any(&mut holder[properties], random)?;
    let new = format!("{name}{}", random.choice(["s", "Config", "_"])?);
    holder[properties][&new] = ty;
    set_required(holder, required, &name, false);
    set_required(holder, required, &new, random.bool());
    Some(())
}

/// Gives a property a successor of the same type, which its deprecation names.
fn deprecate_property(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (holder, properties, _) = holder(schema, random)?;
    let (name, successor) = (any_key(&holder[properties], random).filter(|name| name != "__self__")?, fresh(random));
    if random.bool() {
        holder[properties][&successor] = holder[properties][&name].clone();
    }
    holder[properties][name]["deprecationMessage"] = json!(format!("Use `{successor}` instead."));
    Some(())
}

/// Takes out such a property, and leaves its successor.
fn remove_deprecated(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let successor = |property: &Value| Some(property["deprecationMessage"].as_str()?.split('`').nth(1)?.to_owned());
    let find = |list: &Value| list.as_object()?.iter().find_map(|(name, it)| Some((name.clone(), successor(it)?)));
    let list = pick(schema, random, |_, value| find(value).is_some())?;
    let (name, successor) = find(list)?;
    let mut property = list.as_object_mut()?.remove(&name)?;
    property.as_object_mut()?.remove("deprecationMessage");
    list[successor] = property;
    Some(())
}

/// Makes a value a list under the plural of its name, or the reverse, as Pulumi's bridge does.
fn change_number(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (holder, properties, required) = holder(schema, random)?;
    let (name, ty) = remove_any(&mut holder[properties], random)?;
    set_required(holder, required, &name, false);
    match (name.strip_suffix('s'), ty.get("items")) {
        (Some(singular), Some(item)) => holder[properties][singular] = item.clone(),
        _ => holder[properties][name + "s"] = json!({ "type": "array", "items": ty }),
    }
    Some(())
}

fn retype(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let other = any_type(schema, random);
    let property = property(schema, random)?;
    *property = if random.u8(..4) == 0 { json!({ "type": "array", "items": property }) } else { other };
    Some(())
}

fn toggle_required(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (holder, properties, required) = holder(schema, random)?;
    let name = any_key(&holder[properties], random)?;
    set_required(holder, required, &name, random.bool());
    Some(())
}

fn flag_property(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let property = property(schema, random)?;
    let (key, value) = match random.choice(["plain", "secret", "default", "const", "deprecationMessage"])? {
        key @ ("plain" | "secret") => (key, json!(true)),
        key => (key, json!("1")),
    };
    if property.as_object_mut()?.remove(key).is_none() {
        property[key] = value;
    }
    Some(())
}

fn remove_item(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let section = random.choice(["resources", "functions", "types"])?;
    (schema[section].as_object()?.len() > 2).then(|| remove_any(&mut schema[section], random))?.map(drop)
}

/// Gives an item another name or module, wherever the schema mentions it.
fn rename_item(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let section = random.choice(["resources", "functions", "types"])?;
    let old = any_key(&schema[section], random)?;
    let new = if random.bool() { format!("{old}V2") } else { token(old.rsplit(':').next()?, random) };
    *schema = serde_json::from_str(&schema.to_string().replace(&format!("{old}\""), &format!("{new}\""))).ok()?;
    if section == "resources" && random.bool() {
        schema[section][new]["aliases"] = json!([old]);
    }
    Some(())
}

/// Adds an item that takes a name which the generator had made up, or puts an enum in an object's place.
fn colliding_type(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let token = any_key(&schema["types"], random)? + random.choice(["Fields", "Args", "_", ""])?;
    schema["types"][token] = match random.u8(..3) {
        0 => json!({ "type": "integer", "enum": [{ "value": 1 }] }),
        _ => json!({ "type": "object", "properties": { "height": scalar(random) } }),
    };
    if random.u8(..3) == 0 {
        schema["resources"][random.choice(["clay:fire:GetKilnResult", "clay:fire:kiln"])?] = json!({});
    }
    Some(())
}

fn change_enum(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let item = pick(schema, random, |_, value| value["enum"].is_array())?;
    match random.u8(..3) {
        0 => drop(item["enum"].as_array_mut().filter(|values| values.len() > 1)?.pop()),
        1 => item["enum"][0]["name"] = json!(random.choice(["Gas", "Wood", "Coal"])),
        _ => *item = json!({ "type": "number", "enum": [{ "name": "Gas", "value": 1.5 }] }),
    }
    Some(())
}

fn remove_union_member(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let members = pick(schema, random, |_, value| value["oneOf"].is_array())?["oneOf"].as_array_mut()?;
    (members.len() > 1).then(|| drop(members.remove(random.usize(..members.len()))))
}

fn toggle_component(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let token = any_key(&schema["resources"], random)?;
    schema["resources"][token]["isComponent"] = json!(random.bool());
    Some(())
}

fn new_method(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (owner, name) = (any_key(&schema["resources"], random)?, *random.choice(NAMES)?);
    let token = format!("{owner}/{name}");
    schema["functions"][&token] = json!({
        "inputs": { "properties": { "__self__": { "$ref": format!("#/resources/{owner}") } } },
        "outputs": { "properties": { "done": scalar(random) } },
    });
    schema["resources"][owner]["methods"][name] = json!(token);
    Some(())
}

fn change_function(schema: &mut Value, random: &mut Rng) -> Option<()> {
    let (token, result) = (any_key(&schema["functions"], random)?, any_type(schema, random));
    let function = &mut schema["functions"][token];
    match random.u8(..4) {
        0 => function["plain"] = json!(random.bool()),
        1 => function["outputs"] = if random.bool() { result } else { json!({}) },
        2 => drop(function.as_object_mut()?.remove("multiArgumentInputs")),
        _ => {
            let mut names = Vec::from_iter(function["inputs"]["properties"].as_object()?.keys().cloned());
            random.shuffle(&mut names);
            function["multiArgumentInputs"] = json!(names);
        }
    }
    Some(())
}
