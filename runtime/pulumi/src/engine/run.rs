//! One run of a program: what it still has to do, and whether anything has failed.
//!
//! The engine deletes every resource that a successful run did not register. So a run succeeds only when nothing can
//! happen any more, everything that it began has ended, and nothing has failed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;

use super::closure::{self, Seat};
use super::route::Packages;
use super::{Settings, Severity, Transport, features, method};
use crate::grpc::{Reply, Status};
use crate::pool::Pool;
use crate::secrets::Secrets;
use crate::task::{self, Promise, lock};
use crate::wire::Writer;
use crate::{Error, Map, Result, Value};

pub(crate) struct Run {
    pub(crate) settings: Settings,
    pub(super) features: OnceLock<Vec<u64>>,
    pub(super) packages: Packages,
    pub(super) pool: Arc<Pool>,
    pub(super) secrets: Mutex<Secrets>,
    #[cfg(feature = "callbacks")]
    pub(crate) callbacks: crate::callbacks::Callbacks,
    transport: Box<dyn Transport>,
    ledger: Mutex<Ledger>,
    changed: Condvar,
}

#[derive(Default)]
struct Ledger {
    /// The live [`Activity`] values, less those of blocked threads. At zero, nothing can make progress.
    active: usize,
    /// The threads that are blocked on an output.
    blocked: usize,
    /// The operations that have begun and not ended, by serial number.
    open: BTreeMap<u64, Arc<str>>,
    begun: u64,
    /// Errors that fail the run unless the program catches them.
    suspects: Vec<Error>,
    failed: bool,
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
    pub(crate) fn new(settings: Settings, transport: Box<dyn Transport>) -> Arc<Self> {
        let mut secrets = Secrets::default();
        for text in settings.secret_keys.iter().filter_map(|key| settings.config.get(key)) {
            secrets.learn(&Value::String(text.clone()));
        }
        Arc::new(Self {
            settings,
            features: OnceLock::new(),
            packages: Packages::default(),
            pool: Arc::default(),
            secrets: Mutex::new(secrets),
            #[cfg(feature = "callbacks")]
            callbacks: Default::default(),
            transport,
            ledger: Mutex::default(),
            changed: Condvar::new(),
        })
    }

    pub(crate) fn activity(self: &Arc<Self>) -> Activity {
        lock(&self.ledger).active += 1;
        Activity(self.clone())
    }

    fn deactivate(&self, ledger: &mut Ledger) {
        ledger.active -= 1;
        if ledger.active == 0 {
            self.changed.notify_all();
        }
    }

    /// Starts a call. Calls have no deadline and are never retried: a registration lasts as long as the cloud takes.
    pub(crate) fn send(self: &Arc<Self>, method: &'static str, request: Writer) -> impl Future<Output = Reply> + use<> {
        let (activity, reply) = (self.activity(), Arc::new(Promise::new()));
        let sink = reply.clone();
        let done = move |reply| {
            sink.set(reply);
            drop(activity);
        };
        self.transport.send(method, request.finish(), Box::new(done));
        async move { Reply::clone((&*reply).await) }
    }

    /// Like [`send`](Self::send), for a call whose failure is an error.
    pub(crate) fn call(
        self: &Arc<Self>,
        method: &'static str,
        request: Writer,
    ) -> impl Future<Output = Result<Bytes>> + use<> {
        let reply = self.send(method, request);
        async move {
            reply.await.map_err(|status| match status.code {
                // The engine is stopping, and says why itself.
                Status::CANCELLED | Status::UNAVAILABLE => Error::new(status).quiet(),
                Status::UNIMPLEMENTED => features::unsupported(method.rsplit('/').next().unwrap_or(method)),
                _ => Error::new(status),
            })
        }
    }

