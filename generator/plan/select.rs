//! Which items `--only` asks for. What those reach is added while lowering.

use std::collections::BTreeSet;

use globset::Glob;

use super::catalog::first_word;
use super::{Source, names};
use crate::model::{Engine, ItemName, Package, ResourceKind};
use crate::{Error, Result, read};

/// The tokens of the selected items, each list sorted.
#[derive(Default)]
pub(super) struct Selection<'a> {
    pub resources: Vec<&'a str>,
    pub functions: Vec<&'a str>,
    pub types: Vec<&'a str>,
}

/// An item that a pattern may match.
struct Candidate<'a> {
    token: &'a str,
    package: &'a Package,
    name: &'a ItemName,
    /// The item that a Terraform type is nested in.
    owner: Option<&'a ItemName>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Provider,
    Resource,
    Function,
    Type,
}

/// What is planned: everything, or else what the patterns match and the provider.
pub(super) fn select(source: Source<'_>) -> Result<Selection<'_>> {
    let candidates = candidates(source.package);
    let is_whole = source.only.is_empty() || source.used_by.is_some();
    let matched = if is_whole { BTreeSet::new() } else { matching_any(source.only, &candidates)? };
    Ok(Selection::of(&candidates, |index| {
        is_whole || matched.contains(&index) || candidates[index].kind == Kind::Provider
    }))
}

/// What the patterns match, and no more.
pub(super) fn matched(source: Source<'_>) -> Result<Selection<'_>> {
    let candidates = if source.only.is_empty() { Vec::new() } else { candidates(source.package) };
    let matched = matching_any(source.only, &candidates)?;
    Ok(Selection::of(&candidates, |index| matched.contains(&index)))
}

impl<'a> Selection<'a> {
    fn of(candidates: &[Candidate<'a>], is_kept: impl Fn(usize) -> bool) -> Self {
        let mut selection = Self::default();
        for (_, candidate) in candidates.iter().enumerate().filter(|(index, _)| is_kept(*index)) {
            match candidate.kind {
                Kind::Provider | Kind::Resource => selection.resources.push(candidate.token),
                Kind::Function => selection.functions.push(candidate.token),
                Kind::Type => selection.types.push(candidate.token),
            }
        }
        selection
    }
}

/// The indexes of the candidates that any pattern matches. Each pattern has to match one.
fn matching_any(patterns: &[String], candidates: &[Candidate<'_>]) -> Result<BTreeSet<usize>> {
    let spellings: Vec<_> = candidates.iter().map(Candidate::spellings).collect();
    let mut matched = BTreeSet::new();
    for pattern in patterns {
        let matches = matching(pattern, &spellings)?;
        if matches.is_empty() {
            return Err(no_match(pattern, candidates));
        }
        matched.extend(matches);
    }
    Ok(matched)
}

fn candidates<'a>(package: &'a Package) -> Vec<Candidate<'a>> {
    let candidate = |token: &'a str, name, kind| Candidate { token, package, name, owner: None, kind };
    let resources = package.resources.iter().map(|(token, item)| {
        let kind = if item.kind == ResourceKind::Provider { Kind::Provider } else { Kind::Resource };
        candidate(token, &item.name, kind)
    });
    let functions = package.functions.iter().filter(|(_, item)| !item.is_method);
    let functions = functions.map(|(token, item)| candidate(token, &item.name, Kind::Function));
    let types = package
        .types
        .iter()
        .map(|(token, item)| Candidate { owner: package.owner_of(item), ..candidate(token, &item.name, Kind::Type) });
    resources.chain(functions).chain(types).collect()
}

impl Source<'_> {
    /// For each of its patterns, whether that selects anything.
    pub fn matches(&self) -> Vec<bool> {
        let candidates = if self.only.is_empty() { Vec::new() } else { candidates(self.package) };
        let spellings: Vec<_> = candidates.iter().map(Candidate::spellings).collect();
        self.only.iter().map(|pattern| matching(pattern, &spellings).is_ok_and(|found| !found.is_empty())).collect()
    }
}

impl Candidate<'_> {
    /// Its token, and each of its dotted paths as the schema and as Rust spell it.
    fn spellings(&self) -> Vec<String> {
        let mut paths = vec![self.segments(&self.name.module)];
        let renamed = self.package.module_names.get(&self.name.module);
        paths.extend(renamed.map(|module| self.segments(module)).into_iter().chain(self.segments_by_feature()));
        let mut spellings = vec![dotted(self.token)];
        spellings.extend(paths.iter().flat_map(|path| [path.join("."), self.in_rust(path)]));
        if let [name] = paths[0][..] {
            spellings.push(format!("index.{name}"));
        }
        spellings
    }

    fn segments<'s>(&'s self, module: &'s [String]) -> Vec<&'s str> {
        let owner = self.owner.map(|owner| &owner.name);
        module.iter().chain(owner).chain([&self.name.name]).map(String::as_str).collect()
    }

    /// A Terraform item's path with its first word in front, as in `compute.data.zones`, so that `compute.*` selects
    /// what the feature `compute` gates.
    fn segments_by_feature(&self) -> Option<Vec<&str>> {
        if self.package.engine != Engine::Terraform || matches!(self.kind, Kind::Provider | Kind::Function) {
            return None;
        }
        let mut segments = self.segments(&self.name.module);
        let item = &mut segments[self.name.module.len()];
        let word = first_word(item);
        *item = item.split_once('_').map_or(word, |(_, rest)| rest);
        segments.insert(0, word);
        Some(segments)
    }

    fn schema_path(&self) -> String {
        self.segments(&self.name.module).join(".")
    }

    fn in_rust(&self, segments: &[&str]) -> String {
        let is_type = |index: usize| index + 1 == segments.len() && self.kind != Kind::Function;
        let convert = |(index, name): (_, &&str)| if is_type(index) { names::camel(name) } else { names::snake(name) };
        segments.iter().enumerate().map(convert).collect::<Vec<_>>().join(".")
    }
}

/// `text` with dots between its segments, whether it was a Rust path or a nested module.
fn dotted(text: &str) -> String {
    text.replace("::", ".").replace('/', ".")
}

fn matching(pattern: &str, spellings: &[Vec<String>]) -> Result<Vec<usize>> {
    let glob = Glob::new(&dotted(pattern)).map_err(|cause| Error::new(cause.kind()).at(format!("only {pattern:?}")))?;
    let matcher = glob.compile_matcher();
    Ok((0..spellings.len()).filter(|&index| spellings[index].iter().any(|text| matcher.is_match(text))).collect())
}

fn no_match(pattern: &str, candidates: &[Candidate<'_>]) -> Error {
    let items = candidates.iter().filter(|candidate| candidate.kind != Kind::Type).map(Candidate::schema_path);
    let modules = items.clone().filter_map(|path| Some(format!("{}.*", path.rsplit_once('.')?.0)));
    let paths: Vec<_> = modules.chain(items).collect();
    // A bare name is held against the name of each module, and of each item in any module.
    let wanted = dotted(pattern);
    let compared = paths.iter().map(|path| match wanted.contains('.') {
        true => path.as_str(),
        false => path.trim_end_matches(".*").rsplit('.').next().unwrap_or_default(),
    });
    let nearest = read::nearest(&wanted, compared.clone());
    let found = paths.iter().zip(compared).find(|(_, text)| Some(*text) == nearest);
    let hint = found.map(|(path, _)| format!("; the nearest is {path:?}")).unwrap_or_default();
    Error::new(format!("this pattern matches nothing{hint}")).at(format!("only {pattern:?}"))
}
