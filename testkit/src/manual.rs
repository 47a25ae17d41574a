//! The code that the manual shows, so that tests run what readers copy.

use std::fs;

/// Each fenced block of a page, such as `docs/pulumi.md`: its language and its text.
pub fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(crate::root().join(page)).unwrap_or_else(|error| panic!("{page}: {error}"));
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(language, code)| (language.to_owned(), code.to_owned())).collect()
}

/// The blocks of a page that are in that language. There has to be one.
pub fn snippets(page: &str, language: &str) -> Vec<String> {
    let found: Vec<_> = blocks(page).into_iter().filter(|block| block.0 == language).map(|block| block.1).collect();
    assert!(!found.is_empty(), "{page} has no block of {language}");
    found
}
