//! The threads on which a program's closures run, and may block.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use tokio::runtime::{Builder, Handle, RuntimeFlavor};

use crate::task::lock;

/// How many closures run at once, not counting those that wait for an output.
const MAX_RUNNING: usize = 32;

/// Values are walked recursively, and unoptimised frames are large. Pages that are never touched cost nothing.
const STACK_SIZE: usize = 32 << 20;

/// Starts a thread with room for the deepest value that the runtime accepts.
pub(crate) fn spawn_thread(name: &str, body: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    let body = move || {
        let _own = KnownThread::new();
        body();
    };
    std::thread::Builder::new().name(name.to_owned()).stack_size(STACK_SIZE).spawn(body).map(drop)
}

static KNOWN_THREADS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_KNOWN: Cell<bool> = const { Cell::new(false) };
}

/// While it lives, counts the calling thread as one that the runtime started, or that waits for the runtime.
pub(crate) struct KnownThread {
    counted: bool,
}

impl KnownThread {
    pub(crate) fn new() -> Self {
        let counted = !IS_KNOWN.replace(true);
        KNOWN_THREADS.fetch_add(usize::from(counted), Ordering::SeqCst);
        Self { counted }
    }
}

impl Drop for KnownThread {
    fn drop(&mut self) {
        IS_KNOWN.set(!self.counted);
        KNOWN_THREADS.fetch_sub(usize::from(self.counted), Ordering::SeqCst);
    }
}

/// Whether the process may have a thread that is not [known](KnownThread). Not every system tells.
pub(crate) fn program_has_threads() -> bool {
    let known = || KNOWN_THREADS.load(Ordering::SeqCst);
    // A thread may start or end between the counts.
    let (before, all, after) = (known(), num_threads::num_threads(), known());
    all.is_none_or(|all| all.get() > before.min(after))
}

/// The tokio runtime that this thread is in, if it has threads of its own. One that has none makes no progress while the
/// program's thread is blocked in the run.
fn executor() -> Option<Handle> {
    Handle::try_current().ok().filter(|handle| handle.runtime_flavor() != RuntimeFlavor::CurrentThread)
}

/// Runs an async closure's future to its end on this thread: within the program's runtime, or else within a new one.
pub(crate) fn block_on<F: Future>(future: F) -> std::io::Result<F::Output> {
    Ok(match executor() {
        Some(executor) => executor.block_on(future),
        None => Builder::new_current_thread().enable_all().build()?.block_on(future),
    })
}

pub(crate) struct Pool {
    queue: Mutex<Queue>,
    work: Condvar,
    /// The runtime in which the run was started. Closures run in it too.
    executor: Option<Handle>,
}

impl Default for Pool {
    fn default() -> Self {
        Self { queue: Mutex::default(), work: Condvar::new(), executor: executor() }
    }
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    /// Threads that are idle or running a job.
    threads: usize,
    idle: usize,
    closed: bool,
}

impl Pool {
    pub(crate) fn submit(self: &Arc<Self>, job: Box<dyn FnOnce() + Send>) {
        let mut queue = lock(&self.queue);
        queue.jobs.push_back(job);
        self.work.notify_one();
        self.grow(&mut queue);
    }

    /// Runs `wait` while another thread takes the caller's place, since what it waits for may be in the queue.
    pub(crate) fn step_aside<T>(self: &Arc<Self>, wait: impl FnOnce() -> T) -> T {
        let mut queue = lock(&self.queue);
        queue.threads -= 1;
        self.grow(&mut queue);
        drop(queue);
        let result = wait();
        lock(&self.queue).threads += 1;
        result
    }

    /// Lets the threads end once the queue is empty.
    pub(crate) fn close(&self) {
        lock(&self.queue).closed = true;
        self.work.notify_all();
    }

    fn grow(self: &Arc<Self>, queue: &mut Queue) {
        if queue.jobs.len() > queue.idle && queue.threads < MAX_RUNNING {
            let pool = self.clone();
            match spawn_thread("pulumi-closure", move || pool.work()) {
                Ok(()) => queue.threads += 1,
                Err(error) => assert!(queue.threads > 0, "cannot start a thread: {error}"),
            }
        }
    }

    fn work(&self) {
        let _entered = self.executor.as_ref().map(Handle::enter);
        let mut queue = lock(&self.queue);
        loop {
            if let Some(job) = queue.jobs.pop_front() {
                drop(queue);
                job();
                queue = lock(&self.queue);
            } else if queue.closed {
                queue.threads -= 1;
                return;
            } else {
                queue.idle += 1;
                queue = self.work.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.idle -= 1;
            }
        }
    }
}
