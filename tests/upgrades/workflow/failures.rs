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
fn an_interrupted_download_can_be_tried_again() {
    let user = User::new("interrupted");
    let interrupt = |version| {
        let path = user.registry.publish(CLAY, version, &kiln());
        user.registry.files.set(&path, Reply::Interrupted(kiln().to_string().into_bytes()));
    };
    interrupt("1.0.0");
    let message = user.refused(2, "add clay");
    assert_has(&message, &["pulumi:clay@1.0.0", "stopped after"]);
    assert!(!message.contains("SIGNED"), "{message}");
    user.registry.publish(CLAY, "1.0.0", &kiln());
    user.run("add clay");

    interrupt("1.1.0");
    assert_has(&user.refused(2, "update"), &["pulumi:clay@1.1.0", "stopped after"]);
    user.registry.publish(CLAY, "1.1.0", &kiln_2());
    assert_has(&user.run("update"), &["1 breaks the build"]);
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
    user.registry.api.set("/api/registry/packages/pulumi/pulumi/locked/versions/latest", Reply::Status(401));
    for (arguments, expected) in [
        ("diff --base no-such-branch", "git knows no revision `no-such-branch`"),
        ("diff --base=--output=x", "git knows no revision `--output=x`"),
        ("diff --used-by generated", "there is no Rust source here"),
        ("diff --used-by absent", "absent"),
        ("diff --only fire.*", "<OLD>"),
        ("diff one.json", "<NEW>"),
        ("add caly", "the registry has no package `caly`"),
        ("add locked", "401"),
        ("add absent.json", "absent.json: cannot read it"),
        ("add clay@1.1.0", "pinned at pulumi:clay@1.0.0; `cratewright update clay` moves it"),
        ("add clay --only fire.Klin", "the nearest is \"fire.Kiln\""),
        ("update caly", "there is no package `caly`; the packages are: clay"),
        ("update clay@9.0.0", "the registry has no release 9.0.0"),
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
