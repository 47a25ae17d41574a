//! Finding the texts of secrets in a message or a name.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::SecretTexts;
use crate::Value;

/// What stands in a secret's place in anything that is printed.
pub(crate) const HIDDEN: &str = "[secret]";

/// Shorter texts occur everywhere by chance. The engine's own filter has the same bound.
const MIN_LENGTH: usize = 3;

/// A set of texts to look for. It grows between searches, so it is sorted where a fixed set would be an automaton.
#[derive(Default)]
pub(crate) struct Filter {
    texts: BTreeSet<String>,
    /// A bit for each byte that some text starts with.
    starts: [u64; 4],
}

impl Filter {
    /// Adds a text, also as it is when trimmed, and when `{:?}` or JSON quotes it. Of a JSON object it adds the
    /// secret members too, since a closure will parse it.
    pub(crate) fn learn(&mut self, text: &str) {
        if let Ok(object) = serde_json::from_str(text).map(serde_json::Value::Object) {
            SecretTexts::marked_in(&Value::from(object).into_secret()).iter().for_each(|member| self.learn(member));
        }
        for quoted in [format!("{text:?}"), serde_json::Value::from(text).to_string()] {
            self.insert(&quoted[1..quoted.len() - 1]);
        }
        self.insert(text);
        self.insert(text.trim());
    }

    fn insert(&mut self, text: &str) {
        if text.len() >= MIN_LENGTH {
            let first = text.as_bytes()[0];
            self.starts[usize::from(first / 64)] |= 1 << (first % 64);
            self.texts.insert(text.into());
        }
    }

    /// The longest of the texts that `rest` starts with.
    fn longest_prefix_of<'a>(&self, mut rest: &'a str) -> Option<&'a str> {
        let first = *rest.as_bytes().first()?;
        if self.starts[usize::from(first / 64)] & 1 << (first % 64) == 0 {
            return None;
        }
        // A prefix of `rest` sorts before it, and is a prefix of every text that sorts between the two.
        while rest.len() >= MIN_LENGTH {
            let nearest = self.texts.range::<str, _>((Bound::Unbounded, Bound::Included(rest))).next_back()?;
            let shared = nearest.chars().zip(rest.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
            rest = &rest[..shared];
            if shared == nearest.len() {
                return Some(rest);
            }
        }
        None
    }

    /// The texts that occur in `message`: the longest at each position, so they may overlap.
    pub(super) fn find<'a>(&'a self, message: &'a str) -> impl Iterator<Item = &'a str> {
        message.char_indices().filter_map(|(start, _)| self.longest_prefix_of(&message[start..]))
    }

    /// Hides the filters' texts in a message, all at once so that one cannot break up another that overlaps it.
    pub(crate) fn redact(filters: &[&Self], message: &str) -> String {
        let (mut redacted, mut hidden_until, mut hiding) = (String::new(), 0, false);
        for (start, character) in message.char_indices() {
            for text in filters.iter().filter_map(|filter| filter.longest_prefix_of(&message[start..])) {
                hidden_until = hidden_until.max(start + text.len());
            }
            if start >= hidden_until {
                redacted.push(character);
            } else if !hiding {
                redacted += HIDDEN;
            }
            hiding = start < hidden_until;
        }
        redacted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_agrees_with_trying_every_text_at_every_position() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |most| (0..random.usize(..most)).map(|_| ['a', 'b', 'é'][random.usize(..3)]).collect::<String>();
        for _ in 0..500 {
            let (secrets, message, mut filter) = ([(); 6].map(|()| text(7)), text(30), Filter::default());
            secrets.iter().for_each(|secret| filter.learn(secret));
            let longest = |(start, _)| {
                let found = secrets.iter().filter(|secret| message[start..].starts_with(*secret)).map(String::len);
                Some(&message[start..start + found.max().filter(|length| *length >= MIN_LENGTH)?])
            };
            let expected: Vec<_> = message.char_indices().filter_map(longest).collect();
            assert_eq!(filter.find(&message).collect::<Vec<_>>(), expected, "{secrets:?} in {message}");
            let redacted = Filter::redact(&[&filter], &message);
            assert_eq!(filter.find(&redacted).next(), None, "{secrets:?} in {redacted}");
        }
    }
}
