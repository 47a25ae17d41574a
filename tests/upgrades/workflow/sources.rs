//! Each kind of source.

use std::fs;
use std::io::Write;

use serde_json::json;

use super::registry::Reply;
use super::{CLAY, User, assert_has, kiln_2};
use crate::{kiln, patched};

const BREAK: &str = "pulumi-clay 1.0.0 to 1.1.0: 1 breaks the build";

#[test]
fn a_file_that_is_overwritten_is_compared_with_what_it_was() {
    let user = User::new("file");
    user.write("schemas/clay.json", kiln().to_string());
    user.write("infra/.keep", "");
    user.run("add schemas/clay.json --manifest infra/cratewright.toml");
    assert_has(&user.read("infra/cratewright.toml"), &["source = \"../schemas/clay.json\"\n"]);
    user.write("schemas/clay.json", kiln_2().to_string());
    assert_has(&user.refused(0, "update --dry-run --manifest infra/cratewright.toml"), &[BREAK]);

    user.write("schemas/clay.json", kiln().to_string());
    user.commit();
    user.write("schemas/clay.json", kiln_2().to_string());
    user.refused(1, "codegen --check --manifest infra/cratewright.toml");
    for command in ["diff", "update"] {
        user.empty_cache();
        assert_has(&user.run(&format!("{command} --manifest infra/cratewright.toml")), &[BREAK]);
    }
}

#[test]
fn a_path_with_a_version_in_it_moves_to_the_newest_file() {
    let user = User::new("files");
    for (version, schema) in [("1.0.0", kiln()), ("1.1.0", kiln_2()), ("2.0.0-rc.1", json!({}))] {
        user.write(&format!("schemas/clay-{version}.json"), schema.to_string());
    }
    user.run("add schemas/clay-{version}.json@1.0.0");
    user.commit();
    assert_has(&user.run("update"), &[BREAK]);
    fs::remove_file(user.path("schemas/clay-1.0.0.json")).unwrap();
    user.empty_cache();
    assert_has(&user.run("diff"), &[BREAK]);
}

#[test]
fn a_url_is_locked_by_its_text_however_it_is_packed() {
    let user = User::new("url");
    let files = &user.registry.files;
    files.set_json("/clay.json", &kiln());
    user.run(&format!("add {}/clay.json", files.url));

    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(kiln().to_string().as_bytes()).unwrap();
    files.set("/clay.json", Reply::Body(packed.finish().unwrap()));
    user.empty_cache();
    user.run("codegen --check");

    files.set_json("/clay.json", &kiln_2());
    user.refused(0, "codegen");
    assert_has(&user.run("update"), &[BREAK]);

    files.set_json("/v1.0.0/clay.json", &kiln());
    user.run(&format!("update clay@1.0.0 --source {}/v{{version}}/clay.json", files.url));
    assert_has(&user.refused(2, "update clay"), &["does not say what its latest version is"]);
    assert_has(&user.refused(0, "update"), &["warning"]);
}

#[test]
fn another_publishers_package_is_searched_for_and_pinned_in_full() {
    let user = User::new("search");
    let listed = |publisher| json!({ "source": "private", "publisher": publisher, "name": "slip" });
    let api = &user.registry.api;
    api.set_json(
        "/api/registry/packages?name=slip",
        &json!({ "packages": [listed("acme")], "continuationToken": "a b" }),
    );
    api.set_json(
        "/api/registry/packages?name=slip&continuationToken=a%20b",
        &json!({ "packages": [listed("zenith")] }),
    );
    assert_has(&user.refused(2, "add slip"), &["private/acme/slip, private/zenith/slip"]);

    api.set_json("/api/registry/packages?name=slip&continuationToken=a%20b", &json!({ "packages": null }));
    user.registry.publish("private/acme/slip", "0.3.0", &patched(&kiln(), json!({ "name": "slip" })));
    assert_has(&user.refused(2, "add slip"), &["needs both PULUMI_API and PULUMI_ACCESS_TOKEN"]);
    api.requests();
    testkit::succeed(user.cratewright("add slip").env("PULUMI_ACCESS_TOKEN", "pul-test"));
    assert_has(&user.read("cratewright.toml"), &["source = \"pulumi:private/acme/slip\"\nversion = \"0.3.0\""]);
    assert_has(&user.read("generated/pulumi-slip/Cargo.toml"), &["server = \"https://example.com/private/acme/slip\""]);
    user.run("codegen --check");

    let has_token =
        |requests: Vec<String>| Vec::from_iter(requests.iter().map(|request| request.contains(": token pul-test")));
    let to_api = has_token(api.requests());
    assert!(!to_api.is_empty() && !to_api.contains(&false));
    assert_eq!(has_token(user.registry.files.requests()), [false]);
}

#[test]
fn a_pin_ahead_of_the_latest_release_stays() {
    let user = User::new("ahead");
    user.registry.publish(CLAY, "2.0.0-rc.1", &kiln_2());
    user.registry.publish(CLAY, "1.0.0", &kiln());
    user.run("add clay@2.0.0-rc.1");
    user.refused(0, "update");
}

/// A repository of its own, so that the search for a manifest does not go on to this checkout's.
fn in_repository(tools: testkit::Tools, name: &str) -> testkit::Sandbox {
    let sandbox = tools.sandbox(&crate::scratch(name));
    testkit::succeed(sandbox.command("git").arg("init"));
    sandbox
}

#[test]
fn a_terraform_provider_comes_through_the_installed_tofu() {
    let Some(tools) = testkit::tools() else { return };
    let sandbox = in_repository(tools, "tofu");
    let run = |arguments: &[&str]| sandbox.command(env!("CARGO_BIN_EXE_cratewright")).args(arguments).output().unwrap();
    for spec in ["terraform:hashicorp/random@3.9.0", "terraform:hashicorp/time"] {
        assert_has(&testkit::printed(&run(&["add", spec])), &["{ path = \"generated/terraform-"]);
    }
    let read = |name| fs::read_to_string(sandbox.work().join(name)).unwrap();
    assert_has(
        &read("cratewright.toml"),
        &["[packages.terraform-time]\nsource = \"terraform:hashicorp/time\"\nversion = \"0.14.0\""],
    );
    assert_has(&read("generated/terraform-random/src/lib.rs"), &["source: \"hashicorp/random\""]);
    assert_has(&testkit::printed(&run(&["update", "random"])), &["No changes.", "0 files changed"]);

    let absent = run(&["update", "random@99.0.0"]);
    assert_eq!(absent.status.code(), Some(2));
    assert_has(&testkit::printed(&absent), &["terraform:hashicorp/random@99.0.0", "`tofu init"]);
}

/// The installed CLI runs a plugin of ours: a copy of the bridge, which has a schema of its own.
#[test]
fn a_plugins_schema_comes_through_the_installed_pulumi() {
    let Some(tools) = testkit::tools() else { return };
    let sandbox = in_repository(tools, "plugin");
    let cratewright = || sandbox.command(env!("CARGO_BIN_EXE_cratewright"));
    let spec = format!("plugin:terraform-provider@{}", testkit::tools::BRIDGE_VERSION);
    assert_has(&testkit::succeed(cratewright().args(["add", &spec])), &["pulumi-terraform-provider = "]);
    assert_has(
        &testkit::fail(cratewright().args(["add", "plugin:absent@1.0.0"])),
        &["`pulumi package get-schema absent@1.0.0` failed"],
    );
}
