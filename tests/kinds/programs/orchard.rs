//! Custom resources, typed and untyped. `STEP` says how far the program has come.

use pulumi_kubernetes::apiextensions::state::CustomResourceState;
use pulumi_kubernetes::apiextensions::{
    CustomResource, CustomResourceArgs, CustomResourcePatch, CustomResourcePatchArgs,
};
use pulumi_kubernetes::meta::v1::ObjectMetaArgs;
use pulumi_orchard::orchard::v1::state::TreeState;
use pulumi_orchard::orchard::{v1, v1beta1};
use pulumi_orchard::pulumi::{self, Context, ResourceOptions, map};

const ORCHARD: &str = "orchard.example.com/v1";

fn named(name: &str) -> ObjectMetaArgs {
    ObjectMetaArgs::new().name(name)
}

#[allow(deprecated)]
fn first(ctx: &Context) {
    let args =
        v1beta1::TreeArgs::new().metadata(named("moved")).with_spec(|spec| spec.fruit(v1beta1::TreeSpecFruit::Pear));
    v1beta1::Tree::new(ctx, "moved", args);
    let args = CustomResourceArgs::new().api_version(ORCHARD).kind("Tree").metadata(named("typed"));
    CustomResource::new(ctx, "typed", args.spec(map! { "fruit" => "Apple" }));
}

/// The same two objects: one in its newer version, and one with its types.
fn second(ctx: &Context) {
    // One type has both names.
    let worker: v1::TreeSpecPrunerArgs = v1::TreeSpecPickersArgs::new().name("robot");
    let spec = v1::TreeSpecArgs::new().fruit(v1::TreeSpecFruit::Pear).water(3).combination("swordfish");
    let args = v1::TreeArgs::new().metadata(named("moved")).spec(spec.pickers([worker.clone()]).pruner(worker));
    let moved = v1::Tree::new(ctx, "moved", args);
    ctx.export("height", moved.spec().height());
    v1::Tree::new(
        ctx,
        "typed",
        v1::TreeArgs::new().metadata(named("typed")).with_spec(|spec| spec.fruit(v1::TreeSpecFruit::Apple)),
    );
}

/// Reads and patches the object `wild`, which is not the stack's.
fn third(ctx: &Context) {
    let args = CustomResourcePatchArgs::new().api_version(ORCHARD).kind("Tree").metadata(named("wild"));
    let patch = CustomResourcePatch::new(ctx, "patch", args.spec(map! { "fenced" => true }));
    let after = ResourceOptions::new().depends_on(&patch);
    let typed = v1::Tree::get_with(ctx, "read", "default/wild", TreeState::new(), after);
    ctx.export("fruit", typed.spec().fruit().map(|fruit| fruit == v1::TreeSpecFruit::CrabApple));
    let state = CustomResourceState::new().api_version(ORCHARD).kind("Tree");
    ctx.export("untyped", CustomResource::get(ctx, "read-untyped", "default/wild", state).spec());
    let args = CustomResourceArgs::new().api_version("orchard.old.example.com/v1").kind("Shed").metadata(named("shed"));
    CustomResource::new(ctx, "shed", args.others(map! { "paint" => patch.id() }));
}

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        match std::env::var("STEP")?.as_str() {
            "first" => first(ctx),
            _ => [second, third].into_iter().for_each(|part| part(ctx)),
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use pulumi::mock::{Deployment, Mock};
    use serde_json::json;

    use super::*;

    fn run(part: fn(&Context)) -> Deployment {
        let program = |ctx: &Context| -> pulumi::Result<()> {
            part(ctx);
            Ok(())
        };
        Mock::new().outputs_of::<v1::Tree>("read", json!({ "spec": { "fruit": "pear" } })).run(program).unwrap()
    }

    #[test]
    fn a_typed_object_is_sent_without_the_servers_defaults() {
        let deployment = run(second);
        let (typed, moved) = (deployment.resource("typed"), deployment.resource("moved"));
        assert_eq!(
            (typed.token.as_str(), typed.version.as_deref()),
            ("kubernetes:orchard.example.com/v1:Tree", Some("4.24.0"))
        );
        let sent = json!({ "apiVersion": ORCHARD, "kind": "Tree", "metadata": { "name": "typed" }, "spec": { "fruit": "Apple" } });
        assert_eq!(typed.inputs, pulumi::Value::from(sent));
        assert_eq!(moved.inputs["spec"]["pruner"], pulumi::Value::from(json!({ "name": "robot" })));
        assert!(!format!("{:?}", moved.inputs).contains("swordfish"));
    }

    #[test]
    fn an_untyped_object_is_registered_as_its_typed_form_is() {
        let (untyped, typed) = (run(first), run(second));
        let [untyped, typed] = [&untyped, &typed].map(|deployment| deployment.resource("typed"));
        assert_eq!((&untyped.token, &untyped.version, &untyped.inputs), (&typed.token, &typed.version, &typed.inputs));
    }

    #[test]
    fn a_patch_has_its_own_type_and_other_properties_go_to_the_top() {
        let deployment = run(third);
        let patch = deployment.resource("patch");
        assert_eq!(
            (patch.token.as_str(), patch.version.as_deref()),
            ("kubernetes:orchard.example.com/v1:TreePatch", Some("4.24.0"))
        );
        let shed = &deployment.resource("shed").inputs;
        assert_eq!((shed["paint"].as_str(), &shed["others"]), (patch.id.as_deref(), &pulumi::Value::Null));
    }
}
