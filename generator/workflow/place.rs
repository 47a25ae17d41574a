//! Where the files of a module, of custom resource definitions or of a provider's pages are.
//!
//! Addresses are spelled as Terraform spells a module's `source`, for all three.

use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use semver::Version;

use super::source::VERSION_PLACEHOLDER;
use crate::read::{self, Kind};

/// The tag of a release, unless an address names another.
pub const USUAL_TAG: &str = "v{version}";

#[derive(Debug, Clone, PartialEq)]
pub enum Place<'a> {
    /// A file or folder, relative to the manifest.
    Path(&'a str),
    Git(Repository),
    /// One file of custom resource definitions.
    Url(&'a str),
    /// A module in a registry, which the installed `tofu` or `terraform` gets.
    Registry(&'a str),
    /// A module that they get from elsewhere, such as an archive or a bucket.
    Remote(&'a str),
}

/// `git::URL//FOLDER?ref=REFERENCE`.
#[derive(Debug, Clone, PartialEq)]
pub struct Repository {
    pub url: String,
    /// Empty for its root.
    pub folder: String,
    /// A tag, branch or commit, if the address names one.
    pub reference: Option<String>,
}

impl<'a> Place<'a> {
    pub fn parse(kind: Kind, text: &'a str) -> Self {
        let is_local = text.starts_with('.') || Path::new(text).is_absolute();
        match (Repository::parse(kind, text), kind) {
            _ if is_local => Self::Path(text),
            (Some(repository), _) => Self::Git(repository),
            (None, Kind::Module) if text.contains("://") || text.contains("::") => Self::Remote(text),
            (None, Kind::Module) if text.split_terminator('/').count() >= 3 => Self::Registry(text),
            (None, _) if text.contains("://") => Self::Url(text),
            (None, _) => Self::Path(text),
        }
    }

    /// Whether the place says nothing without a version.
    pub fn needs_version(&self) -> bool {
        match self {
            Self::Registry(_) => true,
            Self::Git(repository) => repository.pattern().contains(VERSION_PLACEHOLDER),
            Self::Path(text) | Self::Url(text) | Self::Remote(text) => text.contains(VERSION_PLACEHOLDER),
        }
    }

    /// The name that it suggests for its package.
    pub fn name(&self) -> String {
        let last_part = |text: &str| {
            let path = text.split('?').next().unwrap_or_default().trim_end_matches('/');
            read::name_from(path.rsplit(['/', ':']).next().unwrap_or_default())
        };
        match self {
            Self::Git(Repository { url, folder, .. }) => last_part(if folder.is_empty() { url } else { folder }),
            Self::Registry(address) if !address.contains("//") => {
                // `NAMESPACE/vpc/aws` is published from the repository `terraform-aws-vpc`.
                read::name_from(&address.rsplit('/').take(2).collect::<Vec<_>>().join("-"))
            }
            Self::Path(text) | Self::Url(text) | Self::Registry(text) | Self::Remote(text) => last_part(text),
        }
    }
}

impl Repository {
    fn parse(kind: Kind, text: &str) -> Option<Self> {
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let after_scheme = address.find("://").map_or(0, |at| at + "://".len());
        let (url, folder) = match address[after_scheme..].find("//") {
            Some(at) => (&address[..after_scheme + at], &address[after_scheme + at + "//".len()..]),
            None => (address, ""),
        };
        let is_archive = [".zip", ".gz", ".tgz", ".xz", ".bz2"].iter().any(|ending| url.ends_with(ending));
        let is_plain_url = after_scheme > 0 && !url.contains("::") && !is_archive && !query.contains("archive=");
        let url = match url.strip_prefix("git::") {
            Some(url) => url.to_owned(),
            None if url.starts_with("github.com/") || url.starts_with("bitbucket.org/") => format!("https://{url}"),
            // For custom resources, any other URL is that of a file.
            None if url.starts_with("git@") || is_plain_url && (kind != Kind::Crds || url.ends_with(".git")) => {
                url.into()
            }
            None => return None,
        };
        let reference = query.split('&').find_map(|pair| pair.strip_prefix("ref="));
        Some(Self { url, folder: folder.trim_matches('/').to_owned(), reference: reference.map(str::to_owned) })
    }

    /// The reference, in which [`VERSION_PLACEHOLDER`] may stand for a release.
    pub fn pattern(&self) -> &str {
        self.reference.as_deref().unwrap_or(USUAL_TAG)
    }

    /// This address with the reference of that release.
    pub fn at(&self, version: Option<&Version>) -> Self {
        Self { reference: Some(filled(self.pattern(), version)), ..self.clone() }
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.folder.is_empty() { "" } else { "//" };
        write!(f, "git::{}{separator}{}?ref={}", self.url, self.folder, self.pattern())
    }
}

/// `pattern` with the version in the place of [`VERSION_PLACEHOLDER`].
pub fn filled(pattern: &str, version: Option<&Version>) -> String {
    version.map_or_else(|| pattern.to_owned(), |version| pattern.replace(VERSION_PLACEHOLDER, &version.to_string()))
}

/// A module's address without the password or the keys in it. The engine can find those elsewhere.
pub fn without_credentials(address: &str) -> String {
    static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(://)[^/?@]*:[^/?]*@|\b(?:sshkey|aws_access_[a-z_]+)=[^&]*&?").expect("it is valid")
    });
    CREDENTIAL.replace_all(address, "$1").trim_end_matches(['?', '&']).to_owned()
}

/// The repository that the public registries publish a provider from. One on another host follows no convention.
pub fn conventional_pages(provider: &str) -> Option<String> {
    let provider = provider.to_lowercase();
    match provider.split('/').collect::<Vec<_>>()[..] {
        [namespace, name] | ["registry.opentofu.org" | "registry.terraform.io", namespace, name] => {
            Some(format!("https://github.com/{namespace}/terraform-provider-{name}"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_terraform_reads_it_and_suggests_a_name() {
        use Kind::{Crds, Module, Pages};
        for (kind, text, expected, name) in [
            (Module, "./a/b/net", "path", "net"),
            (Module, "modules/Net_1.2.0/", "path", "net"),
            (Module, "acme/vpc/aws", "registry", "aws-vpc"),
            (Module, "example.com/acme/vpc/aws//modules/endpoints", "registry", "endpoints"),
            (Module, "https://example.com/net-{version}.zip", "remote", "net"),
            (Module, "s3::https://example.com/net", "remote", "net"),
            (
                Module,
                "github.com/a/terraform-aws-vpc",
                "git::https://github.com/a/terraform-aws-vpc?ref=v{version}",
                "aws-vpc",
            ),
            (Module, "git@example.com:net.git?depth=1&ref=a/b", "git::git@example.com:net.git?ref=a/b", "net"),
            (Module, "git::file:///r//m/k8s?ref=main", "git::file:///r//m/k8s?ref=main", "k8s"),
            (Pages, "https://example.com/p", "git::https://example.com/p?ref=v{version}", "p"),
            (Pages, "vendor/provider/docs", "path", "docs"),
            (Crds, "https://example.com/v1/cert-manager.crds.yaml?key=a", "url", "cert-manager-crds"),
            (
                Crds,
                "https://example.com/r.git//config/gates",
                "git::https://example.com/r.git//config/gates?ref=v{version}",
                "gates",
            ),
            (Crds, "gateway-api-v1.4.1.yaml.gz", "path", "gateway-api"),
        ] {
            let place = Place::parse(kind, text);
            let found = match &place {
                Place::Git(repository) => repository.to_string(),
                other => format!("{other:?}").split('(').next().unwrap().to_lowercase(),
            };
            assert_eq!((found.as_str(), place.name().as_str()), (expected, name), "{text}");
        }
    }

    #[test]
    fn only_credentials_are_taken_out_of_an_address() {
        for (address, expected) in [
            ("https://me:p@ss@example.com:8443/a@b.zip", "https://example.com:8443/a@b.zip"),
            ("s3::https://example.com/n?aws_access_key_id=A&aws_access_key_secret=B", "s3::https://example.com/n"),
            ("s3::https://example.com/n?aws_access_token=A&region=eu", "s3::https://example.com/n?region=eu"),
        ] {
            assert_eq!(without_credentials(address), expected);
        }
        for plain in ["git::ssh://git@example.com:22/n.git?ref=a@b", "git::git@example.com:n.git", "acme/vpc/aws"] {
            assert_eq!(without_credentials(plain), plain);
        }
    }
}
