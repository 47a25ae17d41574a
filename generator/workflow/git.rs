//! Files as they were at a git revision.

use std::path::{Path, PathBuf};
use std::process::Command;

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
        Ok(Self { name: name.into(), commit: String::from_utf8_lossy(&commit).trim().into(), dir: dir.into() })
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
}

fn git(dir: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    tool::output(Command::new("git").current_dir(dir).args(arguments))
}
