//! What a run still has to do, and the threads that wait for it.
//!
//! The engine deletes every resource that a successful run did not register. So a run succeeds only when nothing can
//! happen any more, everything that it began has ended, and nothing has failed. The same count of what can still happen
//! tells a cycle from a slow step, so that a wait fails instead of hanging.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::{Duration, Instant};

use super::closure::{self, Thread};
use super::{Run, Severity};
use crate::task::{self, Promise, TaskRef, lock};
use crate::{Error, Result, pool};

/// How often a run that has only a `Resolver` to wait for looks whether a thread is left that could use it.
const THREAD_CHECK: Duration = Duration::from_millis(100);

/// How long it waits before it takes the `Resolver` to be held up. A real run then says so, and goes on waiting.
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Ledger {
    /// The live [`Activity`] values, less those of blocked threads. At zero, only a `Resolver` can make progress.
    active: usize,
    /// When `active` last fell to zero, if a `Resolver` was unused then.
    idle_since: Option<Instant>,
    /// The threads that are blocked on an output.
    blocked: usize,
    /// The operations that have begun and not ended, by serial number.
    open: BTreeMap<u64, Arc<str>>,
    /// The unused `Resolver` values, by serial number.
    resolvers: BTreeMap<u64, Arc<str>>,
    /// The waits that [end if they are stuck](Run::unless_stuck), by serial number: who waits, and the signal to stop.
    optional: BTreeMap<u64, (TaskRef, Arc<Promise<()>>)>,
    last_serial: u64,
    /// Errors that fail the run unless the program catches them.
    suspects: Vec<Error>,
    failed: bool,
    /// Whether the user has been told that the run waits for a `Resolver`.
    warned: bool,
}

impl Ledger {
    fn serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }
}

/// Something that may yet start more work: the program, a closure, or a call in flight.
pub(crate) struct Activity(Arc<Run>);

impl Activity {
    pub(crate) fn run(&self) -> &Arc<Run> {
        &self.0
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        self.0.deactivate(&mut lock(&self.0.ledger));
    }
}

impl Run {
    pub(crate) fn activity(self: &Arc<Self>) -> Activity {
        lock(&self.ledger).active += 1;
        Activity(self.clone())
    }

    fn deactivate(&self, ledger: &mut Ledger) {
        ledger.active -= 1;
        if ledger.active == 0 {
            ledger.idle_since = (!ledger.resolvers.is_empty()).then(Instant::now);
            self.changed.notify_all();
        }
    }

    /// Wraps work without which the run must not succeed. If it fails or never ends, so does the run.
    pub(crate) fn operation<T, F: Future<Output = Result<T>>>(
        self: &Arc<Self>,
        label: Arc<str>,
        work: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let mut ledger = lock(&self.ledger);
        let (run, serial, work) = (self.clone(), ledger.serial(), Box::pin(work));
        ledger.open.insert(serial, label);
        async move {
            let result = work.await.inspect_err(|error| run.fail(error));
            lock(&run.ledger).open.remove(&serial);
            result
        }
    }

    /// Starts an [operation](Self::operation) whose result nobody needs.
    pub(crate) fn start(self: &Arc<Self>, label: Arc<str>, work: impl Future<Output = Result<()>> + Send + 'static) {
        let operation = self.operation(label, work);
        task::spawn(async move { drop(operation.await) });
    }

    /// Notes a new `Resolver`, and returns its serial number.
    pub(crate) fn add_resolver(&self, label: Arc<str>) -> u64 {
        let mut ledger = lock(&self.ledger);
        let serial = ledger.serial();
        ledger.resolvers.insert(serial, label);
        serial
    }

    /// Notes that a `Resolver` is being used. The activity lasts while the output is set.
    pub(crate) fn remove_resolver(self: &Arc<Self>, serial: u64) -> Activity {
        let activity = self.activity();
        lock(&self.ledger).resolvers.remove(&serial);
        activity
    }

    pub(crate) fn mark_failed(&self) {
        lock(&self.ledger).failed = true;
    }

    pub(super) fn has_failed(&self) -> bool {
        lock(&self.ledger).failed
    }

    /// Notes an error that fails the run unless the program catches it.
    pub(crate) fn suspect(&self, error: Error) -> Error {
        lock(&self.ledger).suspects.push(error.clone());
        error
    }

