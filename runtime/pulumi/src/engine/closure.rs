//! Running the program's own code, which may block and may panic.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::Run;
use crate::task::{Promise, lock};
use crate::{Error, Result, Value};

/// Which of a run's threads this is.
#[derive(Clone, Copy)]
pub(super) enum Seat {
    Main,
    Pool,
}

struct Current {
    run: Arc<Run>,
    seat: Seat,
    /// Whether the running closure was given a secret.
    sees_secret: bool,
}

thread_local! {
    static CURRENT: RefCell<Option<Current>> = const { RefCell::new(None) };
}

fn current<T>(read: impl FnOnce(&Current) -> Option<T>) -> Option<T> {
    CURRENT.try_with(|current| current.try_borrow().ok()?.as_ref().and_then(read)).ok().flatten()
}

pub(super) fn seat_in(run: &Arc<Run>) -> Option<Seat> {
    current(|current| Arc::ptr_eq(&current.run, run).then_some(current.seat))
}

impl Run {
    /// The run whose program or closure this thread is executing.
    pub(crate) fn current() -> Option<Arc<Self>> {
        current(|current| Some(current.run.clone()))
    }

    /// Executes the program's code on this thread. A panic fails the run.
    pub(super) fn guard<T>(
        self: &Arc<Self>,
        seat: Seat,
        sees_secret: bool,
        code: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let outer = CURRENT.replace(Some(Current { run: self.clone(), seat, sees_secret }));
        let result = panic::catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|payload| {
            let error = Error::new(describe_panic(&*payload)).context("the program panicked");
            self.fail(&error);
            Err(error)
        });
        CURRENT.set(outer);
        result
    }
}

/// The message of a panic on this thread. `unwrap` and `assert!` quote data in any form, so redaction is not enough
/// where a secret is in reach.
pub(crate) fn describe_panic(payload: &(dyn Any + Send)) -> &str {
    if current(|current| Some(current.sees_secret)) == Some(true) {
        return "(the message is withheld, because the closure was given a secret)";
    }
    let text = payload.downcast_ref::<&str>().copied();
    text.or_else(|| payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("(no message)")
}

/// Runs a closure in the pool. `secret` is its argument, if that is one.
pub(crate) async fn run_closure(
    run: Option<&Arc<Run>>,
    secret: Option<&Value>,
    closure: Box<dyn FnOnce() -> Result<Value> + Send>,
) -> Result<Value> {
    let Some(run) = run else { return closure() };
    if let Some(secret) = secret {
        lock(&run.secrets).learn(secret);
    }
    let (activity, result, sees_secret) = (run.activity(), Arc::new(Promise::new()), secret.is_some());
    let sink = result.clone();
    run.pool.submit(Box::new(move || sink.set(activity.run().guard(Seat::Pool, sees_secret, closure))));
    Result::clone((&*result).await)
}
