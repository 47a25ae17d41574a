//! The runtime of the Pulumi SDK crates that Cratewright generates. Each of them re-exports it as `pulumi`.
//!
//! A program is ordinary synchronous Rust. Constructing a resource starts its registration and returns at once, and
//! what the provider will tell is an [`Output`] that other resources take as an input.
//!
//! ```no_run
//! use pulumi::{ResourceOptions, map};
//!
//! fn main() -> std::process::ExitCode {
//!     pulumi::run(|ctx| {
//!         // A generated SDK has a typed constructor for this.
//!         let pet = ctx.register("random:index/pet:Pet", "pet", map! { "length" => 2 }, ResourceOptions::new());
//!         ctx.export("greeting", pulumi::format!("Hello, {}!", pet.id()));
//!         Ok(())
//!     })
//! }
//! ```
//!
//! The [`mock`] module runs the same program in a unit test.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "callbacks")]
pub mod callbacks;
mod config;
mod context;
mod engine;
mod error;
#[doc(hidden)]
pub mod grpc;
pub mod mock;
mod options;
mod output;
mod pool;
mod process;
mod resource;
pub mod rt;
mod secrets;
mod stack_reference;
mod task;
mod typed;
mod value;
mod wire;

pub use config::Config;
pub use context::Context;
pub use error::{Error, Result};
pub use options::{Alias, IntoResources, InvokeOptions, ResourceOptions, Resources};
pub use output::{IntoOutput, Join, Output, Resolver, all, output, secret, to_json, unsecret};
pub use process::run;
pub use resource::Resource;
pub use serde_json;
pub use stack_reference::StackReference;
pub use typed::collections::{Entries, List};
pub use typed::data::Data;
pub use typed::input::{IntoInput, IntoOptional};
pub use typed::json::Json;
pub use value::{Archive, Asset, Map, Value};
