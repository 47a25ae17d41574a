//! Protobuf fields by number.
//!
//! Messages are written straight from the runtime's own types. Derived message structs would put a procedural macro in
//! every program's first build, and a second copy of every property in each request.

use crate::{Error, Map, Result};

const VARINT: u8 = 0;
const FIXED64: u8 = 1;
const DELIMITED: u8 = 2;
const FIXED32: u8 = 5;

/// A message being written.
#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub(crate) fn with(write: impl FnOnce(&mut Self) -> &mut Self) -> Self {
        let mut writer = Self::default();
        write(&mut writer);
        writer
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.0
    }

    fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn key(&mut self, field: u32, kind: u8) {
        self.varint((field as u64) << 3 | kind as u64);
    }

    pub(crate) fn number(&mut self, field: u32, number: u64) -> &mut Self {
        self.key(field, VARINT);
        self.varint(number);
        self
    }

    pub(crate) fn double(&mut self, field: u32, number: f64) -> &mut Self {
        self.key(field, FIXED64);
        self.0.extend_from_slice(&number.to_le_bytes());
        self
    }

    /// A plain `bool`, for which false and absent are the same.
    pub(crate) fn flag(&mut self, field: u32, value: bool) -> &mut Self {
        if value { self.number(field, 1) } else { self }
    }

    /// An `optional bool`, for which they differ.
    pub(crate) fn optional(&mut self, field: u32, value: Option<bool>) -> &mut Self {
        match value {
            Some(value) => self.number(field, value as u64),
            None => self,
        }
    }

    pub(crate) fn bytes(&mut self, field: u32, bytes: &[u8]) -> &mut Self {
        self.key(field, DELIMITED);
        self.varint(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
        self
    }

    /// A plain `string`, for which empty and absent are the same.
    pub(crate) fn string(&mut self, field: u32, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.bytes(field, text.as_bytes()) }
    }

    pub(crate) fn strings(&mut self, field: u32, texts: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        for text in texts {
            self.bytes(field, text.as_ref().as_bytes());
        }
        self
    }

    pub(crate) fn string_map(&mut self, field: u32, entries: &Map<String>) -> &mut Self {
        for (key, value) in entries {
            self.message(field, |entry| entry.string(1, key).string(2, value));
        }
        self
    }

    /// A map to messages whose field 1 is a list of strings, as the engine's lists of dependencies are.
    pub(crate) fn list_map(&mut self, field: u32, entries: &Map<Vec<String>>) -> &mut Self {
        for (key, items) in entries {
            self.message(field, |entry| entry.string(1, key).message(2, |list| list.strings(1, items)));
        }
        self
    }

    /// Copies the fields of a message to which `renumber` gives a number. None of them may have a fixed width.
    #[cfg(feature = "callbacks")]
    pub(crate) fn copy(&mut self, message: &Message<'_>, renumber: impl Fn(u32) -> Option<u32>) -> &mut Self {
        message.0.iter().fold(self, |writer, &(field, content)| match (renumber(field), content) {
            (Some(field), Field::Number(number)) => writer.number(field, number),
            (Some(field), Field::Bytes(bytes)) => writer.bytes(field, bytes),
            (None, _) => writer,
        })
    }

    pub(crate) fn message(&mut self, field: u32, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let start = self.open(field);
        write(self).close(start)
    }

    /// Leaves five bytes for the length. A varint may be padded, and so nested messages are never measured or moved.
    fn open(&mut self, field: u32) -> usize {
        self.key(field, DELIMITED);
        self.0.extend_from_slice(&[0; 5]);
        self.0.len()
    }

    fn close(&mut self, start: usize) -> &mut Self {
        let length = (self.0.len() - start) as u64;
        let padded = [
            length as u8 | 0x80,
            (length >> 7) as u8 | 0x80,
            (length >> 14) as u8 | 0x80,
            (length >> 21) as u8 | 0x80,
            (length >> 28) as u8,
        ];
        self.0[start - 5..start].copy_from_slice(&padded);
        self
    }
}

/// The content of one field.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

