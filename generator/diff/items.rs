//! Pairs each old item with the new one that takes its place, and reports the items that have no counterpart.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::advice::Advice;
use super::finding::{Finding, Findings, Subject, Trigger};
use super::inventory::{Entry, EntryId, Inventory, Owner};
use super::pair::{Pair, Substitution};
use super::{Class, Kind, Phrase, Repair, Shape, namesake, repair};
use crate::model::{ResourceKind, SchemaKind};
use crate::plan::api::{Call, Form};
use crate::plan::{ObjectId, Path};

/// Pairs the items of two crates and compares their elements. Returns the pairs, each as the old item and the new.
pub fn compare<'p>(inventories: [&Inventory<'p>; 2], findings: &mut Findings<'p>) -> Vec<[EntryId; 2]> {
    let matched = inventories.map(|inventory| vec![false; inventory.entries.len()]);
    let mut matching = Matching { inventories, findings, matched, pairs: Vec::new(), moves: HashMap::default() };
    matching.by_path();
    matching.shadowed();
    matching.by_owner();
    matching.by_alias();
    matching.by_advice();
    // Comparing elements shows which types were renamed, and those have elements too.
    let mut compared = 0;
    while compared < matching.pairs.len() {
        let round = &matching.pairs[compared..];
        let outcomes: Vec<_> =
            round.par_iter().map(|&ids| (ids, Pair { inventories, ids }.compare_elements())).collect();
        compared = matching.pairs.len();
        for ([holder, _], outcome) in outcomes {
            matching.findings.extend(outcome.findings);
            outcome.substitutions.into_iter().for_each(|substitution| matching.substitute(holder, substitution));
        }
    }
    matching.account_for_rest(Age::Old);
    matching.account_for_rest(Age::New);
    matching.pairs
}

/// Which of the two crates; as a number, the index into each array of two.
#[derive(Clone, Copy, PartialEq)]
enum Age {
    Old,
    New,
}

/// The state of the search for pairs.
struct Matching<'m, 'p> {
    inventories: [&'m Inventory<'p>; 2],
    findings: &'m mut Findings<'p>,
    /// For the old items and the new, whether each is accounted for.
    matched: [Vec<bool>; 2],
    pairs: Vec<[EntryId; 2]>,
    /// For each old item that lives on under another path: the new item, and the change that says so.
    moves: HashMap<EntryId, (EntryId, Subject<'p>)>,
}

impl<'m, 'p> Matching<'m, 'p> {
    fn item(&self, age: Age, id: EntryId) -> &'m Entry<'p> {
        &self.inventories[age as usize].entries[id]
    }

    fn noun(&self, age: Age, id: EntryId) -> &'static str {
        self.item(age, id).noun(self.inventories[age as usize].plan)
    }

    fn unmatched(&self, age: Age) -> Vec<EntryId> {
        self.matched[age as usize].iter().enumerate().filter(|(_, matched)| !**matched).map(|(id, _)| id).collect()
    }

    fn pair(&mut self, old: EntryId, new: EntryId) {
        (self.matched[0][old], self.matched[1][new]) = (true, true);
        self.pairs.push([old, new]);
    }

    /// Pairs the items that have the same path and are the same kind of item.
    fn by_path(&mut self) {
        let paths = self.inventories[1].by_path();
        for (old, item) in self.inventories[0].entries.iter().enumerate() {
            let Some(&new) = paths.get(&*item.path) else { continue };
            let same_call = match (item.form, self.item(Age::New, new).form) {
                (Form::Function(_, old), Form::Function(_, new)) => old == new,
                _ => true,
            };
            let (was, is) = (self.noun(Age::Old, old), self.noun(Age::New, new));
            if same_call && was == is {
                self.pair(old, new);
            } else if matches!(item.owner, Owner::Type(_)) && item.owner == self.item(Age::New, new).owner {
                let summary = Phrase::new("changes from {} to {}", [was, is]);
                let explains = [self.held_by(Age::Old, old), self.held_by(Age::New, new)];
                (self.matched[0][old], self.matched[1][new]) = (true, true);
                let finding = Finding::about(self.inventories[0], old, Class::Build, Kind::Retyped, summary);
                self.findings.add(Finding { explains, ..finding });
            }
        }
    }

