//! The `use` lines of one file.

use std::collections::BTreeMap;

use syn::{Item, Path, UseTree};

use super::code::{ident, member, path};

/// Names that the prelude or the translation's own code gives a meaning.
const TAKEN: &[&str] = &[
    "Box",
    "Clone",
    "Default",
    "Err",
    "ExitCode",
    "None",
    "Ok",
    "Option",
    "Some",
    "String",
    "Vec",
    "main",
    "new",
    "pulumi",
    "std",
    "terraform",
];

#[derive(Default)]
pub struct Imports {
    /// The module that each name comes from. That is empty for what the file itself defines.
    modules: BTreeMap<String, String>,
}

impl Imports {
    /// How to name `module::name`: by itself if that is free, and else in full.
    pub fn name(&mut self, module: &str, name: &str) -> Path {
        let is_ours = !TAKEN.contains(&name)
            && self.modules.entry(name.to_owned()).or_insert_with(|| module.to_owned()).as_str() == module;
        if is_ours { ident(name).into() } else { member(path(module), name) }
    }

    /// Keeps `name` for something that the file defines.
    pub fn reserve(&mut self, name: &str) {
        self.modules.insert(name.to_owned(), String::new());
    }

    /// Whether the file could define something under `name`.
    pub fn is_free(&self, name: &str) -> bool {
        !TAKEN.contains(&name) && !self.contains(name)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.modules.contains_key(name)
    }

    /// The `use` items. If the program does not depend on the crate `runtime` directly, `through` is the one that
    /// re-exports it, and `names_runtime` says whether the program needs the name of the runtime itself.
    pub fn items(&self, runtime: &str, through: Option<&str>, names_runtime: bool) -> Vec<Item> {
        let mut by_module: BTreeMap<Vec<&str>, Vec<&str>> = BTreeMap::new();
        for (name, module) in self.modules.iter().filter(|(_, module)| !module.is_empty()) {
            let library = through.filter(|_| module.split("::").next() == Some(runtime));
            by_module.entry(library.into_iter().chain(module.split("::")).collect()).or_default().push(name);
        }
        if let Some(library) = through.filter(|_| names_runtime) {
            match by_module.get_mut(&vec![library, runtime]) {
                Some(names) => names.insert(0, "self"),
                None => by_module.entry(vec![library]).or_default().push(runtime),
            }
        }
        // This is rustfmt's order, in which a lone name is part of its path, and braces come after any name.
        let mut modules: Vec<_> = by_module.into_iter().collect();
        modules.sort_by_cached_key(|(module, names)| {
            [module, &[if let [name] = names[..] { name } else { "{" }][..]].concat()
        });
        modules.iter().map(|(module, names)| item(module, names)).collect()
    }
}

/// `use module::{names};`
fn item(module: &[&str], names: &[&str]) -> Item {
    let name = |name: &&str| UseTree::Name(syn::UseName { ident: ident(name) });
    let last = match names {
        [only] => name(only),
        _ => UseTree::Group(syn::UseGroup { brace_token: Default::default(), items: names.iter().map(name).collect() }),
    };
    let tree = module.iter().rfold(last, |tree, parent| {
        UseTree::Path(syn::UsePath { ident: ident(parent), colon2_token: Default::default(), tree: Box::new(tree) })
    });
    let (attrs, use_token, leading_colon, semi_token) = Default::default();
    Item::Use(syn::ItemUse { attrs, vis: syn::Visibility::Inherited, use_token, leading_colon, tree, semi_token })
}
