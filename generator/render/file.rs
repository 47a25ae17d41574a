//! One source file: how it names things, and the items in it.

use std::cell::Cell;

use askama::Template;

use super::docs::Docs;
use super::layout::{Content, Unit};
use super::syntax::{Header, literal};
use super::{lines, pulumi, rendered, terraform};
use crate::model::Engine;
use crate::plan::api::{Api, Call, Purpose, Reading, Signature, Spelling};
use crate::plan::{Direction, Field, Function, ObjectId, Path, Plan, Resource, Space, Twins, Ty};

/// What the templates of one file share.
///
/// A schema may define a `String` or an `Output`, so a file imports only modules: the runtime's `rt`, and its own
/// module's `types` and `missing`. The names of the prelude go through `rt` where the file itself defines one.
pub struct File<'p> {
    pub plan: &'p Plan<'p>,
    pub api: Api<'p>,
    pub docs: &'p Docs<'p, 'p>,
    pub unit: &'p Unit<'p, 'p>,
    /// The objects whose structs it defines.
    pub objects: Vec<ObjectId>,
    twins: &'p Twins<'p>,
    shadows_prelude: bool,
    names_types: Cell<bool>,
    names_missing: Cell<bool>,
}

#[derive(Template)]
#[template(path = "rust/imports.rs.j2", escape = "none")]
struct Imports<'t> {
    runtime: &'t str,
    /// The path below the crate of the file's module.
    module: &'t str,
    submodules: Vec<&'t str>,
}

/// A function or method, ready for a template.
pub struct Method<'p> {
    pub header: Header,
    pub signature: String,
    pub purpose: Purpose<'p>,
    /// The literal of the property that it sets or reads, if it does.
    pub wire: String,
}

pub fn render<'p>(plan: &'p Plan<'p>, docs: &'p Docs<'p, 'p>, twins: &'p Twins<'p>, unit: &'p Unit<'p, 'p>) -> String {
    let is_prelude = |path: &Path| ["String", "Vec", "Option", "Box"].contains(&path.name.as_str());
    let shadows_prelude = match &unit.content {
        Content::Resource(item) => is_prelude(&item.path),
        Content::Types(types) => types.iter().filter_map(|ty| plan.path_of(ty, Direction::Output)).any(is_prelude),
        Content::Function(_) | Content::Config(_) => false,
    };
    let (api, objects, names_types, names_missing) = (plan.api(), unit.objects(plan), false.into(), false.into());
    let file = File { plan, api, docs, unit, objects, twins, shadows_prelude, names_types, names_missing };
    let mut body = String::new();
    match plan.package.engine {
        Engine::Pulumi => pulumi::render(&mut body, &file),
        Engine::Terraform => terraform::render(&mut body, &file),
    }
    let named = [(Space::Missing, file.names_missing), (Space::Types, file.names_types)];
    let submodules = named.into_iter().filter(|(_, is_named)| is_named.get()).filter_map(|(space, _)| space.module());
    let (runtime, module) = (plan.package.engine.name(), &unit.placement.module);
    let mut text = rendered(&Imports { runtime, module, submodules: submodules.collect() });
    text.reserve_exact(body.len());
    lines::fit(&body, &mut text);
    text
}

impl<'p> File<'p> {
    /// A generated item, as this file names it.
    pub fn name(&self, path: &Path) -> String {
        let mut text = String::new();
        self.item(path, &mut text);
        text
    }

    /// The type that a setter's argument has to fit.
    pub fn written(&self, ty: &Ty) -> String {
        self.plan.spell(ty, Direction::Input, self)
    }

    pub fn read(&self, reading: Reading<'_>) -> String {
        self.plan.spell_reading(None, reading, self)
    }

    /// An object's argument struct, finished.
    pub fn args(&self, id: ObjectId) -> String {
        self.written(&Ty::Object(id))
    }

