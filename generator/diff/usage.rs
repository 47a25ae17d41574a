//! Which changes touch a user's source. Without types, that is a guess, and a doubtful change counts as touching.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::Location;
use super::element::{Element, ElementKind};
use super::finding::Trigger;
use super::inventory::{EntryId, Inventory};
use crate::plan::api::{Call, Form};
use crate::usage::Style;
pub use crate::usage::Usage;

/// What a user's source does with the items of the old crate.
pub(super) struct Reach<'r> {
    inventory: &'r Inventory<'r>,
    usage: &'r Usage,
    /// The items that the source names, and where.
    named: HashMap<EntryId, Vec<&'r Location>>,
    /// Those, and the items that it gets to through elements that it names.
    reached: HashMap<EntryId, Vec<&'r Location>>,
    /// Those, and whatever they hold. A value passed along whole carries all of that.
    held: HashMap<EntryId, Vec<&'r Location>>,
    /// The names of the reached items' elements, for which the source has an explanation.
    explained: HashSet<String>,
}

impl<'r> Reach<'r> {
    pub fn new(inventory: &'r Inventory<'r>, usage: &'r Usage) -> Self {
        let named = named(inventory, usage);
        let reached = spread(inventory, named.clone(), |element, holder| {
            let lines: Vec<_> = usage.mentions(&element.name, style(element.kind)).collect();
            match element.kind {
                ElementKind::Parameter | ElementKind::Result => Some(holder.to_vec()),
                _ if lines.is_empty() => None,
                ElementKind::Constructor => Some(holder.to_vec()),
                _ => Some(lines),
            }
        });
        let held = spread(inventory, reached.clone(), |_, holder| Some(holder.to_vec()));
        let explained =
            reached.keys().flat_map(|&id| inventory.elements(id)).map(|element| element.name.into_owned()).collect();
        Self { inventory, usage, named, reached, held, explained }
    }

    /// The lines that a change touches, if it touches the source at all.
    pub fn uses(&self, triggers: &[Trigger]) -> Option<Vec<Location>> {
        // The lines that name the element itself say more than those that name what holds it.
        let (vague, exact): (Vec<_>, Vec<_>) =
            triggers.iter().partition(|trigger| matches!(trigger, Trigger::Holds(_)));
        let lines = |triggers: Vec<&Trigger>| {
            let found: Vec<_> = triggers.into_iter().filter_map(|trigger| self.lines(trigger)).collect();
            (!found.is_empty()).then(|| BTreeSet::from_iter(found.into_iter().flatten()).into_iter().collect())
        };
        lines(exact).or_else(|| lines(vague))
    }

    fn lines(&self, trigger: &Trigger) -> Option<Vec<Location>> {
        let owned = |lines: &Vec<&Location>| lines.iter().copied().cloned().collect();
        let some = |lines: Vec<Location>| (!lines.is_empty()).then_some(lines);
        match trigger {
            Trigger::Names(id) => self.named.get(id).map(owned),
            Trigger::Builds(id, _) => self.reached.get(id).map(owned),
            Trigger::Holds(id) => self.reached.get(id).or_else(|| self.held.get(id)).map(owned),
            // The name is explained by an item that the source does reach. Any other may be used through a library.
            Trigger::Uses(id, name, _) if !self.reached.contains_key(id) && self.explained.contains(name) => None,
            Trigger::Uses(id, name, kind) => {
                // A variant or a constructor cannot be used without naming its type.
                let is_possible = self.reached.contains_key(id) || style(*kind) != Style::Unknown;
                some(self.usage.mentions(name, style(*kind)).filter(|_| is_possible).cloned().collect())
            }
            Trigger::Enables(feature) => {
                let in_module =
                    |id: &&EntryId| self.inventory.entries[**id].placement.feature.as_ref() == Some(feature);
                let items = self.named.keys().filter(in_module).flat_map(|id| owned(&self.named[id]));
                match self.usage.feature(feature) {
                    Some(lines) => some(lines).or_else(|| some(items.collect())),
                    None => Some(items.collect()),
                }
            }
            Trigger::Anything => Some(Vec::new()),
        }
    }
}

fn style(kind: ElementKind) -> Style {
    match kind {
        ElementKind::Setter | ElementKind::Builder | ElementKind::Appender => Style::Setting,
        ElementKind::Getter | ElementKind::Field => Style::Reading,
        ElementKind::Constructor | ElementKind::Variant | ElementKind::Parameter | ElementKind::Result => {
            Style::Unknown
        }
    }
}

/// Of items that share a name, those that the source's paths lead to. If they lead to none, the name may have come
/// through a library that was not read, and all count.
fn named<'r>(inventory: &Inventory<'_>, usage: &'r Usage) -> HashMap<EntryId, Vec<&'r Location>> {
    let is_named = |name: &str| usage.mentions(name, Style::Unknown).next().is_some();
    let mut namesakes: HashMap<&str, Vec<EntryId>> = HashMap::new();
    for (id, item) in inventory.entries.iter().enumerate().filter(|(_, item)| is_named(item.name())) {
        namesakes.entry(item.name()).or_default().push(id);
    }
    let paths = inventory.plan.paths_named_by(usage);
    let has_path = |id: &EntryId| paths.contains(&inventory.entries[*id].path.replace("r#", ""));
    let is_method = |id: &EntryId| matches!(inventory.entries[*id].form, Form::Function(_, Call::Method));
    let mut named = HashMap::new();
    for (name, mut items) in namesakes {
        if items.iter().any(has_path) {
            items.retain(|id| has_path(id) || is_method(id));
        }
        named.extend(items.into_iter().map(|id| (id, usage.mentions(name, Style::Unknown).collect())));
    }
    named
}

/// Adds to `found` what its items lead to, through the elements for which `follow` gives lines.
fn spread<'r>(
    inventory: &Inventory<'_>,
    mut found: HashMap<EntryId, Vec<&'r Location>>,
    follow: impl Fn(&Element<'_>, &[&'r Location]) -> Option<Vec<&'r Location>>,
) -> HashMap<EntryId, Vec<&'r Location>> {
    let mut pending: VecDeque<_> = found.keys().copied().collect::<BTreeSet<_>>().into_iter().collect();
    while let Some(id) = pending.pop_front() {
        let holder = found[&id].clone();
        let projection =
            matches!(inventory.entries[id].form, Form::Output(_)).then(|| (inventory.companions(id), holder.clone()));
        let elements = inventory.elements(id);
        let leads = elements
            .iter()
            .map(|element| (inventory.named_by(element), element))
            .filter(|(items, _)| !items.is_empty());
        let leads = leads.filter_map(|(items, element)| Some((items, follow(element, &holder)?)));
        for (items, lines) in leads.chain(projection) {
            for item in items {
                let known = found.entry(item).or_insert_with(|| {
                    pending.push_back(item);
                    Vec::new()
                });
                known.extend(&lines);
                known.sort_unstable();
                known.dedup();
            }
        }
    }
    found
}
