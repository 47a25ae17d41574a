//! The program's own serde types as [`Data`](crate::Data).

use std::any::type_name;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use super::shape::short_name;
use crate::{Output, Result, Value};

/// Lets outputs hold your own types, which implement serde's `Serialize` and `Deserialize`.
///
/// They can then be read and returned by closures, exported, given to an input that takes any value, and read from
/// configuration and stack references, alone or within a `Vec`, `Option`, `Map` or tuple. A type that is only
/// exported or given to inputs needs no `Deserialize`.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Endpoint {
///     host: String,
///     port: u16,
/// }
/// pulumi::data!(Endpoint);
///
/// let endpoint = pulumi::output("db.internal").map(|host| Endpoint { host, port: 5432 });
/// let port: pulumi::Output<u16> = endpoint.map(|endpoint| endpoint.port);
/// ```
// One implementation for all serde types would also cover `&str`, which has to become an `Output<String>`, and would
// rule out the one for a `Vec` of outputs. So each type is named.
#[macro_export]
macro_rules! data {
    ($($type:ty),+ $(,)?) => {$(
        impl $crate::Data for $type
        where
            for<'de> $type: $crate::rt::Deserialize<'de>,
        {
            fn decode(value: &$crate::Value) -> $crate::Result<Self> {
                $crate::rt::deserialized(value)
            }

            fn encode(&self) -> $crate::Value {
                $crate::rt::serialized(self)
            }

            fn placeholder() -> Self {
                ::std::unreachable!("only the fields of generated structs have placeholders")
            }
        }

        impl $crate::rt::Eventual for $type {}
        $crate::__input!($type, $type);
        $crate::__input!(&$type, $type);
    )+};
}

/// Makes `$given`, which is `$type` or a reference to it, fit inputs of that type and those that take any value.
#[doc(hidden)]
#[macro_export]
macro_rules! __input {
    ($given:ty, $type:ty) => {
        impl $crate::rt::IntoValue for $given {
            fn into_value(self) -> $crate::Value {
                $crate::rt::serialized(&self)
            }
        }
        impl $crate::IntoOptional<$type> for $given {}
        impl $crate::IntoInput<$type> for $given {}
        impl $crate::IntoOptional<$crate::Value> for $given {}
        impl $crate::IntoInput<$crate::Value> for $given {}
    };
}

/// The wire form of a serde type, or a failure that surfaces where it is used.
pub fn serialized<T: Serialize + ?Sized>(value: &T) -> Value {
    Value::serialize(value).unwrap_or_else(|error| Value::Output(Output::failed(error)))
}

/// Reads a serde type, and names it in an error.
pub fn deserialized<T: DeserializeOwned>(value: &Value) -> Result<T> {
    value.deserialize().map_err(|error| error.context(format_args!("reading `{}`", short_name(type_name::<T>()))))
}
