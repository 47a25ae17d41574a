//! `cargo xtask agree`: holds the report against the compiler.
//!
//! A program that uses everything in the old crate is compiled against the new one. What fails has to be exactly what
//! the report says breaks the build. Then `fix` edits that program, and has to mend each use whose changes are certain.

mod change;
mod exports;
mod fixed;
mod probes;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cratewright::diff::{self, Class, CrateReport, Kind};
use cratewright::internal::plan::{Plan, Source};
use testkit::Workspace;

use self::probes::Probe;
use crate::schemas::{self, Entry};
use crate::sweep;

/// The real pairs, the quick ones first.
const CORPUS: &[[&str; 2]] = &[
    ["pulumi/random-4.16.7.json.gz", "pulumi/random-4.21.1.json.gz"],
    ["pulumi/tls-4.11.4.json.gz", "pulumi/tls-5.5.1.json.gz"],
    ["terraform-programs/module-google-network-9.0.0.tar.gz", "terraform-programs/module-google-network-13.0.0.tar.gz"],
    ["crds/gateway-api-1.2.1.tar.gz", "crds/gateway-api-1.4.1.tar.gz"],
    ["pulumi/github-6.14.1.json.gz", "pulumi/github-6.15.0.json.gz"],
    ["pulumi/cloudflare-4.16.0.json.gz", "pulumi/cloudflare-5.49.1.json.gz"],
    ["terraform/google-5.20.0.json.gz", "terraform/google-5.21.0.json.gz"],
];

#[derive(clap::Args)]
pub struct Agree {
    /// Changes a schema at random for each of these seeds.
    #[arg(long, value_name = "FROM..TO", value_parser = range, default_value = "0..0")]
    seeds: Range<u64>,
    /// Adds the pairs of real releases whose name has this text; with none, all.
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = "")]
    corpus: Vec<String>,
    /// Adds these two schemas.
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    pair: Vec<PathBuf>,
}

fn range(text: &str) -> Result<Range<u64>> {
    let (from, to) = text.split_once("..").context("a range is FROM..TO")?;
    Ok(from.parse()?..to.parse()?)
}

