//! The runtime's rules for types, as the Rust compiler will apply them, and the casts that satisfy them.

use crate::plan;
use crate::program::sdks::SdkId;
use crate::program::typed::{Expr, Input, Op, Reference, Ty};

/// A type of the plan of `sdk`.
pub fn planned(sdk: SdkId, ty: &plan::Ty) -> Ty {
    match ty {
        plan::Ty::Bool => Ty::Bool,
        plan::Ty::Number => Ty::Number,
        plan::Ty::String => Ty::String,
        plan::Ty::List(item) => planned(sdk, item).list(),
        plan::Ty::Set(item) => planned(sdk, item).set(),
        plan::Ty::Map(item) => planned(sdk, item).map(),
        plan::Ty::Tuple(items) => Ty::Tuple(items.iter().map(|item| planned(sdk, item)).collect()),
        plan::Ty::Object(id) => Ty::Object(sdk, *id),
        _ => Ty::Any,
    }
}

/// What a reference to a value of this type holds.
pub fn held(ty: &Ty) -> Ty {
    match ty {
        Ty::Output(inner) => (**inner).clone(),
        Ty::Integer => Ty::Number,
        Ty::Null | Ty::Module => Ty::Any,
        Ty::Resource(_) => Ty::UntypedResource,
        Ty::Counted(_) => Ty::Any.list(),
        Ty::Keyed(_) => Ty::Any.map(),
        other => other.clone(),
    }
}

/// The type of a collection's items.
pub fn item(collection: &Ty) -> Ty {
    collection.core().inner().cloned().unwrap_or(Ty::Any)
}

/// Whether what takes a `wanted` takes a `found`. This is the runtime's `Fits`.
pub fn fits(found: &Ty, wanted: &Ty) -> bool {
    let takes_anything = |item: &Ty| item.layers().last() == Some(&Ty::Any);
    match (&held(found), wanted) {
        (Ty::Any, _) | (_, Ty::Any) => true,
        (Ty::Optional(found), _) => fits(found, wanted),
        (Ty::List(found) | Ty::Set(found), Ty::List(wanted) | Ty::Set(wanted)) | (Ty::Map(found), Ty::Map(wanted)) => {
            fits(found, wanted)
        }
        (Ty::MixedList, Ty::List(item) | Ty::Set(item)) | (Ty::MixedMap, Ty::Map(item)) => takes_anything(item),
        (Ty::Tuple(found), Ty::Tuple(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| fits(found, wanted))
        }
        (found, _) => found == wanted,
    }
}

/// What a value has to fit to stand beside one of this type, in a list or a condition. This is the runtime's
/// `Comparable`.
pub fn expected(ty: &Ty) -> Ty {
    match held(ty) {
        Ty::Optional(inner) => expected(&inner),
        Ty::List(item) | Ty::Set(item) => expected(&item).list(),
        Ty::Map(item) => expected(&item).map(),
        Ty::Tuple(items) => Ty::Tuple(items.iter().map(expected).collect()),
        Ty::MixedList => Ty::Any.list(),
        Ty::MixedMap => Ty::Any.map(),
        other => other,
    }
}

/// Whether the engine could convert a `found` to a `wanted`, as far as their kinds tell.
pub fn converts(found: &Ty, wanted: &Ty) -> bool {
    let kind = |ty: &Ty| match expected(ty) {
        Ty::Any => None,
        Ty::List(_) | Ty::Tuple(_) => Some("list"),
        other => Some(if other.is_scalar() { "scalar" } else { "map" }),
    };
    kind(found).zip(kind(wanted)).is_none_or(|(found, wanted)| found == wanted)
}

/// The type that the runtime's macros find for these items, unless they differ.
fn shared<'e>(mut items: impl Iterator<Item = &'e Expr>) -> Option<Ty> {
    let first = items.next().map_or(Ty::Any, |first| held(&first.ty));
    items.try_fold(first, |so_far, next| match held(&next.ty) {
        Ty::Any => Some(Ty::Any),
        next => fits(&next, &expected(&so_far)).then_some(so_far),
    })
}

pub fn list(items: Vec<Expr>) -> Expr {
    let ty = shared(items.iter()).map_or(Ty::MixedList, Ty::list);
    Expr::new(Input::List, items, ty)
}

