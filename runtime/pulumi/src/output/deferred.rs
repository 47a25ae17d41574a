//! Outputs that the program fills in later.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Output, settle};
use crate::engine::Activity;
use crate::task::Promise;
use crate::{Context, Error, IntoInput, Value};

/// Fills in an output from [`Context::deferred`]. The run does not end while one exists.
///
/// If it is dropped instead, the output is unknown in a preview, and fails in an update.
#[must_use = "the deferred output has no value until `resolve` is called"]
pub struct Resolver<T> {
    value: Arc<Promise<Value>>,
    activity: Activity,
    fills: PhantomData<fn(T)>,
}

impl Context {
    /// An output, and the means to give it a value later: for two components that use each other's outputs, or for
    /// work on a thread of the program's own.
    pub fn deferred<T>(&self) -> (Output<T>, Resolver<T>) {
        let value = Arc::new(Promise::new());
        let resolver = Resolver { value: value.clone(), activity: self.run().activity(), fills: PhantomData };
        let outcome = async move { settle(Value::clone((&*value).await)).await };
        (Output::pending(Some(self.run().clone()), Box::pin(outcome)).cast(), resolver)
    }
}

impl<T> Resolver<T> {
    /// Gives the output its value, which may be another output.
    pub fn resolve(self, value: impl IntoInput<T>) {
        self.value.set(value.into_value());
    }
}

impl<T> Drop for Resolver<T> {
    fn drop(&mut self) {
        if self.value.get().is_none() {
            let preview = self.activity.run().settings.preview;
            let failed = || Value::Output(Output::failed(Error::new("a deferred output was never resolved")));
            self.value.set(if preview { Value::Unknown } else { failed() });
        }
    }
}
