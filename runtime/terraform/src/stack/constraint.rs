//! The type of a variable, found from the `Deserialize` of its Rust type.
//!
//! A `Deserialize` says what it wants one level at a time. So it is run once for each level, on a deserializer that
//! leads it down a path, notes what it asks for there, and fails. No value of the type is ever made.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use serde_core::de::{self, Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde_json::{Error, Value as Json};

use crate::input::SingleValue;
use crate::input::types::SetOf;
use crate::render::secrets::SecretLiterals;
use crate::render::{self, Renderer};
use crate::spelling;
use crate::value::Value;

/// A type in Terraform's terms, with what Rust knows besides.
pub(crate) enum Constraint {
    Any,
    String,
    /// A string that is one of these.
    Choice(&'static [&'static str]),
    Number,
    /// A whole number within these limits.
    Integer(i64, u64),
    Bool,
    Optional(Box<Self>),
    /// The type of an attribute, and the expression that it is if it is left out.
    Defaulted(Box<Self>, String),
    /// `list`, `set` or `map`, and the type of its items.
    Collection(&'static str, Box<Self>),
    Tuple(Vec<Self>),
    Object(Vec<(&'static str, Self)>),
}

impl Constraint {
    pub fn of<T: DeserializeOwned>() -> Self {
        trace(|probe| drop(T::deserialize(probe)), &[], &[])
    }

    /// Whether the engine is left to find the type of some part.
    pub fn has_any(&self) -> bool {
        match self {
            Self::Optional(inner) | Self::Defaulted(inner, _) | Self::Collection(_, inner) => inner.has_any(),
            Self::Tuple(items) => items.iter().any(Self::has_any),
            Self::Object(fields) => fields.iter().any(|(_, field)| field.has_any()),
            other => matches!(other, Self::Any),
        }
    }

    /// Makes the attribute at `path`, whose names have dots between them, optional with this default.
    pub fn give_default(&mut self, path: &str, default: &Value) -> crate::Result<()> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let fields = match self {
            Self::Optional(inner) | Self::Defaulted(inner, _) | Self::Collection(_, inner) => {
                return inner.give_default(path, default);
            }
            Self::Object(fields) => fields.as_mut_slice(),
            _ => &mut [],
        };
        let name = spelling::find(name, &Vec::from_iter(fields.iter().map(|(name, _)| *name)))?;
        for (_, field) in fields.iter_mut().filter(|(other, _)| *other == name) {
            if !rest.is_empty() {
                return field.give_default(rest, default);
            }
            render::literal(default, |text| Ok(text))?;
            let default = Renderer::new(None, &SecretLiterals::default()).expression(default)?;
            *field = Self::Defaulted(Box::new(std::mem::replace(field, Self::Any)), default);
        }
        Ok(())
    }

    /// Some value of the type, with which to get past it.
    fn sample(&self) -> Json {
        match self {
            Self::Any | Self::Optional(_) | Self::Defaulted(..) => Json::Null,
            Self::String => "".into(),
            Self::Choice(names) => names.first().copied().into(),
            Self::Number | Self::Integer(..) => 1.into(),
            Self::Bool => false.into(),
            Self::Collection("map", _) => Json::Object(serde_json::Map::new()),
            Self::Collection(..) => Json::Array(Vec::new()),
            Self::Tuple(items) => items.iter().map(Self::sample).collect(),
            Self::Object(fields) => Json::Array(fields.iter().map(|(_, field)| field.sample()).collect()),
        }
    }
}

/// The type in Terraform's syntax.
impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attribute = |(name, field): &(&str, Self)| match field {
            Self::Optional(inner) => format!("{name} = optional({inner})"),
            Self::Defaulted(inner, default) => format!("{name} = optional({inner}, {default})"),
            _ => format!("{name} = {field}"),
        };
        match self {
            Self::Any => f.write_str("any"),
            Self::String | Self::Choice(_) => f.write_str("string"),
            Self::Number | Self::Integer(..) => f.write_str("number"),
            Self::Bool => f.write_str("bool"),
            Self::Optional(inner) | Self::Defaulted(inner, _) => inner.fmt(f),
            Self::Collection(kind, item) => write!(f, "{kind}({item})"),
            Self::Tuple(items) => {
                write!(f, "tuple([{}])", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Object(fields) => {
                write!(f, "object({{{}}})", Vec::from_iter(fields.iter().map(attribute)).join(", "))
            }
        }
    }
}

/// The names under which the fields of `T` are serialized, if it is a struct.
pub(crate) fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    if let Some(Asked::Struct(names)) = ask(|probe| drop(T::deserialize(probe)), &[]) { names } else { &[] }
}

