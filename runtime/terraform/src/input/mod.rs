//! Which Rust values a setter takes.
//!
//! Every [`Input`] has a Terraform type, whether it is a literal or a reference, and every setter names the type that
//! it expects. [`types`] says which of the former fit which of the latter.

pub(crate) mod items;
pub(crate) mod json;
pub(crate) mod literal;
pub(crate) mod number;
pub(crate) mod types;

use crate::value::Value;
use types::Fits;

/// A literal, a reference or finished arguments, or a list or map of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written to a configuration",
    label = "not a literal, a reference or finished arguments",
    note = "arguments in a list need all their required properties",
    note = "for a type of your own, derive `Serialize` and add `terraform::serde_type!(TheType);`"
)]
pub trait Input {
    /// The type that a reference to this value would have.
    type Type;

    /// Forgets the type.
    fn into_input(self) -> Value;
}

/// What a required setter takes: a `T`, a reference to one, or any mix of the two.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the value of a required `{T}`",
    note = "only an optional property takes an `Option`"
)]
pub trait IntoInput<T>: IntoOptional<T> + Input<Type: Fits<T>> {}

/// What an optional setter takes: whatever a required one does, or an `Option` of it. `None` leaves the key out.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the value of a `{T}`",
    note = "arguments in a list need all their required properties",
    note = "for a type of your own, derive `Serialize` and add `terraform::serde_type!(TheType);`"
)]
pub trait IntoOptional<T>: IntoValue {}

/// An input or an `Option` of one. It has no type parameter, so that a setter's body is cheap to compile.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written to a configuration",
    note = "for a type of your own, derive `Serialize` and add `terraform::serde_type!(TheType);`"
)]
pub trait IntoValue {
    /// Forgets the type.
    fn into_optional(self) -> Option<Value>;
}

impl<V: Input> IntoValue for V {
    fn into_optional(self) -> Option<Value> {
        Some(self.into_input())
    }
}

impl<V: Input> IntoValue for Option<V> {
    fn into_optional(self) -> Option<Value> {
        self.map(V::into_input)
    }
}

impl<V: Input + Clone> IntoValue for &Option<V> {
    fn into_optional(self) -> Option<Value> {
        self.clone().into_optional()
    }
}

impl<T, V: Input<Type: Fits<T>>> IntoInput<T> for V {}
impl<T, V: Input<Type: Fits<T>>> IntoOptional<T> for V {}
impl<T, V: Input<Type: Fits<T>>> IntoOptional<T> for Option<V> {}
impl<T, V: Input<Type: Fits<T>> + Clone> IntoOptional<T> for &Option<V> {}

/// A value that is no list or map: a string, number or bool, typed arguments, a resource or a serde type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written to a configuration",
    label = "not a literal, a reference or arguments",
    note = "for a type of your own, derive `Serialize` and add `terraform::serde_type!(TheType);`"
)]
pub trait SingleValue {
    /// Its Terraform type.
    type Type;
    /// Which required properties have been set.
    type State;

    /// Forgets the type.
    fn into_value(self) -> Value;
}

impl<V: SingleValue<State: Complete>> Input for V {
    type Type = V::Type;

    fn into_input(self) -> Value {
        self.into_value()
    }
}

impl<V: SingleValue + Clone> SingleValue for &V {
    type Type = V::Type;
    type State = V::State;

    fn into_value(self) -> Value {
        self.clone().into_value()
    }
}

/// The state of a required property that has been set.
#[derive(Clone)]
pub struct Set;

/// The state of arguments in which every required property has been set.
#[diagnostic::on_unimplemented(message = "required property `{Self}` is not set", label = "call its setter first")]
pub trait Complete {}

impl Complete for Set {}
impl Complete for () {}

/// Calls `$apply!` for each size of tuple, with two type names and a variable name for each item.
macro_rules! for_tuples {
    ($apply:ident) => {
        for_tuples!($apply [] A0 B0 a0, A1 B1 a1, A2 B2 a2, A3 B3 a3, A4 B4 a4, A5 B5 a5, A6 B6 a6, A7 B7 a7,
            A8 B8 a8, A9 B9 a9, A10 B10 a10, A11 B11 a11,);
    };
    ($apply:ident [$($done:tt)*]) => {};
    ($apply:ident [$($done:tt)*] $first:ident $second:ident $name:ident, $($rest:tt)*) => {
        $apply!($($done)* $first $second $name,);
        for_tuples!($apply [$($done)* $first $second $name,] $($rest)*);
    };
}
pub(crate) use for_tuples;

macro_rules! tuples {
    ($($item:ident $other:ident $name:ident,)*) => {
        impl<$($item: Complete),*> Complete for ($($item,)*) {}
    };
}
for_tuples!(tuples);
