//! What the compiler cannot see is an error that names its place.

use terraform_shapes_beta::Thing;
use terraform_shapes_beta::terraform::{self, ModuleArgs, Stack, Variable, append, merge, when};

use crate::named;

#[track_caller]
fn check<T>(program: impl FnOnce(&Stack) -> T, expected: &str) {
    let stack = Stack::new();
    program(&stack);
    let error = stack.to_json().unwrap_err().to_string();
    assert!(error.starts_with(expected), "{error}");
}

#[test]
fn labels_are_valid_and_unique() {
    for label in ["", "1a", "-a", "a.b", "a b", "//", "${x}"] {
        check(|stack| Thing::new(stack, label, named()), &format!("shapes_thing: {label:?} is not a valid name"));
        check(|stack| stack.local(label, 1), &format!("local: {label:?} is not a valid name"));
    }
    check(|stack| [(); 2].map(|()| Thing::new(stack, "a", named())), "shapes_thing.a: is declared twice");
    check(|stack| [(); 2].map(|()| stack.output("a", 1)), "output.a: is declared twice");
    check(|stack| stack.variable("count", Variable::<f64>::new()), "var: the engine reserves the name \"count\"");
    check(|stack| stack.module("m", ModuleArgs::new("./m").input("source", "x")), "module.m: no module has an input");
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
    check(
        |stack| Thing::new(stack, "b", named().name(foreign.id())),
        "shapes_thing.b: name: refers to shapes_thing.a, which belongs to another stack",
    );
    check(|stack| stack.edit(&foreign, |args| args), "cannot edit shapes_thing.a");
    check(
        |stack| stack.count(2, |inner, _| stack.output("o", Thing::new(inner, "a", named()).id())),
        "output.o: uses an item or a resource of a loop outside that loop",
    );
    check(|stack| stack.count(2, |stack, _| stack.count(2, |_, _| ())), "`count` and `for_each` cannot be nested");
}

#[test]
fn merged_arguments_have_to_end_up_complete() {
    check(
        |stack| Thing::new(stack, "a", named().with_policy(|policy| merge(policy.note("n")))),
        "shapes_thing.a: policy: required property `schedule` is not set",
    );
    check(
        |stack| Thing::new(stack, "a", named().tags(when(true, append(["x"])))),
        "shapes_thing.a: tags: `append` and",
    );
}

#[test]
fn places_without_templates_refuse_what_would_be_misread() {
    let name = |stack: &Stack| stack.local("name", "x");
    check(
        |stack| stack.variable("v", Variable::<String>::new().default(name(stack))),
        "var.v: default: takes only literals",
    );
    check(|stack| stack.backend("local", [("path", name(stack))]), "backend: path: takes only literals");
    check(|stack| stack.backend("local", [("path", "${x}")]), "backend: path: cannot hold `${`");
    check(|stack| stack.output("o", terraform::format!("{:5}", name(stack))), "output.o: `format!` cannot pad");
}
