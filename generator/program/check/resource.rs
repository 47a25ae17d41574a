//! Resources of every kind, alone or over a range.

use super::arguments::arguments;
use super::component::{self, Deferred};
use super::convert::{convert, required, to_dynamic};
use super::each::{Pass, collection, yielded};
use super::expression::plain_value;
use super::input::{self, Destination, input};
use super::outputs::{known, lift};
use super::scope::Binding;
use super::{Checked, Scope, options};
use crate::program::syntax::tree::{self, ExprKind, Item, Origin, Resource};
use crate::program::typed::{Conversion, Detail, Expr, Function, Op, Request, Ty};

/// A resource's declaration, and what the checker knows of it from the program as a whole.
#[derive(Clone, Copy)]
pub struct ResourceBlock<'e> {
    pub item: &'e Item,
    pub resource: &'e Resource,
    pub is_referenced: bool,
    /// The inputs of a component that are filled in later.
    pub deferred: &'e [Deferred<'e>],
}

pub fn declare(scope: &mut Scope<'_>, block: ResourceBlock<'_>) -> Checked<Expr> {
    match block.resource.options.get("range") {
        Some(range) => lift(scope, |scope| repeat(scope, block, range)),
        None => construct(scope, block, None),
    }
}

fn repeat(scope: &mut Scope<'_>, block: ResourceBlock<'_>, range: &tree::Expr) -> Checked<Expr> {
    let range = collection(scope, range)?;
    let range = required(scope, range);
    let is_count = matches!(range.ty, Ty::Integer | Ty::Number);
    let (range, names) = match range.ty {
        Ty::Bool => {
            let one = construct(scope, block, None)?;
            let ty = one.ty.clone().optional();
            let operands = [range, one.then(Conversion::ToOptional, ty.clone()), Expr::new(Op::Absent, [], ty.clone())];
            return Ok(Expr::new(Op::If, operands, ty));
        }
        Ty::Integer | Ty::Number => {
            let bounds = [Expr::new(Op::Integer(0), [], Ty::Integer), convert(scope, range, &Ty::Integer)?];
            (Expr::new(Function::Range, bounds, Ty::Integer.list()), ["key", "index"])
        }
        Ty::List(_) => (range, ["index", "value"]),
        // Only the run will tell whether it is a boolean, a count, a list or a map.
        Ty::Any | Ty::Union(..) => {
            (to_dynamic(range).then(Conversion::ToRepetitions, Ty::Any.pairs()), ["key", "value"])
        }
        _ => (range, ["key", "value"]),
    };
    let pass = Pass::over(scope, range, names)?;
    // A count has only values, which are also what tells the names apart.
    let key = if is_count { pass.value() } else { pass.key() };
    let members = Binding::Group(vec![("key", key.clone()), ("value", pass.value())]);
    let one = scope.with_bound(vec![("range".to_owned(), members)], |scope| construct(scope, block, Some(&key)))?;
    let (ty, key) = match key.ty {
        _ if !block.is_referenced => (Ty::Null, None),
        Ty::Integer => (one.ty.clone().list(), None),
        Ty::String => (one.ty.clone().map(), Some(key)),
        _ => (one.ty.clone().pairs(), Some(key)),
    };
    Ok(pass.finish(Op::Repeat, yielded(key, one, false), ty))
}

/// The name towards the engine: after that of the component around it, and before its key in a range.
fn logical_name(scope: &Scope<'_>, name: &str, key: Option<&Expr>) -> Expr {
    let joined = |key: Option<&Expr>| {
        let component = scope.components.inside.map(|_| Expr::new(Request::ComponentName, [], Ty::String));
        let before = component.into_iter().flat_map(|component| [component, Expr::text("-")]);
        let after = key.into_iter().flat_map(|key| [Expr::text("-"), key.clone()]);
        let mut parts: Vec<_> = before.chain([Expr::text(name)]).chain(after).collect();
        if parts.len() == 1 { parts.remove(0) } else { Expr::new(Op::Template, parts, Ty::String) }
    };
    match key {
        // The one resource of a range that is `true` has no key.
        Some(dynamic) if dynamic.ty == Ty::Any => {
            Expr::new(Op::If, [dynamic.clone().then(Op::IsNull, Ty::Bool), joined(None), joined(key)], Ty::String)
        }
        _ => joined(key),
    }
}

