//! The public items of a crate, and the fields and functions that each has.

use super::{Api, Call, Presence, Reading, Signature};
use crate::model::Engine;
use crate::plan::{Direction, EnumId, Field, Function, ObjectId, Path, Resource, Role, Ty, UnionId};

/// Something that a program names by a path.
#[derive(Debug, Clone)]
pub struct Item<'p> {
    /// That of a method names it within its resource.
    pub path: Path,
    pub form: Form<'p>,
}

/// What kind of item it is, and what it is made from.
#[derive(Debug, Clone, Copy)]
pub enum Form<'p> {
    Resource(&'p Resource<'p>),
    Function(&'p Function<'p>, Call),
    /// The struct through which an object is written.
    Args(ObjectId),
    /// The type that an object is read as.
    Output(ObjectId),
    /// The struct with the getters of an object that is not known yet.
    Projection(ObjectId),
    Enum(EnumId),
    Union(UnionId),
    /// The module of configuration getters.
    Config(ObjectId),
}

impl<'p> Api<'p> {
    /// Every item that the crate defines: each resource and function with its structs, `config`, then the types.
    pub fn items(self) -> Vec<Item<'p>> {
        let plan = self.plan;
        let mut items = Vec::new();
        items.extend(plan.resources.iter().flat_map(|resource| self.of_resource(resource)));
        items.extend(plan.functions.iter().flat_map(|function| self.of_function(function)));
        items.extend(plan.config.iter().flat_map(|(id, path)| local(path, Form::Config(*id))));
        let types = (0..plan.objects.len()).map(ObjectId).filter(|id| plan[*id].role == Role::Type);
        items.extend(types.flat_map(|id| self.of_object(id)));
        items.extend((0..plan.enums.len()).map(EnumId).filter_map(|id| local(&plan[id].path, Form::Enum(id))));
        items.extend((0..plan.unions.len()).map(UnionId).filter_map(|id| local(&plan[id].path, Form::Union(id))));
        items
    }

    /// The resource, its methods with their structs, and its own structs.
    pub fn of_resource(self, resource: &'p Resource<'p>) -> impl Iterator<Item = Item<'p>> {
        let methods = resource.methods.iter().flat_map(move |method| self.of_function(method));
        let structs = [resource.inputs].into_iter().chain(resource.state).flat_map(move |id| self.of_object(id));
        local(&resource.path, Form::Resource(resource)).into_iter().chain(methods).chain(structs)
    }

    /// Each form of the function, and its structs.
    pub fn of_function(self, function: &'p Function<'p>) -> impl Iterator<Item = Item<'p>> {
        let forms = Call::ALL.into_iter().filter_map(move |call| {
            let path = function.path.sibling(self.call(function, call)?.name);
            Some(Item { path, form: Form::Function(function, call) })
        });
        let structs = self.result(function).into_iter().chain([function.inputs]);
        forms.chain(structs.flat_map(move |id| self.of_object(id)))
    }

    /// The object that a function returns, if that is its own and no type of the schema.
    pub fn result(self, function: &Function<'_>) -> Option<ObjectId> {
        match function.returns {
            Some(Ty::Object(id)) if self.plan[id].role == Role::FunctionResult => Some(id),
            _ => None,
        }
    }

    /// The structs that this crate defines for an object.
    pub fn of_object(self, id: ObjectId) -> impl Iterator<Item = Item<'p>> {
        let object = &self.plan[id];
        let structs = [
            (&object.output, Form::Output(id)),
            (&object.args, Form::Args(id)),
            (&object.projection, Form::Projection(id)),
        ];
        structs.into_iter().filter_map(|(path, form)| local(path.as_ref()?, form))
    }

    /// The functions within an item, but for an argument struct's `new` and the schema's methods, which are items.
    pub fn functions_in(self, form: Form<'p>) -> Vec<Signature<'p>> {
        match form {
            Form::Resource(resource) => {
                let built_in = self.constructors(resource).into_iter().chain(self.identifiers(resource));
                built_in.chain(self.getters(resource.outputs)).collect()
            }
            Form::Args(id) => self.setters(id).collect(),
            Form::Projection(id) | Form::Config(id) => self.getters(id).collect(),
            Form::Enum(id) => self.conversions(&self.plan[id]).into(),
            Form::Function(..) | Form::Output(_) | Form::Union(_) => Vec::new(),
        }
    }

    /// Whether the type that an object is read as has fields. No Terraform program ever holds an object, so there it
    /// is only a name for references to carry.
    pub fn has_fields(self) -> bool {
        self.engine() == Engine::Pulumi
    }

    /// The public fields of the type that an object is read as, in the order of wire names.
    pub fn fields(self, object: ObjectId) -> impl Iterator<Item = (&'p Field<'p>, Reading<'p>)> {
        self.plan[object].fields_for(Direction::Output).filter(move |_| self.has_fields()).map(|field| {
            let presence = if field.required_output { Presence::Always } else { Presence::Optional };
            (field, Reading { ty: Some(&field.ty), presence, boxed: field.boxed })
        })
    }

    /// The variants of a union: each one's name, and what it holds.
    pub fn variants(self, union: UnionId) -> impl Iterator<Item = (&'p str, Reading<'p>)> {
        let members = self.plan[union].members.iter();
        members.map(|member| (member.name.as_str(), Reading { boxed: member.boxed, ..Reading::of(Some(&member.ty)) }))
    }
}

/// The item, unless another crate defines it.
fn local<'p>(path: &Path, form: Form<'p>) -> Option<Item<'p>> {
    path.is_local().then(|| Item { path: path.clone(), form })
}
