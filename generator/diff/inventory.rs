//! A crate's public items, numbered, with the lookups that a comparison needs.
//!
//! Names come first here, because a program breaks, or quietly does something else, according to what its names mean
//! in the new crate.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::advice::deprecation;
use super::element::{Element, ElementKind};
use crate::docs::Mentions;
use crate::model::{Property, ResourceKind};
use crate::plan::api::{Call, Form};
use crate::plan::{Direction, ObjectId, Placement, Plan, Role, Ty};

/// An index into [`Inventory::entries`].
pub type EntryId = usize;

pub struct Inventory<'p> {
    pub plan: &'p Plan<'p>,
    /// In the order of [`Api::items`](crate::plan::api::Api::items).
    pub entries: Vec<Entry<'p>>,
    /// By the object's index.
    objects: Vec<ObjectEntries>,
    /// Those of enums and unions.
    others: HashMap<Ty, EntryId>,
    resources: HashMap<&'p str, EntryId>,
    mentions: OnceLock<Mentions<'p, 'p>>,
    /// The types within a property whose change replaces its resource.
    replacing: OnceLock<HashSet<Ty>>,
}

/// One public item.
pub struct Entry<'p> {
    /// Below the crate.
    pub path: String,
    pub placement: Arc<Placement>,
    pub owner: Owner<'p>,
    pub form: Form<'p>,
}

/// The items through which a program gets at an object's properties.
#[derive(Clone, Copy, Default)]
struct ObjectEntries {
    written: Option<EntryId>,
    read: Option<EntryId>,
    projection: Option<EntryId>,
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
    pub fn of(plan: &Plan<'p>, form: Form<'p>) -> Self {
        match form {
            Form::Resource(resource) => Self::Resource(resource.token),
            Form::Function(function, _) => Self::Function(function.token),
            Form::Args(id) | Form::Output(id) | Form::Projection(id) | Form::Config(id) => match plan[id].role {
                Role::Type => Self::Type(plan[id].token),
                Role::ResourceInputs | Role::ResourceOutputs | Role::ResourceState => Self::Resource(plan[id].token),
                Role::FunctionInputs | Role::FunctionResult => Self::Function(plan[id].token),
                Role::Config => Self::Config,
            },
            Form::Enum(id) => Self::Type(plan[id].token),
            Form::Union(id) => Self::Union(plan[id].token, plan[id].property),
        }
    }

    pub fn token(self) -> Option<&'p str> {
        match self {
            Self::Crate | Self::Config => None,
            Self::Resource(token) | Self::Function(token) | Self::Type(token) | Self::Union(token, _) => Some(token),
        }
    }
}

/// Whether a Terraform token is that of a managed resource or a module, or of a type within one. Nothing else has a state.
pub fn is_managed(token: &str) -> bool {
    let unmanaged = [ResourceKind::DataSource, ResourceKind::Ephemeral, ResourceKind::Provider];
    unmanaged.iter().all(|kind| kind.terraform_section() != token.split('.').next())
}

