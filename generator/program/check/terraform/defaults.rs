//! The defaults of variables. The engine evaluates none in a `.tf.json` file, so each has to become a literal.

use std::mem::discriminant;

use super::expression::value_as;
use super::{Checked, Scope};
use crate::program::syntax::tree::{self, ExprKind, Operator};
use crate::program::typed::{Expr, Input, Op, Reference, Ty};

pub fn constant(scope: &mut Scope<'_>, source: &tree::Expr, ty: &Ty) -> Checked<Expr> {
    let mut folded = source.clone();
    fold(&mut folded);
    let value = value_as(scope, &folded, ty)?;
    let is_computed = |op: &Op| match op {
        Op::Reference(op) => !matches!(op, Reference::Null | Reference::Forget),
        Op::Input(op) => !matches!(op, Input::List | Input::Map | Input::Object),
        other => !matches!(other, Op::Bool(_) | Op::Integer(_) | Op::Number(_) | Op::Text(_) | Op::Entry(_)),
    };
    match value.count(is_computed) {
        0 => Ok(value),
        _ => Err(source.at.fault("a default has to be a literal here: write out its value")),
    }
}

/// Works out operators, conditions and templates on scalars, wherever the result is surely the engine's.
fn fold(source: &mut tree::Expr) {
    source.parts_mut().into_iter().for_each(fold);
    if let Some(result) = result(source) {
        *source = result.at(source.at);
    }
}

fn result(source: &tree::Expr) -> Option<ExprKind> {
    use ExprKind::{Bool, Number, Text};
    let parts: Vec<_> = source.parts().into_iter().map(scalar).collect::<Option<_>>()?;
    Some(match (&source.kind, &parts[..]) {
        (ExprKind::Not(_), [(Bool(flag), _)]) => Bool(!flag),
        (ExprKind::Negate(_), [(Number(number), _)]) => Number(-number),
        (ExprKind::Binary(_, operator, _), [(left, _), (right, _)]) => match (left, operator, right) {
            (_, Operator::Equal, _) => Bool(left == right),
            (_, Operator::NotEqual, _) => Bool(left != right),
            (Bool(left), Operator::And, Bool(right)) => Bool(*left && *right),
            (Bool(left), Operator::Or, Bool(right)) => Bool(*left || *right),
            (Number(left), _, Number(right)) => arithmetic(*left, *operator, *right)?,
            _ => return None,
        },
        (ExprKind::Conditional(_), [(Bool(holds), _), then, otherwise])
            if discriminant(then.0) == discriminant(otherwise.0) =>
        {
            if *holds { then.0 } else { otherwise.0 }.clone()
        }
        (ExprKind::Template(_), _) => Text(parts.iter().map(|(_, text)| &**text).collect()),
        _ => return None,
    })
}

/// A literal scalar, and its text in a template. A number counts only if a double holds just what is written.
fn scalar(source: &tree::Expr) -> Option<(&ExprKind, String)> {
    let text = match &source.kind {
        ExprKind::Text(text) => text.clone(),
        ExprKind::Bool(flag) => flag.to_string(),
        ExprKind::Number(number) if is_exact(*number) && source.source().is_none_or(|it| it.len() <= 16) => {
            number.to_string()
        }
        _ => return None,
    };
    Some((&source.kind, text))
}

/// The engine has far more digits than a double. Sixteenths of this size are the same in both, also in print.
fn is_exact(number: f64) -> bool {
    (number * 16.0).fract() == 0.0 && number.abs() < if number.fract() == 0.0 { 2_f64.powi(53) } else { 1e9 }
}

fn arithmetic(left: f64, operator: Operator, right: f64) -> Option<ExprKind> {
    let number = match operator {
        Operator::Less => return Some(ExprKind::Bool(left < right)),
        Operator::LessOrEqual => return Some(ExprKind::Bool(left <= right)),
        Operator::Greater => return Some(ExprKind::Bool(left > right)),
        Operator::GreaterOrEqual => return Some(ExprKind::Bool(left >= right)),
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide if (left * 16.0) % right == 0.0 => left / right,
        // Unlike a double's, the engine's remainder is never a negative zero.
        Operator::Remainder => left % right + 0.0,
        _ => return None,
    };
    // A large result may have lost the fraction of an operand.
    let is_rounded = (left.fract() != 0.0 || right.fract() != 0.0) && number.abs() >= 1e9;
    (is_exact(number) && !is_rounded).then_some(ExprKind::Number(number))
}
