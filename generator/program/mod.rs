//! Pulumi programs as Rust: one tree, one checker and one emitter, with front ends for YAML and PCL.

pub mod pcl;
pub mod tree;
pub mod yaml;

pub use tree::Program;
