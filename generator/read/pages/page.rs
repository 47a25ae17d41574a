//! One page, cut into the prose about its item and the sections that list its properties.

use std::borrow::Cow;

use super::{EXTENSIONS, FOLDERS};
use crate::model::Package;
use crate::{Error, Result};

/// How the titles of the sections that list properties begin.
const REFERENCE: &[&str] = &["argument", "attribute", "schema", "timeout", "block", "nested ", "exported attribute"];

/// Sections on how a function is called in HCL, which its Rust signature replaces.
const LEFT_OUT: &[&str] = &["signature", "return type"];

#[derive(Clone, Copy, PartialEq)]
pub struct Line<'a> {
    pub text: &'a str,
    /// It is in a fenced block, or is one of its fences.
    pub is_code: bool,
}

impl<'a> Line<'a> {
    pub fn is_blank(self) -> bool {
        !self.is_code && self.text.trim_ascii_start().is_empty()
    }

    pub fn indent(self) -> usize {
        let width = |byte| if byte == b'\t' { 4 } else { 1 };
        self.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).map(width).sum()
    }

    /// The level and the words of a heading.
    pub fn heading(self) -> Option<(usize, &'a str)> {
        let marked = self.text.strip_prefix(' ').unwrap_or(self.text);
        let title = marked.trim_start_matches('#');
        let is_heading = !self.is_code && title.len() < marked.len() && title.starts_with([' ', '\t']);
        is_heading.then(|| (marked.len() - title.len(), title.trim()))
    }

    /// Whether it only lays out a button or a picture, which the docs of a crate cannot show.
    fn is_layout(self) -> bool {
        let text = self.text.trim_ascii();
        !self.is_code
            && text.ends_with('>')
            && ["<div", "</div", "<img ", "<a href", "</a>"].iter().any(|tag| text.starts_with(tag))
            && !text[1..].contains('<')
    }
}

#[derive(Default)]
pub struct Page<'a> {
    title: &'a str,
    /// The introduction, the examples, the import forms and any other section of prose.
    prose: Vec<Line<'a>>,
    /// The sections that list properties, each from its heading on.
    pub reference: Vec<Vec<Line<'a>>>,
    /// The places that were left out.
    pub damage: Vec<Error>,
}

impl<'a> Page<'a> {
    /// An error says why nothing on the page can be trusted.
    pub fn read(text: &'a str) -> Result<Self> {
        let mut page = Self::default();
        // `str::lines` would be half of the time that this takes.
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain((!text.ends_with('\n')).then_some(text.len()));
        let lines: Vec<_> = ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect();
        let lines = page.fenced(&lines, body_start(text, &lines)?);
        let (mut is_reference, mut is_left_out) = (false, false);
        for line in lines.into_iter().filter(|line| !line.is_layout()) {
            match line.heading() {
                Some((1, title)) if page.title.is_empty() && page.prose.iter().all(|line| line.is_blank()) => {
                    page.title = title;
                    continue;
                }
                Some((level, title)) => {
                    let title = title.to_lowercase();
                    let is_block = is_reference && title.contains('`') && !title.contains("example");
                    let opens = REFERENCE.iter().any(|start| title.starts_with(start));
                    if level <= 2 {
                        is_reference = opens || is_block;
                        is_left_out = LEFT_OUT.contains(&title.as_str());
                        page.reference.extend(is_reference.then(Vec::new));
                    } else if title == "import" || title.starts_with("example usage") {
                        is_reference = false;
                    }
                }
                None => {}
            }
            match page.reference.last_mut() {
                Some(section) if is_reference => section.push(line),
                _ if is_left_out => {}
                _ => page.prose.push(line),
            }
        }
        Ok(page)
    }

