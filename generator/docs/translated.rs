//! The descriptions of a crate's resources and functions, parsed, with their examples translated.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::model::Engine;
use crate::plan::Plan;
use crate::program::syntax::with_deep_stack;
use crate::program::{Example, Needs, Translator};
use crate::prose::Description;

/// Every example of one crate. It is complete when it is made, so pages and the manifest can be written in any order.
pub struct Examples<'p> {
    translator: Translator<'p>,
    /// By their text, since related resources often share one.
    descriptions: HashMap<&'p str, Translated>,
    tally: Tally,
    needs: Needs,
}

/// A description, and the translation of each of its examples or why it has none.
pub(super) struct Translated {
    pub description: Description,
    pub examples: Vec<Result<Arc<Example>, String>>,
}

/// What became of a crate's examples in YAML or HCL. One that a description repeats counts once.
#[derive(Debug, Clone, Default, PartialEq)]
#[warn(missing_docs)]
pub struct Tally {
    /// How many have a translation.
    pub translated: usize,
    /// The others, by owner and title.
    pub untranslated: Vec<Untranslated>,
}

/// An example that has no translation.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[warn(missing_docs)]
pub struct Untranslated {
    /// The token of the resource or function that it documents.
    pub owner: String,
    /// The heading above it.
    pub title: String,
    /// What is wrong with it, and on which line.
    pub reason: String,
}

impl<'p> Examples<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        Self::with(plan, [])
    }

    /// `others` are the plans of packages that examples may use besides their own.
    pub fn with(plan: &'p Plan<'p>, others: impl IntoIterator<Item = &'p Plan<'p>>) -> Self {
        let translator = Translator::new(plan, others);
        let resources = plan.resources.iter().map(|item| (item.token, item.model.docs.description.as_str()));
        let functions = plan.callables().map(|item| (item.token, item.model.docs.description.as_str()));
        let owners: Vec<_> = resources.chain(functions).collect();
        let descriptions = translate(plan.package.engine, &translator, owners.iter().map(|(_, text)| *text).collect());

        let mut outcomes = BTreeMap::new();
        for (owner, text) in owners {
            let Translated { description, examples } = &descriptions[text];
            outcomes
                .extend(description.examples().iter().map(|source| (owner, &source.title, &source.text)).zip(examples));
        }
        let (mut tally, mut needs) = (Tally::default(), Needs::default());
        for ((owner, title, _), outcome) in outcomes {
            match outcome {
                Ok(example) => {
                    tally.translated += 1;
                    needs.extend(&example.needs);
                }
                Err(reason) => {
                    let (owner, title, reason) = (owner.to_owned(), title.clone(), reason.clone());
                    tally.untranslated.push(Untranslated { owner, title, reason });
                }
            }
        }
        tally.untranslated.sort();
        needs.sdks.remove(&plan.crate_name);
        Self { translator, descriptions, tally, needs }
    }

    pub fn tally(&self) -> Tally {
        self.tally.clone()
    }

    /// What the translations need besides their own crate: its dev-dependencies.
    pub fn needs(&self) -> Needs {
        self.needs.clone()
    }

    /// `text` is the description of one of the crate's resources, functions or methods.
    pub(super) fn of(&self, text: &str) -> &Translated {
        &self.descriptions[text]
    }

    pub(super) fn minimal(&self, token: &str) -> Option<Example> {
        self.translator.minimal(token)
    }
}

/// Parses each of `texts`, and translates each example once, however many of them hold it.
fn translate<'p>(engine: Engine, translator: &Translator<'_>, texts: HashSet<&'p str>) -> HashMap<&'p str, Translated> {
    let parsed: Vec<_> = texts.into_par_iter().map(|text| (text, Description::for_engine(engine, text))).collect();
    let sources: HashSet<_> =
        parsed.iter().flat_map(|(_, it)| it.examples()).map(|source| source.text.as_str()).collect();
    let outcomes =
        |texts: &[_]| -> Vec<_> { texts.iter().map(|text: &&str| translator.translate(text).map(Arc::new)).collect() };
    // HCL is read on a thread with a deep stack, which costs too much to start for each example.
    let sources = Vec::from_iter(sources);
    let outcomes: Vec<_> = match engine {
        Engine::Pulumi => sources.par_chunks(1).flat_map_iter(outcomes).collect(),
        Engine::Terraform => {
            sources.par_chunks(64).flat_map_iter(|texts| with_deep_stack(|| outcomes(texts))).collect()
        }
    };
    let outcomes: HashMap<_, _> = sources.into_iter().zip(outcomes).collect();
    let of = |description: &Description| description.examples().iter().map(|it| outcomes[&*it.text].clone()).collect();
    let examples: Vec<_> = parsed.iter().map(|(_, description)| of(description)).collect();
    parsed
        .into_iter()
        .zip(examples)
        .map(|((text, description), examples)| (text, Translated { description, examples }))
        .collect()
}