impl<'p> Inventory<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let mut objects = vec![ObjectEntries::default(); plan.objects.len()];
        let (mut others, mut resources) = (HashMap::default(), HashMap::default());
        let mut entries: Vec<Entry<'p>> = Vec::new();
        // A method comes after its resource, and before the next.
        let mut receiver = 0;
        for (id, item) in plan.api().items().into_iter().enumerate() {
            match item.form {
                Form::Resource(resource) => {
                    (receiver, objects[resource.outputs.0].read) = (id, Some(id));
                    resources.insert(resource.token, id);
                }
                // Positional inputs may have no struct, and are then written through the function itself.
                Form::Function(function, _) => _ = objects[function.inputs.0].written.get_or_insert(id),
                Form::Args(object) => objects[object.0].written = Some(id),
                Form::Output(object) | Form::Config(object) => objects[object.0].read = Some(id),
                Form::Projection(object) => objects[object.0].projection = Some(id),
                Form::Enum(inner) => _ = others.insert(Ty::Enum(inner), id),
                Form::Union(inner) => _ = others.insert(Ty::Union(inner), id),
            }
            let path = match item.form {
                Form::Function(_, Call::Method) => format!("{}::{}", entries[receiver].path, item.path.name),
                _ => item.path.in_crate(),
            };
            entries.push(Entry {
                path,
                placement: item.path.placement,
                owner: Owner::of(plan, item.form),
                form: item.form,
            });
        }
        Self { plan, entries, objects, others, resources, mentions: OnceLock::new(), replacing: OnceLock::new() }
    }

    /// Whether an object is, at any depth, within a property whose change replaces its resource.
    pub fn forces_replacement(&self, object: ObjectId) -> bool {
        let replacing = self.replacing.get_or_init(|| {
            let fields = self.plan.objects.iter().flat_map(|object| &object.fields);
            let fields = fields.filter(|field| field.property.forces_replacement());
            let mut seen = HashSet::default();
            self.plan.reach(fields.map(|field| &field.ty), |ty| seen.insert(ty.clone()));
            seen
        });
        replacing.contains(&Ty::Object(object))
    }

    /// Finds what a deprecation message names.
    pub fn mentions(&self) -> &Mentions<'p, 'p> {
        self.mentions.get_or_init(|| Mentions::new(self.plan))
    }

    /// The property that one of an item's elements stands for.
    pub fn property(&self, id: EntryId, element: &Element<'_>) -> Option<&'p Property> {
        Some(self.plan[self.object(id)?].field(element.wire.as_ref()?)?.property)
    }

    /// The message with which the schema deprecates an item.
    pub fn deprecation(&self, id: EntryId) -> Option<&'p str> {
        match self.entries[id].form {
            Form::Resource(resource) => deprecation(&resource.model.docs).or_else(|| {
                // A bridged provider often says so only in a warning above the description.
                let warning = resource.model.docs.description.split("\n\n").next()?.strip_prefix('>')?;
                let (subject, _) = warning.split_once(" is deprecated")?;
                let name = subject.rsplit('`').nth(1).unwrap_or_default();
                let is_property =
                    self.plan[resource.outputs].fields.iter().any(|it| it.wire() == name || it.name == name);
                Some(warning.split_once(":** ").map_or(warning, |(_, text)| text)).filter(|_| !is_property)
            }),
            Form::Function(function, _) => deprecation(&function.model.docs),
            Form::Enum(id) => self.plan[id].docs.deprecation.as_deref(),
            _ => self.plan[self.object(id)?].deprecation,
        }
    }

    /// The items through which a program writes or reads the object's properties.
    pub fn entries_of(&self, object: ObjectId) -> impl Iterator<Item = EntryId> + use<> {
        let ObjectEntries { written, read, projection } = self.objects[object.0];
        [read.filter(|_| self.plan.api().has_fields() || projection.is_none()), written, projection]
            .into_iter()
            .flatten()
    }

    /// The item that a type itself is, as it is written or read, if this crate has it.
    pub fn entry_for(&self, ty: &Ty, direction: Direction) -> Option<EntryId> {
        match ty {
            Ty::Object(id) if direction == Direction::Input => self.objects[id.0].written,
            Ty::Object(id) => self.objects[id.0].read,
            Ty::Enum(_) | Ty::Union(_) => self.others.get(ty).copied(),
            Ty::Resource(target) if target.path.is_local() => self.resources.get(target.token.as_str()).copied(),
            _ => None,
        }
    }

    /// The items that an element's type names. A union also takes the argument structs of its members.
    pub fn named_by(&self, element: &Element<'_>) -> Vec<EntryId> {
        let mut named = Vec::new();
        if let Some(ty) = &element.ty {
            ty.each_leaf(&mut |leaf| {
                named.extend(self.entry_for(leaf, element.kind.direction()));
                named.extend(self.entry_for(leaf, Direction::Input).filter(|_| element.kind == ElementKind::Variant));
            });
        }
        named
    }

    /// What comes with an item though no element names it: an output's projection, and a resource's methods.
    pub fn companions(&self, id: EntryId) -> Vec<EntryId> {
        match self.entries[id].form {
            Form::Output(object) => self.objects[object.0].projection.into_iter().collect(),
            Form::Resource(resource) => {
                let is_method = |&other: &EntryId| matches!(self.entries[other].form, Form::Function(_, Call::Method));
                (id..self.entries.len()).filter(is_method).take(resource.methods.len()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The items that an item names in its signatures, or that come with it.
    pub fn held_by(&self, id: EntryId) -> Vec<EntryId> {
        self.elements(id).iter().flat_map(|element| self.named_by(element)).chain(self.companions(id)).collect()
    }

    pub fn by_path(&self) -> HashMap<&str, EntryId> {
        self.entries.iter().enumerate().map(|(id, entry)| (entry.path.as_str(), id)).collect()
    }

    /// The properties that an item stands for.
    pub fn object(&self, id: EntryId) -> Option<ObjectId> {
        match self.entries[id].form {
            Form::Resource(resource) => Some(resource.outputs),
            Form::Function(function, _) => Some(function.inputs),
            Form::Args(object) | Form::Output(object) | Form::Projection(object) | Form::Config(object) => Some(object),
            Form::Enum(_) | Form::Union(_) => None,
        }
    }

    pub fn elements(&self, id: EntryId) -> Vec<Element<'p>> {
        Element::all(self.plan, self.entries[id].form)
    }
}

impl Entry<'_> {
    pub fn name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or_default()
    }

    /// The path by which a program uses the element.
    pub fn path_of(&self, element: &Element<'_>) -> String {
        if element.kind.is_named() { format!("{}::{}", self.path, element.name) } else { self.path.clone() }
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
