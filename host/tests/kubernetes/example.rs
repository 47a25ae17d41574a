//! `examples/kubernetes`, from its first deployment to its last.

use serde_json::{Value, json};

use crate::project::{Project, assert_contains, files, succeed};
use crate::setting::Setting;

/// Each password, and its Base64 without the padding.
const FIRST: [&str; 2] = ["first-password", "Zmlyc3QtcGFzc3dvcmQ"];
const SECOND: [&str; 2] = ["second-password", "c2Vjb25kLXBhc3N3b3Jk"];

/// The example needs Gateway API's definitions, which are in the corpus.
fn setting() -> Option<&'static Setting> {
    testkit::shared().and_then(|_| Setting::get())
}

fn configure(project: &Project, more: &str) {
    project.pulumi(&format!("config set-all --plaintext skipAwait=true --secret password={}{more}", FIRST[0]));
}

#[test]
#[ignore = "deploys to a real API server"]
fn it_deploys_updates_refreshes_imports_and_is_destroyed() {
    let Some(setting) = setting() else { return };
    let project = &setting.shop;
    assert_contains(&succeed(project.command("cargo").args(["test", "--bin", "shop"])), "3 passed");
    project.pulumi("stack init dev");
    configure(project, " --plaintext gateway=public");
    let mut printed = project.pulumi("up --yes --diff");
    let outputs = project.outputs();
    let (namespace, service) = (outputs["namespace"].as_str().unwrap(), outputs["service"].as_str().unwrap());
    let only = |kind: &str| {
        let items = setting.object(namespace, kind)["items"].take();
        assert_eq!(items.as_array().unwrap().len(), 1, "{kind}: {items}");
        items[0].clone()
    };
    assert_eq!(only("configmaps")["data"], json!({ "GREETING": "Welcome to dev" }));
    assert_contains(only("secrets")["data"]["PASSWORD"].as_str().unwrap(), FIRST[1]);
    assert_eq!(only("services")["spec"]["ports"][0]["targetPort"], "http");
    // The server has filled in the definition's defaults, which must not show as a change.
    let backend = json!({ "group": "", "kind": "Service", "name": service, "port": 80, "weight": 1 });
    assert_eq!(only("httproutes")["spec"]["rules"][0]["backendRefs"], json!([backend]));
    printed += &project.pulumi("preview --diff --expect-no-changes");

    project.pulumi(&format!("config set-all --plaintext replicas=3 --secret password={}", SECOND[0]));
    printed += &project.pulumi("up --yes --skip-preview --diff");
    let (secret, deployment) = (only("secrets"), only("deployments"));
    assert_eq!(secret["data"]["PASSWORD"], SECOND[1]);
    assert_eq!(deployment["spec"]["replicas"], 3);
    let container = &deployment["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(container["envFrom"][1]["secretRef"]["name"], secret["metadata"]["name"]);

    setting.cluster.kubectl(&["delete", "--namespace", namespace, "httproutes", "--all"]);
    printed += &project.pulumi("refresh --yes --skip-preview --diff");
    assert!(!project.resources().keys().any(|urn| urn.contains("HTTPRoute")));

    let metadata = &deployment["metadata"];
    import_again(setting, &format!("{namespace}/{}", metadata["name"].as_str().unwrap()));
    printed += &project.pulumi("up --yes --skip-preview --diff");
    assert_eq!(only("deployments")["metadata"]["uid"], metadata["uid"]);
    assert_eq!(only("httproutes")["spec"]["rules"][0]["backendRefs"], json!([backend]));

    printed += &project.pulumi("destroy --yes --skip-preview --diff");
    assert_eq!(setting.cluster.kubectl(&["get", "namespace", namespace, "--ignore-not-found"]), "");
    // The backend keeps the state after each of those steps.
    let mut texts = files(&project.sandbox.state().join(".pulumi/history/shop"));
    assert!(texts.values().any(|state| state.contains("stringData")));
    texts.extend([("the terminal".into(), printed), ("Pulumi.dev.yaml".into(), project.read("Pulumi.dev.yaml"))]);
    for (place, text) in texts {
        assert!(!FIRST.iter().chain(&SECOND).any(|secret| text.contains(secret)), "a password is in {place:?}");
    }
}

/// Forgets the Deployment and imports it. The code that `pulumi import` prints has to stand for it with no change.
fn import_again(setting: &Setting, id: &str) {
    let (project, token) = (&setting.shop, "kubernetes:apps/v1:Deployment");
    let urn = format!("urn:pulumi:dev::shop::{token}::web");
    project.pulumi(&format!("state delete --yes {urn}"));
    project.pulumi(&format!("import --yes --skip-preview --protect=false {token} web {id} --out imported.txt"));
    let run = format!("pulumi_kubernetes::pulumi::run(|ctx| {{ {} Ok(()) }})", project.read("imported.txt"));
    project.write("src/bin/imported.rs", &format!("fn main() -> std::process::ExitCode {{ {run} }}"));
    succeed(project.command("cargo").args(["build", "--bin", "imported"]));
    let own = project.read("Pulumi.yaml");
    project.write("Pulumi.yaml", &format!("name: shop\n{}", setting.runtime("imported")));
    project.pulumi(&format!("preview --diff --expect-no-changes --target {urn}"));
    project.write("Pulumi.yaml", &own);
}

#[test]
#[ignore = "deploys to a real API server"]
fn it_takes_over_a_stack_from_yaml() {
    let Some(setting) = setting() else { return };
    let yaml = include_str!("programs/shop.yaml");
    let project = setting.project("takeover", yaml);
    let switch_to = |program: &str| project.write("Pulumi.yaml", &format!("name: takeover\n{program}"));
    configure(&project, "");
    project.up();
    let recorded = || -> Vec<Value> {
        let parts = |it: Value| json!([it["urn"], it["id"], it["inputs"], it["provider"], it["parent"]]);
        project.resources().into_values().map(parts).collect()
    };
    let before = recorded();
    assert_eq!(before.len(), 9, "the stack, the provider, four objects, the chart and its two");

    switch_to(&setting.runtime("shop"));
    project.pulumi("up --yes --diff --expect-no-changes");
    assert_eq!(recorded(), before);

    // YAML has the route in a group. The typed one takes its place by an alias, and only the group leaves the state.
    switch_to(&[yaml, include_str!("programs/route.yaml")].concat());
    project.up();
    let namespace = project.outputs()["namespace"].take();
    let route = || setting.object(namespace.as_str().unwrap(), "httproutes/web");
    let deployed = route();
    switch_to(&setting.runtime("takeover"));
    let printed = project.pulumi("up --yes --skip-preview --diff --config gateway=public");
    assert_contains(&printed, "Resources:\n    - 1 deleted\n    9 unchanged\n");
    let (routes, others): (Vec<_>, _) = recorded().into_iter().partition(|it| it[0].to_string().contains("HTTPRoute"));
    assert_eq!(routes[0][0], "urn:pulumi:dev::takeover::kubernetes:gateway.networking.k8s.io/v1:HTTPRoute::web");
    assert_eq!((route(), others), (deployed, before));
}
