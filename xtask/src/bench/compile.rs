//! Debug builds of GCP 7.21.0, and of a program on it, with Cargo's default settings.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cratewright::generate::{Crate, Job};
use walkdir::WalkDir;

use super::measure::{Cost, best_of, in_turns, measure};
use super::{Row, cargo, corpus, gestalt, scratch, write};

const PROGRAM: &str = r#"[package]
name = "program"
edition = "2024"

[dependencies]
pulumi-gcp = { path = "../sdks/pulumi-gcp", features = ["compute"] }
"#;

/// The builds of a program.
struct Builds {
    first: Cost,
    rebuild: Cost,
}

pub fn run() -> Result<Vec<Row>> {
    let dir = workspace()?;
    let peer_dir = gestalt::workspace()?;
    let (ours, theirs) = (builds(&dir)?, builds(&peer_dir)?);
    let (compute, peer_compute) =
        in_turns(|| library(&dir, "pulumi-gcp", &["--features", "compute"]), || library(&peer_dir, "gcp", &[]))?;
    let whole = library(&dir, "pulumi-gcp", &["--features", "full"])?;
    let (touched, rebuilt) = regenerate(&dir)?;
    let peer = |cost: Cost| (gestalt::NAME, cost.cpu);
    Ok(vec![
        Row::ratio("Debug build of `compute`", "CPU s", compute.cpu, peer(peer_compute), 15.0),
        Row::limit("Memory for that", "MB", compute.memory, 800.0),
        Row::ratio(
            "Debug build of all of GCP, beside the peer's `compute`",
            "CPU s",
            whole.cpu,
            peer(peer_compute),
            1.0,
        ),
        Row::limit("Memory for that", "MB", whole.memory, 3000.0),
        Row::ratio("First build of the ServiceAttachment program", "CPU s", ours.first.cpu, peer(theirs.first), 3.0),
        Row::ratio("Rebuild after editing that program", "CPU s", ours.rebuild.cpu, peer(theirs.rebuild), 2.0),
        Row::limit("Files that regenerating touches", "files", touched as f64, 0.0),
        Row::limit("Crates that Cargo then rebuilds", "crates", rebuilt as f64, 0.0),
    ])
}

fn workspace() -> Result<PathBuf> {
    let dir = scratch("compile")?;
    generate(&dir)?;
    write(
        &dir,
        &[
            ("Cargo.toml", "[workspace]\nmembers = [\"program\"]\nresolver = \"3\"\n"),
            ("program/Cargo.toml", PROGRAM),
            ("program/src/main.rs", include_str!("../../../tests/sdk/programs/service_attachment.rs")),
        ],
    );
    Ok(dir)
}

fn generate(dir: &Path) -> Result<()> {
    let schema = cratewright::read::file(&corpus("gcp/gcp-7.21.0.json.gz")?)?;
    let job = Job::new(dir.join("sdks"), vec![Crate::new(&schema.package)]);
    job.render()?.write(&job.out)?;
    Ok(())
}

/// Generates again after a build of everything. Counts the files that are then newer, and the crates that are rebuilt.
fn regenerate(dir: &Path) -> Result<(usize, usize)> {
    let dates = || -> Result<BTreeSet<_>> {
        let files = WalkDir::new(dir.join("sdks")).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files.map(|file| Ok((file.metadata()?.modified()?, file.into_path()))).collect()
    };
    let before = dates()?;
    generate(dir)?;
    let build = ["build", "--package", "pulumi-gcp", "--features", "full", "--message-format", "json"];
    let messages = testkit::succeed(&mut cargo(dir, &build));
    ensure!(messages.contains("\"fresh\":"), "Cargo does not say which crates are fresh");
    Ok((dates()?.difference(&before).count(), messages.matches("\"fresh\":false").count()))
}

fn builds(dir: &Path) -> Result<Builds> {
    measure(&mut cargo(dir, &["fetch"]))?;
    let _ = fs::remove_dir_all(dir.join("target/debug"));
    let build = || measure(&mut cargo(dir, &["build", "--package", "program"]));
    let first = build()?;
    let main = dir.join("program/src/main.rs");
    let source = fs::read_to_string(&main)?;
    let mut edits = 1..;
    let rebuild = best_of(5, || {
        fs::write(&main, source.replace("\"consumer\"", &format!("\"consumer-{:?}\"", edits.next())))?;
        build()
    })?;
    Ok(Builds { first, rebuild })
}

/// A build of the SDK crate alone, from nothing, with its dependencies built already.
pub fn library(dir: &Path, sdk: &str, features: &[&str]) -> Result<Cost> {
    measure(&mut cargo(dir, &["clean", "--package", sdk]))?;
    measure(cargo(dir, &["build", "--package", sdk]).args(features))
}
