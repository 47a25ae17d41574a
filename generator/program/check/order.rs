//! Puts declarations after what they refer to.

use std::collections::{BTreeSet, HashMap};

use crate::program::syntax::tree::{Fault, Item, ItemKind, Origin, Place};

/// The order in which to declare a program's items.
pub struct Order {
    pub items: Vec<usize>,
    /// Inputs of components that are filled in after all else, as item and input. They break cycles.
    pub deferred: BTreeSet<(usize, usize)>,
}

/// A reference to another item.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: usize,
    /// What has to be deferred for this reference not to count, if anything can be.
    pub input: Option<usize>,
}

pub fn is_component(item: &Item) -> bool {
    matches!(&item.kind, ItemKind::Resource(resource) if resource.origin == Origin::Component)
}

/// Keeps the source's order as far as references allow.
pub fn sort(items: &[Item]) -> Result<Order, Fault> {
    let names = declared(items)?;
    let edges: Vec<Vec<Edge>> = items.iter().map(|item| edges(item, &names)).collect();
    let mut roots: Vec<usize> = (0..items.len()).collect();
    // The engine's version is checked before anything is registered.
    roots.sort_by_key(|&index| !matches!(items[index].kind, ItemKind::RequiredVersion(_)));
    let mut deferred = BTreeSet::new();
    loop {
        let cycle = match visit_all(&roots, &edges, &deferred) {
            Ok(items) => return Ok(Order { items, deferred }),
            Err(cycle) => cycle,
        };
        let components = cycle.iter().filter(|(item, _)| is_component(&items[*item])).count();
        match cycle.iter().find_map(|(item, edge)| Some((*item, edge.input?))).filter(|_| components > 1) {
            Some(input) => deferred.insert(input),
            None => return Err(circle(items[cycle[0].0].at, cycle.iter().map(|(item, _)| &*items[*item].name))),
        };
    }
}

/// The fault for a cycle through the items with these names, of which the first is `at`.
pub fn circle<'n>(at: Place, mut names: impl Iterator<Item = &'n str>) -> Fault {
    let mut path: Vec<_> = names.by_ref().take(10).map(|name| format!("`{name}`")).collect();
    path.extend(names.next().map(|_| "others".to_owned()));
    at.fault(format!("references go in a circle: {} -> {}", path.join(" -> "), path[0]))
}

/// The items that can be referred to, by name.
pub fn declared(items: &[Item]) -> Result<HashMap<&str, usize>, Fault> {
    let (mut names, mut outputs) = (HashMap::new(), HashMap::new());
    for (index, item) in items.iter().enumerate() {
        let namespace = match item.kind {
            ItemKind::RequiredVersion(_) => continue,
            ItemKind::Output(_) => &mut outputs,
            _ => &mut names,
        };
        if namespace.insert(item.name.as_str(), index).is_some() {
            return Err(item.at.fault(format!("`{}` is declared twice", item.name)));
        }
    }
    Ok(names)
}

fn edges(item: &Item, names: &HashMap<&str, usize>) -> Vec<Edge> {
    let mut edges = Vec::new();
    item.references(&mut |input, name| {
        edges.extend(names.get(name).map(|&to| Edge { to, input: input.filter(|_| is_component(item)) }));
    });
    edges
}

/// A depth-first search with a stack of its own, since a chain of references can be as long as the program.
/// It fails with the items of a cycle, each with the edge that leaves it.
pub fn visit_all(
    roots: &[usize],
    edges: &[Vec<Edge>],
    deferred: &BTreeSet<(usize, usize)>,
) -> Result<Vec<usize>, Vec<(usize, Edge)>> {
    let (mut started, mut done) = (vec![false; roots.len()], vec![false; roots.len()]);
    let mut order = Vec::new();
    for &root in roots {
        let mut stack = if std::mem::replace(&mut started[root], true) { vec![] } else { vec![(root, 0)] };
        while let Some((item, followed)) = stack.last_mut() {
            let Some(edge) = edges[*item].get(*followed) else {
                done[*item] = true;
                order.push(*item);
                stack.pop();
                continue;
            };
            *followed += 1;
            if done[edge.to] || edge.input.is_some_and(|input| deferred.contains(&(*item, input))) {
                continue;
            }
            if std::mem::replace(&mut started[edge.to], true) {
                let cycle = stack.into_iter().skip_while(|(item, _)| *item != edge.to);
                return Err(cycle.map(|(item, followed)| (item, edges[item][followed - 1])).collect());
            }
            stack.push((edge.to, 0));
        }
    }
    Ok(order)
}
