//! Finding a property by a name that the program gave as text.

use crate::error::{Error, Result};

/// The one of `names` that `written` spells, as the schema does or as Rust does: `type` or `r#type`, `self` or `self_`.
pub(crate) fn find(written: &str, names: &[&'static str]) -> Result<&'static str> {
    let letters = |name: &str| name.trim_start_matches("r#").replace(['_', '-', ' '], "").to_lowercase();
    let alike: Vec<_> = names.iter().filter(|name| letters(name) == letters(written)).collect();
    match (names.iter().find(|name| **name == written), alike.as_slice()) {
        (Some(name), _) | (None, &[name]) => Ok(name),
        _ => Err(unknown(written, names)),
    }
}

/// The error for a name that is not one of `names`.
pub(crate) fn unknown(written: &str, names: &[&'static str]) -> Error {
    Error::new(match names.iter().min_by_key(|name| strsim::levenshtein(written, name)) {
        Some(nearest) => format!("there is no property `{written}`; the nearest is `{nearest}`"),
        None => format!("there is no property `{written}`"),
    })
}
