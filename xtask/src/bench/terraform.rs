//! Generating and building the crate of Terraform's Google provider 7.33.0, beside the published terrars.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cratewright::internal::model::ResourceKind;
use serde_json::json;
use testkit::write_all;

use super::compile::library;
use super::{Row, cargo, installed};
use crate::measure::{best_of, from_nothing, measure};
use crate::tools::scratch;
use crate::{process, schemas};

const PEER: &str = "terrars 0.4.0";

const WORKSPACE: &str = "[workspace]\nmembers = [\"peer\", \"sdks/terraform-google\"]\nresolver = \"3\"\n";

const PEER_CRATE: &str = r#"[package]
name = "peer"
edition = "2021"

[dependencies]
serde = { version = "1", features = ["derive"] }
serde_json = "1"
terrars = "=0.4.0"
"#;

/// terrars reads no schema file: it runs `terraform`. This stands in for that, so that neither side pays for an engine.
const ENGINE: &str = "#!/bin/sh\ncase $1 in providers) cat \"$(dirname \"$0\")/google.json\" ;; esac\n";

pub fn run() -> Result<Vec<Row>> {
    let dir = workspace()?;
    let (sdks, peer_source) = (dir.join("sdks"), dir.join("peer/src/google"));
    let mut ours = Command::new(installed("cratewright")?);
    ours.args(["generate", "google.json", "--version", "7.33.0", "--out", "sdks"]).current_dir(&dir);
    let mut documented = Command::new(ours.get_program());
    documented.args(ours.get_args()).arg("--pages").arg(schemas::pages("google-7.33.0")?).current_dir(&dir);
    let with_pages = from_nothing(5, &documented, &sdks)?;
    let generation = from_nothing(5, &ours, &sdks)?;
    let peer_generation = from_nothing(1, &terrars(&dir, None)?, &peer_source)?;

    let package = cratewright::read::file(&dir.join("google.json"))?.package;
    let resources = package.resources.iter().filter(|(_, item)| item.kind == ResourceKind::Custom);
    let compute = resources.filter(|(_, item)| item.name.name.starts_with("compute_"));
    measure(&mut terrars(&dir, Some(compute.map(|(token, _)| token.trim_start_matches("google_")).collect()))?)?;

    let features = ["--features", "compute"];
    measure(cargo(&dir, &["build", "--package", "terraform-google"]).args(features))?;
    let with_data = library(&dir, "terraform-google", &features)?;
    // The feature has the data sources too, and the peer was given only the resources.
    measure(ours.args(["--only", "google_compute_*"]))?;
    let build = best_of(3, || library(&dir, "terraform-google", &features))?;
    // A build of the peer's crate with nothing in it leaves its dependencies built.
    measure(&mut cargo(&dir, &["build", "--package", "peer"]))?;
    write_all(&dir, &[("peer/src/lib.rs", "pub mod google;\n")]);
    let peer_build = library(&dir, "peer", &[])?;
    Ok(vec![
        Row::ratio(
            "Generate all of Terraform's google 7.33.0",
            "s",
            generation.wall,
            (PEER, peer_generation.wall),
            10.0,
        ),
        Row::ratio(
            "The same with its pages, the peer without",
            "s",
            with_pages.wall,
            (PEER, peer_generation.wall),
            20.0,
        ),
        Row::ratio("Debug build of its `compute` resources", "CPU s", build.cpu, (PEER, peer_build.cpu), 6.0),
        Row::ratio("Memory for that", "MB", build.memory, (PEER, peer_build.memory), 2.0),
        Row::plain("Debug build of `compute` with its data sources", "CPU s", with_data.cpu),
    ])
}

fn workspace() -> Result<PathBuf> {
    let (dir, root) = (scratch("terraform")?, scratch("terrars")?);
    process::run(cargo(&root, &["install", "terrars@0.4.0", "--locked", "--root"]).arg(&root))?;
    // terrars looks its provider up under Terraform's host.
    let schema = cratewright::read::text(&schemas::release("terraform/google-7.33.0"))?;
    let schema = schema.replacen("registry.opentofu.org/", "registry.terraform.io/", 1);
    write_all(
        &dir,
        &[
            ("Cargo.toml", WORKSPACE),
            ("peer/Cargo.toml", PEER_CRATE),
            ("peer/src/lib.rs", ""),
            ("google.json", &schema),
            ("engine", ENGINE),
        ],
    );
    process::run(Command::new("chmod").arg("+x").arg(dir.join("engine")))?;
    Ok(dir)
}

/// The peer's generator, for those resources or for everything.
fn terrars(dir: &Path, include: Option<Vec<&str>>) -> Result<Command> {
    let config = json!({
        "provider": "hashicorp/google",
        "version": "7.33.0",
        "include": include,
        "dest": "peer/src/google",
        "binary": dir.join("engine"),
    });
    fs::write(dir.join("terrars.json"), config.to_string())?;
    let mut command = Command::new(scratch("terrars")?.join("bin/terrars-generate"));
    command.arg("terrars.json").current_dir(dir);
    Ok(command)
}
