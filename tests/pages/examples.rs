//! The HCL examples of pages, as Rust.

use cratewright::generate::{Crate, Job, Runtime};
use cratewright::internal::plan::Plan;
use cratewright::internal::program::Translator;
use cratewright::internal::reference::Examples;
use testkit::Workspace;

use crate::{assert_has, bare, pots, render};

/// The doc comment that opens a file of the crate.
fn docs(file: &str) -> String {
    let files = render(&pots());
    let lines = files.get(file).unwrap().lines().skip_while(|line| !line.starts_with("///"));
    lines
        .map_while(|line| line.strip_prefix("///"))
        .flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"])
        .collect()
}

#[test]
fn an_example_is_rust_in_its_place() {
    insta::assert_snapshot!(docs("src/items/kiln.rs"));
}

#[test]
fn what_an_example_assumes_becomes_a_variable() {
    insta::assert_snapshot!(docs("src/items/jar.rs"));
}

#[test]
fn each_of_a_family_shows_only_its_own_example() {
    let member = docs("src/items/kiln_iam_member.rs");
    assert_has(&member, "# For one person");
    assert!(!member.contains("For several") && !member.contains("KilnIamBinding::new"), "{member}");
}

#[test]
fn what_cannot_be_translated_is_counted_with_its_reason() {
    let package = pots();
    let plan = Plan::new(&package, &[]).unwrap();
    let tally = Examples::new(&plan).tally();
    let [missed] = &tally.untranslated[..] else { panic!("{tally:#?}") };
    assert_eq!((&*missed.owner, &*missed.title), ("pots_kiln", "Example Usage - Solar"));
    assert!(missed.reason.starts_with("line 3: ") && missed.reason.contains(Translator::MISFIT), "{}", missed.reason);
    let reason = Translator::new(&plan, []).translate("resource \"pots_jar\" \"a\" {\n  kiln = ?\n}\n").unwrap_err();
    assert!(reason.starts_with("line 2: ") && reason.contains(Translator::INVALID), "{reason}");
}

#[test]
fn an_assumed_variable_takes_no_name_that_is_in_use() {
    let package = bare().package;
    let plan = Plan::new(&package, &[]).unwrap();
    let hcl =
        "variable \"main_id\" {}\nresource \"pots_jar\" \"a\" {\n  kiln = \"${pots_kiln.main.id}${var.main_id}\"\n}\n";
    let code = Translator::new(&plan, []).translate(hcl).unwrap().code;
    assert_has(&code, "\"main_id\"");
    assert_has(&code, "\"main_id_\"");
}

#[test]
fn what_a_providers_tests_left_in_an_example_is_repaired() {
    let package = bare().package;
    let plan = Plan::new(&package, &[]).unwrap();
    let hcl = "resource \"pots_kiln\" \"a\" {\n  name = \"kiln-%{suffix}\"\n  ...\n  fuel = \"\"gas\"\"\n}\n";
    let code = Translator::new(&plan, []).translate(hcl).unwrap().code;
    ["variable(\"suffix\"", ".fuel(\"gas\")", "// ..."].into_iter().for_each(|text| assert_has(&code, text));
}

#[test]
fn the_examples_compile_and_the_docs_build_with_no_warning() {
    let (workspace, package) = (Workspace::new("pages"), pots());
    let job =
        Job { runtime: Runtime::Path(testkit::runtime()), ..Job::new(workspace.dir(), vec![Crate::new(&package)]) };
    job.render().unwrap().write(&job.out).unwrap();
    let tested = testkit::succeed(workspace.cargo("test").args(["--doc", "--all-features"]));
    assert!(tested.contains("items::kiln::Kiln") && tested.contains(" 0 failed; 0 ignored"), "{tested}");
    testkit::succeed(workspace.cargo("doc").args(["--no-deps", "--all-features"]).env("RUSTDOCFLAGS", "-Dwarnings"));
}
