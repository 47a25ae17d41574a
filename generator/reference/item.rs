//! The page of a resource or function.

use askama::Template;

use super::Page;
use super::members::{self, ByName, NestedType, deprecation, properties};
use super::site::{Here, Site};
use crate::docs::{self, paragraphs};
use crate::model::{Engine, ResourceKind};
use crate::plan::{Function, ObjectId, Path, Plan, Resource, Role, Side, Ty};
use crate::prose;
use crate::render::rendered;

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
#[template(path = "reference/constructor.md.j2", escape = "none")]
struct Constructor<'t> {
    engine: Engine,
    kind: ResourceKind,
    name: &'t str,
    args: String,
    state: Option<String>,
}

#[derive(Template)]
#[template(path = "reference/signature.md.j2", escape = "none")]
struct Signature<'t> {
    engine: Engine,
    item: &'t Function<'t>,
    args: String,
    /// The positional parameters, if it has them.
    parameters: Option<Vec<String>>,
    returned: String,
}

pub fn resource(site: &Site<'_, '_>, item: &Resource<'_>) -> Page {
    let plan = site.plan;
    let inputs = [item.inputs].into_iter().chain(item.methods.iter().map(|method| method.inputs)).map(Ty::Object);
    let outputs = item.methods.iter().filter_map(|method| method.returns.clone()).chain([Ty::Object(item.outputs)]);
    let here = Here::new(site, &item.path.home.module, Some(&item.path.home), inputs.collect(), outputs.collect());
    let constructor = Constructor {
        engine: plan.package.engine,
        kind: item.model.kind,
        name: &item.path.name,
        args: args(plan, item.inputs),
        state: item.state.and_then(|id| plan[id].args.as_ref()).map(|path| format!("state::{}", path.name)),
    };
    let mut sections = vec![
        Section::new("Constructor", rendered(&constructor)),
        setters(&here, item.inputs),
        Section::new("Outputs", outputs_of(&here, item)),
    ];
    sections.extend(item.methods.iter().map(|method| {
        let text = [site.text.function(method, "", &here), signature(plan, method)];
        let lists = [setters(&here, method.inputs).text, result(&here, method).text];
        Section::new(&format!("Method {}", docs::bare(&method.path.name)), paragraphs(text.into_iter().chain(lists)))
    }));
    let heading = (docs::noun(item.model.kind), item.token, item.model.docs.deprecation.as_deref());
    page(&here, &item.path, heading, sections, |index| site.text.resource(item, index, &here))
}

pub fn function(site: &Site<'_, '_>, item: &Function<'_>) -> Page {
    let (inputs, outputs) = (vec![Ty::Object(item.inputs)], item.returns.iter().cloned().collect());
    let here = Here::new(site, &item.path.home.module, Some(&item.path.home), inputs, outputs);
    let sections =
        vec![Section::new("Signature", signature(site.plan, item)), setters(&here, item.inputs), result(&here, item)];
    let heading = ("function", item.token, item.model.docs.deprecation.as_deref());
    page(&here, &item.path, heading, sections, |index| site.text.function(item, index, &here))
}

/// `describe` gives the description with the page's index in it.
fn page(
    here: &Here<'_>,
    path: &Path,
    (noun, token, deprecated): (&str, &str, Option<&str>),
    mut sections: Vec<Section>,
    describe: impl FnOnce(&str) -> String,
) -> Page {
    sections.retain(|section| !section.text.is_empty());
    let (sections, types) = (&sections[..], &members::nested_types(here)[..]);
    let module = here.site.plan.module(&path.home.module).filter(|module| module.gated);
    let body = rendered(&ItemPage {
        noun,
        token,
        path,
        feature: module.and_then(|module| module.feature.as_deref()),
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

    /// A description may have a heading with the same words, so the anchor is not left to the heading.
    fn anchor(&self) -> String {
        format!("rust-{}", self.title.to_lowercase().replace(' ', "-"))
    }
}

fn args(plan: &Plan<'_>, id: ObjectId) -> String {
    plan[id].args.as_ref().map(|path| path.name.clone()).unwrap_or_default()
}

fn setters(here: &Here<'_>, id: ObjectId) -> Section {
    Section::new("Arguments", properties(here, &here.site.plan[id], Side::Input))
}

fn outputs_of(here: &Here<'_>, item: &Resource<'_>) -> String {
    let plan = here.site.plan;
    let introduction = match (plan.package.engine, item.model.kind) {
        (Engine::Terraform, ResourceKind::Provider) => return String::new(),
        (Engine::Terraform, _) => "Each is a method that gives a `Ref` of the type shown.",
        (Engine::Pulumi, ResourceKind::Component) => {
            "Each is a method that gives an `Output` of the type shown, as is `urn`."
        }
        (Engine::Pulumi, _) => "Each is a method that gives an `Output` of the type shown, as are `id` and `urn`.",
    };
    paragraphs([introduction.to_owned(), properties(here, &plan[item.outputs], Side::Output)])
}

fn result(here: &Here<'_>, item: &Function<'_>) -> Section {
    let plan = here.site.plan;
    let text = match &item.returns {
        Some(Ty::Object(id)) if plan[*id].role == Role::FunctionResult => properties(here, &plan[*id], Side::Output),
        Some(ty) => docs::linked(&plan.spell(ty, Side::Output, &ByName), here.link(ty)),
        None => String::new(),
    };
    Section::new("Result", text)
}

fn signature(plan: &Plan<'_>, item: &Function<'_>) -> String {
    let parameter = |&index: &usize| {
        let field = &plan[item.inputs].fields[index];
        format!("{}: {}", field.name, plan.spell(&field.ty, Side::Input, &ByName))
    };
    let signature = Signature {
        engine: plan.package.engine,
        item,
        args: args(plan, item.inputs),
        parameters: item.positional.as_ref().map(|order| order.iter().map(parameter).collect()),
        returned: item.returns.as_ref().map_or_else(|| "()".to_owned(), |ty| plan.spell(ty, Side::Output, &ByName)),
    };
    rendered(&signature).trim().to_owned()
}
