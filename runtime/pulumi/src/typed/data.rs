//! Typed views of wire values.

use crate::{Archive, Asset, Error, Map, Resource, Result, Value};

/// What a closure can read from an [`Output`](crate::Output), and return to one.
#[diagnostic::on_unimplemented(
    message = "an output cannot hold `{Self}`",
    note = "`Value::serialize` and `Value::deserialize` convert a type of your own"
)]
pub trait Data: Sized + 'static {
    /// Reads a value. An error must not quote it, since it may be a secret.
    fn decode(value: &Value) -> Result<Self>;

    /// The wire form.
    fn encode(&self) -> Value;

    /// Some value of this type, for `Default`.
    fn placeholder() -> Self;

    /// Whether a value that decodes is wholly of this type: an object with no other keys, or a listed enum value.
    fn fits(_value: &Value) -> bool {
        true
    }

    /// True for the built-in types that take any value of their kind, which rank below a fitting object or enum.
    #[doc(hidden)]
    const GENERAL: bool = false;
}

macro_rules! scalars {
    ($($type:ty, $name:literal, $placeholder:expr, $pattern:pat => $decoded:expr, $encode:expr;)*) => {$(
        impl Data for $type {
            const GENERAL: bool = true;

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
            const GENERAL: bool = true;

            fn decode(value: &Value) -> Result<Self> {
                let whole = value.as_i64().ok_or_else(|| value.mismatch("an integer"))?;
                Self::try_from(whole).map_err(|_| Error::new(concat!("the integer does not fit ", stringify!($type))))
            }

            fn encode(&self) -> Value {
                Value::integer(*self as i128)
            }

            fn placeholder() -> Self {
                0
            }
        }
    )*};
}
integers!(i64, i32, u16, u32, u64, usize);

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

    fn fits(value: &Value) -> bool {
        matches!(value, Value::Asset(_))
    }
}

impl Data for Value {
    const GENERAL: bool = true;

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
}

impl<T: Data> Data for Vec<T> {
    const GENERAL: bool = T::GENERAL;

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

    fn fits(value: &Value) -> bool {
        value.as_list().is_some_and(|items| items.iter().all(T::fits))
    }
}

impl<T: Data> Data for Map<T> {
    const GENERAL: bool = true;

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

    fn fits(value: &Value) -> bool {
        value.as_map().is_some_and(|entries| entries.values().all(T::fits))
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
        }
    };
}
for_tuples!(tuple);

fn element<T: Data>(tuple: &Value, index: usize) -> Result<T> {
    let item = tuple.at(index).ok_or_else(|| tuple.mismatch(&format!("a list of more than {index} items")))?;
    T::decode(item).map_err(|error| error.at_index(index))
}
