//! `cargo xtask bench`: measures us beside the peers in one run, and prints the table of `docs/performance.md`.

mod aws;
mod clone;
mod commands;
mod compile;
mod diff;
mod generate;
mod gestalt;
mod runtime;
mod scale;
mod shapes;
mod terraform;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use clap::ValueEnum;

use crate::measure::Cost;
use crate::process;

/// Ten times the work may cost this many times as much and still count as linear.
const LINEAR: f64 = 13.0;

#[derive(clap::Args)]
pub struct Bench {
    /// The benchmarks to run; all of them, if none is named.
    groups: Vec<Group>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Generating the Google Cloud crate, beside pulumi_gestalt and Pulumi's Python generator.
    Generate,
    /// Debug builds of the Google Cloud crate, beside pulumi_gestalt.
    Compile,
    /// Builds of a program on AWS, beside the official Go SDK.
    Aws,
    /// `cargo xtask codegen` in a fresh clone, beside the first release.
    Clone,
    /// The report on a large upgrade, beside only parsing the two schemas.
    Diff,
    /// Running programs: a real preview beside the official Go SDK, and long chains under mocks.
    Runtime,
    /// Generating and building the crate of Terraform's Google provider, beside terrars.
    Terraform,
    /// Every other command, on three sizes of schema.
    Commands,
    /// Generating a schema ten times the size of Google Cloud's, and work on shapes of schema at two sizes.
    Scale,
}

/// A line of the table.
pub struct Row {
    pub work: String,
    pub ours: String,
    pub peer: String,
    pub target: String,
    pub met: bool,
}

impl Row {
    /// Our figure beside a peer's, in `unit`. The target is at most `1/divisor` of theirs.
    pub fn ratio(work: &str, unit: &str, ours: f64, (name, theirs): (&str, f64), divisor: f64) -> Self {
        Self {
            work: work.to_owned(),
            ours: format!("{} {unit} (1/{:.1})", figure(ours), theirs / ours),
            peer: format!("{name}: {} {unit}", figure(theirs)),
            target: format!("1/{divisor}"),
            met: ours * divisor <= theirs,
        }
    }

    /// Our figure, in `unit`, beside a limit on it.
    pub fn limit(work: &str, unit: &str, ours: f64, limit: f64) -> Self {
        Self { target: format!("{limit} {unit}"), met: ours <= limit, ..Self::plain(work, unit, ours) }
    }

    /// What `work` costs, and whether that is in proportion to a tenth of it.
    pub fn linear(work: &str, full: Cost, tenth: Cost) -> [Self; 4] {
        [
            Self::plain(work, "CPU s", full.cpu),
            Self::plain("Memory for that", "MB", full.memory),
            Self::limit("That time, beside a tenth of the size", "times", full.cpu / tenth.cpu, LINEAR),
            Self::limit("That memory, beside a tenth of the size", "times", full.memory / tenth.memory, LINEAR),
        ]
    }

    /// Our figure, in `unit`, where there is no target.
    pub fn plain(work: &str, unit: &str, ours: f64) -> Self {
        Self {
            work: work.to_owned(),
            ours: format!("{} {unit}", figure(ours)),
            peer: String::new(),
            target: String::new(),
            met: true,
        }
    }
}

/// A number to about three significant digits.
fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|bound| value < **bound && value != 0.0).count();
    format!("{value:.decimals$}")
}

impl Bench {
    pub fn run(self) -> Result<ExitCode> {
        let groups = if self.groups.is_empty() { Group::value_variants() } else { &self.groups };
        let mut rows = Vec::new();
        for group in groups {
            rows.extend(match group {
                Group::Generate => generate::run()?,
                Group::Diff => diff::run()?,
                Group::Compile => compile::run()?,
                Group::Aws => aws::run()?,
                Group::Clone => clone::run()?,
                Group::Runtime => runtime::run()?,
                Group::Terraform => terraform::run()?,
                Group::Commands => commands::run()?,
                Group::Scale => scale::run()?,
            });
        }
        println!("| Work | Cratewright | Peer | Target |\n| --- | --- | --- | --- |");
        for Row { work, ours, peer, target, met } in &rows {
            println!("| {work} | {ours} | {peer} | {target}{} |", if *met { "" } else { ", **missed**" });
        }
        Ok(if rows.iter().all(|row| row.met) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Cargo in `dir`, with its default settings and target folder.
fn cargo(dir: &Path, arguments: &[&str]) -> Command {
    let mut command = process::cargo();
    with_cargo_defaults(&mut command).arg("--quiet").args(arguments).current_dir(dir);
    command
}

/// Keeps the caller's settings from any Cargo that the command starts.
fn with_cargo_defaults(command: &mut Command) -> &mut Command {
    ["CARGO_TARGET_DIR", "CARGO_INCREMENTAL", "CI", "RUSTFLAGS"].into_iter().fold(command, Command::env_remove)
}

/// One of our commands, as `cargo install` builds it.
fn installed(name: &str) -> Result<PathBuf> {
    let both = ["build", "--release", "--package", "cratewright", "--package", "pulumi-language-rust"];
    static BUILT: AtomicBool = AtomicBool::new(false);
    if !BUILT.swap(true, Ordering::Relaxed) {
        process::run(&mut cargo(testkit::root(), &both))?;
    }
    Ok(testkit::root().join("target/release").join(name))
}
