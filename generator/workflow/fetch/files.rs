//! The files of a module, of custom resource definitions or of a provider's pages.
//!
//! They are *bundled* into one text, a JSON object of each file by its path, which is locked and cached like a schema.

use std::path::Path;

use semver::Version;

use super::{download, newest_file, public, scratch, terraform};
use crate::read::{self, Kind, Texts};
use crate::workflow::git::Remote;
use crate::workflow::place::{Place, filled};
use crate::workflow::project::beside;
use crate::workflow::{Event, Settings};
use crate::{Error, Result};

/// The bundle of what is at `address`. A path is relative to `dir`, and messages call any other place `label`.
pub fn fetch(
    settings: &Settings,
    dir: &Path,
    (kind, address): (Kind, &str),
    version: Option<&Version>,
    label: &str,
) -> Result<Vec<u8>> {
    let from_engine = |source: &str, version| {
        (settings.observer)(Event::Fetching(label));
        let scratch = scratch()?;
        let (folder, _) = terraform::module(scratch.path(), source, version)?;
        bundle_copy(settings, kind, &folder, scratch.path(), label)
    };
    match Place::parse(kind, address) {
        Place::Path(path) => {
            let (texts, warnings) = kind.gather(&beside(dir, &filled(path, version)), None)?;
            warnings.iter().for_each(|warning| settings.warn(warning));
            Ok(bundle(&texts))
        }
        Place::Url(url) => {
            let bytes = download(settings, &filled(url, version))?;
            Ok(bundle(&Texts::of_file(label, read::decode(label, &bytes)?.into_owned())))
        }
        Place::Git(repository) => {
            (settings.observer)(Event::Fetching(label));
            let remote = Remote::new(&repository.url)?;
            // A provider's repository is mostly code, which need not be downloaded.
            let is_sparse = kind == Kind::Pages && repository.folder.is_empty();
            let root = remote
                .check_out(repository.at(version).pattern(), if is_sparse { &read::PAGE_FOLDERS } else { &[] })?;
            bundle_copy(settings, kind, &root.join(&repository.folder), root, label)
        }
        Place::Registry(address) => from_engine(address, version),
        Place::Remote(address) => from_engine(&filled(address, version), None),
    }
}

/// The newest release, for a place that can tell.
pub fn latest(settings: &Settings, dir: &Path, kind: Kind, address: &str) -> Result<Option<Version>> {
    match Place::parse(kind, address) {
        Place::Path(pattern) => Ok(newest_file(dir, pattern)),
        Place::Git(repository) => {
            let releases = Remote::new(&repository.url)?.tags()?.releases(repository.pattern());
            Ok(releases.into_iter().filter(|version| version.pre.is_empty()).max())
        }
        Place::Registry(address) => {
            (settings.observer)(Event::Fetching(&public(address)));
            Ok(terraform::module(scratch()?.path(), address, None)?.1)
        }
        Place::Url(_) | Place::Remote(_) => Ok(None),
    }
}

/// The bundle of what is at `path` within the temporary folder `copy`. Messages name `label`, and not that folder.
pub fn bundle_copy(settings: &Settings, kind: Kind, path: &Path, copy: &Path, label: &str) -> Result<Vec<u8>> {
    let relabel = |error: Error| {
        let within = error.file.as_ref().and_then(|file| Path::new(file).strip_prefix(path).ok());
        let file = format!("{label}/{}", within.unwrap_or(Path::new("")).display());
        Error { file: Some(file.trim_end_matches('/').to_owned()), ..error }
    };
    let (texts, warnings) = kind.gather(path, Some(copy)).map_err(relabel)?;
    warnings.into_iter().for_each(|warning| settings.warn(&relabel(warning)));
    Ok(bundle(&texts))
}

fn bundle(texts: &Texts) -> Vec<u8> {
    serde_json::to_vec(&texts.files).expect("a map of strings can be written")
}

/// The files of a bundle.
pub fn unbundle(origin: &str, text: &str) -> Result<Texts> {
    let files =
        serde_json::from_str(text).map_err(|_| Error::new("the lock file has another kind of source's checksum"));
    Ok(Texts { origin: origin.to_owned(), files: files.map_err(|error| error.in_file(origin))? })
}
