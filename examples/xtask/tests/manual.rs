//! This xtask is the one that the manual shows, and it does what the manual says.

use std::net::TcpListener;
use std::process::Command;

#[test]
fn the_manual_shows_this_program() {
    assert_eq!(testkit::manual::snippets("docs/library.md", "rust")[0], include_str!("../src/main.rs"));
}

#[test]
fn it_generates_checks_and_tells_errors_apart() {
    let dir = tempfile::tempdir().unwrap();
    let status = |arguments: &str| {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_example-xtask"));
        xtask
            .args(arguments.split(' '))
            .current_dir(&dir)
            .env_clear()
            .env("CRATEWRIGHT_CACHE", dir.path().join("cache"));
        xtask.output().unwrap().status.code().unwrap()
    };
    let pin = |source: &str| {
        testkit::write(&dir.path().join("cratewright.toml"), &format!("packages.ore.source = {source:?}"))
    };
    assert_eq!(status("codegen"), 2);

    pin(testkit::root().join("tests/schemas/ore.yaml").to_str().unwrap());
    assert_eq!(["codegen --check", "codegen", "codegen --check"].map(status), [1, 0, 0]);
    assert!(dir.path().join("generated/pulumi-ore/src/lib.rs").exists());

    // This server hangs up on everyone.
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    pin(&format!("http://{}/ore.yaml", server.local_addr().unwrap()));
    std::thread::spawn(move || server.incoming().for_each(drop));
    assert_eq!(status("codegen"), 75);
}
