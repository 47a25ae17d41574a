//! Cratewright turns an infrastructure provider's schema into a typed, documented Rust crate.

pub mod error;
pub mod model;
pub mod program;
pub mod prose;

pub use error::{Error, Result};
