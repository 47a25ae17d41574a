//! Values that may be missing or fail, and what stands in for them.

use super::convert::{convert, eventual_as, map_optional, required, value_as};
use super::each::collection;
use super::expression::{check, check_open, plain_value};
use super::outputs::{cast, lift, output_of};
use super::scope::Binding;
use super::{Checked, Scope};
use crate::program::syntax::tree;
use crate::program::typed::{Conversion, Eventual, Expr, Op, Ty};

/// What `optional` holds, or else `fallback`, as a type that both have.
pub fn or_else(scope: &mut Scope<'_>, optional: Expr, fallback: Expr) -> Checked<Expr> {
    let held = optional.ty.inner().unwrap_or(&Ty::Any);
    let ty = held.unify(&fallback.ty);
    let fits = *held == ty || (held.is_dynamic() && ty.is_dynamic());
    let optional = if fits { optional } else { map_optional(scope, optional, &ty)? };
    Ok(Expr::new(Op::OrElse, [optional, convert(scope, fallback, &ty)?], ty))
}

/// `value` as an optional, which is absent if computing it fails.
pub fn attempt(value: Expr) -> Expr {
    let ty = Ty::Optional(Box::new(value.ty.clone()));
    match value.op {
        Op::CheckedItem(_) if !value.operands.iter().any(Expr::can_fail) => Expr::new(Op::Lookup, value.operands, ty),
        _ => value.then(Op::Attempt, ty),
    }
}

/// The plain value of `expr`, with a failure that can be caught for whatever is missing.
fn trying(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    let was_trying = std::mem::replace(&mut scope.is_trying, true);
    let value = plain_value(scope, expr);
    scope.is_trying = was_trying;
    value
}

/// `try(first, rest..)`
pub fn first_that_works(scope: &mut Scope<'_>, first: &tree::Expr, rest: &[tree::Expr]) -> Checked<Expr> {
    let Some((second, rest)) = rest.split_first() else { return check_open(scope, first) };
    let value = trying(scope, first)?;
    if !value.can_fail() {
        return Ok(value);
    }
    let fallback = lift(scope, |scope| first_that_works(scope, second, rest))?;
    or_else(scope, attempt(value), fallback)
}

/// `can(expr)`
pub fn works(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    Ok(attempt(trying(scope, expr)?).then(Op::IsNull, Ty::Bool).then(Op::Not, Ty::Bool))
}

pub fn recover(scope: &mut Scope<'_>, source: &tree::Expr, fallback: &tree::Expr) -> Checked<Expr> {
    let source = output_of(lift(scope, |scope| check_open(scope, source))?);
    let (held, error) = (source.ty.core().clone(), scope.new_variable("error"));
    let message = Expr::variable(&error, Ty::Any).then(Conversion::ToText, Ty::String);
    let bindings = vec![("error".to_owned(), Binding::Value(message))];
    let fallback = scope.with_bound(bindings, |scope| eventual_as(scope, fallback, &held))?;
    if fallback.can_fail() || fallback.uses_context() {
        return Err(scope.fault("the fallback of `recover` cannot itself fail or call a provider"));
    }
    let operands = [cast(source, held.clone()), fallback.then(Op::Callback(vec![error]), held.clone())];
    Ok(Expr::new(Eventual::Recover, operands, held.output()))
}

pub fn lookup(scope: &mut Scope<'_>, map: &tree::Expr, key: &tree::Expr, default: &tree::Expr) -> Checked<Expr> {
    let map = collection(scope, map)?;
    let (map, key) = (required(scope, map), value_as(scope, key, &Ty::String)?);
    let found = match map.ty.clone() {
        Ty::Map(item) if *item == Ty::Null => Expr::new(Op::Lookup, [map, key], Ty::Any.optional()),
        Ty::Map(item) => Expr::new(Op::Lookup, [map, key], Ty::Optional(item)),
        _ => Expr::new(Op::LookupMember, [convert(scope, map, &Ty::Any)?, key], Ty::Any.optional()),
    };
    let default = check(scope, default)?;
    or_else(scope, found, default)
}
