//! Ownership: what a lowered expression is to Rust, and so what it takes to own or to borrow it.

use super::{Code, rust};
use crate::program::typed::Ty;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    /// A temporary or a copy, which can be given away.
    Owned,
    /// A variable, field or item, which has to be borrowed or cloned.
    Place,
    /// A variable that nothing uses again, so that it can also be moved.
    LastUse,
    /// A reference. To a string, it may be a `&String` or a `&str`.
    Borrowed,
    /// A `&'static str`.
    Literal,
}

/// A lowered expression.
pub struct Value {
    pub code: Code,
    pub form: Form,
}

impl From<Code> for Value {
    fn from(code: Code) -> Self {
        Form::Owned.of(code)
    }
}

impl Form {
    pub fn of(self, code: Code) -> Value {
        Value { code, form: self }
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Self::Borrowed | Self::Literal)
    }
}

/// Whether the Rust type of `ty` is `Copy`.
pub fn is_copy(ty: &Ty) -> bool {
    match ty {
        Ty::Optional(inner) => is_copy(inner),
        other => matches!(other, Ty::Bool | Ty::Integer | Ty::Number),
    }
}

impl Value {
    /// As exactly the Rust type of `ty`, which is its type.
    pub fn owned(self, ty: &Ty) -> Code {
        let code = self.code;
        match self.form {
            Form::Owned | Form::LastUse => code,
            Form::Place if is_copy(ty) => code,
            Form::Borrowed if is_copy(ty) => rust!([code] *#code),
            Form::Borrowed | Form::Literal if *ty == Ty::String => code.method("to_owned", []),
            _ => code.method("clone", []),
        }
    }

    pub fn borrowed(self) -> Code {
        if self.form.is_reference() { self.code } else { self.code.reference() }
    }

    /// In the cheapest form that a setter accepts, as does any other function that takes an input.
    pub fn passed(self, ty: &Ty) -> Self {
        match self.form {
            Form::Owned | Form::Literal => self,
            _ if is_copy(ty) || matches!(ty, Ty::Optional(_)) => self.owned(ty).into(),
            _ => Form::Borrowed.of(self.borrowed()),
        }
    }
}
