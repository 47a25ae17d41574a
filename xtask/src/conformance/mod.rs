//! `cargo xtask conformance`: Pulumi's language conformance suite, against the host.

mod suite;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};

use self::suite::Suite;
use crate::{process, tools};

/// The groups for writing programs. The others are for writing providers and policies in the language.
const GROUPS: [&str; 3] = ["l1-", "l2-", "l3-"];

/// This test downloads files from the internet.
const NEVER_RUN: &str = "l2-resource-asset-archive";

/// Lines of `TEST: reason`.
const EXPECTED_FAILURES: &str = include_str!("expected_failures.txt");

#[derive(clap::Args)]
pub struct Arguments {
    /// Runs only the tests whose name contains one of these.
    filters: Vec<String>,
    /// How many tests run at once.
    #[arg(long, short, default_value_t = 2)]
    jobs: usize,
    /// Marks the second run of this command, inside the sandbox.
    #[arg(long, hide = true)]
    sandboxed: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let target = process::target_dir()?;
    let dir = target.join("conformance");
    if arguments.sandboxed {
        return run_suite(&arguments, &dir);
    }
    let tools = tools::find()?;
    process::fetch_crates()?;
    let sandbox = tools.sandbox(&dir.join("sandbox")).with_path(&process::build_host()?);
    let mut again = sandbox.command(env::current_exe()?);
    again.args(env::args_os().skip(1)).arg("--sandboxed").env("CARGO_TARGET_DIR", target.join("programs"));
    Ok(ExitCode::from(again.status()?.code().map_or(2, |code| code as u8)))
}

fn run_suite(arguments: &Arguments, dir: &Path) -> Result<ExitCode> {
    let started = Instant::now();
    let suite = Suite::start(dir)?;
    let mut tests = suite.tests()?;
    tests.retain(|test| GROUPS.iter().any(|group| test.starts_with(group)));
    let expected = expected_failures(&tests)?;
    tests.retain(|test| arguments.filters.is_empty() || arguments.filters.iter().any(|part| test.contains(part)));
    let selected = tests.len();
    tests.retain(|test| test != NEVER_RUN);
    ensure!(!tests.is_empty(), "no test matches {:?}", arguments.filters);

    let (queue, results) = (Mutex::new(tests.iter()), Mutex::new(BTreeMap::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..arguments.jobs.max(1) {
            scope.spawn(|| {
                while let Some(test) = next() {
                    let outcome = run_test(&suite, test, expected.get(test.as_str()).copied(), dir);
                    results.lock().unwrap().insert(test.as_str(), outcome);
                }
            });
        }
    });

    let results = results.into_inner().unwrap();
    let passed = results.values().filter(|&&passed| passed).count();
    let surprises: Vec<_> = results.iter().filter(|&(test, &passed)| passed == expected.contains_key(test)).collect();
    for (test, passed) in &surprises {
        println!("{test} {}", if **passed { "passes: remove it from expected_failures.txt" } else { "FAILED" });
    }
    let warnings = fs::read_to_string(suite.host_log())?.lines().filter(|line| line.starts_with("warning")).count();
    if warnings > 0 {
        println!("The compiler gave {warnings} warnings: see {}", suite.host_log().display());
    }
    println!(
        "{passed} of {selected} tests pass, in {} s; the programs are in {}",
        started.elapsed().as_secs(),
        dir.display()
    );
    Ok(if surprises.is_empty() && warnings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints the test's outcome, and returns whether it passed.
fn run_test(suite: &Suite, test: &str, expected_failure: Option<&str>, dir: &Path) -> bool {
    let log = dir.join(format!("logs/{test}.log"));
    let Err(failure) = suite.run(test) else {
        let _ = fs::remove_file(log);
        println!("ok      {test}");
        return true;
    };
    let failure = format!("{failure:#}");
    let saved = fs::create_dir_all(dir.join("logs")).and_then(|()| fs::write(&log, &failure));
    match (expected_failure, saved) {
        (Some(reason), _) => println!("known   {test}: {reason}"),
        (None, Ok(())) => println!("FAILED  {test}: see {}", log.display()),
        (None, Err(_)) => println!("FAILED  {test}: {failure}"),
    }
    false
}

fn expected_failures(tests: &[String]) -> Result<BTreeMap<&'static str, &'static str>> {
    let entry = |line: &'static str| {
        let entry = line.split_once(": ").filter(|(name, _)| tests.iter().any(|test| test == name));
        entry.with_context(|| format!("expected_failures.txt: not a test's name and a reason: {line}"))
    };
    EXPECTED_FAILURES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(entry).collect()
}
