//! The configuration that a program builds.

pub(crate) mod address;
pub(crate) mod constraint;
mod inspect;
pub(crate) mod module;
pub(crate) mod options;
pub(crate) mod repeat;
pub(crate) mod resource;
pub(crate) mod variable;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use crate::error::Error;
use crate::input::types::Map;
use crate::input::{Input, IntoInput, IntoValue};
use crate::reference::Ref;
use crate::render;
use crate::shape::Shape;
use crate::value::{Id, Node, Root, Value};
use address::Address;
use module::ModuleArgs;
use options::{Check, OutputOptions};
use repeat::Repeat;
use resource::{Declaration, Package};
use variable::VariableBlock;

/// The blocks of one `.tf.json` file.
///
/// Adding to a stack never fails. Its mistakes, such as a label that is used twice, are reported together by
/// [`to_json`](Self::to_json) and [`write`](Self::write). The order of additions has no effect on the file.
pub struct Stack {
    pub(crate) state: Rc<RefCell<State>>,
    /// Set on the stack that `count` and `for_each` hand to their closure.
    repeat: Option<Rc<Repeat>>,
}

pub(crate) struct State {
    pub id: Id,
    pub blocks: BTreeMap<String, Block>,
    /// How many resources and modules have been added.
    repeatable_blocks: usize,
    pub packages: Vec<&'static Package>,
    pub omit_required_providers: bool,
    /// In sorted order.
    pub required_versions: Vec<String>,
    pub backend: Option<(String, Value)>,
    pub imports: Vec<Import>,
    /// Old and new addresses.
    pub moves: Vec<(String, Value)>,
    pub removals: Vec<String>,
    pub errors: Vec<Error>,
}

/// Something with an address of its own.
pub(crate) struct Block {
    pub label: String,
    pub content: Content,
    pub repeat: Option<Rc<Repeat>>,
}

impl Block {
    /// Every value that is written in it.
    pub fn values(&self) -> Vec<&Value> {
        let mut values = Vec::new();
        let checks: [&[Check]; 2] = match &self.content {
            Content::Resource(Declaration { body, options, .. }) => {
                values.extend(options.arguments.values());
                values.push(body);
                [&options.preconditions, &options.postconditions]
            }
            Content::Module(module) => {
                values.extend(module.inputs.values());
                [&[], &[]]
            }
            Content::Variable(variable) => {
                values.extend(variable.default.as_slice());
                [&variable.validations, &[]]
            }
            Content::Local(value) => return vec![value],
            Content::Output(value, options) => {
                values.push(value);
                [&options.preconditions, &[]]
            }
        };
        for checks in checks {
            for check in checks {
                values.extend([&check.condition, &check.message]);
            }
        }
        if let Some(repeat) = &self.repeat {
            values.push(&repeat.each.over);
        }
        values
    }
}

pub(crate) enum Content {
    Resource(Declaration),
    Module(ModuleArgs),
    Variable(VariableBlock),
    Local(Value),
    Output(Value, OutputOptions),
}

pub(crate) struct Import {
    pub to: Value,
    pub id: Value,
    pub repeat: Option<Rc<Repeat>>,
}

impl Default for Stack {
    fn default() -> Self {
        Self::new()
    }
}

impl Stack {
    /// An empty stack.
    pub fn new() -> Self {
        let state = State {
            id: Id::new(),
            blocks: BTreeMap::new(),
            repeatable_blocks: 0,
            packages: Vec::new(),
            omit_required_providers: false,
            required_versions: Vec::new(),
            backend: None,
            imports: Vec::new(),
            moves: Vec::new(),
            removals: Vec::new(),
            errors: Vec::new(),
        };
        Self { state: Rc::new(RefCell::new(state)), repeat: None }
    }

    /// Names a value, as `local.NAME`.
    pub fn local<V: Input>(&self, name: impl AsRef<str>, value: V) -> Ref<V::Type> {
        Ref::of(self.declare("local", name.as_ref(), Content::Local(value.into_input()), &Shape::EMPTY))
    }

