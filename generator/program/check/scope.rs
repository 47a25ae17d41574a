//! What the checker knows at one place in a program: the names that are visible, and what surrounds that place.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use super::assumed::Assumptions;
use super::outputs::Awaited;
use super::{Checked, Mode};
use crate::plan;
use crate::program::sdks::{SdkId, Sdks};
use crate::program::syntax::tree::{Fault, Item, Place};
use crate::program::typed::{Component, Expr, Statement, Ty, Variable};

/// How often an item's expressions may be checked, on average. A few constructs check an operand twice, and nesting
/// those would otherwise take exponential time.
const CHECKS_PER_EXPRESSION: usize = 200;

/// The size of the largest expression that may be written twice, for the same reason.
const MAX_REPEATED: usize = 2000;

const TOO_INTRICATE: &str = "this expression is too intricate: give some of its parts names of their own";

pub struct Scope<'p> {
    pub sdks: &'p Sdks<'p>,
    pub mode: Mode,
    pub components: Components<'p>,
    /// See [`Program::invokes_by_position`](crate::program::syntax::tree::Program::invokes_by_position).
    pub invokes_by_position: bool,
    /// The place that a fault is put down to.
    pub at: Place,
    /// Inside `try` or `can`, where whatever is missing has to be an error that they can catch.
    pub is_trying: bool,
    /// For each [`lift`](super::outputs::lift) that is under way, the outputs whose values it needs so far.
    pub awaited: Vec<Vec<Awaited>>,
    pub assumptions: Assumptions,
    /// Comments that found no place inside the declaration being checked, and go above it.
    pub remarks: Vec<String>,
    /// See [`Declaration::unset_options`](crate::program::typed::Declaration::unset_options).
    pub unset_options: Vec<(String, String)>,
    /// In a Terraform configuration, the crate for each entry of `required_providers`, if it has one.
    pub providers: HashMap<String, Option<SdkId>>,
    /// The places of a Terraform configuration that have no typed form, each with the reason.
    pub untyped: Vec<Fault>,
    /// Statements that go before that of the Terraform block being checked, or in its place.
    pub statements: Vec<Statement>,
    declared: HashMap<String, Binding>,
    /// What comprehensions, ranges and hooks bind, innermost last.
    bound: Vec<(String, Binding)>,
    variables: usize,
    checks_left: usize,
}

/// The local components of a project, as one of its modules sees them.
pub struct Components<'p> {
    pub all: &'p mut [Component],
    /// Indexes into `all`, by the directory that this module gives for each.
    pub by_directory: &'p BTreeMap<String, usize>,
    /// The one whose body this module is.
    pub inside: Option<usize>,
}

/// What a name of the source stands for.
#[derive(Clone)]
pub enum Binding {
    Value(Expr),
    /// An object that only the source has, such as `range`, with an expression for each of its members.
    Group(Vec<(&'static str, Expr)>),
}

impl<'p> Scope<'p> {
    pub fn new(sdks: &'p Sdks<'p>, mode: Mode, components: Components<'p>) -> Self {
        Self {
            sdks,
            mode,
            components,
            invokes_by_position: false,
            at: Place::default(),
            is_trying: false,
            awaited: Vec::new(),
            assumptions: Assumptions::default(),
            remarks: Vec::new(),
            unset_options: Vec::new(),
            providers: HashMap::new(),
            untyped: Vec::new(),
            statements: Vec::new(),
            declared: HashMap::new(),
            bound: Vec::new(),
            variables: 0,
            checks_left: 0,
        }
    }

    pub fn is_lenient(&self) -> bool {
        self.mode != Mode::Strict
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        self.at.fault(message)
    }

    pub fn mismatch(&self, found: &Ty, wanted: &Ty) -> Fault {
        self.fault(format!("{} is given where {} is needed", found.noun(), wanted.noun()))
    }

    /// A type of the plan of `sdk`.
    pub fn ty(&self, sdk: SdkId, ty: &plan::Ty) -> Ty {
        Ty::planned(self.sdks, sdk, ty)
    }

    pub fn new_variable(&mut self, name: &str) -> Variable {
        self.variables += 1;
        Variable { id: self.variables, name: name.into() }
    }

    pub fn declare(&mut self, name: &str, binding: Binding) {
        self.declared.insert(name.to_owned(), binding);
    }

    pub fn lookup(&self, name: &str) -> Option<&Binding> {
        let bound = self.bound.iter().rev().find(|(bound, _)| bound == name).map(|(_, binding)| binding);
        bound.or_else(|| self.declared.get(name))
    }

    /// The names of the declarations so far.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.declared.keys().map(String::as_str)
    }

    /// Runs `check` with more names in scope.
    pub fn with_bound<T>(&mut self, bindings: Vec<(String, Binding)>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bound.len();
        self.bound.extend(bindings);
        let checked = check(self);
        self.bound.truncate(outer);
        checked
    }

    /// Moves on to `item`, and allows for the checks of its expressions.
    pub fn enter(&mut self, item: &Item) {
        self.at = item.at;
        item.walk(&mut |_, _, _| self.checks_left += CHECKS_PER_EXPRESSION);
    }

    pub fn count_check(&mut self) -> Checked<()> {
        self.checks_left = self.checks_left.checked_sub(1).ok_or_else(|| self.fault(TOO_INTRICATE))?;
        Ok(())
    }

    /// A second copy of `value`, for an operation that needs it twice.
    pub fn again(&self, value: &Expr) -> Checked<Expr> {
        if value.count(|_| true) > MAX_REPEATED { Err(self.fault(TOO_INTRICATE)) } else { Ok(value.clone()) }
    }
}
