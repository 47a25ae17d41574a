//! Pulumi's package registry.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use semver::Version;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Fetched, http, public};
use crate::workflow::Settings;
use crate::{ErrorKind, Result};

/// The source and publisher of Pulumi's own packages, which the manifest leaves out.
const OFFICIAL: &str = "pulumi/pulumi";
const PRIVATE_NEEDS: &str = "a private package needs both PULUMI_API and PULUMI_ACCESS_TOKEN";

#[derive(Deserialize)]
struct Release {
    version: Version,
    #[serde(rename = "schemaURL")]
    schema_url: String,
    #[serde(rename = "pluginDownloadURL")]
    server: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    packages: Option<Vec<Listed>>,
    continuation_token: Option<String>,
}

#[derive(Deserialize)]
struct Listed {
    source: String,
    publisher: String,
    name: String,
}

pub fn latest(settings: &Settings, address: &str) -> Result<Version> {
    let absent = || ErrorKind::NotFound.error("the registry has no such package");
    Ok(release(settings, address, "latest")?.ok_or_else(absent)?.version)
}

pub fn fetch(settings: &Settings, address: &str, version: &Version) -> Result<Fetched> {
    let absent = || {
        let name = address.rsplit('/').next().unwrap_or(address);
        ErrorKind::NotFound.error(format!(
            "the registry has no release {version} of this package. It lacks many that are older than itself: the source \
             `plugin:{name}@{version}` gets one through the installed `pulumi`"
        ))
    };
    let release = release(settings, address, &version.to_string())?.ok_or_else(absent)?;
    // The schema is served by another host, which must not see the token.
    let bytes = http::get(settings, &release.schema_url, None, Some(&format!("{address} {version}")))?
        .ok_or_else(|| ErrorKind::NotFound.error(format!("there is no schema at {}", public(&release.schema_url))))?;
    Ok(Fetched { bytes, server: release.server.filter(|server| !server.is_empty()) })
}

/// The address that `NAME` or `PUBLISHER/NAME` stands for. As in Pulumi's CLI, a private package comes first, and a bare
/// name never means a stranger's.
pub fn locate(settings: &Settings, name: &str, version: Option<&Version>) -> Result<String> {
    let address = if name.contains('/') { of_publisher(settings, name, version)? } else { of_name(settings, name)? };
    Ok(address.strip_prefix(&format!("{OFFICIAL}/")).unwrap_or(&address).to_owned())
}

fn of_publisher(settings: &Settings, name: &str, version: Option<&Version>) -> Result<String> {
    let (private, public) = (format!("private/{name}"), format!("pulumi/{name}"));
    match release(settings, &private, &version.map_or("latest".into(), Version::to_string)) {
        Ok(Some(_)) => return Ok(private),
        // The registry refuses whoever is not of that organization.
        Err(error) if error.kind != ErrorKind::Denied => return Err(error),
        _ => {}
    }
    if release(settings, &public, "latest")?.is_none() {
        let version = version.map(|version| format!(" with a release {version}")).unwrap_or_default();
        let message = format!("the registry has neither `{private}`{version} nor `{public}`; {PRIVATE_NEEDS}");
        return Err(ErrorKind::NotFound.error(message));
    }
    Ok(public)
}

fn of_name(settings: &Settings, name: &str) -> Result<String> {
    let (private, others): (Vec<_>, Vec<_>) =
        namesakes(settings, name)?.into_iter().partition(|address| address.starts_with("private/"));
    let official = format!("{OFFICIAL}/{name}");
    match &private[..] {
        [only] => Ok(only.clone()),
        [_, _, ..] => {
            Err(ErrorKind::Input.error(format!("several packages are called `{name}`; name one of {}", private.join(", "))))
        }
        [] if others.contains(&official) || release(settings, name, "latest")?.is_some() => Ok(official),
        [] if others.is_empty() => Err(ErrorKind::NotFound.error(format!(
            "the registry has no package `{name}`; {PRIVATE_NEEDS}, and `plugin:{name}` asks the installed `pulumi` instead"
        ))),
        [] => Err(ErrorKind::NotFound.error(format!(
            "neither Pulumi nor your organization has a package `{name}`; if you mean another publisher's, name it: {}",
            others.join(", ")
        ))),
    }
}

/// The address of each package called `name` that the user may see.
fn namesakes(settings: &Settings, name: &str) -> Result<BTreeSet<String>> {
    let mut found = BTreeSet::new();
    let mut query = format!("?name={name}");
    let mut asked = BTreeSet::new();
    while asked.insert(query.clone())
        && let Some(page) = ask::<Page>(settings, &query)?
    {
        let namesakes = page.packages.into_iter().flatten().filter(|listed| listed.name == name);
        found.extend(namesakes.map(|listed| format!("{}/{}/{name}", listed.source, listed.publisher)));
        if let Some(token) = page.continuation_token.filter(|token| !token.is_empty()) {
            query = format!("?name={name}&continuationToken={}", utf8_percent_encode(&token, NON_ALPHANUMERIC));
        }
    }
    Ok(found)
}

fn release(settings: &Settings, address: &str, version: &str) -> Result<Option<Release>> {
    let address = if address.contains('/') { address.to_owned() } else { format!("{OFFICIAL}/{address}") };
    if address.starts_with("private/") && settings.pulumi_token.is_none() {
        return Err(ErrorKind::Denied.error(PRIVATE_NEEDS));
    }
    ask(settings, &format!("/{address}/versions/{version}"))
}

fn ask<T: DeserializeOwned>(settings: &Settings, rest: &str) -> Result<Option<T>> {
    let url = format!("{}/api/registry/packages{rest}", settings.pulumi_api.trim_end_matches('/'));
    let parse = |body: Vec<u8>| {
        serde_json::from_slice(&body).map_err(|cause| {
            ErrorKind::Network.error(format!("{} did not answer as a registry does: {cause}", public(&url)))
        })
    };
    let body = http::get(settings, &url, settings.pulumi_token.as_deref(), None).map_err(|mut error| {
        if error.kind == ErrorKind::Denied {
            let sent = if settings.pulumi_token.is_some() { "check PULUMI_ACCESS_TOKEN" } else { PRIVATE_NEEDS };
            error.message += &format!(" ({sent})");
        }
        error
    })?;
    body.map(parse).transpose()
}
