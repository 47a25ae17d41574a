//! Schema files in, the model out. The content says whether a file is gzipped, JSON or YAML, Pulumi or Terraform.
//! [`any`] also takes a Terraform module, and Kubernetes' custom resource definitions.

mod crd;
mod folder;
mod limits;
#[cfg(feature = "convert")]
mod module;
#[cfg(feature = "convert")]
pub mod pages;
mod pulumi;
mod terraform;
pub(crate) mod yaml;

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

pub use self::folder::Texts;
pub(crate) use self::folder::{Kind, PAGE_FOLDERS, name_from};
pub(crate) use self::limits::MAX_BYTES;
use self::limits::contents;
use crate::model::{Engine, KUBERNETES, Package, SchemaKind};
use crate::{Error, Result};

/// A package, and the faults in its schema that reading worked around.
#[derive(Debug, Clone)]
pub struct Schema {
    /// What the schema describes.
    pub package: Package,
    /// Each names its place in the schema.
    pub warnings: Vec<Error>,
}

impl Schema {
    /// Sets the provider's version, if one is given; most schema files leave it out.
    pub fn with_version(mut self, version: Option<semver::Version>) -> Self {
        self.package.version = version.or(self.package.version);
        self
    }

    /// Takes a Terraform provider's descriptions and examples from its pages, in `dir` or the repository that `dir` is.
    pub fn with_pages(mut self, dir: &Path) -> Result<Self> {
        let (pages, unreadable) = Kind::Pages.gather(dir, None)?;
        self.warnings.extend(unreadable);
        self.warnings.extend(merge_pages(&mut self.package, &pages)?);
        Ok(self)
    }
}

/// What a module or a set of custom resource definitions does not say itself.
#[derive(Debug, Clone, Copy, Default)]
pub struct Context<'a> {
    /// The package's name. By default, [`name_of`] its path.
    pub name: Option<&'a str>,
    /// Other packages. Custom resources need Pulumi's `kubernetes` among them.
    pub with: &'a [Package],
}

/// Reads a provider's schema, a Terraform module's folder, or a file or folder of custom resource definitions.
pub fn any(path: &Path, context: Context<'_>) -> Result<Schema> {
    let refuse = |message: &str| Error::new(message).in_file(path.display());
    let (kind, (texts, unreadable)) = if path.is_dir() {
        let kind = Kind::of_folder(path)?;
        (kind, kind.gather(path, None)?)
    } else {
        let bytes = contents(path)?;
        let text = decode(path.display(), &bytes)?;
        if !crd::is_crd(&text) {
            return parse(path.display(), &text).map_err(|error| {
                match folder::is_configuration(&path.to_string_lossy()) {
                    true => refuse("this is one file of a Terraform module; give the module's folder"),
                    false => error,
                }
            });
        }
        (Kind::Crds, (Texts::of_file(path.display(), text.into_owned()), Vec::new()))
    };
    let name = context.name.map_or_else(|| name_of(path), str::to_owned);
    if kind == Kind::Module {
        let mut schema = module(&texts, &name)?;
        schema.package.plugin.folder = Some(path.to_owned());
        schema.warnings.extend(unreadable);
        return Ok(schema);
    }
    if !texts.files.values().any(|text| crd::mentions_a_definition(text)) {
        return Err(refuse("this is no provider's schema or Terraform module, and holds no CustomResourceDefinition"));
    }
    let absent = || refuse("custom resources need the schema of Pulumi's `kubernetes` package; give it with `--with`");
    custom_resources(&texts, &name, context.with.iter().find(|package| is_kubernetes(package)).ok_or_else(absent)?)
}

/// The name that a file or folder suggests for its package: its own, less any ending and version.
pub fn name_of(path: &Path) -> String {
    let real = path.file_name().is_none().then(|| real_path(path).ok()).flatten();
    name_from(&real.as_deref().unwrap_or(path).file_name().unwrap_or_default().to_string_lossy())
}

/// Whether custom resources can be built on this package.
pub(crate) fn is_kubernetes(package: &Package) -> bool {
    (package.engine, package.kind, package.name.as_str()) == (Engine::Pulumi, SchemaKind::Provider, KUBERNETES)
}

pub(crate) fn custom_resources(files: &Texts, name: &str, kubernetes: &Package) -> Result<Schema> {
    checked(&files.origin, check_name(name).and_then(|()| crd::read(files, name, kubernetes)))
}

#[cfg(feature = "convert")]
pub(crate) fn module(files: &Texts, name: &str) -> Result<Schema> {
    checked(&files.origin, check_name(name).and_then(|()| module::read(files, name)))
}

#[cfg(feature = "convert")]
pub(crate) use self::pages::merge as merge_pages;

#[cfg(not(feature = "convert"))]
pub(crate) fn module(files: &Texts, _name: &str) -> Result<Schema> {
    Err(Error::new("a module needs the feature `convert` of the crate `cratewright`").in_file(&files.origin))
}

#[cfg(not(feature = "convert"))]
pub(crate) fn merge_pages(_: &mut Package, pages: &Texts) -> Result<Vec<Error>> {
    Err(Error::new("pages need the feature `convert` of the crate `cratewright`").in_file(&pages.origin))
}

/// A name that the user chose goes into tokens, and into the names of a crate and a struct.
fn check_name(name: &str) -> Result<()> {
    let is_spelled_well = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_spelled_well && name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Ok(());
    }
    Err(Error::new(format!("{name:?} cannot name a package; give `--name` a letter and then letters, digits or `-`")))
}

