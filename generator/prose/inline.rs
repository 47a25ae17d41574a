//! Writes a line of text, escaping whatever could be read as markup and linking whatever names something.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::tidy::is_blank;
use super::tree::{Inline, ref_name};
use super::{Mention, Target};

type Resolve<'a> = &'a dyn Fn(Mention<'_>) -> Option<Target>;

const NOT_IN_URL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'`').add(b'|');
const OPENING: [char; 2] = ['(', '"'];
const CLOSING: [char; 8] = ['.', ',', ';', ':', '!', '?', ')', '"'];

/// Plain text as one line of Markdown.
pub fn escape(text: &str) -> String {
    let words: Vec<_> = text.split(is_blank).filter(|word| !word.is_empty()).collect();
    line(&[Inline::Text(words.join(" "))], &|_| None)
}

/// Plain text as a code span.
pub fn code(text: &str) -> String {
    let text = text.trim_matches(is_blank).replace(is_blank, " ");
    let ticks = "`".repeat(longest_backtick_run(&text) + 1);
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    [&ticks, pad, &text, pad, &ticks].concat()
}

pub(super) fn longest_backtick_run(text: &str) -> usize {
    text.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0)
}

pub(super) fn line(inlines: &[Inline], resolve: Resolve<'_>) -> String {
    let mut line = Line { out: String::new(), resolve, in_link: false };
    line.inlines(inlines);
    let mut out = line.out;
    // What would open a heading, a quote or a list.
    let digits = out.bytes().take_while(u8::is_ascii_digit).count();
    match &out.as_bytes()[digits..] {
        [b'.' | b')'] | [b'.' | b')', b' ', ..] if digits > 0 => out.insert(digits, '\\'),
        [b'#' | b'>' | b'-' | b'+' | b'=', ..] if digits == 0 => out.insert(0, '\\'),
        _ => {}
    }
    out
}

struct Line<'a> {
    out: String,
    resolve: Resolve<'a>,
    in_link: bool,
}

