//! `cargo xtask upgrades`: the examples of an old release are a user's programs. The report has to list each place that
//! stops compiling with the new release, and `fix` has to mend those whose changes are certain.

mod places;
mod project;
mod runs;

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use cratewright::diff::{self, Change, Class, Location, Report};
use cratewright::internal::plan::{Plan, Source};
use cratewright::internal::program::Translator;
use cratewright::internal::prose::Description;
use cratewright::usage::Usage;
use cratewright::{Package, fix, read};

use self::project::{Programs, Project};
use crate::schemas;
use crate::sweep::{descriptions, percent};

/// The pairs, the quick ones first. Small real upgrades have no certain change, so two are invented.
const PAIRS: &[[&str; 2]] = &[
    ["tests/fix/yard/old.json", "tests/fix/yard/new.json"],
    ["tests/fix/mill/old.json", "tests/fix/mill/new.json"],
    ["pulumi/cloudflare-4.16.0", "pulumi/cloudflare-5.49.1"],
    ["pulumi/random-4.16.7", "pulumi/random-4.21.1"],
    ["pulumi/tls-4.11.4", "pulumi/tls-5.5.1"],
    ["pulumi/github-6.14.1", "pulumi/github-6.15.0"],
    ["terraform/google-5.21.0", "terraform/google-7.33.0"],
    ["gcp/gcp-7.21.0", "gcp/gcp-10.2.0"],
];

/// A sample takes the first three pairs, and one in this many of a real release's examples.
const SAMPLE_STEP: usize = 8;

#[derive(clap::Args)]
pub struct Upgrades {
    /// Only the pairs whose name contains this.
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// Only some examples of the smallest pairs, or of the pairs that are named.
    #[arg(long)]
    sample: bool,
}

impl Upgrades {
    pub fn run(self) -> Result<ExitCode> {
        let pairs = if self.sample && self.filter.is_empty() { &PAIRS[..3] } else { PAIRS };
        let pairs = Vec::from_iter(pairs.iter().filter(|[old, _]| old.contains(&self.filter)));
        ensure!(!pairs.is_empty(), "no pair matches {:?}", self.filter);
        let mut faults = 0;
        for pair in pairs {
            let found = check(pair, if self.sample && !pair[0].ends_with(".json") { SAMPLE_STEP } else { 1 })?;
            found.iter().for_each(|fault| println!("  fault: {fault}"));
            faults += found.len();
        }
        println!("{faults} faults.");
        Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Checks one pair, prints its figures, and gives its faults.
fn check(pair: &[&str; 2], step: usize) -> Result<Vec<String>> {
    let path = |name: &str| if name.ends_with(".json") { testkit::root().join(name) } else { schemas::release(name) };
    let [old, new] = pair.map(|name| read::file(&path(name)));
    let (old, new) = (old?, new?.package);
    // The corpus has only the new release's pages. Their examples count where they are right for the old one.
    let described = match pair[1].strip_prefix("terraform/") {
        Some(release) => old.clone().with_pages(&schemas::pages(release)?)?.package,
        None => old.package.clone(),
    };
    let (old, mut programs) = (old.package, examples(&described)?);
    programs.retain(|number, _| number % step == 0);
    let sources = [&old, &new].map(|package| Some(Source::from(package)));
    let compare = |usage: &Usage| diff::report(&[sources], [&[], &[]], Some(usage));

    let project = Project::new(&old);
    project.write(&programs, &old)?;
    let report = compare(&Usage::scan(&[project.dir()])?)?;
    project.write(&programs, &new)?;
    let errors = project.errors(&programs)?;
    let mut faults = places::faults(&report, &errors, &programs);
    let listed = |class| uses(&report).filter(|(change, _)| change.class == class).count();
    let figures = format!(
        "{} to {}: {} programs, {} of which stop compiling with {} errors; {} uses are listed as breaks, {} as deployment changes",
        pair[0],
        pair[1],
        programs.len(),
        errors.len(),
        errors.values().map(Vec::len).sum::<usize>(),
        listed(Class::Build),
        listed(Class::Deployment),
    );
    println!("{figures}");

    programs.retain(|number, _| errors.contains_key(number));
    if programs.is_empty() {
        return Ok(faults);
    }
    project.write(&programs, &old)?;
    let (after, edited) = fix::mend(&[project.dir()], &[Plan::new(&new, &[])?], compare)?;
    edited.keep();
    let mut fixed = project.read(&programs)?;
    project.write(&fixed, &new)?;
    let left = project.errors(&fixed)?;
    let breaks = uses(&report).filter(|(change, _)| change.class == Class::Build);
    let uncertain = breaks.filter(|(change, place)| !is_certain(change, place, &report));
    let uncertain = BTreeSet::from_iter(uncertain.filter_map(|(_, place)| project::number(&place.file)));
    for (number, errors) in left.iter().filter(|(number, _)| !uncertain.contains(number)) {
        faults.push(format!("example {number} had only certain changes, and still fails: {}", errors[0].message));
    }
    fixed.retain(|number, _| !left.contains_key(number));
    println!(
        "  {} have only certain changes; {} edits repair {} whole ({:.1}% of the broken)",
        programs.keys().filter(|number| !uncertain.contains(number)).count(),
        after.edits.len(),
        fixed.len(),
        percent(fixed.len(), programs.len()),
    );

    programs.retain(|number, _| fixed.contains_key(number));
    if !programs.is_empty() {
        let runs = [project.run(&programs, &old)?, project.run(&fixed, &new)?];
        faults.extend(runs::compare(&runs, &report, &new));
    }
    Ok(faults)
}

/// The examples that the crate's docs have, by number: the translated ones, and a minimal one for an item without any.
fn examples(package: &Package) -> Result<Programs> {
    let plan = Plan::new(package, &[])?;
    let translator = Translator::new(&plan, []);
    let mut examples = BTreeSet::new();
    for (token, text) in descriptions(package) {
        let description = Description::for_engine(package.engine, text);
        let translated = description.examples().iter().filter_map(|source| translator.translate(&source.text).ok());
        let mut own: Vec<_> = translated.collect();
        own.extend(own.is_empty().then(|| translator.minimal(token)).flatten());
        examples.extend(own.into_iter().filter(|example| example.packages.is_empty()).map(|example| example.code));
    }
    Ok(BTreeMap::from_iter(examples.iter().map(|code| project::as_module(code)).enumerate()))
}

/// Each place that the report lists, with its change.
fn uses(report: &Report) -> impl Iterator<Item = (&Change, &Location)> {
    let changes = report.crates.iter().flat_map(|krate| &krate.changes);
    changes.flat_map(|change| change.uses.iter().flatten().map(move |place| (change, place)))
}

/// Whether the report has an edit for a place. Arguments that lack a renamed property need none of their own.
fn is_certain(change: &Change, place: &Location, report: &Report) -> bool {
    let is_repaired =
        |change: &Change, place: &Location| !change.is_guess && change.repairs.iter().any(|it| it.path == place.path);
    let in_program =
        |(other, at): (&Change, &Location)| other == change && at.file == place.file && is_repaired(other, at);
    is_repaired(change, place)
        || (!change.repairs.is_empty() && place.path.ends_with("::new") && uses(report).any(in_program))
}
