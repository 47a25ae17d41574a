//! `check` blocks.

use super::options::Condition;
use super::{Scope, Stack};
use crate::input::IntoInput;
use crate::value::Value;

/// The assertions of a [`Stack::check`].
#[derive(Clone)]
#[must_use]
pub struct Check(Vec<Condition>);

impl Check {
    /// Warns with `message` unless `condition` holds.
    pub fn new(condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        Self(Vec::new()).and(condition, message)
    }

    /// Adds another assertion.
    pub fn and(mut self, condition: impl IntoInput<bool>, message: impl IntoInput<String>) -> Self {
        self.0.push(Condition::new(condition, message));
        self
    }
}

impl Stack {
    /// Adds assertions that the engine tests at the end of each plan and apply. One that fails is only a warning.
    ///
    /// `build` may add one data source to the stack that it is handed. Only this check can read that, and a failure to
    /// read it is a warning too.
    pub fn check(&self, name: impl AsRef<str>, build: impl FnOnce(&Stack) -> Check) {
        let label = self.label("check", name.as_ref());
        let within = Scope { check: Some(label.clone()), ..self.scope.clone() };
        let assertion = |it: Condition| Value::new([("condition", it.test), ("error_message", it.message)]);
        let assertions = Vec::from_iter(build(&self.within(within)).0.into_iter().map(assertion));
        if self.scope.repeat.is_some() {
            self.fail(
                crate::Error::new("cannot be repeated: add it outside the loop").at(format_args!("check.{label}")),
            );
        }
        self.place(format!("check.{label}"), &["check", &label], Value::new([("assert", assertions)]));
    }
}
