//! The report for programs. `docs/upgrades.md` describes it; keys may be added without a new `format`.

use std::collections::BTreeMap;

use semver::Version;
use serde::Serialize;

use crate::diff::{Acceptance, Change, Class, Failure, Finder, Location, Phrase, Report};

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    verdict: Option<Class>,
    step: Option<&'static str>,
    scanned: bool,
    open_verdict: Option<Class>,
    errors: &'a [Failure],
    fixed: Vec<Fixed<'a>>,
    stale: &'a [Acceptance],
    crates: Vec<Crate<'a>>,
}

#[derive(Serialize)]
struct Fixed<'a> {
    #[serde(flatten)]
    place: &'a Location,
    edit: &'a Phrase,
}

#[derive(Serialize)]
struct Crate<'a> {
    name: &'a str,
    old_version: Option<&'a Version>,
    new_version: Option<&'a Version>,
    verdict: Option<Class>,
    step: Option<&'static str>,
    counts: BTreeMap<Class, usize>,
    notes: &'a [&'static str],
    found_by: Option<Finder>,
    changes: Vec<&'a Change>,
}

/// Every change, with nothing folded or shortened.
pub fn json(report: &Report) -> String {
    let crates = report.crates.iter().map(|krate| {
        let mut changes: Vec<_> = krate.changes.iter().collect();
        changes.sort_by_key(|change| change.uses.is_none());
        Crate {
            name: &krate.name,
            old_version: krate.old_version.as_ref(),
            new_version: krate.new_version.as_ref(),
            verdict: krate.verdict(),
            step: krate.verdict().map(Class::step),
            counts: Class::ALL.into_iter().map(|class| (class, krate.count(class))).collect(),
            notes: &krate.notes,
            found_by: krate.found_by,
            changes,
        }
    });
    let verdict = report.verdict();
    let document = Document {
        format: 1,
        verdict,
        step: verdict.map(Class::step),
        scanned: report.scanned,
        open_verdict: report.open_verdict(),
        errors: &report.errors,
        fixed: report.edits.iter().map(|(place, edit)| Fixed { place, edit }).collect(),
        stale: &report.stale,
        crates: crates.collect(),
    };
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}
