//! Marking the properties that a closure which was given a secret sends to the engine.

use super::token;
use crate::Value;
use crate::secrets::SecretScope;
use crate::typed::shape::{Holds, Shape, entry};
use crate::wire::special;

/// Who sends properties, and to what type or function.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) secrets: &'a SecretScope,
    pub(super) token: &'a str,
    /// The properties' types, if they go to a program in a provider. That takes a secret for an output, so it cannot be
    /// given one where its schema says `plain`.
    pub(super) shape: Option<fn() -> Shape>,
}

impl Origin<'_> {
    /// Whether a property is to be marked. This is asked while it still holds its outputs.
    pub(super) fn covers(self, key: &str, value: &Value) -> bool {
        self.secrets.covers(value) && !self.is_for_engine(key)
    }

    /// The engine reads these properties itself, and refuses a secret there.
    fn is_for_engine(self, key: &str) -> bool {
        let names_plugin =
            self.token.starts_with(token::PROVIDER_PREFIX) && ["version", "pluginDownloadURL"].contains(&key);
        names_plugin || key == "__self__" || self.token.starts_with(token::BUILTIN_PREFIX)
    }

    pub(super) fn mark(self, key: &str, value: &mut Value) {
        let properties = self.shape.map_or(Holds::Anything, Holds::Object);
        self.mark_as(&entry(&[&properties], key).1, value);
    }

    /// Marks a value that has one of these types or, if it has to be plain, what is inside it.
    fn mark_as(self, types: &[&Holds], value: &mut Value) {
        let is_plain = types.iter().any(|holds| holds.is_plain());
        let types: Vec<_> = types.iter().flat_map(|holds| holds.alternatives()).collect();
        match (special::is_output_value(value), value) {
            // An output value has a flag for this, which a mark around it would hide from the engine.
            (true, Value::Map(entries)) => drop(entries.insert("secret".to_owned(), Value::Bool(true))),
            (_, Value::Map(entries)) if is_plain && !entries.keys().any(|key| self.secrets.occurs_in(key)) => {
                entries.iter_mut().for_each(|(key, inner)| self.mark_as(&entry(&types, key).1, inner));
            }
            (_, Value::List(items)) if is_plain => {
                let item_types: Vec<_> = types.iter().filter_map(|holds| holds.item()).collect();
                items.iter_mut().for_each(|item| self.mark_as(&item_types, item));
            }
            // A secret's own text is marked even there. The component may refuse it, but it is not stored in the clear.
            (_, plain @ (Value::String(_) | Value::Number(_) | Value::Bool(_)))
                if is_plain && !self.secrets.occurs_in(&plain.to_string()) => {}
            (_, Value::Null) => {}
            (_, Value::Resource(_)) if is_plain => {}
            (_, value) => value.make_secret(),
        }
    }
}
