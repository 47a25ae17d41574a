//! The types of expressions. Each stands for one Rust type.

use super::sdks::{ItemId, SdkId, Sdks};
use crate::plan::{self, EnumId, Field, ObjectId, UnionId};
use crate::program::emit::Code;
use crate::program::tree::Declared;

#[derive(Debug, Clone, PartialEq)]
pub enum Ty {
    /// The literal `null`, which is a dynamic value until it meets an optional.
    Null,
    Bool,
    Integer,
    Number,
    String,
    Any,
    /// A dynamic value with fields of known types: an object that no schema names.
    Record(Vec<(String, Ty)>),
    Asset,
    Archive,
    List(Box<Ty>),
    Map(Box<Ty>),
    Optional(Box<Ty>),
    Output(Box<Ty>),
    Object(SdkId, ObjectId),
    Enum(SdkId, EnumId),
    Union(SdkId, UnionId),
    Resource(ItemId),
    /// A resource that no crate describes, under the name of its type in the runtime.
    Builtin(&'static str),
    /// A local component, by its place among the program's modules.
    Component(usize),
    /// A hook; for errors, if true.
    Hook(bool),
}

impl Ty {
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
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
        match self {
            Self::List(inner) | Self::Map(inner) | Self::Optional(inner) => inner.holds_output(),
            other => other.is_output(),
        }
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

    pub fn is_copy(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_copy(),
            other => matches!(other, Self::Bool | Self::Integer | Self::Number),
        }
    }

    /// Whether the engine can be sent one, which is also whether an output can hold one.
    pub fn is_data(&self) -> bool {
        match self {
            Self::List(inner) | Self::Map(inner) | Self::Optional(inner) | Self::Output(inner) => inner.is_data(),
            other => !matches!(other, Self::Component(_) | Self::Hook(_)),
        }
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
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Optional(inner) | Self::Output(inner) => inner.noun(),
            Self::Record(_) | Self::Object(..) => "an object",
            Self::Enum(..) => "an enum",
            Self::Union(..) => "a union",
            Self::Resource(_) | Self::Builtin(_) => "a resource",
            Self::Component(_) => "a component",
            Self::Hook(_) => "a hook",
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

impl Sdks<'_> {
    /// A type of the plan of `sdk`.
    pub fn ty(&self, sdk: SdkId, ty: &plan::Ty) -> Ty {
        match ty {
            plan::Ty::Bool => Ty::Bool,
            plan::Ty::Integer => Ty::Integer,
            plan::Ty::Number => Ty::Number,
            plan::Ty::String => Ty::String,
            plan::Ty::Any | plan::Ty::Tuple(_) => Ty::Any,
            plan::Ty::Asset => Ty::Asset,
            plan::Ty::Archive => Ty::Archive,
            plan::Ty::List(item) | plan::Ty::Set(item) => self.ty(sdk, item).list(),
            plan::Ty::Map(item) => self.ty(sdk, item).map(),
            plan::Ty::Plain(inner) => self.ty(sdk, inner),
            plan::Ty::Object(id) => Ty::Object(sdk, *id),
            plan::Ty::Enum(id) => Ty::Enum(sdk, *id),
            plan::Ty::Union(id) => Ty::Union(sdk, *id),
            plan::Ty::Resource(target) => self.referenced(target).map_or(Ty::Any, Ty::Resource),
        }
    }

    /// What reading `field` gives.
    pub fn read(&self, sdk: SdkId, field: &Field<'_>) -> Ty {
        let ty = self.ty(sdk, &field.ty);
        if field.required_output { ty } else { ty.optional() }
    }
}

/// What an expression evaluates to, as far as ownership goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    /// A temporary, which can be given away.
    Owned,
    /// A variable, field or item, which has to be borrowed or cloned.
    Place,
    /// A reference; for a string, perhaps to a `str`.
    Borrowed,
}

/// A checked expression.
#[derive(Debug, Clone)]
pub struct Typed {
    pub code: Code,
    pub ty: Ty,
    pub form: Form,
}

impl Typed {
    pub fn new(code: Code, ty: Ty) -> Self {
        Self { code, ty, form: Form::Owned }
    }

    pub fn place(code: Code, ty: Ty) -> Self {
        Self { code, ty, form: Form::Place }
    }

    pub fn reference(code: Code, ty: Ty) -> Self {
        Self { code, ty, form: Form::Borrowed }
    }

    pub fn text(text: &str) -> Self {
        Self::reference(Code::text(text), Ty::String)
    }

    pub fn owned(self) -> Code {
        match self.form {
            Form::Owned => self.code,
            Form::Place if self.ty.is_copy() => self.code,
            Form::Borrowed if self.ty.is_copy() => Code::prefix("*", self.code),
            Form::Borrowed if self.ty == Ty::String => self.code.method("to_owned", []),
            Form::Place | Form::Borrowed => self.code.method("clone", []),
        }
    }

    pub fn borrowed(self) -> Code {
        if self.form == Form::Borrowed { self.code } else { Code::prefix("&", self.code) }
    }

    /// The cheapest form that a setter, or any other function that takes an input, accepts.
    pub fn lent(self) -> Code {
        match (&self.ty, self.form) {
            (_, Form::Owned) => self.code,
            (ty, _) if ty.is_copy() || matches!(ty, Ty::Optional(_)) => self.owned(),
            _ => self.borrowed(),
        }
    }
}
