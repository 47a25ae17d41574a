//! Writes blocks as Markdown that rustdoc, Clippy and GitHub all read the same way.

use super::Style;
use super::inline::{self, longest_backtick_run};
use super::tidy::is_blank;
use super::tree::{Block, Inline};

/// Any other label is written as `text`: rustdoc runs a block whose label is empty or one of its own words.
const LANGUAGES: &[&str] = &["bash", "dockerfile", "hcl", "json", "sh", "shell", "sql", "toml", "xml", "yaml"];

pub(super) fn markdown(blocks: &[Block], style: &Style<'_>) -> String {
    Writer { style, open_headings: Vec::new() }.blocks(blocks, false)
}

/// A fenced code block that nothing in `text` can close.
pub fn fenced(label: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}{label}\n{}\n{fence}", text.trim_matches('\n'))
}

struct Writer<'a> {
    style: &'a Style<'a>,
    /// The source's levels of the enclosing headings. Their number gives the level to write, so none is skipped.
    open_headings: Vec<usize>,
}

impl Writer<'_> {
    fn blocks(&mut self, blocks: &[Block], is_item: bool) -> String {
        let mut written = blocks.iter().map(|block| (block, self.block(block)));
        let mut out = written.next().map(|(_, first)| first).unwrap_or_default();
        for (block, text) in written {
            let is_tight = is_item
                && matches!(blocks, [Block::Paragraph(_), _])
                && matches!(block, Block::List { start: None, .. });
            out.extend([if is_tight { "\n" } else { "\n\n" }, &text]);
        }
        out
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Paragraph(text) => inline::line(text, self.style.resolve),
            Block::Heading(level, text) => self.heading(*level, text),
            Block::Code { language, text } => {
                fenced(if LANGUAGES.contains(&language.as_str()) { language } else { "text" }, &printable(text))
            }
            Block::Quote(inner) => indent(&self.blocks(inner, false), "> ", "> "),
            Block::List { start, items } => self.list(*start, items),
            Block::Table(rows) => self.table(rows),
            Block::Finished(markdown) => markdown.clone(),
            Block::Example(_) => String::new(),
        }
    }

    fn heading(&mut self, level: usize, text: &[Inline]) -> String {
        self.open_headings.retain(|&open| open < level);
        let marks = "#".repeat((self.style.heading_level + self.open_headings.len()).min(6));
        self.open_headings.push(level);
        // A link inside a heading would fight the heading's own anchor.
        let unlinked = |mention: super::Mention<'_>| {
            (self.style.resolve)(mention).map(|target| super::Target { link: None, ..target })
        };
        format!("{marks} {}", inline::line(text, &unlinked))
    }

    fn list(&mut self, start: Option<u64>, items: &[Vec<Block>]) -> String {
        let item = |(item, index): (&Vec<Block>, u64)| {
            // A list's number has at most nine digits.
            let mark = start.map_or("* ".to_owned(), |start| format!("{}. ", (start + index).min(999_999_999)));
            indent(&self.blocks(item, true), &mark, &" ".repeat(mark.len()))
        };
        items.iter().zip(0..).map(item).collect::<Vec<_>>().join("\n")
    }

    fn table(&self, rows: &[Vec<Vec<Inline>>]) -> String {
        let cell = |cell: &Vec<Inline>| format!(" {} |", inline::line(cell, self.style.resolve).replace('|', "\\|"));
        let mut lines: Vec<_> =
            rows.iter().map(|row| format!("|{}", row.iter().map(cell).collect::<String>())).collect();
        if let Some(header) = rows.first() {
            lines.insert(1, format!("|{}", " --- |".repeat(header.len())));
        }
        lines.join("\n")
    }
}

fn indent(text: &str, first: &str, rest: &str) -> String {
    let mut out = String::with_capacity(text.len() + first.len());
    for line in text.lines() {
        let prefix = if out.is_empty() { first } else { rest };
        out.extend([if line.is_empty() { prefix.trim_end() } else { prefix }, line, "\n"]);
    }
    out.pop();
    out
}

/// Code with its layout, but without tabs, control characters or trailing spaces.
fn printable(code: &str) -> String {
    let line = |line: &str| line.trim_end_matches(is_blank).replace('\t', "    ").replace(is_blank, " ");
    code.lines().map(line).collect::<Vec<_>>().join("\n")
}
