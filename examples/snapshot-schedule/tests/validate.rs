//! What the real Google provider makes of the example.

use std::fs;
use std::path::Path;

use testkit::{fail, succeed};

#[test]
#[ignore = "starts the Google provider"]
fn the_provider_accepts_the_schedule_and_would_refuse_a_wrong_one() {
    let Some(tools) = testkit::tools() else { return };
    let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshot-schedule"));
    succeed(&mut sandbox.command(env!("CARGO_BIN_EXE_snapshot-schedule")));
    succeed(sandbox.command("tofu").arg("init"));
    succeed(sandbox.command("tofu").arg("validate"));

    let path = sandbox.work().join("main.tf.json");
    let json = fs::read_to_string(&path).unwrap();
    assert!(json.contains("${google_compute_resource_policy.weekly.id}"), "{json}");
    fs::write(path, json.replace("MONDAY", "MOONDAY")).unwrap();
    assert!(fail(sandbox.command("tofu").arg("validate")).contains("MOONDAY"));
}
