//! Recursion that no depth of expression, and no length of a chain of resources, can overflow.
//!
//! The `stacker` crate does this too, but needs a build script and a C compiler in every program's build.

use std::cell::Cell;
use std::thread;

/// How many levels may run on the caller's thread, whose stack is not ours to size.
const FIRST_LEVELS: usize = 64;
/// How many levels run on each further thread, and how much stack each level gets there.
const FURTHER_LEVELS: usize = 512;
const BYTES_PER_LEVEL: usize = 32 * 1024;

thread_local! {
    static LEVELS_LEFT: Cell<usize> = const { Cell::new(FIRST_LEVELS) };
}

/// Runs one level of a recursion: on this thread while its stack has room, and then on a new one.
pub(crate) fn deeper<T: Send>(level: impl FnOnce() -> T + Send) -> T {
    let (mut level, mut result) = (Some(level), None);
    run(&mut || result = level.take().map(|level| level()));
    result.expect("the level has run")
}

fn run(level: &mut (dyn FnMut() + Send)) {
    let left = LEVELS_LEFT.get();
    if left > 0 {
        LEVELS_LEFT.set(left - 1);
        level();
        return LEVELS_LEFT.set(left);
    }
    thread::scope(|scope| {
        let spawned = thread::Builder::new().stack_size(FURTHER_LEVELS * BYTES_PER_LEVEL).spawn_scoped(scope, || {
            LEVELS_LEFT.set(FURTHER_LEVELS);
            level();
        });
        spawned.expect("a thread can be started");
    });
}