    /// Wraps work without which the run must not succeed. If it fails or never ends, so does the run.
    pub(crate) fn operation<T, F: Future<Output = Result<T>>>(
        self: &Arc<Self>,
        label: Arc<str>,
        work: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let mut ledger = lock(&self.ledger);
        ledger.begun += 1;
        let (run, serial, work) = (self.clone(), ledger.begun, Box::pin(work));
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

    /// Fails the run, and tells the user why unless the cause has been reported.
    pub(crate) fn fail(self: &Arc<Self>, error: &Error) {
        self.mark_failed();
        if error.claim_report() {
            self.log(Severity::Error, &error.to_string(), "");
        }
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

    /// Makes a call whose error may quote the properties that it carried.
    pub(super) async fn call_with(
        self: &Arc<Self>,
        method: &'static str,
        request: Writer,
        properties: &Map<Value>,
    ) -> Result<Bytes> {
        self.call(method, request).await.inspect_err(|_| self.expect_quoted(properties))
    }

    /// Prepares for a message that may quote the secrets among these properties.
    pub(crate) fn expect_quoted(&self, properties: &Map<Value>) {
        let mut secrets = lock(&self.secrets);
        properties.values().for_each(|value| secrets.learn_marked(value));
    }

    pub(crate) fn redact(&self, message: &str) -> String {
        lock(&self.secrets).redact(message)
    }

    pub(crate) fn log(self: &Arc<Self>, severity: Severity, message: &str, urn: &str) {
        let message = self.redact(message);
        let request = Writer::with(|w| w.number(1, severity as u64).string(2, &message).string(3, urn));
        let reply = self.send(method::LOG, request);
        task::spawn(async move {
            if reply.await.is_err() {
                eprintln!("{message}");
            }
        });
    }

    fn wait_while<'a>(
        &self,
        ledger: MutexGuard<'a, Ledger>,
        condition: impl FnMut(&mut Ledger) -> bool,
    ) -> MutexGuard<'a, Ledger> {
        self.changed.wait_while(ledger, condition).unwrap_or_else(PoisonError::into_inner)
    }

    /// Blocks the calling thread on `work`. Fails instead of hanging if no activity is left that could complete it. A live `Resolver` is one.
    pub(crate) fn block_on<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let seat = closure::seat_in(self);
        // A thread that the program started has no activity of its own to give up.
        let held = usize::from(seat.is_some());
        let (result, woken) = (Arc::new(Mutex::new(None)), Arc::new(AtomicBool::new(false)));
        let mut ledger = lock(&self.ledger);
        ledger.blocked += 1;
        // This keeps the run active until `work` has started.
        ledger.active += 1 - held;
        drop(ledger);

        let (run, sink, wake) = (self.clone(), result.clone(), woken.clone());
        task::spawn(async move {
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
            let mut ledger = self.wait_while(ledger, |ledger| ledger.active > 0 && !woken.load(Ordering::Relaxed));
            if !woken.swap(true, Ordering::Relaxed) {
                ledger.active += held;
            }
            ledger.blocked -= 1;
        };
        match seat {
            Some(Seat::Pool) => self.pool.step_aside(wait),
            _ => wait(),
        }
        let outcome = lock(&result).take();
        outcome.unwrap_or_else(|| Err(Error::new("waited for an output that depends on the code that is waiting")))
    }

    /// Waits until nothing more can happen, then fails the run for whatever is left over.
    pub(super) fn drain(self: &Arc<Self>) {
        let idle = || self.wait_while(lock(&self.ledger), |ledger| ledger.active + ledger.blocked > 0);
        let mut ledger = idle();
        let (suspects, open) = (std::mem::take(&mut ledger.suspects), std::mem::take(&mut ledger.open));
        drop(ledger);
        suspects.iter().filter(|error| !error.was_caught()).for_each(|error| self.fail(error));
        if !open.is_empty() {
            let names: Vec<&str> = open.values().take(10).map(|label| &**label).collect();
            self.fail(&Error::new(format_args!("outputs that depend on each other hold up {}", names.join(", "))));
        }
        drop(idle());
    }
}
