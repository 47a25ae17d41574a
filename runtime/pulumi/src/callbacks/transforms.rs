//! Closures that change resources and function calls on their way to a provider, even those of remote components.

use std::sync::Arc;

use super::{Handler, announce, expose, protect};
use crate::engine::{Feature, Run, marshal_transformed, method};
use crate::secrets::SecretScope;
use crate::wire::{Message, Writer};
use crate::{Context, Map, ResourceOptions, Result, Value};

/// The fields of a transform's options, each with the field of a `RegisterResource` request that it stands for.
#[rustfmt::skip]
pub(crate) const TRANSFORM_OPTIONS: [(u32, u32); 19] = [
    (1, 7), (2, 6), (3, 12), (4, 23), (5, 11), (6, 26), (7, 8), (8, 17), (9, 24), (10, 25), (11, 27), (12, 10),
    (13, 14), (14, 22), (16, 34), (17, 16), (18, 37), (19, 38), (20, 39),
];

/// A resource that is about to be registered. Changes to its inputs and options take effect; the options that are not
/// listed here stay as they are.
#[derive(Debug)]
#[non_exhaustive]
pub struct ResourceTransform {
    /// The token of its type. Changing it has no effect, nor has changing the next three fields.
    pub token: String,
    /// Its logical name.
    pub name: String,
    /// Whether it has a provider or is one, unlike a component.
    pub custom: bool,
    /// The URN of its parent.
    pub parent: String,
    /// Its inputs by wire name. Those that came from other resources are outputs.
    pub inputs: Map<Value>,
    /// The URNs that it depends on.
    pub depends_on: Vec<String>,
    /// The option `protect`.
    pub protect: Option<bool>,
    /// The option `retain_on_delete`.
    pub retain_on_delete: Option<bool>,
    /// The option `delete_before_replace`.
    pub delete_before_replace: Option<bool>,
    /// The option `ignore_changes`.
    pub ignore_changes: Vec<String>,
    /// The option `replace_on_changes`.
    pub replace_on_changes: Vec<String>,
    /// The option `hide_diffs`.
    pub hide_diffs: Vec<String>,
    /// The option `additional_secret_outputs`.
    pub additional_secret_outputs: Vec<String>,
    /// Its provider as `<urn>::<id>`, or empty for the default one.
    pub provider: String,
}

/// A function call that is about to be made.
#[derive(Debug)]
#[non_exhaustive]
pub struct InvokeTransform {
    /// The function's token. Changing it has no effect.
    pub token: String,
    /// Its arguments by wire name.
    pub arguments: Map<Value>,
    /// Its provider as `<urn>::<id>`, or empty for the default one.
    pub provider: String,
}

/// Reads properties so that what they depend on survives the round trip.
fn receive(run: &Arc<Run>, request: &Message<'_>, field: u32) -> Result<Map<Value>> {
    run.expect_quoted(&request.properties(field, None)?);
    request.properties_with_outputs(field, run)
}

/// Marks the properties that a transform has changed, if it was made in a closure that was given a secret.
fn mark_changes(properties: &mut Map<Value>, before: Option<Map<Value>>, secrets: &SecretScope) {
    let Some(before) = before else { return };
    for (_, value) in properties.iter_mut().filter(|(key, value)| before.get(*key) != Some(value)) {
        *value = secrets.marked(std::mem::take(value));
    }
}

fn resource_handler(
    secrets: SecretScope,
    transform: impl Fn(&mut ResourceTransform) -> Result<()> + Send + Sync + 'static,
) -> Handler {
    Arc::new(move |run, request| {
        let options = request.message(6)?;
        let mut resource = ResourceTransform::read(request, &options, receive(run, request, 5)?);
        let before = secrets.is_secret().then(|| resource.inputs.clone());
        secrets.enter(|| protect(|| transform(&mut resource))).map_err(|error| error.context("a transform failed"))?;
        mark_changes(&mut resource.inputs, before, &secrets);
        resource.write(run, &options)
    })
}

impl ResourceTransform {
    fn read(request: &Message<'_>, options: &Message<'_>, inputs: Map<Value>) -> Self {
        Self {
            token: request.string(1),
            name: request.string(2),
            custom: request.flag(3),
            parent: request.string(4),
            inputs,
            depends_on: options.strings(1),
            protect: options.optional(2),
            ignore_changes: options.strings(3),
            replace_on_changes: options.strings(4),
            provider: options.string(7),
            retain_on_delete: options.optional(10),
            delete_before_replace: options.optional(12),
            additional_secret_outputs: options.strings(13),
            hide_diffs: options.strings(18),
        }
    }

    fn write(self, run: &Arc<Run>, received: &Message<'_>) -> Result<Writer> {
        let inputs = run.block_on(marshal_transformed(run.clone(), self.inputs, true))?;
        let mut reply = Writer::default();
        reply.properties(1, &inputs).message(2, |options| {
            options.strings(1, &self.depends_on).optional(2, self.protect).strings(3, &self.ignore_changes);
            options.strings(4, &self.replace_on_changes).string(7, &self.provider).optional(10, self.retain_on_delete);
            options.optional(12, self.delete_before_replace).strings(13, &self.additional_secret_outputs);
            options.strings(18, &self.hide_diffs);
            // Whatever else the engine sent goes back, including options that are newer than this code.
            options.copy(received, |field| (![1, 2, 3, 4, 7, 10, 12, 13, 18].contains(&field)).then_some(field))
        });
        Ok(reply)
    }
}

fn invoke_handler(
    secrets: SecretScope,
    transform: impl Fn(&mut InvokeTransform) -> Result<()> + Send + Sync + 'static,
) -> Handler {
    Arc::new(move |run, request| {
        let (options, arguments) = (request.message(3)?, receive(run, request, 2)?);
        let mut call = InvokeTransform { token: request.string(1), arguments, provider: options.string(1) };
        let before = secrets.is_secret().then(|| call.arguments.clone());
        secrets.enter(|| protect(|| transform(&mut call))).map_err(|error| error.context("a transform failed"))?;
        mark_changes(&mut call.arguments, before, &secrets);
        let arguments = run.block_on(marshal_transformed(run.clone(), call.arguments, false))?;
        let mut reply = Writer::default();
        reply.properties(1, &arguments);
        reply.message(2, |w| w.string(1, &call.provider).copy(&options, |field| (field != 1).then_some(field)));
        Ok(reply)
    })
}

impl ResourceOptions {
    /// Adds a transform for this resource and its descendants.
    pub fn transform(
        mut self,
        transform: impl Fn(&mut ResourceTransform) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.0.callbacks.transforms.push(resource_handler(SecretScope::current(), transform));
        self
    }
}

impl Context {
    /// Adds a transform for every resource of the stack. Call it before constructing any.
    pub fn transform_resources(
        &self,
        transform: impl Fn(&mut ResourceTransform) -> Result<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.run().require(Feature::Transforms, "transforms")?;
        // The stack itself is on its way already, and whether it is transformed must not depend on timing.
        self.wait(&self.owner().urn())?;
        announce(
            self.run(),
            method::REGISTER_TRANSFORM,
            expose(self.run(), resource_handler(self.secrets().clone(), transform))?,
        )
    }

    /// Adds a transform for every function call of the stack. Call it before making any.
    pub fn transform_invokes(
        &self,
        transform: impl Fn(&mut InvokeTransform) -> Result<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.run().require(Feature::InvokeTransforms, "transforms of function calls")?;
        announce(
            self.run(),
            method::REGISTER_INVOKE_TRANSFORM,
            expose(self.run(), invoke_handler(self.secrets().clone(), transform))?,
        )
    }
}
