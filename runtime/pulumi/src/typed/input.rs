//! Which Rust values fit which inputs.
//!
//! An input is described by a *slot* type, such as `String` or `Vec<RuleArgs>`. Conversion never depends on the slot,
//! so it lives in one trait without parameters, and the traits that take a slot only say yes or no.

use crate::output::Role;
use crate::{Archive, Asset, Map, Output, Value};

/// A Rust value that has a wire form.
pub trait IntoValue {
    /// What it means for an output of this type to be absent in a place that needs a value.
    #[doc(hidden)]
    const NULL_IS_A_VALUE: bool = false;

    /// The wire form.
    fn into_value(self) -> Value;
}

/// What an optional input of type `T` takes: whatever a [required one](IntoInput) does, or an `Option` of that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit an input of type `{T}`",
    note = "in a type such as `Args<(Set, name)>`, each name other than `Set` is a required property that is not set"
)]
pub trait IntoOptional<T>: IntoValue {}

/// What an input of type `T` takes: a plain value or an output, or a collection of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit a required input of type `{T}`",
    note = "in a type such as `Args<(Set, name)>`, each name other than `Set` is a required property that is not set"
)]
pub trait IntoInput<T>: IntoOptional<T> {}

/// A value that is neither a collection nor an output.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as an input here",
    note = "an integer input takes `i64`, a number `i64` or `f64`, and a required input takes no `Option`"
)]
pub trait Leaf {
    /// The slot that the value belongs in.
    type Kind;

    /// The wire form.
    fn into_value(self) -> Value;
}

/// A slot that takes leaves of kind `K`.
#[diagnostic::on_unimplemented(message = "an input of type `{Self}` does not take `{K}`")]
pub trait Accepts<K> {}

/// A slot that takes outputs, as all do but [`Plain`].
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` takes no output",
    note = "the provider needs a plain value here: make the resource inside `Output::apply`"
)]
pub trait Eventual {}

/// The slot of an input that takes what `T` takes, but no output.
pub struct Plain<T>(std::marker::PhantomData<T>);

impl<T: Leaf> Accepts<T> for T {}
impl Accepts<i64> for f64 {}
impl Accepts<Archive> for Asset {}
impl<K> Accepts<K> for Value {}
impl<K, T: Accepts<K>> Accepts<K> for Plain<T> {}

impl<T: Leaf> Eventual for T {}
impl Eventual for Value {}
impl<T> Eventual for Vec<T> {}
impl<T> Eventual for Map<T> {}

macro_rules! leaves {
    ($($type:ty => $kind:ty, $convert:expr;)*) => {$(
        impl Leaf for $type {
            type Kind = $kind;

            fn into_value(self) -> Value {
                $convert(self)
            }
        }
    )*};
}

// `i64` is the only integer, so that a literal is inferred as one.
leaves! {
    String => String, Value::String;
    &str => String, |text: &str| Value::String(text.to_owned());
    std::borrow::Cow<'_, str> => String, |text: Self| Value::String(text.into_owned());
    i64 => i64, |number: i64| Value::integer(number.into());
    f64 => f64, Value::Number;
    bool => bool, Value::Bool;
    Asset => Asset, Value::from;
    Archive => Archive, Value::Archive;
}

impl<V: Leaf + Clone> Leaf for &V {
    type Kind = V::Kind;

    fn into_value(self) -> Value {
        Leaf::into_value(V::clone(self))
    }
}

impl<V: Leaf> Leaf for Box<V> {
    type Kind = V::Kind;

    fn into_value(self) -> Value {
        Leaf::into_value(*self)
    }
}

impl<V: Leaf> IntoValue for V {
    fn into_value(self) -> Value {
        Leaf::into_value(self)
    }
}
impl<V: Leaf, T: Accepts<V::Kind>> IntoOptional<T> for V {}
impl<V: Leaf, T: Accepts<V::Kind>> IntoInput<T> for V {}

/// Lets a type stand in a slot, required or not.
macro_rules! fits {
    ([$($bounds:tt)*] $type:ty => $slot:ty) => {
        impl<$($bounds)*> $crate::IntoOptional<$slot> for $type {}
        impl<$($bounds)*> $crate::IntoInput<$slot> for $type {}
    };
}
pub(crate) use fits;

macro_rules! dynamic {
    ($($type:ty => $convert:expr;)*) => {$(
        impl IntoValue for $type {
            const NULL_IS_A_VALUE: bool = true;

            fn into_value(self) -> Value {
                $convert(self)
            }
        }
        fits!([T] $type => T);
    )*};
}

dynamic! {
    Value => std::convert::identity;
    &Value => Value::clone;
    serde_json::Value => Value::from;
}

impl<V: IntoValue> IntoValue for Option<V> {
    const NULL_IS_A_VALUE: bool = V::NULL_IS_A_VALUE;

    fn into_value(self) -> Value {
        self.map_or(Value::Null, V::into_value)
    }
}
impl<T, V: IntoOptional<T>> IntoOptional<T> for Option<V> {}
impl<V: IntoOptional<Value>> IntoInput<Value> for Option<V> {}

impl<V: IntoValue + Clone> IntoValue for &Option<V> {
    fn into_value(self) -> Value {
        self.clone().into_value()
    }
}
impl<T, V: IntoOptional<T> + Clone> IntoOptional<T> for &Option<V> {}
impl<V: IntoOptional<Value> + Clone> IntoInput<Value> for &Option<V> {}

impl<U: IntoValue> IntoValue for Output<U> {
    fn into_value(self) -> Value {
        (&self).into_value()
    }
}

impl<U: IntoValue> IntoValue for &Output<U> {
    fn into_value(self) -> Value {
        Value::Output(self.with_role(if U::NULL_IS_A_VALUE { Role::Nullable } else { Role::Free }))
    }
}
fits!([T: Eventual, U: IntoOptional<T>] Output<U> => T);
fits!([T: Eventual, U: IntoOptional<T>] &Output<U> => T);

/// Other integers are no leaves, but they can be formatted, and outputs of them (a length, say) fit numeric inputs.
macro_rules! integers {
    ($($type:ty),*) => {$(
        impl IntoValue for $type {
            fn into_value(self) -> Value {
                Value::integer(self as i128)
            }
        }
        fits!([] Output<$type> => i64);
        fits!([] Output<$type> => Value);
    )*};
}
integers!(i32, u16, u32, u64, usize);
