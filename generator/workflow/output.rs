//! The crates, the lock file and the manifest that a state calls for, and getting them onto the disk.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::folders;
use super::lock::Lock;
use super::manifest::pages_key;
use super::project::{State, beside};
use super::staged::{self, Staged};
use crate::generate::{Crate, Generated, Job, Runtime, Summary, Supply};
use crate::plan::Source;
use crate::usage::Usage;
use crate::{Error, ErrorKind, Result, read, write};

/// Everything that is to be on disk, still in memory.
pub struct Output {
    /// The folder that receives the crates.
    pub out: PathBuf,
    generated: Generated,
    /// The manifest and the lock file, if they differ from what is there.
    files: Vec<(PathBuf, String)>,
    manifest: PathBuf,
    /// The manifest's text when the command began, if it existed.
    original: Option<String>,
}

impl State<'_> {
    /// Renders every crate, and writes nothing.
    pub fn render(&self) -> Result<Output> {
        let (project, dir) = (self.project, self.project.dir());
        self.check_crate_names()?;
        let usages = self.usages()?;
        let crates = self.packages.values().map(|pinned| Crate {
            source: Source { used_by: usages.get(pinned.entry.used_by()), ..pinned.source() },
            version: pinned.entry.crate_version.clone(),
            license: pinned.entry.license.clone(),
            supply: pinned.entry.published.as_ref().map_or(Supply::Generated, |req| Supply::Registry(req.to_string())),
            folder: None,
        });
        let runtime = match &self.manifest.runtime {
            Runtime::Path(path) => Runtime::Path(beside(dir, &path.to_string_lossy())),
            other => other.clone(),
        };
        let job = Job { out: beside(dir, &self.manifest.out), runtime, crates: crates.collect() };
        let mut generated = job.render().map_err(|error| self.blame(error))?;
        generated.warnings.iter().for_each(|warning| project.settings.warn(warning));

        let schemas = self.packages.iter().map(|(key, pinned)| (key.clone(), pinned.pin.clone()));
        let pages = self.packages.iter().filter_map(|(key, pinned)| Some((pages_key(key), pinned.pages.clone()?)));
        let lock = Lock::new(generated.folders.keys().cloned().collect(), schemas.chain(pages).collect());
        let locked = project.lock.as_ref().map_or(&[][..], |lock| &lock.folders);
        folders::claim(&mut generated, &project.path, &job.out, locked)?;

        let original = project.is_stored.then(|| project.manifest.text.clone());
        let mut files = Vec::new();
        if original.as_ref() != Some(&self.manifest.text) {
            files.push((project.path.clone(), self.manifest.text.clone()));
        }
        if project.lock.as_ref() != Some(&lock) {
            files.push((project.lock_path(), lock.to_text()));
        }
        Ok(Output { out: job.out, generated, files, manifest: project.path.clone(), original })
    }

    /// What the source in each list of `used-by` folders names.
    fn usages(&self) -> Result<BTreeMap<&[String], Usage>> {
        let mut usages = BTreeMap::new();
        for (key, pinned) in &self.packages {
            let folders = pinned.entry.used_by();
            if !folders.is_empty() && !usages.contains_key(folders) {
                let paths: Vec<_> = folders.iter().map(|folder| beside(self.project.dir(), folder)).collect();
                let usage =
                    Usage::scan(&paths).map_err(|error| self.project.error(key, format!("used-by: {error}")))?;
                usages.insert(folders, if self.is_upgrade { usage.forgiving() } else { usage });
            }
        }
        Ok(usages)
    }

    /// Rust reads `-` as `_`, and some file systems ignore case.
    fn check_crate_names(&self) -> Result<()> {
        let mut keys = BTreeMap::new();
        for (key, pinned) in &self.packages {
            let name = pinned.source().crate_name();
            if let Some(other) = keys.insert(name.to_lowercase().replace('-', "_"), key) {
                let message =
                    format!("this and `{other}` would both be the crate {name}; give one another `crate-name`");
                return Err(self.project.error(key, message));
            }
        }
        Ok(())
    }

    /// The plan knows only the schema, and names that for a pattern that selects nothing. The manifest is at fault.
    pub(super) fn blame(&self, error: Error) -> Error {
        let mut packages = self.packages.iter().filter(|(_, it)| error.file.as_ref() == Some(&it.package.origin));
        match packages.find(|(_, pinned)| pinned.source().matches().contains(&false)) {
            Some((key, _)) => self.project.error(key, Error { file: None, ..error }),
            None => error,
        }
    }
}

impl Output {
    /// The crates that were generated.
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
        self.check_unedited()?;
        staged::remove_leftovers(&self.manifest);
        let staged = self.files.iter().map(|(path, text)| Staged::new(path, text.as_bytes()));
        let staged = staged.collect::<Result<Vec<_>>>()?;
        // Writing crates takes long enough for someone to save the manifest, so it is looked at again just before it goes.
        let commit = || self.check_unedited().and_then(|()| staged.into_iter().try_for_each(Staged::commit));
        Ok(write::sync_with(&self.out, &self.generated.folders, commit)?.len() + self.files.len())
    }

    /// Fails if the manifest is to be replaced, and is no longer what this command read.
    fn check_unedited(&self) -> Result<()> {
        if self.files.iter().any(|(path, _)| *path == self.manifest)
            && self.manifest.exists().then(|| read::text(&self.manifest)).transpose()? != self.original
        {
            let message = "it was edited while this command ran, so nothing was written; run the command again";
            return Err(ErrorKind::Conflict.error(message).in_file(self.manifest.display()));
        }
        Ok(())
    }
}
