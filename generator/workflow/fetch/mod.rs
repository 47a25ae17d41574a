//! Getting a schema from its source. Each kind of source answers two questions: its latest version, and its bytes.

mod http;
mod registry;
mod terraform;

use std::fs;
use std::path::Path;
use std::process::Command;

use semver::Version;

pub use self::http::public;
pub use self::registry::locate;
use super::source::{Source, VERSION_PLACEHOLDER};
use super::{Event, Settings, tool};
use crate::{Error, Result, read};

pub struct Fetched {
    pub bytes: Vec<u8>,
    /// Where the source says that the plugin is downloaded from.
    pub server: Option<String>,
}

/// Asks the source itself, whatever the cache holds. A path is relative to `dir`.
pub fn schema(settings: &Settings, dir: &Path, source: &Source, version: Option<&Version>) -> Result<Fetched> {
    let place = source.at(version);
    let bytes = match (source, version) {
        (Source::Path(_), _) => {
            let path = dir.join(&place);
            fs::read(&path).map_err(|cause| Error::io("read it", &path, cause))
        }
        (Source::Url(_), _) => http::get(settings, &place, None, Some(http::public(&place)))
            .and_then(|body| body.ok_or_else(|| Error::new("the server has no such file"))),
        (Source::Registry(address), Some(version)) => {
            return registry::fetch(settings, address, version).map_err(|error| error.in_file(&place));
        }
        (Source::Plugin(name), Some(version)) => plugin(settings, &format!("{name}@{version}")),
        (Source::Terraform(address), Some(version)) => {
            (settings.observer)(Event::Asking(&place));
            terraform::fetch(address, version)
        }
        (_, None) => Err(Error::new("this source needs a version")),
    };
    Ok(Fetched { bytes: bytes.map_err(|error| error.in_file(http::public(&place)))?, server: None })
}

/// The newest release, for a source that can tell.
pub fn latest(settings: &Settings, dir: &Path, source: &Source) -> Result<Option<Version>> {
    match source {
        Source::Registry(address) => registry::latest(settings, address).map(Some),
        Source::Plugin(name) => {
            plugin(settings, name).and_then(|bytes| Ok(read::bytes(source, &bytes)?.package.version))
        }
        Source::Terraform(address) => {
            (settings.observer)(Event::Asking(&source.to_string()));
            terraform::latest(address).map(Some)
        }
        Source::Path(pattern) => Ok(newest_file(dir, pattern)),
        Source::Url(_) => Ok(None),
    }
    .map_err(|error| error.in_file(source))
}

fn plugin(settings: &Settings, release: &str) -> Result<Vec<u8>> {
    (settings.observer)(Event::Asking(&format!("plugin:{release}")));
    // Elsewhere, since `pulumi` would take a file or folder of that name for the plugin.
    let empty = tempfile::tempdir().map_err(|cause| Error::io("make a folder", &std::env::temp_dir(), cause))?;
    tool::output(Command::new("pulumi").current_dir(empty.path()).args(["package", "get-schema", release]))
}

/// The highest version, other than a pre-release, for which the pattern names a file.
fn newest_file(dir: &Path, pattern: &str) -> Option<Version> {
    let (before, after) = pattern.split_once(VERSION_PLACEHOLDER)?;
    let (folder, prefix) = before.split_at(before.rfind('/').map_or(0, |slash| slash + 1));
    let suffix = after.split('/').next()?;
    let names = fs::read_dir(dir.join(folder)).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    names
        .filter_map(|name| Version::parse(name.strip_prefix(prefix)?.strip_suffix(suffix)?).ok())
        .filter(|version| version.pre.is_empty())
        .filter(|version| dir.join(pattern.replace(VERSION_PLACEHOLDER, &version.to_string())).is_file())
        .max()
}
