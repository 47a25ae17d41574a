//! Generated structs: reading, writing and showing them, and reaching their fields through an output.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use crate::{Data, Error, Map, Output, Result, Value};

/// A struct with the properties of an object type.
pub trait Object: Sized + 'static {
    /// The getters that an output of this type offers.
    type Fields<M: Presence>: Send + Sync + 'static;

    /// The struct's name.
    const NAME: &'static str;

    /// The Rust name and wire name of each field, and whether it is secret.
    const FIELDS: &'static [(&'static str, &'static str, bool)];

    /// Reads each field.
    fn read(from: &mut Reader<'_>) -> Self;

    /// Calls `visit` with the fields, in the order of [`FIELDS`](Self::FIELDS).
    fn fields(&self, visit: &mut dyn FnMut(&[&dyn Field]));

    /// Wraps a projection in its getters.
    fn project<M: Presence>(projection: Projection<M>) -> Self::Fields<M>;
}

impl<T: Object> Object for Box<T> {
    type Fields<M: Presence> = T::Fields<M>;
    const NAME: &'static str = T::NAME;
    const FIELDS: Names = T::FIELDS;

    fn read(from: &mut Reader<'_>) -> Self {
        Box::new(T::read(from))
    }

    fn fields(&self, visit: &mut dyn FnMut(&[&dyn Field])) {
        T::fields(self, visit);
    }

    fn project<M: Presence>(projection: Projection<M>) -> Self::Fields<M> {
        T::project(projection)
    }
}

type Names = &'static [(&'static str, &'static str, bool)];

/// A field of an [`Object`], whatever its type.
pub trait Field: fmt::Debug {
    /// The wire form.
    fn to_wire(&self) -> Value;
}

impl<T: Data + fmt::Debug> Field for T {
    fn to_wire(&self) -> Value {
        self.encode()
    }
}

/// Reads the fields of an object. It keeps the first error, so that generated code needs no `?`.
pub struct Reader<'a> {
    /// `None` when every field is to be a placeholder.
    object: Option<&'a Value>,
    error: Option<Error>,
}

impl<'a> Reader<'a> {
    fn new(object: &'a Value, name: &str) -> Result<Self> {
        match object {
            Value::Map(_) => Ok(Self { object: Some(object), error: None }),
            other => Err(other.mismatch(&format!("an object of type `{name}`"))),
        }
    }

    /// Reads one field.
    pub fn get<T: Data>(&mut self, key: &str) -> T {
        match self.object.map(|object| T::decode(&object[key])) {
            Some(Ok(field)) => return field,
            Some(Err(error)) => *self = Self { object: None, error: Some(error.at_key(key)) },
            None => {}
        }
        T::placeholder()
    }
}

impl<T: Object> Data for T {
    fn decode(value: &Value) -> Result<Self> {
        let mut reader = Reader::new(value, T::NAME)?;
        let object = T::read(&mut reader);
        reader.error.map_or(Ok(object), Err)
    }

    fn encode(&self) -> Value {
        let mut encoded = Value::Null;
        self.fields(&mut |fields| encoded = encode_fields(T::FIELDS, fields));
        encoded
    }

    fn placeholder() -> Self {
        T::read(&mut Reader { object: None, error: None })
    }

    fn fits(value: &Value) -> bool {
        has_only(T::FIELDS, value)
    }
}

fn encode_fields(names: Names, fields: &[&dyn Field]) -> Value {
    let mut entries = Map::new();
    for (&(_, key, secret), field) in names.iter().zip(fields) {
        let value = field.to_wire();
        if !value.is_null() {
            entries.insert(key.to_owned(), if secret { value.into_secret() } else { value });
        }
    }
    Value::Map(entries)
}

fn has_only(names: Names, value: &Value) -> bool {
    value.as_map().is_some_and(|entries| entries.keys().all(|key| names.iter().any(|(_, name, _)| name == key)))
}

/// `Debug` for an object, without its secret fields.
pub fn debug<T: Object>(object: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut shown = f.debug_struct(T::NAME);
    object.fields(&mut |fields| show_fields(T::FIELDS, fields, &mut shown));
    shown.finish()
}

fn show_fields(names: Names, fields: &[&dyn Field], shown: &mut fmt::DebugStruct<'_, '_>) {
    for (&(name, _, secret), field) in names.iter().zip(fields) {
        if secret {
            shown.field(name, &format_args!("{}", crate::secrets::HIDDEN));
        } else {
            shown.field(name, field);
        }
    }
}

/// Whether the object behind a projection is certain to be there.
pub trait Presence: 'static {
    /// The type of a required field of type `T`.
    type Of<T>;
}

/// The object is there.
pub enum Always {}

/// The object may be absent, and so may each of its fields.
pub enum Maybe {}

impl Presence for Always {
    type Of<T> = T;
}

impl Presence for Maybe {
    type Of<T> = Option<T>;
}

/// An output that holds an object, as its getters see it.
pub struct Projection<M>(Output<Value>, PhantomData<fn() -> M>);

impl<M> Projection<M> {
    /// One field. No other field is decoded, so none can fail this one.
    pub fn get<T>(&self, key: &'static str) -> Output<T> {
        self.0.entry(key.to_owned()).cast()
    }
}

impl<T: Object> Deref for Output<T> {
    type Target = T::Fields<Always>;

    fn deref(&self) -> &Self::Target {
        self.getters(|output| T::project(Projection(output, PhantomData)))
    }
}

impl<T: Object> Deref for Output<Option<T>> {
    type Target = T::Fields<Maybe>;

    fn deref(&self) -> &Self::Target {
        self.getters(|output| T::project(Projection(output, PhantomData)))
    }
}
