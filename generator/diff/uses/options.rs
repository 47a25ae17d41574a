//! The property paths in a resource's options, such as `ignore_changes(["rules[0].port"])`.
//!
//! They are strings, so no compiler sees them. The runtime refuses one that names no property.

use foldhash::HashSet;
use proc_macro2::Delimiter;

use super::{Break, Sighting};
use crate::diff::inventory::{EntryId, Inventory};
use crate::diff::{Comparison, Failure, Origin};
use crate::model::{Engine, ResourceKind};
use crate::plan::api::Form;
use crate::plan::{Field, ObjectId, Plan, Ty};
use crate::usage::tokens::Token;
use crate::usage::{Spot, Style, Usage};

const OPTIONS: [&str; 4] = ["ignore_changes", "replace_on_changes", "hide_diffs", "additional_secret_outputs"];

/// A sighting for each property that a path goes through. `others` tell which resources take options, and where.
///
/// A path that neither crate has, as one that is half mended, is an error instead.
pub fn sightings<'u>(
    comparison: &Comparison<'_>,
    usage: &'u Usage,
    others: &[Sighting<'u>],
) -> (Vec<Sighting<'u>>, Vec<Failure>) {
    let takes_options = |it: &&Sighting<'_>| matches!(it.member.as_deref(), Some("new_with" | "get_with"));
    let declarations: Vec<_> = others.iter().filter(takes_options).collect();
    let (mut sightings, mut errors) = (Vec::new(), Vec::new());
    for option in OPTIONS.iter().flat_map(|name| usage.mentions(name, Style::Setting)) {
        let calls = receivers(usage, option);
        let is_meant = |it: &&&Sighting<'_>| calls.is_empty() || calls.contains(&it.spot);
        let resources: HashSet<_> = declarations.iter().filter(is_meant).map(|it| it.item).collect();
        for (spot, path) in strings(usage, option.step(1)) {
            let steps: Vec<_> = path.split(['.', '[', ']', '"']).filter(|step| !step.is_empty()).collect();
            let after =
                |old: &EntryId| Some(Walk::new(&comparison.inventories[1], *comparison.heirs.get(old)?, &steps));
            // Where it is not known whose options they are, a path is fine if any resource has it.
            let is_fine = calls.is_empty() && resources.iter().filter_map(after).any(|walk| walk.stuck.is_none());
            // A component may hand a path on to its children. Of any string but a list's item, too little is known.
            let mut is_unknown = !calls.is_empty() && !resources.is_empty() && is_plain_item(spot, &path);
            for resource in &resources {
                let before = Walk::new(&comparison.inventories[0], *resource, &steps);
                let stuck = after(resource).and_then(|walk| walk.stuck).filter(|_| !is_fine);
                if before.stuck.is_none() {
                    sightings.extend(before.sightings(&comparison.inventories[0], spot, stuck));
                }
                let form = comparison.inventories[0].entries[*resource].form;
                let is_component = matches!(form, Form::Resource(it) if it.model.kind == ResourceKind::Component);
                is_unknown &= before.stuck.is_some() && stuck.is_some() && !is_component;
            }
            errors.extend(is_unknown.then(|| Failure {
                place: spot.location(String::new(), Origin::OptionPath),
                message: format!("the path `{path}` names no property"),
                is_explained: false,
            }));
        }
    }
    (sightings, errors)
}

/// Whether a string is an item of a list as it stands, with no key in quotes, and not the `id` that no schema lists.
fn is_plain_item(string: Spot<'_>, path: &str) -> bool {
    let is_list = |it: &Spot<'_>| it.token() == Some(&Token::Open(Delimiter::Bracket));
    let is_item = string.statement().filter(is_list).flat_map(Spot::parts).any(|part| part == string);
    is_item && !string.step(1).is('.') && !path.contains('"') && path != "id"
}

/// The calls of `new_with` and `get_with` that get these options: directly, or through variables and functions.
fn receivers<'u>(usage: &'u Usage, option: Spot<'u>) -> HashSet<Spot<'u>> {
    let (mut pending, mut seen, mut calls) = (vec![option], HashSet::default(), HashSet::default());
    let mut functions = HashSet::default();
    while let Some(spot) = pending.pop() {
        let is_call = |it: &Spot<'u>| matches!(it.word(), Some("new_with" | "get_with")) && it.step(1).encloses(spot);
        let carriers: Vec<_> = match (spot.statement().filter(is_call).last(), spot.binding()) {
            (Some(call), _) => {
                calls.insert(call);
                continue;
            }
            (None, Some(variable)) => lifetime(variable),
            (None, None) if spot.statement().last().is_some_and(|end| end.is(';')) => Vec::new(),
            (None, None) => {
                let function = spot.function().word().filter(|name| functions.insert(*name));
                function.into_iter().flat_map(|name| usage.mentions(name, Style::Unknown)).collect()
            }
        };
        pending.extend(carriers.into_iter().filter(|it| it.step(-1).word() != Some("fn") && seen.insert(*it)));
    }
    calls
}