fn construct(scope: &mut Scope<'_>, block: ResourceBlock<'_>, key: Option<&Expr>) -> Checked<Expr> {
    let Resource { origin, token, inputs, .. } = block.resource;
    let name = logical_name(scope, &block.item.logical_name, key);
    let options = options::of_resource(scope, &block.resource.options)?;
    scope.at = block.item.at;
    let built_in = token.strip_prefix("pulumi:").and_then(|rest| rest.rsplit(':').next());
    let request = match (origin, built_in) {
        (Origin::Component, _) => return component::instantiate(scope, block, name, options),
        (Origin::Marker, _) => Request::Marker(token.clone()),
        (_, Some("Stash")) => Request::Stash,
        (_, Some("StackReference")) => {
            if let Some(other) = inputs.iter().find(|input| input.name() != Some("name")) {
                return Err(other.key.at.fault("a stack reference has only a `name`"));
            }
            let stack =
                inputs.get("name").map_or(Ok(name.clone()), |stack| input(scope, stack, Destination::STRING))?;
            return Ok(Expr::new(Request::StackReference, [name, stack, options], Ty::StackReference));
        }
        _ => return typed_resource(scope, block.resource, name, options),
    };
    Ok(Expr::new(request, [name, input::map(scope, inputs, Destination::ANY)?, options], Ty::UntypedResource))
}

fn typed_resource(scope: &mut Scope<'_>, resource: &Resource, name: Expr, options: Expr) -> Checked<Expr> {
    let token = &resource.token;
    let id = scope.sdks.find_resource(token).ok_or_else(|| scope.fault(scope.sdks.explain("resource", token)))?;
    let planned = scope.sdks.resource(id);
    if resource.origin != Origin::Read {
        let inputs = arguments(scope, &resource.inputs, id.0, planned.inputs)?;
        return Ok(Expr::new(Request::Create(id), [name, inputs, options], Ty::Resource(id)));
    }
    let state = planned.state.ok_or_else(|| scope.fault(format!("`{token}` cannot be read")))?;
    let mut lookup = resource.inputs.clone();
    let existing = lookup.take("id").filter(|id| id.kind != ExprKind::Null);
    let existing = existing.ok_or_else(|| scope.fault("reading a resource needs its `id`"))?;
    let (existing, state) = (input(scope, &existing, Destination::STRING)?, arguments(scope, &lookup, id.0, state)?);
    Ok(Expr::new(Request::Read(id), [name, existing, state, options], Ty::Resource(id)))
}

/// `value`, which must be a resource or a collection of them, in a form that an option takes.
pub fn for_option(scope: &mut Scope<'_>, value: Expr) -> Checked<Expr> {
    let (is_data, has_pairs) = (value.ty.is_data(), matches!(value.ty.core(), Ty::Pairs(_)));
    match &value.ty {
        Ty::Component(_) => untyped(scope, value),
        Ty::Optional(_) if !is_data => for_option(scope, required(scope, value)),
        Ty::Output(_) if has_pairs => {
            let value = known(scope, value);
            for_option(scope, value)
        }
        Ty::List(_) | Ty::Map(_) | Ty::Pairs(_) if !is_data || has_pairs => {
            let pass = Pass::over(scope, value, ["key", "one"])?;
            let one = for_option(scope, pass.value())?;
            Ok(pass.collect(None, one))
        }
        ty => match ty.layers().last().unwrap_or(ty) {
            Ty::Resource(_) | Ty::UntypedResource | Ty::StackReference | Ty::Any | Ty::Null => Ok(value),
            other => Err(scope.mismatch(other, &Ty::UntypedResource)),
        },
    }
}

fn untyped(scope: &Scope<'_>, resource: Expr) -> Checked<Expr> {
    match &resource.ty {
        Ty::UntypedResource => Ok(resource),
        Ty::Resource(_) => Ok(to_dynamic(resource).then(Conversion::Decode, Ty::UntypedResource)),
        Ty::StackReference | Ty::Component(_) => Ok(resource.then(Detail::Untyped, Ty::UntypedResource)),
        other => Err(scope.mismatch(other, &Ty::UntypedResource)),
    }
}

/// A resource's logical name or its token, as `which` says.
pub fn identity(scope: &mut Scope<'_>, resource: &tree::Expr, which: Detail) -> Checked<Expr> {
    let resource = plain_value(scope, resource)?;
    Ok(untyped(scope, required(scope, resource))?.then(which, Ty::String))
}

/// An output of a resource that no crate describes.
pub fn untyped_output(scope: &Scope<'_>, resource: Expr, name: &str) -> Checked<Expr> {
    Ok(match name {
        "outputs" if resource.ty == Ty::StackReference => resource.then(Detail::StackOutputs, Ty::Any.map().output()),
        "id" => untyped(scope, resource)?.then(Detail::Id, Ty::String.output()),
        "urn" => untyped(scope, resource)?.then(Detail::Urn, Ty::String.output()),
        _ => Expr::new(Detail::Output, [untyped(scope, resource)?, Expr::text(name)], Ty::Any.output()),
    })
}
