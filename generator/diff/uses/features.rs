//! The errors that a probe cannot give, since it has every item and every feature that a program asks for.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::compiled::name_of;
use crate::diff::compiler::Answer;
use crate::diff::finding::Trigger;
use crate::diff::{Comparison, Failure, Kind, Location, Origin};

/// Something that a program asks of the new crate and does not get.
pub struct Lack {
    pub failure: Failure,
    cause: Cause,
}

enum Cause {
    /// A manifest has the crate's old name.
    Name,
    /// A manifest has a feature that is gone.
    Feature(String),
    /// An item needs the first feature, and only the others are on.
    Gate(String, BTreeSet<String>),
    /// An item is no longer selected.
    Item(usize),
}

impl Lack {
    /// Whether a finding of that kind and with that trigger accounts for it.
    pub fn is_due_to(&self, kind: Kind, trigger: &Trigger) -> bool {
        match (&self.cause, kind, trigger) {
            (Cause::Name, Kind::Moved, Trigger::Anything) | (Cause::Gate(..), Kind::Feature, Trigger::Anything) => true,
            (Cause::Feature(name), Kind::Removed, Trigger::Enables(feature)) => name == feature,
            (Cause::Gate(name, _), Kind::Required, Trigger::Enables(feature)) => name == feature,
            (Cause::Gate(_, on), Kind::Feature, Trigger::Enables(feature)) => on.contains(feature),
            (Cause::Item(item), _, Trigger::Names(named)) => item == named,
            _ => false,
        }
    }
}

pub fn lacks(comparison: &Comparison<'_>, answer: &Answer) -> Vec<Lack> {
    let [before, after] = &comparison.inventories;
    let (plan, name) = (after.plan, &after.plan.crate_name);
    let wants = &answer.wants[name];
    // Two schema files do not say that a crate is generated from use. It shows if the crate on disk gates nothing.
    let is_ungated = wants.on_disk.as_ref().is_some_and(|features| features.iter().all(|name| name == "full"));
    let is_gated = !(is_ungated && before.plan.gates().next().is_some());
    let mut lacks = Vec::new();
    let mut add = |places: Vec<Location>, message: String, cause: &dyn Fn() -> Cause| {
        let failure = |place| Failure { place, message: message.clone(), is_explained: false };
        let places = if places.is_empty() { vec![Location::default()] } else { places };
        lacks.extend(places.into_iter().map(|place| Lack { failure: failure(place), cause: cause() }));
    };
    let in_manifests = |word| answer.usage.in_manifests(word).unwrap_or_default();
    if wants.has_old_name {
        add(in_manifests(&before.plan.crate_name), format!("the crate is now called `{name}`"), &|| Cause::Name);
    }
    // With `--only`, two schema files have just some of the features that the user's crate has.
    let is_unselected =
        |name| !before.plan.features.contains_key(name) && wants.on_disk.as_ref().is_none_or(|all| all.contains(name));
    for feature in wants.features.iter().filter(|it| !plan.features.contains_key(*it) && !is_unselected(*it)) {
        add(in_manifests(feature), format!("`{name}` has no feature `{feature}`"), &|| Cause::Feature(feature.clone()));
    }
    let ([olds, news], mut closures) = ([before.by_path(), after.by_path()], HashMap::default());
    for it in answer.uses[1].iter().filter(|it| it.used.krate == *name && it.used.member.is_none()) {
        let path = it.used.paths[0].as_str();
        let place =
            || Vec::from_iter(name_of(it, &answer.usage).map(|spot| spot.location(path.to_owned(), Origin::Compiler)));
        let listed = it.features.union(&wants.passed_on).map(String::as_str);
        let on = closures.entry(&it.features).or_insert_with(|| plan.enabled_by(listed));
        match (olds.get(path), news.get(path).map(|item| plan.gate(&after.entries[*item].placement))) {
            (Some(item), None) => add(place(), format!("`only` no longer selects `{path}`"), &|| Cause::Item(*item)),
            (_, Some(Some(gate))) if is_gated && !on.contains(gate) && !on.contains("full") => {
                let cause = || Cause::Gate(gate.to_owned(), BTreeSet::clone(&it.features));
                add(place(), format!("`{path}` needs the feature `{gate}` of `{name}`"), &cause);
            }
            _ => {}
        }
    }
    lacks
}
