//! What the host remembers of a program's earlier builds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

const FILE: &str = "history.json";

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// The manifests of the packages that are compiled apart from every other build.
    pub isolated: BTreeSet<PathBuf>,
    /// When they last had to be compiled from nothing.
    pub restarted: Option<SystemTime>,
    /// The manifests of all packages in the last build that are named by their path.
    local: BTreeSet<PathBuf>,
    /// A hash of each of their source files.
    sources: BTreeMap<PathBuf, Option<u64>>,
    built: Option<SystemTime>,
}

impl History {
    /// Reads the history in `dir`, and has the project's packages compiled again if Cargo would miss a change. It goes by
    /// file times, and a file from `mv`, `cp -p` or an archive can be older than the build of the one that it replaces.
    pub fn read(dir: &Path) -> Self {
        let text = fs::read(dir.join(FILE)).unwrap_or_default();
        let mut history: Self = serde_json::from_slice(&text).unwrap_or_default();
        let looks_old =
            |file: &Path| file.metadata().and_then(|it| it.modified()).is_ok_and(|at| Some(at) <= history.built);
        if history.sources.iter().any(|(file, before)| looks_old(file) && hash_of_file(file) != *before) {
            history.restarted = Some(SystemTime::now());
            history.isolated.append(&mut history.local);
        }
        history
    }

    /// Notes a build that has succeeded. Cargo lists the source files beside the executable, as a rule for `make`.
    pub fn note_build(&mut self, executable: &Path, local: BTreeSet<PathBuf>) {
        let rule = fs::read_to_string(executable.with_extension("d")).unwrap_or_default().replace("\\ ", "\0");
        let files = rule.split_whitespace().skip(1).map(|file| PathBuf::from(file.replace('\0', " ")));
        self.sources = files.map(|file| (file.clone(), hash_of_file(&file))).collect();
        (self.local, self.built) = (local, Some(SystemTime::now()));
    }

    /// Replaces the file in one step, since another stack of the project may be reading it.
    pub fn save(&self, dir: &Path) -> Result<()> {
        let save = || {
            fs::create_dir_all(dir)?;
            let draft = tempfile::NamedTempFile::new_in(dir)?;
            fs::write(&draft, serde_json::to_vec(self)?)?;
            draft.persist(dir.join(FILE)).map(drop).map_err(|failure| failure.error)
        };
        save().with_context(|| format!("cannot write {}", dir.join(FILE).display()))
    }
}

fn hash_of_file(file: &Path) -> Option<u64> {
    fs::read(file).ok().map(hash)
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
