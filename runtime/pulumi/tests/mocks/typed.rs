//! What generated setters take, and what generated getters give.

use pulumi::mock::Mock;
use pulumi::rt::{self, Data, Variant};
use pulumi::serde_json::json;
use pulumi::{Map, Value, list, map};

use crate::sdk::{Mill, MillArgs, Stone, StoneArgs};
use crate::{assert_mentions, deploy, names, refuse, secret};

#[test]
fn setters_take_literals_references_and_outputs_at_any_depth() {
    let deployment = deploy(|ctx| {
        let first = Mill::new(ctx, "first", MillArgs::new().sails(5_000_000_000).speed(2).label("north"));
        let (id, owner) = (first.id(), String::from("ann"));
        let args = MillArgs::new()
            .speed(0.5)
            .label(first.label())
            .owners(list![&owner, &id, "bob"])
            .tags(map! { "from" => &id, "kind" => "post" })
            .runner(StoneArgs::new().grit(first.sails()))
            .extra(map! { "nested" => list![1, true, None::<&str>, [("key", id)]] });
        Mill::new(ctx, "second", args);
        Ok(())
    });
    let second = deployment.resource("second");
    let expected = json!({
        "model": "smock", "sails": 4, "speed": 0.5, "label": "north",
        "owners": ["ann", "first-id", "bob"],
        "tags": { "from": "first-id", "kind": "post" },
        "runnerStone": { "grit": 5_000_000_000_i64, "face": "flat" },
        "extra": { "nested": [1, true, null, { "key": "first-id" }] },
    });
    assert_eq!(second.inputs.to_json(), expected);
    assert_eq!(second.version.as_deref(), Some("1.2.3"));
}

#[test]
fn an_absent_output_in_a_required_place_names_both_ends() {
    let failure = refuse(Mock::new(), |ctx| {
        let first = Mill::new(ctx, "first", MillArgs::new());
        Mill::new(ctx, "second", MillArgs::new().add_spares(|stone| stone.grit(first.runner().grit())));
        Mill::new(ctx, "third", MillArgs::new().owners([first.label()]));
        Ok(())
    });
    assert_mentions(&failure, &["\"second\": property `spares[0].grit`", "\"first\".runnerStone.grit is absent"]);
    assert_mentions(&failure, &["\"third\": property `owners[0]`"]);
}

#[test]
fn items_are_added_to_a_list_that_is_an_output() {
    let deployment = deploy(|ctx| {
        let first = Mill::new(ctx, "first", MillArgs::new().add_spares(|stone| stone.grit(1)));
        Mill::new(ctx, "second", MillArgs::new().spares(first.spares()).add_spares(|stone| stone.grit(2)));
        Ok(())
    });
    let second = deployment.resource("second");
    assert_eq!(
        second.inputs["spares"].to_json(),
        json!([{ "grit": 1, "face": "flat" }, { "grit": 2, "face": "flat" }])
    );
    assert_eq!(names(&second.dependencies), ["first"]);
}

#[test]
fn a_broken_field_fails_only_what_reads_it() {
    let mock =
        || Mock::new().on_resource(|_| Ok(Value::new(json!({ "spares": [{ "grit": 7 }, { "grit": "coarse" }] }))));
    let projected = mock().run(|ctx| {
        ctx.export("grit", Mill::new(ctx, "mill", MillArgs::new()).spares().at(0).grit().map(|grit| grit + 1));
        Ok(())
    });
    assert_eq!(projected.unwrap().exports["grit"], 8);

    let failure = refuse(mock(), |ctx| {
        Mill::new(ctx, "mill", MillArgs::new()).spares().map(|stones| stones.len());
        Ok(())
    });
    assert_mentions(failure, &["\"mill\".spares: property `[1].grit`: expected an integer, found a string"]);
}

#[test]
fn defaults_come_from_the_caller_then_the_environment_then_the_schema() {
    let sails = |mock: Mock, given: Option<i64>| {
        let deployment = mock.run(|ctx| {
            Mill::new(ctx, "mill", MillArgs::new().sails(given));
            Ok(())
        });
        deployment.map(|deployment| deployment.resource("mill").inputs["sails"].clone())
    };
    assert_eq!(sails(Mock::new().env("SAILS", "6"), Some(0)).unwrap(), 0);
    assert_eq!(sails(Mock::new().env("MILL_SAILS", "").env("SAILS", "6"), None).unwrap(), 6);
    assert_eq!(sails(Mock::new(), None).unwrap(), 4);
    let failure = sails(Mock::new().env("SAILS", "many"), None).unwrap_err();
    assert_mentions(failure, &["property `sails`", "SAILS: expected an integer"]);
}

#[test]
fn get_reads_without_defaults_and_keeps_secrets() {
    let deployment = deploy(|ctx| {
        ctx.export("id", Mill::get(ctx, "old", "mill-7", MillArgs::new().pin("1234")).id());
        Ok(())
    });
    let old = deployment.resource("old");
    assert!(old.read && old.import.is_none());
    assert_eq!(old.inputs, Value::new([("pin", secret("1234"))]));
    assert_eq!(deployment.exports["id"], "mill-7");
}

#[test]
fn a_reference_is_a_dependency_and_fetches_its_outputs() {
    let deployment = deploy(|ctx| {
        let first = Mill::new(ctx, "first", MillArgs::new().sails(8));
        let second = Mill::new(ctx, "second", MillArgs::new().neighbour(&first));
        ctx.export("typed", second.neighbour().map(|mill| mill.sails()));
        ctx.export("untyped", second.neighbour().cast::<Value>().get("sails"));
        Ok(())
    });
    let second = deployment.resource("second");
    assert_eq!(second.inputs["neighbour"].to_json()["id"], "first-id");
    assert_eq!(names(&second.property_dependencies["neighbour"]), ["first"]);
    assert_eq!(deployment.exports.to_json(), json!({ "typed": 8, "untyped": 8 }));
}

#[derive(Debug, PartialEq)]
enum Load {
    Whole(i64),
    Part(f64),
    Stone(Stone),
    Sack(Map<Value>),
    Bedstone(Stone),
}

#[test]
fn a_union_takes_the_tagged_member_or_the_best_fit() {
    let choose = |json| {
        let members = [
            Variant::new(Load::Whole),
            Variant::new(Load::Part),
            Variant::new(Load::Sack),
            Variant::new(Load::Stone),
            Variant::tagged("kind", "bed", Load::Bedstone),
        ];
        rt::choose(&Value::new(json), "Load", &members)
    };
    let stone: Stone = Value::new(json!({ "grit": 3 })).decode().unwrap();
    assert_eq!(choose(json!(2)).unwrap(), Load::Whole(2));
    assert_eq!(choose(json!(1.5)).unwrap(), Load::Part(1.5));
    assert_eq!(choose(json!({ "grit": 3 })).unwrap(), Load::Stone(stone.clone()));
    assert_eq!(choose(json!({ "grit": 3, "kind": "bed" })).unwrap(), Load::Bedstone(stone.clone()));
    assert!(matches!(choose(json!({ "grit": 3, "other": 1 })).unwrap(), Load::Sack(_)));
    assert!(matches!(choose(json!({ "makerMark": "m" })).unwrap(), Load::Sack(_)));
    assert_mentions(choose(json!(true)).unwrap_err(), &["expected a member of `Load`, found a boolean"]);
    assert_eq!(rt::tag(stone.encode(), "kind", "bed").to_json(), json!({ "grit": 3, "kind": "bed" }));
}
