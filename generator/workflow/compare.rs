//! The report on how one state of a project differs from another.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::git::Revision;
use super::history::committed;
use super::lock::{Lock, Pin};
use super::manifest::{Entry, Manifest};
use super::pinned::{Pinned, SchemaText};
use super::project::{Project, State};
use super::source::SchemaSource;
use super::{GENERATOR, stored};
use crate::diff::{self, Report};
use crate::plan::Plan;
use crate::usage::Usage;
use crate::{Result, read};

const OTHER_GENERATOR: &str =
    "The earlier crates came from another release of cratewright; what that changes is in its changelog.";

impl Project<'_> {
    /// The report on every package whose pin or selection differs from that at a git revision.
    pub fn diff(&self, revision: &str, usage: Option<&Usage>) -> Result<Report> {
        let revision = Revision::find(self.dir(), revision)?;
        let manifest = stored_at(&revision, &self.path, Manifest::parse)?.unwrap_or_else(Manifest::empty);
        let lock: Option<Lock> = stored_at(&revision, &self.lock_path(), stored::parse)?;
        let now = self.pinned()?;
        let then = self.state(manifest, Some(&now.packages), |key, entry| {
            self.schema_at(&revision, entry, lock.as_ref().and_then(|lock| lock.packages.get(key)))
        })?;
        let mut report = then.compare(&now, usage)?;
        if lock.is_some_and(|lock| lock.generator != GENERATOR) {
            report.crates.iter_mut().for_each(|krate| krate.notes.push(OTHER_GENERATOR));
        }
        Ok(report)
    }

    fn schema_at(&self, revision: &Revision, entry: &Entry, locked: Option<&Pin>) -> Result<SchemaText> {
        let SchemaSource::Path(_) = entry.source else { return self.store().current(entry, locked) };
        match (committed(revision, &entry.source, entry.version.as_ref())?, locked) {
            (Some(schema), _) => Ok(schema),
            // The file is kept outside the repository.
            (None, Some(pin)) => self.store().exactly(pin),
            (None, None) => self.store().current(entry, None),
        }
    }
}

/// The manifest or the lock file at a revision, if it was there.
fn stored_at<T>(revision: &Revision, path: &Path, parse: impl Fn(&str, &str) -> Result<T>) -> Result<Option<T>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let origin = format!("{name} at {}", revision.name);
    revision.read(&name)?.map(|bytes| parse(&origin, &read::decode(&origin, &bytes)?)).transpose()
}

impl State<'_> {
    /// The report on every package that differs in `next`.
    pub fn compare(&self, next: &State<'_>, usage: Option<&Usage>) -> Result<Report> {
        let (old_sources, new_sources) = (self.sources(), next.sources());
        // By engine and name, since the key in the manifest is only a label.
        let pairs = pair_up(&Vec::from_iter(self.packages.values()), &Vec::from_iter(next.packages.values()));
        let compare = |pair| match pair {
            (Some::<&Pinned>(old), Some::<&Pinned>(new)) => {
                diff::between([old.source(), new.source()], [&old_sources, &new_sources], usage)
            }
            (Some(old), None) => Ok(diff::removed(&Plan::new(old.source(), &old_sources)?, usage)),
            (None, new) => {
                Ok(diff::added(&Plan::new(new.expect("a pair has an old or a new package").source(), &new_sources)?))
            }
        };
        let differs = |pair: &(Option<&Pinned>, Option<&Pinned>)| match pair {
            (Some(old), Some(new)) => !old.generates_as(new),
            _ => true,
        };
        let crates = pairs.into_par_iter().filter(differs).map(compare).collect::<Result<_>>();
        let crates = crates.map_err(|error| self.blame(next.blame(error)))?;
        Ok(Report { crates, scanned: usage.is_some(), ..Report::default() })
    }
}

/// Old packages with the new ones that have the same crate, or else the same name.
fn pair_up<'p>(old: &[&'p Pinned], new: &[&'p Pinned]) -> Vec<(Option<&'p Pinned>, Option<&'p Pinned>)> {
    let crate_of = |pinned: &Pinned| pinned.source().crate_name();
    let kept: BTreeSet<_> = old.iter().map(|old| crate_of(old)).collect();
    let mut rest = new.to_vec();
    let mut pairs = Vec::new();
    for &old in old {
        let renamed = |new: &&Pinned| {
            (new.package.engine, &new.package.name) == (old.package.engine, &old.package.name)
                && !kept.contains(&crate_of(new))
        };
        let heir = rest.iter().position(|new| crate_of(new) == crate_of(old)).or_else(|| rest.iter().position(renamed));
        pairs.push((Some(old), heir.map(|heir| rest.remove(heir))));
    }
    pairs.extend(rest.into_iter().map(|new| (None, Some(new))));
    pairs
}
