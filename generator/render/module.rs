//! The files that tie a module's items together: `lib.rs`, and each `mod.rs`.

use std::collections::BTreeSet;

use askama::Template;

use super::docs::Docs;
use super::layout::{Content, Layout, Unit, child_name, folder};
use super::syntax::literal;
use super::{CrateOptions, rendered};
use crate::model::{self, Engine};
use crate::plan::{self, Path, Plan, Space};

#[derive(Template)]
#[template(path = "rust/module.rs.j2", escape = "none")]
struct Module<'t> {
    docs: String,
    is_root: bool,
    runtime: &'t str,
    package: &'t str,
    /// Public modules, each with the line that gates it.
    children: Vec<(String, &'t str)>,
    /// The line that gates each of its own items.
    gate: String,
    /// Private modules, each with the names that it exports.
    files: Vec<(&'t str, Vec<&'t str>)>,
    has_types: bool,
    states: Vec<(&'t str, &'t str)>,
    missing: BTreeSet<&'t str>,
}

#[derive(Template)]
#[template(path = "rust/types.rs.j2", escape = "none")]
struct Types<'t> {
    stems: Vec<&'t str>,
    scoped: bool,
}

#[derive(Template)]
#[template(path = "rust/package.rs.j2", escape = "none")]
struct Package<'t> {
    package: &'t model::Package,
    version: String,
}

pub fn render(
    plan: &Plan<'_>,
    docs: &Docs<'_, '_>,
    layout: &Layout<'_, '_>,
    options: &CrateOptions,
) -> Vec<(String, String)> {
    let version = match &plan.package.version {
        Some(version) if *version == options.version => "Some(env!(\"CARGO_PKG_VERSION\"))".to_owned(),
        version => format!("{:?}", version.as_ref().map(ToString::to_string)),
    };
    let package = rendered(&Package { package: plan.package, version });
    let mut files = Vec::new();
    for module in &plan.modules {
        let (types, items): (Vec<_>, Vec<_>) =
            layout.units_in(&module.path).iter().partition(|unit| matches!(unit.content, Content::Types(_)));
        let objects = layout.units_in(&module.path).iter().flat_map(|unit| unit.objects(plan)).map(|id| &plan[id]);
        let written = objects.filter(|object| object.args.as_ref().is_some_and(Path::is_local));
        let states =
            items.iter().flat_map(|unit| structs(plan, unit, Space::State).map(|name| (unit.stem.as_str(), name)));
        let children = plan
            .modules
            .iter()
            .filter_map(|child| Some((gate(plan, child, true), child_name(&module.path, &child.path)?)));
        let template = Module {
            docs: docs.module(module, gate(plan, module, false).is_empty()),
            is_root: module.path.is_empty(),
            runtime: plan.package.engine.name(),
            package: &package,
            children: children.collect(),
            gate: gate(plan, module, false),
            files: items.iter().map(|unit| (unit.stem.as_str(), exports(plan, unit))).collect(),
            has_types: !types.is_empty(),
            states: states.collect(),
            missing: written.flat_map(|object| object.required().map(|field| field.name.as_str())).collect(),
        };
        let folder = folder(&module.path);
        files.push((format!("{folder}{}.rs", if template.is_root { "lib" } else { "mod" }), rendered(&template)));
        if template.has_types {
            let stems = types.iter().map(|unit| unit.stem.as_str()).collect();
            files.push((
                format!("{folder}types/mod.rs"),
                rendered(&Types { stems, scoped: plan.package.engine == Engine::Terraform }),
            ));
        }
    }
    files
}

/// The line that gates a module, on its declaration (`whole`) or on each of its items. A module is gated whole, so that
/// the compiler can name the feature to enable, unless a module within it has another feature.
fn gate(plan: &Plan<'_>, module: &plan::Module, whole: bool) -> String {
    let prefix = format!("{}::", module.path);
    let inner = plan.modules[plan.modules.partition_point(|other| other.path < prefix)..].iter();
    let is_uniform =
        inner.take_while(|other| other.path.starts_with(&prefix)).all(|other| other.feature == module.feature);
    let feature = module.feature.as_ref().filter(|_| module.gated && is_uniform == whole);
    feature.map(|feature| format!("#[cfg(feature = \"{feature}\")]\n")).unwrap_or_default()
}

/// The names that a file gives to its module.
fn exports<'p>(plan: &'p Plan<'_>, unit: &Unit<'p, '_>) -> Vec<&'p str> {
    let mut names: Vec<&str> = match unit.content {
        Content::Resource(item) => vec![&item.path.name],
        Content::Function(item) => [Some(&item.path.name), item.with_options.as_ref(), item.blocking.as_ref()]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect(),
        Content::Config(id) => plan[id].fields.iter().map(|field| field.getter.as_str()).collect(),
        Content::Types(_) => Vec::new(),
    };
    names.extend(structs(plan, unit, Space::Items));
    names
}

fn structs<'p, 'a>(
    plan: &'p Plan<'a>,
    unit: &Unit<'_, '_>,
    space: Space,
) -> impl Iterator<Item = &'p str> + use<'p, 'a> {
    let paths =
        unit.objects(plan).into_iter().flat_map(move |id| [&plan[id].args, &plan[id].output, &plan[id].projection]);
    paths.flatten().filter(move |path| path.space == space).map(|path| path.name.as_str())
}
