//! The `for` expression in all its forms.

use std::marker::PhantomData;

use super::Ref;
use crate::input::types::Map;
use crate::input::{Input, IntoInput};
use crate::value::{Collect, For, Loop, Node, Value};

/// The keys and values of a collection, from [`Ref::entries`]. Each closure runs once, on references that stand for
/// every entry.
#[must_use]
pub struct Entries<K, T> {
    each: Loop,
    filter: Option<Value>,
    marker: PhantomData<fn() -> (K, T)>,
}

impl<K, T> Entries<K, T> {
    pub(super) fn new(each: Loop) -> Self {
        Self { each, filter: None, marker: PhantomData }
    }

    /// Only the entries that pass `test`.
    pub fn filter<V: IntoInput<bool>>(self, test: impl FnOnce(Ref<K>, Ref<T>) -> V) -> Self {
        let test = self.visit(test).into_input();
        // Unlike `&&`, a conditional keeps the second test from failing on what the first has left out.
        let filter = match self.filter {
            Some(first) => Node::Conditional(first, test, Value::new(false)).into(),
            None => test,
        };
        Self { filter: Some(filter), ..self }
    }

    /// The list of what `body` makes of each entry.
    pub fn map<V: Input>(self, body: impl FnOnce(Ref<K>, Ref<T>) -> V) -> Ref<Vec<V::Type>> {
        let body = self.visit(body).into_input();
        Ref::of(self.finish(Collect::List, body))
    }

    /// The map of the key and value that `body` makes of each entry. The engine fails if two have the same key.
    pub fn to_map<N: IntoInput<String>, V: Input>(
        self,
        body: impl FnOnce(Ref<K>, Ref<T>) -> (N, V),
    ) -> Ref<Map<V::Type>> {
        let (key, value) = self.visit(body);
        Ref::of(self.finish(Collect::Map(key.into_input()), value.into_input()))
    }

    /// Like [`to_map`](Self::to_map), with a list of all the values that have each key.
    pub fn group<N: IntoInput<String>, V: Input>(
        self,
        body: impl FnOnce(Ref<K>, Ref<T>) -> (N, V),
    ) -> Ref<Map<Vec<V::Type>>> {
        let (key, value) = self.visit(body);
        Ref::of(self.finish(Collect::Groups(key.into_input()), value.into_input()))
    }

    fn visit<R>(&self, body: impl FnOnce(Ref<K>, Ref<T>) -> R) -> R {
        body(Ref::of(self.each.key()), Ref::of(self.each.item()))
    }

    fn finish(self, collect: Collect, body: Value) -> Node {
        Node::For(For { each: self.each, body, filter: self.filter, collect })
    }
}
