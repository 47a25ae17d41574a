//! `${name.property[0]}` in a string.

use crate::program::syntax::tree::{Expr, ExprKind, Fault, Place};

/// Each step nests the expression, and later stages recurse over that.
const MAX_STEPS: usize = 32;

/// Splits `text` into literal parts and references. `$$` is one dollar sign.
pub fn parse(text: &str, at: Place) -> Result<Expr, Fault> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('$') {
        parts.push(Expr::text(before, at));
        if let Some(inside) = after.strip_prefix('{') {
            let (reference, after) = reference(inside, at).ok_or_else(|| {
                let shown: String = inside.chars().take_while(|c| !matches!(c, '}' | '\n')).take(60).collect();
                at.fault(format!("`${{{shown}}}` is not a reference"))
            })?;
            parts.push(reference);
            rest = after;
        } else {
            parts.push(Expr::text("$", at));
            rest = after.strip_prefix('$').unwrap_or(after);
        }
    }
    parts.push(Expr::text(rest, at));
    Ok(Expr::template(parts, at))
}

/// Reads up to the closing brace, and returns what follows it too.
fn reference(text: &str, at: Place) -> Option<(Expr, &str)> {
    let (root, mut rest) = if text.starts_with('[') { step(text, at)? } else { name(text, at)? };
    let mut expr = ExprKind::Variable(root.as_text()?.to_owned()).at(at);
    for _ in 0..MAX_STEPS {
        if let Some(after) = rest.strip_prefix('}') {
            return Some((built_in(expr), after));
        }
        let (key, after) = step(rest, at)?;
        (expr, rest) = (expr.index(key), after);
    }
    None
}

fn step(text: &str, at: Place) -> Option<(Expr, &str)> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let (key, rest) = quoted.split_once("\"]")?;
        Some((Expr::text(key.replace("\\\"", "\""), at), rest))
    } else if let Some(bracketed) = text.strip_prefix('[') {
        let (index, rest) = bracketed.split_once(']')?;
        Some((ExprKind::Number(index.parse::<u32>().ok()?.into()).at(at), rest))
    } else {
        name(text.strip_prefix('.')?, at)
    }
}

fn name(text: &str, at: Place) -> Option<(Expr, &str)> {
    let (name, rest) = text.split_at(text.find(['.', '[', '}'])?);
    let is_name = !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || "(\"'$".contains(c));
    is_name.then(|| (Expr::text(name, at), rest))
}

/// The members of the variable `pulumi` are functions in PCL.
fn built_in(expr: Expr) -> Expr {
    if let ExprKind::Index(root, key) = &expr.kind
        && matches!(&root.kind, ExprKind::Variable(name) if name == "pulumi")
        && let Some(name @ ("stack" | "project" | "organization" | "cwd" | "rootDirectory")) = key.as_text()
    {
        return Expr::call(name, Vec::new(), expr.at);
    }
    expr
}
