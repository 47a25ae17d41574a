//! A manifest on disk with its lock file, and the schemas that they stand for.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use rayon::prelude::*;

use super::cache::Cache;
use super::lock::{Lock, Pin};
use super::manifest::{Entry, Manifest};
use super::pinned::{Pinned, SchemaText, Store};
use super::{Settings, stored};
use crate::plan::{Plan, Source};
use crate::{Error, Result, read};

/// The usual name of the manifest.
pub const MANIFEST: &str = "cratewright.toml";

/// A manifest and its lock file. While it is open, other runs on the same manifest wait.
pub struct Project<'s> {
    pub(super) path: PathBuf,
    pub(super) manifest: Manifest,
    pub(super) lock: Option<Lock>,
    pub(super) settings: &'s Settings,
    _turn: Option<fs::File>,
}

/// A manifest with the schema of each of its packages. It may be the project's own, an earlier one or the next one.
pub struct State<'p> {
    pub(super) project: &'p Project<'p>,
    pub(super) manifest: Manifest,
    pub(super) packages: BTreeMap<String, Pinned>,
}

impl<'s> Project<'s> {
    /// The manifest in `dir` or its `schema` folder, or else the same further up within the repository.
    pub fn find(dir: &Path) -> Option<PathBuf> {
        let absolute = path::absolute(dir).ok()?;
        let mut way = if dir == Path::new(".") { PathBuf::new() } else { dir.to_owned() };
        for folder in absolute.ancestors() {
            let found = [way.join(MANIFEST), way.join("schema").join(MANIFEST)].into_iter().find(|path| path.is_file());
            if found.is_some() || folder.join(".git").exists() {
                return found;
            }
            way.push("..");
        }
        None
    }

    pub fn open(path: &Path, settings: &'s Settings) -> Result<Self> {
        Self::load(path, settings, |path| Manifest::parse(&path.display().to_string(), &read::text(path)?))
    }

    /// Like [`Self::open`], but a manifest that is not there counts as an empty one.
    pub fn open_or_new(path: &Path, settings: &'s Settings) -> Result<Self> {
        Self::load(path, settings, |path| match path.exists() {
            true => Manifest::parse(&path.display().to_string(), &read::text(path)?),
            false => Ok(Manifest::empty()),
        })
    }

    fn load(path: &Path, settings: &'s Settings, manifest: impl FnOnce(&Path) -> Result<Manifest>) -> Result<Self> {
        let folder = fs::canonicalize(path.with_file_name(".")).ok();
        let turn = folder.and_then(|folder| Cache(&settings.cache_dir).exclude_others(&folder));
        let mut project = Self { path: path.to_owned(), manifest: manifest(path)?, lock: None, settings, _turn: turn };
        let lock = project.lock_path();
        if lock.exists() {
            project.lock = Some(stored::parse(&lock.display().to_string(), &read::text(&lock)?)?);
        }
        Ok(project)
    }

    /// The folder that the manifest's paths start from.
    pub(super) fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn lock_path(&self) -> PathBuf {
        self.path.with_extension("lock")
    }

    pub(super) fn locked(&self, key: &str) -> Option<&Pin> {
        self.lock.as_ref()?.packages.get(key)
    }

    pub(super) fn store(&self) -> Store<'_> {
        Store { settings: self.settings, dir: self.dir() }
    }

    /// The schemas that the manifest stands for, fetched if need be.
    pub fn pinned(&self) -> Result<State<'_>> {
        self.state(self.manifest.clone(), None, |key, entry| self.store().current(entry, self.locked(key)))
    }

    /// Reads the schema of each package side by side, except those that `known` has already.
    pub(super) fn state(
        &self,
        manifest: Manifest,
        known: Option<&BTreeMap<String, Pinned>>,
        obtain: impl Fn(&str, &Entry) -> Result<SchemaText> + Sync,
    ) -> Result<State<'_>> {
        // One at a time, so that their progress can be shown.
        let texts = manifest.packages.iter().map(|(key, entry)| Ok((key, entry, obtain(key, entry)?)));
        let parse = |(key, entry, schema): (&String, &Entry, SchemaText)| {
            let known = known.and_then(|known| known.get(key)).filter(|known| known.pin == schema.pin);
            let pinned = match known {
                Some(known) => Pinned { entry: entry.clone(), ..known.clone() },
                None => Pinned::new(entry, &schema, self.settings)?,
            };
            self.store().remember(&pinned.pin);
            Ok((key.clone(), pinned))
        };
        let parsed: Vec<_> = texts.collect::<Result<Vec<_>>>()?.into_par_iter().map(parse).collect();
        Ok(State { project: self, packages: parsed.into_iter().collect::<Result<_>>()?, manifest })
    }

    /// A problem with one package of the manifest.
    pub(super) fn error(&self, key: &str, message: impl std::fmt::Display) -> Error {
        Error::new(message).in_file(self.path.display()).at(format!("packages.{key}"))
    }
}

impl State<'_> {
    /// The plan of each package.
    pub fn plans(&self) -> Result<Vec<Plan<'_>>> {
        let sources = self.sources();
        sources.iter().map(|source| Plan::new(*source, &sources)).collect()
    }

    pub(super) fn sources(&self) -> Vec<Source<'_>> {
        self.packages.values().map(Pinned::source).collect()
    }
}
