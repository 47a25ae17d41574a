//! Uses as the compiler names them, and which of them its errors may be due to.

use foldhash::{HashMap, HashSet};

use super::features::{self, Lack};
use super::{Sighting, Uses, scanner};
use crate::diff::compiler::{Answer, Said, Use, last};
use crate::diff::finding::Trigger;
use crate::diff::inventory::{EntryId, Inventory};
use crate::diff::{Class, Comparison, Failure, Kind, Location, Origin};
use crate::usage::{Spot, Style, Usage};

/// What the compiler saw of one crate, on either side, in the terms of the old one.
pub fn sightings<'u>(comparison: &Comparison<'_>, answer: &'u Answer) -> Vec<Sighting<'u>> {
    let [old, new] = [0, 1].map(|age| seen(&comparison.inventories[age], &answer.uses[age], &answer.usage));
    let mut forebears: HashMap<EntryId, Vec<EntryId>> = HashMap::default();
    comparison.heirs.iter().for_each(|(old, new)| forebears.entry(*new).or_default().push(*old));
    let mut formers = HashMap::default();
    let mut sightings = old;
    for sighting in new {
        for &item in forebears.get(&sighting.item).into_iter().flatten() {
            let formers = formers.entry(item).or_insert_with(|| comparison.former_names([item, sighting.item]));
            let former = sighting.member.as_ref().and_then(|name| formers.get(name)).cloned();
            sightings.push(Sighting { item, former, is_new: true, ..sighting.clone() });
        }
    }
    // A program that is half mended compiles against neither, and either's errors hide uses from the other.
    if !answer.errors[0].is_empty() {
        let known: HashSet<_> = sightings.iter().map(|sighting| sighting.spot).collect();
        sightings.extend(at_errors(&comparison.inventories[0], answer).filter(|it| !known.contains(&it.spot)));
    }
    sightings
}

/// The uses of one side's crate, with that crate's own items.
fn seen<'u>(inventory: &Inventory<'_>, uses: &[Use], usage: &'u Usage) -> Vec<Sighting<'u>> {
    let items = inventory.by_path();
    let uses = uses.iter().filter(|it| it.used.krate == inventory.plan.crate_name);
    let groups = uses.filter_map(|it| {
        let (spot, origin) = (name_of(it, usage)?, if it.span.in_macro { Origin::Macro } else { Origin::Compiler });
        let items = it.used.paths.iter().filter_map(|path| items.get(path.as_str()));
        Some(Vec::from_iter(items.map(|item| Sighting::new(*item, it.used.member.as_deref(), spot, origin))))
    });
    let mut groups = Vec::from_iter(HashSet::from_iter(groups));
    // Equal types of a custom resource are one to the compiler. Those are meant that the program names or leads to.
    if groups.iter().any(|twins| twins.len() > 1) {
        let leads = |sighting: &Sighting<'_>| {
            let used =
                inventory.elements(sighting.item).into_iter().find(|it| Some(&*it.name) == sighting.member.as_deref());
            let items = used.map(|element| inventory.named_by(&element)).unwrap_or_default();
            Vec::from_iter(items.into_iter().flat_map(|item| inventory.companions(item).into_iter().chain([item])))
        };
        let reached: HashSet<_> = groups.iter().flatten().flat_map(leads).collect();
        let is_named = |item: EntryId| usage.mentions(inventory.entries[item].name(), Style::Unknown).next().is_some();
        let is_meant = |it: &Sighting<'_>| reached.contains(&it.item) || is_named(it.item);
        groups.iter_mut().filter(|twins| twins.iter().any(is_meant)).for_each(|twins| twins.retain(is_meant));
    }
    groups.concat()
}

/// The token of the name that is used. The compiler may mark a whole path, or the receiver with its field.
pub fn name_of<'u>(it: &Use, usage: &'u Usage) -> Option<Spot<'u>> {
    let name = last(it.used.member.as_ref().unwrap_or(&it.used.paths[0]));
    let spots = usage.spots(&it.span.file, &it.span.bytes);
    let word = || spots.iter().rfind(|spot| spot.word().is_some()).or(spots.first());
    spots.iter().rfind(|spot| spot.word() == Some(name)).or_else(word).copied()
}

/// The scanner's sightings at which the compiler finds no such name in the new crate.
fn at_errors<'u>(inventory: &Inventory<'_>, answer: &'u Answer) -> impl Iterator<Item = Sighting<'u>> {
    let mut errors = HashMap::default();
    for error in answer.errors[1].iter().filter(|error| !answer.errors[0].contains(error)) {
        // An error at a module's name is about what the path goes on to.
        for path in spots(error, &answer.usage).take(1).map(|spot| Vec::from_iter(spot.path())) {
            let group =
                path.last().map(|name| name.step(2)).filter(|it| it.opens() && error.message.contains("import"));
            errors.extend(path.into_iter().chain(group.into_iter().flat_map(Spot::inside)).map(|spot| (spot, error)));
        }
    }
    let is_meant = move |it: &Sighting<'u>| {
        let Some(error) = errors.get(&it.spot) else { return false };
        let mut words = error.message.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_unknown =
            ["no ", "unresolved", "cannot find", "failed to resolve"].iter().any(|it| error.message.contains(it));
        is_unknown && (it.member.is_none() || words.any(|word| word == inventory.entries[it.item].name()))
    };
    let sightings = scanner::sightings(inventory, &answer.usage).into_iter().filter(is_meant);
    sightings.map(|sighting| Sighting { origin: Origin::Compiler, ..sighting })
}

