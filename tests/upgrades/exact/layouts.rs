//! The ways in which a Cargo project can come to use a crate.

use std::process::Command;

use serde_json::{Value, json};
use testkit::Workspace;

use super::{Project, unexplained};
use crate::{kiln, patched};

fn without_peak_heat() -> Value {
    json!({ "resources": { "clay:fire:Kiln": { "inputProperties": { "peak_heat": null } } } })
}

#[test]
fn every_target_feature_and_library_of_a_workspace_is_checked() {
    let project = Project::of_kiln("exact-workspace", without_peak_heat());
    let hot = "fire::KilnArgs::new().peak_heat(1);";
    for (name, text) in [
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['app', 'other']\nexclude = ['shared']\nresolver = '3'\n\
             package.edition = '2024'\ndependencies.clay = { package = 'pulumi-clay', path = 'sdks/pulumi-clay' }\n\
             [profile.dev]\ndebug = false\nincremental = false\n[workspace.lints.rust]\nwarnings = 'deny'",
        ),
        (
            "app/Cargo.toml",
            "[package]\nname = 'app'\nedition.workspace = true\n[lints]\nworkspace = true\n[features]\nextra = []\n\
             [dependencies]\nclay = { workspace = true, features = ['fire'] }\nshared.path = '../shared'\nserde_json = '1'",
        ),
        (
            "app/build.rs",
            "fn main() { std::fs::copy(\"../made.txt\", std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\").unwrap(); }",
        ),
        ("made.txt", "fn made() -> clay::fire::GetKilnArgs { clay::fire::GetKilnArgs::new().name(\"a\") }"),
        (
            "app/src/main.rs",
            &format!(
                "use clay::fire;\ninclude!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));\nfn main() {{\n\
                 shared::Args::new().peak_heat(2); //~ peak_heat\n}}\n\
                 #[cfg(feature = \"extra\")] fn extra() {{ {hot} }} //~ peak_heat\n\
                 #[test] fn test() {{ {hot} }} //~ peak_heat\n"
            ),
        ),
        ("app/examples/one.rs", &format!("fn main() {{ clay::{hot} }} //~ peak_heat")),
        (
            "shared/Cargo.toml",
            "[package]\nname = 'shared'\nedition = '2021'\n[workspace]\n[dependencies]\n\
             pulumi-clay = { path = '../sdks/pulumi-clay', features = ['fire'] }",
        ),
        ("shared/src/lib.rs", "pub use pulumi_clay::fire::KilnArgs as Args;"),
        ("other/Cargo.toml", "[package]\nname = 'other'\n[dependencies]\nclay.workspace = true"),
        ("other/src/lib.rs", "It is not asked about, so it need not compile."),
    ] {
        project.write(name, text);
    }
    assert_eq!(unexplained(&project.expect("app/src", false)), [""; 0]);
}

#[test]
fn features_that_exclude_each_other_are_checked_one_by_one() {
    let project = Project::of_kiln("exact-exclusive", without_peak_heat());
    let features = "[features]\ndefault = ['small']\nsmall = []\nlarge = []";
    project.package(&format!("pulumi-clay = {{ path = 'sdks/pulumi-clay', features = ['fire'] }}\n{features}"));
    let write = |large: &str| {
        let small = "#[cfg(feature = \"small\")] fn size() {}";
        project.write("src/lib.rs", &format!("{small}\n#[cfg(feature = \"large\")] fn size() {{\n{large}\n}}"));
    };
    write("pulumi_clay::fire::KilnArgs::new().peak_heat(1); //~ peak_heat");
    assert_eq!(unexplained(&project.expect("src", false)), [""; 0]);
    write("");
    project.expect("src", true);
}

#[test]
fn a_name_that_no_file_spells_is_found_and_a_warm_build_stays_warm() {
    let project = Project::of_kiln("exact-pasted", without_peak_heat());
    let made = "concat!(\"pub use pulumi_clay::fire::Ki\", \"lnArgs as Args;\")";
    let path = "std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\"";
    project.write("build.rs", &format!("fn main() {{ std::fs::write({path}, {made}).unwrap(); }}"));
    let program = "include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));\npub fn f() { _ = Args::new().peak_heat(1); }";
    project.write("src/lib.rs", &format!("{program} //~ peak_heat"));
    let check = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--offline"]).current_dir(&project.dir).env("CARGO_TARGET_DIR", Workspace::target_dir());
        testkit::printed(&cargo.output().unwrap())
    };
    assert!(check().contains("Compiling infra"));
    assert_eq!(unexplained(&project.expect("src", false)), [""; 0]);
    let again = check();
    assert!(again.contains("Finished") && !again.contains("Checking") && !again.contains("Compiling"), "{again}");
}

#[test]
fn a_feature_that_is_gone_or_off_fails_as_it_would_in_a_build() {
    let rack = patched(&kiln()["resources"]["clay:store:Rack"], json!({ "aliases": [{ "type": "clay:store:Rack" }] }));
    let project =
        Project::of_kiln("exact-features", json!({ "resources": { "clay:store:Rack": null, "clay:shed:Rack": rack } }));
    let depend =
        |features| project.package(&format!("pulumi-clay = {{ path = 'sdks/pulumi-clay', features = {features}"));
    project.write("src/lib.rs", "pub use pulumi_clay::shed::Rack;");
    depend("['store'] } # //~ store");
    let needs = "src/lib.rs:1 `shed::Rack` needs the feature `shed` of `pulumi-clay`";
    assert_eq!(unexplained(&project.expect("src", false)), [needs]);
    // The crate on disk is still the old one, with which Cargo would refuse this.
    depend("['shed', 'shod'] }");
    assert_eq!(unexplained(&project.expect("src", false)), ["Cargo.toml:9 `pulumi-clay` has no feature `shod`"]);
    depend("['shed'] }");
    project.expect("src", true);

    testkit::succeed(project.command("generate new.json --used-by src --out sdks --runtime").arg(testkit::runtime()));
    depend("[] }");
    project.expect("src", true);
}

#[test]
fn a_folder_with_no_such_package_gets_the_scanner_and_the_report_says_so() {
    let project = Project::of_kiln("exact-scanner", without_peak_heat());
    project.package("");
    project.write("src/lib.rs", "fn f() { pulumi_clay::fire::KilnArgs::new().peak_heat(1); }");
    let (report, passes) = project.report("src");
    assert_eq!((&report["crates"][0]["found_by"], passes), (&json!("scanner"), false));
    let text = project.run("diff old.json new.json --used-by src").stdout;
    assert!(String::from_utf8(text).unwrap().contains("The scanner found the uses"));
}
