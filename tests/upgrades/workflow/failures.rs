//! Each failure says what is wrong, and changes nothing.

use std::fs;

use super::registry::Reply;
use super::{CLAY, User, assert_has, kiln_2};
use crate::kiln;

#[test]
fn a_release_that_is_not_the_locked_one_is_refused() {
    let user = User::new("checksum");
    user.run("add clay");
    user.commit();
    user.registry.publish(CLAY, "1.0.0", &kiln_2());
    user.empty_cache();
    // Twice, since the first attempt must not make the wrong schema pass for the right one.
    for arguments in ["codegen", "codegen", "diff", "update clay@1.0.0", "add clay@1.0.0"] {
        assert_has(&user.refused(2, arguments), &["pulumi:clay@1.0.0", "checksum", "lock file"]);
    }
    user.registry.publish(CLAY, "1.0.0", &kiln());
    user.refused(0, "codegen");
}

#[test]
fn one_projects_lock_file_does_not_decide_what_another_gets() {
    let user = User::new("two-projects");
    user.write("other/clay.json", kiln_2().to_string());
    user.run("add other/clay.json@1.0.0 --manifest other/cratewright.toml");
    for file in ["other/cratewright.toml", "other/cratewright.lock"] {
        user.write(file, user.read(file).replace("clay.json", "pulumi:clay"));
    }
    user.run("codegen --manifest other/cratewright.toml");
    user.run("add clay@1.0.0");
    assert_ne!(user.read("cratewright.lock"), user.read("other/cratewright.lock"));
}

#[test]
fn a_damaged_cache_is_filled_again() {
    let user = User::new("damaged");
    user.run("add clay");
    for entry in fs::read_dir(user.dir.join("cache/schemas")).unwrap() {
        fs::write(entry.unwrap().path(), kiln_2().to_string()).unwrap();
    }
    assert_has(&user.refused(0, "codegen --check"), &["Downloading"]);
    assert!(!user.refused(0, "codegen --check").contains("Downloading"));
}

#[test]
fn an_interrupted_download_is_tried_again() {
    let user = User::new("interrupted");
    let interrupted = Reply::Interrupted(kiln().to_string().into_bytes());
    user.registry.files.set(&user.registry.publish(CLAY, "1.0.0", &kiln()), interrupted.clone());
    let message = user.refused(2, "add clay");
    assert_has(&message, &["error: pulumi:clay@1.0.0", "stopped after"]);
    assert!(!message.contains("SIGNED"), "{message}");
    user.registry.publish(CLAY, "1.0.0", &kiln());
    user.run("add clay");

    user.registry.files.set_once(&user.registry.publish(CLAY, "1.1.0", &kiln_2()), interrupted);
    assert_has(&user.run("update"), &["1 breaks the build"]);
}

#[test]
fn a_busy_server_is_asked_again() {
    let latest = format!("/api/registry/packages/{CLAY}/versions/latest");
    for status in [429, 500, 502, 503, 504] {
        let user = User::new("busy");
        let busy = Reply::Status(status, "Try later.".into());
        user.registry.api.set_once("/api/registry/packages?name=clay", busy.clone());
        user.registry.api.set_once(&latest, busy.clone());
        user.registry.files.set_once(&user.registry.publish(CLAY, "1.0.0", &kiln()), busy.clone());
        user.run("add clay");

        user.registry.api.set(&latest, busy);
        user.registry.api.requests();
        assert_has(user.refused(2, "update").lines().last().unwrap(), &["error", &status.to_string(), "Try later."]);
        assert_eq!(user.registry.api.requests().len(), 4);
    }
}

#[test]
fn a_refusal_is_shown_in_the_servers_words_and_without_the_credentials() {
    let user = User::new("refusal");
    let latest = format!("/api/registry/packages/{CLAY}/versions/latest");
    let body = r#"{"code": 401, "message": "The token pul-test has expired\u001b[2J"}"#;
    user.registry.api.set(&latest, Reply::Status(401, body.into()));
    let message = testkit::fail(user.cratewright("add pulumi:clay").env("PULUMI_ACCESS_TOKEN", "pul-test"));
    assert_has(&message, &["401 Unauthorized: The token [hidden] has expired [2J", "check PULUMI_ACCESS_TOKEN"]);
    assert_eq!(user.registry.api.requests().len(), 1);

    let body = "<Error><Message>Request has expired</Message><Signature>SIGNED</Signature></Error>";
    user.registry.files.set(&user.registry.publish(CLAY, "1.0.0", &kiln()), Reply::Status(403, body.into()));
    let message = user.refused(2, "add clay");
    assert!(message.contains("403 Forbidden: Request has expired") && !message.contains("SIGNED"), "{message}");
}

