//! The bodies of blocks, and the objects in them, as the arguments that a schema describes.

use std::collections::BTreeSet;

use super::expression::{object, value, value_as, when};
use super::loops::Loop;
use super::types::{self, converts, fitted, planned};
use super::{Binding, Checked, Scope, misfit, note, only, required};
use crate::model::Syntax;
use crate::plan::ObjectId;
use crate::program::sdks::{FieldId, SdkId};
use crate::program::syntax::hcl::Block;
use crate::program::syntax::tree::{self, Comments, ExprKind, Field, Place};
use crate::program::typed::{Expr, Gather, Input, Reference, Ty};
use crate::read::nearest;

type Object = (SdkId, ObjectId);

/// The body of `block`, less the attributes and blocks that have one of the names in `meta`.
pub fn body(scope: &mut Scope<'_>, object: Object, block: &Block, meta: &[&str]) -> Checked<Expr> {
    let escaped = block.blocks.iter().filter(|inner| inner.keyword == "_" && !meta.is_empty());
    let is_own = |name: &str| !meta.contains(&name) && (name != "_" || meta.is_empty());
    let attributes = block.attributes.iter().filter(|field| is_own(field.name().unwrap_or_default()));
    let attributes = attributes.chain(escaped.clone().flat_map(|it| it.attributes.iter()));
    let blocks = block.blocks.iter().filter(|inner| is_own(&inner.keyword)).chain(escaped.flat_map(|it| &it.blocks));
    arguments(scope, object, block.at, attributes, blocks.collect())
}

/// The same without the optional properties that do not fit, as when the provider is newer than its schema. Those are
/// noted, and given as a block of their own.
pub fn body_that_fits(scope: &mut Scope<'_>, object: Object, block: &Block, meta: &[&str]) -> Checked<(Expr, Block)> {
    let (notes, mut rest) = (scope.untyped.len(), Block::default());
    if let Ok(whole) = body(scope, object, block, meta) {
        return Ok((whole, rest));
    }
    let (owner, mut fitting, mut faults) = (&scope.sdks.plan(object.0)[object.1], block.clone(), Vec::new());
    let names = block.attributes.iter().filter_map(Field::name).chain(block.blocks.iter().map(Block::property));
    for name in names.collect::<BTreeSet<_>>() {
        if name == "_" || meta.contains(&name) || owner.field(name).is_some_and(|field| field.required_input) {
            continue;
        }
        let attributes = fitting.attributes.iter().filter(|field| field.name() == Some(name));
        let blocks = fitting.blocks.iter().filter(|inner| inner.property() == name);
        if let Err(fault) = setters(scope, object, attributes, blocks.collect()) {
            rest.attributes.0.extend(fitting.attributes.0.extract_if(.., |field| field.name() == Some(name)));
            rest.blocks.extend(fitting.blocks.extract_if(.., |inner| inner.property() == name));
            faults.push(fault);
        }
    }
    scope.untyped.truncate(notes);
    faults.into_iter().try_for_each(|fault| note(scope, fault))?;
    Ok((body(scope, object, &fitting, meta)?, rest))
}

fn arguments<'s>(
    scope: &mut Scope<'_>,
    object: Object,
    at: Place,
    attributes: impl Iterator<Item = &'s Field>,
    blocks: Vec<&'s Block>,
) -> Checked<Expr> {
    let (sets, names) = setters(scope, object, attributes, blocks)?;
    let owner = &scope.sdks.plan(object.0)[object.1];
    if let Some(missing) = owner.required().find(|field| !names.contains(&field.wire())) {
        return Err(misfit(at, format!("`{}` needs `{}`", owner.token, missing.wire())));
    }
    Ok(Expr::new(Input::Arguments(object.0, object.1), sets, Ty::Object(object.0, object.1)))
}

