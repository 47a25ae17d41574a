//! The translator: a compiler from Pulumi programs and Terraform configurations to Rust, for doc examples and for
//! `convert`.
//!
//! ```text
//! syntax (yaml | pcl | hcl) -> tree -> check -> typed tree -> lower (pulumi | terraform) -> syn -> print
//! ```
//!
//! `convert`, `terraform` and `examples` run those stages in order.

mod check;
#[warn(missing_docs)]
#[cfg(feature = "convert")]
pub mod convert;
mod examples;
#[cfg(feature = "convert")]
mod functions;
mod lower;
mod print;
mod sdks;
pub mod syntax;
#[cfg(feature = "convert")]
pub mod terraform;
mod typed;

pub use self::examples::{Example, Translator};
pub use self::lower::Needs;
