//! What the manifest and the lock file have in common: TOML with a format version, replaced in one step.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, ErrorKind, Result};

/// The newest format that this release reads, and the one that it writes. Every older one must stay readable.
pub const FORMAT: u32 = 1;

/// Begins the name of a file that is not in its place yet.
const STAGED: &str = ".cratewright-next-";

/// Parses a stored file. The format is checked first, so that a newer file is not blamed for its unknown keys.
pub fn parse<T: DeserializeOwned>(origin: &str, text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<u32>,
    }
    match deserialize::<Header>(origin, text)?.format {
        Some(format) if format > FORMAT => Err(ErrorKind::Manifest
            .error(format!(
                "this file has format {format}, and cratewright {} reads up to {FORMAT}; install a newer cratewright",
                super::GENERATOR
            ))
            .in_file(origin)),
        _ => deserialize(origin, text),
    }
}

fn deserialize<T: DeserializeOwned>(origin: &str, text: &str) -> Result<T> {
    toml_edit::de::from_str(text).map_err(|cause| {
        let error = ErrorKind::Manifest.error(cause.message().trim_end()).in_file(origin);
        match cause.span().and_then(|span| text.get(..span.start)) {
            Some(before) => {
                let line = before.rsplit('\n').next().unwrap_or_default();
                error.at(format!("line {} column {}", before.matches('\n').count() + 1, line.chars().count() + 1))
            }
            None => error,
        }
    })
}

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