    /// Adds an output. It is marked sensitive if it is made from a sensitive attribute or variable.
    pub fn output(&self, name: impl AsRef<str>, value: impl IntoValue) {
        self.output_with(name, value, OutputOptions::new());
    }

    /// Like [`output`](Self::output), with a description or other options.
    pub fn output_with(&self, name: impl AsRef<str>, value: impl IntoValue, options: OutputOptions) {
        self.declare("output", name.as_ref(), Content::Output(Value::new(value), options), &Shape::EMPTY);
    }

    /// Says where the state is kept: `backend("gcs", [("bucket", "states")])`. The settings are literals.
    pub fn backend(&self, kind: impl AsRef<str>, settings: impl IntoInput<Map<Value>>) {
        let backend = (kind.as_ref().to_owned(), settings.into_input());
        if self.state.borrow_mut().backend.replace(backend).is_some() {
            self.fail(Error::new("a stack has one backend, and this one has two"));
        }
    }

    /// Says which versions of the engine may run the configuration, such as `>= 1.8`. Each call adds a constraint.
    pub fn required_version(&self, constraint: impl Into<String>) {
        let (versions, constraint) = (&mut self.state.borrow_mut().required_versions, constraint.into());
        if let Err(index) = versions.binary_search(&constraint) {
            versions.insert(index, constraint);
        }
    }

    /// Pins a provider that nothing in this stack uses, for a module or a `.tf` file beside it:
    /// `require(&terraform_random::PACKAGE)`.
    pub fn require(&self, package: &'static Package) {
        self.state.borrow_mut().packages.push(package);
    }

    /// Leaves `required_providers` to another file in the same folder, since only one may have it.
    pub fn omit_required_providers(&self) {
        self.state.borrow_mut().omit_required_providers = true;
    }

    /// Adopts the existing object `id` as the resource `to`, instead of creating one.
    pub fn import(&self, to: impl Address, id: impl IntoInput<String>) {
        let import = Import { to: to.address(), id: id.into_input(), repeat: self.repeat.clone() };
        self.state.borrow_mut().imports.push(import);
    }

    /// Says that what the state has at the address `from` is now `to`, so that it is not destroyed and made again.
    pub fn moved(&self, from: impl Into<String>, to: impl Address) {
        let moved = (from.into(), to.address());
        self.state.borrow_mut().moves.push(moved);
    }

    /// Drops the resource or module at the address `from` from the state, and does not destroy it.
    pub fn removed(&self, from: impl Into<String>) {
        let from = from.into();
        self.state.borrow_mut().removals.push(from);
    }

    /// Adds a block at `PREFIX.LABEL`, and returns the reference to it.
    fn declare(&self, prefix: &str, label: &str, content: Content, shape: &'static Shape) -> Value {
        self.check_label(prefix, label);
        self.insert(format!("{prefix}.{label}"), label, content, shape)
    }

    fn insert(&self, address: String, label: &str, content: Content, shape: &'static Shape) -> Value {
        let repeats = match &content {
            Content::Resource(declaration) => declaration.kind != resource::Kind::Provider,
            content => matches!(content, Content::Module(_)),
        };
        let repeat = self.repeat.clone().filter(|_| repeats);
        let root = self.root(address.clone(), shape);
        let key = repeat.as_ref().map(|repeat| repeat.join(&root));
        let state = &mut *self.state.borrow_mut();
        state.repeatable_blocks += usize::from(repeats);
        match state.blocks.entry(address) {
            Entry::Vacant(entry) => drop(entry.insert(Block { label: label.to_owned(), content, repeat })),
            Entry::Occupied(entry) => state.errors.push(Error::new("is declared twice").at(entry.key())),
        }
        Node::Root(Root { key, ..root }).into()
    }

    fn root(&self, address: String, shape: &'static Shape) -> Root {
        Root { stack: self.state.borrow().id, address, key: None, shape }
    }

    fn check_label(&self, prefix: &str, label: &str) {
        if let Err(error) = render::text::check_name(label) {
            self.fail(error.at(prefix));
        }
    }

    fn fail(&self, error: Error) {
        self.state.borrow_mut().errors.push(error);
    }
}
