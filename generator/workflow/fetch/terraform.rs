//! A provider's schema or a module from the installed `tofu` or `terraform`, with the user's own mirrors and plugin cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use semver::Version;
use serde_json::{Value, json};

use super::scratch;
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

/// Has the engine download a module into `scratch`. Gives its folder, and its version if it is from a registry.
pub fn module(scratch: &Path, source: &str, version: Option<&Version>) -> Result<(PathBuf, Option<Version>)> {
    let engine = Engine::with(scratch, &json!({ "module": { "wanted": requirement(source, version) } }))?;
    // Once it has the module, the engine objects to this call, which passes no variable or provider. Terraform then
    // keeps no list of what it installed, so the answer is in the lines of progress.
    let (printed, failure) = tool::attempt(&mut engine.command(&["get", "-no-color"]))?;
    let printed = String::from_utf8_lossy(&printed);
    let folder = printed.lines().find_map(|line| line.strip_prefix("- wanted in "));
    let folder = folder.ok_or_else(|| failure.unwrap_or_else(|| ErrorKind::Tool.error("`get` installed no module")))?;
    let version =
        printed.lines().find_map(|line| line.strip_suffix(" for wanted...")?.rsplit(' ').next()?.parse().ok());
    Ok((scratch.join(folder), version))
}

/// Runs a command in a scratch module that requires only this provider.
fn ask(address: &str, version: Option<&Version>, arguments: &[&str]) -> Result<Vec<u8>> {
    let scratch = scratch()?;
    let providers = json!({ "wanted": requirement(address, version) });
    let engine = Engine::with(scratch.path(), &json!({ "terraform": { "required_providers": providers } }))?;
    tool::output(&mut engine.command(&["init", "-input=false", "-backend=false", "-no-color"]))?;
    tool::output(&mut engine.command(arguments))
}

fn requirement(source: &str, version: Option<&Version>) -> Value {
    match version {
        Some(version) => json!({ "source": source, "version": version }),
        None => json!({ "source": source }),
    }
}

/// The installed engine, in a folder with a configuration of ours.
struct Engine<'a> {
    program: &'static str,
    dir: &'a Path,
}

impl<'a> Engine<'a> {
    fn with(dir: &'a Path, configuration: &Value) -> Result<Self> {
        let installed = |program: &&str| Command::new(program).arg("-help").output().is_ok();
        let absent = || ErrorKind::Tool.error("neither `tofu` nor `terraform` is installed, or on PATH");
        let program = ["tofu", "terraform"].into_iter().find(installed).ok_or_else(absent)?;
        let file = dir.join("main.tf.json");
        fs::write(&file, configuration.to_string()).map_err(|cause| Error::io("write it", &file, cause))?;
        Ok(Self { program, dir })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = tool::in_scratch(self.program, self.dir);
        command.args(arguments);
        command
    }
}
