//! The index of a module. That of the root is the index of the whole package.

use askama::Template;

use super::Page;
use super::members::{self, NestedType};
use super::site::{Here, INDEX, Site, folder};
use crate::docs::{Contents, Item, Medium, bare, linked};
use crate::plan::{Module, Side, Ty};
use crate::prose::{self, Description};
use crate::render::{child_name, rendered};

#[derive(Template)]
#[template(path = "reference/module.md.j2", escape = "none")]
struct ModulePage<'t> {
    description: String,
    first_steps: String,
    feature: Option<&'t str>,
    /// Each has a title, and rows of a link and a summary.
    tables: Vec<(&'t str, Vec<(String, String)>)>,
    variables: String,
    types: Vec<NestedType>,
    overlays: &'t [String],
}

pub fn module(site: &Site<'_, '_>, module: &Module) -> Page {
    let plan = site.plan;
    let is_root = module.path.is_empty();
    let contents = site.text.contents(module);
    let config = plan.config.as_ref().filter(|(_, path)| path.home.module == module.path).map(|(id, _)| *id);
    let here = Here::new(site, &module.path, contents.home(), Vec::new(), config.map(Ty::Object).into_iter().collect());
    let row = |item: &Item<'_>| (linked(bare(&item.path().name), here.item(*item)), summary(contents, *item));
    let mut tables: Vec<_> =
        contents.groups.iter().map(|group| (group.title, group.items.iter().map(row).collect())).collect();
    tables.extend(Some(("Modules", children(&here, module))).filter(|(_, rows)| !rows.is_empty()));
    let body = rendered(&ModulePage {
        description: if is_root { site.text.package(&here) } else { String::new() },
        first_steps: if is_root { site.text.first_steps(&plan.resources, &here) } else { String::new() },
        feature: module.feature.as_deref().filter(|_| module.gated),
        tables,
        variables: config.map(|id| members::properties(&here, &plan[id], Side::Output)).unwrap_or_default(),
        types: members::nested_types(&here),
        overlays: if is_root { &plan.package.overlays } else { &[] },
    });
    Page {
        file: folder(&module.path) + INDEX,
        title: if is_root { &plan.crate_name } else { &module.path }.clone(),
        body,
    }
}

fn children(here: &Here<'_>, parent: &Module) -> Vec<(String, String)> {
    let plan = here.site.plan;
    let row = |module: &Module| {
        let name = child_name(&parent.path, &module.path)?;
        Some((linked(name, Some(here.to(&(folder(&module.path) + INDEX)))), here.site.text.contents(module).counts()))
    };
    plan.modules.iter().filter_map(row).collect()
}

/// The first sentence of an item's description, for a cell of a table.
fn summary(contents: &Contents<'_, '_>, item: Item<'_>) -> String {
    let resource = contents.resources.iter().find(|other| other.path == *item.path()).map(|item| &item.model.docs);
    let function = || contents.functions.iter().find(|other| other.path == *item.path()).map(|item| &item.model.docs);
    let Some(docs) = resource.or_else(function) else { return String::new() };
    let sentence =
        prose::escape(&Description::parse(&docs.description).summary().unwrap_or_default()).replace('|', "\\|");
    if docs.deprecation.is_some() { format!("**Deprecated.** {sentence}") } else { sentence }
}
