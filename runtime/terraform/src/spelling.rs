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
    Error::new(match nearest(written, names) {
        Some(nearest) => format!("there is no property `{written}`; the nearest is `{nearest}`"),
        None => format!("there is no property `{written}`"),
    })
}

/// The one of `names` that takes the fewest edits to become `written`.
///
/// `strsim` has this distance, but would add 3% to a program's first build.
pub(crate) fn nearest<'a>(written: &str, names: &[&'a str]) -> Option<&'a str> {
    names.iter().copied().min_by_key(|name| {
        // The edits that make each start of `written` of what has been read of `name`.
        let mut edits = Vec::from_iter(0..written.len() + 1);
        for letter in name.bytes() {
            let mut replaced = edits[0];
            edits[0] += 1;
            for (index, wanted) in written.bytes().enumerate() {
                let fewest = (replaced + usize::from(letter != wanted)).min(edits[index].min(edits[index + 1]) + 1);
                replaced = std::mem::replace(&mut edits[index + 1], fewest);
            }
        }
        edits[written.len()]
    })
}
