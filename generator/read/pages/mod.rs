//! The Markdown pages of a Terraform provider, merged into its package. They add descriptions, and nothing else.
//!
//! ```text
//! text -> page (prose, and reference sections) -> lists (of entries) -> attribution (an entry for each property)
//! ```
//!
//! The registry shows whatever it is given, so pages are laid out by eye: what follows a list item without a blank line
//! may begin the next block's list, and a Markdown parser would join the two. They are therefore cut up by lines here,
//! and the pieces are parsed as Markdown later, like any other description.

mod attribution;
mod entry;
mod lists;
mod page;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::attribution::Sentence;
use self::page::Page;
use super::Texts;
use crate::model::{Engine, Package, Property, ResourceKind, SchemaKind, Shape};
use crate::{Error, Result};

/// Each folder of pages: its name in a repository, its name in the registry, and how its items' tokens begin.
const FOLDERS: &[(&str, &str, &str)] = &[
    ("r", "resources", ""),
    ("resources", "resources", ""),
    ("d", "data-sources", "data."),
    ("data-sources", "data-sources", "data."),
    ("ephemeral-resources", "ephemeral-resources", "ephemeral."),
    ("functions", "functions", "provider::"),
];

const EXTENSIONS: &[&str] = &[".html.markdown", ".html.md", ".markdown", ".md", ".mdx"];

/// Adds what the pages say to the package's descriptions. A property that the schema describes keeps that description.
/// Gives a warning for each damaged place.
pub fn merge(package: &mut Package, pages: &Texts) -> Result<Vec<Error>> {
    if (package.engine, package.kind) != (Engine::Terraform, SchemaKind::Provider) {
        let message = format!("pages are for a Terraform provider, and {} is none", package.origin);
        return Err(Error::new(message).in_file(&pages.origin));
    }
    let files: Vec<_> = pages.files.iter().filter_map(|(path, text)| Some((path, Address::of(path)?, text))).collect();
    // In Markdown, a carriage return on its own ends a line too.
    let read = files.par_iter().map(|(_, address, text)| match text.contains('\r') {
        true => Reading::new(package, address, &text.replace('\r', "\n")),
        false => Reading::new(package, address, text),
    });
    let read: Vec<_> = read.collect();
    let mut warnings = Vec::new();
    let mut described = BTreeMap::new();
    for ((path, address, _), Reading { damage, items }) in files.iter().zip(read) {
        warnings.extend(damage.into_iter().map(|warning| warning.in_file(pages.origin_of(path))));
        for item in items {
            // An item's own page goes before one that it shares.
            if described.get(&item.token).is_none_or(|(_, other): &(_, Item)| other.is_shared && !item.is_shared) {
                described.insert(item.token.clone(), (address.in_registry(), item));
            }
        }
    }
    if warnings.is_empty() && described.values().all(|(page, _)| page.is_empty()) && package.resources.len() > 1 {
        let message = format!(
            "no page here is about an item of the provider {}; give the folder that holds `r` or `resources`",
            package.name
        );
        return Err(Error::new(message).in_file(&pages.origin));
    }
    for (token, (page, item)) in described {
        item.add_to(package);
        package.pages.insert(token, page);
    }
    Ok(warnings)
}

/// Where a page is filed.
struct Address<'a> {
    /// As the registry calls it. The provider's own page has none.
    folder: &'static str,
    /// How the tokens of that folder's items begin.
    section: &'static str,
    /// The file's name without its extensions.
    stem: &'a str,
}

impl<'a> Address<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let path = EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension))?;
        let Some((folder, stem)) = path.split_once('/') else {
            return (path == "index").then_some(Self { folder: "", section: "provider.", stem: "" });
        };
        let &(_, folder, section) = FOLDERS.iter().find(|(name, ..)| *name == folder)?;
        let is_name = stem.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
        (is_name && !stem.is_empty()).then_some(Self { folder, section, stem })
    }

    fn in_registry(&self) -> String {
        if self.folder.is_empty() { String::new() } else { format!("{}/{}", self.folder, self.stem) }
    }

    /// The tokens that a page of this folder could mean by `name`, which may lack the provider's prefix.
    fn tokens(&self, package: &Package, name: &str) -> Vec<String> {
        match self.section {
            "provider." => vec![format!("provider.{}", package.name)],
            "provider::" => vec![format!("provider::{}::{name}", package.name)],
            // The types of `google-beta` begin with `google_`.
            section => [&*package.name.replace('-', "_"), package.name.split('-').next().unwrap_or_default()]
                .map(|prefix| format!("{section}{prefix}_{name}"))
                .into_iter()
                .chain([format!("{section}{name}")])
                .collect(),
        }
    }
}

