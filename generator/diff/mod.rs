//! What a new schema does to a crate: two plans in, a report out.

mod advice;
mod element;
mod features;
mod finding;
pub mod format;
mod holders;
mod inventory;
mod items;
mod listing;
mod meaning;
mod namesake;
mod package;
mod pair;
mod repair;
mod report;
mod types;
mod usage;

use self::finding::{Findings, Part};
use self::holders::Holders;
use self::inventory::{Inventory, Owner};
pub use self::listing::listing;
pub use self::repair::*;
pub use self::report::{Audience, Change, Class, CrateReport, Failure, Finder, Kind, Location, Origin, Phrase, Report};
use self::usage::Reach;
pub use self::usage::Usage;
use crate::Result;
use crate::model::{Engine, ResourceKind};
use crate::plan::{Plan, Source};

const TERRAFORM_NOTE: &str = "Terraform schemas do not show defaults or forced replacement, so changes to those \
                              are not reported: read the provider's changelog and the next plan.";

/// The report on some crates. Each pair is a package before and after, or `None` where it has no crate; `all` has the
/// packages on either side that they may refer to.
pub fn report(pairs: &[[Option<Source<'_>>; 2]], all: [&[Source<'_>]; 2], usage: Option<&Usage>) -> Result<Report> {
    let compare = |pair: &[_; 2]| match *pair {
        [Some(old), Some(new)] => between([old, new], all, usage),
        [Some(old), None] => Ok(removed(&Plan::new(old, all[0])?, usage)),
        [None, new] => Ok(added(&Plan::new(new.expect("a pair has an old or a new package"), all[1])?)),
    };
    Ok(Report {
        crates: pairs.iter().map(compare).collect::<Result<_>>()?,
        scanned: usage.is_some(),
        ..Report::default()
    })
}

/// Plans the old package and the new one, each with the packages that it may refer to, and compares them. With a
/// `usage`, each change also says whether it touches that source.
///
/// A pattern has to match in only one of the two, since what it names may be what was added or removed.
pub fn between(sources: [Source<'_>; 2], with: [&[Source<'_>]; 2], usage: Option<&Usage>) -> Result<CrateReport> {
    let matches = sources.map(|source| source.matches());
    let only = [0, 1].map(|age| {
        let elsewhere =
            |pattern| sources[1 - age].only.iter().zip(&matches[1 - age]).any(|found| found == (pattern, &true));
        let patterns = sources[age].only.iter().zip(&matches[age]);
        // With no pattern at all, everything would be selected. The provider always is.
        let kept = |(pattern, &matches)| {
            if matches || !elsewhere(pattern) { String::clone(pattern) } else { "Provider".into() }
        };
        patterns.map(kept).collect::<Vec<_>>()
    });
    let plan = |age: usize| Plan::new(Source { only: &only[age], ..sources[age] }, with[age]);
    let (old, new) = rayon::join(|| plan(0), || plan(1));
    let (old, new) = (old?, new?);
    let report = compare(&old, &new, usage);
    rayon::join(|| drop(old), || drop(new));
    Ok(report)
}

/// The changes from one crate to another.
fn compare(old: &Plan<'_>, new: &Plan<'_>, usage: Option<&Usage>) -> CrateReport {
    let (before, after) = rayon::join(|| Inventory::new(old), || Inventory::new(new));
    let mut findings = Findings::default();
    let pairs = items::compare([&before, &after], &mut findings);
    meaning::compare([&before, &after], &pairs, &mut findings);
    package::compare(old, new, &mut findings);
    features::compare(old, new, &mut findings);
    if let Some(provider) = old.resources.iter().find(|resource| resource.model.kind == ResourceKind::Provider) {
        findings.fold_config_into(Owner::Resource(provider.token));
    }

    let (reach, mut holders) = (usage.map(|usage| Reach::new(&before, usage)), Holders::new(&before));
    let changes = findings.0.into_values().map(|finding| {
        let (used_as, reached_by) = holders.of(finding.subject.owner);
        Change {
            broken_paths: finding::broken_paths(&before, &finding),
            uses: reach.as_ref().and_then(|reach| reach.uses(&finding.triggers)),
            class: finding.class,
            kind: finding.subject.kind,
            path: finding.path,
            likewise: finding.likewise,
            token: finding.subject.owner.token().map(str::to_owned),
            wire: if let Some(Part::Wire(wire)) = finding.subject.part { Some(wire) } else { None },
            summary: finding.summary,
            edit: finding.edit,
            is_guess: finding.is_guess,
            repairs: finding.repairs,
            places: Vec::new(),
            breaks: finding.breaks,
            used_as,
            reached_by,
        }
    });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by(|one, other| (one.class, &one.path).cmp(&(other.class, &other.path)));
    CrateReport { old_version: old.package.version.clone(), changes, ..unchanged(new) }
}

/// The report on a crate that was not there before.
pub(crate) fn added(new: &Plan<'_>) -> CrateReport {
    CrateReport { changes: vec![whole_crate(Class::Added, Kind::Added, "is a new crate", None)], ..unchanged(new) }
}

/// The report on a crate that is no longer generated.
pub(crate) fn removed(old: &Plan<'_>, usage: Option<&Usage>) -> CrateReport {
    let uses = usage.map(|usage| usage.lines_naming(&old.library())).filter(|lines| !lines.is_empty());
    CrateReport { changes: vec![whole_crate(Class::Build, Kind::Removed, "is removed", uses)], ..unchanged(old) }
}

fn unchanged(plan: &Plan<'_>) -> CrateReport {
    let notes = if plan.package.engine == Engine::Terraform { vec![TERRAFORM_NOTE] } else { Vec::new() };
    let version = &plan.package.version;
    let name = plan.crate_name.clone();
    CrateReport { name, old_version: version.clone(), new_version: version.clone(), notes, ..CrateReport::default() }
}

fn whole_crate(class: Class, kind: Kind, summary: &'static str, uses: Option<Vec<Location>>) -> Change {
    Change {
        class,
        kind,
        path: String::new(),
        likewise: None,
        token: None,
        wire: None,
        summary: summary.into(),
        edit: None,
        is_guess: false,
        repairs: Vec::new(),
        places: Vec::new(),
        breaks: Audience::default(),
        used_as: Audience::default(),
        broken_paths: Vec::new(),
        reached_by: Vec::new(),
        uses,
    }
}
