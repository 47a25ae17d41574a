//! The conversation with Pulumi's engine. Mocks and real deployments share all of it, down to the [`Transport`].

mod closure;
mod dependencies;
mod features;
mod function;
mod ledger;
mod marshal;
mod origin;
mod program;
mod register;
mod route;
mod run;
mod settings;

pub(crate) use closure::{describe_panic, run_closure};
pub(crate) use features::Feature;
pub(crate) use function::Function;
pub(crate) use ledger::PATIENCE;
pub(crate) use marshal::await_references;
#[cfg(feature = "callbacks")]
pub(crate) use marshal::marshal_transformed;
pub(crate) use program::{Program, execute, finish};
pub(crate) use register::{Registration, register_outputs};
pub(crate) use route::{Route, Routing};
pub(crate) use run::Run;
pub(crate) use settings::Settings;

use crate::grpc::Reply;
pub(crate) use crate::wire::method;

/// Carries encoded requests to an engine.
pub(crate) trait Transport: Send + Sync {
    /// Starts a call without waiting for it. `done` must be called in the end, on any thread.
    fn send(&self, method: &'static str, request: Vec<u8>, done: Box<dyn FnOnce(Reply) + Send>);

    /// Tells of a resource that the program declares as a type with another token, as it does a Kubernetes
    /// `CustomResource`. No request says so, and only the mock needs to know.
    fn note_declared_type(&self, _token: &str, _name: &str, _declared: &'static str) {}
}

/// How serious a logged message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Shown with `--debug`.
    Debug = 0,
    /// Shown.
    Info = 1,
    /// Shown as a warning.
    Warning = 2,
    /// Shown as an error.
    Error = 3,
}

/// The tokens that the engine itself implements.
pub(crate) mod token {
    pub(crate) const BUILTIN_PREFIX: &str = "pulumi:pulumi:";
    pub(crate) const GET_RESOURCE: &str = "pulumi:pulumi:getResource";
    pub(crate) const PROVIDER_PREFIX: &str = "pulumi:providers:";
    pub(crate) const STACK: &str = "pulumi:pulumi:Stack";
    pub(crate) const STACK_REFERENCE: &str = "pulumi:pulumi:StackReference";
}
