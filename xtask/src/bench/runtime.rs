//! What a program costs while it runs: in a real preview beside the official Go SDK, and under mocks as it grows.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cratewright::generate::{Crate, Job};
use testkit::tools::BRIDGE_VERSION;
use testkit::{Sandbox, Tools, write_all};

use super::{Row, cargo};
use crate::measure::{Cost, FIGURES, apart, best_of, measure, reported};
use crate::tools::scratch;
use crate::{go, process};

/// The profile is that of a project from `pulumi new`.
const MANIFEST: &str = r#"[package]
name = "programs"
edition = "2024"

[dependencies]
pulumi-random = { path = "sdks/pulumi-random" }

[profile.dev]
debug = false
package.cratewright-pulumi.incremental = false

[workspace]
exclude = ["sdks"]
"#;

const PROJECT: &str = "name: bench\nruntime:\n  name: rust\n  options:\n    binary: program.sh\n";

pub fn run() -> Result<Vec<Row>> {
    let tools = crate::tools::find()?;
    let dir = scratch("runtime")?;
    let sandbox = tools.sandbox(&dir.join("sandbox")).with_path(&process::build_host()?);
    let parameter = build_programs(tools, &sandbox, &dir)?;
    write_all(&sandbox.work(), &[("Pulumi.yaml", PROJECT)]);
    measure(sandbox.command("pulumi").args(["stack", "init", "dev"]))?;

    let ours = best_of(3, || preview(&sandbox, &dir.join("target/debug/preview"), ""))?;
    let go = go::build("preview")?;
    let theirs = best_of(3, || preview(&sandbox, &go, &parameter))?;
    let mut rows = vec![
        Row::ratio("A program's share of a preview of 1,000 resources", "CPU s", ours.cpu, ("Go SDK", theirs.cpu), 2.0),
        Row::ratio("Memory for that", "MB", ours.memory, ("Go SDK", theirs.memory), 4.0),
    ];
    for (kind, length) in [("resources", 50_000), ("outputs", 10_000)] {
        let program = dir.join("target/debug/mocks");
        let cost = |length: u32| best_of(2, || apart(Command::new(&program).args([kind, &length.to_string()])));
        rows.extend(Row::linear(&format!("A chain of {length} {kind} under mocks"), cost(length)?, cost(length / 10)?));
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
    write_all(dir, &[("Cargo.toml", MANIFEST), ("src/bin/preview.rs", preview), ("src/bin/mocks.rs", mocks)]);
    process::run(&mut cargo(dir, &["build"]))?;
    let schema: serde_json::Value = serde_json::from_str(&text)?;
    Ok(schema["parameterization"]["parameter"].as_str().context("the package has no parameter")?.to_owned())
}

/// Has the host start a program under GNU time, so that the engine and the provider are not counted.
fn preview(sandbox: &Sandbox, program: &Path, argument: &str) -> Result<Cost> {
    let (script, report) = (sandbox.work().join("program.sh"), sandbox.work().join("cost"));
    // The host wants that file from the runtime, and the Go SDK does not know to write it.
    let line = format!("env time -f '{FIGURES}' -o {report:?} {program:?} {argument} && : > \"$PULUMI_RUST_FINISHED\"");
    fs::write(&script, format!("#!/bin/sh\n{line}\n"))?;
    process::run(Command::new("chmod").arg("+x").arg(&script))?;
    measure(sandbox.command("pulumi").args(["preview", "--non-interactive"]))?;
    reported(&report)
}
