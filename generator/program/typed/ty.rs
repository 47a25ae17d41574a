//! The types of expressions.

use std::rc::Rc;

use crate::plan::{self, EnumId, Field, ObjectId, UnionId};
use crate::program::sdks::{ItemId, SdkId, Sdks};
use crate::program::syntax::tree::{Comments, Declared};

#[derive(Debug, Clone, PartialEq)]
pub enum Ty {
    /// The literal `null`, which is a dynamic value until it meets an optional.
    Null,
    Bool,
    Integer,
    Number,
    String,
    /// A dynamic value: its type is known only when the program runs.
    Any,
    /// A dynamic value with fields of known types: an object that no schema names.
    Record(Vec<(String, Ty)>),
    Asset,
    Archive,
    List(Box<Ty>),
    Map(Box<Ty>),
    /// The items of what may be a list or a map, in order, each with its position or key as a dynamic value.
    Pairs(Box<Ty>),
    Optional(Box<Ty>),
    /// What only the engine will know: Pulumi's output, or Terraform's reference.
    Output(Box<Ty>),
    Object(SdkId, ObjectId),
    Enum(SdkId, EnumId),
    Union(SdkId, UnionId),
    Resource(ItemId),
    /// A resource that no crate describes.
    UntypedResource,
    StackReference,
    /// A local component, by its place among the program's modules.
    Component(usize),
    Hook {
        on_error: bool,
    },
    /// What an [`Input`](super::Input) gives. It can be passed to a property, but not read.
    Input,
    /// The options of a resource, call or hook, or an alias among them.
    Options,

    // Only Terraform has the rest.
    Set(Box<Ty>),
    Tuple(Vec<Ty>),
    /// A list that is written out, and whose items differ in type.
    MixedList,
    /// The same for a map.
    MixedMap,
    Struct(Rc<Struct>),
    /// A call of a module that no crate describes.
    Module,
    /// The instances that `count` makes of a resource or module.
    Counted(Box<Ty>),
    /// Those that `for_each` makes.
    Keyed(Box<Ty>),
}

/// An `object` in the type of a Terraform variable, for which the program defines a type of its own.
#[derive(Debug, PartialEq)]
pub struct Struct {
    /// Tells it from all others of its program.
    pub id: usize,
    /// The name of the variable or attribute that holds it.
    pub name: String,
    /// Each attribute, with the comments above it.
    pub fields: Vec<(String, Ty, Comments)>,
}

impl Ty {
    /// A type of the plan of `sdk`.
    pub fn planned(sdks: &Sdks<'_>, sdk: SdkId, ty: &plan::Ty) -> Self {
        match ty {
            plan::Ty::Bool => Self::Bool,
            plan::Ty::Integer => Self::Integer,
            plan::Ty::Number => Self::Number,
            plan::Ty::String => Self::String,
            plan::Ty::Any | plan::Ty::Tuple(_) => Self::Any,
            plan::Ty::Asset => Self::Asset,
            plan::Ty::Archive => Self::Archive,
            plan::Ty::List(item) | plan::Ty::Set(item) => Self::planned(sdks, sdk, item).list(),
            plan::Ty::Map(item) => Self::planned(sdks, sdk, item).map(),
            plan::Ty::Plain(inner) => Self::planned(sdks, sdk, inner),
            plan::Ty::Object(id) => Self::Object(sdk, *id),
            plan::Ty::Enum(id) => Self::Enum(sdk, *id),
            plan::Ty::Union(id) => Self::Union(sdk, *id),
            plan::Ty::Resource(target) => sdks.find_resource(&target.token).map_or(Self::Any, Self::Resource),
        }
    }

