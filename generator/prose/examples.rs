//! Takes the programs out of a description, and puts their translations back.

use std::borrow::Cow;

use super::tree::{Block, Inline};
use super::{Source, Style, import};
use crate::model::Engine;
use crate::program::syntax::yaml;

const OTHER_LANGUAGES: &[&str] =
    &["c#", "csharp", "fsharp", "go", "golang", "java", "javascript", "js", "py", "python", "ts", "typescript"];

/// The blocks that make HCL an example for Terraform.
const DECLARATIONS: &[&str] = &["resource", "data", "ephemeral", "provider", "output", "locals"];

/// The blocks that make it a configuration, and so of no use beside Rust.
const CONFIGURATION: &[&str] = &["resource", "data", "provider", "pulumi", "terraform", "import", "module", "Example"];

/// Replaces each run of one program in several languages by a mark, and returns the forms that `engine` reads.
pub(super) fn extract(engine: Engine, blocks: &mut Vec<Block>) -> Vec<Source> {
    let mut extractor = Extractor { engine, ..Extractor::default() };
    extractor.blocks(blocks);
    extractor.examples
}

#[derive(Default)]
struct Extractor {
    engine: Engine,
    examples: Vec<Source>,
    title: String,
    /// How many blocks in the engine's language there were so far.
    seen: usize,
}

impl Extractor {
    fn blocks(&mut self, blocks: &mut Vec<Block>) {
        for block in blocks.iter_mut() {
            match block {
                Block::Heading(_, text) => self.title = Inline::plain(text),
                Block::Quote(inner) => self.blocks(inner),
                Block::List { items, .. } => items.iter_mut().for_each(|item| self.blocks(item)),
                Block::Code { language, text } => {
                    if let Some(mark) = self.code(language, text) {
                        *block = mark;
                    }
                }
                _ => {}
            }
        }
        blocks.dedup_by(|next, kept| match (next, kept) {
            (Block::Example(next), Block::Example(kept)) if next.is_none() || kept.is_none() => {
                *kept = kept.or(*next);
                true
            }
            _ => false,
        });
    }

    fn code(&mut self, language: &str, text: &mut String) -> Option<Block> {
        let is_program = match (self.engine, language) {
            (Engine::Pulumi, "yaml" | "yml") if text.trim() == "{}" => false,
            (Engine::Pulumi, "yaml" | "yml") if yaml::is_program(text) => true,
            (Engine::Terraform, "hcl" | "terraform" | "tf" | "") if has_block(text, DECLARATIONS) => true,
            (_, "hcl" | "terraform" | "tf") => return has_block(text, CONFIGURATION).then_some(Block::Example(None)),
            (Engine::Terraform, "") => return has_block(text, &["import"]).then_some(Block::Example(None)),
            (Engine::Pulumi, "yaml" | "yml") => {
                self.seen += 1;
                return None;
            }
            (Engine::Pulumi, _) => return OTHER_LANGUAGES.contains(&language).then_some(Block::Example(None)),
            (Engine::Terraform, _) => return None,
        };
        let source = Source { title: self.title.clone(), text: std::mem::take(text), index: self.seen };
        self.seen += 1;
        self.examples.extend(is_program.then_some(source));
        Some(Block::Example(is_program.then(|| self.examples.len() - 1)))
    }
}

/// Whether a line opens a block with one of these keywords. That tells a program from other HCL, such as a Vault
/// policy, which is the value of some property.
fn has_block(hcl: &str, keywords: &[&str]) -> bool {
    let mut lines = hcl.lines().filter_map(|line| line.split_once(' '));
    lines.any(|(word, rest)| keywords.contains(&word) && !rest.trim_start().starts_with('='))
}

/// Whether the paragraph only announces what follows it.
pub(super) fn leads_in(paragraph: &[Inline]) -> bool {
    matches!(paragraph.last(), Some(Inline::Text(text)) if text.ends_with(':'))
}

/// The blocks to write: translations in place of the marks, and nothing left that introduces a missing example.
pub(super) fn arrange<'a>(blocks: &'a [Block], style: &Style<'_>) -> Cow<'a, [Block]> {
    if style.extra_example.or(style.after_introduction).is_none()
        && blocks.iter().all(|block| matches!(block, Block::Paragraph(_)))
    {
        return Cow::Borrowed(blocks);
    }
    let mut arranged = drop_sections_without_code(place(blocks, style));
    drop_empty_sections(&mut arranged);
    if let Some(example) = style.extra_example {
        let mut before_import =
            arranged.iter().take_while(|block| style.import.is_none() || !import::is_heading(block));
        let has_others = before_import.any(|block| matches!(block, Block::Finished(_)));
        let (at, title) = match has_others {
            true => (introduction_length(&arranged), "A minimal example"),
            false => (arranged.iter().position(import::is_heading).unwrap_or(arranged.len()), "Example"),
        };
        let level = if let Some(Block::Heading(level, _)) = arranged.get(at) { *level } else { 1 };
        let heading = Block::Heading(level, vec![Inline::Text(title.to_owned())]);
        arranged.splice(at..at, [heading, Block::Finished(example.to_owned())]);
    }
    if let Some(markdown) = style.after_introduction {
        arranged.insert(introduction_length(&arranged), Block::Finished(markdown.to_owned()));
    }
    Cow::Owned(arranged)
}

/// The number of blocks before the first heading or example, less a paragraph that announces that.
fn introduction_length(blocks: &[Block]) -> usize {
    let end = blocks
        .iter()
        .position(|block| matches!(block, Block::Heading(..) | Block::Finished(_)))
        .unwrap_or(blocks.len());
    end - usize::from(
        matches!(blocks[..end].last(), Some(Block::Paragraph(last)) if leads_in(last) && end < blocks.len()),
    )
}

