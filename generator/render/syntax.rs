//! The ways in which schema text may enter Rust source: as a literal, or in the comment and attributes above an item.

use askama::Template;

use super::lines;
use crate::docs::bare;
use crate::model::Literal;
use crate::prose;

/// A string literal. `Debug` escapes whatever the compiler would refuse or warn of, and no mark of [`lines`] is left.
pub fn literal(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte)) {
        return ["\"", text, "\""].concat();
    }
    let escape = |literal: String, mark: &char| literal.replace(*mark, &mark.escape_unicode().to_string());
    lines::MARKS.iter().fold(format!("{text:?}"), escape)
}

/// A value as a Rust literal of its own type.
pub fn value(value: &Literal) -> String {
    match value {
        Literal::String(text) => literal(text),
        Literal::Number(number) => format!("{number:?}"),
        Literal::Bool(_) | Literal::Integer(_) => value.to_string(),
    }
}

/// The doc comment and attributes of an item. It starts and ends where the item's own first line would start.
#[derive(Template)]
#[template(path = "rust/header.rs.j2", escape = "none")]
pub struct Header {
    /// Markdown that is safe in a comment.
    docs: String,
    alias: Option<String>,
    /// Markdown, in which rustdoc resolves links.
    deprecation: Option<String>,
    indentation: &'static str,
}

impl Header {
    pub fn new(docs: String) -> Self {
        Self { docs, alias: None, deprecation: None, indentation: "" }
    }

    /// Makes the item `name` searchable by `other`, if that differs and rustdoc allows it.
    pub fn alias(self, other: &str, name: &str) -> Self {
        let allowed = other.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"'\\".contains(&byte));
        Self { alias: (allowed && !other.is_empty() && other != bare(name)).then(|| other.to_owned()), ..self }
    }

    pub fn deprecated(self, message: Option<&str>) -> Self {
        Self { deprecation: message.map(prose::markdown), ..self }
    }

    /// For an item within a struct, an enum or an `impl`.
    pub fn indented(self) -> Self {
        Self { indentation: "    ", ..self }
    }
}
