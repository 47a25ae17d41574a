//! Calls of modules.

use super::address::{Address, Addresses};
use super::resource::TypedProvider;
use super::{Content, Stack};
use crate::input::IntoValue;
use crate::reference::Ref;
use crate::shape::Shape;
use crate::value::{Fields, Node, Value};

/// Where a module comes from, and what it is given.
#[derive(Clone)]
#[must_use]
pub struct ModuleArgs {
    pub(crate) source: String,
    pub(crate) version: Option<String>,
    pub(crate) inputs: Fields,
    pub(crate) providers: Fields,
    pub(crate) depends_on: Vec<Value>,
}

impl ModuleArgs {
    /// The module at `source`: a path that starts with `./` or `../`, a registry address or a URL.
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            version: None,
            inputs: Fields::new(),
            providers: Fields::new(),
            depends_on: Vec::new(),
        }
    }

    /// Says which versions of a registry module will do.
    pub fn version(mut self, constraint: impl Into<String>) -> Self {
        self.version = Some(constraint.into());
        self
    }

    /// Sets one of the module's variables. `None` leaves it to its default.
    pub fn input(mut self, name: impl Into<String>, value: impl IntoValue) -> Self {
        match value.into_optional() {
            Some(value) => self.inputs.insert(name.into(), value),
            None => self.inputs.remove(&name.into()),
        };
        self
    }

    /// Passes `provider` as the configuration that the module calls `name`, such as `google` or `google.backup`.
    pub fn provider(mut self, name: impl Into<String>, provider: &impl TypedProvider) -> Self {
        self.providers.insert(name.into(), provider.resource().0.clone());
        self
    }

    /// Waits for resources or modules that no input refers to. Each call adds to them.
    pub fn depends_on(mut self, others: impl Addresses) -> Self {
        self.depends_on.extend(others.addresses());
        self
    }
}

/// A module that a stack calls.
#[derive(Debug, Clone)]
pub struct Module(pub(crate) Value);

impl Module {
    /// A reference to one of the module's outputs. It fits any setter; [`Ref::cast`] gives it a type.
    pub fn output(&self, name: impl Into<String>) -> Ref<Value> {
        Ref::of(Node::Attribute(self.0.clone(), name.into()))
    }
}

impl Address for &Module {
    fn address(&self) -> Value {
        self.0.clone()
    }
}

impl Stack {
    /// Calls a module.
    pub fn module(&self, name: impl AsRef<str>, args: ModuleArgs) -> Module {
        Module(self.declare("module", name.as_ref(), Content::Module(args), &Shape::EMPTY))
    }
}
