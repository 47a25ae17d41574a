//! YAML data as expressions: interpolations and `fn::` built-ins.

use super::{interpolation, settings};
use crate::program::syntax::tree::{Expr, ExprKind, Fault, Field, Fields, Place};

/// Built-ins that PCL has under the same name, with one argument.
const UNARY: &[&str] = &[
    "assetArchive",
    "fileArchive",
    "fileAsset",
    "filebase64",
    "filebase64sha256",
    "fromBase64",
    "length",
    "readFile",
    "remoteArchive",
    "remoteAsset",
    "secret",
    "sha1",
    "singleOrNone",
    "stringAsset",
    "toBase64",
    "toJSON",
    "unsecret",
];

/// Begins the name of the resource that `fn::stackReference` implies. No reference can spell it.
pub const STACK: &str = "stack ";

pub fn lower(node: Expr) -> Result<Expr, Fault> {
    let at = node.at;
    Ok(match node.kind {
        ExprKind::Text(text) if text.contains('$') => interpolation::parse(&text, at)?,
        ExprKind::List(items) => ExprKind::List(items.into_iter().map(lower).collect::<Result<_, _>>()?).at(at),
        ExprKind::Object(mut fields) => match &fields[..] {
            [only] if only.name().and_then(function_name).is_some() => {
                let Field { key, value, .. } = fields.0.remove(0);
                built_in(key.as_text().and_then(function_name).unwrap_or_default(), value, key.at)?
            }
            _ => ExprKind::Object(lower_fields(fields)?).at(at),
        },
        kind => kind.at(at),
    })
}

pub fn lower_fields(fields: Fields) -> Result<Fields, Fault> {
    let lower_field = |field: Field| Ok(Field { key: lower(field.key)?, value: lower(field.value)?, ..field });
    fields.0.into_iter().map(lower_field).collect()
}

fn function_name(key: &str) -> Option<&str> {
    key.strip_prefix("fn::").or_else(|| key.strip_prefix("Fn::"))
}

fn built_in(name: &str, argument: Expr, at: Place) -> Result<Expr, Fault> {
    if name.contains(':') {
        return Ok(Expr::call("invoke", vec![Expr::text(name, at), object_or_empty(Some(argument), at)?], at));
    }
    if let Some(name) = UNARY.iter().find(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(Expr::call(name, vec![lower(argument)?], at));
    }
    let name = name.to_ascii_lowercase();
    if name == "invoke" {
        return invoke(argument, at);
    }
    if !matches!(name.as_str(), "join" | "split" | "select" | "stackreference") {
        return Err(at.fault(format!("`fn::{name}` is not a built-in function")));
    }
    match lower(argument)?.kind {
        ExprKind::List(mut pair) if pair.len() == 2 && name == "select" => Ok(pair.remove(1).index(pair.remove(0))),
        ExprKind::List(mut pair) if pair.len() == 2 && name == "stackreference" => {
            let stack = pair[0].as_text().ok_or_else(|| at.fault("a stack's name must be written out here"))?;
            let reference = ExprKind::Variable(format!("{STACK}{stack}")).at(at);
            Ok(Expr::call("getOutput", vec![reference, pair.remove(1)], at))
        }
        ExprKind::List(pair) if pair.len() == 2 => Ok(Expr::call(&name, pair, at)),
        _ => Err(at.fault(format!("`fn::{name}` takes a list of two"))),
    }
}

fn invoke(node: Expr, at: Place) -> Result<Expr, Fault> {
    let mut given = settings(node, &["function", "arguments", "options", "return"])?;
    let token = given.take("function").filter(|token| token.as_text().is_some());
    let token = token.ok_or_else(|| at.fault("`fn::invoke` needs a `function`"))?;
    let mut arguments = vec![token, object_or_empty(given.take("arguments"), at)?];
    if let Some(options) = given.take("options") {
        let options = settings(options, &["provider", "parent", "dependsOn", "version", "pluginDownloadUrl"])?;
        arguments.push(ExprKind::Object(lower_fields(options)?).at(at));
    }
    let call = Expr::call("invoke", arguments, at);
    Ok(given.take("return").into_iter().fold(call, Expr::index))
}

fn object_or_empty(node: Option<Expr>, at: Place) -> Result<Expr, Fault> {
    node.filter(|node| node.kind != ExprKind::Null).map_or(Ok(ExprKind::Object(Fields::default()).at(at)), lower)
}
