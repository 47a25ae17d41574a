//! A program's handle on its run.

use std::fmt::Display;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::engine::{self, Function, Registration, Run, Severity, method, token};
use crate::output::{Resolved, Role};
use crate::resource::kind_of;
use crate::secrets::SecretScope;
use crate::task::lock;
use crate::typed::input::Plain;
use crate::typed::serde::{AnyValue, Prefer, Readable};
use crate::typed::spec::{Kind, TypedResource};
use crate::wire::messages::RequirePulumiVersionRequest;
use crate::{Config, Error, IntoInput, InvokeOptions, Map, Output, Resource, ResourceOptions, Result, Value};

/// Where resources are registered: in the stack, or in one of its components.
///
/// A program only ever borrows a context, so nothing can register a resource after the run has ended, when the engine would
/// already have deleted it. Threads can share one through `std::thread::scope`, and closures get one from
/// [`Output::apply`].
///
/// ```compile_fail,E0521
/// pulumi::run(|ctx| {
///     std::thread::spawn(move || ctx.export("late", true));
///     Ok(())
/// });
/// ```
pub struct Context {
    container: Arc<Container>,
    /// The secrets that the enclosing `apply` closures were given, and so hold without their mark.
    secrets: SecretScope,
    /// Whether it belongs to an `apply` closure, or to a component in one.
    late: bool,
}

/// The stack or a component. Its exports are sent when the last code that could add one has ended.
struct Container {
    run: Arc<Run>,
    owner: Resource,
    exports: Mutex<Map<Value>>,
    /// Set if some of that code failed. The exports would then replace the stored ones with a part of them.
    abandoned: AtomicBool,
}

impl Drop for Container {
    fn drop(&mut self) {
        if !*self.abandoned.get_mut() {
            engine::register_outputs(&self.run, self.owner.clone(), std::mem::take(&mut lock(&self.exports)));
        }
    }
}

/// A copy of a context that an `apply` closure gets when its value arrives. A program cannot make one.
pub(crate) struct SavedContext(Context);

impl SavedContext {
    pub(crate) fn abandon(&self) {
        self.0.container.abandoned.store(true, Ordering::Relaxed);
    }

    pub(crate) fn secrets(&self) -> &SecretScope {
        &self.0.secrets
    }

    /// Hands the context to the closure that this thread is running.
    pub(crate) fn enter<T>(self, code: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
        Context { secrets: SecretScope::current(), late: true, ..self.0 }.enter(code)
    }
}

/// The input type of untyped properties.
type Properties = Plain<Map<Value>>;

impl Context {
    /// The name of the organization.
    pub fn organization(&self) -> &str {
        &self.run().settings.organization
    }

    /// The name of the project.
    pub fn project(&self) -> &str {
        &self.run().settings.project
    }

    /// The name of the stack.
    pub fn stack(&self) -> &str {
        &self.run().settings.stack
    }

    /// The folder that holds `Pulumi.yaml`.
    pub fn root_directory(&self) -> &Path {
        &self.run().settings.root_directory
    }

    /// Whether this run only previews changes.
    pub fn is_preview(&self) -> bool {
        self.run().settings.preview
    }

    /// The component that this context belongs to, or else the stack.
    pub fn owner(&self) -> &Resource {
        &self.container.owner
    }

