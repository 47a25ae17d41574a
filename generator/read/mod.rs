//! Schema files in, the model out. The content says whether a file is gzipped, JSON or YAML, Pulumi or Terraform.

mod pulumi;
mod terraform;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::{fmt, fs};

use crate::model::Package;
use crate::{Error, Result};

/// A package, and the faults in its schema that reading worked around.
#[derive(Debug, Clone)]
pub struct Schema {
    pub package: Package,
    pub warnings: Vec<Error>,
}

impl Schema {
    /// Sets the provider's version, if one is given; most schema files leave it out.
    pub fn with_version(mut self, version: Option<semver::Version>) -> Self {
        self.package.version = version.or(self.package.version);
        self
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

/// Reads a schema from what [`decode`] gave.
pub fn parse(origin: impl fmt::Display, text: &str) -> Result<Schema> {
    let origin = origin.to_string();
    let mut schema = either_kind(text).map_err(|error| error.in_file(&origin))?;
    schema.warnings = schema.warnings.into_iter().map(|warning| warning.in_file(&origin)).collect();
    schema.package.origin = origin;
    Ok(schema)
}

/// The text of a file.
pub fn text(path: &Path) -> Result<String> {
    decode(path.display(), &contents(path)?).map(String::from)
}

/// Bytes as text: unpacked if they are gzipped, and UTF-8 unless a byte-order mark says otherwise.
pub fn decode(origin: impl fmt::Display, bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = if bytes.starts_with(&[0x1f, 0x8b]) { unpack(bytes).map(Cow::Owned) } else { unicode(bytes) };
    text.map_err(|error| error.in_file(origin))
}

/// Parses a version as providers write it, with or without a leading `v`.
pub fn version(text: &str) -> Result<semver::Version> {
    let version = text.strip_prefix('v').unwrap_or(text).parse();
    version.map_err(|cause| Error::new(format!("{text:?} is not a version such as 1.2.3: {cause}")))
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io("read it", path, cause))
}

fn unpack(bytes: &[u8]) -> Result<String> {
    let mut plain = Vec::new();
    let unpacked = flate2::bufread::MultiGzDecoder::new(bytes).read_to_end(&mut plain);
    unpacked.map_err(|cause| Error::new(format!("cannot unpack it: {cause}")))?;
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
    let spec: pulumi::PackageSpec = if text.trim_start().starts_with(['{', '[']) { json(text)? } else { yaml(text)? };
    if spec.provider_schemas.is_some() {
        return Ok(Schema { package: terraform::read(text)?, warnings: Vec::new() });
    }
    pulumi::lower(spec)
}

fn json<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        let place = format!("line {} column {}", cause.line(), cause.column());
        let message = cause.to_string();
        Error::new(message.strip_suffix(&format!(" at {place}")).unwrap_or(&message)).at(place)
    })
}

fn yaml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    // The default budget is for configuration files. Without aliases there are fewer nodes than bytes.
    let size = text.len() + 1024;
    let budget = serde_saphyr::budget! { max_events: 2 * size, max_nodes: size, max_total_scalar_bytes: 4 * size };
    let options = serde_saphyr::options! { budget: budget, strict_booleans: true, with_snippet: false };
    serde_saphyr::from_str_with_options(text, options).map_err(Error::new)
}
