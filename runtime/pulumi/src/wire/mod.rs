//! How requests and values are written for the engine, and read back.

mod proto;
pub(crate) mod special;
mod value;

pub(crate) use proto::{Message, Writer};
