//! Works out the crate's modules, and which others each one's Cargo feature has to enable.

use std::collections::{BTreeMap, BTreeSet};

use super::{Home, Module, Object, Path, Plan, Side, Ty};

/// For each module that has items, the modules that their code names.
#[derive(Default)]
struct Needs<'p>(BTreeMap<&'p Home, BTreeSet<&'p Home>>);

pub(super) fn assign(plan: &mut Plan<'_>) {
    let Needs(needs) = needs(plan);
    let config = plan.config.iter().map(|(_, path)| &*path.home);
    let always = closure(&needs, needs.keys().copied().filter(|home| home.feature.is_none()).chain(config));
    let always_features: BTreeSet<_> = always.iter().filter(|home| !home.foreign).map(|home| &home.feature).collect();

    let mut modules = BTreeMap::from([("", Module::default())]);
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (home, needed) in &needs {
        let gated = !always_features.contains(&home.feature);
        let mut enables = BTreeSet::new();
        for other in needed {
            let always_enabled = other.foreign.then(|| uses.entry(other.krate.clone()).or_default());
            match (&other.feature, always_enabled) {
                (Some(feature), Some(_)) if gated => drop(enables.insert(format!("{}/{feature}", other.krate))),
                (Some(feature), Some(always_enabled)) => drop(always_enabled.insert(feature.clone())),
                (Some(feature), None) if other.feature != home.feature && !always_features.contains(&other.feature) => {
                    enables.insert(feature.clone());
                }
                _ => {}
            }
        }
        for (end, _) in home.module.match_indices("::") {
            let path = &home.module[..end];
            modules.entry(path).or_insert_with(|| Module { path: path.to_owned(), ..Module::default() });
        }
        modules
            .insert(&home.module, Module { path: home.module.clone(), feature: home.feature.clone(), gated, enables });
    }
    (plan.modules, plan.uses) = (modules.into_values().collect(), uses);
}

/// `roots`, the modules that share a feature with them, and every module that any of those needs.
fn closure<'p>(
    needs: &BTreeMap<&'p Home, BTreeSet<&'p Home>>,
    roots: impl Iterator<Item = &'p Home>,
) -> BTreeSet<&'p Home> {
    let mut pending: Vec<_> = roots.collect();
    let mut found = BTreeSet::new();
    while let Some(home) = pending.pop() {
        if !home.foreign && found.insert(home) {
            pending
                .extend(needs.iter().filter(|(other, _)| other.feature == home.feature).flat_map(|(_, needed)| needed));
        }
    }
    found
}

fn needs<'p>(plan: &'p Plan<'_>) -> Needs<'p> {
    let mut needs = Needs::default();
    for object in &plan.objects {
        for side in [Side::Input, Side::Output] {
            if let Some(path) = object.path(side) {
                needs.fields(plan, path, object, side);
            }
        }
        if let Some(table) = &object.rules {
            needs.add(table, None);
            object.fields.iter().for_each(|field| needs.tables(plan, table, &field.ty));
        }
        // Each half names the other, so that what was read can be written back.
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
        needs.fields(plan, path, &plan[id], Side::Output);
    }
    for function in plan.callables() {
        function.returns.iter().for_each(|ty| needs.ty(plan, &function.path, ty, Side::Output));
    }
    for union in &plan.unions {
        for member in &union.members {
            [Side::Input, Side::Output].into_iter().for_each(|side| needs.ty(plan, &union.path, &member.ty, side));
        }
    }
    plan.enums.iter().for_each(|item| needs.add(&item.path, None));
    needs
}

impl<'p> Needs<'p> {
    fn add(&mut self, from: &'p Path, to: Option<&'p Path>) {
        if from.is_local() {
            self.0.entry(&from.home).or_default().extend(to.map(|to| &*to.home));
        }
    }

    fn fields(&mut self, plan: &'p Plan<'_>, from: &'p Path, object: &'p Object<'_>, side: Side) {
        self.add(from, None);
        object.fields_on(side).for_each(|field| self.ty(plan, from, &field.ty, side));
    }

    fn ty(&mut self, plan: &'p Plan<'_>, from: &'p Path, ty: &'p Ty, side: Side) {
        ty.each_leaf(&mut |leaf| {
            if let Some(to) = plan.path_of(leaf, side).filter(|to| to.home != from.home) {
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
