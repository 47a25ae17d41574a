//! Keeping secrets secret once a closure has been given them as plain values.
//!
//! The first guard is origin: whatever such a closure passes on is marked secret, whatever it did to the value. Messages,
//! names and ids cannot carry a mark, so the second guard looks in those for the secret's text.

mod filter;
mod texts;

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

pub(crate) use filter::{Filter, HIDDEN};
pub(crate) use texts::{PlainTexts, SecretTexts, texts_in};

use crate::task::lock;
use crate::{Error, Output, Result, Value};

/// The secrets that some code holds as plain values: those given to its closure, and to the closures around that.
#[derive(Clone, Default)]
pub(crate) struct SecretScope(Option<Arc<Level>>);

/// One closure that was given a secret.
struct Level {
    texts: Mutex<Filter>,
    outer: SecretScope,
}

thread_local! {
    static CURRENT: RefCell<SecretScope> = const { RefCell::new(SecretScope(None)) };
}

impl SecretScope {
    /// The scope of the closure that this thread is running.
    pub(crate) fn current() -> Self {
        CURRENT.try_with(|current| current.borrow().clone()).unwrap_or_default()
    }

    /// The scope of a closure that is made in this one, and is given a secret.
    pub(crate) fn nested(&self) -> Self {
        Self(Some(Arc::new(Level { texts: Mutex::default(), outer: self.clone() })))
    }

    /// Runs `code` with this as the [current](Self::current) scope.
    pub(crate) fn enter<T>(&self, code: impl FnOnce() -> T) -> T {
        struct Restore(SecretScope);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(std::mem::take(&mut self.0));
            }
        }
        let _outer = Restore(CURRENT.replace(self.clone()));
        code()
    }

    pub(crate) fn is_secret(&self) -> bool {
        self.0.is_some()
    }

    /// Notes the text of a secret that the closure now holds.
    pub(crate) fn learn(&self, text: &str) {
        self.0.iter().for_each(|level| lock(&level.texts).learn(text));
    }

    /// Whether a value that the code passes on has to be marked. Only the result of `unsecret` itself is exempt.
    pub(crate) fn covers(&self, value: &Value) -> bool {
        self.is_secret() && !matches!(value, Value::Output(output) if output.is_from_unsecret())
    }

    /// A value that the code passes on, with the mark that it needs.
    pub(crate) fn marked(&self, value: Value) -> Value {
        if !self.covers(&value) {
            return value;
        }
        let scope = self.clone();
        Value::Output(Output::settled(value).adjust(move |resolved| Ok(resolved.passed_on_from(&scope))))
    }

    /// Whether `text` holds the text of one of the secrets.
    pub(crate) fn occurs_in(&self, text: &str) -> bool {
        self.finds(text, |_| true)
    }

    /// Refuses a resource's name that holds a secret.
    pub(crate) fn check_name(&self, name: &str) -> Result<()> {
        if self.occurs_in(name) { Err(stored_in_plain_text("its name")) } else { Ok(()) }
    }

    /// Refuses the name of an export or a property that holds a secret. One that is a short word does not count, since
    /// development stacks do have a `password` whose value is "password".
    pub(crate) fn check_key(&self, key: &str) -> Result<()> {
        let is_word =
            |secret: &str| secret.len() <= "password".len() && secret.bytes().all(|byte| byte.is_ascii_alphabetic());
        if self.finds(key, |secret| !is_word(secret)) {
            return Err(stored_in_plain_text(&format!("the name `{key}`")));
        }
        Ok(())
    }

    fn finds(&self, text: &str, counts: impl Fn(&str) -> bool) -> bool {
        let mut levels = std::iter::successors(self.0.as_ref(), |level| level.outer.0.as_ref());
        levels.any(|level| lock(&level.texts).find(text).any(&counts))
    }
}

fn stored_in_plain_text(what: &str) -> Error {
    Error::new(format_args!("{what} holds a secret, but is stored in plain text; `pulumi::unsecret` accepts that"))
}
