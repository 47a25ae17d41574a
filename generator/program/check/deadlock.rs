//! Two components may use each other's outputs, but no input may wait for itself by way of them.

use std::collections::{HashMap, HashSet};

use super::Checked;
use super::order::{self, Order};
use super::scope::Components;
use crate::program::syntax::tree::{Expr, ExprKind, Item, ItemKind};
use crate::program::typed::Component;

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

/// Refuses an input that waits for itself. In a component, it also records which inputs each output waits for.
pub fn check(components: &mut Components<'_>, items: &[Item], order: &Order) -> Checked<()> {
    for &(item, input) in &order.deferred {
        if awaited_parts(components, items, (item, Some(input)))?.contains(&(item, Some(input))) {
            let Item { name, at, .. } = &items[item];
            return Err(
                at.fault(format!("references go in a circle: an input of `{name}` needs an output that needs it"))
            );
        }
    }
    let Some(own) = components.inside else { return Ok(()) };
    for (index, output) in items.iter().enumerate().filter(|(_, item)| matches!(item.kind, ItemKind::Output(_))) {
        let reached = awaited_parts(components, items, (index, None))?.into_iter().map(|(item, _)| &items[item]);
        let inputs = reached.filter(|item| matches!(item.kind, ItemKind::Config(_)));
        let names = inputs.flat_map(|input| [input.name.clone(), input.logical_name.clone()]);
        components.all[own].waits.insert(output.name.clone(), names.collect());
    }
    Ok(())
}

/// Every part that `start` waits for. `start` is among them only if it waits for itself.
fn awaited_parts(components: &Components<'_>, items: &[Item], start: Part) -> Checked<HashSet<Part>> {
    let names = order::declared(items)?;
    let (mut reached, mut pending) = (HashSet::new(), vec![start]);
    while let Some((item, input)) = pending.pop() {
        let (targets, properties) = mentions(&items[item], input, &names);
        for target in targets {
            let parts = match &items[target].kind {
                ItemKind::Resource(block) if order::is_component(&items[target]) => {
                    let needed = inputs_behind(&components.all[components.by_directory[&block.token]], &properties);
                    let is_needed =
                        |input: &usize| block.inputs[*input].name().is_some_and(|name| needed.contains(name));
                    (0..block.inputs.len()).filter(is_needed).map(|input| (target, Some(input))).collect()
                }
                _ => vec![(target, None)],
            };
            pending.extend(parts.into_iter().filter(|part| reached.insert(*part)));
        }
    }
    Ok(reached)
}

/// The inputs that the outputs among `read` wait for; if there is none among them, those of every output.
fn inputs_behind<'c>(component: &'c Component, read: &HashSet<&str>) -> HashSet<&'c str> {
    let is_specific = component.waits.keys().any(|output| read.contains(output.as_str()));
    let outputs = component.waits.iter().filter(|(output, _)| !is_specific || read.contains(output.as_str()));
    outputs.flat_map(|(_, inputs)| inputs).map(String::as_str).collect()
}
