//! Calls of PCL's built-in functions.

use super::convert::value_as;
use super::expression::{check, check_open};
use super::input::{Destination, input};
use super::outputs::output_of;
use super::{Checked, Scope, collections, fallback, invoke, resource};
use crate::program::syntax::tree::{self, ExprKind};
use crate::program::typed::{Detail, Eventual, Expr, Function, Op, Request, Ty};

/// Each argument of a call can nest the result once more, and later stages recurse over that.
const MAX_ARGUMENTS: usize = 64;

/// `spread` passes the items of the last argument one by one.
pub fn call(scope: &mut Scope<'_>, name: &str, arguments: &[tree::Expr], spread: bool) -> Checked<Expr> {
    if arguments.len() > MAX_ARGUMENTS {
        return Err(scope.fault(format!("a call can have at most {MAX_ARGUMENTS} arguments")));
    }
    match (name, arguments) {
        (_, [leading @ .., tree::Expr { kind: ExprKind::List(items), .. }]) if spread => {
            call(scope, name, &[leading, items].concat(), false)
        }
        ("min" | "max", [_, ..]) => collections::extreme(scope, name == "max", arguments, spread),
        _ if spread => Err(scope.fault(format!("only a literal list can be spread into `{name}`"))),
        ("invoke", [token, rest @ ..]) => invoke::function(scope, token, rest),
        ("call", [receiver, method, inputs]) => invoke::method(scope, receiver, method, inputs),
        ("resourceExists", [token, id, rest @ ..]) if rest.len() < 3 => invoke::exists(scope, token, id, rest),
        ("getOutput", [reference, name]) => invoke::stack_output(scope, reference, name),
        ("pulumiResourceName", [resource]) => resource::identity(scope, resource, Detail::Name),
        ("pulumiResourceType", [resource]) => resource::identity(scope, resource, Detail::Token),
        ("try", [first, rest @ ..]) => fallback::first_that_works(scope, first, rest),
        ("can", [expr]) => fallback::works(scope, expr),
        ("recover", [source, fallback]) => fallback::recover(scope, source, fallback),
        ("lookup", [map, key, default]) => fallback::lookup(scope, map, key, default),
        ("lookup", [map, key]) => check_open(scope, &map.clone().index(key.clone())),
        ("length", [expr]) => collections::length(scope, expr),
        ("element", [list, index]) => collections::element(scope, list, index),
        ("singleOrNone", [list]) => collections::single_or_none(scope, list),
        ("entries", [expr]) => collections::entries(scope, expr),
        ("range", [to]) => collections::range(scope, &ExprKind::Number(0.0).at(to.at), to),
        ("range", [from, to]) => collections::range(scope, from, to),
        ("secret" | "unsecret", [expr]) => {
            let value = check(scope, expr)?;
            marked(scope, if name == "secret" { Eventual::Secret } else { Eventual::Unsecret }, value)
        }
        ("toJSON", [expr]) => Ok(input(scope, expr, Destination::ANY)?.then(Eventual::Json, Ty::String.output())),
        ("join", [separator, list]) => {
            let operands = [value_as(scope, separator, &Ty::String)?, value_as(scope, list, &Ty::String.list())?];
            Ok(Expr::new(Function::Join, operands, Ty::String))
        }
        ("assetArchive", [entries]) => {
            Ok(value_as(scope, entries, &Ty::Asset.map())?.then(Function::AssetArchive, Ty::Archive))
        }
        _ => on_strings(scope, name, arguments),
    }
}

/// `secret(value)` or `unsecret(value)`.
pub fn marked(scope: &Scope<'_>, mark: Eventual, value: Expr) -> Checked<Expr> {
    if !value.ty.is_data() {
        return Err(scope.fault(format!("{} cannot be a secret", value.ty.noun())));
    }
    let value = if value.ty.holds_output() { output_of(value) } else { value };
    let ty = value.ty.clone().output();
    Ok(value.then(mark, ty))
}

/// The functions whose arguments are all strings. Those of the `std` package are under its prefix.
fn on_strings(scope: &mut Scope<'_>, name: &str, arguments: &[tree::Expr]) -> Checked<Expr> {
    let (op, ty): (Op, _) = match (name, arguments.len()) {
        ("stack", 0) => (Request::Stack.into(), Ty::String),
        ("project", 0) => (Request::Project.into(), Ty::String),
        ("organization", 0) => (Request::Organization.into(), Ty::String),
        ("rootDirectory", 0) => (Request::RootDirectory.into(), Ty::String),
        ("cwd", 0) => (Function::Cwd.into(), Ty::String),
        ("readFile", 1) => (Function::ReadFile.into(), Ty::String),
        ("toBase64", 1) => (Function::ToBase64.into(), Ty::String),
        ("fromBase64", 1) => (Function::FromBase64.into(), Ty::String),
        ("filebase64", 1) => (Function::FileBase64.into(), Ty::String),
        ("filebase64sha256", 1) => (Function::FileBase64Sha256.into(), Ty::String),
        ("sha1", 1) => (Function::Sha1.into(), Ty::String),
        ("split", 2) => (Function::Split.into(), Ty::String.list()),
        ("fileAsset", 1) => (Function::FileAsset.into(), Ty::Asset),
        ("stringAsset", 1) => (Function::StringAsset.into(), Ty::Asset),
        ("remoteAsset", 1) => (Function::RemoteAsset.into(), Ty::Asset),
        ("fileArchive", 1) => (Function::FileArchive.into(), Ty::Archive),
        ("remoteArchive", 1) => (Function::RemoteArchive.into(), Ty::Archive),
        ("notImplemented", 1) => (Function::NotImplemented.into(), Ty::Any),
        ("std:lower", 1) => (Function::Lower.into(), Ty::String),
        ("std:upper", 1) => (Function::Upper.into(), Ty::String),
        ("std:trimspace", 1) => (Function::TrimSpace.into(), Ty::String),
        ("std:urlencode", 1) => (Function::UrlEncode.into(), Ty::String),
        ("std:trimprefix", 2) => (Function::TrimPrefix.into(), Ty::String),
        ("std:trimsuffix", 2) => (Function::TrimSuffix.into(), Ty::String),
        ("std:replace", 3) => (Function::Replace.into(), Ty::String),
        _ => return Err(scope.fault(format!("there is no function `{name}` that takes these arguments"))),
    };
    let mut operands: Vec<_> = arguments.iter().map(|it| value_as(scope, it, &Ty::String)).collect::<Checked<_>>()?;
    if matches!(op, Op::Function(Function::TrimPrefix | Function::TrimSuffix)) {
        operands.push(scope.again(&operands[0])?);
    }
    Ok(Expr::new(op, operands, ty))
}
