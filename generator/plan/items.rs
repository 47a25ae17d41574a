//! The Rust items that a plan decides on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Path;
use crate::model::{self, Docs, Literal, Property};

/// An index into [`Plan::objects`](super::Plan::objects).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub usize);

/// An index into [`Plan::enums`](super::Plan::enums).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EnumId(pub usize);

/// An index into [`Plan::unions`](super::Plan::unions).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnionId(pub usize);

/// A type, with its references resolved.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Ty {
    Bool,
    Integer,
    Number,
    String,
    Any,
    Asset,
    Archive,
    List(Box<Ty>),
    Map(Box<Ty>),
    Set(Box<Ty>),
    Tuple(Vec<Ty>),
    Object(ObjectId),
    Enum(EnumId),
    Union(UnionId),
    Resource(Arc<ResourceRef>),
    /// At this level an input takes a bare value, never an output.
    Plain(Box<Ty>),
}

impl Ty {
    /// This type without a `plain` mark at its top level.
    pub fn unplain(&self) -> &Self {
        match self {
            Self::Plain(inner) => inner,
            other => other,
        }
    }

    /// Visits what is left inside all lists, maps and other containers.
    pub fn each_leaf<'t>(&'t self, visit: &mut impl FnMut(&'t Self)) {
        match self {
            Self::List(inner) | Self::Map(inner) | Self::Set(inner) | Self::Plain(inner) => inner.each_leaf(visit),
            Self::Tuple(items) => items.iter().for_each(|item| item.each_leaf(visit)),
            leaf => visit(leaf),
        }
    }
}

/// The resource that a reference leads to, in this package or another.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ResourceRef {
    pub package: String,
    pub token: String,
    pub path: Path,
}

/// Whether a type is being written or read. An object has a Rust type for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Input,
    Output,
}

/// What a list of properties is to the item whose token it carries.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// An entry of the schema's types.
    Type,
    ResourceInputs,
    /// A resource's outputs, which are its getters and have no struct.
    ResourceOutputs,
    ResourceState,
    FunctionInputs,
    FunctionResult,
    /// The configuration variables, which are the functions of the `config` module and have no struct.
    Config,
}

/// A list of properties, and the structs that stand for it.
#[derive(Debug, Clone)]
pub struct Object<'a> {
    /// The package that declares it.
    pub package: &'a str,
    /// With `package` and `role`, this identifies it across versions.
    pub token: &'a str,
    pub role: Role,
    /// Its own documentation; for any role but `Type` and `FunctionResult`, its owner's.
    pub description: &'a str,
    pub deprecation: Option<&'a str>,
    /// Sorted by wire name.
    pub fields: Vec<Field<'a>>,
    /// The argument struct, if it is written.
    pub args: Option<Path>,
    /// The output struct, if it is read.
    pub output: Option<Path>,
    /// The struct that an output of it dereferences to, if it is read.
    pub projection: Option<Path>,
    /// The table of defaults, consts and secrets, if it is a named type and holds any at any depth.
    pub rules: Option<Path>,
    /// Wire values that are always sent: its consts, and the tag that every union with it as a member gives it.
    pub constants: Vec<(&'a str, Literal)>,
}

impl<'a> Object<'a> {
    /// The field with that wire name.
    pub fn field(&self, wire: &str) -> Option<&Field<'a>> {
        self.fields.binary_search_by(|field| field.wire().cmp(wire)).ok().map(|index| &self.fields[index])
    }

    /// The fields that a writer has to set, in the order of the argument struct's state.
    pub fn required(&self) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(|field| field.required_input)
    }

    /// The fields that have a setter, or a getter.
    pub fn fields_for(&self, direction: Direction) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(move |field| match direction {
            Direction::Input => field.property.is_written(),
            Direction::Output => field.property.is_read(),
        })
    }

    /// The struct for that direction, if there is one.
    pub fn path(&self, direction: Direction) -> Option<&Path> {
        match direction {
            Direction::Input => self.args.as_ref(),
            Direction::Output => self.output.as_ref(),
        }
    }
}

/// A property, and the Rust names that stand for it.
#[derive(Debug, Clone)]
pub struct Field<'a> {
    pub property: &'a Property,
    pub ty: Ty,
    /// Its setter, its struct field, and its marker in `missing`. Like every name here, it may begin with `r#`.
    pub name: String,
    /// Its getter on a resource or an output, or its function in `config`.
    pub getter: String,
    /// The setter that builds its object in a closure: `with_x`, or `add_x` for a list.
    pub helper: Option<Helper>,
    /// A writer has to set it. A const or a default lifts the schema's requirement.
    pub required_input: bool,
    /// A reader gets it without an `Option`.
    pub required_output: bool,
    /// The output struct holds it in a `Box`.
    pub boxed: bool,
}

