//! HCL's native syntax, in which both PCL and Terraform are written: expressions, comments and places.

mod expression;
mod template;

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use hcl_edit::structure::{Attribute, Body};
use hcl_edit::{Decor, Decorate, RawString, Span};

use super::tree::{Comments, Expr, Fault, Field, Place};

/// Each costs one more reading of the file.
const MAX_REPEATED_KEYS: usize = 100;

/// A text that is being read: a whole file, or one string of a JSON file.
pub struct File {
    pub text: Arc<str>,
    origin: Origin,
    /// Comments inside the value that is being read. The tree keeps them with the nearest field.
    inner: RefCell<Vec<String>>,
    /// Where the parser was shown another letter than the text has.
    disguised: RefCell<Vec<usize>>,
}

enum Origin {
    /// The file's index, and where each of its lines starts.
    File(usize, Vec<usize>),
    /// Everything in a JSON string counts as being at its start.
    String(Place),
}

impl File {
    /// Places in `text` get `index` as their file.
    pub fn new(text: &str, index: usize) -> Self {
        // Heredocs would otherwise keep the line ends of the machine that saved the file.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Self {
            text: text.into(),
            origin: Origin::File(index, line_starts),
            inner: RefCell::default(),
            disguised: RefCell::default(),
        }
    }

    /// The content of the JSON string at `at`.
    pub fn string(text: &str, at: Place) -> Self {
        Self { text: text.into(), origin: Origin::String(at), inner: RefCell::default(), disguised: RefCell::default() }
    }

    pub fn body(&self) -> Result<Body, Fault> {
        self.parse(hcl_edit::parser::parse_body)
    }

    /// The engines let an object have a key twice, and published modules do. The parser does not, so it is given a copy of
    /// the text in which that key starts with another letter. Keys are read from the text itself.
    fn parse<T>(&self, parser: impl Fn(&str) -> Result<T, hcl_edit::parser::Error>) -> Result<T, Fault> {
        let mut text = Cow::Borrowed(&*self.text);
        let mut letters = ('A'..='Z').cycle().take(MAX_REPEATED_KEYS);
        loop {
            let error = match parser(&text) {
                Ok(parsed) => return Ok(parsed),
                Err(error) => error,
            };
            let at = error.location().offset();
            let start = at + usize::from(text.as_bytes().get(at) == Some(&b'"'));
            let is_word = text.as_bytes().get(start).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            match letters.next().filter(|_| is_word && error.message().contains("redefined object key")) {
                Some(letter) => text.to_mut().replace_range(start..=start, &letter.to_string()),
                None => return Err(self.place_at(at).fault(error.message())),
            }
            self.disguised.borrow_mut().push(start);
        }
    }

    pub fn place(&self, node: &impl Span) -> Place {
        self.place_at(node.span().map_or(0, |span| span.start))
    }

    /// The place of a byte.
    pub fn place_at(&self, offset: usize) -> Place {
        let (file, line_starts) = match &self.origin {
            Origin::File(index, line_starts) => (*index, line_starts),
            Origin::String(at) => return *at,
        };
        let line = line_starts.partition_point(|start| *start <= offset);
        // Counting characters on a line of any length would make reading it quadratic.
        let bytes = offset - line_starts[line - 1];
        let before = self.text.get(offset - bytes..offset).filter(|_| bytes < 1000);
        Place { file, line, column: before.map_or(bytes, |before| before.chars().count()) + 1 }
    }

    /// An attribute, with the comments around and inside it.
    pub fn attribute(&self, attribute: &Attribute) -> Result<Field, Fault> {
        self.note([attribute.decor().prefix()]);
        let value = self.value(&attribute.value)?;
        self.note([attribute.decor().suffix()]);
        let key = Expr::text(attribute.key.as_str(), self.place(&attribute.key));
        Ok(Field { key, value, comments: Comments(self.inner.take()) })
    }

    /// Keeps the comments in `spaces` for the field that is being read.
    fn note<const N: usize>(&self, spaces: [Option<&RawString>; N]) {
        self.inner.borrow_mut().extend(comments(spaces).0);
    }
}

/// The comments before and after a node.
pub fn comments_around(decor: &Decor) -> Comments {
    comments([decor.prefix(), decor.suffix()])
}

/// The comments in stretches of white space.
pub fn comments<const N: usize>(spaces: [Option<&RawString>; N]) -> Comments {
    let lines = spaces.into_iter().flatten().flat_map(|space| space.lines()).map(str::trim);
    let bare = lines.filter(|line| !matches!(*line, "" | "/*" | "/**" | "*/")).map(|line| {
        let text = ["//", "#", "/*", "*"].iter().find_map(|marker| line.strip_prefix(marker)).unwrap_or(line);
        text.strip_prefix(' ').unwrap_or(text).trim_end_matches("*/").trim_end().to_owned()
    });
    Comments(bare.collect())
}
