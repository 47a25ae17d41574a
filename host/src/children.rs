//! The processes that the host has started, so that cancelling an operation ends them.

use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::{Context, Result, ensure};
use shared_child::SharedChild;

struct Children {
    started: Vec<Weak<SharedChild>>,
    cancelled: bool,
}

fn children() -> MutexGuard<'static, Children> {
    static CHILDREN: Mutex<Children> = Mutex::new(Children { started: Vec::new(), cancelled: false });
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn spawn(command: &mut Command) -> Result<Arc<SharedChild>> {
    let mut children = children();
    ensure!(!children.cancelled, "the operation was cancelled");
    let child = SharedChild::spawn(command);
    let child = Arc::new(child.with_context(|| format!("cannot start `{}`", command.get_program().display()))?);
    children.started.retain(|child| child.strong_count() > 0);
    children.started.push(Arc::downgrade(&child));
    Ok(child)
}

/// Ends every child, and refuses new ones: a build that has just finished must not go on to run the program.
pub fn kill_all() {
    let mut children = children();
    children.cancelled = true;
    for child in children.started.iter().filter_map(Weak::upgrade) {
        // This fails only for a child that has ended already.
        let _ = child.kill();
    }
}
