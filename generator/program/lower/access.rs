//! Reading properties and items, and what stands in for one that is missing.

use super::code::ident;
use super::value::is_copy;
use super::{Code, Form, Lowering, Value, closures, rust};
use crate::program::sdks::FieldId;
use crate::program::typed::{Expr, Op, Ty};

pub fn property(cx: &mut Lowering<'_>, id: FieldId, base: &Expr) -> Value {
    let field = cx.sdks.field(id);
    cx.note_use(&field.property.docs);
    match base.ty {
        Ty::Object(..) => Form::Place.of(cx.as_is(base).field(ident(&field.name))),
        _ => cx.as_is(base).method(cx.sdks.plan(id.sdk).api().getter(id.object, field).name, []).into(),
    }
}

pub fn item(cx: &mut Lowering<'_>, expr: &Expr) -> Value {
    let [base, key] = expr.parts();
    let (code, index) = (cx.as_is(base), index(cx, key));
    match &base.ty {
        Ty::Output(_) if key.ty == Ty::Integer => code.method("at", [index]).into(),
        Ty::Output(held) if matches!(**held, Ty::Map(_)) => code.method("get", [index]).method("unwrap", []).into(),
        Ty::Output(_) => code.method("get", [index]).into(),
        _ => Form::Place.of(code.index(index)),
    }
}

pub fn checked_item(cx: &mut Lowering<'_>, expr: &Expr, message: &str) -> Value {
    Form::Borrowed.of(find(cx, expr).method("ok_or", [Code::text(message)]).tried())
}

pub fn lookup(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let found = find(cx, expr);
    match expr.op {
        Op::LookupMember => rust!([found] #found.filter(|value| !value.is_null()).cloned()),
        _ => found.method(if is_copy(&expr.ty) { "copied" } else { "cloned" }, []),
    }
}

/// An `Option` of a reference to the item of a plain value.
fn find(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let [base, key] = expr.parts();
    cx.as_is(base).method(if base.ty.is_dynamic() && key.ty == Ty::Integer { "at" } else { "get" }, [index(cx, key)])
}

/// A key as a `usize` or a `&str`.
fn index(cx: &mut Lowering<'_>, key: &Expr) -> Code {
    match &key.op {
        _ if key.ty != Ty::Integer => cx.borrowed(key),
        Op::Integer(number) if i32::try_from(*number).is_ok() => cx.owned(key),
        Op::Wrapped => {
            let [position, list] = key.parts();
            let (position, list) = (index(cx, position), cx.as_is(list));
            rust!([position, list] #position % #list.len().max(1))
        }
        _ => {
            let key = cx.owned(key);
            rust!([key] #key as usize)
        }
    }
}

pub fn within(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let [optional, read] = expr.parts();
    let (optional, closure) = (cx.as_is(optional).method("as_ref", []), closures::closure(cx, read, Form::Borrowed));
    match (read.can_fail(), matches!(read.ty, Ty::Optional(_))) {
        (false, false) => optional.method("map", [closure]),
        (false, true) => optional.method("and_then", [closure]),
        (true, false) => rust!([optional, closure] #optional.map(#closure).transpose()?),
        (true, true) => rust!([optional, closure] #optional.map(#closure).transpose()?.flatten()),
    }
}

pub fn attempt(cx: &mut Lowering<'_>, value: &Expr) -> Code {
    let closure = closures::fallible(cx, None, |cx| closures::result(cx, value));
    rust!([closure] #closure().ok())
}

pub fn or_else(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let [optional, fallback] = expr.parts();
    let optional = cx.owned(optional);
    if fallback.can_fail() {
        let fallback = closures::fallible(cx, None, |cx| closures::result(cx, fallback));
        return rust!([optional, fallback] #optional.map_or_else(#fallback, Ok)?);
    }
    let is_cheap =
        matches!(fallback.op, Op::Null | Op::Absent) || (is_copy(&fallback.ty) && fallback.operands.is_empty());
    match cx.owned(fallback) {
        fallback if is_cheap => optional.method("unwrap_or", [fallback]),
        fallback => optional.method("unwrap_or_else", [Code::closure(false, [], fallback)]),
    }
}
