//! Letting replies gather while the server works through a backlog.
//!
//! Waking with cold caches costs several times what reading a reply does, so it pays to serve several at once.

use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::task::lock;

/// With no more calls in flight than this, every reply is read at once.
const BACKLOG: usize = 32;

/// Far less than the engine needs for a resource.
const PAUSE_PER_CALL: Duration = Duration::from_micros(500);

const LONGEST_PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Pace {
    last_call: Mutex<Instant>,
    called: Condvar,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { last_call: Mutex::new(Instant::now()), called: Condvar::new() }
    }

    /// Ends any pause, so that a request is never held back.
    pub(super) fn note_call(&self) {
        *lock(&self.last_call) = Instant::now();
        self.called.notify_one();
    }

    pub(super) fn pause(&self, in_flight: usize) {
        if in_flight > BACKLOG {
            let last_call = lock(&self.last_call);
            let length = length(in_flight, last_call.elapsed());
            drop(self.called.wait_timeout(last_call, length));
        }
    }
}

/// A program that makes one call after another is waiting for the latest, so the pause is a fraction of that one's age.
fn length(in_flight: usize, age_of_last_call: Duration) -> Duration {
    (PAUSE_PER_CALL * in_flight as u32).min(LONGEST_PAUSE).min(age_of_last_call / 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_short_beside_the_backlog_and_the_latest_call() {
        let milliseconds = |in_flight, age| length(in_flight, Duration::from_millis(age)).as_millis();
        assert_eq!([milliseconds(100, 9000), milliseconds(50_000, 9000), milliseconds(50_000, 8)], [50, 500, 2]);
    }
}
