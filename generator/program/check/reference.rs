//! Variables, and the properties and items that are reached from them.

use super::convert::{convert, expecting, integer, required, to_dynamic, value_as};
use super::each::Pass;
use super::expression::{check_open, plain_value};
use super::outputs::{cast, known, lift};
use super::scope::Binding;
use super::{Checked, Scope, arguments, assumed, component, resource, standard};
use crate::model::ResourceKind;
use crate::plan::ObjectId;
use crate::program::sdks::{FieldId, SdkId};
use crate::program::syntax::tree::{self, ExprKind};
use crate::program::typed::{Conversion, Detail, Expr, Op, Ty};

/// A variable, or a traversal such as `a.b[0]`.
pub fn check(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    if let Some(value) = assumed::value(scope, expr, &Ty::String, false) {
        return Ok(value);
    }
    let (root, steps) = expr.traversal();
    let first = steps.first().and_then(|step| step.as_text());
    let (value, steps) = match &root.kind {
        ExprKind::Variable(name) => match scope.lookup(name) {
            Some(Binding::Value(value)) => (value.clone(), &steps[..]),
            Some(Binding::Group(members)) => match members.iter().find(|(member, _)| Some(*member) == first) {
                Some((_, value)) => (value.clone(), &steps[1..]),
                None => {
                    let known: Vec<_> = members.iter().map(|(member, _)| format!("`{name}.{member}`")).collect();
                    return Err(scope.fault(format!("only these can be used here: {}", known.join(", "))));
                }
            },
            None => {
                let value = assumed::value(scope, root, &Ty::Any, false);
                (value.ok_or_else(|| scope.fault(format!("`{name}` is not declared")))?, &steps[..])
            }
        },
        _ => match standard::function(scope, root).filter(|_| first == Some("result")) {
            Some(call) => (check_open(scope, &call?)?, &steps[1..]),
            None => (check_open(scope, root)?, &steps[..]),
        },
    };
    traverse(scope, value, steps)
}

/// Follows `steps` from `value`, through any outputs and optionals on the way.
pub fn traverse(scope: &mut Scope<'_>, mut value: Expr, mut steps: &[&tree::Expr]) -> Checked<Expr> {
    while let [key, rest @ ..] = steps {
        scope.at = key.at;
        (value, steps) = match &value.ty {
            Ty::Output(held) if can_project(scope, held, key) => (project(scope, value, key)?, rest),
            Ty::Output(_) => (known(scope, value), steps),
            Ty::Optional(_) if scope.is_trying => (required(scope, value), steps),
            Ty::Optional(inner) => {
                let variable = scope.new_variable(value.subject(scope.sdks));
                let read = lift(scope, |scope| traverse(scope, Expr::variable(&variable, Ty::clone(inner)), steps))?;
                let ty = read.ty.clone();
                return Ok(Expr::new(
                    Op::Within,
                    [value, read.then(Op::Closure(vec![variable]), ty.clone())],
                    ty.optional(),
                ));
            }
            _ => (step(scope, value, key)?, rest),
        };
    }
    Ok(value)
}

/// The position that `key` names, if it is a literal one.
fn literal_position(key: &tree::Expr) -> Option<Expr> {
    let ExprKind::Number(number) = key.kind else { return None };
    integer(number).filter(|_| (0.0..=f64::from(u32::MAX)).contains(&number))
}

/// Whether the step `key` can be taken into an output of `held` without waiting for its value.
fn can_project(scope: &Scope<'_>, held: &Ty, key: &tree::Expr) -> bool {
    let (is_name, is_position) = (key.as_text().is_some(), literal_position(key).is_some());
    match held.core() {
        Ty::Object(..) => is_name,
        _ if scope.is_trying => false,
        Ty::List(item) | Ty::Map(item) if matches!(**item, Ty::Optional(_)) => false,
        Ty::List(_) => is_position,
        Ty::Map(_) => is_name,
        _ => (*held == Ty::Any && is_position) || (matches!(held, Ty::Any | Ty::Record(_)) && is_name),
    }
}

/// One step into an output, which [`can_project`] allows.
fn project(scope: &mut Scope<'_>, output: Expr, key: &tree::Expr) -> Checked<Expr> {
    let is_optional = matches!(output.ty.inner(), Some(Ty::Optional(_)));
    let projected = |ty: Ty| if is_optional { ty.optional() } else { ty }.output();
    let (held, name) = (output.ty.core().clone(), key.as_text().unwrap_or_default());
    let item = |output, ty| {
        Expr::new(Op::Item, [output, literal_position(key).unwrap_or_else(|| Expr::text(name))], projected(ty))
    };
    Ok(match held {
        Ty::Object(sdk, id) => {
            let (field, ty) = readable(scope, sdk, id, name)?;
            output.then(Op::Property(field), projected(ty))
        }
        Ty::List(ty) | Ty::Map(ty) => item(output, *ty),
        dynamic => cast(item(output, Ty::Any), member_type(scope, &dynamic, name)?),
    })
}

/// The type of the member `name` of a dynamic value.
fn member_type(scope: &Scope<'_>, held: &Ty, name: &str) -> Checked<Ty> {
    let Ty::Record(fields) = held else { return Ok(Ty::Any) };
    let ty = fields.iter().find(|(field, _)| field == name).map(|(_, ty)| ty.clone());
    ty.ok_or_else(|| scope.fault(format!("this object has no `{name}`")))
}

