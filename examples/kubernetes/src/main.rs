//! A web application: its settings from a Helm chart, a Secret, a Deployment, a Service, and a route from a gateway.

use std::process::ExitCode;

use pulumi_gateway_api::gateway::v1::{HttpRoute, HttpRouteArgs};
use pulumi_kubernetes::apps::v1::{Deployment, DeploymentArgs, DeploymentSpecArgs};
use pulumi_kubernetes::core::v1::{
    ContainerArgs, Namespace, NamespaceArgs, PodSpecArgs, Secret, SecretArgs, Service, ServiceArgs,
};
use pulumi_kubernetes::helm::v4::{Chart, ChartArgs};
use pulumi_kubernetes::meta::v1::ObjectMetaArgs;
use pulumi_kubernetes::pulumi::{self, Context, ResourceOptions, Result};

#[cfg(test)]
mod tests;

const LABELS: [(&str, &str); 1] = [("app", "shop")];
const PORT: i64 = 80;

/// The name of the chart's release, which its account and its ConfigMap have too.
const SETTINGS: &str = "settings";

fn main() -> ExitCode {
    pulumi::run(program)
}

fn program(ctx: &Context) -> Result<()> {
    let config = ctx.config();
    let namespace = Namespace::new(ctx, "shop", NamespaceArgs::new()).metadata().name();
    let metadata = ObjectMetaArgs::new().namespace(&namespace).labels(LABELS);
    // Pulumi waits for pods to be ready, and a cluster with no node never runs one.
    let skip_await = config.get::<bool>("skipAwait")?.unwrap_or(false);
    let awaited = metadata.clone().annotations(skip_await.then_some([("pulumi.com/skipAwait", "true")]));

    let values = [("greeting", format!("Welcome to {}", ctx.stack()))];
    let chart = Chart::new(ctx, SETTINGS, ChartArgs::new().chart("./chart").namespace(&namespace).values(values));

    // It has no fixed name, so a new password makes a new Secret, and that rolls the pods.
    let password = [("PASSWORD", config.require_secret::<String>("password")?)];
    let secret = Secret::new(ctx, "database", SecretArgs::new().metadata(&metadata).string_data(password));

    let container = ContainerArgs::new()
        .name("web")
        .image("nginx:1.27")
        .add_ports(|port| port.name("http").container_port(PORT))
        .add_env_from(|from| from.with_config_map_ref(|map| map.name(SETTINGS)))
        .add_env_from(|from| from.with_secret_ref(|source| source.name(secret.metadata().name())));
    let pod = PodSpecArgs::new().service_account_name(SETTINGS).containers([container]);
    let spec = DeploymentSpecArgs::new()
        .replicas(config.get::<i64>("replicas")?.unwrap_or(2))
        .with_selector(|selector| selector.match_labels(LABELS))
        .with_template(|template| template.with_metadata(|pod| pod.labels(LABELS)).spec(pod));
    let after_chart = ResourceOptions::new().depends_on(&chart);
    Deployment::new_with(ctx, "web", DeploymentArgs::new().metadata(&awaited).spec(spec), after_chart);

    let service = ServiceArgs::new()
        .metadata(awaited)
        .with_spec(|spec| spec.selector(LABELS).add_ports(|port| port.port(PORT).target_port("http")));
    let service = Service::new(ctx, "web", service).metadata().name();

    if let Some(gateway) = config.get::<String>("gateway")? {
        let route = HttpRouteArgs::new().metadata(metadata).with_spec(|spec| {
            spec.add_parent_refs(|parent| parent.name(gateway).namespace("default"))
                .add_rules(|rule| rule.add_backend_refs(|backend| backend.name(&service).port(PORT)))
        });
        HttpRoute::new(ctx, "web", route);
    }

    ctx.export("namespace", namespace);
    ctx.export("service", service);
    Ok(())
}
