//! What a command costs: its time and memory, with all that it started.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Debug, Clone, Copy)]
pub struct Cost {
    /// Seconds on the clock.
    pub wall: f64,
    /// Seconds of user and system time.
    pub cpu: f64,
    /// The largest resident size of any one process, in MB.
    pub memory: f64,
}

/// Runs a command that must succeed. Its standard output is dropped.
pub fn measure(command: &mut Command) -> Result<Cost> {
    let program = command.get_program().display().to_string();
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn().with_context(|| format!("cannot start `{program}`"))?;
    let ended = child.wait4()?;
    let wall = start.elapsed().as_secs_f64();
    ensure!(ended.status.success(), "`{program}` failed with {:?}", command.get_args().collect::<Vec<_>>());
    Ok(Cost {
        wall,
        cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        memory: ended.rusage.maxrss as f64 / 1e6,
    })
}

/// The least of each figure over that many runs: other work on the machine only ever adds to them.
pub fn best_of(runs: usize, mut run: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    (1..runs).try_fold(run()?, |best, _| {
        run().map(|cost| Cost {
            wall: best.wall.min(cost.wall),
            cpu: best.cpu.min(cost.cpu),
            memory: best.memory.min(cost.memory),
        })
    })
}
