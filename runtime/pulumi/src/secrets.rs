//! Recognises secrets by their text, once a closure or a provider has seen them without their mark.

use std::collections::BTreeSet;

use crate::Value;

/// What stands in a secret's place in anything that is printed.
pub(crate) const HIDDEN: &str = "[secret]";

/// Shorter texts occur everywhere by chance. The engine's own filter has the same bound.
const MIN_LENGTH: usize = 3;

#[derive(Clone, Default)]
pub(crate) struct Secrets(BTreeSet<String>);

impl Secrets {
    /// Remembers every string and number in a value that is secret as a whole.
    pub(crate) fn learn(&mut self, value: &Value) {
        value.walk(&mut |part| match part {
            Value::String(text) => {
                self.insert(text.clone());
                // `{:?}` and JSON quote it.
                self.insert(unquoted(&format!("{text:?}")));
                self.insert(unquoted(&part.to_json().to_string()));
            }
            Value::Number(number) => self.insert(number.to_string()),
            _ => {}
        });
    }

    /// Remembers the parts of a value that are marked secret.
    pub(crate) fn learn_marked(&mut self, value: &Value) {
        value.walk(&mut |part| {
            if let Some(secret) = crate::wire::special::secret_content(part) {
                self.learn(secret);
            }
        });
    }

    fn insert(&mut self, text: String) {
        if text.len() >= MIN_LENGTH {
            self.0.insert(text);
        }
    }

    pub(crate) fn occur_in(&self, text: &str) -> bool {
        self.0.iter().any(|secret| text.contains(secret.as_str()))
    }

    /// Marks each string that holds a secret's text.
    pub(crate) fn mark(&self, value: &mut Value) {
        if self.0.is_empty() {
            return;
        }
        value.walk_mut(&mut |part| match part {
            Value::String(text) | Value::Asset(crate::Asset::Text(text)) if self.occur_in(text) => part.make_secret(),
            Value::Secret(inner) if inner.is_secret() => *part = std::mem::take(inner),
            _ => {}
        });
    }

    /// Hides the secrets in a message, all at once so that one cannot break up another that overlaps it.
    pub(crate) fn redact(&self, message: &str) -> String {
        let mut hidden = vec![false; message.len()];
        for secret in &self.0 {
            for (start, _) in message.match_indices(secret.as_str()) {
                hidden[start..start + secret.len()].fill(true);
            }
        }
        let mut redacted = String::new();
        for (index, character) in message.char_indices() {
            if !hidden[index] {
                redacted.push(character);
            } else if index == 0 || !hidden[index - 1] {
                redacted.push_str(HIDDEN);
            }
        }
        redacted
    }
}

fn unquoted(quoted: &str) -> String {
    quoted[1..quoted.len() - 1].to_owned()
}
