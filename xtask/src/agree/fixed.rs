//! Holds `fix` against the compiler: it mends each use whose changes are all certain, and breaks none.

use std::collections::{BTreeSet, HashMap};
use std::{fs, mem};

use anyhow::{Context, Result};
use cratewright::diff::{self, Change, Class, Report, Role, Shape};
use cratewright::fix;
use cratewright::internal::model::ResourceKind;
use cratewright::internal::plan::Plan;
use cratewright::usage::Usage;
use testkit::Workspace;

use super::{Case, compile};

/// Fixes the program of each case that has anything to fix. Afterwards, `failed` is what still fails.
pub fn faults(workspace: &Workspace, cases: &mut [Case]) -> Result<Vec<String>> {
    let mut before = Vec::new();
    for case in cases.iter_mut() {
        let failed = mem::take(&mut case.failed);
        if case.report.changes.iter().all(|change| change.repairs.is_empty()) {
            before.push(None);
            case.failed = failed;
        } else {
            before.push(Some((failed, mend(workspace, case)?)));
        }
    }
    while compile(workspace, cases)? {}
    let checked = cases.iter().zip(before).filter_map(|(case, before)| Some((case, before?)));
    let faults = checked.flat_map(|(case, (failed, report))| {
        check(case, &failed, &report).into_iter().map(|fault| format!("{}: {fault}", case.name))
    });
    Ok(faults.collect())
}

/// Has `fix` edit the probes, and gives the report from before it did.
fn mend(workspace: &Workspace, case: &mut Case) -> Result<Report> {
    let dir = workspace.dir().join(&case.name).join("program");
    testkit::write(&dir.join("src/lib.rs"), &case.program());
    let [old, new] = case.sources(workspace);
    let first = std::cell::OnceCell::new();
    let compare = |usage: &Usage| {
        diff::report(&[[Some(old[0]), Some(new[0])]], [&old, &new], Some(usage))
            .inspect(|report| _ = first.set(report.clone()))
    };
    fix::mend(std::slice::from_ref(&dir), &[Plan::new(new[0], &new)?], compare)?.1.keep();
    let text = fs::read_to_string(dir.join("src/lib.rs"))?;
    for (index, (probe, line)) in case.probes.iter_mut().zip(text.lines().skip(1)).enumerate() {
        probe.code = line.strip_prefix(&format!("fn probe{index}")).context("`fix` moved a line")?.to_owned();
    }
    first.into_inner().context("`fix` made no report")
}

fn check(case: &Case, failed: &HashMap<usize, String>, report: &Report) -> Vec<String> {
    let breaks = || report.crates[0].changes.iter().filter(|change| change.class == Class::Build);
    let places = breaks().flat_map(|change| change.places.iter().filter(|place| !is_mended(change, &place.path)));
    let excused: BTreeSet<_> = places.map(|place| place.line).collect();
    let mut faults = Vec::new();
    for (index, message) in &case.failed {
        let path = &case.probes[*index].path;
        let is_uncertain = breaks().any(|change| change.broken_paths.contains(path) && !is_mended(change, path));
        if !failed.contains_key(index) {
            faults.push(format!("{path} fails only after `fix`: {message}"));
        } else if !is_uncertain && !excused.contains(&(index + 2)) && !case.probes[*index].follows_members {
            faults.push(format!("{path} has only certain changes, and fails after `fix`: {message}"));
        }
    }
    // What has a state gets another token only through an alias.
    let [old, new] = case.entries.each_ref().map(|entry| &entry.package.resources);
    for change in breaks().filter(|change| change.wire.is_none() && !change.is_guess && !change.repairs.is_empty()) {
        let Some((token, resource)) = change.token.as_ref().and_then(|token| old.get_key_value(token)) else {
            continue;
        };
        let is_stateless = matches!(resource.kind, ResourceKind::DataSource | ResourceKind::Ephemeral);
        if !is_stateless && !new.contains_key(token) && !new.values().any(|heir| heir.aliases.contains(token)) {
            faults.push(format!("{} is edited, and has no alias", change.path));
        }
    }
    faults
}

/// Whether a probe's use of `path` has to be mended. A probe spells out its types and gets its arguments from elsewhere,
/// so it can neither become a list nor show that a successor is unset. Without an edit of its own, it follows its type.
fn is_mended(change: &Change, path: &str) -> bool {
    !change.is_guess
        && match change.repairs.iter().find(|repair| repair.path == path) {
            Some(repair) => {
                repair.shape == Shape::Same && !(repair.was_there && matches!(repair.role, Role::Setter | Role::Helper))
            }
            None => change.repairs.iter().any(|repair| repair.role == Role::Item),
        }
}