/// Where an error begins, and where the macros that led to it are called.
fn spots<'u>(error: &Said, usage: &'u Usage) -> impl Iterator<Item = Spot<'u>> {
    error.spans.iter().filter_map(|span| usage.spots(&span.file, &span.bytes).first().copied())
}

/// The errors against the new crates. `listed` has the places of the changes that break the build.
pub fn failures<'l>(answer: &Answer, lacks: Vec<Failure>, listed: impl Iterator<Item = &'l Location>) -> Vec<Failure> {
    let listed: HashSet<_> = listed.map(|place| (&place.file, place.bytes.start)).collect();
    let failure = |error: &Said| {
        let spot = spots(error, &answer.usage).next();
        let statement = spots(error, &answer.usage).flat_map(Spot::statement);
        Failure {
            place: spot.map(|spot| spot.location(String::new(), Origin::Compiler)).unwrap_or_default(),
            message: match error.label.as_ref().filter(|label| label.starts_with("expected")) {
                Some(label) => format!("{}: {label}", error.message),
                None => error.message.clone(),
            },
            is_explained: !answer.errors[0].contains(error)
                && statement.map(Spot::start).any(|it| listed.contains(&it)),
        }
    };
    let explain =
        |it: Failure| Failure { is_explained: listed.contains(&(&it.place.file, it.place.bytes.start)), ..it };
    let mut failures = Vec::from_iter(answer.errors[1].iter().map(failure).chain(lacks.into_iter().map(explain)));
    failures.sort_by(|one, other| (&one.place, &one.message).cmp(&(&other.place, &other.message)));
    failures.dedup();
    failures
}

/// Where a program does not compile against the new crate.
///
/// An error seldom names its cause: a getter that is now optional fails wherever its value goes. So a use is taken
/// for broken unless the compiler got to it and found nothing wrong near it.
pub struct Trouble<'u> {
    /// The uses that the compiler got to in the new crate.
    confirmed: HashSet<(Spot<'u>, EntryId, Option<String>)>,
    /// For each function, its errors and the uses that they hid.
    spots: HashMap<Spot<'u>, Vec<Spot<'u>>>,
    /// The functions that have an error with no use of a changed item near it.
    puzzling: HashSet<Spot<'u>>,
    /// An error is due to the upgrade.
    fails: bool,
    pub lacks: Vec<Lack>,
}

impl<'u> Trouble<'u> {
    pub fn new(uses: &Uses<'u, '_>, answer: &'u Answer) -> Self {
        let confirmed = uses.sightings.iter().filter(|it| it.is_new).map(|it| (it.spot, it.item, it.member.clone()));
        let errors = Vec::from_iter(answer.errors[1].iter().filter(|error| !answer.errors[0].contains(error)));
        let (confirmed, lacks) = (confirmed.collect(), features::lacks(uses.comparison, answer));
        let mut trouble = Self {
            confirmed,
            spots: HashMap::default(),
            puzzling: HashSet::default(),
            fails: !errors.is_empty(),
            lacks,
        };

        let mut suspects: HashMap<_, Vec<_>> = HashMap::default();
        for finding in uses.comparison.findings.iter().filter(|finding| trouble.fails && finding.class == Class::Build)
        {
            let sightings = finding.triggers.iter().flat_map(|trigger| uses.matching(finding, trigger));
            for sighting in sightings.filter(|sighting| sighting.origin != Origin::OptionPath) {
                suspects.entry(sighting.spot.function()).or_default().push(sighting.spot);
                if !trouble.is_confirmed(sighting) {
                    trouble.spots.entry(sighting.spot.function()).or_default().push(sighting.spot);
                }
            }
        }
        for error in errors.into_iter().flat_map(|error| spots(error, &answer.usage)) {
            let function = error.function();
            trouble.spots.entry(function).or_default().push(error);
            if !suspects.get(&function).into_iter().flatten().any(|suspect| is_near(*suspect, error)) {
                trouble.puzzling.insert(function);
            }
        }
        trouble
    }

    fn is_confirmed(&self, sighting: &Sighting<'u>) -> bool {
        self.confirmed.contains(&(sighting.spot, sighting.item, sighting.member.clone()))
    }

    pub fn may_break(&self, kind: Kind, trigger: &Trigger, sighting: &Sighting<'u>) -> bool {
        let function = sighting.spot.function();
        let mut spots = self.spots.get(&function).into_iter().flatten();
        match (kind, trigger) {
            _ if !self.fails => false,
            _ if !self.is_confirmed(sighting) => true,
            // The error is where the arguments are handed over, and there another may hide it.
            (_, Trigger::Builds(..)) => spots.next().is_some(),
            // The name is there, so that is not what is wrong.
            (Kind::Removed | Kind::Moved | Kind::Renamed | Kind::Shadowed, _) => false,
            _ => self.puzzling.contains(&function) || spots.any(|spot| is_near(sighting.spot, *spot)),
        }
    }
}

/// Whether a use is in the statement of an error, or gives its value to a variable that is.
fn is_near(used: Spot<'_>, error: Spot<'_>) -> bool {
    let is_read = |variable: Spot<'_>| error.statement().any(|spot| spot.token() == variable.token());
    used.shares_statement(error) || used.binding().is_some_and(is_read)
}
