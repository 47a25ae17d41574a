//! `add` and `update`: the state that a project is to have next.

use std::collections::BTreeMap;
use std::str::FromStr;

use semver::Version;

use super::fetch;
use super::manifest::{Entry, Manifest, pages_key};
use super::pinned::{Pinned, SchemaText};
use super::place::{Place, conventional_pages};
use super::project::{Project, State, beside};
use super::source::SchemaSource;
use super::spec::{Pages, Spec, no_latest, split_version};
use crate::model::{Engine, Package};
use crate::read::{self, Kind};
use crate::{Error, Result, dependency, generate};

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
    /// The state with that package, and its crate's name. If it is there already, `only` adds to its selection.
    pub fn add(&self, spec: &Spec, only: &[String]) -> Result<(State<'_>, String)> {
        let (source, version) = self.resolve(spec)?;
        let pinned = || self.manifest.packages[&self.key_of(&source)?].version.clone();
        let version = match version.or_else(pinned) {
            None if source.needs_version() => Some(self.latest(&source)?.ok_or_else(|| no_latest(&source))?),
            version => version,
        };
        let schema = self.store().unlocked(&source, version.as_ref())?;
        let (mut pinned, mut crate_name) = (None, None);
        let key = if let SchemaSource::Files(kind, address) = &source {
            let name = spec.name.clone().unwrap_or_else(|| match Place::parse(*kind, address) {
                Place::Path(path) => read::name_of(&beside(self.dir(), path)),
                place => place.name(),
            });
            let usual = usual_key(if *kind == Kind::Module { Engine::Terraform } else { Engine::Pulumi }, &name);
            self.key_of(&source).filter(|_| spec.name.is_none()).unwrap_or(usual)
        } else if spec.name.is_some() {
            return Err(Error::new("a provider's schema has a name of its own, so it takes no `--name`"));
        } else {
            let package = &pinned.insert(Pinned::new(&Entry::of(&source), &schema, self.store(), None)?).package;
            let key;
            (key, crate_name) = self.key_of(&source).map_or_else(|| self.names_for(package), |key| Ok((key, None)))?;
            key
        };
        let mut selection = Vec::new();
        if let Some(entry) = self.manifest.packages.get(&key) {
            if (&entry.source, &entry.version) != (&source, &version) {
                let pin = fetch::public(&entry.source.at(entry.version.as_ref()));
                let or_name = if pinned.is_none() { ", and `--name` adds another beside it" } else { "" };
                let message = format!("this is pinned at {pin}; `cratewright update {key}` moves it{or_name}");
                return Err(self.error(&key, message));
            }
            selection.clone_from(&entry.only);
        }
        selection.extend(only.iter().filter(|pattern| !selection.contains(pattern)).cloned().collect::<Vec<_>>());

        let mut manifest = self.manifest.with(&key, &source, version.as_ref(), &selection)?;
        if let Some(name) = crate_name {
            manifest = manifest.with_key(&key, "crate-name", name.into())?;
        }
        let mut folders = manifest.packages[&key].used_by().to_vec();
        for folder in &spec.used_by {
            let folder = generate::relative(folder, self.dir())?;
            if !folders.contains(&folder) {
                folders.push(folder);
                manifest = manifest.with_key(&key, "used-by", folders.iter().collect())?;
            }
        }
        let is_new = !self.manifest.packages.contains_key(&key);
        let mut fetched = BTreeMap::from_iter(is_new.then(|| (key.clone(), schema)));
        let address = match (&spec.pages, &source) {
            (Pages::At(address), _) => Some(self.anchored(Kind::Pages, address)?),
            (Pages::Conventional, SchemaSource::Terraform(provider)) if is_new => conventional_pages(provider),
            _ => None,
        };
        if let Some(address) = address {
            let provider = pinned.as_mut().filter(|pinned| pinned.package.engine == Engine::Terraform);
            let provider = provider.ok_or_else(|| Error::new("only a Terraform provider takes `--pages`"))?;
            // The manifest names the pages only if the crate has them, so no other machine's crate can differ.
            if let Some(pages) = self.take_pages(&key, &manifest.packages[&key].pages_at(&address), provider) {
                manifest = manifest.with_key(&key, "pages", address.into())?;
                fetched.insert(pages_key(&key), pages);
            }
        }
        let known = BTreeMap::from_iter(pinned.map(|pinned| (key.clone(), pinned)));
        let state = self.state(manifest, Some(&known), |key, entry| {
            fetched.get(key).cloned().map_or_else(|| self.store().current(entry, self.locked(key)), Ok)
        })?;
        let name = state.packages[&key].source().crate_name();
        Ok((state, name))
    }

    /// Gives a provider these pages, or warns that they cannot be had.
    fn take_pages(&self, key: &str, pages: &Entry, provider: &mut Pinned) -> Option<SchemaText> {
        let taken = self.store().current(pages, self.locked(&pages_key(key))).and_then(|text| {
            *provider = provider.clone().with_pages(&text, self.settings)?;
            Ok(text)
        });
        let warn = |mut error: Error| {
            error.message +=
                "\nThe crate does without these pages. Run `add` again with `--pages` and their repository or folder.";
            self.settings.warn(&error);
        };
        taken.map_err(warn).ok()
    }

    /// The key of a package that is added, and its crate's name if that is not to be the usual one.
    fn names_for(&self, package: &Package) -> Result<(String, Option<String>)> {
        let key = usual_key(package.engine, &package.name);
        if let Some(entry) = self.manifest.packages.get(&key).filter(|it| !matches!(it.source, SchemaSource::Files(..)))
        {
            let namesake = Pinned::new(entry, &self.store().current(entry, self.locked(&key))?, self.store(), None)?;
            if namesake.package.namespace() != package.namespace() {
                return Ok((format!("{}-{key}", package.namespace()), Some(dependency::namespaced_name(package))));
            }
        }
        Ok((key, None))
    }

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

    fn latest(&self, source: &SchemaSource) -> Result<Option<Version>> {
        fetch::latest(self.settings, self.dir(), source)
    }

    fn key_of(&self, source: &SchemaSource) -> Option<String> {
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
fn usual_key(engine: Engine, name: &str) -> String {
    match engine {
        Engine::Pulumi => name.to_owned(),
        Engine::Terraform => format!("terraform-{name}"),
    }
}
