//! The `use` lines of one file.

use std::collections::{BTreeMap, HashMap};

use crate::program::emit::{Code, Statement};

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
    /// The module that each name comes from.
    modules: HashMap<String, String>,
}

impl Imports {
    /// How to name `module::name`: by itself if that is free, and else in full.
    pub fn name(&mut self, module: &str, name: &str) -> String {
        let is_ours = !TAKEN.contains(&name)
            && self.modules.entry(name.to_owned()).or_insert_with(|| module.to_owned()).as_str() == module;
        if is_ours { name.to_owned() } else { format!("{module}::{name}") }
    }

    /// Keeps `name` for something that the file defines.
    pub fn reserve(&mut self, name: &str) {
        self.modules.insert(name.to_owned(), String::new());
    }

    pub fn contains(&self, name: &str) -> bool {
        self.modules.contains_key(name)
    }

    /// `runtime` is the crate that re-exports the runtime and its name, if the program does not depend on it directly.
    pub fn statements(&self, runtime: Option<(&str, &str)>, with_runtime: bool) -> Vec<Statement> {
        let mut by_module: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (name, module) in self.modules.iter().filter(|(_, module)| !module.is_empty()) {
            let through = runtime.filter(|(_, runtime)| module.split("::").next() == Some(runtime));
            let module = through.map_or_else(|| module.clone(), |(library, _)| format!("{library}::{module}"));
            by_module.entry(module).or_default().push(name);
        }
        if let Some((library, runtime)) = runtime.filter(|_| with_runtime) {
            match by_module.get_mut(&format!("{library}::{runtime}")) {
                Some(names) => names.push("self"),
                None => by_module.entry(library.to_owned()).or_default().push(runtime),
            }
        }
        let line = |(module, mut names): (String, Vec<&str>)| {
            names.sort_by_key(|name| (*name != "self", *name));
            Statement::Do(match names[..] {
                [name] => Code::atom(format!("use {module}::{name}")),
                _ => Code::Group(format!("use {module}::{{"), names.into_iter().map(Code::atom).collect()),
            })
        };
        let mut modules: Vec<_> = by_module.into_iter().collect();
        // A lone name sorts as part of its path.
        modules.sort_by_cached_key(|(module, names)| {
            format!("{module}::{}", if let [name] = names[..] { name } else { "{" })
        });
        modules.into_iter().map(line).collect()
    }
}
