//! The type checker. It walks a program in dependency order, and gives each expression its type and its Rust code.

mod arguments;
mod assumed;
mod builtins;
mod collections;
mod component;
mod convert;
mod deadlock;
mod each;
mod expression;
mod fallback;
mod hook;
mod imports;
mod input;
mod invoke;
mod items;
mod lift;
mod limits;
mod names;
mod options;
mod order;
mod reference;
mod resource;
mod sdks;
mod standard;
mod ty;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Display;

pub use self::builtins::CRATES;
pub use self::component::Signature;
pub use self::items::mark_unused;
pub use self::sdks::{Sdks, package_of};
use self::ty::Typed;
use super::emit::{Code, Statement};
use super::tree::{Fault, Place};
use crate::model::Engine;
use crate::plan::Path;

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

/// What translated code needs in order to build.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    /// SDK crates by name, with their features.
    pub sdks: BTreeMap<String, BTreeSet<String>>,
    /// Crates from the registry, with their version requirements.
    pub crates: BTreeMap<&'static str, &'static str>,
    pub runtime_features: BTreeSet<&'static str>,
    deprecated: bool,
}

impl Needs {
    pub fn extend(&mut self, other: &Self) {
        for (name, features) in &other.sdks {
            self.sdks.entry(name.clone()).or_default().extend(features.iter().cloned());
        }
        self.crates.extend(&other.crates);
        self.runtime_features.extend(&other.runtime_features);
    }
}

/// What a name of the source stands for.
#[derive(Clone)]
enum Binding {
    Value(Typed),
    /// An object that only the source has, such as `range`. Each of its members is a Rust expression.
    Group(Vec<(&'static str, Typed)>),
}

/// Translates one program into the body of one function.
pub struct Checker<'p> {
    sdks: &'p Sdks<'p>,
    mode: Mode,
    /// The program's components by directory, as indexes into `signatures`.
    pub components: HashMap<String, usize>,
    pub signatures: Vec<Signature>,
    /// The component whose body this is.
    inside: Option<usize>,
    pub needs: Needs,
    pub warnings: Vec<Fault>,
    imports: imports::Imports,
    names: names::Names,
    declared: HashMap<String, Binding>,
    /// The variables that hold a component's outputs.
    exports: HashMap<String, Code>,
    /// What comprehensions, ranges and hooks bind, innermost last.
    bound: Vec<(String, Binding)>,
    assumptions: assumed::Assumptions,
    frames: Vec<Vec<lift::Awaited>>,
    /// The parameters of the builder closures that are open.
    builders: HashSet<String>,
    /// Comments that found no place inside the statement being built, and go above it.
    remarks: Vec<String>,
    /// Counts the outputs that were given to inputs, which tells whether a literal holds any.
    outputs_passed: usize,
    is_trying: bool,
    checks_left: usize,
    at: Place,
}

impl<'p> Checker<'p> {
    pub fn new(sdks: &'p Sdks<'p>, mode: Mode) -> Self {
        Self {
            sdks,
            mode,
            components: HashMap::new(),
            signatures: Vec::new(),
            inside: None,
            needs: Needs::default(),
            warnings: Vec::new(),
            imports: Default::default(),
            names: Default::default(),
            declared: HashMap::new(),
            exports: HashMap::new(),
            bound: Vec::new(),
            assumptions: Default::default(),
            frames: Vec::new(),
            builders: HashSet::new(),
            remarks: Vec::new(),
            outputs_passed: 0,
            is_trying: false,
            checks_left: 0,
            at: Place::default(),
        }
    }

    /// What a file begins with. `through` is the crate that re-exports the runtime, unless that is a dependency.
    pub fn heading(&self, through: Option<&str>) -> Vec<Statement> {
        let mut lines = Vec::new();
        if self.needs.deprecated {
            lines.extend([Statement::Tail(Code::atom("#![allow(deprecated)]")), Statement::Blank]);
        }
        lines.extend(self.imports(through, true));
        lines
    }

    /// The `use` lines and a blank one. `with_runtime` also imports the runtime's own name from `through`.
    pub fn imports(&self, through: Option<&str>, with_runtime: bool) -> Vec<Statement> {
        let mut lines = self.imports.statements(through.map(|library| (library, self.engine())), with_runtime);
        lines.extend((!lines.is_empty()).then_some(Statement::Blank));
        lines
    }

    /// `fn main`, with `body` as the program.
    pub fn main(&self, body: Vec<Statement>) -> Statement {
        let mut uses_context = false;
        body.iter().for_each(|statement| statement.children(&mut |code| uses_context |= code.uses(self.context())));
        let parameter = format!("{}{}", if uses_context { "" } else { "_" }, self.context());
        let mut arguments = vec![Code::closure(&parameter, Code::after(body, Code::atom("Ok(())")))];
        if self.is_terraform() {
            arguments.insert(0, Code::text("main.tf.json"));
        }
        let run = Statement::Tail(Code::call(format!("{}::run", self.engine()), arguments));
        Statement::Control("fn main() -> std::process::ExitCode".to_owned(), None, vec![run])
    }

    fn is_terraform(&self) -> bool {
        self.sdks.plans().first().is_some_and(|plan| plan.package.engine == Engine::Terraform)
    }

    /// The runtime's name.
    fn engine(&self) -> &'static str {
        if self.is_terraform() { Engine::Terraform } else { Engine::Pulumi }.name()
    }

    /// The variable that resources are registered with.
    fn context(&self) -> &'static str {
        if self.is_terraform() { "stack" } else { "ctx" }
    }

    fn ctx(&self) -> Code {
        Code::variable(self.context())
    }

    fn is_lenient(&self) -> bool {
        self.mode != Mode::Strict
    }

    fn fault(&self, message: impl Display) -> Fault {
        self.at.fault(message)
    }

    /// Imports an item of the runtime.
    fn runtime(&mut self, name: &str) -> String {
        self.imports.name(self.engine(), name)
    }

    /// Imports an item of a crate from the registry.
    fn external(&mut self, (krate, version): (&'static str, &'static str), module: &str, name: &str) -> String {
        self.needs.crates.insert(krate, version);
        self.imports.name(module, name)
    }

    /// Imports an item of an SDK.
    fn item(&mut self, path: &Path) -> String {
        self.needs.sdks.entry(path.home.krate.clone()).or_default().extend(path.home.feature.clone());
        let absolute = path.absolute();
        if self.names.contains(&path.name) {
            return absolute;
        }
        self.imports.name(&absolute[..absolute.len() - path.name.len() - "::".len()], &path.name)
    }

    fn lookup(&self, name: &str) -> Option<&Binding> {
        let bound = self.bound.iter().rev().find(|(bound, _)| bound == name).map(|(_, binding)| binding);
        bound.or_else(|| self.declared.get(name))
    }

    /// Runs `build` with more names in scope.
    fn with_bound<T>(&mut self, bindings: Vec<(String, Binding)>, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bound.len();
        self.bound.extend(bindings);
        let built = build(self);
        self.bound.truncate(outer);
        built
    }
}
