//! What a whole project has that an example has not: settings, a second file, and the configuration of its stacks.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::node::{self, Document};
use super::{SECTIONS, items, object};
use crate::program::syntax::package_of;
use crate::program::syntax::tree::{
    Comments, Config, Expr, ExprKind, Fault, Item, ItemKind, PackageBlock, Place, Program,
};

/// Whether a top-level key belongs to the program, and not to the project's settings.
pub fn is_section(key: &str) -> bool {
    SECTIONS.iter().chain(&["pulumi"]).any(|section| section.eq_ignore_ascii_case(key))
}

/// The program of the project `name`. It is in the last of `texts`, and sees the `config` of the first. `stacks` has each
/// key that a stack sets, and whether that is a secret.
pub fn project(texts: &[&str], name: &str, stacks: &BTreeMap<String, bool>) -> Result<Program, Fault> {
    let mut all: Vec<Item> = Vec::new();
    for (file, text) in texts.iter().enumerate().rev() {
        let mut document = object(node::parse(text, Document::File(file))?)?;
        document.0.retain(|section| file == texts.len() - 1 || section.name() == Some("config"));
        if let Some(components) = document.get("components") {
            return Err(components.at.fault("a plugin's `components` cannot be converted, only a program"));
        }
        let engine = document.get("pulumi").and_then(|it| it.literal_fields().ok()?.get("requiredVersion")).cloned();
        let mut found = items(document)?;
        found.retain(|item| !all.iter().any(|own| own.name == item.name && !matches!(own.kind, ItemKind::Output(_))));
        found.extend(
            engine.map(|range| Item::new("", ItemKind::RequiredVersion(range.clone()), Comments::default(), range.at)),
        );
        all.splice(..0, found);
    }

    let prefix = format!("{name}:");
    let bare = |key: &str| key.strip_prefix(&prefix).unwrap_or(key).to_owned();
    // A program may use a stack's configuration without declaring it, and the project's own with or without its name.
    let mut keys: HashMap<_, _> = all
        .iter()
        .filter(|it| matches!(it.kind, ItemKind::Config(_)))
        .map(|it| (bare(&it.name), it.name.clone()))
        .collect();
    let (mut implied, mut spellings) = (Vec::new(), HashMap::new());
    for (name, at) in undeclared(&all) {
        if let Some(declared) = keys.get(&bare(name)) {
            spellings.insert(name.to_owned(), declared.clone());
        } else if name.contains(':') || stacks.keys().any(|key| bare(key) == name) {
            keys.insert(bare(name), name.to_owned());
            implied.push(Item::new(name, ItemKind::Config(Config::default()), Comments::default(), at));
        }
    }
    all.splice(..0, implied);
    for item in &mut all {
        item.values_mut().into_iter().for_each(|value| respell(value, &spellings));
        if let ItemKind::Config(config) = &mut item.kind {
            config.secret |= stacks.iter().any(|(key, is_secret)| *is_secret && bare(key) == bare(&item.logical_name));
        }
    }
    Ok(Program { packages: packages(&all).collect(), items: all.into_iter().collect(), ..Program::default() })
}

/// The names that `items` use and do not declare, each with an item's place.
fn undeclared(items: &[Item]) -> BTreeMap<&str, Place> {
    let declared: HashSet<_> =
        items.iter().filter(|it| !matches!(it.kind, ItemKind::Output(_))).map(|it| &*it.name).collect();
    let mut names = BTreeMap::new();
    for item in items {
        item.references(&mut |_, name| names.extend((!declared.contains(name)).then_some((name, item.at))));
    }
    names
}

/// Replaces each name that has an entry in `spellings`. YAML has no way to bind a name within an expression.
fn respell(expr: &mut Expr, spellings: &HashMap<String, String>) {
    if let ExprKind::Variable(name) = &mut expr.kind
        && let Some(other) = spellings.get(name)
    {
        name.clone_from(other);
    }
    expr.parts_mut().into_iter().for_each(|part| respell(part, spellings));
}

/// The plugins that resources pin, the latest first. That is the one whose schema is loaded.
fn packages(items: &[Item]) -> impl Iterator<Item = PackageBlock> + use<> {
    let pinned = items.iter().filter_map(|item| {
        let ItemKind::Resource(resource) = &item.kind else { return None };
        let option = |name| resource.options.get(name).and_then(Expr::as_text).map(str::to_owned);
        let (name, version, download_url) =
            (package_of(&resource.token).to_owned(), option("version"), option("pluginDownloadURL"));
        (version.is_some() || download_url.is_some()).then_some(PackageBlock {
            name,
            version,
            download_url,
            parameterization: None,
        })
    });
    let mut pinned: Vec<_> = pinned.collect();
    pinned.sort_by_key(|package| crate::read::version(package.version.as_deref()?).ok());
    pinned.into_iter().rev()
}

/// Each top-level key, and its lines with the comments above them. A document in braces has no such lines.
pub fn top_level(text: &str) -> Vec<(String, Option<String>)> {
    let keys = node::parse(text, Document::File(0)).and_then(object).unwrap_or_default();
    let lines: Vec<_> = text.lines().collect();
    let start = |line: usize| line - 1 - lines[..line - 1].iter().rev().take_while(|it| it.starts_with('#')).count();
    let starts: Vec<_> = keys.iter().map(|field| start(field.key.at.line)).chain([lines.len()]).collect();
    let is_block = keys.iter().all(|field| field.key.at.column == 1) && !text.trim_start().starts_with('{');
    let written = |span: &[usize]| is_block.then(|| lines[span[0]..span[1]].join("\n") + "\n");
    let names = keys.iter().map(|field| field.name().unwrap_or_default().to_owned());
    names.zip(starts.windows(2).map(written)).collect()
}
