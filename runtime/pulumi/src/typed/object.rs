//! Generated structs: reading, writing, copying, comparing and showing them.
//!
//! An SDK has thousands of these, and the compiler's time goes by the number and size of their functions. So a struct
//! lists its fields twice, to build itself and to lend them, and all else is done here from those two lists.

use std::any::{Any, type_name};
use std::borrow::Cow;
use std::{fmt, slice};

use super::data::for_tuples;
use super::projection::Projection;
use crate::{Data, Error, Map, Result, Value};

/// A struct with the properties of an object type.
pub trait Object: Sized + 'static {
    /// The getters that an output of this type offers.
    type Fields<M>;

    /// Builds it, taking each field from the reader.
    fn read(from: &mut Reader<'_>) -> Self;

    /// Lends the fields, in the order in which [`read`](Self::read) takes them.
    fn fields(&self, to: Visitor<'_>);

    /// Wraps a projection in its getters.
    fn project<M>(projection: Projection<M>) -> Self::Fields<M>;
}

impl<T: Object> Object for Box<T> {
    type Fields<M> = T::Fields<M>;

    fn read(from: &mut Reader<'_>) -> Self {
        Box::new(T::read(from))
    }

    fn fields(&self, to: Visitor<'_>) {
        T::fields(self, to);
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
}

impl<T: Data + fmt::Debug + PartialEq> Field for T {
    fn to_wire(&self) -> Value {
        self.encode()
    }

    fn equals(&self, other: &dyn Field) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

type Fields<'a> = &'a [&'a dyn Field];

/// Borrows the fields of an object.
pub struct Visitor<'a>(&'a mut dyn FnMut(&str, Fields<'_>));

impl Visitor<'_> {
    /// `names` has a word for each field: `rust_name=wireName`, with `!` in place of `=` if the field is secret. The
    /// wire name is percent-encoded.
    pub fn visit(self, names: &str, fields: impl Lent) {
        let mut list = Vec::new();
        fields.list(&mut list);
        (self.0)(names, &list);
    }
}

/// References to fields, in tuples that may nest. A slice of `&dyn Field` takes the compiler half as long again.
pub trait Lent {
    /// Appends them in order.
    fn list<'a>(&'a self, to: &mut Vec<&'a dyn Field>);
}

impl<T: Field> Lent for &T {
    fn list<'a>(&'a self, to: &mut Vec<&'a dyn Field>) {
        to.push(*self);
    }
}

impl Lent for () {
    fn list(&self, _: &mut Vec<&dyn Field>) {}
}

macro_rules! lent {
    ($($type:ident $index:tt)*) => {
        impl<$($type: Lent),*> Lent for ($($type,)*) {
            fn list<'a>(&'a self, to: &mut Vec<&'a dyn Field>) {
                $(self.$index.list(to);)*
            }
        }
    };
}
for_tuples!(lent);

struct Name<'a> {
    rust: &'a str,
    wire: Cow<'a, str>,
    secret: bool,
}

fn parse_names(names: &str) -> impl Iterator<Item = Name<'_>> {
    names.split(' ').filter_map(|word| {
        let (rust, wire) = word.split_once(['=', '!'])?;
        let wire = percent_encoding::percent_decode_str(wire).decode_utf8_lossy();
        Some(Name { rust, wire, secret: word[rust.len()..].starts_with('!') })
    })
}

/// What `look` makes of an object's names and fields.
fn inspect<R>(object: &impl Object, mut look: impl FnMut(&str, Fields<'_>) -> R) -> R {
    let mut result = None;
    object.fields(Visitor(&mut |names, fields| result = Some(look(names, fields))));
    result.expect("an object lends its fields")
}

/// Supplies the fields of an object. It keeps the first error, so that generated code needs no `?`.
pub struct Reader<'a>(Source<'a>);

enum Source<'a> {
    Wire(&'a Value),
    Copy(slice::Iter<'a, &'a dyn Field>),
    /// Placeholders: from the start, or since a field failed.
    Nothing(Option<Error>),
}

impl Reader<'_> {
    /// The next field, whose wire name is `key`.
    pub fn get<T: Data + Clone>(&mut self, key: &str) -> T {
        match &mut self.0 {
            Source::Wire(object) => match T::decode(&object[key]) {
                Ok(field) => return field,
                Err(error) => self.0 = Source::Nothing(Some(error.at_key(key))),
            },
            Source::Copy(fields) => {
                let field = fields.next().and_then(|field| (*field as &dyn Any).downcast_ref());
                return T::clone(field.expect("an object reads and lends its fields in the same order"));
            }
            Source::Nothing(_) => {}
        }
        T::placeholder()
    }
}

impl<T: Object> Data for T {
    fn decode(value: &Value) -> Result<Self> {
        if value.as_map().is_none() {
            return Err(value.mismatch(&format!("an object of type `{}`", short_name(type_name::<T>()))));
        }
        let mut reader = Reader(Source::Wire(value));
        let object = T::read(&mut reader);
        if let Source::Nothing(Some(error)) = reader.0 { Err(error) } else { Ok(object) }
    }

    fn encode(&self) -> Value {
        inspect(self, encode_fields)
    }

    fn placeholder() -> Self {
        T::read(&mut Reader(Source::Nothing(None)))
    }

    fn fits(value: &Value) -> bool {
        inspect(&Self::placeholder(), |names, _| has_only(names, value))
    }
}

/// A struct's name without its path, or a `Box` around it.
fn short_name(type_name: &str) -> &str {
    type_name.rsplit("::").next().unwrap_or(type_name).trim_end_matches('>')
}

fn encode_fields(names: &str, fields: Fields<'_>) -> Value {
    let mut entries = Map::new();
    for (name, field) in parse_names(names).zip(fields) {
        let value = field.to_wire();
        if !value.is_null() {
            entries.insert(name.wire.into_owned(), if name.secret { value.into_secret() } else { value });
        }
    }
    Value::Map(entries)
}

fn has_only(names: &str, value: &Value) -> bool {
    let names: Vec<_> = parse_names(names).collect();
    value.as_map().is_some_and(|entries| entries.keys().all(|key| names.iter().any(|name| name.wire == *key)))
}

/// `Clone` for an object.
pub fn clone<T: Object>(object: &T) -> T {
    inspect(object, |_, fields| T::read(&mut Reader(Source::Copy(fields.iter()))))
}

/// `PartialEq` for an object.
pub fn equal<T: Object>(one: &T, other: &T) -> bool {
    inspect(one, |_, ones| inspect(other, |_, others| ones.iter().zip(others).all(|(one, other)| one.equals(*other))))
}

/// `Debug` for an object, without its secret fields.
pub fn debug<T: Object>(object: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    inspect(object, |names, fields| show_fields(short_name(type_name::<T>()), names, fields, f))
}

fn show_fields(object: &str, names: &str, fields: Fields<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut shown = f.debug_struct(object);
    for (name, field) in parse_names(names).zip(fields) {
        if name.secret {
            shown.field(name.rust, &format_args!("{}", crate::secrets::HIDDEN));
        } else {
            shown.field(name.rust, field);
        }
    }
    shown.finish()
}
