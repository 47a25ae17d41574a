//! The front pages of the crate and of its modules, and the crate's README.

use askama::Template;

use super::Docs;
use super::links::Rustdoc;
use crate::docs::{self, Contents, Item, Medium, Text, Unlinked, bare, linked};
use crate::model::Engine;
use crate::plan::{Module, Plan};
use crate::prose;
use crate::render::rendered;

/// How many names the first line of a module's page gives. The crate's page shows that line.
const NAMES_IN_SUMMARY: usize = 3;

#[derive(Template)]
#[template(path = "docs/crate.md.j2", escape = "none")]
struct CratePage<'t> {
    plan: &'t Plan<'t>,
    heading: String,
    description: String,
    first_steps: String,
    features: Vec<&'t str>,
    left_out: Vec<String>,
    contents: Vec<(&'static str, Vec<String>)>,
}

#[derive(Template)]
#[template(path = "docs/module.md.j2", escape = "none")]
struct ModulePage<'t> {
    summary: String,
    first_steps: String,
    feature: Option<&'t str>,
    contents: Vec<(&'static str, Vec<String>)>,
}

impl<'p, 'a> Docs<'p, 'a> {
    /// `is_whole` says that the module is never compiled without its items, so that its page can link to them.
    pub fn module(&self, module: &Module, is_whole: bool) -> String {
        let contents = self.text.contents(module);
        let placement = contents.placement().filter(|placement| is_whole && placement.feature == module.feature);
        let at = Rustdoc { plan: self.plan, placement, arguments: None, links_setters: false };
        if module.path.is_empty() {
            crate_page(&self.text, contents, &at)
        } else {
            rendered(&ModulePage {
                first_steps: self.text.first_steps(contents.resources.iter().copied(), &at),
                summary: self.summary(module, contents),
                feature: module.feature.as_deref().filter(|_| module.gated),
                contents: listed(contents, &at),
            })
        }
    }

    pub fn readme(&self) -> String {
        let contents = self.text.contents(&self.plan.modules[0]);
        format!("\n# {}\n\n{}\n", self.plan.crate_name, crate_page(&self.text, contents, &Unlinked).trim_end())
    }

    fn summary(&self, module: &Module, contents: &Contents<'p, 'a>) -> String {
        if self.plan.config.as_ref().is_some_and(|(_, path)| path.placement.module == module.path) {
            return "Reads the provider's settings from the stack's configuration.".to_owned();
        }
        let mut resources = contents.resources.clone();
        self.text.rank(&mut resources);
        let paths = resources.iter().map(|item| &item.path).chain(contents.functions.iter().map(|item| &item.path));
        let names: Vec<_> = paths.map(|path| bare(&path.name)).collect();
        let shown = docs::enumerate(names.iter().take(NAMES_IN_SUMMARY).map(|name| prose::code(name)).collect());
        match contents.counts() {
            counts if counts.is_empty() => format!("The module `{}`.", module.path),
            counts if names.len() <= NAMES_IN_SUMMARY => format!("{counts}: {shown}."),
            counts => format!("{counts}, among them {shown}."),
        }
    }
}

fn crate_page<M: Medium>(text: &Text<'_, '_>, contents: &Contents<'_, '_>, medium: &M) -> String {
    let plan = text.plan;
    let heading = "#".repeat(M::HEADING_LEVEL);
    rendered(&CratePage {
        plan,
        heading,
        description: text.package(medium),
        first_steps: text.first_steps(&plan.resources, medium),
        features: plan.gates().collect(),
        left_out: text.left_out(medium),
        contents: listed(contents, medium),
    })
}

fn listed(contents: &Contents<'_, '_>, medium: &impl Medium) -> Vec<(&'static str, Vec<String>)> {
    let link = |item: &Item<'_>| linked(bare(&item.path().name), medium.item(*item));
    contents.groups.iter().map(|group| (group.title, group.items.iter().map(link).collect())).collect()
}
