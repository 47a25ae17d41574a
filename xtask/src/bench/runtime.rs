//! What a program costs while it runs: in a real preview beside the official Go SDK, and under mocks as it grows.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Error, Result};
use cratewright::generate::{Crate, Job};
use testkit::tools::BRIDGE_VERSION;
use testkit::{Sandbox, Tools};

use super::measure::{Cost, best_of, measure};
use super::{Row, cargo, scratch, write};
use crate::{go, process};

/// The profile is that of a project from `pulumi new`.
const MANIFEST: &str = r#"[package]
name = "programs"
edition = "2024"

[dependencies]
pulumi-random = { path = "sdks/pulumi-random" }

[profile.dev]
debug = false

[workspace]
exclude = ["sdks"]
"#;

const PROJECT: &str = "name: bench\nruntime:\n  name: rust\n  options:\n    binary: program.sh\n";

/// Ten times the work may cost this many times as much and still count as linear.
const LINEAR: f64 = 13.0;

pub fn run() -> Result<Vec<Row>> {
    let tools = Tools::find().map_err(Error::msg)?;
    let dir = scratch("runtime")?;
    process::run(&mut cargo(testkit::root(), &["build", "--package", "pulumi-language-rust"]))?;
    let sandbox = tools.sandbox(&dir.join("sandbox")).with_path(&testkit::root().join("target/debug"));
    let parameter = build_programs(tools, &sandbox, &dir)?;
    write(&sandbox.work(), &[("Pulumi.yaml", PROJECT)])?;
    measure(sandbox.command("pulumi").args(["stack", "init", "dev"]))?;

    let ours = preview(&sandbox, &dir.join("target/debug/preview"), "")?;
    let theirs = preview(&sandbox, &go::build("preview")?, &parameter)?;
    let mut rows = vec![
        Row::ratio("A program's share of a preview of 1,000 resources", "CPU s", ours.cpu, ("Go SDK", theirs.cpu), 2.0),
        Row::ratio("Memory for that", "MB", ours.memory, ("Go SDK", theirs.memory), 4.0),
    ];
    for (kind, length) in [("resources", 50_000), ("outputs", 10_000)] {
        let cost = |length| best_of(2, || under_mocks(&dir, kind, length));
        let (full, tenth) = (cost(length)?, cost(length / 10)?);
        rows.extend([
            Row::plain(&format!("A chain of {length} {kind} under mocks"), "CPU s", full.cpu),
            Row::plain("Memory for that", "MB", full.memory),
            Row::limit("That time, beside a tenth of the length", "times", full.cpu / tenth.cpu, LINEAR),
            Row::limit("That memory, beside a tenth of the length", "times", full.memory / tenth.memory, LINEAR),
        ]);
    }
    Ok(rows)
}

/// Builds our programs on the bridged `random` provider, and returns that package's parameter.
fn build_programs(tools: Tools, sandbox: &Sandbox, dir: &Path) -> Result<String> {
    let mut get_schema = sandbox.command("pulumi");
    get_schema.args(["package", "get-schema", &format!("terraform-provider@{BRIDGE_VERSION}")]);
    let text = testkit::succeed(get_schema.arg(tools.provider("random")));
    let schema = cratewright::read::bytes("random", text.as_bytes())?;
    let job = Job::new(dir.join("sdks"), vec![Crate::new(&schema.package)]);
    job.render()?.write(&job.out)?;
    let (preview, mocks) = (include_str!("programs/preview.rs"), include_str!("programs/mocks.rs"));
    write(dir, &[("Cargo.toml", MANIFEST), ("src/bin/preview.rs", preview), ("src/bin/mocks.rs", mocks)])?;
    process::run(&mut cargo(dir, &["build"]))?;
    let schema: serde_json::Value = serde_json::from_str(&text)?;
    Ok(schema["parameterization"]["parameter"].as_str().context("the package has no parameter")?.to_owned())
}

/// Has the host start a program through [`probe`], so that the engine and the provider are not counted.
fn preview(sandbox: &Sandbox, program: &Path, argument: &str) -> Result<Cost> {
    let (script, report) = (sandbox.work().join("program.sh"), sandbox.work().join("cost.json"));
    let xtask = env::current_exe()?;
    fs::write(&script, format!("#!/bin/sh\nexec {xtask:?} bench --probe {report:?} {program:?} {argument}\n"))?;
    process::run(Command::new("chmod").arg("+x").arg(&script))?;
    measure(sandbox.command("pulumi").args(["preview", "--non-interactive"]))?;
    reported(&report)
}

/// This too goes through [`probe`]: a child's peak memory is never less than that of the process which started it.
fn under_mocks(dir: &Path, kind: &str, length: u32) -> Result<Cost> {
    let (report, program) = (dir.join("cost.json"), dir.join("target/debug/mocks"));
    process::run(
        Command::new(env::current_exe()?)
            .args(["bench", "--probe"])
            .args([&report, &program])
            .args([kind, &length.to_string()]),
    )?;
    reported(&report)
}

fn reported(report: &Path) -> Result<Cost> {
    let [wall, cpu, memory] = serde_json::from_str(&fs::read_to_string(report)?)?;
    Ok(Cost { wall, cpu, memory })
}

/// Runs a Pulumi program in any language, and writes down what it cost.
pub fn probe(report: &str, program: &mut Command) -> Result<ExitCode> {
    let Cost { wall, cpu, memory } = measure(program)?;
    fs::write(report, serde_json::to_string(&[wall, cpu, memory])?)?;
    // The host wants this word from the runtime, which the Go SDK does not know to give.
    if let Some(finished) = env::var_os("PULUMI_RUST_FINISHED") {
        fs::write(finished, "")?;
    }
    Ok(ExitCode::SUCCESS)
}
