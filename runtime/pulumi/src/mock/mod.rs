//! An engine for unit tests, which deploys nothing and records everything.
//!
//! It receives the same bytes as the real one, so a test sees what a provider would.
//!
//! ```
//! use pulumi::mock::Mock;
//! use pulumi::{ResourceOptions, Value, map};
//!
//! let deployment = Mock::new()
//!     .config("size", "3")
//!     .on_resource(|bucket| Ok(Value::new([("url", format!("gs://{}", bucket.name))])))
//!     .run(|ctx| {
//!         let size: i64 = ctx.config().require("size")?;
//!         let bucket = ctx.register("cloud:index:Bucket", "logs", map! { "size" => size }, ResourceOptions::new());
//!         ctx.export("url", bucket.output::<String>("url"));
//!         Ok(())
//!     })
//!     .unwrap();
//!
//! assert_eq!(deployment.resource("logs").inputs["size"], 3);
//! assert_eq!(deployment.exports["url"], "gs://logs");
//! ```

mod engine;
mod records;
mod requests;
#[cfg(feature = "callbacks")]
mod transforms;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use records::{Deployment, Failure, Invocation, Log, Parameterization, Registration};

pub use crate::engine::Severity;
use crate::engine::{PATIENCE, Program, Run, Settings, execute, finish};
use crate::error::inference::{self, DefaultsTo, IntoError};
use crate::task::lock;
use crate::typed::spec::TypedResource;
use crate::{Context, Error, IntoInput, Map, Result, Value};

type Handler<T> = Box<dyn FnMut(&T) -> Result<Value> + Send>;

/// The setting of one test run. It starts as an update of the stack `organization/project/stack`.
#[must_use]
pub struct Mock {
    settings: Settings,
    /// Keys as they were given, with their values and whether they are secret.
    config: Vec<(String, String, bool)>,
    behaviour: Behaviour,
    resolver_timeout: Duration,
}

struct Behaviour {
    /// The outputs of single resources, by token and name.
    outputs: HashMap<(String, String), Value>,
    on_resource: Handler<Registration>,
    on_invoke: Handler<Invocation>,
    /// `None` for every feature that the mock has.
    features: Option<Vec<String>>,
}

impl Default for Mock {
    fn default() -> Self {
        Self::new()
    }
}

impl Mock {
    /// A mock whose resources return their inputs and the id `<name>-id`, and whose function calls fail.
    pub fn new() -> Self {
        let settings = Settings {
            organization: "organization".to_owned(),
            project: "project".to_owned(),
            stack: "stack".to_owned(),
            root_directory: std::env::current_dir().unwrap_or_default(),
            environment: Some(Map::new()),
            ..Settings::default()
        };
        let behaviour = Behaviour {
            outputs: HashMap::new(),
            on_resource: Box::new(|_| Ok(Value::Null)),
            on_invoke: Box::new(|_| Err(Error::new("the mock has no result for it: give one with `on_invoke`"))),
            features: None,
        };
        Self { settings, config: Vec::new(), behaviour, resolver_timeout: PATIENCE }
    }

    /// Names the organization.
    pub fn organization(mut self, name: impl Into<String>) -> Self {
        self.settings.organization = name.into();
        self
    }

    /// Names the project.
    pub fn project(mut self, name: impl Into<String>) -> Self {
        self.settings.project = name.into();
        self
    }

    /// Names the stack.
    pub fn stack(mut self, name: impl Into<String>) -> Self {
        self.settings.stack = name.into();
        self
    }

    /// Makes the run a preview of a new stack: ids, and outputs that are neither inputs nor mocked, are unknown.
    pub fn preview(mut self, preview: bool) -> Self {
        self.settings.preview = preview;
        self
    }

    /// Sets configuration, as `pulumi config set` does. A key without a namespace is the project's.
    pub fn config(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.config.push((key.into(), value.into(), false));
        self
    }

    /// Sets configuration, as `pulumi config set --secret` does.
    pub fn secret_config(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.config.push((key.into(), value.into(), true));
        self
    }

    /// Sets a variable for the defaults that a schema takes from the environment. The process's own is never read.
    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.environment.get_or_insert_default().insert(name.into(), value.into());
        self
    }

    /// How long the run waits for a [`Resolver`](crate::Resolver) while nothing else happens, before it fails as a
    /// cycle. It is five seconds unless set, which is too short if a thread of the program's takes longer to use one.
    pub fn resolver_timeout(mut self, timeout: Duration) -> Self {
        self.resolver_timeout = timeout;
        self
    }

    /// Acts as an older engine that has only these features, such as `secrets` and `resourceReferences`.
    pub fn features(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.behaviour.features = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Acts as the provider of every resource that is registered or read.
    ///
    /// The map that `handler` returns is added to the inputs to make the outputs, and its key `id` sets the id.
    /// `Value::Null` adds nothing, and a null entry leaves that output out. An error fails the resource.
    pub fn on_resource(mut self, handler: impl FnMut(&Registration) -> Result<Value> + Send + 'static) -> Self {
        self.behaviour.on_resource = Box::new(handler);
        self
    }

    /// Gives the resource of type `R` with this logical name a map of outputs, in place of what
    /// [`on_resource`](Self::on_resource) would return for it.
    pub fn outputs_of<R: TypedResource>(mut self, name: impl Into<String>, outputs: impl IntoInput<Value>) -> Self {
        self.behaviour.outputs.insert((R::SPEC.token.to_owned(), name.into()), outputs.into_value());
        self
    }

    /// Answers every function and method call with a map. A result that is no object is the map's only entry.
    pub fn on_invoke(mut self, handler: impl FnMut(&Invocation) -> Result<Value> + Send + 'static) -> Self {
        self.behaviour.on_invoke = Box::new(handler);
        self
    }

    /// Runs a program to its end. It takes what [`run`](crate::run) takes.
    pub fn run<E: IntoError<K>, K, P>(
        self,
        program: impl FnOnce(&Context) -> Result<(), E> + inference::Program<E, P> + DefaultsTo<Error, E>,
    ) -> Result<Deployment, Failure> {
        self.run_boxed(Box::new(|ctx| program(ctx).map_err(E::into_error)))
    }

    fn run_boxed(self, program: Program<'_>) -> Result<Deployment, Failure> {
        let Self { mut settings, config, behaviour, resolver_timeout } = self;
        for (key, value, secret) in config {
            let key = if key.contains(':') { key } else { format!("{}:{key}", settings.project) };
            settings.secret_keys.extend(secret.then(|| key.clone()));
            settings.config.insert(key, value);
        }
        let record = Arc::new(Mutex::new(Deployment::default()));
        let run = Run::new(settings.clone(), engine::start(settings, behaviour, record.clone()));
        run.resolver_timeout.get_or_init(|| resolver_timeout);
        let succeeded = execute(&run, program) && finish(&run);
        let deployment = std::mem::take(&mut *lock(&record));
        if succeeded { Ok(deployment) } else { Err(Failure { deployment: Box::new(deployment) }) }
    }
}
