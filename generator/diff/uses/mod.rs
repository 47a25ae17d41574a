//! Which changes touch a program: what it uses, held against the triggers of each finding.

mod compiled;
mod features;
mod options;
mod scanner;

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use self::compiled::Trouble;
pub use self::compiled::failures;
use super::compiler::{Answer, last};
use super::element::{Element, ElementKind};
use super::finding::{Finding, Trigger};
use super::inventory::EntryId;
use super::{Change, Class, Comparison, Failure, Kind, Location, Origin};
use crate::plan::Direction;
use crate::plan::api::Form;
use crate::usage::tokens::Token;
use crate::usage::{Spot, Usage};

/// One use of an item or a member.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Sighting<'u> {
    /// Of the old crate.
    item: EntryId,
    /// As the program spells it.
    member: Option<String>,
    /// The name that this member of the new crate had in the old, if that was another.
    former: Option<String>,
    spot: Spot<'u>,
    origin: Origin,
    /// It was seen against the new crate.
    is_new: bool,
    /// For a property path, why it no longer leads anywhere.
    breaks: Option<Break>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Break {
    /// This property is not found.
    Gone,
    /// It is, and the next step does not fit it.
    Reshaped,
}

impl<'u> Sighting<'u> {
    fn new(item: EntryId, member: Option<&str>, spot: Spot<'u>, origin: Origin) -> Self {
        Self { item, member: member.map(str::to_owned), former: None, spot, origin, is_new: false, breaks: None }
    }

    /// The member's name in the old crate.
    fn old_name(&self) -> Option<&str> {
        self.former.as_deref().or(self.member.as_deref())
    }
}

/// What a program does with one crate.
pub struct Uses<'u, 'p> {
    comparison: &'u Comparison<'p>,
    usage: &'u Usage,
    sightings: Vec<Sighting<'u>>,
    /// The indexes of the sightings of each item, and of those at each token.
    by_item: HashMap<EntryId, Vec<usize>>,
    by_spot: HashMap<Spot<'u>, Vec<usize>>,
    /// The elements of the items that were sighted, by name.
    elements: HashMap<EntryId, HashMap<String, Element<'p>>>,
    /// For each argument struct, the sightings of its `new` and of the helpers that build it.
    built: HashMap<EntryId, Vec<usize>>,
    /// For each item, the sightings of setters and getters through which a value of it passes whole.
    passed: HashMap<EntryId, Vec<usize>>,
    /// The items that hold each item, among all that the sighted ones lead to.
    holders: HashMap<EntryId, Vec<EntryId>>,
    /// The paths in options that neither crate has.
    unknown_paths: Vec<Failure>,
    /// What the compiler objects to, if it was asked.
    trouble: Option<Trouble<'u>>,
}

impl<'u, 'p> Uses<'u, 'p> {
    pub fn scanned(comparison: &'u Comparison<'p>, usage: &'u Usage) -> Self {
        Self::new(comparison, usage, scanner::sightings(&comparison.inventories[0], usage))
    }

    pub fn compiled(comparison: &'u Comparison<'p>, answer: &'u Answer) -> Self {
        let mut uses = Self::new(comparison, &answer.usage, compiled::sightings(comparison, answer));
        uses.trouble = Some(Trouble::new(&uses, answer));
        uses
    }

