//! Recognises secrets by their text, once a closure or a provider has seen them without their mark.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::output::Resolved;
use crate::{Archive, Asset, Value};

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

    fn occur_in_file(&self, file: &Asset) -> bool {
        match file {
            Asset::Text(text) | Asset::File(text) | Asset::Remote(text) => self.occur_in(text),
            Asset::Archive(archive) => self.occur_in_archive(archive),
        }
    }

    fn occur_in_archive(&self, archive: &Archive) -> bool {
        match archive {
            Archive::File(text) | Archive::Remote(text) => self.occur_in(text),
            Archive::Assets(files) => files.values().any(|file| self.occur_in_file(file)),
        }
    }

    fn occur_in_part(&self, part: &Value) -> bool {
        match part {
            Value::String(text) => self.occur_in(text),
            Value::Asset(file) => self.occur_in_file(file),
            Value::Archive(archive) => self.occur_in_archive(archive),
            _ => false,
        }
    }

    /// Marks each string, file and output that holds a secret's text.
    pub(crate) fn mark(self: &Arc<Self>, value: &mut Value) {
        if self.0.is_empty() {
            return;
        }
        value.walk_mut(&mut |part| match part {
            Value::Output(output) => {
                let secrets = self.clone();
                *output = output.adjust_in_place(move |source| {
                    let mut secret = source.secret;
                    source.value.iter().for_each(|value| value.walk(&mut |part| secret |= secrets.occur_in_part(part)));
                    Ok(Resolved { secret, ..source })
                });
            }
            Value::Secret(inner) if inner.is_secret() => *part = std::mem::take(inner),
            _ if self.occur_in_part(part) => part.make_secret(),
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
