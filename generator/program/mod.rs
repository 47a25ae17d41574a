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
#[cfg(feature = "convert")]
mod signature;
pub mod syntax;
#[cfg(feature = "convert")]
pub mod terraform;
mod typed;

pub use self::examples::{Example, Translator};
pub use self::lower::Needs;

/// A name for one item of what `name` calls many, if dropping an `s` gives one.
fn singular(name: &str) -> &str {
    name.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with(['s', 'u', 'i'])).unwrap_or(name)
}
