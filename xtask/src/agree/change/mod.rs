//! Random changes to a schema. They are made to its JSON, so that they go through the reader as a release would.

mod pulumi;
mod terraform;

use anyhow::Result;
use cratewright::internal::plan::Plan;
use cratewright::read;
use fastrand::Rng;
use serde_json::Value;

pub struct Change {
    pub old: Value,
    pub new: Value,
    /// It is only of the kinds that the crates promise to survive.
    pub is_compatible: bool,
}

/// Changes a schema in one way, unless it has nothing to change in that way.
type Edit = fn(&mut Value, &mut Rng) -> Option<()>;

/// Every fourth seed changes a Terraform schema, and every fourth makes only compatible changes.
pub fn random(seed: u64) -> Result<Change> {
    let mut random = Rng::with_seed(seed);
    let (start, edits) = match seed % 4 {
        3 => ("tests/terraform/shapes.json", terraform::EDITS.to_vec()),
        _ => ("tests/upgrades/kiln.json", [pulumi::COMPATIBLE, pulumi::OTHERS].concat()),
    };
    let start = serde_json::from_str(&read::text(&testkit::root().join(start))?)?;
    let old = edited(start, &edits, 25, &mut random);
    let is_compatible = seed % 4 == 2;
    let count = random.usize(1..=12);
    let new = edited(old.clone(), if is_compatible { pulumi::COMPATIBLE } else { &edits }, count, &mut random);
    Ok(Change { old, new, is_compatible })
}

/// The schema after `count` edits, each of which leaves it valid.
fn edited(mut schema: Value, edits: &[Edit], mut count: usize, random: &mut Rng) -> Value {
    let is_valid = |schema: &Value| {
        read::parse("", &schema.to_string()).is_ok_and(|schema| Plan::new(&schema.package, &[]).is_ok())
    };
    while count > 0 {
        let mut next = schema.clone();
        if edits[random.usize(..edits.len())](&mut next, random).is_some() && next != schema && is_valid(&next) {
            (schema, count) = (next, count - 1);
        }
    }
    schema
}

/// One of the objects anywhere in `value` that pass the test, which also gets their JSON pointer.
fn pick<'v>(value: &'v mut Value, random: &mut Rng, test: impl Fn(&str, &Value) -> bool) -> Option<&'v mut Value> {
    let (mut pending, mut found) = (vec![(String::new(), &*value)], Vec::new());
    while let Some((pointer, value)) = pending.pop() {
        let children = value.as_object().into_iter().flatten().filter(|(_, child)| child.is_object());
        pending.extend(
            children.map(|(key, child)| (format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), child)),
        );
        if test(&pointer, value) {
            found.push(pointer);
        }
    }
    value.pointer_mut(&random.choice(found)?)
}

fn any_key(map: &Value, random: &mut Rng) -> Option<String> {
    random.choice(Vec::from_iter(map.as_object()?.keys())).cloned()
}

fn remove_any(map: &mut Value, random: &mut Rng) -> Option<(String, Value)> {
    let key = any_key(map, random)?;
    map.as_object_mut()?.remove_entry(&key)
}

/// A name that nothing has yet.
fn fresh(random: &mut Rng) -> String {
    (0..7).map(|_| random.lowercase()).collect()
}
