//! A cache of descriptions as Markdown. A property's description stands above its setter, its field and its getters,
//! and often above its namesakes in other items too, so most would otherwise be parsed several times.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use crate::prose::{Description, Mention, Style, Target};

/// Threads seldom wait for one another with this many locks.
const SHARDS: usize = 64;

/// The latest version of each description.
pub struct Memo([Mutex<HashMap<Box<str>, Arc<Version>>>; SHARDS]);

/// One way in which a description was written. It serves again wherever every mention in it resolves as it did.
struct Version {
    heading_level: usize,
    /// For each mention, whether it is a `ref` shortcode, its text, and what it was resolved to.
    mentions: Vec<(bool, String, Option<Target>)>,
    markdown: String,
}

impl Memo {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }

    pub fn markdown(
        &self,
        text: &str,
        heading_level: usize,
        resolve: &dyn Fn(Mention<'_>) -> Option<Target>,
    ) -> String {
        let shard = || self.0[text.len() % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let still_resolves = |(is_ref, name, target): &(bool, String, _)| {
            resolve(if *is_ref { Mention::Ref(name) } else { Mention::Name(name) }) == *target
        };
        let known = shard().get(text).cloned();
        if let Some(known) = known
            && known.heading_level == heading_level
            && known.mentions.iter().all(still_resolves)
        {
            return known.markdown.clone();
        }
        let mentions = RefCell::new(Vec::new());
        let record = |mention: Mention<'_>| {
            let (target, Mention::Name(name) | Mention::Ref(name)) = (resolve(mention), mention);
            mentions.borrow_mut().push((matches!(mention, Mention::Ref(_)), name.to_owned(), target.clone()));
            target
        };
        let markdown =
            Description::parse(text).markdown(&Style { resolve: &record, heading_level, ..Style::default() });
        let version = Version { heading_level, mentions: mentions.into_inner(), markdown: markdown.clone() };
        shard().insert(text.into(), version.into());
        markdown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_written_again_where_a_mention_means_something_else() {
        let memo = Memo::new();
        for name in [Some("one"), Some("one"), None, Some("two")] {
            let written = memo.markdown("See `it`.", 1, &|_| name.map(|name| Target { name: name.into(), link: None }));
            assert_eq!(written, format!("See `{}`.", name.unwrap_or("it")));
        }
    }
}
