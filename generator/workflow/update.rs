//! `update`: the state that a project has once its pins have moved.

use std::collections::BTreeMap;
use std::str::FromStr;

use semver::Version;

use super::fetch;
use super::manifest::{Manifest, pages_key};
use super::pinned::Pinned;
use super::project::{Project, State};
use super::source::SchemaSource;
use super::spec::{Spec, no_latest, split_version};
use crate::{Error, Result};

/// The pattern that selects nothing but the provider, which every crate has. No pattern at all selects everything.
const NOTHING: &str = "Provider";

/// `NAME[@VERSION]`: a package of the manifest, and where its pin is to go if not to the latest release.
#[derive(Debug, Clone)]
pub struct Request {
    /// The package's name in the manifest.
    pub key: String,
    /// The version to move to.
    pub version: Option<Version>,
    /// Another source for it. A path is relative to the current folder.
    pub source: Option<Spec>,
}

impl FromStr for Request {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, version) = split_version(text)?;
        Ok(Self { key: key.to_owned(), version, source: None })
    }
}

impl Project<'_> {
    /// The state with the requested pins moved; with no requests, all that can be. Nothing moves backwards unasked.
    ///
    /// A pattern of `only` whose items are gone from the new release is taken out of the manifest.
    pub fn update(&self, requests: &[Request]) -> Result<State<'_>> {
        let all = self.manifest.packages.keys().map(|key| Request { key: key.clone(), version: None, source: None });
        let (mut manifest, mut moved) = (self.manifest.clone(), Vec::new());
        for request in if requests.is_empty() { all.collect() } else { requests.to_vec() } {
            let key = self.named(&request.key)?;
            manifest = self.moved(&manifest, key, &request, !requests.is_empty())?;
            moved.extend([key.to_owned(), pages_key(key)]);
        }
        let mut next = self.state(manifest, None, |key, entry| {
            if !moved.iter().any(|moved| moved == key) {
                return self.store().current(entry, self.locked(key));
            }
            // A URL with no version in it has no releases to tell apart: to update it is to take what it has now.
            let schema = self.store().current(entry, self.locked(key).filter(|_| entry.source.needs_version()))?;
            Ok(self.store().made_portable(schema))
        })?;
        next.is_upgrade = true;
        self.drop_spent_patterns(&mut next)?;
        Ok(next)
    }

    /// Removes each pattern that selected something before, and no longer does. One that never did stays, as an error.
    fn drop_spent_patterns(&self, next: &mut State<'_>) -> Result<()> {
        let matches = |(key, pinned): (&String, &Pinned)| (key.clone(), pinned.source().matches());
        let now: Vec<_> = next.packages.iter().map(matches).filter(|(_, now)| now.contains(&false)).collect();
        if now.is_empty() {
            return Ok(());
        }
        let before: BTreeMap<_, _> = self.last_generated(next)?.packages.iter().map(matches).collect();
        for (key, now) in now {
            let entry = &mut next.packages.get_mut(&key).expect("the key is from these packages").entry;
            let mut is_spent = before[&key].iter().zip(now).map(|(before, now)| *before && !now);
            for pattern in entry.only.extract_if(.., |_| is_spent.next() == Some(true)) {
                let message = format!("the new release has nothing that {pattern:?} selects, so it leaves `only`");
                self.settings.warn(&self.error(&key, message));
            }
            if entry.only.is_empty() && entry.used_by().is_empty() {
                entry.only.push(NOTHING.to_owned());
            }
            next.manifest = next.manifest.with(&key, &entry.source, entry.version.as_ref(), &entry.only)?;
        }
        Ok(())
    }

    fn moved(&self, manifest: &Manifest, key: &str, request: &Request, is_explicit: bool) -> Result<Manifest> {
        let entry = &manifest.packages[key];
        let (source, given) = match &request.source {
            Some(spec) => self.resolve(spec)?,
            None => (entry.source.clone(), None),
        };
        // Another fixed file or URL is not the release that was pinned: it has to say which it is.
        let pinned = entry.version.clone().filter(|_| request.source.is_none() || source.needs_version());
        let wanted = request.version.clone().or(given);
        let version = match wanted {
            Some(version) => Some(version),
            None if !source.needs_version() => pinned,
            None => match self.latest(&source)? {
                None if is_explicit => return Err(no_latest(&source)),
                None => {
                    self.settings.warn(&no_latest(&source));
                    pinned
                }
                latest => latest.max(pinned),
            },
        };
        manifest.with(key, &source, version.as_ref(), &entry.only)
    }

    pub(super) fn latest(&self, source: &SchemaSource) -> Result<Option<Version>> {
        fetch::latest(self.settings, self.dir(), source)
    }

    /// The key that a user means by `name`.
    fn named(&self, name: &str) -> Result<&str> {
        let packages = &self.manifest.packages;
        let found = packages.get_key_value(name).or_else(|| packages.get_key_value(&format!("terraform-{name}")));
        found.map(|(key, _)| key.as_str()).ok_or_else(|| {
            let keys = Vec::from_iter(packages.keys().map(String::as_str)).join(", ");
            Error::new(format!("there is no package `{name}`; the packages are: {keys}")).in_file(self.path.display())
        })
    }
}
