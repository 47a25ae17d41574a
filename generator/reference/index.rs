//! The index of a module. That of the root is the index of the whole package.

use std::collections::HashMap;

use askama::Template;

use super::Page;
use super::members::{self, NestedType};
use super::site::{Here, INDEX, Site, Uses, folder};
use crate::docs::{Item, Medium, bare, linked};
use crate::model::Docs;
use crate::plan::{Direction, Module, Path};
use crate::prose::{self, Description};
use crate::render::rendered;

#[derive(Template)]
#[template(path = "reference/module.md.j2", escape = "none")]
struct ModulePage<'t> {
    description: String,
    first_steps: String,
    feature: Option<&'t str>,
    /// The tables of its items. Each has a title, and rows of a link and a summary.
    tables: Vec<(&'t str, Vec<(String, String)>)>,
    variables: String,
    types: Vec<NestedType>,
    left_out: Vec<String>,
}

pub fn module(site: &Site<'_, '_>, module: &Module) -> Page {
    let plan = site.plan;
    let is_root = module.path.is_empty();
    let contents = site.text.contents(module);
    let config = plan.config.as_ref().filter(|(_, path)| path.placement.module == module.path).map(|(id, _)| *id);
    let here = Here::new(site, &module.path, contents.placement(), Uses::of_config(config));
    let resources = contents.resources.iter().map(|item| (&item.path, &item.model.docs));
    let docs: HashMap<&Path, &Docs> =
        resources.chain(contents.functions.iter().map(|item| (&item.path, &item.model.docs))).collect();
    let row = |item: &Item<'_>| (linked(bare(&item.path().name), here.item(*item)), summary(docs[item.path()]));
    let mut tables: Vec<_> =
        contents.groups.iter().map(|group| (group.title, group.items.iter().map(row).collect())).collect();
    tables.extend(Some(("Modules", children(&here, module))).filter(|(_, rows)| !rows.is_empty()));
    let body = rendered(&ModulePage {
        description: if is_root { site.text.package(&here) } else { String::new() },
        first_steps: if is_root { site.text.first_steps(&plan.resources, &here) } else { String::new() },
        feature: module.feature.as_deref().filter(|_| module.gated),
        tables,
        variables: config.map(|id| members::properties(&here, id, Direction::Output)).unwrap_or_default(),
        types: members::nested_types(&here),
        left_out: if is_root { site.text.left_out(&here) } else { Vec::new() },
    });
    Page {
        file: folder(&module.path) + INDEX,
        title: if is_root { &plan.crate_name } else { &module.path }.clone(),
        body,
    }
}

fn children(here: &Here<'_>, parent: &Module) -> Vec<(String, String)> {
    let row = |&(name, module): &(&str, &Module)| {
        (linked(name, Some(here.to(&(folder(&module.path) + INDEX)))), here.site.text.contents(module).counts())
    };
    here.site.children.get(parent.path.as_str()).into_iter().flatten().map(row).collect()
}

/// The first sentence of an item's description, for a cell of a table.
fn summary(docs: &Docs) -> String {
    let sentence =
        prose::escape(&Description::parse(&docs.description).summary().unwrap_or_default()).replace('|', "\\|");
    if docs.deprecation.is_some() { format!("**Deprecated.** {sentence}") } else { sentence }
}
