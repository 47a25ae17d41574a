//! A report as text, Markdown or JSON. The first two share their order and their sentences, which are here.

mod json;
mod markdown;
mod text;

pub use self::json::json;
pub use self::markdown::{COMMENT_LIMIT, markdown};
pub use self::text::text;
use super::report::{Audience, Change, Class, CrateReport, Report};

/// How many resources or lines an entry names before it counts the rest. JSON has them all.
const NAMED: usize = 3;
/// How many characters of a schema's text an entry quotes.
const QUOTED: usize = 400;

/// Sets a name or a schema's text off from our own words.
type Quote = fn(&str) -> String;

/// The entries under one heading.
struct Section<'a> {
    title: String,
    class: Class,
    entries: Vec<Entry<'a>>,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    change: &'a Change,
    krate: &'a CrateReport,
    /// The report is about several crates, so a path begins with its own.
    qualified: bool,
}

/// What touches the user's source, then the rest; within each, the most serious first.
fn sections(report: &Report, list_docs: bool) -> Vec<Section<'_>> {
    let qualified = report.crates.len() > 1;
    let entries = report
        .crates
        .iter()
        .flat_map(|krate| krate.changes.iter().map(move |change| Entry { change, krate, qualified }));
    let mut sections = Vec::new();
    for used in [true, false] {
        for class in Class::ALL.into_iter().filter(|&class| list_docs || class != Class::Docs) {
            let belongs = |entry: &Entry<'_>| entry.change.class == class && entry.change.uses.is_some() == used;
            let entries: Vec<_> = entries.clone().filter(belongs).collect();
            let place = match (used, report.scanned && class != Class::Added) {
                (true, _) => ", in your code",
                (false, true) => ", elsewhere",
                (false, false) => "",
            };
            if !entries.is_empty() {
                sections.push(Section { title: format!("{}{place}", title(class)), class, entries });
            }
        }
    }
    sections
}

fn title(class: Class) -> &'static str {
    match class {
        Class::Build => "Breaks the build",
        Class::Deployment => "Changes a deployment",
        Class::Deprecated => "Deprecated",
        Class::Added => "Added",
        Class::Docs => "Docs",
    }
}

/// The report's first sentence.
fn verdict(report: &Report) -> String {
    let Some(class) = report.verdict() else { return "No changes.".to_owned() };
    let verdict = match class {
        Class::Build | Class::Deployment => title(class),
        Class::Deprecated => "Compatible, with deprecations",
        Class::Added => "Compatible",
        Class::Docs => "Only docs change",
    };
    let yours = match report.denied(Class::Deployment) {
        _ if !report.scanned || class > Class::Deployment => String::new(),
        0 => " No breaking change touches your code.".to_owned(),
        1 => " 1 breaking change touches your code.".to_owned(),
        count => format!(" {count} breaking changes touch your code."),
    };
    format!("{verdict}: needs a {} version.{yours}", class.step())
}

/// A crate, its versions and its counts.
fn tally(report: &Report, krate: &CrateReport, quote: Quote) -> String {
    let spell = |version: &Option<semver::Version>| version.as_ref().map(|version| quote(&version.to_string()));
    let versions = match (spell(&krate.old_version), spell(&krate.new_version)) {
        (Some(old), Some(new)) if old != new => format!(" {old} to {new}"),
        (_, Some(only)) | (Some(only), None) => format!(" {only}"),
        (None, None) => String::new(),
    };
    let counts = Class::ALL.into_iter().map(|class| (class, krate.count(class))).filter(|(_, count)| *count > 0);
    let counts: Vec<_> = counts.map(|(class, count)| counted(class, count)).collect();
    let outcome = match krate.verdict() {
        None => "no changes".to_owned(),
        Some(class) if report.crates.len() > 1 => format!("{} ({})", counts.join(", "), class.step()),
        Some(_) => counts.join(", "),
    };
    format!("{}{versions}: {outcome}", quote(&krate.name))
}

fn counted(class: Class, count: usize) -> String {
    let words = match (class, count) {
        (Class::Build, 1) => "breaks the build",
        (Class::Build, _) => "break the build",
        (Class::Deployment, 1) => "changes a deployment",
        (Class::Deployment, _) => "change a deployment",
        (Class::Deprecated, _) => "deprecated",
        (Class::Added, _) => "added",
        (Class::Docs, _) => "in docs",
    };
    format!("{count} {words}")
}

/// What the comparison could not see, and what the format folded away.
fn notes(report: &Report, list_docs: bool) -> Vec<&'static str> {
    let mut notes: Vec<_> = report.crates.iter().flat_map(|krate| &krate.notes).copied().collect();
    notes.sort_unstable();
    notes.dedup();
    if !list_docs && report.crates.iter().any(|krate| krate.count(Class::Docs) > 0) {
        notes.push("Changes in docs are counted; `--docs` lists them.");
    }
    notes
}

impl Entry<'_> {
    fn path(self) -> String {
        match self.change.path.as_str() {
            "" => self.krate.name.clone(),
            path if self.qualified => format!("{}::{path}", self.krate.name.replace('-', "_")),
            path => path.to_owned(),
        }
    }

    /// What the schema calls it.
    fn wire(&self) -> Option<&str> {
        self.change.wire.as_deref().or(self.change.token.as_deref())
    }

    /// The sentences that follow the path.
    fn sentences(self, quote: Quote) -> String {
        let change = self.change;
        let mut text = format!("{}.", change.summary.quoted(quote));
        text += match (change.breaks, change.used_as) {
            (Audience::WRITERS, Audience::BOTH) => " Breaks writers, not readers.",
            (Audience::READERS, Audience::BOTH) => " Breaks readers, not writers.",
            (Audience::WRITERS, _) => " Breaks writers.",
            (Audience::READERS, _) => " Breaks readers.",
            (Audience::BOTH, _) => " Breaks writers and readers.",
            _ => "",
        };
        if let Some(twin) = &change.likewise {
            text += &format!(" Likewise {}.", quote(twin));
        }
        if let Some(holders) = some_of(change.reached_by.iter().map(|path| quote(path)), NAMED) {
            text += &format!(" In {holders}.");
        }
        if let Some(edit) = &change.edit {
            text += &format!(" {}.", edit.quoted(quote));
        }
        text
    }

    fn lines(&self) -> impl ExactSizeIterator<Item = String> {
        self.change.uses.as_deref().unwrap_or_default().iter().map(|place| format!("{}:{}", place.file, place.line))
    }
}

/// The first `limit` names and a count of the rest.
fn some_of(names: impl ExactSizeIterator<Item = String>, limit: usize) -> Option<String> {
    let rest = names.len().saturating_sub(limit);
    let named = names.take(limit).reduce(|list, name| format!("{list}, {name}"))?;
    Some(if rest > 0 { format!("{named} and {rest} more") } else { named })
}

/// A schema's text on one line of bounded length, with nothing that could steer a terminal or reorder what is shown.
fn one_line(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars().take(QUOTED) {
        match c {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' => {
                line.extend(c.escape_unicode())
            }
            _ if c.is_control() => line.extend(c.escape_debug()),
            _ => line.push(c),
        }
    }
    if text.chars().nth(QUOTED).is_some() {
        line.push('…');
    }
    line
}
