//! Values as `google.protobuf.Value` and `google.protobuf.Struct`.
//!
//! These two are written straight from the runtime's own types and read straight into them, since a struct for each
//! would be a second copy of every property.

use std::sync::Arc;

use super::protobuf::{Content, Element, Field, KEY, VALUE, Writer, malformed, next_field, read_entry};
use super::special;
use crate::engine::Run;
use crate::{Error, Map, Result, Value};

/// The fields of `google.protobuf.Value`, of which it has one.
const NULL_VALUE: u32 = 1;
const NUMBER_VALUE: u32 = 2;
const STRING_VALUE: u32 = 3;
const BOOL_VALUE: u32 = 4;
const STRUCT_VALUE: u32 = 5;
const LIST_VALUE: u32 = 6;

/// The only field of `google.protobuf.Struct`, which is a map.
const FIELDS: u32 = 1;

/// The only field of `google.protobuf.ListValue`.
const VALUES: u32 = 1;

/// Far deeper than real values, and well within the stacks of the runtime's threads.
const MAX_DEPTH: usize = 2000;

/// A field that holds the program's values. It borrows them, so that a message makes no copy.
#[derive(Default)]
pub enum Payload<'a, T> {
    /// The message lacks the field.
    #[default]
    Absent,
    /// What is to be sent. The resources in it must have been registered.
    Borrowed(&'a T),
    /// What was received. The receiver decodes it, since references in it belong to a run.
    Encoded(&'a [u8]),
}

/// A field of the type `google.protobuf.Struct`.
pub type Properties<'a> = Payload<'a, Map<Value>>;

impl<'a, T> Payload<'a, T> {
    fn write_with(&self, number: u32, writer: &mut Writer, write: fn(&T, u32, &mut Writer)) {
        match self {
            Self::Absent => {}
            Self::Borrowed(content) => write(content, number, writer),
            Self::Encoded(bytes) => bytes.put(number, writer),
        }
    }

    fn received(&self) -> &'a [u8] {
        debug_assert!(!matches!(self, Self::Borrowed(_)), "only what was received is decoded");
        if let Self::Encoded(bytes) = self { bytes } else { &[] }
    }
}

impl<'a> Field<'a> for Properties<'a> {
    fn write(&self, number: u32, writer: &mut Writer) {
        self.write_with(number, writer, write_struct);
    }

    fn read(&mut self, content: Content<'a>) -> Result<()> {
        content.bytes().map(|bytes| *self = Self::Encoded(bytes))
    }
}

impl<'a> Field<'a> for Payload<'a, Value> {
    fn write(&self, number: u32, writer: &mut Writer) {
        self.write_with(number, writer, write_value);
    }

    fn read(&mut self, content: Content<'a>) -> Result<()> {
        content.bytes().map(|bytes| *self = Self::Encoded(bytes))
    }
}

fn write_struct(properties: &Map<Value>, number: u32, writer: &mut Writer) {
    writer.nested(number, &mut |object| {
        for (key, value) in properties {
            object.nested(FIELDS, &mut |entry| {
                key.put(KEY, entry);
                write_value(value, VALUE, entry);
            });
        }
    });
}

fn write_value(value: &Value, number: u32, writer: &mut Writer) {
    writer.nested(number, &mut |writer| write_kind(value, writer));
}

fn write_kind(value: &Value, writer: &mut Writer) {
    match value {
        Value::Null => 0.put(NULL_VALUE, writer),
        Value::Number(number) => number.put(NUMBER_VALUE, writer),
        Value::String(text) => text.put(STRING_VALUE, writer),
        Value::Bool(value) => value.put(BOOL_VALUE, writer),
        Value::Map(entries) => write_struct(entries, STRUCT_VALUE, writer),
        Value::List(items) => {
            writer.nested(LIST_VALUE, &mut |list| items.iter().for_each(|item| write_value(item, VALUES, list)));
        }
        other => write_kind(&special::lower(other), writer),
    }
}

impl Properties<'_> {
    /// The properties, in which a resource reference is no more than its URN and id.
    pub fn decode_plain(&self) -> Result<Map<Value>> {
        Decoder { run: None, keep_outputs: false, depth: 0 }.object(self.received())
    }

    /// The properties, in which references fetch their resources' outputs through `run`.
    pub(crate) fn decode(&self, run: &Arc<Run>) -> Result<Map<Value>> {
        Decoder { run: Some(run), keep_outputs: false, depth: 0 }.object(self.received())
    }

    /// Like [`decode`](Self::decode), with each output value as an output that keeps its dependencies.
    pub(crate) fn decode_with_outputs(&self, run: &Arc<Run>) -> Result<Map<Value>> {
        Decoder { run: Some(run), keep_outputs: true, depth: 0 }.object(self.received())
    }
}

impl Payload<'_, Value> {
    pub(crate) fn decode_plain(&self) -> Result<Value> {
        Decoder { run: None, keep_outputs: false, depth: 0 }.value(self.received())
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
        while let Some((FIELDS, entry)) = next_field(&mut bytes)? {
            let (key, value) = read_entry(entry)?;
            entries.insert(key, self.value(value.map_or(Ok(&[][..]), Content::bytes)?)?);
        }
        Ok(entries)
    }

    fn list(self, mut bytes: &[u8]) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        while let Some((VALUES, Content::Bytes(item))) = next_field(&mut bytes)? {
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
            None | Some((NULL_VALUE, _)) => Value::Null,
            Some((NUMBER_VALUE, number)) => Value::Number(f64::take(number)?),
            Some((STRING_VALUE, text)) => special::raise_string(String::take(text)?),
            Some((BOOL_VALUE, value)) => Value::Bool(bool::take(value)?),
            Some((STRUCT_VALUE, Content::Bytes(object))) => {
                special::raise_object(inner.object(object)?, self.run, self.keep_outputs)?
            }
            Some((LIST_VALUE, Content::Bytes(list))) => Value::List(inner.list(list)?),
            Some(_) => return Err(malformed()),
        })
    }
}
