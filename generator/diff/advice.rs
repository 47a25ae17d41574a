//! What a deprecation message tells the user, in Rust's names.

use std::cell::RefCell;
use std::collections::BTreeSet;

use pulldown_cmark::{Event, Parser, TagEnd};

use super::Phrase;
use super::inventory::{EntryId, Inventory};
use crate::docs::{Named, bare};
use crate::prose::{Description, Mention, Style, Target};

/// Words without which a message that names something is not offering it as the successor.
const OFFERS: &[&str] = &["use", "instead", "favor", "favour", "replaced", "renamed", "superseded", "migrate"];

pub struct Advice {
    /// On one line, with no markup but backticks.
    pub message: String,
    /// The one thing in the new crate that the message offers instead.
    successor: Option<String>,
}

impl Advice {
    /// Reads `message` against the new crate. It may name the properties of the item `within`.
    pub fn new(message: &str, new: &Inventory<'_>, within: Option<EntryId>) -> Self {
        let scope = Vec::from_iter(within.and_then(|id| new.object(id)).map(|id| &new.plan[id]));
        let named = RefCell::new(BTreeSet::new());
        let resolve = |mention: Mention<'_>| {
            let name = match new.mentions().find(mention, &scope)? {
                Named::Field(_, field) => field.name.clone(),
                Named::Item(item) => item.path().to_string(),
            };
            let target = Target { name: bare(&name).to_owned(), link: None };
            named.borrow_mut().insert(name);
            Some(target)
        };
        let message = plain(&Description::parse(message).markdown(&Style { resolve: &resolve, ..Style::default() }));
        let offers = message.split(|c: char| !c.is_alphabetic()).any(|word| OFFERS.contains(&&*word.to_lowercase()));
        let mut named = named.into_inner();
        Self { successor: named.pop_first().filter(|_| offers && named.is_empty()), message }
    }

    /// The one thing in the new crate that the message offers instead: a field's name, or an item's path.
    pub fn successor(&self) -> Option<&str> {
        self.successor.as_deref()
    }

    /// What to do about the removal that the message announced.
    pub fn edit(&self) -> Phrase {
        match self.successor() {
            Some(name) => Phrase::new("Use {} instead", [name]),
            None => Phrase::new("It was deprecated: {}", [&self.message]),
        }
    }
}

fn plain(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(words) => text += &words,
            Event::Code(code) => text.extend(["`", &code, "`"]),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::End(_) | Event::SoftBreak | Event::HardBreak => text.push(' '),
            _ => {}
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
