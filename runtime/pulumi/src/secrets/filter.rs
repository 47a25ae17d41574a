//! Finding the texts of secrets in a message or a name.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};

/// What stands in a secret's place in anything that is printed.
pub(crate) const HIDDEN: &str = "[secret]";

/// Shorter texts occur everywhere by chance. The engine's own filter has the same bound.
const MIN_LENGTH: usize = 3;

/// A set of texts to look for. It grows between searches, so it is sorted where a fixed set would be an automaton.
#[derive(Default)]
pub(crate) struct Filter {
    texts: BTreeSet<Vec<u8>>,
    /// A bit for each byte that some text starts with.
    starts: [u64; 4],
}

impl Filter {
    /// Adds a text, also as it is when trimmed, and when `{:?}` or JSON quotes it.
    pub(crate) fn learn(&mut self, text: &str) {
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

    /// Where the texts occur in `message`: the longest at each position, so these may overlap.
    pub(super) fn find<'a>(&'a self, message: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let bytes = if self.texts.is_empty() { &[] } else { message.as_bytes() };
        (0..bytes.len()).filter_map(|start| Some(start..start + self.longest_prefix_of(&bytes[start..])?))
    }

    fn longest_prefix_of(&self, mut rest: &[u8]) -> Option<usize> {
        if self.starts[usize::from(rest[0] / 64)] & 1 << (rest[0] % 64) == 0 {
            return None;
        }
        // A prefix of `rest` sorts before it, and is a prefix of every text that sorts between the two.
        while rest.len() >= MIN_LENGTH {
            let nearest = self.texts.range::<[u8], _>((Bound::Unbounded, Bound::Included(rest))).next_back()?;
            let shared = nearest.iter().zip(rest).take_while(|(a, b)| a == b).count();
            if shared == nearest.len() {
                return Some(shared);
            }
            rest = &rest[..shared];
        }
        None
    }

    /// Hides the filters' texts in a message, all at once so that one cannot break up another that overlaps it.
    pub(crate) fn redact(filters: &[&Self], message: &str) -> String {
        let mut places: Vec<_> = filters.iter().flat_map(|filter| filter.find(message)).collect();
        places.sort_by_key(|place| place.start);
        let (mut redacted, mut copied) = (String::new(), 0);
        for place in places {
            if place.start > copied || copied == 0 {
                redacted += &message[copied..place.start];
                redacted += HIDDEN;
            }
            copied = copied.max(place.end);
        }
        redacted + &message[copied..]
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
                Some(start..start + found.max().filter(|length| *length >= MIN_LENGTH)?)
            };
            let expected: Vec<_> = message.char_indices().filter_map(longest).collect();
            assert_eq!(filter.find(&message).collect::<Vec<_>>(), expected, "{secrets:?} in {message}");
            let redacted = Filter::redact(&[&filter], &message);
            assert_eq!(filter.find(&redacted).next(), None, "{secrets:?} in {redacted}");
        }
    }
}