    fn new(comparison: &'u Comparison<'p>, usage: &'u Usage, mut sightings: Vec<Sighting<'u>>) -> Self {
        let (in_options, unknown_paths) = options::sightings(comparison, usage, &sightings);
        sightings.extend(in_options);
        let (by_item, by_spot, elements, built, passed, holders) = Default::default();
        let mut uses = Self {
            comparison,
            usage,
            sightings,
            by_item,
            by_spot,
            elements,
            built,
            passed,
            holders,
            unknown_paths,
            trouble: None,
        };
        let inventory = &comparison.inventories[0];
        for (index, sighting) in uses.sightings.iter().enumerate() {
            uses.by_item.entry(sighting.item).or_default().push(index);
            uses.by_spot.entry(sighting.spot).or_default().push(index);
            let named = || inventory.elements(sighting.item).into_iter().map(|it| (it.name.to_string(), it)).collect();
            uses.elements.entry(sighting.item).or_insert_with(named);
        }
        let (mut built, mut passed) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        for (index, sighting) in uses.sightings.iter().enumerate().filter(|(_, it)| it.origin != Origin::OptionPath) {
            if uses.is_new_args(sighting) {
                built.entry(sighting.item).or_default().push(index);
            }
            let Some(element) = uses.element(sighting) else { continue };
            let (list, items) = match element.kind {
                ElementKind::Builder | ElementKind::Appender => (&mut built, inventory.named_by(element)),
                ElementKind::Setter if !uses.is_built_in_place(sighting.spot) => {
                    (&mut passed, inventory.named_by(element))
                }
                ElementKind::Getter | ElementKind::Field if !uses.is_taken_apart(sighting.spot) => {
                    (&mut passed, inventory.named_by(element))
                }
                _ => continue,
            };
            items.into_iter().for_each(|item| list.entry(item).or_default().push(index));
        }
        // Arguments that are built nowhere in sight come from a library, and may have any property.
        for (index, sighting) in uses.sightings.iter().enumerate() {
            let constructor = uses.element(sighting).filter(|element| element.kind == ElementKind::Constructor);
            for args in constructor.into_iter().flat_map(|element| inventory.named_by(element)) {
                passed.entry(args).or_default().extend((!built.contains_key(&args)).then_some(index));
            }
        }
        let mut seen: HashSet<_> = uses.by_item.keys().copied().collect();
        let mut pending = Vec::from_iter(seen.iter().copied());
        while let Some(holder) = pending.pop() {
            for item in inventory.held_by(holder) {
                uses.holders.entry(item).or_default().push(holder);
                pending.extend(seen.insert(item).then_some(item));
            }
        }
        Self { built, passed, ..uses }
    }

    /// The errors that the new crate would give, and that checking against its probe does not.
    pub fn lacks(&self) -> impl Iterator<Item = &Failure> {
        self.trouble.iter().flat_map(|trouble| &trouble.lacks).map(|lack| &lack.failure).chain(&self.unknown_paths)
    }

    /// Adds the places that use what a finding is about to its change.
    pub fn add_to(&self, change: &mut Change, finding: &Finding<'_>) {
        let (mut uses, mut places, mut counts) = (BTreeSet::new(), BTreeSet::new(), false);
        for trigger in &finding.triggers {
            if let Some(places) = self.of_crate(finding, trigger) {
                uses.extend(places);
                counts = true;
            }
            for sighting in self.matching(finding, trigger) {
                let path = &self.comparison.inventories[0].entries[sighting.item].path;
                let path = sighting.old_name().map_or_else(|| path.clone(), |name| format!("{path}::{name}"));
                let place = sighting.spot.location(path, sighting.origin);
                if finding.class != Class::Build || self.is_broken(finding, trigger, sighting) {
                    uses.insert(place.clone());
                }
                places.insert(place);
            }
        }
        // One place may use several paths, as a macro's definition does.
        let mut uses = Vec::from_iter(uses);
        uses.dedup_by(|one, other| (&one.file, one.line, one.column) == (&other.file, other.line, other.column));
        if counts || !uses.is_empty() {
            change.uses.get_or_insert_default().extend(uses);
        }
        change.places.extend(places);
    }

