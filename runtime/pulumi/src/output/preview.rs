//! What a preview can tell about a value that is not there.
//!
//! In a preview the engine does not say whether a resource is unchanged, with all its outputs, or about to be updated,
//! with only those that its provider foresees. Taking a missing output for unknown would show changes to an unchanged
//! stack. So it is taken for absent, and whatever would fail for that becomes unknown instead.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::Resolved;
use crate::engine::{self, Run, Severity};
use crate::typed::serde::Readable;
use crate::{Error, Result, Value};

/// How far the gaps in a value can be trusted. A value that is made of several has the highest of theirs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Absence {
    /// What is absent stays absent.
    #[default]
    Certain,
    /// The value comes from a resource in a preview, so the update may fill in what is absent.
    Doubtful,
    /// The value is such a gap, or was computed from one.
    Assumed,
}

thread_local! {
    static ATTEMPTING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread runs a closure whose failure, even by a panic, does not fail the run.
pub(crate) fn is_attempting() -> bool {
    ATTEMPTING.get()
}

impl Resolved {
    pub(super) fn absence(&self) -> Absence {
        if self.absence == Absence::Doubtful && self.is_absent() { Absence::Assumed } else { self.absence }
    }

    /// Calls a closure of the program with the value. If the value rests on a doubtful gap, a failure is a warning.
    pub(super) fn give<T: Readable<Via>, Via>(&self, closure: impl FnOnce(T) -> Result<Value>) -> Result<Value> {
        let argument = self.read::<T, Via>();
        let assumed = match self.absence() {
            Absence::Certain => false,
            Absence::Doubtful => argument.as_ref().is_ok_and(T::has_placeholder),
            Absence::Assumed => true,
        };
        match argument {
            Err(_) if assumed => Ok(Value::Unknown),
            Ok(argument) if assumed => Ok(self.attempt(Box::new(|| closure(argument)))),
            argument => closure(argument?),
        }
    }

    fn attempt(&self, closure: Box<dyn FnOnce() -> Result<Value> + '_>) -> Value {
        let outer = ATTEMPTING.replace(true);
        let result = panic::catch_unwind(AssertUnwindSafe(closure));
        ATTEMPTING.set(outer);
        let result = result.unwrap_or_else(|payload| Err(Error::new(engine::describe_panic(&*payload))));
        result.unwrap_or_else(|error| {
            let origin = self.origin.as_deref().unwrap_or("an output");
            let cause = if self.secret { String::new() } else { format!(": {error}") };
            let message = format!("a closure failed on {origin}, which may only be incomplete in this preview{cause}");
            Run::current().iter().for_each(|run| run.log(Severity::Warning, &run.redact(&message), ""));
            Value::Unknown
        })
    }
}
