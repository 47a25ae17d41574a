//! The unit of comparison: one thing within an item, with the one type that a program depends on.

use std::borrow::Cow;

use super::Audience;
use super::advice::deprecation;
use crate::plan::api::{ByName, Form, Gives, Presence, Purpose, Reading, Signature, Spelling, Takes, Wrapper};
use crate::plan::{Direction, Field, Plan, Readable, Ty, UNRECOGNIZED};

/// A method, field or variant of an item, or a parameter or the result of a function.
#[derive(Clone)]
pub struct Element<'p> {
    pub name: Cow<'p, str>,
    pub kind: ElementKind,
    /// What it stands for on the wire: a property's name or an enum's value.
    pub wire: Option<Cow<'p, str>>,
    pub ty: Option<Cow<'p, Ty>>,
    /// It may be left out, or is read as an `Option`.
    pub optional: bool,
    pub boxed: bool,
    /// What it is returned in, where that can differ between two releases.
    pub wrapper: Option<Wrapper>,
    pub deprecation: Option<&'p str>,
}

/// Those that a program writes through come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ElementKind {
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

impl ElementKind {
    pub fn direction(self) -> Direction {
        if self <= Self::Parameter { Direction::Input } else { Direction::Output }
    }

    /// Whether it is another way to call a setter.
    pub fn is_helper(self) -> bool {
        matches!(self, Self::Builder | Self::Appender)
    }

    /// Whether a program reaches it by a name of its own.
    pub fn is_named(self) -> bool {
        !matches!(self, Self::Parameter | Self::Result)
    }

    pub fn users(self) -> Audience {
        match (self, self.direction()) {
            (Self::Variant, _) => Audience::default(),
            (_, Direction::Input) => Audience::WRITERS,
            (_, Direction::Output) => Audience::READERS,
        }
    }
}

impl<'p> Element<'p> {
    /// The elements of an item. Those for properties are in the order of wire names, a setter before its helper.
    pub fn all(plan: &'p Plan<'p>, form: Form<'p>) -> Vec<Self> {
        let api = plan.api();
        let mut elements = match form {
            Form::Function(function, call) => api.call(function, call).iter().flat_map(Self::parts).collect(),
            Form::Output(id) => {
                let field = |(field, reading): (&'p Field<'p>, _)| {
                    Self::read(&field.name, ElementKind::Field, reading).of(field)
                };
                api.fields(id).map(field).collect()
            }
            Form::Enum(id) => {
                let listed = plan[id].variants.iter().map(|variant| Self {
                    wire: Some(variant.model.value.to_string().into()),
                    deprecation: deprecation(&variant.model.docs),
                    ..Self::new(&variant.name, ElementKind::Variant, None)
                });
                listed
                    .chain([Self::new(UNRECOGNIZED, ElementKind::Variant, Some(Cow::Borrowed(&plan[id].base)))])
                    .collect()
            }
            Form::Union(id) => {
                api.variants(id).map(|(name, held)| Self::read(name, ElementKind::Variant, held)).collect()
            }
            Form::Resource(_) | Form::Args(_) | Form::Projection(_) | Form::Config(_) => Vec::new(),
        };
        elements.extend(api.functions_in(form).iter().map(Self::function));
        elements
    }

    fn new(name: &'p str, kind: ElementKind, ty: Option<Cow<'p, Ty>>) -> Self {
        Self {
            name: name.into(),
            kind,
            wire: None,
            ty,
            optional: false,
            boxed: false,
            wrapper: None,
            deprecation: None,
        }
    }

    fn of(self, field: &Field<'p>) -> Self {
        Self { wire: Some(field.wire().into()), deprecation: deprecation(&field.property.docs), ..self }
    }

    fn read(name: &'p str, kind: ElementKind, Reading { ty, presence, boxed }: Reading<'p>) -> Self {
        Self { optional: presence == Presence::Optional, boxed, ..Self::new(name, kind, ty.map(Cow::Borrowed)) }
    }

    /// What is written through a parameter, unless that is the same in every release.
    fn written(name: &'p str, kind: ElementKind, takes: Takes<'p>) -> Option<Self> {
        let object = |id| Self::new(name, kind, Some(Cow::Owned(Ty::Object(id))));
        Some(match takes {
            Takes::Args(id) | Takes::State(id) => object(id),
            Takes::Closure(field, helper) if helper.appends => object(helper.object).of(field),
            Takes::Property(field) | Takes::Closure(field, _) => {
                Self { optional: !field.required_input, ..Self::new(name, kind, Some(Cow::Borrowed(&field.ty))) }
                    .of(field)
            }
            Takes::Wire(ty) => Self::new(name, kind, Some(Cow::Borrowed(ty))),
            Takes::Context | Takes::Stack | Takes::Name | Takes::Id | Takes::ResourceOptions | Takes::InvokeOptions => {
                return None;
            }
        })
    }

    /// A function within an item. Each either takes or gives one thing that the schema decides.
    fn function(signature: &Signature<'p>) -> Self {
        let name = signature.name;
        match signature.gives {
            Gives::Wire(ty) => Self::new(name, ElementKind::Getter, Some(Cow::Borrowed(ty))),
            Gives::Value(wrapper, reading) => {
                let wrapper = signature.receiver.is_none().then_some(wrapper);
                let getter = Self { wrapper, ..Self::read(name, ElementKind::Getter, reading) };
                if let Some(field) = signature.field() { getter.of(field) } else { getter }
            }
            Gives::Own | Gives::ArgsWith(..) => {
                let kind = match signature.purpose {
                    Purpose::Set(_) => ElementKind::Setter,
                    Purpose::Build(..) => ElementKind::Builder,
                    Purpose::Append(..) => ElementKind::Appender,
                    _ => ElementKind::Constructor,
                };
                let written =
                    signature.parameters.iter().find_map(|parameter| Self::written(name, kind, parameter.takes));
                written.unwrap_or_else(|| Self::new(name, kind, None))
            }
        }
    }

    /// The parameters and the result of a function that is an item itself.
    fn parts(signature: &Signature<'p>) -> Vec<Self> {
        let parameters = signature.parameters.iter().filter_map(|parameter| {
            let element = Self::written("", ElementKind::Parameter, parameter.takes)?;
            Some(Self { name: parameter.name.clone(), ..element })
        });
        let result = signature.reading().map(|reading| Self {
            wrapper: signature.waits().then_some(Wrapper::Result),
            ..Self::read("result", ElementKind::Result, reading)
        });
        parameters.chain(result).collect()
    }

    /// Whether finished arguments cannot be made without it.
    pub fn must_be_set(&self) -> bool {
        self.kind == ElementKind::Setter && !self.optional
    }

    /// Its type, with the `Option` and whatever else a reader finds around it.
    pub fn spell(&self, plan: &Plan<'_>, names: &impl Spelling) -> String {
        match (self.kind.direction(), self.ty.as_deref()) {
            (Direction::Input, Some(ty)) => plan.spell(ty, Direction::Input, names),
            (_, ty) => {
                let presence = if self.optional { Presence::Optional } else { Presence::Always };
                plan.spell_reading(self.wrapper, Reading { ty, presence, boxed: self.boxed }, names)
            }
        }
    }
}

/// The old type and the new one, as briefly as tells them apart.
pub fn spell_both([before, after]: [&Plan<'_>; 2], old: &Element<'_>, new: &Element<'_>) -> [String; 2] {
    let short = [old.spell(before, &ByName), new.spell(after, &ByName)];
    if short[0] == short[1] { [old.spell(before, &Readable), new.spell(after, &Readable)] } else { short }
}
