//! Finds a project's manifests without Cargo, which cannot read a workspace whose SDKs are still to be generated.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::manifest::Manifest;

/// The manifests at or above `dir`, up to the root of their workspace, then its members, and then every crate that any
/// of those names by its path. One that cannot be read is left out, for Cargo to report.
pub fn manifests(dir: &Path) -> Vec<Manifest> {
    let mut start = Vec::new();
    for manifest in dir.ancestors().filter_map(|dir| Manifest::in_folder(dir).ok()) {
        start.push(manifest.dir().to_owned());
        if let Some(workspace) = manifest.document.get("workspace") {
            let patterns = workspace.get("members").and_then(|members| members.as_array()).into_iter().flatten();
            let root = glob::Pattern::escape(&manifest.dir().to_string_lossy());
            let members = patterns.filter_map(|it| glob::glob(&format!("{root}/{}", it.as_str()?)).ok());
            start.extend(members.flatten().flatten());
            break;
        }
    }
    reach(start, Manifest::paths)
}

/// The manifests in the folders `start`, and in those that `next` leads to from there. Each comes once.
pub fn reach(mut pending: Vec<PathBuf>, next: impl Fn(&Manifest) -> Vec<PathBuf>) -> Vec<Manifest> {
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    pending.reverse();
    while let Some(dir) = pending.pop() {
        if dir.canonicalize().is_ok_and(|real| seen.insert(real))
            && let Ok(manifest) = Manifest::in_folder(&dir)
        {
            pending.splice(..0, next(&manifest));
            found.push(manifest);
        }
    }
    found
}
