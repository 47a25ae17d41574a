//! `cargo xtask corpus --docs`: rustdoc has nothing to say about a generated crate, and what docs.rs is asked to build
//! fits in its memory.

use std::fs;

use anyhow::{Context, Result, ensure};
use cratewright::generate::Summary;
use serde_json::Value;
use testkit::Workspace;

use crate::measure::{Cost, measure};

/// In MB. A build on docs.rs has 6,400.
const MOST_MEMORY: f64 = 6000.0;

pub fn check(workspace: &Workspace, crates: &[Summary]) -> Result<()> {
    let metadata = testkit::succeed(workspace.cargo("metadata").args(["--no-deps", "--format-version=1"]));
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("`cargo metadata` lists the packages")?;
    for krate in crates {
        let document = |label: &str, features: &str| -> Result<Cost> {
            // Otherwise Cargo skips a crate that is unchanged, and rustdoc merges every crate's search index.
            let _ = fs::remove_dir_all(Workspace::target_dir().join("doc"));
            let mut command = workspace.cargo("doc");
            command.args(["--quiet", "--no-deps", "--package", &krate.name, features]);
            let cost = measure(command.env("RUSTDOCFLAGS", "-Dwarnings"))?;
            println!("{}, {label}: {:.0} s of CPU, {:.0} MB", krate.name, cost.cpu, cost.memory);
            Ok(cost)
        };
        // A link that leads into a module with a feature breaks only without that feature.
        if !krate.features.is_empty() {
            document("no feature", "--no-default-features")?;
        }
        let mut published = document("every feature", "--all-features")?;
        // The manifest of a crate that is too large for docs.rs lists the features that fit.
        let package = packages.iter().find(|package| package["name"] == krate.name).context("a crate is a member")?;
        if let Some(listed) = package["metadata"]["docs"]["rs"]["features"].as_array() {
            let listed = Vec::from_iter(listed.iter().filter_map(Value::as_str));
            let label = format!("the {} of {} features for docs.rs", listed.len(), krate.features.len());
            published = document(&label, &format!("--features={}", listed.join(",")))?;
        }
        ensure!(published.memory < MOST_MEMORY, "rustdoc took more than {MOST_MEMORY} MB for {}", krate.name);
    }
    println!("{} crates are documented with no warning.", crates.len());
    Ok(())
}
