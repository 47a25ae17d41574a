//! What `syn` cannot hold or `prettyplease` cannot lay out: comments, blank lines, and the arguments of macros.
//!
//! Each goes through the printer as ordinary syntax with a [`Mark`] in one of its names, and is then restored. A mark
//! is a combining accent. Rust allows those in names, and no text of the source brings one along: [`string`] escapes
//! them, and [`comment`] leaves them out.

use std::fmt::Write;

use proc_macro2::{Ident, Literal, Span};

/// What a marked name stands for. Below, `z*` is the letter `z` with the mark.
#[derive(Debug, Clone, Copy)]
pub enum Mark {
    /// `name*(a, b)` is `name!(a, b)`.
    Bang,
    /// `[name*, a, b]` is `name![a, b]`. Like an array, it can open on the line of the call that it is given to.
    List,
    /// `(name*, a, b, z*)`, with this mark and the next, is `name! { a, b }`.
    OpenMap,
    CloseMap,
    /// `key = z* = value` is `key => value`.
    Arrow,
    /// `name*method` is `name.method`, with no line break before the dot.
    Dot,
    /// The statement `z*;` is an empty line.
    Blank,
    /// See [`comment`].
    Comment,
    /// A line break in a raw string, after which nothing may be indented.
    LineBreak,
}

const MARKS: [Mark; 9] = {
    use Mark::*;
    [Bang, List, OpenMap, CloseMap, Arrow, Dot, Blank, Comment, LineBreak]
};

/// In UTF-8, the mark with the number `n` is this byte and then `0x80 + n`.
const FIRST_BYTE: u8 = 0xCC;

/// More than fits on a line.
const TOO_WIDE: usize = 100;

impl Mark {
    fn accent(self) -> char {
        char::from_u32(0x300 + self as u32).expect("the block of combining accents is that long")
    }

    /// `name` with this mark.
    pub fn on(self, name: impl std::fmt::Display) -> Ident {
        Ident::new(&format!("{name}{}", self.accent()), Span::call_site())
    }

    /// `left` and `right` as one name, with this mark between them.
    pub fn between(self, left: &Ident, right: &str) -> Ident {
        Ident::new(&format!("{left}{}{right}", self.accent()), Span::call_site())
    }

    /// The name that consists of only this mark, as far as a name can.
    pub fn alone(self) -> Ident {
        self.on('z')
    }
}

/// A name that stands for one line of comment: as a statement, an item of a list, a field in a chain of calls, or a
/// struct's field of the type `()`. It holds the text in hexadecimal, and is too wide to share its line.
pub fn comment(text: &str) -> Ident {
    let visible: String = text.chars().map(|c| if is_visible(c) { c } else { ' ' }).collect();
    let mut name = Mark::Comment.alone().to_string();
    for c in visible.trim_end().chars() {
        let _ = write!(name, "{:x}_", u32::from(c));
    }
    Ident::new(&format!("{name:_<TOO_WIDE$}"), Span::call_site())
}

/// A string literal: raw if that reads better and survives a doc comment unchanged, escaped otherwise.
pub fn string(text: &str) -> Literal {
    let is_clearer_raw = text.trim_end().contains('\n') || text.contains(['"', '\\']);
    if is_clearer_raw && text.chars().all(|c| c == '\n' || is_visible(c)) && !text.contains(" \n") {
        let fences = text.split('"').skip(1).map(|rest| rest.len() - rest.trim_start_matches('#').len() + 1);
        if let hashes @ ..=8 = fences.max().unwrap_or(0) {
            let lines = text.replace('\n', Mark::LineBreak.accent().encode_utf8(&mut [0; 4]));
            return format!("r{0}\"{lines}\"{0}", "#".repeat(hashes)).parse().expect("no quote in it has that fence");
        }
    }
    Literal::string(text)
}

/// False for control characters and accents, and for what reorders the text around it, which the compiler refuses.
fn is_visible(c: char) -> bool {
    matches!(c, ' '..='~') || c.escape_debug().len() == 1
}

