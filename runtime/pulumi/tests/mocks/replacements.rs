//! Faults that would have the engine replace resources.

use std::collections::HashMap;

use pulumi::mock::{Mock, Severity};
use pulumi::serde_json::json;
use pulumi::{InvokeOptions, Output, Resource, Value, list, map};

use crate::sdk::{Mill, MillArgs};
use crate::{GROUP, THING, assert_mentions, deploy, names, options, provider, refuse, secret, thing, thing_with};

#[test]
fn unset_and_absent_inputs_are_left_out() {
    let deployment = deploy(|ctx| {
        let first = Mill::new(ctx, "first", MillArgs::new());
        Mill::new(ctx, "second", MillArgs::new().speed(None::<f64>).label(first.label()).runner(first.runner()));
        Ok(())
    });
    assert_eq!(deployment.resource("second").inputs.to_json(), json!({ "model": "smock", "sails": 4 }));
}

#[test]
fn json_does_not_follow_hash_order() {
    let deployment = deploy(|ctx| {
        let keys = ["shelf_life", "b", "shelfLife", "a", "Z", "c"];
        ctx.export("json", pulumi::to_json(keys.into_iter().zip(0..).collect::<HashMap<_, i64>>()));
        Ok(())
    });
    assert_eq!(deployment.exports["json"], r#"{"Z":4,"a":3,"b":1,"c":5,"shelfLife":2,"shelf_life":0}"#);
}

#[test]
fn an_integer_that_would_be_rounded_is_refused() {
    let failure = refuse(Mock::new(), |ctx| {
        Mill::new(ctx, "exact", MillArgs::new().sails(-(1 << 53)));
        Mill::new(ctx, "rounded", MillArgs::new().sails((1 << 53) + 1));
        Ok(())
    });
    assert_mentions(&failure, &["\"rounded\": property `sails`", "2^53"]);
    assert_eq!(failure.deployment.resource("exact").inputs["sails"], -(1 << 53));
}

#[test]
fn providers_are_chosen_explicitly_then_from_the_list_then_from_the_parent() {
    let deployment = Mock::new().on_invoke(|_| Ok(Value::Null)).run(|ctx| {
        let [outer, listed, explicit] = ["outer", "listed", "explicit"].map(|name| provider(ctx, "test", name));
        let foreign = provider(ctx, "mill", "foreign");
        thing(ctx, "by default", map! {});
        ctx.component(GROUP, "group", options().providers([&outer, &foreign]), |ctx| {
            ctx.component(GROUP, "inner", options(), |ctx| Ok(thing(ctx, "inherited", map! {})))?;
            Mill::new(ctx, "other package", MillArgs::new());
            thing_with(ctx, "mismatched", options().provider(&foreign));
            thing_with(ctx, "from list", options().providers([&listed]));
            let parent = thing_with(ctx, "from option", options().providers([&listed]).provider(&explicit));
            thing_with(ctx, "from sibling", options().parent(parent));
            thing_with(ctx, "from output", options().provider(outer.id().map(move |_| listed)));
            ctx.read(THING, "read", "id", map! {}, options());
            ctx.invoke("test:index:function", map! {}, InvokeOptions::new());
            Ok(())
        })
    });
    let deployment = deployment.unwrap();
    let reference = |name| Some(format!("{}::{name}-id", deployment.resource(name).urn));
    assert_eq!(deployment.resource("by default").provider, None);
    for (resource, provider) in [
        ("inherited", "outer"),
        ("other package", "foreign"),
        ("mismatched", "outer"),
        ("from list", "listed"),
        ("from option", "explicit"),
        ("from sibling", "explicit"),
        ("from output", "listed"),
        ("read", "outer"),
    ] {
        assert_eq!(deployment.resource(resource).provider, reference(provider), "{resource}");
    }
    assert_eq!(deployment.invocations[0].provider, reference("outer"));
    assert_eq!(deployment.resource("inner").providers.get("mill").cloned(), reference("foreign"));
}

#[test]
fn a_provider_of_another_package_is_warned_of() {
    let deployment = Mock::new().on_invoke(|_| Ok(Value::Null)).run(|ctx| {
        let (own, foreign) = (provider(ctx, "test", "own"), provider(ctx, "mill", "foreign"));
        thing_with(ctx, "one", options().provider(&foreign));
        thing_with(ctx, "listed", options().providers([&foreign]));
        ctx.read(THING, "read", "id", map! {}, options().provider(&foreign));
        ctx.invoke("test:index:function", map! {}, InvokeOptions::new().provider(&foreign));
        let both = thing_with(ctx, "both", options().providers([&own, &foreign]));
        thing_with(ctx, "child", options().parent(both).provider(&foreign));
        // A component's providers are for its children.
        ctx.register_remote(GROUP, "remote", map! {}, options().provider(&foreign));
        ctx.component(GROUP, "group", options().provider(&foreign), |ctx| Ok(thing(ctx, "member", map! {})))?;
        Ok(())
    });
    let logs = deployment.unwrap().logs;
    assert!(logs.iter().all(|log| log.severity == Severity::Warning));
    let mut messages: Vec<_> = logs.into_iter().map(|log| log.message).collect();
    messages.sort();
    let expected = [
        ("test:index:Thing \"child\"", "its parent's"),
        ("test:index:Thing \"listed\"", "the default one"),
        ("test:index:Thing \"one\"", "the default one"),
        ("test:index:Thing \"read\"", "the default one"),
        ("the call of test:index:function", "the default one"),
    ];
    let warning = "its options name a provider for `mill` but none for `test`, so it uses";
    assert_eq!(messages, expected.map(|(subject, used)| format!("{subject}: {warning} {used}")));
}

#[test]
fn a_provider_that_cannot_be_used_never_becomes_the_default_one() {
    let failure = refuse(Mock::new(), |ctx| {
        let other = thing(ctx, "other", map! {});
        thing_with(ctx, "unknown", options().provider(Output::<Resource>::unknown()));
        thing_with(ctx, "absent", options().provider(other.output::<Option<Resource>>("provider")));
        thing_with(ctx, "null", options().provider(other.output::<Value>("provider")));
        thing_with(ctx, "mistaken", options().provider(&other));
        Ok(())
    });
    assert_mentions(&failure, &["is not known yet", "is absent", "is not a provider"]);
    assert_eq!(failure.deployment.resources.len(), 1);
}

#[test]
fn a_providers_configuration_is_sent_as_text() {
    let deployment = deploy(|ctx| {
        let inputs =
            map! { "region" => "north", "retries" => 3, "auth" => map! { "key" => secret("k"), "on" => true } };
        ctx.register("pulumi:providers:test", "provider", inputs, options());
        Ok(())
    });
    let expected = map! { "region" => "north", "retries" => "3", "auth" => secret(r#"{"key":"k","on":true}"#) };
    assert_eq!(deployment.resource("provider").inputs, Value::new(expected));
}

#[test]
fn diff_options_are_sent_as_given_and_no_others() {
    let deployment = deploy(|ctx| {
        thing(ctx, "plain", map! {});
        let given = options().ignore_changes(["tags.Env"]).replace_on_changes(["label"]).delete_before_replace(false);
        Mill::new_with(ctx, "mill", MillArgs::new(), given);
        Ok(())
    });
    let (plain, mill) = (deployment.resource("plain"), deployment.resource("mill"));
    assert!(plain.ignore_changes.is_empty() && plain.replace_on_changes.is_empty());
    assert_eq!((plain.delete_before_replace, mill.delete_before_replace), (None, Some(false)));
    assert_eq!(mill.ignore_changes, ["tags.Env"]);
    assert_eq!(mill.replace_on_changes, ["label", "runnerStone.grit"]);
}

#[test]
fn every_input_has_its_own_dependencies() {
    let deployment = deploy(|ctx| {
        let [a, b, c] = ["a", "b", "c"].map(|name| thing(ctx, name, map! {}));
        let through_closure = a.id().map(move |_| b.id());
        let args = MillArgs::new().label(a.id()).owners(list![through_closure]).speed(1);
        Mill::new_with(ctx, "mill", args, options().depends_on(&c));
        Ok(())
    });
    let mill = deployment.resource("mill");
    assert_eq!(names(&mill.dependencies), ["a", "b", "c"]);
    let by_input: Vec<_> = mill.property_dependencies.iter().map(|(key, urns)| (key.as_str(), names(urns))).collect();
    let expected =
        [("label", vec!["a"]), ("model", vec![]), ("owners", vec!["a", "b"]), ("sails", vec![]), ("speed", vec![])];
    assert_eq!(by_input, expected);
}

#[test]
fn a_component_stands_for_its_descendants() {
    let deployment = deploy(|ctx| {
        let group = ctx.component(GROUP, "group", options(), |ctx| {
            let early = thing(ctx, "early", map! {});
            thing_with(ctx, "grandchild", options().parent(&early));
            ctx.component(GROUP, "inner", options(), |ctx| {
                Ok(ctx.register_remote(GROUP, "remote", map! {}, options()))
            })?;
            let (gate, open) = ctx.deferred::<bool>();
            let member = ctx.register(THING, "member", map! { "gate" => gate }, options().depends_on(ctx.owner()));
            thing(ctx, "late", map! { "after" => member.id() });
            open.resolve(true);
            Ok(ctx.owner().clone())
        })?;
        thing_with(ctx, "outsider", options().depends_on(group));
        Ok(())
    });
    assert_eq!(names(&deployment.resource("member").dependencies), ["remote", "early"]);
    assert_eq!(names(&deployment.resource("outsider").dependencies), ["remote", "early", "late", "member"]);
}
