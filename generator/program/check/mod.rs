//! The type checker: from the tree that a front end read to the [typed tree](super::typed).
//!
//! Each module checks one kind of construct, with functions that take the [`Scope`] in which it stands.

mod arguments;
mod assumed;
mod builtins;
mod collections;
mod component;
mod convert;
mod deadlock;
mod declarations;
mod each;
mod expression;
mod fallback;
mod hook;
mod input;
mod invoke;
mod options;
mod order;
mod outputs;
mod reference;
mod resource;
mod scope;
mod standard;
#[cfg(feature = "convert")]
pub mod terraform;

use std::collections::BTreeMap;

use self::scope::{Components, Scope};
use super::sdks::Sdks;
use super::syntax::Module;
use super::syntax::tree::{Fault, Program};
use super::typed::{Body, Component};

type Checked<T> = Result<T, Fault>;

/// What is translated, which decides how much is forgiven.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    /// A program that has to be right as it stands.
    Strict,
    /// A program whose undeclared names and missing inputs become configuration.
    Lenient,
    /// Statements to paste into a program, which declares the resources that their options name.
    Fragment,
    /// A doc example: lenient, and with a comment for each option that names an undeclared resource.
    Example,
}

/// Checks a program that has no components. It fails with a fault for each declaration that has one of its own.
pub fn program(sdks: &Sdks<'_>, mode: Mode, program: &Program) -> Result<Body, Vec<Fault>> {
    let components = Components { all: &mut [], by_directory: &BTreeMap::new(), inside: None };
    declarations::body(Scope::new(sdks, mode, components), program)
}

/// Checks a program and its components, which come before it in `modules`. Gives a body for each of those.
pub fn project(sdks: &Sdks<'_>, mode: Mode, modules: &[Module]) -> Result<(Vec<Body>, Vec<Component>), Vec<Fault>> {
    let count = modules.len() - 1;
    let mut all: Vec<_> = modules[..count].iter().map(component::signature).collect();
    // A component's input is plain until a caller passes an output. Its body then has to be checked again.
    loop {
        let before = all.clone();
        let body = |(index, module): (usize, &Module)| {
            let inside = (index < count).then_some(index);
            let components = Components { all: &mut all, by_directory: &module.components, inside };
            declarations::body(Scope::new(sdks, mode, components), &module.program)
        };
        // This stops at the first module with faults, since its users would only add faults that follow from them.
        let bodies: Result<Vec<_>, _> = modules.iter().enumerate().map(body).collect();
        if all == before {
            return Ok((bodies?, all));
        }
    }
}
