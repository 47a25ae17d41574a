//! Protobuf messages as structs, which [`messages!`] declares.
//!
//! A library would derive these, and so put a procedural macro in every program's first build.

use crate::{Error, Map, Result};

const VARINT: u8 = 0;
const FIXED64: u8 = 1;
const DELIMITED: u8 = 2;
const FIXED32: u8 = 5;

/// A map is a list of messages with these two fields.
pub(super) const KEY: u32 = 1;
pub(super) const VALUE: u32 = 2;

/// No real field has this number. A message gives it to its [`UnknownFields`].
pub const UNKNOWN: u32 = 0;

/// Declares messages, with each field as `name: Type = number`. One that borrows has the lifetime `'a`.
///
/// `Option` is an `optional` field or a message that may be absent, `Vec` is `repeated`, and `Map` is a map.
#[doc(hidden)]
#[macro_export]
macro_rules! __protobuf_messages {
    ($(
        $(#[$attribute:meta])*
        struct $name:ident $(<$lifetime:lifetime>)? {
            $($(#[$field_attribute:meta])* $field:ident: $type:ty = $number:expr,)*
        }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Default)]
        pub struct $name $(<$lifetime>)? {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl<'a> $crate::grpc::protobuf::Message<'a> for $name $(<$lifetime>)? {
            #[inline]
            fn visit(&self, visitor: &mut dyn FnMut(u32, &dyn $crate::grpc::protobuf::Field<'a>)) {
                $(visitor($number, &self.$field);)*
            }

            #[inline]
            fn field(&mut self, number: u32) -> Option<&mut dyn $crate::grpc::protobuf::Field<'a>> {
                $(if number == $number { return Some(&mut self.$field); })*
                None
            }
        }
    )*};
}

pub use __protobuf_messages as messages;

/// A struct from [`messages!`], or `()` for a message without fields.
pub trait Message<'a> {
    /// Shows each field to `visitor`, with its number.
    fn visit(&self, visitor: &mut dyn FnMut(u32, &dyn Field<'a>));

    /// The field with this number.
    fn field(&mut self, number: u32) -> Option<&mut dyn Field<'a>>;
}

impl<'a> Message<'a> for () {
    fn visit(&self, _: &mut dyn FnMut(u32, &dyn Field<'a>)) {}

    fn field(&mut self, _: u32) -> Option<&mut dyn Field<'a>> {
        None
    }
}

/// The bytes of a message.
pub fn encode(message: &dyn Message<'_>) -> Vec<u8> {
    let mut writer = Writer(Vec::new());
    message.visit(&mut |number, field| field.write(number, &mut writer));
    writer.0
}

/// Reads a message. A field that is absent is left empty, and one that is not declared is skipped.
pub fn decode<'a, M: Message<'a> + Default>(bytes: &'a [u8]) -> Result<M> {
    let mut message = M::default();
    read_fields(&mut message, bytes)?;
    Ok(message)
}

fn read_fields<'a>(message: &mut dyn Message<'a>, mut bytes: &'a [u8]) -> Result<()> {
    loop {
        let before = bytes;
        let Some((number, content)) = next_field(&mut bytes)? else { return Ok(()) };
        if let Some(field) = message.field(number) {
            field.read(content)?;
        } else if let Some(unknown) = message.field(UNKNOWN) {
            unknown.read(Content::Bytes(&before[..before.len() - bytes.len()]))?;
        }
    }
}

/// The type of a field in a message.
pub trait Field<'a> {
    /// Writes the field as many times as it occurs, which is never if it is empty.
    fn write(&self, number: u32, writer: &mut Writer);

    /// Takes one occurrence of the field.
    fn read(&mut self, content: Content<'a>) -> Result<()>;
}

/// What one occurrence of a field holds: a number, text, bytes or a message.
pub trait Element<'a>: Sized {
    /// Whether a list of these may arrive packed into one occurrence.
    const IS_NUMBER: bool = false;

    /// Whether it means the same as an absent field.
    fn is_empty(&self) -> bool;

    /// Writes it, even if it is empty.
    fn put(&self, number: u32, writer: &mut Writer);

    /// Reads it.
    fn take(content: Content<'a>) -> Result<Self>;
}

impl<'a, M: Message<'a> + Default> Element<'a> for M {
    fn is_empty(&self) -> bool {
        false
    }

    fn put(&self, number: u32, writer: &mut Writer) {
        writer.nested(number, &mut |writer| self.visit(&mut |number, field| field.write(number, writer)));
    }

    fn take(content: Content<'a>) -> Result<Self> {
        decode(content.bytes()?)
    }
}

impl Element<'_> for u64 {
    const IS_NUMBER: bool = true;

    fn is_empty(&self) -> bool {
        *self == 0
    }

    fn put(&self, number: u32, writer: &mut Writer) {
        writer.key(number, VARINT);
        writer.varint(*self);
    }

    fn take(content: Content<'_>) -> Result<Self> {
        if let Content::Number(number) = content { Ok(number) } else { Err(malformed()) }
    }
}

impl Element<'_> for bool {
    fn is_empty(&self) -> bool {
        !self
    }

    fn put(&self, number: u32, writer: &mut Writer) {
        u64::from(*self).put(number, writer);
    }

    fn take(content: Content<'_>) -> Result<Self> {
        Ok(u64::take(content)? != 0)
    }
}

