//! A file's `use` declarations, and rewriting them with as little disturbance as there can be.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::Delimiter::{Brace, Bracket};

use super::file::Edit;
use crate::usage::File;

/// One thing that a declaration imports.
#[derive(Debug, Clone, PartialEq)]
pub struct Import {
    /// From the start of the declaration. It may end in `self` or `*`.
    pub path: Vec<String>,
    pub alias: Option<String>,
}

/// An import, and where it stands.
pub struct Leaf {
    pub import: Import,
    /// The token of each segment.
    pub tokens: Vec<usize>,
    /// The `use` of its declaration.
    pub keyword: usize,
    pub is_public: bool,
}

pub struct Imports<'f> {
    file: &'f File,
    /// Each from its first attribute to its `;`, with its `use` and what follows that.
    declarations: Vec<(Range<usize>, usize, Tree)>,
    pub leaves: Vec<Leaf>,
    /// What some leaves are to become: nothing, or several imports.
    pub planned: BTreeMap<usize, Vec<Import>>,
}

/// `a::b`, `a::b as c`, `a::*` or `a::{..}`.
struct Tree {
    tokens: Range<usize>,
    /// The tokens of its own segments.
    segments: Vec<usize>,
    /// What is in its braces, if it has any.
    branches: Option<Vec<Tree>>,
    leaves: Range<usize>,
}

impl Import {
    /// The module or item, without a closing `self` or `*`.
    pub fn subject(&self) -> &[String] {
        match &self.path[..] {
            [subject @ .., last] if last == "self" || last == "*" => subject,
            path => path,
        }
    }

    pub fn is_glob(&self) -> bool {
        self.path.last().is_some_and(|last| last == "*")
    }

    /// The name that it brings into scope.
    pub fn name(&self) -> Option<&str> {
        self.alias.as_ref().or(self.subject().last()).filter(|_| !self.is_glob()).map(String::as_str)
    }

    /// As it is written within braces that follow `depth` segments.
    fn below(&self, depth: usize) -> String {
        let path = if self.is_glob() || self.subject().len() <= depth { &self.path } else { self.subject() };
        path[depth..].join("::") + &self.alias.as_ref().map(|alias| format!(" as {alias}")).unwrap_or_default()
    }
}

impl<'f> Imports<'f> {
    /// A declaration that a macro fills in is left out.
    pub fn new(file: &'f File) -> Self {
        let mut imports = Self { file, declarations: Vec::new(), leaves: Vec::new(), planned: BTreeMap::new() };
        for keyword in file.bare_mentions("use") {
            let Some(end) = file.find(keyword..file.all().end, ';').next() else { continue };
            let known = imports.leaves.len();
            match imports.tree(keyword + 1..end, &[], keyword) {
                Some(tree) => imports.declarations.push((start_of(file, keyword)..end + 1, keyword, tree)),
                None => imports.leaves.truncate(known),
            }
        }
        imports
    }

    fn tree(&mut self, tokens: Range<usize>, outer: &[usize], keyword: usize) -> Option<Tree> {
        let (file, first) = (self.file, self.leaves.len());
        let (mut segments, mut at) = (Vec::new(), tokens.start + usize::from(file.is_separator(tokens.start)));
        while at < tokens.end && (!file.word(at).is_empty() || file.is(at, '*')) {
            segments.push(at);
            at += 1;
            if !file.is_separator(at) {
                break;
            }
            at += 1;
        }
        let path = [outer, &segments].concat();
        let branches = if let Some(inner) = file.group(at, Brace) {
            let (mut branches, mut start) = (Vec::new(), inner.start);
            for end in file.find(inner.clone(), ',').chain([inner.end]) {
                if start < end {
                    branches.push(self.tree(start..end, &path, keyword)?);
                }
                start = end + 1;
            }
            Some(branches)
        } else {
            let alias = (file.word(at) == "as").then(|| file.spelling(at + 1).to_owned());
            if segments.is_empty() || at + 2 * usize::from(alias.is_some()) != tokens.end {
                return None;
            }
            let import = Import { path: path.iter().map(|&at| file.spelling(at).to_owned()).collect(), alias };
            let is_public = (start_of(file, keyword)..keyword).any(|at| file.word(at) == "pub");
            self.leaves.push(Leaf { import, tokens: path, keyword, is_public });
            None
        };
        Some(Tree { tokens, segments, branches, leaves: first..self.leaves.len() })
    }

    /// The leaves that are in scope at `at`, the innermost first.
    pub fn visible(&self, at: usize) -> Vec<usize> {
        let mut leaves = Vec::from_iter(0..self.leaves.len());
        leaves.retain(|&leaf| self.file.is_visible(self.leaves[leaf].keyword, at));
        leaves.sort_by_key(|&leaf| std::cmp::Reverse(self.file.parent(self.leaves[leaf].keyword)));
        leaves
    }

