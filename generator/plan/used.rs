//! Cuts the plan of a whole crate down to the items that a user's source names, and what they reach.
//!
//! Names and signatures depend on a schema's other items in small ways, so they are settled for the whole crate first.
//! An item is then the same whatever else is kept.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::api::{Form, Item};
use super::select::{self, Selection};
use super::{EnumId, Function, ObjectId, Path, Plan, Role, Source, Ty, UnionId, features};
use crate::Result;
use crate::usage::Usage;

/// What has to be kept for a path to exist.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Unit<'a> {
    /// By token, with its methods and structs.
    Resource(&'a str),
    /// By token, in every form and with its structs.
    Function(&'a str),
    /// A configuration variable, by its index.
    Variable(usize),
    Type(Ty),
    /// Every crate has it.
    Always,
}

/// The units that are kept so far, with all that they reach.
#[derive(Default)]
struct Kept<'a> {
    units: HashSet<Unit<'a>>,
    types: HashSet<Ty>,
}

impl<'a> Plan<'a> {
    /// Plans a crate for each of `sources`, which may refer to one another. One that has `used_by` keeps only what that
    /// source, its own `only` and the other crates name.
    pub fn of_crates(sources: &[Source<'a>]) -> Vec<Result<Self>> {
        let mut plans: Vec<_> = sources.iter().map(|source| Self::new(*source, sources)).collect();
        // A crate comes before those that it depends on, since what it keeps decides what they have to.
        let mut order: Vec<_> = (0..plans.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(plans[index].as_ref().map_or(0, Self::height)));
        for index in order.into_iter().filter(|&index| sources[index].used_by.is_some()) {
            let krate = sources[index].crate_name();
            let foreign = plans.iter().flatten().flat_map(Self::foreign_paths);
            let needed = foreign.filter(|path| path.placement.krate == krate).map(key).collect();
            if let Ok(plan) = &mut plans[index]
                && let Err(error) = plan.keep_used(sources[index], &needed)
            {
                plans[index] = Err(error);
            }
        }
        plans
    }

    /// The items that the source names, each by its full path below the crate and without `r#`.
    pub(crate) fn paths_named_by(&self, usage: &Usage) -> BTreeSet<String> {
        let mut paths = usage.named(&self.crate_name, &self.units()).items;
        let shortened: Vec<_> = self.shortcuts().filter(|(_, short)| paths.contains(&key(short))).collect();
        paths.extend(shortened.into_iter().map(|(path, _)| key(path)));
        paths
    }

    /// The length of its longest chain of dependencies.
    fn height(&self) -> usize {
        self.dependencies.iter().map(|plan| plan.height() + 1).max().unwrap_or_default()
    }

    /// The items of other crates that its types are or hold.
    fn foreign_paths(&self) -> Vec<&Path> {
        let mut paths: Vec<_> =
            self.objects.iter().flat_map(|object| [&object.args, &object.output]).flatten().collect();
        let fields = self.objects.iter().flat_map(|object| &object.fields).map(|field| &field.ty);
        let members = self.unions.iter().flat_map(|union| &union.members).map(|member| &member.ty);
        for ty in fields.chain(members).chain(self.callables().flat_map(|function| &function.returns)) {
            ty.each_leaf(&mut |leaf| paths.extend(self.path_of(leaf, super::Direction::Output)));
        }
        paths.retain(|path| !path.is_local());
        paths
    }

    fn keep_used(&mut self, source: Source<'a>, needed: &BTreeSet<String>) -> Result<()> {
        let Some(usage) = source.used_by else { return Ok(()) };
        let units = self.units();
        self.warnings.extend(usage.check(&self.crate_name, &units)?);
        let named = usage.named(&self.crate_name, &units);
        let mut kept = Kept::default();
        named.items.iter().chain(needed).filter_map(|path| units.get(path)).for_each(|unit| kept.add(self, unit));
        let Selection { resources, functions, types } = select::matched(source)?;
        let types = types.into_iter().filter_map(|token| self.named_type(token).cloned().map(Unit::Type));
        let matched = resources.into_iter().map(Unit::Resource).chain(functions.into_iter().map(Unit::Function));
        matched.chain(types).for_each(|unit| kept.add(self, &unit));
        // A module that is imported has to exist, and does only while it has an item.
        for prefix in named.modules.iter().rev().map(|module| format!("{module}::")) {
            let within = units.range(prefix.clone()..).take_while(|(path, _)| path.starts_with(&prefix));
            let within: Vec<_> = within.map(|(_, unit)| unit).collect();
            if !within.iter().any(|unit| kept.has(unit)) {
                let size = |unit: &&Unit<'_>| self.roots(unit).iter().flat_map(|ty| self.parts(ty)).count();
                within.into_iter().min_by_key(size).into_iter().for_each(|unit| kept.add(self, unit));
            }
        }
        self.retain(&kept);
        features::assign(self);
        self.dependencies.retain(|plan| self.uses.contains_key(&plan.crate_name));
        Ok(())
    }

    /// Each path below the crate that a program can name, and what it needs.
    fn units(&self) -> BTreeMap<String, Unit<'a>> {
        let api = self.api();
        let is_named = |item: &Item<'_>| !matches!(item.form, Form::Function(function, _) if function.model.is_method);
        let mut units = Vec::from_iter([self.package.engine.name(), "PACKAGE"].map(|name| (name.into(), Unit::Always)));
        for resource in &self.resources {
            let items = api.of_resource(resource).filter(is_named);
            units.extend(items.map(|item| (key(&item.path), Unit::Resource(resource.token))));
        }
        for function in &self.functions {
            units.extend(api.of_function(function).map(|item| (key(&item.path), Unit::Function(function.token))));
        }
        if let Some((id, path)) = &self.config {
            let variables = self[*id].fields.iter().enumerate();
            units.extend(variables.map(|(index, field)| (key(&path.sibling(&field.getter)), Unit::Variable(index))));
        }
        for id in (0..self.objects.len()).map(ObjectId).filter(|id| self[*id].role == Role::Type) {
            units.extend(api.of_object(id).map(|item| (key(&item.path), Unit::Type(Ty::Object(id)))));
        }
        let enums = self.enums.iter().enumerate().map(|(index, item)| (&item.path, Ty::Enum(EnumId(index))));
        let unions = self.unions.iter().enumerate().map(|(index, item)| (&item.path, Ty::Union(UnionId(index))));
        units.extend(
            enums.chain(unions).filter(|(path, _)| path.is_local()).map(|(path, ty)| (key(path), Unit::Type(ty))),
        );
        let mut units = BTreeMap::from_iter(units);
        for (path, short) in self.shortcuts() {
            units.insert(key(&short), units[&key(path)].clone());
        }
        units
    }

