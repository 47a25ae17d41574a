//! Pulumi's package registry.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use semver::Version;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Fetched, http};
use crate::workflow::Settings;
use crate::{Error, Result};

/// The source and publisher that a bare name stands for.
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
    Ok(release(settings, address, "latest")?.ok_or_else(|| Error::new("the registry has no such package"))?.version)
}

pub fn fetch(settings: &Settings, address: &str, version: &Version) -> Result<Fetched> {
    let release = release(settings, address, &version.to_string())?
        .ok_or_else(|| Error::new(format!("the registry has no release {version} of this package")))?;
    // The schema is served by another host, which must not see the token.
    let bytes = http::get(settings, &release.schema_url, None, Some(&format!("{address} {version}")))?
        .ok_or_else(|| Error::new(format!("there is no schema at {}", http::public(&release.schema_url))))?;
    Ok(Fetched { bytes, server: release.server.filter(|server| !server.is_empty()) })
}

/// The address of the package called `name`: Pulumi's own if there is one, or else the only one.
pub fn locate(settings: &Settings, name: &str) -> Result<String> {
    if release(settings, name, "latest")?.is_some() {
        return Ok(name.to_owned());
    }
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
    match Vec::from_iter(found).as_slice() {
        [] => Err(Error::new(format!(
            "the registry has no package `{name}`; {PRIVATE_NEEDS}, and `plugin:{name}` asks the installed `pulumi` instead"
        ))),
        [only] => Ok(only.clone()),
        several => Err(Error::new(format!("several packages are called `{name}`; name one of {}", several.join(", ")))),
    }
}

fn release(settings: &Settings, address: &str, version: &str) -> Result<Option<Release>> {
    let address = if address.contains('/') { address.to_owned() } else { format!("{OFFICIAL}/{address}") };
    if address.starts_with("private/") && settings.pulumi_token.is_none() {
        return Err(Error::new(PRIVATE_NEEDS));
    }
    ask(settings, &format!("/{address}/versions/{version}"))
}

fn ask<T: DeserializeOwned>(settings: &Settings, rest: &str) -> Result<Option<T>> {
    let url = format!("{}/api/registry/packages{rest}", settings.pulumi_api.trim_end_matches('/'));
    let parse = |body: Vec<u8>| {
        serde_json::from_slice(&body)
            .map_err(|cause| Error::new(format!("{} did not answer as a registry does: {cause}", http::public(&url))))
    };
    http::get(settings, &url, settings.pulumi_token.as_deref(), None)?.map(parse).transpose()
}
