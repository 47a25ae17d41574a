//! Schema files in, the model out. The content says whether a file is gzipped, JSON or YAML, Pulumi or Terraform.

mod limits;
mod pulumi;
mod terraform;
pub(crate) mod yaml;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

pub(crate) use self::limits::MAX_BYTES;
use self::limits::contents;
use crate::model::{Engine, Package};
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
}

/// The files that make up a module, a set of custom resource definitions or a provider's pages.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texts {
    /// The folder, file or address that they came from, for messages.
    pub origin: String,
    /// Each text, with `\n` for line ends, by its path within the folder. A file on its own has the empty path.
    pub files: BTreeMap<String, String>,
}

impl Texts {
    /// The files below `dir` whose path within it is `wanted`. Hidden files and folders are left out.
    pub fn of_folder(dir: &Path, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let is_seen =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(dir).into_iter().filter_entry(is_seen) {
            let entry = entry.map_err(|cause| Error::io("read it", dir, cause))?;
            let path = entry.path().strip_prefix(dir).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
            if !entry.file_type().is_dir() && wanted(&path) {
                files.insert(path, text(entry.path())?.replace("\r\n", "\n"));
            }
        }
        Ok(Self { origin: dir.display().to_string(), files })
    }

    /// What messages call one of the files.
    pub fn origin_of(&self, path: &str) -> String {
        if path.is_empty() { self.origin.clone() } else { format!("{}/{path}", self.origin.trim_end_matches('/')) }
    }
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
    let origin = origin.to_string();
    let checked = either_kind(text).and_then(|schema| limits::check(&schema.package).map(|()| schema));
    let mut schema = checked.map_err(|error| error.in_file(&origin))?;
    schema.warnings = schema.warnings.into_iter().map(|warning| warning.in_file(&origin)).collect();
    schema.package.origin = origin;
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
    serde_json::from_str(text).map_err(|cause| {
        let place = format!("line {} column {}", cause.line(), cause.column());
        let before = text.split('\n').nth(cause.line().saturating_sub(1)).and_then(|line| line.get(..cause.column()));
        let is_comment = cause.is_syntax() && before.is_some_and(|before| before.ends_with('/'));
        let message = if is_comment { "JSON has no comments".to_owned() } else { cause.to_string() };
        Error::new(message.strip_suffix(&format!(" at {place}")).unwrap_or(&message)).at(place)
    })
}
