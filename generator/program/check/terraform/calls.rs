//! Calls of the engine's functions, and of providers'.

use super::arguments::input;
use super::expression::values;
use super::types::{self, expected, fitted, forgotten, held, planned};
use super::{Checked, Scope, misfit, note, resource, settings};
use crate::program::functions::{FUNCTIONS, Function, Type};
use crate::program::sdks::FieldId;
use crate::program::syntax::tree::{self, ExprKind, Place};
use crate::program::typed::{Expr, Input, Op, Reference, Request, Settings, Ty};

fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.binary_search_by(|function| function.name.cmp(name)).ok().map(|index| &FUNCTIONS[index])
}

/// With `spread`, the last of `sources` is a list of further arguments.
pub fn call(scope: &mut Scope<'_>, at: Place, name: &str, sources: &[tree::Expr], spread: bool) -> Checked<Expr> {
    let function = find(name.strip_prefix("core::").unwrap_or(name));
    match name.strip_prefix("provider::").and_then(|rest| rest.split_once("::")) {
        Some((provider, own)) if !spread => match of_provider(scope, at, provider, own, sources) {
            Ok(call) => return Ok(call),
            Err(fault) => note(scope, fault)?,
        },
        _ if function.is_none() => note(scope, at.fault(format!("this call of `{name}` has no typed form")))?,
        _ => {}
    }
    let mut arguments = values(scope, sources)?;
    let more = arguments.pop_if(|_| spread);
    // A function that takes any number of arguments has one list for those from here on.
    let fixed = function.filter(|function| function.variadic).map(|function| function.parameters.len() - 1);
    Ok(match (function, fixed.filter(|fixed| *fixed <= arguments.len()), more) {
        (Some(function), Some(fixed), more) => {
            let rest = arguments.split_off(fixed);
            arguments.push(joined(rest, more));
            typed(function, arguments)
        }
        (Some(function), None, None) if fixed.is_none() && function.parameters.len() == arguments.len() => {
            typed(function, arguments)
        }
        (.., None) => Expr::new(Reference::CallByName(name.to_owned()), arguments, Ty::Any.output()),
        (.., more) => {
            let all = fitted(joined(arguments, more), &Ty::Any.list());
            all.then(Reference::CallExpanded(name.to_owned()), Ty::Any.output())
        }
    })
}

/// The list of `arguments`, and then of the items of `more`.
fn joined(arguments: Vec<Expr>, more: Option<Expr>) -> Expr {
    match more {
        None => types::list(arguments),
        Some(more) if arguments.is_empty() => more,
        Some(more) => built_in("concat", vec![types::list(vec![types::list(arguments), more])]),
    }
}

/// A call with one argument for each of the function's parameters.
pub fn built_in(name: &str, arguments: Vec<Expr>) -> Expr {
    typed(find(name).expect("every engine has this function"), arguments)
}

fn typed(function: &'static Function, mut arguments: Vec<Expr>) -> Expr {
    let is_collection =
        |it: &mut Expr| it.ty.is_output() && matches!(it.ty.core(), Ty::List(_) | Ty::Set(_) | Ty::Map(_));
    if let Some(collection) = arguments.pop_if(|only| function.name == "length" && is_collection(only)) {
        return types::reference(collection).then(Reference::Length, Ty::Number.output());
    }
    let (mut bound, mut operands) = (None, Vec::new());
    for (parameter, argument) in function.parameters.iter().zip(arguments) {
        operands.push(match &bound {
            None if is_generic(parameter) => {
                let (argument, found) = bind(parameter, argument);
                bound = Some(if function.name == "flatten" { flattened(found) } else { found });
                argument
            }
            _ => as_written(argument, &expected(&instance(parameter, bound.as_ref().unwrap_or(&Ty::Any)))),
        });
    }
    let result = instance(&function.result, bound.as_ref().unwrap_or(&Ty::Any));
    Expr::new(Reference::Call(function.name), operands, result.output())
}

/// `argument` where a `wanted` is taken. Not every function converts a literal as a property would, so none is converted.
fn as_written(argument: Expr, wanted: &Ty) -> Expr {
    if argument.ty.is_output() || types::fits(&argument.ty, wanted) {
        fitted(argument, wanted)
    } else {
        forgotten(argument)
    }
}

