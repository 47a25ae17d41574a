//! The report on how one state of a project differs from another.

use std::collections::BTreeSet;

use super::GENERATOR;
use super::manifest::Entry;
use super::pinned::Pinned;
use super::project::{Project, State};
use crate::Result;
use crate::diff::{self, Acceptance, Report};
use crate::usage::Usage;

const OTHER_GENERATOR: &str =
    "The earlier crates came from another release of cratewright; what that changes is in its changelog.";

impl Project<'_> {
    /// The report on every package whose pin or selection differs from that at a git revision.
    pub fn diff(&self, revision: &str, usage: Option<&Usage>) -> Result<Report> {
        let now = self.pinned()?;
        let (then, generator) = self.at_revision(revision, &now)?;
        let mut report = then.compare(&now, usage)?;
        if generator.is_some_and(|generator| generator != GENERATOR) {
            report.crates.iter_mut().for_each(|krate| krate.notes.push(OTHER_GENERATOR));
        }
        Ok(report)
    }

    /// Applies the accepted lines to a report on two schema files. It fetches nothing, so the package is the one whose
    /// key or `crate-name` fits the crate's name, or else the only one.
    pub fn accept(&self, report: &mut Report) {
        let packages = &self.manifest.packages;
        for krate in Vec::from_iter(report.crates.iter().map(|krate| krate.name.clone())) {
            let fits = |(key, entry): &(&String, &Entry)| match &entry.crate_name {
                Some(name) => *name == krate,
                None => **key == krate || krate.split_once('-').is_some_and(|(_, name)| name == key.replace('_', "-")),
            };
            if let Some((key, entry)) =
                packages.iter().find(fits).or(packages.iter().next().filter(|_| packages.len() == 1))
            {
                report.accept(key, &krate, self.acceptances(entry));
            }
        }
    }

    fn acceptances(&self, entry: &Entry) -> Vec<Acceptance> {
        let file = self.path.display().to_string();
        let lines = entry.accept.iter().cloned();
        lines.map(|it| Acceptance { file: file.clone(), line: it.line, change: it.change, reason: it.reason }).collect()
    }
}

impl State<'_> {
    /// The report on every package that differs in `next`.
    pub fn compare(&self, next: &State<'_>, usage: Option<&Usage>) -> Result<Report> {
        // By engine and name, since the key in the manifest is only a label.
        let mut pairs = pair_up(&Vec::from_iter(self.packages.values()), &Vec::from_iter(next.packages.values()));
        pairs.retain(|(old, new)| !old.zip(*new).is_some_and(|(old, new)| old.generates_as(new)));
        let pairs = Vec::from_iter(pairs.into_iter().map(|(old, new)| [old, new].map(|it| it.map(Pinned::source))));
        let report = diff::report(&pairs, [&self.sources(), &next.sources()], usage);
        let mut report = report.map_err(|error| self.blame(next.blame(error)))?;
        for (key, pinned) in &next.packages {
            report.accept(key, &pinned.source().crate_name(), next.project.acceptances(&pinned.entry));
        }
        Ok(report)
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
