//! What is said of each item, in Markdown. Doc comments and reference pages say the same, and differ in how they link.

mod contents;
mod examples;
mod memo;
mod mentions;
mod notes;
pub mod registry;
mod translated;

use std::collections::HashMap;
use std::sync::OnceLock;

pub use self::contents::Contents;
use self::memo::Memo;
pub use self::mentions::{Mentions, Named};
pub use self::notes::literal;
pub use self::translated::{Examples, Tally, Untranslated};
use crate::model::{Engine, ResourceKind, SchemaKind};
use crate::plan::{Direction, Field, Function, Module, Object, Path, Placement, Plan, Resource, Ty};
use crate::program::Example;
use crate::prose::{self, Mention, Style, Target};

/// A place where text is shown.
pub trait Medium {
    /// The level of a description's outermost headings.
    const HEADING_LEVEL: usize;

    /// The module that the text is about.
    fn placement(&self) -> Option<&Placement>;

    /// The link to a resource, function or type, if it can be reached from here.
    fn item(&self, item: Item<'_>) -> Option<String>;

    /// The link to a property, if there is to be one.
    fn field(&self, object: &Object<'_>, field: &Field<'_>) -> Option<String>;

    /// The block for an example's statements, which may be the first on its page.
    fn example(&self, example: &Example, _is_first: bool) -> String {
        prose::fenced("rust", &example.snippet)
    }

    /// The block for an example as a whole program.
    fn program(&self, example: &Example) -> String {
        prose::fenced("rust", &example.code)
    }

    /// The link to the crate's first program, if there is to be one.
    fn first_program(&self) -> Option<String> {
        None
    }
}

/// A page of its own that links to nothing, such as a README.
pub struct Unlinked;

impl Medium for Unlinked {
    const HEADING_LEVEL: usize = 2;

    fn placement(&self) -> Option<&Placement> {
        None
    }

    fn item(&self, _: Item<'_>) -> Option<String> {
        None
    }

    fn field(&self, _: &Object<'_>, _: &Field<'_>) -> Option<String> {
        None
    }
}

/// Something with a name in a module.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Item<'p> {
    Resource(&'p Path),
    Function(&'p Path),
    Type(&'p Path),
}

impl<'p> Item<'p> {
    pub fn path(self) -> &'p Path {
        let (Self::Resource(path) | Self::Function(path) | Self::Type(path)) = self;
        path
    }
}

/// The text about one crate's items.
pub struct Text<'p, 'a> {
    pub plan: &'p Plan<'a>,
    examples: &'p Examples<'p>,
    mentions: Mentions<'p, 'a>,
    memo: Memo,
    contents: HashMap<&'p str, Contents<'p, 'a>>,
    /// For each resource's token, how many descriptions have an example that declares it.
    popularity: OnceLock<HashMap<String, usize>>,
}

impl<'p, 'a> Text<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>, examples: &'p Examples<'p>) -> Self {
        Self {
            plan,
            examples,
            mentions: Mentions::new(plan),
            memo: Memo::new(),
            contents: Contents::of_modules(plan),
            popularity: OnceLock::new(),
        }
    }

    pub fn contents(&self, module: &Module) -> &Contents<'p, 'a> {
        &self.contents[module.path.as_str()]
    }

    /// The provider's name for people.
    pub fn provider(&self) -> String {
        prose::escape(self.plan.package.display_name.as_ref().unwrap_or(&self.plan.package.name))
    }

    /// The package's own description.
    pub fn package(&self, medium: &impl Medium) -> String {
        let (package, name) = (self.plan.package, self.provider());
        let summary = match package.kind {
            SchemaKind::Provider => format!("A typed SDK for the {:?} provider {name}.", package.engine),
            SchemaKind::Module => format!("A typed binding of the Terraform module {name}."),
            SchemaKind::CustomResources => format!("A typed Pulumi SDK for the Kubernetes custom resources of {name}."),
        };
        let version = package.version.as_ref().map_or("latest".to_owned(), ToString::to_string);
        let docs = registry::docs(package, &version).map(|url| format!("The registry has [its own docs]({url})."));
        paragraphs([summary, self.description(&package.description, &[], medium), docs.unwrap_or_default()])
    }

    /// Each overlay that the crate lacks, with the resource that supersedes it.
    pub fn left_out(&self, medium: &impl Medium) -> Vec<String> {
        let line = |token: &String| {
            let Some(successor) = self.plan.package.replacements.get(token) else { return prose::code(token) };
            let path = self.plan.resource(successor).map(|resource| &resource.path);
            let link = path.map(|path| linked(&path.to_string(), medium.item(Item::Resource(path))));
            format!("{}: use {}", prose::code(token), link.unwrap_or_else(|| prose::code(successor)))
        };
        self.plan.package.overlays.iter().map(line).collect()
    }

    /// A first program, with the dependency that it needs. Of `resources`, it declares the one most likely wanted.
    pub fn first_steps(&self, resources: impl IntoIterator<Item = &'p Resource<'a>>, medium: &impl Medium) -> String {
        let mut resources: Vec<_> = resources.into_iter().collect();
        self.rank(&mut resources);
        let Some(example) = resources.first().and_then(|resource| self.first_program(resource)) else {
            return String::new();
        };
        let features =
            if example.features.is_empty() { String::new() } else { format!(", features = {:?}", example.features) };
        let dependency = format!("[dependencies]\n{0} = {{ path = \"../{0}\"{features} }}", self.plan.crate_name);
        paragraphs([prose::fenced("toml", &dependency), medium.program(&example)])
    }

