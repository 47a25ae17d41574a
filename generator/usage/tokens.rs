//! Rust source as a flat list of tokens. Tokens are enough to find names, reach into macro calls, and need no program
//! that compiles.

use std::ops::Range;
use std::sync::LazyLock;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use regex::Regex;

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    /// An identifier or a keyword, without `r#`.
    Word(String),
    /// `::`
    Separator,
    Open(Delimiter),
    Close,
    Punct(char),
    Literal,
}

#[derive(Debug, Clone, Default)]
pub struct Tokens {
    /// Each with its line.
    pub all: Vec<(Token, usize)>,
    /// Where each is in the text.
    pub bytes: Vec<Range<usize>>,
    /// For each, the bracket that opens the group which it is in. A bracket is not in its own group.
    parents: Vec<Option<usize>>,
    /// For each bracket, the other of its pair.
    partners: Vec<Option<usize>>,
    /// They were picked out of text that is not Rust, so comments and strings are among them.
    pub are_guessed: bool,
    /// The text of the doc comments, whose examples and links name items too.
    pub docs: String,
}

impl Tokens {
    pub fn of_source(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::guess(text), Self::flatten)
    }

    /// For half-written source, and for prose.
    pub fn guess(text: &str) -> Self {
        static PIECE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u:r#)?[0-9A-Za-z_]+|::|[!-~]").expect("the pattern is valid"));
        let mut tokens = Self { are_guessed: true, ..Self::default() };
        let mut start = 0;
        for (line, text) in (1..).zip(text.split_inclusive('\n')) {
            for found in PIECE.find_iter(text) {
                let piece = found.as_str();
                let token = match piece.as_bytes() {
                    b"::" => Token::Separator,
                    b"{" => Token::Open(Delimiter::Brace),
                    b"(" => Token::Open(Delimiter::Parenthesis),
                    b"[" => Token::Open(Delimiter::Bracket),
                    b"}" | b")" | b"]" => Token::Close,
                    [symbol] if symbol.is_ascii_punctuation() && *symbol != b'_' => Token::Punct(char::from(*symbol)),
                    _ => word(piece),
                };
                tokens.push(token, line, start + found.start()..start + found.end());
            }
            start += text.len();
        }
        tokens.paired()
    }

    fn flatten(stream: TokenStream) -> Self {
        let mut tokens = Self::default();
        let mut open = vec![(stream.into_iter().peekable(), 0..0)];
        while let Some((trees, end)) = open.last_mut() {
            let Some(tree) = trees.next() else {
                tokens.push(Token::Close, 0, end.clone());
                open.pop();
                continue;
            };
            let (line, mut bytes) = (tree.span().start().line, tree.span().byte_range());
            let is_colon = |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == ':');
            let token = match tree {
                TokenTree::Group(group) => {
                    open.push((group.stream().into_iter().peekable(), group.span_close().byte_range()));
                    bytes = group.span_open().byte_range();
                    Token::Open(group.delimiter())
                }
                TokenTree::Ident(name) => word(&name.to_string()),
                TokenTree::Punct(punct) => {
                    let may_join = punct.as_char() == ':' && punct.spacing() == Spacing::Joint;
                    let is_separator = may_join && trees.next_if(is_colon).is_some();
                    bytes.end += usize::from(is_separator);
                    if is_separator { Token::Separator } else { Token::Punct(punct.as_char()) }
                }
                TokenTree::Literal(literal) => {
                    if matches!(&tokens.all[..], [.., (Token::Word(key), _), (Token::Punct('='), _)] if key == "doc")
                        && let syn::Lit::Str(text) = syn::Lit::new(literal)
                    {
                        tokens.docs.extend([&text.value(), "\n"]);
                    }
                    Token::Literal
                }
            };
            tokens.push(token, line, bytes);
        }
        // The file itself has no closing bracket, and its `Close` stands after the last token.
        if let [.., last, end] = &mut tokens.bytes[..] {
            *end = last.end..last.end;
        }
        tokens.paired()
    }

    /// Notes which bracket closes which.
    fn paired(mut self) -> Self {
        self.partners = vec![None; self.all.len()];
        let mut open = Vec::new();
        for (at, (token, _)) in self.all.iter().enumerate() {
            if let Some(start) = open.pop_if(|_| *token == Token::Close) {
                (self.partners[start], self.partners[at]) = (Some(at), Some(start));
            }
            self.parents.push(open.last().copied());
            open.extend(matches!(token, Token::Open(_)).then_some(at));
        }
        self
    }

    fn push(&mut self, token: Token, line: usize, bytes: Range<usize>) {
        // `$crate` is a path like `crate`, and no argument of the macro.
        if token.is_word("crate") && self.all.pop_if(|(last, _)| *last == Token::Punct('$')).is_some() {
            self.bytes.pop();
        }
        self.bytes.push(bytes);
        self.all.push((token, line));
    }

    /// The token at `index`, if there is one.
    pub fn at(&self, index: usize) -> Option<&Token> {
        self.all.get(index).map(|(token, _)| token)
    }

    /// The bracket that opens the group which the token at `index` is in.
    pub fn parent(&self, index: usize) -> Option<usize> {
        *self.parents.get(index)?
    }

    /// Where the group closes that opens at `index`.
    pub fn closing(&self, index: usize) -> Option<usize> {
        self.partners.get(index)?.filter(|&end| end > index)
    }

    /// Where the group opens that closes at `index`.
    pub fn opening(&self, index: usize) -> Option<usize> {
        self.partners.get(index)?.filter(|&start| start < index)
    }

    /// The token `distance` before the one at `index`.
    pub fn before(&self, index: usize, distance: usize) -> Option<&Token> {
        self.at(index.checked_sub(distance)?)
    }
}

impl Token {
    pub fn is_word(&self, text: &str) -> bool {
        matches!(self, Self::Word(word) if word == text)
    }
}

fn word(text: &str) -> Token {
    Token::Word(text.strip_prefix("r#").unwrap_or(text).to_owned())
}
