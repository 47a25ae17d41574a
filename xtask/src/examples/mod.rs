//! `cargo xtask examples`: the doc examples of real schemas are translated, compile with no warning, and register what
//! the official Python SDK does.

mod batch;
mod official;

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cratewright::internal::plan::Plan;
use cratewright::internal::program::Translator;
use cratewright::internal::prose::Description;
use cratewright::internal::reference;
use testkit::Workspace;

pub use self::batch::Batch;
use crate::schemas::{self, Entry};
use crate::sweep::{self, descriptions, percent};

/// The release of GCP for which the official SDK's registrations were recorded.
const RECORDED: &str = "gcp-7.21.0";

/// The first two have YAML examples, whose share is checked. The others have only minimal ones.
const FOLDERS: &[&str] = &["gcp", "pulumi", "pulumi-edge", "terraform"];

/// Besides a few modules of GCP, a sample compiles the examples of the schemas whose names begin so.
const SAMPLED: &[&str] = &["command-", "docker-", "helm-", "simple-methods-schema-single", "types", "unions-inline"];

/// Packages that other providers' examples use, and that the corpus has.
const COMPANIONS: &[&str] = &["random", "tls"];

/// The least share of YAML examples that must be translated, in percent.
const TRANSLATED: usize = 90;

#[derive(clap::Args)]
pub struct Examples {
    /// Only the schemas whose path contains this.
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// Translates every example, but compiles and runs only those of a few modules of GCP and of a few small schemas.
    #[arg(long)]
    sample: bool,
    /// Lists why each example that is not translated is not.
    #[arg(long)]
    reasons: bool,
    /// Compiles and runs nothing.
    #[arg(long)]
    count: bool,
}

impl Examples {
    pub fn run(self) -> Result<ExitCode> {
        let workspace = Workspace::new("examples");
        let mut files = schemas::files(FOLDERS, &self.filter)?;
        files
            .retain(|path| !path.to_string_lossy().contains("corpus/gcp") || path.to_string_lossy().contains(RECORDED));
        ensure!(!files.is_empty(), "no schema matches {:?}", self.filter);
        let mut totals: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for path in files {
            let is_recorded = path.to_string_lossy().contains(RECORDED);
            let folder = FOLDERS.iter().find(|folder| path.parent().is_some_and(|parent| parent.ends_with(folder)));
            let total = totals.entry(folder.context("a file is in its folder")?).or_default();
            let mut entry = Entry::read(&path)?;
            if !entry.absent.is_empty() {
                println!("{}: has no crate, since the corpus lacks {}", entry.name, entry.absent.join(" and "));
                total.1 += descriptions(&entry.package)
                    .flat_map(|(_, text)| Description::parse(text).examples().to_vec())
                    .count();
                continue;
            }
            for name in COMPANIONS {
                let is_there = [&entry.package].into_iter().chain(&entry.with).any(|package| package.name == *name);
                if !is_there && descriptions(&entry.package).any(|(_, text)| text.contains(&format!(" {name}:"))) {
                    entry.with.extend(schemas::supplier(name, "")?);
                }
            }
            let (translated, all) = self.schema(&entry, is_recorded, &workspace).with_context(|| entry.name.clone())?;
            *total = (total.0 + translated, total.1 + all);
        }
        for (name, (translated, all)) in totals.into_iter().filter(|(folder, _)| FOLDERS[..2].contains(folder)) {
            println!("{name}: {translated} of {all} YAML examples are translated ({:.1}%).", percent(translated, all));
            ensure!(!self.filter.is_empty() || translated * 100 >= all * TRANSLATED, "that is under {TRANSLATED}%");
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Checks the examples of one schema. Gives how many are translated, and of how many.
    fn schema(&self, entry: &Entry, is_recorded: bool, workspace: &Workspace) -> Result<(usize, usize)> {
        let names = entry.crate_names();
        let job = entry.job(workspace, &names);
        let sources: Vec<_> = job.crates.iter().map(|krate| krate.source).collect();
        let plans = sources.iter().map(|source| Plan::new(*source, &sources)).collect::<Result<Vec<_>, _>>()?;
        let translator = Translator::new(&plans[0], &plans[1..]);
        let is_chosen = SAMPLED.iter().any(|start| entry.name.starts_with(start));
        let mut batch = Batch::new(&entry.name, |example| {
            !self.sample || is_chosen || (is_recorded && example.features.iter().all(|feature| is_sampled(feature)))
        });
        let (mut translations, mut minimal) = (BTreeMap::new(), 0);
        for (token, description) in descriptions(&entry.package) {
            let before = translations.len();
            for source in Description::parse(description).examples() {
                if let Ok(example) = translator.translate(&source.text) {
                    translations.insert((token.to_owned(), source.index), (batch.add(&example), example));
                }
            }
            if translations.len() == before {
                batch.add(&translator.minimal(token).with_context(|| format!("{token} has no example"))?);
                minimal += 1;
            }
        }
        let tally = reference::Examples::with(&plans[0], &plans[1..]).tally();
        let counts = (tally.translated, tally.translated + tally.untranslated.len());
        let assuming = translations.values().filter(|(_, example)| example.assumes).count();
        println!(
            "{}: {} translated ({assuming} assume configuration), {} not, {minimal} minimal",
            entry.name,
            tally.translated,
            tally.untranslated.len()
        );
        for missed in tally.untranslated.iter().filter(|_| self.reasons) {
            println!("  {} ({}): {}", missed.owner, missed.title, missed.reason);
        }
        if is_recorded {
            official::lengths(&entry.package, &translations)?;
        }
        if self.count || batch.is_empty() {
            return Ok(counts);
        }
        sweep::write(&job)?;
        let package = batch.write(workspace)?;
        Batch::lint(workspace, &package)?;
        println!("  {} distinct programs compile with no warning", batch.len());
        if is_recorded {
            official::compare(&plans[0], &translations, &batch, workspace, self.sample)?;
        }
        Ok(counts)
    }
}

fn is_sampled(feature: &str) -> bool {
    ["cloudrunv2", "dns", "organizations", "pubsub", "secretmanager", "serviceaccount", "storage"].contains(&feature)
}
