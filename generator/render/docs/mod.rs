//! The doc comment of each item. Every method gives whole lines, or nothing.

mod front;
mod links;

use self::links::Rustdoc;
use super::syntax::comment;
use crate::docs::{self, Item, Medium, Text, bare, linked, paragraphs};
use crate::plan::{self, Enum, Field, Function, Object, ObjectId, Path, Plan, Resource, Role, Side, Union, Variant};
use crate::program::Examples;
use crate::prose;

/// The item that stands for a property.
#[derive(Clone, Copy, PartialEq)]
pub enum Member {
    Setter,
    /// A field of an output struct.
    Field,
    Getter,
    /// A function of the module `config`.
    Variable,
}

pub struct Docs<'p, 'a> {
    plan: &'p Plan<'a>,
    text: Text<'p, 'a>,
}

impl<'p, 'a> Docs<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>, examples: &'p Examples<'p>) -> Self {
        Self { plan, text: Text::new(plan, examples) }
    }

    pub fn resource(&self, resource: &Resource<'_>) -> String {
        let at = self.at(&resource.path);
        let guide = format!("Declare it with [`new`](Self::new()) and {}.", self.arguments(resource.inputs, &at));
        outer(&self.text.resource(resource, &guide, &at), 0)
    }

    pub fn function(&self, function: &Function<'_>, indent: usize) -> String {
        outer(&self.text.function(function, "", &self.at(&function.path)), indent)
    }

    pub fn object(&self, object: &Object<'_>, side: Side) -> String {
        let Some(path) = object.path(side) else { return String::new() };
        let at = Rustdoc { arguments: (side == Side::Input).then_some(path), ..self.at(path) };
        let owner = || self.owner(object, &at);
        let described = || self.text.description(object.description, &[object], &at);
        let text = match object.role {
            Role::ResourceInputs | Role::FunctionInputs => format!("The arguments of {}.", owner()),
            Role::ResourceState => format!("What is known of an existing {}.", owner()),
            Role::FunctionResult => paragraphs([format!("The result of {}.", owner()), described()]),
            Role::Type | Role::ResourceOutputs | Role::Config => described(),
        };
        let required = at.arguments.map(|_| required(object, &at)).filter(|names| !names.is_empty());
        outer(&paragraphs([text].into_iter().chain(required.map(|names| format!("It requires {names}.")))), 0)
    }

    pub fn field(&self, object: &Object<'_>, field: &Field<'_>, member: Member, indent: usize) -> String {
        let side = if member == Member::Setter { Side::Input } else { Side::Output };
        let resource = || self.plan.resource(object.token).map(|resource| &resource.path);
        let home = object.path(side).or_else(resource).map(|path| &*path.home);
        let at = Rustdoc {
            plan: self.plan,
            home,
            arguments: object.args.as_ref().filter(|_| side == Side::Input),
            links_setters: side == Side::Input,
        };
        outer(&self.text.field(object, field, side, &at), indent)
    }

    pub fn enumeration(&self, item: &Enum<'_>) -> String {
        outer(&self.text.description(&item.docs.description, &[], &self.at(&item.path)), 0)
    }

    pub fn variant(&self, variant: &Variant<'_>) -> String {
        let at = Rustdoc { plan: self.plan, home: None, arguments: None, links_setters: false };
        outer(&self.text.description(&variant.model.docs.description, &[], &at), 4)
    }

    pub fn union(&self) -> String {
        outer("One of several types. A setter also takes any of them as it is.", 0)
    }

    pub fn member(&self, union: &Union<'_>, member: &plan::Member<'_>) -> String {
        let text = |(property, tag)| format!("Its {} is {}.", prose::code(property), prose::code(tag));
        outer(&union.tags(member).next().map(text).unwrap_or_default(), 4)
    }

    /// The doc comment of the item at `path`.
    fn at<'s>(&'s self, path: &'s Path) -> Rustdoc<'s> {
        Rustdoc { plan: self.plan, home: Some(&path.home), arguments: None, links_setters: true }
    }

    /// An argument struct, and what has to be set in it.
    fn arguments(&self, id: ObjectId, at: &Rustdoc<'_>) -> String {
        let object = &self.plan[id];
        let args = object.args.as_ref().map(|path| linked(&path.name, at.item(Item::Type(path)))).unwrap_or_default();
        match required(object, at) {
            names if names.is_empty() => args,
            names => format!("{args}, which requires {names}"),
        }
    }

    /// The resource or function that a list of properties belongs to.
    fn owner(&self, object: &Object<'_>, at: &Rustdoc<'_>) -> String {
        let item = match object.role {
            Role::FunctionInputs | Role::FunctionResult => {
                self.plan.function(object.token).map(|item| Item::Function(&item.path))
            }
            _ => self.plan.resource(object.token).map(|item| Item::Resource(&item.path)),
        };
        item.map_or_else(|| prose::code(object.token), |item| linked(bare(&item.path().name), at.item(item)))
    }
}

fn required(object: &Object<'_>, at: &Rustdoc<'_>) -> String {
    docs::enumerate(object.required().map(|field| linked(bare(&field.name), at.field(object, field))).collect())
}

fn outer(markdown: &str, indent: usize) -> String {
    comment(markdown, "///", indent)
}
