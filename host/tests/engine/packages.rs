//! `pulumi package add`, `install` and `gen-sdk` leave a project that builds.

use std::fs;

use serde_json::json;
use testkit::tools::BRIDGE_VERSION;

use crate::convert::parameter;
use crate::project::{Project, assert_contains, files, succeed};

#[test]
#[ignore = "runs the real CLI"]
fn an_added_package_joins_the_runtime_that_the_project_has() {
    let Some(project) = Project::empty("joins") else { return };
    let gcp = testkit::root().join("generated/pulumi-gcp");
    project.write("Pulumi.yaml", "name: joins\nruntime: rust\n");
    project.write(
        "Cargo.toml",
        &format!("[package]\nname = 'joins'\n[workspace]\n[dependencies]\npulumi-gcp.path = {gcp:?}\n"),
    );
    project.write("src/main.rs", "fn main() {}");
    succeed(&mut project.add("time"));
    assert_eq!(project.read("Cargo.lock").matches("name = \"cratewright-pulumi\"").count(), 1);
    assert_eq!(fs::read_dir(project.dir.join("sdks")).unwrap().count(), 1);
}

#[test]
#[ignore = "runs the real CLI"]
fn gen_sdk_writes_a_crate_that_needs_nothing_else() {
    let Some(project) = Project::empty("gen-sdk") else { return };
    let schema = testkit::root().join("schema/gcp-7.14.1.json");
    succeed(project.cli("package gen-sdk --language rust --version 7.14.1 --out sdk").arg(schema));
    project.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['sdk/rust']\n[profile.dev]\ndebug = false\n");
    succeed(project.command("cargo").args(["build", "--package", "pulumi-gcp@7.14.1", "--features", "storage"]));
}

#[test]
#[ignore = "runs the real CLI"]
fn install_restores_the_runtime_of_a_workspace_member() {
    let Some(project) = Project::empty("member") else { return };
    project.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['crates/*']\nexclude = ['sdks']\n");
    let runtime = "pulumi = { package = 'cratewright-pulumi', path = '../../sdks/cratewright-pulumi' }";
    project.write("crates/infra/Cargo.toml", &format!("[package]\nname = 'infra'\n[dependencies]\n{runtime}\n"));
    project.write("crates/infra/src/main.rs", "fn main() {}");
    for runtime in ["rust", "{ name: rust, options: { package: infra } }"] {
        project.write("Pulumi.yaml", &format!("name: member\nruntime: {runtime}\n"));
        project.pulumi("install");
        assert_contains(&project.pulumi("package add shop@1.0.0"), "crates/infra/Cargo.toml");
        succeed(&mut project.add("time"));
        let manifest = project.read("crates/infra/Cargo.toml");
        fs::remove_dir_all(project.dir.join("sdks")).unwrap();
        project.pulumi("install");
        assert_eq!(project.read("crates/infra/Cargo.toml"), manifest);
        succeed(project.command("cargo").args(["tree", "--locked"]));
    }
}

#[test]
#[ignore = "runs the real CLI"]
fn a_schemas_dependencies_say_where_a_package_comes_from() {
    let Some(project) = Project::empty("bridged-dependency") else { return };
    project.start(&[]);
    let served = json!({ "name": "random", "version": "0.0.0", "value": parameter(&project, "random") });
    let pet = json!({ "$ref": "/random/v0.0.0/schema.json#/resources/random:index%2Fpet:Pet" });
    let schema = json!({
        "name": "site",
        "version": "1.0.0",
        "dependencies": [{ "name": "terraform-provider", "version": BRIDGE_VERSION, "parameterization": served }],
        "resources": { "site:index:Site": { "isComponent": true, "properties": { "pet": pet } } },
    });
    project.write("site.json", &schema.to_string());
    project.pulumi("package add ./site.json");
    assert_contains(&project.read("sdks/random/Cargo.toml"), "base-name = \"terraform-provider\"");
    assert_contains(&succeed(project.command("cargo").arg("tree")), "pulumi-random");
}

