//! The manifest's `used-by`.

use serde_json::json;

use super::{CLAY, User, assert_has};
use crate::{kiln, patched};

/// The resources of the small schema that a crate has.
fn resources(user: &User, krate: &str) -> Vec<&'static str> {
    let files = testkit::tree(&user.path(&format!("generated/{krate}/src")));
    let text = String::from_utf8(files.into_values().flatten().collect()).unwrap();
    ["Kiln", "Rack"].into_iter().filter(|name| text.contains(&format!("pub struct {name}Args"))).collect()
}

#[test]
fn the_crate_follows_the_source() {
    let user = User::new("used-by");
    let offered = testkit::printed(&user.cratewright("add clay").output().unwrap());
    assert_has(&offered, &["`--used-by src`"]);
    user.write("src/main.rs", "fn main() {}");
    assert_eq!(user.run("add clay --used-by src"), "pulumi-clay = { path = \"generated/pulumi-clay\" }\n");
    assert_has(&user.read("cratewright.toml"), &["used-by = [\"src\"]"]);
    assert_eq!(resources(&user, "pulumi-clay"), [""; 0]);

    let found = user.run("search fire.Kiln --limit 1");
    assert!(!found.contains("It needs"), "{found}");
    user.write("src/main.rs", &found);
    assert_has(&user.refused(1, "codegen --check"), &["missing: generated/pulumi-clay/src/fire/"]);
    // The folder is the manifest's, wherever the command runs.
    testkit::succeed(user.cratewright("codegen").current_dir(user.path("generated")));
    user.refused(0, "codegen --check");
    assert_eq!(resources(&user, "pulumi-clay"), ["Kiln"]);

    user.run("add clay --only store.Rack");
    assert_eq!(resources(&user, "pulumi-clay"), ["Kiln", "Rack"]);
    user.write("src/main.rs", "\nuse pulumi_clay::fire::Klin;");
    assert_has(&user.refused(2, "codegen"), &["src/main.rs: line 2", "`pulumi_clay::fire::Kiln`"]);
    user.write("src/main.rs", "");
    assert_has(&user.refused(1, "codegen --check"), &["stale: generated/pulumi-clay/src/fire/"]);
}

#[test]
fn a_package_takes_the_manifests_folders_unless_it_has_its_own() {
    let user = User::new("used-by-default");
    user.write("schema/clay.json", kiln().to_string());
    user.write("app/main.rs", "use {usual::fire::Kiln, own::fire::Kiln as Other};");
    user.write("lib/lib.rs", "use own::store::Rack;");
    let manifest = |folder: &str| {
        let package = |name: &str, keys: &str| {
            format!("[packages.{name}]\nsource = 'clay.json'\ncrate-name = '{name}'\n{keys}\n")
        };
        let packages = [package("usual", ""), package("own", "used-by = ['../lib']"), package("whole", "used-by = []")];
        user.write(
            "schema/cratewright.toml",
            format!("out = '../generated'\nused-by = {folder}\n{}", packages.concat()),
        );
    };
    manifest("'../app'");
    user.run("codegen");
    let kept = ["usual", "own", "whole"].map(|krate| resources(&user, krate));
    assert_eq!(kept, [vec!["Kiln"], vec!["Rack"], vec!["Kiln", "Rack"]]);

    manifest("'../absent'");
    assert_has(&user.refused(2, "codegen"), &["schema/cratewright.toml: packages.usual: used-by:", "absent"]);
    manifest("true");
    assert_has(&user.refused(2, "codegen"), &["line 2", "a folder, or a list of folders"]);
}

#[test]
fn an_upgrade_changes_only_what_is_used_and_goes_through_when_that_is_gone() {
    let user = User::new("used-by-update");
    user.write("src/main.rs", "use pulumi_clay::store::Rack;");
    user.run("add clay --used-by src");
    user.commit();

    let larger = patched(
        &kiln(),
        json!({ "resources": { "clay:fire:Kiln": { "inputProperties": { "fan": { "type": "string" } } } } }),
    );
    user.registry.publish(CLAY, "1.1.0", &larger);
    assert_has(&user.run("update"), &["1 added"]);
    assert!(!user.git("diff -- generated").contains("fan"));
    user.commit();

    user.registry.publish(CLAY, "2.0.0", &patched(&larger, json!({ "resources": { "clay:store:Rack": null } })));
    user.refused(1, "update --deny breaking --used-by src");
    let updated = user.cratewright("update").output().unwrap();
    assert!(updated.status.success());
    assert_has(&testkit::printed(&updated), &["store::Rack", "is removed", "warning: src/main.rs: line 1"]);
    assert_has(&user.run("diff"), &["1.1.0 to 2.0.0"]);
    assert_has(&user.refused(2, "codegen --check"), &["src/main.rs: line 1"]);
}
