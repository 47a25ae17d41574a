//! Long chains and deep expressions. Each test runs on a thread with a small stack, which also drops them.

use terraform_shapes_beta::Thing;
use terraform_shapes_beta::terraform::functions::upper;
use terraform_shapes_beta::terraform::{self, Ref, Stack, Value, Variable, conditional, list, merge, raw};

use crate::{named, refused, written};

const LENGTH: usize = 2_000;

#[test]
fn a_secret_is_followed_down_a_chain_of_resources_and_locals() {
    let json = written(|stack| {
        let secret = stack.variable("secret", Variable::<String>::new().sensitive());
        let last = (0..LENGTH).fold(secret, |name, index| {
            stack.local(format!("l{index}"), Thing::new(stack, format!("t{index}"), named().name(name)).name())
        });
        stack.output("last", last);
    });
    assert_eq!(json["output"]["last"]["sensitive"], true);
}

#[test]
fn an_expression_may_be_of_any_depth() {
    let sum = (1..10 * LENGTH).fold(raw("n").cast::<f64>(), |sum, _| sum + raw("n"));
    let json = written(|stack| stack.output("o", sum));
    assert_eq!(json["output"]["o"]["value"], format!("${{{}}}", vec!["n"; 10 * LENGTH].join(" + ")));

    let steps: [fn(Ref<String>) -> Ref<String>; 5] = [
        upper,
        |text| terraform::format!("{text}-{}", raw("x")),
        |text| conditional(raw("t"), "a", text),
        |text| list![text].map(upper).at(0),
        |text| raw("x").cast::<Option<String>>().unwrap_or(text),
    ];
    for step in steps {
        let deep = (0..LENGTH).fold(Ref::new("START"), |text, _| step(text));
        assert!(format!("{deep:?}").contains("START"));
        let json = written(|stack| stack.output("o", Thing::new(stack, "t", named().name(deep).token(deep)).name()));
        assert!(json.to_string().len() > LENGTH && !json.to_string().contains("START"));
    }
}

#[test]
fn values_that_are_no_references_are_dropped_at_any_depth() {
    drop((0..10 * LENGTH).fold(Value::null(), |inner, _| Value::new([inner])));
    let merged = (0..LENGTH).fold(named().labels(raw("m")), |args, _| args.labels(merge(raw("more"))));
    assert!(terraform::to_json(merged).unwrap().len() > LENGTH);
}

#[test]
fn an_expression_that_doubles_at_each_step_is_an_error() {
    let doubled = (0..64).fold(raw("n".repeat(1000)).cast::<f64>(), |sum, _| sum + sum);
    refused(|stack: &Stack| stack.output("o", doubled), "output.o: this expression repeats its parts too often");
}