/// Reads the schema in a file.
pub fn file(path: &Path) -> Result<Schema> {
    bytes(path.display(), &contents(path)?)
}

/// Reads a schema; `origin` names it in messages.
pub fn bytes(origin: impl fmt::Display, bytes: &[u8]) -> Result<Schema> {
    parse(&origin, &decode(&origin, bytes)?)
}

/// Reads a schema from its text; `origin` names it in messages.
pub fn parse(origin: impl fmt::Display, text: &str) -> Result<Schema> {
    let schema = either_kind(text).map_err(|error| match crd::is_crd(text) {
        true => {
            Error::new("these are custom resource definitions, and no provider's schema; their source is `crd:PATH`")
        }
        false => error,
    });
    checked(&origin.to_string(), schema)
}

/// What a reader gave, held against the limits, and with its origin in every message.
fn checked(origin: &str, schema: Result<Schema>) -> Result<Schema> {
    let checked = schema.and_then(|schema| limits::check(&schema.package).map(|()| schema));
    let mut schema = checked.map_err(|error| error.in_file(origin))?;
    schema.warnings = schema.warnings.into_iter().map(|warning| warning.in_file(origin)).collect();
    schema.package.origin = origin.to_owned();
    Ok(schema)
}

/// The text of a file.
pub fn text(path: &Path) -> Result<String> {
    decode(path.display(), &contents(path)?).map(String::from)
}

/// The name and text of each file directly in `folder` that has this extension, in the order of their names.
pub(crate) fn texts_in(folder: &Path, extension: &str) -> Result<Vec<(OsString, String)>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|cause| Error::io("read it", folder, cause))?;
    paths.retain(|path| path.extension().is_some_and(|given| given == extension) && path.is_file());
    paths.sort();
    paths.iter().map(|path| Ok((path.file_name().unwrap_or_default().to_owned(), text(path)?))).collect()
}

/// The one path of a file or folder that others lead to, through links or `..`.
pub(crate) fn real_path(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).map_err(|cause| Error::io("read it", path, cause))
}

/// Bytes as text: unpacked if they are gzipped, and UTF-8 unless a byte-order mark says otherwise.
pub(crate) fn decode(origin: impl fmt::Display, bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = if bytes.starts_with(&[0x1f, 0x8b]) { unpack(bytes).map(Cow::Owned) } else { unicode(bytes) };
    text.map_err(|error| error.in_file(origin))
}

/// The folder of an engine's runtime crate: `path` itself, or the one in it that is named for the engine or the crate.
pub(crate) fn runtime_folder(path: &Path, engine: Engine, package: &str) -> Result<PathBuf> {
    let name = |folder: &PathBuf| {
        let manifest: toml_edit::DocumentMut = text(&folder.join("Cargo.toml")).ok()?.parse().ok()?;
        Some(manifest.get("package")?.get("name")?.as_str()?.to_owned())
    };
    let absent = || Error::new(format!("the runtime crate {package} is not in this folder")).in_file(path.display());
    let mut folders = [path.to_owned(), path.join(engine.name()), path.join(package)].into_iter();
    folders.find(|folder| name(folder).as_deref() == Some(package)).ok_or_else(absent)
}

/// Parses a version as providers write it, with or without a leading `v`.
pub fn version(text: &str) -> Result<semver::Version> {
    let version = text.strip_prefix('v').unwrap_or(text).parse();
    version.map_err(|cause| Error::new(format!("{text:?} is not a version such as 1.2.3: {cause}")))
}

/// Of `names`, the one that a misspelt `name` most likely stands for.
pub(crate) fn nearest<T: AsRef<str>>(name: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    let name = name.to_lowercase();
    names.into_iter().min_by_key(|other| strsim::osa_distance(&name, &other.as_ref().to_lowercase()))
}

fn unpack(bytes: &[u8]) -> Result<String> {
    let plain = limits::gunzip(bytes).map_err(|cause| Error::new(format!("cannot unpack it: {cause}")))?;
    unicode(&plain).map(String::from)
}

fn unicode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
        let message = format!("the text is not valid {}; save the file as UTF-8", encoding.name());
        return Err(Error::new(message).at(format!("line {line}")));
    }
    Ok(text)
}

fn either_kind(text: &str) -> Result<Schema> {
    let spec: pulumi::PackageSpec = match text.trim_start().chars().next() {
        None => return Err(Error::new("the file is empty")),
        Some('{' | '[' | '/') => json(text)?,
        Some(_) => yaml::schema(text)?,
    };
    if spec.provider_schemas.is_some() {
        return Ok(Schema { package: terraform::read(text)?, warnings: Vec::new() });
    }
    pulumi::lower(spec)
}

fn json<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| json_error(text, &cause))
}

fn json_error(text: &str, cause: &serde_json::Error) -> Error {
    let place = format!("line {} column {}", cause.line(), cause.column());
    let before = text.split('\n').nth(cause.line().saturating_sub(1)).and_then(|line| line.get(..cause.column()));
    let is_comment = cause.is_syntax() && before.is_some_and(|before| before.ends_with('/'));
    let message = if is_comment { "JSON has no comments".to_owned() } else { cause.to_string() };
    Error::new(message.strip_suffix(&format!(" at {place}")).unwrap_or(&message)).at(place)
}
