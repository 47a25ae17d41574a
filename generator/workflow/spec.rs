//! A source as the command line gives it, and what that stands for in a manifest.

use std::path::{self, Path, PathBuf};

use semver::Version;

use super::fetch;
use super::git::Remote;
use super::place::{Place, Repository, USUAL_TAG};
use super::project::Project;
use super::source::{SchemaSource, VERSION_PLACEHOLDER, is_name};
use crate::read::{self, Kind};
use crate::{Error, Result, generate};

/// The plugin that makes a Pulumi package of any Terraform provider.
const BRIDGE: &str = "terraform-provider";

/// `SOURCE[@VERSION]`, as `cratewright add` takes it. It is made with [`str::parse`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    wanted: Wanted,
    version: Option<Version>,
    parameters: Vec<String>,
    /// Relative to the current folder.
    pub(super) used_by: Vec<PathBuf>,
    pub(super) name: Option<String>,
    pub(super) pages: Pages,
}

/// Where [`Project::add`] takes a Terraform provider's pages from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Pages {
    /// For a new `terraform:` source, the repository on GitHub that the registries publish it from.
    #[default]
    Conventional,
    /// This repository, or this folder as it is reached from the current one.
    At(String),
    /// Nowhere.
    None,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Wanted {
    /// `NAME` or `PUBLISHER/NAME`, which Pulumi's registry has to be asked about.
    Name(String),
    /// A path is relative to the current folder.
    Source(SchemaSource),
}

impl Spec {
    /// The package that this plugin serves when it is given `parameters`, as in `pulumi package add`.
    pub fn with_parameters(self, parameters: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let parameters = self.parameters.into_iter().chain(parameters.into_iter().map(Into::into)).collect();
        Self { parameters, ..self }
    }

    /// Has [`Project::add`] generate only the items that the Rust source in these folders names.
    pub fn used_by(self, folders: Vec<PathBuf>) -> Self {
        Self { used_by: folders, ..self }
    }

    /// Names the package of a module or of custom resources, if that is not to follow from its address.
    pub fn named(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// Says where a Terraform provider's pages are.
    pub fn with_pages(self, pages: Pages) -> Self {
        Self { pages, ..self }
    }

    fn new(wanted: Wanted, version: Option<Version>) -> Self {
        Self { wanted, version, parameters: Vec::new(), used_by: Vec::new(), name: None, pages: Pages::default() }
    }
}

impl std::str::FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.starts_with("plugin:")
            && let Some([plugin, parameters @ ..]) = shlex::split(text).as_deref()
            && !parameters.is_empty()
        {
            return Ok(plugin.parse::<Self>()?.with_parameters(parameters));
        }
        let (place, version) = split_version(text)?;
        let is_bare = place.split('/').all(is_name) && !is_file_name(place) && !Path::new(place).is_file();
        let wanted = match place.split('/').count() {
            1 | 2 if is_bare => Wanted::Name(place.to_owned()),
            _ if is_bare => Wanted::Source(format!("pulumi:{place}").try_into()?),
            _ => Wanted::Source(place.to_owned().try_into()?),
        };
        Ok(Self::new(wanted, version))
    }
}