/// Replaces each stand-in of `printed` but line breaks by what it stands for.
pub(super) fn restore(printed: String) -> String {
    let (mut text, mut rest) = (String::new(), printed.as_str());
    while let Some(at) = memchr::memchr(FIRST_BYTE, rest.as_bytes()) {
        let mark = MARKS[usize::from(rest.as_bytes()[at + 1] - 0x80)];
        text += &rest[..at];
        rest = &rest[at + 2..];
        match mark {
            Mark::Bang => text.push('!'),
            Mark::Dot => text.push('.'),
            Mark::LineBreak => text.push(mark.accent()),
            Mark::List => rest = open_macro(&mut text, rest, '[', "!["),
            Mark::OpenMap => {
                rest = open_macro(&mut text, rest, '(', if rest.starts_with(",\n") { "! {" } else { "! { " })
            }
            Mark::CloseMap => {
                let (space, after) = rest.trim_start_matches(',').split_once(')').expect("the tuple ends here");
                text.truncate(text.trim_end_matches('z').trim_end().len());
                // On one line, the comma before the mark goes with it.
                let ending = if space.is_empty() && text.ends_with(',') { text.pop().map(|_| " ") } else { None };
                text.extend([ending.unwrap_or(space), "}"]);
                rest = after;
            }
            Mark::Arrow => {
                text.replace_range(text.len() - " z".len().., ">");
                rest = &rest[" =".len()..];
            }
            Mark::Blank => {
                text.truncate(text.trim_end_matches(['z', ' ']).len());
                rest = &rest[";".len()..];
            }
            Mark::Comment => rest = restore_comment(&mut text, rest),
        }
    }
    if text.is_empty() { printed } else { text + rest }
}

/// Moves the name that ends `text` before the `bracket` that it follows, and writes `opening` for that. Gives what comes
/// after the comma that begins `rest`.
fn open_macro<'t>(text: &mut String, rest: &'t str, bracket: char, opening: &str) -> &'t str {
    let name = text.split_off(text.rfind(bracket).expect("the name is the first item in its brackets"));
    text.extend([name[1..].trim_start(), opening]);
    rest.trim_start_matches([',', ' '])
}

/// Writes the comment that `rest` begins with in the place of its stand-in, and gives what comes after that.
fn restore_comment<'t>(text: &mut String, rest: &'t str) -> &'t str {
    let (encoded, rest) = rest.split_at(rest.find('\n').expect("a comment is too wide to share its line"));
    let comment: String = encoded.split('_').filter_map(|c| char::from_u32(u32::from_str_radix(c, 16).ok()?)).collect();
    debug_assert!(
        encoded.trim_end_matches([',', ';', ':', ' ', '(', ')']).ends_with('_'),
        "nothing follows a comment on its line"
    );
    text.truncate(text.trim_end_matches(['z', '.']).len());
    text.extend([if comment.is_empty() { "//" } else { "// " }, &comment]);
    rest
}

pub(super) fn restore_line_breaks(text: String) -> String {
    match memchr::memchr(FIRST_BYTE, text.as_bytes()) {
        Some(_) => text.replace(Mark::LineBreak.accent(), "\n"),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use crate::program::print::Statements;

    #[test]
    fn any_text_reads_back_unchanged_and_stays_in_its_comment() {
        let pieces =
            ["\"", "#", "\\", "\n", "\r", " ", "\t", "a", "é", "\u{202e}", "\0", "'", "{", "\u{300}", "\u{33f}", "*/"];
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..3000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (comment, literal) = (super::comment(&text), super::string(&text));
            let printed = Statements::new(parse_quote!(#comment; #literal)).indented(random.usize(..3));
            assert_eq!(syn::parse_str::<syn::LitStr>(&printed).unwrap().value(), text);
            assert!(!printed.contains(['\r', '\u{202e}']), "{printed}");
        }
    }
}
