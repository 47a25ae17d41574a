//! The tables from which the runtime applies consts, defaults and secrets.

use std::fmt::Write;

use askama::Template;

use super::file::File;
use super::rendered;
use super::syntax::{literal, value};
use crate::model::Literal;
use crate::plan::{Field, Function, Object, Spelling, Ty};

/// Which rules a table needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Applied {
    All,
    /// Nothing is added to what is read, or to the state given to `get`.
    Secrets,
}

#[derive(Template)]
#[template(path = "rust/function_spec.rs.j2", escape = "none")]
struct FunctionSpec<'t> {
    pad: String,
    token: &'t str,
    inputs: String,
    outputs: String,
    result: &'t str,
}

impl File<'_, '_> {
    /// Appends the static table of a named type, if this crate has one for it.
    pub fn rules_table(&self, text: &mut String, object: &Object<'_>) {
        if let Some(path) = object.rules.as_ref().filter(|path| path.is_local()) {
            let _ = write!(
                text,
                "\n#[doc(hidden)]\npub static {}: rt::Rules = {};\n",
                path.name,
                self.rules(object, Applied::All, 0)
            );
        }
    }

    /// An `rt::Rules` expression.
    pub fn rules(&self, object: &Object<'_>, applied: Applied, indent: usize) -> String {
        let constants = object.constants.iter().filter(|_| applied == Applied::All);
        let constants = constants.map(|(wire, constant)| (*wire, format!("Const({})", runtime_literal(constant))));
        let fields =
            object.fields.iter().flat_map(|field| self.field_rules(field, applied).map(|rule| (field.wire(), rule)));
        table(constants.chain(fields), indent)
    }

    /// In the order that they apply: a value is marked secret last, whatever supplied it.
    fn field_rules(&self, field: &Field<'_>, applied: Applied) -> impl Iterator<Item = String> {
        let property = field.property;
        let supplies = applied == Applied::All && property.constant.is_none();
        let environment = (supplies && !property.environment.is_empty())
            .then(|| format!("Env(rt::Scalar::{}, &{:?})", self.scalar(field), property.environment));
        let default = property
            .default
            .as_ref()
            .filter(|_| supplies)
            .map(|default| format!("Default({})", runtime_literal(default)));
        let nested = self.nested(&field.ty).map(|nested| format!("Nested({nested})"));
        [environment, default, nested, property.secret.then(|| "Secret".to_owned())].into_iter().flatten()
    }

    /// What the text of an environment variable is parsed as.
    fn scalar(&self, field: &Field<'_>) -> &'static str {
        let ty = match field.ty.unplain() {
            Ty::Enum(id) => &self.plan[*id].base,
            other => other,
        };
        match (ty, &field.property.default) {
            (Ty::Bool, _) | (Ty::Union(_), Some(Literal::Bool(_))) => "Bool",
            (Ty::Integer, _) | (Ty::Union(_), Some(Literal::Integer(_))) => "Integer",
            (Ty::Number, _) | (Ty::Union(_), Some(Literal::Number(_))) => "Number",
            _ => "String",
        }
    }

    /// An `rt::Nested` expression that leads to the tables within `ty`, if there are any.
    fn nested(&self, ty: &Ty) -> Option<String> {
        let nested = match ty {
            Ty::Plain(inner) => return self.nested(inner),
            Ty::List(item) => format!("List(&{})", self.nested(item)?),
            Ty::Map(item) => format!("Map(&{})", self.nested(item)?),
            Ty::Object(id) => format!("Object(&{})", self.item(self.plan[*id].rules.as_ref()?)),
            Ty::Union(id) => {
                let union = &self.plan[*id];
                let members: Vec<_> = union.members.iter().map(|member| (member, self.nested(&member.ty))).collect();
                members.iter().find(|(_, nested)| nested.is_some())?;
                // A member with no rules is still an arm: a value may be that member, and then gets no default.
                let arm = |nested: &Option<String>| {
                    nested.clone().unwrap_or_else(|| "rt::Nested::Object(&rt::Rules(&[]))".to_owned())
                };
                let is_object = |ty: &Ty| matches!(ty, Ty::Object(_) | Ty::Map(_) | Ty::Any);
                let members = members.iter().filter(|(member, nested)| nested.is_some() || is_object(&member.ty));
                match union.discriminator.filter(|_| members.clone().all(|(member, _)| !member.tags.is_empty())) {
                    Some(property) => {
                        let arms = members.flat_map(|(member, nested)| {
                            member.tags.iter().map(|tag| format!("({}, &{})", literal(tag), arm(nested)))
                        });
                        format!("Tagged({}, &[{}])", literal(property), arms.collect::<Vec<_>>().join(", "))
                    }
                    None => {
                        format!("Any(&[{}])", members.map(|(_, nested)| arm(nested)).collect::<Vec<_>>().join(", "))
                    }
                }
            }
            _ => return None,
        };
        Some(format!("rt::Nested::{nested}"))
    }

    /// The static that describes a function or method to the runtime.
    pub fn function_spec(&self, function: &Function<'_>, indent: usize) -> String {
        let (outputs, result) = match &function.returns {
            None => (table([].into_iter(), 0), "Nothing"),
            Some(Ty::Object(id)) => (self.rules(&self.plan[*id], Applied::Secrets, indent + 4), "Object"),
            Some(ty) => (
                table(self.nested(ty).into_iter().map(|nested| ("", format!("Nested({nested})"))), indent + 4),
                "Single",
            ),
        };
        let inputs = self.rules(&self.plan[function.inputs], Applied::All, indent + 4);
        rendered(&FunctionSpec { pad: " ".repeat(indent), token: function.token, inputs, outputs, result })
    }

    /// `value`, an expression for the wire form of an object, with the object's tags put in. The runtime finds a union
    /// member's table by its tag, so that has to be there before any table applies.
    pub fn with_constants(&self, object: &Object<'_>, value: &str) -> String {
        object.constants.iter().fold(value.to_owned(), |value, (wire, constant)| match constant {
            Literal::String(tag) => format!("rt::tag({value}, {}, {})", literal(wire), literal(tag)),
            _ => value,
        })
    }
}

fn table<'w>(rules: impl Iterator<Item = (&'w str, String)>, indent: usize) -> String {
    let lines: String =
        rules.map(|(wire, rule)| format!("\n{:indent$}    ({}, rt::Rule::{rule}),", "", literal(wire))).collect();
    if lines.is_empty() { "rt::Rules(&[])".to_owned() } else { format!("rt::Rules(&[{lines}\n{:indent$}])", "") }
}

fn runtime_literal(literal: &Literal) -> String {
    let kind = match literal {
        Literal::Bool(_) => "Bool",
        Literal::Integer(_) => "Integer",
        Literal::Number(_) => "Number",
        Literal::String(_) => "String",
    };
    format!("rt::Literal::{kind}({})", value(literal))
}
