//! Input variables.

use std::marker::PhantomData;

use serde_core::de::DeserializeOwned;

use super::constraint::Constraint;
use super::options::Condition;
use super::{Content, Stack};
use crate::error::Error;
use crate::input::{IntoInput, IntoValue};
use crate::reference::Ref;
use crate::reference::operators::conditional;
use crate::shape::Shape;
use crate::value::{Node, Value};

/// The names that a `module` block uses itself, so that no variable can have them.
pub(crate) const RESERVED: [&str; 8] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"];

pub(crate) struct VariableBlock {
    pub constraint: Constraint,
    pub default: Option<Value>,
    pub description: Option<String>,
    /// Without a `type`, the engine takes what the command line and the environment give as text.
    pub writes_type: bool,
    pub deprecated: Option<String>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub nullable: bool,
    pub validations: Vec<Condition>,
}

impl VariableBlock {
    fn new(constraint: Constraint) -> Self {
        Self {
            constraint,
            default: None,
            description: None,
            writes_type: true,
            deprecated: None,
            sensitive: false,
            ephemeral: false,
            nullable: true,
            validations: Vec::new(),
        }
    }
}

/// The check of what a Rust type says and Terraform's does not.
fn implied_check(constraint: &Constraint, value: Ref<Value>) -> Option<Condition> {
    let (test, message) = match constraint {
        Constraint::Optional(inner) => return implied_check(inner, value),
        Constraint::Integer(least, most) => {
            let number = value.cast::<f64>();
            let test = number.equals(crate::functions::floor(number)) & number.at_least(least) & number.at_most(most);
            (test, format!("This has to be a whole number from {least} to {most}."))
        }
        Constraint::Choice(names) => {
            (crate::functions::contains(*names, value), format!("This has to be one of: {}.", names.join(", ")))
        }
        _ => return None,
    };
    Some(Condition::new(conditional(value.is_null(), true, test), message))
}

/// A variable of type `T`, before it is added to a stack: `Variable::<String>::new().default("eu")`.
///
/// `T` is any type with `Deserialize`. A struct is an `object`, in which an `Option` is `optional`, and whose fields
/// [`field!`](crate::field) refers to. A variable of an integer type or an enum refuses values that the type has not.
#[must_use]
pub struct Variable<T> {
    block: VariableBlock,
    /// They wait for the variable's name.
    validations: Vec<Box<dyn FnOnce(Value) -> Condition>>,
    errors: Vec<Error>,
    marker: PhantomData<T>,
}

impl<T: DeserializeOwned> Variable<T> {
    /// A variable that has to be given.
    #[expect(clippy::new_without_default, reason = "`default` sets the variable's default")]
    pub fn new() -> Self {
        let block = VariableBlock::new(Constraint::of::<T>());
        Self { block, validations: Vec::new(), errors: Vec::new(), marker: PhantomData }
    }

    /// The value if none is given. It is a literal, and is kept out of the `.tf.json` file if it is a secret.
    pub fn default(mut self, value: impl IntoInput<T>) -> Self {
        self.block.default = Some(value.into_input());
        self
    }

    /// Makes the variable null if it is not given, unless it has a default.
    pub fn optional(mut self) -> Variable<Option<T>> {
        self.block.default.get_or_insert_with(Value::null);
        Variable { block: self.block, validations: self.validations, errors: self.errors, marker: PhantomData }
    }

    /// Refuses null, or with a default takes that in its place.
    pub fn non_nullable(mut self) -> Self {
        self.block.nullable = false;
        self
    }

    /// Lets a field of a struct be left out, and gives it this literal then: `attribute_default("rules.port", 80)`.
    ///
    /// The path has the serialized names of fields, and no step for a list, set or map. The value is part of the
    /// variable's type, so it is never kept secret.
    pub fn attribute_default(mut self, path: &str, value: impl IntoValue) -> Self {
        let given = self.block.constraint.give_default(path, &Value::new(value));
        self.errors.extend(given.err().map(|error| error.at(path)));
        self
    }

    /// Says what the variable is for.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.block.description = Some(text.into());
        self
    }

    /// Warns whoever sets it, with this advice. It needs OpenTofu 1.10.
    pub fn deprecated(mut self, advice: impl Into<String>) -> Self {
        self.block.deprecated = Some(advice.into());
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
    pub fn validation(self, test: impl FnOnce(Ref<T>) -> Ref<bool> + 'static, message: impl Into<String>) -> Self {
        let message = message.into();
        self.validation_with(|value| (test(value), message))
    }

    /// Like [`validation`](Self::validation), with a message that may refer to the value: `rule` gives both.
    pub fn validation_with<M: IntoInput<String>>(
        mut self,
        rule: impl FnOnce(Ref<T>) -> (Ref<bool>, M) + 'static,
    ) -> Self {
        self.validations.push(Box::new(|value| {
            let (test, message) = rule(Ref::of(value));
            Condition::new(test, message)
        }));
        self
    }
}

impl Variable<Value> {
    /// A variable with no type. `-var` and `TF_VAR_` give it text, where for `any` they are read as an expression.
    pub fn untyped() -> Self {
        let mut variable = Self::new();
        variable.block.writes_type = false;
        variable
    }
}

impl Stack {
    /// Adds an input variable.
    pub fn variable<T>(&self, name: impl AsRef<str>, variable: Variable<T>) -> Ref<T> {
        let name = name.as_ref();
        let address = format!("var.{}", self.scoped(name));
        variable.errors.into_iter().for_each(|error| self.fail(error.at(&address)));
        if RESERVED.contains(&self.scoped(name).as_str()) {
            self.fail(Error::new(format_args!("the engine reserves the name {name:?}")).at("var"));
        }
        let own = Value::from(Node::Root(self.root(address, &Shape::EMPTY)));
        let implied = implied_check(&variable.block.constraint, Ref::of(own.clone()));
        let validations =
            implied.into_iter().chain(variable.validations.into_iter().map(|check| check(own.clone()))).collect();
        Ref::of(self.declare(
            "var",
            name,
            Content::Variable(VariableBlock { validations, ..variable.block }),
            &Shape::EMPTY,
        ))
    }
}
