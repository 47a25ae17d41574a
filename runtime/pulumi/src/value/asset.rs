//! Files, and collections of them, that the engine reads on a provider's behalf.

use std::path::Path;

use super::{Map, Value};

/// One file. An input of this type takes an [`Archive`] too.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Asset {
    /// The file at a path, relative to the program's directory.
    File(String),
    /// A file with this text.
    Text(String),
    /// The file at a URI.
    Remote(String),
    /// An archive in an asset's place.
    Archive(Archive),
}

/// A collection of files.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Archive {
    /// The folder, or the `.zip`, `.tar` or `.tgz` file, at a path.
    File(String),
    /// The archive at a URI.
    Remote(String),
    /// Files and folders by name.
    Assets(Map<Asset>),
}

impl Asset {
    /// The file at a path, relative to the program's directory.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::File(path.as_ref().to_string_lossy().into_owned())
    }

    /// A file with this text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// The file at a URI.
    pub fn remote(uri: impl Into<String>) -> Self {
        Self::Remote(uri.into())
    }
}

impl Archive {
    /// The folder, or the `.zip`, `.tar` or `.tgz` file, at a path.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::File(path.as_ref().to_string_lossy().into_owned())
    }

    /// The archive at a URI.
    pub fn remote(uri: impl Into<String>) -> Self {
        Self::Remote(uri.into())
    }

    /// Files and folders by name. `.into()` makes a folder of an archive.
    pub fn assets<K: Into<String>>(entries: impl IntoIterator<Item = (K, Asset)>) -> Self {
        Self::Assets(entries.into_iter().map(|(name, asset)| (name.into(), asset)).collect())
    }
}

impl From<Archive> for Asset {
    fn from(archive: Archive) -> Self {
        Self::Archive(archive)
    }
}

impl From<Asset> for Value {
    fn from(asset: Asset) -> Self {
        match asset {
            Asset::Archive(archive) => Self::Archive(archive),
            asset => Self::Asset(asset),
        }
    }
}