    /// The sightings that set off a trigger.
    fn matching(&self, finding: &Finding<'_>, trigger: &Trigger) -> Vec<&Sighting<'u>> {
        let among = |lists: &HashMap<EntryId, Vec<usize>>, item| {
            Vec::from_iter(lists.get(&item).into_iter().flatten().map(|index| &self.sightings[*index]))
        };
        let mut found = match *trigger {
            Trigger::Names(item) | Trigger::Uses(item, ..) => among(&self.by_item, item),
            Trigger::Builds(item, _) | Trigger::Omits(item, _) => among(&self.built, item),
            Trigger::Passes(item) => self.around(item).into_iter().flat_map(|it| among(&self.passed, it)).collect(),
            Trigger::Holds(item) => self.around(item).into_iter().flat_map(|it| among(&self.by_item, it)).collect(),
            Trigger::Enables(_) | Trigger::Anything => Vec::new(),
        };
        found.retain(|it| match trigger {
            Trigger::Names(_) | Trigger::Holds(_) => it.member.is_none(),
            // What a name now stands for, or that it is gone, matters only to those who still write that name.
            Trigger::Uses(_, name, _)
                if matches!(finding.subject.kind, Kind::Rebound | Kind::Moved | Kind::Renamed) =>
            {
                it.member.as_ref() == Some(name)
            }
            Trigger::Uses(_, name, _) => it.old_name() == Some(name),
            Trigger::Builds(item, name) => {
                self.is_required(*item, name) && !self.calls(it, true).any(|call| self.sets(call, name))
            }
            Trigger::Omits(_, name) => {
                !self.calls(it, false).any(|call| self.sets(call, name) && self.gives_a_value(call))
            }
            _ => true,
        });
        found
    }

    /// The places of a trigger that is about the crate as a whole, if the program sets it off.
    fn of_crate(&self, finding: &Finding<'_>, trigger: &Trigger) -> Option<Vec<Location>> {
        let some = |places: Vec<Location>| (!places.is_empty()).then_some(places);
        match (trigger, &self.trouble) {
            (Trigger::Anything | Trigger::Enables(_), Some(trouble)) if finding.class == Class::Build => {
                let lacks = trouble.lacks.iter().filter(|lack| lack.is_due_to(finding.subject.kind, trigger));
                some(lacks.map(|lack| lack.failure.place.clone()).collect())
            }
            (Trigger::Anything, _) => Some(Vec::new()),
            (Trigger::Enables(feature), _) => {
                let entries = &self.comparison.inventories[0].entries;
                let is_gated = |it: &&Sighting<'_>| {
                    it.member.is_none() && entries[it.item].placement.feature.as_ref() == Some(feature)
                };
                let items = self.sightings.iter().filter(is_gated).map(|it| it.spot.location(String::new(), it.origin));
                // Where no manifest was seen, any feature may be in use.
                match self.usage.in_manifests(feature) {
                    Some(lines) => some(lines).or_else(|| some(items.collect())),
                    None => Some(items.collect()),
                }
            }
            _ => None,
        }
    }

    /// Whether a use of something that breaks some program may be broken in this one.
    fn is_broken(&self, finding: &Finding<'_>, trigger: &Trigger, sighting: &Sighting<'u>) -> bool {
        let kind = finding.subject.kind;
        match (&self.trouble, trigger) {
            _ if sighting.origin == Origin::OptionPath => match sighting.breaks {
                Some(Break::Gone) => matches!(kind, Kind::Removed | Kind::Renamed | Kind::Moved),
                Some(Break::Reshaped) => kind == Kind::Retyped,
                None => false,
            },
            (Some(trouble), _) => trouble.may_break(kind, trigger, sighting),
            // A setter that is now required still takes all but an `Option`.
            (None, Trigger::Uses(.., element)) if kind == Kind::Required && element.direction() == Direction::Input => {
                matches!(sighting.spot.step(2).word(), Some("Some" | "None"))
            }
            (None, _) => true,
        }
    }

    /// An item, and all that hold it at any depth.
    fn around(&self, item: EntryId) -> HashSet<EntryId> {
        let (mut found, mut pending) = (HashSet::from_iter([item]), vec![item]);
        while let Some(item) = pending.pop() {
            pending.extend(self.holders.get(&item).into_iter().flatten().filter(|holder| found.insert(**holder)));
        }
        found
    }

