//! The three forms of a report.

use cratewright::diff::{Class, CrateReport, Report, Usage, format};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::{compare, kiln, package, patched, plain_text, whole};

fn report_on(patch: Value) -> CrateReport {
    compare(&package(&kiln()), &package(&patched(&kiln(), patch)), None)
}

fn one_of_each() -> Report {
    whole(report_on(a_change_of_each_class()))
}

fn a_change_of_each_class() -> Value {
    json!({
        "version": "1.1.0",
        "resources": { "clay:fire:Kiln": {
            "description": "Another kiln.",
            "inputProperties": { "retries": { "default": 5 }, "fuel": { "deprecationMessage": "All are electric." } },
        } },
        "types": { "clay:fire:KilnShelf": { "required": [], "properties": { "depth": { "type": "number" } } } },
    })
}

#[test]
fn every_class_in_every_format() {
    let report = one_of_each();
    insta::assert_snapshot!("text", plain_text(&report, false));
    insta::assert_snapshot!("markdown", format::markdown(&report, true));
    insta::assert_snapshot!("json", format::json(&report));
    assert!(format::text(&report, false).contains('\u{1b}'));
}

/// A later release may add keys and reword sentences. All else is what a program that reads format 1 relies on.
fn assert_holds(stored: &Value, now: &Value, place: &str) {
    match (stored, now) {
        (Value::Object(stored), Value::Object(now)) => {
            stored.iter().for_each(|(key, value)| assert_holds(value, &now[key], &format!("{place}/{key}")));
        }
        (Value::Array(stored), Value::Array(now)) if stored.len() == now.len() => {
            stored.iter().zip(now).for_each(|(stored, now)| assert_holds(stored, now, place));
        }
        (Value::String(_), Value::String(_)) if place.ends_with("/summary") || place.ends_with("/edit") => {}
        _ => assert_eq!(stored, now, "{place}"),
    }
}

#[test]
fn json_still_has_all_that_the_first_release_wrote_as_format_1() {
    let mut usage = Usage::default();
    usage.add_source(
        "src/main.rs",
        "use pulumi_clay::fire::*; Kiln::new(KilnArgs::new());\nkiln.shelves().map(|all| all[0].height)",
    );
    let changes = compare(&package(&kiln()), &package(&patched(&kiln(), a_change_of_each_class())), Some(&usage));
    let now = format::json(&Report { scanned: true, ..whole(changes) });
    let [stored, now] = [include_str!("report-format-1.json"), &now].map(|text| serde_json::from_str(text).unwrap());
    assert_holds(&stored, &now, "");
}

#[test]
fn the_manual_names_every_json_key() {
    let manual = include_str!("../../docs/upgrades.md");
    let document: Value = serde_json::from_str(&format::json(&one_of_each())).unwrap();
    for object in [&document, &document["crates"][0], &document["crates"][0]["changes"][0]] {
        for key in object.as_object().unwrap().keys() {
            assert!(manual.contains(&format!("`{key}`")), "{key}");
        }
    }
}

#[test]
fn schema_text_stays_text() {
    let pieces = [
        "@octocat",
        "#1",
        "`",
        "``",
        "\n\n",
        "# ",
        "<b>",
        "</details>",
        "[a](https://x.test)",
        "*",
        "\\",
        "|",
        " ",
        "\u{1b}[2J",
        "\u{202e}",
        "{}",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let mut noise = || format!("NOISE{}", String::from_iter((0..6).map(|_| pieces[random.usize(..pieces.len())])));
        let report = whole(report_on(json!({ "resources": { "clay:fire:Kiln": {
            "deprecationMessage": noise(),
            "inputProperties": { noise(): { "type": "string", "default": noise() } },
        } } })));
        let markdown = format::markdown(&report, true);
        let mut entries = 0;
        for event in Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
            match event {
                Event::Start(Tag::Item) => entries += 1,
                Event::Text(text) => {
                    assert!(!text.contains(['@', '#', '<', '`']) && !text.contains("NOISE"), "{markdown}")
                }
                Event::Html(html) => assert!(html.starts_with("<!-- cratewright"), "{markdown}"),
                Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis) => panic!("{markdown}"),
                _ => {}
            }
        }
        assert_eq!(entries, 3, "{markdown}");
        assert!(!markdown.contains(['\u{1b}', '\u{202e}']) && !format::text(&report, true).contains("\u{1b}[2J"));
    }
}

#[test]
fn markdown_fits_a_comment_and_counts_what_it_leaves_out() {
    let template = one_of_each().crates.remove(0);
    for (crates, copies) in [(1, 1), (1, 150), (1, 3000), (40, 20), (3000, 1)] {
        let changes: Vec<_> = template.changes.iter().flat_map(|change| vec![change.clone(); copies]).collect();
        let report = Report { crates: vec![CrateReport { changes, ..template.clone() }; crates], ..Report::default() };
        let markdown = format::markdown(&report, true);
        assert!(markdown.len() <= format::COMMENT_LIMIT, "{} bytes", markdown.len());

        let shown = markdown.lines().filter(|line| line.starts_with("- ") && line.contains("::")).count();
        let account = markdown.lines().find(|line| line.starts_with("**Left out")).unwrap_or_default();
        let words: Vec<_> = account.split(' ').collect();
        let left_out: usize =
            words.windows(2).filter(|pair| pair[1] == "under").map(|pair| pair[0].parse::<usize>().unwrap()).sum();
        assert_eq!(shown + left_out, report.denied(Class::Docs));
        // Nothing milder is shown while something that breaks the build is not.
        assert!(!account.contains("Breaks the build") || !markdown.contains("### Changes a deployment"));
    }
}
