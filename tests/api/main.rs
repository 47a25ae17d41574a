//! The generated API: the text of crates and reference pages, and the names that the plan keeps clear of.

mod layout;
mod reference;
mod reserved;

use std::path::Path;

use cratewright::generate::{Crate, Job};
use cratewright::write::Files;
use cratewright::{Package, read};

fn package(json: &serde_json::Value) -> Package {
    read::bytes("schema.json", json.to_string().as_bytes()).unwrap().package
}

fn file(path: impl AsRef<Path>) -> Package {
    read::file(&testkit::root().join(path)).unwrap().package
}

/// The schemas in this repository that refer to no other, of both engines.
fn schemas() -> Vec<Package> {
    let own = [
        "schema/gcp-7.14.1.json",
        "schema/google-7.33.0.json",
        "tests/schemas/positional.json",
        "tests/terraform/shapes.json",
        "tests/upgrades/kiln.json",
    ];
    let cases = testkit::cases().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let cases = cases.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    own.into_iter().map(file).chain(cases.map(file)).collect()
}

/// The files of the package's crate.
fn crate_files(package: &Package) -> Files {
    let mut generated = Job::new("sdks", vec![Crate::new(package)]).render().unwrap();
    let is_own = |name: &&String| name.starts_with(package.engine.name());
    let name = generated.folders.keys().find(is_own).unwrap().clone();
    generated.folders.remove(&name).unwrap()
}

/// The text of each Rust file.
fn sources(files: &Files) -> impl Iterator<Item = (&str, &str)> {
    files.iter().filter(|(name, _)| name.ends_with(".rs"))
}