impl<'a> Field<'a> {
    pub fn wire(&self) -> &'a str {
        &self.property.name
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Helper {
    pub name: String,
    /// What the closure builds.
    pub object: ObjectId,
    /// The object is appended to a list.
    pub appends: bool,
}

/// The variant of every enum that holds a value which the schema does not list.
pub const UNRECOGNIZED: &str = "Unrecognized";

#[derive(Debug, Clone)]
pub struct Enum<'a> {
    pub package: &'a str,
    pub token: &'a str,
    pub docs: &'a Docs,
    pub path: Path,
    /// The primitive type of its values.
    pub base: Ty,
    /// In the schema's order.
    pub variants: Vec<Variant<'a>>,
}

#[derive(Debug, Clone)]
pub struct Variant<'a> {
    pub name: String,
    pub model: &'a model::EnumValue,
    /// Its value decodes to it, and not to another variant with the same value.
    pub decoded: bool,
}

/// A union. It has no name in the schema, so it is named for the property that holds it.
#[derive(Debug, Clone)]
pub struct Union<'a> {
    pub package: &'a str,
    /// The token of the item that has the property.
    pub token: &'a str,
    /// The property's wire name; empty for a function's result.
    pub property: &'a str,
    pub model: &'a model::Union,
    pub path: Path,
    /// The wire name of the property that tells members apart.
    pub discriminator: Option<&'a str>,
    pub members: Vec<UnionMember<'a>>,
    /// The member that `Default` gives: the first whose own default does not need this union.
    pub default: usize,
}

impl<'a> Union<'a> {
    /// The discriminator with each value that selects `member`. The first is the one that is sent.
    pub fn tags(&self, member: &UnionMember<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
        member.tags.iter().filter_map(|tag| Some((self.discriminator?, *tag)))
    }

    /// Whether a member is the dynamic value, so that its setters take that in place of the union.
    pub fn takes_anything(&self) -> bool {
        self.members.iter().any(|member| member.ty == Ty::Any)
    }
}

#[derive(Debug, Clone)]
pub struct UnionMember<'a> {
    /// Its variant, which holds `ty` as it is read.
    pub name: String,
    pub ty: Ty,
    /// The values of the discriminator that select it. The first is sent.
    pub tags: Vec<&'a str>,
    pub boxed: bool,
}

#[derive(Debug, Clone)]
pub struct Resource<'a> {
    pub token: &'a str,
    pub model: &'a model::Resource,
    pub path: Path,
    pub inputs: ObjectId,
    pub outputs: ObjectId,
    /// The lookup arguments, if it has `get`.
    pub state: Option<ObjectId>,
    /// A method's `path` names it within the resource.
    pub methods: Vec<Function<'a>>,
    /// Property paths, in wire names, whose change the SDK makes replace the resource.
    pub replace_on_changes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Function<'a> {
    pub token: &'a str,
    pub model: &'a model::Function,
    /// The usual form, which returns an output.
    pub path: Path,
    /// The name of the form that takes options. A method has none.
    pub with_options: Option<String>,
    /// The name of the form that waits for the result, if there is one.
    pub blocking: Option<String>,
    pub inputs: ObjectId,
    /// The usual form's parameters as indexes into the fields of `inputs`, if it takes no argument struct.
    pub positional: Option<Vec<usize>>,
    pub returns: Option<Ty>,
}

/// A Cargo feature of the crate.
#[derive(Debug, Clone, Default)]
pub struct Feature {
    /// Its items are compiled only with it. What the root module needs is always compiled.
    pub gated: bool,
    /// Other features, and `crate/feature` of dependencies.
    pub enables: BTreeSet<String>,
}

/// A public module of the crate.
#[derive(Debug, Clone, Default)]
pub struct Module {
    /// Its path below the crate, as in `core::v1`; empty for the root.
    pub path: String,
    /// The Cargo feature of all its items. The root has none, nor has a module that only holds others, nor any module
    /// of a Terraform crate.
    pub feature: Option<String>,
    /// It is compiled only with that feature. What the root module needs is always compiled.
    pub gated: bool,
}
