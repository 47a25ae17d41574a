//! What the manifest and the lock file have in common: TOML with a format version.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{ErrorKind, Result};

/// The newest format that this release reads, and the one that it writes. Every older one must stay readable.
pub const FORMAT: u32 = 1;

/// Parses a stored file. The format is checked first, so that a newer file is not blamed for its unknown keys.
pub fn parse<T: DeserializeOwned>(origin: &str, text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<u32>,
    }
    match deserialize::<Header>(origin, text)?.format {
        Some(format) if format > FORMAT => Err(ErrorKind::Manifest
            .error(format!(
                "this file has format {format}, and cratewright {} reads up to {FORMAT}; install a newer cratewright",
                super::GENERATOR
            ))
            .in_file(origin)),
        _ => deserialize(origin, text),
    }
}

fn deserialize<T: DeserializeOwned>(origin: &str, text: &str) -> Result<T> {
    toml_edit::de::from_str(text).map_err(|cause| {
        let error = ErrorKind::Manifest.error(cause.message().trim_end()).in_file(origin);
        match cause.span().and_then(|span| text.get(..span.start)) {
            Some(before) => {
                let line = before.rsplit('\n').next().unwrap_or_default();
                error.at(format!("line {} column {}", before.matches('\n').count() + 1, line.chars().count() + 1))
            }
            None => error,
        }
    })
}