/// `blocks` with each translation in its place. The mark of an example that has none stays.
fn place(blocks: &[Block], style: &Style<'_>) -> Vec<Block> {
    let mut placed = Vec::with_capacity(blocks.len());
    for block in blocks {
        match block {
            Block::Example(index) => match index.and_then(|index| style.examples.get(index)?.as_ref()) {
                Some(translation) => {
                    if let Some(Block::Heading(_, title)) = placed.last_mut()
                        && let [Inline::Text(title)] = &mut title[..]
                    {
                        title.drain(..subject_length(title, style.subject));
                    }
                    placed.push(Block::Finished(translation.clone()));
                }
                None => {
                    drop_introduction(&mut placed);
                    placed.push(Block::Example(None));
                }
            },
            Block::Heading(level, text) => {
                let is_first_import = import::is_heading(block) && !placed.iter().any(import::is_heading);
                placed.push(Block::Heading(*level, retitle(text)));
                placed.extend(style.import.filter(|_| is_first_import).map(|text| Block::Finished(text.to_owned())));
            }
            Block::Quote(inner) => {
                let inner = drop_sections_without_code(place(inner, style));
                placed.extend((!inner.is_empty()).then_some(Block::Quote(inner)));
            }
            Block::List { start, items } => {
                let items: Vec<_> = items
                    .iter()
                    .map(|item| drop_sections_without_code(place(item, style)))
                    .filter(|item| !item.is_empty())
                    .collect();
                placed.extend((!items.is_empty()).then_some(Block::List { start: *start, items }));
            }
            other => placed.push(other.clone()),
        }
    }
    placed
}

/// Takes out the marks of missing examples, and the heading of each section that these leave with no code. In a section
/// of examples, the text that led up to the code goes too, unless it has a warning. Text that stays keeps the words of
/// its heading in bold, so that it does not seem to belong to the section before.
fn drop_sections_without_code(blocks: Vec<Block>) -> Vec<Block> {
    let is_mark = |block: &Block| matches!(block, Block::Example(_));
    if !blocks.iter().any(is_mark) {
        return blocks;
    }
    let mut kept = Vec::with_capacity(blocks.len());
    // The level of the heading "Examples" that this block is under, and where what is dropped ends.
    let (mut examples_level, mut dropped_until) = (None, 0);
    for (index, block) in blocks.iter().enumerate() {
        let Block::Heading(level, title) = block else {
            kept.extend((index >= dropped_until && !is_mark(block)).then(|| block.clone()));
            continue;
        };
        let opens_examples = Inline::plain(title).starts_with("Example");
        examples_level = examples_level.filter(|outer| outer < level).or(opens_examples.then_some(*level));
        let rest = &blocks[index + 1..];
        let end = rest.iter().position(|next| matches!(next, Block::Heading(other, _) if other <= level));
        let section = &rest[..end.unwrap_or(rest.len())];
        if !section.iter().any(is_mark) || section.iter().any(has_code) {
            kept.push(block.clone());
            continue;
        }
        let leading = section.iter().take_while(|next| !is_mark(next) && !matches!(next, Block::Heading(..)));
        if examples_level.is_some() && !leading.clone().any(|next| matches!(next, Block::Quote(_))) {
            dropped_until = index + 1 + leading.count();
        } else if !opens_examples && section.iter().any(|next| !is_mark(next)) {
            kept.push(Block::Paragraph(vec![Inline::Strong(title.clone())]));
        }
    }
    kept
}

fn has_code(block: &Block) -> bool {
    match block {
        Block::Quote(inner) => inner.iter().any(has_code),
        Block::List { items, .. } => items.iter().flatten().any(has_code),
        _ => matches!(block, Block::Code { .. } | Block::Finished(_)),
    }
}

/// Takes off the last paragraph if it only announces an example.
fn drop_introduction(placed: &mut Vec<Block>) {
    let Some(Block::Paragraph(last)) = placed.last() else { return };
    let text = Inline::plain(last);
    let is_one_sentence = !text.contains(". ");
    if (leads_in(last) && is_one_sentence)
        || ["This example", "The following example"].iter().any(|s| text.starts_with(s))
    {
        placed.pop();
    }
}

/// How much of a title only repeats the subject. In rustdoc's narrow sidebar, that would be all that shows.
fn subject_length(title: &str, subject: &[String]) -> usize {
    let longest = subject.iter().map(String::len).max().unwrap_or(0);
    let mut ends = title.match_indices(' ').map(|(at, _)| at + 1).take(longest);
    let repeats = |&end: &usize| subject.contains(&title[..end].replace(' ', "").to_lowercase());
    ends.find(repeats).filter(|&end| title[end..].starts_with(char::is_uppercase)).unwrap_or(0)
}

/// Rust's name for the section is "Examples".
fn retitle(heading: &[Inline]) -> Vec<Inline> {
    let mut heading = heading.to_vec();
    if let Some(Inline::Text(text)) = heading.first_mut()
        && let Some(rest) = text.strip_prefix("Example Usage").or_else(|| text.strip_prefix("Example usage"))
    {
        *text = match rest.strip_prefix(" - ") {
            Some(title) => format!("Example: {title}"),
            None => format!("Examples{}", rest.trim_start_matches('s')),
        };
    }
    heading
}

fn drop_empty_sections(blocks: &mut Vec<Block>) {
    let mut kept: Vec<Block> = Vec::with_capacity(blocks.len());
    for block in blocks.drain(..).rev() {
        let is_empty = match (&block, kept.last()) {
            (Block::Heading(level, _), Some(Block::Heading(next, _))) => next <= level,
            (Block::Heading(..), None) => true,
            _ => false,
        };
        kept.extend((!is_empty).then_some(block));
    }
    blocks.extend(kept.into_iter().rev());
}
