//! Typed views of wire values.

use super::input::SingleValue;
use crate::{Archive, Asset, Error, Map, Resource, Result, Value};

/// A built-in or generated type that can be read from a [`Value`], and made into one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a built-in or generated type",
    note = "for a serde type of your own, use `get_object` or `require_object`, or `Value::deserialize`"
)]
pub trait Data: Sized + 'static {
    /// Reads a value. An error must not quote it, since it may be a secret.
    fn decode(value: &Value) -> Result<Self>;

    /// The wire form.
    fn encode(&self) -> Value;

    /// Some value of this type, for a generated struct's field that has none.
    #[doc(hidden)]
    fn placeholder() -> Self;

    /// How well this type suited the value that it was read from.
    #[doc(hidden)]
    fn fit(&self) -> Fit {
        Fit::General
    }
}

/// How well a type suits a value that it can decode, from worst to best. A union takes the member that suits best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// An object, or one within it, lacks a required property.
    Incomplete,
    /// An object has properties that its type does not list, or an enum does not list the value.
    Loose,
    /// The type takes any value of its kind, as `String` does.
    General,
    /// The type is an object or an enum that describes the value.
    Exact,
}

/// The fit of a collection, which is that of its worst item.
fn worst_fit<'a, T: Data>(items: impl Iterator<Item = &'a T>) -> Fit {
    items.map(T::fit).min().unwrap_or(Fit::General)
}

macro_rules! scalars {
    ($($type:ty, $name:literal, $placeholder:expr, $pattern:pat => $decoded:expr, $encode:expr;)*) => {$(
        impl Data for $type {
            fn decode(value: &Value) -> Result<Self> {
                if let $pattern = value { $decoded } else { None }.ok_or_else(|| value.mismatch($name))
            }

            fn encode(&self) -> Value {
                $encode(self.clone())
            }

            fn placeholder() -> Self {
                $placeholder
            }
        }
    )*};
}

scalars! {
    String, "a string", String::new(), Value::String(text) => Some(text.clone()), Value::String;
    bool, "a boolean", false, Value::Bool(value) => Some(*value), Value::Bool;
    f64, "a number", 0.0, Value::Number(number) => Some(*number), Value::Number;
    Archive, "an archive", Archive::Assets(Map::new()), Value::Archive(archive) => Some(archive.clone()), Value::Archive;
    Resource, "a resource", Resource::placeholder(), Value::Resource(found) => Some(found.clone()), Value::Resource;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Data for $type {
            fn decode(value: &Value) -> Result<Self> {
                let whole = value.as_i64().ok_or_else(|| value.mismatch("an integer"))?;
                Self::try_from(whole).map_err(|_| Error::new(concat!("the integer does not fit ", stringify!($type))))
            }

            fn encode(&self) -> Value {
                SingleValue::into_value(*self)
            }

            fn placeholder() -> Self {
                0
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl Data for serde_json::Value {
    fn decode(value: &Value) -> Result<Self> {
        Ok(value.to_json())
    }

    fn encode(&self) -> Value {
        self.clone().into()
    }

    fn placeholder() -> Self {
        Self::Null
    }
}

impl Data for Asset {
    fn decode(value: &Value) -> Result<Self> {
        match value {
            Value::Asset(asset) => Ok(asset.clone()),
            Value::Archive(archive) => Ok(archive.clone().into()),
            other => Err(other.mismatch("an asset")),
        }
    }

    fn encode(&self) -> Value {
        self.clone().into()
    }

    fn placeholder() -> Self {
        Self::text("")
    }

    fn fit(&self) -> Fit {
        if matches!(self, Self::Archive(_)) { Fit::Loose } else { Fit::Exact }
    }
}

impl Data for Value {
    fn decode(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }

    fn encode(&self) -> Value {
        self.clone()
    }

    fn placeholder() -> Self {
        Self::Null
    }
}

impl<T: Data> Data for Option<T> {
    fn decode(value: &Value) -> Result<Self> {
        if value.is_null() { Ok(None) } else { T::decode(value).map(Some) }
    }

    fn encode(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::encode)
    }

    fn placeholder() -> Self {
        None
    }

    fn fit(&self) -> Fit {
        worst_fit(self.iter())
    }
}

impl<T: Data> Data for Vec<T> {
    fn decode(value: &Value) -> Result<Self> {
        let mut items = Vec::new();
        for item in value.as_list().ok_or_else(|| value.mismatch("a list"))? {
            items.push(T::decode(item).map_err(|error| error.at_index(items.len()))?);
        }
        Ok(items)
    }

    fn encode(&self) -> Value {
        Value::List(self.iter().map(T::encode).collect())
    }

    fn placeholder() -> Self {
        Vec::new()
    }

    fn fit(&self) -> Fit {
        worst_fit(self.iter())
    }
}

impl<T: Data> Data for Map<T> {
    fn decode(value: &Value) -> Result<Self> {
        let mut entries = Map::new();
        for (key, entry) in value.as_map().ok_or_else(|| value.mismatch("a map"))? {
            // Keys are data too, so an error leaves them out.
            entries.insert(key.clone(), T::decode(entry).map_err(|error| error.at_index('*'))?);
        }
        Ok(entries)
    }

    fn encode(&self) -> Value {
        Value::Map(self.iter().map(|(key, entry)| (key.clone(), entry.encode())).collect())
    }

    fn placeholder() -> Self {
        Map::new()
    }

    fn fit(&self) -> Fit {
        worst_fit(self.values()).min(Fit::General)
    }
}

impl Data for () {
    fn decode(_: &Value) -> Result<Self> {
        Ok(())
    }

    fn encode(&self) -> Value {
        Value::Null
    }

    fn placeholder() -> Self {}
}

/// Calls `$make` with the type parameters and indices of each supported tuple.
macro_rules! for_tuples {
    ($make:ident) => {
        $crate::typed::data::for_tuples!($make [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($make:ident [$($done:tt)*]) => {};
    ($make:ident [$($done:tt)*] $type:ident $index:tt $($rest:tt)*) => {
        $make!($($done)* $type $index);
        $crate::typed::data::for_tuples!($make [$($done)* $type $index] $($rest)*);
    };
}
pub(crate) use for_tuples;

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        impl<$($type: Data),*> Data for ($($type,)*) {
            fn decode(value: &Value) -> Result<Self> {
                Ok(($(element(value, $index)?,)*))
            }

            fn encode(&self) -> Value {
                Value::List(vec![$(self.$index.encode()),*])
            }

            fn placeholder() -> Self {
                ($($type::placeholder(),)*)
            }

            fn fit(&self) -> Fit {
                Fit::General$(.min(self.$index.fit()))*
            }
        }
    };
}
for_tuples!(tuple);

fn element<T: Data>(tuple: &Value, index: usize) -> Result<T> {
    let item = tuple.at(index).ok_or_else(|| tuple.mismatch(&format!("a list of more than {index} items")))?;
    T::decode(item).map_err(|error| error.at_index(index))
}
