//! Crates from Terraform schemas: that they build, refuse wrong programs, and write what the engine expects.

mod compiler;
mod manual;
mod schemas;

// These two are compiled against generated crates, by the tests below. Naming them here lets `cargo fmt` find them.
#[cfg(any())]
#[path = "applied/lib.rs"]
mod applied;
#[cfg(any())]
#[path = "written/lib.rs"]
mod written;

use std::fs;
use std::path::Path;

use cratewright::generate::{Crate, Job, Runtime};
use cratewright::model::Package;
use cratewright::read;
use testkit::{Workspace, succeed};

fn shapes() -> Package {
    let schema = read::file(&testkit::root().join("tests/terraform/shapes.json")).unwrap();
    schema.with_version("1.2.3".parse().ok()).package
}

/// Generates crates into the folder `sdks` of a workspace.
fn generate(workspace: &Workspace, packages: &[Package]) {
    let job = Job::new(workspace.dir().join("sdks"), packages.iter().map(Crate::new).collect());
    let job = Job { runtime: Runtime::Path(testkit::runtime()), ..job };
    job.render().unwrap().write(&job.out).unwrap();
}

/// Lints and runs the tests in the folder `name` beside this file, against the crates of `packages`.
fn run_programs(name: &str, packages: &[Package]) {
    let workspace = Workspace::new(&format!("terraform-{name}"));
    generate(&workspace, packages);
    let (source, testkit) =
        (testkit::root().join(format!("tests/terraform/{name}/lib.rs")), testkit::root().join("testkit"));
    let mut manifest = format!(
        "[package]\nname = {name:?}\nedition = \"2024\"\n\n[lib]\npath = {source:?}\n\n[dependencies]\n\
         fastrand = \"2\"\nserde_json = \"1\"\ntempfile = \"3\"\ntestkit.path = {testkit:?}\n"
    );
    for Package { name, .. } in packages {
        manifest += &format!("terraform-{name} = {{ path = \"../sdks/terraform-{name}\", features = [\"full\"] }}\n");
    }
    workspace.write(format!("{name}/Cargo.toml"), &manifest);
    let printed = succeed(workspace.cargo("test").args(["--package", name, "--lib"]));
    assert!(!printed.contains(" 0 passed"), "{printed}");
    succeed(workspace.cargo("clippy").args(["--workspace", "--all-targets", "--", "-Dwarnings"]));
}

#[test]
fn programs_write_what_the_engine_expects() {
    run_programs("written", &[shapes()]);
}

#[test]
#[ignore = "runs OpenTofu some forty times"]
fn programs_apply() {
    let Some(tools) = testkit::tools() else { return };
    let schema = |name: &str| {
        let version = testkit::tools::CONDA.version(&format!("terraform-provider-{name}"));
        let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("schema-{name}")));
        fs::write(sandbox.work().join("main.tf"), format!("provider {name:?} {{}}")).unwrap();
        succeed(sandbox.command("tofu").arg("init"));
        let json = succeed(sandbox.command("tofu").args(["providers", "schema", "-json"]));
        read::parse(name, &json).unwrap().with_version(version.parse().ok()).package
    };
    run_programs("applied", &["local", "random", "time", "tls"].map(schema));
}
