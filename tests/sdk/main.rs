//! Generated crates as their users meet them: compiled, and run under the mock engine.
//!
//! The programs are in `programs/`. Each is built as a test of a scratch package that depends on generated crates.

mod compile_errors;
mod names;
mod used;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use testkit::{Workspace, succeed};

/// Generates a schema's crate into the workspace's folder `out`.
fn generate(workspace: &Workspace, out: &str, schema: &Path, with: &[PathBuf]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
    command.arg("generate").arg(schema).arg("--out").arg(workspace.dir().join(out));
    command.arg("--runtime").arg(testkit::runtime());
    succeed(command.args(with.iter().flat_map(|path| [Path::new("--with"), path])));
}

/// Puts our own schemas' crates into the workspace.
fn generate_foundry(workspace: &Workspace) {
    let schemas = testkit::root().join("tests/schemas");
    generate(workspace, "sdks", &schemas.join("foundry.yaml"), &[schemas.join("ore.yaml")]);
}

/// Adds a package `program` of these files from `programs/`, the first of which is its root, and runs its tests.
fn run_tests(workspace: &Workspace, sdks: &[&str], files: &[&str]) {
    workspace.package("program", sdks);
    for (index, name) in files.iter().enumerate() {
        let source = fs::read_to_string(testkit::root().join("tests/sdk/programs").join(name)).unwrap();
        let name = if index == 0 { "main.rs" } else { name.rsplit('/').next().unwrap() };
        workspace.write(format!("program/src/{name}"), &source);
    }
    let printed = succeed(workspace.cargo("test").args(["--package", "program"]));
    assert!(!printed.contains("running 0 tests"), "{printed}");
}

#[test]
fn each_thing_in_a_schema_reaches_the_wire() {
    let workspace = Workspace::new("foundry");
    generate_foundry(&workspace);
    run_tests(&workspace, &["sdks/pulumi-foundry", "sdks/pulumi-ore"], &["foundry.rs", "strays.rs", "wire.rs"]);
    succeed(workspace.cargo("clippy").args(["--package", "pulumi-foundry", "--all-features", "--", "-Dwarnings"]));
}

#[test]
fn a_long_chain_and_a_long_cycle_of_types_compile() {
    let link = |name: &str, index: usize| json!({ "$ref": format!("#/types/deep:index:{name}{index}") });
    let mut types = serde_json::Map::new();
    for (name, count, last) in [("Chain", 130, json!({ "type": "string" })), ("Cycle", 200, link("Cycle", 0))] {
        for index in 0..count {
            let next = if index + 1 < count { link(name, index + 1) } else { last.clone() };
            let properties = json!({ "next": next, "rank": { "type": "integer" } });
            types.insert(format!("deep:index:{name}{index}"), json!({ "type": "object", "properties": properties }));
        }
    }
    let properties = json!({ "chain": link("Chain", 0), "cycle": link("Cycle", 0) });
    let resources = json!({ "deep:index:Well": { "inputProperties": properties, "properties": properties } });
    let workspace = Workspace::new("deep");
    workspace.write("deep.json", &json!({ "name": "deep", "types": types, "resources": resources }).to_string());
    generate(&workspace, "sdks", &workspace.dir().join("deep.json"), &[]);
    run_tests(&workspace, &["sdks/pulumi-deep"], &["deep.rs"]);
    succeed(workspace.cargo("run").args(["--package", "program"]));
}

#[test]
fn a_library_compiles_against_both_pinned_versions() {
    for version in ["7.13.0", "7.14.1"] {
        let workspace = Workspace::new(&format!("library-{version}"));
        generate(&workspace, "sdks", &testkit::root().join(format!("schema/gcp-{version}.json")), &[]);
        run_tests(&workspace, &["sdks/pulumi-gcp:compute"], &["library.rs"]);
    }
}

#[test]
fn each_hazard_case_has_its_right_result() {
    let workspace = Workspace::new("cases");
    let mut sdks = Vec::new();
    for entry in fs::read_dir(testkit::cases()).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "json") {
            generate(&workspace, "sdks", &path, &[]);
            sdks.push(format!("sdks/pulumi-{}", cratewright::read::file(&path).unwrap().package.name));
        }
    }
    sdks.sort();
    let sdks: Vec<_> = sdks.iter().map(String::as_str).collect();
    run_tests(&workspace, &sdks, &["cases/main.rs", "cases/names.rs", "cases/values.rs", "wire.rs"]);

    let scribe = ["--package", "pulumi-scribe"];
    succeed(workspace.cargo("doc").args(scribe).arg("--no-deps").env("RUSTDOCFLAGS", "-Dwarnings"));
    succeed(workspace.cargo("test").args(scribe).arg("--doc"));
    for entry in walkdir::WalkDir::new(workspace.dir().join("sdks")).into_iter().map(Result::unwrap) {
        assert!(!fs::read_to_string(entry.path()).is_ok_and(|text| text.contains("{{%")), "{entry:?}");
    }
    let paths = walkdir::WalkDir::new(workspace.dir().join("sdks/pulumi-beacon")).into_iter();
    let mut paths: Vec<_> = paths.map(|entry| entry.unwrap().path().to_string_lossy().to_lowercase()).collect();
    paths.sort();
    assert!(paths.windows(2).all(|pair| pair[0] != pair[1]), "{paths:#?}");
}

#[test]
#[ignore = "generates all of GCP, and compiles its largest module"]
fn the_sample_program_runs_on_the_whole_gcp_schema() {
    let Some(shared) = testkit::shared() else { return };
    let workspace = Workspace::new("whole-gcp");
    generate(&workspace, "sdks", &shared.join("corpus/gcp/gcp-7.21.0.json.gz"), &[]);
    run_tests(&workspace, &["sdks/pulumi-gcp:compute"], &["sample.rs", "service_attachment.rs", "wire.rs"]);
}

#[test]
fn the_sample_program_runs_on_the_pinned_slice() {
    let workspace = Workspace::new("pinned-gcp");
    generate(&workspace, "sdks", &testkit::root().join("schema/gcp-7.14.1.json"), &[]);
    run_tests(&workspace, &["sdks/pulumi-gcp:compute"], &["sample.rs", "service_attachment.rs", "wire.rs"]);
}

#[test]
fn the_readme_shows_a_program_that_compiles_and_the_real_report() {
    let block = |language| testkit::manual::snippets("README.md", language).concat();
    let [old, new] = ["7.13.0", "7.14.1"].map(|version| testkit::root().join(format!("schema/gcp-{version}.json")));
    let report = succeed(Command::new(env!("CARGO_BIN_EXE_cratewright")).arg("diff").args([&old, &new]));
    assert!(report.starts_with(&block("text")), "{report}");

    let workspace = Workspace::new("readme");
    generate(&workspace, "sdks", &new, &[]);
    workspace.package("program", &["sdks/pulumi-gcp:compute"]);
    workspace.write("program/src/main.rs", &block("rust"));
    succeed(workspace.cargo("build").args(["--package", "program"]));
}