    fn method(&self, signature: &Signature<'p>, header: Header) -> Method<'p> {
        let wire = signature.field().map(|field| literal(field.wire())).unwrap_or_default();
        Method { header, signature: self.plan.spell_signature(signature, self), purpose: signature.purpose, wire }
    }

    /// A method that every item of its kind has, whose doc comment is in the template.
    pub fn built_in(&self, signature: &Signature<'p>) -> Method<'p> {
        self.method(signature, Header::new(String::new()))
    }

    /// The setter, helper or getter of one of the object's properties.
    pub fn accessor(&self, object: ObjectId, signature: &Signature<'p>) -> Method<'p> {
        let header = match signature.purpose {
            Purpose::Set(field) => self.property(object, field, Direction::Input, signature.name),
            Purpose::Get(field) => self.property(object, field, Direction::Output, signature.name),
            Purpose::Build(field, helper) | Purpose::Append(field, helper) => {
                Header::new(self.docs.helper(field, helper)).deprecated(field.property.docs.deprecation.as_deref())
            }
            _ => unreachable!("an accessor has a property"),
        };
        self.method(signature, if signature.receiver.is_some() { header.indented() } else { header })
    }

    pub fn getters(&self, object: ObjectId) -> impl Iterator<Item = Method<'p>> {
        self.api.getters(object).map(move |getter| self.accessor(object, &getter))
    }

    /// What stands above `name`, which is a property's setter, getter or field.
    pub fn property(&self, object: ObjectId, field: &Field<'_>, direction: Direction, name: &str) -> Header {
        let header = Header::new(self.docs.field(&self.plan[object], field, direction)).alias(field.wire(), name);
        header.deprecated(field.property.docs.deprecation.as_deref())
    }

    /// What stands above a resource, which the search also finds by `alias`.
    pub fn resource_header(&self, resource: &Resource<'_>, alias: &str) -> Header {
        let header = Header::new(self.docs.resource(resource)).alias(alias, &resource.path.name);
        header.deprecated(resource.model.docs.deprecation.as_deref())
    }

    /// One form of a function of the schema, or a method.
    pub fn call(&self, function: &Function<'_>, signature: &Signature<'p>) -> Method<'p> {
        let Purpose::Call(call) = signature.purpose else { unreachable!("it is a form of the function") };
        let header =
            Header::new(self.docs.function(function, call)).deprecated(function.model.docs.deprecation.as_deref());
        let header = match call {
            Call::Usual => header.alias(&function.model.name.name, signature.name),
            Call::Method => header.alias(&function.model.name.name, signature.name).indented(),
            Call::WithOptions | Call::Blocking => header,
        };
        self.method(signature, header)
    }

    /// Whether `path`, which is outside `types`, is defined in this file.
    fn defines(&self, path: &Path) -> bool {
        let is_struct_of =
            |id: &ObjectId| [&self.plan[*id].args, &self.plan[*id].output].into_iter().flatten().any(|own| own == path);
        match self.unit.content {
            Content::Types(_) => false,
            Content::Resource(item) if item.path == *path => true,
            _ => self.objects.iter().any(is_struct_of),
        }
    }
}

impl Spelling for File<'_> {
    const IS_SOURCE: bool = true;

    fn item(&self, path: &Path, text: &mut String) {
        let path = self.twins.paths.get(path).copied().unwrap_or(path);
        let is_here = std::ptr::eq(&*path.placement, self.unit.placement) || *path.placement == *self.unit.placement;
        match (path.space, &path.scope) {
            _ if !path.is_local() => return text.extend(["::", &path.absolute()]),
            // Only its own item and its own file name a scoped type.
            (Space::Types, Some(_)) if is_here && matches!(self.unit.content, Content::Types(_)) => {
                // A name of one letter could be taken for a type parameter.
                text.push_str(if path.name.len() == 1 { "self::" } else { "" })
            }
            (Space::Types, scope) if is_here => {
                self.names_types.set(true);
                text.push_str("types::");
                scope.iter().for_each(|scope| text.extend([scope, "::"]));
            }
            (Space::Missing, _) if is_here => {
                self.names_missing.set(true);
                text.push_str("missing::");
            }
            (Space::Items | Space::State, _) if is_here && self.defines(path) => {}
            _ => return text.extend(["crate::", &path.in_crate()]),
        }
        text.push_str(&path.name);
    }

    fn prelude(&self) -> &'static str {
        if self.shadows_prelude { self.runtime() } else { "" }
    }

    fn runtime(&self) -> &'static str {
        "rt::"
    }
}
