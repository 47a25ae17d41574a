//! The paths that one file writes, in `use` declarations and elsewhere. Nothing here knows of an SDK.

use std::collections::HashMap;

use proc_macro2::Delimiter;

use super::tokens::{Token, Tokens};

/// Imports can name each other in a circle.
const MOST_ALIASES: usize = 16;

/// A path as the source writes it, with the prefixes of any `use` groups around it.
#[derive(Debug, Clone)]
pub struct Written {
    /// Each with its line. There is at least one.
    pub segments: Vec<(String, usize)>,
    pub purpose: Purpose,
    /// The path from a crate's name, if the file's own imports leave no doubt of it. Only then is a wrong one an error.
    pub expanded: Option<Vec<(String, usize)>>,
    /// The block that it is directly in.
    block: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Purpose {
    /// An expression, a type or a pattern.
    Plain,
    /// `use PATH`, or `use PATH as NAME`, with the name that it gets.
    Import(String),
    /// `use PATH::*`
    Glob,
    /// It is given to a macro, or goes on with a macro's argument, so anything may be put after it.
    InMacro,
}

/// What stands between a pair of brackets, or the whole file.
#[derive(Default)]
struct Block {
    parent: Option<usize>,
    /// It is the body of a `mod`, which does not see the imports around it.
    is_module: bool,
    in_macro: bool,
}

struct Reader<'t> {
    tokens: &'t Tokens,
    next: usize,
    blocks: Vec<Block>,
    block: usize,
    paths: Vec<Written>,
}

/// Every path of two or more segments, and every single name that is imported or is in a macro.
pub fn read(tokens: &Tokens) -> Vec<Written> {
    let mut reader = Reader { tokens, next: 0, blocks: vec![Block::default()], block: 0, paths: Vec::new() };
    while let Some(token) = tokens.at(reader.next) {
        let follows = |word| tokens.before(reader.next, 1).is_some_and(|token| token.is_word(word));
        match token {
            Token::Word(word) if word == "use" || (word == "crate" && follows("extern")) => reader.import(),
            Token::Word(_) => reader.path(),
            Token::Open(_) => reader.open(),
            Token::Close => {
                reader.block = reader.blocks[reader.block].parent.unwrap_or_default();
                reader.next += 1;
            }
            _ => reader.next += 1,
        }
    }
    if !tokens.are_guessed {
        reader.expand();
    }
    reader.paths
}

