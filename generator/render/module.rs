//! The files that tie a module's items together: `lib.rs`, and each `mod.rs`.

use std::collections::BTreeSet;

use askama::Template;

use super::docs::Docs;
use super::layout::{Content, Layout, Unit, folder};
use super::syntax::literal;
use super::{CrateOptions, rendered};
use crate::model::{self, Engine};
use crate::plan::{self, Path, Plan, Space};

#[derive(Template)]
#[template(path = "rust/module.rs.j2", escape = "none")]
struct Module<'t> {
    docs: String,
    is_root: bool,
    is_terraform: bool,
    runtime: &'t str,
    package: &'t str,
    /// Public modules, each with the line that gates it.
    children: Vec<(String, &'t str)>,
    /// The line that gates what all its items share.
    gate: String,
    items: Vec<SourceFile<'t>>,
    types: Vec<SourceFile<'t>>,
    states: Vec<(&'t str, &'t str)>,
    missing: BTreeSet<&'t str>,
}

/// A file of the module.
struct SourceFile<'t> {
    /// The line that gates it, if the whole module is not.
    gate: String,
    stem: &'t str,
    /// What it gives to its module, as a `use` line ends.
    exports: String,
}

/// The `mod.rs` of the folder `types` or `items`.
#[derive(Template)]
#[template(path = "rust/folder.rs.j2", escape = "none")]
struct Folder<'t> {
    files: &'t [SourceFile<'t>],
    is_terraform: bool,
}

#[derive(Template)]
#[template(path = "rust/package.rs.j2", escape = "none")]
struct Package<'t> {
    package: &'t model::Package,
    version: String,
}

pub fn render<'p>(
    plan: &'p Plan<'_>,
    docs: &Docs<'_, '_>,
    layout: &'p Layout<'p, '_>,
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
        let children = plan.children(module).map(|(name, child)| (cfg(whole_gate(plan, child)), name));
        let is_gated_whole = whole_gate(plan, module).is_some();
        let own_gate = module.feature.as_deref().filter(|_| module.gated && !is_gated_whole);
        let source_file = |unit: &&'p Unit<'p, '_>| SourceFile {
            gate: cfg(plan.gate(unit.home).filter(|_| !is_gated_whole)),
            stem: &unit.stem,
            exports: match exports(plan, unit)[..] {
                [name] => name.to_owned(),
                ref names => format!("{{{}}}", names.join(", ")),
            },
        };
        let is_terraform = plan.package.engine == Engine::Terraform;
        let template = Module {
            docs: docs.module(module, own_gate.is_none()),
            is_root: module.path.is_empty(),
            is_terraform,
            runtime: plan.package.engine.name(),
            package: &package,
            children: children.collect(),
            gate: cfg(own_gate),
            items: items.iter().map(source_file).collect(),
            types: types.iter().map(source_file).collect(),
            states: states.collect(),
            missing: written.flat_map(|object| object.required().map(|field| field.name.as_str())).collect(),
        };
        let folder = folder(&module.path);
        files.push((format!("{folder}{}.rs", if template.is_root { "lib" } else { "mod" }), rendered(&template)));
        let items = is_terraform.then_some(("items", &template.items));
        for (name, held) in items.into_iter().chain([("types", &template.types)]).filter(|(_, held)| !held.is_empty()) {
            files.push((format!("{folder}{name}/mod.rs"), rendered(&Folder { files: held, is_terraform })));
        }
    }
    files
}

/// The feature that gates a module's declaration. A module is gated whole, so that the compiler can name the feature to
/// enable, unless a module within it has another feature.
fn whole_gate<'p>(plan: &Plan<'_>, module: &'p plan::Module) -> Option<&'p str> {
    let is_uniform = plan.descendants(module).iter().all(|other| other.feature == module.feature);
    module.feature.as_deref().filter(|_| module.gated && is_uniform)
}

/// The line that gates an item on `feature`, if there is one.
fn cfg(feature: Option<&str>) -> String {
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
