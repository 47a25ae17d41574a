//! Brings folders on disk in line with generated files.
//!
//! An unchanged file is not touched, so Cargo rebuilds nothing. Only a file that carries our first line is ever replaced
//! or removed. All new text is on disk before the first old file moves, so a failed run leaves the old output whole.

mod apply;
mod files;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs, io};

use rayon::prelude::*;
use walkdir::WalkDir;

pub use self::files::{Files, is_generated};
use crate::{Error, ErrorKind, Result};

/// The files of each folder within the output folder; `""` is that folder itself. A folder with none is removed.
pub type Folders = BTreeMap<String, Files>;

/// One way in which the disk differs from what was generated.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference<'f> {
    /// The file, within the output folder as that was spelled.
    pub path: PathBuf,
    /// How it differs.
    pub kind: DifferenceKind,
    /// What belongs there.
    text: Option<&'f str>,
}

/// How a file differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DifferenceKind {
    /// It is generated, and is not on disk.
    Missing,
    /// It is on disk with other text.
    Changed,
    /// We wrote it once, and no longer do.
    Stale,
    /// Someone else's file stands where one of ours belongs.
    Foreign,
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            DifferenceKind::Missing => "missing",
            DifferenceKind::Changed | DifferenceKind::Foreign => "changed",
            DifferenceKind::Stale => "stale",
        };
        write!(f, "{kind}: {}", self.path.display())
    }
}

/// How `out` differs from `folders`. It writes nothing.
pub fn check<'f>(out: &Path, folders: &'f Folders) -> Result<Vec<Difference<'f>>> {
    let mut differences = Vec::new();
    for (folder, files) in folders {
        let expected: Vec<_> = files.iter().collect();
        let folder = within(out, folder)?;
        let compared: Vec<_> = expected.par_iter().map(|(name, text)| compare(&folder, name, text)).collect();
        for difference in compared {
            differences.extend(difference?);
        }
        differences.extend(stale(&folder, files)?);
    }
    Ok(differences)
}

/// Makes `out` hold `folders`, and says what differed.
pub fn sync<'f>(out: &Path, folders: &'f Folders) -> Result<Vec<Difference<'f>>> {
    sync_with(out, folders, || Ok(()))
}

/// Like [`sync`], with a last step that runs once the files are in place. If that fails, the old files come back.
pub(crate) fn sync_with<'f>(
    out: &Path,
    folders: &'f Folders,
    last_step: impl FnOnce() -> Result<()>,
) -> Result<Vec<Difference<'f>>> {
    fs::create_dir_all(out).map_err(|cause| Error::io("create the output folder", out, cause))?;
    let _lock = apply::lock(out)?;
    let differences = check(out, folders)?;
    if let Some(foreign) = differences.iter().find(|difference| difference.kind == DifferenceKind::Foreign) {
        let message = "Cratewright did not write this file, and will not replace it; move it, or choose another folder";
        return Err(ErrorKind::Conflict.error(message).in_file(foreign.path.display()));
    }
    apply::apply(out, &differences, last_step)?;
    Ok(differences)
}

/// `folder` joined with `name`. It is an error if `name` could lead out of it: if it is absolute, or has a `..`.
pub fn within(folder: &Path, name: &str) -> Result<PathBuf> {
    if Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        Ok(folder.join(name))
    } else {
        Err(Error::new(format!("{name:?} is outside this folder")).in_file(folder.display()))
    }
}

fn compare<'f>(folder: &Path, name: &str, text: &'f str) -> Result<Option<Difference<'f>>> {
    let path = within(folder, name)?;
    let kind = match fs::read(&path) {
        // Git may have checked the file out with Windows line endings.
        Ok(old) if old == text.as_bytes() || String::from_utf8_lossy(&old).replace("\r\n", "\n") == text => {
            return Ok(None);
        }
        Ok(old) if old.is_empty() || files::is_ours(&old, name) => DifferenceKind::Changed,
        Ok(_) => DifferenceKind::Foreign,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => DifferenceKind::Missing,
        Err(cause) => return Err(Error::io("read it", &path, cause)),
    };
    Ok(Some(Difference { path, kind, text: Some(text) }))
}

fn stale(folder: &Path, files: &Files) -> Result<Vec<Difference<'static>>> {
    let mut stale = Vec::new();
    if !folder.is_dir() {
        return Ok(stale);
    }
    // We write nothing into Cargo's build folders or hidden ones, and they can be huge.
    let is_searched = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        !entry.file_type().is_dir() || !(is_hidden || entry.path().join("CACHEDIR.TAG").exists())
    };
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_searched) {
        let entry = entry.map_err(|cause| Error::io("list it", folder, cause))?;
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        if entry.file_type().is_file()
            && files.get(&name).is_none()
            && files::is_ours(&files::head(entry.path()), &name)
        {
            stale.push(Difference { path: entry.into_path(), kind: DifferenceKind::Stale, text: None });
        }
    }
    Ok(stale)
}
