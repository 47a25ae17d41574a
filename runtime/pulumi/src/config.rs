//! The stack's configuration.

use std::any::type_name;
use std::sync::Arc;

use serde_core::de::DeserializeOwned;

use crate::engine::Run;
use crate::output::{Dependencies, Resolved, outputs_in};
use crate::typed::rules::{Pass, Rule, Rules, Scalar};
use crate::typed::serde::deserialized;
use crate::value::INEXACT;
use crate::wire::special::unmarked;
use crate::{Data, Error, Map, Output, Result, Value};

/// The configuration under one namespace. Values other than strings are read as JSON.
///
/// Only the `secret` getters return a value that was set with `--secret`, since the others could not mark it.
#[derive(Clone, Copy)]
pub struct Config<'a> {
    run: &'a Arc<Run>,
    namespace: &'a str,
    rules: &'static Rules,
}

impl<'a> Config<'a> {
    pub(crate) fn new(run: &'a Arc<Run>, namespace: &'a str) -> Self {
        Self { run, namespace, rules: Rules::NONE }
    }

    pub(crate) fn with_rules(self, rules: &'static Rules) -> Self {
        Self { rules, ..self }
    }

    /// A value, if it is set.
    pub fn get<T: Data>(&self, name: &str) -> Result<Option<T>> {
        let key = self.key(name);
        if self.run.settings.secret_keys.contains(&key) {
            return Err(Error::new(format_args!(
                "configuration `{key}` is secret: read it with `get_secret` or `require_secret`"
            )));
        }
        let value = self.value(name, |value| T::decode(value).map(drop))?;
        value.map(|value| T::decode(&value)).transpose()
    }

    /// A value that must be set.
    pub fn require<T: Data>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| self.missing(name, ""))
    }

    /// A value as a secret, if it is set. `T` is a plain type such as `String`, or a serde type of your own.
    pub fn get_secret<T: DeserializeOwned>(&self, name: &str) -> Result<Option<Output<T>>> {
        Ok(self.value(name, |value| deserialized::<T>(value).map(drop))?.map(|value| self.secret(name, value)))
    }

    /// A value that must be set, as a secret.
    pub fn require_secret<T: DeserializeOwned>(&self, name: &str) -> Result<Output<T>> {
        self.secret_of(name, type_name::<T>(), |value| deserialized::<T>(value).map(drop))
    }

    /// A secret of a type that `check` tests for. It must be set, unless the type is an `Option`.
    pub(crate) fn secret_of<T>(&self, name: &str, ty: &str, check: fn(&Value) -> Result<()>) -> Result<Output<T>> {
        match self.value(name, check)? {
            Some(value) => Ok(self.secret(name, value)),
            None if ty.starts_with(type_name::<Option<()>>().trim_end_matches("()>")) => {
                Ok(self.secret(name, Value::Null))
            }
            None => Err(self.missing(name, " --secret")),
        }
    }

    /// A structured value as the program's own serde type, if it is set.
    ///
    /// For one that holds secrets, use [`get_secret`](Self::get_secret).
    pub fn get_object<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        // This refuses a secret. The text is then parsed anew, since a `Value` would round large integers.
        let Some(text) = self.get::<String>(name)? else { return Ok(None) };
        serde_json::from_str(&text).map(Some).map_err(|error| self.locate(name, &error.into()))
    }

    /// A structured value that must be set, as the program's own serde type.
    pub fn require_object<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.get_object(name)?.ok_or_else(|| self.missing(name, " --path"))
    }

    fn key(&self, name: &str) -> String {
        format!("{}:{name}", self.namespace)
    }

    fn locate(&self, name: &str, error: &Error) -> Error {
        error.context(format_args!("configuration `{}`", self.key(name)))
    }

    fn missing(&self, name: &str, flag: &str) -> Error {
        let key = self.key(name);
        Error::new(format_args!("configuration `{key}` is required: set it with `pulumi config set{flag} {key} VALUE`"))
    }

    fn secret<T>(&self, name: &str, value: Value) -> Output<T> {
        let origin = Some(format!("configuration `{}`", self.key(name)).into());
        let resolved = Resolved { origin, ..Resolved::new(value.into_secret(), Dependencies::default()) };
        Output::ready(Some(self.run.clone()), Ok(resolved))
    }

    /// The value that `check` accepts, with the schema's defaults and without marks.
    fn value(&self, name: &str, check: fn(&Value) -> Result<()>) -> Result<Option<Value>> {
        let mut entry = Map::new();
        if let Some(text) = self.run.settings.config.get(&self.key(name)) {
            entry.insert(name.to_owned(), parse(text, check).map_err(|error| self.locate(name, &error))?);
        }
        let rules = self.rules.0.iter().filter(|(key, rule)| *key == name && !matches!(rule, Rule::Secret));
        for (_, rule) in rules {
            rule.apply(name, &mut entry, Pass::All(&self.run.settings)).map_err(|error| self.locate(name, &error))?;
        }
        let Some(value) = entry.remove(name) else { return Ok(None) };
        let value = unmarked(&value);
        check(&value).map_err(|error| self.locate(name, &error))?;
        Ok(Some(value))
    }
}

/// The engine sends every value as text. It is JSON if that gives the type that is wanted, and else a string.
fn parse(text: &str, check: fn(&Value) -> Result<()>) -> Result<Value> {
    let json = serde_json::from_str::<serde_json::Value>(text).ok().map(Value::from);
    let readings = [json.filter(|json| json.as_str().is_none()), Some(Value::String(text.to_owned()))];
    // Read as a float, a long integer would be rounded.
    let number = if text.parse::<i128>().is_ok() { Scalar::Integer } else { Scalar::Number };
    let lenient = [Scalar::Bool, number].map(|scalar| scalar.parse(text).ok());
    // The first reading gives the most telling error if none fits.
    let mut readings = readings.into_iter().chain(lenient).flatten().peekable();
    let first = readings.peek().cloned().unwrap_or_default();
    let value = readings.find(|reading| !reading.is_null() && check(&with_numbers(reading)).is_ok()).unwrap_or(first);
    if outputs_in(&value).is_empty() { Ok(value) } else { Err(Error::new(INEXACT)) }
}

/// A reading with a number for each integer that is too long, which it holds as a failed output.
fn with_numbers(reading: &Value) -> Value {
    let mut reading = reading.clone();
    reading.walk_mut(&mut |part| {
        if let Value::Output(_) = part {
            *part = Value::Number(1.0);
        }
    });
    reading
}
