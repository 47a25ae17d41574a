//! Which Rust values fit which inputs.
//!
//! An input is described by its *input type*, such as `String` or `Vec<RuleArgs>`. Conversion never depends on that
//! type, so it lives in one trait without parameters, and the traits that take an input type only say yes or no.

use std::any::type_name;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use crate::error::inference::DefaultsTo;
use crate::output::Role;
use crate::{Archive, Asset, Error, Map, Output, Value};

/// A Rust value that has a wire form.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as an input",
    note = "for a serde type of your own, write `pulumi::json!(value)`; a closure goes to `with_x` or `add_x`"
)]
pub trait IntoValue {
    /// The type whose impls of [`Fits`] say where the value may go. Sorting values by it leaves the compiler one impl to
    /// try, and so it can say what exactly is wrong.
    type Form;

    /// The wire form.
    fn into_value(self) -> Value;
}

/// What an optional input of type `T` takes: whatever a [required one](IntoInput) does, or an `Option` of that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit an input of type `{T}`",
    note = "for a serde type of your own, write `pulumi::json!(value)`; a closure goes to `with_x` or `add_x`",
    note = "in a type such as `Args<(Set, name)>`, each name other than `Set` is a required property that is not set"
)]
pub trait IntoOptional<T>: IntoValue {}

/// What an input of type `T` takes: a plain value or an output, or a collection of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit a required input of type `{T}`",
    note = "for a serde type of your own, write `pulumi::json!(value)`; a closure goes to `with_x` or `add_x`",
    note = "in a type such as `Args<(Set, name)>`, each name other than `Set` is a required property that is not set"
)]
pub trait IntoInput<T>: IntoOptional<T> {}

impl<V: IntoValue<Form: Fits<T>>, T> IntoOptional<T> for V {}
impl<V: IntoValue<Form: Fits<T> + Present<T>>, T> IntoInput<T> for V {}

/// The [form](IntoValue::Form) of values that an input of type `T` takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit an input of type `{T}`",
    note = "a list takes items, and a map takes pairs of a key and a value; each must fit as it would on its own"
)]
pub trait Fits<T> {}

/// The [form](IntoValue::Form) of values that cannot leave an input of type `T` unset.
#[diagnostic::on_unimplemented(
    message = "a required input takes no `Option`",
    note = "to give it a value either way, call `unwrap_or`"
)]
pub trait Present<T> {}

/// A value that is neither a collection nor an output.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as an input",
    note = "for a serde type of your own, write `pulumi::json!(value)`; a closure goes to `with_x` or `add_x`"
)]
pub trait SingleValue {
    /// The input type that the value belongs in.
    type Kind;

    /// The wire form.
    fn into_value(self) -> Value;
}

