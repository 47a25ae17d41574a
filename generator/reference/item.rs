//! The page of a resource or function.

use askama::Template;

use super::Page;
use super::members::{self, NestedType, deprecation, properties};
use super::site::{Here, Site, Uses, shared_path};
use crate::docs::{self, paragraphs};
use crate::plan::api::{ByName, Purpose, Signature, Spelling};
use crate::plan::{Direction, Function, ObjectId, Path, Plan, Resource, Space, Ty};
use crate::prose;
use crate::render::{fitted, rendered};

/// A part of the page that follows the description.
struct Section {
    title: String,
    text: String,
}

#[derive(Template)]
#[template(path = "reference/item.md.j2", escape = "none")]
struct ItemPage<'t> {
    noun: &'t str,
    token: &'t str,
    path: &'t Path,
    feature: Option<&'t str>,
    deprecation: String,
    description: String,
    sections: &'t [Section],
    types: &'t [NestedType],
}

#[derive(Template)]
#[template(path = "reference/contents.md.j2", escape = "none")]
struct Index<'t> {
    sections: &'t [Section],
    types: &'t [NestedType],
}

#[derive(Template)]
#[template(path = "reference/signatures.md.j2", escape = "none")]
struct Signatures<'t> {
    plan: &'t Plan<'t>,
    /// The name of the resource that they belong to, if they do.
    resource: Option<&'t str>,
    signatures: Vec<Signature<'t>>,
}

/// The spelling of a program that has imported the page's module.
struct InModule;

impl Spelling for InModule {
    fn item(&self, path: &Path, text: &mut String) {
        text.extend([if path.space == Space::State { "state::" } else { "" }, &path.name]);
    }
}

pub fn resource(site: &Site<'_, '_>, item: &Resource<'_>) -> Page {
    let (plan, name) = (site.plan, Some(item.path.name.as_str()));
    let here = Here::new(site, &item.path.placement.module, Some(&item.path.placement), Uses::of_resource(item));
    let args = plan.spell(&Ty::Object(item.inputs), Direction::Input, &ByName);
    let start = format!("Start from `{args}::{}()`, and call a setter for each argument.", plan.api().begin().name);
    let mut sections = vec![
        Section::new("Constructor", paragraphs([signatures(plan, name, plan.api().constructors(item)), start])),
        setters(&here, item.inputs),
        Section::new("Outputs", outputs_of(&here, item)),
    ];
    sections.extend(item.methods.iter().map(|method| {
        let text = [site.text.function(method, "", &here), signatures(plan, name, plan.api().calls(method).collect())];
        let lists = [setters(&here, method.inputs).text, result(&here, method).text];
        Section::new(&format!("Method {}", docs::bare(&method.path.name)), paragraphs(text.into_iter().chain(lists)))
    }));
    let heading = (docs::noun(item.model.kind), item.token, item.model.docs.deprecation.as_deref());
    page(&here, &item.path, heading, sections, |index| site.text.resource(item, index, &here))
}

pub fn function(site: &Site<'_, '_>, item: &Function<'_>) -> Page {
    let here = Here::new(site, &item.path.placement.module, Some(&item.path.placement), Uses::of_function(item));
    let signatures = signatures(site.plan, None, site.plan.api().calls(item).collect());
    let sections = vec![Section::new("Signature", signatures), setters(&here, item.inputs), result(&here, item)];
    let heading = ("function", item.token, item.model.docs.deprecation.as_deref());
    page(&here, &item.path, heading, sections, |index| site.text.function(item, index, &here))
}

/// The page of a type that too many items share for each of them to show it.
pub fn shared_type(site: &Site<'_, '_>, ty: &Ty) -> Page {
    let path = shared_path(site.plan, ty);
    let placement = path.is_local().then_some(&*path.placement);
    let here = Here::new(site, placement.map_or("", |placement| &placement.module), placement, Uses::default());
    Page { file: site.shared[ty].clone(), title: path.to_string(), body: members::nested_type(&here, ty, path) }
}

/// Puts an item's page together. `describe` is given the page's index, and returns the description with that in it.
fn page(
    here: &Here<'_>,
    path: &Path,
    (noun, token, deprecated): (&str, &str, Option<&str>),
    mut sections: Vec<Section>,
    describe: impl FnOnce(&str) -> String,
) -> Page {
    sections.retain(|section| !section.text.is_empty());
    let (sections, types) = (&sections[..], &members::nested_types(here)[..]);
    let body = rendered(&ItemPage {
        noun,
        token,
        path,
        feature: here.site.plan.gate(&path.placement),
        deprecation: deprecation(deprecated),
        description: anchor_example(describe(rendered(&Index { sections, types }).trim())),
        sections,
        types,
    });
    Page { file: here.site.file(path).to_owned(), title: path.to_string(), body }
}

/// Marks the first Rust block, under whichever heading it stands. No other block of a description has that label.
fn anchor_example(description: String) -> String {
    description.replacen("\n```rust\n", "\n<a id=\"rust-example\"></a>\n\n```rust\n", 1)
}

impl Section {
    fn new(title: &str, text: String) -> Self {
        Self { title: title.to_owned(), text: text.trim().to_owned() }
    }

    /// The target of links to it. That of its heading would not do, since a description may have the same heading.
    fn anchor(&self) -> String {
        format!("rust-{}", self.title.to_lowercase().replace(' ', "-"))
    }
}

fn setters(here: &Here<'_>, id: ObjectId) -> Section {
    Section::new("Arguments", properties(here, id, Direction::Input))
}

fn outputs_of(here: &Here<'_>, item: &Resource<'_>) -> String {
    let api = here.site.plan.api();
    let identifiers: Vec<_> = api.identifiers(item).iter().map(|getter| prose::code(getter.name)).collect();
    let list = properties(here, item.outputs, Direction::Output);
    let introduction = match identifiers.len() {
        0 if list.is_empty() => return list,
        0 => "Each is a method that gives a `Ref` of the type shown.".to_owned(),
        count => {
            let (verb, names) = (if count == 1 { "is" } else { "are" }, docs::enumerate(identifiers));
            format!("Each is a method that gives an `Output` of the type shown, as {verb} {names}.")
        }
    };
    paragraphs([introduction, list])
}

fn result(here: &Here<'_>, item: &Function<'_>) -> Section {
    let plan = here.site.plan;
    let text = match (plan.api().result(item), &item.returns) {
        (Some(id), _) => properties(here, id, Direction::Output),
        (None, Some(ty)) => docs::linked(&plan.spell(ty, Direction::Output, &ByName), here.link(ty)),
        (None, None) => String::new(),
    };
    Section::new("Result", text)
}

fn signatures<'t>(plan: &'t Plan<'t>, resource: Option<&'t str>, signatures: Vec<Signature<'t>>) -> String {
    fitted(&Signatures { plan, resource, signatures }).trim().to_owned()
}
