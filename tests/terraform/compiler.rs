//! Programs that must not compile, and what the compiler says of them.

use serde_json::Value;
use testkit::Workspace;

/// Expressions in which `stack`, a `thing` of it, and a serde type `Own` are at hand.
const REFUSED: &[&str] = &[
    r#"Thing::new(stack, "a", ThingArgs::new())"#,
    r#"NetGate::new(stack, "a", NetGateArgs::new())"#,
    r#"ThingArgs::new().with_policy(|policy| policy.note("n"))"#,
    r#"ThingArgs::new().with_policy(|p| p.with_schedule(|schedule| schedule))"#,
    r#"ThingArgs::new().add_rule(|rule| rule)"#,
    r#"ThingArgs::new().rule([thing::RuleArgs::new()])"#,
    r#"ThingArgs::new().id("x")"#,
    r#"ThingArgs::new().add_rule(|rule| rule.port(1).serial("x"))"#,
    r#"thing.token()"#,
    r#"ThingArgs::new().with_rule(|rule| rule.port(1))"#,
    r#"ThingArgs::new().add_timeouts(|timeouts| timeouts)"#,
    r#"ThingArgs::new().name(&thing)"#,
    r#"ThingArgs::new().tags([&thing])"#,
    r#"ThingArgs::new().name(thing.rule().length())"#,
    r#"ThingArgs::new().name(1)"#,
    r#"ThingArgs::new().name(None::<&str>)"#,
    r#"ThingArgs::new().name(thing.tags())"#,
    r#"ThingArgs::new().name(thing.policy())"#,
    r#"ThingArgs::new().name(terraform::json!({ "id": thing.id() }))"#,
    r#"ThingArgs::new().name(serde_json::json!({ "id": 1 }))"#,
    r#"ThingArgs::new().name(map! { "a" => 1, "b" => "b" })"#,
    r#"ThingArgs::new().tags("a")"#,
    r#"ThingArgs::new().tags(list!["a", thing.id(), 1, "b"])"#,
    r#"ThingArgs::new().labels(map! { "a" => "a", "b" => &thing })"#,
    r#"ThingArgs::new().marker([thing::MarkerArgs::new()])"#,
    r#"ThingArgs::new().marker(thing::TimeoutsArgs::new())"#,
    r#"ThingArgs::new().rule(thing::RuleArgs::new().port(1))"#,
    r#"ThingArgs::new().anything(Own)"#,
    r#"stack.output("o", Own)"#,
    r#"conditional(true, "a", 1)"#,
    r#"thing.tags().at(0)"#,
    r#"ResourceOptions::new().depends_on(thing.id())"#,
    r#"ResourceOptions::new().depends_on(thing.clone())"#,
];

/// The runtime's inner workings, which mean nothing to a user.
const UNSPOKEN: [&str; 6] = ["Object`", "Leaf", "And<", "Items<", "Same<", "Sealed"];

#[test]
fn the_first_error_of_a_wrong_program_names_the_fix() {
    let workspace = Workspace::new("terraform-refused");
    crate::generate(&workspace, &[crate::shapes()]);
    workspace.package("refused", &["sdks/terraform-shapes-beta"]);
    let mut source = "use terraform_shapes_beta::{*, terraform::{self, *}}; #[derive(Clone)] struct Own;\n".to_owned();
    for (index, expression) in REFUSED.iter().enumerate() {
        source += &format!("pub fn case{index}(stack: &Stack, thing: Thing) {{ let _ = (stack, {expression}); }}\n");
    }
    workspace.write("refused/src/lib.rs", &source);
    let output = workspace.cargo("check").args(["--package", "refused", "--message-format=json"]).output().unwrap();
    let lines = String::from_utf8_lossy(&output.stdout);
    let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["message"].take());
    let errors: Vec<_> = messages.filter(|message| message["level"] == "error").collect();

    let mut report = String::new();
    for (index, expression) in REFUSED.iter().enumerate() {
        let place = format!("refused/src/lib.rs:{}:", index + 2);
        let error = errors.iter().find(|error| error["rendered"].as_str().unwrap().contains(&place));
        let error = error.unwrap_or_else(|| panic!("{expression} compiles:\n{}", testkit::printed(&output)));
        let rendered = error["rendered"].as_str().unwrap();
        assert!(!UNSPOKEN.iter().any(|word| rendered.contains(word)), "{rendered}");
        report += &format!("{expression}\n{}\n", summary(error));
    }
    let report = report.replace("terraform_shapes_beta::", "").replace("std::string::", "");
    insta::assert_snapshot!(report);
}

/// An error's message, label and advice, without the lines that vary with the compiler's release or the folder.
fn summary(error: &Value) -> String {
    const VARYING: [&str; 6] = ["trait", "required for", "required by", "requirement", "the full name", "--verbose"];
    let all = |key: &str| error[key].as_array().unwrap().iter();
    let label = all("spans").filter(|span| span["is_primary"] == true).map(|span| &span["label"]);
    let advice = label.chain(all("children").map(|child| &child["message"])).filter_map(Value::as_str);
    let advice = advice.filter(|line| !VARYING.iter().any(|words| line.contains(words)));
    error["message"].as_str().into_iter().chain(advice).map(|line| format!("    {line}\n")).collect()
}
