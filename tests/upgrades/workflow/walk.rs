//! The ordinary course of things.

use std::fs;

use serde_json::{Value, json};

use super::{CLAY, User, assert_has, kiln_2};
use crate::{kiln, patched};

#[test]
fn a_new_user_adds_updates_and_reviews() {
    let user = User::new("walk");
    let added = user.cratewright("add clay@1.0.0").output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&added.stdout),
        "pulumi-clay = { path = \"generated/pulumi-clay\", features = [\"fire\", \"store\"] }\n"
    );
    assert_has(&testkit::printed(&added), &["Downloading clay 1.0.0", "Added pulumi-clay 1.0.0"]);
    assert_has(&user.read("cratewright.toml"), &["[packages.clay]\nsource = \"pulumi:clay\"\nversion = \"1.0.0\"\n"]);
    assert_has(
        &user.read("cratewright.lock"),
        &["checksum = \"sha256:", &format!("generator = \"{}\"", env!("CARGO_PKG_VERSION"))],
    );
    assert_eq!(
        user.git("check-attr linguist-generated generated/pulumi-clay/src/lib.rs").rsplit(' ').next(),
        Some("set\n")
    );
    user.write(
        "src/main.rs",
        "use pulumi_clay::fire::Kiln;\nfn tallest(kiln: &Kiln) {\n    kiln.shelves().map(|all| all[0].height);\n}\n",
    );
    user.commit();
    assert_eq!(user.run("diff --base HEAD"), "No changes.\n");
    assert_eq!(user.run("update"), "No changes.\n");
    assert_eq!(user.git("status --porcelain"), "");

    user.registry.publish(CLAY, "1.1.0", &kiln_2());
    assert_has(&user.refused(0, "update --dry-run"), &["pulumi-clay 1.0.0 to 1.1.0: 1 breaks the build"]);
    assert_has(&user.refused(1, "update --deny breaking --used-by ."), &["in your code", "at src/main.rs:3:37\n"]);
    let report = user.run("update");
    assert_has(&report, &["Breaks the build: needs a major version.", "fire::types::KilnShelf::height (height)"]);
    assert_has(&user.read("generated/pulumi-clay/Cargo.toml"), &["version = \"1.1.0\""]);
    user.run("codegen --check");
    user.commit();

    // A reviewer has the branch, and has never downloaded either release.
    user.empty_cache();
    assert_eq!(user.run("diff --base HEAD~1"), report);
    assert_has(
        &user.refused(1, "diff --base HEAD~1 --deny breaking --format markdown"),
        &["<!-- cratewright: changes -->"],
    );
    user.write("other/lib.rs", "use pulumi_clay::store::Rack;");
    assert_has(&user.run("diff --base HEAD~1 --deny breaking --used-by other"), &["Safe for your program."]);

    // From here on the network is not needed, not even to add a release again.
    user.registry.api.requests();
    user.registry.files.requests();
    for arguments in ["codegen --check", "diff --base HEAD~1", "update clay@1.0.0", "add clay --only fire.*"] {
        user.run(arguments);
    }
    fs::remove_file(user.path("cratewright.toml")).unwrap();
    user.run("add clay@1.1.0");
    assert_eq!((user.registry.api.requests(), user.registry.files.requests()), (vec![], vec![]));
}

#[test]
fn check_names_changed_missing_and_stale_files() {
    let user = User::new("check");
    user.run("add clay");
    let rack = "generated/pulumi-clay/src/store/rack.rs";
    user.write(rack, user.read(rack) + "// Mine.\n");
    fs::remove_file(user.path("generated/pulumi-clay/src/lib.rs")).unwrap();
    assert_has(
        &user.refused(1, "codegen --check"),
        &[&format!("changed: {rack}"), "missing: generated/pulumi-clay/src/lib.rs", "run `cratewright codegen`"],
    );
    user.run("codegen");

    user.write("generated/pulumi-clay/NOTES.md", "Mine.");
    user.write("cratewright.toml", "# Nothing any more.\n");
    assert_has(&user.refused(1, "codegen --check"), &[&format!("stale: {rack}"), "changed: cratewright.lock"]);
    user.run("codegen");
    user.run("codegen --check");
    let left =
        super::files(&user.path("generated")).into_iter().filter_map(|(path, contents)| contents.and(Some(path)));
    assert_eq!(Vec::from_iter(left), [user.path("generated/pulumi-clay/NOTES.md")]);
}

