//! The Rust examples of one crate: translated from its schema's YAML or its pages' HCL, or built from required properties.

#[cfg(feature = "convert")]
mod fragment;
mod minimal;

use super::check::{self, Mode};
use super::lower::Needs;
use super::lower::files::{self, ExampleText};
use super::sdks::Sdks;
use super::syntax::tree::{Fault, Place, Program};
use super::syntax::yaml;
use super::typed::{Body, Op, Request};
use crate::model::Engine;
use crate::plan::Plan;

/// The place of a fault that has no other, and of all that a minimal example has.
const START: Place = Place { file: 0, line: 1, column: 1 };

/// Makes the examples of one crate, from any number of threads.
pub struct Translator<'p> {
    /// That crate is the first.
    sdks: Sdks<'p>,
}

/// A whole program that compiles.
#[derive(Debug, Clone)]
pub struct Example {
    /// With its `use` lines and `fn main`.
    pub code: String,
    /// The `use` lines, and the statements that go inside `run`.
    pub snippet: String,
    /// Where the statements begin in `snippet`.
    body_start: usize,
    /// The lines that make a program of the snippet: before the `use` lines, after them, and after the statements.
    frame: [String; 3],
    /// The tokens of the resources that it declares, and of the functions and methods that it calls.
    pub uses: Vec<String>,
    /// The features of its own crate that it needs.
    pub features: Vec<String>,
    /// The other crates that it needs.
    pub packages: Vec<String>,
    /// It reads configuration or a variable in place of something that the original assumes.
    pub assumes: bool,
    /// It has a resource or an expression that no crate at hand has a type for.
    pub is_partly_untyped: bool,
    /// Every crate and feature that it needs.
    pub needs: Needs,
}

impl<'p> Translator<'p> {
    /// What the reason says of HCL that cannot be parsed.
    pub const INVALID: &'static str = "is not valid HCL";

    /// What it says of HCL that its provider would refuse.
    #[cfg(feature = "convert")]
    pub const MISFIT: &'static str = check::terraform::MISFIT;

    /// `others` are the plans of packages that examples may use besides their own.
    pub fn new(plan: &'p Plan<'p>, others: impl IntoIterator<Item = &'p Plan<'p>>) -> Self {
        let is_other =
            |other: &&Plan<'_>| other.package.engine == plan.package.engine && other.package.name != plan.package.name;
        Self { sdks: Sdks::new([plan].into_iter().chain(others.into_iter().filter(is_other))) }
    }

    /// Translates Pulumi YAML or Terraform's HCL, whichever the crate is for, or says why it cannot.
    pub fn translate(&self, text: &str) -> Result<Example, String> {
        let example = match self.sdks.plan(0).package.engine {
            Engine::Pulumi => yaml::read(text).and_then(|program| self.example(&program)),
            Engine::Terraform => self.configuration(text),
        };
        example.map_err(|fault| format!("line {}: {}", fault.at.line, fault.message))
    }

    /// An example that gives the resource, function or method `token` its required inputs and nothing else.
    pub fn minimal(&self, token: &str) -> Option<Example> {
        self.example(&minimal::program(self.sdks.plan(0), token)?).ok()
    }

    fn example(&self, program: &Program) -> Result<Example, Fault> {
        if program.items.is_empty() {
            return Err(START.fault("it declares nothing"));
        }
        let body = check::program(&self.sdks, Mode::Example, program).map_err(|mut faults| faults.remove(0))?;
        self.lowered(&body)
    }

    #[cfg(feature = "convert")]
    fn configuration(&self, text: &str) -> Result<Example, Fault> {
        let invalid = |fault: Fault| fault.at.fault(format!("it {}: {}", Self::INVALID, fault.message));
        let mut configuration = fragment::parse(text).map_err(invalid)?;
        let assumes = fragment::complete(self.sdks.plan(0).package, &mut configuration);
        if configuration.blocks.is_empty() {
            return Err(START.fault("it declares nothing"));
        }
        let body = check::terraform::configuration(&self.sdks, Mode::Example, &configuration);
        let body = body.map_err(|mut faults| faults.remove(0))?;
        Ok(Example { assumes, is_partly_untyped: !body.warnings.is_empty(), ..self.lowered(&body)? })
    }

    #[cfg(not(feature = "convert"))]
    fn configuration(&self, _: &str) -> Result<Example, Fault> {
        Err(START.fault("reading HCL takes the feature `convert`"))
    }

    fn lowered(&self, body: &Body) -> Result<Example, Fault> {
        let text = files::example(&self.sdks, body).ok_or_else(|| START.fault("its engine has no form for it"))?;
        let ExampleText { program: code, imports, statements, frame, needs } = text;
        let own = &self.sdks.plan(0).crate_name;
        let others = needs.sdks.keys().map(String::as_str).filter(|name| name != own);
        Ok(Example {
            code,
            body_start: imports.len(),
            snippet: imports + &statements,
            frame,
            uses: self.tokens(body),
            features: needs.sdks.get(own).into_iter().flatten().cloned().collect(),
            packages: others.chain(needs.crates.keys().copied()).map(str::to_owned).collect(),
            assumes: !body.assumptions.is_empty(),
            is_partly_untyped: false,
            needs,
        })
    }

    fn tokens(&self, body: &Body) -> Vec<String> {
        let mut tokens = Vec::new();
        body.walk(&mut |expr| match expr.op {
            Op::Request(Request::Create(id) | Request::Read(id)) => tokens.push(self.sdks.resource(id).token),
            Op::Request(Request::Invoke(id)) => tokens.push(self.sdks.function(id).token),
            Op::Request(Request::Call { resource, method, .. }) => {
                tokens.push(self.sdks.resource(resource).methods[method].token);
            }
            _ => {}
        });
        tokens.into_iter().map(str::to_owned).collect()
    }
}

impl Example {
    /// The snippet as it stands in a doc comment's code block, where hidden lines make a program of it. `feature` is
    /// the one without which that comment is not compiled.
    pub fn doctest(&self, feature: Option<&str>) -> String {
        let (imports, statements) = self.snippet.split_at(self.body_start);
        let [before, between, after] = self.frame.each_ref().map(|lines| hidden(lines));
        self.gated(feature, [&before, imports, &between, &shown(statements), &after].concat())
    }

    /// The whole program as it stands in a code block of a crate's or a module's docs.
    pub fn whole_doctest(&self) -> String {
        self.gated(None, shown(&self.code))
    }

    /// Docs are tested with any features, so hidden lines leave the program out if it needs more than `feature`.
    fn gated(&self, feature: Option<&str>, program: String) -> String {
        if self.features.iter().all(|needed| Some(needed.as_str()) == feature) {
            return program;
        }
        let [opening, closing] = files::feature_gate(&self.features).map(|lines| hidden(&lines));
        [opening, program, closing].concat()
    }
}

/// `lines` as rustdoc compiles but does not show them.
fn hidden(lines: &str) -> String {
    lines.lines().flat_map(|line| ["# ", line, "\n"]).collect()
}

/// `lines` so that rustdoc shows them all. It would hide a script's `# comment`, and it shows `##` as `#`.
fn shown(lines: &str) -> String {
    let mut text = String::with_capacity(lines.len());
    for line in lines.lines() {
        let content = line.trim_start();
        let is_marked = content.trim_end() == "#" || content.starts_with("# ") || content.starts_with("##");
        text.extend([&line[..line.len() - content.len()], if is_marked { "#" } else { "" }, content, "\n"]);
    }
    text
}
