//! Variables with their types, and outputs.

use std::rc::Rc;

use super::defaults::constant;
use super::expression::value;
use super::meta::{self, flag, literal_text};
use super::types::exactly;
use super::{Binding, Checked, Mode, Scope, add, group, only, required, setting, settings};
use crate::model::LONGEST_TUPLE;
use crate::program::singular;
use crate::program::syntax::hcl::Block;
use crate::program::syntax::tree::{self, Comments, ExprKind};
use crate::program::typed::{Expr, Op, Request, Settings, Struct, Ty};

pub fn variable(scope: &mut Scope<'_>, block: &Block) -> Checked<Expr> {
    only(block, &["type", "default", "description", "deprecated", "sensitive", "ephemeral", "nullable", "validation"])?;
    let (name, mut operands) = (block.label(0), Vec::new());
    let declared = block.attributes.get("type").map(|source| constraint(scope, source, name, "", &mut operands));
    let declared = declared.transpose()?;
    let ty = declared.clone().unwrap_or(Ty::Any);
    let mut is_optional = false;
    for field in block.attributes.iter() {
        let (name, arguments) = match (field.name().unwrap_or_default(), &field.value) {
            ("default", source) if source.kind == ExprKind::Null => {
                is_optional = true;
                continue;
            }
            ("default", source) => ("default", vec![constant(scope, source, &ty)?]),
            ("description", source) => ("description", vec![literal_text(source)?]),
            ("deprecated", source) => ("deprecated", vec![literal_text(source)?]),
            ("sensitive", source) if flag(source)? => ("sensitive", vec![]),
            ("ephemeral", source) if flag(source)? => ("ephemeral", vec![]),
            ("nullable", source) if !flag(source)? => ("non_nullable", vec![]),
            _ => continue,
        };
        operands.push(setting(name, &field.comments, arguments));
    }
    for validation in &block.blocks {
        let own = scope.new_variable(name);
        let binding = (format!("var.{name}"), Binding::Value(Expr::variable(&own, ty.clone().output())));
        let [test, message] = scope.with_bound(vec![binding], |scope| meta::condition(scope, validation))?;
        let (test, callback) = (exactly(test, &Ty::Bool), Op::Callback(vec![own]));
        operands.push(match message.as_text() {
            Some(_) => setting("validation", &validation.comments, [test.then(callback, Ty::Options), message]),
            None => {
                setting("validation_with", &validation.comments, [group([test, message]).then(callback, Ty::Options)])
            }
        });
    }
    operands.extend(is_optional.then(|| setting("optional", &Comments::default(), [])));
    let read = if is_optional { ty.clone().optional() } else { ty.clone() };
    Ok(add("variable", [Expr::text(name), settings(Settings::Variable(declared), operands)], read.output()))
}

/// The type that `source` spells for the variable or attribute `name`, which is at `path` within the variable. The
/// defaults of optional attributes are added to `defaults`.
fn constraint(
    scope: &mut Scope<'_>,
    source: &tree::Expr,
    name: &str,
    path: &str,
    defaults: &mut Vec<Expr>,
) -> Checked<Ty> {
    let (word, arguments) = match &source.kind {
        ExprKind::Variable(word) => (&**word, &[][..]),
        ExprKind::Call { name, arguments, .. } => (&**name, &arguments[..]),
        _ => ("", &[][..]),
    };
    // `policies` and `addresses` are better left as they are than without their `s`.
    let item_name =
        if ["ies", "ses", "xes", "hes"].iter().any(|end| name.ends_with(end)) { name } else { singular(name) };
    let mut inner = |scope: &mut Scope<'_>, item| constraint(scope, item, item_name, path, defaults);
    Ok(match (word, arguments) {
        ("string", []) => Ty::String,
        ("number", []) => Ty::Number,
        ("bool", []) => Ty::Bool,
        ("any", []) => Ty::Any,
        ("list", []) => Ty::Any.list(),
        ("map", []) => Ty::Any.map(),
        ("list", [item]) => inner(scope, item)?.list(),
        ("set", [item]) => inner(scope, item)?.set(),
        ("map", [item]) => inner(scope, item)?.map(),
        ("tuple", [items]) if (1..=LONGEST_TUPLE).contains(&items.literal_items()?.len()) => {
            let none = &mut Vec::new();
            let items = items.literal_items()?.iter().map(|item| constraint(scope, item, name, path, none));
            let items = items.collect::<Checked<_>>()?;
            if !none.is_empty() {
                return Err(source.at.fault("a tuple has no typed form with defaults in it"));
            }
            Ty::Tuple(items)
        }
        // An example depends on nothing but its crate, and so not on serde.
        ("object", [_]) if scope.mode == Mode::Example => Ty::Any,
        ("object", [attributes]) => {
            let mut fields = Vec::new();
            for field in attributes.literal_fields()?.iter() {
                let key = field.name().ok_or_else(|| field.key.at.fault("this must be a name"))?;
                let path = if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
                let (spelled, optional) = match &field.value.kind {
                    ExprKind::Call { name, arguments, .. }
                        if name == "optional" && matches!(arguments.len(), 1 | 2) =>
                    {
                        (&arguments[0], Some(arguments.get(1).filter(|default| default.kind != ExprKind::Null)))
                    }
                    _ => (&field.value, None),
                };
                let ty = constraint(scope, spelled, key, &path, defaults)?;
                if let Some(Some(default)) = optional {
                    let arguments = [Expr::text(path), constant(scope, default, &Ty::Any)?];
                    defaults.push(setting("attribute_default", &Comments::default(), arguments));
                }
                fields.push((
                    key.to_owned(),
                    if optional == Some(None) { ty.optional() } else { ty },
                    field.comments.clone(),
                ));
            }
            Ty::Struct(Rc::new(Struct { id: scope.new_variable(name).id, name: name.to_owned(), fields }))
        }
        _ => return Err(source.at.fault("this type has no typed form")),
    })
}

pub fn output(scope: &mut Scope<'_>, block: &Block) -> Checked<Expr> {
    only(block, &["value", "description", "deprecated", "sensitive", "ephemeral", "depends_on", "precondition"])?;
    let mut options = Vec::new();
    for name in ["description", "deprecated", "sensitive", "ephemeral"] {
        let Some(field) = block.attributes.field(name) else { continue };
        options.extend(match name {
            "description" | "deprecated" => Some(setting(name, &field.comments, [literal_text(&field.value)?])),
            _ => flag(&field.value)?.then(|| setting(name, &field.comments, [])),
        });
    }
    options.extend(meta::depends_on(scope, block)?);
    for precondition in &block.blocks {
        options.push(setting("precondition", &precondition.comments, meta::condition(scope, precondition)?));
    }
    let (name, value) = (Expr::text(block.label(0)), value(scope, required(block, "value")?)?);
    Ok(match options.is_empty() {
        true => Expr::new(Request::Export, [name, value], Ty::Null),
        false => add("output_with", [name, value, settings(Settings::Output, options)], Ty::Null),
    })
}
