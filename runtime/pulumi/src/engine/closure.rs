//! Running the program's own code, which may block and may panic.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::Run;
use crate::secrets::SecretScope;
use crate::task::{Promise, TaskRef};
use crate::{Error, Result, Value};

/// Which of a run's threads executes the program's code.
#[derive(Clone)]
pub(super) enum Thread {
    Main,
    /// One of the pool's, with the task that waits for the closure's result.
    Pool(TaskRef),
}

struct Current {
    run: Arc<Run>,
    thread: Thread,
}

thread_local! {
    static CURRENT: RefCell<Option<Current>> = const { RefCell::new(None) };
}

fn current<T>(read: impl FnOnce(&Current) -> Option<T>) -> Option<T> {
    CURRENT.try_with(|current| current.try_borrow().ok()?.as_ref().and_then(read)).ok().flatten()
}

/// Which of the threads of `run` this is, unless the program started it.
pub(super) fn thread_in(run: &Arc<Run>) -> Option<Thread> {
    current(|current| Arc::ptr_eq(&current.run, run).then(|| current.thread.clone()))
}

impl Run {
    /// The run whose program or closure this thread is executing.
    pub(crate) fn current() -> Option<Arc<Self>> {
        current(|current| Some(current.run.clone()))
    }

    /// Executes the program's code on this thread. A panic fails the run.
    pub(super) fn guard<T>(
        self: &Arc<Self>,
        thread: Thread,
        secrets: &SecretScope,
        code: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let outer = CURRENT.replace(Some(Current { run: self.clone(), thread }));
        let result = secrets.enter(|| {
            panic::catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|payload| {
                let error = Error::new(describe_panic(&*payload)).context("the program panicked");
                self.fail(&error);
                Err(error)
            })
        });
        CURRENT.set(outer);
        result
    }
}

/// The message of a panic on this thread. `unwrap` and `assert!` quote data in any form, so redaction is not enough
/// where a secret is in reach.
pub(crate) fn describe_panic(payload: &(dyn Any + Send)) -> &str {
    if SecretScope::current().is_secret() {
        return "(the message is withheld, because the closure was given a secret)";
    }
    let text = payload.downcast_ref::<&str>().copied();
    text.or_else(|| payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("(no message)")
}

/// Runs a closure in the pool, or on this thread if there is no run.
pub(crate) async fn run_closure(
    run: Option<&Arc<Run>>,
    secrets: SecretScope,
    closure: Box<dyn FnOnce() -> Result<Value> + Send>,
) -> Result<Value> {
    let Some(run) = run else { return secrets.enter(closure) };
    let (activity, result, thread) = (run.activity(), Arc::new(Promise::new()), Thread::Pool(TaskRef::current()));
    let sink = result.clone();
    run.pool.submit(Box::new(move || sink.set(activity.run().guard(thread, &secrets, closure))));
    Result::clone((&*result).await)
}
