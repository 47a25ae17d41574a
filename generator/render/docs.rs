//! The doc comment of each item. Every method gives whole lines, or nothing.

use super::syntax::comment;
use crate::plan::{self, Enum, Field, Function, Module, Object, Plan, Resource, Role, Side, Union, Variant};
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
}

impl<'p, 'a> Docs<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>) -> Self {
        Self { plan }
    }

    pub fn module(&self, module: &Module) -> String {
        let package = self.plan.package;
        let mut text = match &module.feature {
            _ if module.path.is_empty() => {
                described(&package.description, || format!("The {} provider.", prose::code(&package.name)))
            }
            Some(feature) if module.gated => {
                format!("The module `{}`. It needs the Cargo feature `{feature}`.", module.path)
            }
            _ => format!("The module `{}`.", module.path),
        };
        if module.path.is_empty() && !package.overlays.is_empty() {
            text += "\n\n# Left out\n\nThe schema leaves these overlays to hand-written code, so this crate does not have them:\n";
            text.extend(package.overlays.iter().map(|token| format!("\n- {}", prose::code(token))));
        }
        comment(&text, "//!", 0)
    }

    pub fn resource(&self, resource: &Resource<'_>) -> String {
        outer(
            &described(&resource.model.docs.description, || format!("The resource {}.", prose::code(resource.token))),
            0,
        )
    }

    pub fn function(&self, function: &Function<'_>, indent: usize) -> String {
        outer(
            &described(&function.model.docs.description, || format!("Calls {}.", prose::code(function.token))),
            indent,
        )
    }

    pub fn object(&self, object: &Object<'_>, _side: Side) -> String {
        let token = prose::code(object.token);
        let text = match object.role {
            Role::ResourceInputs | Role::FunctionInputs => format!("The arguments of {token}."),
            Role::ResourceState => format!("What is known of an existing {token}."),
            Role::FunctionResult => described(object.description, || format!("The result of {token}.")),
            Role::Type | Role::ResourceOutputs | Role::Config => prose::markdown(object.description),
        };
        outer(&text, 0)
    }

    pub fn field(&self, _object: &Object<'_>, field: &Field<'_>, member: Member, indent: usize) -> String {
        let mut text = prose::markdown(&field.property.docs.description);
        if let (Member::Setter, Some(constant)) = (member, &field.property.constant) {
            let note = format!("This is always sent as {}, whatever is set.", prose::code(&constant.to_string()));
            text = if text.is_empty() { note } else { format!("{text}\n\n{note}") };
        }
        outer(&text, indent)
    }

    pub fn enumeration(&self, item: &Enum<'_>) -> String {
        outer(&prose::markdown(&item.docs.description), 0)
    }

    pub fn variant(&self, variant: &Variant<'_>) -> String {
        outer(&prose::markdown(&variant.model.docs.description), 4)
    }

    pub fn union(&self, _union: &Union<'_>) -> String {
        outer("One of several types. A setter also takes any of them as it is.", 0)
    }

    pub fn member(&self, union: &Union<'_>, member: &plan::Member<'_>) -> String {
        let text = |(property, tag)| format!("Its {} is {}.", prose::code(property), prose::code(tag));
        outer(&union.tags(member).next().map(text).unwrap_or_default(), 4)
    }
}

fn outer(markdown: &str, indent: usize) -> String {
    comment(markdown, "///", indent)
}

fn described(description: &str, fallback: impl FnOnce() -> String) -> String {
    Some(prose::markdown(description)).filter(|text| !text.is_empty()).unwrap_or_else(fallback)
}
