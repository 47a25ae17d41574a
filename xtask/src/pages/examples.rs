//! The examples of one provider's pages: how many are translated, and that all of those compile.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, ensure};
use cratewright::generate::Crate;
use cratewright::internal::plan::{Plan, Source};
use cratewright::internal::program::{Example, Translator};
use cratewright::internal::prose::Description;
use cratewright::usage::Usage;
use cratewright::{Engine, Package};
use testkit::Workspace;

use super::Pages;
use crate::examples::Batch;
use crate::sweep::{self, descriptions, percent, share};

/// The least share of the examples that fit their schema that must be translated, in percent.
const TRANSLATED: f64 = 95.0;

/// How many examples one run of the compiler takes, with the crate that they use.
const BATCH: usize = 600;

/// A sample takes the items of the large providers whose tokens contain one of these.
const SAMPLED: &[&str] = &["google_pubsub_", "google_dns_", "google_secret_", "azurerm_dns_", "azurerm_key_vault"];

pub fn check(options: &Pages, name: &str, package: &Package) -> Result<()> {
    let plan = Plan::new(package, &[])?;
    let translator = Translator::new(&plan, []);
    let is_whole = !options.sample || package.resources.len() < 100;
    let (mut seen, mut examples, mut missed) = (HashSet::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (token, text) in
        descriptions(package).filter(|(token, _)| is_whole || SAMPLED.iter().any(|part| token.contains(part)))
    {
        let description = Description::for_engine(Engine::Terraform, text);
        for source in description.examples().iter().filter(|source| seen.insert(source.text.clone())) {
            match translator.translate(&source.text) {
                Ok(example) => examples.push(example),
                Err(reason) => {
                    let class =
                        [Translator::INVALID, Translator::MISFIT].into_iter().find(|class| reason.contains(class));
                    missed.entry(class).or_default().push(format!("{token} ({}): {reason}", source.title));
                }
            }
        }
    }
    missed.values().flatten().filter(|_| options.reasons).for_each(|reason| println!("    not translated: {reason}"));
    let [invalid, misfits, ours] =
        [Some(Translator::INVALID), Some(Translator::MISFIT), None].map(|class| missed.get(&class).map_or(0, Vec::len));
    let untyped = examples.iter().filter(|example| example.is_partly_untyped).count();
    println!("  distinct examples: {}; {invalid} are not valid HCL, and {misfits} do not fit the schema", seen.len());
    println!(
        "    of the others, translated: {}; {untyped} are partly untyped",
        share(examples.len(), examples.len() + ours)
    );
    ensure!(percent(examples.len(), examples.len() + ours) >= TRANSLATED, "that is under {TRANSLATED}%");
    // Calling an example a misfit must not be a way to pass.
    ensure!(examples.len() * 2 > seen.len(), "fewer than half of all the examples are translated");
    if !options.count {
        let mut failures = 0;
        for (number, batch) in examples.chunks(BATCH).enumerate() {
            let folder = format!("{}-{number}", name.replace('.', "-"));
            failures += usize::from(compile(&folder, package, batch).inspect_err(|error| println!("{error}")).is_err());
        }
        ensure!(failures == 0, "{failures} batches do not compile with no warning");
        println!("    all of those compile with no warning");
    }
    Ok(())
}

/// Checks the examples with Clippy, against a crate that has only what they use.
fn compile(folder: &str, package: &Package, examples: &[Example]) -> Result<()> {
    let workspace = Workspace::empty(&format!("pages-{folder}"));
    let mut batch = Batch::new(folder, |_| true);
    for mut example in examples.iter().cloned() {
        // A crate from use has no features.
        example.needs.sdks.values_mut().for_each(BTreeSet::clear);
        batch.add(&example);
    }
    let name = batch.write(&workspace)?;
    let usage = Usage::scan(&[workspace.dir().join(&name)])?;
    let krate = Crate::new(Source { used_by: Some(&usage), ..Source::from(package) });
    sweep::generate(workspace.dir().join(folder), vec![krate])?;
    Batch::lint(&workspace, &name)
}
