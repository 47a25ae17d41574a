//! The resource that stands for any Kubernetes object.

use pulumi::mock::Mock;
use pulumi::rt::{self, Holds, IntoValue};
use pulumi::{Context, IntoInput, Map, ResourceOptions, Value, map};

use crate::{assert_mentions, deploy, options, refuse, secret, thing};

static PACKAGE: rt::Package =
    rt::Package { name: "kubernetes", version: Some("4.24.0"), download_url: None, parameterization: None };

static PATCH: rt::ResourceSpec = rt::ResourceSpec {
    token_suffix: Some("Patch"),
    ..rt::ResourceSpec::new(&PACKAGE, "kubernetes:apiextensions.k8s.io:CustomResourcePatch", rt::Kind::Custom)
};

fn patch(ctx: &Context, version: impl IntoValue, others: impl IntoInput<Map<Value>>, options: ResourceOptions) {
    let inputs = rt::set(rt::set(rt::Props::<()>::new(), "apiVersion", version), "kind", "Widget");
    let shape = || -> rt::Shape { &[("kind", "kind", Holds::Scalar)] };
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
fn what_would_be_lost_is_refused() {
    type Mistake = fn(&Context);
    let mistakes: [(Mistake, &str); 4] = [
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
