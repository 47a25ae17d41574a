//! Says what a command is busy with, once that takes long enough for someone to wonder.

use std::fmt::Display;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::print;

const PATIENCE: Duration = Duration::from_secs(1);

/// Does `work`, and prints `activity` to standard error if that is not over at once.
pub fn during<T>(activity: impl Display, work: impl FnOnce() -> T) -> T {
    let (_working, ended) = mpsc::channel::<()>();
    let activity = activity.to_string();
    // Without a thread to spare, the work goes on in silence.
    let _ = thread::Builder::new().spawn(move || {
        if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            print::note(format_args!("{activity}..."));
        }
    });
    work()
}
