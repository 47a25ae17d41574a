//! The reference sections of a page as lists of entries, each with what its introduction says that it is about.

use super::entry::{Entry, without_anchor};
use super::page::Line;

/// The words of a heading that name no block.
#[rustfmt::skip]
const GENERIC: &[&str] = &[
    "a", "an", "argument", "arguments", "attribute", "attributes", "block", "blocks", "configuration", "exported", "for",
    "nested", "object", "optional", "read-only", "reference", "required", "schema", "structure", "the",
];

/// How a paragraph begins that is about the entry before it, though it does not name it.
const SEQUELS: &[&str] = &["Possible values", "Valid values", "Default", "This ", "If this ", "Changing this"];

const TIMEOUTS: &str = "timeouts";

const CALLOUTS: &[&str] = &["~>", "->", "!>", ">", "**Note", "**NOTE", "Note:", "NOTE:"];

/// The words of "The `x` block supports", in the singular.
const BLOCKS: &[&str] = &["block", "subblock", "sublist", "object"];
const VERBS: &[&str] =
    &["support", "export", "contain", "hold", "include", "return", "provide", "following", "allow", "declare"];

pub struct List<'a> {
    pub subject: Subject,
    /// It is in a section on what is exported. Arguments have a list of their own, which goes first.
    pub is_attributes: bool,
    pub entries: Vec<Entry<'a>>,
}

#[derive(Clone)]
pub enum Subject {
    /// The page's item.
    Item,
    Block(Block),
    /// Nothing says what. It follows a rule, or else a paragraph or heading that names nothing.
    Unsaid {
        after_rule: bool,
    },
}

/// "The `a` and `b` blocks within `c` support:".
#[derive(Clone, Default)]
pub struct Block {
    /// Each is a name, or the end of a path.
    pub names: Vec<String>,
    /// The names are whole paths.
    pub is_exact: bool,
    /// Names of the blocks around it.
    pub within: Vec<String>,
    /// What links to this list call it.
    pub anchor: Option<String>,
}

pub fn read<'a>(sections: &'a [Vec<Line<'a>>]) -> Vec<List<'a>> {
    let mut reader = Reader { lists: Vec::new(), notes: Vec::new(), is_attributes: false, anchor: None };
    sections.iter().for_each(|lines| reader.section(lines));
    reader.place_notes();
    reader.lists
}

struct Reader<'a> {
    lists: Vec<List<'a>>,
    /// The paragraphs among the entries of the last list, each with the number of entries before it.
    notes: Vec<(usize, &'a [Line<'a>])>,
    is_attributes: bool,
    /// An anchor on a line of its own, which belongs to the next introduction.
    anchor: Option<String>,
}

