//! Programs as they are written: one tree, and a front end for each language. Nothing here knows of schemas or Rust.
//!
//! All share [`tree::Expr`]. Pulumi's languages build a [`tree::Program`], and Terraform's an `hcl::Configuration`.

#[cfg(feature = "convert")]
pub mod hcl;
#[cfg(feature = "convert")]
mod native;
#[cfg(feature = "convert")]
mod pcl;
#[cfg(feature = "convert")]
mod project;
pub mod tree;
pub mod yaml;

use std::cell::Cell;
use std::collections::BTreeMap;

#[cfg(feature = "convert")]
pub use self::project::{Diagnostic, SourceFiles};

/// A parsed program, or one of its components.
#[derive(Clone)]
pub(crate) struct Module {
    /// The last part of its path.
    pub name: String,
    pub program: tree::Program,
    /// The modules of its components, by the directory that it gives for them.
    pub components: BTreeMap<String, usize>,
}

/// The package that the token of a resource or function belongs to.
pub fn package_of(token: &str) -> &str {
    token.strip_prefix("pulumi:providers:").or_else(|| token.split(':').next()).unwrap_or(token)
}

/// Runs `work` with room for the deepest program that the limits allow, whatever thread the caller is on. Only the
/// outermost call starts a thread, so a caller with many programs puts one around them all.
pub(crate) fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread_local!(static IS_DEEP: Cell<bool> = const { Cell::new(false) });
    if IS_DEEP.get() {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, || {
            IS_DEEP.set(true);
            work()
        });
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