impl Reader<'_> {
    fn add(&mut self, segments: Vec<(String, usize)>, purpose: Purpose) {
        if !segments.is_empty() {
            self.paths.push(Written { segments, purpose, expanded: None, block: self.block });
        }
    }

    /// Takes the next token if it is a word.
    fn word(&mut self) -> Option<(String, usize)> {
        let (Token::Word(word), line) = self.tokens.all.get(self.next)? else { return None };
        self.next += 1;
        Some((word.clone(), *line))
    }

    fn open(&mut self) {
        let before = |distance| self.tokens.before(self.next, distance);
        let is_call = before(1) == Some(&Token::Punct('!')) && matches!(before(2), Some(Token::Word(_)));
        let is_definition = before(3).is_some_and(|token| token.is_word("macro_rules"));
        self.blocks.push(Block {
            parent: Some(self.block),
            is_module: before(2).is_some_and(|token| token.is_word("mod")),
            in_macro: self.blocks[self.block].in_macro || is_call || is_definition,
        });
        self.block = self.blocks.len() - 1;
        self.next += 1;
    }

    fn path(&mut self) {
        // What stands before it is unknown in `$module::compute::Network` and `<T>::compute::Network`.
        let is_tail = matches!(
            [1, 2].map(|distance| self.tokens.before(self.next, distance)),
            [Some(Token::Punct('$')), _] | [Some(Token::Separator), Some(Token::Punct('>'))]
        );
        let mut segments = Vec::from_iter(is_tail.then(|| (String::new(), 0)));
        while let Some(word) = self.word() {
            segments.push(word);
            if self.tokens.at(self.next) != Some(&Token::Separator) {
                break;
            }
            self.next += 1;
        }
        if self.blocks[self.block].in_macro {
            self.add(segments, Purpose::InMacro);
        } else if segments.len() > 1 {
            self.add(segments, Purpose::Plain);
        }
    }

    /// Reads what follows `use` or `extern crate`, up to its end or the first thing that is no part of a path.
    fn import(&mut self) {
        self.next += 1;
        let mut segments = Vec::new();
        // For each open group, the length of its prefix.
        let mut groups = Vec::new();
        let mut purpose = None;
        loop {
            match self.tokens.at(self.next) {
                Some(Token::Word(word)) if word == "as" => {
                    self.next += 1;
                    purpose = self.word().map(|(name, _)| Purpose::Import(name));
                    continue;
                }
                Some(Token::Word(_)) => {
                    segments.extend(self.word());
                    continue;
                }
                Some(Token::Separator) => {}
                Some(Token::Punct('*')) => purpose = Some(Purpose::Glob),
                Some(Token::Open(Delimiter::Brace)) => groups.push(segments.len()),
                token => {
                    let prefix = groups.last().copied().unwrap_or_default();
                    if token == Some(&Token::Punct('$')) {
                        self.add(segments.clone(), Purpose::InMacro);
                    } else if segments.len() > prefix || purpose.is_some() {
                        self.add_import(segments.clone(), purpose.take());
                    }
                    match token {
                        Some(Token::Punct(',')) if !groups.is_empty() => {}
                        Some(Token::Close) if groups.pop().is_some() => {}
                        // The braces that are still open are blocks to what follows.
                        _ => return groups.iter().for_each(|_| self.reopen()),
                    }
                    segments.truncate(groups.last().copied().unwrap_or_default());
                }
            }
            self.next += 1;
        }
    }

    fn reopen(&mut self) {
        self.blocks.push(Block { parent: Some(self.block), is_module: false, in_macro: true });
        self.block = self.blocks.len() - 1;
    }

    fn add_import(&mut self, mut segments: Vec<(String, usize)>, purpose: Option<Purpose>) {
        segments.pop_if(|(name, _)| name == "self");
        let own_name = || Purpose::Import(segments.last().map(|(name, _)| name.clone()).unwrap_or_default());
        let purpose = purpose.unwrap_or_else(own_name);
        self.add(segments, purpose);
    }

    /// Puts the path of each import in place of its name, wherever no other import could be meant.
    fn expand(&mut self) {
        let mut imports: HashMap<&str, Vec<&Written>> = HashMap::new();
        for path in &self.paths {
            match (&path.purpose, &path.segments[..]) {
                (Purpose::Import(name), [(only, _)]) if name == only => {}
                (Purpose::Import(name), _) => imports.entry(name).or_default().push(path),
                _ => {}
            }
        }
        let expand = |path: &Written| {
            let (mut segments, mut block) = (path.segments.clone(), path.block);
            for _ in 0..MOST_ALIASES {
                let Some(found) = imports.get(segments[0].0.as_str()) else { return Some(segments) };
                let [import] = found[..] else { return None };
                if !self.sees(block, import.block) {
                    return None;
                }
                segments.splice(..1, import.segments.iter().cloned());
                block = import.block;
            }
            None
        };
        let expanded: Vec<_> = self.paths.iter().map(expand).collect();
        self.paths.iter_mut().zip(expanded).for_each(|(path, expanded)| path.expanded = expanded);
    }

    /// Whether the imports of `outer` hold in `block`.
    fn sees(&self, block: usize, outer: usize) -> bool {
        let parent = |block: &usize| self.blocks[*block].parent.filter(|_| !self.blocks[*block].is_module);
        std::iter::successors(Some(block), parent).any(|block| block == outer)
    }
}
