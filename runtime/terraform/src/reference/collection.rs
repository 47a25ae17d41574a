//! References into lists, sets and maps, and loops over them.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::Ref;
use super::operators::when;
use crate::input::types::{Map, MixedList, MixedMap, SetOf};
use crate::input::{Input, IntoInput};
use crate::value::{Container, For, Loop, Node, Value};

/// The type of a list, set or map, which may be null.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a list, set or map")]
pub trait Collection {
    /// The type of each item.
    type Item;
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

/// A collection whose items have a key.
#[diagnostic::on_unimplemented(message = "`{Self}` has no keys")]
pub trait MapLike: Collection {}

macro_rules! collections {
    ($([$($generics:tt)*] $ty:ty: $container:ident of $item:ty;)*) => {$(
        impl<$($generics)*> Collection for $ty {
            type Item = $item;
            const CONTAINER: Container = Container::$container;
        }
    )*};
}

collections! {
    [T] Vec<T>: List of T;
    [T] SetOf<T>: Set of T;
    [T] Map<T>: Map of T;
    [T] HashMap<String, T>: Map of T;
    [] MixedList: List of Value;
    [] MixedMap: Map of Value;
    [] Value: Unknown of Value;
    [] Json: Unknown of Value;
}

impl<C: Collection> Collection for Option<C> {
    type Item = C::Item;
    const CONTAINER: Container = C::CONTAINER;
    const NULLABLE: bool = true;
}

impl<T> ListLike for Vec<T> {}
impl ListLike for MixedList {}
impl ListLike for Value {}
impl ListLike for Json {}
impl<C: ListLike> ListLike for Option<C> {}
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

    fn each(&self) -> Loop {
        Loop::new(self.items(), C::CONTAINER)
    }

    /// How many items there are.
    pub fn length(&self) -> Ref<f64> {
        Ref::of(Value::call("length", [self.items()]))
    }

    /// The list of what `body` makes of each item. Given to a setter of blocks, this is a `dynamic` block.
    ///
    /// `body` runs once, on a reference that stands for every item.
    pub fn map<V: Input>(&self, body: impl FnOnce(Ref<C::Item>) -> V) -> Ref<Vec<V::Type>> {
        let each = self.each();
        let body = body(Ref::of(each.item())).into_input();
        Ref::of(each.list(body))
    }

    /// The list of the items that pass `test`.
    pub fn filter<V: IntoInput<bool>>(&self, test: impl FnOnce(Ref<C::Item>) -> V) -> Ref<Vec<C::Item>> {
        let each = self.each();
        let filter = Some(test(Ref::of(each.item())).into_input());
        Ref::of(Node::For(For { body: each.item(), each, filter, keyed: false }))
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
        Ref::of(self.with_keys(body, Loop::list))
    }
}

impl<C: MapLike> Ref<C> {
    /// The value under `key`. The engine fails if there is none.
    pub fn get(&self, key: impl IntoInput<String>) -> Ref<C::Item> {
        Ref::of(Node::Index(self.value.clone(), key.into_input(), Container::Map))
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
        Ref::of(self.with_keys(body, Loop::list))
    }

    /// The map from each key to what `body` makes of the key and its value.
    pub fn map_values<V: Input>(&self, body: impl FnOnce(Ref<String>, Ref<C::Item>) -> V) -> Ref<Map<V::Type>> {
        Ref::of(self.with_keys(body, Loop::map))
    }
}

impl<C: Collection> Ref<C> {
    fn with_keys<K, V: Input>(
        &self,
        body: impl FnOnce(Ref<K>, Ref<C::Item>) -> V,
        collect: fn(Loop, Value) -> Value,
    ) -> Value {
        let each = self.each();
        let body = body(Ref::of(each.key()), Ref::of(each.item())).into_input();
        collect(each, body)
    }
}
