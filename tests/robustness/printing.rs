//! Every command copes with output that cannot be written.

use std::fs::{self, File};
use std::io;

use testkit::succeed;

use crate::{cratewright, own, refused};

const COMMANDS: [&str; 11] = [
    "add ore.yaml",
    "codegen",
    "codegen --check",
    "update",
    "diff ore.yaml ore.yaml",
    "diff ore.yaml ore.yaml --format json",
    "generate ore.yaml --out sdks",
    "reference ore.yaml --out pages",
    "completions bash",
    "--help",
    "--version",
];

fn project() -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("ore.yaml"), own("tests/schemas/ore.yaml")).unwrap();
    dir
}

fn full() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

#[test]
fn a_result_that_cannot_be_written_is_an_error() {
    let dir = project();
    for command in COMMANDS {
        refused(cratewright(dir.path(), command).stdout(full()), "error: cannot write to standard output");
    }
}

#[test]
fn a_reader_that_has_left_and_messages_that_are_lost_change_no_status() {
    let dir = project();
    let closed = || io::pipe().unwrap().1;
    for command in COMMANDS {
        succeed(cratewright(dir.path(), command).stdout(closed()).stderr(full()));
    }
    fs::remove_file(dir.path().join("generated/pulumi-ore/Cargo.toml")).unwrap();
    for (command, status) in [("codegen --check", 1), ("add absent.json", 2), ("no-such-command", 2)] {
        let ended = cratewright(dir.path(), command).stdout(closed()).stderr(full()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{command}");
    }
}
