//! Closures that run before and after the engine changes a resource.

use std::sync::Arc;

use super::{Handler, announce, expose, protect};
use crate::engine::{Feature, Run, method};
use crate::wire::{Message, Writer};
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
    fn read(run: &Arc<Run>, request: &Message<'_>, failed: bool) -> Result<Self> {
        let properties = |field| -> Result<Value> {
            let properties = request.properties(field, Some(run))?;
            run.expect_quoted(&properties);
            Ok(if request.has(field) { Value::Map(properties) } else { Value::Null })
        };
        Ok(Self {
            urn: request.string(1),
            id: request.string(2),
            name: request.string(3),
            token: request.string(4),
            new_inputs: properties(5)?,
            old_inputs: properties(6)?,
            new_outputs: if failed { Value::Null } else { properties(7)? },
            old_outputs: properties(if failed { 7 } else { 8 })?,
            failed_operation: if failed { request.string(8) } else { String::new() },
            errors: if failed { request.strings(9) } else { Vec::new() },
        })
    }
}

fn handler(failed: bool, hook: impl Fn(&HookEvent) -> Result<bool> + Send + Sync + 'static) -> Handler {
    Arc::new(move |run, request| {
        let event = HookEvent::read(run, request, failed)?;
        Ok(match protect(|| hook(&event)) {
            Ok(retry) => Writer::with(|w| w.flag(2, retry)),
            // An empty message would mean success.
            Err(error) => Writer::with(|w| w.string(1, &format!("the hook failed: {}", error.redacted(run)))),
        })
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
        let callback = expose(self.run(), handler(false, move |event| hook(event).map(|()| false)))?.finish();
        let mut request = Writer::default();
        request.string(1, name).bytes(2, &callback).flag(3, options.on_preview).flag(4, options.ignore_errors);
        announce(self.run(), method::REGISTER_HOOK, request)?;
        Ok(Hook(name.to_owned()))
    }

    /// Defines a hook for a failed create, update or delete. The engine tries again if it returns true.
    pub fn error_hook(
        &self,
        name: &str,
        hook: impl Fn(&HookEvent) -> Result<bool> + Send + Sync + 'static,
    ) -> Result<ErrorHook> {
        self.run().require(Feature::ErrorHooks, "error hooks")?;
        let callback = expose(self.run(), handler(true, hook))?.finish();
        announce(self.run(), method::REGISTER_ERROR_HOOK, Writer::with(|w| w.string(1, name).bytes(2, &callback)))?;
        Ok(ErrorHook(name.to_owned()))
    }
}

macro_rules! events {
    ($($name:ident $field:literal $type:ident $when:literal,)*) => {$(
        #[doc = concat!("Adds a hook that runs ", $when, ".")]
        pub fn $name(mut self, hook: &$type) -> Self {
            self.0.callbacks.hooks.push(($field, hook.0.clone()));
            self
        }
    )*};
}

impl ResourceOptions {
    events! {
        before_create 1 Hook "before the resource is created",
        after_create 2 Hook "after the resource is created",
        before_update 3 Hook "before the resource is updated",
        after_update 4 Hook "after the resource is updated",
        before_delete 5 Hook "before the resource is deleted",
        after_delete 6 Hook "after the resource is deleted",
        on_error 7 ErrorHook "when the provider fails to change the resource",
    }
}
