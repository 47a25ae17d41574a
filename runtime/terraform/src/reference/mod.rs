//! Typed references to what only the engine will know.

pub(crate) mod collection;
pub(crate) mod entries;
pub(crate) mod operators;
pub(crate) mod projection;
pub(crate) mod stray;
pub(crate) mod text;

use std::fmt;
use std::marker::PhantomData;

use crate::input::types::{Comparable, Fits};
use crate::input::{Input, IntoInput, for_tuples};
use crate::value::{Container, Node, Value};

/// An expression whose value will be a `T`: an attribute of a resource, a variable, or something made from those.
///
/// Any setter that takes a `T` takes this too. A reference to an object has a method for each of its properties:
/// `cert.subject().common_name()`.
///
/// It is `Copy`, so the expression stays in memory until the program ends. To put one in a string, use
/// [`terraform::format!`](crate::format): text made by `std::format!` would be a literal, and makes the stack fail.
pub struct Ref<T> {
    value: &'static Value,
    marker: PhantomData<fn() -> T>,
}

// The methods here hide properties of the same name, so they are few, and the generator knows their names.
impl<T> Ref<T> {
    /// A literal, or a mix of literals and references, as a reference.
    pub fn new(value: impl IntoInput<T>) -> Self {
        Self::of(value.into_input())
    }

    pub(crate) fn of(value: impl Into<Value>) -> Self {
        Self { value: value.into().leak(), marker: PhantomData }
    }

    pub(crate) fn to_value(self) -> Value {
        self.value.clone()
    }

    /// The same expression under another type. Only the engine checks that it is right.
    pub fn cast<U>(&self) -> Ref<U> {
        Ref { value: self.value, marker: PhantomData }
    }

    /// Whether the value is null.
    pub fn is_null(&self) -> Ref<bool> {
        Ref::of(self.value.clone().equals_null())
    }
}

impl<T> Ref<Option<T>> {
    /// The value, taken to be there. Where it is null after all, the engine fails as it would for any null.
    pub fn unwrap(&self) -> Ref<T> {
        match self.value.node() {
            Node::Only(blocks, Container::List) => {
                Ref::of(Node::Index(blocks.clone(), projection::FIRST_BLOCK.clone(), Container::List))
            }
            _ => self.cast(),
        }
    }

    /// The value, or `fallback` if it is null.
    pub fn unwrap_or(&self, fallback: impl Input<Type: Fits<T::Expected>>) -> Ref<T>
    where
        T: Comparable,
    {
        operators::either(self.is_null(), fallback.into_input(), self.value.clone())
    }
}

macro_rules! tuples {
    ($($item:ident $other:ident $name:ident,)*) => {
        impl<$($item),*> Ref<($($item,)*)> {
            /// A reference to each item.
            pub fn split(&self) -> ($(Ref<$item>,)*) {
                let mut index = -1_i64;
                let mut next = || {
                    index += 1;
                    Node::Index(self.value.clone(), index.into_input(), Container::List)
                };
                ($(Ref::<$item>::of(next()),)*)
            }
        }
    };
}
for_tuples!(tuples);

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

/// Shows the expression for a person, as `CratewrightRef(random_pet.name.id)`. A stack that holds this text is refused.
impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T> Input for Ref<T> {
    type Type = T;

    fn into_input(self) -> Value {
        self.value.clone()
    }
}

impl<T> Input for &Ref<T> {
    type Type = T;

    fn into_input(self) -> Value {
        self.value.clone()
    }
}
