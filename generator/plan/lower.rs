//! Turns the selected items, and all that they reach, into the plan's tables.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use foldhash::HashMap;

use super::catalog::{CONFIG, Catalog, Catalogs, args_name};
use super::select::Selection;
use super::{
    Enum, EnumId, Field, Function, Object, ObjectId, Path, Plan, Resource, ResourceRef, Role, Source, Space, Ty, Union,
    UnionId, UnionMember, names,
};
use crate::model::{self, Docs, Package, Property, Ref, ResourceKind, Returns, Shape, Type};
use crate::{Error, Result};

struct Lowering<'a, 'w> {
    plan: Plan<'a>,
    catalogs: Catalogs<'a>,
    has_features: bool,
    with: &'w [Source<'a>],
    dependents: &'w [&'w str],
    /// Objects and enums, by package and token.
    named: HashMap<(&'a str, &'a str), Ty>,
    unions: HashMap<(&'a str, &'a str, &'a str, &'a model::Union), UnionId>,
    /// Objects whose fields are still to be lowered. A queue, since chains of types can be longer than the stack.
    unfilled: VecDeque<(ObjectId, Owner<'a>, &'a [Property])>,
    /// This package's resources that are selected or referred to, and those of them not lowered yet.
    wanted: BTreeSet<&'a str>,
    unlowered: Vec<&'a str>,
}

/// The item that a list of properties belongs to.
#[derive(Clone)]
struct Owner<'a> {
    package: &'a Package,
    token: &'a str,
    docs: &'a Docs,
    /// Its path. A union among its properties goes in the same module, under a name that begins with this one.
    path: Path,
}

pub(super) fn lower<'a>(
    source: Source<'a>,
    selection: &Selection<'a>,
    with: &[Source<'a>],
    dependents: &[&str],
) -> Result<(Plan<'a>, Catalogs<'a>)> {
    let package = source.package;
    let plan = Plan::empty(package, source.crate_name());
    let has_features = source.used_by.is_none();
    let mut lowering = Lowering {
        catalogs: BTreeMap::from([(
            package.name.as_str(),
            Catalog::new(package, &plan.crate_name, true, has_features),
        )]),
        plan,
        has_features,
        with,
        dependents,
        named: HashMap::default(),
        unions: HashMap::default(),
        unfilled: VecDeque::new(),
        wanted: selection.resources.iter().copied().collect(),
        unlowered: selection.resources.iter().rev().copied().collect(),
    };
    for token in &selection.functions {
        let function = lowering.function(token)?;
        lowering.plan.functions.push(function);
    }
    lowering.config();
    for token in &selection.types {
        lowering.named(package, token);
    }
    lowering.drain()?;
    lowering.plan.resources.sort_by_key(|resource| resource.token);
    Ok((lowering.plan, lowering.catalogs))
}

