//! Input variables.

use std::marker::PhantomData;

use super::options::Check;
use super::{Content, Stack};
use crate::error::Error;
use crate::input::{IntoInput, Map, SetOf, for_tuples};
use crate::reference::Ref;
use crate::shape::Shape;
use crate::value::{Node, Value};

/// The names that a `module` block uses itself, so that no variable can have them.
pub(crate) const RESERVED: [&str; 8] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"];

/// A type that a variable can have.
#[diagnostic::on_unimplemented(
    message = "a variable cannot have the type `{Self}`",
    note = "it is a `String`, `f64`, `bool` or `Value`, or a `Vec`, `SetOf`, `Map` or tuple of those"
)]
pub trait Constraint {
    /// The type in Terraform's syntax.
    fn constraint() -> String;
}

macro_rules! constraints {
    ($($ty:ident $(<$item:ident>)? => $text:literal,)*) => {$(
        impl$(<$item: Constraint>)? Constraint for $ty$(<$item>)? {
            fn constraint() -> String {
                std::fmt::format(format_args!($text $(, $item::constraint())?))
            }
        }
    )*};
}

constraints! {
    String => "string",
    f64 => "number",
    bool => "bool",
    Value => "any",
    Option<T> => "{}",
    Vec<T> => "list({})",
    SetOf<T> => "set({})",
    Map<T> => "map({})",
}

macro_rules! tuples {
    ($($item:ident $slot:ident $name:ident,)*) => {
        impl<$($item: Constraint),*> Constraint for ($($item,)*) {
            fn constraint() -> String {
                format!("tuple([{}])", [$($item::constraint()),*].join(", "))
            }
        }
    };
}
for_tuples!(tuples);

#[derive(Default)]
pub(crate) struct VariableBlock {
    pub constraint: String,
    pub default: Option<Value>,
    pub description: Option<String>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub validations: Vec<Check>,
}

/// A variable of type `T`, before it is added to a stack: `Variable::<String>::new().default("eu")`.
#[must_use]
pub struct Variable<T> {
    block: VariableBlock,
    /// They wait for the variable's name.
    validations: Vec<Box<dyn FnOnce(Value) -> Check>>,
    marker: PhantomData<T>,
}

impl<T: Constraint> Variable<T> {
    /// A variable that has to be given.
    #[expect(clippy::new_without_default, reason = "`default` sets the variable's default")]
    pub fn new() -> Self {
        let block = VariableBlock { constraint: T::constraint(), ..VariableBlock::default() };
        Self { block, validations: Vec::new(), marker: PhantomData }
    }

    /// The value if none is given. It is a literal.
    pub fn default(mut self, value: impl IntoInput<T>) -> Self {
        self.block.default = Some(value.into_input());
        self
    }

    /// Makes the variable null if it is not given.
    pub fn optional(mut self) -> Variable<Option<T>> {
        self.block.default = Some(Value::null());
        Variable { block: self.block, validations: self.validations, marker: PhantomData }
    }

    /// Says what the variable is for.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.block.description = Some(text.into());
        self
    }

    /// Hides the value, and whatever is made from it, from the engine's output.
    pub fn sensitive(mut self) -> Self {
        self.block.sensitive = true;
        self
    }

    /// Keeps the value out of plans and the state. It can then reach only providers and write-only arguments.
    pub fn ephemeral(mut self) -> Self {
        self.block.ephemeral = true;
        self
    }

    /// Refuses, with `message`, a value for which `test` is false.
    pub fn validation(mut self, test: impl FnOnce(Ref<T>) -> Ref<bool> + 'static, message: impl Into<String>) -> Self {
        let message = Node::String(message.into()).into();
        self.validations.push(Box::new(|value| Check { condition: Value::new(test(Ref::of(value))), message }));
        self
    }
}

impl Stack {
    /// Adds an input variable.
    pub fn variable<T>(&self, name: impl AsRef<str>, variable: Variable<T>) -> Ref<T> {
        let name = name.as_ref();
        if RESERVED.contains(&name) {
            self.fail(Error::new(format_args!("the engine reserves the name {name:?}")).at("var"));
        }
        let own = Value::from(Node::Root(self.root(format!("var.{name}"), &Shape::EMPTY)));
        let validations = variable.validations.into_iter().map(|check| check(own.clone())).collect();
        Ref::of(self.declare(
            "var",
            name,
            Content::Variable(VariableBlock { validations, ..variable.block }),
            &Shape::EMPTY,
        ))
    }
}
