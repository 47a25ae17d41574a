//! The one error type of the runtime.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The result of anything that can fail a deployment.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a program, or one of its outputs, failed.
///
/// `?` makes one from any standard error, from an `anyhow::Error`, and from a string.
#[derive(Clone)]
pub struct Error(Arc<Details>);

struct Details {
    message: String,
    /// The property that the message is about, such as `rules[0].port`.
    path: String,
    cause: Arc<Cause>,
    /// Whether it came from a closure that was given a secret, which the message may hold in any form.
    secret: bool,
}

/// What an error shares with the errors that it causes downstream, so that one fault is reported once.
#[derive(Default)]
struct Cause {
    reported: AtomicBool,
    caught: AtomicBool,
    failed_step: bool,
}

impl Error {
    /// An error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Arc::new(Details {
            message: message.to_string(),
            path: String::new(),
            cause: Arc::default(),
            secret: false,
        }))
    }

    /// Says what was being done: `context: message`.
    #[must_use]
    pub fn context(&self, context: impl fmt::Display) -> Self {
        self.reworded(format!("{context}: {self}"), String::new())
    }

    /// Places the error under a property.
    pub(crate) fn at_key(&self, key: &str) -> Self {
        let dot = if self.0.path.is_empty() || self.0.path.starts_with('[') { "" } else { "." };
        self.reworded(self.0.message.clone(), format!("{key}{dot}{}", self.0.path))
    }

    /// Places the error under an item of a collection.
    pub(crate) fn at_index(&self, index: impl fmt::Display) -> Self {
        self.at_key(&format!("[{index}]"))
    }

    /// The error as the program may see it. It could otherwise export the secrets in the message, unmarked.
    pub(crate) fn redacted(&self, run: &crate::engine::Run) -> Self {
        self.reworded(run.redact(&self.to_string()), String::new())
    }

    fn reworded(&self, message: String, path: String) -> Self {
        Self(Arc::new(Details { message, path, cause: self.0.cause.clone(), secret: self.0.secret }))
    }

    /// Notes that the error came from a closure that was given a secret.
    pub(crate) fn into_secret(self) -> Self {
        let Details { message, path, cause, .. } = &*self.0;
        Self(Arc::new(Details { message: message.clone(), path: path.clone(), cause: cause.clone(), secret: true }))
    }

    pub(crate) fn is_secret(&self) -> bool {
        self.0.secret
    }

    /// The error of a step that failed or was skipped. The engine has said why.
    pub(crate) fn failed_step() -> Self {
        let cause = Arc::new(Cause { failed_step: true, ..Cause::default() });
        Self(Arc::new(Details {
            message: "the resource failed to register".to_owned(),
            path: String::new(),
            cause,
            secret: false,
        }))
        .quiet()
    }

    pub(crate) fn is_from_failed_step(&self) -> bool {
        self.0.cause.failed_step
    }

    /// Marks an error that the engine has shown already.
    pub(crate) fn quiet(self) -> Self {
        self.claim_report();
        self
    }

    /// True for the first caller only, among all errors with this cause.
    pub(crate) fn claim_report(&self) -> bool {
        !self.0.cause.reported.swap(true, Ordering::Relaxed)
    }

    /// Notes that the program has been handed this error, and so decides what becomes of it.
    pub(crate) fn caught(&self) -> Self {
        self.0.cause.caught.store(true, Ordering::Relaxed);
        self.clone()
    }

    pub(crate) fn was_caught(&self) -> bool {
        self.0.cause.caught.load(Ordering::Relaxed)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.path.is_empty() {
            write!(f, "property `{}`: ", self.0.path)?;
        }
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for Error {
    fn from(error: E) -> Self {
        with_sources(&*error.into())
    }
}

fn with_sources(error: &dyn std::error::Error) -> Error {
    let chain = std::iter::successors(Some(error), |error| error.source());
    Error::new(chain.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}
