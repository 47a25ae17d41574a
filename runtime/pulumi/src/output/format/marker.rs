//! The text that stands for an output, and the check that keeps it out of a deployment.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Archive, Asset, Error, Result, Value};

/// The word in it is one that no real text has, and that survives changes of case and punctuation.
pub(super) const TEXT: &str = "[PendingPulumiOutput]";

/// Whether [`TEXT`] was ever written to a string of the program's. Until then there is nothing to look for.
static ESCAPED: AtomicBool = AtomicBool::new(false);

pub(super) fn note_escape() {
    ESCAPED.store(true, Ordering::Relaxed);
}

/// Fails if any text in a value holds the debug text of an output.
pub(crate) fn refuse_debug_text(value: &Value) -> Result<()> {
    let mut found = false;
    if ESCAPED.load(Ordering::Relaxed) {
        value.walk(&mut |part| {
            found |= match part {
                Value::String(text) => occurs_in(text),
                Value::Map(entries) => entries.keys().any(|key| occurs_in(key)),
                Value::Asset(asset) => occurs_in_asset(asset),
                Value::Archive(archive) => occurs_in_archive(archive),
                _ => false,
            }
        });
    }
    let message = "it holds the debug text of an output, not its value: use `pulumi::format!` in place of `format!`";
    if found { Err(Error::new(message)) } else { Ok(()) }
}

fn occurs_in(text: &str) -> bool {
    let word = TEXT.trim_matches(['[', ']']).as_bytes();
    text.as_bytes().windows(word.len()).any(|window| window.eq_ignore_ascii_case(word))
}

fn occurs_in_asset(asset: &Asset) -> bool {
    match asset {
        Asset::File(text) | Asset::Text(text) | Asset::Remote(text) => occurs_in(text),
        Asset::Archive(archive) => occurs_in_archive(archive),
    }
}

fn occurs_in_archive(archive: &Archive) -> bool {
    match archive {
        Archive::File(text) | Archive::Remote(text) => occurs_in(text),
        Archive::Assets(assets) => assets.iter().any(|(name, asset)| occurs_in(name) || occurs_in_asset(asset)),
    }
}
