//! Finds the equal types among custom resources.
//!
//! A definition cannot name a type, so it repeats a pod template or a label selector wherever one is used. Each path
//! keeps its own name, which so depends on nothing else, and the names of equal types lead to one definition.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Direction, Path, Plan, Ty};
use crate::model::{Property, SchemaKind};

/// The types that are not defined, since an equal one in their module is.
#[derive(Default)]
pub struct Twins<'p> {
    /// For each, the type that is defined.
    pub types: HashMap<Ty, Ty>,
    /// The same for each of their structs and tables.
    pub paths: HashMap<&'p Path, &'p Path>,
    /// The same for their public names, by module.
    pub names: HashMap<&'p str, BTreeMap<&'p str, &'p str>>,
}

impl<'a> Plan<'a> {
    /// Types are equal if their properties are, descriptions included. That tells types that are one in the
    /// operator's source, and so change together, from those that only look alike.
    pub fn twins(&self) -> Twins<'_> {
        let mut twins = Twins::default();
        if self.package.kind != SchemaKind::CustomResources {
            return twins;
        }
        let mut types: Vec<_> = self.all_types().filter(|ty| self.own_path(ty).is_some()).collect();
        // The shortest name is the one that the compiler's messages use.
        types.sort_by_key(|ty| self.own_path(ty).map(|path| (path.name.len(), path)));
        let mut forms = Forms { plan: self, known: HashMap::default(), numbers: HashMap::default() };
        let mut firsts = HashMap::default();
        for ty in &types {
            let first = *firsts.entry(forms.of(ty)).or_insert(ty);
            if first == ty {
                continue;
            }
            for (twin, defined) in self.paths(ty).zip(self.paths(first)) {
                twins.names.entry(&twin.placement.module).or_default().insert(&twin.name, &defined.name);
                twins.paths.insert(twin, defined);
            }
            if let (Ty::Object(twin), Ty::Object(defined)) = (ty, first) {
                twins.paths.extend(self[*twin].rules.iter().zip(&self[*defined].rules));
            }
            twins.types.insert(ty.clone(), first.clone());
        }
        twins
    }

    /// The path of a nested type that this crate defines.
    fn own_path(&self, ty: &Ty) -> Option<&Path> {
        self.paths(ty).next().filter(|path| !self.is_own_list(ty) && path.is_local())
    }

    /// Its public items.
    fn paths(&self, ty: &Ty) -> impl Iterator<Item = &Path> + use<'_, 'a> {
        let paths = match ty {
            Ty::Object(id) => {
                let object = &self[*id];
                [&object.output, &object.args, &object.projection].map(Option::as_ref)
            }
            Ty::Enum(id) => [Some(&self[*id].path), None, None],
            Ty::Union(id) => [Some(&self[*id].path), None, None],
            _ => [None; 3],
        };
        paths.into_iter().flatten()
    }
}

/// Numbers types so that equal ones have the same number. Those of a definition form a tree of bounded depth.
struct Forms<'p> {
    plan: &'p Plan<'p>,
    known: HashMap<Ty, usize>,
    numbers: HashMap<String, usize>,
}

impl Forms<'_> {
    fn of(&mut self, ty: &Ty) -> usize {
        if let Some(number) = self.known.get(ty) {
            return *number;
        }
        let plan = self.plan;
        let module = plan.own_path(ty).map(|path| &path.placement.module);
        let form = match (ty, module) {
            (Ty::List(item), _) => format!("list {}", self.of(item)),
            (Ty::Map(item), _) => format!("map {}", self.of(item)),
            (Ty::Object(id), Some(module)) => {
                let object = &plan[*id];
                let directions = [Direction::Input, Direction::Output].map(|way| object.path(way).is_some());
                let fields = object.fields.iter().map(|field| {
                    let Property { name, docs, required, secret, implied, .. } = field.property;
                    (name, docs, required, secret, implied, self.of(&field.ty))
                });
                format!("object {module} {directions:?} {:?} {:?}", object.deprecation, Vec::from_iter(fields))
            }
            (Ty::Enum(id), Some(module)) => {
                let variants = Vec::from_iter(plan[*id].variants.iter().map(|variant| variant.model));
                format!("enum {module} {:?} {variants:?}", plan[*id].docs.deprecation)
            }
            (Ty::Union(_), Some(module)) => {
                format!("union {module} {:?}", Vec::from_iter(plan.parts(ty).map(|member| self.of(member))))
            }
            _ => format!("{ty:?}"),
        };
        let next = self.numbers.len();
        let number = *self.numbers.entry(form).or_insert(next);
        self.known.insert(ty.clone(), number);
        number
    }
}
