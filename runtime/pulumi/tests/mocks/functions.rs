//! Functions, methods and remote components.

use pulumi::mock::Mock;
use pulumi::{InvokeOptions, Value, map};

use crate::sdk::{Mill, MillArgs, get_stone, get_stone_blocking};
use crate::{GROUP, THING, names, options, provider, secret, thing};

fn quarry() -> Mock {
    Mock::new().on_invoke(|_| Ok(Value::new([("grit", 9)])))
}

#[test]
fn a_result_depends_on_what_its_call_did() {
    let deployment = quarry().run(|ctx| {
        let [a, b] = ["a", "b"].map(|name| thing(ctx, name, map! {}));
        let stone =
            get_stone(ctx, MillArgs::new().label(a.id()), InvokeOptions::new().depends_on(&b).version("v2.0.0"));
        thing(ctx, "user", map! { "grit" => stone.grit() });
        Ok(())
    });
    let deployment = deployment.unwrap();
    let (call, user) = (&deployment.invocations[0], deployment.resource("user"));
    assert_eq!((&call.arguments, call.version.as_deref()), (&Value::new([("label", "a-id")]), Some("2.0.0")));
    assert_eq!((names(&call.dependencies), names(&user.dependencies)), (vec!["a", "b"], vec!["a", "b"]));
    assert_eq!(user.inputs["grit"], 9);
}

#[test]
fn a_function_is_not_called_with_an_unknown_or_before_its_dependencies() {
    for mock in [quarry(), quarry().features(["secrets"])] {
        let deployment = mock.preview(true).run(|ctx| {
            let new = thing(ctx, "new", map! { "label" => "known" });
            let unknown = MillArgs::new().owners([pulumi::Output::<String>::unknown()]);
            let after = |resource| InvokeOptions::new().depends_on(resource);
            ctx.export("unknown", get_stone(ctx, unknown, InvokeOptions::new()));
            ctx.export("early", get_stone(ctx, MillArgs::new(), after(&new)));
            ctx.export(
                "echo",
                get_stone(ctx, MillArgs::new().label(new.output::<String>("label")), InvokeOptions::new()),
            );
            ctx.export("exists", ctx.exists::<Mill>("id", map! {}, after(&new)));
            Ok(())
        });
        let deployment = deployment.unwrap();
        assert!(deployment.invocations.is_empty());
        assert_eq!(deployment.exports.as_map().unwrap().values().collect::<Vec<_>>(), [&Value::Unknown; 4]);
    }
}

#[test]
fn a_preview_calls_a_function_whose_dependencies_exist_and_whose_provider_is_configured() {
    let deployment = quarry().preview(true).run(|ctx| {
        let old = ctx.read(THING, "old", "id", map! {}, options());
        for (name, region) in [("known", Value::new("north")), ("unknown", Value::Unknown)] {
            let provider = ctx.register("pulumi:providers:mill", name, [("region", region)], options());
            let options = InvokeOptions::new().depends_on(&old).provider(provider);
            ctx.export(name, get_stone(ctx, MillArgs::new(), options).grit());
        }
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports, Value::new(map! { "known" => 9, "unknown" => Value::Unknown }));
}

#[test]
fn the_blocking_form_leaves_its_error_to_the_caller() {
    quarry().run(|ctx| get_stone_blocking(ctx, MillArgs::new()).map(|stone| assert_eq!(stone.grit, 9))).unwrap();
    let handled = Mock::new().run(|ctx| {
        ctx.export("found", get_stone_blocking(ctx, MillArgs::new()).is_ok());
        Ok(())
    });
    assert_eq!(handled.unwrap().exports["found"], false);
}

#[test]
fn a_method_goes_to_its_receivers_provider_even_with_unknowns() {
    let deployment = quarry().run(|ctx| {
        let mill = Mill::new_with(ctx, "mill", MillArgs::new(), options().provider(provider(ctx, "mill", "north")));
        ctx.export("weight", mill.weigh(ctx, MillArgs::new().label(pulumi::Output::<String>::unknown())));
        Ok(())
    });
    let deployment = deployment.unwrap();
    let (call, mill) = (&deployment.invocations[0], deployment.resource("mill"));
    assert_eq!((&call.provider, &call.version), (&mill.provider, &mill.version));
    assert_eq!(call.arguments["__self__"].to_json()["urn"], mill.urn.as_str());
    assert!(call.arguments["label"].is_unknown());
    assert_eq!(deployment.exports["weight"], 9);
}

#[test]
fn a_remote_component_depends_on_outputs_but_not_on_references() {
    let deployment = Mock::new().run(|ctx| {
        let [a, b] = ["a", "b"].map(|name| thing(ctx, name, map! {}));
        ctx.register_remote(GROUP, "remote", map! { "id" => pulumi::secret(a.id()), "whole" => b }, options());
        Ok(())
    });
    let deployment = deployment.unwrap();
    let remote = deployment.resource("remote");
    assert!(remote.remote && !remote.custom);
    assert_eq!((&remote.inputs["id"], names(&remote.dependencies)), (&secret("a-id"), vec!["a"]));
}

#[test]
fn a_resource_exists_if_its_provider_finds_it() {
    let mock =
        Mock::new().on_resource(|it| if it.id.as_deref() == Some("here") { Ok(Value::Null) } else { Err("".into()) });
    let deployment = mock.run(|ctx| {
        for id in ["here", "gone"] {
            ctx.export(id, ctx.exists::<Mill>(id, map! {}, InvokeOptions::new()));
        }
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports, Value::new([("here", true), ("gone", false)]));
}
