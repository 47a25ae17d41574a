//! `add`: the state that a project has with one more package.

use std::collections::BTreeMap;

use super::fetch;
use super::manifest::{Entry, pages_key};
use super::pinned::{Pinned, SchemaText};
use super::place::{Place, conventional_pages};
use super::project::{Project, State, beside};
use super::source::SchemaSource;
use super::spec::{Pages, Spec, no_latest};
use crate::model::{Engine, Package};
use crate::read::{self, Kind};
use crate::{Error, Result, dependency, generate};

impl Project<'_> {
    /// The state with that package, and its crate's name. If it is there already, `only` adds to its selection.
    pub fn add(&self, spec: &Spec, only: &[String]) -> Result<(State<'_>, String)> {
        let (source, version) = self.resolve(spec)?;
        let as_pinned = || self.manifest.packages[&self.key_of(&source)?].version.clone();
        let version = match version.or_else(as_pinned) {
            None if source.needs_version() => Some(self.latest(&source)?.ok_or_else(|| no_latest(&source))?),
            version => version,
        };
        let schema = self.store().unlocked(&source, version.as_ref())?;
        // A provider is read now, since its key comes from its schema.
        let (mut pinned, mut crate_name) = (None, None);
        let key = if let SchemaSource::Files(kind, address) = &source {
            self.key_of(&source).filter(|_| spec.name.is_none()).unwrap_or_else(|| self.key_at(*kind, address, spec))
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

    /// The key of a module or of custom resources that are added. It is also their name.
    fn key_at(&self, kind: Kind, address: &str, spec: &Spec) -> String {
        let name = spec.name.clone().unwrap_or_else(|| match Place::parse(kind, address) {
            Place::Path(path) => read::name_of(&beside(self.dir(), path)),
            place => place.name(),
        });
        usual_key(if kind == Kind::Module { Engine::Terraform } else { Engine::Pulumi }, &name)
    }

    /// The key of a provider that is added, and its crate's name if that is not to be the usual one.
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

    fn key_of(&self, source: &SchemaSource) -> Option<String> {
        self.manifest.packages.iter().find(|(_, entry)| entry.source == *source).map(|(key, _)| key.clone())
    }
}

/// Both engines have a `random`, and one manifest may hold both.
fn usual_key(engine: Engine, name: &str) -> String {
    match engine {
        Engine::Pulumi => name.to_owned(),
        Engine::Terraform => format!("terraform-{name}"),
    }
}
