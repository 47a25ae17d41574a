//! Meta-arguments: what the engine, and not the provider, reads in a block.

use super::resource::{Address, TypedProvider};
use crate::input::{Input, IntoInput, IntoValue};
use crate::value::{Fields, Value};

/// A condition, and the message that the engine shows if it is false.
#[derive(Clone)]
pub(crate) struct Check {
    pub condition: Value,
    pub message: Value,
}

impl Check {
    fn new(condition: impl Input, message: impl Input) -> Self {
        Self { condition: condition.into_input(), message: message.into_input() }
    }
}

/// The provider, dependencies and lifecycle of a resource.
#[derive(Clone, Default)]
#[must_use]
pub struct ResourceOptions {
    pub(crate) provider: Option<Value>,
    pub(crate) depends_on: Vec<Value>,
    pub(crate) create_before_destroy: bool,
    pub(crate) prevent_destroy: bool,
    pub(crate) ignore_changes: Vec<String>,
    pub(crate) ignore_all_changes: bool,
    pub(crate) replace_triggered_by: Vec<Value>,
    pub(crate) preconditions: Vec<Check>,
    pub(crate) postconditions: Vec<Check>,
    pub(crate) arguments: Fields,
}

impl ResourceOptions {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this configuration of the provider instead of the default one.
    pub fn provider(mut self, provider: &impl TypedProvider) -> Self {
        self.provider = Some(provider.address());
        self
    }

    /// Waits for a resource or module that no argument refers to. Call it once for each.
    pub fn depends_on(mut self, other: impl Address) -> Self {
        self.depends_on.push(other.address());
        self
    }

    /// On replacement, makes the new object before destroying the old one.
    pub fn create_before_destroy(mut self) -> Self {
        self.create_before_destroy = true;
        self
    }

    /// Makes any plan that would destroy the resource fail.
    pub fn prevent_destroy(mut self) -> Self {
        self.prevent_destroy = true;
        self
    }

    /// Plans no update for changes at these paths, in Terraform's syntax: `["labels", "keepers[\"a\"]"]`.
    pub fn ignore_changes(mut self, paths: impl IntoIterator<Item: Into<String>>) -> Self {
        self.ignore_changes.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Never plans an update.
    pub fn ignore_all_changes(mut self) -> Self {
        self.ignore_all_changes = true;
        self
    }

    /// Replaces the resource when another one, or an attribute of it, changes. Call it once for each.
    pub fn replace_triggered_by(mut self, trigger: impl Input) -> Self {
        self.replace_triggered_by.push(trigger.into_input());
        self
    }

    /// Fails with `message`, before the resource is planned, unless `condition` holds.
    pub fn precondition(mut self, condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        self.preconditions.push(Check::new(condition, message));
        self
    }

    /// Fails with `message`, after the resource is planned or applied, unless `condition` holds.
    ///
    /// To refer to the resource itself, add this with [`Stack::edit_options`](crate::Stack::edit_options).
    pub fn postcondition(mut self, condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        self.postconditions.push(Check::new(condition, message));
        self
    }

    /// Writes a key that has no setter, such as `provisioner`, into the block. It replaces whatever else has that key.
    pub fn argument(mut self, name: impl Into<String>, value: impl IntoValue) -> Self {
        self.arguments.insert(name.into(), Value::new(value));
        self
    }
}

/// The description and other settings of an output.
#[derive(Clone, Default)]
#[must_use]
pub struct OutputOptions {
    pub(crate) description: Option<String>,
    pub(crate) sensitive: bool,
    pub(crate) depends_on: Vec<Value>,
    pub(crate) preconditions: Vec<Check>,
}

impl OutputOptions {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says what the output is.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = Some(text.into());
        self
    }

    /// Hides the value, though the stack sees nothing sensitive in it.
    pub fn sensitive(mut self) -> Self {
        self.sensitive = true;
        self
    }

    /// Waits for a resource or module that the value does not refer to. Call it once for each.
    pub fn depends_on(mut self, other: impl Address) -> Self {
        self.depends_on.push(other.address());
        self
    }

    /// Fails with `message` unless `condition` holds.
    pub fn precondition(mut self, condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        self.preconditions.push(Check::new(condition, message));
        self
    }
}
