//! What became of the members of one item.

use foldhash::HashMap;

use super::api::{Api, Form, ItemId, Member, Slot};
use super::finding::{Finding, Part, Subject, Trigger};
use super::{Class, Kind, Phrase, namesake, types};
use crate::plan::Plan;

/// An old item and the new one that takes its place.
pub struct Pair<'c, 'p> {
    pub apis: [&'c Api<'p>; 2],
    pub ids: [ItemId; 2],
}

#[derive(Default)]
pub struct Outcome<'p> {
    pub findings: Vec<Finding<'p>>,
    pub substitutions: Vec<Substitution<'p>>,
}

/// A member whose type differs only in naming another generated item, which may be the old one under a new name.
pub struct Substitution<'p> {
    pub items: [ItemId; 2],
    /// What to report if it is not.
    pub retyped: Finding<'p>,
    /// The member's own rename, if it has one.
    pub rename: Option<Subject<'p>>,
}

impl<'p> Pair<'_, 'p> {
    pub fn plans(&self) -> [&'p Plan<'p>; 2] {
        self.apis.map(|api| api.plan)
    }

    pub fn compare_members(&self) -> Outcome<'p> {
        let [mut olds, mut news] = [0, 1].map(|age| self.apis[age].members(self.ids[age]));
        if olds.len() == news.len() {
            // With as many parameters as before, a call still compiles, and each argument goes by its position.
            for (position, member) in olds.iter_mut().enumerate().chain(news.iter_mut().enumerate()) {
                if member.slot == Slot::Parameter {
                    member.name = position.to_string().into();
                }
            }
        }
        let mut outcome = Outcome::default();
        let unmoved = |(old, new): (&Member<'_>, &Member<'_>)| {
            (old.slot, &old.name, &old.wire) == (new.slot, &new.name, &new.wire)
        };
        if olds.len() == news.len() && olds.iter().zip(&news).all(unmoved) {
            olds.iter().zip(&news).for_each(|(old, new)| self.signatures(old, new, None, &mut outcome));
        } else {
            self.match_members(&olds, &news, &mut outcome);
        }
        outcome
    }

    fn match_members(&self, olds: &[Member<'p>], news: &[Member<'p>], outcome: &mut Outcome<'p>) {
        let by_name: HashMap<_, _> = news.iter().enumerate().map(|(at, new)| ((new.slot, &*new.name), at)).collect();
        let by_wire = |slot, wire| news.iter().position(|new| new.slot == slot && new.wire.as_deref() == Some(wire));
        let renames = self.renames();
        let mut taken = vec![false; news.len()];
        for old in olds {
            let renamed = renames.iter().find(|(gone, _)| Some(*gone) == old.wire.as_deref()).map(|(_, fresh)| *fresh);
            let wire = renamed.or(old.wire.as_deref());
            let heir = || wire.and_then(|wire| by_wire(old.slot, wire));
            if let Some(&at) = by_name.get(&(old.slot, &*old.name)) {
                let (new, heir) = (&news[at], if news[at].wire == old.wire { None } else { heir() });
                self.signatures(old, new, None, outcome);
                outcome.findings.extend(self.rebound(old, new, heir.map(|at| &news[at])));
                taken[at] = true;
                // The name's old meaning is no addition, but a program has yet to set it.
                heir.filter(|&at| !news[at].must_be_set()).into_iter().for_each(|at| taken[at] = true);
            } else if let Some(at) = heir() {
                let finding = self.renamed(old, &news[at], renamed);
                self.signatures(old, &news[at], Some(&finding.subject), outcome);
                outcome.findings.push(finding);
                taken[at] = true;
            } else if old.slot.is_helper() && wire.is_some_and(|wire| by_wire(Slot::Setter, wire).is_some()) {
                outcome.findings.push(self.broken(old, Kind::Retyped, "can no longer be built in this way".into()));
            } else {
                let mut finding = self.broken(old, Kind::Removed, "is removed".into()).when(self.builds(old));
                finding.explains[0] = self.apis[0].named_by(old);
                outcome.findings.push(finding);
            }
        }
        let added = news.iter().zip(taken).filter(|(new, taken)| !taken && !new.slot.is_helper());
        outcome.findings.extend(added.map(|(new, _)| self.added(new)));
    }

    /// The properties that seem to have been renamed.
    pub fn renames(&self) -> Vec<(&'p str, &'p str)> {
        let plans = self.plans();
        match [0, 1].map(|age| self.apis[age].object(self.ids[age])) {
            [Some(old), Some(new)] => namesake::renames(plans, &plans[0][old], &plans[1][new]),
            _ => Vec::new(),
        }
    }

    fn finding(&self, member: &Member<'p>, class: Class, kind: Kind, summary: Phrase) -> Finding<'p> {
        let item = &self.apis[0].items[self.ids[0]];
        let part = match (&member.wire, member.slot) {
            (Some(wire), _) => Some(Part::Wire(wire.to_string())),
            // What is built into an enum changes only with the type of its values.
            (None, _) if matches!(item.form, Form::Enum(_)) => None,
            // `get` and `get_with` come and go together.
            (None, Slot::Constructor) => Some(Part::Other(member.name.trim_end_matches("_with").to_owned())),
            (None, Slot::Parameter | Slot::Result) => Some(Part::Other(format!("{:?}", member.slot))),
            (None, _) => Some(Part::Other(member.name.to_string())),
        };
        Finding::new(Subject { owner: item.owner, part, kind }, class, item.path_of(member), summary)
    }

    fn broken(&self, old: &Member<'p>, kind: Kind, summary: Phrase) -> Finding<'p> {
        let finding = self.finding(old, Class::Build, kind, summary).when([Trigger::member(self.ids[0], old)]);
        Finding { breaks: old.slot.users(), ..finding }
    }

    /// A change to what has to be set also breaks every program that finishes the arguments.
    fn builds(&self, member: &Member<'_>) -> Option<Trigger> {
        member.must_be_set().then_some(Trigger::Builds(self.ids[0]))
    }

    fn renamed(&self, old: &Member<'p>, new: &Member<'p>, new_wire: Option<&str>) -> Finding<'p> {
        let (kind, summary) = match new_wire {
            Some(wire) => (Kind::Renamed, Phrase::new("seems to be renamed to {} ({})", [&new.name, wire])),
            None => (Kind::Moved, Phrase::new("is now called {}", [&new.name])),
        };
        let mut finding = self.broken(old, kind, summary).when(self.builds(old)).when(self.builds(new));
        finding.explains = [self.apis[0].named_by(old), self.apis[1].named_by(new)];
        finding.edit(Phrase::new("Replace {} with {}", [&old.name, &new.name]))
    }

    /// The old name is still there, and means something else on the wire. Its old meaning may be at `heir`.
    fn rebound(&self, old: &Member<'p>, new: &Member<'p>, heir: Option<&Member<'p>>) -> Option<Finding<'p>> {
        let (was, is) = (old.wire.as_deref()?, new.wire.as_deref()?);
        if was == is {
            return None;
        }
        let summary = match old.slot {
            Slot::Parameter => Phrase::new("now takes {} where it took {}", [is, was]),
            _ => Phrase::new("now stands for {}, not {}", [is, was]),
        };
        let finding = self.finding(old, Class::Deployment, Kind::Rebound, summary);
        let edit = heir.filter(|heir| heir.slot.is_named() && heir.wire == old.wire);
        let edit = edit.map(|heir| Phrase::new("For {}, use {}", [was, &heir.name]));
        Some(Finding { edit, ..finding.when([Trigger::member(self.ids[0], old)]) })
    }

    fn added(&self, new: &Member<'p>) -> Finding<'p> {
        let plan = self.apis[1].plan;
        let ty = types::spell(plan, new, false);
        let mut finding = match new.slot {
            Slot::Parameter => self.broken(new, Kind::Added, Phrase::new("has a new parameter {}", [&ty])),
            _ if new.must_be_set() => {
                let summary = Phrase::new("is new and required: {}", [&ty]);
                let finding = self.finding(new, Class::Build, Kind::Added, summary).when(self.builds(new));
                Finding { breaks: new.slot.users(), ..finding.edit(Phrase::new("Set it with {}", [&new.name])) }
            }
            _ if new.ty.is_none() || new.slot == Slot::Constructor => {
                self.finding(new, Class::Added, Kind::Added, "is new".into())
            }
            Slot::Setter => self.finding(new, Class::Added, Kind::Added, Phrase::new("is a new input: {}", [&ty])),
            Slot::Getter if self.is_resource_output_only(new) => {
                self.finding(new, Class::Added, Kind::Added, Phrase::new("is a new output: {}", [&ty]))
            }
            _ => self.finding(new, Class::Added, Kind::Added, Phrase::new("is new: {}", [&ty])),
        };
        finding.explains[1] = self.apis[1].named_by(new);
        finding
    }

    fn is_resource_output_only(&self, member: &Member<'_>) -> bool {
        let Form::Resource(resource) = self.apis[1].items[self.ids[1]].form else { return false };
        let input = member.wire.as_ref().and_then(|wire| self.apis[1].plan[resource.inputs].field(wire));
        input.is_none_or(|input| !input.property.is_written())
    }

    /// Compares what two members take or give.
    fn signatures(&self, old: &Member<'p>, new: &Member<'p>, rename: Option<&Subject<'p>>, outcome: &mut Outcome<'p>) {
        let (plans, side) = (self.plans(), old.slot.side());
        let mut substituted = Vec::new();
        let mut leaf = |old: &_, new: &_| {
            types::same_leaf(plans, old, new, side) || {
                let items = self.apis[0].item_for(old, side).zip(self.apis[1].item_for(new, side));
                substituted.extend(items);
                items.is_some()
            }
        };
        let same_shape = match (&old.ty, &new.ty) {
            (Some(old), Some(new)) => types::same_shape(old, new, side, &mut leaf),
            (old, new) => old.is_none() && new.is_none(),
        };
        let boxing = old.wrapper != new.wrapper && [old.wrapper, new.wrapper].contains(&Some("Box"));
        if !same_shape || (old.wrapper != new.wrapper && !boxing) {
            outcome.findings.push(self.retyped(old, new));
        } else {
            outcome.substitutions.extend(substituted.into_iter().map(|(gone, fresh)| Substitution {
                items: [gone, fresh],
                retyped: self.retyped(old, new),
                rename: rename.cloned(),
            }));
            if boxing {
                let words =
                    if new.wrapper.is_some() { "is now boxed: {} becomes {}" } else { "is unboxed: {} becomes {}" };
                outcome.findings.push(self.broken(old, Kind::Boxed, self.becomes(words, old, new)));
            }
        }
        if old.optional != new.optional {
            outcome.findings.extend(self.optionality(old, new));
        }
    }

    fn becomes(&self, words: &'static str, old: &Member<'_>, new: &Member<'_>) -> Phrase {
        let [old, new] = types::spell_both(self.plans(), old, new);
        Phrase::new(words, [&old, &new])
    }

    fn retyped(&self, old: &Member<'p>, new: &Member<'p>) -> Finding<'p> {
        let words = match old.slot {
            Slot::Parameter => "has a parameter whose type changes from {} to {}",
            Slot::Result => "has a result whose type changes from {} to {}",
            _ => "changes type from {} to {}",
        };
        let explains = [self.apis[0].named_by(old), self.apis[1].named_by(new)];
        Finding { explains, ..self.broken(old, Kind::Retyped, self.becomes(words, old, new)) }
    }

    fn optionality(&self, old: &Member<'p>, new: &Member<'p>) -> Option<Finding<'p>> {
        Some(match (old.slot, new.optional) {
            (Slot::Builder, true) => return None,
            (Slot::Setter | Slot::Parameter, true) => {
                self.finding(old, Class::Added, Kind::Optional, "no longer has to be set".into())
            }
            (Slot::Setter | Slot::Builder | Slot::Parameter, false) => {
                self.broken(old, Kind::Required, "is now required".into()).when(self.builds(new))
            }
            (_, true) => self.broken(old, Kind::Optional, self.becomes("is now optional: {} becomes {}", old, new)),
            (_, false) => self.broken(old, Kind::Required, self.becomes("is now required: {} becomes {}", old, new)),
        })
    }
}
