//! Making one output of several values.

use std::sync::atomic::Ordering;

use super::{Output, Resolved};
use crate::typed::data::for_tuples;
use crate::typed::input::IntoValue;
use crate::typed::serde::{AnyValue, Prefer, Storable};
use crate::{Data, Map, Value, engine};

/// A value that can become an output: plain [`Data`], an output, or a collection of outputs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot become an output",
    note = "for a serde type of your own, write `pulumi::output(value)`",
    note = "`Output::new` makes one of arguments, and `pulumi::all` of a tuple that holds outputs"
)]
pub trait IntoOutput {
    /// What the output holds.
    type Item;

    #[doc(hidden)]
    fn into_output(self) -> Value;
}

macro_rules! into_output {
    ($([$($parameters:tt)*] $type:ty => $item:ty, $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameters)*> IntoOutput for $type {
            type Item = $item;

            fn into_output(self) -> Value {
                $convert(self)
            }
        }
    )*};
}

into_output! {
    [T: Data] T => T, |data: T| data.encode();
    [] &str => String, IntoValue::into_value;
    [] &String => String, IntoValue::into_value;
    [T] Output<T> => T, |output: Self| Value::Output(output.cast());
    [T] &Output<T> => T, |output: Self| Value::Output(output.cast());
    [T] Option<Output<T>> => Option<T>, |output: Self| output.map_or(Value::Null, IntoOutput::into_output);
    [T] Vec<Output<T>> => Vec<T>, Join::join;
    [T] Map<Output<T>> => Map<T>, Join::join;
}

/// A tuple, list or map of values and outputs, which [`all`] turns inside out.
pub trait Join {
    /// What the combined output holds.
    type Item;

    #[doc(hidden)]
    fn join(self) -> Value;
}

impl<V: IntoOutput> Join for Vec<V> {
    type Item = Vec<V::Item>;

    fn join(self) -> Value {
        Value::List(self.into_iter().map(V::into_output).collect())
    }
}

impl<V: IntoOutput, const N: usize> Join for [V; N] {
    type Item = Vec<V::Item>;

    fn join(self) -> Value {
        Vec::from(self).join()
    }
}

impl<V: IntoOutput> Join for Map<V> {
    type Item = Map<V::Item>;

    fn join(self) -> Value {
        Value::Map(self.into_iter().map(|(key, value)| (key, value.into_output())).collect())
    }
}

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        impl<$($type: IntoOutput),*> Join for ($($type,)*) {
            type Item = ($($type::Item,)*);

            fn join(self) -> Value {
                Value::List(vec![$(self.$index.into_output()),*])
            }
        }
    };
}
for_tuples!(tuple);

/// An output that holds this value.
pub fn output<V: Storable<Via> + Prefer<Via>, Via>(value: V) -> Output<V::Item> {
    Output::settled(V::store(value)).cast()
}

/// Combines outputs: `all((bucket.name(), &port)).map(|(name, port)| ..)`.
///
/// The result is unknown if any part is, secret if any part is, and depends on all that they depend on.
pub fn all<J: Join>(parts: J) -> Output<J::Item> {
    Output::settled(parts.join()).cast()
}

/// Marks a value as secret, along with everything that is computed from it.
pub fn secret<V: Storable<Via> + Prefer<Via>, Via>(value: V) -> Output<V::Item> {
    let mark = |mut source: Resolved| {
        source.value.iter().chain(&source.partial).for_each(|value| source.texts.add_marked(value));
        Ok(Resolved { secret: true, ..source })
    };
    Output::settled(V::store(value)).adjust(mark).cast()
}

/// Takes the secret mark off a value, so that it is stored and shown in plain text.
///
/// In a closure that was given a secret, this holds where the result is a whole input, export or id.
pub fn unsecret<V: Storable<Via> + Prefer<Via>, Via>(value: V) -> Output<V::Item> {
    let plain = Output::settled(V::store(value)).adjust(|source| Ok(Resolved { secret: false, ..source }));
    plain.node.from_unsecret.store(true, Ordering::Relaxed);
    plain.cast()
}

/// Encodes a value as JSON, with wire names and sorted keys. The text is secret if any part is.
///
/// It is the text that YAML programs and Terraform make, so taking over their stacks changes nothing: `<`, `>`, `&` and
/// the Unicode line separators are escaped.
pub fn to_json<V: AnyValue<Via> + Prefer<Via>, Via>(value: V) -> Output<String> {
    json_text(Output::settled(V::convert(value))).cast()
}

fn json_text(source: Output<Value>) -> Output<Value> {
    let run = source.node.run.clone();
    let text = async move {
        let source = source.outcome().await.clone()?;
        if let Some(value) = &source.value {
            engine::await_references(value).await?;
        }
        let encode = |value: &Value| Ok(Value::String(escape_markup(value.to_json().to_string())));
        let mut text = source.clone().derive(encode)?;
        text.value.iter().filter(|_| source.secret).for_each(|json| text.texts.add_computed(json, &source));
        Ok(text)
    };
    Output::pending(run, Box::pin(text))
}

/// JSON has these characters only within strings.
fn escape_markup(json: String) -> String {
    let escape = |json: String, c: char| json.replace(c, &std::format!("\\u{:04x}", u32::from(c)));
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json, escape)
}
