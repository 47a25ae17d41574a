//! The report on three major versions of GCP, beside only parsing the two schemas. Both are release builds that read
//! the same uncompressed files, and neither frees what it read.
//!
//! Then the exact report and `fix` on a program of 25 AWS resources, beside one `cargo check` of that program and its SDK.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cratewright::read;
use serde_json::{Value, json};
use testkit::write_all;

use super::{Row, cargo, figure, installed};
use crate::measure::{Cost, best_of, measure};
use crate::tools::scratch;
use crate::{process, schemas};

const BUCKET: &str = "aws:s3/bucket:Bucket";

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

const PROGRAM: &str = include_str!("programs/aws.rs");

const PACKAGE: &str = r#"[package]
name = "program"
edition = "2024"

[dependencies]
pulumi-aws = { path = "sdks/pulumi-aws" }

[workspace]
"#;

pub fn run() -> Result<Vec<Row>> {
    Ok(whole_report()?.into_iter().chain(exact_report()?).collect())
}

fn whole_report() -> Result<Vec<Row>> {
    let dir = scratch("diff")?;
    write_all(&dir, &[("Cargo.toml", MANIFEST), ("src/main.rs", MAIN)]);
    process::run(&mut cargo(&dir, &["build", "--release"]))?;
    let (mut ours, mut peer) =
        (Command::new(installed("cratewright")?), Command::new(dir.join("target/release/parse")));
    ours.args(["diff", "--format", "markdown"]);
    for version in ["7.0.0rc0", "10.2.0"] {
        let schema = dir.join(format!("gcp-{version}.json"));
        fs::write(&schema, read::text(&schemas::release(&format!("gcp/gcp-{version}")))?)?;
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

/// Only dependencies are warm: before each run, Cargo forgets the program and every SDK that it was checked against.
fn exact_report() -> Result<Vec<Row>> {
    let (dir, cratewright) = (scratch("exact")?, installed("cratewright")?);
    let old = read::text(&schemas::release("large/pulumi-aws-7.51.1"))?;
    write_all(
        &dir,
        &[("old.json", &old), ("new.json", &next_release(&old)?), ("Cargo.toml", PACKAGE), ("src/main.rs", PROGRAM)],
    );
    let command = |arguments: &str| {
        let mut command = Command::new(&cratewright);
        super::with_cargo_defaults(&mut command).args(arguments.split(' ')).current_dir(&dir);
        command
    };
    let generate = "generate old.json --out sdks --used-by src";
    process::run(&mut command(generate))?;
    let diff = "diff old.json new.json --used-by src --format json";
    let afresh = |command: &mut Command| best_of(3, || forget(&dir).and_then(|()| measure(command)));

    let check = afresh(&mut cargo(&dir, &["check"]))?;
    let mut rows = vec![Row::plain("One `cargo check` of 25 AWS resources and their SDK, from use", "s", check.wall)];
    let mended = PROGRAM.replace(".force_destroy(true)", "");
    for (state, program, verdict) in [("breaks", PROGRAM, "build"), ("no longer breaks", &mended, "deployment")] {
        write_all(&dir, &[("src/main.rs", program)]);
        let report: Value = serde_json::from_slice(&command(diff).output()?.stdout)?;
        ensure!(
            report["open_verdict"] == verdict && report["crates"][0]["found_by"] == "compiler",
            "a wrong report: {report}"
        );
        let Cost { wall, cpu, .. } = afresh(&mut command(diff))?;
        rows.extend([
            Row::limit(
                &format!("The exact report on an upgrade that {state} it, beside that"),
                "times",
                wall / check.wall,
                3.0,
            ),
            Row::plain("The same in CPU time", "times", cpu / check.cpu),
        ]);
    }

    let [deprecated, renamed] = renaming(&old)?;
    write_all(&dir, &[("old.json", &deprecated), ("new.json", &renamed), ("src/main.rs", PROGRAM)]);
    process::run(&mut command(generate))?;
    let Cost { wall, cpu, .. } = best_of(3, || {
        write_all(&dir, &[("src/main.rs", PROGRAM)]);
        forget(&dir)?;
        measure(&mut command("fix old.json new.json --used-by src --allow-dirty --allow-no-vcs"))
    })?;
    ensure!(fs::read_to_string(dir.join("src/main.rs"))?.contains(".force_delete(true)"), "`fix` made no edit");
    rows.extend([
        Row::plain("`fix` of a renamed input, beside that check", "times", wall / check.wall),
        Row::plain("The same in CPU time", "times", cpu / check.cpu),
    ]);
    Ok(rows)
}

/// The schema without one input that the program sets.
fn without_force_destroy(schema: &str) -> Result<Value> {
    let mut schema: Value = serde_json::from_str(schema)?;
    schema["resources"][BUCKET]["inputProperties"].as_object_mut().and_then(|inputs| inputs.remove("forceDestroy"));
    Ok(schema)
}

/// The schema without that input, and with a default for one that the program leaves out.
fn next_release(schema: &str) -> Result<String> {
    let mut schema = without_force_destroy(schema)?;
    schema["resources"]["aws:ec2/vpc:Vpc"]["inputProperties"]["enableDnsHostnames"]["default"] = json!(true);
    Ok(schema.to_string())
}

/// A release that deprecates that input, and the next, which has only its successor.
fn renaming(schema: &str) -> Result<[String; 2]> {
    let mut deprecated = without_force_destroy(schema)?;
    let mut renamed = deprecated.clone();
    deprecated["resources"][BUCKET]["inputProperties"]["forceDestroy"] =
        json!({ "type": "boolean", "deprecationMessage": "Use `forceDelete` instead." });
    renamed["resources"][BUCKET]["inputProperties"]["forceDelete"] = json!({ "type": "boolean" });
    Ok([deprecated.to_string(), renamed.to_string()])
}

fn forget(dir: &Path) -> Result<()> {
    for folder in ["cratewright", "debug/incremental"] {
        let _ = fs::remove_dir_all(dir.join("target").join(folder));
    }
    for unit in fs::read_dir(dir.join("target/debug/.fingerprint")).into_iter().flatten().flatten() {
        if ["pulumi-aws-", "program-"].iter().any(|name| unit.file_name().to_string_lossy().starts_with(name)) {
            fs::remove_dir_all(unit.path())?;
        }
    }
    Ok(())
}