/// The property that `name` reads, and its type.
fn readable(scope: &Scope<'_>, sdk: SdkId, object: ObjectId, name: &str) -> Checked<(FieldId, Ty)> {
    let missing = || scope.fault(format!("`{}` has no output `{name}`", scope.sdks.plan(sdk)[object].token));
    let field = arguments::property(scope, sdk, object, name).ok_or_else(missing)?;
    Ok((field, Ty::read(scope.sdks, sdk, scope.sdks.field(field))))
}

/// One step into a plain value.
fn step(scope: &mut Scope<'_>, value: Expr, key: &tree::Expr) -> Checked<Expr> {
    let subject = value.subject(scope.sdks);
    let checked = Op::CheckedItem(match key.as_text() {
        Some(name) => format!("`{subject}` has no `{name}`"),
        None => format!("`{subject}` has no such item"),
    });
    match (value.ty.clone(), key.as_text()) {
        (Ty::List(item) | Ty::Map(item), _) => {
            let is_list = matches!(value.ty, Ty::List(_));
            let key = if is_list { position(scope, key)? } else { value_as(scope, key, &Ty::String)? };
            Ok(Expr::new(if scope.is_trying { checked } else { Op::Item }, [value, key], *item))
        }
        (Ty::Pairs(item), name) => {
            // If the `range` turns out to be a boolean, there is one resource and no collection.
            let one = Expr::variable(&scope.new_variable("one"), Ty::clone(&item));
            if let Some(name) = name.filter(|_| step(scope, one, key).is_ok()) {
                return Err(scope.fault(format!("`{name}` may be a key or a property here: give the `range` a type")));
            }
            let key = value_as(scope, key, &Ty::String)?;
            Ok(Expr::new(checked, [keyed_by_text(scope, value)?, key], *item))
        }
        (held @ Ty::Record(_), Some(name)) if !scope.is_trying => {
            let ty = member_type(scope, &held, name)?;
            convert(scope, Expr::new(Op::Item, [value, Expr::text(name)], Ty::Any), &ty)
        }
        (Ty::Any | Ty::Record(_), _) => {
            let key = plain_value(scope, key)?;
            let operands = match key.ty.core() {
                Ty::Integer | Ty::Number => [value, as_position(scope, key)?],
                // Only the run will tell whether this is a position in a list or a key of a map.
                Ty::Any => [keyed_by_text(scope, to_dynamic(value))?, convert(scope, key, &Ty::String)?],
                _ => [value, convert(scope, key, &Ty::String)?],
            };
            Ok(Expr::new(checked, operands, Ty::Any))
        }
        (Ty::Object(sdk, id), Some(name)) => {
            let (field, ty) = readable(scope, sdk, id, name)?;
            let planned = scope.sdks.field(field);
            if !planned.boxed {
                return Ok(value.then(Op::Property(field), ty));
            }
            // A property that leads back to its own object is not held as its type says, but its wire value is.
            let member = Expr::new(Op::Item, [to_dynamic(value), Expr::text(planned.wire())], Ty::Any);
            Ok(member.then(Conversion::Decode, ty))
        }
        (Ty::Object(..) | Ty::Union(..), _) => step(scope, to_dynamic(value), key),
        (Ty::Resource(_), Some("urn")) => Ok(value.then(Detail::Urn, Ty::String.output())),
        (Ty::Resource(id), Some("id")) if scope.sdks.resource(id).model.kind != ResourceKind::Component => {
            Ok(value.then(Detail::Id, Ty::String.output()))
        }
        (Ty::Resource(id), Some(name)) => {
            let (field, ty) = readable(scope, id.0, scope.sdks.resource(id).outputs, name)?;
            Ok(value.then(Op::Property(field), ty.output()))
        }
        (Ty::UntypedResource | Ty::StackReference, Some(name)) => resource::untyped_output(scope, value, name),
        (Ty::Component(index), Some(name)) => component::output(scope, value, index, name),
        (ty, Some(name)) => Err(scope.fault(format!("{} has no `{name}`", ty.noun()))),
        (ty, None) => Err(scope.fault(format!("{} cannot be indexed", ty.noun()))),
    }
}

/// What may be a list or a map, as a map. The keys of a list are its positions as text.
fn keyed_by_text(scope: &mut Scope<'_>, collection: Expr) -> Checked<Expr> {
    let pass = Pass::over(scope, collection, ["key", "item"])?;
    let (key, item) = (convert(scope, pass.key(), &Ty::String)?, pass.value());
    Ok(pass.collect(Some(key), item))
}

/// `key` as a position in a list.
pub fn position(scope: &mut Scope<'_>, key: &tree::Expr) -> Checked<Expr> {
    let key = expecting(scope, key, &Ty::Integer)?;
    as_position(scope, key)
}

fn as_position(scope: &mut Scope<'_>, key: Expr) -> Checked<Expr> {
    match convert(scope, key, &Ty::Integer)? {
        Expr { op: Op::Integer(..0), .. } => Err(scope.fault("an index cannot be negative")),
        index => Ok(index),
    }
}
