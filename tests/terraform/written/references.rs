//! What references are written as, and which outputs they make sensitive.

use terraform_shapes_beta::Thing;
use terraform_shapes_beta::terraform::functions::{jsonencode, nonsensitive, sensitive};
use terraform_shapes_beta::terraform::{self, Ref, Value, Variable, call, raw};

use crate::{filled, named, written};

#[track_caller]
fn check<T>(reference: impl FnOnce(Thing) -> Ref<T>, expected: &str) {
    let json = written(|stack| stack.output("o", reference(Thing::new(stack, "t", filled()))));
    assert_eq!(json["output"]["o"]["value"], expected.replace('@', "shapes_thing.t"));
}

#[test]
fn lists_have_an_index_and_sets_and_single_blocks_none() {
    check::<String>(|thing| thing.id(), "${@.id}");
    check::<f64>(|thing| thing.rule().at(1).port(), "${@.rule[1].port}");
    check::<String>(|thing| thing.rule().at(0).var().to_list().at(0).host(), "${tolist(@.rule[0].var)[0].host}");
    check::<String>(|thing| thing.mount().get("data").path(), r#"${@.mount["data"].path}"#);
    check::<Option<String>>(|thing| thing.defaults().map(), "${@.defaults.map}");
    check::<Option<String>>(|thing| thing.defaults().cast_(), "${@.defaults.cast}");
    check::<f64>(|thing| thing.pair().unwrap().split().1.weight(), "${@.pair[1].weight}");
}

#[test]
fn a_block_that_may_be_absent_gives_null() {
    check::<Option<String>>(|thing| thing.policy().note(), "${one(@.policy[*].note)}");
    check::<Option<String>>(|thing| thing.timeouts().create(), "${one(@.timeouts[*].create)}");
    check::<Option<f64>>(
        |thing| thing.policy().schedule().nightly().hour(),
        "${one(flatten(flatten(@.policy[*].schedule)[*].nightly)[*].hour)}",
    );
}

#[test]
fn operators_keep_their_grouping() {
    check(|thing| (thing.rule().length() + 1) * raw("2 + 3"), "${(length(@.rule) + 1) * (2 + 3)}");
    check(|thing| !(thing.tags().is_null() | false), "${!((@.tags == null) || false)}");
    check(|thing| call!("format", "%s\n\"${", thing.id()), r#"${format("%s\n\"\u0024{", @.id)}"#);
    check(
        |thing| terraform_shapes_beta::first(None::<&str>, [thing.id()]),
        "${provider::shapes-beta::first(null, [@.id]...)}",
    );
}

#[test]
fn formatted_text_stays_literal_around_references() {
    let (dollar, day) = ("$", 7_u8);
    check(|thing| terraform::format!("{dollar}{{a}}-{day:02}-{}", thing.id()), "$${a}-07-${@.id}");
    check(|thing| terraform::format!("{}{id}", dollar, id = thing.id()), r#"${"$"}${@.id}"#);
    check(|thing| terraform::format!("{}", thing.rule().length()), "${tostring(length(@.rule))}");
    check(|_| terraform::format!("{}{{b}}", Ref::<String>::new("$")), "$${b}");
}

#[test]
fn outputs_are_sensitive_exactly_if_their_sources_are() {
    let json = written(|stack| {
        let thing = Thing::new(stack, "t", filled());
        let secret = stack.variable("secret", Variable::<String>::new().default("s").sensitive());
        let given = Thing::new(stack, "given", named().labels([("k", stack.local("l", &secret))]));
        let edited = Thing::new(stack, "edited", named());
        let outputs = [
            ("open_attribute", Value::new(thing.id())),
            ("open_sibling_of_secret", Value::new(thing.owner().email())),
            ("open_sibling_of_argument", Value::new(given.name())),
            ("open_unmarked", Value::new(nonsensitive(secret))),
            ("secret_attribute", Value::new(thing.owner().password())),
            ("secret_parent", Value::new(thing.owner())),
            ("secret_resource", Value::new(&thing)),
            ("secret_sibling_in_set", Value::new(thing.option().mode())),
            ("secret_text", Value::new(terraform::format!("a{}", secret))),
            ("secret_call", Value::new(jsonencode([thing.owner()]))),
            ("secret_argument", Value::new(given.labels().get("k"))),
            ("secret_edit", Value::new(edited.name())),
            ("secret_marked", Value::new(sensitive("x"))),
        ];
        outputs.into_iter().for_each(|(name, value)| stack.output(name, value));
        stack.edit(&edited, |args| args.name(secret));
    });
    for (name, output) in json["output"].as_object().unwrap() {
        assert_eq!(output["sensitive"] == true, name.starts_with("secret"), "{name}");
    }
}
