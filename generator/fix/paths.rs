//! Edits to the paths that name an item which is renamed or moved.
//!
//! A path keeps its style: a name that was imported still is, and one that went through an imported module goes through
//! the new module. Where that would change what another name means, the path is written out from the crate.

use std::collections::{BTreeMap, BTreeSet};

use super::Site;
use super::file::Edit;
use super::imports::{Import, Imports};
use crate::diff::Repair;
use crate::plan::Plan;
use crate::usage::File;

/// What is known of all files, for one crate.
pub struct Moves<'m> {
    /// Every module of the new crate.
    modules: BTreeSet<String>,
    /// By their old paths.
    repairs: BTreeMap<&'m str, &'m Repair>,
    /// The old paths of the items whose new name some file has for something else. They are imported `as` the old one.
    keep_names: BTreeSet<&'m str>,
}

impl<'m> Moves<'m> {
    pub fn new(plan: &Plan<'_>, sites: &[Site<'m>], files: &[Paths<'_>]) -> Self {
        let mut modules = BTreeSet::new();
        for path in plan.api().items().into_iter().map(|item| item.path.in_crate()) {
            modules.extend(path.match_indices("::").map(|(end, _)| path[..end].to_owned()));
        }
        modules.extend(plan.modules.iter().map(|module| module.path.clone()));
        let is_taken = |site: &&Site<'_>| {
            site.is_renamed() && files[site.file].is_taken(site.new_name(), &segments(&site.repair.to))
        };
        let keep_names = sites.iter().filter(is_taken).map(|site| &*site.repair.path).collect();
        Self { modules, repairs: sites.iter().map(|site| (&*site.repair.path, site.repair)).collect(), keep_names }
    }
}

/// The paths of one file.
pub struct Paths<'p> {
    file: &'p File,
    /// The crate's name here, if the file's package depends on it.
    krate: Option<&'p str>,
    imports: Imports<'p>,
    /// Those outside of `use` declarations. Edits of members go here too, since they may take out a path.
    pub edits: Vec<Edit>,
}

fn segments(path: &str) -> Vec<String> {
    path.split("::").map(str::to_owned).collect()
}

impl<'p> Paths<'p> {
    pub fn new(file: &'p File, krate: Option<&'p str>) -> Self {
        Self { file, krate, imports: Imports::new(file), edits: Vec::new() }
    }

    /// The path below the crate of what `written` names at `at`, if the file's own imports show that it leads there.
    fn resolve(&self, written: &[String], at: usize) -> Option<Vec<String>> {
        let mut path = written.to_vec();
        // No chain of imports is longer than that, unless it is a cycle.
        for _ in 0..=self.imports.leaves.len() {
            if Some(&**path.first()?) == self.krate {
                return Some(path.split_off(1));
            }
            let leaf = &self.imports.leaves[self.imports.binding(&path[0], at)?];
            path.splice(..1, leaf.import.subject().to_vec());
        }
        None
    }

    /// Whether the file has `name` for anything but the item or module at `path`.
    fn is_taken(&self, name: &str, path: &[String]) -> bool {
        let leaves = &self.imports.leaves;
        let is_other = |at: usize| match self.imports.binding(name, at) {
            Some(leaf) => self.resolve(leaves[leaf].import.subject(), at).is_none_or(|it| it != path),
            None => true,
        };
        let imported = leaves.iter().filter(|leaf| leaf.import.name() == Some(name)).map(|leaf| leaf.keyword);
        self.file.bare_mentions(name.trim_start_matches("r#")).chain(imported).any(is_other)
    }

    /// Plans the edits for one use, and says whether there are any.
    pub fn rename(&mut self, site: &Site<'_>, moves: &Moves<'_>) -> bool {
        let (file, at) = (self.file, site.at);
        let keeps_name = moves.keep_names.contains(&*site.repair.path);
        let leaves = self.imports.leaves.iter().enumerate();
        let leaves: Vec<_> =
            leaves.filter_map(|(leaf, it)| Some((leaf, it.tokens.iter().position(|&it| it == at)?))).collect();
        for &(leaf, depth) in &leaves {
            let Import { path, alias } = self.imports.leaves[leaf].import.clone();
            let Some(head) = self.new_path(&path[..=depth], site, keeps_name) else { return false };
            let is_item = self.imports.leaves[leaf].import.name() == Some(&path[depth]);
            let alias = alias.or_else(|| (keeps_name && is_item).then(|| path[depth].clone()));
            self.imports.plan(leaf)[0] = Import { path: [&head, &path[depth + 1..]].concat(), alias };
        }
        if !leaves.is_empty() {
            return true;
        }
        let start = file.path_start(at);
        let written: Vec<_> = (start..=at).step_by(2).map(|at| file.spelling(at).to_owned()).collect();
        let is_imported = start == at && self.import_beside_globs(site.repair, moves, Some(at));
        let Some(mut path) = self.new_path(&written, site, keeps_name) else { return is_imported };
        if path[0] != written[0] && start < at {
            self.through_new_module(&written[0], &mut path, at);
        }
        let same = path.iter().zip(&written[..written.len() - 1]).take_while(|(new, old)| new == old).count();
        self.edits.push(file.replace(start + 2 * same..at + 1, path[same..].join("::")));
        true
    }