    /// The types from which everything that a unit uses is reached.
    fn roots(&self, unit: &Unit<'_>) -> Vec<Ty> {
        match unit {
            Unit::Resource(token) => self.resource(token).into_iter().flat_map(super::Resource::roots).collect(),
            Unit::Function(token) => self.function(token).into_iter().flat_map(Function::roots).collect(),
            Unit::Variable(index) => self.config.iter().map(|(id, _)| self[*id].fields[*index].ty.clone()).collect(),
            Unit::Type(ty) => vec![ty.clone()],
            Unit::Always => Vec::new(),
        }
    }

    /// Drops all that is not kept, and gives the types that remain their new indexes.
    fn retain(&mut self, kept: &Kept<'a>) {
        self.resources.retain(|item| kept.has(&Unit::Resource(item.token)));
        self.functions.retain(|item| kept.has(&Unit::Function(item.token)));
        self.types.retain(|_, ty| kept.types.contains(ty));
        if let Some((id, _)) = &self.config {
            retain_indexed(&mut self.objects[id.0].fields, |index| kept.has(&Unit::Variable(index)));
        }
        self.config.take_if(|(id, _)| self.objects[id.0].fields.is_empty());
        let config = self.config.as_ref().map(|(id, _)| id.0);
        let is_kept = |index| kept.types.contains(&Ty::Object(ObjectId(index))) || config == Some(index);
        let moved = Moved {
            objects: retain_indexed(&mut self.objects, is_kept),
            enums: retain_indexed(&mut self.enums, |index| kept.types.contains(&Ty::Enum(EnumId(index)))),
            unions: retain_indexed(&mut self.unions, |index| kept.types.contains(&Ty::Union(UnionId(index)))),
        };
        for field in self.objects.iter_mut().flat_map(|object| &mut object.fields) {
            moved.ty(&mut field.ty);
            field.helper.iter_mut().for_each(|helper| moved.object(&mut helper.object));
        }
        self.unions.iter_mut().flat_map(|union| &mut union.members).for_each(|member| moved.ty(&mut member.ty));
        self.types.values_mut().for_each(|ty| moved.ty(ty));
        self.config.iter_mut().for_each(|(id, _)| moved.object(id));
        self.functions.iter_mut().for_each(|function| moved.function(function));
        for resource in &mut self.resources {
            let objects = [&mut resource.inputs, &mut resource.outputs].into_iter().chain(&mut resource.state);
            objects.for_each(|id| moved.object(id));
            resource.methods.iter_mut().for_each(|method| moved.function(method));
        }
    }
}

