//! The error that one of ours was made from.
//!
//! Ours travel between threads, but `?` must also take a `Box<dyn Error>`, which cannot. A blanket `From` has no way to
//! treat the two kinds apart, so a source that is not known to be `Send` stays with its thread.

use std::cell::RefCell;
use std::error::Error;
use std::sync::Arc;
use std::thread::{self, ThreadId};

#[derive(Clone)]
pub(super) enum Cause {
    Shared(Arc<dyn Error + Send + Sync>),
    /// An index into that thread's `KEPT`.
    OnThread(ThreadId, usize),
}

thread_local! {
    /// Each is leaked, so that it can be borrowed for as long as the error that refers to it. A program makes few.
    static KEPT: RefCell<Vec<&'static dyn Error>> = const { RefCell::new(Vec::new()) };
}

impl Cause {
    pub(super) fn of_any(error: Box<dyn Error>) -> Self {
        let shared = Self::shared::<super::Error>(error)
            .or_else(Self::shared::<std::io::Error>)
            .or_else(Self::shared::<std::num::ParseIntError>)
            .or_else(Self::shared::<std::num::ParseFloatError>)
            .or_else(Self::shared::<std::num::TryFromIntError>)
            .or_else(Self::shared::<serde_json::Error>);
        shared.unwrap_or_else(|error| {
            KEPT.with_borrow_mut(|kept| {
                kept.push(Box::leak(error));
                Self::OnThread(thread::current().id(), kept.len() - 1)
            })
        })
    }

    fn shared<E: Error + Send + Sync + 'static>(error: Box<dyn Error>) -> Result<Self, Box<dyn Error>> {
        Ok(Self::Shared(Arc::new(*error.downcast::<E>()?)))
    }

    pub(super) fn is_shared(&self) -> bool {
        matches!(self, Self::Shared(_))
    }

    pub(super) fn get(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Shared(error) => Some(&**error),
            Self::OnThread(id, index) if *id == thread::current().id() => {
                KEPT.try_with(|kept| kept.borrow()[*index]).ok()
            }
            Self::OnThread(..) => None,
        }
    }
}
