//! From the typed tree to Rust syntax. Names, imports, borrows and clones are decided here, and nowhere else.
//!
//! The modules at this level lower what means the same for any engine. The rest is up to a [`Backend`], of which
//! there is one for each engine.

mod access;
mod calls;
mod closures;
mod code;
mod context;
mod conversions;
mod expression;
pub mod files;
mod functions;
mod imports;
mod inputs;
mod loops;
mod pulumi;
mod statements;
mod terraform;
mod types;
mod value;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use self::code::{Code, rust};
use self::context::Lowering;
use self::value::{Form, Value};
use super::typed::{Expr, Op};

/// How programs are written for one engine.
trait Backend {
    /// The name of its runtime crate.
    fn runtime(&self) -> &'static str;

    /// The name of the variable that resources are registered with.
    fn context(&self) -> &'static str;

    /// What the runtime's `run` is given before the program, with a comma after each argument.
    fn run_arguments(&self) -> &'static str;

    /// Whether its [outputs](super::typed::Ty::Output) are `Copy`, and so need no borrow and no clone.
    fn references_are_copy(&self) -> bool;

    /// Whether `op` has a form for this engine.
    fn supports(&self, op: &Op) -> bool;

    /// Lowers an operation that it supports, of the families that speak to an engine or compute with its values.
    fn lower(&self, cx: &mut Lowering<'_>, expr: &Expr) -> Value;
}

/// What translated code needs in order to build.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    /// SDK crates by name, with their features.
    pub sdks: BTreeMap<String, BTreeSet<String>>,
    /// Crates from the registry, with their version requirements.
    pub crates: BTreeMap<&'static str, &'static str>,
    /// Features of the runtime crate.
    pub runtime_features: BTreeSet<&'static str>,
}

impl Needs {
    /// Adds what `other` needs.
    pub fn extend(&mut self, other: &Self) {
        for (name, features) in &other.sdks {
            self.sdks.entry(name.clone()).or_default().extend(features.iter().cloned());
        }
        self.crates.extend(&other.crates);
        self.runtime_features.extend(&other.runtime_features);
    }
}