impl Element<'_> for f64 {
    fn is_empty(&self) -> bool {
        self.to_bits() == 0
    }

    fn put(&self, number: u32, writer: &mut Writer) {
        writer.key(number, FIXED64);
        writer.0.extend_from_slice(&self.to_le_bytes());
    }

    fn take(content: Content<'_>) -> Result<Self> {
        Ok(Self::from_le_bytes(content.bytes()?.try_into().map_err(|_| malformed())?))
    }
}

impl<'a> Element<'a> for &'a [u8] {
    fn is_empty(&self) -> bool {
        <[u8]>::is_empty(self)
    }

    fn put(&self, number: u32, writer: &mut Writer) {
        writer.key(number, DELIMITED);
        writer.varint(self.len() as u64);
        writer.0.extend_from_slice(self);
    }

    fn take(content: Content<'a>) -> Result<Self> {
        content.bytes()
    }
}

impl Element<'_> for Vec<u8> {
    fn is_empty(&self) -> bool {
        Vec::is_empty(self)
    }

    fn put(&self, number: u32, writer: &mut Writer) {
        self.as_slice().put(number, writer);
    }

    fn take(content: Content<'_>) -> Result<Self> {
        Ok(content.bytes()?.to_vec())
    }
}

impl Element<'_> for String {
    fn is_empty(&self) -> bool {
        String::is_empty(self)
    }

    fn put(&self, number: u32, writer: &mut Writer) {
        self.as_bytes().put(number, writer);
    }

    fn take(content: Content<'_>) -> Result<Self> {
        let bytes = content.bytes()?;
        // Checking first is much faster than the lossy conversion alone.
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), str::to_owned))
    }
}

impl<'a, T: Element<'a>> Field<'a> for T {
    fn write(&self, number: u32, writer: &mut Writer) {
        if !self.is_empty() {
            self.put(number, writer);
        }
    }

    fn read(&mut self, content: Content<'a>) -> Result<()> {
        *self = T::take(content)?;
        Ok(())
    }
}

impl<'a, T: Element<'a>> Field<'a> for Option<T> {
    fn write(&self, number: u32, writer: &mut Writer) {
        if let Some(element) = self {
            element.put(number, writer);
        }
    }

    fn read(&mut self, content: Content<'a>) -> Result<()> {
        *self = Some(T::take(content)?);
        Ok(())
    }
}

impl<'a, T: Element<'a>> Field<'a> for Vec<T> {
    fn write(&self, number: u32, writer: &mut Writer) {
        for element in self {
            element.put(number, writer);
        }
    }

    fn read(&mut self, content: Content<'a>) -> Result<()> {
        match content {
            Content::Bytes(mut packed) if T::IS_NUMBER => {
                while !packed.is_empty() {
                    self.push(T::take(Content::Number(varint(&mut packed)?))?);
                }
            }
            _ => self.push(T::take(content)?),
        }
        Ok(())
    }
}

impl<'a, T: Element<'a> + Default> Field<'a> for Map<T> {
    fn write(&self, number: u32, writer: &mut Writer) {
        for (key, value) in self {
            writer.nested(number, &mut |entry| {
                key.put(KEY, entry);
                value.put(VALUE, entry);
            });
        }
    }

    fn read(&mut self, content: Content<'a>) -> Result<()> {
        let (key, value) = read_entry(content)?;
        self.insert(key, value.map_or_else(|| Ok(T::default()), T::take)?);
        Ok(())
    }
}

