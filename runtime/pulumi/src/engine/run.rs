//! One run of a program: its calls to the engine, and its messages to the user.

use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::Duration;

use bytes::Bytes;

use super::ledger::Ledger;
use super::route::Packages;
use super::{Settings, Severity, Transport, features, method};
use crate::grpc::{Reply, Status};
use crate::output::Resolved;
use crate::pool::Pool;
use crate::secrets::{Filter, SecretScope, texts_in};
use crate::task::{self, Promise, lock};
use crate::wire::messages::LogRequest;
use crate::wire::protobuf::{Message, encode};
use crate::wire::special;
use crate::{Error, Map, Result, Value};

pub(crate) struct Run {
    pub(crate) settings: Settings,
    /// How long a mocked run waits for a `Resolver` while nothing else happens. A real one has no limit.
    pub(crate) resolver_timeout: OnceLock<Duration>,
    pub(super) features: OnceLock<Vec<u64>>,
    pub(super) packages: Packages,
    pub(super) pool: Arc<Pool>,
    /// The secrets that the program has held as plain values. No message shows them.
    revealed: Mutex<Filter>,
    /// Whatever stood under a mark in properties that an error may quote. Not all of that is itself secret, so only
    /// errors hide it.
    quoted: Mutex<Filter>,
    #[cfg(feature = "callbacks")]
    pub(crate) callbacks: crate::callbacks::Callbacks,
    pub(crate) transport: Box<dyn Transport>,
    pub(super) ledger: Mutex<Ledger>,
    /// Signals a change in the ledger.
    pub(super) changed: Condvar,
}

impl Run {
    pub(crate) fn new(settings: Settings, transport: Box<dyn Transport>) -> Arc<Self> {
        let mut revealed = Filter::default();
        for text in settings.secret_keys.iter().filter_map(|key| settings.config.get(key)) {
            revealed.learn(text);
        }
        Arc::new(Self {
            settings,
            resolver_timeout: OnceLock::new(),
            features: OnceLock::new(),
            packages: Packages::default(),
            pool: Arc::default(),
            revealed: Mutex::new(revealed),
            quoted: Mutex::default(),
            #[cfg(feature = "callbacks")]
            callbacks: Default::default(),
            transport,
            ledger: Mutex::default(),
            changed: Condvar::new(),
        })
    }

    /// Starts a call. Calls have no deadline and are never retried: a registration lasts as long as the cloud takes.
    pub(crate) fn send(
        self: &Arc<Self>,
        method: &'static str,
        request: &dyn Message<'_>,
    ) -> impl Future<Output = Reply> + use<> {
        let (activity, reply) = (self.activity(), Arc::new(Promise::new()));
        let sink = reply.clone();
        let done = move |reply| {
            sink.set(reply);
            drop(activity);
        };
        self.transport.send(method, encode(request), Box::new(done));
        async move { Reply::clone((&*reply).await) }
    }

    /// Like [`send`](Self::send), for a call whose failure is an error.
    pub(crate) fn call(
        self: &Arc<Self>,
        method: &'static str,
        request: &dyn Message<'_>,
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

    /// Fails the run, and tells the user why unless the cause has been reported.
    pub(crate) fn fail(self: &Arc<Self>, error: &Error) {
        self.mark_failed();
        if error.claim_report() {
            self.log(Severity::Error, &error.to_string(), "");
        }
    }

    /// Makes a call whose error may quote the properties that it carried.
    pub(super) fn call_with<'a>(
        self: &'a Arc<Self>,
        method: &'static str,
        request: &dyn Message<'_>,
        properties: &'a Map<Value>,
    ) -> impl Future<Output = Result<Bytes>> + use<'a> {
        let reply = self.call(method, request);
        async move { reply.await.inspect_err(|_| self.expect_quoted(properties)) }
    }

    /// Prepares for a message that may quote the secrets among these properties.
    pub(crate) fn expect_quoted(&self, properties: &Map<Value>) {
        let mut quoted = lock(&self.quoted);
        for value in properties.values() {
            value.walk(&mut |part| {
                special::secret_content(part).into_iter().flat_map(texts_in).for_each(|text| quoted.learn(&text));
            });
        }
    }

    /// Notes that the code in `scope` is about to hold an output's value without its mark.
    pub(crate) fn reveal(&self, output: &Resolved, scope: &SecretScope) {
        for text in output.secret_texts() {
            lock(&self.revealed).learn(&text);
            scope.learn(&text);
        }
    }

    /// Hides the secrets in an error's message.
    pub(crate) fn redact(&self, message: &str) -> String {
        Filter::redact(&[&lock(&self.revealed), &lock(&self.quoted)], message)
    }

    pub(crate) fn log(self: &Arc<Self>, severity: Severity, message: &str, urn: &str) {
        let message = match severity {
            Severity::Error => self.redact(message),
            _ => Filter::redact(&[&lock(&self.revealed)], message),
        };
        let request = LogRequest { severity: severity as u64, message, urn: urn.to_owned(), ephemeral: false };
        let reply = self.send(method::LOG, &request);
        task::spawn(async move {
            if reply.await.is_err() {
                eprintln!("{}", request.message);
            }
        });
    }
}
