//! The commands that read any schema, on the invented module and definitions.

use std::fs;
use std::path::Path;

use testkit::{Workspace, succeed};

use crate::{assert_has, cratewright, edited, generate, input, scratch};

/// The entries of the report that stand under `heading`.
fn section(old: &Path, new: &Path, heading: &str) -> String {
    let report = succeed(&mut cratewright("diff", &[old, new]));
    let found = report.split("\n\n").find(|section| section.starts_with(heading));
    found.unwrap_or_else(|| panic!("{heading:?} is not in:\n{report}")).to_owned()
}

#[test]
fn a_modules_upgrade_is_reported() {
    let edits = [
        ("default = \"plain\"", "default = \"dark\""),
        ("optional(number, 60)", "optional(number, 30)"),
        ("hunter2", "hunter3"),
        ("default = null", "type = bool"),
        ("output \"header\"", "output \"bearer\""),
    ];
    let (old, new) = (input("site"), edited("site", &edits));
    assert_has(&section(&old, &new, "Breaks the build ("), &["SiteArgs::extra", "is now required", "Site::header"]);
    let deployed = section(&old, &new, "Changes a deployment (");
    assert_has(&deployed, &["SiteArgs::theme", "\"dark\"", "\"plain\"", "PagesCacheArgs::seconds", "SiteArgs::token"]);
    assert!(!deployed.contains("hunter"), "{deployed}");
}

#[test]
fn an_operators_upgrade_is_reported() {
    let other = "pruner: { type: object, required: [name], properties: { name: { type: string }, saw: { type: string },
                  shift: { type: string, enum: [Early, Late], default: Early },
                  tools: { type: array, items: { type: object, properties: { size: { type: integer } } } } } }";
    let edits = [
        ("served: true\n      storage: false", "served: false\n      storage: false"),
        ("default: 3", "default: 4"),
        ("pruner: *worker", other),
    ];
    let (old, new) = (input("orchard"), edited("orchard", &edits));
    let expected = ["orchard::v1beta1::Tree", "is no longer served", "is no longer the same type as"];
    assert_has(&section(&old, &new, "Breaks the build ("), &expected);
    assert_has(&section(&old, &new, "Changes a deployment ("), &["TreeSpec::height", "now defaults to `4`, not `3`"]);
}

#[test]
fn definitions_that_are_named_as_the_kubernetes_crate_is_are_told_the_way_out() {
    let mut command = cratewright("generate", &[&input("orchard")]);
    let printed = testkit::fail(command.args(["--name", "kubernetes", "--out"]).arg(scratch("sdks")));
    assert_has(&printed, &["would both be the crate pulumi-kubernetes; choose another name with `--name`"]);
}

#[test]
fn reference_pages_show_descriptions_and_defaults() {
    for (name, page, expected) in [
        ("site", "site.md", ["What the site is called.", "`\"plain\"`"]),
        ("orchard", "orchard/v1/tree.md", ["In metres.", "`maximum: 80`"]),
    ] {
        let out = scratch(name);
        succeed(cratewright("reference", &[&input(name)]).arg("--out").arg(&out));
        assert_has(&fs::read_to_string(out.join(page)).unwrap(), &expected);
        assert!(!fs::read_to_string(out.join("README.md")).unwrap().contains(&format!("provider {name}")));
    }
}

/// It names a type that is only another name for one that nothing else here reaches.
const FROM_USE: &str = r#"
use pulumi_orchard::orchard::v1::TreeSpecPrunerArgs;
use terraform_site::site::PagesArgs;

fn main() {
    let _ = TreeSpecPrunerArgs::new().name("robot").add_tools(|tool| tool.size(1));
    let _ = PagesArgs::new().path(pulumi_orchard::PACKAGE.name);
}
"#;

#[test]
fn crates_from_use_hold_what_is_named() {
    let workspace = Workspace::new("kinds-used");
    workspace.package("user", &["sdks/pulumi-orchard", "sdks/terraform-site"]);
    workspace.write("user/src/main.rs", FROM_USE);
    for name in ["orchard", "site"] {
        succeed(generate(&workspace, &input(name)).arg("--used-by").arg(workspace.dir().join("user/src")));
    }
    succeed(workspace.cargo("build").args(["--package", "user"]));
    let files = testkit::tree(&workspace.dir().join("sdks")).into_keys();
    assert!(!Vec::from_iter(files).iter().any(|path| path.contains("v1beta1") || path.ends_with("items/site.rs")));
}

const OUTDATED: &str = r#"#![allow(deprecated)]
use pulumi_orchard::orchard::v1beta1::{Tree, TreeArgs, TreeSpecFruit, TreeSpecPrunerArgs};

pub fn plant(ctx: &pulumi_orchard::pulumi::Context) -> Tree {
    let pruner = TreeSpecPrunerArgs::new().name("robot");
    Tree::new(ctx, "tree", TreeArgs::new().with_spec(|spec| spec.fruit(TreeSpecFruit::Pear).pruner(pruner)))
}
"#;

#[test]
#[ignore = "asks the compiler several times"]
fn a_program_is_fixed_for_a_dropped_version() {
    let workspace = Workspace::new("kinds-fixed");
    workspace.package("outdated", &["sdks/pulumi-orchard:orchard-v1beta1"]);
    workspace.write("outdated/src/lib.rs", OUTDATED);
    let dropped = ("- name: v1beta1\n      served: true", "- name: v0\n      served: false");
    let (old, new) = (input("orchard"), edited("orchard", &[dropped]));
    succeed(&mut generate(&workspace, &old));
    succeed(workspace.cargo("check").args(["--package", "outdated"]));
    let mut fix = cratewright("fix", &[&old, &new]);
    fix.args(["--allow-dirty", "--allow-no-vcs", "--used-by"]).arg(workspace.dir().join("outdated"));
    succeed(fix.env("CARGO_TARGET_DIR", Workspace::target_dir()));
    succeed(&mut generate(&workspace, &new));
    let fixed = fs::read_to_string(workspace.dir().join("outdated/src/lib.rs")).unwrap();
    assert_has(&fixed, &["orchard::v1::"]);
    succeed(workspace.cargo("check").args(["--package", "outdated"]));
}

#[test]
#[ignore = "runs clippy, rustdoc and the doc examples"]
fn whole_crates_have_no_warning_and_their_examples_compile() {
    let workspace = Workspace::new("kinds-docs");
    for name in ["orchard", "site"] {
        succeed(&mut generate(&workspace, &input(name)));
    }
    succeed(generate(&workspace, &input("awkward/definitions.yaml")).args(["--name", "types"]));
    for name in ["string", "missing"] {
        succeed(generate(&workspace, &input("awkward")).args(["--name", name]));
    }
    let all = ["--workspace", "--all-features"];
    succeed(workspace.cargo("clippy").args(all).args(["--", "-Dwarnings"]));
    succeed(workspace.cargo("doc").args(all).arg("--no-deps").env("RUSTDOCFLAGS", "-Dwarnings"));
    succeed(workspace.cargo("test").args(all).arg("--doc"));
}
