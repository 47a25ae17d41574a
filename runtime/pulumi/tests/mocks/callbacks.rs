//! Transforms, and the registration of hooks. The tests of the language host see hooks run.

use pulumi::callbacks::HookOptions;
use pulumi::mock::Mock;
use pulumi::serde_json::json;
use pulumi::{InvokeOptions, Value, map};

use crate::sdk::{Mill, MillArgs};
use crate::{GROUP, THING, assert_mentions, deploy, options, refuse, secret, thing, thing_with};

#[test]
fn transforms_apply_from_the_resource_outwards_and_keep_other_options() {
    let stamp = |mark: &'static str| {
        move |resource: &mut pulumi::callbacks::ResourceTransform| {
            let trail = resource.inputs.get("trail").and_then(Value::as_str).unwrap_or_default();
            resource.inputs.insert("trail".to_owned(), Value::new(format!("{trail}/{mark}")));
            resource.protect = Some(resource.custom);
            Ok(())
        }
    };
    let deployment = deploy(|ctx| {
        ctx.transform_resources(stamp("stack"))?;
        ctx.component(GROUP, "group", options().transform(stamp("group")), |ctx| {
            let given = options().transform(stamp("own")).import("found").create_timeout("5m").ignore_changes(["a"]);
            Ok(ctx.register(THING, "inside", map! { "key" => secret("k") }, given))
        })?;
        thing(ctx, "outside", map! {});
        Ok(())
    });
    let inside = deployment.resource("inside");
    assert_eq!(inside.inputs, Value::new(map! { "trail" => "/own/group/stack", "key" => secret("k") }));
    assert_eq!((inside.protect, inside.import.as_deref()), (Some(true), Some("found")));
    assert_eq!((inside.timeouts.len(), inside.ignore_changes.len()), (1, 1));
    assert_eq!(deployment.resource("outside").inputs["trail"], "/stack");
}

#[test]
fn a_transform_may_add_paths_in_rusts_spelling() {
    let deployment = deploy(|ctx| {
        ctx.transform_resources(|resource| {
            resource.ignore_changes.extend(["runner.maker_mark", "other"].map(String::from));
            resource.additional_secret_outputs.push("runner".to_owned());
            Ok(())
        })?;
        Mill::new(ctx, "mill", MillArgs::new());
        Ok(())
    });
    assert_eq!(deployment.resource("mill").ignore_changes, ["runnerStone.makerMark", "other"]);
    assert_eq!(deployment.resource("mill").additional_secret_outputs, ["pin", "runnerStone"]);
}

#[test]
fn a_transform_that_panics_fails_its_resource() {
    let failure = refuse(Mock::new(), |ctx| {
        thing_with(ctx, "thing", options().transform(|_| panic!("jammed")));
        Ok(())
    });
    assert_mentions(&failure, &["\"thing\"", "jammed"]);
    assert!(failure.deployment.resources.is_empty());
}

#[test]
fn function_calls_are_transformed() {
    let deployment = Mock::new().on_invoke(|call| Ok(call.arguments.clone())).run(|ctx| {
        ctx.transform_invokes(|call| {
            call.arguments.insert("added".to_owned(), Value::new(true));
            Ok(())
        })?;
        ctx.export("echo", ctx.invoke("test:index:echo", map! { "given" => 1 }, InvokeOptions::new().version("1.0.0")));
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_eq!(deployment.exports["echo"].to_json(), json!({ "added": true, "given": 1 }));
    assert_eq!(deployment.invocations[0].version.as_deref(), Some("1.0.0"));
}

#[test]
fn hooks_are_bound_by_name_and_need_an_engine_that_has_them() {
    let program = |ctx: &pulumi::Context| {
        let (audit, retry) =
            (ctx.hook("audit", HookOptions::new(), |_| Ok(()))?, ctx.error_hook("retry", |_| Ok(true))?);
        thing_with(ctx, "thing", options().after_create(&audit).before_delete(&audit).on_error(&retry));
        Ok(())
    };
    let hooks = Value::new(deploy(program).resource("thing").hooks.clone());
    assert_eq!(
        hooks.to_json(),
        json!({ "after_create": ["audit"], "before_delete": ["audit"], "on_error": ["retry"] })
    );
    assert_mentions(refuse(Mock::new().features(["secrets"]), program), &["does not support resource hooks"]);
}
