//! The lines of a manifest that let a change to a deployment pass the gate.
//!
//! A line names one change: the release that brought it, its path and kind, and a digest of what it says. Another
//! change to the same property has another digest, and the same change in a later upgrade has another release.

use semver::Version;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{Change, Class, CrateReport, Report};

/// `accept."CHANGE" = "REASON"`, and where it is.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Acceptance {
    /// The manifest.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The key, which names the change.
    pub change: String,
    /// Why the team accepts it.
    pub reason: String,
}

/// The key that names a change to a deployment.
pub fn key(change: &Change, version: Option<&Version>) -> String {
    let said = serde_json::json!([change.token, change.wire, change.summary]).to_string();
    let (digest, kind) = (format!("{:x}", Sha256::digest(said)), serde_json::json!(change.kind));
    let version = version.map(Version::to_string).unwrap_or_default();
    let parts = [&version, &change.path, kind.as_str().unwrap_or_default(), &digest[..8]];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A key's release, and the rest of it.
fn split(key: &str) -> (Option<Version>, &str) {
    let parts = key.split_once(' ').and_then(|(version, rest)| Some((Some(version.parse().ok()?), rest)));
    parts.unwrap_or((None, key))
}

impl CrateReport {
    /// Whether the upgrade takes in that release. A pull request may move on to a later one after a line is written.
    fn spans(&self, version: Option<&Version>) -> bool {
        let [old, new] = [&self.old_version, &self.new_version].map(Option::as_ref);
        version == new || (old < version && version < new)
    }
}

impl Report {
    /// Applies the accepted lines of the manifest's package `package`, whose crate is `krate`.
    pub fn accept(&mut self, package: &str, krate: &str, lines: impl IntoIterator<Item = Acceptance>) {
        let Some(report) = self.crates.iter_mut().find(|report| report.name == krate) else {
            return self.stale.extend(lines);
        };
        report.package = Some(package.to_owned());
        for line in lines {
            let (version, rest) = split(&line.change);
            let is_current = report.spans(version.as_ref());
            let mut changes =
                report.changes.iter_mut().filter(|change| is_current && change.class == Class::Deployment);
            match changes.find(|change| change.key.as_ref().is_some_and(|key| split(key).1 == rest)) {
                Some(change) if change.accepted.is_none() && (!self.scanned || change.uses.is_some()) => {
                    change.accepted = Some(line.reason);
                }
                _ => self.stale.push(line),
            }
        }
    }
}
