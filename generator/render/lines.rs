//! Breaks the lines that are too long, at the places that a template marks.
//!
//! | Mark | On a line that fits | Otherwise |
//! | --- | --- | --- |
//! | `«` and `»` | Nothing, and a comma just before `»` goes too | What they enclose is indented on lines of its own |
//! | `¦` | A space | A new line: level with the others between `«` and `»`, and indented elsewhere |
//!
//! No schema text is taken for a mark: a string literal has them escaped, and a comment is left as it is.

use std::iter::{from_fn, repeat_n};

const WIDTH: usize = 120;
const INDENT: usize = 4;

const OPEN: char = '«';
const CLOSE: char = '»';
const BREAK: char = '¦';
pub const MARKS: [char; 3] = [OPEN, CLOSE, BREAK];

/// The first of the two bytes of every mark.
const LEADING_BYTE: u8 = 0xc2;

/// Appends `marked` without its marks.
pub fn fit(marked: &str, text: &mut String) {
    let mut rest = marked;
    while let Some(mark) = memchr::memchr(LEADING_BYTE, rest.as_bytes()) {
        let start = rest[..mark].rfind('\n').map_or(0, |end| end + 1);
        let end = rest[mark..].find('\n').map_or(rest.len(), |length| mark + length);
        let code = rest[start..end].trim_ascii_start();
        if code.starts_with("//") {
            text.push_str(&rest[..end]);
        } else {
            text.push_str(&rest[..end - code.len()]);
            line(code, end - code.len() - start, text);
        }
        rest = &rest[end..];
    }
    text.push_str(rest);
}

/// Appends one line after its indentation, which is `indent` wide and written already.
fn line(marked: &str, indent: usize, text: &mut String) {
    let start = text.len();
    unbroken(marked, text);
    if indent + text.len() - start <= WIDTH || !marked.contains([OPEN, BREAK]) {
        return;
    }
    text.truncate(start);
    let next = |marked: &str, indent, text: &mut String| {
        text.push('\n');
        text.extend(repeat_n(' ', indent));
        line(marked, indent, text);
    };
    if let Some((head, tail)) = split(marked, BREAK) {
        line(head, indent, text);
        return next(tail, indent + INDENT, text);
    }
    // A list is broken in preference to a type's one argument, which may stand before it.
    let (head, mut enclosed, tail) = pairs(marked)
        .find(|(_, enclosed, _)| enclosed.ends_with(','))
        .or_else(|| pairs(marked).next())
        .expect("the line has a mark");
    line(head, indent, text);
    while let Some((item, others)) = split(enclosed, BREAK) {
        next(item, indent + INDENT, text);
        enclosed = others;
    }
    if !enclosed.is_empty() {
        next(enclosed, indent + INDENT, text);
    }
    next(tail, indent, text);
}

/// For each outermost pair of marks, the text before, between and after them.
fn pairs(marked: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut rest = marked;
    from_fn(move || {
        let open = marked.len() - rest.len() + rest.find(OPEN)?;
        let (enclosed, tail) =
            split(&marked[open + OPEN.len_utf8()..], CLOSE).expect("a template closes what it opens");
        rest = tail;
        Some((&marked[..open], enclosed, tail))
    })
}

fn unbroken(marked: &str, text: &mut String) {
    let mut rest = marked;
    while let Some(at) = memchr::memchr(LEADING_BYTE, rest.as_bytes()) {
        let (before, mark) = (&rest[..at], &rest[at..at + 2]);
        match mark.chars().next() {
            Some(OPEN) => text.push_str(before),
            Some(CLOSE) => text.push_str(before.strip_suffix(',').unwrap_or(before)),
            Some(BREAK) => text.extend([before, " "]),
            _ => text.extend([before, mark]),
        }
        rest = &rest[at + 2..];
    }
    text.push_str(rest);
}

/// The text before and after the first `mark` that no pair of marks encloses.
fn split(marked: &str, mark: char) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (at, c) in marked.char_indices() {
        match c {
            _ if c == mark && depth == 0 => return Some((&marked[..at], &marked[at + c.len_utf8()..])),
            OPEN => depth += 1,
            CLOSE => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(marked: &str) -> String {
        let mut text = String::new();
        fit(marked, &mut text);
        text
    }

    #[test]
    fn a_line_is_broken_from_the_outside_in_and_only_as_far_as_it_must_be() {
        let signature = |name: &str| fitted(&format!("    fn f(«self,¦a: Vec<«{name}»>,») -> Self {{\n"));
        assert_eq!(signature("A"), "    fn f(self, a: Vec<A>) -> Self {\n");
        let (long, longer) = ("A".repeat(100), "A".repeat(110));
        assert_eq!(signature(&long), format!("    fn f(\n        self,\n        a: Vec<{long}>,\n    ) -> Self {{\n"));
        assert!(signature(&longer).contains(&format!("        a: Vec<\n            {longer}\n        >,\n")));
        assert_eq!(fitted(&format!("impl Debug for¦{longer} {{")), format!("impl Debug for\n    {longer} {{"));
    }

    #[test]
    fn comments_and_other_characters_stay_as_they_are() {
        assert_eq!(fitted("    /// «a¦b\nf(«\"°\",»)"), "    /// «a¦b\nf(\"°\")");
    }
}
