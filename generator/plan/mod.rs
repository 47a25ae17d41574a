//! Every decision about Rust: what is selected, its names, types, modules and features, and whether it is boxed,
//! written or read. Rendering, examples, reference pages and the diff ask the plan, and derive no name again.

pub mod api;
mod catalog;
mod cycles;
mod features;
mod items;
mod lower;
mod members;
pub mod names;
mod path;
mod rules;
mod select;
mod structs;
mod twins;
mod used;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Index;

pub use self::api::{Readable, Spelling};
pub use self::items::*;
pub use self::path::{Path, Placement, Space};
pub use self::twins::Twins;
use crate::model::{Engine, Package};
use crate::usage::Usage;
use crate::{Error, Result};

/// A package, and how much of it becomes a crate.
#[derive(Debug, Clone, Copy)]
#[warn(missing_docs)]
pub struct Source<'a> {
    /// The schema.
    pub package: &'a Package,
    /// Patterns such as `compute.Network` and `storage.*`; none means everything.
    pub only: &'a [String],
    /// The source that uses the crate. The generated crate then has no features, and holds only what that source names
    /// and what `only` adds. Reports and reference pages are still about all of it.
    pub used_by: Option<&'a Usage>,
    /// The crate's name, if it is not to be `pulumi-NAME` or `terraform-NAME`.
    pub crate_name: Option<&'a str>,
}

impl<'a> From<&'a Package> for Source<'a> {
    fn from(package: &'a Package) -> Self {
        Self { package, only: &[], used_by: None, crate_name: None }
    }
}

impl Source<'_> {
    /// The name of its crate, as Cargo spells it.
    pub fn crate_name(&self) -> String {
        let usual = || {
            let words = names::snake(&self.package.name.to_lowercase());
            format!("{}-{}", self.package.engine.name(), words.trim_start_matches('_').replace('_', "-"))
        };
        self.crate_name.map_or_else(usual, str::to_owned)
    }
}

/// One crate.
#[derive(Debug, Clone)]
pub struct Plan<'a> {
    pub package: &'a Package,
    /// As Cargo spells it: `pulumi-gcp`.
    pub crate_name: String,
    /// By path, so the root is first and a module comes before those in it.
    pub modules: Vec<Module>,
    /// By name, without `full`.
    pub features: BTreeMap<String, Feature>,
    /// By token, the provider among them.
    pub resources: Vec<Resource<'a>>,
    /// By token, without methods.
    pub functions: Vec<Function<'a>>,
    /// The configuration variables, and the path of the module `config`, if there are any.
    pub config: Option<(ObjectId, Path)>,
    /// Every list of properties, those of other packages' types among them.
    pub objects: Vec<Object<'a>>,
    pub enums: Vec<Enum<'a>>,
    pub unions: Vec<Union<'a>>,
    /// The plans of the packages that the schema refers to, directly or through their types.
    pub dependencies: Vec<Plan<'a>>,
    /// The crates that this one names, each with the features that it always needs.
    pub uses: BTreeMap<String, BTreeSet<String>>,
    pub warnings: Vec<Error>,
    /// This package's objects and enums, by token.
    types: BTreeMap<&'a str, Ty>,
}