    /// The leaf that gives `name` its meaning at `at`.
    pub fn binding(&self, name: &str, at: usize) -> Option<usize> {
        self.visible(at).into_iter().find(|&leaf| self.leaves[leaf].import.name() == Some(name))
    }

    /// What a leaf is to become. At first, that is itself.
    pub fn plan(&mut self, leaf: usize) -> &mut Vec<Import> {
        self.planned.entry(leaf).or_insert_with(|| vec![self.leaves[leaf].import.clone()])
    }

    /// The edits that carry out the plan.
    pub fn edits(mut self) -> Vec<Edit> {
        self.drop_repeats();
        let (file, mut edits) = (self.file, Vec::new());
        for (tokens, keyword, tree) in &self.declarations {
            let mut homeless = Vec::new();
            let stays = self.rewrite(tree, &[], &mut edits, &mut homeless);
            let mut homeless = grouped(&homeless);
            if !stays {
                edits.push(match homeless.is_empty() {
                    true => file.remove(tokens.clone()),
                    false => file.replace(tree.tokens.clone(), homeless.remove(0)),
                });
            }
            // Further declarations take the same attributes and visibility, and go after any comment on this one.
            let (start, end) = (file.bytes(tokens.start).start, file.bytes(tokens.end - 1).end);
            let (indent, rest) = (file.line_around(start).0, file.line_around(end).1.trim_end());
            let (offset, gap) =
                match indent.trim().is_empty() && (rest.is_empty() || rest.trim_start().starts_with("//")) {
                    true => (end + rest.len(), [file.newline(), indent].concat()),
                    false => (end, " ".to_owned()),
                };
            let head = &file.text[start..file.bytes(*keyword).end];
            edits.extend(homeless.iter().map(|tree| file.insert(offset, format!("{gap}{head} {tree};"))));
        }
        edits
    }

    /// Importing a name twice in one scope is an error, and a program may have had both the old name and the new.
    fn drop_repeats(&mut self) {
        let key = |leaf: &Leaf, import: &Import| {
            (self.file.parent(leaf.keyword), import.subject().to_vec(), import.name().map(str::to_owned))
        };
        let unplanned = self.leaves.iter().enumerate().filter(|(leaf, _)| !self.planned.contains_key(leaf));
        let mut seen: std::collections::BTreeSet<_> = unplanned.map(|(_, leaf)| key(leaf, &leaf.import)).collect();
        for (leaf, imports) in &mut self.planned {
            imports.retain(|import| seen.insert(key(&self.leaves[*leaf], import)));
        }
    }

    /// Edits a tree that is to follow `outer`, and says whether any of it stays. What cannot stand there is `homeless`.
    fn rewrite(&self, tree: &Tree, outer: &[String], edits: &mut Vec<Edit>, homeless: &mut Vec<Import>) -> bool {
        let file = self.file;
        let planned =
            |leaf| self.planned.get(&leaf).map_or(std::slice::from_ref(&self.leaves[leaf].import), Vec::as_slice);
        let is_below = |path: &[String]| path.len() > outer.len() && path.starts_with(outer);
        let Some(branches) = &tree.branches else {
            let (leaf, mut imports) = (&self.leaves[tree.leaves.start], planned(tree.leaves.start).to_vec());
            let stays = imports.iter().position(|import| is_below(&import.path)).map(|at| imports.remove(at));
            homeless.append(&mut imports);
            let changed = stays.as_ref().filter(|_| self.planned.contains_key(&tree.leaves.start));
            let changed = changed
                .filter(|import| **import != leaf.import || outer.len() + tree.segments.len() != leaf.tokens.len());
            edits.extend(
                changed.map(|import| file.replace(tree.segments[0]..tree.tokens.end, import.below(outer.len()))),
            );
            return stays.is_some();
        };
        // If all that is in the braces moves to one module, only the path before them changes.
        let module_of = |leaf: usize| {
            let inner = self.leaves[leaf].tokens.iter().filter(|&&at| Some(&at) > tree.segments.last()).count();
            let path = &planned(leaf).first()?.path;
            path.get(..path.len().checked_sub(inner)?)
        };
        let mut modules = tree.leaves.clone().filter_map(module_of);
        let shared = modules.next().filter(|first| is_below(first) && modules.all(|module| module == *first));
        let own = [outer, &Vec::from_iter(tree.segments.iter().map(|&at| file.spelling(at).to_owned()))].concat();
        let module = shared.filter(|_| !tree.segments.is_empty()).unwrap_or(&own);
        let stay: Vec<_> = branches.iter().map(|branch| self.rewrite(branch, module, edits, homeless)).collect();
        let Some(last) = stay.iter().rposition(|stays| *stays) else { return branches.is_empty() };
        if let (true, [first, .., end] | [first @ end]) = (module != own, &tree.segments[..]) {
            edits.push(file.replace(*first..end + 1, module[outer.len()..].join("::")));
        }
        let with_comma = |branch: &Tree| branch.tokens.start..branch.tokens.end + 1;
        let has_last_comma = file.is(tree.tokens.end - 2, ',');
        let gone = branches.iter().enumerate().filter(|&(at, _)| !stay[at] && (at < last || has_last_comma));
        edits.extend(gone.map(|(_, branch)| file.remove(with_comma(branch))));
        if !has_last_comma && last + 1 < branches.len() {
            edits.push(file.replace(branches[last].tokens.end..tree.tokens.end - 1, ""));
        }
        true
    }
}

