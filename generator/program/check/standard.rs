//! The functions of the `std` package as built-ins. Examples that came from Terraform call its functions that way, and
//! a translation needs no provider for them.

use super::{Checked, Mode, Scope};
use crate::program::syntax::tree::{Expr, ExprKind};

/// Each function, the built-in that does its work, and its arguments in the built-in's order.
const FUNCTIONS: &[(&str, &str, &[&str])] = &[
    ("base64decode", "fromBase64", &["input"]),
    ("base64encode", "toBase64", &["input"]),
    ("file", "readFile", &["input"]),
    ("filebase64", "filebase64", &["input"]),
    ("filebase64sha256", "filebase64sha256", &["input"]),
    ("format", "", &["input", "args"]),
    ("join", "join", &["separator", "input"]),
    ("jsonencode", "toJSON", &["input"]),
    ("lower", "std:lower", &["input"]),
    ("replace", "std:replace", &["text", "search", "replace"]),
    ("sha1", "sha1", &["input"]),
    ("split", "split", &["separator", "text"]),
    ("trimprefix", "std:trimprefix", &["input", "prefix"]),
    ("trimspace", "std:trimspace", &["input"]),
    ("trimsuffix", "std:trimsuffix", &["input", "suffix"]),
    ("upper", "std:upper", &["input"]),
    ("urlencode", "std:urlencode", &["input"]),
];

/// If `expr` calls one of those functions, the expression for its `result`.
pub fn function(scope: &Scope<'_>, expr: &Expr) -> Option<Checked<Expr>> {
    let ExprKind::Call { name, arguments, .. } = &expr.kind else { return None };
    let ("invoke", [token, Expr { kind: ExprKind::Object(given), .. }]) = (name.as_str(), &arguments[..]) else {
        return None;
    };
    let function = token.as_text()?.strip_prefix("std:")?.rsplit(':').next()?;
    let (_, built_in, parameters) = FUNCTIONS.iter().find(|(name, ..)| *name == function)?;
    if scope.mode != Mode::Example || scope.sdks.plan(0).package.name == "std" || given.len() != parameters.len() {
        return None;
    }
    let arguments: Vec<Expr> = parameters.iter().map(|name| given.get(name).cloned()).collect::<Option<_>>()?;
    let is_pattern = |search: &Expr| {
        search.as_text().is_some_and(|text| text.len() > 1 && text.starts_with('/') && text.ends_with('/'))
    };
    Some(match function {
        "format" => formatted(&arguments[0], &arguments[1])
            .ok_or_else(|| expr.at.fault("`std:format` is only translated with plain `%s`, `%d` and `%v`")),
        "replace" if is_pattern(&arguments[1]) => {
            Err(expr.at.fault("`std:replace` is not translated with a regular expression"))
        }
        _ => Ok(Expr::call(built_in, arguments, expr.at)),
    })
}

fn formatted(format: &Expr, arguments: &Expr) -> Option<Expr> {
    let ExprKind::List(arguments) = &arguments.kind else { return None };
    let (mut arguments, mut rest, mut parts) = (arguments.iter(), format.as_text()?, Vec::new());
    while let Some((before, after)) = rest.split_once('%') {
        parts.push(Expr::text(before, format.at));
        parts.push(match after.as_bytes().first()? {
            b'%' => Expr::text("%", format.at),
            b's' | b'd' | b'v' => arguments.next()?.clone(),
            _ => return None,
        });
        rest = &after[1..];
    }
    parts.push(Expr::text(rest, format.at));
    arguments.next().is_none().then(|| ExprKind::Template(parts).at(format.at))
}
