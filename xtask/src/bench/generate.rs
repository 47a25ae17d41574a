//! Generating all of GCP 7.21.0, beside pulumi_gestalt and Pulumi's Python generator. All three are release builds that
//! read the same uncompressed file and write to an empty folder.

use std::process::Command;

use anyhow::Result;

use super::{Row, cargo, gestalt, installed};
use crate::measure::{best_of, from_nothing, measure};
use crate::{go, process};

pub fn run() -> Result<Vec<Row>> {
    let dir = gestalt::workspace()?;
    let (schema, out) = (dir.join("gcp.json"), dir.join("out"));
    let mut ours = Command::new(installed("cratewright")?);
    ours.arg("generate").arg(&schema).arg("--out").arg(&out);
    process::run(&mut cargo(&dir, &["build", "--release", "--package", "generator"]))?;
    let mut gestalt = Command::new(dir.join("target/release/generator"));
    gestalt.current_dir(&dir).env("OUT_DIR", &out);
    let mut python = Command::new(go::build("python_generator")?);
    python.arg(&schema).arg(&out);

    let (gestalt, python) = (from_nothing(2, &gestalt, &out)?, from_nothing(2, &python, &out)?);
    let first = from_nothing(5, &ours, &out)?;
    let again = best_of(5, || measure(&mut ours))?;
    let work = "Generate all of GCP 7.21.0, with examples";
    Ok(vec![
        Row::ratio(work, "s", first.wall, (gestalt::NAME, gestalt.wall), 10.0),
        Row::ratio(work, "s", first.wall, ("Pulumi's Python generator", python.wall), 10.0),
        Row::limit("Memory for that", "MB", first.memory, 250.0),
        Row::plain("Regenerate when nothing changed", "s", again.wall),
    ])
}
