//! The manifest workflow: pinned schemas, and the crates that are generated from them.
//!
//! Every command first fetches, checks and renders all that it needs, and only then writes, so one that fails has
//! changed nothing.
//!
//! ```no_run
//! use cratewright::workflow::{Project, Settings};
//!
//! let settings = Settings::from_env();
//! Project::open("schema/cratewright.toml".as_ref(), &settings)?.pinned()?.render()?.write()?;
//! # Ok::<(), cratewright::Error>(())
//! ```

mod add;
mod cache;
#[cfg(feature = "report")]
mod compare;
mod fetch;
mod folders;
pub(crate) mod git;
mod history;
mod lock;
mod manifest;
mod output;
mod pinned;
mod place;
mod portable;
mod project;
mod search;
mod source;
mod spec;
mod staged;
mod stored;
pub(crate) mod tool;
mod update;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use etcetera::BaseStrategy;

pub(crate) use self::fetch::public;
pub use self::output::Output;
pub use self::project::{MANIFEST, Project, State};
pub use self::search::Found;
pub use self::spec::{Pages, Spec};
pub(crate) use self::staged::Staged;
pub use self::update::Request;
use crate::Error;

/// The release of the generator, as lock files record it.
const GENERATOR: &str = env!("CARGO_PKG_VERSION");

/// What the workflow takes from the machine that it runs on.
pub struct Settings {
    /// The folder that keeps the schemas which were fetched.
    pub cache_dir: PathBuf,
    /// The base URL of Pulumi's registry.
    pub pulumi_api: String,
    /// For private packages. It is sent to `pulumi_api` and nowhere else.
    pub pulumi_token: Option<String>,
    /// Is told of progress and warnings.
    pub observer: Box<dyn Fn(Event<'_>) + Send + Sync>,
}

/// What happens on the way, for whoever shows it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A download has begun, or has got further.
    Downloading {
        /// What is downloaded.
        label: &'a str,
        /// The bytes so far.
        received: u64,
        /// The size in bytes, if the server gives it.
        total: Option<u64>,
    },
    /// A download has ended, in success or not.
    Downloaded {
        /// What was downloaded.
        label: &'a str,
        /// The bytes that came.
        received: u64,
    },
    /// An installed tool is being asked for that schema, and may download the provider first.
    Asking(&'a str),
    /// `git` or the engine is getting those files: a module, custom resource definitions or a provider's pages.
    Fetching(&'a str),
    /// A problem that does not stop the work.
    Warning(&'a Error),
}

impl Settings {
    /// From `CRATEWRIGHT_CACHE`, `PULUMI_API` and `PULUMI_ACCESS_TOKEN`, with an observer that shows nothing.
    pub fn from_env() -> Self {
        Self::from_variables(|name| env::var_os(name))
    }

    fn from_variables(lookup: impl Fn(&str) -> Option<OsString>) -> Self {
        let variable = |name| lookup(name).filter(|value| !value.is_empty());
        let text = |name| variable(name).map(|value| value.to_string_lossy().into_owned());
        let usual_cache = || etcetera::choose_base_strategy().map_or_else(|_| env::temp_dir(), |dirs| dirs.cache_dir());
        let pulumi_api = text("PULUMI_API");
        Self {
            cache_dir: variable("CRATEWRIGHT_CACHE").map_or_else(|| usual_cache().join("cratewright"), PathBuf::from),
            // The token may be for a self-hosted backend, so it goes only to a registry that the user has named.
            pulumi_token: text("PULUMI_ACCESS_TOKEN").filter(|_| pulumi_api.is_some()),
            pulumi_api: pulumi_api.unwrap_or_else(|| "https://api.pulumi.com".to_owned()),
            observer: Box::new(|_| {}),
        }
    }

    fn warn(&self, warning: &Error) {
        (self.observer)(Event::Warning(warning));
    }
}

#[cfg(test)]
mod tests {
    use super::Settings;

    #[test]
    fn the_token_goes_only_to_a_named_registry() {
        let token = |api: &str| {
            let settings = Settings::from_variables(|name| match name {
                "PULUMI_API" => Some(api.into()),
                "PULUMI_ACCESS_TOKEN" => Some("pul-test".into()),
                _ => None,
            });
            settings.pulumi_token
        };
        assert_eq!(token(""), None);
        assert_eq!(token("https://pulumi.example.com").as_deref(), Some("pul-test"));
    }
}
