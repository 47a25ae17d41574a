//! Crates from Terraform schemas: that they build, refuse wrong programs, and write what the engine expects.

mod compiler;
mod manual;
mod schemas;
mod size;

// These two are compiled against generated crates, by the tests below. Naming them here lets `cargo fmt` find them.
#[cfg(any())]
#[path = "applied/lib.rs"]
mod applied;
#[cfg(any())]
#[path = "written/lib.rs"]
mod written;

use std::fs;
use std::path::Path;

use cratewright::Package;
use cratewright::generate::{Crate, Job, Runtime};
use cratewright::read;
use serde_json::{Value, json};
use testkit::{Workspace, succeed};

fn shapes() -> Package {
    let schema = read::file(&testkit::root().join("tests/terraform/shapes.json")).unwrap();
    schema.with_version("1.2.3".parse().ok()).package
}

/// Generates crates into the folder `sdks` of a workspace.
fn generate(workspace: &Workspace, packages: &[Package]) {
    generate_crates(workspace, packages.iter().map(Crate::new).collect());
}

fn generate_crates(workspace: &Workspace, crates: Vec<Crate<'_>>) {
    let job = Job::new(workspace.dir().join("sdks"), crates);
    let job = Job { runtime: Runtime::Path(testkit::runtime()), ..job };
    job.render().unwrap().write(&job.out).unwrap();
}

/// Lints and runs the tests in the folder `name` beside this file, against crates of these names.
fn run_programs(name: &str, packages: &[(&str, Package)]) {
    let workspace = Workspace::new(&format!("terraform-{name}"));
    let mut crates: Vec<_> = packages.iter().map(|(_, package)| Crate::new(package)).collect();
    crates.iter_mut().zip(packages).for_each(|(sdk, (name, _))| sdk.source.crate_name = Some(name));
    generate_crates(&workspace, crates);
    let (source, testkit) =
        (testkit::root().join(format!("tests/terraform/{name}/lib.rs")), testkit::root().join("testkit"));
    let mut manifest = format!(
        "[package]\nname = {name:?}\nedition = \"2024\"\n\n[lib]\npath = {source:?}\n\n[dependencies]\n\
         anyhow = \"1\"\nfastrand = \"2\"\nserde = {{ version = \"1\", features = [\"derive\"] }}\n\
         serde_json = \"1\"\ntempfile = \"3\"\ntestkit.path = {testkit:?}\n"
    );
    for (name, _) in packages {
        manifest += &format!("{name} = {{ path = \"../sdks/{name}\", features = [\"full\"] }}\n");
    }
    workspace.write(format!("{name}/Cargo.toml"), &manifest);
    let printed = succeed(workspace.cargo("test").args(["--package", name, "--lib"]));
    assert!(!printed.contains(" 0 passed"), "{printed}");
    succeed(workspace.cargo("clippy").args(["--workspace", "--all-targets", "--", "-Dwarnings"]));
}

#[test]
fn programs_write_what_the_engine_expects() {
    run_programs("written", &[("terraform-shapes-beta", shapes())]);
}

#[test]
#[ignore = "runs OpenTofu some eighty times"]
fn programs_apply() {
    let Some(tools) = testkit::tools() else { return };
    let names = ["local", "random", "time", "tls"];
    let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("terraform-schemas"));
    fs::write(sandbox.work().join("main.tf"), names.map(|name| format!("provider {name:?} {{}}\n")).concat()).unwrap();
    succeed(sandbox.command("tofu").arg("init"));
    let all: Value =
        serde_json::from_str(&succeed(sandbox.command("tofu").args(["providers", "schema", "-json"]))).unwrap();
    let package = |name: &str, change: fn(&mut Value)| {
        let address = format!("registry.opentofu.org/hashicorp/{name}");
        let mut schema = all["provider_schemas"][&address].clone();
        change(&mut schema);
        let version = testkit::tools::CONDA.version(&format!("terraform-provider-{name}"));
        let json = json!({ "provider_schemas": { address: schema } }).to_string();
        read::parse(name, &json).unwrap().with_version(version.parse().ok()).package
    };
    // No local provider declares a block of at most one, though this one enforces that limit.
    let one_subject = |schema: &mut Value| {
        let mut request = schema["resource_schemas"]["tls_cert_request"].take();
        request["block"]["block_types"]["subject"]["max_items"] = 1.into();
        *schema = json!({ "resource_schemas": { "tls_cert_request": request } });
    };
    let packages = [
        ("terraform-local", package("local", |_| ())),
        ("terraform-random", package("random", |_| ())),
        ("terraform-time", package("time", |_| ())),
        ("terraform-tls", package("tls", |_| ())),
        ("terraform-tls-one-subject", package("tls", one_subject)),
    ];
    run_programs("applied", &packages);
}
