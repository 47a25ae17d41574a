//! Typed forms of the engine's common functions. [`call!`](crate::call) reaches all the others.

use crate::input::types::SetOf;
use crate::input::{Input, IntoInput};
use crate::reference::Ref;
use crate::reference::collection::Collection;
use crate::value::Value;

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $expected:ty),*) -> $result:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name($($argument: impl IntoInput<$expected>),*) -> Ref<$result> {
            Ref::of(Value::call(stringify!($name), [$($argument.into_input()),*]))
        }
    )*};
}

functions! {
    /// Decodes Base64 that holds UTF-8 text.
    base64decode(text: String) -> String;
    /// Encodes text as Base64.
    base64encode(text: String) -> String;
    /// The subnet of `prefix` that has `new_bits` more bits and the given number.
    cidrsubnet(prefix: String, new_bits: f64, number: f64) -> String;
    /// Whether a list or set has `value`.
    contains(items: Vec<Value>, value: Value) -> bool;
    /// Whether `text` ends with `suffix`.
    endswith(text: String, suffix: String) -> bool;
    /// The text of a file, read when the engine runs.
    file(path: String) -> String;
    /// The items with `separator` between them.
    join(separator: String, items: Vec<String>) -> String;
    /// The value that JSON text describes.
    jsondecode(text: String) -> Value;
    /// A value as JSON text.
    jsonencode(value: Value) -> String;
    /// The text in lower case.
    lower(text: String) -> String;
    /// Replaces each `from`, which is a regular expression if it is between slashes.
    replace(text: String, from: String, to: String) -> String;
    /// The SHA-256 digest of the text, in hexadecimal.
    sha256(text: String) -> String;
    /// The parts of `text` between the separators.
    split(separator: String, text: String) -> Vec<String>;
    /// Whether `text` starts with `prefix`.
    startswith(text: String, prefix: String) -> bool;
    /// `length` characters from `offset` on.
    substr(text: String, offset: f64, length: f64) -> String;
    /// A string as a number.
    tonumber(value: Value) -> f64;
    /// A number or bool as a string.
    tostring(value: Value) -> String;
    /// The text without white space at its ends.
    trimspace(text: String) -> String;
    /// The text in upper case.
    upper(text: String) -> String;
    /// A value as YAML text.
    yamlencode(value: Value) -> String;
}

/// The distinct items of a list.
pub fn toset<C: Collection>(items: impl Input<Type = C>) -> Ref<SetOf<C::Item>> {
    Ref::of(Value::call("toset", [items.into_input()]))
}

/// The same value, which the engine hides from its output. An output made from it is marked sensitive, and
/// the literals in it are kept out of the `.tf.json` file.
pub fn sensitive<V: Input>(value: V) -> Ref<V::Type> {
    Ref::of(Value::call("sensitive", [value.into_input()]))
}

/// The same value, no longer hidden.
pub fn nonsensitive<V: Input>(value: V) -> Ref<V::Type> {
    Ref::of(Value::call("nonsensitive", [value.into_input()]))
}
