//! Running the program's closures on outputs.

use std::sync::Arc;

use super::{Dependencies, IntoOutput, Outcome, Output, Resolved, all, settle};
use crate::engine::{self, Run};
use crate::error::inference::{Fallible, IntoError};
use crate::secrets::SecretScope;
use crate::typed::serde::{Prefer, Readable, Storable};
use crate::{Context, Error, IntoInput, Result, Value, pool};

/// A closure of the program, with its types erased.
type Closure = Box<dyn FnOnce(&Resolved) -> Result<Value> + Send>;
type ContextClosure = Box<dyn FnOnce(&Context, &Resolved) -> Result<Value> + Send>;

// `In` and `Out` say whether the runtime or serde converts the closure's argument and its result.
impl<T> Output<T> {
    /// Computes another output from the value. The closure may block, and may return an output.
    pub fn map<U, In, Out>(&self, f: impl FnOnce(T) -> U + Send + 'static) -> Output<U::Item>
    where
        T: Readable<In> + Prefer<In>,
        U: Storable<Out> + Prefer<Out>,
    {
        self.map_or_fail(|value| Ok(U::store(f(value))))
    }

    /// Like [`map`](Self::map), for a closure that can fail with any error: `text.try_map(|text| text.parse::<u16>())`.
    /// The error fails the run, unless the program [recovers](Self::recover) from it.
    pub fn try_map<U, I, E, In, Out, K, S>(
        &self,
        f: impl FnOnce(T) -> Result<U, E> + Send + 'static + Fallible<I, U, E, S>,
    ) -> Output<I>
    where
        T: Readable<In> + Prefer<In>,
        U: Storable<Out, Item = I> + Prefer<Out>,
        E: IntoError<K>,
    {
        self.map_or_fail(|value| f(value).map(U::store).map_err(E::into_error))
    }

    /// Like [`map`](Self::map), for an async closure: `url.map_async(async |url| fetch(&url).await)`.
    ///
    /// If the run was started within a multi-threaded tokio runtime, as under `#[tokio::main]`, the closure runs in that.
    /// Otherwise it gets a runtime of its own. Futures of executors that need no context work either way.
    pub fn map_async<U, F, In, Out>(&self, f: impl FnOnce(T) -> F + Send + 'static) -> Output<U::Item>
    where
        T: Readable<In> + Prefer<In>,
        F: Future<Output = U>,
        U: Storable<Out> + Prefer<Out>,
    {
        self.map_or_fail(|value| Ok(U::store(pool::block_on(f(value))?)))
    }

    /// Like [`try_map`](Self::try_map), for an async closure, which runs as with [`map_async`](Self::map_async).
    pub fn try_map_async<U, I, E, F, In, Out, K, S>(
        &self,
        f: impl FnOnce(T) -> F + Send + 'static + Fallible<I, U, E, S>,
    ) -> Output<I>
    where
        T: Readable<In> + Prefer<In>,
        F: Future<Output = Result<U, E>>,
        U: Storable<Out, Item = I> + Prefer<Out>,
        E: IntoError<K>,
    {
        self.map_or_fail(|value| pool::block_on(f(value))?.map(U::store).map_err(E::into_error))
    }

    fn map_or_fail<I, In>(&self, f: impl FnOnce(T) -> Result<Value> + Send + 'static) -> Output<I>
    where
        T: Readable<In>,
    {
        self.cast::<Value>().compute(Box::new(|source| source.give(f))).cast()
    }

    /// Like [`try_map`](Self::try_map), for a closure that registers resources. Its error always fails the run.
    ///
    /// A preview in which the value is unknown does not show those resources, so pass outputs to inputs where you can.
    pub fn apply<U, In, Out>(
        &self,
        ctx: &Context,
        f: impl FnOnce(&Context, T) -> Result<U> + Send + 'static,
    ) -> Output<U::Item>
    where
        T: Readable<In> + Prefer<In>,
        U: Storable<Out> + Prefer<Out>,
    {
        let closure: ContextClosure = Box::new(|ctx, source| source.give(|value| f(ctx, value).map(U::store)));
        self.cast::<Value>().apply_erased(ctx, closure).cast()
    }

    /// Pairs this output with another. [`all`] combines more.
    pub fn zip<U: IntoOutput>(&self, other: U) -> Output<(T, U::Item)> {
        all((self, other))
    }

    /// The value, or what `fallback` makes of the error if this output failed.
    ///
    /// That forgives a failed function call or [`try_map`](Self::try_map). If a resource failed, the rest of the
    /// program goes on, but the update still ends as failed.
    pub fn recover<V: IntoInput<T>>(&self, fallback: impl FnOnce(Error) -> V + Send + 'static) -> Self {
        self.cast::<Value>().recover_erased(Box::new(|error| fallback(error).into_value())).cast()
    }
}

impl Output<Value> {
    fn run(&self) -> Option<Arc<Run>> {
        self.node.run.clone().or_else(Run::current)
    }

    fn compute(&self, closure: Closure) -> Self {
        let (run, source, secrets) = (self.run(), self.clone(), SecretScope::current());
        let computed = async move {
            let source = source.outcome().await.clone()?;
            let outcome = evaluate(run.as_ref(), secrets, source, closure).await;
            outcome.map_err(|error| run.map_or(error.clone(), |run| run.suspect(error)))
        };
        Self::pending(self.run(), Box::pin(computed))
    }

    fn apply_erased(&self, ctx: &Context, closure: ContextClosure) -> Self {
        let (run, source, saved) = (ctx.run().clone(), self.clone(), ctx.save());
        let applied = async move {
            let source = source.outcome().await.clone().inspect_err(|_| saved.abandon())?;
            let secrets = saved.secrets().clone();
            let closure: Closure = Box::new(move |source| saved.enter(|ctx| closure(ctx, source)));
            evaluate(Some(&run), secrets, source, closure).await
        };
        let applied = ctx.run().operation("a closure given to `apply`".into(), applied);
        let result = Self::pending(Some(ctx.run().clone()), Box::pin(applied));
        ctx.owner().add_closure(&result);
        result
    }

    fn recover_erased(&self, fallback: Box<dyn FnOnce(Error) -> Value + Send>) -> Self {
        let (run, source, secrets) = (self.run(), self.clone(), SecretScope::current());
        let recovered = async move {
            let Err(error) = source.outcome().await else { return source.outcome().await.clone() };
            let error = run.as_ref().map_or(error.caught(), |run| error.caught().redacted(run));
            let argument =
                Resolved { secret: error.is_secret(), ..Resolved::new(Value::Null, Dependencies::default()) };
            evaluate(run.as_ref(), secrets, argument, Box::new(move |_| Ok(fallback(error)))).await
        };
        Self::pending(self.run(), Box::pin(recovered))
    }

    /// The value, or `fallback` if it is null.
    pub(super) fn or(&self, fallback: Value) -> Self {
        let (source, fallback) = (self.clone(), Self::settled(fallback));
        let run = self.node.run.clone().or_else(|| fallback.node.run.clone());
        let chosen = async move {
            let source = source.outcome().await.clone()?;
            if source.is_absent() { Ok(fallback.outcome().await.clone()?.after(&source)) } else { Ok(source) }
        };
        Self::pending(run, Box::pin(chosen))
    }
}

/// Runs a closure that was made in `outer`, if its argument is known. The result keeps the argument's marks either way.
async fn evaluate(run: Option<&Arc<Run>>, outer: SecretScope, source: Resolved, closure: Closure) -> Outcome {
    if source.value.is_none() {
        return Ok(source.unknown());
    }
    let (secrets, argument) = (if source.secret { outer.nested() } else { outer }, source.clone());
    run.iter().for_each(|run| run.reveal(&source, &secrets));
    let returned = engine::run_closure(run, secrets.clone(), Box::new(move || closure(&argument))).await;
    if !secrets.is_secret() {
        return Ok(settle(returned?).await?.after(&source));
    }
    let returned = returned.map_err(Error::into_secret)?;
    let computed = !matches!(returned, Value::Output(_));
    let mut result = settle(returned).await.map_err(Error::into_secret)?.after(&source).passed_on_from(&secrets);
    if let Some(value) = result.value.as_deref().filter(|_| computed) {
        result.texts.add_computed(value, &source);
    }
    Ok(result)
}