/// Splits `NAME@VERSION`. The version `latest` is the same as none.
pub fn split_version(text: &str) -> Result<(&str, Option<Version>)> {
    // An `@` may also be a part of a path or URL.
    let Some((name, version)) =
        text.rsplit_once('@').filter(|(_, rest)| !rest.contains(['/', ':']) && !is_file_name(rest))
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

impl Project<'_> {
    /// The source as the manifest spells it, and the package's version if the spec gives one.
    pub(super) fn resolve(&self, spec: &Spec) -> Result<(SchemaSource, Option<Version>)> {
        let source = match (&spec.wanted, spec.parameters.first()) {
            (Wanted::Name(plugin) | Wanted::Source(SchemaSource::Plugin(plugin)), Some(_)) if is_name(plugin) => {
                return self.parameterized(plugin, spec);
            }
            (_, Some(first)) => {
                return Err(Error::new(format!("`{first}` is a parameter, and only a plugin takes those")));
            }
            (Wanted::Name(name), None) => self.in_registry(name, spec.version.as_ref())?,
            (Wanted::Source(SchemaSource::Path(path)), None) if Path::new(path).is_relative() => {
                SchemaSource::Path(generate::relative(path.as_ref(), self.dir())?)
            }
            (Wanted::Source(SchemaSource::Files(kind, address)), None) => {
                let address = self.anchored(*kind, address)?;
                let Place::Git(repository) = Place::parse(*kind, &address) else {
                    return Ok((SchemaSource::Files(*kind, address), spec.version.clone()));
                };
                let (repository, version) = with_tag_pattern(repository, spec.version.as_ref())
                    .map_err(|error| error.in_file(fetch::public(&address)))?;
                return Ok((SchemaSource::Files(*kind, repository.to_string()), version));
            }
            (Wanted::Source(source), None) => source.clone(),
        };
        Ok((source, spec.version.clone()))
    }

    /// An address as the manifest spells it: a path starts from the manifest, and a module's begins with a dot.
    pub(super) fn anchored(&self, kind: Kind, address: &str) -> Result<String> {
        let path = Path::new(address);
        if path.is_absolute() || !(path.exists() || matches!(Place::parse(kind, address), Place::Path(_))) {
            return Ok(address.to_owned());
        }
        let way = generate::relative(path, self.dir())?;
        let is_bare = !way.starts_with('.') && (kind == Kind::Module || way.is_empty());
        Ok(if is_bare { format!("./{way}") } else { way })
    }

    fn in_registry(&self, name: &str, version: Option<&Version>) -> Result<SchemaSource> {
        let is_meant = |source: &&SchemaSource| match source {
            SchemaSource::Registry(address) => address == name || address.ends_with(&format!("/{name}")),
            _ => false,
        };
        if let Some(pinned) = self.manifest.packages.values().map(|entry| &entry.source).find(is_meant) {
            return Ok(pinned.clone());
        }
        // With no token there is no private package to prefer, so Pulumi's own may come from the cache, offline.
        let official = SchemaSource::Registry(name.to_owned());
        if self.settings.pulumi_token.is_none() && self.store().known(&official, version).is_some() {
            return Ok(official);
        }
        fetch::locate(self.settings, name, version).map(SchemaSource::Registry).map_err(|error| error.in_file(name))
    }

    fn parameterized(&self, plugin: &str, spec: &Spec) -> Result<(SchemaSource, Option<Version>)> {
        // The plugin gets a path again at each deployment, in a folder that is not known here.
        let anchored = |parameter: &String| match path::absolute(parameter) {
            Ok(path) if parameter.starts_with('.') && path.exists() => path.display().to_string(),
            _ => parameter.clone(),
        };
        let mut parameters: Vec<_> = spec.parameters.iter().map(anchored).collect();
        // The provider's version goes where `update` can move it.
        let mut version = None;
        if plugin == BRIDGE && !Path::new(&parameters[0]).is_absolute() {
            match parameters.get(1).map(|second| (read::version(second), second.starts_with("--"))) {
                Some((Ok(given), _)) => (version, parameters[1]) = (Some(given), VERSION_PLACEHOLDER.to_owned()),
                None | Some((_, true)) => parameters.insert(1, VERSION_PLACEHOLDER.to_owned()),
                // A range of versions, or the placeholder itself.
                Some(_) => {}
            }
        }
        let plugin_version = spec.version.clone().map_or_else(|| self.plugin_version(plugin), Ok)?;
        Ok((SchemaSource::Parameterized { plugin: plugin.to_owned(), plugin_version, parameters }, version))
    }

    /// The release of a plugin that the manifest uses already, or else the one that `pulumi` picks.
    fn plugin_version(&self, name: &str) -> Result<Version> {
        for entry in self.manifest.packages.values() {
            if let SchemaSource::Parameterized { plugin, plugin_version, .. } = &entry.source
                && plugin == name
            {
                return Ok(plugin_version.clone());
            }
        }
        let source = SchemaSource::Plugin(name.to_owned());
        self.latest(&source)?.ok_or_else(|| no_latest(&source))
    }
}

