//! A damaged page gets a warning with its place, and whatever a page holds, the crate's code stays as it is.

use std::env;

use crate::{assert_has, bare, code, descriptions, fixture, merge, render};

const ARGUMENTS: &str = "## Argument Reference\n\n* `name` - What it is called.\n";

#[test]
fn damage_is_reported_with_its_line() {
    let unclosed = "this code block is not closed, and is left out up to line";
    for (text, warning, is_read) in [
        (format!("A kiln.\n\n```hcl\nx = 1\n{ARGUMENTS}"), format!("line 3: {unclosed} 4"), true),
        (format!("```hcl\nx = 1\n\n```hcl\ny = 2\n```\n{ARGUMENTS}"), format!("line 1: {unclosed} 3"), true),
        (format!("{ARGUMENTS}\n## Import\n\n```sh\nterraform imp"), format!("line 7: {unclosed} 8"), true),
        (format!("\n---\ntitle: a\n\n{ARGUMENTS}\n---\n"), "line 2: this front matter has no closing".into(), false),
        (format!("{ARGUMENTS}<<<<<<< HEAD\n"), "line 4: this is the mark of a merge conflict".into(), false),
        (format!("{ARGUMENTS}\0\0"), "line 4: this is not text".into(), false),
        (" \n".into(), "line 1: it is empty".into(), false),
    ] {
        let mut package = bare().package;
        let warnings = merge(&mut package, "r/kiln.md", &text).unwrap();
        assert_eq!(warnings.len(), 1, "{text}");
        assert_has(&warnings[0].to_string(), &format!("docs/r/kiln.md: {warning}"));
        assert_eq!(descriptions(&package)["pots_kiln.name"], if is_read { "What it is called." } else { "" }, "{text}");
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", " ", "    ", "\t", "\r", "é", "–", "\u{202e}", "\u{2028}", "`", "```", "```hcl\n", "~~~\n", "---\n", "- - -\n", "* ", "- ",
    "1. ", "# ", "## ", "### ", "## Import\n", "## Timeouts\n", "## Schema\n", "(", ")", "(Optional", "[", "](", "](#", "../", ".html)", "<a ",
    "<a name=\"nested_door\"></a>", "<div>", "<", ">", "~> ", "**", ":", ".", "/", ", ", "\\", "\"", "*/", "${", "{", "}", "* `door` - ",
    "* `door.0.width` ", "`door`, `shelf`", "The `door` block supports:\n", "A `", "` block", "<<EOT\n", "var.", "[0]", "[*]", "import {\n",
];

/// `FUZZ_ROUNDS` sets how many pages are tried.
#[test]
fn no_page_panics_or_changes_code() {
    let pages: Vec<_> = testkit::tree(&fixture("docs")).into_iter().collect();
    let (schema, rounds) = (bare().package, env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap()));
    let plain = render(&schema);
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        // The longest page has the most to go wrong.
        let (path, bytes) =
            random.choose_multiple(pages.iter(), 3).into_iter().max_by_key(|page| page.1.len()).unwrap();
        let mut text: Vec<char> = String::from_utf8_lossy(bytes).chars().collect();
        for _ in 0..random.usize(1..12) {
            let start = random.usize(..=text.len());
            let end = text.len().min(start + [0, 0, 3, 40, 400][random.usize(..5)]);
            let piece: Vec<_> = match random.usize(..4) {
                0 => Vec::new(),
                1 => text.iter().skip(random.usize(..=text.len())).take(random.usize(..200)).copied().collect(),
                _ => PIECES[random.usize(..PIECES.len())].repeat([1, 1, 1, 2, 90][random.usize(..5)]).chars().collect(),
            };
            text.splice(start..end, piece);
        }
        let (text, mut package) = (String::from_iter(text), schema.clone());
        let outcome = std::panic::catch_unwind(move || {
            // The provider's own page alone is about no item, which is an error.
            let warnings = merge(&mut package, path, &text).unwrap_or_default();
            assert!(warnings.iter().all(|warning| warning.file.is_some() && warning.place.is_some()));
            render(&package)
        });
        let files = outcome.unwrap_or_else(|_| panic!("seed {seed} fails"));
        assert!(code(&files) == code(&plain), "seed {seed} changes code");
        let is_refused = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        assert!(files.iter().all(|(_, text)| !text.contains(is_refused)), "seed {seed} writes what rustc refuses");
    }
}

#[test]
fn deep_and_long_pages_are_read() {
    let deep: String =
        (0..500).map(|depth| format!("{}* `door`, `door`, `shelf` - (Optional) A\n", "  ".repeat(depth))).collect();
    let example = format!("```hcl\noutput \"a\" {{\n  value = {}1\n}}\n```\n", "[(".repeat(50_000));
    for text in [deep, "* `name` - A:\n\n~> `a`\n\n---\nA `door` block supports:\n".repeat(1000), "> ".repeat(50_000)] {
        let mut package = bare().package;
        merge(&mut package, "r/kiln.md", &format!("{example}{ARGUMENTS}{text}")).unwrap();
        assert_has(render(&package).get("src/items/kiln.rs").unwrap(), "What it is called.");
    }
}
