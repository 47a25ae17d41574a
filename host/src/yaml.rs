//! Finds the YAML project behind `pulumi convert --from yaml`.
//!
//! The CLI hands over what Pulumi's converter made of it. Version 1.25 drops several options, and a resource's `name`,
//! `get` and `defaultProvider`, all without a word, so that program would delete a retained resource or replace one. The
//! source is translated in its place.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cratewright::convert::YamlProject;
use serde_json::Value;

/// The project that the PCL program in `dir` was made from, or `None` if it does not come from YAML. `project` is JSON.
pub fn folder(dir: &Path, project: &str) -> Result<Option<PathBuf>> {
    let project: Value = serde_json::from_str(project)?;
    let runtime = &project["runtime"];
    let is_here = |start: &PathBuf| start.canonicalize().ok() == dir.canonicalize().ok();
    // With `--from pcl` the CLI works in the program's own folder, whatever the project's runtime is.
    if *runtime != "yaml" && runtime["name"] != "yaml" || cli_folders().first().is_some_and(is_here) {
        return Ok(None);
    }
    let found = cli_folders().iter().find_map(|start| find(start, &project["name"]));
    found.map(Some).context(
        "Pulumi's converter drops options, and the YAML program that is translated in its place was not found: run \
         `pulumi convert` in its folder, without `--cwd`",
    )
}

/// Where the CLI may be working. It does not say, and starts the host in the output folder.
fn cli_folders() -> Vec<PathBuf> {
    #[cfg(unix)]
    let of_parent = std::fs::read_link(format!("/proc/{}/cwd", std::os::unix::process::parent_id())).ok();
    #[cfg(not(unix))]
    let of_parent = None;
    of_parent.into_iter().chain(env::var_os("PWD").map(PathBuf::from)).collect()
}

/// The project at or above `start`, if it is the one called `name`.
fn find(start: &Path, name: &Value) -> Option<PathBuf> {
    let (dir, file) = start.ancestors().find_map(|dir| Some((dir, YamlProject::file_in(dir)?)))?;
    let project: Value = serde_saphyr::from_str(&cratewright::read::text(&dir.join(file)).ok()?).ok()?;
    (project["name"] == *name).then(|| dir.to_owned())
}
