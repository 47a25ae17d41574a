//! Which Rust values fit which inputs.
//!
//! An input is described by its *input type*, such as `String` or `Vec<RuleArgs>`. Conversion never depends on that
//! type, so it lives in one trait without parameters, and the traits that take an input type only say yes or no.

use std::path::{Path, PathBuf};

use crate::output::Role;
use crate::{Archive, Asset, Error, Map, Output, Value};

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
    note = "for a resource's name or id, call its getter, such as `.name()` or `.id()`",
    note = "for JSON as text, write `pulumi::to_json(value)`",
    note = "for a serde type of your own, write `pulumi::data!(TheType);` beside it",
    note = "a list takes `[item]`, an object takes one value, and a closure goes to the setter `with_x` or `add_x`",
    note = "a required input takes no `Option`, and a `Plain` one takes no output",
    note = "in a type such as `Args<(Set, name)>`, each name other than `Set` is a required property that is not set"
)]
pub trait IntoOptional<T>: IntoValue {}

/// What an input of type `T` takes: a plain value or an output, or a collection of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit a required input of type `{T}`",
    note = "for a resource's name or id, call its getter, such as `.name()` or `.id()`",
    note = "for JSON as text, write `pulumi::to_json(value)`",
    note = "for a serde type of your own, write `pulumi::data!(TheType);` beside it",
    note = "a list takes `[item]`, an object takes one value, and a closure goes to the setter `with_x` or `add_x`",
    note = "a required input takes no `Option`, and a `Plain` one takes no output",
    note = "in a type such as `Args<(Set, name)>`, each name other than `Set` is a required property that is not set"
)]
pub trait IntoInput<T>: IntoOptional<T> {}

/// A value that is neither a collection nor an output.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as an input here",
    note = "a required input takes no `Option`, and a closure goes to the setter `with_x` or `add_x`",
    note = "for a serde type of your own, write `pulumi::data!(TheType);` beside it"
)]
pub trait SingleValue {
    /// The input type that the value belongs in.
    type Kind;

    /// The wire form.
    fn into_value(self) -> Value;
}

/// An input type that takes single values of kind `K`.
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` does not take `{K}`",
    note = "for a resource's name or id, call its getter, such as `.name()` or `.id()`",
    note = "for a list of one, write `[item]`; for a file, `Asset::file(path)` or `Archive::file(path)`"
)]
pub trait Accepts<K> {}

/// An input type that takes outputs, as all do but [`Plain`].
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` takes no output",
    note = "to give the provider the plain value that it needs here, make the resource inside `Output::apply`"
)]
pub trait Eventual {}

/// The type of an input that takes what `T` takes, but no output.
pub struct Plain<T>(std::marker::PhantomData<T>);

impl<T: SingleValue> Accepts<T> for T {}
// With only one implementation, the compiler would report a wrong number as a mismatch of associated types.
impl<T: SingleValue> Accepts<std::convert::Infallible> for T {}
impl Accepts<i64> for f64 {}
impl Accepts<Archive> for Asset {}
impl<K> Accepts<K> for Value {}
impl<K, T: Accepts<K>> Accepts<K> for Plain<T> {}

impl<T: SingleValue> Eventual for T {}
impl Eventual for Value {}
impl<T> Eventual for Vec<T> {}
impl<T> Eventual for Map<T> {}

macro_rules! single_values {
    ($($type:ty => $kind:ty, $convert:expr;)*) => {$(
        impl SingleValue for $type {
            type Kind = $kind;

            fn into_value(self) -> Value {
                $convert(self)
            }
        }
    )*};
}

single_values! {
    String => String, Value::String;
    &str => String, |text: &str| Value::String(text.to_owned());
    std::borrow::Cow<'_, str> => String, |text: Self| Value::String(text.into_owned());
    &Path => String, path_text;
    PathBuf => String, |path: PathBuf| path_text(&path);
    i64 => i64, |number: i64| Value::integer(number.into());
    f64 => f64, Value::Number;
    // Through its text, since `0.1_f32` widens to 0.10000000149.
    f32 => f64, |number: f32| Value::Number(number.to_string().parse().unwrap_or(f64::NAN));
    bool => bool, Value::Bool;
    Asset => Asset, Value::from;
    Archive => Archive, Value::Archive;
}

/// The other widths are taken wherever `i64` is. They are input types too, as in `Output<Option<u16>>::unwrap_or`.
macro_rules! integers {
    ($($type:ty),*) => {
        single_values! { $($type => i64, |number| Value::integer(i128::try_from(number).unwrap_or(i128::MAX));)* }
        $(impl Accepts<i64> for $type {})*
    };
}
integers!(i8, i16, i32, i128, isize, u8, u16, u32, u64, u128, usize);

fn path_text(path: &Path) -> Value {
    match path.to_str() {
        Some(text) => Value::String(text.to_owned()),
        None => Value::Output(Output::failed(Error::new("the path is not UTF-8"))),
    }
}

#[diagnostic::do_not_recommend]
impl<V: SingleValue + Clone> SingleValue for &V {
    type Kind = V::Kind;

    fn into_value(self) -> Value {
        SingleValue::into_value(V::clone(self))
    }
}

impl<V: SingleValue> SingleValue for Box<V> {
    type Kind = V::Kind;

    fn into_value(self) -> Value {
        SingleValue::into_value(*self)
    }
}

impl<V: SingleValue> IntoValue for V {
    fn into_value(self) -> Value {
        SingleValue::into_value(self)
    }
}
impl<V: SingleValue, T: Accepts<V::Kind>> IntoOptional<T> for V {}
impl<V: SingleValue, T: Accepts<V::Kind>> IntoInput<T> for V {}

/// Lets a type stand in an input, required or not.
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
