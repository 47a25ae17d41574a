//! Cratewright turns an infrastructure provider's schema into a typed, documented Rust crate.

pub mod error;
pub mod model;
pub mod plan;
pub mod program;
pub mod prose;
pub mod read;

pub use error::{Error, Result};
