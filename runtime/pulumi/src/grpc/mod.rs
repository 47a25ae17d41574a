//! Plaintext gRPC over `h2`. The language host shares this module; it is not for programs.

mod client;
mod pace;
#[cfg(feature = "server")]
mod server;

use std::fmt;

use bytes::Bytes;
pub use client::Client;
#[cfg(feature = "server")]
pub use server::{Call, serve};

use crate::Result;
pub use crate::wire::{messages, method, protobuf};

/// The size of the largest message, which is the engine's own limit.
const MAX_MESSAGE: usize = 400 << 20;

/// Large enough that a message of many megabytes arrives without waiting for acknowledgements.
const WINDOW_SIZE: u32 = 16 << 20;

/// A flag for compression, and the length.
const PREFIX: usize = 5;

/// The encoded response to a call, or why there is none.
pub type Reply = Result<Bytes, Status>;

/// A failed call.
#[derive(Clone, Debug)]
pub struct Status {
    /// The gRPC status code.
    pub code: u32,
    /// What went wrong.
    pub message: String,
}

impl Status {
    /// The caller or the server gave up.
    pub const CANCELLED: u32 = 1;
    /// An error with no better code.
    pub const UNKNOWN: u32 = 2;
    /// The server has no such method.
    pub const UNIMPLEMENTED: u32 = 12;
    /// The server cannot be reached, or is stopping.
    pub const UNAVAILABLE: u32 = 14;

    /// A status with this code.
    pub fn new(code: u32, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Status {}

impl From<h2::Error> for Status {
    fn from(error: h2::Error) -> Self {
        Self::new(if error.is_io() || error.is_go_away() { Self::UNAVAILABLE } else { Self::UNKNOWN }, error)
    }
}

fn frame(message: &[u8]) -> Bytes {
    let mut framed = Vec::with_capacity(PREFIX + message.len());
    framed.push(0);
    framed.extend_from_slice(&(message.len() as u32).to_be_bytes());
    framed.extend_from_slice(message);
    framed.into()
}

/// Reads a body to its end. Of a stream of messages, this returns the last.
async fn read_message(body: &mut h2::RecvStream) -> Reply {
    let mut bytes = Vec::new();
    while let Some(chunk) = body.data().await {
        let chunk = chunk?;
        if bytes.len() + chunk.len() > PREFIX + MAX_MESSAGE {
            return Err(Status::new(Status::UNKNOWN, "the message is larger than 400 MiB"));
        }
        bytes.extend_from_slice(&chunk);
        body.flow_control().release_capacity(chunk.len())?;
    }
    let (mut rest, mut last) = (Bytes::from(bytes), Bytes::new());
    while let [0, a, b, c, d, ref payload @ ..] = rest[..] {
        let length = u32::from_be_bytes([a, b, c, d]) as usize;
        if length > payload.len() {
            break;
        }
        last = rest.split_to(PREFIX + length).slice(PREFIX..);
    }
    if rest.is_empty() { Ok(last) } else { Err(Status::new(Status::UNKNOWN, "the message is cut short or compressed")) }
}
