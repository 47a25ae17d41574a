//! The scheduler of the runtime's own bookkeeping.
//!
//! A task is polled by whichever thread starts or wakes it, so work begins at once and needs no thread of its own and
//! no async runtime. Tasks woken meanwhile wait in a queue, so a long chain of outputs does not grow the stack. Tasks
//! never block: the program's closures run in the [pool](crate::pool).

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

pub(crate) type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

struct Task(Mutex<Option<BoxFuture<()>>>);

thread_local! {
    /// The tasks that this thread has yet to poll. `None` unless it is polling.
    static QUEUE: RefCell<Option<VecDeque<Arc<Task>>>> = const { RefCell::new(None) };
}

/// Locks a mutex whose data stays valid after a panic, as all of ours do.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn spawn(future: impl Future<Output = ()> + Send + 'static) {
    Arc::new(Task(Mutex::new(Some(Box::pin(future))))).wake();
}

/// Drops a link of a chain without recursing into the next.
pub(crate) fn drop_flat(link: impl Send + 'static) {
    spawn(async move { drop(link) });
}

impl Task {
    fn poll(self: Arc<Self>) {
        let waker = Waker::from(self.clone());
        let mut slot = lock(&self.0);
        if slot.as_mut().is_some_and(|future| future.as_mut().poll(&mut Context::from_waker(&waker)).is_ready()) {
            *slot = None;
        }
    }
}

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        /// Lets the thread schedule again even after a panic.
        struct Polling;
        impl Drop for Polling {
            fn drop(&mut self) {
                drop(QUEUE.take());
            }
        }

        // The queue is gone only while the thread exits, when tasks do nothing but drop things.
        let Ok(Some(first)) = QUEUE.try_with(|queue| match &mut *queue.borrow_mut() {
            Some(queue) => {
                queue.push_back(self);
                None
            }
            idle => {
                *idle = Some(VecDeque::new());
                Some(self)
            }
        }) else {
            return;
        };
        let _polling = Polling;
        first.poll();
        while let Some(task) = QUEUE.with_borrow_mut(|queue| queue.as_mut()?.pop_front()) {
            task.poll();
        }
    }
}

/// A value that is set once, and that any number of tasks can wait for.
pub(crate) struct Promise<T> {
    value: OnceLock<T>,
    waiters: Mutex<Vec<Waker>>,
}

impl<T> Promise<T> {
    pub(crate) fn new() -> Self {
        Self { value: OnceLock::new(), waiters: Mutex::new(Vec::new()) }
    }

    pub(crate) fn ready(value: T) -> Self {
        Self { value: OnceLock::from(value), waiters: Mutex::new(Vec::new()) }
    }

    pub(crate) fn set(&self, value: T) {
        if self.value.set(value).is_ok() {
            let waiters = std::mem::take(&mut *lock(&self.waiters));
            waiters.into_iter().for_each(Waker::wake);
        }
    }

    pub(crate) fn get(&self) -> Option<&T> {
        self.value.get()
    }
}

impl<'a, T> Future for &'a Promise<T> {
    type Output = &'a T;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<&'a T> {
        let promise: &'a Promise<T> = *self;
        if promise.get().is_none() {
            let mut waiters = lock(&promise.waiters);
            // `set` takes the waiters after it stores the value, so this second look cannot miss both.
            if promise.get().is_none() {
                waiters.push(context.waker().clone());
                return Poll::Pending;
            }
        }
        promise.get().map_or(Poll::Pending, Poll::Ready)
    }
}
