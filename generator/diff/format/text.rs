//! The report for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{notes, one_line, sections, some_of, tally, verdict};
use crate::diff::{Class, Report};

/// How many of the user's lines an entry names.
const LINES: usize = 10;

/// The report as text with colours, which `anstream` leaves out where they are not wanted.
pub fn text(report: &Report, list_docs: bool) -> String {
    let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
    let tone = report.verdict().map_or(bold, style);
    let mut text = format!("{tone}{}{tone:#}\n", verdict(report));
    for krate in &report.crates {
        let _ = writeln!(text, "{}", tally(report, krate, one_line));
    }
    for section in sections(report, list_docs) {
        let tone = style(section.class);
        let _ = writeln!(text, "\n{tone}{} ({}){tone:#}", section.title, section.entries.len());
        for entry in section.entries {
            let wire = entry.wire().map(|wire| format!(" {dim}({}){dim:#}", one_line(wire))).unwrap_or_default();
            let gap = if section.class <= Class::Deployment { "\n      " } else { " " };
            let sentences = entry.sentences(|value| format!("`{}`", one_line(value)));
            let _ = writeln!(text, "  {bold}{}{bold:#}{wire}{gap}{sentences}", one_line(&entry.path()));
            if let Some(lines) = some_of(entry.lines().map(|line| one_line(&line)), LINES) {
                let _ = writeln!(text, "      at {lines}");
            }
        }
    }
    let notes = notes(report, list_docs);
    if !notes.is_empty() {
        let _ = writeln!(text, "\n{}", notes.join("\n"));
    }
    text
}

fn style(class: Class) -> Style {
    let color = match class {
        Class::Build => AnsiColor::Red,
        Class::Deployment => AnsiColor::Magenta,
        Class::Deprecated => AnsiColor::Yellow,
        Class::Added => AnsiColor::Green,
        Class::Docs => AnsiColor::Cyan,
    };
    color.on_default().bold()
}
