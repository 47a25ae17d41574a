//! `cargo xtask pages`: real providers' pages describe their properties, each with the right sentence, and their
//! examples become Rust that compiles with no warning.

mod attribution;
mod examples;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cratewright::Package;
use cratewright::internal::model::{Property, ResourceKind, Shape};
use cratewright::read::{self, Schema};

use crate::schemas;
use crate::sweep::{percent, share};

/// The pages, and the schema that goes with them.
const PROVIDERS: &[(&str, &str)] = &[
    ("azurerm-4.74.0", "large/terraform-azurerm-4.74.0"),
    ("google-7.33.0", "terraform/google-7.33.0"),
    ("local-2.9.0", "terraform/local-2.9.0"),
    ("random-3.9.0", "terraform/random-3.9.0"),
    ("time-0.14.0", "terraform/time-0.14.0"),
    ("tls-4.2.1", "terraform/tls-4.3.0"),
];

/// The least share of top-level arguments that must have a description, in percent.
const DESCRIBED: f64 = 95.0;

#[derive(clap::Args)]
pub struct Pages {
    /// Only the providers whose name contains this.
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// Reads every page, but translates and compiles the examples of only a few services of the large providers.
    #[arg(long)]
    sample: bool,
    /// Lists each argument that has no description, each doubtful one, and why each example is not translated.
    #[arg(long)]
    reasons: bool,
    /// Compiles nothing.
    #[arg(long)]
    count: bool,
}

impl Pages {
    pub fn run(self) -> Result<ExitCode> {
        let chosen: Vec<_> = PROVIDERS.iter().filter(|(name, _)| name.contains(&self.filter)).collect();
        ensure!(!chosen.is_empty(), "no provider's name contains {:?}", self.filter);
        for (name, schema) in chosen {
            println!("{name}");
            self.provider(name, schema).with_context(|| (*name).to_owned())?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn provider(&self, name: &str, schema: &str) -> Result<()> {
        let version = schema.rsplit('-').next().map(read::version).transpose()?;
        let (bare, dir) = (read::file(&schemas::release(schema))?.with_version(version), schemas::pages(name)?);
        let (Schema { package, warnings }, bare) = (bare.clone().with_pages(&dir)?, bare.package);
        warnings.iter().for_each(|warning| println!("  {warning}"));
        let mut undescribed = without_descriptions(&package);
        undescribed.pages.clear();
        ensure!(undescribed == without_descriptions(&bare), "the pages changed more than descriptions");
        self.coverage(&package)?;
        let merged = Schema { package: undescribed, warnings }.with_pages(&dir)?.package;
        attribution::check(&bare, &merged, self.reasons)?;
        examples::check(self, name, &package)
    }

    fn coverage(&self, package: &Package) -> Result<()> {
        let items = || package.resources.iter().filter(|(_, item)| item.kind != ResourceKind::Provider);
        let arguments = items().flat_map(|(token, item)| item.inputs.iter().map(move |property| (token, property)));
        let (described, bare): (Vec<_>, Vec<_>) = arguments.partition(|(_, it)| !it.docs.description.is_empty());
        for (token, property) in bare.iter().filter(|_| self.reasons) {
            println!("    no description: {token}.{}", property.name);
        }
        let all = described.len() + bare.len();
        let with_page = items().filter(|(token, _)| package.pages.contains_key(*token)).count();
        println!("  items with a page: {}", share(with_page, items().count()));
        println!("  top-level arguments with a description: {}", share(described.len(), all));
        let is_own = |(_, property): &&(_, &Property)| property.name != "timeouts";
        let [some, none] = [&described, &bare].map(|arguments| arguments.iter().filter(is_own).count());
        println!("    without the `timeouts` blocks: {}", share(some, some + none));
        let (described_anywhere, anywhere) = properties(package)
            .fold((0, 0), |(some, all), (_, it)| (some + usize::from(!it.docs.description.is_empty()), all + 1));
        println!("  all properties with a description: {}", share(described_anywhere, anywhere));
        ensure!(package.name != "azurerm" || percent(described.len(), all) >= DESCRIBED, "that is under {DESCRIBED}%");
        Ok(())
    }
}

/// Each property of a resource or nested type once, with its owner's token.
fn properties(package: &Package) -> impl Iterator<Item = (&str, &Property)> {
    let own = package.resources.iter().flat_map(|(token, item)| {
        let outputs = item.outputs.iter().filter(|property| !property.is_written());
        item.inputs.iter().chain(outputs).map(move |property| (token.as_str(), property))
    });
    own.chain(package.types.iter().flat_map(|(token, ty)| {
        let members = if let Shape::Object(members) = &ty.shape { &members[..] } else { &[] };
        members.iter().map(move |property| (token.as_str(), property))
    }))
}

fn without_descriptions(package: &Package) -> Package {
    let mut package = package.clone();
    let (mut docs, mut lists) = (Vec::new(), Vec::new());
    for item in package.resources.values_mut() {
        docs.push(&mut item.docs);
        lists.extend([&mut item.inputs, &mut item.outputs]);
    }
    for function in package.functions.values_mut() {
        docs.push(&mut function.docs);
        lists.push(&mut function.inputs);
    }
    for ty in package.types.values_mut() {
        docs.push(&mut ty.docs);
        lists.extend(if let Shape::Object(members) = &mut ty.shape { Some(members) } else { None });
    }
    let members = lists.into_iter().flatten().map(|property| &mut property.docs);
    docs.into_iter().chain(members).for_each(|docs| docs.description.clear());
    package
}
