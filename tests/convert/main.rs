//! `cratewright convert` on Terraform configurations: reading HCL, the project that is written, and what it plans.

mod applied;
mod command;
mod reading;

use std::path::Path;
use std::process::Command;

/// `cratewright` with arguments that are separated by spaces, in `dir`, which also has its cache.
fn cratewright(dir: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
    command.args(arguments.split(' ')).current_dir(dir).env("CRATEWRIGHT_CACHE", dir.join(".cache"));
    command
}

fn stacks() -> std::path::PathBuf {
    testkit::root().join("tests/convert/stacks")
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
