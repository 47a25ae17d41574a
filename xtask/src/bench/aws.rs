//! A program of 25 resources in nine AWS modules: its first build beside the official Go SDK, and naming one more resource.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use testkit::write_all;

use super::compile::first_build;
use super::{Row, cargo, installed};
use crate::measure::{Cost, best_of, measure};
use crate::tools::scratch;
use crate::{go, schemas};

const PROGRAM: &str = include_str!("programs/aws.rs");

const MODULES: [&str; 9] = ["cloudwatch", "dynamodb", "ec2", "iam", "lambda", "lb", "rds", "route53", "s3"];

/// The line of the program before which a queue is added, and the line that adds it.
const END: &str = "    Ok(())";
const QUEUE: &str = "    pulumi_aws::sqs::Queue::new(ctx, \"jobs\", pulumi_aws::sqs::QueueArgs::new());\n";

pub fn run() -> Result<Vec<Row>> {
    let (from_use, whole) = (Project::new(true)?, Project::new(false)?);
    let (first, first_whole) = (first_build(&from_use.dir)?, first_build(&whole.dir)?);
    let go = go::first_build("aws")?;
    let (named, enabled) = (best_of(3, || from_use.add_queue())?, best_of(2, || whole.add_queue())?);
    Ok(vec![
        Row::ratio("First build of the AWS program, from use", "CPU s", first.cpu, ("Go SDK", go.cpu), 12.0),
        Row::plain("The same with nine features", "CPU s", first_whole.cpu),
        Row::ratio(
            "Naming one more resource: `codegen` and the rebuild",
            "CPU s",
            named.cpu,
            ("Enabling one more feature", enabled.cpu),
            5.0,
        ),
    ])
}

/// The program, on a crate that is generated from its use or on the whole one.
struct Project {
    dir: PathBuf,
    from_use: bool,
    cratewright: PathBuf,
}

impl Project {
    fn new(from_use: bool) -> Result<Self> {
        let dir = scratch(if from_use { "aws-from-use" } else { "aws-whole" })?;
        let schema = schemas::release("large/pulumi-aws-7.51.1");
        let used_by = if from_use { "used-by = [\"program\"]\n" } else { "" };
        let manifest = format!("format = 1\n\n[packages.aws]\nsource = {schema:?}\nversion = \"7.51.1\"\n{used_by}");
        let workspace = "[workspace]\nmembers = [\"program\"]\nresolver = \"3\"\n";
        write_all(&dir, &[("cratewright.toml", &manifest), ("Cargo.toml", workspace)]);
        let project = Self { dir, from_use, cratewright: installed("cratewright")? };
        project.write_program(false);
        project.codegen()?;
        Ok(project)
    }

    fn write_program(&self, has_queue: bool) {
        let features = MODULES.into_iter().chain(has_queue.then_some("sqs")).filter(|_| !self.from_use);
        let manifest = format!(
            "[package]\nname = \"program\"\nedition = \"2024\"\n\n[dependencies]\n\
             pulumi-aws = {{ path = \"../generated/pulumi-aws\", features = {:?} }}\n",
            features.collect::<Vec<_>>()
        );
        let source = if has_queue { PROGRAM.replace(END, &format!("{QUEUE}{END}")) } else { PROGRAM.to_owned() };
        write_all(&self.dir, &[("program/Cargo.toml", &manifest), ("program/src/main.rs", &source)]);
    }

    fn codegen(&self) -> Result<Cost> {
        measure(Command::new(&self.cratewright).arg("codegen").current_dir(&self.dir))
    }

    /// Builds the program without the queue, and then measures all that a user runs after adding it.
    fn add_queue(&self) -> Result<Cost> {
        let update = |has_queue| -> Result<Cost> {
            self.write_program(has_queue);
            let codegen = if self.from_use { self.codegen()? } else { Cost::default() };
            Ok(codegen.and_then(measure(&mut cargo(&self.dir, &["build", "--package", "program"]))?))
        };
        // Cargo would otherwise still have the build with the queue from the round before.
        forget_builds(&self.dir)?;
        update(false)?;
        update(true)
    }
}

fn forget_builds(dir: &Path) -> Result<()> {
    measure(&mut cargo(dir, &["clean", "--package", "pulumi-aws", "--package", "program"]))?;
    let _ = fs::remove_dir_all(dir.join("target/debug/incremental"));
    Ok(())
}
