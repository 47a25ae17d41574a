//! Repairs to parsed prose: white space, callouts, and sentences about a page that is not ours.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::repair::compile;
use super::tree::{Block, Inline};

/// Pointers to a later section of the Terraform provider's page, which the description was cut out of.
static DOCUMENTED_BELOW: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r" ?(?:The s|S)tructure (?:is )?(?:documented|defined|described) below\.?|(;) structure is documented below\.?| ?\(see below for nested schema\)",
    )
});
/// The first line of such a section, which ends a description that was cut out one line too late.
static BLOCK_SUPPORTS: LazyLock<Regex> =
    LazyLock::new(|| compile(r"^(?:The|Each) [^ ]+ blocks? (?:supports?|contains?)(?: the following)?:?$"));

pub(super) fn blocks(blocks: &mut Vec<Block>) {
    tidy(blocks);
    if let [_, .., Block::Paragraph(last)] = blocks.as_slice()
        && BLOCK_SUPPORTS.is_match(&Inline::plain(last))
    {
        blocks.pop();
    }
}

/// Tidies each line, and removes the blocks that this leaves empty.
fn tidy(blocks: &mut Vec<Block>) {
    if blocks.iter().any(|block| matches!(block, Block::Paragraph(text) if find_callout(text).is_some())) {
        *blocks = std::mem::take(blocks).into_iter().flat_map(split_callout).collect();
    }
    blocks.retain_mut(|block| match block {
        Block::Paragraph(text) | Block::Heading(_, text) => {
            line(text);
            !text.is_empty()
        }
        Block::Code { text, .. } => !text.trim().is_empty(),
        Block::Quote(inner) => {
            tidy(inner);
            !inner.is_empty()
        }
        Block::List { items, .. } => {
            items.iter_mut().for_each(tidy);
            items.retain(|item| !item.is_empty());
            !items.is_empty()
        }
        Block::Table(rows) => {
            rows.iter_mut().flatten().for_each(line);
            true
        }
        Block::Example(_) | Block::Finished(_) => true,
    });
}

/// Finds a line that opens with one of Terraform's callout marks: the index of the text, and the offset in it.
fn find_callout(paragraph: &[Inline]) -> Option<(usize, usize)> {
    paragraph.iter().enumerate().find_map(|(index, inline)| {
        let Inline::Text(text) = inline else { return None };
        let is_mark = |&at: &usize| match &text.as_bytes()[..at] {
            [b'-' | b'~' | b'!'] => index == 0,
            before => matches!(before, [.., b'\n', b'-' | b'~' | b'!']),
        };
        memchr::memchr_iter(b'>', text.as_bytes()).find(is_mark).map(|at| (index, at - 1))
    })
}

/// Markdown does not know Terraform's `->`, `~>` and `!>`, and leaves them in the paragraph. This makes a quote of one.
fn split_callout(block: Block) -> Vec<Block> {
    let Block::Paragraph(mut before) = block else { return vec![block] };
    let Some((index, at)) = find_callout(&before) else { return vec![Block::Paragraph(before)] };
    let mut callout = before.split_off(index);
    if let Inline::Text(text) = &mut callout[0] {
        before.push(Inline::Text(text[..at].to_owned()));
        text.drain(..at + 2);
    }
    // With its lines joined, the callout is not searched again, so quotes cannot nest without bound.
    line(&mut callout);
    if let Some(Inline::Text(text)) = callout.first_mut() {
        *text = text.trim_start_matches(['-', '~', '!', '>', ' ']).to_owned();
    }
    vec![Block::Paragraph(before), Block::Quote(vec![Block::Paragraph(callout)])]
}

/// Puts a run of text on one line, with single spaces and none at the ends.
fn line(inlines: &mut Vec<Inline>) {
    for mut inline in std::mem::take(inlines) {
        let is_empty = match &mut inline {
            Inline::Text(_) | Inline::Ref(_) => false,
            Inline::Code(code) => code.chars().all(is_blank),
            Inline::Emphasis(inner) | Inline::Strong(inner) => {
                line(inner);
                inner.is_empty()
            }
            Inline::Link { text, .. } => {
                line(text);
                false
            }
        };
        match inline {
            Inline::Text(text) if inlines.is_empty() => inlines.push(Inline::Text(text)),
            _ if is_empty => Inline::push_text(inlines, " "),
            inline => Inline::push(inlines, inline),
        }
    }
    let last = inlines.len().saturating_sub(1);
    for (index, inline) in inlines.iter_mut().enumerate() {
        let Inline::Text(text) = inline else { continue };
        single_spaces(text);
        drop_documented_below(text);
        if index == last {
            // `- - -` is the rule that came after the property on the provider's page.
            text.truncate(text.trim_end().trim_end_matches(" - - -").len());
        }
        if index == 0 && text.starts_with(' ') {
            text.remove(0);
        }
    }
    inlines.retain(|inline| !matches!(inline, Inline::Text(text) if text.is_empty()));
}

fn drop_documented_below(text: &mut String) {
    if text.contains(" below")
        && let Cow::Owned(shorter) =
            DOCUMENTED_BELOW.replace_all(text, |found: &regex::Captures<'_>| found.get(1).map_or("", |_| "."))
    {
        *text = shorter;
    }
}

/// White space, and the control characters that rustc refuses or that could disguise the text around them.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn single_spaces(text: &mut String) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ") {
        return;
    }
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        match is_blank(c) {
            true if spaced.ends_with(' ') => {}
            true => spaced.push(' '),
            false => spaced.push(c),
        }
    }
    *text = spaced;
}
