//! Compares the elements of an old item with those of the new item that takes its place.

use foldhash::{HashMap, HashSet};

use super::advice::Advice;
use super::element::{Element, ElementKind, spell_both};
use super::finding::{Finding, Part, Subject, Trigger};
use super::inventory::{EntryId, Inventory};
use super::{Class, Kind, Phrase, Shape, namesake, repair, types};
use crate::plan::Plan;
use crate::plan::api::{ByName, Form};

/// An old item and the new one that takes its place.
pub struct Pair<'c, 'p> {
    pub inventories: [&'c Inventory<'p>; 2],
    pub ids: [EntryId; 2],
}

/// What comparing the elements of a pair finds.
#[derive(Default)]
pub struct Outcome<'p> {
    pub findings: Vec<Finding<'p>>,
    pub substitutions: Vec<Substitution<'p>>,
}

/// An element whose type differs only in naming another generated item, which may be the old one under a new name.
pub struct Substitution<'p> {
    pub items: [EntryId; 2],
    /// The finding to report if the new item is not the old one renamed.
    pub retyped: Finding<'p>,
    /// The element's own rename, if it has one.
    pub rename: Option<Subject<'p>>,
}

impl<'p> Pair<'_, 'p> {
    pub fn plans(&self) -> [&'p Plan<'p>; 2] {
        self.inventories.map(|inventory| inventory.plan)
    }

    pub fn compare_elements(&self) -> Outcome<'p> {
        let [mut olds, mut news] = [0, 1].map(|age| self.inventories[age].elements(self.ids[age]));
        if olds.len() == news.len() {
            // With as many parameters as before, a call still compiles, and each argument goes by its position.
            for (position, element) in olds.iter_mut().enumerate().chain(news.iter_mut().enumerate()) {
                if element.kind == ElementKind::Parameter {
                    element.name = position.to_string().into();
                }
            }
        }
        let mut outcome = Outcome::default();
        let unmoved = |(old, new): (&Element<'_>, &Element<'_>)| {
            (old.kind, &old.name, &old.wire) == (new.kind, &new.name, &new.wire)
        };
        if olds.len() == news.len() && olds.iter().zip(&news).all(unmoved) {
            olds.iter().zip(&news).for_each(|(old, new)| self.signatures(old, new, None, &mut outcome));
        } else {
            self.match_elements(&olds, &news, &mut outcome);
        }
        self.repair([&olds, &news], &mut outcome.findings);
        outcome
    }

    /// Pairs the elements by Rust name, or else by wire name, and reports those that are left over.
    fn match_elements(&self, olds: &[Element<'p>], news: &[Element<'p>], outcome: &mut Outcome<'p>) {
        let by_name: HashMap<_, _> = news.iter().enumerate().map(|(at, new)| ((new.kind, &*new.name), at)).collect();
        // Reversed, so that of several with one wire name the first is kept.
        let wires = news.iter().enumerate().rev().filter_map(|(at, new)| Some(((new.kind, new.wire.as_deref()?), at)));
        let wires: HashMap<_, _> = wires.collect();
        let by_wire = |kind, wire| wires.get(&(kind, wire)).copied();
        let (renames, successors) = (self.renames(), self.successors());
        let mut taken = vec![false; news.len()];
        for old in olds {
            let renamed = old.wire.as_deref().and_then(|wire| renames.get(wire)).copied();
            let wire = renamed.or(old.wire.as_deref());
            let heir = || wire.and_then(|wire| by_wire(old.kind, wire));
            if let Some(&at) = by_name.get(&(old.kind, &*old.name)) {
                let (new, heir) = (&news[at], if news[at].wire == old.wire { None } else { heir() });
                self.signatures(old, new, None, outcome);
                outcome.findings.extend(self.rebound(old, new, heir.map(|at| &news[at])));
                taken[at] = true;
                // The old property under its new name is not an addition, unless it is required: no program sets it yet.
                heir.filter(|&at| !news[at].must_be_set()).into_iter().for_each(|at| taken[at] = true);
            } else if let Some(at) = heir() {
                let is_sure = old.wire.as_deref().is_some_and(|wire| successors.contains_key(wire));
                let finding = self.renamed(old, &news[at], renamed, is_sure);
                self.signatures(old, &news[at], Some(&finding.subject), outcome);
                outcome.findings.push(finding);
                taken[at] = true;
            } else if let Some(wire) =
                renamed.filter(|&wire| old.kind.is_helper() && by_wire(ElementKind::Setter, wire).is_some())
            {
                // Its setter's rename, which comes first, has the words.
                outcome.findings.push(self.broken(old, Kind::Renamed, Phrase::new("is renamed to {}", [wire])));
            } else if old.kind.is_helper() && wire.is_some_and(|wire| by_wire(ElementKind::Setter, wire).is_some()) {
                outcome.findings.push(self.broken(old, Kind::Retyped, "can no longer be built in this way".into()));
            } else {
                let mut finding = self.broken(old, Kind::Removed, "is removed".into()).when(self.builds(old));
                finding.explains[0] = self.inventories[0].named_by(old);
                finding.edit = old.deprecation.map(|message| self.advice(message).edit());
                outcome.findings.push(finding);
            }
        }
        let added = news.iter().zip(taken).filter(|(new, taken)| !taken && !new.kind.is_helper());
        outcome.findings.extend(added.map(|(new, _)| self.added(new)));
    }

    /// Reads a deprecation message that is about the item or one of its elements.
    pub fn advice(&self, message: &str) -> Advice {
        Advice::new(message, self.inventories[1], Some(self.ids[1]))
    }

    /// The properties that seem to have been renamed: each new wire name, by the old one.
    pub fn renames(&self) -> HashMap<&'p str, &'p str> {
        let plans = self.plans();
        let [Some(old), Some(new)] = [0, 1].map(|age| self.inventories[age].object(self.ids[age])) else {
            return HashMap::default();
        };
        let (mut renames, successors) = (namesake::renames(plans, &plans[0][old], &plans[1][new]), self.successors());
        // A guess gives way to what is sure. A successor that was there before is no rename, but advice.
        let heirs: HashSet<_> = successors.values().collect();
        renames.retain(|gone, fresh| !successors.contains_key(gone) && !heirs.contains(fresh));
        renames.extend(successors.iter().filter(|(_, heir)| plans[0][old].field(heir).is_none()));
        renames
    }

    /// A finding about an element. Those about the setter, field and getter of one property get the same subject.
    fn finding(&self, element: &Element<'p>, class: Class, kind: Kind, summary: Phrase) -> Finding<'p> {
        let item = &self.inventories[0].entries[self.ids[0]];
        let part = match (&element.wire, element.kind) {
            (Some(wire), _) => Some(Part::Wire(wire.to_string())),
            // What is built into an enum changes only with the type of its values.
            (None, _) if matches!(item.form, Form::Enum(_)) => None,
            // `get` and `get_with` come and go together.
            (None, ElementKind::Constructor) => Some(Part::Other(element.name.trim_end_matches("_with").to_owned())),
            (None, ElementKind::Parameter | ElementKind::Result) => Some(Part::Other(format!("{:?}", element.kind))),
            (None, _) => Some(Part::Other(element.name.to_string())),
        };
        Finding::new(Subject { owner: item.owner, part, kind }, class, item.path_of(element), summary)
    }

    /// A finding that says that the uses of an old element no longer compile.
    fn broken(&self, old: &Element<'p>, kind: Kind, summary: Phrase) -> Finding<'p> {
        let finding = self.finding(old, Class::Build, kind, summary).when([Trigger::element(self.ids[0], old)]);
        Finding { breaks: old.kind.users(), ..finding }
    }

    /// The trigger for a required setter: a change to one breaks every program that finishes the arguments.
    fn builds(&self, element: &Element<'_>) -> Option<Trigger> {
        element.must_be_set().then(|| Trigger::Builds(self.ids[0], element.name.to_string()))
    }

    fn renamed(&self, old: &Element<'p>, new: &Element<'p>, new_wire: Option<&str>, is_sure: bool) -> Finding<'p> {
        let (kind, summary) = match new_wire {
            Some(wire) if is_sure => (Kind::Renamed, Phrase::new("is renamed to {} ({})", [&new.name, wire])),
            Some(wire) => (Kind::Renamed, Phrase::new("seems to be renamed to {} ({})", [&new.name, wire])),
            None => (Kind::Moved, Phrase::new("is now called {}", [&new.name])),
        };
        let mut finding = self.broken(old, kind, summary).when(self.builds(old)).when(self.builds(new));
        finding.explains = [self.inventories[0].named_by(old), self.inventories[1].named_by(new)];
        finding.is_guess = new_wire.is_some() && !is_sure;
        finding.edit(match old.deprecation.filter(|_| is_sure) {
            Some(_) => Phrase::new("Use {} instead", [&new.name]),
            None => Phrase::new("Replace {} with {}", [&old.name, &new.name]),
        })
    }

    /// A finding if a Rust name is still there, but stands for another wire name. `heir` stands for the old one now.
    fn rebound(&self, old: &Element<'p>, new: &Element<'p>, heir: Option<&Element<'p>>) -> Option<Finding<'p>> {
        let (was, is) = (old.wire.as_deref()?, new.wire.as_deref()?);
        if was == is {
            return None;
        }
        let summary = match old.kind {
            ElementKind::Parameter => Phrase::new("now takes {} where it took {}", [is, was]),
            _ => Phrase::new("now stands for {}, not {}", [is, was]),
        };
        let finding = self.finding(old, Class::Deployment, Kind::Rebound, summary);
        let edit = heir.filter(|heir| heir.kind.is_named() && heir.wire == old.wire);
        let edit = edit.map(|heir| Phrase::new("For {}, use {}", [was, &heir.name]));
        Some(Finding { edit, ..finding.when([Trigger::element(self.ids[0], old)]) })
    }

    fn added(&self, new: &Element<'p>) -> Finding<'p> {
        let plan = self.inventories[1].plan;
        let ty = new.spell(plan, &ByName);
        let mut finding = match new.kind {
            ElementKind::Parameter => self.broken(new, Kind::Added, Phrase::new("has a new parameter {}", [&ty])),
            _ if new.must_be_set() => {
                let summary = Phrase::new("is new and required: {}", [&ty]);
                let finding = self.finding(new, Class::Build, Kind::Added, summary).when(self.builds(new));
                Finding { breaks: new.kind.users(), ..finding.edit(Phrase::new("Set it with {}", [&new.name])) }
            }
            _ if new.ty.is_none() || new.kind == ElementKind::Constructor => {
                self.finding(new, Class::Added, Kind::Added, "is new".into())
            }
            ElementKind::Setter => {
                self.finding(new, Class::Added, Kind::Added, Phrase::new("is a new input: {}", [&ty]))
            }
            ElementKind::Getter if self.is_resource_output_only(new) => {
                self.finding(new, Class::Added, Kind::Added, Phrase::new("is a new output: {}", [&ty]))
            }
            _ => self.finding(new, Class::Added, Kind::Added, Phrase::new("is new: {}", [&ty])),
        };
        finding.explains[1] = self.inventories[1].named_by(new);
        finding
    }

    fn is_resource_output_only(&self, element: &Element<'_>) -> bool {
        let Form::Resource(resource) = self.inventories[1].entries[self.ids[1]].form else { return false };
        let input = element.wire.as_ref().and_then(|wire| self.inventories[1].plan[resource.inputs].field(wire));
        input.is_none_or(|input| !input.property.is_written())
    }

    /// Compares what two elements take or give.
    fn signatures(
        &self,
        old: &Element<'p>,
        new: &Element<'p>,
        rename: Option<&Subject<'p>>,
        outcome: &mut Outcome<'p>,
    ) {
        let (plans, direction) = (self.plans(), old.kind.direction());
        let mut substituted = Vec::new();
        let mut leaf = |old: &_, new: &_| {
            types::same_leaf(plans, old, new, direction) || {
                let items =
                    self.inventories[0].entry_for(old, direction).zip(self.inventories[1].entry_for(new, direction));
                substituted.extend(items);
                items.is_some()
            }
        };
        // A type may be renamed along with a value that becomes a list of it, or the reverse.
        let (same_items, shape) = match (&old.ty, &new.ty) {
            (Some(old), Some(new)) => {
                let (shape, [old, new]) = repair::reshaped(old, new)
                    .filter(|(shape, _)| *shape != Shape::Same)
                    .unwrap_or((Shape::Same, [old, new]));
                (types::same_shape(old, new, direction, &mut leaf), shape)
            }
            (old, new) => (old.is_none() && new.is_none(), Shape::Same),
        };
        if !same_items || shape != Shape::Same || old.wrapper != new.wrapper {
            outcome.findings.push(self.retyped(old, new));
        } else if old.boxed != new.boxed {
            let words = if new.boxed { "is now boxed: {} becomes {}" } else { "is unboxed: {} becomes {}" };
            outcome.findings.push(self.broken(old, Kind::Boxed, self.becomes(words, old, new)));
        }
        if same_items && old.wrapper == new.wrapper {
            outcome.substitutions.extend(substituted.into_iter().map(|(gone, fresh)| Substitution {
                items: [gone, fresh],
                retyped: self.retyped(old, new),
                rename: rename.cloned(),
            }));
        }
        if old.optional != new.optional {
            outcome.findings.extend(self.optionality(old, new));
        }
    }

    fn becomes(&self, words: &'static str, old: &Element<'_>, new: &Element<'_>) -> Phrase {
        let [old, new] = spell_both(self.plans(), old, new);
        Phrase::new(words, [&old, &new])
    }

    fn retyped(&self, old: &Element<'p>, new: &Element<'p>) -> Finding<'p> {
        let words = match old.kind {
            ElementKind::Parameter => "has a parameter whose type changes from {} to {}",
            ElementKind::Result => "has a result whose type changes from {} to {}",
            _ => "changes type from {} to {}",
        };
        let explains = [self.inventories[0].named_by(old), self.inventories[1].named_by(new)];
        Finding { explains, ..self.broken(old, Kind::Retyped, self.becomes(words, old, new)) }
    }

    /// A finding for an element that has become optional or required.
    fn optionality(&self, old: &Element<'p>, new: &Element<'p>) -> Option<Finding<'p>> {
        Some(match (old.kind, new.optional) {
            (ElementKind::Builder, true) => return None,
            (ElementKind::Setter | ElementKind::Parameter, true) => {
                self.finding(old, Class::Added, Kind::Optional, "no longer has to be set".into())
            }
            (ElementKind::Setter | ElementKind::Builder | ElementKind::Parameter, false) => {
                self.broken(old, Kind::Required, "is now required".into()).when(self.builds(new))
            }
            (_, true) => self.broken(old, Kind::Optional, self.becomes("is now optional: {} becomes {}", old, new)),
            // Terraform's `computed`: the provider supplies what a program still need not set.
            (_, false) if self.inventories[1].property(self.ids[1], new).is_some_and(|property| !property.required) => {
                self.broken(old, Kind::Required, self.becomes("now always has a value: {} becomes {}", old, new))
            }
            (_, false) => self.broken(old, Kind::Required, self.becomes("is now required: {} becomes {}", old, new)),
        })
    }
}
