//! What a command costs: its time and memory, with all that it started.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use wait4::Wait4;

/// What GNU time reports: seconds on the clock, in the program and in the kernel, and the peak memory.
pub const FIGURES: &str = "%e %U %S %M";

#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    /// Seconds on the clock.
    pub wall: f64,
    /// Seconds of user and system time.
    pub cpu: f64,
    /// The largest resident size of any one process, in MB.
    pub memory: f64,
}

impl Cost {
    /// The cost of this work followed by the next.
    pub fn and_then(self, next: Self) -> Self {
        Self { wall: self.wall + next.wall, cpu: self.cpu + next.cpu, memory: self.memory.max(next.memory) }
    }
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

/// The same through GNU time, for a small command: a child's peak is never less than that of the process that started it.
pub fn apart(command: &Command) -> Result<Cost> {
    let report = tempfile::NamedTempFile::new()?;
    let mut timed = Command::new("time");
    timed.args(["-f", FIGURES, "-o"]).arg(report.path()).arg(command.get_program()).args(command.get_args());
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let cost = measure(timed.current_dir(command.get_current_dir().unwrap_or(".".as_ref())))?;
    Ok(Cost { memory: reported(report.path())?.memory, ..cost })
}

/// The [`FIGURES`] in a file.
pub fn reported(report: &Path) -> Result<Cost> {
    let figures = fs::read_to_string(report)?.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let [wall, user, system, kibibytes] = figures[..] else { bail!("{} is not from GNU time", report.display()) };
    Ok(Cost { wall, cpu: user + system, memory: kibibytes * 1024.0 / 1e6 })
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

/// The best of that many runs, with the folder `out` removed before each.
pub fn from_nothing(runs: usize, command: &Command, out: &Path) -> Result<Cost> {
    best_of(runs, || {
        let _ = fs::remove_dir_all(out);
        apart(command)
    })
}

/// The mean cost of short work and of long work, which take turns. A shared machine's speed drifts by a quarter from one
/// minute to the next, and the least of several short runs would catch a fast spell that no long one fits in.
pub fn in_turns(short: impl Fn() -> Result<Cost>, long: impl Fn() -> Result<Cost>) -> Result<(Cost, Cost)> {
    let (mut shorts, mut longs) = (vec![short()?, short()?], Vec::new());
    for _ in 0..2 {
        longs.push(long()?);
        shorts.extend([short()?, short()?]);
    }
    let mean = |costs: Vec<Cost>| {
        let of = |figure: fn(&Cost) -> f64| costs.iter().map(figure).sum::<f64>() / costs.len() as f64;
        Cost { wall: of(|cost| cost.wall), cpu: of(|cost| cost.cpu), memory: of(|cost| cost.memory) }
    };
    Ok((mean(shorts), mean(longs)))
}
