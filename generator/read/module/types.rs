//! Type constraints and defaults. Each `object` has a type of its own, named by its path.

use std::collections::BTreeMap;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::TOKEN;
use crate::model::{Docs, ItemName, LONGEST_TUPLE, NamedType, Property, Ref, Shape, Syntax, Type};
use crate::program::syntax::tree::{Expr, ExprKind, Fault};

#[derive(Default)]
pub(super) struct Types {
    pub found: BTreeMap<String, NamedType>,
    /// The variable being read is secret, so no page or report may show its defaults.
    pub hides_defaults: bool,
}

impl Types {
    /// A variable, an output or a member of an object. One without a constraint takes anything.
    pub fn property(
        &mut self,
        name: &str,
        path: &str,
        constraint: Option<&Expr>,
        default: Option<&Expr>,
    ) -> Result<Property, Fault> {
        let ty = constraint.map_or(Ok(Type::Any), |constraint| self.ty(constraint, path))?;
        let item = if let Type::List(item) | Type::Set(item) | Type::Map(item) = &ty { &**item } else { &ty };
        let syntax = if let Type::Named(_) = item { Syntax::Nested } else { Syntax::Attribute };
        let implied = default.and_then(|default| Property::implied(converted(constant(default), &ty)));
        let implied = implied.map(|text| if self.hides_defaults { hidden(&text) } else { text });
        Ok(Property { name: name.to_owned(), ty, syntax, implied, ..Property::default() })
    }

    fn ty(&mut self, constraint: &Expr, path: &str) -> Result<Type, Fault> {
        let (name, arguments) = match &constraint.kind {
            ExprKind::Variable(name) | ExprKind::Text(name) => (name.as_str(), &[][..]),
            ExprKind::Call { name, arguments, .. } => (name.as_str(), &arguments[..]),
            _ => ("", &[][..]),
        };
        Ok(match (name, arguments) {
            ("string", []) => Type::String,
            ("number", []) => Type::Number,
            ("bool", []) => Type::Bool,
            ("any", []) => Type::Any,
            ("list", []) => Type::List(Box::new(Type::Any)),
            ("map", []) => Type::Map(Box::new(Type::Any)),
            ("list", [item]) => Type::List(Box::new(self.ty(item, path)?)),
            ("set", [item]) => Type::Set(Box::new(self.ty(item, path)?)),
            ("map", [item]) => Type::Map(Box::new(self.ty(item, path)?)),
            ("object", [members]) => self.object(members, path)?,
            ("tuple", [items]) => match items.literal_items()? {
                items if (1..=LONGEST_TUPLE).contains(&items.len()) => {
                    let item = |(index, item)| self.ty(item, &format!("{path}.{index}"));
                    Type::Tuple(items.iter().enumerate().map(item).collect::<Result<_, _>>()?)
                }
                _ => Type::List(Box::new(Type::Any)),
            },
            ("optional", _) => {
                let message = "`optional` takes a type and perhaps a default, and is only for a member of an `object`";
                return Err(constraint.at.fault(message));
            }
            _ => {
                let known = "`string`, `number`, `bool`, `any`, `list(..)`, `set(..)`, `map(..)`, `object({..})`";
                return Err(constraint.at.fault(format!("this is no type; those are {known} and `tuple([..])`")));
            }
        })
    }

    fn object(&mut self, members: &Expr, path: &str) -> Result<Type, Fault> {
        let mut properties = BTreeMap::new();
        for member in members.literal_fields()?.iter() {
            let name = member.name().ok_or_else(|| member.key.at.fault("this must be the name of a member"))?;
            let (constraint, default, required) = match &member.value.kind {
                ExprKind::Call { name, arguments, .. } if name == "optional" && matches!(arguments.len(), 1 | 2) => {
                    (&arguments[0], arguments.get(1), false)
                }
                _ => (&member.value, None, true),
            };
            // A member has no description, so authors write comments.
            let docs = Docs { description: member.comments.0.join("\n").trim().to_owned(), deprecation: None };
            let property = self.property(name, &format!("{path}.{name}"), Some(constraint), default)?;
            properties.insert(name, Property { docs, required, ..property });
        }
        let mut token = format!("{TOKEN}.{path}");
        // The members of a variable named `output` have the paths of outputs.
        while self.found.contains_key(&token) {
            token.push('_');
        }
        let name = ItemName { module: Vec::new(), name: path.replace('.', "_") };
        let shape = Shape::Object(properties.into_values().collect());
        self.found
            .insert(token.clone(), NamedType { name, owner: Some(TOKEN.to_owned()), docs: Docs::default(), shape });
        Ok(Type::Named(Ref { package: None, token }))
    }
}

/// A default as JSON. What the engine would have to compute, such as `5 * 60`, stays the text `${5 * 60}`.
fn constant(value: &Expr) -> Value {
    match &value.kind {
        ExprKind::Null => Value::Null,
        ExprKind::Bool(value) => (*value).into(),
        ExprKind::Number(value) => number(*value),
        ExprKind::Negate(operand) if matches!(operand.kind, ExprKind::Number(_)) => {
            number(-constant(operand).as_f64().unwrap_or_default())
        }
        ExprKind::Text(text) => text.as_str().into(),
        ExprKind::List(items) => items.iter().map(constant).collect(),
        ExprKind::Object(fields) => {
            let key = |key: &Expr| key.as_text().map_or_else(|| constant(key).to_string(), str::to_owned);
            fields.iter().map(|field| (key(&field.key), constant(&field.value))).collect()
        }
        _ => format!("${{{}}}", value.source().unwrap_or_default()).into(),
    }
}

/// A whole number has no `.0`.
fn number(value: f64) -> Value {
    value.to_string().parse().unwrap_or_default()
}

/// A default as the engine converts it, so that `"5"` and `5` are the same number.
fn converted(value: Value, ty: &Type) -> Value {
    match (value, ty) {
        (value @ (Value::Bool(_) | Value::Number(_)), Type::String) => value.to_string().into(),
        (Value::String(text), Type::Bool | Type::Number) => text.parse().unwrap_or_else(|_| text.into()),
        (Value::Array(items), Type::List(item)) => items.into_iter().map(|one| converted(one, item)).collect(),
        (Value::Array(items), Type::Set(item)) => {
            let items = items.into_iter().map(|one| converted(one, item));
            BTreeMap::from_iter(items.map(|one| (one.to_string(), one))).into_values().collect()
        }
        (Value::Object(entries), Type::Map(item)) => {
            entries.into_iter().map(|(key, one)| (key, converted(one, item))).collect()
        }
        (value, _) => value,
    }
}

/// Enough of a hash to show that a secret has changed, and too little to test guesses with.
fn hidden(default: &str) -> String {
    let hash = Sha256::digest(default);
    format!("(sensitive, fingerprint {:02x}{:02x})", hash[0], hash[1])
}
