//! A report as text, Markdown or JSON. The first two share their order and their sentences, which are here.

mod json;
mod markdown;
mod text;

use std::collections::BTreeSet;

pub use self::json::json;
pub use self::markdown::{COMMENT_LIMIT, markdown};
pub use self::text::text;
use super::report::{Audience, Change, Class, CrateReport, Finder, Location, Report};

/// How many resources an entry names before it counts the rest. JSON has them all.
const NAMED: usize = 3;
/// How many characters of a schema's text an entry quotes.
const QUOTED: usize = 400;

/// Sets a name or a schema's text off from our own words.
type Quote = fn(&str) -> String;

/// The entries under one heading.
struct Section {
    title: String,
    /// How serious they are.
    class: Class,
    entries: Vec<Line>,
}

/// One entry, with all that a schema or a program spells quoted already.
#[derive(Default)]
struct Line {
    /// A Rust path or a place, which is not quoted yet.
    subject: String,
    /// What the schema calls it, which is not quoted yet either.
    wire: Option<String>,
    sentences: String,
    places: Vec<String>,
    /// The line of the manifest that would accept it.
    accept: Option<String>,
}

/// The most serious first. After a scan, only the changes that touch the user's source are among them.
fn sections(report: &Report, list_docs: bool, quote: Quote) -> Vec<Section> {
    let changes = report.crates.iter().flat_map(|krate| krate.changes.iter().map(move |change| (krate, change)));
    let changes = changes.filter(|(_, change)| !report.scanned || change.uses.is_some());
    let of = |class, is_accepted| {
        let changes = changes.clone().filter(move |(_, it)| it.class == class && it.accepted.is_some() == is_accepted);
        changes.map(|(krate, change)| line(report, krate, change, quote)).collect()
    };
    let at = |subject, sentences| Line { subject, sentences, ..Line::default() };
    let errors = report.errors.iter().filter(|error| !error.is_explained);
    let errors = errors.map(|error| at(place(&error.place), quote(&error.message)));
    let edits = report.edits.iter().map(|(edited, edit)| at(place(edited), format!("{}.", edit.quoted(quote))));
    let stale = report.stale.iter().map(|it| at(format!("{}:{}", it.file, it.line), quote(&it.change)));

    let mut sections = Vec::new();
    let mut add = |title: String, class, entries: Vec<Line>| {
        sections.extend((!entries.is_empty()).then_some(Section { title, class, entries }));
    };
    let yours = if report.scanned { ", in your code" } else { "" };
    for class in Class::ALL.into_iter().filter(|&class| list_docs || class != Class::Docs) {
        add(format!("{}{yours}", title(class)), class, of(class, false));
        if class == Class::Build {
            add("Does not compile against the new crate".into(), class, errors.clone().collect());
        } else if class == Class::Deployment {
            add("Accepted".into(), Class::Deprecated, of(class, true));
            add("Fixed".into(), Class::Added, edits.clone().collect());
            add("Stale accepted lines".into(), Class::Deprecated, stale.clone().collect());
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

/// The report's first sentence, and how serious it is.
fn verdict(report: &Report) -> (String, Option<Class>) {
    let Some(class) = report.verdict().or(report.open_verdict()) else { return ("No changes.".to_owned(), None) };
    if report.scanned {
        let is_accepted = report.crates.iter().flat_map(|krate| &krate.changes).any(|it| it.accepted.is_some());
        let verdict = match report.open_verdict() {
            Some(Class::Build) => "Breaks your build.",
            Some(Class::Deployment) => "Changes your deployment.",
            Some(Class::Deprecated) => "Safe for your program, which uses what is now deprecated.",
            _ if is_accepted => "Safe for your program, given what is accepted.",
            _ => "Safe for your program.",
        };
        return (verdict.to_owned(), Some(report.open_verdict().map_or(Class::Added, |it| it.min(Class::Added))));
    }
    let verdict = match class {
        Class::Build | Class::Deployment => title(class),
        Class::Deprecated => "Compatible, with deprecations",
        Class::Added => "Compatible",
        Class::Docs => "Only docs change",
    };
    (format!("{verdict}: needs a {} version.", class.step()), Some(class))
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

/// What the format folded away, how uses were found, and what the comparison could not see.
fn notes(report: &Report, list_docs: bool) -> Vec<String> {
    let mut notes = Vec::new();
    let changes = || report.crates.iter().flat_map(|krate| &krate.changes);
    match changes().filter(|change| report.scanned && change.uses.is_none()).count() {
        0 => {}
        1 => notes.push("1 change does not touch your code; without `--used-by` it is listed.".to_owned()),
        count => notes.push(format!("{count} changes do not touch your code; without `--used-by` they are listed.")),
    }
    let has = |finder| report.crates.iter().any(|krate| krate.found_by == Some(finder));
    let finder = match (has(Finder::Compiler), has(Finder::Scanner)) {
        (true, false) => Some("The compiler found the uses."),
        (true, true) => {
            Some("The compiler found the uses of the crates that a Cargo package depends on, and the scanner the rest.")
        }
        (false, true) => {
            Some("The scanner found the uses, by their names alone: no Cargo package here depends on the crate.")
        }
        (false, false) => None,
    };
    let stale = "A stale line accepts nothing in this report. Remove it once the upgrade that it was for is merged.";
    let docs = "Changes in docs are counted; `--docs` lists them.";
    let has_docs = changes().any(|change| change.class == Class::Docs && (!report.scanned || change.uses.is_some()));
    let crates = BTreeSet::from_iter(report.crates.iter().flat_map(|krate| &krate.notes).copied());
    let fixed = finder.into_iter().chain(report.stale.first().map(|_| stale)).chain(crates);
    notes.extend(fixed.chain((has_docs && !list_docs).then_some(docs)).map(str::to_owned));
    notes
}

fn line(report: &Report, krate: &CrateReport, change: &Change, quote: Quote) -> Line {
    let subject = match change.path.as_str() {
        "" => krate.name.clone(),
        // The report is about several crates, so a path begins with its own.
        path if report.crates.len() > 1 => format!("{}::{path}", krate.name.replace('-', "_")),
        path => path.to_owned(),
    };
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
        text += &format!(" {}{}.", edit.quoted(quote), if change.is_guess { "; that is a guess" } else { "" });
    }
    if let Some(reason) = &change.accepted {
        text += &format!(" Accepted: {}.", quote(reason));
    }
    let key = change.key.as_ref().filter(|_| report.scanned && change.accepted.is_none());
    let accept = key.map(|key| {
        let name = krate.name.split_once('-').map_or(&*krate.name, |(_, name)| name);
        let table = format!("[packages.{}]", toml_edit::Key::new(krate.package.as_deref().unwrap_or(name)));
        text += &format!(" To accept it, add this line to {} in the manifest, with your reason.", quote(&table));
        format!("accept.{} = \"REASON\"", toml_edit::Key::new(key))
    });
    let places = change.uses.iter().flatten().map(place).collect();
    Line { subject, wire: change.wire.clone().or(change.token.clone()), sentences: text, places, accept }
}

fn place(place: &Location) -> String {
    if place.file.is_empty() { "error".to_owned() } else { format!("{}:{}:{}", place.file, place.line, place.column) }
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
