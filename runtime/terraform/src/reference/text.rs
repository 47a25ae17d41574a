//! Strings built from literals and references.

use std::cell::RefCell;
use std::fmt::{self, Write};

use super::Ref;
use super::operators::Scalar;
use crate::value::{Node, Value};

/// Like `std::format!`, but an argument may be a reference: `format!("{}/logs/{day}", bucket.url())`.
///
/// Everything but the references stays literal text. A reference has to be passed as an argument, by position or as
/// `name = reference`, and takes no width or precision.
#[macro_export]
macro_rules! format {
    ($($input:tt)*) => {{
        let text = $crate::rt::Text::default();
        $crate::__format_arguments!(text $($input)*)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __format_arguments {
    ($text:ident [$($done:tt)*] $(,)?) => { $text.write(::std::format_args!($($done)*)) };
    ($text:ident [$($done:tt)*], $name:ident = $argument:expr $(, $($rest:tt)*)?) => {
        $crate::__format_arguments!($text [$($done)*, $name = $text.hole(&$argument)] $(, $($rest)*)?)
    };
    ($text:ident [$($done:tt)*], $argument:expr $(, $($rest:tt)*)?) => {
        $crate::__format_arguments!($text [$($done)*, $text.hole(&$argument)] $(, $($rest)*)?)
    };
    ($text:ident $pattern:literal $($rest:tt)*) => { $crate::__format_arguments!($text [$pattern] $($rest)*) };
}

/// A string being built. Literal text and references arrive by different routes, so no text can pass for a reference.
#[derive(Default)]
pub struct Text(RefCell<Vec<Value>>);

/// An argument of [`format!`](crate::format): anything with `Display`, or a reference to a string, number or bool.
pub trait Piece {
    /// Adds itself to `text`, either directly or through `f`.
    fn add_to(&self, text: &Text, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

impl<T: fmt::Display + ?Sized> Piece for T {
    fn add_to(&self, _: &Text, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }
}

impl<T: Scalar> Piece for Ref<T> {
    fn add_to(&self, text: &Text, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.width().is_some() || f.precision().is_some() || f.sign_plus() {
            text.push(
                Node::Invalid("`format!` cannot pad or round a reference: use `call!(\"format\", ..)`".into()).into(),
            );
        }
        text.push(self.value.clone());
        Ok(())
    }
}

impl<T: Scalar> Piece for &Ref<T> {
    fn add_to(&self, text: &Text, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ref::add_to(self, text, f)
    }
}

struct Hole<'a, P: ?Sized>(&'a Text, &'a P);

impl<P: Piece + ?Sized> fmt::Display for Hole<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.add_to(self.0, f)
    }
}

impl Write for &Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(Node::String(text.to_owned()).into());
        Ok(())
    }
}

impl Text {
    /// Stands for `piece` among the arguments of `format_args!`.
    pub fn hole<'a, P: Piece + ?Sized>(&'a self, piece: &'a P) -> impl fmt::Display + 'a {
        Hole(self, piece)
    }

    /// The finished string.
    pub fn write(mut self: &Self, arguments: fmt::Arguments<'_>) -> Ref<String> {
        if self.write_fmt(arguments).is_err() {
            return Ref::of(Node::Invalid("an argument of `format!` could not be displayed".to_owned()));
        }
        let parts = self.0.take();
        match parts.as_slice() {
            [] => Ref::of(Node::String(String::new())),
            [only] if matches!(only.node(), Node::String(_)) => Ref::of(only.clone()),
            // A template that is one interpolation and nothing else would keep that value's type.
            [_] => Ref::of(Value::call("tostring", parts)),
            _ => Ref::of(Node::Template(parts)),
        }
    }

    /// Keeps neighbouring literals joined, since `$` and `{` need escaping only side by side.
    fn push(&self, part: Value) {
        if let Node::Template(inner) = part.node() {
            return inner.iter().for_each(|part| self.push(part.clone()));
        }
        let mut parts = self.0.borrow_mut();
        match (parts.last_mut(), part.node()) {
            (_, Node::String(text)) if text.is_empty() => {}
            (Some(last), Node::String(text)) => match last.node() {
                Node::String(before) => *last = Node::String(before.clone() + text).into(),
                _ => parts.push(part),
            },
            _ => parts.push(part),
        }
    }
}
