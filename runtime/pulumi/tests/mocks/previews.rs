//! Previews of resources whose outputs are partly unknown, or absent.

use pulumi::mock::{Deployment, Mock, Severity};
use pulumi::serde_json::json;
use pulumi::{Context, Output, Result, Value, list, map};

use crate::sdk::{Mill, MillArgs};
use crate::{assert_mentions, refuse, secret, thing};

/// Previews a program whose resources all have these outputs. With an `id` among them, they exist already.
fn preview(outputs: Value, program: impl FnOnce(&Context) -> Result<()>) -> Deployment {
    Mock::new().preview(true).on_resource(move |_| Ok(outputs.clone())).run(program).unwrap()
}

fn mill(ctx: &Context) -> Mill {
    Mill::new(ctx, "mill", MillArgs::new())
}

#[test]
fn an_unknown_member_does_not_hide_the_known_ones() {
    let stone = || Value::new(map! { "grit" => 3, "face" => Value::Unknown });
    let outputs = Value::new(map! { "runnerStone" => stone(), "spares" => list![stone(), Value::Unknown] });
    let deployment = preview(outputs, |ctx| {
        let mill = mill(ctx);
        let known = list![
            mill.runner().grit(),
            mill.runner().unwrap().grit(),
            mill.runner().unwrap_or(Value::Null).grit(),
            mill.spares().at(0).grit().map(|grit| grit),
            Output::<Value>::new(map! { "grit" => 3, "id" => mill.id() }).get("grit"),
        ];
        ctx.export("known", known);
        let unknown = list![
            mill.spares().at(1).grit(),
            mill.runner().cast::<Value>().get("face"),
            mill.runner().map(|_| "a closure needs the whole"),
            pulumi::to_json(mill.runner()),
            pulumi::format!("{}", mill.runner()),
        ];
        ctx.export("unknown", unknown);
        Mill::new(ctx, "next", MillArgs::new().spares(mill.spares()).add_spares(|stone| stone.grit(4)));
        Ok(())
    });
    assert_eq!(deployment.exports["known"], Value::new([3; 5]));
    assert_eq!(deployment.exports["unknown"], Value::List(vec![Value::Unknown; 5]));
    let added = map! { "grit" => 4, "face" => "flat" };
    assert_eq!(deployment.resource("next").inputs["spares"], Value::new(list![stone(), Value::Unknown, added]));
}

#[test]
fn a_known_member_beside_an_unknown_one_stays_secret() {
    let stone = map! { "makerMark" => "hush", "grit" => Value::Unknown };
    let deployment = preview(Value::new(map! { "runnerStone" => stone }), |ctx| {
        ctx.export("mark", mill(ctx).runner().maker_mark());
        Ok(())
    });
    assert_eq!(deployment.exports["mark"], secret("hush"));
}

/// What a program may do with an absent output, in a preview as in an update.
fn handle_absence(ctx: &Context) -> Result<()> {
    let mill = mill(ctx);
    let inputs = map! {
        "fallback" => mill.label().unwrap_or("none"),
        "closure" => mill.label().map(|label| label.is_none()),
        "joined" => mill.label().zip(1).map(|(label, _)| label.is_none()),
        "nested" => mill.runner().grit().unwrap_or(0),
        "leftOut" => mill.label(),
    };
    thing(ctx, "next", inputs);
    Ok(())
}

#[test]
fn an_output_that_an_existing_resource_lacks_is_absent_as_in_the_update() {
    let previewed = preview(json!({ "id": "mill-id" }).into(), handle_absence);
    let updated = Mock::new().run(handle_absence).unwrap();
    assert_eq!(previewed.resource("next").inputs, updated.resource("next").inputs);
}

#[test]
fn an_output_that_a_new_resource_lacks_is_unknown() {
    let previewed = preview(Value::Null, handle_absence);
    let inputs = previewed.resource("next").inputs.as_map().unwrap();
    assert!(inputs.len() == 5 && inputs.values().all(Value::is_unknown), "{inputs:?}");
}

#[test]
fn an_input_that_the_provider_does_not_return_is_its_output_as_in_the_update() {
    let deployment = preview(json!({ "id": "mill-id", "label": null }).into(), |ctx| {
        ctx.export("label", Mill::new(ctx, "mill", MillArgs::new().label("north")).label());
        Ok(())
    });
    assert_eq!(deployment.exports["label"], "north");
}

#[test]
fn a_preview_never_fails_for_what_the_update_may_fill_in() {
    let needs: [fn(&Context, &Mill) -> Output<Value>; 10] = [
        |_, mill| mill.label().unwrap().cast(),
        |_, mill| pulumi::format!("{}", mill.label()).cast(),
        |_, mill| mill.label().cast::<String>().map(|label| label).cast(),
        |_, mill| mill.label().map(|label| label.unwrap()).cast(),
        |_, mill| mill.label().map(|label| label).unwrap().cast(),
        |_, mill| mill.label().zip(1).try_map(|(label, _)| Ok(label.ok_or("no label")?)).cast(),
        |ctx, mill| mill.label().apply(ctx, |_, label| Ok(label.ok_or("no label")?)).cast(),
        |_, mill| mill.spares().at(0).cast(),
        |_, mill| mill.runner().grit().unwrap().cast(),
        |_, mill| mill.runner().unwrap().map(|stone| 1 / stone.grit).cast(),
    ];
    let outputs = || Value::from(json!({ "id": "mill-id", "spares": [], "runnerStone": {} }));
    for (index, need) in needs.into_iter().enumerate() {
        let program = |ctx: &Context| {
            ctx.export("needed", need(ctx, &mill(ctx)));
            Ok(())
        };
        assert!(preview(outputs(), program).exports["needed"].is_unknown(), "{index}");
        refuse(Mock::new().on_resource(move |_| Ok(outputs())), program);
    }
}

#[test]
fn a_closure_that_fails_on_a_gap_is_a_warning_and_on_a_value_an_error() {
    let program = |ctx: &Context| {
        mill(ctx).label().try_map(|_| Err::<(), _>(pulumi::Error::new("too short")));
        Ok(())
    };
    let logs = preview(json!({ "id": "mill-id" }).into(), program).logs;
    assert!(logs[0].severity == Severity::Warning);
    assert_mentions(&logs[0].message, &["\"mill\".label", "too short"]);
    let mock = Mock::new().preview(true).on_resource(|_| Ok(json!({ "id": "mill-id", "label": "a" }).into()));
    assert_mentions(refuse(mock, program), &["too short"]);
}
