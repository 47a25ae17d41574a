//! `cratewright.lock`: exactly which schema each package of the manifest was generated from.

use std::collections::BTreeMap;
use std::fmt;

use semver::Version;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::source::SchemaSource;
use super::stored;
use crate::{Error, Result};

const HEADER: &str = "# Written by cratewright. Commit this file, and do not edit it.\n";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    format: u32,
    /// The release of cratewright that generated the crates.
    pub generator: String,
    /// The folders that were written into `out`, so that those of a dropped package can be taken away.
    #[serde(default)]
    pub folders: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub packages: BTreeMap<String, Pin>,
}

/// One schema, identified by its contents.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub source: SchemaSource,
    /// The manifest's `version`.
    pub version: Option<Version>,
    pub checksum: Checksum,
    /// Where the registry says that the plugin is downloaded from, for a schema that does not say so itself.
    pub server: Option<String>,
    /// The part of a Terraform provider's schema that older tools do not print, as JSON. The checksum covers it.
    pub supplement: Option<String>,
}

impl Lock {
    /// A lock file as this release writes it.
    pub fn new(folders: Vec<String>, packages: BTreeMap<String, Pin>) -> Self {
        Self { format: stored::FORMAT, generator: super::GENERATOR.to_owned(), folders, packages }
    }

    /// The release that wrote this file, if it is later than the running one.
    pub fn newer_generator(&self) -> Option<Version> {
        Version::parse(&self.generator)
            .ok()
            .filter(|theirs| Version::parse(super::GENERATOR).is_ok_and(|ours| *theirs > ours))
    }

    pub fn to_text(&self) -> String {
        let body = toml_edit::ser::to_string_pretty(self).expect("a lock file holds only strings and tables");
        format!("{HEADER}{body}")
    }
}

/// The SHA-256 of a schema's text. Compression, encoding and line endings do not count, so that it is the same from
/// every mirror and in every checkout.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Checksum(String);

impl Checksum {
    pub fn of(text: &str) -> Self {
        let mut hasher = Sha256::new();
        let mut start = 0;
        for end in memchr::memmem::find_iter(text.as_bytes(), "\r\n") {
            hasher.update(&text[start..end]);
            start = end + 1;
        }
        hasher.update(&text[start..]);
        Self(format!("{:x}", hasher.finalize()))
    }

    pub fn hex(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Checksum {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        match text.strip_prefix("sha256:") {
            Some(hex) if hex.len() == 64 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                Ok(Self(hex.to_ascii_lowercase()))
            }
            _ => Err(Error::new("a checksum is `sha256:` and 64 hexadecimal digits")),
        }
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", self.0)
    }
}

impl From<Checksum> for String {
    fn from(checksum: Checksum) -> Self {
        checksum.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A lock file as the first release wrote it. Later releases add their own here, and never change this one.
    const FORMAT_1: &str = r#"# Written by cratewright. Commit this file, and do not edit it.
format = 1
generator = "0.1.0"
folders = ["pulumi-net"]

[packages.net]
source = "pulumi:private/acme/net"
version = "1.2.3"
checksum = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
server = "github://api.github.com/acme"
"#;

    #[test]
    fn the_first_format_is_read_and_written() {
        let lock: Lock = stored::parse("lock", FORMAT_1).unwrap();
        assert_eq!(lock.packages["net"].checksum, Checksum::of("abc"));
        assert_eq!(lock.to_text(), FORMAT_1);
    }

    #[test]
    fn line_endings_do_not_change_a_checksum() {
        assert_eq!(Checksum::of("a\r\nb\r\n\r\n"), Checksum::of("a\nb\n\n"));
        assert_ne!(Checksum::of("a\rb"), Checksum::of("ab"));
    }
}
