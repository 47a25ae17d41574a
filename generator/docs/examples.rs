//! Which examples a page shows, and what is said beside each.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use memchr::memmem;

use super::translated::Translated;
use super::{Medium, Text, enumerate, linked, paragraphs};
use crate::model::{Engine, ResourceKind};
use crate::plan::{Path, Resource};
use crate::program::Example;
use crate::prose;

/// A longer example is no first program.
const FIRST_PROGRAM_LINES: usize = 24;

/// In a longer example, a reader has to search for the item that it is about.
const SCREEN_LINES: usize = 50;

/// Markdown for the examples of one page.
pub struct Shown {
    /// For each of the description's own.
    pub translated: Vec<Option<String>>,
    /// Stands in if none of those uses the page's item, and comes first if they open with a long one.
    pub minimal: Option<String>,
}

impl<'p, 'a> Text<'p, 'a> {
    pub(super) fn shown(&self, token: &str, path: &Path, translated: &Translated, medium: &impl Medium) -> Shown {
        let mut is_first = true;
        let mut show = |example: &Example| {
            let is_first = std::mem::take(&mut is_first);
            let context = is_first.then(|| self.context(medium));
            let notes: Vec<_> = context.into_iter().chain(needs(example, path)).collect();
            paragraphs([medium.example(example, is_first), notes.join(" ")])
        };
        let chosen = self.chosen(token, translated);
        let is_covered = chosen.iter().flatten().any(|example| uses(example, token));
        let lines = |example: &Example| example.snippet.lines().count();
        let opening = chosen.iter().flatten().next().map_or(0, |example| lines(example));
        let minimal = (!is_covered || opening > SCREEN_LINES).then(|| self.examples.minimal(token)).flatten();
        let minimal = minimal.filter(|minimal| !is_covered || 2 * lines(minimal) < opening);
        let label = "Built from the schema: it sets only what is required, to placeholder values.";
        let minimal = minimal.map(|example| paragraphs([label.to_owned(), show(&example)]));
        Shown { minimal, translated: chosen.iter().map(|example| example.as_deref().map(&mut show)).collect() }
    }

    /// Says where an example's statements belong.
    fn context(&self, medium: &impl Medium) -> String {
        let run = format!("{}::run", self.plan.package.engine.name());
        format!("These statements go inside {}.", linked(&run, medium.first_program()))
    }

    /// The translations to show, each once. Related resources often share one description: an example that is
    /// about another of them stays on that one's page, since copying it from this one would declare the wrong thing.
    fn chosen(&self, token: &str, translated: &Translated) -> Vec<Option<Arc<Example>>> {
        let mut seen = HashSet::new();
        let chosen = translated.description.examples().iter().zip(&translated.examples).map(|(source, example)| {
            let example = example.clone().ok()?;
            let is_shown_by = |other: &Resource<'_>| other.model.docs.description.contains(&source.text);
            let is_elsewhere = !uses(&example, token) && self.declared(&format!("\n{}", source.text)).any(is_shown_by);
            (seen.insert(&source.text) && !is_elsewhere).then_some(example)
        });
        chosen.collect()
    }

    /// The resources that the examples in `text` declare, whether or not they are translated.
    fn declared<'t>(&'t self, text: &'t str) -> impl Iterator<Item = &'p Resource<'a>> + 't {
        let key = if self.plan.package.engine == Engine::Pulumi { "\n    type: " } else { "\nresource \"" };
        let rests = memmem::find_iter(text.as_bytes(), key).map(move |at| &text[at + key.len()..]);
        rests.filter_map(|rest| self.mentions.resource(rest.split(['\r', '\n', '"']).next()?))
    }

    /// Sorts resources so that those which a newcomer most likely wants come first: the ones that most other resources'
    /// examples build on, or else that most others are named after.
    pub fn rank(&self, resources: &mut [&'p Resource<'a>]) {
        let counts = self.popularity.get_or_init(|| {
            let mut counts = HashMap::new();
            for resource in &self.plan.resources {
                let declared: HashSet<_> =
                    self.declared(&resource.model.docs.description).map(|item| item.token).collect();
                declared.into_iter().for_each(|token| *counts.entry(token.to_owned()).or_default() += 1);
            }
            counts
        });
        let mut names: Vec<_> = resources.iter().map(|item| (&item.path.placement.module, &item.path.name)).collect();
        names.sort();
        resources.sort_by_cached_key(|item| {
            let (module, name) = (&item.path.placement.module, &item.path.name);
            let from = &names[names.partition_point(|other| *other < (module, name))..];
            let namesakes = from.partition_point(|other| other.0 == module && other.1.starts_with(name));
            let is_aside = (item.model.kind == ResourceKind::Provider, item.model.docs.deprecation.is_some());
            (is_aside, item.model.kind, Reverse((counts.get(item.token), namesakes)), name.len(), item.token)
        });
    }

    /// A short, whole program that declares `resource` and needs nothing else.
    pub(super) fn first_program(&self, resource: &Resource<'_>) -> Option<Arc<Example>> {
        let description = self.examples.of(&resource.model.docs.description);
        let is_simple = |example: &Arc<Example>| {
            uses(example, resource.token)
                && !example.assumes
                && needs(example, &resource.path).is_none()
                && example.code.lines().count() <= FIRST_PROGRAM_LINES
        };
        let translated = self.chosen(resource.token, description).into_iter().flatten().find(is_simple);
        translated.or_else(|| self.examples.minimal(resource.token).map(Arc::new))
    }
}

/// Whether the example declares the resource `token`, or calls that function.
fn uses(example: &Example, token: &str) -> bool {
    example.uses.iter().any(|used| used == token)
}

/// What an example needs besides the module of the item at `path`.
fn needs(example: &Example, path: &Path) -> Option<String> {
    let features = example.features.iter().filter(|feature| Some(*feature) != path.placement.feature.as_ref());
    let listed = |noun: &str, names: Vec<String>| {
        let plural = if names.len() == 1 { "" } else { "s" };
        (!names.is_empty()).then(|| format!("the {noun}{plural} {}", enumerate(names)))
    };
    let features = listed("feature", features.map(|name| prose::code(name)).collect());
    let crates = listed("crate", example.packages.iter().map(|name| prose::code(name)).collect());
    let needs: Vec<_> = features.into_iter().chain(crates).collect();
    (!needs.is_empty()).then(|| format!("It also needs {}.", needs.join(", and ")))
}