    /// Reports each type that is still in `types`, but whose shorter path a new item of the module has taken.
    fn shadowed(&mut self) {
        let [before, after] = self.inventories;
        let newcomers = self.unmatched(Age::New).into_iter().map(|id| &after.entries[id]);
        let newcomers = newcomers.filter(|entry| !matches!(entry.form, Form::Function(..)));
        let (names, paths): (HashSet<_>, HashSet<_>) = newcomers.map(|entry| (entry.name(), &*entry.path)).unzip();
        let is_taken = |short: &Path| names.contains(&*short.name) && paths.contains(&*short.in_crate());
        let taken = before.plan.shortcuts().filter(|(_, short)| is_taken(short));
        let taken: HashMap<_, _> = taken.map(|(full, short)| (full.in_crate(), short.in_crate())).collect();
        for &[old, _] in &self.pairs {
            let full = &before.entries[old].path;
            let Some(short) = taken.get(full) else { continue };
            let summary = Phrase::new("now names another item, and no longer {}", [full]);
            let finding = Finding::about(before, old, Class::Build, Kind::Shadowed, summary);
            let edit = Phrase::new("Replace {} with {}", [short, full]);
            let repairs = Vec::from_iter(Repair::of_item(&before.entries[old], &before.entries[old]));
            self.findings.add(Finding { path: short.clone(), repairs, ..finding.edit(edit) });
        }
    }

    /// Pairs the items that are made for the same thing in the schema, but whose Rust name or module has changed.
    fn by_owner(&mut self) {
        let identity = |age, id| {
            let item = self.item(age, id);
            (item.owner, self.noun(age, id), if let Form::Function(_, call) = item.form { call as u8 } else { 0 })
        };
        let fresh: HashMap<_, _> =
            self.unmatched(Age::New).into_iter().map(|id| (identity(Age::New, id), id)).collect();
        let found =
            self.unmatched(Age::Old).into_iter().filter_map(|id| Some([id, *fresh.get(&identity(Age::Old, id))?]));
        for [old, new] in found.collect::<Vec<_>>() {
            self.moved(old, new, None, Kind::Moved);
        }
    }

    /// Pairs each resource that is gone with a new one that has its token as an alias.
    fn by_alias(&mut self) {
        let mut heirs: HashMap<_, Vec<_>> = HashMap::default();
        for (id, item) in self.inventories[1].entries.iter().enumerate() {
            if let Form::Resource(resource) = item.form {
                resource
                    .model
                    .aliases
                    .iter()
                    .for_each(|alias| heirs.entry(Owner::Resource(alias)).or_default().push(id));
            }
        }
        for old in self.unmatched(Age::Old) {
            let item = self.item(Age::Old, old);
            let (Form::Resource(_), Some(heirs)) = (item.form, heirs.get(&item.owner)) else { continue };
            // Of several, as Kubernetes has for the versions of one kind, only the deprecation can choose.
            let advised = self.successor(old).filter(|new| heirs.contains(new));
            self.moved(old, advised.unwrap_or(heirs[heirs.len() - 1]), None, Kind::Renamed);
            let subject = &self.moves[&old].1;
            let is_guess = advised.is_none() && heirs.iter().any(|heir| *heir != heirs[0]);
            self.findings.0.entry(subject.clone()).and_modify(|finding| finding.is_guess = is_guess);
        }
    }

    /// Pairs each function or data source that is gone with the successor that its deprecation named, if that takes
    /// and gives all that it did. Neither has a state, so neither needs an alias.
    fn by_advice(&mut self) {
        let [before, after] = self.inventories;
        let keeps = |objects: [Option<ObjectId>; 2]| {
            let [Some(old), Some(new)] = objects else { return objects == [None, None] };
            before.plan[old].fields.iter().all(|old| {
                let new = after.plan[new].field(old.wire());
                new.is_some_and(|new| repair::shape([before.plan, after.plan], old, new) == Some(Shape::Same))
            })
        };
        for old in self.unmatched(Age::Old) {
            let is_stateless = matches!(self.noun(Age::Old, old), "function" | "data source" | "ephemeral resource");
            let Some(named) = is_stateless.then(|| self.successor(old)).flatten() else { continue };
            let form = self.item(Age::Old, old).form;
            let is_heir = |&new: &EntryId| match (form, self.item(Age::New, new).form) {
                (Form::Function(old, was), Form::Function(new, is)) => {
                    was == is
                        && keeps([Some(old.inputs), Some(new.inputs)])
                        && keeps([before.plan.api().result(old), after.plan.api().result(new)])
                }
                (Form::Resource(old), Form::Resource(new)) => {
                    old.model.kind == new.model.kind && keeps([Some(old.outputs), Some(new.outputs)])
                }
                _ => false,
            };
            // The forms of a function follow one another.
            let forms =
                (named..after.entries.len()).take_while(|&new| after.entries[new].owner == after.entries[named].owner);
            if let Some(new) = forms.into_iter().find(is_heir) {
                self.moved(old, new, None, Kind::Removed);
            }
        }
    }