/// One step of the path down a type.
#[derive(Clone)]
enum Step {
    /// Into the item of an option, list, set or tuple that comes after these.
    Item(Vec<Json>),
    /// Into the key of a map.
    Key,
    /// Into the value under this key of a map or struct.
    Value(Json),
    /// Into this variant of an enum.
    Variant(&'static str),
}

/// What a `Deserialize` asked for at the end of a path.
enum Asked {
    Scalar(Constraint),
    Option,
    List,
    Set,
    Map,
    Tuple(usize),
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
    /// The name of a field, as a struct with `flatten` asks of a map.
    Identifier,
}

fn ask(deserialize: fn(Probe<'_>), path: &[Step]) -> Option<Asked> {
    let asked = Cell::new(None);
    deserialize(Probe { path, asked: &asked, items_given: 0 });
    asked.into_inner()
}

/// The type at the end of `path`, within the structs that have the `outer` fields. Terraform has no recursive types.
fn trace(deserialize: fn(Probe<'_>), path: &[Step], outer: &[&'static [&'static str]]) -> Constraint {
    const DEEPEST: usize = 32;
    let then = |step| [path, &[step]].concat();
    let inner = |step| trace(deserialize, &then(step), outer);
    let item = || Box::new(inner(Step::Item(Vec::new())));
    match ask(deserialize, path).filter(|_| path.len() < DEEPEST) {
        Some(Asked::Scalar(scalar)) => scalar,
        Some(Asked::Option) => Constraint::Optional(item()),
        Some(Asked::List) => Constraint::Collection("list", item()),
        Some(Asked::Set) => Constraint::Collection("set", item()),
        Some(Asked::Map) if !matches!(ask(deserialize, &then(Step::Key)), Some(Asked::Identifier)) => {
            Constraint::Collection("map", Box::new(inner(Step::Value(inner(Step::Key).sample()))))
        }
        Some(Asked::Tuple(length)) => {
            let mut items: Vec<Constraint> = Vec::new();
            while items.len() < length {
                items.push(inner(Step::Item(items.iter().map(Constraint::sample).collect())));
            }
            Constraint::Tuple(items)
        }
        Some(Asked::Struct(names)) if !outer.contains(&names) => {
            let outer = [outer, &[names]].concat();
            let field = |name: &&'static str| (*name, trace(deserialize, &then(Step::Value((*name).into())), &outer));
            Constraint::Object(names.iter().map(field).collect())
        }
        Some(Asked::Enum(names)) if names.iter().all(|name| ask(deserialize, &then(Step::Variant(name))).is_some()) => {
            Constraint::Choice(names)
        }
        _ => Constraint::Any,
    }
}

/// The deserializer that follows `path`.
#[derive(Clone, Copy)]
struct Probe<'a> {
    path: &'a [Step],
    asked: &'a Cell<Option<Asked>>,
    items_given: usize,
}

impl Probe<'_> {
    fn next(self) -> Self {
        Self { path: &self.path[1..], items_given: 0, ..self }
    }

    fn stop<T>(self, asked: Asked) -> Result<T, Error> {
        self.asked.set(Some(asked));
        Err(de::Error::custom("only the type is wanted"))
    }

    /// Notes what was asked for if the path ends here, and otherwise goes on.
    fn stop_or<T>(self, asked: Asked, go_on: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        if self.path.is_empty() { self.stop(asked) } else { go_on() }
    }
}

/// The name by which a [`SetOf`] tells the probe that it is no list.
const SET: &str = "terraform::SetOf";

macro_rules! scalars {
    ($($method:ident => $constraint:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            self.stop(Asked::Scalar($constraint))
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    scalars! {
        deserialize_any => Constraint::Any,
        deserialize_bool => Constraint::Bool,
        deserialize_char => Constraint::String,
        deserialize_str => Constraint::String,
        deserialize_string => Constraint::String,
        deserialize_f32 => Constraint::Number,
        deserialize_f64 => Constraint::Number,
        deserialize_i128 => Constraint::Number,
        deserialize_u128 => Constraint::Number,
        deserialize_i8 => Constraint::Integer(i8::MIN.into(), i8::MAX as u64),
        deserialize_i16 => Constraint::Integer(i16::MIN.into(), i16::MAX as u64),
        deserialize_i32 => Constraint::Integer(i32::MIN.into(), i32::MAX as u64),
        deserialize_i64 => Constraint::Integer(i64::MIN, i64::MAX as u64),
        deserialize_u8 => Constraint::Integer(0, u8::MAX.into()),
        deserialize_u16 => Constraint::Integer(0, u16::MAX.into()),
        deserialize_u32 => Constraint::Integer(0, u32::MAX.into()),
        deserialize_u64 => Constraint::Integer(0, u64::MAX),
    }

    serde_core::forward_to_deserialize_any!(bytes byte_buf unit unit_struct ignored_any);

    fn deserialize_identifier<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.stop(Asked::Identifier)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.stop_or(Asked::Option, || visitor.visit_some(self.next()))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Error> {
        if name == SET && self.path.is_empty() { self.stop(Asked::Set) } else { visitor.visit_newtype_struct(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.stop_or(Asked::List, || visitor.visit_seq(self))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.stop_or(Asked::Tuple(length), || visitor.visit_seq(self))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.stop_or(Asked::Map, || visitor.visit_map(self))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.stop_or(Asked::Struct(fields), || visitor.visit_map(self))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let [Step::Variant(name)] = self.path else { return self.stop(Asked::Enum(variants)) };
        // Only a variant with no data can be made from its name.
        visitor.visit_enum(IntoDeserializer::<Error>::into_deserializer(*name))?;
        self.stop(Asked::Scalar(Constraint::String))
    }
}

impl<'de> de::SeqAccess<'de> for Probe<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Step::Item(before) = &self.path[0] else { return Ok(None) };
        self.items_given += 1;
        match before.get(self.items_given - 1) {
            Some(sample) => seed.deserialize(sample.clone()).map(Some),
            None => seed.deserialize(self.next()).map(Some),
        }
    }
}

impl<'de> de::MapAccess<'de> for Probe<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        match &self.path[0] {
            Step::Value(key) => seed.deserialize(key.clone()).map(Some),
            _ => seed.deserialize(self.next()).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.next())
    }
}

/// Any literal. As the type of a variable, it is `any`.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer).map(Json::into_value)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for SetOf<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(SET, SetVisitor(PhantomData))
    }
}

struct SetVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for SetVisitor<T> {
    type Value = SetOf<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a set")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<SetOf<T>, D::Error> {
        Vec::<T>::deserialize(deserializer).map(SetOf)
    }
}
