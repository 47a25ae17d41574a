//! Every other command, on a tiny, a middling and the largest schema. There is no peer for these.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use testkit::write_all;

use super::{Row, cargo, figure, installed};
use crate::measure::{best_of, from_nothing, measure};
use crate::schemas;
use crate::tools::scratch;

/// Each schema, its version, and one of its resources.
const SCHEMAS: [(&str, &str, &str); 3] = [
    ("pulumi/random-4.21.1", "4.21.1", "RandomPet"),
    ("pulumi/kubernetes-3.19.4", "3.19.4", "core.v1.ConfigMap"),
    ("gcp/gcp-10.2.0", "10.2.0", "storage.Bucket"),
];

/// The name of each piece of work, and its seconds on the clock.
type Times = Vec<(&'static str, f64)>;

pub fn run() -> Result<Vec<Row>> {
    let (dir, command) = (scratch("commands")?, installed("cratewright")?);
    let host = installed("pulumi-language-rust")?;
    let mut columns = Vec::new();
    for (name, version, resource) in SCHEMAS {
        let work = dir.join("work");
        let _ = fs::remove_dir_all(&work);
        write_all(&work, &[("schema.json", &cratewright::read::text(&schemas::release(name))?)]);
        columns.push([own(&command, &work, version, resource)?, hosted(&host, &work)?].concat());
    }
    let row = |(index, (work, _)): (usize, &(&str, f64))| Row {
        ours: columns.iter().map(|times| figure(times[index].1)).collect::<Vec<_>>().join(", ") + " s",
        ..Row::plain(&format!("{work} on random, Kubernetes and GCP 10.2.0"), "s", 0.0)
    };
    let typed = best_of(3, || measure(&mut cargo(testkit::root(), &["xtask", "codegen"])))?;
    let typed = Row::plain("`cargo xtask codegen`, once the xtask is built", "s", typed.wall);
    Ok(columns[0].iter().enumerate().map(row).chain([typed]).collect())
}

fn own(program: &Path, dir: &Path, version: &str, resource: &str) -> Result<Times> {
    let command = |arguments: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(dir).env("CRATEWRIGHT_CACHE", dir.join("cache"));
        command
    };
    let time = |arguments: &str| from_nothing(3, &command(arguments), &dir.join("out")).map(|cost| cost.wall);
    let generate = format!("generate schema.json --version {version} --out out");
    let add = best_of(3, || {
        let _ = fs::remove_dir_all(dir.join("pinned"));
        fs::create_dir(dir.join("pinned"))?;
        measure(&mut command(&format!("add schema.json@{version} --manifest pinned/cratewright.toml")))
    })?;
    Ok(vec![
        ("`generate`", time(&generate)?),
        ("`generate --only` one resource", time(&format!("{generate} --only {resource}"))?),
        ("`reference`", time("reference schema.json --out out")?),
        ("`diff` with itself", time("diff schema.json schema.json")?),
        ("`add`", add.wall),
        ("`codegen --check`", time("codegen --check --manifest pinned/cratewright.toml")?),
    ])
}

/// The host's share of a preview is what Cargo's check and the search for plugins add to running a prebuilt program.
fn hosted(host: &Path, dir: &Path) -> Result<Times> {
    let sandbox = crate::tools::find()?.sandbox(&dir.join("sandbox"));
    let (sandbox, target) = (sandbox.with_path(&host.with_file_name("")), dir.with_file_name("target"));
    let pulumi = |arguments: &[&str]| {
        measure(sandbox.command("pulumi").arg("--non-interactive").args(arguments).env("CARGO_TARGET_DIR", &target))
    };
    let template = testkit::succeed(sandbox.command(host).args(["template", "../template"]));
    pulumi(&["new", template.trim_end(), "--yes", "--name", "timed", "--stack", "dev"])?;
    let add = pulumi(&["package", "add", &dir.join("schema.json").to_string_lossy()])?;
    let built = best_of(4, || pulumi(&["preview"]))?;
    measure(sandbox.command("cargo").args(["build", "--quiet"]).env("CARGO_TARGET_DIR", &target))?;
    let binary = target.join("debug/timed");
    let project = format!("name: timed\nruntime:\n  name: rust\n  options:\n    binary: {binary:?}\n");
    write_all(&sandbox.work(), &[("Pulumi.yaml", &project)]);
    let prebuilt = best_of(3, || pulumi(&["preview"]))?;
    Ok(vec![
        ("`pulumi package add`, the CLI's own work included,", add.wall),
        ("`pulumi preview` with nothing to rebuild", built.wall),
        ("The same with a prebuilt program, and so without Cargo,", prebuilt.wall),
    ])
}
