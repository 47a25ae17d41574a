//! Replacing a file in one step.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::{Error, Result};

/// Begins the name of a file that is not in its place yet.
const STAGED: &str = ".cratewright-next-";

/// A file's next contents, written beside it and not yet in its place. Dropping it leaves the file as it was.
pub struct Staged<'a> {
    path: &'a Path,
    temporary: tempfile::NamedTempFile,
}

impl<'a> Staged<'a> {
    pub fn new(path: &'a Path, contents: &[u8]) -> Result<Self> {
        let stage = || {
            let target = destination(path);
            let dir = target.parent().unwrap_or(Path::new(""));
            fs::create_dir_all(dir)?;
            // Opened as an ordinary file, since a temporary one would be readable by its owner alone.
            let mut temporary =
                tempfile::Builder::new().prefix(STAGED).make_in(dir, |path| fs::File::create_new(path))?;
            temporary.write_all(contents)?;
            if let Ok(existing) = fs::metadata(path) {
                temporary.as_file().set_permissions(existing.permissions())?;
            }
            std::io::Result::Ok(temporary)
        };
        Ok(Self { path, temporary: stage().map_err(|cause| Error::io("write it", path, cause))? })
    }

    pub fn commit(self) -> Result<()> {
        self.temporary
            .persist(destination(self.path))
            .map(drop)
            .map_err(|cause| Error::io("write it", self.path, cause))
    }
}

/// Removes what a killed run staged beside `path`. Only the run whose turn it is may call this.
pub fn remove_leftovers(path: &Path) {
    for entry in fs::read_dir(destination(path).with_file_name(".")).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(STAGED.as_bytes()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Writing goes through a symbolic link, as an editor's does.
fn destination(path: &Path) -> std::path::PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
