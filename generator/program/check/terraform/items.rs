//! The declarations of a configuration: their addresses, their order, and what the program calls them.

use std::collections::{BTreeSet, HashMap};

use super::super::order::{self, Edge};
use super::{Checked, access};
use crate::plan::names::snake;
use crate::program::syntax::hcl::{Block, Configuration};
use crate::program::syntax::tree::{Expr, ExprKind, Field, Place};

/// A block, or one value of a `locals` block.
pub struct Item<'c> {
    /// What others refer to it by, if they can.
    pub address: Option<String>,
    pub block: &'c Block,
    pub local: Option<&'c Field>,
}

pub fn of(configuration: &Configuration) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    for block in &configuration.blocks {
        if block.keyword == "locals" && !block.attributes.is_empty() && block.blocks.is_empty() {
            let address = |local: &Field| Some(format!("local.{}", local.name()?));
            items.extend(block.attributes.iter().map(|it| Item { address: address(it), block, local: Some(it) }));
        } else {
            items.push(Item { address: block.address(), block, local: None });
        }
    }
    items
}

impl<'c> Item<'c> {
    pub fn at(&self) -> Place {
        self.local.map_or(self.block.at, |local| local.key.at)
    }

    fn is(&self, keyword: &str) -> bool {
        self.block.keyword == keyword
    }

    /// Visits the addresses that it refers to, whether they are declared or not.
    fn references(&self, visit: &mut impl FnMut(String)) {
        let mut expression = |expr: &'c Expr, bound: &[&'c str]| {
            if let Some((root, address, [])) = access::address(expr).as_ref().map(|(a, b, c)| (a, b, &c[..]))
                && !bound.contains(root)
            {
                visit(address.clone());
            }
        };
        match self.local {
            Some(local) => return local.value.walk(&mut Vec::new(), &mut expression),
            // These name what is no longer there.
            None if self.is("moved") => {
                self.block.attributes.get("to").iter().for_each(|to| to.walk(&mut Vec::new(), &mut expression))
            }
            None => self.block.walk(&mut expression),
        }
        for block in [self.block].into_iter().chain(self.block.all("data")) {
            let passed = block.attributes.get("providers").and_then(|it| it.literal_fields().ok());
            let passed = passed.into_iter().flat_map(|fields| fields.iter().map(|field| &field.value));
            for provider in passed.chain(block.attributes.get("provider")) {
                super::meta::text(provider).into_iter().for_each(|name| visit(format!("provider.{name}")));
            }
        }
    }

    /// What the source calls it, and a word for what it is.
    fn words(&self) -> (&str, &str) {
        let (block, label) = (self.block, self.block.label(0));
        match (&*block.keyword, self.local) {
            (_, Some(local)) => (local.name().unwrap_or_default(), "local"),
            ("provider", _) => (block.alias().unwrap_or(label), "provider"),
            ("variable", _) => (label, "var"),
            (_, _) if block.labels.len() == 2 => {
                (block.label(1), label.split_once('_').map_or(label, |(_, rest)| rest))
            }
            (keyword, _) => (label, keyword),
        }
    }
}

/// The order in which to declare the items, and the addresses that are referred to before their turn.
///
/// Settings, variables and providers come first, and the rest keep their order as far as references allow. The engine
/// takes a module's outputs one by one, and a variable apart from its validation, so those may close a cycle.
pub fn sort<'i>(items: &'i [Item<'_>]) -> Checked<(Vec<usize>, Vec<&'i str>)> {
    let name = |index: usize| items[index].address.as_deref().unwrap_or_default();
    let mut addresses = HashMap::new();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| item.address.is_some()) {
        if addresses.insert(name(index), index).is_some() {
            return Err(item.at().fault(format!("`{}` is declared twice", name(index))));
        }
    }
    let edges = |(index, item): (usize, &Item<'_>)| {
        let mut edges = Vec::new();
        item.references(&mut |address| {
            let Some(&to) = addresses.get(&*address) else { return };
            if to != index || !(item.is("variable") || item.is("resource") && only_provisioners_name(item.block)) {
                edges.push(Edge { to, input: (items[to].is("module") || item.is("variable")).then_some(to) });
            }
        });
        edges
    };
    let edges: Vec<_> = items.iter().enumerate().map(edges).collect();
    let mut roots: Vec<_> = (0..items.len()).collect();
    let rank = |item: &Item<'_>| ["terraform", "variable", "provider"].iter().position(|first| item.is(first));
    roots.sort_by_key(|&index| rank(&items[index]).unwrap_or(3) + usize::from(items[index].is("output")));
    let mut deferred = BTreeSet::new();
    loop {
        let cycle = match order::visit_all(&roots, &edges, &deferred) {
            Ok(order) => return Ok((order, deferred.iter().map(|(_, to)| name(*to)).collect())),
            Err(cycle) => cycle,
        };
        match cycle.iter().rev().find_map(|(item, edge)| Some((*item, edge.input?))) {
            Some(reference) => deferred.insert(reference),
            None => return Err(order::circle(items[cycle[0].0].at(), cycle.iter().map(|(item, _)| name(*item)))),
        };
    }
}

/// Whether a resource names itself only where that is no cycle.
fn only_provisioners_name(resource: &Block) -> bool {
    let (own, mut is_named) = (resource.address(), false);
    let mut visit = |expr: &Expr, _: &[&str]| {
        is_named |= matches!(expr.kind, ExprKind::Index(..)) && access::address(expr).map(|it| it.1) == own;
    };
    resource.attributes.iter().for_each(|field| field.value.walk(&mut Vec::new(), &mut visit));
    let others = resource.blocks.iter().filter(|block| !matches!(&*block.keyword, "provisioner" | "connection"));
    others.for_each(|block| block.walk(&mut visit));
    !is_named
}

/// Labels that say nothing. The last three are names that Clippy refuses.
const VAGUE: [&str; 7] = ["default", "example", "main", "this", "foo", "baz", "quux"];

/// The variable for a name that a loop binds.
pub fn loop_name(name: &str) -> &str {
    if VAGUE[4..].contains(&&*snake(name)) || !name.starts_with(char::is_alphabetic) { "item" } else { name }
}

/// A name for each item: its label if that tells it from the others, or else its type, or else both.
pub fn names(items: &[Item<'_>]) -> Vec<String> {
    let words: Vec<_> = items.iter().map(Item::words).map(|(label, kind)| (snake(label), kind)).collect();
    let mut counts = HashMap::<&str, usize>::new();
    for (_, (label, kind)) in items.iter().zip(&words).filter(|(item, _)| item.address.is_some()) {
        [&**label, kind].into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
    }
    let is_alone = |word: &str| counts.get(word) == Some(&1);
    let name = |(item, (label, kind)): (&Item<'_>, &(String, &str))| {
        let is_resource = item.block.labels.len() == 2;
        match VAGUE[if is_resource { 0 } else { 4 }..].contains(&&**label) {
            false if is_alone(label) || item.is("variable") => label.clone(),
            _ if is_resource && (is_alone(kind) || label == kind) => (*kind).to_owned(),
            _ => format!("{label}_{kind}"),
        }
    };
    items.iter().zip(&words).map(name).collect()
}
