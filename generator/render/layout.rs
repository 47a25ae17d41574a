//! Which file each item goes in: one for each resource or function, and one for the nested types that it is the first
//! to reach. These files are private modules, so their names are no part of the crate's API.
//! Only types whose path has a scope go in a public one, of that name.

use std::collections::{BTreeMap, HashSet};

use crate::plan::names::{self, Scope};
use crate::plan::{EnumId, Function, Home, ObjectId, Path, Plan, Resource, Role, Side, Space, Ty};

/// What one source file holds.
pub struct Unit<'p, 'a> {
    /// Within the crate's folder.
    pub path: String,
    /// The name of its private module.
    pub stem: String,
    pub home: &'p Home,
    pub content: Content<'p, 'a>,
}

pub enum Content<'p, 'a> {
    Resource(&'p Resource<'a>),
    Function(&'p Function<'a>),
    Config(ObjectId),
    /// Objects, enums and unions of the module's `types`.
    Types(Vec<Ty>),
}

/// An item with a file of its own, and the types from which it reaches others.
type Owner<'p, 'a> = (&'p Path, Content<'p, 'a>, Vec<Ty>);

/// The files of each module, by the module's path.
pub struct Layout<'p, 'a>(BTreeMap<&'p str, Vec<Unit<'p, 'a>>>);

impl<'p, 'a> Layout<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>) -> Self {
        let resources = plan.resources.iter().map(|item| (&item.path, Content::Resource(item), item.roots().collect()));
        let functions = plan.functions.iter().map(|item| (&item.path, Content::Function(item), item.roots().collect()));
        let config = plan.config.iter().map(|(id, path)| (path, Content::Config(*id), vec![Ty::Object(*id)]));
        let mut owners: BTreeMap<&Home, Vec<Owner<'p, 'a>>> = BTreeMap::new();
        resources.chain(functions).chain(config).for_each(|owner| owners.entry(&owner.0.home).or_default().push(owner));
        let mut unowned: BTreeMap<&Home, Vec<Ty>> = BTreeMap::new();
        for ty in plan.composites().chain((0..plan.enums.len()).map(|index| Ty::Enum(EnumId(index)))) {
            if let Some(path) = type_path(plan, &ty) {
                unowned.entry(&path.home).or_default().push(ty);
                owners.entry(&path.home).or_default();
            }
        }
        let modules = owners.into_iter().map(|(home, owners)| {
            (home.module.as_str(), module_units(plan, home, owners, unowned.remove(home).unwrap_or_default()))
        });
        Self(modules.collect())
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit<'p, 'a>> {
        self.0.values().flatten()
    }

    pub fn units_in(&self, module: &str) -> &[Unit<'p, 'a>] {
        self.0.get(module).map_or(&[], Vec::as_slice)
    }
}

fn module_units<'p, 'a>(
    plan: &'p Plan<'a>,
    home: &'p Home,
    owners: Vec<Owner<'p, 'a>>,
    mut types: Vec<Ty>,
) -> Vec<Unit<'p, 'a>> {
    let mut stems = Scope::default();
    let children = plan.modules.iter().filter_map(|module| child_name(&home.module, &module.path));
    for taken in children.chain(["types", "state", "missing", "main", plan.package.engine.name()]) {
        stems.derive(taken.to_owned());
    }
    let folder = folder(&home.module);
    let mut units = Vec::new();
    let mut add = |stem: &str, content: Content<'p, 'a>| {
        let within = if matches!(content, Content::Types(_)) { "types/" } else { "" };
        units.push(Unit { path: format!("{folder}{within}{stem}.rs"), stem: stem.to_owned(), home, content });
    };
    let add_types = |mut types: Vec<Ty>| {
        types.sort_by_key(|ty| type_path(plan, ty).map(|path| names::stem(&path.name)));
        (!types.is_empty()).then_some(Content::Types(types))
    };
    let mut seen = HashSet::new();
    let mut scopes: BTreeMap<&str, Vec<Ty>> = BTreeMap::new();
    for ty in &types {
        if let Some(scope) = type_path(plan, ty).and_then(|path| path.scope.as_deref()) {
            scopes.entry(scope).or_default().push(ty.clone());
            seen.insert(ty.clone());
        }
    }
    for (scope, types) in scopes {
        add_types(types).into_iter().for_each(|types| add(scope, types));
    }
    for (path, content, roots) in owners {
        let stem = stems.derive(names::file_stem(if path.name.is_empty() { "variables" } else { &path.name }));
        let mut reached = plan.reach(roots, &mut seen);
        reached.retain(|ty| type_path(plan, ty).is_some_and(|path| *path.home == *home));
        add(&stem, content);
        add_types(reached).into_iter().for_each(|types| add(&stem, types));
    }
    types.retain(|ty| !seen.contains(ty));
    add_types(types).into_iter().for_each(|types| add(&stems.derive("other".to_owned()), types));
    units
}

/// The path of something that this crate defines for `ty` in a `types` module, if it defines anything there.
fn type_path<'p>(plan: &'p Plan<'_>, ty: &Ty) -> Option<&'p Path> {
    let path = match ty {
        Ty::Object(id) if plan[*id].role == Role::Type => {
            let object = &plan[*id];
            [object.path(Side::Output), object.path(Side::Input), object.rules.as_ref()]
                .into_iter()
                .flatten()
                .find(|path| path.is_local())?
        }
        Ty::Enum(id) => &plan[*id].path,
        Ty::Union(id) => &plan[*id].path,
        _ => return None,
    };
    (path.is_local() && path.space == Space::Types).then_some(path)
}

/// The last segment of `path`, if it is a module directly inside `parent`.
pub fn child_name<'m>(parent: &str, path: &'m str) -> Option<&'m str> {
    let (within, name) = path.rsplit_once("::").unwrap_or(("", path));
    (within == parent && !name.is_empty()).then_some(name)
}

/// The folder of a module's files, with a closing slash.
pub fn folder(module: &str) -> String {
    if module.is_empty() { "src/".to_owned() } else { format!("src/{}/", module.replace("::", "/")) }
}

impl<'p, 'a> Unit<'p, 'a> {
    /// The objects whose structs it defines.
    pub fn objects(&self, plan: &Plan<'_>) -> Vec<ObjectId> {
        let of_function = |function: &Function<'_>| {
            let result = match function.returns {
                Some(Ty::Object(id)) if plan[id].role == Role::FunctionResult => Some(id),
                _ => None,
            };
            [function.inputs].into_iter().chain(result)
        };
        match &self.content {
            Content::Resource(item) => {
                [item.inputs].into_iter().chain(item.state).chain(item.methods.iter().flat_map(of_function)).collect()
            }
            Content::Function(item) => of_function(item).collect(),
            Content::Config(_) => Vec::new(),
            Content::Types(types) => {
                types.iter().filter_map(|ty| if let Ty::Object(id) = ty { Some(*id) } else { None }).collect()
            }
        }
    }
}