/// A repository's address with its version where `update` can move it, and that version if it is known.
fn with_tag_pattern(repository: Repository, version: Option<&Version>) -> Result<(Repository, Option<Version>)> {
    let (pattern, version) = match &repository.reference {
        Some(reference) if reference.contains(VERSION_PLACEHOLDER) => (reference.clone(), version.cloned()),
        // A tag such as `v1.2.0` or `network/1.2.0`, or else a branch or a commit.
        Some(reference) => {
            let split = |(at, _)| Some((&reference[..at], Version::parse(&reference[at..]).ok()?));
            match reference.char_indices().find_map(split) {
                Some((prefix, tagged)) => (format!("{prefix}{VERSION_PLACEHOLDER}"), version.cloned().or(Some(tagged))),
                None => (reference.clone(), version.cloned()),
            }
        }
        None => {
            let tags = Remote::new(&repository.url)?.tags()?;
            let newest =
                |pattern| tags.releases(pattern).into_iter().filter(|it| version.is_none_or(|v| v == it)).max();
            let patterns = [VERSION_PLACEHOLDER, USUAL_TAG].into_iter();
            let pattern = patterns.filter_map(|pattern| Some((newest(pattern)?, pattern))).max_by(|a, b| a.0.cmp(&b.0));
            let wanted = version.map_or_else(|| "any release".to_owned(), ToString::to_string);
            let absent =
                || Error::new(format!("it has no tag for {wanted}; name a tag, branch or commit with `?ref=`"));
            (pattern.ok_or_else(absent)?.1.to_owned(), version.cloned())
        }
    };
    Ok((Repository { reference: Some(pattern), ..repository }, version))
}

pub fn no_latest(source: &SchemaSource) -> Error {
    let message = "this source does not say what its latest version is; give one, as in NAME@1.2.3";
    Error::new(message).in_file(fetch::public(&source.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_is_a_source_and_a_version() {
        use SchemaSource::{Files, Path, Plugin, Registry, Terraform, Url};
        let source = Wanted::Source;
        for (text, wanted, version) in [
            ("gcp", Wanted::Name("gcp".into()), None),
            ("gcp@latest", Wanted::Name("gcp".into()), None),
            ("acme/net@v7.21.0", Wanted::Name("acme/net".into()), Some("7.21.0")),
            ("pulumi:gcp", source(Registry("gcp".into())), None),
            ("private/acme/net@1.0.0-rc.1", source(Registry("private/acme/net".into())), Some("1.0.0-rc.1")),
            ("plugin:random@4.16.7", source(Plugin("random".into())), Some("4.16.7")),
            ("terraform:hashicorp/google@7.33.0", source(Terraform("hashicorp/google".into())), Some("7.33.0")),
            ("module:git@host:net.git", source(Files(Kind::Module, "git@host:net.git".into())), None),
            ("schema.json", source(Path("schema.json".into())), None),
            ("a/b/gcp@7.json.gz", source(Path("a/b/gcp@7.json.gz".into())), None),
            ("gcp-{version}.yaml@1.2.3", source(Path("gcp-{version}.yaml".into())), Some("1.2.3")),
            (r"C:\schemas\gcp", source(Path(r"C:\schemas\gcp".into())), None),
            ("https://me@example.com/schema", source(Url("https://me@example.com/schema".into())), None),
        ] {
            let version = version.map(|version| version.parse().unwrap());
            assert_eq!(text.parse(), Ok(Spec::new(wanted, version)), "{text}");
        }
        let plugin: Spec = "plugin:a@1.0.0".parse().unwrap();
        assert_eq!("plugin:a@1.0.0 'b c' d".parse(), Ok(plugin.with_parameters(["b c", "d"])));
    }

    #[test]
    fn a_malformed_spec_says_what_is_expected() {
        for (text, expected) in [
            ("gcp@7", "such as 1.2.3"),
            ("a/b/c/d", "pulumi:SOURCE/PUBLISHER/NAME"),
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