/// An input type that takes single values of kind `K`.
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` does not take `{K}`",
    note = "for a resource's name or id, call its getter, such as `.name()` or `.id()`",
    note = "for a list of one, write `[item]`; for a file, `Asset::file(path)` or `Archive::file(path)`"
)]
pub trait Accepts<K> {}

/// An input type that takes outputs of what it takes. [`Plain`] takes none, and `Value` takes any.
#[diagnostic::on_unimplemented(
    message = "an input of type `{Self}` takes no output",
    note = "to give the provider the plain value that it needs here, make the resource inside `Output::apply`"
)]
pub trait Eventual {}

/// The type of an input that takes what `T` takes, but no output.
pub struct Plain<T>(PhantomData<T>);

impl<T: SingleValue> Accepts<T> for T {}
// With only one implementation, the compiler would report a wrong number as a mismatch of associated types.
impl<T: SingleValue> Accepts<std::convert::Infallible> for T {}
impl Accepts<i64> for f64 {}
impl Accepts<Archive> for Asset {}
impl<K> Accepts<K> for Value {}
impl<K, T: Accepts<K>> Accepts<K> for Plain<T> {}

#[diagnostic::do_not_recommend]
impl<T: SingleValue> Eventual for T {}
impl<T> Eventual for Vec<T> {}
impl<T> Eventual for Map<T> {}

macro_rules! single_values {
    ($($type:ty => $kind:ty, $convert:expr;)*) => {$(
        impl SingleValue for $type {
            type Kind = $kind;

            fn into_value(self) -> Value {
                $convert(self)
            }
        }
    )*};
}

single_values! {
    String => String, Value::String;
    &str => String, |text: &str| Value::String(text.to_owned());
    std::borrow::Cow<'_, str> => String, |text: Self| Value::String(text.into_owned());
    &Path => String, path_text;
    PathBuf => String, |path: PathBuf| path_text(&path);
    i64 => i64, |number: i64| Value::integer(number.into());
    f64 => f64, Value::Number;
    // Through its text, since `0.1_f32` widens to 0.10000000149.
    f32 => f64, |number: f32| Value::Number(number.to_string().parse().unwrap_or(f64::NAN));
    bool => bool, Value::Bool;
    Asset => Asset, Value::from;
    Archive => Archive, Value::Archive;
}

/// The other widths are taken wherever `i64` is. They are input types too, as in `Output<Option<u16>>::unwrap_or`.
macro_rules! integers {
    ($($type:ty),*) => {
        single_values! { $($type => i64, |number| Value::integer(i128::try_from(number).unwrap_or(i128::MAX));)* }
        $(impl Accepts<i64> for $type {})*
    };
}
integers!(i8, i16, i32, i128, isize, u8, u16, u32, u64, u128, usize);

fn path_text(path: &Path) -> Value {
    match path.to_str() {
        Some(text) => Value::String(text.to_owned()),
        None => Value::Output(Output::failed(Error::new("the path is not UTF-8"))),
    }
}

#[diagnostic::do_not_recommend]
impl<V: SingleValue + Clone> SingleValue for &V {
    type Kind = V::Kind;

    fn into_value(self) -> Value {
        SingleValue::into_value(V::clone(self))
    }
}

impl<V: SingleValue> SingleValue for Box<V> {
    type Kind = V::Kind;

    fn into_value(self) -> Value {
        SingleValue::into_value(*self)
    }
}

/// The [form](IntoValue::Form) of a single value of kind `K`.
pub struct One<K>(PhantomData<K>);

// A bare integer literal is thus an `i64`, as the schema's integers are, and not Rust's usual `i32`.
impl<V: SingleValue + DefaultsTo<i64, V>> IntoValue for V {
    type Form = One<V::Kind>;

    fn into_value(self) -> Value {
        SingleValue::into_value(self)
    }
}

impl<K, T: Accepts<K>> Fits<T> for One<K> {}
impl<K, T> Present<T> for One<K> {}

impl IntoValue for Value {
    type Form = Self;

    fn into_value(self) -> Value {
        self
    }
}

impl IntoValue for &Value {
    type Form = Value;

    fn into_value(self) -> Value {
        self.clone()
    }
}
impl<T> Fits<T> for Value {}
impl<T> Present<T> for Value {}

/// The [form](IntoValue::Form) of an `Option<V>`.
pub struct Optional<V>(PhantomData<V>);

impl<V: IntoValue> IntoValue for Option<V> {
    type Form = Optional<V>;

    fn into_value(self) -> Value {
        self.map_or(Value::Null, V::into_value)
    }
}

impl<V: IntoValue + Clone> IntoValue for &Option<V> {
    type Form = Optional<V>;

    fn into_value(self) -> Value {
        self.clone().into_value()
    }
}
impl<T, V: IntoOptional<T>> Fits<T> for Optional<V> {}
impl<V> Present<Value> for Optional<V> {}

impl<U> IntoValue for Output<U> {
    type Form = Self;

    fn into_value(self) -> Value {
        (&self).into_value()
    }
}

impl<U> IntoValue for &Output<U> {
    type Form = Output<U>;

    fn into_value(self) -> Value {
        Value::Output(self.with_role(if is_untyped(type_name::<U>()) { Role::Nullable } else { Role::Free }))
    }
}
impl<T: TakesOutputOf<U>, U> Fits<T> for Output<U> {}
impl<T, U> Present<T> for Output<U> {}

/// An input type that takes an `Output<U>`.
#[diagnostic::on_unimplemented(message = "an input of type `{Self}` does not take an output of `{U}`")]
pub trait TakesOutputOf<U> {}

impl<T: Eventual, U: IntoOptional<T>> TakesOutputOf<U> for T {}
impl<U> TakesOutputOf<U> for Value {}

/// Whether null is one of the values of the type with this name, and not the lack of a value. An output may hold any
/// type at all, so no trait can tell.
fn is_untyped(name: &str) -> bool {
    let values = [type_name::<Value>(), type_name::<Option<Value>>()];
    let documents = [type_name::<serde_json::Value>(), type_name::<Option<serde_json::Value>>()];
    values.contains(&name) || documents.contains(&name)
}
