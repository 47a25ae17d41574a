//! The translator: a compiler from Pulumi programs to Rust, for doc examples and for `pulumi convert`.
//!
//! ```text
//! syntax (yaml | pcl) -> tree -> check -> typed tree -> lower (pulumi | terraform) -> syn -> print
//! ```
//!
//! `convert` and `examples` run those stages in order.

mod check;
#[warn(missing_docs)]
#[cfg(feature = "convert")]
pub mod convert;
mod examples;
mod lower;
mod print;
mod sdks;
pub mod syntax;
mod typed;

pub use self::examples::{Example, Translator};
pub use self::lower::Needs;
