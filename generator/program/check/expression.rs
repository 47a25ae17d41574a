//! The ways to check an expression; and literals, templates, operators and conditions.

use super::convert::{boolean, convert, eventual_as, float, integer, is_sendable, required, to_dynamic, value_as};
use super::input::{Destination, input};
use super::outputs::{known, lift, output_of};
use super::{Checked, Scope, assumed, builtins, each, reference};
use crate::program::syntax::tree::{self, ExprKind, Fields, Operator};
use crate::program::typed::{Conversion, Eventual, Expr, Input, Op, Ty};

/// The number of parts in the largest type. Locals that each repeat the last would otherwise grow exponentially.
const MAX_TYPE: usize = 256;

/// `expr` as a value that stands by itself: an output if it needs the value of any.
pub fn check(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    // `try` has to see the failures inside outputs, so under it they are all awaited together.
    if scope.is_trying { check_open(scope, expr) } else { lift(scope, |scope| check_open(scope, expr)) }
}

/// The value of `expr` with no output in it. The enclosing [`lift`] waits for those that it needs.
pub fn plain_value(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    let value = check_open(scope, expr)?;
    Ok(known(scope, value))
}

/// `expr`, which may itself be an output. The enclosing [`lift`] waits for those whose values it needs.
pub fn check_open(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    scope.at = expr.at;
    scope.count_check()?;
    match &expr.kind {
        ExprKind::Null => Ok(Expr::new(Op::Null, [], Ty::Null)),
        ExprKind::Bool(value) => Ok(boolean(*value)),
        ExprKind::Number(number) => Ok(integer(*number).unwrap_or_else(|| float(*number))),
        ExprKind::Text(text) => Ok(Expr::text(text)),
        ExprKind::Template(parts) => template(scope, parts),
        ExprKind::List(items) => list_literal(scope, items, None),
        ExprKind::Object(fields) => object_literal(scope, fields, None),
        ExprKind::Variable(_) | ExprKind::Index(..) => reference::check(scope, expr),
        ExprKind::Not(operand) => Ok(value_as(scope, operand, &Ty::Bool)?.then(Op::Not, Ty::Bool)),
        ExprKind::Negate(operand) => numbers(scope, &[operand], false).map(|(it, ty)| Expr::new(Op::Negate, it, ty)),
        ExprKind::Binary(left, operator, right) => binary(scope, left, *operator, right),
        ExprKind::Conditional(parts) => conditional(scope, parts),
        ExprKind::For(comprehension) => each::comprehension(scope, comprehension, None),
        ExprKind::Call { name, arguments, spread } => builtins::call(scope, name, arguments, *spread),
    }
}

fn template(scope: &mut Scope<'_>, parts: &[tree::Expr]) -> Checked<Expr> {
    let mut values = Vec::new();
    for part in parts {
        let value = check(scope, part)?;
        if !matches!(value.ty.core(), Ty::Any | Ty::Enum(..) | Ty::Union(..)) && !value.ty.core().is_scalar() {
            return Err(scope.mismatch(&value.ty, &Ty::String));
        }
        let value = if value.ty.holds_output() { output_of(value) } else { required(scope, value) };
        values.push(if matches!(value.ty, Ty::Enum(..) | Ty::Union(..)) { to_dynamic(value) } else { value });
    }
    let is_output = values.iter().any(|value| value.ty.is_output());
    Ok(Expr::new(Op::Template, values, if is_output { Ty::String.output() } else { Ty::String }))
}

/// Checks `items`, and gives them one type: `wanted`, or else the one that they share.
fn alike(scope: &mut Scope<'_>, items: &[&tree::Expr], wanted: Option<&Ty>) -> Checked<(Vec<Expr>, Ty)> {
    let mut values = Vec::new();
    for item in items {
        values.push(match wanted {
            Some(ty) => Some(eventual_as(scope, item, ty)?),
            // What `null` becomes depends on the others.
            None if item.kind == ExprKind::Null => None,
            None => Some(check(scope, item)?),
        });
    }
    let types = values.iter().map(|value| value.as_ref().map_or(Ty::Null, |value| value.ty.clone()));
    let ty = match types.reduce(|a, b| a.unify(&b)) {
        Some(Ty::Null) => Ty::Any,
        shared => shared.or(wanted.cloned()).unwrap_or(Ty::Null),
    };
    let converted = values.into_iter().zip(items).map(|(value, item)| match value {
        Some(value) => convert(scope, value, &ty),
        None => value_as(scope, item, &ty),
    });
    Ok((converted.collect::<Checked<_>>()?, ty))
}

pub fn list_literal(scope: &mut Scope<'_>, items: &[tree::Expr], wanted: Option<&Ty>) -> Checked<Expr> {
    let (values, ty) = alike(scope, &items.iter().collect::<Vec<_>>(), wanted)?;
    Ok(Expr::new(Op::List, values, ty.list()))
}

