//! Reading another stack's exports.

use crate::engine::token;
use crate::resource::State;
use crate::typed::input::SingleValue;
use crate::{Context, IntoInput, Map, Output, Resource, ResourceOptions, Value};

/// The exports of another stack. Each is secret only if it is there.
#[derive(Clone, Debug, PartialEq)]
pub struct StackReference(Resource);

impl StackReference {
    /// Refers to a stack by its name, `organization/project/stack`, which is also the reference's logical name.
    pub fn new(ctx: &Context, stack: impl AsRef<str>) -> Self {
        Self::new_with(ctx, stack.as_ref(), stack.as_ref(), ResourceOptions::new())
    }

    /// Refers to a stack under another logical name, or with options.
    pub fn new_with(
        ctx: &Context,
        name: impl AsRef<str>,
        stack: impl IntoInput<String>,
        options: ResourceOptions,
    ) -> Self {
        let stack = stack.into_value();
        Self(ctx.read(token::STACK_REFERENCE, name, &stack, [("name", &stack)], options))
    }

    /// An export, if the stack has it.
    pub fn get<T>(&self, name: &str) -> Output<Option<T>> {
        let key = name.to_owned();
        self.0.select(&format!("outputs.{name}"), move |state| export(state, &key)).cast()
    }

    /// An export. Using it fails the run if the stack does not have it.
    pub fn require<T>(&self, name: &str) -> Output<T> {
        self.get::<T>(name).unwrap()
    }

    /// All exports. The map is secret if any of them is.
    pub fn outputs(&self) -> Output<Map<Value>> {
        self.0.output("outputs")
    }

    /// The reference as a resource.
    pub fn resource(&self) -> &Resource {
        &self.0
    }
}

fn export(state: &State, name: &str) -> Value {
    let Some(outputs) = state.outputs.get("outputs").filter(|outputs| !outputs.is_unknown()) else {
        return if state.incomplete || state.outputs.contains_key("outputs") { Value::Unknown } else { Value::Null };
    };
    let value = outputs.revealed()[name].clone();
    let secret = match state.outputs.get("secretOutputNames").and_then(|names| names.revealed().as_list()) {
        Some(names) => names.iter().any(|secret| *secret == name),
        None => outputs.is_secret(),
    };
    if secret { value.into_secret() } else { value }
}

impl SingleValue for StackReference {
    type Kind = Resource;

    fn into_value(self) -> Value {
        Value::Resource(self.0)
    }
}
