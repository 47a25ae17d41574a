//! The configuration that a program builds.

pub(crate) mod address;
pub(crate) mod check;
pub(crate) mod constraint;
pub(crate) mod encryption;
mod inspect;
pub(crate) mod module;
pub(crate) mod options;
pub(crate) mod remote;
pub(crate) mod repeat;
pub(crate) mod resource;
pub(crate) mod settings;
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
use module::ModuleCall;
use options::{Condition, OutputOptions};
use repeat::Repeat;
use resource::{Declaration, Kind};
use settings::Settings;
use variable::VariableBlock;

/// The blocks of one `.tf.json` file.
///
/// Adding to a stack never fails. Its mistakes, such as a label that is used twice, are reported together by
/// [`to_json`](Self::to_json) and [`write`](Self::write). The order of additions has no effect on the file.
pub struct Stack {
    pub(crate) state: Rc<RefCell<State>>,
    scope: Scope,
}

/// What a view of a stack does to the blocks that are added through it.
#[derive(Clone, Default)]
struct Scope {
    /// What each label starts with.
    prefix: String,
    /// Set on the stack that `count` and `for_each` hand to their closure.
    repeat: Option<Rc<Repeat>>,
    /// The label of the check whose closure has this stack.
    check: Option<String>,
}

pub(crate) struct State {
    pub id: Id,
    pub blocks: BTreeMap<String, Block>,
    /// How many resources and modules have been added.
    repeatable_blocks: usize,
    pub settings: Settings,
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
    /// The label of the check that this data source is in.
    pub check: Option<String>,
}

impl Block {
    /// Every value that is written in it.
    pub fn values(&self) -> Vec<&Value> {
        let mut values = Vec::new();
        let checks: [&[Condition]; 2] = match &self.content {
            Content::Resource(Declaration { body, options, .. }) => {
                values.extend(options.arguments.values());
                values.push(body);
                [&options.preconditions, &options.postconditions]
            }
            Content::Module(module) => {
                values.extend(module.options.inputs.values());
                values.push(&module.body);
                [&[], &[]]
            }
            Content::Variable(variable) => {
                values.extend(variable.default.as_slice());
                [&variable.validations, &[]]
            }
            Content::Local(value) | Content::Placed(_, value) => return vec![value],
            Content::Output(value, options) => {
                values.push(value);
                [&options.preconditions, &[]]
            }
        };
        for checks in checks {
            for check in checks {
                values.extend([&check.test, &check.message]);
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
    Module(ModuleCall),
    Variable(VariableBlock),
    Local(Value),
    Output(Value, OutputOptions),
    /// A body that is written as it is, under these keys of the file.
    Placed(Vec<String>, Value),
}

impl Content {
    /// What it puts under `name` in the `terraform` block. A raw block may have that name in its header or its body.
    pub fn setting(&self, name: &str) -> Option<&Value> {
        let Self::Placed(keys, body) = self else { return None };
        match keys.as_slice() {
            [keyword] if keyword == "terraform" => body.fields()?.get(name),
            [keyword, own, ..] if keyword == "terraform" && own == name => Some(body),
            _ => None,
        }
    }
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
            settings: Settings::default(),
            imports: Vec::new(),
            moves: Vec::new(),
            removals: Vec::new(),
            errors: Vec::new(),
        };
        Self { state: Rc::new(RefCell::new(state)), scope: Scope::default() }
    }

    /// The same stack, in which each label that is added starts with `NAME_`. A function can thus add its blocks twice:
    /// `network(&stack.scope("eu"))` and `network(&stack.scope("us"))`.
    ///
    /// That holds for resources, modules, provider aliases, variables, locals, outputs and checks, and scopes nest.
    /// Addresses that are given as text, as to [`moved`](Self::moved) and [`existing`](Self::existing), are whole.
    pub fn scope(&self, name: impl AsRef<str>) -> Self {
        self.within(Scope { prefix: self.label("scope", name.as_ref()) + "_", ..self.scope.clone() })
    }

    fn within(&self, scope: Scope) -> Self {
        Self { state: self.state.clone(), scope }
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

    /// Adopts the existing object `id` as the resource `to`, instead of creating one.
    pub fn import(&self, to: impl Address, id: impl IntoInput<String>) {
        let import = Import { to: to.address(), id: id.into_input(), repeat: self.scope.repeat.clone() };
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

    /// Adds a block that has no typed form, by its keyword and labels: `raw_block(["provider", "aws"], [("region", r)])`.
    ///
    /// The body is in the engine's JSON syntax, with references. No scope or loop applies to it.
    pub fn raw_block(&self, header: impl IntoIterator<Item: AsRef<str>>, body: impl IntoInput<Map<Value>>) {
        self.add_raw(Vec::from_iter(header.into_iter().map(|key| key.as_ref().to_owned())), body.into_input());
    }

    fn add_raw(&self, header: Vec<String>, body: Value) {
        let (Some(keyword), Some(fields)) = (header.first(), body.fields()) else {
            return self.fail(Error::new("`raw_block` takes a keyword and a literal map"));
        };
        // Blocks with the same header are told apart by what is in them.
        let field = |key: &str| fields.get(key).map(|value| value.describe().trim_matches('"').to_owned());
        let own = match keyword.as_str() {
            "provider" => field("alias"),
            "import" => field("to"),
            "moved" | "removed" => field("from"),
            "terraform" | "locals" => Some(Vec::from_iter(fields.keys().map(String::as_str)).join(",")),
            _ => None,
        };
        let address = header[usize::from(keyword == "resource")..].join(".");
        let address = own.map_or(address.clone(), |own| format!("{address}.{own}"));
        self.insert(address, "", Content::Placed(header, body), &Shape::EMPTY);
    }

    fn place(&self, address: String, keys: &[&str], body: Value) -> Value {
        let keys = keys.iter().map(|key| (*key).to_owned()).collect();
        self.insert(address, "", Content::Placed(keys, body), &Shape::EMPTY)
    }

    /// Adds a block at `PREFIX.LABEL`, and returns the reference to it.
    fn declare(&self, prefix: &str, name: &str, content: Content, shape: &'static Shape) -> Value {
        let label = self.label(prefix, name);
        self.insert(format!("{prefix}.{label}"), &label, content, shape)
    }

    /// The checked label of a block that is added as `name`.
    fn label(&self, section: &str, name: &str) -> String {
        let label = self.scoped(name);
        self.check_label(section, if name.is_empty() { name } else { &label });
        label
    }

    fn scoped(&self, name: &str) -> String {
        format!("{}{name}", self.scope.prefix)
    }

    fn insert(&self, address: String, label: &str, content: Content, shape: &'static Shape) -> Value {
        let kind = match &content {
            Content::Resource(declaration) => Some(declaration.kind),
            Content::Module(_) => Some(Kind::Module),
            _ => None,
        };
        let repeats = kind.is_some_and(|kind| kind != Kind::Provider);
        let repeat = self.scope.repeat.clone().filter(|_| repeats);
        let check = self.scope.check.clone().filter(|_| kind == Some(Kind::DataSource));
        let root = self.root(address.clone(), shape);
        let key = repeat.as_ref().map(|repeat| repeat.join(&root));
        let state = &mut *self.state.borrow_mut();
        state.repeatable_blocks += usize::from(repeats);
        match state.blocks.entry(address) {
            Entry::Vacant(entry) => drop(entry.insert(Block { label: label.to_owned(), content, repeat, check })),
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
