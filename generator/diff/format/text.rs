//! The report for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Line, notes, one_line, sections, tally, verdict};
use crate::diff::{Class, Report};

/// The report as text with colours, which `anstream` leaves out where they are not wanted.
pub fn text(report: &Report, list_docs: bool) -> String {
    let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
    let (verdict, class) = verdict(report);
    let tone = class.map_or(bold, style);
    let mut text = format!("{tone}{verdict}{tone:#}\n");
    for krate in &report.crates {
        let _ = writeln!(text, "{}", tally(report, krate, one_line));
    }
    for section in sections(report, list_docs, quote) {
        let tone = style(section.class);
        let _ = writeln!(text, "\n{tone}{} ({}){tone:#}", section.title, section.entries.len());
        for Line { subject, wire, sentences, places, accept } in section.entries {
            let wire = wire.map(|wire| format!(" {dim}({}){dim:#}", one_line(&wire))).unwrap_or_default();
            let gap = if section.class <= Class::Deployment { "\n      " } else { " " };
            let _ = writeln!(text, "  {bold}{}{bold:#}{wire}{gap}{sentences}", one_line(&subject));
            for line in accept.into_iter().chain(places.iter().map(|place| format!("at {place}"))) {
                let _ = writeln!(text, "      {}", one_line(&line));
            }
        }
    }
    let notes = notes(report, list_docs);
    if !notes.is_empty() {
        let _ = writeln!(text, "\n{}", notes.join("\n"));
    }
    text
}

/// A message has its own names in backticks.
fn quote(value: &str) -> String {
    let mark = if value.contains('`') { '"' } else { '`' };
    format!("{mark}{}{mark}", one_line(value))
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