/// A map of [`Op::Entry`]s whose keys are text.
pub fn map(entries: Vec<Expr>) -> Expr {
    let ty = shared(entries.iter().map(|entry| &entry.operands[1])).map_or(Ty::MixedMap, Ty::map);
    Expr::new(Input::Object, entries, ty)
}

/// The same where a map is expected, so that a reader will not take an array of pairs for a list.
pub fn as_map(mut value: Expr) -> Expr {
    if value.op == Op::Input(Input::Object) {
        value.op = Input::Map.into();
    }
    value
}

pub fn null() -> Expr {
    Expr::new(Reference::Null, [], Ty::Null)
}

/// `value` as a reference that is not optional, so that it has all the methods of its type.
pub fn reference(mut value: Expr) -> Expr {
    while let Ty::Output(inner) = &value.ty
        && let Ty::Optional(inner) = &**inner
    {
        let ty = Ty::Output(inner.clone());
        value = value.then(Reference::Unwrap, ty);
    }
    lifted(value)
}

/// `value` as a reference.
pub fn lifted(value: Expr) -> Expr {
    let ty = held(&value.ty);
    match value.op {
        _ if value.ty.is_output() => value,
        Op::Input(Input::List | Input::Map | Input::Object) => value.retyped(ty.output()),
        _ if ty.is_scalar() => value.then(Reference::Lift, ty.output()),
        _ => value.then(Reference::Lift, Ty::Any.output()),
    }
}

/// `value` as a reference that holds just a `ty`, which is a scalar or anything.
pub fn exactly(value: Expr, ty: &Ty) -> Expr {
    match converted(value, ty) {
        value if value.ty.is_output() && value.ty.core() == ty => reference(value),
        value if value.ty.is_output() => cast(value, ty),
        value if fits(&value.ty, ty) => value.then(Reference::Lift, ty.clone().output()),
        value => cast(lifted(value), ty),
    }
}

fn cast(mut value: Expr, ty: &Ty) -> Expr {
    while matches!(value.op, Op::Reference(Reference::Cast)) {
        value = value.operands.swap_remove(0);
    }
    if held(&value.ty) == *ty { value } else { value.then(Reference::Cast, ty.clone().output()) }
}

/// `value` in a form that fits `wanted`.
pub fn fitted(value: Expr, wanted: &Ty) -> Expr {
    match converted(value, wanted) {
        value if fits(&value.ty, wanted) => value,
        value if value.ty.is_output() && wanted.is_scalar() => cast(value, wanted),
        value => forgotten(value),
    }
}

/// `value` with no type, which fits anything.
pub fn forgotten(value: Expr) -> Expr {
    match held(&value.ty) {
        Ty::Any => value,
        _ if value.ty.is_output() => cast(value, &Ty::Any),
        _ => value.then(Reference::Forget, Ty::Any),
    }
}

/// A literal as the engine converts it to a `wanted`, if it does and nothing is lost.
fn converted(value: Expr, wanted: &Ty) -> Expr {
    match (&value.op, wanted) {
        (Op::Bool(flag), Ty::String) => Expr::text(flag.to_string()),
        (Op::Integer(number), Ty::String) => Expr::text(number.to_string()),
        (Op::Number(number), Ty::String) => Expr::text(number.to_string()),
        (Op::Text(text), Ty::Bool) => text.parse().map_or(value, |flag| Expr::new(Op::Bool(flag), [], Ty::Bool)),
        (Op::Text(text), Ty::Number) => number(text).unwrap_or(value),
        _ => value,
    }
}

/// The literal with just these digits, if Rust has one.
pub fn number(digits: &str) -> Option<Expr> {
    match (digits.parse::<i64>(), digits.parse::<f64>()) {
        (Ok(whole), _) if whole.to_string() == digits && whole != i64::MIN => {
            Some(Expr::new(Op::Integer(whole), [], Ty::Integer))
        }
        (_, Ok(number)) if number.is_finite() && number.to_string() == digits => {
            Some(Expr::new(Op::Number(number), [], Ty::Number))
        }
        _ => None,
    }
}