    /// The one new item that the deprecation of an old one offers instead.
    fn successor(&self, old: EntryId) -> Option<EntryId> {
        let advice = Advice::on_item(self.inventories, old)?;
        let path = advice.successor()?;
        self.inventories[1].entries.iter().position(|entry| entry.path == path)
    }

    /// Records that `old` lives on as `new`, in a change of its own unless it is a part of `cause`.
    fn moved(&mut self, old: EntryId, new: EntryId, cause: Option<Subject<'p>>, kind: Kind) {
        if self.matched[0][old] {
            return;
        }
        let (from, to) = (self.item(Age::Old, old), self.item(Age::New, new));
        let summary = match (kind, to.owner) {
            (Kind::Removed, _) => "is removed".into(),
            (Kind::Renamed, _) if self.inventories[1].plan.package.kind == SchemaKind::CustomResources => {
                Phrase::new("is no longer served; {} is, and its alias keeps what is deployed", [&to.path])
            }
            (Kind::Renamed, Owner::Resource(token)) => {
                Phrase::new("is renamed to {} ({}), whose alias keeps what is deployed", [&to.path, token])
            }
            _ => Phrase::new("is now {}", [&to.path]),
        };
        let edit = match kind {
            Kind::Removed => Phrase::new("Use {} instead", [&to.path]),
            _ => Phrase::new("Replace {} with {}", [&from.path, &to.path]),
        };
        let mut finding = Finding::about(self.inventories[0], old, Class::Build, kind, summary).edit(edit);
        finding.repairs.extend(Repair::of_item(from, to));
        finding.subject = cause.unwrap_or(finding.subject);
        let subject = finding.subject.clone();
        self.findings.add(finding);
        self.moves.insert(old, (new, subject.clone()));
        self.pair(old, new);
        let heirs = self.inventories[1].companions(new);
        for old in self.inventories[0].companions(old) {
            let item = self.item(Age::Old, old);
            let same = |new: &&EntryId| {
                matches!(item.form, Form::Projection(_)) || self.item(Age::New, **new).name() == item.name()
            };
            if let Some(&new) = heirs.iter().find(same) {
                self.moved(old, new, Some(subject.clone()), kind);
            }
        }
    }

    /// Decides whether an element of `holder` has another type, or the same type under another name.
    fn substitute(
        &mut self,
        holder: EntryId,
        Substitution { items: [old, new], mut retyped, rename }: Substitution<'p>,
    ) {
        // A resource is not renamed by what refers to it, and a type that is still there is not renamed at all.
        let renamable = !matches!(self.item(Age::Old, old).form, Form::Resource(_)) && !self.matched[0][old];
        let cause = self.moves.get(&holder).map(|(_, subject)| subject.clone()).or(rename);
        let is_holders_own = self.item(Age::Old, old).owner == self.item(Age::Old, holder).owner;
        if renamable && (is_holders_own || self.resembles(old, new)) {
            self.moved(old, new, cause, Kind::Moved);
        }
        if let Some((_, subject)) = self.moves.get(&old).filter(|(heir, _)| *heir == new) {
            retyped.subject = subject.clone();
            retyped.breaks = Default::default();
        }
        self.findings.add(retyped);
    }

    /// Whether the new item is of the same kind, and has most of the old one's names within it.
    fn resembles(&self, old: EntryId, new: EntryId) -> bool {
        let names = |age: usize, id| {
            let inventory = self.inventories[age];
            let elements = inventory.companions(id).into_iter().chain([id]).flat_map(|id| inventory.elements(id));
            elements.map(|element| element.name).collect::<Vec<_>>()
        };
        self.noun(Age::Old, old) == self.noun(Age::New, new) && namesake::mostly_kept(&names(0, old), &names(1, new))
    }

