//! Which folders within `out` belong to a manifest. Other manifests, and `cratewright generate`, may share `out`.
//!
//! The lock file lists them, but a run that is killed has written its crates and not yet its lock file. So each crate
//! also names its manifest, in the file that is the first to be written and the last to be removed.

use std::fs;
use std::path::Path;

use crate::generate::{self, Generated};
use crate::model::Engine;
use crate::{Result, render, write};

const FILE: &str = ".gitattributes";

/// Makes GitHub fold a crate's files in a pull request, so that the report is what a reviewer sees.
const ATTRIBUTES: &str = "* linguist-generated\n";

/// Marks the generated folders as the manifest's, and adds an empty one for each that it has and no longer wants.
/// `manifest` and `out` are spelled from the same folder, and `locked` is the lock file's list.
pub fn claim(generated: &mut Generated, manifest: &Path, out: &Path, locked: &[String]) -> Result<()> {
    let manifest = generate::relative(manifest, out)?;
    // With the folder's name, so that a copy which a user made under another name is theirs.
    let label = |folder: &str| format!("# {folder} is generated from {manifest:?}.");
    let runtimes = [Engine::Pulumi, Engine::Terraform].map(render::runtime_package);
    for (folder, files) in &mut generated.folders {
        let text =
            if runtimes.contains(folder) { ATTRIBUTES.into() } else { format!("{}\n{ATTRIBUTES}", label(folder)) };
        files.extend([(FILE.to_owned(), text)]);
    }

    let mut is_shared = false;
    for folder in fs::read_dir(out).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
    {
        if runtimes.contains(&folder) || generated.folders.contains_key(&folder) {
            continue;
        }
        let attributes = fs::read_to_string(out.join(&folder).join(FILE)).unwrap_or_default();
        if locked.contains(&folder) || attributes.lines().any(|line| line == label(&folder)) {
            generated.folders.entry(folder).or_default();
        } else {
            is_shared |= write::is_generated(&out.join(folder));
        }
    }
    // A copy of a runtime serves every crate beside it.
    for runtime in runtimes.into_iter().filter(|runtime| !is_shared && out.join(runtime).join(FILE).exists()) {
        generated.folders.entry(runtime).or_default();
    }
    Ok(())
}
