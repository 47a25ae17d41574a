//! Getting a schema from its source. Each kind of source answers two questions: its latest version, and its bytes.

pub mod files;
#[cfg_attr(not(feature = "download"), path = "no_http.rs")]
mod http;
mod registry;
mod terraform;

use std::fs;
use std::path::Path;
use std::process::Command;

use semver::Version;

pub use self::registry::locate;
use super::place::filled;
use super::project::beside;
use super::source::{SchemaSource, VERSION_PLACEHOLDER};
use super::{Event, Settings, tool};
use crate::{Error, ErrorKind, Result, read};

pub struct Fetched {
    pub bytes: Vec<u8>,
    /// Where the source says that the plugin is downloaded from.
    pub server: Option<String>,
}

/// Asks the source itself, whatever the cache holds. A path is relative to `dir`.
pub fn schema(settings: &Settings, dir: &Path, source: &SchemaSource, version: Option<&Version>) -> Result<Fetched> {
    let place = source.at(version);
    let bytes = match (source, version) {
        (SchemaSource::Path(_), _) => {
            let path = beside(dir, &place);
            fs::read(&path).map_err(|cause| Error::io("read it", &path, cause))
        }
        (SchemaSource::Url(_), _) => download(settings, &place),
        (SchemaSource::Files(kind, address), _) => {
            files::fetch(settings, dir, (*kind, address), version, &public(&place))
        }
        (SchemaSource::Registry(address), Some(version)) => {
            return registry::fetch(settings, address, version).map_err(|error| error.in_file(&place));
        }
        (SchemaSource::Plugin(name), Some(version)) => ask_plugin(settings, &format!("{name}@{version}"), &[]),
        (SchemaSource::Parameterized { plugin, plugin_version, parameters }, _) => {
            let parameters: Vec<_> = parameters.iter().map(|parameter| filled(parameter, version)).collect();
            ask_plugin(settings, &format!("{plugin}@{plugin_version}"), &parameters)
        }
        (SchemaSource::Terraform(address), Some(version)) => {
            (settings.observer)(Event::Asking(&place));
            terraform::fetch(address, version)
        }
        (_, None) => Err(Error::new("this source needs a version")),
    };
    Ok(Fetched { bytes: bytes.map_err(|error| error.in_file(public(&place)))?, server: None })
}

/// The newest release, for a source that can tell.
pub fn latest(settings: &Settings, dir: &Path, source: &SchemaSource) -> Result<Option<Version>> {
    let stated = |bytes: Vec<u8>| Ok(read::bytes(source, &bytes)?.package.version);
    match source {
        SchemaSource::Registry(address) => registry::latest(settings, address).map(Some),
        SchemaSource::Plugin(name) => ask_plugin(settings, name, &[]).and_then(stated),
        SchemaSource::Parameterized { plugin, plugin_version, parameters } => {
            // Given no version, the plugin picks the latest.
            let others: Vec<_> = parameters.iter().filter(|it| !it.contains(VERSION_PLACEHOLDER)).cloned().collect();
            ask_plugin(settings, &format!("{plugin}@{plugin_version}"), &others).and_then(stated)
        }
        SchemaSource::Terraform(address) => {
            (settings.observer)(Event::Asking(&source.to_string()));
            terraform::latest(address).map(Some)
        }
        SchemaSource::Path(pattern) => Ok(newest_file(dir, pattern)),
        SchemaSource::Url(_) => Ok(None),
        SchemaSource::Files(kind, address) => files::latest(settings, dir, *kind, address),
    }
    .map_err(|error| error.in_file(public(&source.to_string())))
}

/// An empty folder, which is removed when it is dropped.
pub fn scratch() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|cause| Error::io("make a folder", &std::env::temp_dir(), cause))
}

fn download(settings: &Settings, url: &str) -> Result<Vec<u8>> {
    let absent = || ErrorKind::NotFound.error("the server has no such file");
    http::get(settings, url, None, Some(&public(url)))?.ok_or_else(absent)
}

/// A URL as messages show it: without the credentials that may be in its query, or before its host.
pub fn public(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let rest = rest.split('?').next().unwrap_or(rest);
    let user = rest.split('/').next().and_then(|authority| authority.rfind('@'));
    format!("{scheme}://{}", &rest[user.map_or(0, |at| at + 1)..])
}

fn ask_plugin(settings: &Settings, release: &str, parameters: &[String]) -> Result<Vec<u8>> {
    (settings.observer)(Event::Asking(format!("plugin:{release} {}", parameters.join(" ")).trim_end()));
    // Elsewhere, since `pulumi` would take a file or folder of that name for the plugin.
    let empty = scratch()?;
    let mut command = Command::new("pulumi");
    command.current_dir(empty.path()).args(["package", "get-schema", release]);
    if !parameters.is_empty() {
        command.arg("--").args(parameters);
    }
    tool::output(&mut command)
}

/// The highest version, other than a pre-release, for which the pattern names a file or folder.
fn newest_file(dir: &Path, pattern: &str) -> Option<Version> {
    let (before, _) = pattern.split_once(VERSION_PLACEHOLDER)?;
    let (folder, prefix) = before.split_at(before.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let names = fs::read_dir(dir.join(folder)).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let rests: Vec<_> = names.filter_map(|name| Some(name.strip_prefix(prefix)?.to_owned())).collect();
    // Where the version ends in a name shows only by trying: what follows may hold digits, dots or the version again.
    let versions =
        rests.iter().flat_map(|rest| (1..=rest.len()).filter_map(|end| Version::parse(rest.get(..end)?).ok()));
    versions
        .filter(|version| version.pre.is_empty())
        .filter(|version| dir.join(filled(pattern, Some(version))).exists())
        .max()
}