/// A tree for each module that `imports` are from.
fn grouped(imports: &[Import]) -> Vec<String> {
    let mut modules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    imports.iter().for_each(|import| modules.entry(&import.path[..import.path.len() - 1]).or_default().push(import));
    let tree = |(module, imports): (&[String], Vec<&Import>)| match imports[..] {
        [only] => only.below(0),
        _ => format!(
            "{}::{{{}}}",
            module.join("::"),
            Vec::from_iter(imports.iter().map(|it| it.below(module.len()))).join(", ")
        ),
    };
    modules.into_iter().map(tree).collect()
}

/// The first token of a declaration: of its attributes, or else of its visibility.
fn start_of(file: &File, keyword: usize) -> usize {
    let visibility = file.opening(keyword.wrapping_sub(1)).unwrap_or(keyword).wrapping_sub(1);
    let mut start = if file.word(visibility) == "pub" { visibility } else { keyword };
    let is_attribute = |&open: &usize| file.group(open, Bracket).is_some() && file.is(open.wrapping_sub(1), '#');
    while let Some(open) = file.opening(start.wrapping_sub(1)).filter(is_attribute) {
        start = open - 1;
    }
    start
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn path(random: &mut Rng) -> Vec<String> {
        (0..random.usize(1..3)).map(|_| ["a", "b"][random.usize(..2)].to_owned()).collect()
    }

    /// A tree in any layout, with comments. Each leaf has a name of its own.
    fn tree(random: &mut Rng, depth: usize) -> String {
        let gap = |random: &mut Rng| ["", " ", "\r\n    ", " /* note */ ", " // note\n"][random.usize(..5)];
        let (module, name) = (path(random).join("::"), format!("T{}", random.u32(..)));
        if depth > 0 && random.bool() {
            let branches =
                Vec::from_iter((0..random.usize(1..4)).map(|_| [gap(random), &tree(random, depth - 1)].concat()));
            let own = if random.u8(..4) == 0 { format!("self as {name},") } else { String::new() };
            return format!("{module}::{{{own}{}{}{}}}", branches.join(","), ["", ","][random.usize(..2)], gap(random));
        }
        [name.clone(), format!("{module}::{name}"), format!("{module}::X as {name}")][random.usize(..3)].clone()
    }

    #[test]
    fn any_plan_gives_valid_declarations_of_exactly_its_imports_and_keeps_the_comments() {
        let mut random = Rng::with_seed(16);
        for _ in 0..500 {
            let file = File::of_source(
                "",
                &format!("#[cfg(test)]\npub(crate) use {}; // note\nfn main() {{}}\n", tree(&mut random, 3)),
            );
            let (mut imports, shared) = (Imports::new(&file), path(&mut random));
            let (moves_together, mut expected) = (random.bool(), Vec::new());
            for leaf in 0..imports.leaves.len() {
                let planned = imports.plan(leaf);
                let last = planned[0].path.len() - 1;
                match random.u8(..5) {
                    _ if moves_together => drop(planned[0].path.splice(..last, shared.clone())),
                    0 => planned.clear(),
                    1 => drop(planned[0].path.splice(..last, path(&mut random))),
                    2 => planned
                        .push(Import { path: [path(&mut random), vec![format!("U{leaf}")]].concat(), alias: None }),
                    _ => {}
                }
                expected.extend(planned.iter().map(|import| import.below(0)));
            }
            let after = File::of_source("", &file.edited(imports.edits()).unwrap_or_else(|| panic!("{}", file.text)));
            let both = format!("{}{}", file.text, after.text);
            assert!(syn::parse_file(&after.text).is_ok() && !after.text.contains("::self"), "{both}");
            assert_eq!(after.text.matches("note").count(), file.text.matches("note").count(), "{both}");
            assert_eq!(
                after.text.matches("#[cfg(test)]\n").count(),
                after.text.matches("pub(crate) use").count(),
                "{both}"
            );
            let mut found = Vec::from_iter(Imports::new(&after).leaves.iter().map(|leaf| leaf.import.below(0)));
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{both}");
        }
    }
}