/// What one page gives.
struct Reading {
    damage: Vec<Error>,
    items: Vec<Item>,
}

/// What a page says of one resource or function.
struct Item {
    token: String,
    /// The page is about a family, as `topic_iam` is about `topic_iam_member` and `topic_iam_policy`.
    is_shared: bool,
    description: String,
    sentences: Vec<Sentence>,
}

impl Reading {
    fn new(package: &Package, address: &Address<'_>, text: &str) -> Self {
        let page = match Page::read(text) {
            Ok(page) => page,
            Err(damage) => return Self { damage: vec![damage], items: Vec::new() },
        };
        let exists = |token: &String| package.resources.contains_key(token) || package.functions.contains_key(token);
        let own = |name: &str| address.tokens(package, name).into_iter().find(exists);
        let own = own(address.stem).or_else(|| own(&page.subject()?));
        let is_shared = own.is_none();
        let tokens = own.map_or_else(|| family(package, address, text), |token| vec![token]);
        let items = if tokens.is_empty() {
            Vec::new()
        } else {
            let links = page::Links::new(package, address.folder);
            let (lists, prose) = (lists::read(&page.reference), page.prose(&links));
            let item = |token: String| {
                let sentences = attribution::sentences(package, &token, &lists, &links);
                Item { token, is_shared, description: prose.clone(), sentences }
            };
            tokens.into_iter().map(item).collect()
        };
        Self { damage: page.damage, items }
    }
}

/// The items whose names go on from the page's name, and which it mentions.
fn family(package: &Package, address: &Address<'_>, text: &str) -> Vec<String> {
    let mut prefixes = address.tokens(package, &format!("{}_", address.stem));
    prefixes.dedup();
    let named = prefixes.iter().flat_map(|prefix| {
        let tokens = package.resources.range(prefix.clone()..).map(|(token, _)| token);
        tokens.take_while(move |token| token.starts_with(prefix))
    });
    let is_declared = |token: &&String| text.contains(&format!("\"{}\" ", &token[address.section.len()..]));
    let is_listed = |token: &&String| text.contains(&format!("* `{}`:", &token[address.section.len()..]));
    named.filter(|token| is_declared(token) || is_listed(token)).cloned().collect()
}

impl Item {
    fn add_to(self, package: &mut Package) {
        for Sentence { object, property, text } in self.sentences {
            let lists: [&mut [Property]; 2] = match &object {
                Some(token) => match package.types.get_mut(token).map(|ty| &mut ty.shape) {
                    Some(Shape::Object(properties)) => [properties, &mut []],
                    _ => continue,
                },
                None => match (package.resources.get_mut(&self.token), package.functions.get_mut(&self.token)) {
                    (Some(resource), _) => [&mut resource.inputs, &mut resource.outputs],
                    (_, Some(function)) => [&mut function.inputs, &mut []],
                    _ => continue,
                },
            };
            let mut nested = None;
            for list in lists {
                if let Ok(index) = list.binary_search_by(|other| other.name.cmp(&property)) {
                    list[index].docs.description.clone_from(&text);
                    nested = attribution::object_in(&list[index].ty).map(str::to_owned);
                }
            }
            // As in a schema, a block's type has the description of its property.
            let nested = nested.and_then(|token| package.types.get_mut(&token));
            if let Some(nested) = nested.filter(|nested| nested.docs.description.is_empty()) {
                nested.docs.description = text;
            }
        }
        let docs = match (package.resources.get_mut(&self.token), package.functions.get_mut(&self.token)) {
            // The provider's description in the schema is the package's, and is shown on the front page.
            (Some(resource), _) if resource.kind == ResourceKind::Provider => {
                return resource.docs.description = self.description;
            }
            (Some(resource), _) => &mut resource.docs,
            (_, Some(function)) => &mut function.docs,
            _ => return,
        };
        docs.description = joined(&docs.description, self.description);
    }
}

/// The page's prose, after those paragraphs of the schema's description that it does not repeat.
fn joined(schema: &str, page: String) -> String {
    if schema.is_empty() {
        return page;
    }
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let said = letters(&page);
    let new = schema.split("\n\n").filter(|paragraph| !said.contains(&letters(paragraph)));
    new.chain([page.as_str()]).collect::<Vec<_>>().join("\n\n")
}
