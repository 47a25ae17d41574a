//! Rust's numbers, all of which are Terraform's one `number`.

use std::fmt::Display;

use super::SingleValue;
use super::types::{Comparable, Fits, Takes};
use crate::reference::operators::{Scalar, ScalarKind};
use crate::reference::text::ToText;
use crate::value::{Node, Value};

/// An integer of any width, `f32` or `f64`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a number")]
pub trait Number: Display {}

/// Says the same of `[N; 1]`, which no other crate can. That proves that `&V` is no number.
pub trait Sealed {}

// One implementation for all, so that the type of a literal such as `2` is known before its width is.
#[diagnostic::do_not_recommend]
impl<N: Number> SingleValue for N
where
    [N; 1]: Sealed,
{
    type Type = f64;
    type State = ();

    fn into_value(self) -> Value {
        from_digits(self.to_string())
    }
}

/// Going through its digits keeps `0.1_f32` from becoming 0.10000000149.
fn from_digits(digits: String) -> Value {
    let number = match (digits.parse::<i64>(), digits.parse::<u64>(), digits.parse::<f64>()) {
        (Ok(integer), ..) => Some(integer.into()),
        (_, Ok(integer), _) => Some(integer.into()),
        (.., Ok(float)) if float.is_finite() && float.to_string() != digits => return Node::Raw(digits).into(),
        (.., float) => float.ok().and_then(serde_json::Number::from_f64),
    };
    number.map_or_else(|| Node::Invalid(format!("the engine has no number {digits}")), Node::Number).into()
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Number for $number {}
        impl Sealed for [$number; 1] {}
        impl<T: Takes<f64>> Fits<T> for $number {}
        impl ToText for $number {}

        impl Comparable for $number {
            type Expected = f64;
            type Flattened = Self;
        }

        impl Scalar for $number {
            type Plain = f64;
            const KIND: ScalarKind = ScalarKind::Number;
        }
    )*};
}

numbers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);
