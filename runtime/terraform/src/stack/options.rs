//! Meta-arguments: what the engine, and not the provider, reads in a block.

use super::address::Addresses;
use super::resource::TypedProvider;
use crate::input::types::Map;
use crate::input::{Input, IntoInput, IntoValue};
use crate::patch;
use crate::value::{Addition, Fields, Node, Value};

/// A condition, and the message that the engine shows if it is false.
#[derive(Clone)]
pub(crate) struct Condition {
    pub test: Value,
    pub message: Value,
}

impl Condition {
    pub fn new(test: impl Input, message: impl Input) -> Self {
        Self { test: test.into_input(), message: message.into_input() }
    }
}

/// A configuration of a provider: a generated `Provider`, or its address as text, like `"aws.east"`.
pub trait ProviderName {
    /// Its package's name, if that is known, and its block.
    #[doc(hidden)]
    fn configuration(&self) -> (Option<&'static str>, Value);
}

impl<P: TypedProvider> ProviderName for P {
    fn configuration(&self) -> (Option<&'static str>, Value) {
        (Some(P::SPEC.name), self.resource().0.clone())
    }
}

impl ProviderName for str {
    fn configuration(&self) -> (Option<&'static str>, Value) {
        (None, Node::Raw(self.to_owned()).into())
    }
}

/// The provider, dependencies and lifecycle of a resource.
#[derive(Clone, Default)]
#[must_use]
pub struct ResourceOptions {
    /// The name and the block of each provider that was given.
    pub(crate) providers: Vec<(Option<&'static str>, Value)>,
    pub(crate) depends_on: Vec<Value>,
    pub(crate) create_before_destroy: bool,
    pub(crate) prevent_destroy: bool,
    pub(crate) ignore_changes: Vec<String>,
    pub(crate) ignore_all_changes: bool,
    pub(crate) replace_triggered_by: Vec<Value>,
    pub(crate) preconditions: Vec<Condition>,
    pub(crate) postconditions: Vec<Condition>,
    pub(crate) arguments: Fields,
}

impl ResourceOptions {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this configuration of the provider instead of the default one.
    ///
    /// Options can be shared between packages: a resource takes the last provider that has its type, and if none has, the
    /// default one, with a warning. One that is named by text has every type.
    pub fn provider<P: ProviderName + ?Sized>(mut self, provider: &P) -> Self {
        self.providers.push(provider.configuration());
        self
    }

    /// Waits for resources or modules that no argument refers to: `&bucket`, `(&bucket, &role)`. Each call adds to them.
    pub fn depends_on(mut self, others: impl Addresses) -> Self {
        self.depends_on.extend(others.addresses());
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

    /// Plans no update for changes at these paths: `["labels", "keepers[\"a\"]", "disk_encryption_key.raw_key"]`.
    ///
    /// A property has its name in the schema or in Rust, and a block of at most one needs no `[0]`.
    pub fn ignore_changes(mut self, paths: impl IntoIterator<Item: Into<String>>) -> Self {
        self.ignore_changes.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Never plans an update.
    pub fn ignore_all_changes(mut self) -> Self {
        self.ignore_all_changes = true;
        self
    }

    /// Replaces the resource when another one, or an attribute of it, changes. Each call adds a trigger.
    pub fn replace_triggered_by(mut self, trigger: impl Input) -> Self {
        self.replace_triggered_by.push(trigger.into_input());
        self
    }

    /// Fails with `message`, before the resource is planned, unless `condition` holds.
    pub fn precondition(mut self, condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        self.preconditions.push(Condition::new(condition, message));
        self
    }

    /// Fails with `message`, after the resource is planned or applied, unless `condition` holds.
    ///
    /// To refer to the resource itself, add this with [`Stack::edit_options`](crate::Stack::edit_options).
    pub fn postcondition(mut self, condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        self.postconditions.push(Condition::new(condition, message));
        self
    }

    /// Adds a provisioner, which runs after those before it: `provisioner("local-exec", [("command", command)])`.
    ///
    /// To refer to the resource itself, add this with [`Stack::edit_options`](crate::Stack::edit_options).
    pub fn provisioner(self, kind: impl AsRef<str>, settings: impl IntoInput<Map<Value>>) -> Self {
        self.argument("provisioner", [(kind, settings.into_input())])
    }

    /// Says how provisioners reach the resource. A password or private key in it is a secret.
    pub fn connection(self, settings: impl IntoInput<Map<Value>>) -> Self {
        self.argument("connection", settings.into_input())
    }

    /// Writes a key that has no setter into the block.
    ///
    /// It adds to `provisioner`, `lifecycle`, `dynamic` and `depends_on`, and replaces whatever has any other key.
    pub fn argument(mut self, name: impl Into<String>, value: impl IntoValue) -> Self {
        let (name, value) = (name.into(), Value::new(value));
        let patch = match name.as_str() {
            "provisioner" if value.fields().is_some() => Node::Patch(Addition::Append, Value::new([value])).into(),
            "provisioner" | "depends_on" => Node::Patch(Addition::Append, value).into(),
            "lifecycle" | "dynamic" => Node::Patch(Addition::Merge, value).into(),
            _ => value,
        };
        let value = patch::apply(self.arguments.get(&name), patch);
        self.arguments.insert(name, value);
        self
    }
}

/// The description and other settings of an output.
#[derive(Clone, Default)]
#[must_use]
pub struct OutputOptions {
    pub(crate) description: Option<String>,
    pub(crate) deprecated: Option<String>,
    pub(crate) sensitive: bool,
    pub(crate) ephemeral: bool,
    pub(crate) depends_on: Vec<Value>,
    pub(crate) preconditions: Vec<Condition>,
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

    /// Warns a caller that reads it, with this advice. It needs OpenTofu 1.10.
    pub fn deprecated(mut self, advice: impl Into<String>) -> Self {
        self.deprecated = Some(advice.into());
        self
    }

    /// Hides the value, though the stack sees nothing sensitive in it.
    pub fn sensitive(mut self) -> Self {
        self.sensitive = true;
        self
    }

    /// Lets it hold an ephemeral value. Only a configuration that is called as a module can have such an output.
    pub fn ephemeral(mut self) -> Self {
        self.ephemeral = true;
        self
    }

    /// Waits for resources or modules that the value does not refer to. Each call adds to them.
    pub fn depends_on(mut self, others: impl Addresses) -> Self {
        self.depends_on.extend(others.addresses());
        self
    }

    /// Fails with `message` unless `condition` holds.
    pub fn precondition(mut self, condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        self.preconditions.push(Condition::new(condition, message));
        self
    }
}
