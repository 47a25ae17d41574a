//! Plain loops in place of `collect`, which every program's first build pays for.
//!
//! Each `collect` into a `BTreeMap` compiles a sort of its own, and each into a `Result` a chain of adapters. Together
//! they were a third of this crate's machine code.

use serde_json::Value as Json;

use crate::error::Result;
use crate::value::{Fields, Value};

/// The entries as a map, in which the last of equal keys wins.
pub(crate) fn fields(entries: impl IntoIterator<Item = (String, Value)>) -> Fields {
    let mut fields = Fields::new();
    for (key, value) in entries {
        fields.insert(key, value);
    }
    fields
}

/// What `convert` makes of each item, or its first error.
pub(crate) fn try_list<T, U>(items: &[T], mut convert: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    let mut converted = Vec::with_capacity(items.len());
    for item in items {
        converted.push(convert(item)?);
    }
    Ok(converted)
}

/// The JSON object of what `convert` makes of each entry, or its first error.
pub(crate) fn try_object(
    entries: &Fields,
    mut convert: impl FnMut(&String, &Value) -> Result<(String, Json)>,
) -> Result<Json> {
    let mut object = serde_json::Map::new();
    for (key, value) in entries {
        let (key, json) = convert(key, value)?;
        object.insert(key, json);
    }
    Ok(object.into())
}
