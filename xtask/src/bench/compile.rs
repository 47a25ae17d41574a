//! Debug builds of GCP 7.21.0, and of a program on it, with Cargo's default settings.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use testkit::write_all;
use walkdir::WalkDir;

use super::{Row, cargo, gestalt, installed};
use crate::measure::{Cost, best_of, in_turns, measure};
use crate::schemas;
use crate::tools::scratch;

const PROGRAM: &str = r#"[package]
name = "program"
edition = "2024"

[dependencies]
pulumi-gcp.path = "../sdks/pulumi-gcp"
"#;

/// The builds of a program.
struct Builds {
    first: Cost,
    rebuild: Cost,
}

pub fn run() -> Result<Vec<Row>> {
    let (dir, used_dir) = (workspace(false)?, workspace(true)?);
    let peer_dir = gestalt::workspace()?;
    let (ours, theirs, from_use) = (builds(&dir)?, builds(&peer_dir)?, builds(&used_dir)?);
    let used_sdk = best_of(3, || library(&used_dir, "pulumi-gcp", &[]))?;
    let (compute, peer_compute) =
        in_turns(|| library(&dir, "pulumi-gcp", &["--features", "compute"]), || library(&peer_dir, "gcp", &[]))?;
    let whole = library(&dir, "pulumi-gcp", &["--features", "full"])?;
    let (touched, rebuilt) = regenerate(&dir)?;
    let peer = |cost: Cost| (gestalt::NAME, cost.cpu);
    Ok(vec![
        Row::ratio("The ServiceAttachment program's SDK, from use", "CPU s", used_sdk.cpu, peer(peer_compute), 100.0),
        Row::ratio("First build of that program", "CPU s", from_use.first.cpu, peer(theirs.first), 10.0),
        Row::ratio("Debug build of `compute`", "CPU s", compute.cpu, peer(peer_compute), 12.0),
        Row::limit("Memory for that", "MB", compute.memory, 800.0),
        Row::ratio(
            "Debug build of all of GCP, beside the peer's `compute`",
            "CPU s",
            whole.cpu,
            peer(peer_compute),
            1.0,
        ),
        Row::limit("Memory for that", "MB", whole.memory, 3000.0),
        Row::ratio("First build of that program on `compute`", "CPU s", ours.first.cpu, peer(theirs.first), 3.0),
        Row::ratio("Rebuild after editing that program", "CPU s", ours.rebuild.cpu, peer(theirs.rebuild), 2.0),
        Row::limit("Files that regenerating touches", "files", touched as f64, 0.0),
        Row::limit("Crates that Cargo then rebuilds", "crates", rebuilt as f64, 0.0),
    ])
}

/// The program, on a crate that is generated from its use or on the whole one.
fn workspace(from_use: bool) -> Result<PathBuf> {
    let dir = scratch(if from_use { "compile-from-use" } else { "compile" })?;
    let features = if from_use { "" } else { "pulumi-gcp.features = [\"compute\"]\n" };
    write_all(
        &dir,
        &[
            ("Cargo.toml", "[workspace]\nmembers = [\"program\"]\nresolver = \"3\"\n"),
            ("program/Cargo.toml", &format!("{PROGRAM}{features}")),
            ("program/src/main.rs", include_str!("../../../tests/sdk/programs/service_attachment.rs")),
        ],
    );
    generate(&dir, if from_use { &["--used-by", "program"] } else { &[] })?;
    Ok(dir)
}

fn generate(dir: &Path, flags: &[&str]) -> Result<Cost> {
    let mut command = Command::new(installed("cratewright")?);
    command.arg("generate").arg(schemas::release("gcp/gcp-7.21.0")).args(["--out", "sdks"]).args(flags);
    measure(command.current_dir(dir))
}

/// Generates again after a build of everything. Counts the files that are then newer, and the crates that are rebuilt.
fn regenerate(dir: &Path) -> Result<(usize, usize)> {
    let dates = || -> Result<BTreeSet<_>> {
        let files = WalkDir::new(dir.join("sdks")).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files.map(|file| Ok((file.metadata()?.modified()?, file.into_path()))).collect()
    };
    let before = dates()?;
    generate(dir, &[])?;
    let build = ["build", "--package", "pulumi-gcp", "--features", "full", "--message-format", "json"];
    let messages = testkit::succeed(&mut cargo(dir, &build));
    ensure!(messages.contains("\"fresh\":"), "Cargo does not say which crates are fresh");
    Ok((dates()?.difference(&before).count(), messages.matches("\"fresh\":false").count()))
}

/// A build of the package `program` and all its dependencies, once they are downloaded.
pub fn first_build(dir: &Path) -> Result<Cost> {
    measure(&mut cargo(dir, &["fetch"]))?;
    let _ = fs::remove_dir_all(dir.join("target/debug"));
    measure(&mut cargo(dir, &["build", "--package", "program"]))
}

fn builds(dir: &Path) -> Result<Builds> {
    let first = first_build(dir)?;
    let main = dir.join("program/src/main.rs");
    let source = fs::read_to_string(&main)?;
    let mut edits = 1..;
    let rebuild = best_of(5, || {
        fs::write(&main, source.replace("\"consumer\"", &format!("\"consumer-{:?}\"", edits.next())))?;
        measure(&mut cargo(dir, &["build", "--package", "program"]))
    })?;
    Ok(Builds { first, rebuild })
}

/// A build of the SDK crate alone, from nothing, with its dependencies built already.
pub fn library(dir: &Path, sdk: &str, features: &[&str]) -> Result<Cost> {
    measure(&mut cargo(dir, &["clean", "--package", sdk]))?;
    measure(cargo(dir, &["build", "--package", sdk]).args(features))
}