fn is_generic(ty: &Type) -> bool {
    match ty {
        Type::List(inner) | Type::ListOrSet(inner) | Type::Set(inner) | Type::Map(inner) | Type::Optional(inner) => {
            is_generic(inner)
        }
        other => *other == Type::T,
    }
}

/// `argument` in a form that `parameter` takes, and what that makes of its `T`.
fn bind(parameter: &Type, argument: Expr) -> (Expr, Ty) {
    // A function that is given a null collection would otherwise be spared it.
    let argument = if *parameter != Type::T && argument.ty.is_output() { types::reference(argument) } else { argument };
    match (binding(parameter, &held(&argument.ty)), parameter) {
        (Some(found), _) => (argument, found),
        // The list stays one, so that its items are written as arguments.
        (None, Type::List(_)) if argument.op == Op::Input(Input::List) => {
            (types::list(argument.operands.into_iter().map(forgotten).collect()), Ty::Any)
        }
        (None, _) => (forgotten(argument), Ty::Any),
    }
}

fn binding(parameter: &Type, found: &Ty) -> Option<Ty> {
    match (parameter, found) {
        (Type::T, _) | (_, Ty::Any) => Some(found.clone()),
        (_, Ty::Optional(inner)) if !matches!(**inner, Ty::Optional(_)) => binding(parameter, inner),
        (Type::List(_) | Type::ListOrSet(_), Ty::MixedList) | (Type::Map(_), Ty::MixedMap) => Some(Ty::Any),
        (Type::List(inner) | Type::ListOrSet(inner), Ty::List(item))
        | (Type::ListOrSet(inner), Ty::Set(item))
        | (Type::Map(inner), Ty::Map(item)) => binding(inner, item),
        _ => None,
    }
}

fn flattened(ty: Ty) -> Ty {
    match ty {
        Ty::List(inner) | Ty::Set(inner) | Ty::Optional(inner) => flattened(*inner),
        Ty::MixedList | Ty::Tuple(_) => Ty::Any,
        other => other,
    }
}

/// `ty` with `bound` for its `T`.
fn instance(ty: &Type, bound: &Ty) -> Ty {
    match ty {
        Type::String => Ty::String,
        Type::Number => Ty::Number,
        Type::Bool => Ty::Bool,
        Type::Any => Ty::Any,
        Type::T => bound.clone(),
        Type::List(item) | Type::ListOrSet(item) => instance(item, bound).list(),
        Type::Set(item) => instance(item, bound).set(),
        Type::Map(item) => instance(item, bound).map(),
        Type::Optional(inner) => Ty::Optional(Box::new(instance(inner, bound))),
    }
}

fn of_provider(scope: &mut Scope<'_>, at: Place, provider: &str, name: &str, sources: &[tree::Expr]) -> Checked<Expr> {
    let sdk = resource::sdk(scope, provider, at)?;
    let plan = scope.sdks.plan(sdk);
    let token = format!("provider::{provider}::{name}");
    let index = plan.functions.iter().position(|function| function.token == token);
    let index = index.ok_or_else(|| misfit(at, format!("there is no function `{token}`")))?;
    let function = &plan.functions[index];
    let positions = function.positional.as_deref().unwrap_or_default();
    let fixed = positions.len() - usize::from(function.model.variadic);
    if sources.len() < fixed || sources.len() > fixed && !function.model.variadic {
        return Err(misfit(at, format!("`{token}` takes {fixed} arguments")));
    }
    let rest = ExprKind::List(sources[fixed..].to_vec()).at(at);
    let mut sets = Vec::new();
    for (&index, source) in positions.iter().zip(sources[..fixed].iter().chain([&rest])) {
        let id = FieldId { sdk, object: function.inputs, index };
        let value = input(scope, source, &planned(sdk, &scope.sdks.field(id).ty))?;
        sets.push(value.then(Input::Set(id, Default::default()), Ty::Input));
    }
    let arguments = Expr::new(Input::Arguments(sdk, function.inputs), sets, Ty::Input);
    let result = function.returns.as_ref().map_or(Ty::Any, |ty| planned(sdk, ty));
    Ok(Expr::new(Request::Invoke((sdk, index)), [arguments, settings(Settings::Resource, [])], result.output()))
}
