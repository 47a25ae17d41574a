//! What a deprecation message tells the user, in Rust's names.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, TagEnd};
use regex::Regex;

use super::Phrase;
use super::inventory::{EntryId, Inventory};
use crate::docs::{Named, bare};
use crate::model::Docs;
use crate::prose::{Description, Mention, Style, Target};

/// The words with which a message offers a name: "use the top-level `notify`", "in favor of duration".
/// What follows the name shows whether it is the whole offer, unlike "`a` or `b`" and "`port` of the listener".
static OFFER: LazyLock<Regex> = LazyLock::new(|| {
    let verb = "use|using|configure|set|see|favou?r of|(?:replaced|superseded) (?:by|with)|(?:renamed|moved?|migrat[a-z]+|switch) to";
    let noun = "field|parameter|attribute|argument|property|block|resources?|data source|function";
    let before =
        format!(r"(?<denial>(?:not|never|n't|no longer) )?\b(?:{verb}) (?:(?:the|a|new|using|top-level|{noun}) )*");
    let after = format!(
        r"(?: (?:{noun}))?(?<more> (?:or|of|in|on|within|under|from) |,? (?:(?:and|with) (?:the )?)?(?:[`=]|[a-z]+_))?"
    );
    Regex::new(&format!(r"(?i-u){before}(?<name>`[ -_a-~]+`|[a-z_]+){after}")).expect("the pattern is valid")
});

/// What the reader of Terraform schemas puts for a deprecation that has no message, as none from OpenTofu has.
const NO_REASON: &str = "The provider has deprecated this.";

/// The message with which something is deprecated. If it has none, its description may say what to use.
pub fn deprecation(docs: &Docs) -> Option<&str> {
    static SAYS_SO: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|\. +|\n)((?:[^.\n]|\.[^ \n])*(?i-u:deprecat|instead)(?:[^\n]|\n[^\n])*)")
            .expect("it is valid")
    });
    let described = || SAYS_SO.captures(&docs.description).and_then(|found| Some(found.get(1)?.as_str()));
    docs.deprecation
        .as_deref()
        .map(|message| if message == NO_REASON { described().unwrap_or(message) } else { message })
}

pub struct Advice {
    /// On one line, with no markup but backticks.
    pub message: String,
    /// The one thing in the new crate that the message offers instead.
    successor: Option<String>,
}

impl Advice {
    /// Reads `message` against the new crate. It may name the properties of the item `within`.
    pub fn new(message: &str, new: &Inventory<'_>, within: Option<EntryId>) -> Self {
        Self::read(message, new, within, None)
    }

    /// The advice on an item of the old crate, if that was deprecated.
    pub fn on_item([old, new]: [&Inventory<'_>; 2], item: EntryId) -> Option<Self> {
        let message = old.deprecation(item)?;
        // Terraform calls a data source and a resource by the same name.
        let section = old.entries[item].owner.token().and_then(|token| Some(token.split_once('.')?.0));
        Some(Self::read(message, new, None, section.filter(|_| !message.contains("` resource"))))
    }

    /// A name is first looked for in that `section` of a Terraform provider.
    fn read(message: &str, new: &Inventory<'_>, within: Option<EntryId>, section: Option<&str>) -> Self {
        let scope = Vec::from_iter(within.and_then(|id| new.object(id)).map(|id| &new.plan[id]));
        let named = RefCell::new(BTreeMap::new());
        let resolve = |mention: Mention<'_>| {
            let alike = match (mention, section) {
                (Mention::Name(name), Some(section)) => new.plan.resource(&format!("{section}.{name}")),
                _ => None,
            };
            let name = match (alike, new.mentions().find(mention, &scope)) {
                (Some(item), _) => item.path.to_string(),
                (_, Some(Named::Field(_, field))) => field.name.clone(),
                (_, Some(Named::Item(item))) => item.path().to_string(),
                (None, None) => return None,
            };
            let target = Target { name: bare(&name).to_owned(), link: None };
            named.borrow_mut().insert(target.name.clone(), name);
            Some(target)
        };
        let message = plain(&Description::parse(message).markdown(&Style { resolve: &resolve, ..Style::default() }));
        let offers = OFFER.captures_iter(&message).filter(|offer| offer.name("denial").is_none()).filter_map(|offer| {
            let word = offer["name"].trim_matches('`');
            // An ordinary word may be a property's name too.
            let word = if word == &offer["name"] { resolve(Mention::Name(word))?.name } else { word.to_owned() };
            let name = named.borrow().get(&word).cloned()?;
            Some(offer.name("more").is_none().then_some(name))
        });
        let mut offers = BTreeSet::from_iter(offers);
        Self { successor: offers.pop_first().flatten().filter(|_| offers.is_empty()), message }
    }

    /// The one thing in the new crate that the message offers instead: a field's name, or an item's path.
    pub fn successor(&self) -> Option<&str> {
        self.successor.as_deref()
    }

    /// What to do about the removal that the message announced.
    pub fn edit(&self) -> Phrase {
        match self.successor() {
            Some(name) => Phrase::new("Use {} instead", [name]),
            None if self.message == NO_REASON => "It was deprecated".into(),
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