impl<'a> Lowering<'a, '_> {
    fn drain(&mut self) -> Result<()> {
        loop {
            // First in, first out, so that a resource's inputs name a union before its outputs do.
            while let Some((id, owner, properties)) = self.unfilled.pop_front() {
                let mut fields = Vec::with_capacity(properties.len());
                for property in properties {
                    fields.push(Field::unnamed(property, self.ty(&property.ty, &owner, &property.name)?));
                }
                self.plan.objects[id.0].fields = fields;
            }
            let Some(token) = self.unlowered.pop() else { return Ok(()) };
            let resource = self.resource(token)?;
            self.plan.resources.push(resource);
        }
    }

    fn catalog(&mut self, package: &Package) -> &mut Catalog<'a> {
        self.catalogs.get_mut(package.name.as_str()).expect("a package is catalogued before its items are lowered")
    }

    fn object(&mut self, owner: &Owner<'a>, role: Role, properties: &'a [Property], args: Option<Path>) -> ObjectId {
        let id = ObjectId(self.plan.objects.len());
        self.plan.objects.push(Object {
            package: &owner.package.name,
            token: owner.token,
            role,
            description: &owner.docs.description,
            deprecation: owner.docs.deprecation.as_deref(),
            fields: Vec::new(),
            args,
            output: None,
            projection: None,
            rules: None,
            constants: Vec::new(),
        });
        self.unfilled.push_back((id, owner.clone(), properties));
        id
    }

    fn resource(&mut self, token: &'a str) -> Result<Resource<'a>> {
        let package = self.plan.package;
        let model = &package.resources[token];
        let path = self.catalog(package).resource(token);
        let owner = Owner { package, token, docs: &model.docs, path: path.clone() };
        let inputs = self.object(&owner, Role::ResourceInputs, &model.inputs, Some(path.sibling(args_name(&path))));
        let outputs = self.object(&owner, Role::ResourceOutputs, &model.outputs, None);
        let has_get = model.kind == ResourceKind::Custom && package.engine == model::Engine::Pulumi;
        let state = has_get.then(|| {
            let args = Path { space: Space::State, ..path.sibling(format!("{}State", names::stem(&path.name))) };
            self.object(&owner, Role::ResourceState, &model.state, Some(args))
        });
        let mut methods = Vec::new();
        for (name, token) in &model.methods {
            // A method that is missing here is an overlay.
            if let Some((token, method)) = package.functions.get_key_value(token) {
                let stem = format!("{}{}", names::stem(&path.name), names::camel(name));
                methods.push(self.callable(token, method, path.sibling(names::snake(name)), &stem)?);
            }
        }
        Ok(Resource { token, model, path, inputs, outputs, state, methods, replace_on_changes: Vec::new() })
    }

    fn function(&mut self, token: &'a str) -> Result<Function<'a>> {
        let package = self.plan.package;
        let model = &package.functions[token];
        let path = self.catalog(package).function(token);
        let scope = self.catalog(package).functions_in(&path.placement);
        let stem = names::stem(&path.name).to_owned();
        let with_options = (package.engine == model::Engine::Pulumi).then(|| scope.derive(format!("{stem}_with")));
        let blocking = model.direct.then(|| scope.derive(format!("{stem}_blocking")));
        Ok(Function { with_options, blocking, ..self.callable(token, model, path, &names::camel(&stem))? })
    }

    /// A function or a method, whose structs' names begin with `stem`.
    fn callable(&mut self, token: &'a str, model: &'a model::Function, path: Path, stem: &str) -> Result<Function<'a>> {
        let package = self.plan.package;
        let owner = Owner { package, token, docs: &model.docs, path: path.sibling(stem) };
        // A Terraform function has only its positional form.
        let args = (package.engine == model::Engine::Pulumi)
            .then(|| self.catalog(package).derive_type(&path.placement, Space::Items, format!("{stem}Args")));
        let inputs = self.object(&owner, Role::FunctionInputs, &model.inputs, args);
        let returns = match &model.returns {
            Returns::Nothing => None,
            Returns::Value(ty) => Some(self.ty(ty, &owner, "")?),
            Returns::Object(result) => {
                let output = self.catalog(package).derive_type(&path.placement, Space::Items, format!("{stem}Result"));
                let id = self.object(&owner, Role::FunctionResult, &result.properties, None);
                let object = &mut self.plan.objects[id.0];
                (object.description, object.output) = (&result.description, Some(output));
                Some(Ty::Object(id))
            }
        };
        let position = |name: &String| model.inputs.iter().position(|input| input.name == *name);
        let positional = model.positional.as_ref().map(|names| names.iter().filter_map(position).collect());
        Ok(Function { token, model, path, with_options: None, blocking: None, inputs, positional, returns })
    }

    fn config(&mut self) {
        static DOCS: Docs = Docs { description: String::new(), deprecation: None };
        let package = self.plan.package;
        if !package.config.is_empty() {
            let placement = self.catalog(package).placement(&[CONFIG.to_owned()]).clone();
            let path = Path { placement, space: Space::Items, scope: None, name: String::new() };
            let owner = Owner { package, token: CONFIG, docs: &DOCS, path: path.clone() };
            self.plan.config = Some((self.object(&owner, Role::Config, &package.config, None), path));
        }
    }

    fn ty(&mut self, ty: &'a Type, owner: &Owner<'a>, property: &'a str) -> Result<Ty> {
        let mut boxed = |inner| self.ty(inner, owner, property).map(Box::new);
        Ok(match ty {
            Type::Bool => Ty::Bool,
            Type::Integer => Ty::Integer,
            Type::Number => Ty::Number,
            Type::String => Ty::String,
            Type::Any => Ty::Any,
            Type::Asset => Ty::Asset,
            Type::Archive => Ty::Archive,
            Type::List(inner) => Ty::List(boxed(inner)?),
            Type::Map(inner) => Ty::Map(boxed(inner)?),
            Type::Set(inner) => Ty::Set(boxed(inner)?),
            Type::Plain(inner) => Ty::Plain(boxed(inner)?),
            Type::Tuple(items) => {
                Ty::Tuple(items.iter().map(|item| self.ty(item, owner, property)).collect::<Result<_>>()?)
            }
            Type::Union(union) => Ty::Union(self.union(union, owner, property)?),
            Type::Named(target) => match self.package_of(target, owner.package)? {
                // The reader has checked a reference within a package.
                package if target.package.is_none() || package.types.contains_key(&target.token) => {
                    self.named(package, &target.token)
                }
                package => return Err(absent(target, owner.package, package)),
            },
            Type::Resource(target) => self.resource_ref(target, owner.package)?,
        })
    }

    fn named(&mut self, package: &'a Package, token: &'a str) -> Ty {
        if let Some(ty) = self.named.get(&(package.name.as_str(), token)) {
            return ty.clone();
        }
        let model = &package.types[token];
        let path = self.catalog(package).named_type(token);
        let ty = match &model.shape {
            Shape::Object(properties) => Ty::Object(self.object(
                &Owner { package, token, docs: &model.docs, path },
                Role::Type,
                properties,
                None,
            )),
            Shape::Enum(values) => {
                let theirs = self
                    .plan
                    .dependency(&package.name)
                    .and_then(|plan| plan.path_of(plan.named_type(token)?, super::Direction::Input));
                let path = theirs.map_or(path, Path::as_foreign);
                self.plan.enums.push(Enum::new(&package.name, token, &model.docs, path, values));
                Ty::Enum(EnumId(self.plan.enums.len() - 1))
            }
        };
        if package.name == self.plan.package.name {
            self.plan.types.insert(token, ty.clone());
        }
        self.named.insert((&package.name, token), ty.clone());
        ty
    }

    fn union(&mut self, union: &'a model::Union, owner: &Owner<'a>, property: &'a str) -> Result<UnionId> {
        let (package, token) = (owner.package.name.as_str(), owner.token);
        if let Some(id) = self.unions.get(&(package, token, property, union)) {
            return Ok(*id);
        }
        let theirs = self.plan.dependency(package).and_then(|plan| {
            plan.unions.iter().find(|other| {
                (other.package, other.token, other.property, other.model) == (package, token, property, union)
            })
        });
        let path = match theirs {
            Some(theirs) => theirs.path.as_foreign(),
            None => {
                let subject = if property.is_empty() { "Result".to_owned() } else { names::camel(property) };
                let name = format!("{}{subject}Union", names::stem(&owner.path.name));
                self.catalog(owner.package).derive_type(&owner.path.placement, Space::Types, name)
            }
        };
        let mut members = Vec::new();
        for member in &union.members {
            let mapping = union.discriminator.iter().flat_map(|discriminator| &discriminator.mapping);
            let tags = mapping.filter(|(_, token)| matches!(member, Type::Named(target) if target.token == **token));
            let tags = tags.map(|(tag, _)| tag.as_str()).collect();
            members.push(UnionMember {
                name: String::new(),
                ty: self.ty(member, owner, property)?,
                tags,
                boxed: false,
            });
        }
        let discriminator = union.discriminator.as_ref().map(|discriminator| discriminator.property.as_str());
        let id = UnionId(self.plan.unions.len());
        self.plan.unions.push(Union {
            package,
            token,
            property,
            model: union,
            path,
            discriminator,
            members,
            default: 0,
        });
        self.unions.insert((package, token, property, union), id);
        Ok(id)
    }

    fn resource_ref(&mut self, target: &'a Ref, from: &'a Package) -> Result<Ty> {
        let package = self.package_of(target, from)?;
        let token = target.token.as_str();
        let path = match self.plan.dependency(&package.name) {
            Some(plan) => plan.resource(token).ok_or_else(|| absent(target, from, package))?.path.as_foreign(),
            None => {
                if self.wanted.insert(token) {
                    self.unlowered.push(token);
                }
                self.catalog(package).resource(token)
            }
        };
        Ok(Ty::Resource(Arc::new(ResourceRef { package: package.name.clone(), token: token.to_owned(), path })))
    }

    /// The package that a reference in `from` leads to. Another package is planned when it is first needed.
    fn package_of(&mut self, target: &Ref, from: &'a Package) -> Result<&'a Package> {
        let Some(wanted) = &target.package else { return Ok(from) };
        let (name, version) = (&wanted.name, &wanted.version);
        if *name == self.plan.package.name || self.dependents.contains(&name.as_str()) {
            return Err(at(
                target,
                from,
                format!("{name} {version} leads back to this package, and crates cannot form a cycle"),
            ));
        }
        if let Some(catalog) = self.catalogs.get(name.as_str()) {
            return Ok(catalog.package);
        }
        let source =
            self.with.iter().find(|source| source.package.name == *name && source.package.engine == from.engine);
        let source = *source.ok_or_else(|| {
            at(target, from, format!("this refers to the package {name} {version}; supply its schema with --with, or add it to the manifest"))
        })?;
        let package = source.package;
        if let Some(supplied) = package.version.as_ref().filter(|supplied| *supplied != version) {
            let message = format!("this refers to {name} {version}, but {} is version {supplied}", package.origin);
            self.plan.warnings.push(at(target, from, message));
        }
        let dependents = [self.dependents, &[&self.plan.package.name]].concat();
        self.plan.dependencies.push(Plan::below(source, self.with, &dependents)?);
        self.catalogs.insert(&package.name, Catalog::new(package, &self.plan.crate_name, false, self.has_features));
        Ok(package)
    }
}

/// A problem with a reference to another package, at the first place that makes it.
fn at(target: &Ref, from: &Package, message: String) -> Error {
    Error { place: from.external.get(target).cloned(), ..Error::new(message).in_file(&from.origin) }
}

fn absent(target: &Ref, from: &Package, package: &Package) -> Error {
    at(target, from, format!("{:?} is not among the items generated from {}", target.token, package.origin))
}