impl Line<'_> {
    fn inlines(&mut self, inlines: &[Inline]) {
        for inline in inlines {
            match inline {
                Inline::Text(text) => self.text(text),
                Inline::Code(text) => self.mention(Mention::Name(text), text),
                Inline::Ref(target) => self.mention(Mention::Ref(target), ref_name(target)),
                Inline::Emphasis(inner) => self.wrap("*", inner),
                Inline::Strong(inner) => self.wrap("**", inner),
                Inline::Link { text, .. } if self.in_link => self.inlines(text),
                Inline::Link { url, text } if text.is_empty() || Inline::plain(text) == *url => self.url(url),
                Inline::Link { url, text } => {
                    self.link(&utf8_percent_encode(url, NOT_IN_URL).to_string(), |line| line.inlines(text))
                }
            }
        }
    }

    fn wrap(&mut self, mark: &str, inner: &[Inline]) {
        self.out.push_str(mark);
        self.inlines(inner);
        self.out.push_str(mark);
    }

    fn link(&mut self, url: &str, text: impl FnOnce(&mut Self)) {
        if self.out.ends_with('!') {
            self.out.insert(self.out.len() - 1, '\\');
        }
        self.out.push('[');
        self.in_link = true;
        text(self);
        self.in_link = false;
        self.out.push_str("](");
        self.out.push_str(url);
        self.out.push(')');
    }

    /// A URL with a placeholder in it leads nowhere, and is set as code.
    fn url(&mut self, url: &str) {
        let is_in_url = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@!&+,;=%()".contains(c);
        if url.contains('.') && url.chars().all(is_in_url) {
            self.out.extend(["<", url, ">"]);
        } else {
            self.code(url);
        }
    }

    fn code(&mut self, text: &str) {
        if self.out.ends_with('`') {
            self.out.push(' ');
        }
        self.out += &code(text);
    }

    fn mention(&mut self, mention: Mention<'_>, otherwise: &str) {
        match (self.resolve)(mention) {
            Some(target) => self.target(&target),
            None => self.code(otherwise),
        }
    }

    fn target(&mut self, target: &Target) {
        match &target.link {
            Some(link) if !self.in_link => {
                self.link(link, |line| line.code(&target.name));
            }
            _ => self.code(&target.name),
        }
    }

    fn text(&mut self, text: &str) {
        self.out.reserve(text.len());
        let bytes = text.as_bytes();
        let mut written = 0;
        let mut at = 0;
        // Ordinary words are copied in runs; only the others are looked at.
        while at < bytes.len() {
            if is_ordinary(bytes, at) {
                at += 1;
                continue;
            }
            let start = memchr::memrchr(b' ', &bytes[..at]).map_or(0, |space| space + 1);
            at = memchr::memchr(b' ', &bytes[at..]).map_or(bytes.len(), |space| at + space);
            self.out.push_str(&text[written..start]);
            self.word(&text[start..at]);
            written = at;
        }
        self.out.push_str(&text[written..]);
    }

    fn word(&mut self, word: &str) {
        if self.in_link {
            return self.escaped(word);
        }
        let url = word
            .match_indices("http")
            .map(|(at, _)| at)
            .find(|&at| word[at..].starts_with("https://") || word[at..].starts_with("http://"));
        let start = url.unwrap_or(word.len() - word.trim_start_matches(OPENING).len());
        let (before, rest) = word.split_at(start);
        self.escaped(before);
        let core = if url.is_some() {
            let url = without_punctuation(rest, &['\'', '?', '!', ']', '>']);
            self.url(url);
            url
        } else if ["a-z", "A-Z", "0-9"].iter().any(|range| rest.contains(range))
            && rest.contains('[')
            && rest.contains(']')
        {
            let pattern = without_punctuation(rest, &[]);
            self.code(pattern.trim_matches('\''));
            pattern
        } else {
            let name = rest.trim_end_matches(CLOSING);
            match as_identifier(name).and_then(|name| (self.resolve)(Mention::Name(name))) {
                Some(target) => self.target(&target),
                None => return self.escaped(rest),
            }
            name
        };
        self.escaped(&rest[core.len()..]);
    }

    fn escaped(&mut self, word: &str) {
        for (at, c) in word.char_indices() {
            let after = &word[at + c.len_utf8()..];
            let is_markup = match c {
                '\\' | '`' | '*' | '[' | ']' | '~' => true,
                '<' => !matches!(word, "<" | "<=") || !self.out.ends_with(' '),
                '_' => !(self.out.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
                '&' => {
                    after.starts_with(|c: char| c == '#' || c.is_ascii_alphabetic())
                        && after.bytes().take(33).any(|b| b == b';')
                }
                // Rustdoc would set `--flag` with a dash.
                '-' => self.out.ends_with('-') && after.starts_with(char::is_alphabetic),
                // No shortcode may survive, even a broken one.
                '%' => self.out.ends_with("{{"),
                _ => false,
            };
            if is_markup {
                self.out.push('\\');
            }
            self.out.push(c);
        }
    }
}

/// Whether the byte gives no reason to escape or resolve its word.
fn is_ordinary(bytes: &[u8], at: usize) -> bool {
    let previous = if at == 0 { b' ' } else { bytes[at - 1] };
    match bytes[at] {
        b'A'..=b'Z' => !previous.is_ascii_lowercase() && previous != b'.',
        b'\'' => previous.is_ascii_alphabetic(),
        b'-' => previous != b'-',
        b'/' => previous != b':',
        b'\\' | b'`' | b'*' | b'[' | b']' | b'~' | b'<' | b'_' | b'&' | b'%' => false,
        _ => true,
    }
}

/// A URL or pattern without the punctuation of the sentence around it.
fn without_punctuation<'a>(mut word: &'a str, also: &[char]) -> &'a str {
    let mut unopened = word.matches(')').count().saturating_sub(word.matches('(').count());
    let has_brackets = word.contains(['[', '<']);
    while let Some(last) = word.chars().next_back() {
        match last {
            ')' if unopened > 0 => unopened -= 1,
            '.' | ',' | ';' | ':' | '"' => {}
            ']' | '>' if has_brackets => break,
            _ if also.contains(&last) => {}
            _ => break,
        }
        word = &word[..word.len() - 1];
    }
    word
}

/// The name in `'name'`, or a bare word that no English word is spelled like. `GitHub` is left alone.
fn as_identifier(word: &str) -> Option<&str> {
    let quoted = word.strip_prefix('\'').and_then(|word| word.strip_suffix('\''));
    let name = quoted.unwrap_or(word);
    let is_marked = name.contains('_') || (name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase));
    let is_name =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'));
    (is_name && (is_marked || quoted.is_some())).then_some(name)
}
