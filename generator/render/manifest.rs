//! A generated crate's `Cargo.toml`.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use base64::Engine as _;
use toml_edit::{InlineTable, Value};

use super::{rendered, runtime_package};
use crate::model::Engine;
use crate::plan::Plan;
use crate::program::Needs;

/// What a crate's manifest needs besides its plan.
#[derive(Debug, Clone)]
pub struct CrateOptions {
    /// The crate's own version.
    pub version: semver::Version,
    pub license: Option<String>,
    pub runtime: Location,
    /// The other SDK crates that it may use, by name.
    pub crates: BTreeMap<String, Location>,
}

/// Where Cargo finds a dependency.
#[derive(Debug, Clone, PartialEq)]
pub enum Location {
    /// `path` is relative to the dependent, with `/` between its parts. `cargo package` needs the `version`.
    Path {
        path: String,
        version: String,
    },
    Git {
        url: String,
        rev: Option<String>,
    },
    /// A version requirement.
    Registry(String),
}

impl Location {
    /// The dependency as a manifest spells it.
    pub fn to_toml(&self) -> InlineTable {
        let entries = match self {
            Self::Path { path, version } => [("path", Some(path)), ("version", Some(version))],
            Self::Git { url, rev } => [("git", Some(url)), ("rev", rev.as_ref())],
            Self::Registry(version) => [("version", Some(version)), ("path", None)],
        };
        entries.into_iter().filter_map(|(key, value)| Some((key, value?.as_str()))).collect()
    }
}

#[derive(Template)]
#[template(path = "crate/Cargo.toml.j2", escape = "none")]
struct Manifest<'t, 'a> {
    plan: &'t Plan<'a>,
    options: &'t CrateOptions,
    description: String,
    rust_version: &'t str,
    dependencies: Vec<(&'t str, InlineTable)>,
    dev_dependencies: Vec<(&'t str, InlineTable)>,
}

pub(super) fn render(plan: &Plan<'_>, examples: &Needs, options: &CrateOptions) -> String {
    let package = plan.package;
    let mut runtime = InlineTable::from_iter([("package", runtime_package(package.engine))]);
    runtime.extend(options.runtime.to_toml());
    let mut dependencies = vec![(package.engine.name(), runtime)];
    let sdk = |name: &String, features: &BTreeSet<String>| {
        let mut dependency = options.crates[name].to_toml();
        if !features.is_empty() {
            dependency.insert("features", Value::Array(features.iter().collect()));
        }
        dependency
    };
    dependencies.extend(plan.uses.iter().map(|(name, features)| (name.as_str(), sdk(name, features))));
    let mut dev_dependencies: Vec<_> = examples
        .crates
        .iter()
        .map(|(name, version)| (*name, InlineTable::from_iter([("version", *version)])))
        .collect();
    for (name, features) in &examples.sdks {
        let mut dependency = sdk(name, features);
        // `cargo package` leaves out one that has only a path, so two crates can use each other in examples.
        if dependency.contains_key("path") {
            dependency.remove("version");
        }
        dev_dependencies.push((name, dependency));
    }
    dependencies.iter_mut().chain(&mut dev_dependencies).for_each(|(_, dependency)| dependency.fmt());

    let provider = package.display_name.as_ref().unwrap_or(&package.name);
    let description = format!("A typed SDK for the {:?} provider {provider}", package.engine);
    rendered(&Manifest {
        plan,
        options,
        description,
        rust_version: env!("CARGO_PKG_RUST_VERSION"),
        dependencies,
        dev_dependencies,
    })
}

fn quoted(text: &str) -> Value {
    text.into()
}

fn base64(bytes: &[u8]) -> String {
    base64::prelude::BASE64_STANDARD.encode(bytes)
}
