//! From the Markdown parser's events to the tree, reading as text whatever was not meant as markup.

use std::iter::Peekable;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, OffsetIter, Options, Parser, Tag};

use super::repair::REF_SCHEME;
use super::tree::{Block, Inline, ref_name};

/// Markup nested deeper than this is read as text, which bounds every recursion over the tree.
const MAX_DEPTH: usize = 16;

/// Tags that only style their content. Anything else in angle brackets is a placeholder, such as `<project>`.
const STYLING_TAGS: &[&str] =
    &["a", "b", "br", "details", "div", "em", "i", "li", "p", "pre", "span", "strong", "sub", "summary", "sup", "ul"];

pub(super) fn blocks(source: &str) -> Vec<Block> {
    if is_one_plain_paragraph(source) {
        return vec![Block::Paragraph(vec![Inline::Text(source.to_owned())])];
    }
    Reader::new(source, 0).blocks()
}

/// Most descriptions are a sentence or two with no markup, and need no parser.
fn is_one_plain_paragraph(source: &str) -> bool {
    let mut previous = b'\n';
    source.bytes().all(|byte| {
        let is_plain = match byte {
            _ if previous == b'\n' => byte.is_ascii_alphabetic(),
            b'_' => previous.is_ascii_alphanumeric(),
            _ => !matches!(byte, b'*' | b'`' | b'[' | b'<' | b'\\' | b'&'),
        };
        previous = byte;
        is_plain
    })
}

struct Reader<'a> {
    source: &'a str,
    events: Peekable<OffsetIter<'a>>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(source: &'a str, depth: usize) -> Self {
        Self { source, events: Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter().peekable(), depth }
    }

    /// Reads blocks up to and including the end of the enclosing element.
    fn blocks(&mut self) -> Vec<Block> {
        if self.depth >= MAX_DEPTH {
            return vec![Block::Paragraph(vec![Inline::Text(self.text())])];
        }
        self.depth += 1;
        let mut blocks = Vec::new();
        // The items of a tight list hold text with no paragraph around it.
        let mut loose = Vec::new();
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::End(_) => break,
                Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                    self.inline(event, range, &mut loose);
                }
                Event::Start(tag) => {
                    blocks.extend((!loose.is_empty()).then(|| Block::Paragraph(std::mem::take(&mut loose))));
                    self.block(tag, &mut blocks);
                }
                event => self.inline(event, range, &mut loose),
            }
        }
        blocks.extend((!loose.is_empty()).then_some(Block::Paragraph(loose)));
        self.depth -= 1;
        blocks
    }

    fn block(&mut self, tag: Tag<'_>, blocks: &mut Vec<Block>) {
        match tag {
            Tag::Heading { level, .. } => blocks.push(Block::Heading(level as usize, self.inlines())),
            Tag::BlockQuote(_) => blocks.push(Block::Quote(self.blocks())),
            Tag::List(start) => blocks.push(Block::List { start, items: self.children(Self::blocks) }),
            Tag::Table(_) => blocks.push(Block::Table(self.children(|row| row.children(Self::inlines)))),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let language = info.split([' ', ',']).next().unwrap_or_default().to_ascii_lowercase();
                blocks.push(Block::Code { language, text: name_refs(self.text()) });
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => match self.text() {
                text if is_indented_prose(&text) => blocks.extend(Reader::new(&text, self.depth).blocks()),
                text => blocks.push(Block::Code { language: String::new(), text: name_refs(text) }),
            },
            Tag::HtmlBlock => {
                let text = as_markdown(&self.text());
                if !text.trim().is_empty() {
                    blocks.extend(Reader::new(&text, self.depth).blocks());
                }
            }
            _ => blocks.push(Block::Paragraph(self.inlines())),
        }
    }

    fn children<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut children = Vec::new();
        while let Some((Event::Start(_), _)) = self.events.next() {
            children.push(read(self));
        }
        children
    }

    /// The text up to the end of the enclosing element, whatever is nested in it.
    fn text(&mut self) -> String {
        let mut text = String::new();
        let mut open = 0_usize;
        for (event, _) in self.events.by_ref() {
            match event {
                Event::Start(_) => open += 1,
                Event::End(_) if open == 0 => break,
                Event::End(_) => {
                    open -= 1;
                    text.push(' ');
                }
                Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => text += &part,
                _ => text.push(' '),
            }
        }
        text
    }

    fn inlines(&mut self) -> Vec<Inline> {
        if self.depth >= MAX_DEPTH {
            return vec![Inline::Text(self.text())];
        }
        self.depth += 1;
        let mut inlines = Vec::new();
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::End(_) => break,
                event => self.inline(event, range, &mut inlines),
            }
        }
        self.depth -= 1;
        inlines
    }

    fn inline(&mut self, event: Event<'_>, range: Range<usize>, out: &mut Vec<Inline>) {
        match event {
            Event::Text(text) => {
                if is_pattern_escape(&self.source.as_bytes()[..range.start], &text) {
                    Inline::push_text(out, "\\");
                }
                Inline::push_text(out, &text);
            }
            Event::Code(code) => out.push(Inline::Code(name_refs(code.into_string()))),
            Event::InlineHtml(tag) => self.html(&tag, out),
            Event::Start(Tag::Emphasis) => self.emphasis(range, 1, Inline::Emphasis, out),
            Event::Start(Tag::Strong) => self.emphasis(range, 2, Inline::Strong, out),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                let text = self.inlines();
                match link_type {
                    LinkType::Email => Inline::push_text(out, &self.source[range]),
                    _ => link(&dest_url, text, &self.source[range], out),
                }
            }
            _ => Inline::push_text(out, "\n"),
        }
    }

    /// The asterisks of `projects/*/zones/*` and the underscores of `__name__` are text.
    fn emphasis(&mut self, range: Range<usize>, width: usize, wrap: fn(Vec<Inline>) -> Inline, out: &mut Vec<Inline>) {
        let inner = self.inlines();
        let (mark, rest) = self.source[range.clone()].split_at(width);
        let before = self.source[..range.start].chars().next_back().unwrap_or(' ');
        let opens_word = before.is_whitespace() || "(*_[>".contains(before) || (mark == "**" && before != '/');
        let is_identifier = mark == "__" && !rest.contains(|c: char| c.is_uppercase() || c == ' ');
        if opens_word && !is_identifier && !rest.starts_with(['/', '.', ',', ')', ']']) {
            out.push(wrap(inner));
        } else {
            Inline::push_text(out, mark);
            Inline::extend(out, inner);
            Inline::push_text(out, mark);
        }
    }

    fn html(&mut self, tag: &str, out: &mut Vec<Inline>) {
        let name = tag.trim_start_matches(['<', '/']).split([' ', '/', '>', '\n']).next().unwrap_or_default();
        let href = tag.split_once("href=\"").and_then(|(_, rest)| rest.split('"').next());
        match (name, href) {
            ("a", Some(url)) => {
                let text = self.html_text();
                link(url, vec![Inline::Text(text.clone())], &text, out);
            }
            ("code", _) if tag == "<code>" => out.push(Inline::Code(self.html_text())),
            ("br" | "li" | "p", _) => Inline::push_text(out, " "),
            ("sup", _) if tag == "<sup>" => Inline::push_text(out, "^"),
            _ if tag == "</code>" || tag.starts_with("<!--") || STYLING_TAGS.contains(&name) => {}
            _ => Inline::push_text(out, tag),
        }
    }

    /// The text that directly follows an opening tag.
    fn html_text(&mut self) -> String {
        let mut text = String::new();
        let is_text = |(event, _): &(Event<'_>, _)| matches!(event, Event::Text(_) | Event::Code(_) | Event::SoftBreak);
        while let Some((event, _)) = self.events.next_if(is_text) {
            text += if let Event::Text(part) | Event::Code(part) = &event { part } else { " " };
        }
        text
    }
}

