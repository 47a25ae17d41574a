//! The schemas that a project had before.

use std::path::Path;

use super::fetch::{files, scratch};
use super::git::Revision;
use super::lock::{Lock, Pin};
use super::manifest::{Entry, Manifest};
use super::pinned::SchemaText;
use super::project::{Project, State};
use super::source::SchemaSource;
use super::stored;
use crate::{Result, read};

impl Project<'_> {
    /// What the crates on disk were generated from: the pins of the lock file, even if the manifest has moved on.
    pub fn last_generated<'p>(&'p self, next: &State<'_>) -> Result<State<'p>> {
        self.state(self.manifest.clone(), Some(&next.packages), |key, entry| {
            let Some(pin) = self.locked(key) else { return self.store().current(entry, None) };
            self.store().exactly(pin).or_else(|error| {
                // A file that was overwritten, on a machine that never saw it.
                let head = Revision::find(self.dir(), "HEAD").ok();
                let schema = head.and_then(|head| self.committed(&head, &pin.source, pin.version.as_ref()).ok()?);
                schema.filter(|schema| schema.pin.checksum == pin.checksum).ok_or(error)
            })
        })
    }

    /// The state at a git revision, and the release of cratewright that its lock file names. What `now` has already is not
    /// read again.
    pub fn at_revision<'p>(&'p self, revision: &str, now: &State<'_>) -> Result<(State<'p>, Option<String>)> {
        let revision = Revision::find(self.dir(), revision)?;
        let manifest = stored_at(&revision, &self.path, Manifest::parse)?.unwrap_or_else(Manifest::empty);
        let lock: Option<Lock> = stored_at(&revision, &self.lock_path(), stored::parse)?;
        let state = self.state(manifest, Some(&now.packages), |key, entry| {
            self.text_at(&revision, entry, lock.as_ref().and_then(|lock| lock.packages.get(key)))
        })?;
        Ok((state, lock.map(|lock| lock.generator)))
    }

    fn text_at(&self, revision: &Revision, entry: &Entry, locked: Option<&Pin>) -> Result<SchemaText> {
        match (self.committed(revision, &entry.source, entry.version.as_ref()), locked) {
            (Ok(Some(schema)), _) => Ok(schema),
            // It is kept outside the repository, or is a folder with links to files elsewhere.
            (Ok(None), Some(pin)) if entry.source.is_local() => self.store().exactly(pin),
            (Err(error), Some(pin)) => self.store().exactly(pin).map_err(|_| error),
            (Err(error), None) => Err(error),
            (Ok(None), _) => self.store().current(entry, locked),
        }
    }

    /// A file or folder as it was at a revision, if the source is one and it was there.
    fn committed(
        &self,
        revision: &Revision,
        source: &SchemaSource,
        version: Option<&semver::Version>,
    ) -> Result<Option<SchemaText>> {
        let Some(path) = source.path(version) else { return Ok(None) };
        let origin = format!("{path} at {}", revision.name);
        let bytes = if let SchemaSource::Files(kind, _) = source {
            let scratch = scratch()?;
            let copy = scratch.path().join("copy");
            let bundle = || files::bundle_copy(self.settings, *kind, &copy, scratch.path(), &origin);
            revision.copy(&path, &copy)?.then(bundle).transpose()?
        } else {
            revision.read(&path)?
        };
        bytes.map(|bytes| SchemaText::decode(origin, &bytes, source, version)).transpose()
    }
}

/// The manifest or the lock file at a revision, if it was there.
fn stored_at<T>(revision: &Revision, path: &Path, parse: impl Fn(&str, &str) -> Result<T>) -> Result<Option<T>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let origin = format!("{name} at {}", revision.name);
    revision.read(&name)?.map(|bytes| parse(&origin, &read::decode(&origin, &bytes)?)).transpose()
}
