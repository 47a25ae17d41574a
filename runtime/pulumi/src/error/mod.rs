//! The one error type of the runtime.

mod cause;
pub(crate) mod inference;

use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cause::Cause;

/// The result of anything that can fail a deployment.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a program, or one of its outputs, failed.
///
/// `?` makes one from any standard error, an `anyhow::Error`, a `Box<dyn Error>` or a string. It is a standard error
/// itself, so `?` also works the other way.
///
/// ```
/// fn port(text: &str) -> pulumi::Result<u16> {
///     Ok(text.parse()?)
/// }
/// let error: Box<dyn std::error::Error> = port("eighty").unwrap_err().into();
/// assert!(error.source().unwrap().is::<std::num::ParseIntError>());
/// ```
#[derive(Clone)]
pub struct Error(Arc<Details>);

#[derive(Clone, Default)]
struct Details {
    /// With the messages of the sources.
    message: String,
    /// The property that the message is about, such as `rules[0].port`.
    path: String,
    fault: Arc<Fault>,
    source: Option<Cause>,
    /// Whether it came from a closure that was given a secret, which the message may hold in any form.
    secret: bool,
}

/// What an error shares with the errors that it causes downstream, so that one fault is reported once.
#[derive(Default)]
struct Fault {
    reported: AtomicBool,
    caught: AtomicBool,
    failed_step: bool,
}

impl Error {
    /// An error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Arc::new(Details { message: message.to_string(), ..Details::default() }))
    }

    /// Says what was being done: `context: message`.
    #[must_use]
    pub fn context(&self, context: impl fmt::Display) -> Self {
        self.reworded(format!("{context}: {self}"), String::new())
    }

    /// The first error of type `E` among this one's sources.
    ///
    /// An error that `?` has converted need not be `Send`, so unless it is one of the standard library's I/O and number
    /// errors, or `serde_json`'s, it is found only on the thread where that happened. One that a closure returns as it
    /// is can be found anywhere. No source comes out of a closure that was given a secret.
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        chain(self.source()?).find_map(|source| source.downcast_ref())
    }

    fn from_source(source: Cause) -> Self {
        let Some(error) = source.get() else { return Self::new("an error on another thread") };
        if let Some(own) = error.downcast_ref::<Self>() {
            return own.clone();
        }
        let mut message = error.to_string();
        for inner in chain(error).skip(1).map(ToString::to_string) {
            // Some errors repeat their source's message, as this type does.
            if !message.ends_with(&inner) {
                message = format!("{message}: {inner}");
            }
        }
        let own = chain(error).find_map(|error| error.downcast_ref::<Self>());
        let (fault, secret) = own.map(|own| (own.0.fault.clone(), own.0.secret)).unwrap_or_default();
        Self(Arc::new(Details { message, path: String::new(), fault, source: Some(source), secret }))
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

    /// The error as the program may see it. It could otherwise export the secrets in the message or the source, unmarked.
    pub(crate) fn redacted(&self, run: &crate::engine::Run) -> Self {
        let shown = self.to_string();
        let message = run.redact(&shown);
        let source = self.0.source.clone().filter(|source| source.is_shared() && !self.0.secret && message == shown);
        Self(Arc::new(Details { message, path: String::new(), source, ..Details::clone(&self.0) }))
    }

    fn reworded(&self, message: String, path: String) -> Self {
        Self(Arc::new(Details { message, path, ..Details::clone(&self.0) }))
    }

    /// Notes that the error came from a closure that was given a secret.
    pub(crate) fn into_secret(self) -> Self {
        Self(Arc::new(Details { secret: true, source: None, ..Arc::unwrap_or_clone(self.0) }))
    }

    pub(crate) fn is_secret(&self) -> bool {
        self.0.secret
    }

    /// The error of a step that failed or was skipped. The engine has said why.
    pub(crate) fn failed_step() -> Self {
        let fault = Arc::new(Fault { failed_step: true, ..Fault::default() });
        let message = "the resource failed to register".to_owned();
        Self(Arc::new(Details { message, fault, ..Details::default() })).quiet()
    }

    pub(crate) fn is_from_failed_step(&self) -> bool {
        self.0.fault.failed_step
    }

    /// Marks an error that the engine has shown already.
    pub(crate) fn quiet(self) -> Self {
        self.claim_report();
        self
    }

    /// True for the first caller only, among all errors of one fault.
    pub(crate) fn claim_report(&self) -> bool {
        !self.0.fault.reported.swap(true, Ordering::Relaxed)
    }

    /// Notes that the program has been handed this error, and so decides what becomes of it.
    pub(crate) fn caught(&self) -> Self {
        self.0.fault.caught.store(true, Ordering::Relaxed);
        self.clone()
    }

    pub(crate) fn was_caught(&self) -> bool {
        self.0.fault.caught.load(Ordering::Relaxed)
    }
}

/// An error and its sources.
fn chain<'a>(error: &'a (dyn StdError + 'static)) -> impl Iterator<Item = &'a (dyn StdError + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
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

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.0.source.as_ref()?.get()
    }
}

// A standard error cannot be `From` every standard error: that includes itself, and so overlaps `From<T> for T`. The
// bound `Unpin` leaves it out, because every other error is `Unpin` and the impl below keeps this one from being so.
impl<E: Into<Box<dyn StdError>> + Unpin> From<E> for Error {
    fn from(error: E) -> Self {
        Self::from_source(Cause::of_any(error.into()))
    }
}

// Without the lifetime the compiler would refuse a bound that is always false.
impl<'a> Unpin for Error where Self: AddImplUnpinForYourErrorType<'a> {}

/// A trait that no type has. A type that holds an [`Error`] is not `Unpin` either, and all that the compiler says when `?`
/// fails to convert one is this name.
pub trait AddImplUnpinForYourErrorType<'a> {}
