//! Compares what programs deploy before an upgrade with what they deploy after `fix`.

use std::collections::{BTreeMap, BTreeSet};

use cratewright::Package;
use cratewright::diff::{Kind, Report};
use serde_json::Value;

/// The faults among runs with the old crate and the new.
pub fn compare([before, after]: &[BTreeMap<usize, Value>; 2], report: &Report, new: &Package) -> Vec<String> {
    let changes = || report.crates.iter().flat_map(|krate| &krate.changes);
    // Tokens may change only as the schema's own aliases say.
    let aliases =
        new.resources.iter().flat_map(|(token, item)| item.aliases.iter().map(move |alias| (&**alias, &**token)));
    let tokens: BTreeSet<_> = aliases.collect();
    let wires = changes().flat_map(|change| &change.repairs).filter_map(|repair| repair.wires.as_ref());
    let mut wires: BTreeSet<_> = wires.map(|[old, new]| (&**old, &**new)).collect();
    // A data source has no state, and so needs no alias.
    for change in changes().filter(|change| change.wire.is_none() && !change.repairs.is_empty()) {
        let old = change.token.as_ref().and_then(|token| token.strip_prefix("data."));
        wires.extend(new.resources.keys().filter_map(|token| old.zip(token.strip_prefix("data."))));
    }
    // The crate sends these by itself, and the report says that they differ.
    let supplied = changes().filter(|change| matches!(change.kind, Kind::Default | Kind::Const | Kind::Secret));
    let supplied: BTreeSet<_> = supplied.filter_map(|change| change.wire.as_deref()).collect();
    let likeness = Likeness { tokens, wires, supplied };

    let (mut faults, mut ran) = (Vec::new(), 0);
    for (number, before) in before {
        let [before, after] = [before, &after[number]].map(in_order);
        if before.get("error").is_some() && after.get("error").is_some() {
            continue;
        }
        ran += 1;
        if !likeness.holds(&before, &after) {
            faults.push(format!("example {number} deployed {before}, and now deploys {after}"));
        }
    }
    let failing = before.len() - ran;
    println!(
        "  {} of those deploy the same, renames apart; {failing} do not run under mocks with either",
        ran - faults.len()
    );
    faults
}

/// A run without the provider's version, and with its resources by name.
fn in_order(run: &Value) -> Value {
    let mut run = run.clone();
    run.as_object_mut().into_iter().for_each(|run| drop(run.remove("terraform")));
    let resources = run.get_mut("resources").and_then(Value::as_array_mut);
    resources.into_iter().for_each(|resources| resources.sort_by_key(|it| (it[1].to_string(), it[0].to_string())));
    run
}

/// The differences that an upgrade may make, each as the old name and the new.
struct Likeness<'l> {
    tokens: BTreeSet<(&'l str, &'l str)>,
    wires: BTreeSet<(&'l str, &'l str)>,
    supplied: BTreeSet<&'l str>,
}

impl Likeness<'_> {
    fn holds(&self, old: &Value, new: &Value) -> bool {
        match (old, new) {
            (Value::String(old), Value::String(new)) => {
                // A Terraform reference names properties too.
                let [was, is] = [old, new].map(|text| Vec::from_iter(text.split(['.', '}'])));
                let is_reference = old.contains("${") && was.len() == is.len();
                old == new
                    || self.tokens.contains(&(old, new))
                    || (is_reference
                        && was.into_iter().zip(is).all(|pair| pair.0 == pair.1 || self.wires.contains(&pair)))
            }
            (Value::Array(old), Value::Array(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.holds(old, new))
            }
            (Value::Object(old), Value::Object(new)) => {
                let [old, new] = [old, new]
                    .map(|map| Vec::from_iter(map.iter().filter(|(key, _)| !self.supplied.contains(&***key))));
                let is_heir = |(was, old): &(&String, &Value), (is, new): &(&String, &Value)| {
                    (was == is && self.holds(old, new))
                        || (self.wires.contains(&(was, is)) && self.holds(only(old), only(new)))
                };
                old.len() == new.len() && old.iter().all(|old| new.iter().any(|new| is_heir(old, new)))
            }
            _ => old == new,
        }
    }
}

/// The item of a list of one, or else the value itself.
fn only(value: &Value) -> &Value {
    if let Some([item]) = value.as_array().map(Vec::as_slice) { item } else { value }
}
