//! From a pin to its schema: out of the cache if it is there, and never without checking it.

use std::path::Path;
use std::sync::Arc;

use semver::Version;

use super::cache::Cache;
use super::lock::{Checksum, Pin};
use super::manifest::Entry;
use super::source::Source;
use super::{Settings, fetch};
use crate::model::Package;
use crate::{Error, Result, plan, read};

/// A package of the manifest, with its schema.
#[derive(Clone)]
pub struct Pinned {
    pub entry: Entry,
    pub pin: Pin,
    pub package: Arc<Package>,
}

impl Pinned {
    pub fn new(entry: &Entry, schema: &SchemaText, settings: &Settings) -> Result<Self> {
        let SchemaText { pin, origin, text, .. } = schema;
        let read::Schema { mut package, warnings } = read::parse(origin, text)?;
        warnings.iter().for_each(|warning| settings.warn(warning));
        if let Some((stated, pinned)) = package.version.as_ref().zip(pin.version.as_ref()).filter(|(a, b)| a != b) {
            let message = format!("the schema says that it is version {stated}, and is pinned as {pinned}");
            settings.warn(&Error::new(message).in_file(origin));
        }
        package.version = pin.version.clone().or(package.version);
        package.plugin.source = match &pin.source {
            // The schema names the host that this machine's tool defaults to, which is not the user's choice.
            Source::Terraform(address) => Some(address.clone()),
            _ => package.plugin.source.or_else(|| pin.server.clone()),
        };
        Ok(Self { entry: entry.clone(), pin: pin.clone(), package: Arc::new(package) })
    }

    /// Whether a report on the two could say anything.
    pub fn generates_as(&self, other: &Self) -> bool {
        let (this, that) = (self.source(), other.source());
        (&self.pin, this.only, this.crate_name) == (&other.pin, that.only, that.crate_name)
    }

    pub fn source(&self) -> plan::Source<'_> {
        plan::Source { package: &self.package, only: &self.entry.only, crate_name: self.entry.crate_name.as_deref() }
    }
}

/// A schema that is not parsed yet.
#[derive(Clone)]
pub struct SchemaText {
    pub pin: Pin,
    pub origin: String,
    text: String,
    /// The pin is the source's own word, and not a lock file's.
    is_first_hand: bool,
}

impl SchemaText {
    pub fn decode(origin: String, bytes: &[u8], source: &Source, version: Option<&Version>) -> Result<Self> {
        let text = read::decode(&origin, bytes)?.into_owned();
        let pin =
            Pin { source: source.clone(), version: version.cloned(), checksum: Checksum::of(&text), server: None };
        Ok(Self { pin, origin, text, is_first_hand: true })
    }
}

/// Finds schemas for the manifest in `dir`.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub settings: &'a Settings,
    pub dir: &'a Path,
}

impl Store<'_> {
    /// The schema that an entry stands for now. A file is whatever it holds; anything else is what was locked.
    pub fn current(self, entry: &Entry, locked: Option<&Pin>) -> Result<SchemaText> {
        let locked = locked.filter(|pin| (&pin.source, &pin.version) == (&entry.source, &entry.version));
        match (locked, &entry.source) {
            (Some(pin), Source::Path(_)) => self.fetch(&pin.source, pin.version.as_ref(), Some(&pin.checksum)),
            (Some(pin), _) => self.exactly(pin),
            (None, source) => self.unlocked(source, entry.version.as_ref()),
        }
    }

    /// The schema with the pin's checksum.
    pub fn exactly(self, pin: &Pin) -> Result<SchemaText> {
        if let Some(schema) = self.cached(pin) {
            return Ok(schema);
        }
        let fetched = self.fetch(&pin.source, pin.version.as_ref(), None)?;
        if fetched.pin.checksum != pin.checksum {
            let message = format!(
                "the schema's checksum is {}, but the lock file has {}. If you trust the new contents, delete the \
                 package from the lock file and run `cratewright codegen`",
                fetched.pin.checksum, pin.checksum
            );
            return Err(Error::new(message).in_file(fetched.origin));
        }
        Ok(SchemaText { is_first_hand: fetched.pin == *pin, pin: pin.clone(), ..fetched })
    }

    /// A schema that no lock file knows. A release that was fetched before is not fetched again.
    pub fn unlocked(self, source: &Source, version: Option<&Version>) -> Result<SchemaText> {
        let cached = self.known(source, version).and_then(|pin| self.cached(&pin));
        cached.map_or_else(|| self.fetch(source, version, None), Ok)
    }

    /// What a release turned out to be, if it was ever fetched on this machine.
    pub fn known(self, source: &Source, version: Option<&Version>) -> Option<Pin> {
        source.has_releases().then(|| self.cache().release(&self.release(source, version))).flatten()
    }

    fn cached(self, pin: &Pin) -> Option<SchemaText> {
        let text = self.cache().schema(&pin.checksum)?;
        Some(SchemaText {
            pin: pin.clone(),
            origin: self.origin(&pin.source, pin.version.as_ref()),
            text,
            is_first_hand: false,
        })
    }

    /// Asks the source, and keeps the answer unless it is the `familiar` one. A file is kept too, so that `update` has
    /// something to compare with once it is overwritten.
    fn fetch(self, source: &Source, version: Option<&Version>, familiar: Option<&Checksum>) -> Result<SchemaText> {
        let fetched = fetch::schema(self.settings, self.dir, source, version)?;
        let mut schema = SchemaText::decode(self.origin(source, version), &fetched.bytes, source, version)?;
        schema.pin.server = fetched.server;
        if familiar != Some(&schema.pin.checksum)
            && let Err(error) = self.cache().keep_schema(&schema.pin.checksum, &fetched.bytes)
        {
            self.settings.warn(&error);
        }
        Ok(schema)
    }

    /// Remembers which schema a release is, now that it has proved to be one. Other projects rely on this, so what one
    /// project's lock file says is not enough.
    pub fn remember(self, SchemaText { pin, is_first_hand, .. }: &SchemaText) {
        let release = self.release(&pin.source, pin.version.as_ref());
        if pin.source.has_releases() && *is_first_hand {
            // Keeping the schema has warned already if the cache cannot be written.
            let _ = self.cache().keep_release(&release, pin);
        }
    }

    fn cache(&self) -> Cache<'_> {
        Cache(&self.settings.cache_dir)
    }

    /// Two registries may have different things under one name.
    fn release(self, source: &Source, version: Option<&Version>) -> String {
        format!("{} {}", self.settings.pulumi_api, source.at(version))
    }

    fn origin(self, source: &Source, version: Option<&Version>) -> String {
        match source {
            Source::Path(_) => self.dir.join(source.at(version)).display().to_string(),
            _ => fetch::public(&source.at(version)).to_owned(),
        }
    }
}
