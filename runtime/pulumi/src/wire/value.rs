//! Values as `google.protobuf.Value` and `google.protobuf.Struct`.

use std::sync::Arc;

use super::proto::{Field, Message, Writer, malformed, next_field, text};
use super::special;
use crate::engine::Run;
use crate::{Error, Map, Result, Value};

/// Far deeper than real values, and well within the stacks of the runtime's threads.
const MAX_DEPTH: usize = 2000;

impl Writer {
    /// A `Struct`. The resources in it must have been registered.
    pub(crate) fn properties(&mut self, field: u32, properties: &Map<Value>) -> &mut Self {
        self.message(field, |object| {
            for (key, value) in properties {
                object.message(1, |entry| entry.string(1, key).value(2, value));
            }
            object
        })
    }

    pub(crate) fn value(&mut self, field: u32, value: &Value) -> &mut Self {
        self.message(field, |kind| kind.kind(value))
    }

    fn kind(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::Null => self.number(1, 0),
            Value::Number(number) => self.double(2, *number),
            Value::String(text) => self.bytes(3, text.as_bytes()),
            Value::Bool(value) => self.number(4, *value as u64),
            Value::Map(entries) => self.properties(5, entries),
            Value::List(items) => self.message(6, |list| items.iter().fold(list, |list, item| list.value(1, item))),
            other => self.kind(&special::lower(other)),
        }
    }
}

impl Message<'_> {
    /// A `Struct`. References in it fetch their resources' outputs through `run`.
    pub(crate) fn properties(&self, field: u32, run: Option<&Arc<Run>>) -> Result<Map<Value>> {
        Decoder { run, keep_outputs: false, depth: 0 }.object(self.bytes(field))
    }

    /// Like [`properties`](Self::properties), with each output value as an output that keeps its dependencies.
    pub(crate) fn properties_with_outputs(&self, field: u32, run: &Arc<Run>) -> Result<Map<Value>> {
        Decoder { run: Some(run), keep_outputs: true, depth: 0 }.object(self.bytes(field))
    }

    pub(crate) fn value(&self, field: u32, run: Option<&Arc<Run>>) -> Result<Value> {
        Decoder { run, keep_outputs: false, depth: 0 }.value(self.bytes(field))
    }
}

#[derive(Clone, Copy)]
struct Decoder<'a> {
    run: Option<&'a Arc<Run>>,
    keep_outputs: bool,
    depth: usize,
}

impl Decoder<'_> {
    fn object(self, mut bytes: &[u8]) -> Result<Map<Value>> {
        let mut entries = Map::new();
        while let Some((1, Field::Bytes(mut entry))) = next_field(&mut bytes)? {
            let (mut key, mut value) = (String::new(), Value::Null);
            while let Some(field) = next_field(&mut entry)? {
                match field {
                    (1, Field::Bytes(bytes)) => key = text(bytes),
                    (2, Field::Bytes(bytes)) => value = self.value(bytes)?,
                    _ => return Err(malformed()),
                }
            }
            entries.insert(key, value);
        }
        Ok(entries)
    }

    fn list(self, mut bytes: &[u8]) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        while let Some((1, Field::Bytes(item))) = next_field(&mut bytes)? {
            items.push(self.value(item)?);
        }
        Ok(items)
    }

    fn value(self, mut bytes: &[u8]) -> Result<Value> {
        if self.depth == MAX_DEPTH {
            return Err(Error::new(format_args!("received a value that is nested more than {MAX_DEPTH} deep")));
        }
        let inner = Self { depth: self.depth + 1, ..self };
        Ok(match next_field(&mut bytes)? {
            None | Some((1, _)) => Value::Null,
            Some((2, Field::Bytes(number))) => {
                Value::Number(f64::from_le_bytes(number.try_into().map_err(|_| malformed())?))
            }
            Some((3, Field::Bytes(bytes))) => special::raise_string(text(bytes)),
            Some((4, Field::Number(number))) => Value::Bool(number != 0),
            Some((5, Field::Bytes(object))) => {
                special::raise_object(inner.object(object)?, self.run, self.keep_outputs)?
            }
            Some((6, Field::Bytes(list))) => Value::List(inner.list(list)?),
            Some(_) => return Err(malformed()),
        })
    }
}
