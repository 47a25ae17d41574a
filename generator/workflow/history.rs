//! The schemas that a project had before.

use super::git::Revision;
use super::pinned::SchemaText;
use super::project::{Project, State};
use super::source::SchemaSource;
use crate::Result;

impl Project<'_> {
    /// What the crates on disk were generated from: the pins of the lock file, even if the manifest has moved on.
    pub fn last_generated<'p>(&'p self, next: &State<'_>) -> Result<State<'p>> {
        self.state(self.manifest.clone(), Some(&next.packages), |key, entry| {
            let Some(pin) = self.locked(key) else { return self.store().current(entry, None) };
            self.store().exactly(pin).or_else(|error| {
                // A file that was overwritten, on a machine that never saw it.
                let head =
                    Revision::find(self.dir(), "HEAD").ok().filter(|_| matches!(pin.source, SchemaSource::Path(_)));
                let schema = head.and_then(|head| committed(&head, &pin.source, pin.version.as_ref()).ok()?);
                schema.filter(|schema| schema.pin.checksum == pin.checksum).ok_or(error)
            })
        })
    }
}

/// A schema file as it was at a revision, if it was there.
pub(super) fn committed(
    revision: &Revision,
    source: &SchemaSource,
    version: Option<&semver::Version>,
) -> Result<Option<SchemaText>> {
    let path = source.at(version);
    let decode = |bytes: Vec<u8>| SchemaText::decode(format!("{path} at {}", revision.name), &bytes, source, version);
    revision.read(&path)?.map(decode).transpose()
}
