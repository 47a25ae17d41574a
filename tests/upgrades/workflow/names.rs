//! Which package of the registry a name means. The rules are those of Pulumi's CLI.

use std::fs;

use serde_json::{Value, json};

use super::registry::Reply;
use super::{CLAY, User, assert_has};
use crate::{kiln, patched};

fn listed(address: &str) -> Value {
    let parts: Vec<_> = address.split('/').collect();
    json!({ "source": parts[0], "publisher": parts[1], "name": parts[2] })
}

/// The source that `add` pins in a new manifest, for someone who has a token.
#[track_caller]
fn pinned(user: &User, spec: &str) -> String {
    let _ = fs::remove_file(user.path("cratewright.toml"));
    testkit::succeed(user.cratewright(&format!("add {spec}")).env("PULUMI_ACCESS_TOKEN", "pul-test"));
    user.read("cratewright.toml").split("source = \"").nth(1).unwrap().split('"').next().unwrap().to_owned()
}

#[test]
fn a_bare_name_is_a_private_package_before_it_is_pulumis() {
    let user = User::new("bare-name");
    let list = |addresses: &[&str]| {
        let packages: Vec<_> = addresses.iter().map(|address| listed(address)).collect();
        user.registry.api.set_json("/api/registry/packages?name=clay", &json!({ "packages": packages }));
    };
    list(&["pulumi/stranger/clay", CLAY]);
    assert_eq!(pinned(&user, "clay@1.0.0"), "pulumi:clay");

    // Pulumi's own is in the cache now, which must not decide it.
    user.registry.publish("private/acme/clay", "1.0.0", &kiln());
    list(&[CLAY, "private/acme/clay"]);
    assert_eq!(pinned(&user, "clay@1.0.0"), "pulumi:private/acme/clay");
    assert_eq!(pinned(&user, "pulumi:clay"), "pulumi:clay");

    testkit::succeed(user.cratewright("update clay --source acme/clay").env("PULUMI_ACCESS_TOKEN", "pul-test"));
    assert_has(&user.read("cratewright.toml"), &["pulumi:private/acme/clay"]);
}

#[test]
fn a_bare_name_is_never_a_strangers_package() {
    let user = User::new("stranger");
    user.registry.publish("pulumi/stranger/slip", "1.0.0", &kiln());
    user.registry
        .api
        .set_json("/api/registry/packages?name=slip", &json!({ "packages": [listed("pulumi/stranger/slip")] }));
    assert_has(&user.refused(2, "add slip"), &["name it: pulumi/stranger/slip"]);
}

#[test]
fn a_publishers_private_package_comes_before_its_public_one() {
    let user = User::new("publisher");
    user.registry.publish("pulumi/acme/clay", "1.0.0", &kiln());
    let private = "/api/registry/packages/private/acme/clay/versions/latest";
    for status in [404, 401, 403] {
        user.registry.api.set(private, Reply::Status(status, String::new()));
        assert_eq!(pinned(&user, "acme/clay"), "pulumi:pulumi/acme/clay");
    }
    user.registry.publish("private/acme/clay", "2.0.0", &kiln());
    assert_eq!(pinned(&user, "acme/clay"), "pulumi:private/acme/clay");
    assert_eq!(pinned(&user, "acme/clay@1.0.0"), "pulumi:pulumi/acme/clay");
    assert_eq!(pinned(&user, "pulumi/clay"), "pulumi:clay");
    assert_has(&user.refused(2, "add nobody/clay"), &["neither `private/nobody/clay` nor `pulumi/nobody/clay`"]);

    // A registry that cannot say whether there is a private one must not lead to the public one.
    user.registry.api.set(private, Reply::Status(400, String::new()));
    assert_has(&testkit::fail(user.cratewright("add acme/clay").env("PULUMI_ACCESS_TOKEN", "pul-test")), &["400"]);
}

#[test]
fn a_private_package_is_searched_for_and_pinned_in_full() {
    let user = User::new("search");
    let api = &user.registry.api;
    api.set_json(
        "/api/registry/packages?name=slip",
        &json!({ "packages": [listed("private/acme/slip")], "continuationToken": "a b" }),
    );
    api.set_json(
        "/api/registry/packages?name=slip&continuationToken=a%20b",
        &json!({ "packages": [listed("private/zenith/slip")] }),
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
