//! Carries out a list of differences: all of them, or none.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Difference, DifferenceKind};
use crate::{Error, Result};

/// Holds new files until all are written, and old ones until all are replaced. A killed run leaves it for the next.
const STAGING: &str = ".cratewright-staging";

/// Waits until no other run writes to `out`, and keeps others out until the result is dropped.
pub fn lock(out: &Path) -> Result<File> {
    // Only Unix can lock the folder itself.
    let file = if cfg!(unix) { File::open(out) } else { File::create(out.join(".cratewright-lock")) };
    file.and_then(|file| file.lock().map(|()| file)).map_err(|cause| Error::io("lock the output folder", out, cause))
}

/// Makes the changes and then runs `last_step`. If either fails, the changes are undone.
pub fn apply(out: &Path, differences: &[Difference<'_>], last_step: impl FnOnce() -> Result<()>) -> Result<()> {
    let staging = out.join(STAGING);
    let _ = fs::remove_dir_all(&staging);
    if differences.is_empty() {
        return last_step();
    }
    fs::create_dir(&staging).map_err(|cause| Error::io("write to the output folder", out, cause))?;
    let mut moves = Moves::default();
    let result =
        stage(&staging, differences).and_then(|()| moves.swap(&staging, differences)).and_then(|()| last_step());
    if result.is_err() {
        moves.undo();
    }
    let _ = fs::remove_dir_all(&staging);
    let vacated = if result.is_ok() { DifferenceKind::Stale } else { DifferenceKind::Missing };
    for difference in differences.iter().filter(|difference| difference.kind == vacated) {
        // This stops at the first folder that still holds something.
        let _ = difference.path.ancestors().skip(1).take_while(|folder| *folder != out).try_for_each(fs::remove_dir);
    }
    result
}

fn stage(staging: &Path, differences: &[Difference<'_>]) -> Result<()> {
    differences.par_iter().enumerate().try_for_each(|(index, difference)| {
        let written = difference.text.map_or(Ok(()), |text| fs::write(staging.join(format!("{index}.new")), text));
        written.map_err(|cause| Error::io("write it", &difference.path, cause))
    })
}

/// The renames made so far.
#[derive(Default)]
struct Moves(Vec<(PathBuf, PathBuf)>);

impl Moves {
    fn swap(&mut self, staging: &Path, differences: &[Difference<'_>]) -> Result<()> {
        // Stale files leave first: where case is ignored, one may have the name of a new file.
        // They go in reverse, so that a folder's first file, which says whose it is, is there as long as any other.
        for (index, old) in differences.iter().enumerate().rev().filter(|(_, old)| old.kind == DifferenceKind::Stale) {
            self.set_aside(&old.path, staging, index)?;
        }
        let mut folders = HashSet::new();
        for (index, new) in differences.iter().enumerate().filter(|(_, new)| new.text.is_some()) {
            // Only now, so that a run that is killed leaves crates that Cargo can still read.
            if new.kind == DifferenceKind::Changed {
                self.set_aside(&new.path, staging, index)?;
            }
            let moved = new.path.parent().filter(|folder| folders.insert(*folder)).map_or(Ok(()), fs::create_dir_all);
            let moved = moved.and_then(|()| self.rename(staging.join(format!("{index}.new")), new.path.clone()));
            moved.map_err(|cause| Error::io("write it", &new.path, cause))?;
        }
        Ok(())
    }

    fn set_aside(&mut self, path: &Path, staging: &Path, index: usize) -> Result<()> {
        let moved = self.rename(path.to_owned(), staging.join(format!("{index}.old")));
        moved.map_err(|cause| Error::io("replace it", path, cause))
    }

    fn rename(&mut self, from: PathBuf, to: PathBuf) -> io::Result<()> {
        fs::rename(&from, &to)?;
        self.0.push((from, to));
        Ok(())
    }

    fn undo(self) {
        for (from, to) in self.0.into_iter().rev() {
            let _ = fs::rename(to, from);
        }
    }
}
