//! The Rust examples of one crate: translated from its schema's YAML, or built from required properties.

mod minimal;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::check::{self, Mode};
use super::lower::{Needs, files};
use super::sdks::Sdks;
use super::syntax::tree::{Fault, Place, Program};
use super::syntax::yaml;
use crate::plan::Plan;

/// A whole program that compiles.
#[derive(Debug, Clone)]
pub struct Example {
    /// With its `use` lines and `fn main`.
    pub code: String,
    /// The `use` lines, and the statements that go inside `run`.
    pub snippet: String,
    /// What rustdoc hides before the `use` lines, between them and the statements, and after those.
    hidden: [String; 3],
    /// Where the statements begin in `snippet`.
    body_start: usize,
    /// The features of its own crate that it needs.
    pub features: Vec<String>,
    /// The other crates that it needs.
    pub packages: Vec<String>,
    /// It reads configuration in place of something that the original assumes.
    pub assumes: bool,
    /// It needs a feature besides that of the item that it documents.
    is_gated: bool,
    /// Every crate and feature that it needs.
    pub needs: Needs,
}

/// A YAML example that has no translation.
#[derive(Debug, Clone, PartialEq)]
pub struct Untranslated {
    /// The token of the resource or function that it documents.
    pub owner: String,
    pub title: String,
    pub reason: String,
}

/// What became of a crate's YAML examples.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    pub translated: usize,
    pub untranslated: Vec<Untranslated>,
}

type Outcome = Result<Arc<Example>, String>;

/// Makes examples, from any number of threads, and remembers what it has made.
pub struct Examples<'p> {
    sdks: Sdks<'p>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// By the owner's feature and the YAML. IAM resources share their examples.
    outcomes: HashMap<(Option<String>, String), (usize, Outcome)>,
    /// By owner, title, and the number of the YAML.
    uses: BTreeMap<(String, String, usize), Outcome>,
}

impl<'p> Examples<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        Self::with(plan, [])
    }

    /// `others` are the plans of packages that examples may use besides their own.
    pub fn with(plan: &'p Plan<'p>, others: impl IntoIterator<Item = &'p Plan<'p>>) -> Self {
        let is_other =
            |other: &&Plan<'_>| other.package.engine == plan.package.engine && other.package.name != plan.package.name;
        Self { sdks: Sdks::new([plan].into_iter().chain(others.into_iter().filter(is_other))), seen: Mutex::default() }
    }

    /// Translates a YAML block from the description of `owner`. One that is not a program is not counted.
    pub fn translate(&self, owner: &str, title: &str, yaml: &str) -> Option<Arc<Example>> {
        if !yaml::is_program(yaml) {
            return None;
        }
        let key = (self.feature_of(owner).map(str::to_owned), yaml.to_owned());
        let known = self.seen().outcomes.get(&key).map(|(_, outcome)| outcome.clone());
        let outcome = known.unwrap_or_else(|| {
            let example = yaml::read(yaml).and_then(|program| self.example(owner, &program));
            example.map(Arc::new).map_err(|fault| format!("line {}: {}", fault.at.line, fault.message))
        });
        let mut seen = self.seen();
        let next = seen.outcomes.len();
        let number = seen.outcomes.entry(key).or_insert((next, outcome.clone())).0;
        seen.uses.insert((owner.to_owned(), title.to_owned(), number), outcome.clone());
        outcome.ok()
    }

    /// An example that gives the resource, function or method `token` its required inputs and nothing else.
    pub fn minimal(&self, token: &str) -> Option<Example> {
        self.example(token, &minimal::program(self.sdks.plan(0), token)?).ok()
    }

    /// Counts what [`translate`](Self::translate) has been given so far.
    pub fn tally(&self) -> Tally {
        let seen = self.seen();
        let failures = seen.uses.iter().filter_map(|((owner, title, _), outcome)| {
            Some(Untranslated { owner: owner.clone(), title: title.clone(), reason: outcome.as_ref().err()?.clone() })
        });
        let mut untranslated: Vec<_> = failures.collect();
        untranslated.sort_by(|a, b| (&a.owner, &a.title, &a.reason).cmp(&(&b.owner, &b.title, &b.reason)));
        Tally { translated: seen.uses.len() - untranslated.len(), untranslated }
    }

    /// What the translations so far need besides their own crate: its dev-dependencies.
    pub fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        self.seen().uses.values().flatten().for_each(|example| needs.extend(&example.needs));
        needs.sdks.remove(&self.sdks.plan(0).crate_name);
        needs
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn feature_of(&self, token: &str) -> Option<&str> {
        let plan = self.sdks.plan(0);
        let path = plan.resource(token).map(|item| &item.path).or_else(|| plan.function(token).map(|item| &item.path));
        path?.home.feature.as_deref()
    }

    fn example(&self, owner: &str, program: &Program) -> Result<Example, Fault> {
        let start = Place { file: 0, line: 1, column: 1 };
        if program.items.is_empty() {
            return Err(start.fault("it declares nothing"));
        }
        let plan = self.sdks.plan(0);
        let body = check::program(&self.sdks, Mode::Example, program).map_err(|mut faults| faults.remove(0))?;
        let text = files::example(&self.sdks, &body).ok_or_else(|| start.fault("its engine has no form for it"))?;
        let files::ExampleText { program: code, imports, statements, frame, needs } = text;
        let hidden = frame.map(|lines| lines.lines().map(|line| format!("# {line}\n")).collect());
        let features: Vec<String> = needs.sdks.get(&plan.crate_name).into_iter().flatten().cloned().collect();
        let others = needs.sdks.keys().map(String::as_str).filter(|name| *name != plan.crate_name);
        Ok(Example {
            code,
            body_start: imports.len(),
            snippet: imports + &statements,
            hidden,
            is_gated: features.iter().any(|feature| Some(feature.as_str()) != self.feature_of(owner)),
            packages: others.chain(needs.crates.keys().copied()).map(str::to_owned).collect(),
            assumes: !body.warnings.is_empty(),
            features,
            needs,
        })
    }
}

impl Example {
    /// The snippet as it stands in a doc comment's `no_run` block, where hidden lines make a program of it.
    pub fn doctest(&self) -> String {
        let mut text = String::with_capacity(self.snippet.len() + 200);
        // Its item can be documented, and its doctests run, with no feature but that item's.
        if self.is_gated {
            let features: Vec<_> = self.features.iter().map(|feature| format!("feature = {feature:?}")).collect();
            let _ = writeln!(text, "# fn main() {{}} #[cfg(all({}))] mod example {{", features.join(", "));
        }
        let (imports, body) = self.snippet.split_at(self.body_start);
        text.extend([&self.hidden[0], imports, &self.hidden[1]]);
        for line in body.lines() {
            // rustdoc hides a line that begins with `# `, as a script's comments do, and shows `##` as `#`.
            let content = line.trim_start();
            let is_marked = content.trim_end() == "#" || content.starts_with("# ") || content.starts_with("##");
            text.extend([&line[..line.len() - content.len()], if is_marked { "#" } else { "" }, content, "\n"]);
        }
        text + &self.hidden[2] + if self.is_gated { "# }\n" } else { "" }
    }
}
