//! The typed tree: what a program means, with nothing left implicit.
//!
//! Every expression has its type. Each conversion, each wait for an output and each step that can fail is a node of
//! its own. The tree holds no Rust: names, borrows and clones are for [`lower`](super::lower) to choose.

mod expr;
mod op;
mod terraform;
mod ty;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use self::expr::Expr;
pub use self::op::*;
pub use self::terraform::*;
pub use self::ty::{Struct, Ty};
use super::syntax::tree::Fault;

/// A checked program, or the checked body of a component.
#[derive(Debug, Default)]
pub struct Body {
    /// The variables of the declarations, in the source's order.
    pub variables: Vec<Variable>,
    /// The statements that read configuration in place of what the program takes for granted.
    pub assumptions: Vec<Statement>,
    /// Each after those that it refers to.
    pub declarations: Vec<Declaration>,
    /// In a component, the variable that holds each of [`Component::outputs`].
    pub exports: Vec<Variable>,
    pub warnings: Vec<Fault>,
}

/// What one item of the source has become.
#[derive(Debug, Default)]
pub struct Declaration {
    pub comments: Vec<String>,
    /// The options that an example gives a resource which it does not declare, each with that resource's name.
    pub unset_options: Vec<(String, String)>,
    pub statements: Vec<Statement>,
    pub is_resource: bool,
}

#[derive(Debug)]
pub enum Statement {
    Let(Variable, Expr),
    /// An expression that is evaluated for its effect.
    Do(Expr),
    /// Declares an output of the type `ty`, which an [`Eventual::Resolve`] on `resolver` gives its value later.
    Defer {
        output: Variable,
        resolver: Variable,
        ty: Ty,
    },
}

/// A variable. Its `id` tells it from all others of its [`Body`], so none shadows another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Variable {
    pub id: usize,
    /// What the source calls it, or else a word for what it holds.
    pub name: Rc<str>,
}

/// What the callers of a local component and its body agree on.
#[derive(Debug, Clone, PartialEq)]
pub struct Component {
    /// The last part of its directory's path.
    pub name: String,
    pub token: String,
    pub inputs: Vec<ComponentInput>,
    /// Their names and types, which are known once the body has been checked.
    pub outputs: Vec<(String, Ty)>,
    /// The names of the inputs that each output waits for.
    pub waits: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ComponentInput {
    pub name: String,
    /// What the engine calls it.
    pub logical_name: String,
    /// It is plain until some caller passes an output.
    pub ty: Ty,
    pub is_optional: bool,
    pub is_secret: bool,
    /// Some caller fills it in later, so the component's registration must not wait for it.
    pub is_deferred: bool,
}

impl Body {
    /// Visits every expression, at any depth.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        let declared = self.declarations.iter().flat_map(|declaration| &declaration.statements);
        for statement in self.assumptions.iter().chain(declared) {
            if let Statement::Let(_, value) | Statement::Do(value) = statement {
                value.walk(visit);
            }
        }
    }
}

impl ComponentInput {
    /// The type that a caller passes.
    pub fn passed(&self) -> Ty {
        if self.is_optional { Ty::Optional(Box::new(self.ty.clone())) } else { self.ty.clone() }
    }
}
