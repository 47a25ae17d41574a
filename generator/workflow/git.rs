//! Files as they were at a git revision, in the user's repository or in another.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use semver::Version;
use tempfile::TempDir;

use super::fetch::scratch;
use super::source::VERSION_PLACEHOLDER;
use super::tool;
use crate::{Error, Result};

/// A commit of the repository around a folder.
pub struct Revision {
    /// As the user spelled it.
    pub name: String,
    commit: String,
    dir: PathBuf,
}

impl Revision {
    pub fn find(dir: &Path, name: &str) -> Result<Self> {
        git(dir, &["rev-parse", "--git-dir"])?;
        let commit = git(dir, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
            .map_err(|_| {
                Error::new(format!("git knows no revision `{name}` here; in a shallow clone, fetch it first"))
            })?;
        Ok(Self { name: name.into(), commit: line(commit), dir: dir.into() })
    }

    /// The file at `path`, which is relative to the folder; `None` if the commit does not have it.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let object = format!("{}:./{path}", self.commit);
        if git(&self.dir, &["rev-parse", "--verify", "--quiet", &object]).is_err() {
            return Ok(None);
        }
        // With the filters of a checkout, so that a schema in Git LFS is a schema and not a pointer.
        git(&self.dir, &["cat-file", "--filters", &object]).map(Some)
    }

    /// Copies the file or folder at `path` to `copy`, whose parent is a scratch folder. `false` if the commit lacks it.
    pub fn copy(&self, path: &str, copy: &Path) -> Result<bool> {
        let object = format!("{}:./{path}", self.commit);
        let unwritable = |cause| Error::io("write it", copy, cause);
        if !git(&self.dir, &["cat-file", "-t", &object]).is_ok_and(|kind| kind.starts_with(b"tree")) {
            return Ok(self.read(path)?.map(|bytes| fs::write(copy, bytes)).transpose().map_err(unwritable)?.is_some());
        }
        let tree = ask(&self.dir, &["rev-parse", &object])?;
        fs::create_dir(copy).map_err(unwritable)?;
        let mut command = Command::new("git");
        command.current_dir(&self.dir).env("GIT_INDEX_FILE", copy.with_extension("index")).arg("--work-tree").arg(copy);
        tool::output(command.args([
            "read-tree",
            "--no-sparse-checkout",
            "--no-recurse-submodules",
            "--reset",
            "-u",
            &tree,
        ]))
        .map(|_| true)
    }
}

/// Another repository, reached with the user's own credentials and mirrors through an empty one of ours.
pub struct Remote(TempDir);

/// The names of a repository's tags.
pub struct Tags(Vec<String>);

impl Remote {
    pub fn new(url: &str) -> Result<Self> {
        let remote = Self(scratch()?);
        remote.git(&["init", "--quiet", "--template="])?;
        // Later commands do not hold the address, so no message quotes a password in it.
        remote.git(&["remote", "add", "--", "origin", url])?;
        Ok(remote)
    }

    pub fn tags(&self) -> Result<Tags> {
        let listed = line(self.git(&["ls-remote", "--tags", "--refs", "origin"])?);
        Ok(Tags(listed.lines().filter_map(|line| Some(line.split_once("refs/tags/")?.1.to_owned())).collect()))
    }

    /// The folder with the files at a tag, branch or commit. If `folders` are given, no other is downloaded.
    pub fn check_out(&self, reference: &str, folders: &[&str]) -> Result<&Path> {
        let filter = if folders.is_empty() { "--no-filter" } else { "--filter=blob:none" };
        self.git(&["fetch", "--quiet", "--depth=1", "--no-tags", filter, "--", "origin", reference])?;
        if !folders.is_empty() {
            self.git(&[&["sparse-checkout", "set", "--cone"], folders].concat())?;
        }
        self.git(&["checkout", "--quiet", "FETCH_HEAD"])?;
        Ok(self.0.path())
    }

    fn git(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        tool::output(tool::in_scratch("git", self.0.path()).args(arguments))
    }
}

impl Tags {
    /// Each version for which there is a tag of the form `pattern`.
    pub fn releases(&self, pattern: &str) -> Vec<Version> {
        let Some((before, after)) = pattern.split_once(VERSION_PLACEHOLDER) else { return Vec::new() };
        self.0.iter().filter_map(|tag| tag.strip_prefix(before)?.strip_suffix(after)?.parse().ok()).collect()
    }
}

/// What git prints for a question about the repository around `dir`.
pub fn ask(dir: &Path, arguments: &[&str]) -> Result<String> {
    git(dir, arguments).map(line)
}

fn line(printed: Vec<u8>) -> String {
    String::from_utf8_lossy(&printed).trim().to_owned()
}

fn git(dir: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    tool::output(Command::new("git").current_dir(dir).args(arguments))
}