    /// The project's configuration.
    pub fn config(&self) -> Config<'_> {
        self.config_of(self.project())
    }

    /// The configuration under another namespace, such as a provider's.
    pub fn config_of<'a>(&'a self, namespace: &'a str) -> Config<'a> {
        Config::new(self.run(), namespace)
    }

    /// Sets an output of the stack or, inside a [component](Self::component), of that component.
    pub fn export<V: AnyValue<Via> + Prefer<Via>, Via>(&self, name: impl Into<String>, value: V) {
        self.export_value(name.into(), V::convert(value));
    }

    fn export_value(&self, name: String, value: Value) {
        if let Err(error) = self.secrets.check_key(&name) {
            self.container.abandoned.store(true, Ordering::Relaxed);
            return self.run().fail(&error.context("an export"));
        }
        let value = if self.secrets.covers(&value) { value.into_secret() } else { value };
        lock(&self.container.exports).insert(name, value);
    }

    /// Groups the resources that `build` registers under a component, and returns what it returns.
    ///
    /// They take the component as their parent, and inherit its providers. An error fails the run.
    pub fn component<R>(
        &self,
        token: &str,
        name: impl AsRef<str>,
        options: ResourceOptions,
        build: impl FnOnce(&Context) -> Result<R>,
    ) -> Result<R> {
        self.component_with(token, name, Value::Map(Map::new()), options, build)
    }

    /// Like [`component`](Self::component), and records the component's inputs in the state.
    pub fn component_with<R>(
        &self,
        token: &str,
        name: impl AsRef<str>,
        inputs: impl IntoInput<Properties>,
        options: ResourceOptions,
        build: impl FnOnce(&Context) -> Result<R>,
    ) -> Result<R> {
        let owner =
            Registration::new(self, Kind::Local, token, name.as_ref(), self.properties(inputs.into_value()), options)
                .register();
        let inner = Self { secrets: self.secrets.clone(), late: self.late, ..Self::new(self.run(), owner.clone()) };
        // A caller that dropped the error would go on without the rest of the component's resources.
        inner.enter(build).map_err(|error| error.context(owner.label())).inspect_err(|error| self.run().fail(error))
    }

    /// Registers a resource or provider of any type, with inputs under their wire names.
    pub fn register(
        &self,
        token: &str,
        name: impl AsRef<str>,
        inputs: impl IntoInput<Properties>,
        options: ResourceOptions,
    ) -> Resource {
        Registration::new(self, kind_of(token), token, name.as_ref(), self.properties(inputs.into_value()), options)
            .register()
    }

    /// Registers a component of any type that a provider constructs.
    pub fn register_remote(
        &self,
        token: &str,
        name: impl AsRef<str>,
        inputs: impl IntoInput<Properties>,
        options: ResourceOptions,
    ) -> Resource {
        Registration::new(self, Kind::Component, token, name.as_ref(), self.properties(inputs.into_value()), options)
            .register()
    }

    /// Reads an existing resource of any type, without managing it.
    pub fn read(
        &self,
        token: &str,
        name: impl AsRef<str>,
        id: impl IntoInput<String>,
        state: impl IntoInput<Properties>,
        options: ResourceOptions,
    ) -> Resource {
        Registration::new(self, Kind::Custom, token, name.as_ref(), self.properties(state.into_value()), options)
            .read(id.into_value())
    }

    /// Whether the resource of type `R` with this id exists. `state` helps the provider find it.
    ///
    /// For a Kubernetes `CustomResource`, `state` gives the `apiVersion` and `kind`.
    pub fn exists<R: TypedResource>(
        &self,
        id: impl IntoInput<String>,
        state: impl IntoInput<Value>,
        options: InvokeOptions,
    ) -> Output<bool> {
        Function::exists(self, R::SPEC, id.into_value(), self.properties(state.into_value()), options).cast()
    }

    /// Calls any function, with arguments under their wire names.
    pub fn invoke(&self, token: &str, arguments: impl IntoInput<Properties>, options: InvokeOptions) -> Output<Value> {
        Function::new(self, token, self.properties(arguments.into_value())).invoke(options)
    }

    /// Calls any method of a resource.
    pub fn call(&self, receiver: &Resource, token: &str, arguments: impl IntoInput<Properties>) -> Output<Value> {
        Function::new(self, token, self.properties(arguments.into_value())).call(receiver)
    }

    /// Blocks until an output has resolved. What is computed from the value does not depend on the output's resources.
    ///
    /// This fails if the value is unknown, as a new resource's outputs are in a preview. It also fails if the value is
    /// secret, because the result would carry no mark, except in a closure that was given a secret, where all that is
    /// passed on gets one. [`unsecret`](crate::unsecret) accepts the loss.
    pub fn wait<T: Readable<Via> + Prefer<Via>, Via>(&self, output: &Output<T>) -> Result<T> {
        self.wait_for(output.cast())?.read()
    }

    fn wait_for(&self, output: Output<Value>) -> Result<Resolved> {
        let outcome = self.run().block_on(async move { output.outcome().await.clone() });
        let resolved = outcome.map_err(|error| error.caught().redacted(self.run()))?;
        let refusal = match resolved {
            Resolved { value: None, .. } => "it is not known yet, so it cannot be waited for: use it as an output",
            Resolved { secret: true, .. } if !self.secrets.is_secret() => {
                "it is secret, and would lose that mark: use it as an output"
            }
            _ => {
                self.run().reveal(&resolved, &self.secrets);
                return Ok(resolved);
            }
        };
        Err(resolved.locate(Error::new(refusal)))
    }

    /// Fails unless the Pulumi CLI's version is in a range, such as `>=3.200.0`.
    pub fn require_pulumi_version(&self, range: &str) -> Result<()> {
        let request = RequirePulumiVersionRequest { pulumi_version_range: range.to_owned() };
        let reply = self.run().call(method::REQUIRE_VERSION, &request);
        self.run().block_on(reply).map(drop)
    }

    /// Logs a message that is shown with `--debug`. Known secrets are hidden in all messages.
    pub fn debug(&self, message: impl Display) {
        self.log(Severity::Debug, message.to_string());
    }

    /// Logs a message.
    pub fn info(&self, message: impl Display) {
        self.log(Severity::Info, message.to_string());
    }

    /// Logs a warning.
    pub fn warn(&self, message: impl Display) {
        self.log(Severity::Warning, message.to_string());
    }

    /// Logs an error. The program goes on, but the run ends as failed.
    pub fn error(&self, message: impl Display) {
        self.run().mark_failed();
        self.log(Severity::Error, message.to_string());
    }

    fn log(&self, severity: Severity, message: String) {
        let (run, owner) = (self.run().clone(), self.owner().clone());
        self.run().start("a log message".into(), async move {
            let component = if owner.token() == token::STACK { None } else { owner.state().await.ok() };
            run.log(severity, &message, component.map_or("", |state| &state.urn));
            Ok(())
        });
    }

    fn new(run: &Arc<Run>, owner: Resource) -> Self {
        let container =
            Container { run: run.clone(), owner, exports: Mutex::default(), abandoned: AtomicBool::new(false) };
        Self { container: Arc::new(container), secrets: SecretScope::default(), late: false }
    }

    pub(crate) fn root(run: &Arc<Run>) -> Self {
        Self::new(run, Registration::root(run).register())
    }

    pub(crate) fn run(&self) -> &Arc<Run> {
        &self.container.run
    }

    pub(crate) fn save(&self) -> SavedContext {
        SavedContext(Self { container: self.container.clone(), secrets: self.secrets.clone(), late: self.late })
    }

    /// Hands the context to the program's code, and abandons the exports if that fails or panics.
    pub(crate) fn enter<T>(self, code: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
        let mut attempt = Attempt { saved: SavedContext(self), succeeded: false };
        let result = code(&attempt.saved.0);
        attempt.succeeded = result.is_ok();
        result
    }

    pub(crate) fn secrets(&self) -> &SecretScope {
        &self.secrets
    }

    pub(crate) fn is_late(&self) -> bool {
        self.late
    }

    /// The entries of a map of untyped properties, less those that are null.
    fn properties(&self, properties: Value) -> Result<Map<Value>> {
        let Value::Map(entries) = properties else { return Err(properties.mismatch("a map of properties")) };
        entries.keys().try_for_each(|key| self.secrets.check_key(key))?;
        let given = entries.into_iter().filter(|(_, value)| !value.is_null());
        Ok(given.map(|(key, value)| (key, Role::Optional.assign(value))).collect())
    }
}

/// Abandons a context's exports unless the code that it was handed to returns `Ok`.
struct Attempt {
    saved: SavedContext,
    succeeded: bool,
}

impl Drop for Attempt {
    fn drop(&mut self) {
        if !self.succeeded {
            self.saved.abandon();
        }
    }
}
