//! JSON documents as inputs, with outputs inside.

use std::fmt;

use serde_core::Serialize;

use super::collections::item;
use super::input::{Fits, IntoValue, Plain, Present};
use super::serde::{BuiltIn, Prefer, Serde, SerdeEnabled, serialized};
use super::shape::Shaped;
use crate::{IntoInput, Map, Output, Value};

/// A JSON document that may hold outputs. [`json!`](crate::json) makes one.
#[derive(Clone)]
#[must_use]
pub struct Json(#[doc(hidden)] pub Value);

impl Json {
    /// The document as text, for an input that takes a string. It is what [`to_json`](crate::to_json) gives.
    pub fn to_string(&self) -> Output<String> {
        crate::to_json(self)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The type of an input that takes a JSON document as it is.
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` does not take a JSON value",
    note = "for the JSON as text, write `pulumi::to_json(value)`"
)]
pub trait TakesJson {}

impl TakesJson for Value {}
impl<T> TakesJson for Vec<T> {}
impl<T> TakesJson for Map<T> {}
impl<S: TakesJson> TakesJson for Plain<S> {}
#[diagnostic::do_not_recommend]
impl<T: Shaped> TakesJson for T {}

impl<T: TakesJson> Fits<T> for Json {}
impl<T> Present<T> for Json {}

macro_rules! documents {
    ($($type:ty => $convert:expr;)*) => {$(
        impl IntoValue for $type {
            type Form = Json;

            fn into_value(self) -> Value {
                $convert(self)
            }
        }
    )*};
}

documents! {
    Json => |json: Json| json.0;
    &Json => |json: &Json| json.0.clone();
    serde_json::Value => Value::from;
    &serde_json::Value => |json: &serde_json::Value| json.clone().into();
}

/// An expression within [`json!`](crate::json), which is only borrowed. `Via` is explained at [`Prefer`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as JSON",
    note = "for a type of your own, derive `serde::Serialize`"
)]
pub trait JsonPart<Via> {
    #[doc(hidden)]
    fn convert(part: &Self) -> Value;
}

#[diagnostic::do_not_recommend]
impl<T: IntoInput<Value> + Clone> JsonPart<BuiltIn> for T {
    fn convert(part: &Self) -> Value {
        item(part.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + SerdeEnabled> JsonPart<Serde> for T {
    fn convert(part: &Self) -> Value {
        serialized(part)
    }
}

/// The wire form of an expression within [`json!`](crate::json).
pub fn json_part<V: JsonPart<Via> + Prefer<Via>, Via>(part: &V) -> Value {
    V::convert(part)
}

/// Like `serde_json::json!`, for values that may be outputs.
///
/// The document fits an input that takes any value, an object, a map or a list. For one that takes a string, such as a policy,
/// call `to_string()`.
///
/// ```
/// # let arn = pulumi::output("arn:aws:s3:::logs");
/// let policy = pulumi::json!({
///     "Version": "2012-10-17",
///     "Statement": [{ "Effect": "Allow", "Action": "s3:GetObject", "Resource": [arn, pulumi::format!("{arn}/*")] }],
/// });
/// let text: pulumi::Output<String> = policy.to_string();
/// ```
#[macro_export]
macro_rules! json {
    ($($json:tt)+) => { $crate::Json($crate::__json!($($json)+)) };
}

/// Makes the `Value` of [`json!`]. `@list` and `@map` take the next item off the rest, and put it among those done.
#[doc(hidden)]
#[macro_export]
macro_rules! __json {
    (@list [$($done:expr,)*]) => { $crate::Value::List(::std::vec![$($done),*]) };
    (@list [$($done:expr,)*] $item:tt $(, $($rest:tt)*)?) => {
        $crate::__json!(@list [$($done,)* $crate::__json!($item),] $($($rest)*)?)
    };
    (@list [$($done:expr,)*] $item:expr $(, $($rest:tt)*)?) => {
        $crate::__json!(@list [$($done,)* $crate::__json!($item),] $($($rest)*)?)
    };

    (@map [$($done:expr,)*] ()) => { $crate::Value::Map($crate::Map::from([$($done),*])) };
    (@map [$($done:expr,)*] ($($key:tt)*) $last:tt : $value:tt $(, $($rest:tt)*)?) => {
        $crate::__json!(@map [$($done,)* (($($key)* $last).into(), $crate::__json!($value)),] () $($($rest)*)?)
    };
    (@map [$($done:expr,)*] ($($key:tt)*) $last:tt : $value:expr $(, $($rest:tt)*)?) => {
        $crate::__json!(@map [$($done,)* (($($key)* $last).into(), $crate::__json!($value)),] () $($($rest)*)?)
    };
    (@map [$($done:expr,)*] ($($key:tt)*) $next:tt $($rest:tt)*) => {
        $crate::__json!(@map [$($done,)*] ($($key)* $next) $($rest)*)
    };

    (null) => { $crate::Value::Null };
    // Items of one token each need no recursion, so that a long list stays within the compiler's limit.
    ([$($item:tt),* $(,)?]) => { $crate::Value::List(::std::vec![$($crate::__json!($item)),*]) };
    ([$($items:tt)*]) => { $crate::__json!(@list [] $($items)*) };
    ({$($entries:tt)*}) => { $crate::__json!(@map [] () $($entries)*) };
    ($value:expr) => { $crate::rt::json_part(&$value) };
}
