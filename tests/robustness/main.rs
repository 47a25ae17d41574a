//! Files as people save them, input past the limits, random input, and runs that do not end well.

mod fuzz;
#[cfg(unix)]
mod interrupted;
#[cfg(unix)]
mod limits;
#[cfg(target_os = "linux")]
mod printing;
mod saved;

use std::fs;
use std::path::Path;
use std::process::Command;

const CRATEWRIGHT: &str = env!("CARGO_BIN_EXE_cratewright");

/// The command, run in `dir`, which also holds its cache.
fn cratewright(dir: &Path, arguments: &str) -> Command {
    let mut command = Command::new(CRATEWRIGHT);
    command.args(arguments.split(' '));
    within(dir, command)
}

/// The same, after a line of shell that sets its limits.
#[cfg(unix)]
fn limited(dir: &Path, limits: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{limits}; exec \"$0\" {arguments}"), CRATEWRIGHT]);
    within(dir, command)
}

fn within(dir: &Path, mut command: Command) -> Command {
    command.current_dir(dir).env("CRATEWRIGHT_CACHE", dir.join("cache"));
    command
}

/// The text of a file of this repository.
fn own(path: &str) -> String {
    fs::read_to_string(testkit::root().join(path)).unwrap()
}

/// Runs a command that has to end with status 2 and that message.
#[track_caller]
fn refused(command: &mut Command, expected: &str) {
    let output = command.output().unwrap();
    let printed = testkit::printed(&output);
    assert!(output.status.code() == Some(2) && printed.contains(expected), "{}: {printed:.2000}", output.status);
}
