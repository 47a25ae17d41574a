//! What generated constructors, functions and config getters call. Each is a thin shell around code without generics.

use std::borrow::Cow;

use super::input::IntoValue;
use super::props::Props;
use super::rules::Rules;
use super::shape::Shape;
use super::spec::{FunctionSpec, ResourceSpec, TypedResource};
use super::{kubernetes, paths};
use crate::engine::{Function, Registration};
use crate::{Context, Data, InvokeOptions, Map, Output, Resource, ResourceOptions, Result, Value};

/// Registers a resource. `shape` lists its properties.
pub fn register<S>(
    ctx: &Context,
    spec: &'static ResourceSpec,
    shape: fn() -> Shape,
    name: impl AsRef<str>,
    inputs: Props<S>,
    options: ResourceOptions,
) -> Resource {
    registration(ctx, spec, shape, name.as_ref(), inputs.into_map(), options).register()
}

/// Reads a resource that the stack does not manage.
pub fn read<S>(
    ctx: &Context,
    spec: &'static ResourceSpec,
    shape: fn() -> Shape,
    name: impl AsRef<str>,
    id: impl IntoValue,
    state: Props<S>,
    options: ResourceOptions,
) -> Resource {
    registration(ctx, spec, shape, name.as_ref(), state.into_map(), options).read(id.into_value())
}

fn registration(
    ctx: &Context,
    spec: &'static ResourceSpec,
    shape: fn() -> Shape,
    name: &str,
    mut inputs: Map<Value>,
    mut options: ResourceOptions,
) -> Registration {
    let mut prepare = || {
        let (mut token, mut unlisted) = (Cow::from(spec.token), Vec::new());
        if let Some(suffix) = spec.token_suffix {
            token = kubernetes::token(spec, suffix, &inputs)?.into();
            unlisted = kubernetes::lift_others(&mut inputs, ctx.secrets())?;
            ctx.run().transport.note_declared_type(&token, name, spec.token);
        }
        #[cfg(feature = "callbacks")]
        ctx.run().callbacks.note_shape(token.clone(), spec, shape);
        paths::resolve(&mut options.0, spec.kind, shape, &unlisted).map(|()| token)
    };
    match prepare() {
        Ok(token) => Registration::new(ctx, spec.kind, &token, name, Ok(inputs), options).typed(spec, shape),
        Err(error) => Registration::new(ctx, spec.kind, spec.token, name, Err(error), options),
    }
}

/// Calls a function.
pub fn invoke<S, T>(ctx: &Context, spec: &'static FunctionSpec, args: Props<S>, options: InvokeOptions) -> Output<T> {
    Function::typed(ctx, spec, args.into_map()).invoke(options).cast()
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

/// Calls a method. `shape` lists its arguments.
pub fn call<S, T>(
    ctx: &Context,
    receiver: &Resource,
    spec: &'static FunctionSpec,
    shape: fn() -> Shape,
    args: Props<S>,
) -> Output<T> {
    Function::typed(ctx, spec, args.into_map()).with_argument_types(shape).call(receiver).cast()
}

/// Calls a method and [waits](Context::wait) for its result.
pub fn call_blocking<S, T: Data>(
    ctx: &Context,
    receiver: &Resource,
    spec: &'static FunctionSpec,
    shape: fn() -> Shape,
    args: Props<S>,
) -> Result<T> {
    ctx.wait(&call(ctx, receiver, spec, shape, args))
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
    let secret = config.secret_of(name, std::any::type_name::<T>(), |value| T::decode(value).map(drop));
    secret.unwrap_or_else(|error| Output::failed(ctx.run().suspect(error)))
}
