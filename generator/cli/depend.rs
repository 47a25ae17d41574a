//! The line that `add` and `generate` print, to be pasted into a program's `Cargo.toml`.

use std::env;
use std::path::{Path, PathBuf};

use super::print;
use crate::generate::{self, Summary};
use crate::{Result, dependency};

/// Prints the line for a crate in `out`, and where it goes. Only the line itself goes to standard output.
pub fn show(summary: &Summary, out: &Path) -> Result<()> {
    let gating: Vec<_> = summary.features.iter().map(String::as_str).collect();
    dependency::advice(&gating, summary.is_selection).into_iter().for_each(print::note);
    if !gating.is_empty() {
        print::note("With `--used-by src`, the crate would hold only what your code names, and need no features.");
    }
    let (manifest, out) = match way_to_package() {
        Some(way) => (way.join("Cargo.toml").display().to_string(), generate::relative(out, &way)?.into()),
        None => ("a Cargo.toml in this folder".to_owned(), out.to_owned()),
    };
    print::note(format_args!("Add this to the dependencies of {manifest}:\n"));
    print::line(summary.dependency_line(&out))
}

/// The way up from the current folder to the nearest `Cargo.toml`, since Cargo starts a dependency's path from there.
/// The search ends at the root of a repository, or of a build folder.
fn way_to_package() -> Option<PathBuf> {
    let mut way = PathBuf::from(".");
    for folder in env::current_dir().ok()?.ancestors() {
        if folder.join("Cargo.toml").is_file() {
            return Some(way);
        }
        if folder.join(".git").exists() || folder.join("CACHEDIR.TAG").exists() {
            break;
        }
        way = if way == Path::new(".") { "..".into() } else { way.join("..") };
    }
    None
}
