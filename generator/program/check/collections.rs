//! The built-in functions on lists and maps.

use super::convert::{convert, required, to_dynamic, value_as};
use super::each::{Pass, collection};
use super::expression::{numbers, plain_value};
use super::reference::position;
use super::{Checked, Scope};
use crate::program::syntax::tree;
use crate::program::typed::{Conversion, Expr, Function, Input, Op, Ty};

pub fn length(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    let value = collection(scope, expr)?;
    let value = required(scope, value);
    let measured = match &value.ty {
        Ty::List(_) | Ty::Map(_) | Ty::Pairs(_) | Ty::String => value,
        Ty::Any | Ty::Union(..) => to_dynamic(value),
        Ty::Record(_) | Ty::Object(..) => to_dynamic(value).then(Conversion::ToPairs, Ty::Any.pairs()),
        other => return Err(scope.fault(format!("{} has no length", other.noun()))),
    };
    Ok(measured.then(Function::Length, Ty::Integer))
}

/// The plain list that `expr` gives, and the type of its items.
fn list(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<(Expr, Ty)> {
    let value = collection(scope, expr)?;
    let value = required(scope, value);
    match value.ty.clone() {
        Ty::List(item) => Ok((value, *item)),
        _ => Ok((convert(scope, value, &Ty::Any.list())?, Ty::Any)),
    }
}

pub fn element(scope: &mut Scope<'_>, source: &tree::Expr, index: &tree::Expr) -> Checked<Expr> {
    let (list, item) = list(scope, source)?;
    let mut index = position(scope, index)?;
    if index.op != Op::Integer(0) {
        index = Expr::new(Op::Wrapped, [index, scope.again(&list)?], Ty::Integer);
    }
    Ok(Expr::new(Op::CheckedItem("the list is empty".to_owned()), [list, index], item))
}

pub fn single_or_none(scope: &mut Scope<'_>, source: &tree::Expr) -> Checked<Expr> {
    let (list, item) = list(scope, source)?;
    Ok(list.then(Function::SingleOrNone, item.optional()))
}

/// A list with an object `{ key, value }` for each item.
pub fn entries(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    let collection = plain_value(scope, expr)?;
    let pass = Pass::over(scope, collection, ["key", "value"])?;
    let members = [("key", pass.key()), ("value", pass.value())];
    let ty = Ty::Record(members.iter().map(|(name, member)| ((*name).to_owned(), member.ty.clone())).collect());
    let entries = members.map(|(name, member)| Expr::entry(Expr::text(name), member, &Default::default()));
    Ok(pass.collect(None, to_dynamic(Expr::new(Input::Object, entries, Ty::Input)).retyped(ty)))
}

pub fn range(scope: &mut Scope<'_>, from: &tree::Expr, to: &tree::Expr) -> Checked<Expr> {
    let operands = [value_as(scope, from, &Ty::Integer)?, value_as(scope, to, &Ty::Integer)?];
    Ok(Expr::new(Function::Range, operands, Ty::Integer.list()))
}

/// `min` or `max`.
pub fn extreme(scope: &mut Scope<'_>, is_max: bool, arguments: &[tree::Expr], spread: bool) -> Checked<Expr> {
    let mut single: Vec<_> = arguments.iter().collect();
    let rest = single.pop_if(|_| spread).map(|rest| plain_value(scope, rest)).transpose()?;
    let has_floats = rest.as_ref().is_some_and(|rest| *rest.ty.core() != Ty::Integer.list());
    let (mut operands, ty) = numbers(scope, &single, has_floats)?;
    operands.extend(rest.map(|rest| convert(scope, rest, &ty.clone().list())).transpose()?);
    Ok(Expr::new(Function::Extreme { is_max, spread }, operands, ty))
}
