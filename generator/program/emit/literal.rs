//! Text and numbers from the source as Rust literals and comments.

/// A string literal: raw if that reads better and survives a doc comment unchanged, escaped otherwise.
pub fn string(text: &str) -> String {
    let is_clearer_raw = text.trim_end().contains('\n') || text.contains(['"', '\\']);
    let is_safe_raw = text.chars().all(|c| c == '\n' || is_visible(c)) && !text.contains(" \n");
    let longest_fence = text.split('"').skip(1).map(|rest| rest.len() - rest.trim_start_matches('#').len() + 1).max();
    match longest_fence.unwrap_or(0) {
        hashes @ ..=8 if is_clearer_raw && is_safe_raw => format!("r{0}\"{text}\"{0}", "#".repeat(hashes)),
        _ => format!("{text:?}"),
    }
}

/// `text` as it stands in a format string.
pub fn unformatted(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

pub fn float(number: f64) -> String {
    format!("{number:?}")
}

/// One line of comment.
pub fn comment(text: &str) -> String {
    let line: String = text.chars().map(|c| if is_visible(c) { c } else { ' ' }).collect();
    format!("// {line}").trim_end().to_owned()
}

/// False for control characters, and for those that reorder the text around them, which the compiler refuses.
fn is_visible(c: char) -> bool {
    matches!(c, ' '..='~') || c.escape_debug().len() == 1
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_text_reads_back_unchanged() {
        let pieces = ["\"", "#", "\\", "\n", "\r", " ", "\t", "a", "é", "\u{202e}", "\0", "'", "{"];
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let literal = super::string(&text);
            assert_eq!(syn::parse_str::<syn::LitStr>(&literal).unwrap().value(), text);
            assert!(!literal.contains(['\r', '\u{202e}']), "{literal}");
        }
    }
}