fn link(url: &str, text: Vec<Inline>, source: &str, out: &mut Vec<Inline>) {
    if let Some(target) = url.strip_prefix(REF_SCHEME) {
        out.push(Inline::Ref(target.to_owned()));
    } else if ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme)) {
        out.push(Inline::Link { url: url.to_owned(), text });
    } else if url.starts_with("/registry/") {
        out.push(Inline::Link { url: format!("https://www.pulumi.com{url}"), text });
    } else if url.contains(['[', '*', '|', '{', '+']) || source.starts_with('<') {
        // A regular expression such as `[a-z]([-a-z0-9]*)`, or a placeholder such as `<project:region>`.
        Inline::push_text(out, source);
    } else {
        // Relative to a site that we do not know.
        Inline::extend(out, text);
    }
}

/// Whether the parser took the backslash of a regular expression's `\.` for a Markdown escape.
fn is_pattern_escape(before: &[u8], text: &str) -> bool {
    matches!(before, [.., previous, b'\\'] if !previous.is_ascii_whitespace() && !previous.is_ascii_digit() && *previous != b'\\')
        && text.starts_with(['.', '-', '+', '/', '?', '^'])
}

/// Descriptions copied out of source code are often indented by accident.
fn is_indented_prose(text: &str) -> bool {
    text.trim_start().starts_with(['*', '-']) || (text.trim_end().ends_with('.') && !text.contains(['{', '=']))
}

/// An HTML block runs to the next blank line, and so swallows Markdown. This makes its tags inline ones.
fn as_markdown(html: &str) -> String {
    let html = html.trim_start();
    if let Some(comment) = html.strip_prefix("<!--") {
        return comment.split_once("-->").map_or(comment, |(_, rest)| rest).to_owned();
    }
    let inline = |line: &str| if line.trim_start().starts_with('<') { "&#32;" } else { "" };
    html.lines().flat_map(|line| [inline(line), line, "\n"]).collect()
}

/// Code cannot hold a link, so a `ref` shortcode in it becomes a bare name.
fn name_refs(code: String) -> String {
    if !code.contains(REF_SCHEME) {
        return code;
    }
    let opening = format!("<{REF_SCHEME}");
    let mut parts = code.split(&opening);
    let mut named = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (target, rest) = part.split_once('>').unwrap_or((part, ""));
        named.extend([ref_name(target), rest]);
    }
    named
}
