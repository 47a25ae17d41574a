//! The report as one GitHub comment.
//!
//! Everything that a schema spells stands in a code span, where GitHub makes no markup, link or mention of it.

use askama::Template;

use super::{Line, Section, notes, one_line, sections, some_of, tally, verdict};
use crate::diff::{Class, Report};
use crate::prose;

/// The most characters that GitHub takes in a comment. We count bytes, of which there are never fewer.
pub const COMMENT_LIMIT: usize = 65_536;
/// More than the verdict, the headings, the notes and the account of what was left out can take.
const FRAME: usize = 3_500;
/// A longer list of compatible changes is folded.
const UNFOLDED: usize = 20;
/// How many of the user's places an entry names before it counts the rest.
const PLACES: usize = 10;

#[derive(Template)]
#[template(path = "report.md", escape = "none")]
struct Comment {
    /// Tells a workflow whether the comment is worth posting.
    marker: &'static str,
    verdict: String,
    crates: Vec<String>,
    lists: Vec<List>,
    left_out: Vec<String>,
    notes: Vec<String>,
}

struct List {
    title: String,
    total: usize,
    folded: bool,
    entries: Vec<String>,
}

/// The bytes that lines may still take. Once one does not fit, no less serious one is let in.
struct Room(usize);

impl Room {
    fn fill(&mut self, lines: impl Iterator<Item = String>) -> Vec<String> {
        let mut admit = |line: &String| {
            let left = self.0.checked_sub(line.len() + "- \n".len());
            self.0 = left.unwrap_or(0);
            left.is_some()
        };
        lines.take_while(|line| admit(line)).collect()
    }
}

/// The report in at most [`COMMENT_LIMIT`] characters: the most serious entries, and an account of the others.
pub fn markdown(report: &Report, list_docs: bool) -> String {
    let mut room = Room(COMMENT_LIMIT - FRAME);
    let crates = room.fill(report.crates.iter().map(|krate| tally(report, krate, code)));
    let mut left_out = Vec::new();
    if crates.len() < report.crates.len() {
        left_out.push(format!("the counts of {} crates", report.crates.len() - crates.len()));
    }
    let mut lists = Vec::new();
    for Section { title, class, entries } in sections(report, list_docs, code) {
        let total = entries.len();
        let entries = room.fill(entries.into_iter().map(line));
        if entries.len() < total {
            left_out.push(format!("{} under \"{title}\"", total - entries.len()));
        }
        if !entries.is_empty() {
            let folded = class == Class::Docs || (class > Class::Deployment && total > UNFOLDED);
            lists.push(List { title, total, folded, entries });
        }
    }
    let marker = if report.crates.is_empty() { "none" } else { "changes" };
    let comment =
        Comment { marker, verdict: verdict(report).0, crates, lists, left_out, notes: notes(report, list_docs) };
    comment.to_string()
}

fn line(Line { subject, wire, sentences, places, accept }: Line) -> String {
    let wire = wire.map(|wire| format!(" ({})", code(&wire))).unwrap_or_default();
    let accept = accept.map(|line| format!(" {}", code(&line))).unwrap_or_default();
    let places = some_of(places.iter().map(|place| code(place)), PLACES).map(|places| format!(" At {places}."));
    format!("{}{wire} {sentences}{accept}{}", code(&subject), places.unwrap_or_default())
}

fn code(text: &str) -> String {
    prose::code(&one_line(text))
}
