//! The conversions that a program leaves implicit.

use super::each::Pass;
use super::expression::{check_open, dynamic_literal, list_literal, object_literal};
use super::outputs::{cast, known, lift, output_of};
use super::{Checked, Scope, assumed};
use crate::program::syntax::tree::{self, ExprKind};
use crate::program::typed::{Conversion, Expr, Op, Ty};

/// Doubles hold every integer up to this one.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

/// `number` as an integer literal, if it is exactly one.
pub fn integer(number: f64) -> Option<Expr> {
    let is_exact = number.fract() == 0.0 && number.abs() <= MAX_EXACT;
    is_exact.then(|| Expr::new(Op::Integer(number as i64), [], Ty::Integer))
}

pub fn float(number: f64) -> Expr {
    Expr::new(Op::Number(number), [], Ty::Number)
}

pub fn boolean(value: bool) -> Expr {
    Expr::new(Op::Bool(value), [], Ty::Bool)
}

/// A literal as another scalar type. `Some(None)` means that it is a literal, but has no such reading.
pub fn literal_as(expr: &tree::Expr, ty: &Ty) -> Option<Option<Expr>> {
    let text = match &expr.kind {
        _ if !ty.is_scalar() => return None,
        ExprKind::Text(text) => text,
        ExprKind::Bool(value) => &value.to_string(),
        ExprKind::Number(number) => &number.to_string(),
        _ => return None,
    };
    let number = || text.parse().ok().filter(|number: &f64| number.is_finite());
    Some(match ty {
        Ty::Bool => text.parse().ok().map(boolean),
        Ty::Integer => number().and_then(integer),
        Ty::Number => number().map(float),
        _ => Some(Expr::text(text)),
    })
}

/// The plain value of `expr`, as exactly the type `ty`.
pub fn value_as(scope: &mut Scope<'_>, expr: &tree::Expr, ty: &Ty) -> Checked<Expr> {
    let value = expecting(scope, expr, ty)?;
    convert(scope, value, ty)
}

/// `expr` as `ty`, or as an output of that if it needs one.
pub fn eventual_as(scope: &mut Scope<'_>, expr: &tree::Expr, ty: &Ty) -> Checked<Expr> {
    lift(scope, |scope| {
        let value = expecting(scope, expr, ty)?;
        let ty = if value.ty.holds_output() { &ty.clone().output() } else { ty };
        convert(scope, value, ty)
    })
}

/// Checks `expr` where `ty` is expected. Its literals and undeclared names take that type; nothing else is converted.
pub fn expecting(scope: &mut Scope<'_>, expr: &tree::Expr, ty: &Ty) -> Checked<Expr> {
    scope.at = expr.at;
    if let Some(converted) = literal_as(expr, ty) {
        return converted.ok_or_else(|| scope.fault(format!("this is not {}", ty.noun())));
    }
    match (&expr.kind, ty) {
        (ExprKind::Null, Ty::Optional(_)) => Ok(Expr::new(Op::Absent, [], ty.clone())),
        (_, Ty::Optional(inner)) => expecting(scope, expr, inner),
        (ExprKind::List(items), Ty::List(item)) => list_literal(scope, items, Some(item)),
        (ExprKind::Object(fields), Ty::Map(item)) => object_literal(scope, fields, Some(item)),
        (ExprKind::List(_) | ExprKind::Object(_), Ty::Any | Ty::Record(_)) => dynamic_literal(scope, expr, ty.clone()),
        _ => assumed::value(scope, expr, ty, false).map_or_else(|| check_open(scope, expr), Ok),
    }
}

