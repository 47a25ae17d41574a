//! Schemas that were fetched before, kept by checksum and shared by all of a user's projects.

use std::fs;
use std::path::{Path, PathBuf};

use super::lock::{Checksum, Pin};
use super::staged::Staged;
use super::stored;
use crate::{Result, read};

/// Every entry is checked when it is read, and a damaged one counts as missing.
pub struct Cache<'a>(pub &'a Path);

impl Cache<'_> {
    /// The text of the schema that has this checksum.
    pub fn schema(&self, checksum: &Checksum) -> Option<String> {
        read::text(&self.schema_path(checksum)).ok().filter(|text| Checksum::of(text) == *checksum)
    }

    pub fn keep_schema(&self, checksum: &Checksum, bytes: &[u8]) -> Result<()> {
        Staged::new(&self.schema_path(checksum), bytes)?.commit()
    }

    /// What `release` turned out to be when it was last fetched.
    pub fn release(&self, release: &str) -> Option<Pin> {
        stored::parse(release, &fs::read_to_string(self.keyed("releases", release)).ok()?).ok()
    }

    pub fn keep_release(&self, release: &str, pin: &Pin) -> Result<()> {
        let text = toml_edit::ser::to_string(pin).expect("a pin holds only strings");
        Staged::new(&self.keyed("releases", release), text.as_bytes())?.commit()
    }

    /// Makes other runs on the manifest in `folder` wait until the result is dropped, if the cache can be written.
    pub fn exclude_others(&self, folder: &Path) -> Option<fs::File> {
        let path = self.keyed("locks", &folder.to_string_lossy());
        fs::create_dir_all(path.parent()?).ok()?;
        fs::File::create(path).ok().filter(|file| file.lock().is_ok())
    }

    fn schema_path(&self, checksum: &Checksum) -> PathBuf {
        self.0.join("schemas").join(checksum.hex())
    }

    fn keyed(&self, folder: &str, key: &str) -> PathBuf {
        self.0.join(folder).join(Checksum::of(key).hex())
    }
}
