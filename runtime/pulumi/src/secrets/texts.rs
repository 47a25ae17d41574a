//! Which strings and numbers in a secret value are themselves secret.
//!
//! A value is secret as a whole if any part is: `password.zip(environment)`, or a login with a user's name in it. Looking
//! for the other parts would refuse the resource `prod-user` and print `[secret]lication`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::SecretScope;
use crate::Value;
use crate::output::Resolved;
use crate::wire::special::secret_content;

/// The texts in an output's value that are themselves secret. A part of the value shares the set of the whole.
#[derive(Clone, Default)]
pub(crate) struct SecretTexts(Option<Arc<BTreeSet<String>>>);

impl SecretTexts {
    /// The texts under the secret marks in a value.
    pub(crate) fn marked_in(value: &Value) -> Self {
        let mut texts = Self::default();
        value.walk(&mut |part| secret_content(part).into_iter().for_each(|secret| texts.add_marked(secret)));
        texts
    }

    /// Adds the texts of a value that is marked as a whole.
    pub(crate) fn add_marked(&mut self, value: &Value) {
        self.add_likely(value, true);
    }

    /// The mark on an object does not say which member it is there for, so this goes by their names and looks.
    fn add_likely(&mut self, value: &Value, secret: bool) {
        match value {
            Value::List(items) => items.iter().for_each(|item| self.add_likely(item, secret)),
            Value::Map(entries) => entries.iter().for_each(|(key, entry)| self.add_likely(entry, names_a_secret(key))),
            other => self.extend(text_of(other).filter(|text| secret || looks_generated(text))),
        }
    }

    /// Adds the secret texts of an output that becomes a part of this value.
    pub(crate) fn add_part(&mut self, part: &Resolved) {
        self.extend(part.secret_texts());
    }

    /// Adds a string or number that was computed from a secret, unless it is one of the parts of `argument`.
    pub(crate) fn add_computed(&mut self, result: &Value, argument: &Resolved) {
        let parts = argument.value.as_deref().map(texts_in).unwrap_or_default();
        let from_secret = parts.iter().any(|part| argument.texts.contains(part));
        self.extend(text_of(result).filter(|text| from_secret && !parts.contains(text)));
    }

    /// Takes out the texts that a provider has only handed back.
    pub(crate) fn remove(&mut self, plain: &PlainTexts) {
        if let Some(texts) = &mut self.0 {
            Arc::make_mut(texts).retain(|text| !plain.0.contains(text));
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|texts| texts.iter().map(String::as_str))
    }

    fn contains(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|texts| texts.contains(text))
    }

    fn extend<'a>(&mut self, texts: impl IntoIterator<Item = Cow<'a, str>>) {
        for text in texts {
            Arc::make_mut(self.0.get_or_insert_default()).insert(text.into_owned());
        }
    }
}

impl Resolved {
    /// The strings and numbers in the value that are themselves secret.
    pub(crate) fn secret_texts(&self) -> Vec<Cow<'_, str>> {
        let mut texts = self.known_parts().filter(|_| self.secret).map(texts_in).unwrap_or_default();
        texts.retain(|text| self.texts.contains(text));
        texts
    }

    /// The value as code that holds secrets passes it on.
    pub(crate) fn passed_on_from(mut self, scope: &SecretScope) -> Self {
        if let Some(value) = &self.value {
            self.texts.add_likely(value, false);
            self.texts.extend(texts_in(value).into_iter().filter(|text| scope.occurs_in(text)));
        }
        Self { secret: true, ..self }
    }
}

/// The texts among a resource's inputs that are sent under a mark, or beside one, without being secret themselves. They
/// come back marked in its outputs.
#[derive(Default)]
pub(crate) struct PlainTexts(BTreeSet<String>);

impl PlainTexts {
    /// No name holds a longer text by chance, so it does no harm to take one for a secret.
    const MAX_LENGTH: usize = 256;

    /// Adds what is not itself secret in a secret output.
    pub(crate) fn add_output(&mut self, output: &Resolved, scope: &SecretScope) {
        let texts = output.known_parts().filter(|_| output.secret).map(texts_in).unwrap_or_default();
        texts.into_iter().filter(|text| !output.texts.contains(text)).for_each(|text| self.insert(text, scope));
    }

    /// Adds what is under no mark in a value.
    pub(crate) fn add_unmarked(&mut self, value: &Value, scope: &SecretScope) {
        match value {
            _ if secret_content(value).is_some() => {}
            Value::List(items) => items.iter().for_each(|item| self.add_unmarked(item, scope)),
            Value::Map(entries) => entries.values().for_each(|entry| self.add_unmarked(entry, scope)),
            other => text_of(other).into_iter().for_each(|text| self.insert(text, scope)),
        }
    }

    fn insert(&mut self, text: Cow<'_, str>, scope: &SecretScope) {
        if text.len() <= Self::MAX_LENGTH && !scope.occurs_in(&text) {
            self.0.insert(text.into_owned());
        }
    }
}

fn text_of(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

/// The strings and numbers in a value.
pub(crate) fn texts_in(value: &Value) -> Vec<Cow<'_, str>> {
    let mut texts = Vec::new();
    value.walk(&mut |part| texts.extend(text_of(part)));
    texts
}

/// Whether a member's name is like `password`, `db_pass` or `apiKeys`.
fn names_a_secret(key: &str) -> bool {
    const ENDINGS: [&str; 9] = ["password", "passphrase", "pass", "pwd", "secret", "token", "credential", "key", "pin"];
    let key = key.to_ascii_lowercase();
    ENDINGS.iter().any(|ending| key.ends_with(ending) || key.strip_suffix('s').is_some_and(|one| one.ends_with(ending)))
}

/// Whether a text has a long run of letters and digits, as keys and tokens have, and names do not.
fn looks_generated(text: &str) -> bool {
    let is_mixed = |run: &str| run.contains(|c: char| c.is_ascii_digit()) && run.contains(char::is_alphabetic);
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= 16 && is_mixed(run))
}
