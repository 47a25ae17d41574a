//! What a module holds, for its front page.

use std::collections::HashMap;

use super::{Item, counted, enumerate, noun};
use crate::model::ResourceKind;
use crate::plan::{Function, Placement, Plan, Resource};

const KINDS: [(ResourceKind, &str); 6] = [
    (ResourceKind::Custom, "Resources"),
    (ResourceKind::Component, "Components"),
    (ResourceKind::DataSource, "Data sources"),
    (ResourceKind::Ephemeral, "Ephemeral resources"),
    (ResourceKind::Module, "Module"),
    (ResourceKind::Provider, "Provider"),
];

/// The items directly in one module, each list sorted by name.
pub struct Contents<'p, 'a> {
    pub resources: Vec<&'p Resource<'a>>,
    pub functions: Vec<&'p Function<'a>>,
    /// The same items by kind. None is empty.
    pub groups: Vec<Group<'p>>,
}

pub struct Group<'p> {
    pub title: &'static str,
    noun: &'static str,
    pub items: Vec<Item<'p>>,
}

impl<'p, 'a> Contents<'p, 'a> {
    /// The contents of each module, by the module's path.
    pub fn of_modules(plan: &'p Plan<'a>) -> HashMap<&'p str, Self> {
        let mut modules: HashMap<_, (Vec<_>, Vec<_>)> =
            plan.modules.iter().map(|module| (module.path.as_str(), Default::default())).collect();
        plan.resources.iter().for_each(|item| modules.entry(&item.path.placement.module).or_default().0.push(item));
        plan.functions.iter().for_each(|item| modules.entry(&item.path.placement.module).or_default().1.push(item));
        modules.into_iter().map(|(path, (resources, functions))| (path, Self::new(resources, functions))).collect()
    }

    fn new(mut resources: Vec<&'p Resource<'a>>, mut functions: Vec<&'p Function<'a>>) -> Self {
        resources.sort_by_key(|item| &item.path.name);
        functions.sort_by_key(|item| &item.path.name);
        let of_kind = |(kind, title)| {
            let items = resources.iter().filter(|item| item.model.kind == kind).map(|item| Item::Resource(&item.path));
            Group { title, noun: noun(kind), items: items.collect() }
        };
        let items = functions.iter().map(|item| Item::Function(&item.path)).collect();
        let groups = KINDS.into_iter().map(of_kind).chain([Group { title: "Functions", noun: "function", items }]);
        let groups = groups.filter(|group| !group.items.is_empty()).collect();
        Self { resources, functions, groups }
    }

    pub fn placement(&self) -> Option<&'p Placement> {
        self.groups.first().map(|group| &*group.items[0].path().placement)
    }

    /// How many items of each kind there are, as in `3 resources and 1 function`; empty if there is nothing.
    pub fn counts(&self) -> String {
        enumerate(self.groups.iter().map(|group| counted(group.items.len(), group.noun)).collect())
    }
}
