//! Calls to providers: functions, methods and lookups.

use super::arguments::arguments;
use super::convert::{required, value_as};
use super::expression::plain_value;
use super::input::{Destination, input};
use super::{Checked, Scope, options};
use crate::plan::Object;
use crate::program::syntax::tree::{self, ExprKind, Field, Fields};
use crate::program::typed::{Detail, Expr, Request, Ty};

/// `invoke(token, arguments.., options)`
pub fn function(scope: &mut Scope<'_>, token: &tree::Expr, given: &[tree::Expr]) -> Checked<Expr> {
    let token = token.as_text().ok_or_else(|| scope.fault("the token of a function must be a literal"))?;
    let id = scope.sdks.find_function(token).ok_or_else(|| scope.fault(scope.sdks.explain("function", token)))?;
    let (sdk, function) = (id.0, scope.sdks.function(id));
    let order = function.model.positional.as_deref().filter(|_| scope.invokes_by_position);
    let (fields, rest) = match (order, given.split_first()) {
        (Some(order), _) => {
            let fields = order.iter().zip(given).map(|(name, value)| Field::new(name, value.clone()));
            (fields.collect(), given.get(order.len()..).unwrap_or_default())
        }
        (None, Some((inputs, rest))) => (written_out(inputs, &scope.sdks.plan(sdk)[function.inputs])?, rest),
        (None, None) => (Fields::default(), given),
    };
    if rest.len() > 1 {
        return Err(scope.fault(format!("`{}` is given too many arguments", function.token)));
    }
    let operands = [arguments(scope, &fields, sdk, function.inputs)?, options::of_invoke(scope, rest.first())?];
    let returned = function.returns.as_ref().map_or(Ty::Any, |ty| scope.ty(sdk, ty));
    Ok(Expr::new(Request::Invoke(id), operands, returned.output()))
}

/// The fields of an object literal; or for an object in a variable, each property of `object` looked up in it.
fn written_out(inputs: &tree::Expr, object: &Object<'_>) -> Checked<Fields> {
    match &inputs.kind {
        ExprKind::Object(fields) => Ok(fields.clone()),
        ExprKind::Null => Ok(Fields::default()),
        ExprKind::Variable(_) | ExprKind::Index(..) => {
            let (at, null) = (inputs.at, ExprKind::Null.at(inputs.at));
            let member =
                |name| tree::Expr::call("lookup", vec![inputs.clone(), tree::Expr::text(name, at), null.clone()], at);
            Ok(object.fields.iter().map(|field| Field::new(field.wire(), member(field.wire()))).collect())
        }
        _ => Err(inputs.at.fault("the arguments must be an object")),
    }
}

/// `call(receiver, name, inputs)`
pub fn method(scope: &mut Scope<'_>, receiver: &tree::Expr, name: &tree::Expr, inputs: &tree::Expr) -> Checked<Expr> {
    let receiver = plain_value(scope, receiver)?;
    let receiver = required(scope, receiver);
    let Ty::Resource(id) = receiver.ty else {
        return Err(scope.fault(format!("{} has no methods", receiver.ty.noun())));
    };
    let (sdk, resource) = (id.0, scope.sdks.resource(id));
    let name = name.as_text().ok_or_else(|| scope.fault("the name of a method must be a literal"))?;
    let token = resource.model.methods.get(name);
    let index = resource.methods.iter().position(|method| token.is_some_and(|token| token == method.token));
    let index = index.ok_or_else(|| scope.fault(format!("`{}` has no method `{name}`", resource.token)))?;
    let method = &resource.methods[index];
    let inputs = arguments(scope, &written_out(inputs, &scope.sdks.plan(sdk)[method.inputs])?, sdk, method.inputs)?;
    let (plain, returned) = (method.model.direct, method.returns.as_ref().map_or(Ty::Any, |ty| scope.ty(sdk, ty)));
    let call = Request::Call { resource: id, method: index, plain };
    Ok(Expr::new(call, [receiver, inputs], if plain { returned } else { returned.output() }))
}

/// `resourceExists(token, id, state, options)`
pub fn exists(scope: &mut Scope<'_>, token: &tree::Expr, id: &tree::Expr, rest: &[tree::Expr]) -> Checked<Expr> {
    let token = token.as_text().ok_or_else(|| scope.fault("the token of a resource must be a literal"))?;
    let resource = scope.sdks.find_resource(token).ok_or_else(|| scope.fault(scope.sdks.explain("resource", token)))?;
    let empty = ExprKind::Object(Fields::default()).at(scope.at);
    let operands = [
        input(scope, id, Destination::STRING)?,
        input(scope, rest.first().unwrap_or(&empty), Destination::ANY)?,
        options::of_invoke(scope, rest.get(1))?,
    ];
    Ok(Expr::new(Request::Exists(resource), operands, Ty::Bool.output()))
}

/// `getOutput(reference, name)`
pub fn stack_output(scope: &mut Scope<'_>, reference: &tree::Expr, name: &tree::Expr) -> Checked<Expr> {
    let reference = plain_value(scope, reference)?;
    let reference = required(scope, reference);
    if reference.ty != Ty::StackReference {
        return Err(scope.fault("`getOutput` needs a stack reference"));
    }
    Ok(Expr::new(Detail::StackOutput, [reference, value_as(scope, name, &Ty::String)?], Ty::Any.optional().output()))
}
