//! Where a schema comes from, as the manifest and the command line spell it.

use std::fmt;
use std::path::Path;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, read};

/// Stands for the pinned version in a path or URL.
pub const VERSION_PLACEHOLDER: &str = "{version}";

/// The `source` of a package in the manifest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Source {
    /// `pulumi:NAME` or `pulumi:SOURCE/PUBLISHER/NAME`: Pulumi's registry.
    Registry(String),
    /// `plugin:NAME`: what the installed `pulumi` gets from the provider itself.
    Plugin(String),
    /// `terraform:NAMESPACE/NAME`: what the installed `tofu` or `terraform` gets from the provider itself.
    Terraform(String),
    Url(String),
    /// A file, relative to the manifest.
    Path(String),
}

impl Source {
    /// Whether a version names one release, whose schema never changes.
    pub fn has_releases(&self) -> bool {
        !matches!(self, Self::Url(_) | Self::Path(_))
    }

    /// Whether the source says nothing without a version.
    pub fn needs_version(&self) -> bool {
        match self {
            Self::Url(place) | Self::Path(place) => place.contains(VERSION_PLACEHOLDER),
            _ => true,
        }
    }

    /// The path or URL, or else the name that messages use for that release.
    pub fn at(&self, version: Option<&Version>) -> String {
        match (self, version) {
            (_, None) => self.to_string(),
            (Self::Url(place) | Self::Path(place), Some(version)) => {
                place.replace(VERSION_PLACEHOLDER, &version.to_string())
            }
            (_, Some(version)) => format!("{self}@{version}"),
        }
    }
}

impl TryFrom<String> for Source {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let address = |rest: &str, lengths: &[usize], form: &str| {
            if rest.split('/').all(is_name) && lengths.contains(&rest.split('/').count()) {
                Ok(rest.to_owned())
            } else {
                Err(Error::new(format!("the source `{text}` should have the form {form}")))
            }
        };
        match text.split_once(':') {
            Some(("pulumi", rest)) => {
                address(rest, &[1, 3], "`pulumi:NAME` or `pulumi:SOURCE/PUBLISHER/NAME`").map(Self::Registry)
            }
            Some(("plugin", rest)) => address(rest, &[1], "`plugin:NAME`").map(Self::Plugin),
            Some(("terraform", rest)) => address(rest, &[2, 3], "`terraform:NAMESPACE/NAME`").map(Self::Terraform),
            Some(("http" | "https", _)) => Ok(Self::Url(text)),
            // One letter is a Windows drive.
            Some((scheme, _)) if scheme.len() > 1 && is_name(scheme) => Err(Error::new(format!(
                "the source `{text}` should be a path, or begin with `pulumi:`, `plugin:`, `terraform:` or `https:`"
            ))),
            _ if text.is_empty() => Err(Error::new("the source is empty")),
            _ => Ok(Self::Path(text)),
        }
    }
}

/// Whether `text` can stand in a URL or on a command line as it is.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Registry(address) => write!(f, "pulumi:{address}"),
            Self::Plugin(name) => write!(f, "plugin:{name}"),
            Self::Terraform(address) => write!(f, "terraform:{address}"),
            Self::Url(place) | Self::Path(place) => f.write_str(place),
        }
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        source.to_string()
    }
}

/// `SOURCE[@VERSION]` on the command line. There a bare name means Pulumi's registry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    /// A path is relative to the current folder.
    pub source: Source,
    pub version: Option<Version>,
}

impl std::str::FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (place, version) = split_version(text)?;
        let bare = place.split('/').all(is_name) && !is_file_name(place) && !Path::new(place).is_file();
        let source = if bare { format!("pulumi:{place}") } else { place.to_owned() }.try_into()?;
        Ok(Self { source, version })
    }
}

/// Splits `NAME@VERSION`. The version `latest` is the same as none.
pub fn split_version(text: &str) -> Result<(&str, Option<Version>)> {
    // An `@` may also be a part of a path or URL.
    let Some((name, version)) = text.rsplit_once('@').filter(|(_, rest)| !rest.contains('/') && !is_file_name(rest))
    else {
        return Ok((text, None));
    };
    if version == "latest" {
        return Ok((name, None));
    }
    Ok((name, Some(read::version(version)?)))
}

fn is_file_name(text: &str) -> bool {
    Path::new(text).extension().is_some_and(|ending| ["json", "yaml", "yml", "gz"].iter().any(|known| ending == *known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_is_a_source_and_a_version() {
        for (text, source, version) in [
            ("gcp", Source::Registry("gcp".into()), None),
            ("gcp@latest", Source::Registry("gcp".into()), None),
            ("gcp@v7.21.0", Source::Registry("gcp".into()), Some("7.21.0")),
            ("private/acme/net@1.0.0-rc.1", Source::Registry("private/acme/net".into()), Some("1.0.0-rc.1")),
            ("plugin:random@4.16.7", Source::Plugin("random".into()), Some("4.16.7")),
            ("terraform:hashicorp/google@7.33.0", Source::Terraform("hashicorp/google".into()), Some("7.33.0")),
            ("schema.json", Source::Path("schema.json".into()), None),
            ("a/b/gcp@7.json.gz", Source::Path("a/b/gcp@7.json.gz".into()), None),
            ("gcp-{version}.yaml@1.2.3", Source::Path("gcp-{version}.yaml".into()), Some("1.2.3")),
            (r"C:\schemas\gcp", Source::Path(r"C:\schemas\gcp".into()), None),
            ("https://me@example.com/schema", Source::Url("https://me@example.com/schema".into()), None),
        ] {
            let version = version.map(|version| version.parse().unwrap());
            assert_eq!(text.parse(), Ok(Spec { source, version }), "{text}");
        }
    }

    #[test]
    fn a_malformed_spec_says_what_is_expected() {
        for (text, expected) in [
            ("gcp@7", "such as 1.2.3"),
            ("acme/net", "pulumi:SOURCE/PUBLISHER/NAME"),
            ("plugin:--help", "plugin:NAME"),
            ("terraform:google", "terraform:NAMESPACE/NAME"),
            ("ftp://example.com/a.json", "should be a path"),
            ("@1.0.0", "is empty"),
        ] {
            let error = text.parse::<Spec>().unwrap_err();
            assert!(error.message.contains(expected), "{text}: {error}");
        }
    }
}
