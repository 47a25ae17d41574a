//! Descriptions: other people's Markdown, made fit for a doc comment, a reference page or a comparison.
//!
//! A description is repaired as text, parsed into a small tree, tidied, and written out again. Nothing is copied
//! through, so what comes out holds only the constructs that the writer knows to be safe.

mod compare;
mod examples;
mod import;
mod inline;
mod parse;
mod repair;
mod tidy;
mod tree;
mod write;

#[cfg(test)]
mod tests;

pub use compare::same;
pub use import::id as import_id;
pub use inline::{code, escape};
pub use write::fenced;

use crate::model::Engine;
use tree::{Block, Inline};

/// The description as Markdown that is safe in a doc comment, without its examples or a final line break.
pub fn markdown(description: &str) -> String {
    Description::parse(description).markdown(&Style::default())
}

/// A parsed and repaired description.
#[derive(Debug, Clone, Default)]
pub struct Description {
    blocks: Vec<Block>,
    examples: Vec<Source>,
}

/// A program in a description: Pulumi YAML, or Terraform's HCL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// The nearest heading above it, as plain text; empty if there is none.
    pub title: String,
    pub text: String,
    /// Its place, from 0, among the description's blocks in that language, some of which may not be programs.
    pub index: usize,
}

/// Something in prose that may be the name of a property, resource, function or type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mention<'a> {
    /// A name in backticks or single quotes, or a bare word that is spelled like an identifier.
    Name(&'a str),
    /// The target of a `ref` shortcode, such as `#/resources/TOKEN/properties/NAME`.
    Ref(&'a str),
}

/// What to write in place of a mention.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    /// Set as code.
    pub name: String,
    /// A Rust path or a URL, which is written as it is.
    pub link: Option<String>,
}

/// How to write a description.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub resolve: &'a dyn Fn(Mention<'_>) -> Option<Target>,
    /// Finished Markdown for each of [`Description::examples`]. One that has none is left out, with its heading.
    pub examples: &'a [Option<String>],
    /// Finished Markdown for one more example, which gets a section of its own: before the others, or else before the
    /// import instructions.
    pub extra_example: Option<&'a str>,
    /// Finished Markdown that goes before the first heading or example.
    pub after_introduction: Option<&'a str>,
    /// Finished Markdown that opens the import instructions, if there are any.
    pub import: Option<&'a str>,
    /// Names of what is described, in lower case without spaces. An example's title does not repeat them.
    pub subject: &'a [String],
    /// The level of the outermost headings.
    pub heading_level: usize,
}

impl Default for Style<'_> {
    fn default() -> Self {
        Self {
            resolve: &|_| None,
            examples: &[],
            extra_example: None,
            after_introduction: None,
            import: None,
            subject: &[],
            heading_level: 1,
        }
    }
}

impl Description {
    /// Its examples are those in Pulumi YAML.
    pub fn parse(description: &str) -> Self {
        Self::for_engine(Engine::Pulumi, description)
    }

    /// Its examples are those in the language of `engine`.
    pub fn for_engine(engine: Engine, description: &str) -> Self {
        let mut blocks = parse::blocks(&repair::text(description));
        tidy::blocks(&mut blocks);
        let examples = examples::extract(engine, &mut blocks);
        import::tidy(&mut blocks);
        Self { blocks, examples }
    }

    pub fn examples(&self) -> &[Source] {
        &self.examples
    }

    /// Whether it opens with a paragraph, which rustdoc can list the item by.
    pub fn has_summary(&self) -> bool {
        match self.blocks.as_slice() {
            [Block::Paragraph(first), Block::Example(_), ..] => !examples::leads_in(first),
            [first, ..] => matches!(first, Block::Paragraph(_)),
            [] => false,
        }
    }

    /// The first sentence as plain text, if it opens with one.
    pub fn summary(&self) -> Option<String> {
        match self.blocks.first() {
            Some(Block::Paragraph(first)) if self.has_summary() => Some(first_sentence(Inline::plain(first))),
            _ => None,
        }
    }

    /// Markdown that is safe in a doc comment, with no final line break. Each paragraph is one line, so that
    /// rewrapping upstream changes nothing here.
    pub fn markdown(&self, style: &Style<'_>) -> String {
        write::markdown(&examples::arrange(&self.blocks, style), style)
    }
}

fn first_sentence(mut text: String) -> String {
    let is_end = |&at: &usize| {
        text[at + 2..].starts_with(char::is_uppercase)
            && !["e.g", "i.e"].iter().any(|short| text[..at].ends_with(short))
    };
    if let Some(end) = text.match_indices(". ").map(|(at, _)| at).find(is_end) {
        text.truncate(end + 1);
    }
    text
}
