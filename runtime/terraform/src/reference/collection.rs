//! References into lists, sets and maps, and loops over them.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::Ref;
use super::entries::Entries;
use super::operators::when;
use crate::input::types::{Map, MixedList, MixedMap, SetOf};
use crate::input::{Input, IntoInput};
use crate::value::{Container, Loop, Node, Value};

/// The type of a list, set or map, which may be null.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a list, set or map")]
pub trait Collection {
    /// The type of each item.
    type Item;
    /// The type of what it has each item under: an index, a string, or in a set the item itself.
    type Key;
    #[doc(hidden)]
    const CONTAINER: Container;
    #[doc(hidden)]
    const NULLABLE: bool = false;
}

/// A collection whose items have an index. A set is not one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no index",
    label = "for a set, call `.to_list()` first, or `.one()`"
)]
pub trait ListLike: Collection {}

/// A collection that is no map.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a list or set", label = "for a map, call `.to_list()` first")]
pub trait ListOrSet: Collection {}

/// A collection whose items have a key.
#[diagnostic::on_unimplemented(message = "`{Self}` has no keys")]
pub trait MapLike: Collection {}

macro_rules! collections {
    ($([$($generics:tt)*] $ty:ty: $container:ident of $item:ty, $key:ty;)*) => {$(
        impl<$($generics)*> Collection for $ty {
            type Item = $item;
            type Key = $key;
            const CONTAINER: Container = Container::$container;
        }
    )*};
}

collections! {
    [T] Vec<T>: List of T, f64;
    [T] SetOf<T>: Set of T, T;
    [T] Map<T>: Map of T, String;
    [T] HashMap<String, T>: Map of T, String;
    [] MixedList: List of Value, f64;
    [] MixedMap: Map of Value, String;
    [] Value: Unknown of Value, Value;
    [] Json: Unknown of Value, Value;
}

impl<C: Collection> Collection for Option<C> {
    type Item = C::Item;
    type Key = C::Key;
    const CONTAINER: Container = C::CONTAINER;
    const NULLABLE: bool = true;
}

impl<T> ListLike for Vec<T> {}
impl ListLike for MixedList {}
impl ListLike for Value {}
impl ListLike for Json {}
impl<C: ListLike> ListLike for Option<C> {}
#[diagnostic::do_not_recommend]
impl<C: ListLike> ListOrSet for C {}
impl<T> ListOrSet for SetOf<T> {}
impl<T> ListOrSet for Option<SetOf<T>> {}
impl<T> MapLike for Map<T> {}
impl<T> MapLike for HashMap<String, T> {}
impl MapLike for MixedMap {}
impl MapLike for Value {}
impl MapLike for Json {}
impl<C: MapLike> MapLike for Option<C> {}

/// A collection that is null counts as empty.
impl<C: Collection> Ref<C> {
    pub(crate) fn items(&self) -> Value {
        if C::NULLABLE { self.value.clone().or_empty(C::CONTAINER) } else { self.value.clone() }
    }

    /// The keys and values, to be filtered and made into a list or a map:
    /// `users.entries().filter(|_, user| ..).to_map(|_, user| (user.name(), user.id()))`.
    pub fn entries(&self) -> Entries<C::Key, C::Item> {
        Entries::new(Loop::new(self.items(), C::CONTAINER))
    }

    /// How many items there are.
    pub fn length(&self) -> Ref<f64> {
        Ref::of(Value::call("length", [self.items()]))
    }

    /// The list of what `body` makes of each item. Given to a setter of blocks, this is a `dynamic` block.
    ///
    /// `body` runs once, on a reference that stands for every item.
    pub fn map<V: Input>(&self, body: impl FnOnce(Ref<C::Item>) -> V) -> Ref<Vec<V::Type>> {
        self.entries().map(|_, item| body(item))
    }

    /// The list of the items that pass `test`.
    pub fn filter<V: IntoInput<bool>>(&self, test: impl FnOnce(Ref<C::Item>) -> V) -> Ref<Vec<C::Item>> {
        self.entries().filter(|_, item| test(item)).map(|_, item| item)
    }

    /// The items as a list: those of a map by key, and those of a set in the engine's order.
    pub fn to_list(&self) -> Ref<Vec<C::Item>> {
        Ref::of(Value::call(if C::CONTAINER == Container::Map { "values" } else { "tolist" }, [self.items()]))
    }

    /// The only item, or null if there is none. The engine fails if there are more.
    pub fn one(&self) -> Ref<Option<C::Item>> {
        Ref::of(Value::call("one", [self.to_list().to_value()]))
    }
}

impl<C: ListOrSet> Ref<C> {
    /// `items[*].a.b`: the list of one property of each item. `path` takes only properties and indexes.
    ///
    /// To the engine this is a list where [`map`](Self::map) is a tuple, and a value that is no list counts as one item.
    /// A list that is null is an error.
    pub fn splat<V: Input>(&self, path: impl FnOnce(Ref<C::Item>) -> V) -> Ref<Vec<V::Type>> {
        let each = Loop::new(self.value.clone(), C::CONTAINER);
        let body = path(Ref::of(Node::Index(self.value.clone(), each.key(), C::CONTAINER))).into_input();
        Ref::of(each.splat(body))
    }
}

impl<C: ListLike> Ref<C> {
    /// The item at `index`. The engine fails if there is none.
    pub fn at(&self, index: impl IntoInput<f64>) -> Ref<C::Item> {
        Ref::of(Node::Index(self.value.clone(), index.into_input(), C::CONTAINER))
    }

    /// The first item, or null if there is none.
    pub fn first(&self) -> Ref<Option<C::Item>> {
        when(self.length().greater_than(0), self.at(0))
    }

    /// Like [`map`](Self::map), with the index of each item too.
    pub fn map_indexed<V: Input>(&self, body: impl FnOnce(Ref<f64>, Ref<C::Item>) -> V) -> Ref<Vec<V::Type>> {
        self.entries().map(|index, item| body(index.cast(), item))
    }
}

impl<C: MapLike> Ref<C> {
    /// The value under `key`. The engine fails if there is none.
    pub fn get(&self, key: impl IntoInput<String>) -> Ref<C::Item> {
        Ref::of(Node::Index(self.value.clone(), key.into_input(), Container::Map))
    }

    /// Like [`get`](Self::get), but written `.name`.
    pub fn attribute(&self, name: impl Into<String>) -> Ref<C::Item> {
        Ref::of(Node::Attribute(self.value.clone(), name.into()))
    }

    /// The value under `key`, or null if there is none.
    pub fn lookup(&self, key: impl IntoInput<String>) -> Ref<Option<C::Item>> {
        Ref::of(Value::call("lookup", [self.items(), key.into_input(), Value::null()]))
    }

    /// The keys, sorted.
    pub fn keys(&self) -> Ref<Vec<String>> {
        Ref::of(Value::call("keys", [self.items()]))
    }

    /// Like [`map`](Self::map), with the key of each value too.
    pub fn map_entries<V: Input>(&self, body: impl FnOnce(Ref<String>, Ref<C::Item>) -> V) -> Ref<Vec<V::Type>> {
        self.entries().map(|key, value| body(key.cast(), value))
    }

    /// The map from each key to what `body` makes of the key and its value.
    pub fn map_values<V: Input>(&self, body: impl FnOnce(Ref<String>, Ref<C::Item>) -> V) -> Ref<Map<V::Type>> {
        self.entries().to_map(|key, value| (key.cast::<String>(), body(key.cast(), value)))
    }
}
