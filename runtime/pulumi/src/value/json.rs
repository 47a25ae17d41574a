//! Values as JSON, and as the program's own serde types.

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{MAX_EXACT, Value};
use crate::Result;
use crate::wire::special;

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
    pub fn serialize(value: &impl Serialize) -> Result<Self> {
        Ok(serde_json::to_value(value)?.into())
    }

    /// Reads the value as the program's own serde type.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_value(self.to_json())?)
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
