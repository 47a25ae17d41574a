//! Typed forms of the engine's common functions. [`call!`](crate::call) reaches all the others.

use crate::input::types::{Map, SetOf};
use crate::input::{Input, IntoInput};
use crate::reference::Ref;
use crate::reference::collection::{Collection, ListLike, MapLike};
use crate::value::{Call, Node, Value};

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
    /// The address with the given number within `prefix`.
    cidrhost(prefix: String, number: f64) -> String;
    /// The subnet of `prefix` that has `new_bits` more bits and the given number.
    cidrsubnet(prefix: String, new_bits: f64, number: f64) -> String;
    /// Whether a list or set has `value`.
    contains(items: Vec<Value>, value: Value) -> bool;
    /// Whether `text` ends with `suffix`.
    endswith(text: String, suffix: String) -> bool;
    /// The text of a file, read when the engine runs.
    file(path: String) -> String;
    /// The bytes of a file, as Base64.
    filebase64(path: String) -> String;
    /// The SHA-256 digest of a file, as Base64.
    filebase64sha256(path: String) -> String;
    /// The MD5 digest of a file, in hexadecimal.
    filemd5(path: String) -> String;
    /// The SHA-256 digest of a file, in hexadecimal.
    filesha256(path: String) -> String;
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
    /// The template in a file, filled in with `variables`.
    templatefile(path: String, variables: Map<Value>) -> String;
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

/// The items of all the lists, in order: `concat([names, list!["more"]])`.
pub fn concat<L: ListLike>(lists: impl Input<Type = Vec<L>>) -> Ref<Vec<L::Item>> {
    Ref::of(call_with_each("concat", lists.into_input()))
}

/// The entries of all the maps, of which a later one wins: `merge([tags, map! { "team" => "data" }])`.
///
/// To add to what a setter has been given already, use [`terraform::merge`](crate::merge).
pub fn merge<M: MapLike>(maps: impl Input<Type = Vec<M>>) -> Ref<Map<M::Item>> {
    Ref::of(call_with_each("merge", maps.into_input()))
}

/// A call with each item of `list` as an argument.
fn call_with_each(name: &str, list: Value) -> Value {
    Node::Call(Call { package: None, name: name.to_owned(), arguments: vec![list], expand: true }).into()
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