    /// The lines from `start` on, with code marked. A block that lacks its closing fence would turn the rest of the page
    /// inside out, so it is left out as far as the next block or section.
    fn fenced(&mut self, lines: &[&'a str], start: usize) -> Vec<Line<'a>> {
        let mut marked = Vec::with_capacity(lines.len());
        let mut at = start;
        while let Some(&text) = lines.get(at) {
            let Some((opening, _)) = fence(text) else {
                marked.push(Line { text, is_code: false });
                at += 1;
                continue;
            };
            let rest = &lines[at + 1..];
            let closes =
                |line: &str| fence(line).is_some_and(|(it, label)| it.starts_with(opening) && label.is_empty());
            let goes_on = |line: &str| {
                fence(line).is_some_and(|(it, _)| it == opening)
                    || ["## Argument", "## Attribute", "## Schema"].iter().any(|title| line.starts_with(title))
            };
            let length = rest.iter().position(|line| closes(line) || goes_on(line)).unwrap_or(rest.len());
            if rest.get(length).is_some_and(|line| closes(line)) {
                marked.extend(lines[at..at + length + 2].iter().map(|&text| Line { text, is_code: true }));
                at += length + 2;
            } else {
                let message = format!("this code block is not closed, and is left out up to line {}", at + length + 1);
                self.damage.push(Error::new(message).at(line_number(at)));
                at += length + 1;
            }
        }
        marked
    }

    /// The name in a title such as "Data Source: `acme_disk`" or "acme_disk (Resource)".
    pub fn subject(&self) -> Option<String> {
        let title = self.title.replace(['\\', '`'], "");
        let mut names = title.split([' ', ':']).filter(|word| word.contains('_'));
        names.next().filter(|_| names.next().is_none()).map(str::to_owned)
    }

    pub fn prose(&self, links: &Links) -> String {
        links.text(self.prose.iter().copied()).trim().to_owned()
    }
}

/// The index of the first line after the front matter.
fn body_start(text: &str, lines: &[&str]) -> Result<usize> {
    let left_out = |index, why: &str| Error::new(format!("{why}, so the page is left out")).at(line_number(index));
    if let Some(index) = lines.iter().position(|line| line.starts_with("<<<<<<< ")) {
        return Err(left_out(index, "this is the mark of a merge conflict"));
    }
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let index = text[..at].matches('\n').count();
        return Err(left_out(index, "this is not text, or is UTF-16 with no byte-order mark"));
    }
    let first = lines.iter().position(|line| !line.trim().is_empty()).ok_or_else(|| left_out(0, "it is empty"))?;
    if lines[first].trim_end() != "---" {
        return Ok(first);
    }
    // A rule further down the page is no end of front matter.
    let mut matter = lines[first + 1..].iter().take_while(|line| !line.starts_with("## "));
    let length = matter.position(|line| line.trim_end() == "---");
    Ok(first + 2 + length.ok_or_else(|| left_out(first, "this front matter has no closing `---`"))?)
}

fn line_number(index: usize) -> String {
    format!("line {}", index + 1)
}

/// The marks of a code fence, and its label.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_ascii();
    let mark = ["```", "~~~"].into_iter().find(|mark| line.starts_with(mark))?;
    let label = line.trim_start_matches(&mark[..1]);
    (!label.contains('`')).then(|| (&line[..line.len() - label.len()], label))
}

/// Turns the links between a provider's pages into addresses in the registry.
pub struct Links {
    /// The address of the provider's docs, if it has one.
    docs: Option<String>,
    /// The folder of the page that is read.
    folder: &'static str,
}

impl Links {
    pub fn new(package: &Package, folder: &'static str) -> Self {
        Self { docs: crate::docs::registry::docs(package, "latest"), folder }
    }

    /// The lines as one text.
    pub fn text<'l>(&self, lines: impl Iterator<Item = Line<'l>>) -> String {
        let mut text = String::new();
        for line in lines {
            text += &if line.is_code { Cow::Borrowed(line.text) } else { self.line(line.text) };
            text.push('\n');
        }
        text
    }

    fn line<'l>(&self, line: &'l str) -> Cow<'l, str> {
        let Some((before, links)) = line.split_once("](") else { return Cow::Borrowed(line) };
        let mut text = before.to_owned();
        for part in links.split("](") {
            let (target, rest) = part.split_at(part.find([')', '#']).unwrap_or(0));
            text.extend(["](", self.address(target).as_deref().unwrap_or(target), rest]);
        }
        Cow::Owned(text)
    }

    /// For `disk.html`, `../r/disk.html.markdown` or `/docs/providers/acme/guides/setup.html`.
    fn address(&self, target: &str) -> Option<String> {
        let path = EXTENSIONS.iter().chain(&[".html"]).find_map(|extension| target.strip_suffix(extension))?;
        let (docs, mut segments) = (self.docs.as_ref()?, path.rsplit('/'));
        let (stem, folder) = (segments.next()?, segments.next().filter(|folder| *folder != "."));
        let provider = segments.next().filter(|_| path.starts_with('/'));
        let is_ours = provider.is_none_or(|name| name == "docs" || docs.contains(&format!("/{name}/")));
        let folder = match folder {
            _ if path.contains(':') || !is_ours => return None,
            None | Some("..") if stem == "index" => return Some(docs.clone()),
            None => Some(self.folder).filter(|folder| !folder.is_empty())?,
            Some("guides") => "guides",
            Some(folder) => FOLDERS.iter().find(|(name, ..)| *name == folder)?.1,
        };
        Some(format!("{docs}/{folder}/{stem}"))
    }
}
