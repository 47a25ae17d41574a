//! Pulumi programs as Rust: one tree, one checker and one emitter, with front ends for YAML and PCL.

mod check;
pub mod convert;
mod emit;
mod examples;
mod pcl;
pub mod tree;
pub mod yaml;

pub use self::check::{CRATES, Needs};
pub use self::examples::{Example, Examples, Tally, Untranslated};
pub use self::tree::Program;