impl<'a> Reader<'a> {
    fn section(&mut self, mut lines: &'a [Line<'a>]) {
        while let Some((&line, rest)) = lines.split_first() {
            let length = if line.is_blank() || line.is_code {
                0
            } else if let Some((level, title)) = line.heading() {
                self.heading(level, title);
                0
            } else if is_rule(line) {
                self.begin(Subject::Unsaid { after_rule: true });
                0
            } else if let Some(entry) = Entry::starting(line) {
                let body = &rest[..body_length(&entry, rest)];
                self.entry(Entry { body, ..entry });
                body.len()
            } else {
                let length = paragraph_length(line, rest);
                self.paragraph(&lines[..=length], &rest[length..]);
                length
            };
            lines = &rest[length..];
        }
    }

    fn begin(&mut self, subject: Subject) {
        // What says nothing does not take the place of an introduction that has no entries yet.
        if !(self.is_open() && matches!(subject, Subject::Unsaid { .. })) {
            self.place_notes();
            self.lists.push(List { subject, is_attributes: self.is_attributes, entries: Vec::new() });
        }
    }

    fn entry(&mut self, entry: Entry<'a>) {
        // "Each has these fields:" can be all that introduces a block's list.
        let leads_in = entry.lines().last().is_some_and(|line| line.trim_end().ends_with(':'));
        if let Some(list) = self.lists.last_mut() {
            list.entries.push(entry);
        }
        if leads_in {
            self.begin(Subject::Unsaid { after_rule: true });
        }
    }

    fn heading(&mut self, level: usize, title: &str) {
        let (anchor, title) = without_anchor(title);
        let lower = title.to_lowercase().replace('\\', "");
        if level <= 2 {
            self.is_attributes = lower.contains("attribute") && !lower.contains("argument");
        }
        let words: Vec<_> = lower.split([' ', ':']).filter(|word| !word.is_empty()).collect();
        let named: Vec<_> = words.iter().copied().filter(|word| !GENERIC.contains(word)).collect();
        let subject = if title.contains('`') {
            Subject::Block(Block { is_exact: lower.starts_with("nested schema for"), ..block(title) })
        } else if lower.starts_with("timeout") {
            Subject::Block(Block { names: vec![TIMEOUTS.to_owned()], is_exact: true, ..Block::default() })
        } else if level <= 2 {
            Subject::Item
        } else if named.is_empty() {
            Subject::Unsaid { after_rule: true }
        } else {
            // "CPU Options" is about `cpu_options`, and "Logging Configuration" may be about `logging_configuration`.
            let whole = words.iter().copied().filter(|word| *word == "configuration" || !GENERIC.contains(word));
            Subject::Block(Block { names: vec![named.join("_"), Vec::from_iter(whole).join("_")], ..Block::default() })
        };
        let slug = || words.join("-").replace('`', "");
        self.anchor = anchor.map(str::to_owned).or(self.anchor.take()).or_else(|| (level > 2).then(slug));
        self.begin_anchored(subject);
    }

    fn begin_anchored(&mut self, mut subject: Subject) {
        if let (Subject::Block(block), anchor) = (&mut subject, self.anchor.take()) {
            // A heading and the sentence under it introduce one list.
            let heading = self.lists.last().filter(|list| list.entries.is_empty()).map(|list| &list.subject);
            let heading = if let Some(Subject::Block(heading)) = heading { heading.anchor.clone() } else { None };
            block.anchor = anchor.or(heading);
        }
        self.begin(subject);
    }

    fn paragraph(&mut self, lines: &'a [Line<'a>], rest: &[Line<'a>]) {
        let (anchor, first) = without_anchor(lines[0].text);
        self.anchor = anchor.map(str::to_owned).or(self.anchor.take());
        let text = lines[1..].iter().fold(first.to_owned(), |text, line| text + " " + line.text.trim());
        let next = rest.iter().find(|line| !line.is_blank());
        if self.is_timeouts() && !is_callout(&text) {
            // No list has an entry for this block. The paragraph under its heading is what the page says of it.
            let names = vec![TIMEOUTS.to_owned()];
            let entry = Entry { names, opening: first, indent: 0, body: &lines[1..], notes: Vec::new() };
            let own = self.lists.iter_mut().find(|list| matches!(list.subject, Subject::Item));
            own.into_iter().for_each(|list| list.entries.push(entry.clone()));
        } else if is_introduction(&text, anchor.is_some() || (self.is_open() && names_block(&text))) {
            self.begin_anchored(Subject::Block(block(&text)));
        } else if !is_callout(&text)
            && text.trim_end().ends_with(':')
            && next.copied().and_then(Entry::starting).is_some()
        {
            self.begin(Subject::Unsaid { after_rule: false });
        } else if let Some(list) = self.lists.last().filter(|_| !text.is_empty()) {
            self.notes.push((list.entries.len(), lines));
        }
    }

    /// Whether a heading, a rule or an introduction has begun a list that has no entries yet.
    fn is_open(&self) -> bool {
        self.lists.last().is_some_and(|list| list.entries.is_empty())
    }

    /// Whether the heading "Timeouts" is the last thing that was read.
    fn is_timeouts(&self) -> bool {
        let open = self.lists.last().filter(|list| list.entries.is_empty()).map(|list| &list.subject);
        matches!(open, Some(Subject::Block(block)) if block.is_exact && block.names == [TIMEOUTS])
    }

    /// Gives each paragraph among the last list's entries to those that it is about, if any.
    fn place_notes(&mut self) {
        let Some(List { entries, .. }) = self.lists.last_mut() else { return };
        for (before, lines) in self.notes.drain(..) {
            let text = lines.iter().map(|line| line.text.trim()).collect::<Vec<_>>().join(" ");
            let position = |name: &str| entries.iter().position(|entry| entry.names.iter().any(|it| it == name));
            let named: Vec<_> = spans(&text).filter_map(|(_, name)| position(name)).collect();
            let words = without_label(&text);
            // "`a` and `b` conflict" and "One of `a` or `b` is needed" are about both.
            let opening = ["The ", "One of ", "Either ", "Exactly one of ", "At least one of ", "Only one of "];
            let opening = opening.iter().find_map(|start| words.strip_prefix(start)).unwrap_or(words);
            let subjects = if opening.starts_with('`') { block(opening).names } else { Vec::new() };
            let mut about: Vec<_> = subjects.iter().filter_map(|name| position(name)).collect();
            if let Some(last) = before.checked_sub(1).filter(|last| !about.contains(last)) {
                let is_sequel = SEQUELS.iter().any(|start| words.starts_with(start));
                // At the end of a list, a note that names others may be about the whole block.
                let is_beside = is_callout(&text) && about.is_empty() && (before < entries.len() || named.is_empty());
                about.extend((named.contains(&last) || is_sequel || is_beside).then_some(last));
            }
            for index in about {
                // A note on two entries often stands under both.
                let notes = &mut entries[index].notes;
                notes.extend((!notes.contains(&lines)).then_some(lines));
            }
        }
    }
}

