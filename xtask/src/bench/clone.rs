//! The first commands in a fresh clone, beside the first release. The crates are downloaded already.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::{Row, cargo};
use crate::measure::{Cost, measure};
use crate::process;
use crate::tools::scratch;

/// The commit of release 0.1.0.
const FIRST_RELEASE: &str = "6b68d9c";

pub fn run() -> Result<Vec<Row>> {
    let (ours, released) = (codegen("HEAD")?, codegen(FIRST_RELEASE)?);
    let work = "`cargo xtask codegen` in a fresh clone";
    Ok(vec![Row::ratio(work, "CPU s", ours.cpu, ("Release 0.1.0", released.cpu), 2.0)])
}

fn codegen(revision: &str) -> Result<Cost> {
    let dir = scratch("clone")?;
    fs::remove_dir_all(&dir)?;
    process::run(Command::new("git").args(["clone", "--quiet", "--no-checkout"]).arg(testkit::root()).arg(&dir))?;
    process::run(Command::new("git").args(["checkout", "--quiet", "--detach", revision]).current_dir(&dir))?;
    process::run(&mut cargo(&dir, &["fetch"]))?;
    measure(&mut cargo(&dir, &["xtask", "codegen"]))
}