#[test]
fn files_as_windows_saves_them_pass_the_check() {
    let user = User::new("windows");
    user.write("clay.json", format!("{:#}\n", kiln()));
    user.run("add clay.json");
    for (path, contents) in super::files(&user.path("")) {
        contents
            .into_iter()
            .for_each(|text| fs::write(&path, String::from_utf8(text).unwrap().replace('\n', "\r\n")).unwrap());
    }
    user.write("cratewright.lock", format!("\u{feff}{}", user.read("cratewright.lock")));
    let manifest = format!("\u{feff}{}", user.read("cratewright.toml"));
    user.write("cratewright.toml", Vec::from_iter(manifest.encode_utf16().flat_map(u16::to_le_bytes)));
    user.refused(0, "codegen --check");
    user.refused(0, "codegen");
    user.refused(0, "update");
}

#[test]
fn the_manifest_is_found_from_below_and_says_what_publishing_needs() {
    let user = User::new("publishing");
    let shelf = json!({ "$ref": "/clay/v1.0.0/schema.json#/types/clay:fire:KilnShelf" });
    let glaze =
        json!({ "name": "glaze", "resources": { "glaze:index:Coat": { "inputProperties": { "shelf": shelf } } } });
    user.write("schema/glaze.json", glaze.to_string());
    user.write(
        "schema/cratewright.toml",
        r#"out = "../sdks"
runtime = { version = "0.1" }
packages.clay = { source = "pulumi:clay", version = "1.0.0", crate-name = "acme-clay", published = "3.1" }
packages.glaze = { source = "glaze.json", version = "0.4.0", crate-name = "acme-glaze", crate-version = "2.0.0", license = "MIT" }
"#,
    );
    user.write("deep/down/file", "");
    testkit::succeed(user.cratewright("codegen").current_dir(user.path("deep/down")));
    assert_eq!(fs::read_dir(user.path("sdks")).unwrap().count(), 1);
    assert_has(
        &user.read("sdks/acme-glaze/Cargo.toml"),
        &[
            "version = \"2.0.0\"",
            "license = \"MIT\"",
            "version = \"0.4.0\"",
            "acme-clay = { version = \"^3.1\"",
            "\"cratewright-pulumi\", version = \"^0.1\"",
        ],
    );
}

#[test]
fn the_report_covers_crates_that_come_and_go_and_selections_that_narrow() {
    let user = User::new("selection");
    user.write("README", "");
    user.commit();
    user.run("add clay");
    assert_has(&user.run("diff"), &["pulumi-clay is a new crate."]);
    user.commit();

    user.registry.publish("pulumi/pulumi/sand", "2.0.0", &json!({ "name": "sand" }));
    user.run("add sand");
    user.run("add clay --only fire.Kiln");
    user.run("add clay --only mix");
    assert_has(&user.read("cratewright.toml"), &["only = [\"fire.Kiln\", \"mix\"]"]);
    assert_has(&user.run("diff"), &["pulumi_clay::store::Rack", "pulumi-sand is a new crate."]);
    user.commit();

    user.write("cratewright.toml", "");
    let report: Value = serde_json::from_str(&user.run("diff --format json")).unwrap();
    assert_eq!(
        report["crates"].as_array().unwrap().iter().filter(|krate| krate["changes"][0]["kind"] == "removed").count(),
        2
    );
}

