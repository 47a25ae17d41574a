//! The report on three major versions of GCP, beside only parsing the two schemas. Both are release builds that read
//! the same uncompressed files, and neither frees what it read.

use std::fs;
use std::process::Command;

use anyhow::Result;
use cratewright::read;

use super::measure::{best_of, measure};
use super::{Row, cargo, corpus, figure, installed, scratch, write};
use crate::process;

const MANIFEST: &str = r#"[package]
name = "parse"
edition = "2024"

[dependencies]
serde_json = "1"

[workspace]
"#;

const MAIN: &str = r#"fn main() {
    for path in std::env::args().skip(1) {
        let value: serde_json::Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        std::mem::forget(std::hint::black_box(value));
    }
}
"#;

pub fn run() -> Result<Vec<Row>> {
    let dir = scratch("diff")?;
    write(&dir, &[("Cargo.toml", MANIFEST), ("src/main.rs", MAIN)]);
    process::run(&mut cargo(&dir, &["build", "--release"]))?;
    let (mut ours, mut peer) =
        (Command::new(installed("cratewright")?), Command::new(dir.join("target/release/parse")));
    ours.args(["diff", "--format", "markdown"]);
    for version in ["7.0.0rc0", "10.2.0"] {
        let schema = dir.join(format!("gcp-{version}.json"));
        fs::write(&schema, read::text(&corpus(&format!("gcp/gcp-{version}.json.gz"))?)?)?;
        ours.arg(&schema);
        peer.arg(&schema);
    }
    let (ours, peer) = (best_of(10, || measure(&mut ours))?, best_of(10, || measure(&mut peer))?);
    let work = "Report on GCP 7.0.0rc0 to 10.2.0";
    Ok(vec![
        Row::ratio(work, "s", ours.wall, ("parsing both into `serde_json::Value`", peer.wall), 1.0),
        Row { peer: format!("{} s", figure(peer.cpu)), ..Row::plain("CPU time for that", "s", ours.cpu) },
    ])
}
