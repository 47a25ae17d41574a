//! Rust's own values as inputs.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::marker::PhantomData;

use crate::input::{Fits, Input, Leaf, Map, for_tuples};
use crate::patch::Part;
use crate::value::{Fields, Node, Value};

macro_rules! scalars {
    ($($rust:ty: $kind:ty => $node:ident,)*) => {$(
        impl Leaf for $rust {
            type Kind = $kind;
            type State = ();

            fn into_value(self) -> Value {
                Node::$node(self.into()).into()
            }
        }
    )*};
}

// With a second integer type, a literal would be inferred as `i32`, and a large one refused.
scalars! {
    &str: String => String,
    String: String => String,
    Cow<'_, str>: String => String,
    i64: f64 => Integer,
    f64: f64 => Number,
    bool: bool => Bool,
}

impl Input for Value {
    type Type = Value;

    fn into_input(self) -> Value {
        self
    }
}

impl Input for &Value {
    type Type = Value;

    fn into_input(self) -> Value {
        self.clone()
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $rust:ty $(=> $copy:ident)?,)*) => {$(
        impl<$($generics)*> Input for $rust {
            type Type = Vec<V::Type>;

            fn into_input(self) -> Value {
                Node::List(self.into_iter()$(.$copy())?.map(V::into_input).collect()).into()
            }
        }
    )*};
}

lists! {
    [V: Input, const N: usize] [V; N],
    [V: Input] Vec<V>,
    [V: Input] BTreeSet<V>,
    [V: Input + Clone, const N: usize] &[V; N] => cloned,
    [V: Input + Clone] &[V] => cloned,
    [V: Input + Clone] &Vec<V> => cloned,
    [V: Input + Clone] &BTreeSet<V> => cloned,
}

macro_rules! maps {
    ($([$($generics:tt)*] $rust:ty $(=> $copy:ident)?,)*) => {$(
        impl<K: AsRef<str>, $($generics)*> Input for $rust {
            type Type = Map<V::Type>;

            fn into_input(self) -> Value {
                let entries = self.into_iter().map(|(key, value)| (key.as_ref().to_owned(), V::into_input(value$(.$copy())?)));
                Node::Map(entries.collect()).into()
            }
        }

        impl<K: AsRef<str>, $($generics)*> Part for $rust {
            type Whole = Map<V::Type>;

            fn into_part(self) -> Value {
                self.into_input()
            }
        }
    )*};
}

maps! {
    [V: Input, const N: usize] [(K, V); N],
    [V: Input] Vec<(K, V)>,
    [V: Input] BTreeMap<K, V>,
    [V: Input, S] HashMap<K, V, S>,
    [V: Input + Clone] &BTreeMap<K, V> => clone,
    [V: Input + Clone, S] &HashMap<K, V, S> => clone,
}

/// A value of Terraform's `tuple` type: `Tuple(("a", 1))`. A bare pair would be taken for an entry of a map.
#[derive(Debug, Clone)]
pub struct Tuple<T>(pub T);

macro_rules! tuples {
    ($($item:ident $slot:ident $name:ident,)*) => {
        impl<$($item: Input),*> Input for Tuple<($($item,)*)> {
            type Type = ($($item::Type,)*);

            fn into_input(self) -> Value {
                let ($($name,)*) = self.0;
                Node::List(vec![$($name.into_input()),*]).into()
            }
        }
    };
}
for_tuples!(tuples);

/// The type of the items of an empty [`list!`](crate::list) or [`map!`](crate::map). Each item adds its type to it.
pub enum End {}

impl<T> Fits<T> for End {}

/// The types of the items so far, and of one more.
pub struct And<A, B>(PhantomData<(A, B)>);

impl<T, A: Fits<T>, B: Fits<T>> Fits<T> for And<A, B> {}

/// What [`list!`](crate::list) makes.
pub struct Items<T>(Vec<Value>, PhantomData<fn() -> T>);

/// What [`map!`](crate::map) makes.
pub struct Entries<T>(Fields, PhantomData<fn() -> T>);

impl Items<End> {
    /// No items.
    pub const EMPTY: Self = Self(Vec::new(), PhantomData);
}

impl Entries<End> {
    /// No entries.
    pub const EMPTY: Self = Self(Fields::new(), PhantomData);
}

impl<T> Items<T> {
    /// Adds an item.
    pub fn and<V: Input>(mut self, item: V) -> Items<And<T, V::Type>> {
        self.0.push(item.into_input());
        Items(self.0, PhantomData)
    }
}

impl<T> Entries<T> {
    /// Adds an entry.
    pub fn and<V: Input>(mut self, key: impl AsRef<str>, value: V) -> Entries<And<T, V::Type>> {
        self.0.insert(key.as_ref().to_owned(), value.into_input());
        Entries(self.0, PhantomData)
    }
}

impl<T> Clone for Items<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> Clone for Entries<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> Input for Items<T> {
    type Type = Vec<T>;

    fn into_input(self) -> Value {
        Node::List(self.0).into()
    }
}

impl<T> Input for Entries<T> {
    type Type = Map<T>;

    fn into_input(self) -> Value {
        Node::Map(self.0).into()
    }
}

/// A list whose items differ in Rust type, such as literals and references: `list!["a", bucket.name()]`.
#[macro_export]
macro_rules! list {
    ($($item:expr),* $(,)?) => { $crate::rt::Items::EMPTY$(.and($item))* };
}

/// A map whose values differ in Rust type: `map! { "team" => "data", "bucket" => bucket.name() }`.
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => { $crate::rt::Entries::EMPTY$(.and($key, $value))* };
}
