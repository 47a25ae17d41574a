//! The Go programs that the benchmarks compare us with, in `xtask/src/bench/programs`.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use testkit::tools::PULUMI_VERSION;

use crate::{bench, process};

fn sources() -> PathBuf {
    testkit::root().join("xtask/src/bench/programs")
}

/// A module outside the workspace that holds every program, on the pinned Pulumi.
fn module() -> Result<PathBuf> {
    let dir = bench::scratch("go")?;
    for entry in fs::read_dir(sources())? {
        let name = format!("{}/main.go", entry?.file_name().display());
        if let Ok(source) = fs::read_to_string(sources().join(&name)) {
            bench::write(&dir, &[(&name, &source)]);
        }
    }
    let requirements =
        ["pkg", "sdk"].map(|part| format!("require github.com/pulumi/pulumi/{part}/v3 v{PULUMI_VERSION}\n"));
    // Without a `go` line, Go resolves the requirements of every dependency's tests too, and some name no real version.
    bench::write(&dir, &[("go.mod", &format!("module peers\ngo 1.26.0\n{}", requirements.concat()))]);
    Ok(dir)
}

/// Builds one of the programs, and returns its path.
pub fn build(name: &str) -> Result<PathBuf> {
    let dir = module()?;
    process::run(Command::new("go").args(["build", "-mod=mod", "-o", "bin/", &format!("./{name}")]).current_dir(&dir))?;
    Ok(dir.join("bin").join(name))
}

/// `cargo xtask lint-go`.
pub fn lint() -> Result<ExitCode> {
    let unformatted = Command::new("gofmt").arg("-l").arg(sources()).output()?.stdout;
    ensure!(unformatted.is_empty(), "gofmt would change:\n{}", String::from_utf8_lossy(&unformatted));
    process::run(Command::new("go").args(["vet", "-mod=mod", "./..."]).current_dir(module()?))?;
    Ok(ExitCode::SUCCESS)
}
