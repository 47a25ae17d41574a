//! Typed references to what only the engine will know.

pub(crate) mod collection;
pub(crate) mod operators;
pub(crate) mod projection;
pub(crate) mod text;

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::OnceLock;

use crate::input::{Input, IntoInput, for_tuples};
use crate::value::{Container, Node, Value};

/// An expression whose value will be a `T`: an attribute of a resource, a variable, or something made from those.
///
/// Any setter that takes a `T` takes this too. A reference to an object has a method for each of its properties:
/// `cert.subject().common_name()`.
///
/// It has no `Display`, since text made by `std::format!` is a literal: use [`format!`](crate::format).
pub struct Ref<T> {
    value: Value,
    /// The methods of an object, made when first asked for, since `Deref` has to return a borrow.
    fields: OnceLock<Box<dyn Any + Send + Sync>>,
    marker: PhantomData<fn() -> T>,
}

// The methods here hide properties of the same name, so they are few, and the generator knows their names.
impl<T> Ref<T> {
    /// A literal, or a mix of literals and references, as a reference.
    pub fn new(value: impl IntoInput<T>) -> Self {
        Self::of(value.into_input())
    }

    pub(crate) fn of(value: impl Into<Value>) -> Self {
        Self { value: value.into(), fields: OnceLock::new(), marker: PhantomData }
    }

    /// The same expression under another type. Only the engine checks that it is right.
    pub fn cast<U>(&self) -> Ref<U> {
        Ref::of(self.value.clone())
    }

    /// Whether the value is null.
    pub fn is_null(&self) -> Ref<bool> {
        Ref::of(self.value.clone().equals_null())
    }
}

impl<T> Ref<Option<T>> {
    /// The value, taken to be there. Where it is null after all, the engine fails as it would for any null.
    pub fn unwrap(&self) -> Ref<T> {
        self.cast()
    }

    /// The value, or `fallback` if it is null.
    pub fn unwrap_or(&self, fallback: impl Input<Type = T>) -> Ref<T> {
        operators::either(self.is_null(), fallback.into_input(), self.value.clone())
    }
}

macro_rules! tuples {
    ($($item:ident $slot:ident $name:ident,)*) => {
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
        self.cast()
    }
}

/// Shows the expression as Terraform interpolates it: `${random_pet.name.id}`.
impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${{{:?}}}", self.value)
    }
}

impl<T> Input for Ref<T> {
    type Type = T;

    fn into_input(self) -> Value {
        self.value
    }
}

impl<T> Input for &Ref<T> {
    type Type = T;

    fn into_input(self) -> Value {
        self.value.clone()
    }
}
