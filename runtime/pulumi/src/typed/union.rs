//! Telling which member of a union a value is.

use std::cmp::Reverse;

use crate::{Data, Result, Value};

/// One member of the union `U`.
pub struct Member<U> {
    /// The property and value that identify this member.
    tag: Option<(&'static str, &'static str)>,
    rank: fn(&Value) -> Rank,
    decode: Box<Decode<U>>,
}

type Decode<U> = dyn Fn(&Value) -> Result<U>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// An object that would lose keys, or an enum that does not list the value.
    Loose,
    General,
    Exact,
}

impl<U: 'static> Member<U> {
    /// The member that `wrap` makes of a `T`.
    pub fn new<T: Data>(wrap: fn(T) -> U) -> Self {
        let rank = |value: &Value| match (T::fits(value), T::GENERAL) {
            (false, _) => Rank::Loose,
            (true, true) => Rank::General,
            (true, false) => Rank::Exact,
        };
        Self { tag: None, rank, decode: Box::new(move |value| T::decode(value).map(wrap)) }
    }

    /// A member that is chosen whenever the property `key` is `tag`.
    pub fn tagged<T: Data>(key: &'static str, tag: &'static str, wrap: fn(T) -> U) -> Self {
        Self { tag: Some((key, tag)), ..Self::new(wrap) }
    }
}

/// Decodes the member whose tag matches, or else the best fit. The first wins a tie.
pub fn choose<U>(value: &Value, name: &str, members: &[Member<U>]) -> Result<U> {
    if let Some(member) = members.iter().find(|member| member.tag.is_some_and(|(key, tag)| value[key] == tag)) {
        return (member.decode)(value);
    }
    // A tag that matches no member belongs to a newer schema. A member of the same shape would send it back changed.
    let mut candidates: Vec<_> =
        members.iter().filter(|member| member.tag.is_none_or(|(key, _)| value[key].is_null())).collect();
    candidates.sort_by_key(|member| Reverse((member.rank)(value)));
    let decoded = candidates.iter().find_map(|member| (member.decode)(value).ok());
    decoded.ok_or_else(|| value.mismatch(&format!("a member of `{name}`")))
}

/// Fills in the tag of a union's member.
pub fn tag(mut value: Value, key: &str, tag: &str) -> Value {
    if let Value::Map(entries) = &mut value {
        entries.insert(key.to_owned(), Value::String(tag.to_owned()));
    }
    value
}
