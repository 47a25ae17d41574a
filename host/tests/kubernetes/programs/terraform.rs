//! A Deployment with blocks eight deep, some of them dynamic.

use terraform_kubernetes::deployment_v1::{SpecTemplateSpecContainerArgs, SpecTemplateSpecContainerPortArgs};
use terraform_kubernetes::terraform::{self, Variable};
use terraform_kubernetes::{DeploymentV1, DeploymentV1Args, NamespaceV1, NamespaceV1Args, SecretV1, SecretV1Args};

fn main() -> std::process::ExitCode {
    terraform::run("main.tf.json", |stack| {
        let namespace = NamespaceV1::new(stack, "own", NamespaceV1Args::new().with_metadata(|it| it.name("terraform")));
        let namespace = namespace.metadata().name();
        let secret = SecretV1Args::new().with_metadata(|it| it.name("database").namespace(namespace));
        let secret = SecretV1::new(stack, "database", secret.data([("password", "open-sesame")]));

        let ports = stack.variable("ports", Variable::<Vec<u16>>::new().default([80, 443]));
        let container = SpecTemplateSpecContainerArgs::new()
            .name("web")
            .image("nginx:1.27")
            .port(ports.map(|port| SpecTemplateSpecContainerPortArgs::new().container_port(port)))
            .with_resources(|resources| resources.limits([("memory", "64Mi")]))
            .with_liveness_probe(|probe| probe.with_http_get(|get| get.path("/${health}").port("80")))
            .add_env(|env| {
                env.name("PASSWORD").with_value_from(|from| {
                    from.with_secret_key_ref(|key| key.name(secret.metadata().name()).key("password"))
                })
            });
        let labels = [("app", "web")];
        let web =
            DeploymentV1Args::new().wait_for_rollout(false).with_metadata(|it| it.name("web").namespace(namespace));
        let web = web.with_spec(|spec| {
            spec.with_selector(|selector| selector.match_labels(labels)).with_template(|template| {
                template.with_metadata(|it| it.labels(labels)).with_spec(|pod| pod.container([container]))
            })
        });
        let web = DeploymentV1::new(stack, "web", web);
        stack.output("image", web.spec().template().spec().container().at(0).image());
        Ok(())
    })
}