/// Takes the next field off the front of `input`.
pub(super) fn next_field<'a>(input: &mut &'a [u8]) -> Result<Option<(u32, Field<'a>)>> {
    if input.is_empty() {
        return Ok(None);
    }
    let key = varint(input)?;
    let length = match key as u8 & 7 {
        VARINT => return Ok(Some(((key >> 3) as u32, Field::Number(varint(input)?)))),
        FIXED64 => 8,
        DELIMITED => varint(input)?,
        FIXED32 => 4,
        _ => return Err(malformed()),
    };
    if length > input.len() as u64 {
        return Err(malformed());
    }
    let (bytes, rest) = input.split_at(length as usize);
    *input = rest;
    Ok(Some(((key >> 3) as u32, Field::Bytes(bytes))))
}

fn varint(input: &mut &[u8]) -> Result<u64> {
    let (mut number, mut shift) = (0, 0);
    while let ([byte, rest @ ..], ..64) = (*input, shift) {
        *input = rest;
        number |= (*byte as u64 & 0x7f) << shift;
        if *byte < 0x80 {
            return Ok(number);
        }
        shift += 7;
    }
    Err(malformed())
}

pub(super) fn malformed() -> Error {
    Error::new("received a malformed message")
}

pub(super) fn text(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), str::to_owned)
}

/// A message that has been received. An absent field reads as empty, as in protobuf.
pub(crate) struct Message<'a>(Vec<(u32, Field<'a>)>);

impl<'a> Message<'a> {
    pub(crate) fn parse(mut bytes: &'a [u8]) -> Result<Self> {
        let mut fields = Vec::new();
        while let Some(field) = next_field(&mut bytes)? {
            fields.push(field);
        }
        Ok(Self(fields))
    }

    fn last(&self, field: u32) -> Option<Field<'a>> {
        let mut fields = self.0.as_slice();
        while let [rest @ .., (number, content)] = fields {
            if *number == field {
                return Some(*content);
            }
            fields = rest;
        }
        None
    }

    pub(crate) fn has(&self, field: u32) -> bool {
        self.last(field).is_some()
    }

    pub(crate) fn number(&self, field: u32) -> u64 {
        if let Some(Field::Number(number)) = self.last(field) { number } else { 0 }
    }

    /// A repeated number, packed or not.
    pub(crate) fn numbers(&self, field: u32) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for (_, content) in self.0.iter().filter(|(number, _)| *number == field) {
            match *content {
                Field::Number(number) => numbers.push(number),
                Field::Bytes(mut packed) => {
                    while !packed.is_empty() {
                        numbers.push(varint(&mut packed)?);
                    }
                }
            }
        }
        Ok(numbers)
    }

    pub(crate) fn flag(&self, field: u32) -> bool {
        self.number(field) != 0
    }

    pub(crate) fn optional(&self, field: u32) -> Option<bool> {
        self.has(field).then(|| self.flag(field))
    }

    pub(crate) fn bytes(&self, field: u32) -> &'a [u8] {
        if let Some(Field::Bytes(bytes)) = self.last(field) { bytes } else { &[] }
    }

    pub(crate) fn string(&self, field: u32) -> String {
        text(self.bytes(field))
    }

    pub(crate) fn message(&self, field: u32) -> Result<Self> {
        Self::parse(self.bytes(field))
    }

    pub(crate) fn repeated(&self, field: u32) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter_map(move |&(number, content)| match content {
            Field::Bytes(bytes) if number == field => Some(bytes),
            _ => None,
        })
    }

    pub(crate) fn strings(&self, field: u32) -> Vec<String> {
        self.repeated(field).map(text).collect()
    }

    pub(crate) fn string_map(&self, field: u32) -> Result<Map<String>> {
        self.map(field, |entry| Ok(entry.string(2)))
    }

    /// The counterpart of [`Writer::list_map`].
    pub(crate) fn list_map(&self, field: u32) -> Result<Map<Vec<String>>> {
        self.map(field, |entry| Ok(entry.message(2)?.strings(1)))
    }

    fn map<T>(&self, field: u32, value: fn(&Self) -> Result<T>) -> Result<Map<T>> {
        let mut entries = Map::new();
        for entry in self.repeated(field) {
            let entry = Self::parse(entry)?;
            entries.insert(entry.string(1), value(&entry)?);
        }
        Ok(entries)
    }
}
