//! Faults that would show a secret, or store it in plain text.

use pulumi::mock::Mock;
use pulumi::serde_json::json;
use pulumi::{Archive, Asset, InvokeOptions, StackReference, Value, list, map};

use crate::sdk::{Mill, MillArgs, Stone, StoneArgs, get_stone, get_stone_blocking};
use crate::{THING, assert_mentions, deploy, options, refuse, secret, thing, thing_with};

const PASSWORD: &str = "hunter\"2";

fn configured() -> Mock {
    Mock::new().secret_config("password", PASSWORD)
}

#[test]
fn a_providers_secrets_stay_secret() {
    let mock = Mock::new().on_resource(|_| Ok(Value::new([("login", [("key", secret("k"))])])));
    let deployment = mock.run(|ctx| {
        ctx.export("made", thing(ctx, "made", map! {}).output::<Value>("login").get("key"));
        ctx.export("read", ctx.read(THING, "read", "id", map! {}, options()).output::<Value>("login").get("key"));
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports, Value::new([("made", secret("k")), ("read", secret("k"))]));
}

#[test]
fn whatever_is_computed_from_a_secret_is_secret() {
    let deployment = deploy(|ctx| {
        let key = pulumi::secret("key");
        ctx.export("map", key.map(|key| key.len()));
        ctx.export("apply", key.apply(ctx, |_, key| Ok(key.is_empty())));
        ctx.export("returned", pulumi::output(true).map(|_| pulumi::secret("key")));
        ctx.export("all", pulumi::all(("a", &key)).map(|(first, _)| first));
        ctx.export("format", pulumi::format!("<{}>", key));
        ctx.export("json", pulumi::to_json([("k", &key)]));
        ctx.export("fallback", pulumi::secret(None::<String>).unwrap_or("x"));
        Ok(())
    });
    let exports = deployment.exports.as_map().unwrap();
    assert!(exports.len() == 7 && exports.values().all(Value::is_secret), "{exports:?}");
    assert_eq!(exports["json"], secret(r#"{"k":"key"}"#));
}

#[test]
fn a_secret_is_marked_at_its_own_depth() {
    let deployment = deploy(|ctx| {
        thing(ctx, "thing", map! { "list" => list!["open", pulumi::secret("shut")] });
        ctx.export("unsecret", pulumi::unsecret(pulumi::secret("open")));
        Ok(())
    });
    assert_eq!(deployment.resource("thing").inputs["list"], Value::new(list!["open", secret("shut")]));
    assert_eq!(deployment.exports["unsecret"], "open");
}

#[test]
fn a_closure_cannot_pass_its_secret_on_inside_an_output_or_an_archive() {
    let deployment = configured().run(|ctx| {
        let host = thing(ctx, "host", map! {}).id();
        ctx.config().require_secret::<String>("password")?.apply(ctx, move |ctx, password| {
            let folder = Archive::assets([(".env", Asset::text(&password))]);
            let inputs = map! {
                "format" => pulumi::format!("db://{}@{}", password, host),
                "json" => pulumi::to_json([("password", &password)]),
                "archive" => Archive::assets([("app", folder.into())]),
                "map" => host.map(move |_| password),
            };
            Ok(thing(ctx, "app", inputs))
        });
        Ok(())
    });
    let inputs = deployment.unwrap().resource("app").inputs.clone();
    assert!(["format", "json", "archive", "map"].iter().all(|key| inputs[*key].is_secret()), "{inputs:?}");
}

#[test]
fn the_schemas_secrets_are_marked_both_ways() {
    let mock = Mock::new().on_resource(|_| Ok(Value::new(json!({ "runnerStone": { "grit": 1, "makerMark": "m" } }))));
    let deployment = mock.run(|ctx| {
        let args = MillArgs::new().pin("1234").spares([StoneArgs::new().grit(2).maker_mark("s")]);
        let mill = Mill::new_with(ctx, "mill", args, options().additional_secret_outputs(["label"]));
        ctx.export("mark", mill.runner().maker_mark());
        Ok(())
    });
    let deployment = deployment.unwrap();
    let mill = deployment.resource("mill");
    assert_eq!((&mill.inputs["pin"], &mill.inputs["spares"][0]["makerMark"]), (&secret("1234"), &secret("s")));
    assert_eq!(mill.additional_secret_outputs, ["label", "pin"]);
    assert_eq!(deployment.exports["mark"], secret("m"));
}

#[test]
fn a_functions_result_is_secret_if_an_argument_or_its_schema_is() {
    let mock = |result| Mock::new().on_invoke(move |_| Ok(Value::new(pulumi::serde_json::Value::clone(&result))));
    let grit = |result, args| {
        let deployment = mock(result).run(|ctx| {
            ctx.export("grit", get_stone(ctx, args, InvokeOptions::new()).grit());
            Ok(())
        });
        deployment.unwrap().exports["grit"].clone()
    };
    let marked = json!({ "grit": 1, "makerMark": "m" });
    assert_eq!(grit(json!({ "grit": 1 }), MillArgs::new()), 1);
    assert_eq!(grit(json!({ "grit": 1 }), MillArgs::new().label(pulumi::secret("s"))), secret(1));
    assert_eq!(grit(marked.clone(), MillArgs::new()), secret(1));

    let failure = refuse(mock(marked), |ctx| get_stone_blocking(ctx, MillArgs::new()).map(drop));
    assert_mentions(failure, &["mill:grain:getStone", "it is secret"]);
}

#[test]
fn a_stack_reference_keeps_secrecy_by_key() {
    let mock = Mock::new().on_resource(|_| {
        let outputs = map! { "open" => 1, "marked" => secret(2), "listed" => 3 };
        Ok(Value::new(map! { "outputs" => outputs, "secretOutputNames" => ["marked", "listed"] }))
    });
    let deployment = mock.run(|ctx| {
        let other = StackReference::new(ctx, "org/project/other");
        for name in ["open", "marked", "listed", "missing"] {
            ctx.export(name, other.get::<i64>(name));
        }
        Ok(())
    });
    let expected = map! { "open" => 1, "marked" => secret(2), "listed" => secret(3), "missing" => Value::Null };
    assert_eq!(deployment.unwrap().exports, Value::new(expected));
}

#[test]
fn a_stack_reference_that_is_not_mocked_is_absent_and_not_unknown() {
    let failure = refuse(Mock::new(), |ctx| {
        StackReference::new(ctx, "org/project/other").require::<String>("url").apply(ctx, |_, _| Ok(()));
        Ok(())
    });
    assert_mentions(failure, &["outputs.url"]);
}

#[test]
fn secret_configuration_is_only_given_out_as_a_secret() {
    let deployment = configured().run(|ctx| {
        assert_mentions(ctx.config().get::<String>("password").unwrap_err(), &["`project:password` is secret"]);
        assert!(ctx.config().get_object::<String>("password").is_err());
        ctx.export("password", ctx.config().require_secret::<String>("password")?);
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports["password"], secret(PASSWORD));
}

#[test]
fn debug_and_display_hide_secrets() {
    let value = Value::new([("key", secret(PASSWORD))]);
    let stone: Stone = Value::new(map! { "grit" => 1, "makerMark" => PASSWORD }).decode().unwrap();
    assert_eq!(format!("{value:?} {value}"), r#"{"key": [secret]} {"key":"[secret]"}"#);
    assert_eq!(format!("{stone:?}"), "Stone { grit: 1, maker_mark: [secret] }");
    assert_eq!(format!("{:?}", pulumi::secret(PASSWORD)), "[PendingPulumiOutput]");
}

#[test]
fn logs_errors_and_panics_hide_secrets() {
    let quote = |inputs: &Value| Err(format!("cannot use {}", inputs["key"].revealed()).into());
    let mock = Mock::new().on_invoke(move |call| quote(&call.arguments)).on_resource(move |it| quote(&it.inputs));
    let failure = refuse(mock, |ctx| {
        let password = pulumi::secret(PASSWORD);
        password.apply(ctx, |ctx, password| {
            ctx.warn(format!("logged {password} and {password:?}"));
            Ok(password.parse::<i64>().map_err(|_| format!("{password} is no number"))?)
        });
        password.map(|password| -> bool { panic!("{}", password.to_uppercase()) });
        password.cast::<i64>().map(drop);
        ctx.invoke("test:index:login", map! { "key" => secret("hunted") }, InvokeOptions::new());
        ctx.read(THING, "read", "id", map! { "key" => secret("hunting") }, options());
        Ok(())
    });
    let logs = format!("{:?}", failure.deployment.logs);
    assert_mentions(&logs, &["logged [secret] and", "[secret] is no number", "withheld", "cannot use [secret]"]);
    assert!(!logs.to_lowercase().contains("hunt"), "{logs}");
}

#[test]
fn a_secret_is_neither_a_name_nor_an_id() {
    let failure = refuse(configured(), |ctx| {
        let password = ctx.config().require_secret::<String>("password")?;
        password.apply(ctx, |ctx, password| Ok(thing(ctx, &format!("db-{password}"), map! {})));
        ctx.read(THING, "read", &password, map! {}, options());
        thing_with(ctx, "imported", options().import(&password));
        password.apply(ctx, |ctx, password| {
            thing_with(ctx, "adopted", options().import(&password));
            Ok(ctx.read(THING, "found", password, map! {}, options()))
        });
        Ok(())
    });
    assert_mentions(&failure, &["\"db-[secret]\": its name holds", "\"read\": its id is", "\"imported\": its id is"]);
    assert_mentions(&failure, &["\"adopted\": its id is", "\"found\": its id is"]);
    assert!(failure.deployment.resources.is_empty());
}