/// Where a variable is read after its statement, up to the end of a `let` that gives the name another meaning.
fn lifetime(variable: Spot<'_>) -> Vec<Spot<'_>> {
    let (mut spots, mut shadow) = (Vec::new(), None::<Spot<'_>>);
    for spot in variable.later_mentions().filter(|spot| !spot.shares_statement(variable)) {
        if shadow.is_some_and(|shadow| !shadow.shares_statement(spot)) {
            break;
        } else if spot.binding() != Some(spot) {
            spots.push(spot);
        } else if !spot.step(1).is('=') || matches!(spot.step(-1).word(), Some("let" | "mut")) {
            shadow = Some(spot);
        }
    }
    spots
}

/// The strings among a call's arguments, and in the constants and variables that those name.
fn strings<'u>(usage: &'u Usage, arguments: Spot<'u>) -> Vec<(Spot<'u>, String)> {
    let defines = |it: &Spot<'u>| {
        let is_constant = matches!(it.step(-1).word(), Some("const" | "static"));
        is_constant || (it.binding() == Some(*it) && lifetime(*it).into_iter().any(|spot| arguments.encloses(spot)))
    };
    let names = arguments.inside().filter_map(Spot::word).flat_map(|name| usage.mentions(name, Style::Unknown));
    let spots = arguments.inside().chain(names.filter(defines).flat_map(Spot::statement));
    spots.filter_map(|spot| Some((spot, spot.string()?))).collect()
}

/// A path, followed through one resource's properties.
struct Walk<'p> {
    /// Each property on the way, with the index of its step.
    passed: Vec<(usize, ObjectId, &'p Field<'p>)>,
    /// The step that leads nowhere, if one does.
    stuck: Option<usize>,
}

impl<'p> Walk<'p> {
    fn new(inventory: &Inventory<'p>, resource: EntryId, steps: &[&str]) -> Self {
        let mut walk = Self { passed: Vec::new(), stuck: None };
        let Form::Resource(resource) = inventory.entries[resource].form else { return walk };
        let mut types = vec![Ty::Object(resource.inputs), Ty::Object(resource.outputs)];
        for (index, step) in steps.iter().enumerate() {
            types = types.iter().flat_map(|ty| walk.take(inventory.plan, ty, index, step)).collect();
            if types.is_empty() {
                return Self { stuck: Some(index), ..walk };
            }
        }
        walk
    }

    /// The types that one step leads to from a value of `ty`.
    fn take(&mut self, plan: &'p Plan<'p>, ty: &Ty, index: usize, step: &str) -> Vec<Ty> {
        let is_index = step == "*" || step.parse::<i64>().is_ok();
        match ty.unplain() {
            Ty::List(item) | Ty::Set(item) if is_index => vec![Ty::clone(item)],
            Ty::List(_) | Ty::Set(_) => Vec::new(),
            Ty::Map(value) => vec![Ty::clone(value)],
            Ty::Union(id) => plan[*id].members.iter().flat_map(|it| self.take(plan, &it.ty, index, step)).collect(),
            // Terraform takes `[0]` after a block of at most one.
            Ty::Object(_) if step == "0" && plan.package.engine == Engine::Terraform => vec![ty.clone()],
            Ty::Object(id) if step != "*" => {
                let in_rust = || plan[*id].fields.iter().find(|field| super::bare(&field.name) == super::bare(step));
                let field = plan[*id].field(step).or_else(in_rust);
                self.passed.extend(field.map(|field| (index, *id, field)));
                Vec::from_iter(field.map(|field| field.ty.clone()))
            }
            // A key may have dots in it, so what follows a plain value is let pass.
            _ => vec![Ty::Any],
        }
    }

    /// `stuck` is the step at which the path leads nowhere in the new crate.
    fn sightings<'u>(&self, inventory: &Inventory<'p>, spot: Spot<'u>, stuck: Option<usize>) -> Vec<Sighting<'u>> {
        let before = self.passed.iter().map(|(index, ..)| *index).filter(|index| Some(*index) < stuck).max();
        let sightings = self.passed.iter().flat_map(|&(index, object, field)| {
            let breaks =
                [(stuck, Break::Gone), (before, Break::Reshaped)].into_iter().find(|(at, _)| *at == Some(index));
            inventory.entries_of(object).map(move |item| {
                let is_getter = !matches!(inventory.entries[item].form, Form::Args(_) | Form::Output(_));
                let name = if is_getter { &field.getter } else { &field.name };
                Sighting {
                    breaks: breaks.map(|(_, how)| how),
                    ..Sighting::new(item, Some(name), spot, Origin::OptionPath)
                }
            })
        });
        sightings.collect()
    }
}