impl<'a> Plan<'a> {
    /// Plans the crate for `source`, which is whole if it has `used_by`: [`Self::of_crates`] cuts that down. The packages
    /// that it refers to are looked for in `with`, by name.
    pub fn new(source: impl Into<Source<'a>>, with: &[Source<'a>]) -> Result<Self> {
        Self::below(source.into(), with, &[])
    }

    /// `dependents` names the packages whose plans are waiting for this one.
    fn below(source: Source<'a>, with: &[Source<'a>], dependents: &[&str]) -> Result<Self> {
        let stages = || {
            let selection = select::select(source)?;
            let (mut plan, mut catalogs) = lower::lower(source, &selection, with, dependents)?;
            structs::assign(&mut plan, &mut catalogs);
            members::name(&mut plan, &mut catalogs);
            cycles::break_cycles(&mut plan);
            if plan.package.engine == Engine::Pulumi {
                rules::assign(&mut plan, &mut catalogs)?;
            }
            features::assign(&mut plan);
            Ok(plan)
        };
        stages().map_err(|error: Error| error.in_file(&source.package.origin))
    }

    fn empty(package: &'a Package, crate_name: String) -> Self {
        Self {
            package,
            crate_name,
            modules: Vec::new(),
            features: BTreeMap::new(),
            resources: Vec::new(),
            functions: Vec::new(),
            config: None,
            objects: Vec::new(),
            enums: Vec::new(),
            unions: Vec::new(),
            dependencies: Vec::new(),
            uses: BTreeMap::new(),
            warnings: Vec::new(),
            types: BTreeMap::new(),
        }
    }

    /// The plan of the package with that name, if the schema refers to it.
    pub fn dependency(&self, package: &str) -> Option<&Self> {
        self.dependencies.iter().find(|plan| plan.package.name == package)
    }

    /// Whether the crate needs that of `package`, at any remove.
    pub fn depends_on(&self, package: &str) -> bool {
        self.dependencies.iter().any(|plan| plan.package.name == package || plan.depends_on(package))
    }

    /// The crate's name as Rust spells it: `pulumi_gcp`.
    pub fn library(&self) -> String {
        self.crate_name.replace('-', "_")
    }

    pub fn resource(&self, token: &str) -> Option<&Resource<'a>> {
        self.resources.binary_search_by(|item| item.token.cmp(token)).ok().map(|index| &self.resources[index])
    }

    pub fn function(&self, token: &str) -> Option<&Function<'a>> {
        self.functions.binary_search_by(|item| item.token.cmp(token)).ok().map(|index| &self.functions[index])
    }

    /// This package's object or enum with that token.
    pub fn named_type(&self, token: &str) -> Option<&Ty> {
        self.types.get(token)
    }

    /// This package's objects and enums, by token.
    pub fn named_types(&self) -> impl Iterator<Item = (&'a str, &Ty)> {
        self.types.iter().map(|(token, ty)| (*token, ty))
    }

    /// The module with that path below the crate.
    pub fn module(&self, path: &str) -> Option<&Module> {
        self.modules.binary_search_by(|module| module.path.as_str().cmp(path)).ok().map(|index| &self.modules[index])
    }

    /// The modules within `module` at any depth, by path.
    pub fn descendants(&self, module: &Module) -> &[Module] {
        let prefix = if module.path.is_empty() { String::new() } else { format!("{}::", module.path) };
        let later = &self.modules[self.modules.partition_point(|other| other.path <= prefix)..];
        &later[..later.partition_point(|other| other.path.starts_with(&prefix))]
    }

    /// The modules directly within `module`, each with its name.
    pub fn children(&self, module: &Module) -> impl Iterator<Item = (&str, &Module)> {
        self.descendants(module).iter().filter_map(|other| {
            let (parent, name) = other.path.rsplit_once("::").unwrap_or(("", &other.path));
            (parent == module.path).then_some((name, other))
        })
    }

    /// The feature without which this crate's items of `placement` are not compiled, if there is one.
    pub fn gate<'h>(&self, placement: &'h Placement) -> Option<&'h str> {
        placement.feature.as_deref().filter(|name| self.features.get(*name).is_some_and(|feature| feature.gated))
    }

    /// The features that gate something.
    pub fn gates(&self) -> impl Iterator<Item = &str> {
        self.features.iter().filter(|(_, feature)| feature.gated).map(|(name, _)| name.as_str())
    }

    /// Every struct, enum and resource that this crate defines.
    pub fn type_paths(&self) -> impl Iterator<Item = &Path> {
        let structs = self.objects.iter().flat_map(|object| [&object.args, &object.output, &object.projection]);
        let paths = (structs.flatten())
            .chain(self.enums.iter().map(|item| &item.path))
            .chain(self.unions.iter().map(|item| &item.path))
            .chain(self.resources.iter().map(|item| &item.path));
        paths.filter(|path| path.is_local())
    }

    /// The items of `types` that their module re-exports, each with that shorter path: `lambda::Runtime` for
    /// `lambda::types::Runtime`. An item of the module itself has first call on a name, even one that is added later.
    pub fn shortcuts(&self) -> impl Iterator<Item = (&Path, Path)> {
        let taken: HashSet<_> = self.type_paths().filter(|path| path.space == Space::Items).collect();
        let nested = self.type_paths().filter(|path| path.space == Space::Types && path.scope.is_none());
        let shortened = nested.map(|path| (path, Path { space: Space::Items, ..path.clone() }));
        shortened.filter(move |(_, short)| !taken.contains(short))
    }

    /// Free functions, then methods.
    pub fn callables(&self) -> impl Iterator<Item = &Function<'a>> {
        self.functions.iter().chain(self.resources.iter().flat_map(|resource| &resource.methods))
    }

    /// Some features, and all that they turn on.
    pub fn enabled_by<'f>(&'f self, features: impl IntoIterator<Item = &'f str>) -> BTreeSet<&'f str> {
        let (mut pending, mut enabled) = (Vec::from_iter(features), BTreeSet::new());
        while let Some(name) = pending.pop() {
            if enabled.insert(name) {
                let next = self.features.get(name).into_iter().flat_map(|feature| &feature.enables);
                pending.extend(next.map(String::as_str));
            }
        }
        enabled
    }

    /// Every object and union.
    pub fn composites(&self) -> impl Iterator<Item = Ty> + use<> {
        let objects = (0..self.objects.len()).map(|index| Ty::Object(ObjectId(index)));
        objects.chain((0..self.unions.len()).map(|index| Ty::Union(UnionId(index))))
    }

    /// Every object, union and enum.
    pub fn all_types(&self) -> impl Iterator<Item = Ty> + use<> {
        self.composites().chain((0..self.enums.len()).map(|index| Ty::Enum(EnumId(index))))
    }

    /// Whether `ty` is the arguments or outputs of an item, and so no type of the schema.
    pub fn is_own_list(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Object(id) if self[*id].role != Role::Type)
    }

    /// The types of an object's fields or a union's members.
    pub fn parts(&self, ty: &Ty) -> impl Iterator<Item = &Ty> + use<'_, 'a> {
        let fields = if let Ty::Object(id) = ty { &self[*id].fields[..] } else { &[] };
        let members = if let Ty::Union(id) = ty { &self[*id].members[..] } else { &[] };
        fields.iter().map(|field| &field.ty).chain(members.iter().map(|member| &member.ty))
    }

    /// Whether the schema marks the field, or anything within its value, as secret.
    pub fn holds_secret(&self, field: &Field<'_>) -> bool {
        let has_secret =
            |ty: &Ty| matches!(ty, Ty::Object(id) if self[*id].fields.iter().any(|field| field.property.secret));
        let mut seen = HashSet::new();
        field.property.secret || self.reach([&field.ty], |ty| seen.insert(ty.clone())).iter().any(has_secret)
    }

    /// The objects, enums and unions that `roots` are or hold at any depth. One that `admit` refuses is left out and
    /// not looked into; it has to refuse a type that it has seen, or a cycle never ends.
    pub fn reach<'t>(&self, roots: impl IntoIterator<Item = &'t Ty>, mut admit: impl FnMut(&Ty) -> bool) -> Vec<Ty> {
        let mut found = Vec::new();
        let mut visit = |ty: &Ty, found: &mut Vec<Ty>| {
            ty.each_leaf(&mut |leaf| {
                if matches!(leaf, Ty::Object(_) | Ty::Enum(_) | Ty::Union(_)) && admit(leaf) {
                    found.push(leaf.clone());
                }
            });
        };
        roots.into_iter().for_each(|root| visit(root, &mut found));
        let mut next = 0;
        while let Some(ty) = found.get(next) {
            self.parts(ty).for_each(|part| visit(part, &mut found));
            next += 1;
        }
        found
    }
}

impl Resource<'_> {
    /// The types from which everything that it uses is reached.
    pub fn roots(&self) -> impl Iterator<Item = Ty> {
        let own = [self.inputs, self.outputs].into_iter().chain(self.state).map(Ty::Object);
        own.chain(self.methods.iter().flat_map(Function::roots))
    }
}

impl Function<'_> {
    /// The types from which everything that it uses is reached.
    pub fn roots(&self) -> impl Iterator<Item = Ty> {
        [Ty::Object(self.inputs)].into_iter().chain(self.returns.clone())
    }
}

impl<'a> Index<ObjectId> for Plan<'a> {
    type Output = Object<'a>;
    fn index(&self, id: ObjectId) -> &Object<'a> {
        &self.objects[id.0]
    }
}

impl<'a> Index<EnumId> for Plan<'a> {
    type Output = Enum<'a>;
    fn index(&self, id: EnumId) -> &Enum<'a> {
        &self.enums[id.0]
    }
}

impl<'a> Index<UnionId> for Plan<'a> {
    type Output = Union<'a>;
    fn index(&self, id: UnionId) -> &Union<'a> {
        &self.unions[id.0]
    }
}
