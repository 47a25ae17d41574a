//! `cargo xtask corpus --docs`: rustdoc has nothing to say about a generated crate, and fits in memory.

use std::fs;

use anyhow::{Result, ensure};
use cratewright::generate::Summary;
use testkit::Workspace;

use crate::measure::measure;

/// In MB.
const MOST_MEMORY: f64 = 6000.0;

pub fn check(workspace: &Workspace, crates: &[Summary]) -> Result<()> {
    for krate in crates {
        // A link that leads into a module with a feature breaks only without that feature.
        let bare = (!krate.features.is_empty()).then_some("--no-default-features");
        for features in bare.into_iter().chain(["--all-features"]) {
            // Otherwise Cargo skips a crate that is unchanged, and rustdoc merges every crate's search index.
            let _ = fs::remove_dir_all(Workspace::target_dir().join("doc"));
            let mut command = workspace.cargo("doc");
            command
                .args(["--quiet", "--no-deps", "--package", &krate.name, features])
                .env("RUSTDOCFLAGS", "-Dwarnings");
            let cost = measure(&mut command)?;
            println!("{} {features}: {:.0} s of CPU, {:.0} MB", krate.name, cost.cpu, cost.memory);
            ensure!(cost.memory < MOST_MEMORY, "rustdoc took more than {MOST_MEMORY} MB for {}", krate.name);
        }
    }
    println!("{} crates are documented with no warning.", crates.len());
    Ok(())
}
