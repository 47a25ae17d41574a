//! The list item that describes a property: `` * `size` - (Optional) How large it is. ``

use super::page::{Line, Links};

/// Words in the brackets that open an entry which only repeat the schema.
const MARKS: &[&str] = &["required", "optional", "output", "computed", "sensitive", "read-only", "write-only"];

/// The first words of a type in those brackets, as in `(List of String, Min: 1)`.
const TYPES: &[&str] =
    &["string", "number", "bool", "boolean", "dynamic", "object", "list", "set", "map", "block", "attributes"];

/// Pointers to another part of the page.
const POINTERS: &[&str] =
    &[" as defined below", " as documented below", " as defined above", " as detailed below", " as define below"];

#[derive(Clone)]
pub struct Entry<'a> {
    /// The properties that it is about, each by its path from the list's object.
    pub names: Vec<String>,
    /// The rest of its first line.
    pub opening: &'a str,
    pub indent: usize,
    /// The lines that follow, among which may be entries for the members of a block.
    pub body: &'a [Line<'a>],
    /// Paragraphs about it that stand between the entries.
    pub notes: Vec<&'a [Line<'a>]>,
}

impl<'a> Entry<'a> {
    /// The entry that this line begins, with no body yet.
    pub fn starting(line: Line<'a>) -> Option<Self> {
        let item = line.text.trim_ascii_start();
        let item = item.strip_prefix(['*', '-', '+']).or_else(|| numbered(item)).filter(|_| !line.is_code)?;
        let mut rest = without_anchor(item.strip_prefix([' ', '\t'])?).1;
        let mut names = Vec::new();
        while let Some((name, after)) = name(rest) {
            names.extend(name.split('/').map(|name| name.trim().replace('\\', "")));
            rest = after;
            match [", and ", ", or ", " and ", " or ", ", ", " / ", "/"].iter().find_map(|it| rest.strip_prefix(it)) {
                Some(next) if next.starts_with('`') => rest = next,
                _ => break,
            }
        }
        let opening = rest.trim_start().trim_start_matches(['-', '–', '—', ':']).trim_start();
        (!names.is_empty()).then(|| Self { names, opening, indent: line.indent(), body: &[], notes: Vec::new() })
    }

    /// The entries in `lines`, each with the lines up to the next that is not indented further.
    pub fn all_in(lines: &'a [Line<'a>]) -> Vec<Self> {
        let mut entries: Vec<(usize, Self)> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            match (Self::starting(*line), entries.last_mut()) {
                (Some(entry), Some((start, last))) if entry.indent > last.indent + 1 => {
                    last.body = &lines[*start..=index]
                }
                (Some(entry), _) => entries.push((index + 1, entry)),
                // Text that is indented no further than the item is about what holds the list.
                (None, Some((start, last))) if !line.is_blank() && *start + last.body.len() == index => {
                    last.body = &lines[*start..=index];
                }
                (None, Some((start, last))) if line.indent() > last.indent => last.body = &lines[*start..=index],
                (None, _) => {}
            }
        }
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Whether it says `(Required)` or `(Optional)`, as the item for one of a property's values never does.
    pub fn is_marked(&self) -> bool {
        ["(Required", "(Optional"].iter().any(|mark| self.opening.starts_with(mark))
    }

    /// The name that the page has for its block, as in "One or more `rule` blocks".
    pub fn block_name(&self) -> Option<&'a str> {
        let mut parts = self.opening.splitn(3, '`');
        parts.nth(1).filter(|_| parts.next().is_some_and(|rest| rest.starts_with(" block")))
    }

    /// Its own lines.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> {
        [self.opening].into_iter().chain(self.body.iter().map(|line| line.text))
    }

    /// As Markdown that stands by itself.
    pub fn text(&self, links: &Links) -> String {
        // Lines are indented as the writer saw fit, so only the indentation that they do not share is kept.
        let is_item = |line: &&Line<'_>| line.text.trim_ascii_start().starts_with(['*', '-', '`']);
        let shared = self.body.iter().filter(is_item).map(|line| line.indent()).min().unwrap_or(usize::MAX);
        let body = self.body.iter().map(|line| {
            let spaces = line.text.bytes().take(shared).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            Line { text: &line.text[spaces..], ..*line }
        });
        let blank = Line { text: "", is_code: false };
        let notes = self.notes.iter().flat_map(|note| [blank].into_iter().chain(note.iter().copied()));
        let text = links.text([Line { text: self.opening, is_code: false }].into_iter().chain(body).chain(notes));
        let (remark, text) = without_marks(text.trim());
        // What a closing colon announced has gone to other properties.
        let mut text = text.strip_suffix(':').map_or_else(|| text.to_owned(), |text| format!("{text}."));
        if text.contains(" as d") {
            text = POINTERS.iter().fold(text, |text, pointer| text.replace(pointer, ""));
        }
        if !remark.is_empty() {
            // The first words are the summary, so the remark goes to the end.
            text += if text.contains('\n') { "\n\n" } else { " " };
            text.extend(["(", &remark, ")"]);
        }
        text.trim().to_owned()
    }
}

fn numbered(item: &str) -> Option<&str> {
    item.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.')
}

/// The name of an anchor that opens `text`, and what follows it.
pub fn without_anchor(text: &str) -> (Option<&str>, &str) {
    let text = text.trim_ascii_start();
    let Some((tag, rest)) = text.strip_prefix("<a ").and_then(|tag| tag.split_once('>')) else { return (None, text) };
    let rest = rest.trim_ascii_start();
    (tag.split(['"', '\'']).nth(1), rest.strip_prefix("</a>").unwrap_or(rest).trim_ascii_start())
}

/// The name that opens `text`, and what follows it. It may be bold or a link, and is set as code unless a dash follows.
fn name(text: &str) -> Option<(&str, &str)> {
    let bare = text.trim_start_matches(['*', '[']);
    let (name, rest) = match bare.strip_prefix('`') {
        Some(code) => code.split_once('`')?,
        None => bare.split_once(" - ").map(|(name, rest)| (name.trim_end_matches('*'), rest))?,
    };
    let rest = rest.strip_prefix("](").and_then(|link| link.split_once(')')).map_or(rest, |(_, rest)| rest);
    let name = name.trim();
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./[]*#\\".contains(&byte));
    is_name.then(|| (name, if text.starts_with("**") { rest.trim_start_matches('*') } else { rest }))
}

/// Takes off an opening `(Optional, Forces new resource)`. Gives what it says beyond the schema, and the rest.
fn without_marks(text: &str) -> (String, &str) {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    let Some(end) = text.starts_with('(').then(|| text.find(closes)).flatten() else { return (String::new(), text) };
    let parts: Vec<_> = text[1..end].split(", ").map(str::trim).collect();
    let is_one_of = |words: &[&str], word: &str| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let first_word = |part: &str| part.split(' ').next().unwrap_or_default().to_owned();
    let is_type =
        |part: &str| is_one_of(TYPES, &first_word(part)) || part.starts_with("Min:") || part.starts_with("Max:");
    if !is_one_of(MARKS, &first_word(parts[0])) && !is_type(parts[0]) {
        return (String::new(), text);
    }
    let remarks: Vec<_> = parts.into_iter().filter(|part| !is_one_of(MARKS, part) && !is_type(part)).collect();
    let rest = text[end + 1..].trim_start_matches([',', '.', ':', ' ']);
    let undashed = rest.trim_start_matches(['-', '–']).strip_prefix(' ');
    (remarks.join(", "), undashed.unwrap_or(rest).trim_start())
}
