//! `cargo xtask validate`: the real Google provider finds no structural error in the minimal example of any item.
//!
//! It does refuse many for their values, since a placeholder is no valid region, for rules between arguments, and
//! for the least length of a list attribute. The schema has none of those.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cratewright::generate::Crate;
use cratewright::internal::plan::{Plan, Source};
use cratewright::internal::program::Translator;
use cratewright::read;
use serde_json::{Value, json};
use testkit::{Sandbox, Workspace};

use crate::{process, schemas, sweep, tools};

/// A sample takes one item in this many.
const SAMPLE_STEP: usize = 30;

/// How the summary of a structural error begins.
const STRUCTURAL: &[&str] = &[
    "Call to unknown function",
    "Duplicate ",
    "Extraneous ",
    "Incorrect ",
    "Insufficient ",
    "Invalid Configuration for Read-Only",
    "Invalid data source",
    "Invalid ephemeral resource",
    "Invalid or unknown key",
    "Invalid resource type",
    "Missing block label",
    "Missing required argument",
    "Not enough function arguments",
    "Reference to undeclared",
    "Too many ",
    "Unsupported ",
    "Value for unconfigurable attribute",
];

/// Runs each example in a folder of its own, since they all write `main.tf.json`.
const DRIVER: &str = r#"
fn main() {
    let root = std::env::current_dir().unwrap();
    for (index, example) in EXAMPLES.iter().enumerate() {
        let dir = root.join(index.to_string());
        std::fs::create_dir(&dir).unwrap();
        std::env::set_current_dir(dir).unwrap();
        assert_eq!(example(), std::process::ExitCode::SUCCESS);
    }
}
"#;

#[derive(clap::Args)]
pub struct Validate {
    /// Only some of the resources.
    #[arg(long)]
    sample: bool,
}

impl Validate {
    pub fn run(self) -> Result<ExitCode> {
        let version = testkit::tools::CONDA.version("terraform-provider-google");
        let schema = read::file(&schemas::release(&format!("terraform/google-{version}")))?;
        let package = schema.with_version(Some(read::version(version)?)).package;
        let step = if self.sample { SAMPLE_STEP } else { 1 };
        let tokens: Vec<_> = package.resources.keys().step_by(step).chain(package.functions.keys()).cloned().collect();
        let source = Source { only: if self.sample { &tokens } else { &[] }, ..Source::from(&package) };

        let workspace = Workspace::new(if self.sample { "validate-sample" } else { "validate" });
        let sandbox = tools::find()?.sandbox(&Workspace::target_dir().join("validate"));
        build(&workspace, source, &tokens)?;
        process::run(&mut sandbox.command(Workspace::target_dir().join("debug/examples_of_google")))?;
        let mut config = json!({});
        for index in 0..tokens.len() {
            let written = fs::read(sandbox.work().join(format!("{index}/main.tf.json")))?;
            combine(&mut config, serde_json::from_slice(&written)?, index);
        }
        check_the_check(&sandbox, &config)?;
        Ok(report(&errors(&sandbox, &config)?, tokens.len()))
    }
}

/// Builds one program of the minimal examples of `tokens`.
fn build(workspace: &Workspace, source: Source<'_>, tokens: &[String]) -> Result<()> {
    sweep::generate(workspace.dir().join("sdks"), vec![Crate::new(source)])?;
    let plan = Plan::new(source, &[])?;
    let examples = Translator::new(&plan, []);
    let (mut program, mut table) = ("#![deny(warnings)]\n".to_owned(), String::new());
    for (index, token) in tokens.iter().enumerate() {
        let example = examples.minimal(token).with_context(|| format!("{token} has no example"))?;
        writeln!(program, "mod example{index} {{\n{}}}", example.code.replacen("fn main", "pub fn main", 1))?;
        write!(table, "example{index}::main, ")?;
    }
    writeln!(program, "const EXAMPLES: &[fn() -> std::process::ExitCode] = &[{table}];{DRIVER}")?;
    workspace.package("examples_of_google", &["sdks/terraform-google"]);
    workspace.write("examples_of_google/src/main.rs", &program);
    process::run(&mut workspace.cargo("build"))
}

/// Adds one example's file to the others. Their resources differ in type, but their outputs have one name.
fn combine(config: &mut Value, file: Value, index: usize) {
    for (section, entries) in file.as_object().into_iter().flatten() {
        for (name, entry) in entries.as_object().into_iter().flatten() {
            let name = if section == "output" { format!("{name}{index}") } else { name.clone() };
            config[section][name] = entry.clone();
        }
    }
}

/// An unknown and a missing argument have to be seen for what they are.
fn check_the_check(sandbox: &Sandbox, config: &Value) -> Result<()> {
    let policies = json!({ "unknown": { "name": "a", "nmae": "a" }, "missing": {} });
    let broken =
        json!({ "terraform": config["terraform"], "resource": { "google_compute_resource_policy": policies } });
    let errors = errors(sandbox, &broken)?;
    ensure!(
        errors.iter().filter(|error| is_structural(error)).count() == 2,
        "the engine's messages changed: {errors:#?}"
    );
    Ok(())
}

fn errors(sandbox: &Sandbox, config: &Value) -> Result<Vec<Value>> {
    fs::write(sandbox.work().join("main.tf.json"), format!("{config:#}"))?;
    testkit::succeed(sandbox.command("tofu").arg("init"));
    let output = sandbox.command("tofu").args(["validate", "-json"]).output()?;
    let result: Value = serde_json::from_slice(&output.stdout).with_context(|| testkit::printed(&output))?;
    let diagnostics = result["diagnostics"].as_array().context("`validate` printed no diagnostics")?;
    Ok(diagnostics.iter().filter(|diagnostic| diagnostic["severity"] == "error").cloned().collect())
}

fn text<'a>(error: &'a Value, key: &str) -> &'a str {
    error[key].as_str().unwrap_or_default()
}

/// The provider's "one of `a,b` must be specified" has the summary of a missing argument.
fn is_rule(error: &Value) -> bool {
    text(error, "detail").contains("` must be specified")
}

fn is_structural(error: &Value) -> bool {
    !is_rule(error) && STRUCTURAL.iter().any(|start| text(error, "summary").starts_with(start))
}

fn report(errors: &[Value], examples: usize) -> ExitCode {
    let mut refused: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for error in errors {
        let place = error["address"].as_str().unwrap_or(text(&error["snippet"], "context"));
        let reason = match error {
            error if is_structural(error) => {
                println!("{place}: {}: {}", text(error, "summary"), text(error, "detail"));
                "their structure"
            }
            error if is_rule(error) => "a rule between arguments",
            _ => "a placeholder's value, or another of the provider's own checks",
        };
        refused.entry(reason).or_default().insert(place);
    }
    println!("{examples} minimal examples compile, run and were validated.");
    refused.iter().for_each(|(reason, places)| println!("{} are refused for {reason}.", places.len()));
    if errors.iter().any(is_structural) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
