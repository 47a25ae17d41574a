//! The program's own serde types, as what closures read and return, and as exports.
//!
//! `String` and `Vec<&str>` are serde types too, and Rust lets no two impls cover one type. So each trait here has a
//! parameter, `Via`, that keeps the runtime's own conversion and serde's apart. The compiler infers it where only one
//! applies, and [`Prefer`] picks the runtime's where both do. No program names any of these.

use std::any::type_name;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use super::data::Fit;
use super::shape::short_name;
use crate::error::inference::DefaultsTo;
use crate::{Data, IntoInput, IntoOutput, Output, Result, Value};

/// The runtime converts the type itself.
pub enum BuiltIn {}

/// serde converts the type.
pub enum Serde {}

/// Makes `Via`, which says who converts a type, be [`BuiltIn`] unless an earlier bound has shown that only serde can.
pub trait Prefer<Via> {}

impl<T: DefaultsTo<BuiltIn, Via>, Via> Prefer<Via> for T {}

/// Whether this compiler applies [`DefaultsTo`]. If it does not, the literal is an `i32`.
const DEFAULTS_APPLY: bool = {
    const fn size<T: DefaultsTo<i64, T>>(_: &T) -> usize {
        size_of::<T>()
    }
    size(&0) == size_of::<i64>()
};

/// Switches serde's impls off under a compiler that ignores [`Prefer`], as the experimental `-Znext-solver` does. They
/// would make every `String` ambiguous there, and so no program at all would compile.
pub trait SerdeEnabled<const ENABLED: bool = DEFAULTS_APPLY> {}

impl<T> SerdeEnabled<true> for T {}

/// What a closure can read from an output: [`Data`], or any type with `Deserialize`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from an output",
    note = "for a type of your own, derive `serde::Deserialize`",
    note = "to read one together with a generated type, nest two calls of `map`"
)]
pub trait Readable<Via>: Sized {
    #[doc(hidden)]
    fn read(value: &Value) -> Result<Self>;

    /// Whether it has a placeholder for a required property that was absent.
    #[doc(hidden)]
    fn has_placeholder(&self) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<T: Data> Readable<BuiltIn> for T {
    fn read(value: &Value) -> Result<Self> {
        T::decode(value)
    }

    fn has_placeholder(&self) -> bool {
        self.fit() == Fit::Incomplete
    }
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + SerdeEnabled> Readable<Serde> for T {
    fn read(value: &Value) -> Result<Self> {
        deserialized(value)
    }
}

/// What an output can be made of: what is [`IntoOutput`], or any type with `Serialize`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot become an output",
    note = "for a type of your own, derive `serde::Serialize`",
    note = "to make one of arguments, use `Output::new`; of a tuple that holds outputs, `pulumi::all`"
)]
pub trait Storable<Via> {
    /// What the output holds.
    type Item;

    #[doc(hidden)]
    fn store(value: Self) -> Value;
}

#[diagnostic::do_not_recommend]
impl<T: IntoOutput> Storable<BuiltIn> for T {
    type Item = T::Item;

    fn store(value: Self) -> Value {
        value.into_output()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + SerdeEnabled> Storable<Serde> for T {
    type Item = T;

    fn store(value: Self) -> Value {
        serialized(&value)
    }
}

/// What can be exported or written as JSON: whatever an input takes, or any type with `Serialize`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be made into a Pulumi value",
    note = "for a type of your own, derive `serde::Serialize`",
    note = "in a type such as `Args<(Set, name)>`, each name other than `Set` is a required property that is not set"
)]
pub trait AnyValue<Via> {
    #[doc(hidden)]
    fn convert(value: Self) -> Value;
}

#[diagnostic::do_not_recommend]
impl<T: IntoInput<Value>> AnyValue<BuiltIn> for T {
    fn convert(value: Self) -> Value {
        value.into_value()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + SerdeEnabled> AnyValue<Serde> for T {
    fn convert(value: Self) -> Value {
        serialized(&value)
    }
}

/// The wire form of a serde type, or a failure that surfaces where it is used.
pub(super) fn serialized(value: &impl Serialize) -> Value {
    Value::serialize(value).unwrap_or_else(|error| Value::Output(Output::failed(error)))
}

/// Reads a serde type, and names it in an error.
pub(crate) fn deserialized<T: DeserializeOwned>(value: &Value) -> Result<T> {
    value.deserialize().map_err(|error| error.context(format_args!("reading `{}`", short_name(type_name::<T>()))))
}
