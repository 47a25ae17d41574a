//! The scheduler of the runtime's own bookkeeping.
//!
//! A task is polled by whichever thread starts or wakes it, so work begins at once and needs no thread of its own and
//! no async runtime. Tasks woken meanwhile wait in a queue, so a long chain of outputs does not grow the stack. Tasks
//! never block: the program's closures run in the [pool](crate::pool).

use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::task::{Context, Poll, Wake, Waker};

pub(crate) type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

struct Task {
    future: Mutex<Option<BoxFuture<()>>>,
    /// The task that is to set the promise at which this one last stopped.
    waits_for: Mutex<TaskRef>,
}

/// A task, if it is known and has not ended.
#[derive(Clone, Default)]
pub(crate) struct TaskRef(Weak<Task>);

thread_local! {
    /// The tasks that this thread has yet to poll. `None` unless it is polling.
    static QUEUE: RefCell<Option<VecDeque<Arc<Task>>>> = const { RefCell::new(None) };
    /// The task that this thread polled last.
    static POLLED: RefCell<TaskRef> = const { RefCell::new(TaskRef(Weak::new())) };
}

/// Locks a mutex whose data stays valid after a panic, as all of ours do.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn spawn(future: impl Future<Output = ()> + Send + 'static) -> TaskRef {
    let task = Arc::new(Task { future: Mutex::new(Some(Box::pin(future))), waits_for: Mutex::default() });
    let spawned = TaskRef(Arc::downgrade(&task));
    task.wake();
    spawned
}

/// Drops a link of a chain without recursing into the next.
pub(crate) fn drop_flat(link: impl Send + 'static) {
    spawn(async move { drop(link) });
}

impl Task {
    fn poll(self: Arc<Self>) {
        let waker = Waker::from(self.clone());
        let _ = POLLED.try_with(|polled| polled.replace(TaskRef(Arc::downgrade(&self))));
        let mut future = lock(&self.future);
        if future.as_mut().is_some_and(|future| future.as_mut().poll(&mut Context::from_waker(&waker)).is_ready()) {
            *future = None;
        }
    }
}

impl TaskRef {
    /// The task that calls this.
    pub(crate) fn current() -> Self {
        POLLED.try_with(|polled| polled.borrow().clone()).unwrap_or_default()
    }

    /// Notes that this task cannot go on before `other` has.
    pub(crate) fn waits_for(&self, other: &Self) {
        if let Some(task) = self.0.upgrade().filter(|_| other.0.strong_count() > 0) {
            *lock(&task.waits_for) = other.clone();
        }
    }

    /// Whether the task is part of a cycle. The answer holds only while no task is running.
    pub(crate) fn waits_for_itself(&self) -> bool {
        let next = |task: &Arc<Task>| lock(&task.waits_for).0.upgrade();
        let mut seen = HashSet::new();
        let chain = std::iter::successors(self.0.upgrade(), next).skip(1).map(|task| Arc::as_ptr(&task));
        chain.take_while(|task| seen.insert(*task)).any(|task| task == self.0.as_ptr())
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
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    wakers: Vec<Waker>,
    /// The task that is to set the value.
    setter: TaskRef,
}

impl<T> Promise<T> {
    pub(crate) fn new() -> Self {
        Self { value: OnceLock::new(), waiting: Mutex::default() }
    }

    pub(crate) fn ready(value: T) -> Self {
        Self { value: OnceLock::from(value), waiting: Mutex::default() }
    }

    pub(crate) fn set(&self, value: T) {
        if self.value.set(value).is_ok() {
            let waiting = std::mem::take(&mut *lock(&self.waiting));
            waiting.wakers.into_iter().for_each(Waker::wake);
        }
    }

    /// Says which task is to set the value, so that a cycle through this promise can be found.
    pub(crate) fn will_be_set_by(&self, setter: TaskRef) {
        if self.get().is_none() {
            lock(&self.waiting).setter = setter;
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
            let mut waiting = lock(&promise.waiting);
            // `set` takes the wakers after it stores the value, so this second look cannot miss both.
            if promise.get().is_none() {
                waiting.wakers.push(context.waker().clone());
                TaskRef::current().waits_for(&waiting.setter);
                return Poll::Pending;
            }
        }
        promise.get().map_or(Poll::Pending, Poll::Ready)
    }
}