impl Agree {
    pub fn run(self) -> Result<ExitCode> {
        for text in &self.corpus {
            ensure!(CORPUS.iter().any(|[old, _]| old.contains(text)), "no pair of the corpus matches {text:?}");
        }
        let workspace = Workspace::empty("agree");
        let mut cases = Vec::new();
        for seed in self.seeds {
            let change::Change { old, new, is_compatible } = change::random(seed)?;
            let name = format!("seed-{seed}");
            let [old, new] = [("old", old), ("new", new)].map(|(age, schema)| {
                let file = format!("{name}/{age}.json");
                workspace.write(&file, &format!("{schema:#}"));
                workspace.dir().join(file)
            });
            cases.push(Case { is_compatible, ..Case::new(&workspace, name, [old, new])? });
        }
        for pair in CORPUS.iter().filter(|[old, _]| self.corpus.iter().any(|text| old.contains(text))) {
            let files = pair.map(schemas::path);
            cases.push(Case::new(&workspace, pair[0].replace(['/', '.'], "-"), files)?);
        }
        for (index, pair) in self.pair.chunks(2).enumerate() {
            cases.push(Case::new(&workspace, format!("pair-{index}"), [pair[0].clone(), pair[1].clone()])?);
        }
        ensure!(!cases.is_empty(), "there is nothing to check; give --seeds, --corpus or --pair");

        // One error can hide another, so failing lines are taken out until the rest compiles.
        while compile(&workspace, &mut cases)? {}
        let mut faults: Vec<_> = cases.iter().flat_map(Case::faults).collect();
        let failing: usize = cases.iter().map(|case| case.failed.len()).sum();
        faults.extend(fixed::faults(&workspace, &mut cases)?);
        faults.iter().for_each(|fault| println!("{fault}"));
        let total = |count: fn(&Case) -> usize| cases.iter().map(count).sum::<usize>();
        println!(
            "{} pairs, {} uses, {failing} that fail, {} after `fix`, {} reported breaks, {} disagreements (the programs are in {})",
            cases.len(),
            total(|case| case.probes.len()),
            total(|case| case.failed.len()),
            total(|case| case.report.count(Class::Build)),
            faults.len(),
            workspace.dir().display(),
        );
        Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// One pair of schemas: the new crate, and a program for the old one.
struct Case {
    name: String,
    /// The old schema and the new.
    entries: [Entry; 2],
    /// The names of its crate, and of those that it refers to.
    crates: Vec<String>,
    report: CrateReport,
    /// The paths of the old crate's API listing.
    listed: BTreeSet<String>,
    probes: Vec<Probe>,
    /// The compiler's message for each probe that fails.
    failed: HashMap<usize, String>,
    /// Every change is of a kind that must leave all programs compiling.
    is_compatible: bool,
}

impl Case {
    fn new(workspace: &Workspace, name: String, files: [PathBuf; 2]) -> Result<Self> {
        let entries =
            [Entry::read(&files[0])?, Entry::read(&files[1])?].map(|entry| Entry { name: name.clone(), ..entry });
        let crates = entries[0].crate_names();
        let (krate, jobs) = (&crates[0], entries.each_ref().map(|entry| entry.job(workspace, &crates)));
        let probes = probes::probes(&jobs[0].render()?.folders[krate])?;
        sweep::write(&jobs[1])?;
        let dependency = format!("sdk = {{ package = \"{krate}\", path = \"../{krate}\", features = [\"full\"] }}");
        let others = crates[1..].iter().map(|other| format!("{other} = {{ path = \"../{other}\" }}\n"));
        let dependencies = format!("{dependency}\n{}", String::from_iter(others));
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n{dependencies}");
        workspace.write(format!("{name}/program/Cargo.toml"), &manifest);

        let [old, new] = jobs.map(|job| Vec::from_iter(job.crates.iter().map(|krate| krate.source)));
        let path = |line: &str| line.replace(": ", " ").split([' ', '(']).next().unwrap_or_default().to_owned();
        let listed = diff::listing(&Plan::new(old[0], &old)?).lines().map(path).collect();
        Ok(Self {
            report: diff::between([old[0], new[0]], [&old, &new], None)?,
            listed,
            entries,
            crates,
            name,
            probes,
            failed: HashMap::new(),
            is_compatible: false,
        })
    }

    /// Its packages before and after, its own first.
    fn sources(&self, workspace: &Workspace) -> [Vec<Source<'_>>; 2] {
        let jobs = self.entries.each_ref().map(|entry| entry.job(workspace, &self.crates));
        jobs.map(|job| job.crates.iter().map(|krate| krate.source).collect())
    }

    /// The probe with index N is on line N + 2.
    fn program(&self) -> String {
        let runtime = self.entries[0].package.engine.name();
        let header = format!("#![allow(warnings)] use sdk::{runtime}::rt; fn any<T>() -> T {{ loop {{}} }}\n");
        let lines = self.probes.iter().enumerate().map(|(index, probe)| {
            format!("{}fn probe{index}{}\n", if self.failed.contains_key(&index) { "// " } else { "" }, probe.code)
        });
        [header].into_iter().chain(lines).collect()
    }

    fn faults(&self) -> Vec<String> {
        // The program names each type by its path in `types`.
        let changes = self.report.changes.iter().filter(|change| change.kind != Kind::Shadowed);
        let broken: BTreeSet<&str> = changes.flat_map(|change| &change.broken_paths).map(|path| &**path).collect();
        // An item covers its members. A function has none, though a Terraform crate may have a module of its name.
        let functions: BTreeSet<&str> =
            self.probes.iter().filter(|probe| probe.is_function).map(|probe| &*probe.path).collect();
        let is_covered = |item: &str| broken.contains(item) && !functions.contains(item);
        let is_reported =
            |path: &str| broken.contains(path) || path.rsplit_once("::").is_some_and(|(item, _)| is_covered(item));
        // A path breaks if any use of it does: a name that now stands for another kind of item can still be named.
        let failing: BTreeSet<&str> = self.failed.keys().map(|&index| &*self.probes[index].path).collect();
        let mut faults = Vec::new();
        for (index, Probe { path, follows_members, .. }) in self.probes.iter().enumerate() {
            let excused = *follows_members && broken.iter().any(|broken| broken.starts_with(&format!("{path}::")));
            match (self.failed.get(&index), is_reported(path)) {
                (Some(message), false) if !excused => faults.push(format!("{path} fails, unreported: {message}")),
                (None, true) if !failing.contains(&**path) => {
                    faults.push(format!("{path} is reported, but line {} compiles", index + 2))
                }
                (Some(message), _) if self.is_compatible => {
                    faults.push(format!("{path} fails after a compatible change: {message}"))
                }
                _ => {}
            }
        }
        // Neither the listing nor the report may know of more, or less, than the source has.
        let used: BTreeSet<&str> = self.probes.iter().map(|probe| &*probe.path).collect();
        let claimed = self.listed.iter().map(|path| &**path).chain(broken.iter().copied());
        faults.extend(
            claimed
                .filter(|path| !used.contains(path) && *path != "config")
                .map(|path| format!("{path} is not in the crate")),
        );
        let unlisted = used.iter().filter(|path| !self.listed.contains(**path) && !path.ends_with("::new"));
        faults.extend(unlisted.map(|path| format!("{path} is not in the listing")));
        faults.into_iter().map(|fault| format!("{}: {fault}", self.name)).collect()
    }
}

/// Compiles every program once, and says whether any more of them failed.
fn compile(workspace: &Workspace, cases: &mut [Case]) -> Result<bool> {
    cases.iter().for_each(|case| workspace.write(format!("{}/program/src/lib.rs", case.name), &case.program()));
    let output = workspace.cargo("check").args(["--workspace", "--keep-going", "--message-format=short"]).output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let mut found = false;
    for case in cases {
        let prefix = format!("agree/{}/program/src/lib.rs:", case.name);
        for (line, message) in messages.lines().filter_map(|line| line.strip_prefix(&prefix)?.split_once(':')) {
            let index = line.parse::<usize>()?.checked_sub(2).with_context(|| format!("{}: {message}", case.name))?;
            case.failed.entry(index).or_insert_with(|| format!("line {line}:{message}"));
            found = true;
        }
    }
    ensure!(found || output.status.success(), "a generated crate does not compile:\n{messages}");
    Ok(found)
}

#[test]
fn the_compiler_agrees_on_a_few_random_changes() {
    assert_eq!(Agree { seeds: 0..8, corpus: Vec::new(), pair: Vec::new() }.run().unwrap(), ExitCode::SUCCESS);
}
