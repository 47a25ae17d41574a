//! `add` and `update`: the state that a project is to have next.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use semver::Version;

use super::fetch;
use super::manifest::{Entry, Manifest};
use super::pinned::Pinned;
use super::project::{Project, State};
use super::source::{Source, Spec, split_version};
use crate::model::{Engine, Package};
use crate::{Error, Result, generate};

/// `NAME[@VERSION]`: a package of the manifest, and where its pin is to go if not to the latest release.
#[derive(Debug, Clone)]
pub struct Request {
    pub key: String,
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
    /// The state with that package, and its crate's name. If it is there already, `only` adds to its selection.
    pub fn add(&self, spec: &Spec, only: &[String]) -> Result<(State<'_>, String)> {
        let (source, version) = self.to_add(spec)?;
        let schema = self.store().unlocked(&source, version.as_ref())?;
        let pinned = Pinned::new(&Entry::of(&source), &schema, self.settings)?;
        let key = self.key_of(&source).unwrap_or_else(|| usual_key(&pinned.package));
        let mut selection = Vec::new();
        if let Some(entry) = self.manifest.packages.get(&key) {
            if (&entry.source, &entry.version) != (&source, &version) {
                let pin = entry.source.at(entry.version.as_ref());
                return Err(self.error(&key, format!("this is pinned at {pin}; `cratewright update {key}` moves it")));
            }
            selection.clone_from(&entry.only);
        }
        selection.extend(only.iter().filter(|pattern| !selection.contains(pattern)).cloned().collect::<Vec<_>>());

        let manifest = self.manifest.with(&key, &source, version.as_ref(), &selection)?;
        let is_new = !self.manifest.packages.contains_key(&key);
        let state = self.state(manifest, Some(&BTreeMap::from([(key.clone(), pinned)])), |other, entry| {
            if is_new && other == key { Ok(schema.clone()) } else { self.store().current(entry, self.locked(other)) }
        })?;
        let name = state.packages[&key].source().crate_name();
        Ok((state, name))
    }

    /// The source and version that a spec stands for in this manifest.
    fn to_add(&self, spec: &Spec) -> Result<(Source, Option<Version>)> {
        let mut source = self.relocated(&spec.source)?;
        if let Source::Registry(name) = &source
            && !name.contains('/')
        {
            source = match self.manifest.packages.get(name) {
                Some(Entry { source: known @ Source::Registry(_), .. }) => known.clone(),
                _ if self.store().known(&source, spec.version.as_ref()).is_some() => source.clone(),
                _ => Source::Registry(fetch::locate(self.settings, name).map_err(|error| error.in_file(&source))?),
            };
        }
        let pinned = || self.manifest.packages[&self.key_of(&source)?].version.clone();
        let version = match spec.version.clone().or_else(pinned) {
            None if source.needs_version() => Some(self.latest(&source)?.ok_or_else(|| no_latest(&source))?),
            version => version,
        };
        Ok((source, version))
    }

    /// The state with the requested pins moved; with no requests, all that can be. Nothing moves backwards unasked.
    pub fn update(&self, requests: &[Request]) -> Result<State<'_>> {
        let all = self.manifest.packages.keys().map(|key| Request { key: key.clone(), version: None, source: None });
        let (mut manifest, mut moved) = (self.manifest.clone(), Vec::new());
        for request in if requests.is_empty() { all.collect() } else { requests.to_vec() } {
            let key = self.named(&request.key)?;
            manifest = self.moved(&manifest, key, &request, !requests.is_empty())?;
            moved.push(key);
        }
        self.state(manifest, None, |key, entry| {
            // A URL with no version in it has no releases to tell apart: to update it is to take what it has now.
            let locked = self.locked(key).filter(|_| entry.source.needs_version() || !moved.contains(&key));
            self.store().current(entry, locked)
        })
    }

    fn moved(&self, manifest: &Manifest, key: &str, request: &Request, is_explicit: bool) -> Result<Manifest> {
        let entry = &manifest.packages[key];
        let (source, pinned) = match &request.source {
            // One fixed file or URL is not the release that was pinned: it has to say which it is.
            Some(spec) => {
                (self.relocated(&spec.source)?, entry.version.clone().filter(|_| spec.source.needs_version()))
            }
            None => (entry.source.clone(), entry.version.clone()),
        };
        let wanted = request.version.clone().or_else(|| request.source.as_ref()?.version.clone());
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

    fn latest(&self, source: &Source) -> Result<Option<Version>> {
        fetch::latest(self.settings, self.dir(), source)
    }

    /// The source as the manifest spells it, which for a relative path is from the manifest's folder.
    fn relocated(&self, source: &Source) -> Result<Source> {
        Ok(match source {
            Source::Path(path) if Path::new(path).is_relative() => {
                Source::Path(generate::relative(path.as_ref(), &self.dir().join("."))?)
            }
            other => other.clone(),
        })
    }

    fn key_of(&self, source: &Source) -> Option<String> {
        self.manifest.packages.iter().find(|(_, entry)| entry.source == *source).map(|(key, _)| key.clone())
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

/// Both engines have a `random`, and one manifest may hold both.
fn usual_key(package: &Package) -> String {
    match package.engine {
        Engine::Pulumi => package.name.clone(),
        Engine::Terraform => format!("terraform-{}", package.name),
    }
}

fn no_latest(source: &Source) -> Error {
    Error::new("this source does not say what its latest version is; give one, as in NAME@1.2.3").in_file(source)
}
