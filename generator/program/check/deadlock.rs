//! Two components may use each other's outputs, but no input may wait for itself by way of them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::order::{self, Order};
use super::{Checked, Checker};
use crate::program::tree::{Expr, ExprKind, Item, ItemKind};

/// An item, or one input of it.
type Part = (usize, Option<usize>);

/// The items that a part refers to, and the names of the properties that it reads.
fn mentions<'e>(item: &'e Item, input: Option<usize>, names: &HashMap<&str, usize>) -> (Vec<usize>, HashSet<&'e str>) {
    let (mut items, mut properties) = (Vec::new(), HashSet::new());
    item.walk(&mut |within, expr: &'e Expr, bound| match &expr.kind {
        _ if input.is_some() && within != input => {}
        ExprKind::Variable(name) if !bound.contains(&name.as_str()) => items.extend(names.get(name.as_str())),
        ExprKind::Index(_, key) => properties.extend(key.as_text()),
        _ => {}
    });
    (items, properties)
}

impl Checker<'_> {
    /// Every part that `start` waits for. `start` is among them only if it waits for itself.
    fn awaited_parts(&self, items: &[Item], start: Part) -> Checked<HashSet<Part>> {
        let names = order::declared(items)?;
        let (mut reached, mut pending) = (HashSet::new(), vec![start]);
        while let Some((item, input)) = pending.pop() {
            let (targets, properties) = mentions(&items[item], input, &names);
            for target in targets {
                let parts = match &items[target].kind {
                    ItemKind::Resource(component) if order::is_component(&items[target]) => {
                        let needed = self.signatures[self.components[&component.token]].inputs_behind(&properties);
                        let is_needed =
                            |input: &usize| component.inputs[*input].name().is_some_and(|name| needed.contains(name));
                        (0..component.inputs.len()).filter(is_needed).map(|input| (target, Some(input))).collect()
                    }
                    _ => vec![(target, None)],
                };
                pending.extend(parts.into_iter().filter(|part| reached.insert(*part)));
            }
        }
        Ok(reached)
    }

    /// The inputs of a component that its item `output` waits for, under both their names.
    pub(super) fn inputs_behind(&self, items: &[Item], output: usize) -> Checked<BTreeSet<String>> {
        let reached = self.awaited_parts(items, (output, None))?.into_iter().map(|(item, _)| &items[item]);
        let inputs = reached.filter(|item| matches!(item.kind, ItemKind::Config(_)));
        Ok(inputs.flat_map(|input| [input.name.clone(), input.logical_name.clone()]).collect())
    }

    pub(super) fn refuse_deadlocks(&self, items: &[Item], order: &Order) -> Checked<()> {
        for &(item, input) in &order.deferred {
            if self.awaited_parts(items, (item, Some(input)))?.contains(&(item, Some(input))) {
                let Item { name, at, .. } = &items[item];
                return Err(
                    at.fault(format!("references go in a circle: an input of `{name}` needs an output that needs it"))
                );
            }
        }
        Ok(())
    }
}
