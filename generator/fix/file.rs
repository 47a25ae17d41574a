//! What `fix` asks of a Rust file that the scanner has read, and the edits that it plans for one.
//!
//! Tokens are numbered, and the other parts of `fix` speak of them by those numbers.

use std::ops::Range;

use proc_macro2::Delimiter;

use crate::usage::File;
use crate::usage::tokens::Token;

/// New text in place of some bytes.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

impl File {
    pub fn all(&self) -> Range<usize> {
        0..self.tokens.all.len()
    }

    /// The token at `at`. Callers step back with `wrapping_sub`, which leads to none before the first.
    pub fn token(&self, at: usize) -> Option<&Token> {
        self.tokens.at(at)
    }

    /// The word at `at`, without `r#`; empty if that token is none.
    pub fn word(&self, at: usize) -> &str {
        if let Some(Token::Word(word)) = self.token(at) { word } else { "" }
    }

    pub fn is(&self, at: usize, symbol: char) -> bool {
        self.token(at) == Some(&Token::Punct(symbol))
    }

    pub fn is_separator(&self, at: usize) -> bool {
        self.token(at) == Some(&Token::Separator)
    }

    /// The tokens between the brackets of the group that opens at `at`, if it has that kind of bracket.
    pub fn group(&self, at: usize, delimiter: Delimiter) -> Option<Range<usize>> {
        (self.token(at)? == &Token::Open(delimiter)).then_some(at + 1..self.tokens.closing(at)?)
    }

    /// Where the group opens that closes at `at`.
    pub fn opening(&self, at: usize) -> Option<usize> {
        self.tokens.opening(at)
    }

    /// The bracket that opens the group which `at` is in.
    pub fn parent(&self, at: usize) -> Option<usize> {
        self.tokens.parent(at)
    }

    /// The opening brackets of all groups around `at`, the innermost first.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&open| self.parent(open))
    }

    /// Whether a declaration at `declared` is in a block that `at` is in too.
    pub fn is_visible(&self, declared: usize, at: usize) -> bool {
        self.parent(declared).is_none_or(|block| self.ancestors(at).any(|open| open == block))
    }

    /// The tokens of `tokens` that are `symbol`, and in no group within it.
    pub fn find(&self, tokens: Range<usize>, symbol: char) -> impl DoubleEndedIterator<Item = usize> {
        let level = self.parent(tokens.start);
        tokens.filter(move |&at| self.is(at, symbol) && self.parent(at) == level)
    }

    /// The first token of the path whose last word is at `at`.
    pub fn path_start(&self, mut at: usize) -> usize {
        while self.is_separator(at.wrapping_sub(1)) && !self.word(at.wrapping_sub(2)).is_empty() {
            at -= 2;
        }
        at
    }

    /// The places where `name` begins a path or stands alone.
    pub fn bare_mentions(&self, name: &str) -> impl Iterator<Item = usize> {
        let is_bare = |at: usize| !self.is_separator(at.wrapping_sub(1)) && !self.is(at.wrapping_sub(1), '.');
        self.all().filter(move |&at| self.word(at) == name && is_bare(at))
    }

    /// Whether the word at `at` stands alone among the arguments of a macro, which may put it anywhere.
    pub fn is_given_to_macro(&self, at: usize) -> bool {
        let is_macro = self.parent(at).is_some_and(|open| self.is(open.wrapping_sub(1), '!'));
        is_macro && !self.is(at - 1, '.') && !self.is_separator(at + 1)
    }

    /// The token that has exactly these bytes.
    pub fn token_at(&self, bytes: &Range<usize>) -> Option<usize> {
        self.tokens.bytes.iter().position(|token| token == bytes)
    }

    pub fn bytes(&self, at: usize) -> Range<usize> {
        self.tokens.bytes[at].clone()
    }

    /// The token as it is written.
    pub fn spelling(&self, at: usize) -> &str {
        &self.text[self.bytes(at)]
    }

    pub fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// What is on the line before `offset`, and what is after it, with the line's ending.
    pub fn line_around(&self, offset: usize) -> (&str, &str) {
        let (before, after) = self.text.split_at(offset);
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        (before, after.split_inclusive('\n').next().unwrap_or_default())
    }

    pub fn insert(&self, offset: usize, text: impl Into<String>) -> Edit {
        Edit { bytes: offset..offset, text: text.into() }
    }

    /// Puts `text` in place of some tokens. Comments between them stay.
    pub fn replace(&self, tokens: Range<usize>, text: impl Into<String>) -> Edit {
        let bytes = self.bytes(tokens.start).start..self.bytes(tokens.end - 1).end;
        let gaps = tokens.skip(1).filter_map(|at| self.text.get(self.bytes(at - 1).end..self.bytes(at).start));
        Edit { bytes, text: text.into() + &gaps.filter(|gap| !gap.trim().is_empty()).collect::<String>() }
    }

    /// Takes out some tokens, with the space after them, or with their line if nothing else is on it.
    pub fn remove(&self, tokens: Range<usize>) -> Edit {
        let mut edit = self.replace(tokens, "");
        let (before, after) = (self.line_around(edit.bytes.start).0, self.line_around(edit.bytes.end).1);
        if edit.text.is_empty() && before.trim().is_empty() && after.trim().is_empty() {
            edit.bytes = edit.bytes.start - before.len()..edit.bytes.end + after.len();
        } else {
            edit.bytes.end += after.len() - after.trim_start_matches(' ').len();
        }
        edit
    }

    /// The text after `edits`; `None` if two of them overlap.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Option<String> {
        edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
        edits.dedup();
        let (mut text, mut done) = (String::new(), 0);
        for edit in edits {
            text.extend([self.text.get(done..edit.bytes.start)?, &edit.text]);
            done = edit.bytes.end;
        }
        Some(text + &self.text[done..])
    }
}