    /// Reports the items that are gone, or new. A type that goes or comes with something else is a part of that change.
    fn account_for_rest(&mut self, age: Age) {
        let is_entry = |form| matches!(form, Form::Resource(_) | Form::Function(..) | Form::Config(_));
        let mut entries = self.unmatched(age);
        entries.retain(|&id| is_entry(self.item(age, id).form));
        let is_method = |id: &EntryId| matches!(self.item(age, *id).form, Form::Function(_, Call::Method));
        let (methods, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_method);
        entries.iter().for_each(|&id| self.matched[age as usize][id] = true);
        entries.into_iter().for_each(|id| self.report_alone(age, id));
        self.report_unclaimed(age, methods);

        let explained = self
            .findings
            .0
            .values_mut()
            .map(|finding| (finding.subject.clone(), std::mem::take(&mut finding.explains[age as usize])));
        for (subject, items) in explained.filter(|(_, items)| !items.is_empty()).collect::<Vec<_>>() {
            self.claim(age, &subject, items);
        }
        // Outer types first, so that the types within them become a part of their change.
        let mut rest = self.unmatched(age);
        let held: HashSet<_> = rest.iter().flat_map(|&id| self.held_by(age, id)).collect();
        rest.sort_by_key(|id| held.contains(id));
        self.report_unclaimed(age, rest);
    }

    /// Reports each of `items` that is not yet a part of another change.
    fn report_unclaimed(&mut self, age: Age, items: Vec<EntryId>) {
        for id in items {
            if !std::mem::replace(&mut self.matched[age as usize][id], true) {
                self.report_alone(age, id);
            }
        }
    }

    /// Reports an item as removed or added, and makes the unmatched types that it holds a part of that change.
    fn report_alone(&mut self, age: Age, id: EntryId) {
        let item = self.item(age, id);
        let finding = match age {
            Age::Old => {
                let [old, new] = self.inventories;
                let edit = Advice::on_item(self.inventories, id).map(|advice| advice.edit());
                Finding {
                    edit,
                    ..Finding::about(old, id, Class::Build, Kind::Removed, removal(item, new.plan.package.kind))
                }
            }
            Age::New => {
                let subject = Subject { owner: item.owner, part: None, kind: Kind::Added };
                Finding::new(subject, Class::Added, item.path.clone(), addition(self.noun(age, id)))
            }
        };
        let subject = finding.subject.clone();
        self.findings.add(finding);
        self.claim(age, &subject, self.held_by(age, id));
    }

    /// Makes the unmatched among `items`, and all that only they lead to, a part of the change about `subject`.
    fn claim(&mut self, age: Age, subject: &Subject<'p>, mut items: Vec<EntryId>) {
        while let Some(id) = items.pop() {
            if !std::mem::replace(&mut self.matched[age as usize][id], true) {
                items.extend(self.held_by(age, id));
                if let Some(finding) = self.findings.0.get_mut(subject).filter(|_| age == Age::Old) {
                    finding.triggers.push(Trigger::Names(id));
                }
            }
        }
    }

    fn held_by(&self, age: Age, id: EntryId) -> Vec<EntryId> {
        self.inventories[age as usize].held_by(id)
    }
}

fn removal(item: &Entry<'_>, kind: SchemaKind) -> &'static str {
    let Form::Resource(resource) = item.form else { return "is removed" };
    match resource.model.kind {
        ResourceKind::Custom if kind == SchemaKind::CustomResources => {
            "is no longer served. A program that drops it deletes what it deployed"
        }
        ResourceKind::Custom | ResourceKind::Component | ResourceKind::Module => {
            "is removed. A program that drops it deletes what it deployed"
        }
        _ => "is removed",
    }
}

fn addition(noun: &str) -> &'static str {
    match noun {
        "resource" => "is a new resource",
        "data source" => "is a new data source",
        "ephemeral resource" => "is a new ephemeral resource",
        "function" => "is a new function",
        "method" => "is a new method",
        "module" => "is a new module",
        _ => "is a new type",
    }
}