    /// What takes the place of the path `written`; `None` if it is right as it is, or cannot be put right.
    fn new_path(&self, written: &[String], site: &Site<'_>, keeps_name: bool) -> Option<Vec<String>> {
        let (old, new) = (segments(&site.repair.path), segments(&site.repair.to));
        let (prefix, name) = (&written[..written.len() - 1], &new[new.len() - 1..]);
        let is_in_place = old[..old.len() - 1] == new[..new.len() - 1] && old != new;
        let from_crate = || self.krate.map(|krate| [&[krate.to_owned()], &new[..]].concat());
        // The program's own modules can only hand the item on, unless one of them hands on a whole module.
        let is_crates = prefix.last().is_some_and(|module| old[..old.len() - 1].contains(module));
        let path = match self.resolve(&prefix[..prefix.len().min(1)], site.at) {
            Some(_) if is_in_place => [prefix, name].concat(),
            Some(base) if new.starts_with(&base) => [&prefix[..1], &new[base.len()..]].concat(),
            Some(_) => from_crate()?,
            None if is_crates && !is_in_place => from_crate()?,
            None if keeps_name && !is_crates => return None,
            None => [prefix, name].concat(),
        };
        (path != written).then_some(path)
    }

    /// Shortens a path from the crate that went through the imported module `first`, by importing its counterpart.
    fn through_new_module(&mut self, first: &str, path: &mut Vec<String>, at: usize) {
        let Some(leaf) = self.imports.binding(first, at) else { return };
        let Some(base) = self.resolve(&[first.to_owned()], at) else { return };
        let depth = base.len().min(path.len() - 2);
        if depth > 0 && !self.is_taken(&path[depth], &path[1..=depth]) {
            self.imports.plan(leaf).push(Import { path: path[..=depth].to_vec(), alias: None });
            path.drain(..depth);
        }
    }

    /// Imports an item by name beside each glob that no longer brings it: those in scope `at`, or else the public ones.
    fn import_beside_globs(&mut self, repair: &Repair, moves: &Moves<'_>, at: Option<usize>) -> bool {
        let (old, new) = (segments(&repair.path), segments(&repair.to));
        let (old_name, old_module) = old.split_last().expect("a path has a name");
        let alias = moves.keep_names.contains(&*repair.path).then(|| old_name.clone());
        let is_in_place = new[..new.len() - 1] == *old_module && old != new && alias.is_none();
        let Some(krate) = self.krate.filter(|_| !is_in_place) else { return false };
        let leaves = match at {
            Some(at) if self.imports.binding(old_name, at).is_some() => return false,
            Some(at) => self.imports.visible(at),
            None => (0..self.imports.leaves.len()).filter(|&leaf| self.imports.leaves[leaf].is_public).collect(),
        };
        // A module has its `types` in it too.
        let short = old_module.strip_suffix(&["types".to_owned()]).unwrap_or(old_module);
        let brought = |&leaf: &usize| {
            let leaf = &self.imports.leaves[leaf];
            let module = self.resolve(leaf.import.subject(), leaf.keyword).filter(|_| leaf.import.is_glob());
            module.is_some_and(|module| module == short || (module == old_module && old != new))
        };
        let Some(leaf) = leaves.into_iter().find(brought) else { return false };
        self.imports.plan(leaf).push(Import { path: [&[krate.to_owned()], &new[..]].concat(), alias });
        true
    }

    /// The planned edits, with those that take out the imports of modules and macros which have served their time.
    pub fn finish(mut self, moves: &Moves<'_>) -> Vec<Edit> {
        moves.repairs.values().for_each(|repair| _ = self.import_beside_globs(repair, moves, None));
        let file = self.file;
        let has_children = file.bare_mentions("mod").any(|at| file.is(at + 2, ';'));
        for leaf in 0..self.imports.leaves.len() {
            let it = &self.imports.leaves[leaf];
            let module = self.resolve(it.import.subject(), it.keyword).map(|path| path.join("::"));
            let is_gone = module.is_some_and(|module| {
                !moves.modules.contains(&module)
                    && moves.repairs.keys().any(|path| path.starts_with(&format!("{module}::")))
            });
            // Without `::` or `!` after it, the name is a variable's.
            let is_use = |at: &usize| (file.is_separator(at + 1) || file.is(at + 1, '!')) && !it.tokens.contains(at);
            let name = it.import.name().filter(|name| !name.starts_with(char::is_uppercase));
            let uses = Vec::from_iter(name.into_iter().flat_map(|name| file.bare_mentions(name)).filter(is_use));
            let is_edited = |at: &usize| self.edits.iter().any(|edit| edit.bytes.contains(&file.bytes(*at).start));
            let is_unused = !it.is_public && !has_children && !uses.is_empty() && uses.iter().all(is_edited);
            if is_gone || is_unused {
                let import = it.import.clone();
                self.imports.plan(leaf).retain(|planned| *planned != import);
            }
        }
        self.edits.extend(self.imports.edits());
        self.edits
    }
}
