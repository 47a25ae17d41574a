//! A provider's schema from the installed `tofu` or `terraform`, with the user's own mirrors and plugin cache.

use std::fs;
use std::path::Path;
use std::process::Command;

use semver::Version;
use serde_json::{Value, json};

use crate::workflow::tool;
use crate::{Error, ErrorKind, Result};

pub fn latest(address: &str) -> Result<Version> {
    let state = ask(address, None, &["version", "-json"])?;
    let state: Value = serde_json::from_slice(&state).unwrap_or_default();
    let selected = state["provider_selections"].as_object().and_then(|selections| selections.values().next());
    selected
        .and_then(|version| version.as_str()?.parse().ok())
        .ok_or_else(|| ErrorKind::Tool.error("`init` selected no release"))
}

pub fn fetch(address: &str, version: &Version) -> Result<Vec<u8>> {
    ask(address, Some(version), &["providers", "schema", "-json"])
}

/// Runs a command in a scratch module that requires only this provider.
fn ask(address: &str, version: Option<&Version>, arguments: &[&str]) -> Result<Vec<u8>> {
    let installed = |program: &&str| Command::new(program).arg("-help").output().is_ok();
    let program = ["tofu", "terraform"].into_iter().find(installed);
    let program =
        program.ok_or_else(|| ErrorKind::Tool.error("neither `tofu` nor `terraform` is installed, or on PATH"))?;

    let module = tempfile::tempdir().map_err(|cause| Error::io("make a folder", &std::env::temp_dir(), cause))?;
    let mut requirement = json!({ "source": address });
    if let Some(version) = version {
        requirement["version"] = version.to_string().into();
    }
    let file = module.path().join("main.tf.json");
    let contents = json!({ "terraform": { "required_providers": { "wanted": requirement } } });
    fs::write(&file, contents.to_string()).map_err(|cause| Error::io("write it", &file, cause))?;

    run(program, module.path(), &["init", "-input=false", "-backend=false", "-no-color"])?;
    run(program, module.path(), arguments)
}

fn run(program: &str, module: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new(program);
    // These belong to the user's own module, which must not be touched.
    for variable in ["TF_DATA_DIR", "TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_init"] {
        command.env_remove(variable);
    }
    tool::output(command.current_dir(module).env("CHECKPOINT_DISABLE", "1").args(arguments))
}
