//! Blocks that no schema describes, as the maps that stand for them in a `.tf.json` file.

use super::expression::{object, value};
use super::meta::{self, text};
use super::{Binding, Checked, Scope, add, defaults, raw, types};
use crate::program::syntax::hcl::{self, Block, Strings};
use crate::program::syntax::tree::{self, Comments, ExprKind};
use crate::program::typed::{Expr, Op, Statement, Ty};

/// Adds a block of the top level just as it is.
pub fn whole(scope: &mut Scope<'_>, block: &Block) -> Checked<()> {
    // The file keeps these names, so they mean there what they meant.
    let scoped = block.all("data").chain([block]).filter_map(Block::address);
    let has = |name| block.attributes.get(name).is_some();
    let is_settings = block.keyword == "terraform";
    let names = [("count", has("count")), ("each", has("for_each")), ("self", !block.blocks.is_empty())];
    let names = names.into_iter().chain([("key_provider", is_settings), ("method", is_settings)]);
    let names = names.filter(|(_, is_bound)| *is_bound).map(|(name, _)| name.to_owned()).chain(scoped);
    let bindings = names.map(|name| (name.clone(), Binding::Value(raw(&name)))).collect();
    let body = scope.with_bound(bindings, |scope| body(scope, block, &[]))?;
    let place = types::list([&block.keyword].into_iter().chain(&block.labels).map(Expr::text).collect());
    scope.statements.push(Statement::Do(add("raw_block", [place, body], Ty::Null)));
    Ok(())
}

pub fn entry(name: &str, comments: &Comments, value: Expr) -> Expr {
    Expr::entry(Expr::text(name), value, comments)
}

/// The body of `block`, less the attributes and blocks that have one of the names in `meta`.
pub fn body(scope: &mut Scope<'_>, block: &Block, meta: &[&str]) -> Checked<Expr> {
    body_at(scope, block, &[&block.keyword], meta)
}

/// A setting called `name` for each key and value of the body of `block`.
pub fn settings(scope: &mut Scope<'_>, block: &Block, name: &'static str) -> Checked<Vec<Expr>> {
    let setting = |entry: Expr| match &entry.op {
        Op::Entry(comments) => super::setting(name, comments, entry.operands),
        _ => unreachable!("maps hold entries"),
    };
    Ok(body(scope, block, &[])?.operands.into_iter().map(setting).collect())
}

/// The same for a block within others. `path` has their keywords, and then its own.
pub fn body_at(scope: &mut Scope<'_>, block: &Block, path: &[&str], meta: &[&str]) -> Checked<Expr> {
    let mut entries = Vec::new();
    for field in block.attributes.iter() {
        let name = field.name().unwrap_or_default();
        let value = match (hcl::strings_of(path, name), name) {
            _ if meta.contains(&name) => continue,
            (Strings::Literal, _) if would_be_escaped(&field.value) => {
                return Err(field.value.at.fault("this text cannot be kept, since its block has no typed form"));
            }
            (Strings::Literal, "default") => defaults::constant(scope, &field.value, &Ty::Any)?,
            (Strings::Expression, _) => as_written(scope, &field.value, name)?,
            _ if path == ["terraform", "required_providers"] => requirement(scope, &field.value)?,
            _ => value(scope, &field.value)?,
        };
        entries.push(entry(name, &field.comments, value));
    }
    let mut blocks: Vec<_> = block.blocks.iter().filter(|inner| !meta.contains(&&*inner.keyword)).collect();
    let mut dynamic = Vec::new();
    while let Some(name) = blocks.first().map(|first| first.property()) {
        let namesakes: Vec<_> = blocks.extract_if(.., |block| block.property() == name).collect();
        // The file cannot order fixed blocks among dynamic ones.
        if namesakes.iter().any(|block| block.keyword == "dynamic") {
            let all = namesakes.iter().map(|block| as_dynamic(scope, block)).collect::<Checked<_>>()?;
            dynamic.push(entry(name, &Comments::default(), types::list(all)));
            continue;
        }
        let labelled = |inner: &&Block| {
            let within = |body, label: &String| types::map(vec![entry(label, &Comments::default(), body)]);
            Ok(inner.labels.iter().rfold(body_at(scope, inner, &[path, &[name]].concat(), &[])?, within))
        };
        entries.push(entry(
            name,
            &namesakes[0].comments,
            types::list(namesakes.iter().map(labelled).collect::<Checked<_>>()?),
        ));
    }
    entries.extend((!dynamic.is_empty()).then(|| entry("dynamic", &Comments::default(), types::map(dynamic))));
    Ok(types::map(entries))
}

fn as_dynamic(scope: &mut Scope<'_>, block: &Block) -> Checked<Expr> {
    let entry = |name, value| entry(name, &Comments::default(), value);
    let mut entries = Vec::new();
    if block.keyword != "dynamic" {
        entries.push(entry("for_each", types::list(vec![Expr::text("once")])));
        entries.push(entry("iterator", Expr::text("once_")));
        entries.push(entry("content", body_at(scope, block, &["dynamic", "content"], &[])?));
        let labels = types::list(block.labels.iter().map(Expr::text).collect());
        entries.extend((!block.labels.is_empty()).then(|| entry("labels", labels)));
        return Ok(types::map(entries));
    }
    entries.push(entry("for_each", value(scope, super::required(block, "for_each")?)?));
    let binding = (block.iterator().to_owned(), Binding::Value(raw(block.iterator())));
    entries.extend(scope.with_bound(vec![binding], |scope| body(scope, block, &["for_each"]))?.operands);
    Ok(types::map(entries))
}

/// Whether the runtime would escape some text of a value. That is wrong where the engine reads no template.
fn would_be_escaped(source: &tree::Expr) -> bool {
    let mut found = false;
    source.walk(&mut Vec::new(), &mut |expr, _| found |= expr.as_text().is_some_and(hcl::looks_like_template));
    found
}

/// The value of the attribute `name`, with the text of each name in it.
fn as_written(scope: &mut Scope<'_>, source: &tree::Expr, name: &str) -> Checked<Expr> {
    Ok(match &source.kind {
        ExprKind::List(items) => {
            types::list(items.iter().map(|it| as_written(scope, it, name)).collect::<Checked<_>>()?)
        }
        ExprKind::Object(fields) => {
            let each = |it: &tree::Field| Ok(entry(&text(&it.key)?, &it.comments, Expr::text(text(&it.value)?)));
            types::map(fields.iter().map(each).collect::<Checked<_>>()?)
        }
        _ => {
            if matches!(name, "depends_on" | "replace_triggered_by") {
                meta::declared(scope, source)?;
            }
            Expr::text(text(source)?)
        }
    })
}

/// An entry of `required_providers`. It used to be only a version.
pub fn requirement(scope: &mut Scope<'_>, source: &tree::Expr) -> Checked<Expr> {
    match &source.kind {
        ExprKind::Object(fields) => object(scope, fields, |scope, it| as_written(scope, it, "")),
        _ => Ok(types::map(vec![entry("version", &Comments::default(), meta::literal_text(source)?)])),
    }
}
