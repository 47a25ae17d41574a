//! Loops: a chain of iterators where each item gives one result, and a `for` otherwise.

use proc_macro2::Ident;
use syn::{Pat, Stmt, parse_quote};

use super::code::{member, path};
use super::{Code, Form, Lowering, closures, rust};
use crate::program::typed::{Expr, Function, Op, Ty};

/// An [`Op::Collect`] or an [`Op::Repeat`].
pub fn lower(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let (_, round) = expr.operands[1].function();
    if expr.op == Op::Collect && round.op == (Op::Yield { grouped: false }) {
        return chain(cx, expr);
    }
    let name = cx.variables.fresh("items", &cx.imports);
    let statements = statements(cx, expr, &name);
    cx.variables.release(&name);
    Code::block(statements, if expr.ty == Ty::Null { Code::tuple([]) } else { Code::path(name) })
}

/// The loop as a `for`, after the declaration of the variable `name` that it fills, if it gathers anything.
pub fn statements(cx: &mut Lowering<'_>, expr: &Expr, name: &Ident) -> Vec<Stmt> {
    let each = with_items(cx, expr, |cx, pattern, items, _, body| {
        let body = round(cx, body, &expr.ty, name);
        rust!([items, body] for #pattern in #items { #body; })
    });
    let empty = (expr.ty != Ty::Null).then(|| Code::call(member(collection(cx, &expr.ty), "new"), []));
    empty.map(|empty| empty.bound_to(parse_quote!(mut #name))).into_iter().chain([each.statement()]).collect()
}

fn chain(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let collection = collection(cx, &expr.ty);
    with_items(cx, expr, |cx, pattern, items, is_iterator, body| {
        let items = if is_iterator { items } else { items.method("into_iter", []) };
        if body.can_fail() {
            let result = cx.qualified("Result");
            let closure = closures::fallible(cx, Some(pattern), |cx| closures::ok(yielded(cx, body)));
            rust!([items, closure] #items.map(#closure).collect::<#result<#collection<_>>>()?)
        } else {
            let closure = Code::closure(false, [pattern], yielded(cx, body));
            rust!([items, closure] #items.map(#closure).collect::<#collection<_>>())
        }
    })
}

fn collection(cx: &mut Lowering<'_>, ty: &Ty) -> syn::Path {
    if matches!(ty, Ty::Map(_)) { cx.runtime("Map") } else { path("Vec") }
}

/// Calls `lower` with the pattern for one item, what to iterate, whether that is an iterator already, and the body.
fn with_items<'p>(
    cx: &mut Lowering<'p>,
    expr: &Expr,
    lower: impl FnOnce(&mut Lowering<'p>, Pat, Code, bool, &Expr) -> Code,
) -> Code {
    let [collection, function] = expr.parts();
    let is_range = collection.op == Op::Function(Function::Range);
    let items = if is_range { range(cx, collection) } else { cx.owned(collection) };
    closures::with_parameters(cx, function, Form::Place, |cx, mut patterns, body| {
        let (items, is_iterator) = match (&collection.ty, &patterns[0]) {
            (Ty::List(_), Pat::Wild(_)) => {
                patterns.remove(0);
                (items, is_range)
            }
            (Ty::List(_), _) => (rust!([items] (0_i64..).zip(#items)), true),
            _ => (items, false),
        };
        lower(cx, closures::tuple_pattern(patterns), items, is_iterator, body)
    })
}

/// `from..to`, over `i64`.
pub fn range(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let [from, to] = expr.parts();
    let (start, end) = (cx.owned(from), cx.owned(to));
    match from.op {
        _ if !expr.captures().is_empty() => rust!([start, end] #start..#end),
        Op::Integer(0) => rust!([end] 0_i64..#end),
        _ => rust!([start, end] i64::from(#start)..#end),
    }
}

/// What an [`Op::Yield`] gives: a value, or a key and a value as a pair.
fn yielded(cx: &mut Lowering<'_>, round: &Expr) -> Code {
    match &round.operands[..] {
        [value] => cx.owned(value),
        pair => Code::tuple(pair.iter().map(|part| cx.owned(part))),
    }
}

/// The body of a `for` that adds to the variable `name`, of the type `ty`.
fn round(cx: &mut Lowering<'_>, body: &Expr, ty: &Ty, name: &Ident) -> Code {
    match (&body.op, &body.operands[..], ty) {
        (Op::Filter, [condition, inner], _) => {
            let (condition, inner) = (cx.owned(condition), round(cx, inner, ty, name));
            rust!([condition, inner] if #condition { #inner; })
        }
        (Op::Yield { grouped: true }, [key, value], _) => {
            let (key, value) = (cx.owned(key), cx.owned(value));
            rust!([key, value] #name.entry(#key).or_insert_with(Vec::new).push(#value))
        }
        (_, [key, value], Ty::Map(_)) => Code::path(name.clone()).method("insert", [cx.owned(key), cx.owned(value)]),
        (.., Ty::Null) => yielded(cx, body),
        _ => Code::path(name.clone()).method("push", [yielded(cx, body)]),
    }
}
