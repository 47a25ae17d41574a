//! Programs compile against the crates that are generated from their own use.

use std::fs;
use std::process::Command;

use testkit::{Workspace, succeed};

/// Generates the first schema's crate, and those of the others that it needs, from the source in `program`.
fn generate(workspace: &Workspace, schemas: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
    command.current_dir(workspace.dir()).args(["generate", "--used-by", "program", "--out", "sdks", "--runtime"]);
    command.arg(testkit::runtime()).arg(testkit::root().join(schemas[0]));
    for other in &schemas[1..] {
        command.arg("--with").arg(testkit::root().join(other));
    }
    succeed(&mut command);
}

fn check(workspace: &Workspace) {
    succeed(workspace.cargo("clippy").args(["--workspace", "--", "-Dwarnings"]));
}

#[test]
fn a_dependency_keeps_what_its_dependent_reaches() {
    let workspace = Workspace::new("used-foundry");
    workspace.package("program", &["sdks/pulumi-foundry"]);
    let program = "use pulumi_foundry::{cast::*, config, pulumi::Context};
        pub fn line(ctx: &Context) -> impl Sized {
            let line = Line::new(ctx, \"line\", LineArgs::new().mould(SandArgs::new()));
            (line.pour(ctx, LinePourArgs::new().kilos(1.5)), config::shifts(ctx))
        }";
    workspace.write("program/src/lib.rs", program);
    generate(&workspace, &["tests/schemas/foundry.yaml", "tests/schemas/ore.yaml"]);
    check(&workspace);
    let has = |file: &str| workspace.dir().join("sdks").join(file).exists();
    assert!(has("pulumi-ore/src/pit/mine.rs") && has("pulumi-foundry/src/melt/furnace.rs"));
    assert!(!has("pulumi-ore/src/provider.rs") && !has("pulumi-foundry/src/melt/get_furnace.rs"));
}

#[test]
fn the_examples_of_both_engines_compile_with_their_docs() {
    let workspace = Workspace::new("used-examples");
    workspace.package("program", &["sdks/pulumi-gcp", "sdks/terraform-google"]);
    workspace.write("program/src/bin/readme.rs", &testkit::manual::snippets("README.md", "rust").concat());
    let example = fs::read_to_string(testkit::root().join("examples/snapshot-schedule/src/main.rs")).unwrap();
    workspace.write("program/src/bin/schedule.rs", &example);
    generate(&workspace, &["schema/gcp-7.14.1.json"]);
    generate(&workspace, &["schema/google-7.33.0.json"]);
    check(&workspace);
    let crates = ["--package", "pulumi-gcp", "--package", "terraform-google"];
    succeed(workspace.cargo("doc").args(crates).arg("--no-deps").env("RUSTDOCFLAGS", "-Dwarnings"));
    succeed(workspace.cargo("test").args(crates).arg("--doc"));
    assert!(!workspace.dir().join("sdks/terraform-google/src/data").exists());
}

#[test]
fn a_crate_of_one_lone_item_or_of_none_compiles() {
    let cases = [
        ("tests/schemas/ore.yaml", "pulumi-ore", "pit::Metal"),
        ("schema/gcp-7.14.1.json", "pulumi-gcp", "config::project"),
        ("schema/google-7.33.0.json", "terraform-google", "compute_disk::TimeoutsArgs"),
        ("tests/terraform/shapes.json", "terraform-shapes-beta", "terraform"),
    ];
    let workspace = Workspace::new("used-lone");
    let sdks = cases.map(|(_, krate, _)| format!("sdks/{krate}"));
    workspace.package("program", &sdks.each_ref().map(String::as_str));
    let lines = cases.map(|(_, krate, paths)| format!("pub use {}::{{{paths}}};\n", krate.replace('-', "_")));
    workspace.write("program/src/lib.rs", &lines.concat());
    cases.into_iter().for_each(|(schema, ..)| generate(&workspace, &[schema]));
    check(&workspace);
    succeed(workspace.cargo("doc").args(["--workspace", "--no-deps"]).env("RUSTDOCFLAGS", "-Dwarnings"));
}
