//! Whether two descriptions say the same thing.

use super::Description;
use super::tree::{Block, Inline, ref_name};

/// Whether two descriptions differ only in wrapping, markup, repairable damage, or code in other languages.
/// `same_example` compares two Pulumi YAML programs whose text differs.
pub fn same(old: &str, new: &str, same_example: impl Fn(&str, &str) -> bool) -> bool {
    if old == new {
        return true;
    }
    let (old, new) = (Description::parse(old), Description::parse(new));
    old.examples.len() == new.examples.len()
        && essence(&old.blocks) == essence(&new.blocks)
        && old
            .examples
            .iter()
            .zip(&new.examples)
            .all(|(old, new)| old.text == new.text || same_example(&old.text, &new.text))
}

/// The characters that carry meaning.
fn essence(blocks: &[Block]) -> String {
    let mut words = String::new();
    push_blocks(blocks, &mut words);
    let mut essence = String::with_capacity(words.len());
    // Rewrapping turns bullets and callout marks into words.
    for word in words.split_whitespace().filter(|word| !["*", "-", "+", ">", "~>", "->", "!>"].contains(word)) {
        let mut chars = word.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '`' | '\'' | '"' | '\\' => {}
                // Format damage can swallow this full stop without trace.
                '.' if essence.ends_with('%') => {}
                // `snake_case` and `camelCase` are two languages' spellings of one name.
                '_' if chars.peek().is_some_and(|next| next.is_ascii_lowercase() || next.is_ascii_digit()) => {
                    essence.extend(chars.next().map(|next| next.to_ascii_uppercase()));
                }
                c => essence.push(c),
            }
        }
    }
    essence
}

fn push_blocks(blocks: &[Block], out: &mut String) {
    for block in blocks {
        match block {
            Block::Paragraph(text) | Block::Heading(_, text) => push_inlines(text, out),
            Block::Code { text, .. } | Block::Finished(text) => out.push_str(text),
            Block::Quote(inner) => push_blocks(inner, out),
            Block::List { start, items } => {
                for (item, index) in items.iter().zip(0..) {
                    out.extend(start.map(|start| format!("{}. ", start + index)));
                    push_blocks(item, out);
                }
            }
            Block::Table(rows) => rows.iter().flatten().for_each(|cell| push_inlines(cell, out)),
            Block::Example(_) => {}
        }
        out.push(' ');
    }
}

fn push_inlines(inlines: &[Inline], out: &mut String) {
    for inline in inlines {
        match inline {
            Inline::Text(text) | Inline::Code(text) => out.push_str(text),
            Inline::Emphasis(inner) | Inline::Strong(inner) => push_inlines(inner, out),
            Inline::Link { url, text } => {
                push_inlines(text, out);
                if Inline::plain(text) != *url {
                    out.extend(["(", url, ")"]);
                }
            }
            Inline::Ref(target) => out.push_str(ref_name(target)),
        }
    }
}
