//! JSON and serde types as inputs.

use serde_core::{Serialize, Serializer, ser};
use serde_json::Value as Json;

use super::types::{Map, SetOf};
use super::{IntoValue, SingleValue};
use crate::gather;
use crate::reference::Ref;
use crate::value::{Node, Value};

/// JSON with references in it, in the syntax of `serde_json::json!`. `.to_string()` gives its text.
///
/// ```
/// # let stack = terraform::Stack::new();
/// # let arn = stack.variable("arn", terraform::Variable::<String>::new());
/// let policy = terraform::json!({
///     "Version": "2012-10-17",
///     "Statement": [{ "Effect": "Allow", "Resource": [arn, terraform::format!("{arn}/*")] }],
/// });
/// stack.output("policy", policy.to_string());
/// ```
///
/// A value is any input, or else anything with `Serialize`, and is not moved. A key is a Rust string: a literal, a
/// variable, or an expression in parentheses.
#[macro_export]
macro_rules! json {
    // An entry or item is either one token tree, which may be `null`, `[..]` or `{..}`, or an expression.
    (@object [$($done:expr,)*] $($key:tt : $value:tt),* $(,)?) => {
        $crate::rt::json_object(&[$($done,)* $($crate::rt::json_entry(&$key, $crate::json!($value)),)*])
    };
    (@object [$($done:expr,)*] $key:tt : $value:tt, $($rest:tt)*) => {
        $crate::json!(@object [$($done,)* $crate::rt::json_entry(&$key, $crate::json!($value)),] $($rest)*)
    };
    (@object [$($done:expr,)*] $key:tt : $value:expr $(, $($rest:tt)*)?) => {
        $crate::json!(@object [$($done,)* $crate::rt::json_entry(&$key, $crate::json!($value)),] $($($rest)*)?)
    };
    (@array [$($done:expr,)*] $($item:tt),* $(,)?) => {
        $crate::rt::json_array(&[$($crate::Value::new($done),)* $($crate::Value::new($crate::json!($item)),)*])
    };
    (@array [$($done:expr,)*] $item:tt, $($rest:tt)*) => {
        $crate::json!(@array [$($done,)* $crate::json!($item),] $($rest)*)
    };
    (@array [$($done:expr,)*] $item:expr $(, $($rest:tt)*)?) => {
        $crate::json!(@array [$($done,)* $crate::json!($item),] $($($rest)*)?)
    };
    (null) => { $crate::Ref::<$crate::Value>::new($crate::Value::null()) };
    ({ $($entries:tt)* }) => { $crate::json!(@object [] $($entries)*) };
    ([ $($items:tt)* ]) => { $crate::json!(@array [] $($items)*) };
    ($value:expr) => {{
        #[allow(unused_imports)]
        use $crate::rt::JsonFromSerde as _;
        $crate::rt::JsonPart(&$value).json()
    }};
}

/// Makes types of your own, which have `Serialize`, inputs: of outputs, locals, defaults, modules and `for_each`.
///
/// `serde_type!(Settings, Rule)` is for structs, and `serde_type!(Tier as String)` for what serializes as a string, such
/// as an enum, which then fits any setter of a string.
#[macro_export]
macro_rules! serde_type {
    ($($own:ty $(as $plain:ty)?),+ $(,)?) => { $($crate::serde_type!(@one $own $(as $plain)?);)+ };
    (@one $own:ty) => { $crate::serde_type!(@input $own, $own); };
    (@one $own:ty as $plain:ty) => {
        $crate::serde_type!(@input $own, $plain);
        impl $crate::rt::ToText for $own {}
        impl $crate::rt::Scalar for $own {
            type Plain = $plain;
            const KIND: $crate::rt::ScalarKind = <$plain as $crate::rt::Scalar>::KIND;
        }
    };
    (@input $own:ty, $terraform:ty) => {
        impl<T: $crate::rt::Takes<$terraform>> $crate::rt::Fits<T> for $own {}
        impl $crate::rt::Comparable for $own {
            type Expected = $terraform;
            type Flattened = Self;
        }
        impl $crate::rt::SingleValue for $own {
            type Type = $terraform;
            type State = ();
            fn into_value(self) -> $crate::Value {
                $crate::Value::serialize(&self)
            }
        }
    };
}

impl Value {
    /// The literal that `value` serializes to.
    pub fn serialize(value: &(impl Serialize + ?Sized)) -> Self {
        serde_json::to_value(value).map_or_else(|error| Node::Invalid(error.to_string()).into(), Json::into_value)
    }
}

/// Only a literal can be serialized.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::render::literal(self, |text| Ok(text)).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<T: Serialize> Serialize for SetOf<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl SingleValue for Json {
    type Type = Self;
    type State = ();

    fn into_value(self) -> Value {
        Value::from(match self {
            Self::Null => Node::Null,
            Self::Bool(value) => Node::Bool(value),
            Self::Number(number) => Node::Number(number),
            Self::String(text) => Node::String(text),
            Self::Array(items) => Node::List(items.into_iter().map(Self::into_value).collect()),
            Self::Object(entries) => {
                Node::Map(gather::fields(entries.into_iter().map(|(key, value)| (key, value.into_value()))))
            }
        })
    }
}

/// An entry of an object in [`json!`](crate::json).
pub fn json_entry(key: &(impl AsRef<str> + ?Sized), value: impl IntoValue) -> (String, Value) {
    (key.as_ref().to_owned(), Value::new(value))
}

/// An object in [`json!`](crate::json).
pub fn json_object(entries: &[(String, Value)]) -> Ref<Map<Value>> {
    Ref::of(Node::Map(gather::fields(entries.to_vec())))
}

/// An array in [`json!`](crate::json).
pub fn json_array(items: &[Value]) -> Ref<Vec<Value>> {
    Ref::of(Node::List(items.to_vec()))
}

/// A Rust expression in [`json!`](crate::json).
pub struct JsonPart<'a, V: ?Sized>(pub &'a V);

impl<V: IntoValue + Clone> JsonPart<'_, V> {
    /// The value of an input. The compiler prefers this to [`JsonFromSerde::json`].
    pub fn json(self) -> Ref<Json> {
        Ref::of(Value::new(self.0.clone()))
    }
}

/// The value of a Rust expression in [`json!`](crate::json) that is no input.
pub trait JsonFromSerde {
    /// What it serializes to.
    fn json(self) -> Ref<Json>;
}

impl<V: Serialize + ?Sized> JsonFromSerde for JsonPart<'_, V> {
    fn json(self) -> Ref<Json> {
        Ref::of(Value::serialize(self.0))
    }
}
