//! Generated output structs: reading, writing, copying, comparing and showing them.
//!
//! An SDK has thousands of these, and the compiler's time goes by the number and size of their functions. So a struct
//! lists its fields twice, to build itself and to lend them out, and all else is done here from those lists.

use std::any::{Any, type_name};
use std::sync::Arc;
use std::{fmt, slice};

use super::data::Fit;
use super::projection::Projection;
use super::shape::{Shape, short_name};
use crate::{Data, Error, Map, Result, Value};

/// A struct with the properties of an object type.
pub trait Object: Sized + 'static {
    /// The getters that an output of this type offers.
    type Fields<M>;

    /// Builds it, taking each field from the reader.
    fn read(from: &mut Reader<'_>) -> Self;

    /// The fields in the order of their table, in which [`read`](Self::read) takes them too.
    fn fields(&self) -> View<'_>;

    /// Wraps a projection in its getters.
    fn project<M>(projection: Projection<M>) -> Self::Fields<M>;
}

impl<T: Object> Object for Box<T> {
    type Fields<M> = T::Fields<M>;

    fn read(from: &mut Reader<'_>) -> Self {
        Box::new(T::read(from))
    }

    fn fields(&self) -> View<'_> {
        T::fields(self)
    }

    fn project<M>(projection: Projection<M>) -> Self::Fields<M> {
        T::project(projection)
    }
}

/// A field of an [`Object`], whatever its type.
pub trait Field: Any + fmt::Debug {
    /// The wire form.
    fn to_wire(&self) -> Value;

    /// Whether `other` is of the same type, and equal.
    fn equals(&self, other: &dyn Field) -> bool;

    /// Whether an object within it lacked a required property.
    fn is_incomplete(&self) -> bool;
}

impl<T: Data + fmt::Debug + PartialEq> Field for T {
    fn to_wire(&self) -> Value {
        self.encode()
    }

    fn equals(&self, other: &dyn Field) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn is_incomplete(&self) -> bool {
        self.fit() == Fit::Incomplete
    }
}

/// An object of any type: its table, how it differed from that table, and its fields.
pub struct View<'a> {
    shape: Shape,
    deviations: &'a Deviations,
    fields: Vec<&'a dyn Field>,
}

/// Makes a [`View`].
pub fn view<'a>(shape: Shape, deviations: &'a Deviations, fields: &[&'a dyn Field]) -> View<'a> {
    View { shape, deviations, fields: fields.to_vec() }
}

/// How the value that an object was read from differed from its schema, so that it can be sent back as it came.
// The type inside is erased, or the compiler would examine all of `Value` for each generated struct.
#[derive(Clone, Default)]
pub struct Deviations(Option<Arc<dyn Any + Send + Sync>>);

#[derive(Default)]
struct Differences {
    /// The required properties that were absent, each with the placeholder that its field holds.
    absent: Map<Value>,
    /// The properties that the schema does not list.
    unlisted: Map<Value>,
}

impl Deviations {
    fn get(&self) -> Option<&Differences> {
        self.0.as_ref()?.downcast_ref()
    }
}

/// Supplies the fields of an object. It keeps the first error, so that generated code needs no `?`.
pub struct Reader<'a>(Origin<'a>);

/// Where a [`Reader`] gets fields from.
enum Origin<'a> {
    Wire(Decoding<'a>),
    Copy(slice::Iter<'a, &'a dyn Field>, &'a Deviations),
    /// Placeholders: from the start, or since a field failed.
    Nothing(Option<Error>),
}

struct Decoding<'a> {
    entries: &'a Map<Value>,
    /// The keys of `entries` that a field has taken.
    taken: Vec<&'a str>,
    absent: Map<Value>,
}

impl<'a> Decoding<'a> {
    fn take(&mut self, key: &str) -> &'a Value {
        let Some((key, value)) = self.entries.get_key_value(key) else { return &Value::Null };
        self.taken.push(key);
        value
    }

    fn deviations(&mut self) -> Deviations {
        if self.absent.is_empty() && self.taken.len() == self.entries.len() {
            return Deviations::default();
        }
        let unlisted = self.entries.iter().filter(|(key, _)| !self.taken.contains(&key.as_str()));
        let unlisted = unlisted.map(|(key, value)| (key.clone(), value.clone())).collect();
        Deviations(Some(Arc::new(Differences { absent: std::mem::take(&mut self.absent), unlisted })))
    }
}