/// A map if its values have one type, and else a dynamic value whose fields keep theirs.
pub fn object_literal(scope: &mut Scope<'_>, fields: &Fields, wanted: Option<&Ty>) -> Checked<Expr> {
    let (mut keys, mut values) = (Vec::new(), Vec::new());
    for field in fields.iter() {
        values.push(match wanted {
            Some(ty) => eventual_as(scope, &field.value, ty)?,
            None => check(scope, &field.value)?,
        });
        keys.push(value_as(scope, &field.key, &Ty::String)?);
    }
    let entries = |values: Vec<Expr>| -> Vec<Expr> {
        keys.into_iter()
            .zip(values)
            .zip(fields.iter())
            .map(|((key, value), it)| Expr::entry(key, value, &it.comments))
            .collect()
    };
    let shared = values.iter().map(|value| value.ty.clone()).reduce(|a, b| a.unify(&b));
    let ty = shared.or(wanted.cloned()).unwrap_or(Ty::Null);
    let is_mixed = values.iter().any(|value| value.ty.resolved() != ty.resolved() || value.ty == Ty::Null);
    if is_mixed && values.iter().all(|value| is_sendable(&value.ty)) {
        let members =
            fields.iter().zip(&values).map(|(field, value)| Some((field.name()?.to_owned(), value.ty.resolved())));
        let shape = members.collect::<Option<_>>().map(Ty::Record).filter(is_small).unwrap_or(Ty::Any);
        return Ok(dynamic_input(Expr::new(Input::Object, entries(values), Ty::Input), shape));
    }
    let values = values.into_iter().map(|value| convert(scope, value, &ty)).collect::<Checked<_>>()?;
    Ok(Expr::new(Op::Map, entries(values), ty.map()))
}

/// A literal collection as the dynamic type `ty`.
pub fn dynamic_literal(scope: &mut Scope<'_>, expr: &tree::Expr, ty: Ty) -> Checked<Expr> {
    Ok(dynamic_input(input(scope, expr, Destination::ANY)?, ty))
}

/// An input as the dynamic type `ty`, or as an output of that if there is an output in it.
fn dynamic_input(input: Expr, ty: Ty) -> Expr {
    fn has_output(part: &Expr) -> bool {
        part.ty.holds_output() || (part.ty == Ty::Input && part.operands.iter().any(has_output))
    }
    if has_output(&input) {
        input.then(Eventual::FromInput, ty.output())
    } else {
        input.then(Conversion::ToDynamic, ty)
    }
}

pub fn is_small(ty: &Ty) -> bool {
    fn size(ty: &Ty) -> usize {
        1 + match ty {
            Ty::Record(fields) => fields.iter().map(|(_, field)| size(field)).sum(),
            other => other.inner().map_or(0, size),
        }
    }
    size(ty) <= MAX_TYPE
}

fn conditional(scope: &mut Scope<'_>, [condition, then, otherwise]: &[tree::Expr; 3]) -> Checked<Expr> {
    let mut operands = vec![value_as(scope, condition, &Ty::Bool)?];
    let (branches, ty) = alike(scope, &[then, otherwise], None)?;
    operands.extend(branches);
    Ok(Expr::new(Op::If, operands, ty))
}

/// The plain values of `operands` as one numeric type: integers, unless one is not or `as_floats` says so.
pub fn numbers(scope: &mut Scope<'_>, operands: &[&tree::Expr], as_floats: bool) -> Checked<(Vec<Expr>, Ty)> {
    let mut values = Vec::new();
    for operand in operands {
        values
            .push(assumed::value(scope, operand, &Ty::Number, false).map_or_else(|| plain_value(scope, operand), Ok)?);
    }
    let is_whole = !as_floats && values.iter().all(|value| *value.ty.core() == Ty::Integer);
    let ty = if is_whole { Ty::Integer } else { Ty::Number };
    let values = values.into_iter().map(|value| convert(scope, value, &ty)).collect::<Checked<_>>()?;
    Ok((values, ty))
}

fn binary(scope: &mut Scope<'_>, left: &tree::Expr, operator: Operator, right: &tree::Expr) -> Checked<Expr> {
    let (operands, ty) = match operator {
        Operator::Equal | Operator::NotEqual => return equality(scope, left, operator, right),
        Operator::And | Operator::Or => {
            (vec![value_as(scope, left, &Ty::Bool)?, value_as(scope, right, &Ty::Bool)?], Ty::Bool)
        }
        Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual => {
            (numbers(scope, &[left, right], false)?.0, Ty::Bool)
        }
        Operator::Remainder if right.kind == ExprKind::Number(0.0) => return Err(scope.fault("this divides by zero")),
        // PCL never truncates a quotient.
        _ => numbers(scope, &[left, right], operator == Operator::Divide)?,
    };
    Ok(Expr::new(Op::Binary(operator), operands, ty))
}

fn equality(scope: &mut Scope<'_>, left: &tree::Expr, operator: Operator, right: &tree::Expr) -> Checked<Expr> {
    if let Some((tested, _)) = [(left, right), (right, left)].iter().find(|(_, other)| other.kind == ExprKind::Null) {
        let value = plain_value(scope, tested)?;
        let value = if matches!(value.ty, Ty::Optional(_)) { value } else { convert(scope, value, &Ty::Any)? };
        let is_null = value.then(Op::IsNull, Ty::Bool);
        return Ok(if operator == Operator::Equal { is_null } else { is_null.then(Op::Not, Ty::Bool) });
    }
    let (left, right) = (plain_value(scope, left)?, plain_value(scope, right)?);
    let ty = Some(left.ty.unify(&right.ty)).filter(Ty::is_scalar).unwrap_or(Ty::Any);
    Ok(Expr::new(Op::Binary(operator), [convert(scope, left, &ty)?, convert(scope, right, &ty)?], Ty::Bool))
}
