//! The commands and the manifest that the manual shows, with the pinned slice standing in for the registry's release.

use std::fs;

use testkit::manual::snippets;

use super::{User, assert_has};

fn user(name: &str) -> User {
    let user = User::new(name);
    let text = fs::read_to_string(testkit::root().join("schema/gcp-7.14.1.json")).unwrap();
    user.registry.publish("pulumi/pulumi/gcp", "10.2.0", &serde_json::from_str(&text).unwrap());
    user.write("src/main.rs", "use pulumi_gcp::compute::Network;");
    user
}

/// What the commands of a page print.
fn follow(user: &User, page: &str) -> String {
    let script = snippets(page, "sh").concat();
    // That one needs `tofu`. `docs/terraform.md` has it too, and `tests/install` runs it there.
    let elsewhere = snippets("docs/terraform.md", "sh").concat();
    let lines = script.lines().filter(|line| !elsewhere.contains(line));
    let typed = |line: &str| line.replacen("cratewright", &format!("{:?}", env!("CARGO_BIN_EXE_cratewright")), 1);
    lines.map(|line| testkit::succeed(user.command("sh", "-c").arg(typed(line)))).collect()
}

#[test]
#[cfg(unix)]
fn the_commands_succeed() {
    assert_has(&follow(&user("manual"), "docs/manifest.md"), &["pulumi-gcp = {", "No changes.", "Up to date"]);
    assert_has(&follow(&user("manual-slices"), "schema/README.md"), &["pulumi-gcp = {"]);
}

#[test]
fn the_manifest_generates() {
    let user = user("manual-keys");
    user.write("cratewright.toml", &snippets("docs/manifest.md", "toml")[0]);
    user.run("codegen");
    assert_has(&user.read("generated/acme-gcp/Cargo.toml"), &["version = \"3.0.0\"", "license = \"Apache-2.0\""]);
}