    /// Waits for a promise, or returns `None` if it turns out that the promise waits for the caller.
    pub(super) async fn unless_stuck<'a, T>(&self, promise: &'a Promise<T>) -> Option<&'a T> {
        if let Some(value) = promise.get() {
            return Some(value);
        }
        let (stop, serial) = (Arc::new(Promise::new()), lock(&self.ledger).serial());
        lock(&self.ledger).optional.insert(serial, (TaskRef::current(), stop.clone()));
        let (mut stopped, mut kept) = (pin!(&*stop), pin!(promise));
        // The promise is polled last, so that it is what this task is seen to wait for.
        let value = std::future::poll_fn(|context| match stopped.as_mut().poll(context) {
            Poll::Ready(()) => Poll::Ready(None),
            Poll::Pending => kept.as_mut().poll(context).map(Some),
        });
        let value = value.await;
        lock(&self.ledger).optional.remove(&serial);
        value
    }

    /// Blocks the calling thread on `work`. Fails instead of hanging if nothing is left that could complete it.
    pub(crate) fn block_on<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let thread = closure::thread_in(self);
        // A thread that the program started has no activity of its own to give up.
        let held = usize::from(thread.is_some());
        let (result, woken) = (Arc::new(Mutex::new(None)), Arc::new(AtomicBool::new(false)));
        let mut ledger = lock(&self.ledger);
        ledger.blocked += 1;
        // This keeps the run active until `work` has started.
        ledger.active += 1 - held;
        drop(ledger);

        let (run, sink, wake) = (self.clone(), result.clone(), woken.clone());
        let waiting = task::spawn(async move {
            let outcome = work.await;
            *lock(&sink) = Some(outcome);
            // The waker gives the activity back, so that the count never touches zero in between.
            let mut ledger = lock(&run.ledger);
            if !wake.swap(true, Ordering::Relaxed) {
                ledger.active += held;
                run.changed.notify_all();
            }
        });
        let wait = || {
            let mut ledger = lock(&self.ledger);
            self.deactivate(&mut ledger);
            let mut ledger = self.wait_until_stuck(ledger, || woken.load(Ordering::Relaxed));
            if !woken.swap(true, Ordering::Relaxed) {
                ledger.active += held;
            }
            ledger.blocked -= 1;
            self.changed.notify_all();
        };
        match thread {
            Some(Thread::Pool(caller)) => {
                caller.waits_for(&waiting);
                self.pool.step_aside(wait);
            }
            _ => wait(),
        }
        let outcome = lock(&result).take();
        outcome.unwrap_or_else(|| Err(Error::new("waited for an output that depends on the code that is waiting")))
    }

    /// Waits until nothing more can happen, then fails the run for whatever is left over.
    pub(super) fn drain(self: &Arc<Self>) {
        let mut ledger = self.wait_until_idle();
        let suspects = std::mem::take(&mut ledger.suspects);
        let held_up = [std::mem::take(&mut ledger.resolvers), std::mem::take(&mut ledger.open)];
        drop(ledger);
        suspects.iter().filter(|error| !error.was_caught()).for_each(|error| self.fail(error));
        if held_up.iter().any(|labels| !labels.is_empty()) {
            let names = first_labels(held_up.iter().flat_map(BTreeMap::values));
            self.fail(&Error::new(format_args!("outputs that depend on each other hold up {names}")));
        }
        drop(self.wait_until_idle());
    }

    fn wait_until_idle(self: &Arc<Self>) -> MutexGuard<'_, Ledger> {
        let _waiting = pool::KnownThread::new();
        let mut ledger = self.wait_until_stuck(lock(&self.ledger), || false);
        // A blocked thread finds that it is stuck too, and goes on with an error.
        while ledger.blocked > 0 {
            ledger = self.changed.wait(ledger).unwrap_or_else(PoisonError::into_inner);
            ledger = self.wait_until_stuck(ledger, || false);
        }
        ledger
    }

    /// Waits until `done`, or until nothing more can happen.
    fn wait_until_stuck<'a>(
        self: &'a Arc<Self>,
        mut ledger: MutexGuard<'a, Ledger>,
        done: impl Fn() -> bool,
    ) -> MutexGuard<'a, Ledger> {
        let _waiting = pool::KnownThread::new();
        let patience = *self.resolver_timeout.get().unwrap_or(&PATIENCE);
        while !done() {
            if ledger.active > 0 {
                ledger = self.changed.wait(ledger).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            // Nothing tells where a `Resolver` is. It may be on any thread that the program has started.
            let hopeless = ledger.resolvers.is_empty() || !pool::program_has_threads();
            let overdue = ledger.idle_since.is_some_and(|since| since.elapsed() >= patience);
            let in_cycle = ledger.optional.iter().find(|(_, (task, _))| task.waits_for_itself());
            let given_up = in_cycle.or(ledger.optional.first_key_value().filter(|_| hopeless || overdue));
            if let Some((&serial, (_, stop))) = given_up {
                let stop = stop.clone();
                ledger.optional.remove(&serial);
                ledger = self.act(ledger, || stop.set(()));
            } else if hopeless || overdue && self.resolver_timeout.get().is_some() {
                break;
            } else if overdue && !ledger.warned {
                ledger.warned = true;
                let message = format!("nothing is left to do but wait for {}", first_labels(ledger.resolvers.values()));
                ledger = self.act(ledger, || self.log(Severity::Warning, &message, ""));
            } else {
                ledger = self.changed.wait_timeout(ledger, THREAD_CHECK).unwrap_or_else(PoisonError::into_inner).0;
            }
        }
        ledger
    }

    /// Does something that may start more work, without the lock.
    fn act<'a>(&'a self, mut ledger: MutexGuard<'a, Ledger>, action: impl FnOnce()) -> MutexGuard<'a, Ledger> {
        ledger.active += 1;
        drop(ledger);
        action();
        let mut ledger = lock(&self.ledger);
        self.deactivate(&mut ledger);
        ledger
    }
}

fn first_labels<'a>(labels: impl Iterator<Item = &'a Arc<str>>) -> String {
    labels.take(10).map(|label| &**label).collect::<Vec<_>>().join(", ")
}
