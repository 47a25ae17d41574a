//! Changes to a crate's Cargo features.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Visitable;

use super::finding::{Finding, Findings, Part, Subject, Trigger};
use super::inventory::Owner;
use super::{Class, Kind, Phrase};
use crate::plan::Plan;

/// A node for each feature of either crate, and an edge to each feature that it enables.
type Graph = DiGraph<(), ()>;

/// A bit for each feature.
type FeatureSet = <Graph as Visitable>::Map;

pub fn compare<'p>(old: &Plan<'p>, new: &Plan<'p>, findings: &mut Findings<'p>) {
    // A Terraform provider gets its features when it outgrows the size of a small one.
    let is_gated = |token| new.resource(token).is_some_and(|item| new.gate(&item.path.placement).is_some());
    if old.features.is_empty() && old.resources.iter().any(|item| is_gated(item.token)) {
        let subject = Subject { owner: Owner::Crate, part: None, kind: Kind::Feature };
        let finding = Finding::new(subject, Class::Build, "[features]".to_owned(), "now gate its items");
        findings.add(finding.edit("Enable those that you use, or `full`".into()).when([Trigger::Anything]));
    }
    let mut broken = |feature: &str, kind, summary, edit| {
        let subject = Subject { owner: Owner::Crate, part: Some(Part::Other(feature.to_owned())), kind };
        let finding = Finding::new(subject, Class::Build, format!("[features] {feature}"), summary);
        findings.add(finding.edit(edit).when([Trigger::Enables(feature.to_owned())]));
    };
    let [before, after] = [old, new].map(gated);
    let names = Vec::from_iter(BTreeSet::from_iter(before.keys().chain(after.keys()).copied()));
    let [enabled_before, enabled_after] = [old, new].map(|plan| enabled(plan, &names));
    for (index, &feature) in names.iter().enumerate() {
        let Some(was_gated) = before.get(feature) else { continue };
        let Some(&is_gated) = after.get(feature) else {
            broken(feature, Kind::Removed, "is removed".into(), "Take it out of Cargo.toml".into());
            continue;
        };
        if is_gated && !was_gated {
            let edit = "Enable it to go on using its module".into();
            broken(feature, Kind::Required, "is no longer always on".into(), edit);
        }
        let lost = enabled_before[index].difference(&enabled_after[index]).map(|other| names[other]);
        let lost = lost.filter(|other| after.get(other) == Some(&true)).collect::<Vec<_>>().join(", ");
        if !lost.is_empty() {
            let edit = "Enable what you use of those".into();
            broken(feature, Kind::Feature, Phrase::new("no longer enables {}", [&lost]), edit);
        }
    }
}

/// Each feature, and whether its items are compiled only with it.
fn gated<'m>(plan: &'m Plan<'_>) -> BTreeMap<&'m str, bool> {
    plan.features.iter().map(|(name, feature)| (name.as_str(), feature.gated)).collect()
}

/// For each of the sorted `names`: that feature, and all that it enables in turn.
fn enabled(plan: &Plan<'_>, names: &[&str]) -> Vec<FeatureSet> {
    let node = |feature: &String| names.binary_search(&feature.as_str()).ok().map(NodeIndex::new);
    let mut graph = Graph::new();
    names.iter().for_each(|_| _ = graph.add_node(()));
    for (name, feature) in &plan.features {
        let edges = feature.enables.iter().filter_map(|other| node(name).zip(node(other)));
        graph.extend_with_edges(edges);
    }
    let mut enabled = vec![graph.visit_map(); names.len()];
    // The features of a cycle enable the same, and each cycle comes after all that it leads to.
    for cycle in kosaraju_scc(&graph) {
        let mut set = graph.visit_map();
        for &feature in &cycle {
            set.insert(feature.index());
            graph.neighbors(feature).for_each(|other| set.union_with(&enabled[other.index()]));
        }
        cycle.iter().for_each(|feature| enabled[feature.index()].clone_from(&set));
    }
    enabled
}
