//! One token of a user's source, and what stands around it: its statement, its arguments and the calls that follow.
//!
//! All of this is read from brackets and semicolons, so it holds in macros and in source that does not parse.

use std::hash::{Hash, Hasher};
use std::iter;
use std::ops::Range;

use proc_macro2::Delimiter;

use super::tokens::{Token, Tokens};
use super::{File, Location, Origin, Style, Usage};

/// A file's statements.
#[derive(Debug, Clone, Default)]
pub(super) struct Outline {
    /// For each token, the innermost of `statements` that has it.
    statement_of: Vec<usize>,
    statements: Vec<Statement>,
}

/// A statement, an item, or whatever else stands between braces.
#[derive(Debug, Clone)]
struct Statement {
    tokens: Range<usize>,
    parent: Option<usize>,
    /// The token of its name, if it defines a function.
    function: Option<usize>,
}

impl Outline {
    pub fn new(tokens: &Tokens) -> Self {
        let mut outline = Self::default();
        // The statement that has begun.
        let mut current = None;
        let is_brace = |index| tokens.at(index) == Some(&Token::Open(Delimiter::Brace));
        for (index, (token, _)) in tokens.all.iter().enumerate() {
            let mut ends = *token == Token::Punct(';') && tokens.parent(index).is_none_or(is_brace);
            if let Some(start) = tokens.opening(index) {
                current = Some(outline.statement_of[start]);
                let begins = match tokens.at(index + 1) {
                    Some(Token::Word(word)) => !["else", "as", "in"].contains(&word.as_str()),
                    next => next == Some(&Token::Punct('#')),
                };
                ends = is_brace(start) && begins;
            }
            let id = *current.get_or_insert_with(|| {
                let parent = tokens.parent(index).map(|start| outline.statement_of[start]);
                outline.statements.push(Statement { tokens: index..index, parent, function: None });
                outline.statements.len() - 1
            });
            outline.statement_of.push(id);
            let statement = &mut outline.statements[id];
            statement.tokens.end = index + 1;
            if matches!(token, Token::Word(_)) && tokens.before(index, 1).is_some_and(|token| token.is_word("fn")) {
                statement.function = Some(index);
            }
            current = current.filter(|_| !ends && !is_brace(index));
        }
        outline
    }
}

/// A token of a file. One beyond either end of the file is nothing, and has nothing around it.
#[derive(Clone, Copy)]
pub struct Spot<'u> {
    file: &'u File,
    at: usize,
}

impl PartialEq for Spot<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.at == other.at
    }
}

impl Eq for Spot<'_> {}

impl Hash for Spot<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.file), self.at).hash(state);
    }
}

impl Usage {
    /// Where `name` is used in a way that may be `style`.
    pub(crate) fn mentions(&self, name: &str, style: Style) -> impl Iterator<Item = Spot<'_>> + use<'_> {
        let mentions = self.identifiers.get(name.trim_start_matches("r#")).into_iter().flatten();
        let mentions = mentions.filter(move |it| it.style == style || [it.style, style].contains(&Style::Unknown));
        mentions.map(|mention| Spot { file: &self.files[mention.file], at: mention.token })
    }

    /// The tokens within some bytes of a file that was read, or the first after them if there is none.
    pub(crate) fn spots(&self, file: &std::path::Path, bytes: &Range<usize>) -> Vec<Spot<'_>> {
        let Some(file) = self.real_paths.get(file).map(|index| &self.files[*index]) else { return Vec::new() };
        let [first, end] = [bytes.start, bytes.end].map(|byte| file.tokens.bytes.partition_point(|it| it.start < byte));
        (first..end.max(first + 1).min(file.tokens.all.len())).map(|at| Spot { file, at }).collect()
    }
}

impl<'u> Spot<'u> {
    fn to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    /// The token so many further on, or back.
    pub fn step(self, count: isize) -> Self {
        self.to(self.at.wrapping_add_signed(count))
    }

    /// What follows it, and all that it opens.
    fn after(self) -> Self {
        self.token().map_or(self, |_| self.to(self.file.tokens.closing(self.at).unwrap_or(self.at) + 1))
    }

