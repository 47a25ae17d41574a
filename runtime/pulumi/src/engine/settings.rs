//! What a run is told before it starts.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::Map;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub(crate) organization: String,
    pub(crate) project: String,
    pub(crate) stack: String,
    pub(crate) root_directory: PathBuf,
    pub(crate) preview: bool,
    /// Decrypted values, by `namespace:name`.
    pub(crate) config: Map<String>,
    pub(crate) secret_keys: BTreeSet<String>,
    /// What stands in for the process's environment, under mocks.
    pub(crate) environment: Option<Map<String>>,
}

impl Settings {
    /// An environment variable, unless it is unset or empty.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let value = match &self.environment {
            Some(environment) => environment.get(name).cloned(),
            None => std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()),
        };
        value.filter(|value| !value.is_empty())
    }
}
