//! The dynamic value: what every input is made of, and what every output holds.

mod asset;
mod json;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;

pub use asset::{Archive, Asset};

use crate::{Data, Error, IntoInput, Output, Resource, Result};

/// A map with string keys, in key order so that it always serialises alike.
pub type Map<T> = BTreeMap<String, T>;

/// Any Pulumi value. It fits every input, and [`Output::cast`] turns any output into one.
///
/// A value that is given to a closure holds no `Secret`, `Unknown` or `Output`: its output carries those marks.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// A number. Integers are exact up to 2⁵³.
    Number(f64),
    /// Text.
    String(String),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    /// A list.
    List(Vec<Value>),
    /// A map, or an object with wire names as its keys.
    Map(Map<Value>),
    /// A file.
    Asset(Asset),
    /// A collection of files.
    Archive(Archive),
    /// A reference to a resource.
    Resource(Resource),
    /// A value that is encrypted in the state and never shown.
    Secret(Box<Value>),
    /// A value that only a later update will tell.
    Unknown,
    /// A value that arrives later in this run.
    Output(Output<Value>),
}

/// The largest integer that a double, and so the wire, holds along with all smaller ones.
pub(crate) const MAX_EXACT: f64 = (1_u64 << 53) as f64;

/// The error for a larger one.
pub(crate) const INEXACT: &str = "the integer is beyond 2^53, which Pulumi cannot hold exactly";

impl Value {
    /// Makes a value of anything that an input takes.
    pub fn new(value: impl IntoInput<Value>) -> Self {
        value.into_value()
    }

    /// Reads the value as a `T`.
    pub fn decode<T: Data>(&self) -> Result<T> {
        T::decode(self)
    }

    /// Marks the value as secret.
    #[must_use]
    pub fn into_secret(self) -> Self {
        if self.is_secret() { self } else { Self::Secret(Box::new(self)) }
    }

    /// Whether this is `Null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether the value as a whole is marked secret.
    pub fn is_secret(&self) -> bool {
        matches!(self, Self::Secret(_))
    }

    /// Whether the value as a whole is unknown.
    pub fn is_unknown(&self) -> bool {
        matches!(self.revealed(), Self::Unknown)
    }

    /// What a `Secret` holds. Any other value is returned as it is.
    pub fn revealed(&self) -> &Self {
        match self {
            Self::Secret(inner) => inner.revealed(),
            other => other,
        }
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if this is one.
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    /// The number, if this is a whole one within the range of `i64`.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < i64::MAX as f64).map(|whole| whole as i64)
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is a map.
    pub fn as_map(&self) -> Option<&Map<Value>> {
        if let Self::Map(entries) = self { Some(entries) } else { None }
    }

    /// The entry under `key`, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    /// The item at `index`, if this is a list that has one.
    pub fn at(&self, index: usize) -> Option<&Value> {
        self.as_list()?.get(index)
    }

    /// The items of a list with their positions, or the entries of a map with their keys.
    pub fn entries(&self) -> Result<Vec<(Value, Value)>> {
        match self {
            Self::List(items) => Ok((0..).map(Self::integer).zip(items.iter().cloned()).collect()),
            Self::Map(entries) => Ok(entries.iter().map(|(key, value)| (Self::new(key), value.clone())).collect()),
            other => Err(other.mismatch("a list or a map")),
        }
    }

    /// An integer, or a failure that surfaces where it is used if the wire would round it.
    pub(crate) fn integer(value: i128) -> Self {
        if value.unsigned_abs() <= MAX_EXACT as u128 {
            return Self::Number(value as f64);
        }
        Self::Output(Output::failed(Error::new(INEXACT)))
    }

    /// Calls `visit` with this value and everything inside it, outer values first.
    pub(crate) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Value)) {
        visit(self);
        match self {
            Self::List(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::Map(entries) => entries.values().for_each(|entry| entry.walk(visit)),
            Self::Secret(inner) => inner.walk(visit),
            _ => {}
        }
    }

    /// Calls `visit` with everything inside this value, and then with the value.
    pub(crate) fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        match self {
            Self::List(items) => items.iter_mut().for_each(|item| item.walk_mut(visit)),
            Self::Map(entries) => entries.values_mut().for_each(|entry| entry.walk_mut(visit)),
            Self::Secret(inner) => inner.walk_mut(visit),
            _ => {}
        }
        visit(self);
    }

    pub(crate) fn make_secret(&mut self) {
        *self = std::mem::take(self).into_secret();
    }

    /// The error for a value of the wrong kind. It never quotes the value, which may be a secret.
    pub(crate) fn mismatch(&self, expected: &str) -> Error {
        let found = match self {
            Self::Null => "no value",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::Bytes(_) => "bytes that are not UTF-8",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Asset(_) => "an asset",
            Self::Archive(_) => "an archive",
            Self::Resource(_) => "a resource",
            Self::Secret(_) => "a secret",
            Self::Unknown => "an unknown value",
            Self::Output(_) => "an output, or an integer beyond 2^53",
        };
        Error::new(format_args!("expected {expected}, found {found}"))
    }
}

/// `value["key"]` is `Null` if there is no such entry.
impl Index<&str> for Value {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }
}

/// `value[0]` is `Null` if there is no such item.
impl Index<usize> for Value {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        self.at(index).unwrap_or(&Value::Null)
    }
}

macro_rules! comparable {
    ($($type:ty => $view:ident),*) => {$(
        impl PartialEq<$type> for Value {
            fn eq(&self, other: &$type) -> bool {
                self.$view() == Some(*other)
            }
        }
    )*};
}
comparable!(&str => as_str, bool => as_bool, i64 => as_i64, f64 => as_f64);

/// Strings are shown bare and collections as JSON. Secrets are hidden.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.leave_gap(f)? {
            return Ok(());
        }
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Bytes(bytes) => String::from_utf8_lossy(bytes).fmt(f),
            Self::List(_) | Self::Map(_) => {
                let mut shown = self.clone();
                shown.walk_mut(&mut |value| {
                    if let Self::Secret(_) | Self::Unknown | Self::Output(_) = value {
                        *value = Self::String(format!("{value:?}"));
                    }
                });
                shown.to_json().fmt(f)
            }
            other => fmt::Debug::fmt(other, f),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            Self::List(items) => items.fmt(f),
            Self::Map(entries) => entries.fmt(f),
            Self::Asset(asset) => asset.fmt(f),
            Self::Archive(archive) => archive.fmt(f),
            Self::Resource(resource) => resource.fmt(f),
            Self::Secret(_) => f.write_str(crate::secrets::HIDDEN),
            Self::Unknown => f.write_str("[unknown]"),
            Self::Output(output) => fmt::Debug::fmt(output, f),
        }
    }
}
