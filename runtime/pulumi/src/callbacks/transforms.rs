//! Closures that change resources and function calls on their way to a provider, even those of remote components.

use std::mem::take;
use std::sync::Arc;

use super::messages::{
    TransformInvokeRequest, TransformInvokeResponse, TransformRequest, TransformResourceOptions, TransformResponse,
};
use super::{Handler, announce, expose, protect};
use crate::engine::{Feature, Run, marshal_transformed, method};
use crate::secrets::SecretScope;
use crate::task::lock;
use crate::typed::paths;
use crate::wire::messages::Properties;
use crate::wire::protobuf::{decode, encode};
use crate::{Context, Map, ResourceOptions, Result, Value};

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
fn receive(run: &Arc<Run>, properties: &Properties<'_>) -> Result<Map<Value>> {
    run.expect_quoted(&properties.decode_plain()?);
    properties.decode_with_outputs(run)
}

/// Marks the properties that a transform has changed, if it was made in a closure that was given a secret.
fn mark_changes(properties: &mut Map<Value>, before: Option<Map<Value>>, secrets: &SecretScope) {
    let Some(before) = before else { return };
    for (_, value) in properties.iter_mut().filter(|(key, value)| before.get(*key) != Some(value)) {
        *value = secrets.marked(take(value));
    }
}

fn resource_handler(
    secrets: SecretScope,
    transform: impl Fn(&mut ResourceTransform) -> Result<()> + Send + Sync + 'static,
) -> Handler {
    Arc::new(move |run, request| {
        let TransformRequest { token, name, custom, parent, properties, mut options } = decode(request)?;
        let mut resource = ResourceTransform {
            token,
            name,
            custom,
            parent,
            inputs: receive(run, &properties)?,
            depends_on: take(&mut options.depends_on),
            protect: options.protect,
            retain_on_delete: options.retain_on_delete,
            delete_before_replace: options.delete_before_replace,
            ignore_changes: take(&mut options.ignore_changes),
            replace_on_changes: take(&mut options.replace_on_changes),
            hide_diffs: take(&mut options.hide_diff),
            additional_secret_outputs: take(&mut options.additional_secret_outputs),
            provider: take(&mut options.provider),
        };
        let before = secrets.is_secret().then(|| resource.inputs.clone());
        secrets.enter(|| protect(|| transform(&mut resource))).map_err(|error| error.context("a transform failed"))?;
        mark_changes(&mut resource.inputs, before, &secrets);
        if let Some(shape) = lock(&run.callbacks.shapes).get(resource.token.as_str()) {
            let lists = [&mut resource.ignore_changes, &mut resource.replace_on_changes, &mut resource.hide_diffs];
            // A transform serves many types, so it is no error if this one lacks a property.
            _ = paths::translate(*shape, &[], lists, &mut resource.additional_secret_outputs);
        }
        let inputs = run.block_on(marshal_transformed(run.clone(), resource.inputs, true))?;
        let options = TransformResourceOptions {
            depends_on: resource.depends_on,
            protect: resource.protect,
            retain_on_delete: resource.retain_on_delete,
            delete_before_replace: resource.delete_before_replace,
            ignore_changes: resource.ignore_changes,
            replace_on_changes: resource.replace_on_changes,
            hide_diff: resource.hide_diffs,
            additional_secret_outputs: resource.additional_secret_outputs,
            provider: resource.provider,
            ..options
        };
        Ok(encode(&TransformResponse { properties: Properties::Borrowed(&inputs), options }))
    })
}

fn invoke_handler(
    secrets: SecretScope,
    transform: impl Fn(&mut InvokeTransform) -> Result<()> + Send + Sync + 'static,
) -> Handler {
    Arc::new(move |run, request| {
        let TransformInvokeRequest { token, args, mut options } = decode(request)?;
        let mut call = InvokeTransform { token, arguments: receive(run, &args)?, provider: options.provider };
        let before = secrets.is_secret().then(|| call.arguments.clone());
        secrets.enter(|| protect(|| transform(&mut call))).map_err(|error| error.context("a transform failed"))?;
        mark_changes(&mut call.arguments, before, &secrets);
        let arguments = run.block_on(marshal_transformed(run.clone(), call.arguments, false))?;
        options.provider = call.provider;
        Ok(encode(&TransformInvokeResponse { args: Properties::Borrowed(&arguments), options }))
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
            &expose(self.run(), resource_handler(self.secrets().clone(), transform))?,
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
            &expose(self.run(), invoke_handler(self.secrets().clone(), transform))?,
        )
    }
}
