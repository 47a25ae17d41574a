//! Closures that run before and after the engine changes a resource.

use std::sync::Arc;

use super::messages::{
    ErrorHookRequest, HookResponse, RegisterErrorHookRequest, RegisterResourceHookRequest, ResourceHookRequest,
};
use super::{Handler, announce, expose, protect};
use crate::engine::{Feature, Run, method};
use crate::wire::messages::Properties;
use crate::wire::protobuf::{decode, encode};
use crate::{Context, ResourceOptions, Result, Value};

/// A closure from [`Context::hook`], which options such as [`ResourceOptions::before_create`] attach to resources.
#[derive(Clone, Debug)]
pub struct Hook(String);

/// A closure from [`Context::error_hook`], which [`ResourceOptions::on_error`] attaches to resources.
#[derive(Clone, Debug)]
pub struct ErrorHook(String);

/// When a hook runs, and what its failure means.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct HookOptions {
    on_preview: bool,
    ignore_errors: bool,
}

impl HookOptions {
    /// The hook runs in updates only, and its errors count.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the hook runs in previews too.
    pub fn on_preview(self, on_preview: bool) -> Self {
        Self { on_preview, ..self }
    }

    /// Whether the hook's errors are only warnings.
    pub fn ignore_errors(self, ignore_errors: bool) -> Self {
        Self { ignore_errors, ..self }
    }
}

/// What a hook is told. Properties are maps by wire name with their secrets marked, or `Null` if the step has none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HookEvent {
    /// The resource's URN.
    pub urn: String,
    /// Its id, which is empty until it is created.
    pub id: String,
    /// Its logical name.
    pub name: String,
    /// The token of its type.
    pub token: String,
    /// Its inputs after the step.
    pub new_inputs: Value,
    /// Its inputs before the step.
    pub old_inputs: Value,
    /// Its outputs after the step.
    pub new_outputs: Value,
    /// Its outputs before the step.
    pub old_outputs: Value,
    /// For an error hook: `create`, `update` or `delete`.
    pub failed_operation: String,
    /// For an error hook: the errors of the attempts so far, the latest first.
    pub errors: Vec<String>,
}

impl HookEvent {
    fn of_step(run: &Arc<Run>, request: &[u8]) -> Result<Self> {
        let request: ResourceHookRequest<'_> = decode(request)?;
        Ok(Self {
            urn: request.urn,
            id: request.id,
            name: request.name,
            token: request.token,
            new_inputs: receive(run, &request.new_inputs)?,
            old_inputs: receive(run, &request.old_inputs)?,
            new_outputs: receive(run, &request.new_outputs)?,
            old_outputs: receive(run, &request.old_outputs)?,
            failed_operation: String::new(),
            errors: Vec::new(),
        })
    }

    fn of_failure(run: &Arc<Run>, request: &[u8]) -> Result<Self> {
        let request: ErrorHookRequest<'_> = decode(request)?;
        Ok(Self {
            urn: request.urn,
            id: request.id,
            name: request.name,
            token: request.token,
            new_inputs: receive(run, &request.new_inputs)?,
            old_inputs: receive(run, &request.old_inputs)?,
            new_outputs: Value::Null,
            old_outputs: receive(run, &request.old_outputs)?,
            failed_operation: request.failed_operation,
            errors: request.errors,
        })
    }
}

fn receive(run: &Arc<Run>, properties: &Properties<'_>) -> Result<Value> {
    if let Properties::Absent = properties {
        return Ok(Value::Null);
    }
    let properties = properties.decode(run)?;
    run.expect_quoted(&properties);
    Ok(Value::Map(properties))
}

fn handler(
    read: fn(&Arc<Run>, &[u8]) -> Result<HookEvent>,
    hook: impl Fn(&HookEvent) -> Result<bool> + Send + Sync + 'static,
) -> Handler {
    Arc::new(move |run, request| {
        let event = read(run, request)?;
        Ok(encode(&match protect(|| hook(&event)) {
            Ok(retry) => HookResponse { error: String::new(), retry },
            // An empty message would mean success.
            Err(error) => HookResponse { error: format!("the hook failed: {}", error.redacted(run)), retry: false },
        }))
    })
}

impl Context {
    /// Defines a hook. The state keeps its name, so a delete hook must still be defined when its resource is gone.
    pub fn hook(
        &self,
        name: &str,
        options: HookOptions,
        hook: impl Fn(&HookEvent) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Hook> {
        self.run().require(Feature::ResourceHooks, "resource hooks")?;
        let request = RegisterResourceHookRequest {
            name: name.to_owned(),
            callback: expose(self.run(), handler(HookEvent::of_step, move |event| hook(event).map(|()| false)))?,
            on_dry_run: options.on_preview,
            ignore_errors: options.ignore_errors,
        };
        announce(self.run(), method::REGISTER_HOOK, &request)?;
        Ok(Hook(name.to_owned()))
    }

    /// Defines a hook for a failed create, update or delete. The engine tries again if it returns true.
    pub fn error_hook(
        &self,
        name: &str,
        hook: impl Fn(&HookEvent) -> Result<bool> + Send + Sync + 'static,
    ) -> Result<ErrorHook> {
        self.run().require(Feature::ErrorHooks, "error hooks")?;
        let callback = expose(self.run(), handler(HookEvent::of_failure, hook))?;
        announce(
            self.run(),
            method::REGISTER_ERROR_HOOK,
            &RegisterErrorHookRequest { name: name.to_owned(), callback },
        )?;
        Ok(ErrorHook(name.to_owned()))
    }
}

macro_rules! events {
    ($($name:ident $type:ident $when:literal,)*) => {$(
        #[doc = concat!("Adds a hook that runs ", $when, ".")]
        pub fn $name(mut self, hook: &$type) -> Self {
            self.0.callbacks.hooks.get_or_insert_default().$name.push(hook.0.clone());
            self
        }
    )*};
}

impl ResourceOptions {
    events! {
        before_create Hook "before the resource is created",
        after_create Hook "after the resource is created",
        before_update Hook "before the resource is updated",
        after_update Hook "after the resource is updated",
        before_delete Hook "before the resource is deleted",
        after_delete Hook "after the resource is deleted",
        on_error ErrorHook "when the provider fails to change the resource",
    }
}
