//! What the compiler cannot see is an error that names its place.

use serde_json::json;
use terraform_shapes_beta::terraform::{
    self, ModuleArgs, Ref, ResourceOptions, Stack, Variable, append, map, merge, when,
};
use terraform_shapes_beta::{Provider, ProviderArgs, Thing};

use crate::{named, refused};

#[test]
fn labels_are_valid_and_unique() {
    for label in ["", "1a", "-a", "a.b", "a b", "//", "${x}"] {
        refused(|stack| Thing::new(stack, label, named()), &format!("shapes_thing: {label:?} is not a valid name"));
        refused(|stack| stack.local(label, 1), &format!("local: {label:?} is not a valid name"));
    }
    refused(|stack| [(); 2].map(|()| Thing::new(stack, "a", named())), "shapes_thing.a: is declared twice");
    refused(|stack| [(); 2].map(|()| stack.output("a", 1)), "output.a: is declared twice");
    refused(|stack| stack.variable("count", Variable::<f64>::new()), "var: the engine reserves the name \"count\"");
    refused(|stack| stack.module("m", ModuleArgs::new("./m").input("source", "x")), "module.m: no module has an input");
}

#[test]
fn every_mistake_is_reported() {
    let stack = Stack::new();
    stack.output("a b", 1);
    stack.output("c", [f64::NAN]);
    let error = stack.to_json().unwrap_err().to_string();
    assert_eq!(error.lines().nth(1), Some("output.c: the engine has no number NaN"), "{error}");
}

#[test]
fn references_stay_in_their_stack_and_their_loop() {
    let foreign = Thing::new(&Stack::new(), "a", named());
    refused(
        |stack| Thing::new(stack, "b", named().name(foreign.id())),
        "shapes_thing.b: name: refers to shapes_thing.a, which belongs to another stack",
    );
    refused(|stack| stack.edit(&foreign, |args| args), "cannot edit shapes_thing.a");
    refused(
        |stack| stack.count(2, |inner, _| stack.output("o", Thing::new(inner, "a", named()).id())),
        "output.o: uses an item or a resource of a loop outside that loop",
    );
    refused(|stack| stack.count(2, |stack, _| stack.count(2, |_, _| ())), "`count` and `for_each` cannot be nested");
}

#[test]
fn merged_arguments_have_to_end_up_complete() {
    refused(
        |stack| Thing::new(stack, "a", named().with_policy(|policy| merge(policy.note("n")))),
        "shapes_thing.a: policy: required property `schedule` is not set",
    );
    refused(
        |stack| Thing::new(stack, "a", named().tags(when(true, append(["x"])))),
        "shapes_thing.a: tags: `append` and",
    );
}

#[test]
fn places_without_templates_refuse_what_would_be_misread() {
    let name = |stack: &Stack| stack.local("name", "x");
    refused(
        |stack| stack.variable("v", Variable::<String>::new().default(name(stack))),
        "var.v: default: takes only literals",
    );
    refused(|stack| stack.backend("local", [("path", name(stack))]), "backend: path: takes only literals");
    refused(|stack| stack.backend("local", [("path", "${x}")]), "backend: path: cannot hold `${`");
    refused(|stack| stack.output("o", terraform::format!("{:5}", terraform::raw("x"))), "output.o: `format!` pads");
}

#[test]
fn the_text_of_a_reference_is_never_written() {
    let places: [fn(&Stack, String); 9] = [
        |stack, text| drop(Thing::new(stack, "a", named().name(text))),
        |stack, text| drop(Thing::new(stack, "a", named().labels([(text, "v")]))),
        |stack, text| drop(Thing::new(stack, "a", named().token(text))),
        |stack, text| stack.output("o", text.to_uppercase()),
        |stack, text| stack.output("o", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-")),
        |stack, text| stack.output("o", terraform::functions::upper(serde_json::json!([text]).to_string())),
        |stack, text| stack.output("o", terraform::raw(text)),
        |stack, text| _ = stack.variable("v", Variable::<String>::new().default(text)),
        |stack, text| stack.backend("local", [("path", text)]),
    ];
    let texts: [fn(Ref<String>) -> String; 4] = [
        |env| format!("acme-{env:?}"),
        |env| format!("acme-{env}"),
        |env| format!("{:#?}", Some(terraform::Value::new([env]))),
        |env| format!("{:?}", named().name(env)),
    ];
    for (place, text) in places.into_iter().flat_map(|place| texts.map(|text| (place, text))) {
        let stack = Stack::new();
        place(&stack, text(stack.variable("env", Variable::new())));
        let error = stack.to_json().unwrap_err().to_string();
        assert!(
            error.contains("holds the debug text of a reference") && error.contains("terraform::format!"),
            "{error}"
        );
    }
    let env = |stack: &Stack| stack.variable("env", Variable::<String>::new());
    refused(|stack| stack.output("o", terraform::format!("acme-{:?}", env(stack))), "output.o: value: holds the debug");
    refused(|stack| stack.output("o", format!("{}", env(stack)).len()), "`var.env` was made into a Rust string");
    let policy = |stack: &Stack| terraform::to_json(terraform::json!({ "env": env(stack) })).unwrap();
    refused(|stack| stack.output("o", policy(stack)), "output.o: holds the text that `terraform::to_json` made");

    let stack = Stack::new();
    assert_eq!(format!("{:?}", env(&stack)), "CratewrightRef(var.env)");
    assert!(stack.to_json().is_ok(), "debug text may be printed");
}

#[test]
fn nothing_that_was_written_is_dropped() {
    let owner = terraform::Value::new([("email", "e"), ("pasword", "p")]);
    refused(
        |stack| Thing::new(stack, "a", named().owner(owner)),
        "shapes_thing.a: owner: there is no property `pasword`; the nearest is `password`",
    );
    refused(|stack| stack.count(2, |_, _| Thing::new(stack, "a", named())), "a `count` or `for_each` repeats nothing");
    let counted = ResourceOptions::new().argument("count", 3);
    refused(
        |stack| stack.count(2, |stack, _| Thing::new_with(stack, "a", named(), counted)),
        "shapes_thing.a: count: is set both",
    );
    refused(
        |stack| stack.edit_options(&Provider::new(stack, ProviderArgs::new()), ResourceOptions::prevent_destroy),
        "provider.shapes-beta: a provider has no options",
    );

    let json = crate::written(|stack| {
        let run = |command| map! { "local-exec" => [("command", command)] };
        let options = ResourceOptions::new().prevent_destroy().depends_on("module.a");
        let options = options.argument("lifecycle", [("enabled", true)]).argument("depends_on", ["module.b"]);
        Thing::new_with(
            stack,
            "a",
            named(),
            options.argument("provisioner", run("x")).argument("provisioner", run("y")),
        );
        stack.variable("v", Variable::<String>::new().default("kept").optional());
        stack.required_version(">= 1.8");
        stack.required_version("< 2");
    });
    let thing = &json["resource"]["shapes_thing"]["a"];
    assert_eq!(thing["lifecycle"], json!({ "enabled": true, "prevent_destroy": true }));
    assert_eq!(thing["depends_on"], json!(["module.a", "module.b"]));
    assert_eq!(
        thing["provisioner"],
        json!([{ "local-exec": { "command": "x" } }, { "local-exec": { "command": "y" } }])
    );
    assert_eq!(json["variable"]["v"]["default"], "kept");
    assert_eq!(json["terraform"]["required_version"], "< 2, >= 1.8");
}
