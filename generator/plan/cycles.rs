//! Makes recursive types finite: in size with a `Box`, and in their default value with an `Option`.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Plan, Ty};

pub(super) fn break_cycles(plan: &mut Plan<'_>) {
    let cycle = components(plan);
    // Every cycle passes into an object, so only those edges need a box.
    let closes = |from: usize, ty: &Ty| matches!(ty.unplain(), Ty::Object(to) if cycle[to.0] == cycle[from]);
    let objects = plan.objects.len();
    for (index, object) in plan.objects.iter_mut().enumerate() {
        object.fields.iter_mut().for_each(|field| field.boxed = closes(index, &field.ty));
    }
    for (index, union) in plan.unions.iter_mut().enumerate() {
        union.members.iter_mut().for_each(|member| member.boxed = closes(objects + index, &member.ty));
    }
    settle_defaults(plan, &cycle);
}

/// The graph's index for an object or union that `ty` holds by value. Unions follow the objects.
fn node(objects: usize, ty: &Ty) -> Option<usize> {
    match ty.unplain() {
        Ty::Object(id) => Some(id.0),
        Ty::Union(id) => Some(objects + id.0),
        _ => None,
    }
}

/// For each node, a number that it shares with exactly those that it forms a cycle with.
fn components(plan: &Plan<'_>) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::default();
    let nodes: Vec<_> = (0..plan.objects.len() + plan.unions.len()).map(|_| graph.add_node(())).collect();
    for ty in plan.composites() {
        let from = node(plan.objects.len(), &ty).expect("it is an object or a union");
        for to in plan.parts(&ty).filter_map(|part| node(plan.objects.len(), part)) {
            graph.add_edge(nodes[from], nodes[to], ());
        }
    }
    let mut cycle = vec![0; nodes.len()];
    for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        members.into_iter().for_each(|member| cycle[member.index()] = number);
    }
    cycle
}

/// Picks each union's default member. Pulumi forbids a cycle of required fields, which no value could fill, but
/// published schemas can predate that rule: readers get those fields as options.
fn settle_defaults(plan: &mut Plan<'_>, cycle: &[usize]) {
    let objects = plan.objects.len();
    let mut finite = vec![false; cycle.len()];
    let waits = |finite: &[bool], from: usize, ty: &Ty| {
        node(objects, ty).is_some_and(|to| cycle[to] == cycle[from] && !finite[to])
    };
    loop {
        let mut progress = false;
        for (index, object) in plan.objects.iter().enumerate() {
            if !finite[index]
                && !object.fields.iter().any(|field| field.required_output && waits(&finite, index, &field.ty))
            {
                (finite[index], progress) = (true, true);
            }
        }
        for (index, union) in (objects..).zip(&mut plan.unions) {
            let first = union.members.iter().position(|member| !waits(&finite, index, &member.ty));
            if let (false, Some(first)) = (finite[index], first) {
                (union.default, finite[index], progress) = (first, true, true);
            }
        }
        if finite.iter().all(|finite| *finite) {
            return;
        }
        if !progress {
            for (index, object) in plan.objects.iter_mut().enumerate().filter(|(index, _)| !finite[*index]) {
                object
                    .fields
                    .iter_mut()
                    .filter(|field| waits(&finite, index, &field.ty))
                    .for_each(|field| field.required_output = false);
            }
        }
    }
}
