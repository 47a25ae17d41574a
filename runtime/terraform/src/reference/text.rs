//! Strings built from literals and references.
//!
//! `format!("{arn}/*")` can name a variable only through `std::format_args!`, so a reference has `Display`. That hands
//! the reference to [`format`] through a thread-local, where no text can pass for one. Any other writer gets a marker
//! in place of the value, and [`stray`](super::stray) keeps that from being deployed.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::{self, Alignment, Write};

use serde_json::Value as Json;

use super::operators::{Scalar, ScalarKind};
use super::{Ref, stray};
use crate::input::number::Number;
use crate::input::types::{Map, MixedList, MixedMap, SetOf};
use crate::value::{Node, Value};

/// Like `std::format!`, but an argument may be a reference: `format!("{arn}/logs/{:03}", index)`.
///
/// Everything but the references stays literal text. Widths, fills, signs, precisions and `x`, `X`, `o` and `b` work on
/// references too. For a number with `0`, `+` or a radix, and no precision, the engine wants a whole number.
#[macro_export]
macro_rules! format {
    ($($input:tt)*) => { $crate::rt::format(::std::format_args!($($input)*)) };
}

thread_local! {
    /// The reference whose `Display` is writing its marker at this moment.
    static OFFERED: Cell<Option<Value>> = const { Cell::new(None) };
}

/// The string that [`format!`](crate::format) makes.
pub fn format(arguments: fmt::Arguments<'_>) -> Ref<String> {
    let mut parts = Parts::default();
    if parts.write_fmt(arguments).is_err() {
        return Ref::of(Node::Invalid("an argument of `format!` could not be displayed".to_owned()));
    }
    if parts.done.is_empty() {
        return Ref::of(Node::String(parts.text));
    }
    parts.end_text();
    // A template that is one interpolation and nothing else would keep that value's type.
    Ref::of(if parts.done.len() == 1 { Value::call("tostring", parts.done) } else { Node::Template(parts.done).into() })
}

/// A template being built.
#[derive(Default)]
struct Parts {
    done: Vec<Value>,
    /// The literal text since the last reference.
    text: String,
}

impl Parts {
    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.done.push(Node::String(std::mem::take(&mut self.text)).into());
        }
    }
}

impl Write for Parts {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match (text == stray::MARKER).then(|| OFFERED.take()).flatten() {
            None => self.text += text,
            Some(value) => match value.node() {
                Node::String(text) => self.text += text,
                _ => {
                    self.end_text();
                    self.done.push(value);
                }
            },
        }
        Ok(())
    }
}

/// Hands `value` to the [`format`] that is writing to `f`, if one is.
fn offer(value: Value, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    OFFERED.set(Some(value));
    let written = f.write_str(stray::MARKER);
    match OFFERED.take() {
        Some(refused) => written.and(write!(f, "({})", stray::displayed(&refused))),
        None => written,
    }
}

/// Only for [`format!`](crate::format). Used anywhere else, as in `std::format!`, it makes writing the stack fail.
impl<T: Scalar> fmt::Display for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_value();
        let laid_out = match T::KIND {
            _ if f.width().is_none() && f.precision().is_none() && !f.sign_plus() => value,
            ScalarKind::Number => number(value, None, f),
            ScalarKind::Text => {
                let cut =
                    f.precision().map(|most| Value::call("substr", [value.clone(), Value::new(0), Value::new(most)]));
                padded(cut.unwrap_or(value), Alignment::Left, f)
            }
            ScalarKind::Unknown => {
                let message =
                    "`format!` pads strings and numbers differently: `.cast::<String>()` or `.cast::<f64>()` this";
                Node::Invalid(message.to_owned()).into()
            }
        };
        offer(laid_out, f)
    }
}

macro_rules! radixes {
    ($($name:ident $verb:literal $prefix:literal,)*) => {$(
        impl<N: Number> fmt::$name for Ref<N> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                offer(number(self.to_value(), Some(($verb, $prefix)), f), f)
            }
        }
    )*};
}

radixes! {
    LowerHex "x" "0x",
    UpperHex "X" "0x",
    Octal "o" "0o",
    Binary "b" "0b",
}

/// A number as `f` asks for it. A radix is its verb in the engine's `format`, and the prefix that `#` gives it.
fn number(value: Value, radix: Option<(&str, &str)>, f: &fmt::Formatter<'_>) -> Value {
    let prefix = radix.filter(|_| f.alternate()).map_or("", |(_, prefix)| prefix);
    let sign = if f.sign_plus() { "+" } else { "" };
    let digits = f.width().filter(|width| f.sign_aware_zero_pad() && *width > prefix.len());
    let zeros = digits.map_or(String::new(), |width| std::format!("0{}", width - prefix.len()));
    let verb = match (radix, f.precision()) {
        (Some((verb, _)), _) => verb.to_owned(),
        (None, Some(places)) => std::format!(".{places}f"),
        (None, None) if f.sign_plus() || digits.is_some() => "d".to_owned(),
        (None, None) => return padded(value, Alignment::Right, f),
    };
    let text = Value::call("format", [Value::new(std::format!("{prefix}%{sign}{zeros}{verb}")), value]);
    if digits.is_some() { text } else { padded(text, Alignment::Right, f) }
}

/// A value as text of at least the width that `f` asks for.
fn padded(value: Value, default: Alignment, f: &fmt::Formatter<'_>) -> Value {
    let Some(width) = f.width() else { return value };
    let text = Value::call("tostring", [value]);
    let length = Ref::<f64>::of(Value::call("length", [text.clone()]));
    let missing = Ref::<f64>::of(Value::call("max", [Value::new(0), Value::new(-length + width)]));
    let fill =
        |count: Value| Value::call("substr", [Value::new(f.fill().to_string().repeat(width)), Value::new(0), count]);
    let half = |rounded| fill(Value::call(rounded, [Value::new(missing / 2)]));
    Value::from(Node::Template(match f.align().unwrap_or(default) {
        Alignment::Left => vec![text, fill(missing.to_value())],
        Alignment::Right => vec![fill(missing.to_value()), text],
        Alignment::Center => vec![half("floor"), text, half("ceil")],
    }))
}

/// A type that [`Ref::to_string`] makes text of.
pub trait ToText {
    /// The engine's function that does it.
    const FUNCTION: &str = "tostring";
}

impl ToText for String {}
impl ToText for bool {}
impl ToText for Value {}

impl<T: ToText> ToText for Option<T> {
    const FUNCTION: &str = T::FUNCTION;
}

macro_rules! as_json {
    ($([$($generics:tt)*] $ty:ty,)*) => {$(
        impl<$($generics)*> ToText for $ty {
            const FUNCTION: &str = "jsonencode";
        }
    )*};
}

as_json! {
    [] Json,
    [] MixedList,
    [] MixedMap,
    [T] Vec<T>,
    [T] SetOf<T>,
    [T] Map<T>,
    [T] HashMap<String, T>,
}

impl<T: ToText> Ref<T> {
    /// A number or bool as a string, or the JSON text of a list, a map or a [`json!`](crate::json).
    pub fn to_string(&self) -> Ref<String> {
        Ref::of(Value::call(T::FUNCTION, [self.to_value()]))
    }
}
