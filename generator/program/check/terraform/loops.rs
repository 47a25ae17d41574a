//! `for` expressions, splats, and the loops of `dynamic` blocks.

use super::expression::{value, value_as};
use super::items::loop_name;
use super::types::{self, exactly, held, reference};
use super::{Binding, Checked, Scope, group};
use crate::program::syntax::tree::{self, ExprKind, For};
use crate::program::typed::{Expr, Gather, Op, Reference, Ty, Variable};

/// A collection, and the variables for the key and the value of each of its items.
pub struct Loop {
    collection: Expr,
    parameters: Vec<Variable>,
    pub key: Expr,
    pub item: Expr,
}

impl Loop {
    pub fn new(scope: &mut Scope<'_>, collection: Expr, key_name: &str, item_name: &str) -> Self {
        let (key, collection) = match collection.ty.core() {
            Ty::List(_) | Ty::MixedList => (Ty::Number, reference(collection)),
            Ty::Map(_) | Ty::MixedMap => (Ty::String, reference(collection)),
            Ty::Set(item) => ((**item).clone(), reference(collection)),
            _ => (Ty::Any, exactly(collection, &Ty::Any)),
        };
        let parameters = Vec::from([key_name, item_name].map(|name| scope.new_variable(loop_name(name))));
        let item = Expr::variable(&parameters[1], types::item(&collection.ty).output());
        Self { key: Expr::variable(&parameters[0], key.output()), item, collection, parameters }
    }

    /// What comes of gathering `made` for each item that passes `test`.
    pub fn gather(self, gather: Gather, made: Expr, test: Option<Expr>) -> Expr {
        let ty = match gather {
            Gather::List => held(&made.ty).list(),
            Gather::Map => held(&made.operands[1].ty).map(),
            Gather::Groups => held(&made.operands[1].ty).list().map(),
        };
        let closures = [made].into_iter().chain(test).map(|body| closure(self.parameters.clone(), body));
        Expr::new(
            Reference::For(gather),
            [self.collection].into_iter().chain(closures).collect::<Vec<_>>(),
            ty.output(),
        )
    }
}

pub fn closure(parameters: Vec<Variable>, body: Expr) -> Expr {
    let ty = body.ty.clone();
    body.then(Op::Closure(parameters), ty)
}

pub fn comprehension(scope: &mut Scope<'_>, each: &For) -> Checked<Expr> {
    let collection = value(scope, &each.collection)?;
    let key_name = each.key_name.as_deref();
    let keeps_key =
        each.key.as_ref().is_some_and(|key| matches!(&key.kind, ExprKind::Variable(name) if Some(&**name) == key_name));
    let is_plain = each.condition.is_none() && !each.grouped && !key_name.is_some_and(|key| mentions(&each.value, key));
    match (&collection.ty, collection.ty.core()) {
        (Ty::Counted(instance), _) if is_plain && each.key.is_none() => {
            let op = if each.splat { Reference::Splat } else { Reference::EachInstance };
            let item = (**instance).clone();
            return of_items(scope, each, op, collection, item, Ty::list);
        }
        (Ty::Keyed(instance), _) if is_plain && keeps_key => {
            let item = (**instance).clone();
            return of_items(scope, each, Reference::EachInstance, collection, item, Ty::map);
        }
        (_, core) if each.splat => {
            let is_list = matches!(core, Ty::List(_) | Ty::Set(_));
            let collection = if is_list { reference(collection) } else { exactly(collection, &Ty::Any) };
            let item = types::item(&collection.ty).output();
            return of_items(scope, each, Reference::Splat, collection, item, Ty::list);
        }
        _ => {}
    }
    let over = Loop::new(scope, collection, key_name.unwrap_or("key"), &each.value_name);
    let names = key_name.map(|name| (name, &over.key)).into_iter().chain([(&*each.value_name, &over.item)]);
    let bindings = names.map(|(name, variable)| (name.to_owned(), Binding::Value(variable.clone()))).collect();
    scope.with_bound(bindings, |scope| {
        let test = each.condition.as_ref().map(|test| value_as(scope, test, &Ty::Bool)).transpose()?;
        let made = value(scope, &each.value)?;
        Ok(match &each.key {
            None => over.gather(Gather::List, made, test),
            Some(key) => {
                let entry = group([value_as(scope, key, &Ty::String)?, made]);
                over.gather(if each.grouped { Gather::Groups } else { Gather::Map }, entry, test)
            }
        })
    })
}

/// A loop that sees only the items, each of which is an `item`.
fn of_items(
    scope: &mut Scope<'_>,
    each: &For,
    op: Reference,
    collection: Expr,
    item: Ty,
    gathered: fn(Ty) -> Ty,
) -> Checked<Expr> {
    let parameter = scope.new_variable(loop_name(&each.value_name));
    let binding = (each.value_name.clone(), Binding::Value(Expr::variable(&parameter, item)));
    let made = scope.with_bound(vec![binding], |scope| value(scope, &each.value))?;
    let ty = gathered(held(&made.ty)).output();
    Ok(Expr::new(op, [collection, closure(vec![parameter], made)], ty))
}

fn mentions(source: &tree::Expr, name: &str) -> bool {
    let mut found = false;
    source.walk(&mut Vec::new(), &mut |expr, _| found |= matches!(&expr.kind, ExprKind::Variable(it) if it == name));
    found
}