    pub fn token(self) -> Option<&'u Token> {
        self.file.tokens.at(self.at)
    }

    pub fn word(self) -> Option<&'u str> {
        if let Token::Word(word) = self.token()? { Some(word) } else { None }
    }

    pub fn is(self, symbol: char) -> bool {
        self.token() == Some(&Token::Punct(symbol))
    }

    pub fn opens(self) -> bool {
        matches!(self.token(), Some(Token::Open(_)))
    }

    /// The value of a string literal.
    pub fn string(self) -> Option<String> {
        let text = &self.file.text[self.file.tokens.bytes.get(self.at)?.clone()];
        let literal = (self.token() == Some(&Token::Literal)).then(|| syn::parse_str::<syn::LitStr>(text).ok());
        literal.flatten().map(|literal| literal.value())
    }

    /// Its file, and the byte at which it begins.
    pub fn start(self) -> (&'u String, usize) {
        (&self.file.name, self.file.tokens.bytes[self.at].start)
    }

    pub fn location(self, path: String, origin: Origin) -> Location {
        self.file.location(self.file.tokens.bytes[self.at].clone(), path, origin)
    }

    /// The segments of the path that begins here.
    pub fn path(self) -> impl Iterator<Item = Self> {
        let next = |name: &Self| (name.step(1).token() == Some(&Token::Separator)).then(|| name.step(2));
        iter::successors(Some(self), next).take_while(|name| name.word().is_some())
    }

    /// Every token between the bracket that opens here and its partner.
    pub fn inside(self) -> impl Iterator<Item = Self> {
        (self.at.saturating_add(1)..self.after().at.saturating_sub(1)).map(move |at| self.to(at))
    }

    pub fn encloses(self, other: Self) -> bool {
        std::ptr::eq(self.file, other.file) && (self.at..self.after().at).contains(&other.at)
    }

    /// The first token of each part that commas set apart within the bracket that opens here.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let first = self.opens().then(|| self.step(1));
        let trees = iter::successors(first, |tree| Some(tree.after()));
        let trees = trees.take_while(|tree| tree.token().is_some_and(|token| *token != Token::Close));
        trees.filter(move |tree| Some(*tree) == first || tree.step(-1).is(','))
    }

    /// The names of the methods and fields that are chained to this name, or to its call.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        let next = |name: &Self| {
            let mut next = name.end_of_call();
            while next.is('?') {
                next = next.step(1);
            }
            (next.is('.') && next.step(1).word().is_some()).then(|| next.step(1))
        };
        iter::successors(Some(self), next).skip(1)
    }

    /// What follows this name, and its arguments if it has any.
    pub fn end_of_call(self) -> Self {
        let is_called = self.step(1).token() == Some(&Token::Open(Delimiter::Parenthesis));
        if is_called { self.step(1).after() } else { self.step(1) }
    }

    /// The statements around it, from the innermost.
    fn statements(self) -> impl Iterator<Item = &'u Statement> {
        let outline = &self.file.outline;
        let parent = |id: &usize| outline.statements[*id].parent;
        iter::successors(outline.statement_of.get(self.at).copied(), parent).map(|id| &outline.statements[id])
    }

    /// Every token of the innermost statement around it.
    pub fn statement(self) -> impl Iterator<Item = Self> {
        self.statements().next().map_or(0..0, |statement| statement.tokens.clone()).map(move |at| self.to(at))
    }

    /// Whether the statement of either has the other.
    pub fn shares_statement(self, other: Self) -> bool {
        let has = |one: Self, other: Self| one.statements().next().is_some_and(|it| it.tokens.contains(&other.at));
        std::ptr::eq(self.file, other.file) && (has(self, other) || has(other, self))
    }

    /// The name of the function that it is in. Outside of any, the first token of its item.
    pub fn function(self) -> Self {
        let name = self.statements().find_map(|statement| statement.function);
        name.or_else(|| Some(self.statements().last()?.tokens.start)).map_or(self, |at| self.to(at))
    }

    /// The variable or constant that its statement defines or assigns to.
    pub fn binding(self) -> Option<Self> {
        let is_keyword = |spot: &Self| matches!(spot.word(), Some("pub" | "let" | "const" | "static" | "mut"));
        let name = self.statement().find(|spot| !is_keyword(spot))?;
        (name.word().is_some() && (name.step(1).is('=') || name.step(1).is(':'))).then_some(name)
    }

    /// Where the name here is written again further on in its function.
    pub fn later_mentions(self) -> impl Iterator<Item = Self> {
        let end = self.function().statements().next().map_or(0, |function| function.tokens.end);
        (self.at + 1..end).map(move |at| self.to(at)).filter(move |spot| spot.token() == self.token())
    }
}
