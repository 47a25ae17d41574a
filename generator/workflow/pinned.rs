//! From a pin to its schema: out of the cache if it is there, and never without checking it.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use semver::Version;

use super::cache::Cache;
use super::fetch::files::unbundle;
use super::lock::{Checksum, Pin};
use super::manifest::Entry;
use super::place::{Place, filled, without_credentials};
use super::portable::Printed;
use super::project::beside;
use super::source::SchemaSource;
use super::{Settings, fetch};
use crate::model::Package;
use crate::read::Kind;
use crate::usage::Usage;
use crate::{Error, ErrorKind, Result, plan, read};

/// A package of the manifest, with its schema.
#[derive(Clone)]
pub struct Pinned {
    pub entry: Entry,
    pub pin: Pin,
    /// The pin of the pages that the package has taken in.
    pub pages: Option<Pin>,
    pub package: Arc<Package>,
}

impl Pinned {
    /// Reads a schema. Custom resources need the manifest's `kubernetes` package for that.
    pub fn new(entry: &Entry, schema: &SchemaText, store: Store<'_>, kubernetes: Option<&Package>) -> Result<Self> {
        let SchemaText { pin, origin, text, .. } = schema;
        let read::Schema { mut package, warnings } = match &pin.source {
            SchemaSource::Files(Kind::Module, _) => read::module(&unbundle(origin, text)?, &entry.name)?,
            SchemaSource::Files(..) => {
                let absent = "custom resources need Pulumi's package `kubernetes` in the manifest; run `cratewright add kubernetes`";
                let kubernetes = kubernetes.ok_or_else(|| ErrorKind::Manifest.error(absent).in_file(origin))?;
                read::custom_resources(&unbundle(origin, text)?, &entry.name, kubernetes)?
            }
            _ => read::parse(origin, text)?,
        };
        warnings.iter().for_each(|warning| store.settings.warn(warning));
        if let Some((stated, pinned)) = package.version.as_ref().zip(pin.version.as_ref()).filter(|(a, b)| a != b) {
            let message = format!("the schema says that it is version {stated}, and is pinned as {pinned}");
            store.settings.warn(&Error::new(message).in_file(origin));
        }
        let (version, plugin) = (pin.version.as_ref(), &mut package.plugin);
        // A crate is published and its report is posted, so neither may hold a password.
        let called_as = |address: String| {
            let public = without_credentials(&address);
            if public != address {
                let message = "the crate calls this module without the credentials in its address. Give them to the \
                               engine by git's credential helper, `.netrc` or the environment";
                store.settings.warn(&Error::new(message).in_file(origin));
            }
            Some(public)
        };
        match &pin.source {
            // The schema names the host that this machine's tool defaults to, which is not the user's choice.
            SchemaSource::Terraform(address) => plugin.source = Some(address.clone()),
            SchemaSource::Files(Kind::Module, address) => match Place::parse(Kind::Module, address) {
                Place::Path(path) => plugin.folder = Some(beside(store.dir, &filled(path, version))),
                Place::Git(repository) => plugin.source = called_as(repository.at(version).to_string()),
                _ => plugin.source = called_as(filled(address, version)),
            },
            _ => plugin.source = plugin.source.take().or_else(|| pin.server.clone()),
        }
        package.version = pin.version.clone().or(package.version);
        Ok(Self { entry: entry.clone(), pin: pin.clone(), pages: None, package: Arc::new(package) })
    }

    /// This provider with what its pages say.
    pub fn with_pages(mut self, pages: &SchemaText, settings: &Settings) -> Result<Self> {
        let warnings = read::merge_pages(Arc::make_mut(&mut self.package), &unbundle(&pages.origin, &pages.text)?)?;
        warnings.iter().for_each(|warning| settings.warn(warning));
        Ok(Self { pages: Some(pages.pin.clone()), ..self })
    }

    /// Whether a report on the two could say anything.
    pub fn generates_as(&self, other: &Self) -> bool {
        // The checksum covers the supplement, which a lock file may have gained since.
        let pin = |pinned: &Self| {
            let pin = Pin { supplement: None, ..pinned.pin.clone() };
            (pin, pinned.pages.clone(), pinned.package.name.clone())
        };
        let (this, that) = (self.source(), other.source());
        (pin(self), this.only, this.crate_name, this.used_by.is_some())
            == (pin(other), that.only, that.crate_name, that.used_by.is_some())
    }

    /// What to plan. Only rendering reads the folders of `used-by`: a report is about the whole crate, and the folders of
    /// an earlier manifest may be gone.
    pub fn source(&self) -> plan::Source<'_> {
        static UNREAD: LazyLock<Usage> = LazyLock::new(Usage::default);
        let Entry { only, crate_name, .. } = &self.entry;
        let used_by = (!self.entry.used_by().is_empty()).then(|| &*UNREAD);
        plan::Source { only, used_by, crate_name: crate_name.as_deref(), ..self.package.as_ref().into() }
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
    pub fn decode(origin: String, bytes: &[u8], source: &SchemaSource, version: Option<&Version>) -> Result<Self> {
        let text = read::decode(&origin, bytes)?.into_owned();
        let checksum = Checksum::of(&text);
        let pin = Pin { source: source.clone(), version: version.cloned(), checksum, server: None, supplement: None };
        Ok(Self { pin, origin, text, is_first_hand: true })
    }

