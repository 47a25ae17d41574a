//! The crates, the lock file and the manifest that a state calls for, and getting them onto the disk.

use std::path::{Path, PathBuf};

use super::lock::Lock;
use super::project::State;
use super::stored::{self, Staged};
use crate::generate::{Crate, Generated, Job, Runtime, Summary, Supply};
use crate::{Error, Result, read};

/// Makes GitHub fold a crate's files in a pull request, so that the report is what a reviewer sees.
const ATTRIBUTES: &str = "* linguist-generated\n";

/// Everything that is to be on disk, still in memory.
pub struct Output {
    pub out: PathBuf,
    generated: Generated,
    /// The manifest and the lock file, if they differ from what is there.
    files: Vec<(PathBuf, String)>,
    /// The manifest's path, and its text when the command began.
    manifest: (PathBuf, String),
}

impl State<'_> {
    /// Renders every crate, and writes nothing.
    pub fn render(&self) -> Result<Output> {
        let (project, dir) = (self.project, self.project.dir());
        let crates = self.packages.values().map(|pinned| Crate {
            source: pinned.source(),
            version: pinned.entry.crate_version.clone(),
            license: pinned.entry.license.clone(),
            supply: pinned.entry.published.as_ref().map_or(Supply::Generated, |req| Supply::Registry(req.to_string())),
            folder: None,
        });
        let runtime = match &self.manifest.runtime {
            Runtime::Path(path) => Runtime::Path(dir.join(path)),
            other => other.clone(),
        };
        let job = Job { out: beside(dir, &self.manifest.out), runtime, crates: crates.collect() };
        let mut generated = job.render()?;
        generated.warnings.iter().for_each(|warning| project.settings.warn(warning));

        for files in generated.folders.values_mut() {
            files.extend([(".gitattributes".to_owned(), ATTRIBUTES.to_owned())]);
        }

        let pins = self.packages.iter().map(|(key, pinned)| (key.clone(), pinned.pin.clone())).collect();
        let lock = Lock::new(generated.folders.keys().cloned().collect(), pins);
        for earlier in project.lock.iter().flat_map(|lock| &lock.folders) {
            generated.folders.entry(earlier.clone()).or_default();
        }
        let mut files = Vec::new();
        if self.manifest.text != project.manifest.text || !project.path.exists() {
            files.push((project.path.clone(), self.manifest.text.clone()));
        }
        if project.lock.as_ref() != Some(&lock) {
            files.push((project.lock_path(), lock.to_text()));
        }
        Ok(Output { out: job.out, generated, files, manifest: (project.path.clone(), project.manifest.text.clone()) })
    }
}

/// `path` from `dir`, without the detour of `schema/../generated`.
fn beside(dir: &Path, path: &str) -> PathBuf {
    match (path.strip_prefix("../"), dir.file_name().and(dir.parent())) {
        (Some(rest), Some(parent)) if !dir.is_symlink() => beside(parent, rest),
        _ => dir.join(path),
    }
}

impl Output {
    pub fn crates(&self) -> &[Summary] {
        &self.generated.crates
    }

    /// A line for each file that is not as it should be. It writes nothing.
    pub fn check(&self) -> Result<Vec<String>> {
        let generated = self.generated.check(&self.out)?;
        let stored = self
            .files
            .iter()
            .map(|(path, _)| format!("{}: {}", if path.exists() { "changed" } else { "missing" }, path.display()));
        Ok(generated.iter().map(ToString::to_string).chain(stored).collect())
    }

    /// Brings the disk up to date, and says how many files changed.
    pub fn write(&self) -> Result<usize> {
        let (manifest, original) = &self.manifest;
        let is_replaced = self.files.iter().any(|(path, _)| path == manifest);
        if is_replaced && manifest.exists() && read::text(manifest)? != *original {
            let message = "it was edited while this command ran, so nothing was written; run the command again";
            return Err(Error::new(message).in_file(manifest.display()));
        }
        stored::remove_leftovers(manifest);
        let staged = self.files.iter().map(|(path, text)| Staged::new(path, text.as_bytes()));
        let staged = staged.collect::<Result<Vec<_>>>()?;
        let changed = self.generated.write(&self.out)?.len();
        staged.into_iter().try_for_each(Staged::commit)?;
        Ok(changed + self.files.len())
    }
}