    fn element(&self, sighting: &Sighting<'_>) -> Option<&Element<'p>> {
        self.elements[&sighting.item].get(sighting.old_name()?)
    }

    /// Whether it is the `new` of an argument struct.
    fn is_new_args(&self, sighting: &Sighting<'_>) -> bool {
        let form = self.comparison.inventories[0].entries[sighting.item].form;
        matches!(form, Form::Args(_)) && sighting.member.as_deref() == Some("new")
    }

    fn at(&self, spot: Spot<'u>) -> impl Iterator<Item = &Sighting<'u>> {
        self.by_spot.get(&spot).into_iter().flatten().map(|index| &self.sightings[*index])
    }

    /// Whether the new crate's arguments cannot be finished without that setter.
    fn is_required(&self, item: EntryId, name: &str) -> bool {
        let elements = self.comparison.heirs.get(&item).map(|heir| self.comparison.inventories[1].elements(*heir));
        elements.iter().flatten().any(|element| element.name == name && element.must_be_set())
    }

    /// The setters that are called on the arguments which begin at a `new`, or in a helper's closure. If they go into
    /// a variable, what is called on that is included on request: it may be called only under some condition.
    fn calls(&self, start: &Sighting<'u>, through_variables: bool) -> impl Iterator<Item = Spot<'u>> {
        let is_helper = self.element(start).is_some_and(|element| element.kind.is_helper());
        let parameter =
            || start.spot.step(1).inside().find(|it| it.word().is_some_and(|it| it != "move" && it != "mut"));
        let root = if is_helper { parameter().and_then(|name| name.later_mentions().next()) } else { Some(start.spot) };
        let ends_statement = |root: &Spot<'u>| root.chain().last().unwrap_or(*root).end_of_call().is(';');
        let variable = root.filter(|root| through_variables && ends_statement(root)).and_then(Spot::binding);
        root.into_iter().chain(variable.into_iter().flat_map(Spot::later_mentions)).flat_map(Spot::chain)
    }

    /// Whether a call is of the setter `name` or of its helper.
    fn sets(&self, call: Spot<'u>, name: &str) -> bool {
        let names = self.at(call).filter_map(Sighting::old_name).chain(call.word());
        let mut spellings =
            names.flat_map(|it| [Some(it), it.strip_prefix("with_"), it.strip_prefix("add_")]).flatten();
        spellings.any(|spelling| bare(spelling) == bare(name))
    }

    /// Whether a setter's argument surely is no `None`, as far as its tokens tell.
    fn gives_a_value(&self, call: Spot<'u>) -> bool {
        let first = call.step(if call.step(2).is('&') || call.step(2).is('-') { 3 } else { 2 });
        let name = first.path().last().unwrap_or(first);
        let is_certain = |it: &Sighting<'_>| self.element(it).is_some_and(|it| !it.optional || it.kind.is_helper());
        match name.chain().last() {
            _ if self.at(call).any(|it| self.element(it).is_some_and(|it| it.kind.is_helper())) => true,
            _ if self.is_built_in_place(call) => true,
            Some(getter) => self.at(getter).any(is_certain),
            None => {
                let is_literal = first.opens() || first.token() == Some(&Token::Literal) || name.step(1).is('!');
                is_literal || matches!(name.word(), Some("true" | "false" | "Some")) || self.at(name).any(is_certain)
            }
        }
    }

    /// Whether a setter is given arguments that begin right there, or a list of such. All their setters are then seen.
    fn is_built_in_place(&self, call: Spot<'u>) -> bool {
        let begins =
            |part: Spot<'u>| part.path().last().is_some_and(|name| self.at(name).any(|it| self.is_new_args(it)));
        let first = call.step(2);
        let list = first.path().last().filter(|name| name.step(1).is('!')).map_or(first, |name| name.step(2));
        if list.opens() { list.parts().all(begins) } else { begins(first) }
    }

    /// Whether one property is taken from what a getter gives, so that no other is passed on.
    fn is_taken_apart(&self, getter: Spot<'u>) -> bool {
        getter.chain().next().is_some_and(|next| self.by_spot.contains_key(&next))
    }
}

/// A Rust name without the `r#` or the trailing `_` that a keyword gets.
fn bare(name: &str) -> &str {
    last(name).trim_end_matches('_')
}
