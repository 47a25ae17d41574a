//! A Terraform provider's pages in the manifest: fetched from a repository, locked and cached.
#![cfg(unix)]

use std::fs;

use serde_json::json;
use testkit::tree;

use super::{User, assert_has};

const PAGE: &str = "website/docs/r/crate.html.markdown";

/// A provider with one resource, in `box-1.0.0.json` and `box-1.1.0.json`.
fn user(name: &str) -> User {
    let user = User::new(name);
    let block = json!({ "attributes": { "size": { "type": "number", "optional": true } } });
    let provider = json!({ "provider": { "block": {} }, "resource_schemas": { "box_crate": { "block": block } } });
    let schema = json!({ "format_version": "1.0", "provider_schemas": { "acme/box": provider } });
    ["box-1.0.0.json", "box-1.1.0.json"].into_iter().for_each(|file| user.write(file, schema.to_string()));
    user
}

pub fn page(resource: &str, argument: &str, sentence: &str) -> String {
    format!("# {resource}\n\nHolds things.\n\n## Argument Reference\n\n* `{argument}` - (Optional) {sentence}\n")
}

fn release(user: &User, tag: &str, sentence: &str) -> String {
    let others = [("docs/index.md", "For contributors."), ("main.go", "package main")];
    user.release("provider", tag, &[(PAGE, &page("box_crate", "size", sentence)), others[0], others[1]])
}

/// All the text of the generated crates, without their runtime.
pub fn generated(user: &User) -> String {
    let files = tree(&user.path("generated")).into_iter().filter(|(name, _)| !name.starts_with("cratewright-"));
    String::from_utf8(files.flat_map(|(_, text)| text).collect()).unwrap()
}

#[test]
fn any_line_ends_give_the_same_crate() {
    let crates = ["\n", "\r\n", "\r"].map(|end| {
        let user = user("line-ends");
        user.write(PAGE, page("box_crate", "size", "How much\n  it holds.").replace('\n', end));
        user.run("generate box-1.0.0.json --version 1.0.0 --pages website --out generated");
        generated(&user)
    });
    assert_has(&crates[0], &["How much"]);
    assert!(crates.iter().all(|text| *text == crates[0]));
}

#[test]
fn pages_come_from_the_tag_of_the_release_and_move_with_it() {
    let user = user("pages");
    release(&user, "v1.0.0", "In litres.");
    let url = release(&user, "v1.1.0", "In gallons.");
    user.run(&format!("add box-{{version}}.json@1.0.0 --pages {url}"));
    assert_has(&generated(&user), &["In litres."]);
    assert_has(&user.run("search holds things"), &["terraform_box::{Crate"]);
    user.commit();

    // Another machine gets the same crate, also from within a git hook, and then needs the repository no more.
    user.empty_cache();
    let index = fs::read(user.path(".git/index")).unwrap();
    testkit::succeed(user.cratewright("codegen --check").env("GIT_INDEX_FILE", user.path(".git/index")));
    assert_eq!(fs::read(user.path(".git/index")).unwrap(), index);
    fs::rename(user.dir.join("provider"), user.dir.join("away")).unwrap();
    user.run("codegen --check");
    assert_has(&user.refused(2, "update box"), &["pages:file://", "@1.1.0", "`packages.terraform-box.pages`"]);
    user.empty_cache();
    assert_has(&user.refused(2, "codegen"), &["`git fetch"]);
    fs::rename(user.dir.join("away"), user.dir.join("provider")).unwrap();

    assert_has(&user.run("update box --docs"), &["1.0.0 to 1.1.0", "size"]);
    assert_has(&generated(&user), &["In gallons."]);
    user.empty_cache();
    assert_has(&user.run("diff --docs"), &["size"]);

    release(&user, "v1.1.0", "In pints.");
    user.empty_cache();
    assert_has(&user.refused(2, "codegen"), &["checksum", "the lock file has"]);
}

#[test]
fn pages_that_cannot_be_had_are_a_warning_and_stay_out_of_the_manifest() {
    let user = user("no-pages");
    let add = |address: &str| {
        let output = user.cratewright(&format!("add box-{{version}}.json@1.0.0 --pages {address}")).output().unwrap();
        assert!(output.status.success(), "{}", testkit::printed(&output));
        testkit::printed(&output)
    };
    let url = user.release("provider", "v0.9.0", &[("README.md", "")]);
    assert_has(&add(&url), &["warning: pages:file://", "v1.0.0", "does without"]);
    user.release("provider", "v1.0.0", &[]);
    assert_has(&add(&url), &["warning: pages:file://", "no provider's pages"]);

    // A link in a repository does not bring one of the user's files into the crate.
    user.write("../private.md", page("box_crate", "size", "Private."));
    fs::create_dir_all(user.dir.join("provider/website/docs/r")).unwrap();
    std::os::unix::fs::symlink(user.dir.join("private.md"), user.dir.join("provider").join(PAGE)).unwrap();
    user.release("provider", "v1.0.0", &[]);
    assert_has(&add(&url), &["crate.html.markdown: this leads out"]);
    assert!(!user.read("cratewright.toml").contains("pages") && !user.read("cratewright.lock").contains("pages"));

    // A machine that could have had them generates the same crate.
    fs::remove_file(user.dir.join("provider").join(PAGE)).unwrap();
    release(&user, "v1.0.0", "In litres.");
    user.empty_cache();
    user.run("codegen --check");
    assert!(!add(&url).contains("warning"));
    assert_has(&generated(&user), &["In litres."]);
    assert_has(&user.refused(2, "add clay --pages docs"), &["only a Terraform provider"]);
}

#[test]
fn a_folder_of_pages_gives_what_generate_does_however_it_is_saved() {
    let user = user("folder-of-pages");
    let text = page("box_crate", "size", "In litres.");
    user.write("vendor/docs/resources/crate.md", &text);
    user.write("vendor/docs/resources/damaged.md", b"# a\n\xff");
    let added = testkit::printed(&user.cratewright("add box-1.0.0.json@1.0.0 --pages vendor").output().unwrap());
    assert_has(&added, &["warning: vendor/docs/resources/damaged.md: line 2", "Added terraform-box"]);
    user.run("generate box-1.0.0.json --version 1.0.0 --pages vendor/docs --out sdks");
    assert!(tree(&user.path("sdks/terraform-box/src")) == tree(&user.path("generated/terraform-box/src")));
    user.run("reference box-1.0.0.json --pages vendor --out reference");
    assert!(tree(&user.path("reference")).values().any(|page| String::from_utf8_lossy(page).contains("In litres.")));
    user.commit();

    user.write("vendor/docs/resources/crate.md", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    user.write("vendor/docs/guides/other.md", "Not an item's page.");
    user.run("codegen --check");
    user.write("vendor/docs/resources/crate.md", text.replace("litres", "gallons"));
    assert_has(&user.refused(1, "codegen --check"), &["cratewright.lock"]);
    user.empty_cache();
    assert_has(&user.run("diff --docs"), &["size"]);
}
