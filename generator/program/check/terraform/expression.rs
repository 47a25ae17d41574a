//! Where checking an expression starts; and literals, templates, operators and conditions.

use super::types::{self, exactly, expected, fits, fitted, forgotten, held, lifted};
use super::{Checked, Scope, access, calls, loops, note, raw};
use crate::program::syntax::tree::{self, ExprKind, Fields, Operator};
use crate::program::typed::{Expr, Op, Reference, Ty};

/// The compiler gives up on a type that is nested far deeper.
const DEEPEST_TYPE: usize = 16;

pub fn value(scope: &mut Scope<'_>, source: &tree::Expr) -> Checked<Expr> {
    let value = match &source.kind {
        ExprKind::Null => types::null(),
        ExprKind::Bool(flag) => Expr::new(Op::Bool(*flag), [], Ty::Bool),
        ExprKind::Number(number) => literal(scope, source, *number)?,
        ExprKind::Text(text) => Expr::text(text),
        // The runtime writes a lone part with `tostring`, which lets a null through.
        ExprKind::Template(parts) if parts.len() == 1 => {
            calls::built_in("join", vec![Expr::text(""), types::list(values(scope, parts)?)])
        }
        ExprKind::Template(parts) => Expr::new(
            Op::Template,
            values(scope, parts)?.into_iter().map(displayed).collect::<Vec<_>>(),
            Ty::String.output(),
        ),
        ExprKind::List(items) => types::list(values(scope, items)?),
        ExprKind::Object(fields) => object(scope, fields, value)?,
        ExprKind::Variable(_) | ExprKind::Index(..) => access::traversal(scope, source)?,
        ExprKind::Not(operand) => not(value(scope, operand)?),
        ExprKind::Negate(operand) => exactly(value(scope, operand)?, &Ty::Number).then(Op::Negate, Ty::Number.output()),
        ExprKind::Binary(left, operator, right) => binary(value(scope, left)?, *operator, value(scope, right)?),
        ExprKind::Conditional(parts) => {
            let [test, then, otherwise] = &**parts;
            conditional(value_as(scope, test, &Ty::Bool)?, value(scope, then)?, value(scope, otherwise)?)
        }
        ExprKind::For(each) => loops::comprehension(scope, each)?,
        ExprKind::Call { name, arguments, spread } => calls::call(scope, source.at, name, arguments, *spread)?,
    };
    Ok(if value.ty.layers().count() > DEEPEST_TYPE { forgotten(value) } else { value })
}

pub fn values(scope: &mut Scope<'_>, sources: &[tree::Expr]) -> Checked<Vec<Expr>> {
    sources.iter().map(|source| value(scope, source)).collect()
}

/// The value for a place where the engine converts it to a `wanted`.
pub fn value_as(scope: &mut Scope<'_>, source: &tree::Expr, wanted: &Ty) -> Checked<Expr> {
    let value = match (&source.kind, wanted) {
        (ExprKind::List(items), Ty::List(item) | Ty::Set(item)) => {
            types::list(items.iter().map(|it| value_as(scope, it, item)).collect::<Checked<_>>()?)
        }
        (ExprKind::Object(fields), Ty::Map(item)) => {
            types::as_map(object(scope, fields, |scope, it| value_as(scope, it, item))?)
        }
        _ => value(scope, source)?,
    };
    Ok(fitted(value, wanted))
}

/// The engine's numbers have any number of digits.
fn literal(scope: &mut Scope<'_>, source: &tree::Expr, number: f64) -> Checked<Expr> {
    let significant = |digits: &str| {
        let digits: String =
            digits.split(['e', 'E']).take(1).flat_map(str::chars).filter(char::is_ascii_digit).collect();
        digits.trim_matches('0').to_owned()
    };
    let (nearest, sign) = ((number + 0.0).to_string(), if number < 0.0 { "-" } else { "" });
    let written = source.source().map(|text| [sign, text.trim_matches(|c: char| !c.is_ascii_digit())].concat());
    let digits = written.filter(|written| significant(written) != significant(&nearest)).unwrap_or(nearest);
    types::number(&digits).map(Ok).unwrap_or_else(|| {
        note(scope, source.at.fault("Rust has no literal for a number with so many digits"))?;
        Ok(raw(&digits))
    })
}

