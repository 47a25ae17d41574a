//! Outputs that the program fills in later.

use std::marker::PhantomData;
use std::panic::Location;
use std::sync::Arc;

use super::{Output, settle};
use crate::engine::Run;
use crate::secrets::SecretScope;
use crate::task::Promise;
use crate::{Context, Error, IntoInput, Value};

/// Fills in an output from [`Context::deferred`]. The run waits for it while any code is left that could use it.
///
/// If it is dropped instead, the output is unknown in a preview, and fails in an update.
#[must_use = "the deferred output has no value until `resolve` is called"]
pub struct Resolver<T> {
    value: Arc<Promise<Value>>,
    run: Arc<Run>,
    /// Its number in the run's ledger.
    serial: u64,
    /// The secrets that the code which made it holds.
    secrets: SecretScope,
    fills: PhantomData<fn(T)>,
}

impl Context {
    /// An output, and the means to give it a value later: for two components that use each other's outputs, or for
    /// work on a thread of the program's own.
    #[track_caller]
    pub fn deferred<T>(&self) -> (Output<T>, Resolver<T>) {
        let value = Arc::new(Promise::new());
        let (run, secrets) = (self.run().clone(), self.secrets().clone());
        let serial = run.add_resolver(format!("the `Resolver` made at {}", Location::caller()).into());
        let resolver = Resolver { value: value.clone(), run, serial, secrets, fills: PhantomData };
        let outcome = async move { settle(Value::clone((&*value).await)).await };
        (Output::pending(Some(self.run().clone()), Box::pin(outcome)).cast(), resolver)
    }
}

impl<T> Resolver<T> {
    /// Gives the output its value, which may be another output.
    pub fn resolve(self, value: impl IntoInput<T>) {
        self.fill(SecretScope::current().marked(self.secrets.marked(value.into_value())));
    }

    fn fill(&self, value: Value) {
        let _activity = self.run.remove_resolver(self.serial);
        self.value.set(value);
    }
}

impl<T> Drop for Resolver<T> {
    fn drop(&mut self) {
        if self.value.get().is_none() {
            let failed = || Value::Output(Output::failed(Error::new("a deferred output was never resolved")));
            self.fill(if self.run.settings.preview { Value::Unknown } else { failed() });
        }
    }
}
