//! Values as JSON, and as the program's own serde types.

use serde_core::Serialize;
use serde_core::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_json::Value as Json;

use super::{MAX_EXACT, Value};
use crate::wire::special;
use crate::{Error, Result};

impl Value {
    /// The value as JSON, in the form that the engine sees: a secret, an asset or a resource is an object with Pulumi's
    /// signature key, and an unknown is its magic string. To encode outputs, use [`to_json`](crate::to_json).
    pub fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(*value),
            Self::Number(number) if number.fract() == 0.0 && number.abs() <= MAX_EXACT => Json::from(*number as i64),
            Self::Number(number) => Json::from(*number),
            Self::String(text) => Json::String(text.clone()),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(entries) => entries.iter().map(|(key, value)| (key.as_str(), value.to_json())).collect(),
            other => special::lower(other).to_json(),
        }
    }

    /// Makes a value of the program's own serde type.
    pub fn serialize(value: &(impl Serialize + ?Sized)) -> Result<Self> {
        Ok(serde_json::to_value(value)?.into())
    }

    /// Reads the value as the program's own serde type. An error does not quote the value, which may be a secret.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_value(self.to_json()).map_err(|error| unquoted(&error.to_string()))
    }
}

/// One of serde's messages without the value in it: ``invalid type: string "a", expected u16``.
fn unquoted(message: &str) -> Error {
    let quoting = ["invalid type", "invalid value", "unknown variant", "unknown field"];
    match quoting.iter().find(|kind| message.starts_with(*kind)) {
        Some(kind) => {
            Error::new(format_args!("{kind}{}", message.rfind(", expected ").map_or("", |at| &message[at..])))
        }
        None => Error::new(message),
    }
}

/// Reads what `serde_json::Value` does, so that a type of your own may have a field of any value.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer).map(Self::from)
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(value),
            Json::Number(number) => match number.as_i128() {
                Some(integer) => Self::integer(integer),
                None => number.as_f64().map_or(Self::Null, Self::Number),
            },
            Json::String(text) => Self::String(text),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Json::Object(entries) => Self::Map(entries.into_iter().map(|(key, value)| (key, value.into())).collect()),
        }
    }
}
