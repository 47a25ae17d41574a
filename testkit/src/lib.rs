//! What the tests of every package share: finding external tools and inputs, and running the tools in isolation.
//!
//! ```no_run
//! let Some(tools) = testkit::tools() else { return };
//! let sandbox = tools.sandbox("/tmp/example".as_ref());
//! let printed = testkit::succeed(sandbox.command("tofu").arg("version"));
//! ```

mod cluster;
pub mod manual;
mod sandbox;
pub mod tools;
mod workspace;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, io, thread};

pub use cluster::Cluster;
pub use sandbox::{PASSPHRASE, Sandbox};
pub use tools::Tools;
pub use workspace::{Workspace, runtime, write, write_all};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is inside the workspace")
}

/// The installed tools, or `None` after reporting the calling test as skipped.
pub fn tools() -> Option<Tools> {
    Tools::find().map_err(|reason| skip(&reason)).ok()
}

/// The folder of small invented schemas, each of which shows a hazard for generators.
pub fn cases() -> PathBuf {
    root().join("tests/cases")
}

/// The folder beside the checkout that holds the corpus, or `None` after reporting the calling test as skipped.
/// Nothing can install the corpus, so CI may lack it too.
pub fn shared() -> Option<PathBuf> {
    root().join("../shared").canonicalize().map_err(|_| report_skipped("there is no folder `../shared`")).ok()
}

/// Reports the calling test as skipped for lack of a tool. CI installs every tool, so there the test fails instead.
pub fn skip(reason: &str) {
    assert!(env::var_os("CI").is_none(), "this test cannot be skipped in CI, but {reason}");
    report_skipped(reason);
}

fn report_skipped(reason: &str) {
    // The test harness captures `eprintln!`, but not a direct write.
    let _ = writeln!(io::stderr(), "SKIPPED {}: {reason}", thread::current().name().unwrap_or("a test"));
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = output(command);
    assert!(output.status.success(), "{} failed:\n{}", describe(command), printed(&output));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Runs a command that must fail, and returns all that it printed.
#[track_caller]
pub fn fail(command: &mut Command) -> String {
    let output = output(command);
    assert!(!output.status.success(), "{} should have failed:\n{}", describe(command), printed(&output));
    printed(&output)
}

/// Unpacks a `.tar.gz` into `dir`, which is made if need be.
#[track_caller]
pub fn unpack(archive: &Path, dir: &Path) {
    std::fs::create_dir_all(dir).unwrap_or_else(|error| panic!("cannot create {}: {error}", dir.display()));
    succeed(Command::new("tar").args(["--no-same-owner", "-xzf"]).arg(archive).arg("-C").arg(dir));
}

/// Every file below `dir`, with its content.
pub fn tree(dir: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(dir).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(dir).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|entry| (name(entry.path()), std::fs::read(entry.path()).unwrap())).collect()
}

/// Standard output followed by standard error.
pub fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr[..]].concat()).into_owned()
}

#[track_caller]
fn output(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot start {}: {error}", describe(command)))
}

fn describe(command: &Command) -> String {
    format!("{:?} {:?}", command.get_program(), command.get_args().collect::<Vec<_>>())
}