/// What sets these properties, in the source's order, and the names of those that are not null.
fn setters<'s>(
    scope: &mut Scope<'_>,
    object: Object,
    attributes: impl Iterator<Item = &'s Field>,
    mut blocks: Vec<&'s Block>,
) -> Checked<(Vec<Expr>, Vec<&'s str>)> {
    let (sdks, mut sets, mut names) = (scope.sdks, Vec::new(), Vec::new());
    for attribute in attributes {
        let (name, at) = (attribute.name().unwrap_or_default(), attribute.key.at);
        let id = find(scope, object, name, at)?;
        let field = sdks.field(id);
        if field.property.syntax.is_block() {
            return Err(misfit(at, format!("`{name}` is a block, and is written as an attribute")));
        }
        if attribute.value.kind != ExprKind::Null {
            names.push(name);
        }
        let value = input(scope, &attribute.value, &planned(id.sdk, &field.ty))?;
        sets.push((at, value.then(Input::Set(id, attribute.comments.clone()), Ty::Input)));
    }
    while let Some(first) = blocks.first().copied() {
        let name = first.property();
        let id = find(scope, object, name, first.at)?;
        if names.contains(&name) {
            return Err(misfit(first.at, format!("`{name}` is both an attribute and a block")));
        }
        let namesakes: Vec<_> = blocks.extract_if(.., |block| block.property() == name).collect();
        sets.extend(nested(scope, id, &namesakes)?.into_iter().map(|set| (first.at, set)));
        names.push(name);
    }
    sets.sort_by_key(|(at, _)| (at.file, at.line));
    Ok((sets.into_iter().map(|(_, set)| set).collect(), names))
}

/// Fails unless the schema has the properties that `path` names, such as `rule[0].port`.
pub fn has_path(scope: &Scope<'_>, (sdk, object): Object, path: &tree::Expr) -> Checked<()> {
    let (start, steps) = path.traversal();
    let ExprKind::Variable(first) = &start.kind else { return Ok(()) };
    let (plan, mut within) = (scope.sdks.plan(sdk), Some(object));
    for name in [&**first].into_iter().chain(steps.iter().filter_map(|step| step.as_text())) {
        let Some(owner) = within.map(|id| &plan[id]) else { break };
        let field = owner.field(name).ok_or_else(|| misfit(path.at, format!("`{}` has no `{name}`", owner.token)))?;
        within = field.helper.as_ref().map(|helper| helper.object);
    }
    Ok(())
}

fn find(scope: &Scope<'_>, (sdk, object): Object, name: &str, at: Place) -> Checked<FieldId> {
    let owner = &scope.sdks.plan(sdk)[object];
    let found = scope.sdks.find_field(sdk, object, name);
    found.filter(|id| owner.args.is_some() && scope.sdks.field(*id).property.is_written()).ok_or_else(|| {
        let written = owner.fields.iter().filter(|field| field.property.is_written()).map(|field| field.wire());
        let hint = nearest(name, written).map(|other| format!("; the nearest is `{other}`")).unwrap_or_default();
        misfit(at, format!("`{}` has no argument `{name}`{hint}", owner.token))
    })
}

/// The value of a property, in which an object that is written out becomes arguments.
pub fn input(scope: &mut Scope<'_>, source: &tree::Expr, wanted: &Ty) -> Checked<Expr> {
    let is_written_out = |fields: &[Field]| fields.iter().all(|field| field.name().is_some());
    let value = match (&source.kind, wanted) {
        (ExprKind::Object(fields), Ty::Object(sdk, id)) if is_written_out(fields) => {
            arguments(scope, (*sdk, *id), source.at, fields.iter(), Vec::new())?
        }
        (ExprKind::List(items), Ty::List(item) | Ty::Set(item)) => {
            types::list(items.iter().map(|it| input(scope, it, item)).collect::<Checked<_>>()?)
        }
        (ExprKind::Object(fields), Ty::Map(item)) => {
            types::as_map(object(scope, fields, |scope, it| input(scope, it, item))?)
        }
        _ => value(scope, source)?,
    };
    if !converts(&value.ty, wanted) {
        note(scope, misfit(source.at, format!("{} is given where {} is needed", value.ty.noun(), wanted.noun())))?;
    }
    Ok(fitted(value, wanted))
}