impl<'a> Kept<'a> {
    fn has(&self, unit: &Unit<'a>) -> bool {
        if let Unit::Type(ty) = unit { self.types.contains(ty) } else { self.units.contains(unit) }
    }

    /// Keeps `unit`, the types that it reaches, and the resources that those refer to.
    fn add(&mut self, plan: &Plan<'a>, unit: &Unit<'a>) {
        let mut pending = vec![unit.clone()];
        while let Some(unit) = pending.pop() {
            let roots = plan.roots(&unit);
            if !self.units.insert(unit) {
                continue;
            }
            let reached = plan.reach(&roots, |ty| self.types.insert(ty.clone()));
            for ty in roots.iter().chain(reached.iter().flat_map(|ty| plan.parts(ty))) {
                ty.each_leaf(&mut |leaf| match leaf {
                    Ty::Resource(target) if target.path.is_local() => {
                        pending.extend(plan.resource(&target.token).map(|item| Unit::Resource(item.token)));
                    }
                    _ => {}
                });
            }
        }
    }
}

/// For each old index of a type that is kept, its new one.
struct Moved {
    objects: Vec<usize>,
    enums: Vec<usize>,
    unions: Vec<usize>,
}

impl Moved {
    fn object(&self, id: &mut ObjectId) {
        id.0 = self.objects[id.0];
    }

    fn function(&self, function: &mut Function<'_>) {
        self.object(&mut function.inputs);
        function.returns.iter_mut().for_each(|ty| self.ty(ty));
    }

    fn ty(&self, ty: &mut Ty) {
        match ty {
            Ty::List(inner) | Ty::Map(inner) | Ty::Set(inner) | Ty::Plain(inner) => self.ty(inner),
            Ty::Tuple(items) => items.iter_mut().for_each(|item| self.ty(item)),
            Ty::Object(id) => self.object(id),
            Ty::Enum(id) => id.0 = self.enums[id.0],
            Ty::Union(id) => id.0 = self.unions[id.0],
            Ty::Bool | Ty::Integer | Ty::Number | Ty::String | Ty::Any | Ty::Asset | Ty::Archive | Ty::Resource(_) => {}
        }
    }
}

/// Keeps the items whose index passes the test. Gives, for each old index, how many were kept before it.
fn retain_indexed<T>(items: &mut Vec<T>, is_kept: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut moved, mut count) = (Vec::with_capacity(items.len()), 0);
    items.retain(|_| {
        let is_kept = is_kept(moved.len());
        moved.push(count);
        count += usize::from(is_kept);
        is_kept
    });
    moved
}

/// A path below its crate, as the scanner spells it.
fn key(path: &Path) -> String {
    path.in_crate().replace("r#", "")
}
