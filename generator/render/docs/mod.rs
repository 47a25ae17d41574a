//! The doc comment of each item, as Markdown. It is empty where there is nothing to say.

mod front;
mod holders;
mod links;

use self::holders::Holders;
use self::links::Rustdoc;
use crate::docs::{Examples, Item, Medium, Text, bare, linked, paragraphs};
use crate::model::Engine;
use crate::plan::api::Call;
use crate::plan::{
    Direction, EnumId, Field, Function, Helper, Object, ObjectId, Path, Plan, Resource, Role, Ty, Union, UnionId,
    UnionMember, Variant,
};
use crate::prose;

pub struct Docs<'p, 'a> {
    plan: &'p Plan<'a>,
    text: Text<'p, 'a>,
    holders: Holders<'p, 'a>,
}

impl<'p, 'a> Docs<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>, examples: &'p Examples<'p>) -> Self {
        Self { plan, text: Text::new(plan, examples), holders: Holders::new(plan) }
    }

    pub fn resource(&self, resource: &Resource<'_>) -> String {
        let (at, inputs) = (self.at(&resource.path), &self.plan[resource.inputs]);
        let args = inputs.args.as_ref().map(|path| linked(&path.name, at.item(Item::Type(path)))).unwrap_or_default();
        let guide = paragraphs([format!("Declare it with [`new`](Self::new()) and {args}."), required(inputs, &at)]);
        self.text.resource(resource, &guide, &at)
    }

    pub fn function(&self, function: &Function<'_>, call: Call) -> String {
        let usual = bare(&function.path.name);
        match call {
            Call::Usual | Call::Method => self.text.function(function, "", &self.at(&function.path)),
            Call::WithOptions => format!("Like [`{usual}()`], with options."),
            Call::Blocking => {
                format!("Like [`{usual}()`], but waits for the result. It fails if that is unknown or secret.")
            }
        }
    }

    /// The argument struct of an object, or the type that it is read as.
    pub fn object(&self, id: ObjectId, direction: Direction) -> String {
        let object = &self.plan[id];
        let Some(path) = object.path(direction) else { return String::new() };
        let at = Rustdoc { arguments: (direction == Direction::Input).then_some(path), ..self.at(path) };
        let owner = || self.owner(object, &at);
        let described = || self.text.description(object.description, &[object], &at);
        let text = match object.role {
            Role::ResourceInputs | Role::FunctionInputs => format!("The arguments of {}.", owner()),
            Role::ResourceState => format!("What is known of an existing {}.", owner()),
            Role::FunctionResult => paragraphs([format!("The result of {}.", owner()), described()]),
            Role::Type | Role::ResourceOutputs | Role::Config => {
                paragraphs([described(), self.holders.of(&Ty::Object(id), direction, &at)])
            }
        };
        let usage = match (direction, &object.projection) {
            (Direction::Input, _) => required(object, &at),
            (Direction::Output, Some(projection)) if !self.plan.api().has_fields() => {
                format!("A reference to one has the methods of [`{}`].", projection.name)
            }
            (Direction::Output, _) => String::new(),
        };
        paragraphs([text, usage])
    }

    /// A property's setter, or else its getter or field.
    pub fn field(&self, object: &Object<'_>, field: &Field<'_>, direction: Direction) -> String {
        let resource = || self.plan.resource(object.token).map(|resource| &resource.path);
        let placement = object.path(direction).or_else(resource).map(|path| &*path.placement);
        let at = Rustdoc {
            plan: self.plan,
            placement,
            arguments: object.args.as_ref().filter(|_| direction == Direction::Input),
            links_setters: direction == Direction::Input,
        };
        self.text.field(object, field, direction, &at)
    }

    pub fn helper(&self, field: &Field<'_>, helper: &Helper) -> String {
        let setter = format!("[`{0}`](Self::{0}())", bare(&field.name));
        match self.plan.package.engine {
            _ if helper.appends => format!("Appends to {setter} an item that the closure builds."),
            Engine::Pulumi => format!("Adds to {setter}: the closure is given what is set so far."),
            Engine::Terraform => format!("Adds to {setter} what the closure builds."),
        }
    }

    pub fn enumeration(&self, id: EnumId) -> String {
        let at = self.at(&self.plan[id].path);
        paragraphs([
            self.text.description(&self.plan[id].docs.description, &[], &at),
            self.holders.of_either(&Ty::Enum(id), &at),
        ])
    }

    pub fn variant(&self, variant: &Variant<'_>) -> String {
        let at = Rustdoc { plan: self.plan, placement: None, arguments: None, links_setters: false };
        self.text.description(&variant.model.docs.description, &[], &at)
    }

    pub fn union(&self, id: UnionId) -> String {
        let text = "One of several types. A setter also takes any of them as it is.";
        paragraphs([text.to_owned(), self.holders.of_either(&Ty::Union(id), &self.at(&self.plan[id].path))])
    }

    pub fn member(&self, union: &Union<'_>, member: &UnionMember<'_>) -> String {
        let text = |(property, tag)| format!("Its {} is {}.", prose::code(property), prose::code(tag));
        union.tags(member).next().map(text).unwrap_or_default()
    }

    /// The doc comment of the item at `path`.
    fn at<'s>(&'s self, path: &'s Path) -> Rustdoc<'s> {
        Rustdoc { plan: self.plan, placement: Some(&path.placement), arguments: None, links_setters: true }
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

/// The required properties, each on a line of its own so that a new one changes no other.
fn required(object: &Object<'_>, at: &Rustdoc<'_>) -> String {
    let items = object.required().map(|field| format!("\n* {}", linked(bare(&field.name), at.field(object, field))));
    let items: String = items.collect();
    if items.is_empty() { items } else { format!("It requires:{items}") }
}
