//! Where a schema comes from, as the manifest spells it.

use std::fmt;

use semver::Version;
use serde::{Deserialize, Serialize};

use super::place::{Place, filled};
use crate::read::{self, Kind};
use crate::{Error, Result};

/// Stands for the pinned version in a path, a URL or a parameter.
pub const VERSION_PLACEHOLDER: &str = "{version}";

/// The `source` of a package in the manifest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum SchemaSource {
    /// `pulumi:NAME` or `pulumi:SOURCE/PUBLISHER/NAME`: Pulumi's registry.
    Registry(String),
    /// `plugin:NAME`: what the installed `pulumi` gets from the provider itself.
    Plugin(String),
    /// `plugin:NAME@VERSION PARAMETER...`: the package that a plugin serves for those parameters, such as a Terraform
    /// provider through Pulumi's bridge. The manifest's `version` is that package's, and not the plugin's.
    Parameterized {
        plugin: String,
        plugin_version: Version,
        parameters: Vec<String>,
    },
    /// `terraform:NAMESPACE/NAME`: what the installed `tofu` or `terraform` gets from the provider itself.
    Terraform(String),
    Url(String),
    /// A file, relative to the manifest.
    Path(String),
    /// `module:ADDRESS` or `crd:ADDRESS`, at any [`Place`]. The lock file also has `pages:ADDRESS`.
    Files(Kind, String),
}

impl SchemaSource {
    /// Whether a version names one release, whose schema never changes.
    pub fn has_releases(&self) -> bool {
        let is_any_file = matches!(self.place(), Some(Place::Url(_) | Place::Path(_) | Place::Remote(_)));
        self.needs_version() && !is_any_file
    }

    /// Where it is, unless it is a provider that is known by name.
    pub fn place(&self) -> Option<Place<'_>> {
        match self {
            Self::Url(url) => Some(Place::Url(url)),
            Self::Path(path) => Some(Place::Path(path)),
            Self::Files(kind, address) => Some(Place::parse(*kind, address)),
            _ => None,
        }
    }

    /// The way from the manifest to that release, if it is a file or folder.
    pub fn path(&self, version: Option<&Version>) -> Option<String> {
        let Place::Path(path) = self.place()? else { return None };
        Some(filled(path, version))
    }

    /// Whether it is a file or folder.
    pub fn is_local(&self) -> bool {
        self.path(None).is_some()
    }

    /// Whether the source says nothing without a version.
    pub fn needs_version(&self) -> bool {
        match self {
            Self::Parameterized { parameters, .. } => parameters.iter().any(|it| it.contains(VERSION_PLACEHOLDER)),
            _ => self.place().is_none_or(|place| place.needs_version()),
        }
    }

    /// The path or URL, or else the name that messages use for that release.
    pub fn at(&self, version: Option<&Version>) -> String {
        let text = self.to_string();
        match version {
            Some(version) if self.needs_version() && !text.contains(VERSION_PLACEHOLDER) => format!("{text}@{version}"),
            _ => filled(&text, version),
        }
    }
}

impl TryFrom<String> for SchemaSource {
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
            Some(("plugin", rest)) if rest.contains(' ') => parameterized(rest).ok_or_else(|| {
                Error::new(format!("the source `{text}` should have the form `plugin:NAME@VERSION PARAMETER...`"))
            }),
            Some(("plugin", rest)) => address(rest, &[1], "`plugin:NAME`").map(Self::Plugin),
            Some(("terraform", rest)) => address(rest, &[2, 3], "`terraform:NAMESPACE/NAME`").map(Self::Terraform),
            Some(("module" | "crd" | "pages", "")) => Err(Error::new(format!("the source `{text}` needs an address"))),
            Some(("module", rest)) => Ok(Self::Files(Kind::Module, rest.to_owned())),
            Some(("crd", rest)) => Ok(Self::Files(Kind::Crds, rest.to_owned())),
            Some(("pages", rest)) => Ok(Self::Files(Kind::Pages, rest.to_owned())),
            Some(("http" | "https", _)) => Ok(Self::Url(text)),
            // One letter is a Windows drive.
            Some((scheme, _)) if scheme.len() > 1 && is_name(scheme) => Err(Error::new(format!(
                "the source `{text}` should be a path, or begin with `pulumi:`, `plugin:`, `terraform:`, `module:`, `crd:` or `https:`"
            ))),
            _ if text.is_empty() => Err(Error::new("the source is empty")),
            _ => Ok(Self::Path(text)),
        }
    }
}

fn parameterized(text: &str) -> Option<SchemaSource> {
    let words = shlex::split(text)?;
    let (release, parameters) = words.split_first().filter(|(_, parameters)| !parameters.is_empty())?;
    let (plugin, version) = release.split_once('@').filter(|(plugin, _)| is_name(plugin))?;
    let plugin_version = read::version(version).ok()?;
    Some(SchemaSource::Parameterized { plugin: plugin.to_owned(), plugin_version, parameters: parameters.to_vec() })
}

/// Whether `text` can stand in a URL or on a command line as it is.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl fmt::Display for SchemaSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Registry(address) => write!(f, "pulumi:{address}"),
            Self::Plugin(name) => write!(f, "plugin:{name}"),
            Self::Parameterized { plugin, plugin_version, parameters } => {
                write!(f, "plugin:{plugin}@{plugin_version}")?;
                parameters.iter().try_for_each(|parameter| match shlex::try_quote(parameter) {
                    Ok(quoted) if parameter != VERSION_PLACEHOLDER => write!(f, " {quoted}"),
                    _ => write!(f, " {parameter}"),
                })
            }
            Self::Terraform(address) => write!(f, "terraform:{address}"),
            Self::Url(place) | Self::Path(place) => f.write_str(place),
            Self::Files(Kind::Module, address) => write!(f, "module:{address}"),
            Self::Files(Kind::Crds, address) => write!(f, "crd:{address}"),
            Self::Files(Kind::Pages, address) => write!(f, "pages:{address}"),
        }
    }
}

impl From<SchemaSource> for String {
    fn from(source: SchemaSource) -> Self {
        source.to_string()
    }
}