/// `value` as exactly the type `to`.
pub fn convert(scope: &mut Scope<'_>, value: Expr, to: &Ty) -> Checked<Expr> {
    let by = |conversion, value: Expr| Ok(value.then(conversion, to.clone()));
    match (&value.ty.clone(), to) {
        (from, _) if from == to || (from.is_dynamic() && to.is_dynamic()) => Ok(value.retyped(to.clone())),
        (from, _) if !is_sendable(from) => Err(scope.mismatch(from, to)),
        (from, Ty::Output(held)) if from.is_output() && same_on_the_wire(from.core(), held) => {
            Ok(cast(value, Ty::clone(held)))
        }
        (_, Ty::Output(held)) => Ok(output_of(lift(scope, |scope| convert(scope, value, held))?)),
        (from, _) if from.is_output() || (from.holds_output() && !to.holds_output()) => {
            let value = known(scope, value);
            convert(scope, value, to)
        }
        (Ty::Bool | Ty::Integer | Ty::Number | Ty::Any, Ty::String) => by(Conversion::ToText, value),
        (Ty::String, Ty::Bool | Ty::Integer | Ty::Number) => by(Conversion::Parse, value),
        (Ty::Integer, Ty::Number) => match value.op {
            Op::Integer(literal) => Ok(float(literal as f64)),
            _ => by(Conversion::ToNumber, value),
        },
        (Ty::Archive, Ty::Asset) => by(Conversion::ToAsset, value),
        (Ty::Map(_) | Ty::Object(..), Ty::Record(_)) | (_, Ty::Any) => by(Conversion::ToDynamic, value),
        (from, _) if from.is_dynamic() => by(Conversion::Decode, value),
        (Ty::Optional(_), Ty::Optional(inner)) => map_optional(scope, value, inner),
        (Ty::Optional(_), _) => convert(scope, required(scope, value), to),
        (_, Ty::Optional(inner)) => by(Conversion::ToOptional, convert(scope, value, inner)?),
        (Ty::List(_), Ty::List(item)) | (Ty::Map(_), Ty::Map(item)) => {
            let pass = Pass::over(scope, value, ["key", "item"])?;
            let item = lift(scope, |scope| convert(scope, pass.value(), item))?;
            let key = matches!(to, Ty::Map(_)).then(|| pass.key());
            Ok(pass.collect(key, item))
        }
        (from, _) if same_on_the_wire(from, to) || (*from == Ty::Number && *to == Ty::Integer) => {
            by(Conversion::Decode, to_dynamic(value))
        }
        (from, _) => Err(scope.mismatch(from, to)),
    }
}

/// Whether a value of this type has a form on the wire. Pairs have none, since they may stand for a list or a map.
pub fn is_sendable(ty: &Ty) -> bool {
    ty.is_data() && !ty.layers().any(|layer| matches!(layer, Ty::Pairs(_)))
}

pub fn to_dynamic(value: Expr) -> Expr {
    if value.ty.is_dynamic() { value.retyped(Ty::Any) } else { value.then(Conversion::ToDynamic, Ty::Any) }
}

/// Converts what `optional` holds to the type `to`.
pub fn map_optional(scope: &mut Scope<'_>, optional: Expr, to: &Ty) -> Checked<Expr> {
    let (variable, from) = (scope.new_variable("value"), optional.ty.inner().cloned().unwrap_or(Ty::Any));
    let converted = lift(scope, |scope| convert(scope, Expr::variable(&variable, from), to))?;
    let closure = converted.then(Op::Closure(vec![variable]), to.clone());
    Ok(Expr::new(Conversion::MapOptional, [optional, closure], Ty::Optional(Box::new(to.clone()))))
}

/// What an optional holds. The run fails if it is absent.
pub fn required(scope: &Scope<'_>, value: Expr) -> Expr {
    let Ty::Optional(inner) = value.ty.clone() else { return value };
    let message = format!("`{}` is not set", value.subject(scope.sdks));
    value.then(Conversion::Require(message), *inner)
}

/// Whether a value of one type may well be a value of the other too, with nothing to compute.
pub fn same_on_the_wire(from: &Ty, to: &Ty) -> bool {
    match (from, to) {
        _ if from == to => true,
        (Ty::Any, _) => !to.is_scalar(),
        (_, Ty::Any | Ty::Union(..)) | (Ty::Union(..), _) | (Ty::Integer, Ty::Number) => true,
        (Ty::Optional(from), _) => same_on_the_wire(from, to),
        (_, Ty::Optional(to)) => same_on_the_wire(from, to),
        (Ty::List(from), Ty::List(to)) | (Ty::Map(from), Ty::Map(to)) => same_on_the_wire(from, to),
        (Ty::Object(..) | Ty::Record(_) | Ty::Map(_), Ty::Object(..) | Ty::Record(_) | Ty::Map(_)) => true,
        (Ty::Enum(..), other) | (other, Ty::Enum(..)) => other.is_scalar() || matches!(other, Ty::Enum(..)),
        _ => false,
    }
}
