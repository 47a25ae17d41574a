//! Whatever goes in, what comes out gives rustc, rustdoc and Clippy nothing to run or to warn about.

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::prose::{escape, markdown, same, tidy};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n\n", "\n\n", " ", " ", "  ", "    ", "\t", "\r", "\0", "\u{202e}", "\u{2028}", "é", "word", "a_b", "aB", "1", "1. ",
    "2) ", "* ", "- ", "+ ", "> ", "~> ", "# ", "## Import\n", "---", "===", "- - -", "|", "|-|-|", "`", "``", "```", "~~~", "~",
    "```yaml\nresources:\n```\n", "```go\n", "```rust\n", "*", "**", "_", "__", "[", "]", "](", "(", ")", "[^1]", "[x]: y", "!", "<", ">",
    "<b>", "<div>", "<pre>", "<x>", "<code>", "</code>", "<a href=\"https://a.bc\">", "<!--", "-->", "\\", "&", "&lt;", "&#13;", "&#96;",
    "https://a.bc/d", "http://", "[t](https://a.bc)", "[a-z]", "'", "\"", ":", ".", "{{% ref #/types/a:b:C %}}", "{{% example %}}",
    "%!", "(MISSING)", "formats* ", "Structure is documented below.", "$ ",
];

fn arbitrary(random: &mut fastrand::Rng) -> String {
    (0..random.usize(..24)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

/// Reads the Markdown as rustdoc does, and fails on anything that one of the tools would object to.
#[track_caller]
pub fn assert_safe(written: &str, source: &str) {
    let fail = |why: &str| panic!("{why}\n source: {source:?}\nwritten: {written:?}");
    if written.contains(|c| tidy::is_blank(c) && c != ' ' && c != '\n') {
        fail("a control character");
    }
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let unresolved = |link: BrokenLink<'_>| Some((link.reference.to_string().into(), "".into()));
    let mut verbatim = 0;
    for event in Parser::new_with_broken_link_callback(written, options, Some(unresolved)) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) if !["", "rust"].contains(&&*label) => {
                verbatim += 1
            }
            Event::Start(Tag::CodeBlock(_)) => fail("a doctest"),
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with("http") => verbatim += 1,
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => fail("a link that rustdoc would resolve"),
            Event::End(TagEnd::CodeBlock | TagEnd::Link) => verbatim -= 1,
            Event::Html(_) | Event::InlineHtml(_) => fail("HTML"),
            Event::SoftBreak | Event::HardBreak => fail("a continuation line"),
            Event::Rule | Event::FootnoteReference(_) | Event::TaskListMarker(_) => fail("accidental markup"),
            Event::Text(text) if verbatim == 0 && text.contains("https://a.bc") => fail("a bare URL"),
            _ => {}
        }
    }
}

#[test]
fn arbitrary_text_comes_out_safe() {
    let mut random = fastrand::Rng::with_seed(5);
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let source = arbitrary(&mut random);
        assert_safe(&markdown(&source), &source);
        assert_safe(&escape(&source), &source);
    }
}

#[test]
fn line_endings_change_nothing() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..2_000 {
        let source = arbitrary(&mut random).replace('\r', "");
        let windows = source.replace('\n', "\r\n");
        assert_eq!(markdown(&source), markdown(&windows), "{source:?}");
        assert!(same(&source, &windows, |_, _| false), "{source:?}");
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for (open, close) in
        [("> ", ""), ("* ", ""), ("*a ", " a*"), ("![", "](https://a.bc)"), ("<!---->", ""), ("~> ", "")]
    {
        let source = format!("{}x{}", open.repeat(20_000), close.repeat(20_000));
        assert_safe(&markdown(&source), open);
    }
}
