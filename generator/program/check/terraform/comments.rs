//! Comments. Most stay with the property or setting that they stand above; this sees to it that none is lost.

use super::items::Item;
use crate::program::syntax::hcl;
use crate::program::syntax::tree::{Expr, ExprKind, Field};
use crate::program::typed::{Block, Input, Op, Settings, Statement, Ty};

/// The comments that go above an item: its own, and those within it for which its statements have no place.
pub fn above(item: &Item<'_>, statements: &[Statement]) -> Vec<String> {
    let (block, mut written) = (item.block, Vec::new());
    match item.local {
        None => of_block(block, &mut written),
        Some(local) => {
            let is = |end: Option<&Field>| end.is_some_and(|end| std::ptr::eq(end, local));
            written.extend(block.comments.0.iter().filter(|_| is(block.attributes.first())));
            of_field(local, &mut written);
            written.extend(block.closing.0.iter().filter(|_| is(block.attributes.last())));
        }
    }
    let mut placed = Vec::new();
    for statement in statements.iter().filter(|_| !written.is_empty()) {
        let (Statement::Let(_, value) | Statement::Do(value)) = statement else { continue };
        value.walk(&mut |expr| match &expr.op {
            Op::Entry(comments) | Op::Input(Input::Set(_, comments)) | Op::Block(Block::Setting(_, comments)) => {
                placed.extend(&comments.0);
            }
            Op::Block(Block::Settings(Settings::Variable(Some(ty)))) => of_type(ty, &mut placed),
            _ => {}
        });
    }
    for line in placed {
        written.iter().rposition(|other| *other == line).map(|found| written.remove(found));
    }
    written.into_iter().cloned().collect()
}

fn of_block<'c>(block: &'c hcl::Block, lines: &mut Vec<&'c String>) {
    lines.extend(&block.comments.0);
    block.attributes.iter().for_each(|field| of_field(field, lines));
    block.blocks.iter().for_each(|inner| of_block(inner, lines));
    lines.extend(&block.closing.0);
}

fn of_field<'c>(field: &'c Field, lines: &mut Vec<&'c String>) {
    lines.extend(&field.comments.0);
    field.value.walk(&mut Vec::new(), &mut |expr: &'c Expr, _| {
        if let ExprKind::Object(fields) = &expr.kind {
            lines.extend(fields.iter().flat_map(|field| &field.comments.0));
        }
    });
}

fn of_type<'t>(ty: &'t Ty, lines: &mut Vec<&'t String>) {
    match ty.layers().last() {
        Some(Ty::Tuple(items)) => items.iter().for_each(|item| of_type(item, lines)),
        Some(Ty::Struct(definition)) => definition.fields.iter().for_each(|(_, ty, comments)| {
            lines.extend(&comments.0);
            of_type(ty, lines);
        }),
        _ => {}
    }
}
