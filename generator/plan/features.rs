//! Works out the crate's modules and Cargo features, and what each feature has to enable.

use std::collections::{BTreeMap, BTreeSet};

use super::{Direction, Feature, Module, Object, Path, Placement, Plan, Ty};
use crate::model::{Engine, SchemaKind};

/// For each module that has items, the modules that their code names.
#[derive(Default)]
struct Needs<'p>(BTreeMap<&'p Placement, BTreeSet<&'p Placement>>);

pub(super) fn assign(plan: &mut Plan<'_>) {
    let Needs(needs) = needs(plan);
    let always = always_compiled(plan, &needs);
    let mut modules = BTreeMap::from([("", Module::default())]);
    let mut features: BTreeMap<String, Feature> = BTreeMap::new();
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    if plan.package.kind == SchemaKind::CustomResources {
        // Its provider is the Kubernetes crate's, even if none of its items is kept.
        uses.extend(plan.dependencies.iter().map(|other| (other.crate_name.clone(), BTreeSet::new())));
    }
    for (placement, needed) in &needs {
        let gated = !always.contains(&placement.feature);
        let mut enables = BTreeSet::new();
        for other in needed {
            let always_enabled = other.foreign.then(|| uses.entry(other.krate.clone()).or_default());
            match (&other.feature, always_enabled) {
                (Some(feature), Some(_)) if gated => drop(enables.insert(format!("{}/{feature}", other.krate))),
                (Some(feature), Some(always_enabled)) => drop(always_enabled.insert(feature.clone())),
                (Some(feature), None) if other.feature != placement.feature && !always.contains(&other.feature) => {
                    enables.insert(feature.clone());
                }
                _ => {}
            }
        }
        if let Some(name) = &placement.feature {
            features.entry(name.clone()).or_insert(Feature { gated, ..Feature::default() }).enables.extend(enables);
        }
        for (end, _) in placement.module.match_indices("::") {
            let path = &placement.module[..end];
            modules.entry(path).or_insert_with(|| Module { path: path.to_owned(), ..Module::default() });
        }
        let feature = placement.feature.clone().filter(|_| plan.package.engine == Engine::Pulumi);
        let gated = gated && feature.is_some();
        modules.insert(&placement.module, Module { path: placement.module.clone(), feature, gated });
    }
    (plan.modules, plan.features, plan.uses) = (modules.into_values().collect(), features, uses);
}

/// The features that gate nothing, because the root or `config` needs their items at some remove. `None` is one.
fn always_compiled<'p>(
    plan: &'p Plan<'_>,
    needs: &BTreeMap<&'p Placement, BTreeSet<&'p Placement>>,
) -> BTreeSet<&'p Option<String>> {
    let mut by_feature: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (placement, needed) in needs {
        let local = needed.iter().filter(|other| !other.foreign).map(|other| &other.feature);
        by_feature.entry(&placement.feature).or_default().extend(local);
    }
    let mut pending: Vec<_> = plan.config.iter().map(|(_, path)| &path.placement.feature).chain([&None]).collect();
    let mut found = BTreeSet::new();
    while let Some(feature) = pending.pop() {
        if found.insert(feature) {
            pending.extend(by_feature.remove(feature).unwrap_or_default());
        }
    }
    found
}

fn needs<'p>(plan: &'p Plan<'_>) -> Needs<'p> {
    let mut needs = Needs::default();
    for object in &plan.objects {
        for direction in [Direction::Input, Direction::Output] {
            if let Some(path) = object.path(direction) {
                needs.fields(plan, path, object, direction);
            }
        }
        if let Some(table) = &object.rules {
            needs.add(table, None);
            object.fields.iter().for_each(|field| needs.tables(plan, table, &field.ty));
        }
        // Each of the two structs names the other, so that what was read can be written back.
        if let (Some(args), Some(output)) = (&object.args, &object.output) {
            needs.add(args, Some(output));
            needs.add(output, Some(args));
        }
    }
    for (id, path) in plan
        .resources
        .iter()
        .map(|resource| (resource.outputs, &resource.path))
        .chain(plan.config.iter().map(|(id, path)| (*id, path)))
    {
        needs.fields(plan, path, &plan[id], Direction::Output);
    }
    for function in plan.callables() {
        function.returns.iter().for_each(|ty| needs.ty(plan, &function.path, ty, Direction::Output));
    }
    for union in &plan.unions {
        for member in &union.members {
            [Direction::Input, Direction::Output]
                .into_iter()
                .for_each(|direction| needs.ty(plan, &union.path, &member.ty, direction));
        }
    }
    plan.enums.iter().for_each(|item| needs.add(&item.path, None));
    needs
}

impl<'p> Needs<'p> {
    fn add(&mut self, from: &'p Path, to: Option<&'p Path>) {
        if from.is_local() {
            self.0.entry(&from.placement).or_default().extend(to.map(|to| &*to.placement));
        }
    }

    fn fields(&mut self, plan: &'p Plan<'_>, from: &'p Path, object: &'p Object<'_>, direction: Direction) {
        self.add(from, None);
        object.fields_for(direction).for_each(|field| self.ty(plan, from, &field.ty, direction));
    }

    fn ty(&mut self, plan: &'p Plan<'_>, from: &'p Path, ty: &'p Ty, direction: Direction) {
        ty.each_leaf(&mut |leaf| {
            if let Some(to) = plan.path_of(leaf, direction).filter(|to| to.placement != from.placement) {
                self.add(from, Some(to));
            }
        });
        self.tables(plan, from, ty);
    }

    /// A table of rules names those of the objects in it, through unions too.
    fn tables(&mut self, plan: &'p Plan<'_>, from: &'p Path, ty: &'p Ty) {
        ty.each_leaf(&mut |leaf| match leaf {
            Ty::Object(id) if plan[*id].rules.is_some() => self.add(from, plan[*id].rules.as_ref()),
            Ty::Union(id) => plan[*id].members.iter().for_each(|member| self.tables(plan, from, &member.ty)),
            _ => {}
        });
    }
}
