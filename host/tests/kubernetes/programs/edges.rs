//! Patches, reads, an import, a provider that a preview cannot configure, charts and what waits for them.

use pulumi_kubernetes::apiextensions::CustomResource;
use pulumi_kubernetes::core::v1::state::{ConfigMapState, SecretState};
use pulumi_kubernetes::core::v1::{ConfigMap, ConfigMapArgs, ConfigMapPatch, ConfigMapPatchArgs, Secret};
use pulumi_kubernetes::helm::v3::{Release, ReleaseArgs};
use pulumi_kubernetes::helm::v4::{Chart, ChartArgs};
use pulumi_kubernetes::pulumi::{self, InvokeOptions, ResourceOptions};
use pulumi_kubernetes::yaml::v2::{ConfigGroup, ConfigGroupArgs};
use pulumi_kubernetes::{Provider, ProviderArgs};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        let named = |name: &str| ConfigMapArgs::new().with_metadata(|it| it.namespace("edges").name(name));
        let patch = ConfigMapPatchArgs::new().with_metadata(|it| it.namespace("edges").name("theirs"));
        ConfigMapPatch::new(ctx, "patch", patch.data([("b", "2")]));
        let import = ResourceOptions::new().import("edges/adopted");
        ConfigMap::new_with(ctx, "adopted", named("adopted").data([("a", "1")]), import);

        let theirs = ConfigMap::get(ctx, "theirs", "edges/theirs", ConfigMapState::new());
        ctx.export("token", Secret::get(ctx, "theirs", "edges/theirs", SecretState::new()).data().get("token"));
        let kind = [("apiVersion", "v1"), ("kind", "ConfigMap")];
        let exists = |id| ctx.exists::<CustomResource>(id, kind, InvokeOptions::new());
        ctx.export("exist", ["edges/theirs", "edges/nobodys"].map(exists));

        // As with a new cluster, the kubeconfig is known only once a resource has been created.
        let created = ConfigMap::new(ctx, "first", named("first")).id();
        let kubeconfig = ctx.config().require::<String>("kubeconfig")?;
        let kubeconfig = created.map(|_| kubeconfig);
        let late = Provider::new(ctx, "late", ProviderArgs::new().kubeconfig(kubeconfig).namespace("edges"));
        let args = ConfigMapArgs::new().with_metadata(|it| it.name("behind-late"));
        let args = args.data([("read", theirs.data().get("a").unwrap())]);
        ConfigMap::new_with(ctx, "behind-late", args, ResourceOptions::new().provider(&late));

        let chart = Chart::new(ctx, "settings", ChartArgs::new().chart("./chart").namespace("edges"));
        let children = chart.resources().unwrap().map(|children| children.len().to_string());
        let args = named("after-chart").data([("children", children)]);
        ConfigMap::new_with(ctx, "after-chart", args, ResourceOptions::new().depends_on(&chart));
        let options = ResourceOptions::new().depends_on(chart.resources());
        ConfigMap::new_with(ctx, "after-children", named("after-children"), options);

        let release = ReleaseArgs::new().chart("./chart").namespace("edges").name("released");
        Release::new(ctx, "released", release.values([("greeting", "Hi")]));
        let manifest =
            "{ apiVersion: v1, kind: ConfigMap, metadata: { name: listed, namespace: edges }, data: { c: d } }";
        ConfigGroup::new(ctx, "manifests", ConfigGroupArgs::new().yaml(manifest));
        Ok(())
    })
}