    /// What a tool printed, if this is from a `terraform:` source.
    fn printed(&self) -> Option<Printed> {
        let SchemaSource::Terraform(address) = &self.pin.source else { return None };
        Printed::parse(address, &self.text)
    }

    /// This schema as the tool that made `pin` printed it, if it is the same schema.
    fn as_printed_for(&self, pin: &Pin) -> Option<String> {
        let mut printed = self.printed()?;
        let matching = |printed: &Printed| Some(printed.text()).filter(|text| Checksum::of(text) == pin.checksum);
        matching(&printed).or_else(|| {
            printed.replace_supplement(pin.supplement.as_deref());
            matching(&printed)
        })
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
            (Some(pin), source) if source.is_local() => {
                self.fetch(&pin.source, pin.version.as_ref(), Some(&pin.checksum))
            }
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
        let is_same = fetched.pin.checksum == pin.checksum;
        if is_same && !matches!(pin.source, SchemaSource::Terraform(_)) {
            return Ok(SchemaText { is_first_hand: fetched.pin == *pin, pin: pin.clone(), ..fetched });
        }
        let text = if is_same { Some(fetched.text.clone()) } else { fetched.as_printed_for(pin) };
        let text = text.ok_or_else(|| mismatch(&fetched, pin))?;
        self.keep(&pin.checksum, text.as_bytes());
        Ok(SchemaText { is_first_hand: false, pin: pin.clone(), text, ..fetched })
    }

    /// A schema that no lock file knows. A release that was fetched before is not fetched again.
    pub fn unlocked(self, source: &SchemaSource, version: Option<&Version>) -> Result<SchemaText> {
        let cached = self.known(source, version).and_then(|pin| self.cached(&pin));
        cached.map_or_else(|| Ok(self.made_portable(self.fetch(source, version, None)?)), Ok)
    }

    /// A Terraform provider's schema with a pin that every tool can check. Any other schema is left as it is.
    pub fn made_portable(self, schema: SchemaText) -> SchemaText {
        let printed = schema.pin.supplement.is_none().then(|| schema.printed());
        let Some(mut printed) = printed.flatten() else { return schema };
        let text = printed.text();
        let pin = Pin { checksum: Checksum::of(&text), supplement: printed.take_supplement(), ..schema.pin };
        self.keep(&pin.checksum, text.as_bytes());
        SchemaText { pin, text, ..schema }
    }

    /// What a release turned out to be, if it was ever fetched on this machine.
    pub fn known(self, source: &SchemaSource, version: Option<&Version>) -> Option<Pin> {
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
    fn fetch(
        self,
        source: &SchemaSource,
        version: Option<&Version>,
        familiar: Option<&Checksum>,
    ) -> Result<SchemaText> {
        let fetched = fetch::schema(self.settings, self.dir, source, version)?;
        let mut schema = SchemaText::decode(self.origin(source, version), &fetched.bytes, source, version)?;
        schema.pin.server = fetched.server;
        // What a Terraform tool printed is kept once it is known which form of it the pin is of.
        if familiar != Some(&schema.pin.checksum) && !matches!(source, SchemaSource::Terraform(_)) {
            self.keep(&schema.pin.checksum, &fetched.bytes);
        }
        Ok(schema)
    }

    fn keep(self, checksum: &Checksum, bytes: &[u8]) {
        if let Err(error) = self.cache().keep_schema(checksum, bytes) {
            self.settings.warn(&error);
        }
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
    fn release(self, source: &SchemaSource, version: Option<&Version>) -> String {
        let registry = if let SchemaSource::Registry(_) = source { self.settings.pulumi_api.as_str() } else { "" };
        format!("{registry} {}", source.at(version))
    }

    fn origin(self, source: &SchemaSource, version: Option<&Version>) -> String {
        match source.path(version) {
            Some(path) => beside(self.dir, &path).display().to_string(),
            None => fetch::public(&source.at(version)),
        }
    }
}

fn mismatch(fetched: &SchemaText, pin: &Pin) -> Error {
    let what = if let SchemaSource::Files(..) = pin.source { "files'" } else { "schema's" };
    let mut message = format!(
        "the {what} checksum is {}, but the lock file has {}. If you trust the new contents, delete the package from \
         the lock file and run `cratewright codegen`",
        fetched.pin.checksum, pin.checksum
    );
    if let (SchemaSource::Terraform(_), Some(version), None) = (&pin.source, &pin.version, &pin.supplement) {
        message += &format!(
            ". If the pin was made with another release of `tofu` or `terraform`, run `cratewright update NAME@{version}` \
             with that one: every release can then check it"
        );
    }
    ErrorKind::Checksum.error(message).in_file(&fetched.origin)
}
