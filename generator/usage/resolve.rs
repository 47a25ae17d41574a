//! Which of a crate's items the source names.
//!
//! Without the compiler, it cannot be known which module a file is or what it sees. So a name that any file gives to a
//! module of the crate is taken to hold in every file, and at any place in a path. That follows re-exports through the
//! user's own modules and libraries, and at worst keeps an item that was not meant.

use std::collections::{BTreeMap, BTreeSet};

use super::paths::{Purpose, Written};
use super::{Style, Usage};
use crate::{Error, Result, read};

/// What the source names, by path below the crate.
#[derive(Debug, Default)]
pub(crate) struct Named {
    pub items: BTreeSet<String>,
    /// The modules that a path ends at. They have to exist, even if nothing in them is named.
    pub modules: BTreeSet<String>,
}

struct Resolver<'r, T> {
    usage: &'r Usage,
    /// Every item of the whole crate, by its path.
    items: &'r BTreeMap<String, T>,
    /// The modules that each name may stand for. The root's path is empty.
    aliases: BTreeMap<String, BTreeSet<String>>,
    /// The modules whose contents can be named with no prefix.
    opened: BTreeSet<String>,
    /// Those of them that a macro may lead any way down from.
    in_macros: BTreeSet<String>,
    named: Named,
}

impl Usage {
    /// What the source names of the crate `krate`, which has `items`.
    pub(crate) fn named<T>(&self, krate: &str, items: &BTreeMap<String, T>) -> Named {
        Resolver::new(self, krate, items).run()
    }

    /// Refuses a path that surely leads into the crate, and to nothing there. A forgiving usage gives them as warnings.
    pub(crate) fn check<T>(&self, krate: &str, items: &BTreeMap<String, T>) -> Result<BTreeSet<Error>> {
        let resolver = Resolver::new(self, krate, items);
        let is_another = |name: &str| self.renames.iter().any(|(other, package)| other == name && package != krate);
        let mut warnings = BTreeSet::new();
        for (file, path) in self.paths() {
            if let Some([(first, _), rest @ ..]) = path.expanded.as_deref()
                && resolver.aliases.contains_key(first)
                && !is_another(first)
                && ![first, &path.segments[0].0].into_iter().any(|name| self.modules.contains(name))
                && let Err(error) = resolver.check(first, rest).map_err(|error| error.in_file(file))
            {
                if !self.is_forgiving {
                    return Err(error);
                }
                warnings.insert(error);
            }
        }
        Ok(warnings)
    }
}

impl<'r, T> Resolver<'r, T> {
    /// At first it knows only the names of the crate itself.
    fn new(usage: &'r Usage, krate: &str, items: &'r BTreeMap<String, T>) -> Self {
        let renames = usage.renames.iter().filter(|(_, package)| package == krate).map(|(name, _)| name.clone());
        let aliases = renames.chain([krate.replace('-', "_")]).map(|name| (name, BTreeSet::from([String::new()])));
        let (opened, in_macros, named) = Default::default();
        Self { usage, items, aliases: aliases.collect(), opened, in_macros, named }
    }

    fn run(mut self) -> Named {
        // An import may use a name that a later one gives.
        loop {
            let known = self.knowledge();
            self.usage.paths().for_each(|(_, path)| self.follow(path));
            if self.knowledge() == known {
                break;
            }
        }
        for module in &self.opened {
            let named: Vec<_> = self.below(module).filter(|(_, name)| self.is_mentioned(name)).collect();
            self.named.items.extend(named.into_iter().map(|(path, _)| path.clone()));
        }
        self.named
    }

    /// A measure that grows whenever something is learnt about names.
    fn knowledge(&self) -> usize {
        self.opened.len() + self.in_macros.len() + self.aliases.values().map(BTreeSet::len).sum::<usize>()
    }

    fn follow(&mut self, path: &Written) {
        // The modules that the segments so far may lead to.
        let mut modules = BTreeSet::new();
        for (name, _) in &path.segments {
            let members: Vec<_> =
                modules.iter().chain(&self.opened).map(|module: &String| join(module, name)).collect();
            modules = self.aliases.get(name.as_str()).cloned().unwrap_or_default();
            for member in members {
                if self.is_module(&member) {
                    modules.insert(member.clone());
                }
                if self.items.contains_key(&member) && path.segments.len() > 1 {
                    self.named.items.insert(member);
                }
            }
        }
        for module in modules {
            match &path.purpose {
                Purpose::Plain => continue,
                Purpose::Import(name) => drop(self.aliases.entry(name.clone()).or_default().insert(module.clone())),
                Purpose::Glob => drop(self.opened.insert(module.clone())),
                Purpose::InMacro => self.open_to_macro(&module),
            }
            if path.purpose != Purpose::InMacro || path.segments.len() > 1 {
                self.named.modules.insert(module);
            }
        }
    }

    /// Opens a module, and those within it whose names the source has anywhere.
    fn open_to_macro(&mut self, module: &str) {
        if self.in_macros.insert(module.to_owned()) {
            self.opened.insert(module.to_owned());
            let children: BTreeSet<_> = self.below(module).filter_map(|(_, rest)| rest.split_once("::")).collect();
            let children: BTreeSet<_> = children.into_iter().map(|(child, _)| child).collect();
            for child in children {
                if self.is_mentioned(child) {
                    self.open_to_macro(&join(module, child));
                }
            }
        }
    }

    /// Refuses a path below the crate that leads to nothing. What follows an item is the compiler's to check.
    fn check(&self, krate: &str, segments: &[(String, usize)]) -> Result<()> {
        let mut module = String::new();
        for (name, line) in segments {
            let path = join(&module, name);
            if self.is_module(&path) {
                module = path;
            } else if self.items.contains_key(&path) || name == "missing" {
                break;
            } else {
                let hint = self.nearest(&module, name).map(|path| format!("; the nearest is `{krate}::{path}`"));
                let message = format!("the schema has no `{krate}::{path}`{}", hint.unwrap_or_default());
                return Err(Error::new(message).at(format!("line {line}")));
            }
        }
        Ok(())
    }

    /// An item of that very name in another module, or else what is most like it in this one.
    fn nearest(&self, module: &str, name: &str) -> Option<String> {
        let elsewhere = self.items.keys().filter(|path| path.rsplit("::").next() == Some(name));
        let elsewhere = elsewhere.min_by_key(|path| (!path.starts_with(module), path.len()));
        let members: BTreeSet<_> = self.below(module).filter_map(|(_, rest)| rest.split("::").next()).collect();
        elsewhere.cloned().or_else(|| Some(join(module, read::nearest(name, members)?)))
    }

    fn is_mentioned(&self, name: &str) -> bool {
        self.usage.identifiers.get(name).into_iter().flatten().any(|mention| mention.style == Style::Unknown)
    }

    fn is_module(&self, path: &str) -> bool {
        self.below(path).next().is_some()
    }

    /// The items within a module at any depth: each one's path, and the part of it after the module's.
    fn below(&self, module: &str) -> impl Iterator<Item = (&'r String, &'r str)> + use<'r, T> {
        let prefix = join(module, "");
        let later = self.items.range(prefix.clone()..);
        later.map_while(move |(path, _)| Some((path, path.strip_prefix(&prefix)?)))
    }
}

fn join(module: &str, name: &str) -> String {
    if module.is_empty() { name.to_owned() } else { format!("{module}::{name}") }
}
