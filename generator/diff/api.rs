//! A plan as a program sees it: public items by their Rust path, and what each has inside.
//!
//! Names come first here, because a program breaks, or quietly does something else, according to what its names mean
//! in the new crate.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Sides;
use crate::model::{Engine, ResourceKind};
use crate::plan::{
    EnumId, Field, Function, Home, ObjectId, Path, Plan, Resource, Role, Side, Ty, UNRECOGNIZED, UnionId,
};

/// An index into [`Api::items`].
pub type ItemId = usize;

pub struct Api<'p> {
    pub plan: &'p Plan<'p>,
    /// Each resource and function with its structs, then the types.
    pub items: Vec<Item<'p>>,
    /// For each object, the items that write it, read it and project it.
    objects: Vec<[Option<ItemId>; 3]>,
    others: HashMap<Ty, ItemId>,
    resources: HashMap<&'p str, ItemId>,
}

pub struct Item<'p> {
    /// Below the crate.
    pub path: String,
    pub home: &'p Home,
    pub owner: Owner<'p>,
    pub form: Form<'p>,
}

/// The thing in the schema that an item is made for. Several items share one, as a resource and its arguments do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner<'p> {
    Crate,
    Config,
    Resource(&'p str),
    Function(&'p str),
    Type(&'p str),
    /// The token and property that it is named for.
    Union(&'p str, &'p str),
}

impl<'p> Owner<'p> {
    pub fn token(self) -> Option<&'p str> {
        match self {
            Self::Crate | Self::Config => None,
            Self::Resource(token) | Self::Function(token) | Self::Type(token) | Self::Union(token, _) => Some(token),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Form<'p> {
    Resource(&'p Resource<'p>),
    Function(&'p Function<'p>, Call),
    Args(ObjectId),
    Output(ObjectId),
    Projection(ObjectId),
    Enum(EnumId),
    Union(UnionId),
    /// The module of configuration getters.
    Config(ObjectId),
}

/// The Rust functions that one of the schema's becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Usual,
    WithOptions,
    Blocking,
    Method,
}

/// A method, field or variant of an item, or a part of a function's signature.
#[derive(Clone)]
pub struct Member<'p> {
    pub name: Cow<'p, str>,
    pub slot: Slot,
    /// What it stands for on the wire: a property's name or an enum's value.
    pub wire: Option<Cow<'p, str>>,
    pub ty: Option<Cow<'p, Ty>>,
    /// It may be left out, or is read as an `Option`.
    pub optional: bool,
    /// What else its type is inside of: `Box`, `Output` or `Result`.
    pub wrapper: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Setter,
    /// `with_x`.
    Builder,
    /// `add_x`.
    Appender,
    /// A resource's `new`, `get` and their like.
    Constructor,
    Parameter,
    Getter,
    Field,
    Variant,
    Result,
}

impl Slot {
    pub fn side(self) -> Side {
        if self <= Self::Parameter { Side::Input } else { Side::Output }
    }

    /// Whether it is another way to call a setter.
    pub fn is_helper(self) -> bool {
        matches!(self, Self::Builder | Self::Appender)
    }

    /// Whether a program reaches it by a name of its own.
    pub fn is_named(self) -> bool {
        !matches!(self, Self::Parameter | Self::Result)
    }

    pub fn users(self) -> Sides {
        match (self, self.side()) {
            (Self::Variant, _) => Sides::default(),
            (_, Side::Input) => Sides::WRITERS,
            (_, Side::Output) => Sides::READERS,
        }
    }
}

impl<'p> Api<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let objects = vec![[None; 3]; plan.objects.len()];
        let mut api =
            Self { plan, items: Vec::new(), objects, others: HashMap::default(), resources: HashMap::default() };
        plan.resources.iter().for_each(|resource| api.add_resource(resource));
        plan.functions.iter().for_each(|function| api.add_function(function, None));
        if let Some((id, path)) = &plan.config {
            api.objects[id.0][1] = api.add(path, Owner::Config, Form::Config(*id));
        }
        for (index, object) in plan.objects.iter().enumerate().filter(|(_, object)| object.role == Role::Type) {
            api.add_object(ObjectId(index), Owner::Type(object.token));
        }
        for (index, item) in plan.enums.iter().enumerate() {
            let added = api.add(&item.path, Owner::Type(item.token), Form::Enum(EnumId(index)));
            api.others.extend(added.map(|added| (Ty::Enum(EnumId(index)), added)));
        }
        for (index, item) in plan.unions.iter().enumerate() {
            let added = api.add(&item.path, Owner::Union(item.token, item.property), Form::Union(UnionId(index)));
            api.others.extend(added.map(|added| (Ty::Union(UnionId(index)), added)));
        }
        api
    }

    fn add(&mut self, path: &'p Path, owner: Owner<'p>, form: Form<'p>) -> Option<ItemId> {
        path.is_local().then(|| {
            self.items.push(Item { path: path.in_crate(), home: &path.home, owner, form });
            self.items.len() - 1
        })
    }

    /// A resource's methods follow it directly; see [`Self::companions`].
    fn add_resource(&mut self, resource: &'p Resource<'p>) {
        let owner = Owner::Resource(resource.token);
        let added = self.add(&resource.path, owner, Form::Resource(resource));
        self.objects[resource.outputs.0][1] = added;
        self.resources.extend(added.map(|added| (resource.token, added)));
        resource.methods.iter().for_each(|method| self.add_function(method, Some(resource)));
        self.add_object(resource.inputs, owner);
        resource.state.into_iter().for_each(|state| self.add_object(state, owner));
    }

    fn add_function(&mut self, function: &'p Function<'p>, receiver: Option<&Resource<'_>>) {
        let (owner, home) = (Owner::Function(function.token), &*function.path.home);
        let usual = match receiver {
            Some(resource) => (format!("{}::{}", resource.path, function.path.name), Call::Method),
            None => (function.path.in_crate(), Call::Usual),
        };
        let others = [(&function.with_options, Call::WithOptions), (&function.blocking, Call::Blocking)];
        let others = others.into_iter().filter_map(|(name, call)| Some((function.path.sibling(name.as_ref()?), call)));
        // Positional inputs may have no struct, and are then written through the function itself.
        self.objects[function.inputs.0][0] = Some(self.items.len());
        for (path, call) in [usual].into_iter().chain(others.map(|(path, call)| (path.in_crate(), call))) {
            self.items.push(Item { path, home, owner, form: Form::Function(function, call) });
        }
        if let Some(Ty::Object(id)) = function.returns
            && self.plan[id].role == Role::FunctionResult
        {
            self.add_object(id, owner);
        }
        self.add_object(function.inputs, owner);
    }

    fn add_object(&mut self, id: ObjectId, owner: Owner<'p>) {
        let object = &self.plan[id];
        let halves = [
            (1, &object.output, Form::Output(id)),
            (0, &object.args, Form::Args(id)),
            (2, &object.projection, Form::Projection(id)),
        ];
        for (place, path, form) in halves {
            if let Some(path) = path {
                self.objects[id.0][place] = self.add(path, owner, form);
            }
        }
    }

    /// No Terraform program ever holds an object, so there its type is a name with no fields.
    fn has_structs(&self) -> bool {
        self.plan.package.engine == Engine::Pulumi
    }

    /// The items through which a program writes or reads the object's properties.
    pub fn items_of(&self, object: ObjectId) -> impl Iterator<Item = ItemId> + use<> {
        let [args, output, projection] = self.objects[object.0];
        [output.filter(|_| self.has_structs() || projection.is_none()), args, projection].into_iter().flatten()
    }

    /// The item that a type itself is on that side, if this crate has it.
    pub fn item_for(&self, ty: &Ty, side: Side) -> Option<ItemId> {
        match ty {
            Ty::Object(id) => self.objects[id.0][usize::from(side == Side::Output)],
            Ty::Enum(_) | Ty::Union(_) => self.others.get(ty).copied(),
            Ty::Resource(target) if target.path.is_local() => self.resources.get(target.token.as_str()).copied(),
            _ => None,
        }
    }

    /// The items that a member's type names. A union also takes the argument structs of its members.
    pub fn named_by(&self, member: &Member<'_>) -> Vec<ItemId> {
        let mut named = Vec::new();
        if let Some(ty) = &member.ty {
            ty.each_leaf(&mut |leaf| {
                named.extend(self.item_for(leaf, member.slot.side()));
                named.extend(self.item_for(leaf, Side::Input).filter(|_| member.slot == Slot::Variant));
            });
        }
        named
    }

    /// What comes with an item though no member names it: an output's projection, and a resource's methods.
    pub fn companions(&self, id: ItemId) -> Vec<ItemId> {
        match self.items[id].form {
            Form::Output(object) => self.objects[object.0][2].into_iter().collect(),
            Form::Resource(resource) => {
                let is_method = |&other: &ItemId| matches!(self.items[other].form, Form::Function(_, Call::Method));
                (id..self.items.len()).filter(is_method).take(resource.methods.len()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The properties that an item stands for.
    pub fn object(&self, id: ItemId) -> Option<ObjectId> {
        match self.items[id].form {
            Form::Resource(resource) => Some(resource.outputs),
            Form::Function(function, _) => Some(function.inputs),
            Form::Args(object) | Form::Output(object) | Form::Projection(object) | Form::Config(object) => Some(object),
            Form::Enum(_) | Form::Union(_) => None,
        }
    }

    /// Those that stand for a property come in the order of wire names, a setter before its helper.
    pub fn members(&self, id: ItemId) -> Vec<Member<'p>> {
        let plan = self.plan;
        let read = |object: ObjectId| plan[object].fields_on(Side::Output);
        match self.items[id].form {
            Form::Resource(resource) => read(resource.outputs).map(getter).chain(self.built_in(resource)).collect(),
            Form::Function(function, call) => self.signature(function, call),
            Form::Args(object) => plan[object].fields_on(Side::Input).flat_map(setters).collect(),
            Form::Output(object) => read(object).filter(|_| self.has_structs()).map(struct_field).collect(),
            Form::Projection(object) => read(object).map(getter).collect(),
            Form::Config(object) => {
                let wrapper = |field| Some(if plan.holds_secret(field) { "Output" } else { "Result" });
                read(object).map(|field| Member { wrapper: wrapper(field), ..getter(field) }).collect()
            }
            Form::Enum(id) => {
                let listed = plan[id].variants.iter().map(|variant| Member {
                    wire: Some(variant.model.value.to_string().into()),
                    ..Member::new(&variant.name, Slot::Variant, None)
                });
                let built_in =
                    [(UNRECOGNIZED, Slot::Variant), ("value", Slot::Getter), ("from_value", Slot::Constructor)];
                let of_base = |(name, slot)| Member::new(name, slot, Some(Cow::Borrowed(&plan[id].base)));
                listed.chain(built_in.map(of_base)).collect()
            }
            Form::Union(id) => Vec::from_iter(plan[id].members.iter().map(|member| Member {
                wrapper: member.boxed.then_some("Box"),
                ..Member::new(&member.name, Slot::Variant, Some(Cow::Borrowed(&member.ty)))
            })),
        }
    }

    /// What a resource has because of its kind.
    fn built_in(&self, resource: &Resource<'_>) -> Vec<Member<'p>> {
        let taking = |name, object| Member::new(name, Slot::Constructor, Some(Cow::Owned(Ty::Object(object))));
        let is_configuration =
            self.plan.package.engine == Engine::Terraform && resource.model.kind == ResourceKind::Provider;
        let second = if is_configuration { "aliased" } else { "new_with" };
        let mut members = vec![taking("new", resource.inputs), taking(second, resource.inputs)];
        members.extend(resource.state.into_iter().flat_map(|state| [taking("get", state), taking("get_with", state)]));
        if self.plan.package.engine == Engine::Pulumi {
            let text = |name| Member::new(name, Slot::Getter, Some(Cow::Owned(Ty::String)));
            members.extend((resource.model.kind != ResourceKind::Component).then(|| text("id")));
            members.push(text("urn"));
        }
        members
    }

    fn signature(&self, function: &'p Function<'p>, call: Call) -> Vec<Member<'p>> {
        let fields = &self.plan[function.inputs].fields;
        let mut parts = match (&function.positional, call) {
            (Some(order), Call::Usual) => {
                let parameter = |&index| Member { slot: Slot::Parameter, ..setter(&fields[index]) };
                order.iter().map(parameter).collect()
            }
            _ => vec![Member::new("args", Slot::Parameter, Some(Cow::Owned(Ty::Object(function.inputs))))],
        };
        let waits = call == Call::Blocking || (call == Call::Method && function.model.direct);
        let result = Member::new("result", Slot::Result, function.returns.as_ref().map(Cow::Borrowed));
        parts.push(Member { wrapper: waits.then_some("Result"), ..result });
        parts
    }
}

impl<'p> Item<'p> {
    pub fn name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or_default()
    }

    /// The path by which a program uses the member.
    pub fn path_of(&self, member: &Member<'_>) -> String {
        if member.slot.is_named() { format!("{}::{}", self.path, member.name) } else { self.path.clone() }
    }

    /// What it is, for people. Two items with one path and different nouns have nothing else in common.
    pub fn noun(&self, plan: &Plan<'_>) -> &'static str {
        match self.form {
            Form::Resource(resource) => match resource.model.kind {
                ResourceKind::DataSource => "data source",
                ResourceKind::Ephemeral => "ephemeral resource",
                _ => "resource",
            },
            Form::Function(_, Call::Method) => "method",
            Form::Function(..) => "function",
            Form::Args(object) if plan[object].role == Role::ResourceState => "state struct",
            Form::Args(_) => "argument struct",
            Form::Output(_) => "struct",
            Form::Projection(_) => "projection",
            Form::Enum(_) => "enum",
            Form::Union(_) => "union",
            Form::Config(_) => "module",
        }
    }
}

impl<'p> Member<'p> {
    fn new(name: &'p str, slot: Slot, ty: Option<Cow<'p, Ty>>) -> Self {
        Self { name: name.into(), slot, wire: None, ty, optional: false, wrapper: None }
    }

    fn of(field: &'p Field<'p>, name: &'p str, slot: Slot) -> Self {
        let required = if slot.side() == Side::Input { field.required_input } else { field.required_output };
        let member = Self::new(name, slot, Some(Cow::Borrowed(&field.ty)));
        Self { wire: Some(field.wire().into()), optional: !required, ..member }
    }

    /// Whether finished arguments cannot be made without it.
    pub fn must_be_set(&self) -> bool {
        self.slot == Slot::Setter && !self.optional
    }
}

fn setter<'p>(field: &'p Field<'p>) -> Member<'p> {
    Member::of(field, &field.name, Slot::Setter)
}

fn setters<'p>(field: &'p Field<'p>) -> impl Iterator<Item = Member<'p>> {
    let helper = field.helper.as_ref().map(|helper| match helper.appends {
        true => Member {
            ty: Some(Cow::Owned(Ty::Object(helper.object))),
            optional: false,
            ..Member::of(field, &helper.name, Slot::Appender)
        },
        false => Member::of(field, &helper.name, Slot::Builder),
    });
    [setter(field)].into_iter().chain(helper)
}

fn getter<'p>(field: &'p Field<'p>) -> Member<'p> {
    Member::of(field, &field.getter, Slot::Getter)
}

fn struct_field<'p>(field: &'p Field<'p>) -> Member<'p> {
    Member { wrapper: field.boxed.then_some("Box"), ..Member::of(field, &field.name, Slot::Field) }
}
