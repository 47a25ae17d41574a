//! The blocks around resources, and the file.

use std::fs;

use serde_json::json;
use terraform_shapes_beta::Thing;
use terraform_shapes_beta::terraform::{ModuleArgs, ResourceOptions, Stack};
use terraform_shapes_beta::{Provider, ProviderArgs, data};

use crate::{named, written};

#[test]
fn providers_are_pinned_and_named_where_the_engine_would_guess_wrong() {
    let json = written(|stack| {
        let eu = Provider::aliased(stack, "eu", ProviderArgs::new().version("v2").with_retry(|retry| retry.times(2)));
        Provider::new(stack, ProviderArgs::new());
        Thing::new(stack, "plain", named());
        data::NetGate::new_with(stack, "far", data::NetGateArgs::new().id("g"), ResourceOptions::new().provider(&eu));
    });
    let pin = json!({ "source": "providers.example.com/acme/shapes-beta", "version": "1.2.3" });
    assert_eq!(json["terraform"], json!({ "required_providers": { "shapes-beta": pin } }));
    let eu = json!({ "alias": "eu", "retry": [{ "times": 2 }], "_": { "version": "v2" } });
    assert_eq!(json["provider"], json!({ "shapes-beta": [{}, eu] }));
    assert_eq!(json["resource"]["shapes_thing"]["plain"]["provider"], "shapes-beta");
    assert_eq!(json["data"]["shapes_net_gate"]["far"], json!({ "id": "g", "provider": "shapes-beta.eu" }));
}

#[test]
fn a_function_alone_requires_its_provider() {
    let json = written(|stack| stack.output("o", terraform_shapes_beta::first("a", ["b"])));
    assert_eq!(json["terraform"]["required_providers"]["shapes-beta"]["version"], "1.2.3");
}

#[test]
fn an_empty_stack_has_no_sections() {
    assert_eq!(written(|_| ()).as_object().unwrap().keys().collect::<Vec<_>>(), ["//"]);
}

#[test]
fn the_order_of_a_program_does_not_show() {
    let steps: [fn(&Stack); 6] = [
        |stack| drop(Thing::new(stack, "a", named().labels(std::collections::HashMap::from([("x", "1"), ("y", "2")])))),
        |stack| stack.output("o", Thing::new(stack, "b", named()).rule().map(|rule| rule.port())),
        |stack| drop(stack.count(2, |stack, _| stack.module("m", ModuleArgs::new("./m")))),
        |stack| stack.moved("shapes_thing.x", "shapes_thing.a"),
        |stack| stack.moved("shapes_thing.y", "shapes_thing.b"),
        |stack| stack.removed("shapes_thing.z"),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut files: Vec<_> = (0..20)
        .map(|_| {
            let (stack, mut steps) = (Stack::new(), steps);
            random.shuffle(&mut steps);
            steps.iter().for_each(|step| step(&stack));
            stack.to_json().unwrap()
        })
        .collect();
    files.dedup();
    assert_eq!(files.len(), 1);
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("new/main.tf.json");
    let stack = Stack::new();
    stack.write(&path).unwrap();
    Thing::new(&stack, "a", named());
    stack.write(&path).unwrap();
    let good = fs::read_to_string(&path).unwrap();
    assert_eq!(good, stack.to_json().unwrap());

    let (foreign, unread) = (path.with_file_name("theirs.tf.json"), path.with_file_name("main.json"));
    fs::write(&foreign, "{}").unwrap();
    assert!(stack.write(&foreign).unwrap_err().to_string().contains("theirs.tf.json: it was not written by a stack"));
    assert!(stack.write(unread).unwrap_err().to_string().contains("main.json: the engine reads only"));
    Thing::new(&stack, "a", named());
    assert!(stack.write(&path).is_err());
    assert_eq!((fs::read_to_string(&path).unwrap(), fs::read_to_string(foreign).unwrap()), (good, "{}".to_owned()));
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn a_loop_is_written_the_same_whichever_block_was_added_first() {
    let written = |labels: [&str; 2]| {
        let stack = Stack::new();
        let things = stack.count(2, |stack, _| {
            let things = labels.map(|label| (label, Thing::new(stack, label, named())));
            things.into_iter().find(|(label, _)| *label == "b").unwrap().1
        });
        stack.output("names", things.map(|thing| thing.name()));
        stack.to_json().unwrap()
    };
    assert_eq!(written(["a", "b"]), written(["b", "a"]));
}
