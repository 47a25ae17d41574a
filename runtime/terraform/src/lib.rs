//! The runtime of the Terraform SDK crates that Cratewright generates.
//!
//! A program adds resources to a [`Stack`], which writes them as one `.tf.json` file for OpenTofu or Terraform. What
//! only the engine will know, such as a resource's id, is a typed [`Ref`]. A Rust string is always a literal: only
//! [`raw`] turns text into an expression.
//!
//! ```
//! use terraform::{Stack, Variable};
//!
//! let stack = Stack::new();
//! let name = stack.variable("name", Variable::<String>::new().default("world"));
//! stack.output("greeting", terraform::format!("${{hello}} {name}"));
//! assert!(stack.to_json()?.contains("$${hello} ${var.name}"));
//! # Ok::<(), terraform::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod credentials;
mod deep;
mod error;
mod file;
pub mod functions;
mod gather;
mod input;
mod patch;
pub mod path;
mod props;
mod reference;
mod render;
pub mod rt;
mod run;
mod shape;
mod spelling;
mod stack;
mod value;

pub use error::{Error, Result};
pub use input::literal::Tuple;
pub use input::types::{Map, MixedList, MixedMap, SetOf};
pub use input::{Input, IntoInput, IntoOptional};
pub use patch::{Patch, append, merge};
pub use reference::Ref;
pub use reference::entries::Entries;
pub use reference::operators::{call_expanded, conditional, raw, when, workspace};
pub use reference::projection::blocks;
pub use render::to_json;
pub use run::run;
pub use stack::Stack;
pub use stack::address::{Address, Addresses};
pub use stack::check::Check;
pub use stack::encryption::{Encryption, EncryptionMethod, KeyProvider};
pub use stack::module::{Module, ModuleArgs, ModuleOptions};
pub use stack::options::{OutputOptions, ResourceOptions};
pub use stack::remote::RemoteState;
pub use stack::repeat::{Counted, Keyed};
pub use stack::resource::Resource;
pub use stack::settings::Cloud;
pub use stack::variable::Variable;
pub use value::Value;
