//! The few Markdown constructs that a description is reduced to.

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Block {
    Paragraph(Vec<Inline>),
    Heading(usize, Vec<Inline>),
    Code {
        language: String,
        text: String,
    },
    Quote(Vec<Block>),
    /// `start` is the first number of an ordered list.
    List {
        start: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    /// Rows of cells, the header first.
    Table(Vec<Vec<Vec<Inline>>>),
    /// Where a program stood in one or more languages, with the index of the form that the engine reads, if any.
    Example(Option<usize>),
    /// Markdown of our own.
    Finished(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Inline {
    Text(String),
    Code(String),
    Emphasis(Vec<Inline>),
    Strong(Vec<Inline>),
    Link {
        url: String,
        text: Vec<Inline>,
    },
    /// The target of a `ref` shortcode.
    Ref(String),
}

impl Inline {
    /// The words without their markup.
    pub fn plain(inlines: &[Self]) -> String {
        let mut plain = String::new();
        for inline in inlines {
            match inline {
                Self::Text(text) | Self::Code(text) => plain.push_str(text),
                Self::Emphasis(text) | Self::Strong(text) | Self::Link { text, .. } => plain += &Self::plain(text),
                Self::Ref(target) => plain.push_str(ref_name(target)),
            }
        }
        plain
    }

    /// Appends, keeping neighbouring text in one piece so that a word or URL is never split.
    pub fn push(inlines: &mut Vec<Self>, inline: Self) {
        match inline {
            Self::Text(text) => Self::push_text(inlines, &text),
            other => inlines.push(other),
        }
    }

    pub fn push_text(inlines: &mut Vec<Self>, text: &str) {
        match inlines.last_mut() {
            Some(Self::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => inlines.push(Self::Text(text.to_owned())),
        }
    }

    pub fn extend(inlines: &mut Vec<Self>, more: Vec<Self>) {
        more.into_iter().for_each(|inline| Self::push(inlines, inline));
    }
}

/// The schema's own name for the target of a `ref` shortcode.
pub(super) fn ref_name(target: &str) -> &str {
    target.rsplit(['/', ':']).next().unwrap_or(target)
}
