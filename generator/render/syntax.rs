//! The ways in which schema text may enter Rust source.

use std::fmt::Write;

use crate::docs::bare;
use crate::model::{LONGEST_TUPLE, Literal};
use crate::prose;

/// A string literal. `Debug` escapes whatever the compiler would refuse or warn of.
pub fn literal(text: &str) -> String {
    format!("{text:?}")
}

/// A value as a Rust literal of its own type.
pub fn value(value: &Literal) -> String {
    match value {
        Literal::String(text) => literal(text),
        Literal::Number(number) => format!("{number:?}"),
        Literal::Bool(_) | Literal::Integer(_) => value.to_string(),
    }
}

/// Lines of a doc comment, from Markdown that is safe in one. `marker` is `///` or `//!`.
pub fn comment(markdown: &str, marker: &str, indent: usize) -> String {
    let mut text = String::with_capacity(markdown.len() + 16);
    for line in markdown.lines() {
        let space = if line.is_empty() { "" } else { " " };
        let _ = writeln!(text, "{:indent$}{marker}{space}{line}", "");
    }
    text
}

/// The line that makes an item searchable by its name in the schema, if that differs and rustdoc allows it.
pub fn alias(wire: &str, name: &str, indent: usize) -> String {
    let allowed = wire.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"'\\".contains(&byte));
    if wire.is_empty() || !allowed || wire == bare(name) {
        return String::new();
    }
    format!("{:indent$}#[doc(alias = \"{wire}\")]\n", "")
}

/// The line that marks an item as deprecated, if it is. Rustdoc reads the note as Markdown, and resolves its links.
pub fn deprecated(message: Option<&str>, indent: usize) -> String {
    let line = |message: &str| format!("{:indent$}#[deprecated(note = {})]\n", "", literal(&prose::markdown(message)));
    message.map(line).unwrap_or_default()
}

/// A tuple, as `spell` writes one. It nests where it would be longer than those that the runtimes implement traits for.
pub fn tuple(mut items: Vec<String>, spell: impl Fn(&[String]) -> String) -> String {
    while items.len() > LONGEST_TUPLE {
        items = items.chunks(LONGEST_TUPLE).map(&spell).collect();
    }
    spell(&items)
}
