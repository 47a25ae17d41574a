//! Which file each item goes in: one for each resource or function, and one for the nested types that it is the first
//! to reach. These files are private modules, so their names are no part of the crate's API.
//!
//! The exception is the file of a Terraform item's blocks, which is public under the item's name. The items' own files
//! are in the folder `items`, to leave those names free.

use std::collections::{BTreeMap, HashMap};

use crate::model::Engine;
use crate::plan::names::{self, Scope};
use crate::plan::{Direction, Function, ObjectId, Path, Placement, Plan, Resource, Role, Space, Twins, Ty};

/// What one source file holds.
pub struct Unit<'p, 'a> {
    /// Within the crate's folder.
    pub path: String,
    /// The name of its private module.
    pub stem: String,
    pub placement: &'p Placement,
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

pub struct Layout<'p, 'a> {
    /// The files of each module, by the module's path.
    modules: BTreeMap<&'p str, Vec<Unit<'p, 'a>>>,
    /// The types that are in no file, but only other names of those that are.
    pub twins: Twins<'p>,
}

impl<'p, 'a> Layout<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>) -> Self {
        let resources = plan.resources.iter().map(|item| (&item.path, Content::Resource(item), item.roots().collect()));
        let functions = plan.functions.iter().map(|item| (&item.path, Content::Function(item), item.roots().collect()));
        let config = plan.config.iter().map(|(id, path)| (path, Content::Config(*id), vec![Ty::Object(*id)]));
        let mut modules: BTreeMap<&str, (Vec<_>, Vec<_>)> = BTreeMap::new();
        for owner in resources.chain(functions).chain(config) {
            modules.entry(&owner.0.placement.module).or_default().0.push(owner);
        }
        let twins = plan.twins();
        for ty in plan.all_types() {
            if let Some(path) = type_path(plan, &ty).filter(|_| !twins.types.contains_key(&ty)) {
                modules.entry(&path.placement.module).or_default().1.push((path, ty));
            }
        }
        let units = |(module, (owners, types))| (module, module_units(plan, module, owners, types));
        Self { modules: modules.into_iter().map(units).collect(), twins }
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit<'p, 'a>> {
        self.modules.values().flatten()
    }

    pub fn units_in(&self, module: &str) -> &[Unit<'p, 'a>] {
        self.modules.get(module).map_or(&[], Vec::as_slice)
    }
}

fn module_units<'p, 'a>(
    plan: &'p Plan<'a>,
    module: &str,
    owners: Vec<Owner<'p, 'a>>,
    types: Vec<(&'p Path, Ty)>,
) -> Vec<Unit<'p, 'a>> {
    let is_terraform = plan.package.engine == Engine::Terraform;
    let mut stems = Scope::default();
    let children = plan.module(module).into_iter().flat_map(|module| plan.children(module)).map(|(name, _)| name);
    for taken in children.chain(["types", "state", "missing", "main", plan.package.engine.name()]) {
        stems.derive(taken.to_owned());
    }
    let folder = folder(module);
    let mut units = Vec::new();
    let mut stem_of = HashMap::new();
    for (path, content, roots) in owners {
        let stem = stems.derive(names::file_stem(if path.name.is_empty() { "variables" } else { &path.name }));
        if !is_terraform {
            claim_reached(plan, module, roots, &stem, &mut stem_of);
        }
        let within = if is_terraform { "items/" } else { "" };
        units.push(Unit { path: format!("{folder}{within}{stem}.rs"), stem, placement: &path.placement, content });
    }
    let unreached = stems.derive("other".to_owned());
    let mut files: BTreeMap<&str, Vec<(&Path, Ty)>> = BTreeMap::new();
    for (path, ty) in types {
        let stem = path.scope.as_deref().unwrap_or_else(|| stem_of.get(&ty).unwrap_or(&unreached));
        files.entry(stem).or_default().push((path, ty));
    }
    for (stem, mut types) in files {
        types.sort_by_key(|(path, _)| names::stem(&path.name));
        let placement = &*types[0].0.placement;
        let content = Content::Types(types.into_iter().map(|(_, ty)| ty).collect());
        units.push(Unit { path: format!("{folder}types/{stem}.rs"), stem: stem.to_owned(), placement, content });
    }
    units
}

/// Gives the file `stem` the types of `module` that `roots` reach and no other file has. The search stays within the
/// module, or each of a chain of modules would walk all the rest.
fn claim_reached(plan: &Plan<'_>, module: &str, roots: Vec<Ty>, stem: &str, stem_of: &mut HashMap<Ty, String>) {
    let mut pending = roots;
    while let Some(ty) = pending.pop() {
        ty.each_leaf(&mut |leaf| {
            let is_here =
                plan.is_own_list(leaf) || type_path(plan, leaf).is_some_and(|path| path.placement.module == module);
            if is_here && !stem_of.contains_key(leaf) {
                stem_of.insert(leaf.clone(), stem.to_owned());
                pending.extend(plan.parts(leaf).cloned());
            }
        });
    }
}

/// The path of something that this crate defines for `ty` in a `types` module, if it defines anything there.
fn type_path<'p>(plan: &'p Plan<'_>, ty: &Ty) -> Option<&'p Path> {
    let path = match ty {
        Ty::Object(id) if plan[*id].role == Role::Type => {
            let object = &plan[*id];
            [object.path(Direction::Output), object.path(Direction::Input), object.rules.as_ref()]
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

/// The folder of a module's files, with a closing slash.
pub fn folder(module: &str) -> String {
    if module.is_empty() { "src/".to_owned() } else { format!("src/{}/", module.replace("::", "/")) }
}

impl<'p, 'a> Unit<'p, 'a> {
    /// The objects whose structs it defines.
    pub fn objects(&self, plan: &Plan<'_>) -> Vec<ObjectId> {
        let of_function = |function: &Function<'_>| [function.inputs].into_iter().chain(plan.api().result(function));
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
