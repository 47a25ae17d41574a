//! Generated output structs: reading, writing, copying, comparing and showing them.
//!
//! An SDK has thousands of these, and the compiler's time goes by the number and size of their functions. So a struct
//! lists its fields twice, to build itself and to show them to a visitor, and all else is done here from those lists.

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

    /// Shows the fields to a visitor, in the order of their table, in which [`read`](Self::read) takes them too.
    fn fields(&self, visit: Visitor<'_>);

    /// Wraps a projection in its getters.
    fn project<M>(projection: Projection<M>) -> Self::Fields<M>;
}

impl<T: Object> Object for Box<T> {
    type Fields<M> = T::Fields<M>;

    fn read(from: &mut Reader<'_>) -> Self {
        Box::new(T::read(from))
    }

    fn fields(&self, visit: Visitor<'_>) {
        T::fields(self, visit);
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

/// A function that is shown an object's table, how it differed from that table, and its fields.
pub type Visitor<'a> = &'a mut dyn FnMut(Shape, &Deviations, &[&dyn Field]);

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

/// What `look` makes of an object's fields.
fn inspect<R>(object: &impl Object, mut look: impl FnMut(Shape, &Deviations, &[&dyn Field]) -> R) -> R {
    let mut result = None;
    object.fields(&mut |shape, deviations, fields| result = Some(look(shape, deviations, fields)));
    result.expect("an object shows its fields")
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
        inspect(self, encode_fields)
    }

    fn placeholder() -> Self {
        T::read(&mut Reader(Origin::Nothing(None)))
    }

    fn fit(&self) -> Fit {
        inspect(self, fit_of_fields)
    }
}

fn encode_fields(shape: Shape, deviations: &Deviations, fields: &[&dyn Field]) -> Value {
    let mut entries = deviations.get().map(|differences| differences.unlisted.clone()).unwrap_or_default();
    for ((wire, _, holds), field) in shape.iter().zip(fields) {
        let value = field.to_wire();
        let still_absent = deviations.get().is_some_and(|differences| differences.absent.get(*wire) == Some(&value));
        if !value.is_null() && !still_absent {
            entries.insert((*wire).to_owned(), if holds.is_secret() { value.into_secret() } else { value });
        }
    }
    Value::Map(entries)
}

fn fit_of_fields(_: Shape, deviations: &Deviations, fields: &[&dyn Field]) -> Fit {
    match deviations.get() {
        Some(differences) if !differences.absent.is_empty() => Fit::Incomplete,
        _ if fields.iter().any(|field| field.is_incomplete()) => Fit::Incomplete,
        Some(_) => Fit::Loose,
        None => Fit::Exact,
    }
}

/// `Clone` for an object.
pub fn clone<T: Object>(object: &T) -> T {
    inspect(object, |_, deviations, fields| T::read(&mut Reader(Origin::Copy(fields.iter(), deviations))))
}

/// `PartialEq` for an object.
pub fn equal<T: Object>(one: &T, other: &T) -> bool {
    inspect(one, |_, _, ones| {
        inspect(other, |_, _, others| ones.iter().zip(others).all(|(one, other)| one.equals(*other)))
    })
}

/// `Debug` for an object, without its secret fields.
pub fn debug<T: Object>(object: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    inspect(object, |shape, _, fields| show_fields(short_name(type_name::<T>()), shape, fields, f))
}

fn show_fields(object: &str, shape: Shape, fields: &[&dyn Field], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut shown = f.debug_struct(object);
    for ((_, name, holds), field) in shape.iter().zip(fields) {
        if holds.is_secret() {
            shown.field(name, &format_args!("{}", crate::secrets::HIDDEN));
        } else {
            shown.field(name, field);
        }
    }
    shown.finish()
}
