//! The generator through its library and its command. Nothing here compiles what is generated: `tests/sdk` does.

mod bad_input;
mod command;
mod docs;
mod output;
mod planning;
mod reading;
mod used;
mod writing;

use std::path::{Path, PathBuf};
use std::process::Command;

use cratewright::Package;
use cratewright::generate::{Crate, Generated, Job, Supply};
use cratewright::read;
use testkit::tree;

/// One of our own schemas.
fn schema(name: &str) -> PathBuf {
    testkit::root().join("tests/schemas").join(name)
}

fn package(json: &serde_json::Value) -> Package {
    read::bytes("schema.json", json.to_string().as_bytes()).unwrap().package
}

/// The crates for the first package, which may refer to the others.
fn render(packages: &[Package]) -> Generated {
    let supply = |index| if index == 0 { Supply::Generated } else { Supply::IfUsed };
    let crates =
        packages.iter().enumerate().map(|(index, package)| Crate { supply: supply(index), ..Crate::new(package) });
    Job::new("sdks", crates.collect()).render().unwrap()
}

/// `cratewright generate`, run in `dir`.
fn generate(dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
    command.current_dir(dir).arg("generate");
    command
}
