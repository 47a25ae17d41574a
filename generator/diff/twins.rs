//! Types of a custom resource that were one type under two names, and no longer are.

use foldhash::HashMap;

use super::finding::{Finding, Findings, Trigger};
use super::inventory::{EntryId, Inventory};
use super::{Class, Kind, Phrase};
use crate::plan::Plan;

/// Reports each type that has parted from its twin, unless it is within another that has.
pub fn compare<'p>([old, new]: [&Inventory<'p>; 2], pairs: &[[EntryId; 2]], findings: &mut Findings<'p>) {
    let defined = |plan: &Plan<'_>| -> HashMap<_, _> {
        plan.twins().paths.iter().map(|(twin, defined)| (twin.in_crate(), defined.in_crate())).collect()
    };
    let before = defined(old.plan);
    if before.is_empty() {
        return;
    }
    let (after, items) = (defined(new.plan), old.by_path());
    let heirs: HashMap<_, _> = pairs.iter().map(|&[old, heir]| (old, &new.entries[heir].path)).collect();
    let identity = |item| heirs.get(&item).map(|path| after.get(*path).unwrap_or(path));
    let parted = old.entries.iter().enumerate().filter_map(|(item, entry)| {
        let twin = *items.get(before.get(&entry.path)?.as_str())?;
        (identity(item)? != identity(twin)?).then_some((item, twin))
    });
    let parted: Vec<_> = parted.collect();
    let inner: foldhash::HashSet<_> = parted.iter().flat_map(|(item, _)| old.held_by(*item)).collect();
    for &(item, twin) in parted.iter().filter(|(item, _)| !inner.contains(item)) {
        let summary = Phrase::new("is no longer the same type as {}", [&old.entries[twin].path]);
        let triggers = [Trigger::Names(twin), Trigger::Passes(item), Trigger::Passes(twin)];
        findings.add(Finding::about(old, item, Class::Build, Kind::Retyped, summary).when(triggers));
    }
}
