//! The folder of a new project, which is written whole or not at all, and over nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, ErrorKind, Result, read};

/// What is to be in it, by path.
pub struct Folder(BTreeMap<PathBuf, Entry>);

enum Entry {
    Folder,
    Copy(PathBuf),
    New(Vec<u8>),
}

impl Folder {
    /// Starts with all that is in `dir`. Which files a program reads cannot be told from it: paths are computed, and
    /// scripts read others. Only what tools keep for themselves stays behind.
    pub fn copy_of(dir: &Path, out: &Path, is_left_out: impl Fn(&str) -> bool) -> Result<Self> {
        let out = read::real_path(out).ok();
        let is_wanted = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            // `.terraform/environment` names the selected workspace, and so the state.
            let is_cache = path.parent().is_some_and(|it| it.ends_with(".terraform")) && !path.ends_with("environment");
            let is_build = || path.join("CACHEDIR.TAG").exists() || out.is_some() && read::real_path(path).ok() == out;
            !(is_cache || path.ends_with(".git") || entry.file_type().is_dir() && is_build())
        };
        let mut entries = BTreeMap::new();
        for entry in WalkDir::new(dir).min_depth(1).follow_links(true).into_iter().filter_entry(is_wanted) {
            let entry = match entry {
                Ok(entry) => entry,
                // A link that leads nowhere, or back up the tree, has nothing to copy.
                Err(cause) if cause.path().is_some_and(Path::is_symlink) => continue,
                Err(cause) => return Err(Error::io("copy it", dir, cause)),
            };
            let path = entry.path().strip_prefix(dir).unwrap_or(entry.path()).to_owned();
            if entry.file_type().is_dir() {
                entries.insert(path, Entry::Folder);
            } else if entry.file_type().is_file() && !is_left_out(&path.to_string_lossy().replace('\\', "/")) {
                entries.insert(path, Entry::Copy(entry.into_path()));
            }
        }
        Ok(Self(entries))
    }

    /// `name`, or another like it if `parent` has that already.
    pub fn free(&self, parent: &str, name: &str) -> String {
        let mut name = name.to_owned();
        while self.0.contains_key(&Path::new(parent).join(&name)) {
            name += "-rs";
        }
        name
    }

    /// Adds a file. Only a `.gitignore` may be there already, and keeps its lines.
    pub fn add(&mut self, path: String, mut content: Vec<u8>) -> Result<()> {
        if let Some(Entry::Copy(own)) = self.0.get(Path::new(&path)) {
            if !own.ends_with(".gitignore") {
                let message = "the new project needs a file of this name; move this one";
                return Err(ErrorKind::Conflict.error(message).in_file(own.display()));
            }
            content.splice(..0, format!("{}\n", read::text(own)?.trim_end()).into_bytes());
        }
        self.0.insert(path.into(), Entry::New(content));
        Ok(())
    }

    /// Writes all into `out`, and then lets `finish` write the paths `later`.
    pub fn write(&self, out: &Path, later: &[String], finish: impl FnOnce() -> Result<()>) -> Result<()> {
        let paths = self.0.keys().map(PathBuf::as_path).chain(later.iter().map(Path::new));
        let ours: BTreeSet<_> = paths.filter_map(|path| Some(out.join(path.iter().next()?))).collect();
        if let Some(taken) = ours.iter().find(|path| path.symlink_metadata().is_ok()) {
            let message = "this is in the way of the new project, and nothing is replaced; choose another `--out`";
            return Err(ErrorKind::Conflict.error(message).in_file(taken.display()));
        }
        let is_new = !out.exists();
        let written = self.0.iter().try_for_each(|(path, entry)| entry.write(&out.join(path))).and_then(|()| finish());
        if written.is_err() {
            // The first error is the one to report.
            ours.iter().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)));
            let _ = is_new.then(|| fs::remove_dir(out));
        }
        written
    }
}

impl Entry {
    fn write(&self, path: &Path) -> Result<()> {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| match self {
            Self::Folder => fs::create_dir_all(path),
            Self::Copy(original) => fs::copy(original, path).map(drop),
            Self::New(content) => fs::write(path, content),
        });
        written.map_err(|cause| Error::io("write it", path, cause))
    }
}
