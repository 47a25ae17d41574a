//! The files that tie a module's items together: `lib.rs`, and each `mod.rs`.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;

use super::docs::Docs;
use super::layout::{Content, Layout, Unit, folder};
use super::syntax::literal;
use super::{CrateOptions, fitted, rendered};
use crate::model::{self, Engine, KUBERNETES, SchemaKind};
use crate::plan::api::{Call, Form};
use crate::plan::{self, Path, Plan, Space};

#[derive(Template)]
#[template(path = "rust/module.rs.j2", escape = "none")]
struct Module<'t> {
    docs: String,
    is_root: bool,
    is_terraform: bool,
    runtime: &'t str,
    package: &'t str,
    /// Public modules, each with the feature that gates it.
    children: Vec<(Option<&'t str>, &'t str)>,
    /// The feature that gates what all its items share.
    gate: Option<&'t str>,
    items: Vec<SourceFile<'t>>,
    types: Vec<SourceFile<'t>>,
    states: Vec<(&'t str, &'t str)>,
    missing: BTreeSet<&'t str>,
}

/// A file of the module.
struct SourceFile<'t> {
    /// The feature that gates it, if the whole module is not.
    gate: Option<&'t str>,
    stem: &'t str,
    /// What it gives to its module. The file of configuration variables lists none, and gives all.
    exports: Vec<String>,
}

/// The `mod.rs` of the folder `types` or `items`.
#[derive(Template)]
#[template(path = "rust/folder.rs.j2", escape = "none")]
struct Folder<'t> {
    files: &'t [SourceFile<'t>],
    /// Further names of its types, each with the name that the type is defined under.
    twins: Option<&'t BTreeMap<&'t str, &'t str>>,
    is_terraform: bool,
}

#[derive(Template)]
#[template(path = "rust/package.rs.j2", escape = "none")]
struct Package<'t> {
    package: &'t model::Package,
    version: Option<String>,
    is_crates_version: bool,
    /// The way from the crate's folder to that of a local module.
    module_folder: Option<&'t str>,
    /// The library whose provider serves custom resources.
    provider_library: Option<String>,
}

pub fn render<'p>(
    plan: &'p Plan<'_>,
    docs: &Docs<'_, '_>,
    layout: &'p Layout<'p, '_>,
    options: &CrateOptions,
) -> Vec<(String, String)> {
    let version = plan.package.version.as_ref().filter(|_| plan.package.takes_version());
    let serving = plan.dependency(KUBERNETES).filter(|_| plan.package.kind == SchemaKind::CustomResources);
    let package = rendered(&Package {
        package: plan.package,
        version: version.map(ToString::to_string),
        is_crates_version: version == Some(&options.version),
        module_folder: options.module_folder.as_deref(),
        provider_library: serving.map(Plan::library),
    });
    let mut files = Vec::new();
    for module in &plan.modules {
        let (types, items): (Vec<_>, Vec<_>) =
            layout.units_in(&module.path).iter().partition(|unit| matches!(unit.content, Content::Types(_)));
        let objects = layout.units_in(&module.path).iter().flat_map(|unit| unit.objects(plan)).map(|id| &plan[id]);
        let written = objects.filter(|object| object.args.as_ref().is_some_and(Path::is_local));
        let states = items.iter().filter_map(|unit| match unit.content {
            Content::Resource(item) => Some((unit.stem.as_str(), plan[item.state?].args.as_ref()?.name.as_str())),
            _ => None,
        });
        let children = plan.children(module).map(|(name, child)| (whole_gate(plan, child), name));
        let is_gated_whole = whole_gate(plan, module).is_some();
        let own_gate = module.feature.as_deref().filter(|_| module.gated && !is_gated_whole);
        let source_file = |unit: &&'p Unit<'p, '_>| SourceFile {
            gate: plan.gate(unit.placement).filter(|_| !is_gated_whole),
            stem: &unit.stem,
            exports: exports(plan, unit),
        };
        let is_terraform = plan.package.engine == Engine::Terraform;
        let template = Module {
            docs: docs.module(module, own_gate.is_none()),
            is_root: module.path.is_empty(),
            is_terraform,
            runtime: plan.package.engine.name(),
            package: &package,
            children: children.collect(),
            gate: own_gate,
            items: items.iter().map(source_file).collect(),
            types: types.iter().map(source_file).collect(),
            states: states.collect(),
            missing: written.flat_map(|object| object.required().map(|field| field.name.as_str())).collect(),
        };
        let folder = folder(&module.path);
        files.push((format!("{folder}{}.rs", if template.is_root { "lib" } else { "mod" }), fitted(&template)));
        let items = is_terraform.then_some(("items", &template.items));
        for (name, held) in items.into_iter().chain([("types", &template.types)]).filter(|(_, held)| !held.is_empty()) {
            let twins = layout.twins.names.get(module.path.as_str());
            files.push((format!("{folder}{name}/mod.rs"), fitted(&Folder { files: held, twins, is_terraform })));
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

/// The names that a file gives to its module.
fn exports(plan: &Plan<'_>, unit: &Unit<'_, '_>) -> Vec<String> {
    let items: Vec<_> = match unit.content {
        Content::Resource(item) => plan.api().of_resource(item).collect(),
        Content::Function(item) => plan.api().of_function(item).collect(),
        Content::Config(_) | Content::Types(_) => Vec::new(),
    };
    let in_module = items.into_iter().filter(|item| item.path.space == Space::Items);
    let named = in_module.filter(|item| !matches!(item.form, Form::Function(_, Call::Method)));
    named.map(|item| item.path.name).collect::<BTreeSet<_>>().into_iter().collect()
}
