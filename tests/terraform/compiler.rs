//! Programs that must not compile, and what the compiler says of them.

use testkit::Workspace;

/// An expression in which `stack` and a `thing` of it are at hand, and a part of its error.
const REFUSED: [(&str, &str); 14] = [
    (r#"Thing::new(stack, "a", ThingArgs::new())"#, "name` is not set"),
    (r#"NetGate::new(stack, "a", NetGateArgs::new())"#, "access` is not set"),
    (r#"ThingArgs::new().with_policy(|policy| policy.note("n"))"#, "schedule` is not set"),
    (r#"ThingArgs::new().with_policy(|p| p.with_schedule(|schedule| schedule))"#, "zone` is not set"),
    (r#"ThingArgs::new().add_rule(|rule| rule)"#, "port` is not set"),
    (r#"ThingArgs::new().id("x")"#, "no method named `id`"),
    (r#"ThingArgs::new().add_rule(|rule| rule.port(1).serial("x"))"#, "no method named `serial`"),
    (r#"thing.token()"#, "no method named `token`"),
    (r#"ThingArgs::new().name(thing.rule().length())"#, "String`, or a reference to one, but found `f64`"),
    (r#"ThingArgs::new().name(None::<&str>)"#, "Option<&str>` cannot be the value of a required"),
    (r#"ThingArgs::new().name(&thing)"#, "Opaque"),
    (r#"ThingArgs::new().marker([thing::MarkerArgs::new()])"#, "but found `Vec<"),
    (r#"thing.tags().at(0)"#, "ListLike"),
    (r#"std::format!("{}", thing.id())"#, "doesn't implement `std::fmt::Display`"),
];

#[test]
fn wrong_programs_are_refused_with_the_reason() {
    let workspace = Workspace::new("terraform-refused");
    crate::generate(&workspace, &[crate::shapes()]);
    workspace.package("refused", &["sdks/terraform-shapes-beta"]);
    let mut source = "use terraform_shapes_beta::{*, terraform::Stack};\n".to_owned();
    for (index, (expression, _)) in REFUSED.iter().enumerate() {
        source +=
            &format!("pub fn case{index}(stack: &Stack, thing: Thing) {{ let _ = (stack, &thing, {expression}); }}\n");
    }
    workspace.write("refused/src/lib.rs", &source);
    let printed = testkit::fail(workspace.cargo("check").args(["--package", "refused"]));
    for (index, (expression, reason)) in REFUSED.iter().enumerate() {
        let place = format!("refused/src/lib.rs:{}:", index + 2);
        let errors: Vec<_> = printed.split("\nerror").filter(|error| error.contains(&place)).collect();
        assert!(errors.iter().any(|error| error.contains(reason)), "{expression}: {errors:#?}");
    }
}
