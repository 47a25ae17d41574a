//! What a new schema does to a crate: two plans in, a report out.

mod accept;
mod advice;
mod compiler;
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
mod twins;
mod types;
mod uses;

use foldhash::HashMap;
use rayon::prelude::*;

pub use self::accept::Acceptance;
pub(crate) use self::compiler::project;
use self::finding::{Finding, Findings, Part};
use self::holders::Holders;
use self::inventory::{EntryId, Inventory, Owner};
pub use self::listing::listing;
use self::pair::Pair;
pub use self::repair::{Repair, Role, Shape};
pub use self::report::{Audience, Change, Class, CrateReport, Failure, Finder, Kind, Location, Origin, Phrase, Report};
use self::uses::Uses;
use crate::Result;
use crate::model::{Engine, ResourceKind, SchemaKind};
use crate::plan::{Plan, Source};
use crate::usage::Style;
pub use crate::usage::Usage;

const TERRAFORM_NOTE: &str = "Terraform schemas do not show defaults or forced replacement, so changes to those \
                              are not reported: read the provider's changelog and the next plan.";
const MODULE_NOTE: &str =
    "A module's variables and outputs do not show what it deploys: read its changelog and the next plan.";

/// The report on some crates. Each pair is a package before and after, or `None` where it has no crate; `all` has the
/// packages on either side that they may refer to.
///
/// With a `usage`, each change also says whether it touches that source. Where the source is in a Cargo project that
/// depends on the crate, this runs `cargo check`.
pub fn report(pairs: &[[Option<Source<'_>>; 2]], all: [&[Source<'_>]; 2], usage: Option<&Usage>) -> Result<Report> {
    let only: Vec<_> = pairs.iter().map(patterns).collect();
    let planned: Vec<_> = pairs.par_iter().zip(&only).map(|(pair, only)| plans(pair, only, all)).collect();
    let planned = planned.into_iter().collect::<Result<Vec<_>>>()?;
    let compared: Vec<_> =
        planned.par_iter().map(|[old, new]| Some(Comparison::new(old.as_ref()?, new.as_ref()?))).collect();

    let changed = Vec::from_iter(compared.iter().flatten());
    let mut answer = compiler::Answer::default();
    if let Some(usage) = usage.filter(|_| !changed.is_empty()) {
        let [old, new] = [0, 1].map(|age| {
            let own = pairs.iter().filter_map(|pair| pair[age]);
            let by_crate = all[age].iter().copied().chain(own).map(|source| (source.crate_name(), source));
            Vec::from_iter(std::collections::BTreeMap::from_iter(by_crate).into_values())
        });
        answer = compiler::ask(usage, &changed, [&old, &new])?;
    }
    let loose =
        (!answer.wants.is_empty() && !answer.loose.is_empty()).then(|| Usage::scan(&answer.loose)).transpose()?;

    let (mut report, mut lacks) = (Report { scanned: usage.is_some(), ..Report::default() }, Vec::new());
    for (plans, comparison) in planned.iter().zip(&compared) {
        report.crates.push(match (comparison, plans) {
            (Some(comparison), _) if answer.wants.contains_key(comparison.names()[1]) => {
                let mut uses = vec![Uses::compiled(comparison, &answer)];
                uses.extend(loose.as_ref().map(|loose| Uses::scanned(comparison, loose)));
                lacks.extend(uses[0].lacks().cloned());
                let mut krate = comparison.report(&uses);
                krate.notes.extend(loose.as_ref().map(|_| LOOSE_NOTE));
                CrateReport { found_by: Some(Finder::Compiler), ..krate }
            }
            (Some(comparison), _) => comparison.scanned(usage),
            (None, [Some(old), _]) => removed(old, usage),
            (None, [_, new]) => added(new.as_ref().expect("a pair has an old or a new package")),
        });
    }
    let broken = report.open().filter(|change| change.class == Class::Build);
    report.errors = uses::failures(&answer, lacks, broken.flat_map(|change| change.uses.iter().flatten()));
    // Freeing the plans of a whole cloud takes a while.
    drop(compared);
    planned.into_par_iter().flatten().for_each(drop);
    Ok(report)
}