    /// A resource's description. `guide` follows its introduction.
    pub fn resource(&self, resource: &Resource<'_>, guide: &str, medium: &impl Medium) -> String {
        let scope = [&self.plan[resource.inputs], &self.plan[resource.outputs]];
        let summary = || format!("The {} {}.", noun(resource.model.kind), prose::code(resource.token));
        self.page((resource.token, &resource.path), &resource.model.docs.description, summary, guide, &scope, medium)
    }

    /// A function's description. `guide` follows its introduction.
    pub fn function(&self, function: &Function<'_>, guide: &str, medium: &impl Medium) -> String {
        let result = if let Some(Ty::Object(id)) = function.returns { Some(id) } else { None };
        let scope: Vec<_> = [function.inputs].into_iter().chain(result).map(|id| &self.plan[id]).collect();
        let summary = || format!("Calls {}.", prose::code(function.token));
        self.page((function.token, &function.path), &function.model.docs.description, summary, guide, &scope, medium)
    }

    fn page<M: Medium>(
        &self,
        (token, path): (&str, &Path),
        text: &str,
        summary: impl FnOnce() -> String,
        guide: &str,
        scope: &[&Object<'_>],
        medium: &M,
    ) -> String {
        let translated = self.examples.of(text);
        let description = &translated.description;
        let resolve =
            |mention: Mention<'_>| Some(target(self.mentions.on_page(mention, scope, medium.placement())?, medium));
        let shown = self.shown(token, path, translated, medium);
        let is_terraform = self.plan.package.engine == Engine::Terraform;
        let import = is_terraform.then(|| prose::import_id(text, token)).flatten().map(|id| {
            let call = prose::code(&format!("stack.import(&resource, {id:?})"));
            format!("In a program, declare the resource and call {call}.")
        });
        let page = registry::page(self.plan.package, token).map(|url| format!("See also [the registry]({url})."));
        let guide = paragraphs(page.into_iter().chain([guide.to_owned()]));
        let style = Style {
            resolve: &resolve,
            examples: &shown.translated,
            extra_example: shown.minimal.as_deref(),
            subject: &[path.name.to_lowercase(), format!("{}{}", path.placement.module, path.name).to_lowercase()],
            after_introduction: Some(guide.as_str()).filter(|guide| !guide.is_empty()),
            import: import.as_deref(),
            heading_level: M::HEADING_LEVEL,
        };
        let summary = if description.has_summary() { String::new() } else { summary() };
        paragraphs([summary, description.markdown(&style)])
    }

    /// A property's description, and what the schema says of it in other ways.
    pub fn field(&self, object: &Object<'_>, field: &Field<'_>, direction: Direction, medium: &impl Medium) -> String {
        let text = self.written(&field.property.docs.description, &[object], Some(field), medium);
        notes::append(text, &notes::of(self.plan, object, field, direction))
    }

    /// Any other description, which may mention the properties of `scope`.
    pub fn description(&self, description: &str, scope: &[&Object<'_>], medium: &impl Medium) -> String {
        self.written(description, scope, None, medium)
    }

    fn written<M: Medium>(&self, text: &str, scope: &[&Object<'_>], subject: Option<&Field<'_>>, medium: &M) -> String {
        if text.is_empty() {
            return String::new();
        }
        let resolve = |mention: Mention<'_>| match self.mentions.find(mention, scope)? {
            Named::Field(_, field) if subject.is_some_and(|subject| subject.wire() == field.wire()) => {
                Some(Target { name: bare(&field.name).to_owned(), link: None })
            }
            named => Some(target(named, medium)),
        };
        self.memo.markdown(text, M::HEADING_LEVEL, &resolve)
    }
}

fn target(named: Named<'_, '_>, medium: &impl Medium) -> Target {
    match named {
        Named::Field(object, field) => Target { name: bare(&field.name).to_owned(), link: medium.field(object, field) },
        Named::Item(item) => {
            let path = item.path();
            let name = if medium.placement() == Some(&path.placement) { path.name.clone() } else { path.to_string() };
            Target { name, link: medium.item(item) }
        }
    }
}

/// What a resource of that kind is called.
pub fn noun(kind: ResourceKind) -> &'static str {
    match kind {
        ResourceKind::Custom => "resource",
        ResourceKind::Component => "component",
        ResourceKind::Provider => "provider",
        ResourceKind::DataSource => "data source",
        ResourceKind::Ephemeral => "ephemeral resource",
        ResourceKind::Module => "module",
    }
}

/// `count` and the noun for that many.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An identifier without `r#`, as rustdoc shows and resolves it.
pub fn bare(name: &str) -> &str {
    name.trim_start_matches("r#")
}

/// A name set as code, and linked if there is a link.
pub fn linked(name: &str, link: Option<String>) -> String {
    link.map_or_else(|| format!("`{name}`"), |link| format!("[`{name}`]({link})"))
}

/// `a`, `a and b`, or `a, b and c`.
pub fn enumerate(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Joins the parts that are not empty.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).reduce(|text, part| text + "\n\n" + &part).unwrap_or_default()
}
