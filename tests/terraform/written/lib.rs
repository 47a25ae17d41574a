//! Programs against the crate of `shapes.json`, and the JSON that they write. They need no engine.

#![cfg(test)]

mod addresses;
mod arguments;
mod blocks;
mod edits;
mod mistakes;
mod ordinary;
mod references;
mod secrets;
mod sizes;
mod stacks;

use serde_json::Value as Json;
use terraform_shapes_beta::terraform::{self, Stack};
use terraform_shapes_beta::{Thing, ThingArgs};

fn named() -> ThingArgs {
    ThingArgs::new().name("n")
}

/// What `program` writes.
fn written(program: impl FnOnce(&Stack)) -> Json {
    let stack = Stack::new();
    program(&stack);
    serde_json::from_str(&stack.to_json().unwrap()).unwrap()
}

/// Checks how the error of what `program` adds starts.
#[track_caller]
fn refused<T>(program: impl FnOnce(&Stack) -> T, expected: &str) {
    let stack = Stack::new();
    program(&stack);
    let error = stack.to_json().unwrap_err().to_string();
    assert!(error.starts_with(expected), "{error}");
}

/// The block that these arguments are written as, without the keys that every one has. They may refer to `other`.
fn block(args: impl FnOnce(&Thing) -> ThingArgs) -> Json {
    let json = written(|stack| drop(Thing::new(stack, "it", args(&Thing::new(stack, "other", filled())))));
    own_keys(&json, "it")
}

fn own_keys(json: &Json, label: &str) -> Json {
    let mut block = json["resource"]["shapes_thing"][label].clone();
    block.as_object_mut().unwrap().retain(|key, _| key != "name" && key != "provider");
    block
}

/// Arguments with something in most properties.
fn filled() -> ThingArgs {
    use terraform_shapes_beta::thing::MountArgs;
    named()
        .tags(["a", "b"])
        .labels([("k", "v")])
        .pair(terraform::Tuple(("first", terraform_shapes_beta::thing::Pair1Args::new().weight(2))))
        .mount([("data", MountArgs::new().path("/data"))])
        .add_settings(|setting| setting.key("k"))
        .with_owner(|owner| owner.email("e"))
        .with_policy(|policy| policy.with_schedule(|schedule| schedule.zone("UTC").with_daily(|daily| daily.hour(3))))
        .add_rule(|rule| rule.port(80).add_var(|var| var.host("h")))
        .add_rule(|rule| rule.port(443))
}
