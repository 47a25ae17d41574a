//! Our Go programs: the peers of the benchmarks, and the provider that the engine tests deploy to.

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use testkit::tools::PULUMI_VERSION;

use crate::measure::{Cost, measure};
use crate::{process, tools};

/// The folder of each program.
const PROGRAMS: [&str; 4] = [
    "testkit/shop",
    "xtask/src/bench/programs/aws",
    "xtask/src/bench/programs/preview",
    "xtask/src/bench/programs/python_generator",
];

/// A module outside the workspace that holds every program, on the pinned Pulumi.
fn module() -> Result<PathBuf> {
    let dir = tools::scratch("go")?;
    for program in PROGRAMS.map(|folder| testkit::root().join(folder)) {
        let copy = dir.join(program.file_name().unwrap_or_default());
        for (name, source) in testkit::tree(&program) {
            testkit::write(&copy.join(name), &String::from_utf8(source)?);
        }
    }
    let requirements =
        ["pkg", "sdk"].map(|part| format!("require github.com/pulumi/pulumi/{part}/v3 v{PULUMI_VERSION}\n"));
    let requirements = requirements.concat() + "require github.com/pulumi/pulumi-aws/sdk/v6 v6.83.4\n";
    // Without a `go` line, Go resolves the requirements of every dependency's tests too, and some name no real version.
    testkit::write(&dir.join("go.mod"), &format!("module peers\ngo 1.26.0\n{requirements}"));
    Ok(dir)
}

/// Builds one of the programs, and returns its path.
pub fn build(name: &str) -> Result<PathBuf> {
    let dir = module()?;
    process::run(Command::new("go").args(["build", "-mod=mod", "-o", "bin/", &format!("./{name}")]).current_dir(&dir))?;
    Ok(dir.join("bin").join(name))
}

/// What building one of the programs costs with an empty build cache, once its modules are downloaded.
pub fn first_build(name: &str) -> Result<Cost> {
    let (dir, cache, package) = (module()?, tempfile::tempdir()?, format!("./{name}"));
    measure(Command::new("go").args(["list", "-mod=mod", "-deps", &package]).current_dir(&dir))?;
    measure(Command::new("go").args(["build", "-o", "bin/", &package]).env("GOCACHE", cache.path()).current_dir(&dir))
}

/// `cargo xtask lint-go`.
pub fn lint() -> Result<ExitCode> {
    let unformatted = Command::new("gofmt").arg("-l").args(PROGRAMS).current_dir(testkit::root()).output()?.stdout;
    ensure!(unformatted.is_empty(), "gofmt would change:\n{}", String::from_utf8_lossy(&unformatted));
    process::run(Command::new("go").args(["vet", "-mod=mod", "./..."]).current_dir(module()?))?;
    Ok(ExitCode::SUCCESS)
}
