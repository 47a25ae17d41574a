//! `cargo xtask used`: each translated example of GCP, taken as a program, compiles against the crate that is generated
//! from its own use.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use cratewright::Package;
use cratewright::generate::Crate;
use cratewright::internal::plan::{Plan, Source};
use cratewright::internal::program::{Example, Translator};
use cratewright::internal::prose;
use cratewright::usage::Usage;
use testkit::Workspace;

use crate::{process, schemas, sweep};

/// A sample takes one program of this many.
const SAMPLE_STEP: usize = 60;

#[derive(clap::Args)]
pub struct Used {
    /// Only some of the examples.
    #[arg(long)]
    sample: bool,
}

impl Used {
    pub fn run(self) -> Result<ExitCode> {
        let mut packages = vec![cratewright::read::file(&schemas::release("gcp/gcp-7.21.0"))?.package];
        for name in ["random", "tls"] {
            packages.extend(schemas::supplier(name, "")?);
        }
        let programs = programs(&packages)?;
        let step = if self.sample { SAMPLE_STEP } else { 1 };
        let chosen: Vec<_> = programs.values().enumerate().step_by(step).collect();
        ensure!(!chosen.is_empty(), "no example was translated");
        let workspace = Workspace::empty("used");
        let mut bytes = 0;
        for (number, example) in &chosen {
            bytes += write(&workspace, &packages, *number, example)?;
        }
        process::run(workspace.cargo("check").args(["--quiet", "--workspace", "--keep-going"]))?;
        println!(
            "{} of {} distinct examples compile with no warning against crates of their own, of {} kB on average.",
            chosen.len(),
            programs.len(),
            bytes / chosen.len() / 1000
        );
        Ok(ExitCode::SUCCESS)
    }
}

/// The translated examples of the first package, by their code.
fn programs(packages: &[Package]) -> Result<BTreeMap<String, Example>> {
    let plans = packages.iter().map(|package| Plan::new(package, &[])).collect::<Result<Vec<_>, _>>()?;
    let translator = Translator::new(&plans[0], &plans[1..]);
    let mut programs = BTreeMap::new();
    for (_, description) in sweep::descriptions(&packages[0]) {
        for source in prose::Description::parse(description).examples() {
            if let Ok(example) = translator.translate(&source.text) {
                programs.insert(example.code.clone(), example);
            }
        }
    }
    Ok(programs)
}

/// Writes one program and its crates, and gives their size. A workspace cannot have two packages of one name, so the
/// crates are numbered, and the program's manifest renames them.
fn write(workspace: &Workspace, packages: &[Package], number: usize, example: &Example) -> Result<usize> {
    let folder = format!("example-{number}");
    let mut manifest = format!(
        "[package]\nname = \"{folder}\"\nedition = \"2024\"\n\n[lints.rust]\nwarnings = \"deny\"\n\n[dependencies]\n"
    );
    let mut needed = Vec::new();
    for package in packages {
        let usual = Source::from(package).crate_name();
        if example.needs.sdks.contains_key(&usual) {
            let name = format!("{usual}-{number}");
            writeln!(manifest, "{usual} = {{ package = \"{name}\", path = \"../{name}\" }}")?;
            needed.push((package, name));
        }
    }
    example.needs.crates.iter().try_for_each(|(krate, version)| writeln!(manifest, "{krate} = \"{version}\""))?;
    workspace.write(format!("{folder}/program/Cargo.toml"), &manifest);
    workspace.write(format!("{folder}/program/src/main.rs"), &example.code);

    let out = workspace.dir().join(folder);
    let usage = Usage::scan(&[out.join("program")])?;
    let crates = needed.iter().map(|(package, name)| {
        Crate::new(Source { used_by: Some(&usage), crate_name: Some(name), ..Source::from(*package) })
    });
    let generated = sweep::generate(out, crates.collect())?;
    Ok(generated.folders.values().flat_map(|files| files.iter()).map(|(_, text)| text.len()).sum())
}
