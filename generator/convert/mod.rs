//! Programs in other languages as Rust.

pub use crate::program::convert::*;