fn displayed(part: Expr) -> Expr {
    match part.ty.core() {
        _ if part.as_text().is_some() => part,
        Ty::Integer | Ty::Number | Ty::Bool | Ty::String | Ty::Any => lifted(part),
        _ => exactly(part, &Ty::Any),
    }
}

/// An object that is written out, with what `check` makes of each value.
pub fn object<'p>(
    scope: &mut Scope<'p>,
    fields: &Fields,
    mut check: impl FnMut(&mut Scope<'p>, &tree::Expr) -> Checked<Expr>,
) -> Checked<Expr> {
    let mut entries = Vec::new();
    for field in fields.iter() {
        entries.push(Expr::entry(
            value_as(scope, &field.key, &Ty::String)?,
            check(scope, &field.value)?,
            &field.comments,
        ));
    }
    if entries.iter().all(|entry| entry.operands[0].as_text().is_some()) {
        return Ok(types::map(entries));
    }
    // The keys of a Rust map are text. Given a tuple of values, `zipmap` makes the same object.
    let (values, keys) = entries.into_iter().map(|mut it| (it.operands.remove(1), it.operands.remove(0))).unzip();
    Ok(calls::built_in("zipmap", vec![types::list(keys), types::list(values)]))
}

pub fn not(operand: Expr) -> Expr {
    exactly(operand, &Ty::Bool).then(Op::Not, Ty::Bool.output())
}

fn binary(left: Expr, operator: Operator, right: Expr) -> Expr {
    use Operator::*;
    let (operand, result) = match operator {
        Equal | NotEqual => return equality(left, operator, right),
        And | Or => (Ty::Bool, Ty::Bool),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Ty::Number, Ty::Bool),
        Add | Subtract | Multiply | Divide | Remainder => (Ty::Number, Ty::Number),
    };
    // Arithmetic takes a literal on either side.
    let operands = match left.ty {
        Ty::Integer | Ty::Number if result == Ty::Number && right.ty.is_output() => [left, exactly(right, &operand)],
        _ => [exactly(left, &operand), fitted(right, &operand)],
    };
    Expr::new(Reference::Binary(operator), operands, result.output())
}

/// The engine converts nothing to compare it.
fn equality(left: Expr, operator: Operator, right: Expr) -> Expr {
    let (left, right) = if right.ty.is_output() && !left.ty.is_output() { (right, left) } else { (left, right) };
    let left = lifted(left);
    if right.ty == Ty::Null {
        let test = left.then(Op::IsNull, Ty::Bool.output());
        return if operator == Operator::Equal { test } else { not(test) };
    }
    let compares = left.ty.core().is_scalar() && fits(&right.ty, left.ty.core());
    let left = if compares { left } else { exactly(left, &Ty::Any) };
    Expr::new(Reference::Binary(operator), [left, right], Ty::Bool.output())
}

fn conditional(test: Expr, then: Expr, otherwise: Expr) -> Expr {
    match (&then.ty, &otherwise.ty) {
        (_, Ty::Null) => when(test, then),
        (Ty::Null, _) => when(not(test), otherwise),
        _ => {
            let then = if fits(&otherwise.ty, &expected(&then.ty)) { then } else { forgotten(then) };
            let ty = held(&then.ty).output();
            Expr::new(Reference::Conditional, [test, then, otherwise], ty)
        }
    }
}

pub fn when(test: Expr, value: Expr) -> Expr {
    // To Rust, optionals do nest.
    let ty = Ty::Optional(Box::new(held(&value.ty))).output();
    Expr::new(Reference::When, [test, value], ty)
}
