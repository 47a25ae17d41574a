//! The user's files: whether git could bring them back, and changing all of them or none.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::workflow::{Staged, git};
use crate::{Error, ErrorKind, Result, read, write};

/// So many uncommitted files are named.
const SHOWN: usize = 10;

/// When source may be edited although git could not bring it back. The flags are those of `cargo fix`.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Allow {
    /// Edits the source even if there are uncommitted changes.
    #[cfg_attr(feature = "cli", arg(long))]
    pub allow_dirty: bool,
    /// Edits the source even if there are staged changes.
    #[cfg_attr(feature = "cli", arg(long))]
    pub allow_staged: bool,
    /// Edits the source even if it is not in git.
    #[cfg_attr(feature = "cli", arg(long))]
    pub allow_no_vcs: bool,
}

impl Allow {
    /// Fails if the repository around one of `folders` has uncommitted changes. Those that an upgrade itself makes do
    /// not count: to `Cargo.lock`, to generated crates, and to the files and folders of `upgraded`.
    pub fn check(self, folders: &[PathBuf], upgraded: &[PathBuf]) -> Result<()> {
        let upgraded: Vec<_> = upgraded.iter().filter_map(|path| read::real_path(path).ok()).collect();
        let is_output = |folder: &Path| write::is_generated(folder) || folder.join("CACHEDIR.TAG").exists();
        let is_upgrades = |root: &Path, path: &Path| {
            path.ends_with("Cargo.lock")
                || upgraded.iter().any(|upgraded| path.starts_with(upgraded))
                || path.ancestors().take_while(|folder| *folder != root).any(is_output)
        };
        for folder in folders {
            let folder = read::real_path(folder)?;
            let git = |arguments: &[&str]| git::ask(&folder, arguments);
            let root = git(&["rev-parse", "--show-toplevel"]).and_then(|root| match git(&["check-ignore", "."]) {
                Ok(_) => Err(Error::new("git ignores this folder")),
                Err(_) => read::real_path(root.as_ref()),
            });
            let root = match root {
                Ok(root) => root,
                Err(_) if self.allow_no_vcs => continue,
                Err(cause) => {
                    let message = format!("git could not undo the edits; to go on, pass `--allow-no-vcs`\n  {cause}");
                    return Err(ErrorKind::Conflict.error(message).in_file(folder.display()));
                }
            };
            // The branch comes first, so that no entry loses the space that it may begin with.
            let status = git(&["status", "--porcelain", "--branch", "-z", "--no-renames", "--untracked-files=all"])?;
            let is_allowed = |state: &str| self.allow_dirty || (self.allow_staged && state.ends_with("  "));
            let entries = status.split('\0').skip(1).filter_map(|entry| entry.split_at_checked(3));
            let dirty = entries.filter(|(state, path)| !is_allowed(state) && !is_upgrades(&root, &root.join(path)));
            let dirty: Vec<_> = dirty.map(|(_, path)| format!("\n  {path}")).collect();
            if !dirty.is_empty() {
                let more = if dirty.len() > SHOWN { "\n  .." } else { "" };
                return Err(ErrorKind::Conflict.error(format!(
                    "there are uncommitted changes, with which the edits would mix; commit them, or pass \
                     `--allow-dirty`{}{more}",
                    dirty[..dirty.len().min(SHOWN)].concat()
                )));
            }
        }
        Ok(())
    }
}

/// Files that have been edited. Unless they are [kept](Self::keep), dropping this puts back what they held.
#[derive(Debug, Default)]
#[must_use]
pub struct Edited(BTreeMap<PathBuf, String>);

impl Edited {
    /// Replaces the text of some files. Each comes with the text that the edits were made for, and the new one.
    pub(super) fn write(&mut self, files: &[(PathBuf, [String; 2])]) -> Result<()> {
        let mut staged = Vec::new();
        for (path, [before, after]) in files {
            if fs::read(path).ok().as_deref() != Some(before.as_bytes()) {
                let message = "it was edited while this command ran, so nothing was changed; run the command again";
                return Err(ErrorKind::Conflict.error(message).in_file(path.display()));
            }
            // Putting another file in its place would get around that.
            if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
                return Err(Error::io("edit it", path, "it is read-only"));
            }
            staged.push(Staged::new(path, after.as_bytes())?);
        }
        for (staged, (path, [before, _])) in staged.into_iter().zip(files) {
            staged.commit()?;
            self.0.entry(path.clone()).or_insert_with(|| before.clone());
        }
        Ok(())
    }

    /// Lets the edits stand, and says how many files they are in.
    pub fn keep(mut self) -> usize {
        std::mem::take(&mut self.0).len()
    }
}

impl Drop for Edited {
    fn drop(&mut self) {
        for (path, text) in &self.0 {
            // The command is failing already, and git has the text.
            let _ = Staged::new(path, text.as_bytes()).and_then(Staged::commit);
        }
    }
}
