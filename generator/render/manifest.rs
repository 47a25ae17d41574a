//! A generated crate's `Cargo.toml`.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use base64::Engine as _;
use toml_edit::{InlineTable, Value};

use super::{rendered, runtime_package};
use crate::model::{Engine, SchemaKind};
use crate::plan::Plan;
use crate::program::Needs;

/// What rustdoc can take within the 6.4 GB of docs.rs. GCP 7.21.0 has 51,000 setters and getters, and needs 5.0 GB.
const MOST_DOCUMENTED_METHODS: usize = 60_000;

/// What a crate's manifest needs besides its plan.
#[derive(Debug, Clone)]
pub struct CrateOptions {
    /// The crate's own version.
    pub version: semver::Version,
    pub license: Option<String>,
    pub runtime: Location,
    /// The other SDK crates that it may use, by name.
    pub crates: BTreeMap<String, Location>,
    /// The way from the crate's folder to that of its local module, with `/` between its parts.
    pub module_folder: Option<String>,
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
    fn to_toml(&self) -> InlineTable {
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
    license: Option<&'t str>,
    rust_version: &'t str,
    /// The features that its docs are built with, if not all.
    documented: Option<Vec<&'t str>>,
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

    let name = package.display_name.as_ref().unwrap_or(&package.name);
    let description = match package.kind {
        SchemaKind::Provider => format!("A typed SDK for the {:?} provider {name}", package.engine),
        SchemaKind::Module => format!("A typed call of the Terraform module {name}"),
        SchemaKind::CustomResources => format!("A typed Pulumi SDK for the Kubernetes custom resources of {name}"),
    };
    rendered(&Manifest {
        plan,
        options,
        description,
        license: options.license.as_deref().or(package.license.as_deref()),
        documented: documented(plan, MOST_DOCUMENTED_METHODS),
        rust_version: env!("CARGO_PKG_RUST_VERSION"),
        dependencies,
        dev_dependencies,
    })
}

/// The features with at most that many setters and getters between them, smallest first. `None` if that is all of them.
fn documented<'p>(plan: &'p Plan<'_>, most_methods: usize) -> Option<Vec<&'p str>> {
    let mut methods: BTreeMap<Option<&str>, usize> = BTreeMap::new();
    let resources = plan.resources.iter().map(|resource| (&resource.path, &plan[resource.outputs]));
    let structs =
        plan.objects.iter().flat_map(|object| object.args.iter().chain(&object.output).map(move |path| (path, object)));
    for (path, object) in resources.chain(structs).filter(|(path, _)| path.is_local()) {
        *methods.entry(plan.gate(&path.placement)).or_default() += object.fields.len();
    }
    if methods.values().sum::<usize>() <= most_methods {
        return None;
    }
    let mut smallest_first: Vec<_> = plan.gates().collect();
    smallest_first.sort_by_key(|feature| methods.get(&Some(feature)));
    let mut chosen = BTreeSet::<&str>::new();
    for feature in smallest_first {
        let mut enabled = plan.enabled_by([feature]);
        enabled.retain(|name| plan.features.contains_key(*name));
        enabled.extend(&chosen);
        let size: usize = enabled.iter().copied().map(Some).chain([None]).filter_map(|name| methods.get(&name)).sum();
        if size <= most_methods {
            chosen = enabled;
        }
    }
    Some(chosen.into_iter().collect())
}

fn quoted(text: &str) -> Value {
    text.into()
}

fn base64(bytes: &[u8]) -> String {
    base64::prelude::BASE64_STANDARD.encode(bytes)
}

#[cfg(test)]
mod tests {
    use crate::generate::{Crate, Job};
    use crate::plan::Plan;
    use crate::read;

    /// The module `a` has one setter and needs `c`, which has three. `b` has two.
    const SCHEMA: &str = "
name: p
resources:
  p:a:A: { inputProperties: { x: { $ref: '#/types/p:c:C' } } }
  p:b:B: { inputProperties: { x: { type: string }, y: { type: string } } }
types:
  p:c:C: { type: object, properties: { x: { type: string }, y: { type: string }, z: { type: string } } }
";

    #[test]
    fn docs_are_built_with_the_features_that_fit() {
        let package = read::parse("schema", SCHEMA).unwrap().package;
        let plan = Plan::new(&package, &[]).unwrap();
        assert_eq!(super::documented(&plan, 6), None);
        assert_eq!(super::documented(&plan, 5).unwrap(), ["a", "c"]);
        assert_eq!(super::documented(&plan, 3).unwrap(), ["b"]);
    }

    #[test]
    fn the_licence_is_the_users_or_else_the_schemas() {
        let line = |in_schema: &str, given: Option<&str>| {
            let package = read::parse("schema", &format!("{SCHEMA}license: {in_schema}")).unwrap().package;
            let krate = Crate { license: given.map(str::to_owned), ..Crate::new(&package) };
            let generated = Job::new("out", vec![krate]).render().unwrap();
            let mut lines = generated.folders["pulumi-p"].get("Cargo.toml").unwrap().lines();
            lines.find_map(|line| line.strip_prefix("license = ")).map(str::to_owned)
        };
        assert_eq!(line("MIT OR Apache-2.0", None).unwrap(), "\"MIT OR Apache-2.0\"");
        assert_eq!(line("Apache-2.0", Some("MIT")).unwrap(), "\"MIT\"");
        for prose in ["All rights reserved", "Apache 2.0", "https://example.com/terms"] {
            assert_eq!(line(prose, None), None);
        }
    }
}
