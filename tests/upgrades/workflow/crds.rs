//! Custom resource definitions in the manifest: from a file, a folder, a URL or a git repository.

use serde_json::json;
use testkit::tree;

use super::registry::Reply;
use super::{User, assert_has};

fn definition(kind: &str, property: &str) -> String {
    let spec = format!("{{ type: object, properties: {{ {property}: {{ type: integer }} }} }}");
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: ovens.example.com
  scope: Namespaced
  names: {{ kind: {kind}, plural: {kind}s }}
  versions:
    - name: v1
      served: true
      schema:
        openAPIV3Schema: {{ type: object, properties: {{ spec: {spec} }} }}
"
    )
}

fn both(property: &str) -> String {
    format!("---\n{}---\nkind: Namespace\n---\n{}", definition("Oven", property), definition("Tray", "width"))
}

fn publish_kubernetes(user: &User, version: &str) {
    let meta = json!({ "type": "object", "properties": { "name": { "type": "string" } } });
    let schema = json!({ "name": "kubernetes", "types": { "kubernetes:meta/v1:ObjectMeta": meta } });
    user.registry.publish("pulumi/pulumi/kubernetes", version, &schema);
    user.write("kubernetes.json", schema.to_string());
}

fn user(name: &str) -> User {
    let user = User::new(name);
    publish_kubernetes(&user, "4.0.0");
    user.write("ovens-1.0.0.yaml", both("heat"));
    assert_has(&user.refused(2, "add crd:ovens-1.0.0.yaml"), &["ovens-1.0.0.yaml: ", "`cratewright add kubernetes`"]);
    user.run("add kubernetes");
    user
}

#[test]
#[cfg(unix)]
fn every_place_gives_the_crate_that_generate_does() {
    let user = user("crd-places");
    assert_has(&user.refused(2, "generate ovens-1.0.0.yaml --out sdks"), &["`--with`"]);
    assert_has(&user.refused(2, "add ovens-1.0.0.yaml"), &["`crd:PATH`"]);
    user.run("generate ovens-1.0.0.yaml --with kubernetes.json@4.0.0 --version 1.0.0 --out sdks");
    let (oven, tray) = (definition("Oven", "heat"), definition("Tray", "width"));
    let files = [("ovens/a.yaml", &*oven), ("ovens/more/b.yml", &tray), ("ovens/kustomization.yaml", "resources: []")];
    files.iter().for_each(|(name, text)| user.write(name, text.replace('\n', "\r\n")));
    let repository = user.release("operator", "v1.0.0", &files);
    user.registry.files.set("/v1.0.0/ovens.yaml?key=SECRET", Reply::Body(both("heat").into()));
    let url = format!("{}/v{{version}}/ovens.yaml?key=SECRET", user.registry.files.url);

    let manifest = user.read("cratewright.toml");
    for source in ["ovens-{version}.yaml", "ovens@1.0.0", &format!("{url}@1.0.0"), &format!("git::{repository}//ovens")]
    {
        user.write("cratewright.toml", &manifest);
        let added = testkit::printed(&user.cratewright(&format!("add crd:{source}")).output().unwrap());
        assert!(
            added.contains("Added pulumi-ovens 1.0.0") && !added.contains("SECRET") && !added.contains("warning"),
            "{added}"
        );
        assert!(
            tree(&user.path("sdks/pulumi-ovens/src")) == tree(&user.path("generated/pulumi-ovens/src")),
            "{source}"
        );
        user.empty_cache();
        user.run("codegen --check");
    }
}

#[test]
fn an_operators_upgrade_is_reviewed_like_a_providers() {
    let user = user("crd-upgrade");
    user.write("src/main.rs", "");
    user.run("add crd:ovens-{version}.yaml --used-by src");
    let has = |kind: &str| tree(&user.path("generated/pulumi-ovens")).keys().any(|file| file.contains(kind));
    let found = user.run("search heat");
    user.write("src/main.rs", user.run("search Oven").lines().find(|line| line.starts_with("use ")).unwrap());
    assert!(found.contains("use pulumi_ovens::") && !has("/oven.rs"), "{found}");
    user.run("codegen");
    assert!(has("/oven.rs") && !has("/tray.rs"));
    assert_has(&user.run("reference --out docs"), &["docs/pulumi-kubernetes/README.md", "docs/pulumi-ovens/README.md"]);
    assert!(tree(&user.path("docs/pulumi-ovens")).keys().any(|page| page.ends_with("tray.md")));
    assert_has(&user.refused(2, "reference --out docs --name other"), &["<SCHEMA>"]);
    user.commit();

    user.write("ovens-1.1.0.yaml", both("warmth"));
    publish_kubernetes(&user, "4.1.0");
    assert_has(&user.run("update kubernetes"), &["4.0.0 to 4.1.0"]);
    user.run("codegen --check");
    assert_has(&user.run("update ovens"), &["1.0.0 to 1.1.0", "heat"]);
    user.empty_cache();
    assert_has(&user.run("diff"), &["4.0.0 to 4.1.0", "1.0.0 to 1.1.0", "heat"]);
    assert_has(&user.run("diff ovens-1.0.0.yaml ovens-1.1.0.yaml --with kubernetes.json"), &["pulumi-ovens", "heat"]);
}
