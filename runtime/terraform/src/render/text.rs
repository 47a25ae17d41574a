//! Names, and the escaping that keeps literal text literal.

use std::fmt::Write;

use crate::error::{Error, Result};

pub(crate) fn is_name(text: &str) -> bool {
    let mut characters = text.chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(|next| next == '-' || unicode_ident::is_xid_continue(next))
}

pub(crate) fn check_name(text: &str) -> Result<&str> {
    if is_name(text) {
        return Ok(text);
    }
    Err(Error::new(format_args!(
        "{text:?} is not a valid name: one starts with a letter or `_`, and goes on with letters, digits, `_` and `-`"
    )))
}

/// What follows an object to read its property `key`.
pub(crate) fn step(key: &str) -> String {
    if is_name(key) { format!(".{key}") } else { format!("[{}]", quoted(key)) }
}

/// Text for a place that OpenTofu reads as a template and Terraform as a literal, so that no escaping suits both.
pub(crate) fn check_constant(text: &str) -> Result<&str> {
    if text.contains("${") || text.contains("%{") {
        return Err(Error::new("cannot hold `${` or `%{`, which OpenTofu evaluates here and Terraform does not"));
    }
    Ok(text)
}

/// Literal text as a part of a template. `last` says that no interpolation follows it.
pub(crate) fn template(text: &str, last: bool) -> String {
    // A final `$` would escape the interpolation after it. The engine's template scanner also drops a leading byte
    // order mark, and stops looking for `${` at a carriage return that no line feed follows.
    let lone_return = text.split('\r').skip(1).any(|rest| !rest.starts_with('\n'));
    if (!last && text.ends_with('$')) || text.starts_with('\u{feff}') || lone_return {
        return format!("${{{}}}", quoted(text));
    }
    text.replace("${", "$${").replace("%{", "%%{")
}

/// Literal text as a string within an expression.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", unquoted(text, true))
}

/// Literal text as a part of a string within an expression. `last` says that no interpolation follows it.
pub(crate) fn unquoted(text: &str, last: bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        let opens = matches!(character, '$' | '%') && {
            let rest = text[index..].trim_start_matches(['$', '%']);
            rest.starts_with('{') || (rest.is_empty() && !last)
        };
        match character {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            _ if opens || character.is_control() => drop(write!(out, "\\u{:04x}", u32::from(character))),
            _ => out.push(character),
        }
    }
    out
}
