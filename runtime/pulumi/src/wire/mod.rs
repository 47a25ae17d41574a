//! How requests and values are written for the engine, and read back.

pub mod messages;
pub mod method;
pub mod protobuf;
pub(crate) mod special;
mod value;
