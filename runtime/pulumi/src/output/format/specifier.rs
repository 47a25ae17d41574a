//! A format specifier such as `{:>8.2}`, kept until its value has arrived. `std` cannot apply one that is not a literal.

use std::fmt::{Alignment, Formatter};

use crate::Value;

/// The formatting trait that the specifier names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Display,
    Debug,
    Binary,
    Octal,
    LowerHex,
    UpperHex,
    LowerExp,
    UpperExp,
}

pub(super) struct Specifier {
    style: Style,
    fill: char,
    align: Option<Alignment>,
    plus: bool,
    alternate: bool,
    zeros: bool,
    width: usize,
    precision: Option<usize>,
}

impl Specifier {
    pub(super) fn of(f: &Formatter<'_>, style: Style) -> Self {
        Self {
            style,
            fill: f.fill(),
            align: f.align(),
            plus: f.sign_plus(),
            alternate: f.alternate(),
            zeros: f.sign_aware_zero_pad(),
            width: f.width().unwrap_or(0),
            precision: f.precision(),
        }
    }

    pub(super) fn apply(&self, value: &Value) -> String {
        match (value, self.style, self.precision) {
            (Value::Number(number), ..) => self.number(*number),
            (_, Style::Debug, _) if self.alternate => format!("{value:#?}"),
            (_, Style::Debug, _) => format!("{value:?}"),
            (.., Some(precision)) => self.pad(&format!("{value:.precision$}"), Alignment::Left),
            (.., None) => self.pad(&value.to_string(), Alignment::Left),
        }
    }

    fn number(&self, number: f64) -> String {
        let whole = number as i64;
        let (radix, digits) = match (self.style, self.precision) {
            (Style::Binary, _) => ("0b", format!("{whole:b}")),
            (Style::Octal, _) => ("0o", format!("{whole:o}")),
            (Style::LowerHex, _) => ("0x", format!("{whole:x}")),
            (Style::UpperHex, _) => ("0x", format!("{whole:X}")),
            (Style::LowerExp, None) => ("", format!("{number:e}")),
            (Style::LowerExp, Some(precision)) => ("", format!("{number:.precision$e}")),
            (Style::UpperExp, None) => ("", format!("{number:E}")),
            (Style::UpperExp, Some(precision)) => ("", format!("{number:.precision$E}")),
            (Style::Display | Style::Debug, None) => ("", number.to_string()),
            (Style::Display | Style::Debug, Some(precision)) => ("", format!("{number:.precision$}")),
        };
        let (sign, digits) = match digits.strip_prefix('-') {
            Some(digits) => ("-", digits),
            None => (if self.plus { "+" } else { "" }, digits.as_str()),
        };
        let prefix = format!("{sign}{}", if self.alternate { radix } else { "" });
        let width = if self.zeros { self.width.saturating_sub(prefix.len()) } else { 0 };
        self.pad(&format!("{prefix}{digits:0>width$}"), Alignment::Right)
    }

    fn pad(&self, text: &str, usual: Alignment) -> String {
        let missing = self.width.saturating_sub(text.chars().count());
        let before = match self.align.unwrap_or(usual) {
            Alignment::Left => 0,
            Alignment::Center => missing / 2,
            Alignment::Right => missing,
        };
        let fill = |count| self.fill.to_string().repeat(count);
        fill(before) + text + &fill(missing - before)
    }
}