    /// What reading `field` gives.
    pub fn read(sdks: &Sdks<'_>, sdk: SdkId, field: &Field<'_>) -> Self {
        let ty = Self::planned(sdks, sdk, &field.ty);
        if field.required_output { ty } else { ty.optional() }
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    pub fn set(self) -> Self {
        Self::Set(Box::new(self))
    }

    pub fn pairs(self) -> Self {
        Self::Pairs(Box::new(self))
    }

    /// Optionals do not nest.
    pub fn optional(self) -> Self {
        if matches!(self, Self::Optional(_)) { self } else { Self::Optional(Box::new(self)) }
    }

    pub fn output(self) -> Self {
        if self.is_output() { self } else { Self::Output(Box::new(self)) }
    }

    pub fn is_output(&self) -> bool {
        matches!(self, Self::Output(_))
    }

    /// Whether it is an output or has one inside.
    pub fn holds_output(&self) -> bool {
        self.layers().any(Self::is_output)
    }

    /// What it is once every output in it has its value.
    pub fn resolved(&self) -> Self {
        match self {
            Self::Output(inner) => inner.resolved(),
            Self::List(item) => item.resolved().list(),
            Self::Map(item) => item.resolved().map(),
            Self::Optional(inner) => inner.resolved().optional(),
            other => other.clone(),
        }
    }

    /// Without the output and the optional around it.
    pub fn core(&self) -> &Self {
        match self {
            Self::Output(inner) | Self::Optional(inner) => inner.core(),
            other => other,
        }
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self, Self::Null | Self::Any | Self::Record(_))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool | Self::Integer | Self::Number | Self::String)
    }

    /// The type that it holds, if it is a collection, an optional or an output.
    pub fn inner(&self) -> Option<&Self> {
        match self {
            Self::List(inner) | Self::Set(inner) | Self::Map(inner) | Self::Pairs(inner) => Some(inner),
            Self::Optional(inner) | Self::Output(inner) => Some(inner),
            _ => None,
        }
    }

    /// This type and those that it holds, outermost first.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |ty| ty.inner())
    }

    /// Whether the engine can be sent one, which is also whether an output can hold one.
    pub fn is_data(&self) -> bool {
        !self.layers().any(|ty| matches!(ty, Self::Component(_) | Self::Hook { .. }))
    }

    /// A type that both convert to.
    pub fn unify(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Output(a), b) | (b, Self::Output(a)) => a.unify(&b.resolved()).output(),
            (Self::Null, a) | (a, Self::Null) if !a.is_dynamic() => a.clone().optional(),
            (Self::Optional(a), Self::Optional(b)) => a.unify(b).optional(),
            (Self::Optional(a), b) | (b, Self::Optional(a)) => a.unify(b).optional(),
            (Self::Integer, Self::Number) | (Self::Number, Self::Integer) => Self::Number,
            // Only an empty collection has items of the type of `null`.
            (Self::List(a), b @ Self::List(_)) | (b @ Self::List(_), Self::List(a)) if **a == Self::Null => b.clone(),
            (Self::Map(a), b @ Self::Map(_)) | (b @ Self::Map(_), Self::Map(a)) if **a == Self::Null => b.clone(),
            (Self::List(a), Self::List(b)) => a.unify(b).list(),
            (Self::Map(a), Self::Map(b)) => a.unify(b).map(),
            _ if self.holds_output() || other.holds_output() => Self::Any.output(),
            _ => Self::Any,
        }
    }

    /// What a message calls it.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool => "a boolean",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Any => "a dynamic value",
            Self::Asset => "an asset",
            Self::Archive => "an archive",
            Self::List(_) | Self::MixedList | Self::Tuple(_) | Self::Counted(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) | Self::MixedMap | Self::Keyed(_) => "a map",
            Self::Module => "a module",
            Self::Optional(inner) | Self::Output(inner) => inner.noun(),
            Self::Pairs(_) => "the result of a `range` that has no declared type",
            Self::Record(_) | Self::Object(..) | Self::Struct(_) | Self::Input | Self::Options => "an object",
            Self::Enum(..) => "an enum",
            Self::Union(..) => "a union",
            Self::Resource(_) | Self::UntypedResource | Self::StackReference => "a resource",
            Self::Component(_) => "a component",
            Self::Hook { .. } => "a hook",
        }
    }
}

impl From<&Declared> for Ty {
    fn from(declared: &Declared) -> Self {
        match declared {
            Declared::Bool => Self::Bool,
            Declared::Integer => Self::Integer,
            Declared::Number => Self::Number,
            Declared::String => Self::String,
            Declared::Any => Self::Any,
            Declared::List(item) => Self::from(&**item).list(),
            Declared::Map(item) => Self::from(&**item).map(),
            Declared::Optional(inner) => Self::from(&**inner).optional(),
            Declared::Object(fields) => {
                Self::Record(fields.iter().map(|(name, ty)| (name.clone(), Self::from(ty).optional())).collect())
            }
        }
    }
}
