//! The snippets of `docs/terraform.md` make one program, whose output the real Google provider accepts.

use std::path::Path;

use cratewright::read;
use testkit::{Workspace, succeed};

/// What the snippets after the first take for granted.
const IMPORTS: &str = "
use terraform::{Check, Encryption, EncryptionMethod, KeyProvider, RemoteState, ResourceOptions, Variable};
use terraform::{conditional, field, list, merge, when};
use terraform_google::data::{ComputeZones, ComputeZonesArgs};
use terraform_google::compute_disk::GuestOsFeaturesArgs;
";

#[test]
#[ignore = "starts the Google provider"]
fn the_snippets_compile_run_and_validate() {
    let Some(tools) = testkit::tools() else { return };
    let snippets = testkit::manual::snippets("docs/terraform.md", "rust");
    let (program, fragments) = snippets.split_first().unwrap();

    let workspace = Workspace::new("terraform-manual");
    let slice = read::file(&testkit::root().join("schema/google-7.33.0.json")).unwrap();
    crate::generate(&workspace, &[slice.with_version("7.33.0".parse().ok()).package]);
    workspace.package("manual", &["sdks/terraform-google"]);
    let manifest = std::fs::read_to_string(workspace.dir().join("manual/Cargo.toml")).unwrap();
    workspace.write("manual/Cargo.toml", &(manifest + "serde = { version = \"1\", features = [\"derive\"] }\n"));
    workspace.write("manual/src/main.rs", &(program.replace("Ok(())", &(fragments.concat() + "Ok(())")) + IMPORTS));
    succeed(workspace.cargo("build").args(["--package", "manual"]));

    let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("terraform-manual"));
    succeed(&mut sandbox.command(Workspace::target_dir().join("debug/manual")));
    assert!(read::text(&sandbox.work().join("main.tf.json")).unwrap().contains("google_compute_disk.old"));
    for step in ["init", "validate"] {
        succeed(sandbox.command("tofu").arg(step).env("TF_VAR_passphrase", "a passphrase only for tests"));
    }
}