#[test]
fn an_upgrade_that_removes_a_selected_item_goes_through_and_says_so() {
    let user = User::new("spent-pattern");
    user.registry.publish("pulumi/pulumi/sand", "1.0.0", &patched(&kiln(), json!({ "name": "sand" })));
    user.run("add clay --only fire.Kiln --only mix");
    user.run("add sand --only mix");
    user.commit();
    let without_mix = patched(&kiln(), json!({ "functions": { "clay:index:mix": null } }));
    user.registry.publish(CLAY, "2.0.0", &without_mix);
    user.registry.publish("pulumi/pulumi/sand", "2.0.0", &patched(&without_mix, json!({ "name": "sand" })));
    user.refused(1, "update --deny breaking");

    let report = user.run("update");
    assert_has(
        &report,
        &["pulumi-clay 1.0.0 to 2.0.0", "pulumi-sand 1.0.0 to 2.0.0", "mix (clay:index:mix)", "is removed"],
    );
    assert_eq!(user.run("diff"), report);
    user.run("codegen --check");
    // With no pattern left, `sand` would have grown to everything.
    assert_has(&user.read("cratewright.toml"), &["only = [\"fire.Kiln\"]", "only = [\"Provider\"]"]);
    assert!(
        user.path("generated/pulumi-clay/src/fire").exists() && !user.path("generated/pulumi-sand/src/fire").exists()
    );
}

#[test]
fn a_crate_that_no_lock_file_lists_is_removed_only_if_it_is_this_manifests() {
    let user = User::new("orphan");
    user.registry.publish("pulumi/pulumi/sand", "1.0.0", &json!({ "name": "sand" }));
    user.write("cratewright.toml", "");
    user.run("codegen");
    user.commit();
    // A run that is killed once it has written its crates leaves this behind.
    let add_and_forget = || {
        user.run("add clay");
        user.git("checkout cratewright.toml cratewright.lock");
    };
    add_and_forget();
    assert_has(&user.refused(1, "codegen --check"), &["stale: generated/pulumi-clay/Cargo.toml"]);
    user.run("codegen");
    assert_eq!(fs::read_dir(user.path("generated")).unwrap().count(), 0);

    add_and_forget();
    fs::rename(user.path("generated/pulumi-clay"), user.path("generated/my-copy")).unwrap();
    user.write("other/cratewright.toml", "out = '../generated'");
    user.run("add sand --manifest other/cratewright.toml");
    user.write("glass.json", json!({ "name": "glass", "version": "1.0.0" }).to_string());
    user.run("generate glass.json --out generated --runtime generated");
    let others = testkit::tree(&user.path("generated"));
    add_and_forget();
    user.run("codegen");
    assert!(testkit::tree(&user.path("generated")) == others);
}

#[test]
fn namesakes_from_two_namespaces_get_two_crates() {
    let user = User::new("namespaces");
    for namespace in ["acme", "zenith"] {
        let schema = json!({ "name": "net", "namespace": namespace, "version": "1.0.0" });
        user.write(&format!("{namespace}.json"), schema.to_string());
    }
    for (command, out) in [("add", "generated"), ("generate --out sdks", "sdks")] {
        for (namespace, name) in [("acme", "pulumi-net"), ("zenith", "pulumi-zenith-net")].repeat(2) {
            assert_has(&user.run(&format!("{command} {namespace}.json")), &[&format!("{name} = {{ path")]);
            assert_has(&user.read(&format!("{out}/{name}/Cargo.toml")), &[&format!("namespace = {namespace:?}")]);
        }
    }
    assert_has(&user.run("codegen --check"), &["2 crates"]);
}

#[test]
fn runs_at_the_same_time_lose_no_package() {
    let user = User::new("race");
    let names = ["a", "b", "c", "d"];
    for name in names {
        user.registry.publish(&format!("pulumi/pulumi/{name}"), "1.0.0", &json!({ "name": name }));
    }
    std::thread::scope(|scope| {
        for name in names {
            let user = &user;
            scope.spawn(move || user.run(&format!("add {name}")));
        }
    });
    assert_has(&user.run("codegen --check"), &["4 crates"]);
}
