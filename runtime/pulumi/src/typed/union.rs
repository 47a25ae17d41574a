//! Telling which member of a union a value is.

use std::cmp::Reverse;

use super::data::Fit;
use crate::{Data, Result, Value};

/// One member of the union `U`.
pub struct Variant<U> {
    /// The property and value that identify this member.
    tag: Option<(&'static str, &'static str)>,
    decode: Box<Decode<U>>,
}

type Decode<U> = dyn Fn(&Value) -> Result<(Fit, U)>;

impl<U: 'static> Variant<U> {
    /// The member that `wrap` makes of a `T`.
    pub fn new<T: Data>(wrap: fn(T) -> U) -> Self {
        Self { tag: None, decode: Box::new(move |value| T::decode(value).map(|member| (member.fit(), wrap(member)))) }
    }

    /// A member that is chosen whenever the property `key` is `tag`.
    pub fn tagged<T: Data>(key: &'static str, tag: &'static str, wrap: fn(T) -> U) -> Self {
        Self { tag: Some((key, tag)), ..Self::new(wrap) }
    }
}

/// Decodes the member whose tag matches, or else the best fit. The first wins a tie.
pub fn choose<U>(value: &Value, name: &str, members: &[Variant<U>]) -> Result<U> {
    if let Some(member) = members.iter().find(|member| member.tag.is_some_and(|(key, tag)| value[key] == tag)) {
        return Ok((member.decode)(value)?.1);
    }
    // A tag that matches no member belongs to a newer schema. A member of the same shape would send it back changed.
    let mut decoded = Vec::new();
    for member in members.iter().filter(|member| member.tag.is_none_or(|(key, _)| value[key].is_null())) {
        match (member.decode)(value) {
            Ok((Fit::Exact, exact)) => return Ok(exact),
            other => decoded.extend(other),
        }
    }
    let best = decoded.into_iter().min_by_key(|(fit, _)| Reverse(*fit));
    best.map(|(_, member)| member).ok_or_else(|| value.mismatch(&format!("a member of `{name}`")))
}

/// Fills in the tag of a union's member.
pub fn tag(mut value: Value, key: &str, tag: &str) -> Value {
    if let Value::Map(entries) = &mut value {
        entries.insert(key.to_owned(), Value::String(tag.to_owned()));
    }
    value
}
