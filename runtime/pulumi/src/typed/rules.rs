//! A schema's consts, defaults and secrets, as tables that are applied to whole wire values.
//!
//! They run after outputs have resolved, so they reach dynamic values and what outputs hold as well as setters.

use crate::engine::Settings;
use crate::wire::special;
use crate::{Error, Map, Result, Value};

/// The rules of an object's properties, by wire name, in the order in which they apply.
pub struct Rules(pub &'static [(&'static str, Rule)]);

/// What a schema says about one property.
pub enum Rule {
    /// It always has this value.
    Const(Literal),
    /// If unset, it comes from the first of these environment variables that is not empty.
    Env(Scalar, &'static [&'static str]),
    /// If unset, it has this value.
    Default(Literal),
    /// It is secret.
    Secret,
    /// Objects inside it have rules.
    Nested(Nested),
}

/// The way from a value to the objects in it that have rules.
pub enum Nested {
    /// The value is such an object.
    Object(&'static Rules),
    /// Through each item of a list.
    List(&'static Nested),
    /// Through each value of a map.
    Map(&'static Nested),
    /// A union whose member is told by the value of a property.
    Tagged(&'static str, &'static [(&'static str, &'static Nested)]),
    /// A union without tags.
    Any(&'static [Nested]),
}

/// A value written in a schema.
#[derive(Clone, Copy)]
pub enum Literal {
    /// A boolean.
    Bool(bool),
    /// An integer.
    Integer(i64),
    /// A number.
    Number(f64),
    /// A string.
    String(&'static str),
}

/// What an environment variable is read as.
#[derive(Clone, Copy)]
pub enum Scalar {
    /// A boolean.
    Bool,
    /// An integer.
    Integer,
    /// A number.
    Number,
    /// A string.
    String,
}

impl Literal {
    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Bool(value) => Value::Bool(value),
            Self::Integer(number) => Value::Number(number as f64),
            Self::Number(number) => Value::Number(number),
            Self::String(text) => Value::String(text.to_owned()),
        }
    }
}

impl Scalar {
    pub(crate) fn parse(self, text: &str) -> Result<Value> {
        let (value, expected) = match (self, text) {
            (Self::String, _) => return Ok(Value::String(text.to_owned())),
            (Self::Bool, "1" | "t" | "T" | "true" | "TRUE" | "True") => return Ok(Value::Bool(true)),
            (Self::Bool, "0" | "f" | "F" | "false" | "FALSE" | "False") => return Ok(Value::Bool(false)),
            (Self::Bool, _) => (None, "`true` or `false`"),
            (Self::Integer, _) => (text.parse().ok().map(Value::integer), "an integer within 2^53"),
            (Self::Number, _) => (text.parse().ok().map(Value::Number), "a number"),
        };
        let valid = value.filter(|value| value.as_f64().is_some_and(f64::is_finite));
        valid.ok_or_else(|| Error::new(format_args!("expected {expected}")))
    }

    fn read(self, variables: &[&str], settings: &Settings) -> Result<Option<Value>> {
        let found = variables.iter().find_map(|name| Some((name, settings.variable(name)?)));
        let Some((name, text)) = found else { return Ok(None) };
        self.parse(&text).map(Some).map_err(|error| error.context(format_args!("environment variable {name}")))
    }
}

/// Which rules to apply.
#[derive(Clone, Copy)]
pub(crate) enum Pass<'a> {
    All(&'a Settings),
    SecretsOnly,
}

impl Rules {
    pub(crate) const NONE: &'static Self = &Self(&[]);

    /// The properties that are secret as a whole.
    pub(crate) fn secret_names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(|(_, rule)| matches!(rule, Rule::Secret)).map(|(key, _)| *key)
    }

    pub(crate) fn apply(&self, properties: &mut Map<Value>, pass: Pass<'_>) -> Result<()> {
        for (key, rule) in self.0 {
            rule.apply(key, properties, pass).map_err(|error| error.at_key(key))?;
        }
        Ok(())
    }
}

impl Rule {
    pub(crate) fn apply(&self, key: &str, properties: &mut Map<Value>, pass: Pass<'_>) -> Result<()> {
        let given = properties.get_mut(key).filter(|value| !value.is_null());
        let filled = match (self, given, pass) {
            (Self::Const(literal), _, Pass::All(_)) | (Self::Default(literal), None, Pass::All(_)) => {
                Some(literal.to_value())
            }
            (Self::Env(scalar, variables), None, Pass::All(settings)) => scalar.read(variables, settings)?,
            (Self::Secret, Some(value), _) => Some(std::mem::take(value).into_secret()),
            (Self::Nested(nested), Some(value), _) => return nested.apply(value, pass),
            _ => None,
        };
        if let Some(value) = filled {
            properties.insert(key.to_owned(), value);
        }
        Ok(())
    }
}

impl Nested {
    fn apply(&self, value: &mut Value, pass: Pass<'_>) -> Result<()> {
        let Some(value) = special::content(value) else { return Ok(()) };
        match (self, value) {
            (Self::Object(rules), Value::Map(entries)) => rules.apply(entries, pass),
            (Self::List(inner), Value::List(items)) => (items.iter_mut().enumerate())
                .try_for_each(|(index, item)| inner.apply(item, pass).map_err(|error| error.at_index(index))),
            (Self::Map(inner), Value::Map(entries)) => {
                entries.values_mut().try_for_each(|entry| inner.apply(entry, pass).map_err(|error| error.at_index('*')))
            }
            (Self::Tagged(key, arms), value) => {
                let Value::Map(entries) = value else { return Ok(()) };
                match entries.get_mut(*key).and_then(special::content).and_then(|tag| tag.as_str()) {
                    Some(tag) => {
                        arms.iter().find(|(name, _)| *name == tag).map_or(Ok(()), |(_, arm)| arm.apply(value, pass))
                    }
                    None => arms.iter().try_for_each(|(_, arm)| arm.apply(value, Pass::SecretsOnly)),
                }
            }
            (Self::Any(arms), value) => {
                // One member's defaults would be wrong for another, but a secret too many does no harm.
                let ambiguous = arms.iter().filter(|arm| arm.has_shape_of(value)).count() > 1;
                arms.iter().try_for_each(|arm| arm.apply(value, if ambiguous { Pass::SecretsOnly } else { pass }))
            }
            _ => Ok(()),
        }
    }

    fn has_shape_of(&self, value: &Value) -> bool {
        match self {
            Self::List(_) => matches!(value, Value::List(_)),
            Self::Object(_) | Self::Map(_) | Self::Tagged(..) => matches!(value, Value::Map(_)),
            Self::Any(arms) => arms.iter().any(|arm| arm.has_shape_of(value)),
        }
    }
}