/// What sets the property `id` to these blocks, in their order.
fn nested(scope: &mut Scope<'_>, id: FieldId, blocks: &[&Block]) -> Checked<Vec<Expr>> {
    let (field, first) = (scope.sdks.field(id), blocks[0]);
    let (name, wanted) = (field.wire(), planned(id.sdk, &field.ty));
    let set = |value: Expr, comments: Comments| fitted(value, &wanted).then(Input::Set(id, comments), Ty::Input);
    // An attribute that is a list or set of objects may be written as blocks.
    let object = match (&wanted, wanted.inner(), field.property.syntax) {
        (Ty::List(_) | Ty::Set(_), Some(Ty::Object(sdk, id)), Syntax::Attribute | Syntax::Member) => (*sdk, *id),
        (Ty::Object(sdk, id), _, syntax) | (_, Some(Ty::Object(sdk, id)), syntax) if syntax.is_block() => (*sdk, *id),
        _ => return Err(misfit(first.at, format!("`{name}` is an attribute, and is written as a block"))),
    };
    let is_dynamic = |block: &&Block| block.keyword == "dynamic";
    let labels = usize::from(matches!(wanted, Ty::Map(_)));
    if let Some(odd) = blocks.iter().find(|it| if is_dynamic(it) { labels > 0 } else { it.labels.len() != labels }) {
        return Err(odd.at.fault(format!("`{name}` has no typed form with these labels")));
    }
    if labels > 0 {
        let entry = |it: &&Block| Ok(Expr::entry(Expr::text(it.label(0)), body(scope, object, it, &[])?, &it.comments));
        return Ok(vec![set(types::map(blocks.iter().map(entry).collect::<Checked<_>>()?), Comments::default())]);
    }
    let is_single = matches!(wanted, Ty::Object(..));
    if let Some(second) = blocks.iter().filter(|block| is_single && !is_dynamic(block)).nth(1) {
        return Err(misfit(second.at, format!("there can be only one `{name}` block")));
    }
    let is_alone = is_single && blocks.len() == 1;
    let mut sets = Vec::new();
    for run in blocks.chunk_by(|left, right| !is_dynamic(left) && !is_dynamic(right)) {
        let mut value = match run {
            [block] if is_dynamic(block) => dynamic(scope, object, block, is_alone)?,
            [block] if is_alone => body(scope, object, block, &[])?,
            _ => types::list(run.iter().map(|block| body(scope, object, block, &[])).collect::<Checked<_>>()?),
        };
        if !sets.is_empty() {
            let ty = types::held(&value.ty);
            value = value.then(Reference::Append, ty);
        }
        let comments = run.iter().flat_map(|block| [&block.comments.0, &block.closing.0]).flatten();
        sets.push(set(value, Comments(comments.cloned().collect())));
    }
    Ok(sets)
}

/// A list of blocks. If the property `is_single`, and a condition decides on its one block, it is that or null.
fn dynamic(scope: &mut Scope<'_>, object: Object, block: &Block, is_single: bool) -> Checked<Expr> {
    only(block, &["for_each", "iterator", "content"])?;
    let [content] = &block.blocks[..] else { return Err(block.at.fault("a `dynamic` block has one `content` block")) };
    let (source, name) = (required(block, "for_each")?, block.iterator());
    let mut is_mentioned = false;
    content.walk(&mut |expr, _| is_mentioned |= matches!(&expr.kind, ExprKind::Variable(it) if it == name));
    // `test ? [1] : []` is how HCL says that a block is optional.
    if let ExprKind::Conditional(parts) = &source.kind
        && let [test, then, otherwise] = &**parts
        && let (ExprKind::List(then), ExprKind::List(otherwise)) = (&then.kind, &otherwise.kind)
        && let ([one], []) = (&then[..], &otherwise[..])
        && matches!(one.kind, ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Text(_))
        && !is_mentioned
    {
        let (test, content) = (value_as(scope, test, &Ty::Bool)?, body(scope, object, content, &[])?);
        return Ok(when(test, if is_single { content } else { types::list(vec![content]) }));
    }
    let collection = value(scope, source)?;
    let over = Loop::new(scope, collection, &format!("{name}_key"), name);
    let members = Binding::Group(vec![("key", over.key.clone()), ("value", over.item.clone())]);
    let content = scope.with_bound(vec![(name.to_owned(), members)], |scope| body(scope, object, content, &[]))?;
    Ok(over.gather(Gather::List, content, None))
}
