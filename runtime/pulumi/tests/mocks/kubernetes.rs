//! The resource that stands for any Kubernetes object.

use pulumi::mock::Mock;
use pulumi::rt::{self, Holds, IntoValue};
use pulumi::{Context, IntoInput, InvokeOptions, Map, Resource, ResourceOptions, Value, map};

use crate::{assert_mentions, deploy, options, refuse, secret, thing};

static PACKAGE: rt::Package =
    rt::Package { name: "kubernetes", version: Some("4.24.0"), download_url: None, parameterization: None };

static PATCH: rt::ResourceSpec = rt::ResourceSpec {
    token_suffix: Some("Patch"),
    ..rt::ResourceSpec::new(&PACKAGE, "kubernetes:apiextensions.k8s.io:CustomResourcePatch", rt::Kind::Custom)
};

struct Patch;

impl rt::TypedResource for Patch {
    const SPEC: &'static rt::ResourceSpec = &PATCH;

    fn wrap(_: Resource) -> Self {
        Self
    }
}

fn patch(ctx: &Context, version: impl IntoValue, others: impl IntoInput<Map<Value>>, options: ResourceOptions) {
    let inputs = rt::set(rt::set(rt::Props::<()>::new(), "apiVersion", version), "kind", "Widget");
    let shape = || -> rt::Shape { &[("apiVersion", "api_version", Holds::Scalar)] };
    rt::register(ctx, &PATCH, shape, "widget", rt::set(inputs, "others", others), options);
}

#[test]
fn it_has_the_token_of_its_kind_and_the_pinned_version() {
    for (version, token) in [("example.com/v1", "example.com/v1:WidgetPatch"), ("v1", "core/v1:WidgetPatch")] {
        let deployment = deploy(|ctx| {
            patch(ctx, version, map! { "data" => pulumi::secret("key") }, options().ignore_changes(["data.x"]));
            Ok(())
        });
        let widget = deployment.resource("widget");
        assert_eq!(widget.token, format!("kubernetes:{token}"));
        assert_eq!(widget.version.as_deref(), Some("4.24.0"));
        assert_eq!(widget.inputs.as_map().unwrap().keys().collect::<Vec<_>>(), ["apiVersion", "data", "kind"]);
        assert_eq!(widget.inputs["data"], secret("key"));
        assert_eq!(widget.ignore_changes, ["data.x"]);
    }
}

#[test]
fn the_mock_and_transforms_know_it_by_the_type_that_the_program_declared() {
    let deployment = Mock::new().outputs_of::<Patch>("widget", map! { "status" => "ready" }).run(|ctx| {
        ctx.transform_resources(|resource| {
            resource.ignore_changes.push("api_version".to_owned());
            Ok(())
        })?;
        let inputs = map! { "apiVersion" => "v1", "kind" => "Service" };
        ctx.register("kubernetes:core/v1:ServicePatch", "widget", inputs, options());
        patch(ctx, "example.com/v1", map! {}, options());
        Ok(())
    });
    let deployment = deployment.unwrap();
    let widget = deployment.resource_of::<Patch>("widget");
    assert_eq!(widget.token, "kubernetes:example.com/v1:WidgetPatch");
    assert_eq!(widget.ignore_changes, ["apiVersion"]);
    let ready = deployment.resources.iter().filter(|resource| resource.outputs["status"] == "ready");
    assert_eq!(ready.collect::<Vec<_>>(), [widget]);
}

#[test]
fn whether_it_exists_is_asked_of_its_kind() {
    let is_widget = |token: &str| token == "kubernetes:example.com/v1:Widget";
    let mock = Mock::new().on_resource(move |it| if is_widget(&it.token) { Ok(Value::Null) } else { Err("".into()) });
    let deployment = mock.run(|ctx| {
        for kind in ["Widget", "Gadget"] {
            let state = map! { "apiVersion" => "example.com/v1", "kind" => kind };
            ctx.export(kind, ctx.exists::<Patch>("default/one", state, InvokeOptions::new()));
        }
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports, Value::new([("Widget", true), ("Gadget", false)]));
}

#[test]
fn what_would_be_lost_or_leaked_is_refused() {
    type Mistake = fn(&Context);
    let mistakes: [(Mistake, &str); 6] = [
        (|ctx| _ = ctx.exists::<Patch>("default/one", map! {}, InvokeOptions::new()), "must be plain text"),
        (
            |ctx| {
                pulumi::secret("hunter2").apply(ctx, |ctx, key| {
                    patch(ctx, "v1", map! { key => 1 }, options());
                    Ok(())
                });
            },
            "the name `[secret]` holds a secret",
        ),
        (|ctx| patch(ctx, thing(ctx, "a", map! {}).id(), map! {}, options()), "must be plain text"),
        (
            |ctx| patch(ctx, "v1", thing(ctx, "a", map! {}).id().cast::<Map<Value>>(), options()),
            "must be a map that is known now",
        ),
        (|ctx| patch(ctx, "v1", map! { "kind" => "Gadget" }, options()), "`kind` is set twice"),
        (|ctx| patch(ctx, "v1", map! { "data" => 1 }, options().ignore_changes(["date"])), "no property `date`"),
    ];
    for (mistake, message) in mistakes {
        let program = |ctx: &Context| {
            mistake(ctx);
            Ok(())
        };
        assert_mentions(refuse(Mock::new(), program), &[message]);
    }
}
