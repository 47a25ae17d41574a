//! Outputs in text.
//!
//! Only the compiler can see the names in `"{arn}/*"`, and all that it does with one is call its `Display`. So
//! [`format!`](crate::format) has `std` format everything at once. An output then writes a marker, and leaves itself and
//! its format specifier in a thread-local, from which the [`Template`] that receives the marker takes them.

mod marker;
mod specifier;

use std::cell::{Cell, RefCell};
use std::fmt::{self, Write};

pub(crate) use marker::refuse_debug_text;
use specifier::{Specifier, Style};

use super::{Output, Role};
use crate::Value;
use crate::typed::input::IntoValue;

/// Like `std::format!`, for arguments that may be outputs: `pulumi::format!("https://{host}:{}", 443)`.
///
/// The result is secret if any argument is. An optional output that is absent fails the run.
#[macro_export]
macro_rules! format {
    ($($arguments:tt)*) => { $crate::rt::format(::std::format_args!($($arguments)*)) };
}

/// The body of [`format!`](crate::format).
pub fn format(arguments: fmt::Arguments<'_>) -> Output<String> {
    let mut template = Template::default();
    let recording = Recording::start();
    template.write_fmt(arguments).expect("a formatting trait returned an error");
    drop(recording);
    let Template { text, gaps, values } = template;
    Output::settled(Value::List(values)).cast::<Vec<Value>>().map(move |values| {
        let (mut filled, mut copied) = (String::new(), 0);
        for ((position, specifier), value) in gaps.iter().zip(&values) {
            filled += &text[copied..*position];
            filled += &specifier.apply(value);
            copied = *position;
        }
        filled + &text[copied..]
    })
}

thread_local! {
    /// Whether this thread is writing to a [`Template`].
    static RECORDING: Cell<bool> = const { Cell::new(false) };
    /// What the marker that is being written stands for.
    static OFFERED: RefCell<Option<(Specifier, Value)>> = const { RefCell::new(None) };
}

/// Sets [`RECORDING`] until it is dropped.
struct Recording {
    outer: bool,
}

impl Recording {
    fn start() -> Self {
        Self { outer: RECORDING.replace(true) }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        RECORDING.set(self.outer);
    }
}

/// Text with gaps for values that arrive later.
#[derive(Default)]
struct Template {
    text: String,
    /// Where each value goes in `text`, and how it is written.
    gaps: Vec<(usize, Specifier)>,
    values: Vec<Value>,
}

impl Write for Template {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match (text == marker::TEXT).then(|| OFFERED.take()).flatten() {
            Some((specifier, value)) => {
                self.gaps.push((self.text.len(), specifier));
                // Settled on its own, so that an error does not take the argument's position for a property.
                self.values.push(Value::Output(Output::settled(value)));
            }
            None => self.text += text,
        }
        Ok(())
    }
}

/// Writes the marker. Returns whether a [`Template`] received it, and so has a gap for the value.
fn offer(value: Value, style: Style, f: &mut fmt::Formatter<'_>) -> Result<bool, fmt::Error> {
    OFFERED.set(Some((Specifier::of(f, style), value)));
    let written = f.write_str(marker::TEXT);
    let taken = OFFERED.take().is_none();
    if !taken {
        marker::note_escape();
    }
    written.map(|()| taken)
}

fn write_output<T>(output: &Output<T>, style: Style, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let taken = offer(Role::Required.assign(output.into_value()), style, f)?;
    assert!(taken, "an output has no text yet: use `pulumi::format!` in place of `format!`, or read it in `map`");
    Ok(())
}

impl Value {
    /// Within [`format!`](crate::format), leaves a gap for a value that holds outputs, secrets or unknowns.
    pub(crate) fn leave_gap(&self, f: &mut fmt::Formatter<'_>) -> Result<bool, fmt::Error> {
        let mut marked = false;
        if RECORDING.get() {
            self.walk(&mut |part| marked |= matches!(part, Self::Output(_) | Self::Secret(_) | Self::Unknown));
        }
        // If the marker goes elsewhere, it is refused there.
        Ok(marked && offer(Role::Required.assign(self.clone()), Style::Display, f).map(|_| true)?)
    }
}

/// For [`pulumi::format!`](crate::format).
///
/// # Panics
///
/// Anywhere else, as in `std::format!`, since the value has not arrived.
impl<T> fmt::Display for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_output(self, Style::Display, f)
    }
}

/// Outside [`pulumi::format!`](crate::format) this shows a fixed word, which fails the run if it is deployed.
impl<T> fmt::Debug for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        offer(Value::Output(self.cast()), Style::Debug, f).map(drop)
    }
}

macro_rules! number_styles {
    ($($style:ident)*) => {$(
        /// For [`pulumi::format!`](crate::format) only, like `Display`.
        impl<T: fmt::$style> fmt::$style for Output<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_output(self, Style::$style, f)
            }
        }
    )*};
}
number_styles!(Binary Octal LowerHex UpperHex LowerExp UpperExp);

impl<T> Output<T> {
    /// The value as text, as `pulumi::format!("{output}")` gives it.
    // The `to_string` that comes with `Display` could only panic.
    #[allow(clippy::inherent_to_string_shadow_display)]
    pub fn to_string(&self) -> Output<String> {
        format(format_args!("{self}"))
    }
}