const LOOSE_NOTE: &str = "A folder of `--used-by` has no Cargo package that depends on the crate, so there the scanner \
                          found the uses.";

/// Like [`report`] for one package, but with the scanner alone: it runs no program and writes no file.
pub fn between(sources: [Source<'_>; 2], with: [&[Source<'_>]; 2], usage: Option<&Usage>) -> Result<CrateReport> {
    let pair = sources.map(Some);
    let only = patterns(&pair);
    let [old, new] = plans(&pair, &only, with)?.map(|plan| plan.expect("each source has a plan"));
    let report = Comparison::new(&old, &new).scanned(usage);
    rayon::join(|| drop(old), || drop(new));
    Ok(report)
}

/// What to select of the old package and the new one. A pattern has to match in only one of the two, since what it
/// names may be what was added or removed.
fn patterns(pair: &[Option<Source<'_>>; 2]) -> [Vec<String>; 2] {
    let matches = pair.map(|source| Vec::from_iter(source.iter().flat_map(|it| it.only.iter().zip(it.matches()))));
    [0, 1].map(|age| {
        // With no pattern at all, everything would be selected. The provider always is.
        let kept = |&(pattern, is_found): &(&String, bool)| {
            if is_found || !matches[1 - age].contains(&(pattern, true)) { pattern.clone() } else { "Provider".into() }
        };
        matches[age].iter().map(kept).collect()
    })
}

/// Plans the old package and the new one, each with the packages that it may refer to.
fn plans<'a>(
    pair: &[Option<Source<'a>>; 2],
    only: &'a [Vec<String>; 2],
    with: [&[Source<'a>]; 2],
) -> Result<[Option<Plan<'a>>; 2]> {
    let plan = |age: usize| pair[age].map(|it| Plan::new(Source { only: &only[age], ..it }, with[age])).transpose();
    let (old, new) = rayon::join(|| plan(0), || plan(1));
    Ok([old?, new?])
}

/// The changes from one crate to another, before it is known whom they touch.
struct Comparison<'p> {
    inventories: [Inventory<'p>; 2],
    /// The new item that takes the place of each old one.
    heirs: HashMap<EntryId, EntryId>,
    findings: Vec<Finding<'p>>,
}

impl<'p> Comparison<'p> {
    fn new(old: &'p Plan<'p>, new: &'p Plan<'p>) -> Self {
        let (before, after) = rayon::join(|| Inventory::new(old), || Inventory::new(new));
        let mut findings = Findings::default();
        let pairs = items::compare([&before, &after], &mut findings);
        repair::leave_to_the_user(new.package.engine, &mut findings);
        meaning::compare([&before, &after], &pairs, &mut findings);
        twins::compare([&before, &after], &pairs, &mut findings);
        package::compare(old, new, &mut findings);
        features::compare(old, new, &mut findings);
        if let Some(provider) = old.resources.iter().find(|resource| resource.model.kind == ResourceKind::Provider) {
            findings.fold_config_into(Owner::Resource(provider.token));
        }
        let heirs = pairs.into_iter().map(|[old, new]| (old, new)).collect();
        Self { inventories: [before, after], heirs, findings: findings.0.into_values().collect() }
    }

    /// The crate's name, before and after.
    fn names(&self) -> [&'p str; 2] {
        self.inventories.each_ref().map(|inventory| inventory.plan.crate_name.as_str())
    }

    /// The old name of each of the new item's members that had another.
    fn former_names(&self, ids: [EntryId; 2]) -> HashMap<String, String> {
        let [olds, news] = [0, 1].map(|age| self.inventories[age].elements(ids[age]));
        let renames = Pair { inventories: self.inventories.each_ref(), ids }.renames();
        let names = olds.iter().filter_map(|old| {
            let wire = old.wire.as_deref()?;
            Some(((old.kind, renames.get(wire).copied().unwrap_or(wire)), &old.name))
        });
        let names: HashMap<_, _> = names.collect();
        let formers = news.iter().filter_map(|new| Some((&new.name, *names.get(&(new.kind, new.wire.as_deref()?))?)));
        formers.filter(|(new, old)| new != old).map(|(new, old)| (new.to_string(), old.to_string())).collect()
    }

    fn scanned(&self, usage: Option<&Usage>) -> CrateReport {
        let uses = Vec::from_iter(usage.map(|usage| Uses::scanned(self, usage)));
        CrateReport { found_by: usage.map(|_| Finder::Scanner), ..self.report(&uses) }
    }

    fn report(&self, uses: &[Uses<'_, 'p>]) -> CrateReport {
        let [before, after] = &self.inventories;
        let mut holders = Holders::new(before);
        let changes = self.findings.iter().map(|finding| {
            let (used_as, reached_by) = holders.of(finding.subject.owner);
            let mut change = Change {
                path: finding.path.clone(),
                likewise: finding.likewise.clone(),
                token: finding.subject.owner.token().map(str::to_owned),
                wire: if let Some(Part::Wire(wire)) = &finding.subject.part { Some(wire.clone()) } else { None },
                edit: finding.edit.clone(),
                is_guess: finding.is_guess,
                repairs: finding.repairs.clone(),
                breaks: finding.breaks,
                broken_paths: finding::broken_paths(before, finding),
                used_as,
                reached_by,
                ..change(finding.class, finding.subject.kind, finding.summary.clone())
            };
            uses.iter().for_each(|uses| uses.add_to(&mut change, finding));
            let version = after.plan.package.version.as_ref();
            Change { key: (change.class == Class::Deployment).then(|| accept::key(&change, version)), ..change }
        });
        let mut changes: Vec<_> = changes.collect();
        changes.sort_by(|one, other| (one.class, &one.path).cmp(&(other.class, &other.path)));
        CrateReport { old_version: before.plan.package.version.clone(), changes, ..unchanged(after.plan) }
    }
}

/// The report on a crate that was not there before.
fn added(new: &Plan<'_>) -> CrateReport {
    CrateReport { changes: vec![change(Class::Added, Kind::Added, "is a new crate".into())], ..unchanged(new) }
}

/// The report on a crate that is no longer generated.
fn removed(old: &Plan<'_>, usage: Option<&Usage>) -> CrateReport {
    let spots = usage.into_iter().flat_map(|usage| usage.mentions(&old.library(), Style::Unknown));
    let uses = Vec::from_iter(spots.map(|spot| spot.location(String::new(), Origin::Scanner)));
    let change =
        Change { uses: (!uses.is_empty()).then_some(uses), ..change(Class::Build, Kind::Removed, "is removed".into()) };
    CrateReport { changes: vec![change], found_by: usage.map(|_| Finder::Scanner), ..unchanged(old) }
}

fn unchanged(plan: &Plan<'_>) -> CrateReport {
    let notes = match (plan.package.kind, plan.package.engine) {
        (SchemaKind::Module, _) => vec![MODULE_NOTE],
        (_, Engine::Terraform) => vec![TERRAFORM_NOTE],
        _ => Vec::new(),
    };
    let version = &plan.package.version;
    let name = plan.crate_name.clone();
    CrateReport { name, old_version: version.clone(), new_version: version.clone(), notes, ..CrateReport::default() }
}

/// A change to the crate itself, which touches nobody.
fn change(class: Class, kind: Kind, summary: Phrase) -> Change {
    Change {
        class,
        kind,
        path: String::new(),
        likewise: None,
        token: None,
        wire: None,
        summary,
        edit: None,
        is_guess: false,
        repairs: Vec::new(),
        breaks: Audience::default(),
        used_as: Audience::default(),
        broken_paths: Vec::new(),
        reached_by: Vec::new(),
        uses: None,
        key: None,
        accepted: None,
        places: Vec::new(),
    }
}