/// The key of a map's entry, and its value unless that is empty.
pub(super) fn read_entry(entry: Content<'_>) -> Result<(String, Option<Content<'_>>)> {
    let (mut bytes, mut key, mut value) = (entry.bytes()?, String::new(), None);
    while let Some(field) = next_field(&mut bytes)? {
        match field {
            (KEY, content) => key = String::take(content)?,
            (VALUE, content) => value = Some(content),
            _ => return Err(malformed()),
        }
    }
    Ok((key, value))
}

/// The fields that a message does not declare, kept so that it can be sent back whole.
#[derive(Default)]
pub struct UnknownFields(Vec<u8>);

impl Field<'_> for UnknownFields {
    fn write(&self, _: u32, writer: &mut Writer) {
        writer.0.extend_from_slice(&self.0);
    }

    fn read(&mut self, content: Content<'_>) -> Result<()> {
        self.0.extend_from_slice(content.bytes()?);
        Ok(())
    }
}

/// A message that is being written.
pub struct Writer(Vec<u8>);

impl Writer {
    fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn key(&mut self, number: u32, wire_type: u8) {
        self.varint((number as u64) << 3 | wire_type as u64);
    }

    /// Writes a message as a field. Its length is padded to five bytes, so that it need not be measured first or moved.
    pub(super) fn nested(&mut self, number: u32, write: &mut dyn FnMut(&mut Self)) {
        self.key(number, DELIMITED);
        self.0.extend_from_slice(&[0; 5]);
        let start = self.0.len();
        write(self);
        let length = (self.0.len() - start) as u64;
        let padded = [
            length as u8 | 0x80,
            (length >> 7) as u8 | 0x80,
            (length >> 14) as u8 | 0x80,
            (length >> 21) as u8 | 0x80,
            (length >> 28) as u8,
        ];
        self.0[start - 5..start].copy_from_slice(&padded);
    }
}

/// One occurrence of a field, as it was received.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// An integer, a boolean or an enum.
    Number(u64),
    /// Anything else.
    Bytes(&'a [u8]),
}

impl<'a> Content<'a> {
    pub(super) fn bytes(self) -> Result<&'a [u8]> {
        if let Self::Bytes(bytes) = self { Ok(bytes) } else { Err(malformed()) }
    }
}

/// Takes the next field off the front of `input`.
pub(super) fn next_field<'a>(input: &mut &'a [u8]) -> Result<Option<(u32, Content<'a>)>> {
    if input.is_empty() {
        return Ok(None);
    }
    let key = varint(input)?;
    let length = match key as u8 & 7 {
        VARINT => return Ok(Some(((key >> 3) as u32, Content::Number(varint(input)?)))),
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
    Ok(Some(((key >> 3) as u32, Content::Bytes(bytes))))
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

#[cfg(test)]
mod tests {
    use super::*;

    messages! {
        #[derive(Debug, PartialEq)]
        struct Whole {
            number: u64 = 1,
            text: String = 2,
            inner: Option<Inner> = 3,
            numbers: Vec<u64> = 4,
            choice: Option<bool> = 5,
            entries: Map<Inner> = 600,
        }

        #[derive(Debug, PartialEq)]
        struct Inner {
            texts: Vec<String> = 1,
        }

        struct Part {
            text: String = 2,
            unknown: UnknownFields = UNKNOWN,
        }
    }

    /// These bytes are the examples in protobuf's guide to its encoding.
    #[test]
    fn the_encoding_is_protobufs() {
        let whole = Whole { number: 150, text: "testing".to_owned(), ..Whole::default() };
        assert_eq!(encode(&whole), b"\x08\x96\x01\x12\x07testing");
        assert_eq!(decode::<Whole>(b"\x22\x06\x03\x8e\x02\x9e\xa7\x05").unwrap().numbers, [3, 270, 86942]);
    }

    #[test]
    fn random_messages_survive_a_reader_that_knows_a_part_and_damage_never_panics() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let mut text = || "é".repeat(random.usize(..3) * 40);
            let entries = Map::from([(text(), Inner { texts: vec![text(), text()] }), (text(), Inner::default())]);
            let whole = Whole {
                text: text(),
                entries,
                number: random.u64(..) >> random.u32(..64),
                inner: random.bool().then(Inner::default),
                numbers: vec![0; random.usize(..3)],
                choice: random.choice([None, Some(false), Some(true)]).flatten(),
            };
            let mut bytes = encode(&decode::<Part>(&encode(&whole)).unwrap());
            assert_eq!(decode::<Whole>(&bytes).unwrap(), whole);
            let place = random.usize(..bytes.len());
            bytes[place] = random.u8(..);
            let _ = decode::<Whole>(&bytes[..random.usize(place..=bytes.len())]);
        }
    }
}