impl Reader<'_> {
    /// The next field, whose wire name is `key`. Providers often leave out a required property that most programs never
    /// read, so its field gets a placeholder.
    pub fn get<T: Data + Clone>(&mut self, key: &str) -> T {
        match &mut self.0 {
            Origin::Wire(decoding) => {
                let value = decoding.take(key);
                match T::decode(value) {
                    Ok(field) => return field,
                    Err(_) if value.is_null() => {
                        let placeholder = T::placeholder();
                        decoding.absent.insert(key.to_owned(), placeholder.encode());
                        return placeholder;
                    }
                    Err(error) => self.0 = Origin::Nothing(Some(error.at_key(key))),
                }
            }
            Origin::Copy(fields, _) => {
                let field = fields.next().and_then(|field| (*field as &dyn Any).downcast_ref());
                return T::clone(field.expect("an object reads and shows its fields in the same order"));
            }
            Origin::Nothing(_) => {}
        }
        T::placeholder()
    }

    /// What the fields do not hold. It is asked for after the last of them.
    pub fn deviations(&mut self) -> Deviations {
        match &mut self.0 {
            Origin::Wire(decoding) => decoding.deviations(),
            Origin::Copy(_, deviations) => Deviations::clone(deviations),
            Origin::Nothing(_) => Deviations::default(),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Object> Data for T {
    fn decode(value: &Value) -> Result<Self> {
        let Some(entries) = value.as_map() else {
            return Err(value.mismatch(&format!("an object of type `{}`", short_name(type_name::<T>()))));
        };
        let mut reader = Reader(Origin::Wire(Decoding { entries, taken: Vec::new(), absent: Map::new() }));
        let object = T::read(&mut reader);
        if let Origin::Nothing(Some(error)) = reader.0 { Err(error) } else { Ok(object) }
    }

    fn encode(&self) -> Value {
        self.fields().encode()
    }

    fn placeholder() -> Self {
        T::read(&mut Reader(Origin::Nothing(None)))
    }

    fn fit(&self) -> Fit {
        self.fields().fit()
    }
}

impl View<'_> {
    fn encode(self) -> Value {
        let differences = self.deviations.get();
        let mut entries = differences.map(|differences| differences.unlisted.clone()).unwrap_or_default();
        for ((wire, _, holds), field) in self.shape.iter().zip(self.fields) {
            let value = field.to_wire();
            let still_absent = differences.is_some_and(|differences| differences.absent.get(*wire) == Some(&value));
            if !value.is_null() && !still_absent {
                entries.insert((*wire).to_owned(), if holds.is_secret() { value.into_secret() } else { value });
            }
        }
        Value::Map(entries)
    }

    fn fit(self) -> Fit {
        match self.deviations.get() {
            Some(differences) if !differences.absent.is_empty() => Fit::Incomplete,
            _ if self.fields.iter().any(|field| field.is_incomplete()) => Fit::Incomplete,
            Some(_) => Fit::Loose,
            None => Fit::Exact,
        }
    }

    fn equals(self, other: Self) -> bool {
        self.fields.iter().zip(other.fields).all(|(one, other)| one.equals(other))
    }

    fn show(self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct(name);
        for ((_, name, holds), field) in self.shape.iter().zip(self.fields) {
            if holds.is_secret() {
                shown.field(name, &format_args!("{}", crate::secrets::HIDDEN));
            } else {
                shown.field(name, field);
            }
        }
        shown.finish()
    }
}

/// `Clone` for an object.
pub fn clone<T: Object>(object: &T) -> T {
    let view = object.fields();
    T::read(&mut Reader(Origin::Copy(view.fields.iter(), view.deviations)))
}

/// `PartialEq` for an object.
pub fn equal<T: Object>(one: &T, other: &T) -> bool {
    one.fields().equals(other.fields())
}

/// `Debug` for an object, without its secret fields.
pub fn debug<T: Object>(object: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    object.fields().show(short_name(type_name::<T>()), f)
}