/// How many of `lines` go on from the first line of `entry`.
fn body_length(entry: &Entry<'_>, lines: &[Line<'_>]) -> usize {
    let is_sibling = |line: &Line<'_>| line.indent() <= entry.indent + 1 && Entry::starting(*line).is_some();
    let (mut length, mut in_code) = (0, false);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
        let text = line.text.trim_ascii_start();
        let is_outside = line.indent() <= entry.indent;
        let has_gap = index > length;
        let ends = if line.is_code {
            is_outside && !in_code
        } else if is_sibling(line) || line.heading().is_some() || is_rule(*line) {
            true
        } else if text.ends_with([':', 's']) && !text.starts_with(['*', '-']) && introduces_block(text) {
            // An indented introduction mostly has its entries under it.
            lines[index..].iter().find(|line| Entry::starting(**line).is_some()).is_some_and(is_sibling)
        } else {
            // A list of values may stand at the margin.
            is_outside && !text.starts_with("* ") && (has_gap || is_callout(text) || text.starts_with("<a "))
        };
        if ends {
            break;
        }
        (length, in_code) = (index + 1, line.is_code);
    }
    length
}

/// How many of `rest` are in the paragraph that `first` begins.
fn paragraph_length(first: Line<'_>, rest: &[Line<'_>]) -> usize {
    let ends = |line: &Line<'_>| {
        let is_next = line.heading().is_some() || is_rule(*line) || line.text.starts_with("<a ");
        let is_entry = Entry::starting(*line).is_some_and(|entry| entry.indent < 2 || !is_callout(first.text));
        line.is_blank()
            || line.is_code
            || is_next
            || is_entry
            || (is_callout(first.text) && introduces_block(line.text))
    };
    rest.iter().position(ends).unwrap_or(rest.len())
}

fn is_rule(line: Line<'_>) -> bool {
    matches!(line.text.trim_ascii(), "---" | "----" | "- - -" | "***" | "* * *")
}

fn is_callout(text: &str) -> bool {
    CALLOUTS.iter().any(|mark| text.trim_ascii_start().starts_with(mark))
}

/// A callout's words, without its mark and its "**Note:**".
fn without_label(text: &str) -> &str {
    let text = text.trim_start_matches(['~', '-', '!', '>', ' ']);
    let label = text.strip_prefix("**").and_then(|bold| bold.split_once("**"));
    label.map_or(text, |(_, rest)| rest.trim_start_matches([':', ' ']))
}

/// Whether a paragraph says that a block's entries follow. After an anchor or a rule, it need not use the usual words.
fn is_introduction(text: &str, is_set_apart: bool) -> bool {
    let is_conditional = ["When ", "If ", "For "].iter().any(|start| text.starts_with(start));
    let is_worded = || {
        let first = spans(text).next().map_or("", |(before, _)| before);
        let opens = first.len() < 20 && !is_conditional && (text.trim_end().ends_with(':') || has_word(text, BLOCKS));
        (opens || (has_word(text, BLOCKS) && text.trim_end().ends_with(':'))) && has_word(text, VERBS)
    };
    spans(text).next().is_some() && !is_callout(text) && (is_set_apart || is_worded())
}

/// The same for one line that no blank line sets apart, which is therefore held to the usual wording.
fn introduces_block(line: &str) -> bool {
    let (anchor, text) = without_anchor(line);
    (anchor.is_some() || names_block(text)) && is_introduction(text, anchor.is_some())
}

/// Whether it opens with "The `x` block".
fn names_block(text: &str) -> bool {
    let mut parts = text.splitn(3, '`');
    matches!(parts.next(), Some("The " | "A " | "An ")) && parts.nth(1).is_some_and(|rest| rest.starts_with(" block"))
}

fn has_word(text: &str, words: &[&str]) -> bool {
    let prose = text.split('`').step_by(2).flat_map(|prose| prose.split(|c: char| !c.is_alphabetic()));
    prose.map(|word| word.strip_suffix('s').unwrap_or(word)).any(|word| words.contains(&word))
}

/// Each code span of `text`, with the words before it.
fn spans(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut parts = text.split('`');
    std::iter::from_fn(move || Some((parts.next()?, parts.next()?)))
}

/// The blocks that an introduction names.
fn block(text: &str) -> Block {
    let mut block = Block::default();
    let mut is_listing = true;
    for (index, (before, name)) in spans(text).enumerate() {
        let words: Vec<_> = before.split([' ', ',', '/']).filter(|word| !matches!(*word, "" | "the" | "a")).collect();
        is_listing &= index == 0 || matches!(words[..], [] | ["and" | "or"]);
        if is_listing {
            block.names.push(name.trim().to_owned());
        } else if matches!(words.last(), Some(&("within" | "in" | "inside" | "of" | "for" | "under"))) {
            block.within.extend(name.split('.').map(str::to_owned));
        }
    }
    block
}
