//! Cratewright turns an infrastructure provider's schema into a typed, documented Rust crate.

pub mod cli;
pub mod diff;
pub mod docs;
pub mod error;
pub mod generate;
pub mod model;
pub mod plan;
pub mod program;
pub mod prose;
pub mod read;
pub mod reference;
pub mod render;
pub mod workflow;
pub mod write;

pub use error::{Error, Result};
