//! `list!` and `map!`, and how they find the type that their items share.
//!
//! After each item the macros call `settle`, of which there are four. The compiler takes the first that applies: an
//! inherent method, then a trait's by value, by `&` and by `&mut`. No trait alone could say "otherwise".

use std::cell::Cell;
use std::marker::PhantomData;

use super::Input;
use super::types::{Comparable, Fits, Map, MixedList, MixedMap};
use crate::gather;
use crate::reference::Ref;
use crate::value::{Node, Value};

/// A list whose items differ in Rust type, such as literals and references: `list!["a", bucket.name()]`.
///
/// It is a `Ref<Vec<T>>` if all the items are a `T` to Terraform, and otherwise a [`MixedList`].
#[macro_export]
macro_rules! list {
    ($($item:expr),* $(,)?) => { $crate::__items!($("" => $item),*).list() };
}

/// A map whose values differ in Rust type: `map! { "team" => "data", "bucket" => bucket.name() }`.
///
/// It is a `Ref<Map<T>>` if all the values are a `T` to Terraform, and otherwise a [`MixedMap`].
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => { $crate::__items!($($key => $value),*).map() };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __items {
    () => { $crate::rt::Items::none() };
    ($first_key:expr => $first:expr $(, $key:expr => $item:expr)*) => {{
        #[allow(unused_imports)]
        use $crate::rt::{SettleAlike as _, SettleMixed as _, SettleUnknown as _};
        $crate::rt::Items::one($first_key, $first)$(.push($key, $item).settle())*
    }};
}

/// The items of a list, under empty keys, or the entries of a map.
#[derive(Default)]
struct Entries(Vec<(String, Value)>);

impl Entries {
    fn and(mut self, key: &str, item: Value) -> Self {
        self.0.push((key.to_owned(), item));
        self
    }

    fn list(self) -> Node {
        Node::List(self.0.into_iter().map(|(_, item)| item).collect())
    }

    fn map(self) -> Node {
        Node::Map(gather::fields(self.0))
    }
}

/// The items so far, each of which is a `T`.
pub struct Items<T>(Entries, PhantomData<T>);

impl Items<Value> {
    /// No items.
    pub fn none() -> Self {
        Self(Entries::default(), PhantomData)
    }
}

impl<T> Items<T> {
    /// The first item.
    pub fn one(key: impl AsRef<str>, item: impl Input<Type = T>) -> Self {
        Self(Entries::default().and(key.as_ref(), item.into_input()), PhantomData)
    }

    /// Adds an item.
    pub fn push<V: Input>(self, key: impl AsRef<str>, item: V) -> Pushed<T, V::Type> {
        Pushed(Cell::new(self.0.and(key.as_ref(), item.into_input())), PhantomData)
    }

    /// The finished list.
    pub fn list(self) -> Ref<Vec<T>> {
        Ref::of(self.0.list())
    }

    /// The finished map.
    pub fn map(self) -> Ref<Map<T>> {
        Ref::of(self.0.map())
    }
}

/// The items so far, which differ in type.
pub struct MixedItems(Entries);

impl MixedItems {
    /// Adds an item.
    pub fn push(self, key: impl AsRef<str>, item: impl Input) -> Self {
        Self(self.0.and(key.as_ref(), item.into_input()))
    }

    /// They still differ.
    pub fn settle(self) -> Self {
        self
    }

    /// The finished list.
    pub fn list(self) -> Ref<MixedList> {
        Ref::of(self.0.list())
    }

    /// The finished map.
    pub fn map(self) -> Ref<MixedMap> {
        Ref::of(self.0.map())
    }
}

/// Items of type `T`, and one more of type `U`.
pub struct Pushed<T, U>(Cell<Entries>, PhantomData<(T, U)>);

impl<T> Pushed<T, Value> {
    /// Only the engine knows the type of the new item.
    pub fn settle(self) -> Items<Value> {
        Items(self.0.take(), PhantomData)
    }
}

/// The new item is like the others.
pub trait SettleAlike<T> {
    /// The items keep their type.
    fn settle(self) -> Items<T>;
}

impl<T: Comparable, U: Fits<T::Expected>> SettleAlike<T> for Pushed<T, U> {
    fn settle(self) -> Items<T> {
        Items(self.0.take(), PhantomData)
    }
}

/// The new item is of another type.
pub trait SettleMixed {
    /// The items have no one type.
    fn settle(&self) -> MixedItems;
}

impl<T: Comparable, U: Comparable> SettleMixed for Pushed<T, U> {
    fn settle(&self) -> MixedItems {
        MixedItems(self.0.take())
    }
}

/// One of the types is a parameter of a generic function, so the two cannot be compared.
pub trait SettleUnknown {
    /// The engine is left to check the items.
    fn settle(&mut self) -> Items<Value>;
}

impl<T, U> SettleUnknown for Pushed<T, U> {
    fn settle(&mut self) -> Items<Value> {
        Items(self.0.take(), PhantomData)
    }
}
