//! Going through collections: comprehensions, splats, and the loops that ranges share with them.

use super::convert::{required, to_dynamic, value_as};
use super::expression::check_open;
use super::input::{Destination, input};
use super::outputs::{known, lift};
use super::scope::Binding;
use super::{Checked, Scope, assumed};
use crate::program::syntax::tree::{self, For};
use crate::program::typed::{Conversion, Expr, Op, Ty, Variable};

/// A loop whose body is still to be checked: a collection, and the variables for each item's key and value.
pub struct Pass {
    collection: Expr,
    variables: [Variable; 2],
}

impl Pass {
    /// `collection` is a plain value. `names` are those of the key and the value.
    pub fn over(scope: &mut Scope<'_>, collection: Expr, names: [&str; 2]) -> Checked<Self> {
        let collection = required(scope, collection);
        let collection = match &collection.ty {
            Ty::List(_) | Ty::Map(_) | Ty::Pairs(_) => collection,
            Ty::Any | Ty::Union(..) => to_dynamic(collection).then(Conversion::ToPairs, Ty::Any.pairs()),
            Ty::Record(_) | Ty::Object(..) => to_dynamic(collection).then(Conversion::Decode, Ty::Any.map()),
            other => return Err(scope.fault(format!("{} cannot be iterated", other.noun()))),
        };
        Ok(Self { collection, variables: names.map(|name| scope.new_variable(name)) })
    }

    pub fn key(&self) -> Expr {
        let ty = match self.collection.ty {
            Ty::List(_) => Ty::Integer,
            Ty::Map(_) => Ty::String,
            _ => Ty::Any,
        };
        Expr::variable(&self.variables[0], ty)
    }

    pub fn value(&self) -> Expr {
        // Only an empty collection has items of the type of `null`.
        let item = self.collection.ty.inner().filter(|item| **item != Ty::Null);
        Expr::variable(&self.variables[1], item.cloned().unwrap_or(Ty::Any))
    }

    /// A list of `value` for each item, or with a `key` a map.
    pub fn collect(self, key: Option<Expr>, value: Expr) -> Expr {
        let ty = if key.is_some() { value.ty.clone().map() } else { value.ty.clone().list() };
        self.finish(Op::Collect, yielded(key, value, false), ty)
    }

    /// The loop `op`, with `round` as its body.
    pub fn finish(self, op: Op, round: Expr, ty: Ty) -> Expr {
        Expr::new(op, [self.collection, round.then(Op::Closure(self.variables.into()), Ty::Null)], ty)
    }
}

/// What one round of a loop adds to its result.
pub fn yielded(key: Option<Expr>, value: Expr, grouped: bool) -> Expr {
    Expr::new(Op::Yield { grouped }, key.into_iter().chain([value]).collect::<Vec<_>>(), Ty::Null)
}

/// The plain collection that `expr` gives. Outputs among its items stay as they are.
pub fn collection(scope: &mut Scope<'_>, expr: &tree::Expr) -> Checked<Expr> {
    let value = assumed::value(scope, expr, &Ty::Any, false).map_or_else(|| check_open(scope, expr), Ok)?;
    Ok(if value.ty.is_output() { known(scope, value) } else { value })
}

/// A `for` or a splat. With a `destination`, its items are written as inputs for that.
pub fn comprehension<'p>(scope: &mut Scope<'p>, each: &For, destination: Option<Destination<'p>>) -> Checked<Expr> {
    let collection = collection(scope, &each.collection)?;
    let collection = if each.splat { as_list(collection) } else { collection };
    let key_name = each.key_name.as_deref().filter(|name| *name != "_").unwrap_or("key");
    let pass = Pass::over(scope, collection, [key_name, &each.value_name])?;
    let key = each.key_name.iter().map(|name| (name.clone(), Binding::Value(pass.key())));
    let bindings = key.chain([(each.value_name.clone(), Binding::Value(pass.value()))]).collect();
    let (condition, key, value) = scope.with_bound(bindings, |scope| {
        let condition = each.condition.as_ref().map(|condition| value_as(scope, condition, &Ty::Bool)).transpose()?;
        let key = each.key.as_ref().map(|key| value_as(scope, key, &Ty::String)).transpose()?;
        let value = match destination {
            // The result will be an output, which cannot hold arguments, but can hold their dynamic value.
            Some(destination) if scope.awaited.last().is_some_and(|outputs| !outputs.is_empty()) => {
                to_dynamic(input(scope, &each.value, destination)?)
            }
            Some(destination) => input(scope, &each.value, destination)?,
            None => lift(scope, |scope| check_open(scope, &each.value))?,
        };
        Checked::Ok((condition, key, value))
    })?;
    let depends_on_item = |output: &Expr| pass.variables.iter().any(|variable| output.uses(variable) > 0);
    if scope.awaited.last().into_iter().flatten().any(|awaited| depends_on_item(&awaited.output)) {
        return Err(scope.fault("the key or condition of a `for` cannot be an output that differs from item to item"));
    }
    let item = if each.grouped { value.ty.clone().list() } else { value.ty.clone() };
    let ty = if key.is_some() { item.map() } else { item.list() };
    let mut round = yielded(key, value, each.grouped);
    if let Some(condition) = condition {
        round = Expr::new(Op::Filter, [condition, round], Ty::Null);
    }
    Ok(pass.finish(Op::Collect, round, ty))
}

/// What a splat goes through: a list as it is, nothing for an absent value, and else the value alone.
pub fn as_list(value: Expr) -> Expr {
    match value.ty.clone() {
        Ty::List(_) | Ty::Pairs(_) => value,
        Ty::Any | Ty::Null | Ty::Union(..) => to_dynamic(value).then(Conversion::ToList, Ty::Any.list()),
        Ty::Optional(inner) if matches!(*inner, Ty::Any | Ty::Union(..)) => as_list(to_dynamic(value)),
        Ty::Optional(inner) if matches!(*inner, Ty::List(_)) => value.then(Conversion::ToList, *inner),
        Ty::Optional(inner) => value.then(Conversion::ToList, inner.list()),
        other => value.then(Op::List, other.list()),
    }
}
