//! Pulumi's native provider and Terraform's, on a real Kubernetes API server. The tests share one cluster and one build.
#![cfg(target_os = "linux")]

mod example;
#[allow(dead_code, reason = "the engine tests use the rest")]
#[path = "../engine/project.rs"]
mod project;
mod setting;

use serde_json::json;

use crate::project::{assert_contains, succeed};
use crate::setting::Setting;

/// What the engine writes for a string that a preview does not know.
const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

#[test]
#[ignore = "deploys to a real API server"]
fn patches_reads_a_late_provider_and_the_children_of_a_chart_work() {
    let Some(setting) = Setting::get() else { return };
    let project = setting.project("edges", &setting.runtime("edges"));
    let cluster = &setting.cluster;
    cluster.kubectl(&["create", "namespace", "edges"]);
    cluster.kubectl(&["-nedges", "create", "configmap", "theirs", "--from-literal=a=1"]);
    cluster.kubectl(&["-nedges", "create", "configmap", "adopted", "--from-literal=a=1"]);
    cluster.kubectl(&["-nedges", "create", "secret", "generic", "theirs", "--from-literal=token=open-sesame"]);
    let data = |name: &str| setting.object("edges", &format!("configmap/{name}"))["data"].clone();
    succeed(project.cli("config set --plaintext kubeconfig --").arg(cluster.kubeconfig()));

    let preview = project.json("preview --json");
    let step = |name: &str| {
        let mut steps = preview["steps"].as_array().unwrap().iter();
        steps.find(|step| step["urn"].as_str().unwrap().ends_with(name)).unwrap_or_else(|| panic!("no {name}"))
    };
    assert_eq!(step("::late")["newState"]["inputs"]["kubeconfig"], UNKNOWN);
    assert_eq!(step("::behind-late")["op"], "create");
    assert_eq!(step("::adopted")["op"], "import");
    assert_eq!(data("theirs"), json!({ "a": "1" }));

    assert!(!project.up().contains("b3Blbi1zZXNhbWU"));
    assert_eq!(data("theirs"), json!({ "a": "1", "b": "2" }));
    assert_eq!(data("behind-late"), json!({ "read": "1" }));
    assert_eq!(data("after-chart"), json!({ "children": "2" }));
    assert_eq!([data("released"), data("listed")], [json!({ "GREETING": "Hi" }), json!({ "c": "d" })]);
    assert_eq!(project.json("stack output --json")["token"], "[secret]");
    assert_eq!(project.outputs(), json!({ "token": "b3Blbi1zZXNhbWU=", "exist": [true, false] }));
    let resources = project.resources();
    let after = resources.iter().find(|(urn, _)| urn.ends_with("::after-children")).unwrap().1;
    let written_at =
        |name: &str| setting.object("edges", name)["metadata"]["resourceVersion"].as_str()?.parse::<u64>().ok();
    for kind in ["ConfigMap", "ServiceAccount"] {
        assert_contains(&after["dependencies"].to_string(), &format!("Chart$kubernetes:core/v1:{kind}::"));
        assert!(written_at(&format!("{kind}/settings")).unwrap() < written_at("configmap/after-chart").unwrap());
    }
    project.pulumi("preview --diff --expect-no-changes");

    project.pulumi("destroy --yes --skip-preview");
    assert_eq!(
        cluster.kubectl(&["-nedges", "get", "configmaps,secrets", "-oname"]),
        "configmap/theirs\nsecret/theirs\n"
    );
    assert_eq!(data("theirs"), json!({ "a": "1" }));
}

#[test]
#[ignore = "deploys to a real API server"]
fn terraform_applies_nested_blocks_and_plans_no_change() {
    let Some(setting) = Setting::get() else { return };
    let project = setting.shop.beside("terraform");
    let tofu = |arguments: &str| succeed(project.command("tofu").args(arguments.split(' ')).arg("-no-color"));
    succeed(&mut project.command(setting.program("terraform")));
    assert!(!project.read("main.tf.json").contains("open-sesame"));
    tofu("init");
    tofu("apply -auto-approve");

    let container = setting.object("terraform", "deployment/web")["spec"]["template"]["spec"]["containers"][0].take();
    let port = |number| json!({ "containerPort": number, "protocol": "TCP" });
    assert_eq!(container["ports"], json!([port(80), port(443)]));
    assert_eq!(container["env"][0]["valueFrom"]["secretKeyRef"]["name"], "database");
    assert_eq!(container["livenessProbe"]["httpGet"]["path"], "/${health}");
    assert_eq!(tofu("output -raw image"), "nginx:1.27");
    assert_contains(&tofu("plan -detailed-exitcode"), "No changes.");
}
