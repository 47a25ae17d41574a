//! The host, the runtime and generated SDKs under the real Pulumi CLI, with real providers.
//!
//! Run them with `cargo xtask tools && cargo test -p pulumi-language-rust -- --ignored`.
#![cfg(target_os = "linux")]

mod cargo_layouts;
mod convert;
mod failures;
mod lifecycle;
mod old_cli;
mod packages;
mod partial;
mod project;
mod released;
mod runtime;
mod sharing;
mod shop;
mod strays;
mod takeover;
