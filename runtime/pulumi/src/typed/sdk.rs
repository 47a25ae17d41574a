//! What generated constructors, functions and config getters call. Each is a thin shell around code without generics.

use super::input::IntoValue;
use super::props::Props;
use super::rules::Rules;
use super::spec::{FunctionSpec, ResourceSpec, TypedResource};
use crate::engine::{Function, Registration};
use crate::{Context, Data, InvokeOptions, Output, Resource, ResourceOptions, Result, Value};

/// Registers a resource.
pub fn register<S>(
    ctx: &Context,
    spec: &'static ResourceSpec,
    name: impl AsRef<str>,
    inputs: Props<S>,
    options: ResourceOptions,
) -> Resource {
    Registration::typed(ctx, spec, name.as_ref(), inputs.0, options).register()
}

/// Reads a resource that the stack does not manage.
pub fn read<S>(
    ctx: &Context,
    spec: &'static ResourceSpec,
    name: impl AsRef<str>,
    id: impl IntoValue,
    state: Props<S>,
    options: ResourceOptions,
) -> Resource {
    Registration::typed(ctx, spec, name.as_ref(), state.0, options).read(ctx, id.into_value())
}

/// Calls a function.
pub fn invoke<S, T>(ctx: &Context, spec: &'static FunctionSpec, args: Props<S>, options: InvokeOptions) -> Output<T> {
    Function::typed(ctx, spec, args.0).invoke(options).cast()
}

/// Calls a function and [waits](Context::wait) for its result.
pub fn invoke_blocking<S, T: Data>(
    ctx: &Context,
    spec: &'static FunctionSpec,
    args: Props<S>,
    options: InvokeOptions,
) -> Result<T> {
    ctx.wait(&invoke(ctx, spec, args, options))
}

/// Calls a method.
pub fn call<S, T>(ctx: &Context, receiver: &Resource, spec: &'static FunctionSpec, args: Props<S>) -> Output<T> {
    Function::typed(ctx, spec, args.0).call(receiver).cast()
}

/// Calls a method and [waits](Context::wait) for its result.
pub fn call_blocking<S, T: Data>(
    ctx: &Context,
    receiver: &Resource,
    spec: &'static FunctionSpec,
    args: Props<S>,
) -> Result<T> {
    ctx.wait(&call(ctx, receiver, spec, args))
}

/// Reads a reference to a resource of a generated type.
pub fn decode_resource<R: TypedResource>(value: &Value) -> Result<R> {
    Ok(R::wrap(Resource::decode(value)?.described_by(R::SPEC)))
}

/// An optional variable of a package's configuration.
pub fn config<T: Data>(ctx: &Context, package: &str, name: &str, rules: &'static Rules) -> Result<Option<T>> {
    ctx.config_of(package).with_rules(rules).get(name)
}

/// A required variable of a package's configuration.
pub fn required_config<T: Data>(ctx: &Context, package: &str, name: &str, rules: &'static Rules) -> Result<T> {
    ctx.config_of(package).with_rules(rules).require(name)
}

/// A variable of a package's configuration that is or holds a secret. `T` is an `Option` unless it is required.
pub fn secret_config<T: Data>(ctx: &Context, package: &str, name: &str, rules: &'static Rules) -> Output<T> {
    let config = ctx.config_of(package).with_rules(rules);
    config.require_secret(name).unwrap_or_else(|error| Output::failed(ctx.run().suspect(error)))
}
