//! Markdown reference pages, for GitHub or a static site: one for each resource, function and widely shared type, and
//! an index for each module.

mod index;
mod item;
mod members;
mod site;

use askama::Template;
use rayon::prelude::*;

use self::site::Site;
pub use crate::docs::Examples;
use crate::docs::Text;
use crate::plan::Plan;
use crate::render::{literal, rendered};
use crate::write::Files;

/// Every page, by its path within the output folder.
pub fn pages(plan: &Plan<'_>, examples: &Examples<'_>) -> Files {
    let text = Text::new(plan, examples);
    let site = Site::new(&text);
    let resources = plan.resources.par_iter().map(|resource| item::resource(&site, resource));
    let functions = plan.functions.par_iter().map(|function| item::function(&site, function));
    let indexes = plan.modules.par_iter().map(|module| index::module(&site, module));
    let types = site.shared.par_iter().map(|(ty, _)| item::shared_type(&site, ty));
    let pages: Vec<_> = resources.chain(functions).chain(types).chain(indexes).map(|page| page.finish(plan)).collect();
    let mut files = Files::default();
    files.extend(pages);
    files
}

/// A page, without what all of them have around it.
struct Page {
    /// Within the output folder.
    file: String,
    title: String,
    body: String,
}

#[derive(Template)]
#[template(path = "reference/page.md.j2", escape = "none")]
struct Frame<'t> {
    title: &'t str,
    permalink: String,
    /// The links to the indexes above it.
    trail: Vec<(&'t str, String)>,
    body: String,
}

impl Page {
    fn finish(self, plan: &Plan<'_>) -> (String, String) {
        let place = self.file.trim_end_matches(site::INDEX).trim_end_matches(".md").trim_end_matches('/');
        let permalink = [plan.crate_name.as_str(), place].join("/").trim_end_matches('/').to_owned();
        let above: Vec<_> = permalink.split('/').collect();
        let depth = self.file.matches('/').count();
        let trail = above[..above.len() - 1].iter().zip(0..);
        let trail = trail.map(|(name, level)| (*name, "../".repeat(depth - level) + site::INDEX)).collect();
        // Jekyll would read `{{project}}` as a template. The frame turns that off, and the text cannot turn it on.
        let body = self.body.trim().replace("endraw", "end raw");
        let text = rendered(&Frame { title: &self.title, permalink: permalink.clone(), trail, body });
        (self.file, text)
    }
}
