//! What a generated function takes and gives, as data.

use std::borrow::Cow;

use crate::plan::{Field, Helper, ObjectId, Ty};

/// A public function or method.
#[derive(Debug, Clone)]
pub struct Signature<'p> {
    pub name: &'p str,
    pub purpose: Purpose<'p>,
    pub receiver: Option<Receiver>,
    /// Those after the receiver, in order.
    pub parameters: Vec<Parameter<'p>>,
    pub gives: Gives<'p>,
}

/// What a function is there for.
#[derive(Debug, Clone, Copy)]
pub enum Purpose<'p> {
    /// An argument struct's `new`.
    Begin,
    /// A property's setter.
    Set(&'p Field<'p>),
    /// `with_x`, which builds a property's object in a closure.
    Build(&'p Field<'p>, &'p Helper),
    /// `add_x`, which builds one more item of a property's list in a closure.
    Append(&'p Field<'p>, &'p Helper),
    /// A resource's `new`.
    Declare,
    /// A resource's `new_with`.
    DeclareWith,
    /// A Pulumi resource's `get`.
    Look,
    /// A Pulumi resource's `get_with`.
    LookWith,
    /// A Terraform provider's `new`.
    Configure,
    /// A Terraform provider's `aliased`.
    ConfigureAliased,
    Id,
    Urn,
    /// A property's getter on a resource or a projection, or its function in `config`.
    Get(&'p Field<'p>),
    /// A function or method of the schema.
    Call(Call),
    /// An enum's `value`.
    ToWire,
    /// An enum's `from_value`.
    FromWire,
}

/// The Rust functions that one of the schema's becomes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Call {
    Usual,
    WithOptions,
    Blocking,
    Method,
}

impl Call {
    pub const ALL: [Self; 4] = [Self::Usual, Self::Method, Self::WithOptions, Self::Blocking];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    /// `self`
    Owned,
    /// `&self`
    Borrowed,
}

#[derive(Debug, Clone)]
pub struct Parameter<'p> {
    pub name: Cow<'p, str>,
    pub takes: Takes<'p>,
}

/// What a parameter is given.
#[derive(Debug, Clone, Copy)]
pub enum Takes<'p> {
    /// Pulumi's context, borrowed.
    Context,
    /// Terraform's stack, borrowed.
    Stack,
    /// A logical name, label or alias: any string that is known now.
    Name,
    /// The identifier of a resource that exists: a string or an output of one.
    Id,
    /// The options of a resource, or of a module's call.
    ResourceOptions,
    InvokeOptions,
    /// An argument struct with every required property set.
    Args(ObjectId),
    /// The argument struct that says what is known of a resource that exists.
    State(ObjectId),
    /// A value for that property, known or not. If the property is optional, an `Option` of one too.
    Property(&'p Field<'p>),
    /// A closure from the helper's argument struct to a value for the property, or for an item of its list.
    Closure(&'p Field<'p>, &'p Helper),
    /// An enum's value as the wire has it.
    Wire(&'p Ty),
}

/// What a function returns.
#[derive(Debug, Clone, Copy)]
pub enum Gives<'p> {
    /// `Self`
    Own,
    /// That argument struct, with that required property now set.
    ArgsWith(ObjectId, &'p Field<'p>),
    /// An enum's value as the wire has it.
    Wire(&'p Ty),
    Value(Wrapper, Reading<'p>),
}

/// The runtime's type around a value that is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrapper {
    /// Pulumi's value that may not be known yet.
    Output,
    /// Terraform's reference.
    Ref,
    /// The value is there when the call returns, or the call fails.
    Result,
}

/// The type of a value that a program reads: a getter's, a result's, or that of a field or a union's variant.
#[derive(Debug, Clone, Copy)]
pub struct Reading<'p> {
    /// `None` is `()`.
    pub ty: Option<&'p Ty>,
    pub presence: Presence,
    /// It is in a `Box`, since it closes a cycle of types.
    pub boxed: bool,
}

/// Whether a value is read as an `Option`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Always,
    Optional,
    /// A required property of an object that is not known yet: it is optional if that object is.
    LikeItsObject,
}

impl<'p> Signature<'p> {
    /// The property that it sets or reads.
    pub fn field(&self) -> Option<&'p Field<'p>> {
        match self.purpose {
            Purpose::Set(field) | Purpose::Build(field, _) | Purpose::Append(field, _) | Purpose::Get(field) => {
                Some(field)
            }
            _ => None,
        }
    }

    /// The positional parameters, each with the property that it sets.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &'p Field<'p>)> {
        self.parameters.iter().filter_map(|parameter| match parameter.takes {
            Takes::Property(field) => Some((&*parameter.name, field)),
            _ => None,
        })
    }

    /// The argument struct that it takes.
    pub fn arguments(&self) -> Option<ObjectId> {
        self.parameters.iter().find_map(|parameter| match parameter.takes {
            Takes::Args(id) | Takes::State(id) => Some(id),
            _ => None,
        })
    }

    /// The value that it reads.
    pub fn reading(&self) -> Option<Reading<'p>> {
        if let Gives::Value(_, reading) = self.gives { Some(reading) } else { None }
    }

    /// Whether it waits for its value, and so returns a `Result`.
    pub fn waits(&self) -> bool {
        matches!(self.gives, Gives::Value(Wrapper::Result, _))
    }
}

impl<'p> Reading<'p> {
    /// A value that is always there.
    pub fn of(ty: Option<&'p Ty>) -> Self {
        Self { ty, presence: Presence::Always, boxed: false }
    }
}
