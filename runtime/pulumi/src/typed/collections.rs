//! Lists and maps as inputs.

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;

use super::input::{Fits, IntoValue, Plain, Present};
use crate::output::Role;
use crate::{IntoInput, Map, Value};

/// An input type that takes lists.
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` does not take a list",
    note = "it takes one value, or pairs if it is a map"
)]
pub trait TakesList {
    /// The input type of each item.
    type Item;
}

/// An input type that takes maps.
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` does not take a map",
    note = "for JSON as text, write `pulumi::to_json(value)`"
)]
pub trait TakesMap {
    /// The input type of each value.
    type Item;
}

impl<T> TakesList for Vec<T> {
    type Item = T;
}
impl TakesList for Value {
    type Item = Value;
}
impl<S: TakesList> TakesList for Plain<S> {
    type Item = S::Item;
}
impl<T> TakesMap for Map<T> {
    type Item = T;
}
impl TakesMap for Value {
    type Item = Value;
}
impl<S: TakesMap> TakesMap for Plain<S> {
    type Item = S::Item;
}

pub(super) fn item(value: impl IntoValue) -> Value {
    Role::Item.assign(value.into_value())
}

fn list(items: impl IntoIterator<Item = impl IntoValue>) -> Value {
    Value::List(items.into_iter().map(item).collect())
}

fn map(entries: impl IntoIterator<Item = (impl Into<String>, impl IntoValue)>) -> Value {
    Value::Map(entries.into_iter().map(|(key, value)| (key.into(), item(value))).collect())
}

/// The [form](IntoValue::Form) of a collection of `V` that is a list.
pub struct ListOf<V>(PhantomData<V>);

/// The [form](IntoValue::Form) of a collection of keys and `V` that is a map.
pub struct MapOf<V>(PhantomData<V>);

impl<T: TakesList, V: IntoInput<T::Item>> Fits<T> for ListOf<V> {}
impl<T: TakesMap, V: IntoInput<T::Item>> Fits<T> for MapOf<V> {}
impl<T, V> Present<T> for ListOf<V> {}
impl<T, V> Present<T> for MapOf<V> {}

/// `[other parameters] [other bounds of the item] type, conversion`
macro_rules! collections {
    ($form:ident: $([$($parameters:tt)*] [$($bounds:tt)*] $type:ty, $convert:expr;)*) => {$(
        impl<V: IntoValue $($bounds)*, $($parameters)*> IntoValue for $type {
            type Form = $form<V>;

            fn into_value(self) -> Value {
                $convert(self)
            }
        }
    )*};
}

collections! { ListOf:
    [] [] Vec<V>, list;
    [const N: usize] [] [V; N], list;
    [] [+ Clone] &[V], |items: Self| list(items.to_vec());
    [] [+ Clone] &Vec<V>, |items: Self| list(items.to_vec());
    [const N: usize] [+ Clone] &[V; N], |items: Self| list(items.to_vec());
}

collections! { MapOf:
    [K: Into<String>, const N: usize] [] [(K, V); N], map;
    [K: Into<String>] [] Vec<(K, V)>, map;
    [K: Into<String>] [] BTreeMap<K, V>, map;
    [K: Into<String>, H] [] HashMap<K, V, H>, map;
    [K: Into<String> + Clone] [+ Clone] &BTreeMap<K, V>, |entries: Self| map(entries.clone());
    [K: Into<String> + Clone, H: Clone] [+ Clone] &HashMap<K, V, H>, |entries: Self| map(entries.clone());
}

/// A list whose items have different Rust types, but all fit an input of type `T`. [`list!`](crate::list) makes one.
#[must_use]
pub struct List<T>(Vec<Value>, PhantomData<fn() -> T>);

/// A map whose values have different Rust types, but all fit an input of type `T`. [`map!`](crate::map) makes one.
#[must_use]
pub struct Entries<T>(Map<Value>, PhantomData<fn() -> T>);

impl<T> List<T> {
    /// Appends an item.
    pub fn item(mut self, value: impl IntoInput<T>) -> Self {
        self.0.push(item(value));
        self
    }
}

impl<T> Entries<T> {
    /// Adds an entry, or replaces the one with this key.
    pub fn entry(mut self, key: impl Into<String>, value: impl IntoInput<T>) -> Self {
        self.0.insert(key.into(), item(value));
        self
    }
}

macro_rules! mixed {
    ($($type:ident, $input:ident, $variant:ident;)*) => {$(
        impl<T> Default for $type<T> {
            fn default() -> Self {
                Self(Default::default(), PhantomData)
            }
        }

        impl<T> Clone for $type<T> {
            fn clone(&self) -> Self {
                Self(self.0.clone(), PhantomData)
            }
        }

        impl<T> IntoValue for $type<T> {
            type Form = Self;

            fn into_value(self) -> Value {
                Value::$variant(self.0)
            }
        }
        impl<T, S: $input<Item = T>> Fits<S> for $type<T> {}
        impl<T, S> Present<S> for $type<T> {}
    )*};
}

mixed! {
    List, TakesList, List;
    Entries, TakesMap, Map;
}

/// A list input that mixes plain values and outputs: `list!["10.0.0.0/8", subnet.cidr()]`.
#[macro_export]
macro_rules! list {
    ($($item:expr),* $(,)?) => { $crate::List::default()$(.item($item))* };
}

/// A map input that mixes plain values and outputs: `map! { "team" => "web", "bucket" => bucket.name() }`.
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => { $crate::Entries::default()$(.entry($key, $value))* };
}
