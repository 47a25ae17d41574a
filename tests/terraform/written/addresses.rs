//! The places that take an address, and no other expression.

use serde_json::{Value as Json, json};
use terraform_shapes_beta::terraform::{Input, ModuleArgs, ResourceOptions, Stack, Value, Variable, functions, list};
use terraform_shapes_beta::{NetGateAccess, NetGateAccessArgs, Thing};

use crate::{filled, named};

/// The block of a resource with these options, which may refer to the thing `t`, or its error.
fn with_options(options: impl FnOnce(&Stack, &Thing) -> ResourceOptions) -> Result<Json, String> {
    let stack = Stack::new();
    let it = Thing::new_with(&stack, "it", named(), options(&stack, &Thing::new(&stack, "t", filled())));
    stack.block(&it).map_err(|error| error.to_string())
}

fn trigger<V: Input>(trigger: impl FnOnce(&Stack, &Thing) -> V) -> String {
    match with_options(|stack, thing| ResourceOptions::new().replace_triggered_by(trigger(stack, thing))) {
        Ok(block) => block["lifecycle"]["replace_triggered_by"][0].as_str().unwrap().replace("shapes_thing.t", "@"),
        Err(error) => error.replace("shapes_thing.it: lifecycle: replace_triggered_by: ", "error: "),
    }
}

#[test]
fn a_trigger_is_written_as_an_address() {
    assert_eq!(trigger(|_, t| Value::new(t)), "@");
    assert_eq!(trigger(|_, _| "shapes_thing.t.id"), "@.id");
    assert_eq!(trigger(|_, t| t.policy()), "@.policy");
    assert_eq!(trigger(|_, t| t.policy().note()), "@.policy[0].note");
    assert_eq!(trigger(|_, t| t.policy().unwrap().schedule().zone()), "@.policy[0].schedule[0].zone");
    assert_eq!(trigger(|_, t| t.policy().schedule().nightly().hour()), "@.policy[0].schedule[0].nightly[0].hour");
    assert_eq!(trigger(|_, t| t.timeouts().create().unwrap_or("1m")), "@.timeouts.create");
    assert_eq!(trigger(|_, t| t.rule().first().port()), "@.rule[0].port");
    assert_eq!(trigger(|_, t| t.settings().first().key()), "@.settings[0].key");
    assert_eq!(trigger(|_, t| t.rule().one().port()), "@.rule[0].port");
    assert_eq!(trigger(|_, t| t.labels().lookup("k")), r#"@.labels["k"]"#);
    assert_eq!(trigger(|_, t| t.mount().get("data").path()), r#"@.mount["data"].path"#);
    assert_eq!(trigger(|stack, t| stack.local("l", t.option())), "@.option");
    assert_eq!(trigger(|_, t| list![t.name(), t.id()]), "@.name");
    let many = |stack: &Stack| stack.count(2, |stack, _| Thing::new(stack, "many", named()));
    assert_eq!(trigger(|stack, _| many(stack).at(1).id()), "shapes_thing.many[1].id");

    assert!(
        trigger(|stack, t| many(stack).at(t.rule().length()).id())
            .starts_with("error: an address takes only a literal")
    );
    assert!(trigger(|_, t| t.option().mode()).starts_with("error: `option` is a set"));
    assert!(trigger(|_, t| functions::upper(t.id())).contains("terraform_data"));
    assert!(trigger(|stack, _| stack.variable("v", Variable::<String>::new())).contains("`var.v` is neither"));
}

fn ignored(path: &str) -> String {
    match with_options(|_, _| ResourceOptions::new().ignore_changes([path])) {
        Ok(block) => block["lifecycle"]["ignore_changes"][0].as_str().unwrap().to_owned(),
        Err(error) => error.replace("shapes_thing.it: lifecycle: ignore_changes: ", "error: "),
    }
}

#[test]
fn an_ignored_path_has_either_spelling_and_names_a_property() {
    for path in ["id", "labels", r#"labels["a.b"]"#, "labels.team", "rule[1].port", "policy[0].note", "ranges[0].cidr"]
    {
        assert_eq!(ignored(path), path);
    }
    for (path, expected) in [
        ("r#type", "type"),
        ("defaults.cast_", "defaults.cast"),
        ("policy.schedule.zone", "policy[0].schedule[0].zone"),
        ("rule.0.port", "rule[0].port"),
        ("mount.data.path", "mount.data.path"),
        ("lables", "error: lables: there is no property `lables`; the nearest is `labels`"),
        ("policy.not", "error: policy.not: there is no property `not`; the nearest is `note`"),
        ("rule.port", "error: rule.port: `rule` is a list: name one item, as in `rule[0]`"),
        ("option.mode", "error: option.mode: `option` is a set, whose items have no address: name all of `option`"),
        ("all", "error: to ignore every change, call `ignore_all_changes()`"),
    ] {
        assert_eq!(ignored(path), expected);
    }
    for path in ["", "rule[*].port", "labels[", "[0]", "labels..a"] {
        assert!(ignored(path).contains("is not a path"), "{path}");
    }
}

#[test]
fn dependencies_may_differ_in_type() {
    let block = with_options(|stack, thing| {
        let gate = NetGateAccess::new(stack, "g", NetGateAccessArgs::new());
        let module = stack.module("m", ModuleArgs::new("./m"));
        let things = vec![thing.clone()];
        let options = ResourceOptions::new().depends_on((thing, &gate, &module)).depends_on(list![&gate, thing]);
        options.depends_on([thing]).depends_on(&things).depends_on(&gate)
    });
    let (thing, gate) = ("shapes_thing.t", "shapes_net_gate_access.g");
    assert_eq!(block.unwrap()["depends_on"], json!([thing, gate, "module.m", gate, thing, thing, thing, gate]));
}

#[test]
fn a_move_takes_only_a_literal_key() {
    crate::refused(
        |stack| {
            let things = stack.for_each(["a"], |stack, _, _| Thing::new(stack, "t", named()));
            stack.moved("shapes_thing.old", &things.get(stack.local("key", "a")));
        },
        "moved: an address takes only a literal",
    );
}