#[test]
#[ignore = "runs the real CLI"]
fn what_package_add_prints_works_when_pasted() {
    let Some(project) = Project::shop("pasted", "") else { return };
    let resources = json!({ "depot:north:Bay": {}, "depot:south:Dock": {} });
    project.write("depot.json", &json!({ "name": "depot", "version": "1.0.0", "resources": resources }).to_string());
    let printed = project.pulumi("package add ./depot.json");
    let line = |start| printed.lines().map(str::trim).find(|line| line.starts_with(start)).expect(&printed);
    let main = "fn main() { let _: Option<(north::Bay, south::Dock)> = None; }";
    project.write("src/main.rs", &format!("{}\n{main}", line("use ")));
    succeed(project.command("cargo").arg("build"));
    // This builds the pages without opening them.
    succeed(project.command("sh").args(["-c", &line("cargo doc").replace("--open", "--no-deps")]));
}

#[test]
#[ignore = "runs the real CLI"]
fn namesakes_from_two_namespaces_are_two_crates() {
    let Some(project) = Project::shop("namespaces", "") else { return };
    // An entry from before the namespace was part of the crate's name.
    let entry = "[dependencies]\npulumi-net = { path = 'sdks/acme-net' }\n";
    project.write("Cargo.toml", &project.read("Cargo.toml").replace("[dependencies]\n", entry));
    for (namespace, resource) in [("acme", "net:index:Vpc"), ("globex", "net:index:Mesh")] {
        let schema =
            json!({ "name": "net", "namespace": namespace, "version": "1.0.0", "resources": { resource: {} } });
        project.write("net.json", &schema.to_string());
        project.pulumi("package add ./net.json");
    }
    project.write("src/main.rs", "fn main() { let _: Option<(pulumi_net::Vpc, pulumi_globex_net::Mesh)> = None; }");
    succeed(project.command("cargo").arg("build"));
}

#[test]
#[ignore = "deploys with the real CLI"]
fn with_used_by_the_sdks_follow_the_source() {
    let Some(project) = Project::shop("used-by", "fn main() {}") else { return };
    let set_option = |on: bool| {
        let runtime = format!("{{ name: rust, options: {{ used-by: {on} }} }}");
        project.write("Pulumi.yaml", &format!("name: used-by\nruntime: {runtime}\n"));
    };
    set_option(true);
    // An output of `Bay` is a `Crate` of another package.
    let gate = json!({ "gate": { "$ref": "/shop/v1.0.0/schema.json#/resources/shop:index:Crate" } });
    let resources =
        json!({ "depot:north:Bay": { "properties": gate }, "depot:south:Dock": {}, "depot:south:Ramp": {} });
    project.write("depot.json", &json!({ "name": "depot", "version": "1.0.0", "resources": resources }).to_string());
    project.pulumi("package add shop@1.0.0");
    project.pulumi("package add ./depot.json");
    let library = "[package]\nname = 'parts'\n[dependencies]\npulumi-depot.path = '../used-by/sdks/depot'\n";
    let parts = project.beside("parts");
    parts.write("Cargo.toml", library);
    parts.write("src/lib.rs", "extern crate pulumi_depot; pub type Named = pulumi_depot::south::Ramp;");
    succeed(project.command("cargo").args(["add", "--path", "../parts"]));

    let assert_kept = |body: &str, expected: &[&str]| {
        let main = format!("fn main() -> std::process::ExitCode {{ pulumi::run(|ctx| {{ {body} Ok(()) }}) }}");
        project.write("src/main.rs", &main);
        project.up();
        let text: String = files(&project.dir.join("sdks")).into_values().collect();
        let all = ["Bay", "Crate", "Dock", "Item", "Ramp", "Shelf"].into_iter();
        assert_eq!(all.filter(|name| text.contains(&format!("pub struct {name}Args"))).collect::<Vec<_>>(), expected);
    };
    let item = r#"pulumi_shop::Item::new(ctx, "item", pulumi_shop::ItemArgs::new());"#;
    assert_kept(item, &["Item", "Ramp"]);
    assert_kept(&format!("{item} let _: Option<pulumi_depot::north::Bay> = None;"), &["Bay", "Crate", "Item", "Ramp"]);
    set_option(false);
    assert_kept(item, &["Bay", "Crate", "Dock", "Item", "Ramp", "Shelf"]);
    assert_eq!(project.operations(), ["create item"]);
}
