//! Pack: makes an SDK or the runtime into an artifact that projects can depend on.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::manifest::Manifest;
use crate::proto::{PackRequest, PackResponse};

/// Cargo depends on folders and not on archives, so the artifact is a copy without what building has left in it.
pub fn pack(request: PackRequest) -> Result<PackResponse> {
    let source = Path::new(&request.package_directory);
    let manifest = Manifest::read(&source.join("Cargo.toml"))?;
    let artifact =
        Path::new(&request.destination_directory).join(format!("{}-{}", manifest.name()?, manifest.version()));
    // The destination may be inside the package.
    let files: Vec<_> = WalkDir::new(source)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| entry.path() != source.join("target") && entry.path() != artifact)
        .collect::<Result<_, _>>()?;
    for file in files.iter().filter(|entry| entry.file_type().is_file()) {
        let copy = artifact.join(file.path().strip_prefix(source)?);
        let copied = fs::create_dir_all(copy.parent().unwrap_or(&artifact)).and_then(|()| fs::copy(file.path(), &copy));
        copied.with_context(|| format!("cannot write {}", copy.display()))?;
    }
    Ok(PackResponse { artifact_path: artifact.display().to_string() })
}