#[test]
fn no_message_shows_the_credentials_in_a_url() {
    let user = User::new("url-credentials");
    user.registry.files.set_json("/1.0.0/clay.json?key=SIGNED", &kiln());
    let url = format!("{}/{{version}}/clay.json?key=SIGNED", user.registry.files.url.replace("://", "://me:SIGNED@"));
    for arguments in [&format!("add {url}@1.0.0"), "update", "update clay@2.0.0", "add clay@1.0.0"] {
        let printed = testkit::printed(&user.cratewright(arguments).output().unwrap());
        assert!(printed.contains("http://127.0.0.1") && !printed.contains("SIGNED"), "{printed}");
    }
}

#[test]
fn a_mistake_in_the_manifest_is_not_put_down_to_the_schema() {
    let user = User::new("blame");
    user.write("clay.json", kiln().to_string());
    let refused = |keys: &str, expected: &str| {
        user.write("cratewright.toml", format!("[packages.clay]\nsource = 'clay.json'\n{keys}"));
        for command in ["codegen", "update"] {
            assert_has(&user.refused(2, command), &[&format!("error: cratewright.toml: packages.{expected}")]);
        }
    };
    for name in ["my crate", "9lives", "../up", "", "café", "type", "self", "std", "terraform", "Cratewright_Pulumi"] {
        refused(&format!("crate-name = {name:?}"), &format!("clay.crate-name: {name:?} cannot be the name of a crate"));
    }
    refused("[packages.twin]\nsource = 'clay.json'\ncrate-name = 'Pulumi_clay'", "twin: this and `clay` would both be");
    refused("only = ['fire.Klin']", "clay: only \"fire.Klin\": this pattern matches nothing");
    refused("only = ['fire.[']", "clay: only \"fire.[\"");
}

#[test]
fn a_page_that_is_no_schema_is_not_remembered_as_one() {
    let user = User::new("no-schema");
    let path = user.registry.publish(CLAY, "1.0.0", &kiln());
    user.registry.files.set(&path, Reply::Body(b"<html>Sign in</html>".into()));
    assert_has(&user.refused(2, "add clay@1.0.0"), &["pulumi:clay@1.0.0"]);
    user.registry.publish(CLAY, "1.0.0", &kiln());
    user.run("add clay@1.0.0");
}

#[test]
fn mistakes_are_named() {
    let user = User::new("mistakes");
    assert_has(&user.refused(2, "codegen"), &["there is no cratewright.toml", "cratewright add"]);
    user.run("add clay");
    user.commit();
    user.registry.publish(CLAY, "1.1.0", &kiln_2());
    for (arguments, expected) in [
        ("diff --base no-such-branch", "git knows no revision `no-such-branch`"),
        ("diff --base=--output=x", "git knows no revision `--output=x`"),
        ("diff --used-by generated", "there is no Rust source here"),
        ("diff --used-by absent", "absent"),
        ("diff --only fire.*", "<OLD>"),
        ("diff one.json", "<NEW>"),
        ("add caly", "the registry has no package `caly`"),
        ("add absent.json", "absent.json: cannot read it"),
        ("add clay@1.1.0", "pinned at pulumi:clay@1.0.0; `cratewright update clay` moves it"),
        ("add clay --only fire.Klin", "the nearest is \"fire.Kiln\""),
        ("update caly", "there is no package `caly`; the packages are: clay"),
        ("update clay@9.0.0", "the registry has no release 9.0.0"),
        ("update clay@0.1.0", "the source `plugin:clay@0.1.0`"),
        ("update clay@9", "such as 1.2.3"),
        ("update --source clay.json", "exactly one package"),
    ] {
        assert_has(&user.refused(2, arguments), &[expected]);
    }
    user.write("cratewright.lock", user.read("cratewright.lock").replace("generator = \"", "generator = \"9"));
    assert_has(&user.refused(1, "codegen --check"), &["which is newer than this one", "changed: cratewright.lock"]);
    user.write("cratewright.lock", user.read("cratewright.lock").replace("format = 1", "format = 2"));
    assert_has(&user.refused(2, "codegen"), &["cratewright.lock", "install a newer cratewright"]);
}

#[test]
fn a_file_in_the_way_leaves_the_pin_where_it_was() {
    let user = User::new("in-the-way");
    user.run("add clay");
    user.write("generated/pulumi-clay/src/lib.rs", "// Mine.\n");
    user.registry.publish(CLAY, "1.1.0", &kiln_2());
    assert_has(&user.refused(2, "update"), &["did not write this file"]);
}
