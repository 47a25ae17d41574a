//! The public items of a rendered crate, found by reading its source as the compiler would, without the plan.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use cratewright::write::Files;
use syn::{Item, UseTree, Visibility};

/// One source file.
pub struct SourceFile {
    pub items: Vec<Item>,
    /// The path below the crate of each name that the file defines and exports, or imports from the crate.
    pub paths: BTreeMap<String, String>,
}

/// Every source file, by its module's path.
pub fn sources(files: &Files) -> Result<BTreeMap<String, SourceFile>> {
    let is_terraform = files.iter().any(|(name, _)| name == "src/items/mod.rs");
    let mut sources = BTreeMap::new();
    for (name, text) in files.iter() {
        if let Some(module) = name.strip_prefix("src/").and_then(|name| name.strip_suffix(".rs")) {
            let module = if module == "lib" { "" } else { module.trim_end_matches("/mod") };
            let items = syn::parse_file(text).with_context(|| format!("{name} is not Rust"))?.items;
            let imports = items.iter().flat_map(uses).filter(|path| path[0] == "crate");
            let module = module.replace('/', "::");
            let imports = imports.map(|path| (path[path.len() - 1].clone(), path[1..].join("::")));
            let paths = imports.chain([("self".to_owned(), module.clone())]);
            let paths = paths.map(|(name, path)| (name, if is_terraform { without_types(&path) } else { path }));
            let paths = paths.collect();
            sources.insert(module, SourceFile { items, paths });
        }
    }
    let mut exports = Vec::new();
    export(&sources, "", &sources[""].items, &mut exports);
    for (file, name, path) in exports {
        sources.get_mut(&file).with_context(|| format!("{path} comes from no file"))?.paths.insert(name, path);
    }
    Ok(sources)
}

/// Adds what the public module at `path` exports, each as the file that defines it, its name and its public path.
fn export(
    sources: &BTreeMap<String, SourceFile>,
    path: &str,
    items: &[Item],
    found: &mut Vec<(String, String, String)>,
) {
    let below = |name: &str| join(path, name);
    for item in items {
        found.extend(defined(item).map(|name| (path.to_owned(), name.clone(), below(&name))));
        match item {
            // The markers of half-finished arguments are no part of the promise.
            Item::Mod(module) if is_public(&module.vis) && module.ident != "missing" => {
                let path = below(&module.ident.to_string());
                export(
                    sources,
                    &path,
                    module.content.as_ref().map_or_else(|| &sources[&path].items, |inline| &inline.1),
                    found,
                );
            }
            Item::Use(_) if twin(item).is_some() => {}
            Item::Use(reexport) if is_public(&reexport.vis) && reexport.leading_colon.is_none() => {
                for parts in uses(item) {
                    let parent = path.rsplit_once("::").map_or("", |(parent, _)| parent);
                    let [start, modules @ .., name] = &parts[..] else { continue };
                    let file = join(if start == "super" { parent } else { path }, &modules.join("::"));
                    // A module of Terraform blocks is exported whole.
                    let (file, within, name) = match sources.get(&join(&file, name)) {
                        Some(_) if modules == ["types"] => (join(&file, name), below(name), "*"),
                        _ => (file, path.to_owned(), name.as_str()),
                    };
                    let names = match name {
                        "*" => sources[&file].items.iter().filter_map(defined).collect(),
                        name => vec![name.to_owned()],
                    };
                    found.extend(names.into_iter().map(|name| (file.clone(), name.clone(), join(&within, &name))));
                }
            }
            _ => {}
        }
    }
}

/// The names in `pub use self::A as B`, by which a custom resource's type stands for an equal one.
pub fn twin(item: &Item) -> Option<[String; 2]> {
    let Item::Use(syn::ItemUse { tree: UseTree::Path(path), vis: Visibility::Public(_), .. }) = item else {
        return None;
    };
    let UseTree::Rename(names) = &*path.tree else { return None };
    Some([&names.ident, &names.rename].map(ToString::to_string))
}

/// A Terraform crate's `types` is private, and its modules are exported from the one above.
fn without_types(path: &str) -> String {
    path.split("::").filter(|segment| *segment != "types").collect::<Vec<_>>().join("::")
}

fn join(module: &str, name: &str) -> String {
    if module.is_empty() { name.to_owned() } else { format!("{module}::{name}") }
}

/// The name of a public struct, enum or function.
fn defined(item: &Item) -> Option<String> {
    let (visibility, name) = match item {
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Fn(item) => (&item.vis, &item.sig.ident),
        _ => return None,
    };
    is_public(visibility).then(|| name.to_string())
}

pub fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// Each path that a `use` names.
fn uses(item: &Item) -> Vec<Vec<String>> {
    fn paths(tree: &UseTree) -> Vec<Vec<String>> {
        match tree {
            UseTree::Path(step) => {
                paths(&step.tree).into_iter().map(|rest| [vec![step.ident.to_string()], rest].concat()).collect()
            }
            UseTree::Group(group) => group.items.iter().flat_map(paths).collect(),
            UseTree::Name(last) => vec![vec![last.ident.to_string()]],
            UseTree::Glob(_) | UseTree::Rename(_) => vec![vec!["*".to_owned()]],
        }
    }
    if let Item::Use(item) = item { paths(&item.tree) } else { Vec::new() }
}
