//! Calls of modules, with and without a generated crate.

use super::address::{Address, Addresses};
use super::options::ProviderName;
use super::resource::{Resource, ResourceSpec};
use super::{Content, Stack};
use crate::input::{IntoValue, SingleValue};
use crate::props::Props;
use crate::reference::Ref;
use crate::shape::Shape;
use crate::value::{Fields, Node, Value};

/// The providers and dependencies of a module that has a generated crate.
#[derive(Clone, Default)]
#[must_use]
pub struct ModuleOptions {
    pub(crate) source: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) inputs: Fields,
    pub(crate) providers: Fields,
    pub(crate) depends_on: Vec<Value>,
}

impl ModuleOptions {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the module from here, and not from the source and version that its crate was made from.
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.source = Some(source.into());
        self
    }

    /// Says which versions of a registry module will do.
    pub fn version(mut self, constraint: impl Into<String>) -> Self {
        self.version = Some(constraint.into());
        self
    }

    /// Sets one of the module's variables by its name. Here a null is written, and so overrides the default.
    pub fn input(mut self, name: impl Into<String>, value: impl IntoValue) -> Self {
        match value.into_optional() {
            Some(value) => self.inputs.insert(name.into(), value),
            None => self.inputs.remove(&name.into()),
        };
        self
    }

    /// Passes `provider` as the configuration that the module calls `name`, such as `google` or `google.backup`.
    pub fn provider(mut self, name: impl Into<String>, provider: &(impl ProviderName + ?Sized)) -> Self {
        self.providers.insert(name.into(), provider.configuration().1);
        self
    }

    /// Waits for resources or modules that no input refers to. Each call adds to them.
    pub fn depends_on(mut self, others: impl Addresses) -> Self {
        self.depends_on.extend(others.addresses());
        self
    }
}

/// Where a module with no generated crate comes from, and what it is given.
#[derive(Clone)]
#[must_use]
pub struct ModuleArgs(ModuleOptions);

impl ModuleArgs {
    /// The module at `source`: a path that starts with `./` or `../`, a registry address or a URL.
    pub fn new(source: impl Into<String>) -> Self {
        Self(ModuleOptions::new().source(source))
    }

    /// Says which versions of a registry module will do.
    pub fn version(self, constraint: impl Into<String>) -> Self {
        Self(self.0.version(constraint))
    }

    /// Sets one of the module's variables. `None` leaves it to its default.
    pub fn input(self, name: impl Into<String>, value: impl IntoValue) -> Self {
        Self(self.0.input(name, value))
    }

    /// Passes `provider` as the configuration that the module calls `name`, such as `google` or `google.backup`.
    pub fn provider(self, name: impl Into<String>, provider: &(impl ProviderName + ?Sized)) -> Self {
        Self(self.0.provider(name, provider))
    }

    /// Waits for resources or modules that no input refers to. Each call adds to them.
    pub fn depends_on(self, others: impl Addresses) -> Self {
        Self(self.0.depends_on(others))
    }
}

/// A module as a stack holds it.
pub(crate) struct ModuleCall {
    pub spec: Option<&'static ResourceSpec>,
    /// The typed arguments.
    pub body: Value,
    pub options: ModuleOptions,
}

/// A module that a stack calls. As a value, it is the object of its outputs.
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

impl SingleValue for Module {
    type Type = Value;
    type State = ();

    fn into_value(self) -> Value {
        self.0
    }
}

/// Calls a module that has a generated crate.
pub fn call_module<S>(
    stack: &Stack,
    spec: &'static ResourceSpec,
    label: impl AsRef<str>,
    props: Props<S>,
    options: ModuleOptions,
) -> Resource {
    let call = ModuleCall { spec: Some(spec), body: props.into_object(spec.shape), options };
    Resource(stack.declare("module", label.as_ref(), Content::Module(call), spec.shape))
}

impl Stack {
    /// Calls a module that no generated crate covers.
    pub fn module(&self, name: impl AsRef<str>, args: ModuleArgs) -> Module {
        let call = ModuleCall { spec: None, body: Node::Map(Fields::new()).into(), options: args.0 };
        Module(self.declare("module", name.as_ref(), Content::Module(call), &Shape::EMPTY))
    }
}
