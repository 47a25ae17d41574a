//! Uses as far as names tell. Without types that is a guess, and a doubtful one counts.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::Sighting;
use crate::diff::Origin;
use crate::diff::element::ElementKind;
use crate::diff::inventory::{EntryId, Inventory};
use crate::plan::api::{Call, Form};
use crate::usage::{Spot, Style, Usage};

const CONSTRUCTORS: [&str; 5] = ["new", "new_with", "aliased", "get", "get_with"];

/// The items that the source names, and the members that it may use of those and of what they lead to.
pub fn sightings<'u>(inventory: &Inventory<'_>, usage: &'u Usage) -> Vec<Sighting<'u>> {
    let named = named(inventory, usage);
    let mut sightings = Vec::new();
    let mut add = |item, member: Option<&str>, spot| sightings.push(Sighting::new(item, member, spot, Origin::Scanner));
    for (item, spot) in named.iter().flat_map(|(item, spots)| spots.iter().map(|spot| (*item, *spot))) {
        add(item, None, spot);
        // Every type has a `new`, so that one counts only after its type.
        let next = spot.path().nth(1).filter(|next| next.word().is_some_and(|it| CONSTRUCTORS.contains(&it)));
        next.into_iter().for_each(|next| add(item, next.word(), next));
    }

    let (mut pending, mut reached) = (Vec::from_iter(named.keys().copied()), HashSet::from_iter(named.keys().copied()));
    while let Some(item) = pending.pop() {
        let is_output = matches!(inventory.entries[item].form, Form::Output(_));
        let mut leads = if is_output { inventory.companions(item) } else { Vec::new() };
        for element in inventory.elements(item) {
            let spots: Vec<_> = match element.kind {
                ElementKind::Constructor | ElementKind::Parameter | ElementKind::Result => Vec::new(),
                ElementKind::Variant => usage.mentions(&element.name, Style::Unknown).collect(),
                ElementKind::Getter | ElementKind::Field => usage.mentions(&element.name, Style::Reading).collect(),
                _ => usage.mentions(&element.name, Style::Setting).collect(),
            };
            if !spots.is_empty() || !element.kind.is_named() || element.kind == ElementKind::Constructor {
                leads.extend(inventory.named_by(&element));
            }
            spots.into_iter().for_each(|spot| add(item, Some(&element.name), spot));
        }
        pending.extend(leads.into_iter().filter(|item| reached.insert(*item)));
    }
    sightings
}

/// Of items that share a name, those that the source's paths lead to. If they lead to none, nor into another SDK,
/// the name may have come through a library that was not read, and all count.
fn named<'u>(inventory: &Inventory<'_>, usage: &'u Usage) -> BTreeMap<EntryId, Vec<Spot<'u>>> {
    let is_named = |name: &str| usage.mentions(name, Style::Unknown).next().is_some();
    let mut namesakes: HashMap<&str, Vec<EntryId>> = HashMap::default();
    for (id, item) in inventory.entries.iter().enumerate().filter(|(_, item)| is_named(item.name())) {
        namesakes.entry(item.name()).or_default().push(id);
    }
    let paths = inventory.plan.paths_named_by(usage);
    let has_path = |id: &EntryId| paths.contains(&inventory.entries[*id].path.replace("r#", ""));
    let is_method = |id: &EntryId| matches!(inventory.entries[*id].form, Form::Function(_, Call::Method));
    let mut named = BTreeMap::new();
    for (name, mut items) in namesakes {
        if items.iter().any(has_path) || usage.is_from_an_sdk(name) {
            items.retain(|id| has_path(id) || is_method(id));
        }
        let spots: Vec<_> = usage.mentions(name, Style::Unknown).collect();
        let aliases = spots.iter().filter_map(|spot| alias(*spot)).flat_map(|it| usage.mentions(it, Style::Unknown));
        let spots = [spots.clone(), aliases.filter(|it| it.step(-1).word() != Some("as")).collect()].concat();
        named.extend(items.into_iter().map(|id| (id, spots.clone())));
    }
    named
}

/// The name that `as` or `type` gives to the item that is named here.
fn alias(spot: Spot<'_>) -> Option<&str> {
    let imported = (spot.step(1).word() == Some("as")).then(|| spot.step(2));
    let defined = || spot.statement().take(2).find(|it| it.word() == Some("type")).map(|keyword| keyword.step(1));
    imported.or_else(|| defined().filter(|_| spot.step(1).is(';')))?.word()
}
