//! Which Rust values a setter takes.
//!
//! Every [`Input`] has a Terraform type, whether it is a literal or a reference, and a setter names a slot. The type
//! alone decides whether the input [`Fits`] the slot.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::reference::projection::Object;
use crate::value::Value;

/// Terraform's `map`.
pub type Map<T> = BTreeMap<String, T>;

/// Terraform's `set`, as the type of a reference or a variable. Setters take any list for a set.
pub struct SetOf<T>(PhantomData<T>);

/// A literal, a reference or finished arguments, or a list or map of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written to a configuration",
    note = "numbers are `i64` or `f64`; a list or map of mixed literals and references needs `list![..]` or `map! {{..}}`"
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
    note = "numbers are `i64` or `f64`, and only an optional property takes an `Option`"
)]
pub trait IntoInput<T>: IntoOptional<T> + Input<Type: Fits<T>> {}

/// What an optional setter takes: whatever a required one does, or an `Option` of it. `None` leaves the key out.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the value of a `{T}`",
    note = "numbers are `i64` or `f64`"
)]
pub trait IntoOptional<T>: IntoValue {}

/// An input or an `Option` of one. It has no type parameter, so that a setter's body is cheap to compile.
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

impl<T, V: Input<Type: Fits<T>>> IntoInput<T> for V {}
impl<T, V: Input<Type: Fits<T>>> IntoOptional<T> for V {}
impl<T, V: Input<Type: Fits<T>>> IntoOptional<T> for Option<V> {}

/// A value that is no collection: a scalar, typed arguments or a resource.
pub trait Leaf {
    /// Its Terraform type.
    type Kind;
    /// Which required properties have been set.
    type State;

    /// Forgets the type.
    fn into_value(self) -> Value;
}

impl<V: Leaf<State: Complete>> Input for V {
    type Type = V::Kind;

    fn into_input(self) -> Value {
        self.into_value()
    }
}

impl<V: Leaf + Clone> Leaf for &V {
    type Kind = V::Kind;
    type State = V::State;

    fn into_value(self) -> Value {
        self.clone().into_value()
    }
}

/// The type of a whole resource or of its arguments, which only a slot of any type takes.
pub enum Opaque {}

/// A slot that takes a leaf of kind `K`.
#[diagnostic::on_unimplemented(message = "expected `{Self}`, or a reference to one, but found `{K}`")]
pub trait Accepts<K> {}

impl<T: Leaf> Accepts<T::Kind> for T {}
impl<K> Accepts<K> for Value {}

/// A slot that takes a list.
#[diagnostic::on_unimplemented(message = "expected `{Self}`, or a reference to one, but found a list")]
pub trait ListSlot {
    /// The slot of each item.
    type Item;
}

impl<T> ListSlot for Vec<T> {
    type Item = T;
}

impl<T> ListSlot for SetOf<T> {
    type Item = T;
}

impl ListSlot for Value {
    type Item = Value;
}

/// A slot that takes a map.
#[diagnostic::on_unimplemented(message = "expected `{Self}`, or a reference to one, but found a map")]
pub trait MapSlot {
    /// The slot of each value.
    type Item;
}

impl<T> MapSlot for Map<T> {
    type Item = T;
}

impl MapSlot for Value {
    type Item = Value;
}

/// A Terraform type whose values the slot `T` takes.
#[diagnostic::on_unimplemented(message = "expected `{T}`, or a reference to one, but found `{Self}`")]
pub trait Fits<T> {}

impl<T: Accepts<String>> Fits<T> for String {}
impl<T: Accepts<f64>> Fits<T> for f64 {}
impl<T: Accepts<bool>> Fits<T> for bool {}
impl Fits<Value> for Opaque {}
impl<T> Fits<T> for Value {}
impl<T: Accepts<O>, O: Object> Fits<T> for O {}
impl<T, U: Fits<T>> Fits<T> for Option<U> {}
impl<T: ListSlot, U: Fits<T::Item>> Fits<T> for Vec<U> {}
impl<T: ListSlot, U: Fits<T::Item>> Fits<T> for SetOf<U> {}
impl<T: MapSlot, U: Fits<T::Item>> Fits<T> for Map<U> {}

/// The state of a required property that has been set.
#[derive(Clone)]
pub struct Set;

/// The state of arguments in which every required property has been set.
#[diagnostic::on_unimplemented(message = "required property `{Self}` is not set", label = "call its setter first")]
pub trait Complete {}

impl Complete for Set {}
impl Complete for () {}

/// Calls `$apply!` for each size of tuple, with three names for each item.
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

macro_rules! tuple_types {
    ($($item:ident $slot:ident $name:ident,)*) => {
        impl<$($item: Complete),*> Complete for ($($item,)*) {}
        impl<$($slot, $item: Fits<$slot>),*> Fits<($($slot,)*)> for ($($item,)*) {}
        impl<$($item),*> Fits<Value> for ($($item,)*) {}
    };
}
for_tuples!(tuple_types);
