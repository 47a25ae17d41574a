//! Sources that are several files: a Terraform module, custom resource definitions, or a provider's pages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use walkdir::{DirEntry, WalkDir};

use crate::{Error, Result};

/// Where a provider's repository has its pages. One that has both folders uses `docs` for something else.
pub(crate) const PAGE_FOLDERS: [&str; 2] = ["website/docs", "docs"];

/// The file that introduces a module.
pub(super) const README: &str = "README.md";

/// The files that make up a module, a set of custom resource definitions or a provider's pages.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texts {
    /// The folder, file or address that they came from, for messages.
    pub origin: String,
    /// Each text, with `\n` for line ends, by its path within the folder. A file on its own has the empty path.
    pub files: BTreeMap<String, String>,
}

impl Texts {
    /// The files below `dir` whose path within it is `wanted`. Hidden files and folders are left out.
    pub fn of_folder(dir: &Path, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        Ok(Self::load(dir, list(dir, usize::MAX, wanted)?, |_| false)?.0)
    }

    /// One file on its own.
    pub fn of_file(origin: impl ToString, text: String) -> Self {
        Self { origin: origin.to_string(), files: BTreeMap::from([(String::new(), unix_lines(text))]) }
    }

    /// What messages call one of the files.
    pub fn origin_of(&self, path: &str) -> String {
        if path.is_empty() { self.origin.clone() } else { format!("{}/{path}", self.origin.trim_end_matches('/')) }
    }

    /// A file that `is_optional` and cannot be read is left out, with a warning.
    fn load(dir: &Path, paths: Vec<String>, is_optional: impl Fn(&str) -> bool) -> Result<(Self, Vec<Error>)> {
        let texts: Vec<_> = paths.par_iter().map(|path| super::text(&dir.join(path)).map(unix_lines)).collect();
        let (mut files, mut warnings) = (BTreeMap::new(), Vec::new());
        for (path, text) in paths.into_iter().zip(texts) {
            match text {
                Ok(text) => _ = files.insert(path, text),
                Err(error) if is_optional(&path) => warnings.push(error),
                Err(error) => return Err(error),
            }
        }
        Ok((Self { origin: dir.display().to_string(), files }, warnings))
    }
}

/// What a set of files is. Lock files hold the checksum of the files that each kind takes, so that choice cannot change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Module,
    Crds,
    Pages,
}

impl Kind {
    /// What a folder is, by the names of its files.
    pub fn of_folder(dir: &Path) -> Result<Self> {
        if !list(dir, 1, is_configuration)?.is_empty() {
            Ok(Self::Module)
        } else if !list(dir, usize::MAX, is_data)?.is_empty() {
            Ok(Self::Crds)
        } else {
            let message = "this folder has neither a module's `.tf` files nor custom resource definitions";
            Err(Error::new(message).in_file(dir.display()))
        }
    }

    /// The files of this kind at `path`, and a warning for each page or README that cannot be read.
    ///
    /// What was downloaded into a folder is `confined` to it: a link in it must not bring the user's own files into a crate.
    pub fn gather(self, path: &Path, confined: Option<&Path>) -> Result<(Texts, Vec<Error>)> {
        let (dir, paths, absent) = match self {
            Self::Module => {
                let paths = list(path, 1, |file| is_configuration(file) || file == README)?;
                let paths = if paths.iter().any(|file| is_configuration(file)) { paths } else { Vec::new() };
                (path.to_owned(), paths, "this is no Terraform module: it has no `.tf` file")
            }
            Self::Crds if !path.is_dir() => {
                confine(path, confined)?;
                return Ok((Texts::of_file(path.display(), super::text(path)?), Vec::new()));
            }
            Self::Crds => (path.to_owned(), list(path, usize::MAX, is_data)?, "this folder has no YAML or JSON file"),
            Self::Pages => {
                let (dir, paths) = find_pages(path)?;
                (dir, paths, "there are no provider's pages here, nor in `website/docs` or `docs`")
            }
        };
        if paths.is_empty() {
            return Err(Error::new(absent).in_file(path.display()));
        }
        paths.iter().try_for_each(|file| confine(&dir.join(file), confined))?;
        Texts::load(&dir, paths, |file| self == Self::Pages || file == README)
    }
}

/// The package's name that a file, folder or repository suggests: `aws-vpc` for `terraform-aws-vpc-5.1.0.git`.
pub(crate) fn name_from(last_part: &str) -> String {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([-_.@]v?(\d+\.\d.*|\{version\}))?(\.(ya?ml|json|gz|tgz|tar|zip|git))*$").expect("it is valid")
    });
    let name = ENDING.replace(last_part, "").to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").trim_start_matches("terraform-").to_owned()
}

fn find_pages(root: &Path) -> Result<(PathBuf, Vec<String>)> {
    for dir in PAGE_FOLDERS.map(|folder| root.join(folder)).into_iter().filter(|dir| dir.is_dir()) {
        let paths = list(&dir, 2, is_page)?;
        if !paths.is_empty() {
            return Ok((dir, paths));
        }
    }
    Ok((root.to_owned(), list(root, 2, is_page)?))
}

/// Whether a path within the folder of pages is the provider's own page, or an item's.
fn is_page(path: &str) -> bool {
    const SECTIONS: [&str; 6] = ["r", "d", "resources", "data-sources", "ephemeral-resources", "functions"];
    let is_placed = path.split_once('/').map_or(path.starts_with("index."), |(section, _)| SECTIONS.contains(&section));
    is_placed && [".md", ".markdown", ".mdx"].iter().any(|ending| path.ends_with(ending))
}

fn is_data(file: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|ending| file.ends_with(ending))
}

pub(super) fn is_configuration(file: &str) -> bool {
    [".tf", ".tf.json", ".tofu", ".tofu.json"].iter().any(|ending| file.ends_with(ending))
}

/// The wanted paths of the files that are at most `depth` below `dir`.
fn list(dir: &Path, depth: usize, wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let is_visible = |entry: &DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let mut paths = Vec::new();
    for entry in WalkDir::new(dir).min_depth(1).max_depth(depth).into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|cause| {
            let reason = cause.io_error().map_or_else(|| cause.to_string(), ToString::to_string);
            Error::io("read it", cause.path().unwrap_or(dir), reason)
        })?;
        let path = entry.path().strip_prefix(dir).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        if !entry.file_type().is_dir() && wanted(&path) {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn confine(file: &Path, folder: Option<&Path>) -> Result<()> {
    match folder {
        Some(folder) if !super::real_path(file)?.starts_with(super::real_path(folder)?) => {
            Err(Error::new("this leads out of what was downloaded").in_file(file.display()))
        }
        _ => Ok(()),
    }
}

fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}
