//! Reads a Terraform module's `variable` and `output` blocks as the inputs and outputs of one resource.

mod types;

use std::collections::{HashMap, HashSet};

use self::types::Types;
use super::folder::README;
use super::{Schema, Texts};
use crate::model::{Access, Docs, Engine, ItemName, Package, Property, Resource, ResourceKind, SchemaKind};
use crate::program::syntax::hcl::{Block, Configuration};
use crate::program::syntax::tree::{Expr, ExprKind, Fault};
use crate::program::syntax::with_deep_stack;
use crate::{Error, Result};

/// The token of the call, with which those of its types begin. It does not depend on what the package is called.
const TOKEN: &str = "module";

/// Reads the module whose own files are `files`, as the package `name`.
pub fn read(files: &Texts, name: &str) -> Result<Schema> {
    let in_folder = |error: Error| Error { file: Some(files.origin_of(error.file.as_deref().unwrap_or(""))), ..error };
    let module = Configuration::read(&files.files, &|_, _, _| None).map_err(in_folder)?;
    let mut types = Types::default();
    let call = with_deep_stack(|| call(&module, &mut types)).map_err(|fault| in_folder(module.error(fault)))?;
    let description = files.files.get(README).map_or("", |readme| introduction(readme)).to_owned();
    let paragraphs = [description.clone(), provider_note(&module)];
    let docs = Docs { description: paragraphs.join("\n\n").trim().to_owned(), deprecation: None };
    let call = Resource { name: ItemName { module: Vec::new(), name: name.to_owned() }, docs, ..call };
    let package = Package {
        engine: Engine::Terraform,
        kind: SchemaKind::Module,
        name: name.to_owned(),
        description,
        resources: [(TOKEN.to_owned(), call)].into(),
        types: types.found,
        ..Package::default()
    };
    Ok(Schema { package, warnings: Vec::new() })
}

fn call(module: &Configuration, types: &mut Types) -> Result<Resource, Fault> {
    let mut call = Resource { kind: ResourceKind::Module, ..Resource::default() };
    for block in module.all("variable") {
        let (name, default) = (block.label(0), block.attributes.get("default"));
        let (secret, is_ephemeral) = (flag(block, "sensitive"), flag(block, "ephemeral"));
        types.hides_defaults = secret || is_ephemeral;
        call.inputs.push(Property {
            docs: docs(block),
            required: default.is_none(),
            secret,
            access: if is_ephemeral { Access::WriteOnly } else { Access::ReadWrite },
            ..types.property(name, name, block.attributes.get("type"), default)?
        });
    }
    types.hides_defaults = false;
    let mut sensitive = Sensitive::new(module);
    for block in module.all("output") {
        let name = block.label(0);
        let is_derived = block.attributes.get("value").is_some_and(|value| sensitive.reaches(value));
        call.outputs.push(Property {
            docs: docs(block),
            secret: flag(block, "sensitive") || is_derived,
            access: Access::ReadOnly,
            // A type is never inferred, or a change inside the module would break its callers.
            ..types.property(name, &format!("output.{name}"), block.attributes.get("type"), None)?
        });
    }
    call.inputs.sort_by(|a, b| a.name.cmp(&b.name));
    call.outputs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(call)
}

/// The engine converts `"true"` too.
fn flag(block: &Block, name: &str) -> bool {
    block
        .attributes
        .get(name)
        .is_some_and(|value| value.kind == ExprKind::Bool(true) || value.as_text() == Some("true"))
}

fn text<'b>(block: &'b Block, name: &str) -> Option<&'b str> {
    Some(block.attributes.get(name)?.as_text()?.trim())
}

/// The description, with what each validation says when it fails.
fn docs(block: &Block) -> Docs {
    let rules = block.all("validation").filter_map(|rule| text(rule, "error_message"));
    let rules = rules.map(|message| format!("Validated: {message}"));
    let paragraphs = Vec::from_iter(text(block, "description").map(str::to_owned).into_iter().chain(rules));
    Docs { description: paragraphs.join("\n\n"), deprecation: text(block, "deprecated").map(str::to_owned) }
}

/// The first paragraph that is no heading, badge or HTML. The rest of a README is about calling the module from HCL.
fn introduction(readme: &str) -> &str {
    // What `terraform-docs` writes begins with that heading, and often with "No requirements."
    let ends = ["```", "## Requirements"].into_iter().filter_map(|end| readme.find(end));
    let top = &readme[..ends.min().unwrap_or(readme.len())];
    let is_underlined = |text: &str| text.ends_with("==") || text.ends_with("--");
    let paragraphs = top.split("\n\n").map(str::trim);
    let mut bodies =
        paragraphs.map(|text| text.strip_prefix('#').map_or(text, |rest| rest.split_once('\n').unwrap_or_default().1));
    bodies.find(|text| text.starts_with(char::is_alphabetic) && !is_underlined(text)).unwrap_or_default()
}

/// Names the provider configurations that a call has to pass, since a module does not inherit them.
fn provider_note(module: &Configuration) -> String {
    let entries = module.required_providers();
    let lists = entries.filter_map(|entry| entry.value.literal_fields().ok()?.get("configuration_aliases"));
    let aliases = lists.flat_map(|list| list.literal_items().unwrap_or_default());
    let aliases: Vec<_> = aliases.filter_map(|alias| alias.as_text().map(str::to_owned).or(alias.source())).collect();
    if aliases.is_empty() {
        return String::new();
    }
    format!("A call has to pass `{}` with `ModuleOptions::provider`.", aliases.join("`, `"))
}

/// Finds the outputs that are made from a sensitive variable. The engine marks them, though they need not say so.
struct Sensitive<'m> {
    variables: HashSet<&'m str>,
    locals: HashMap<&'m str, &'m Expr>,
    /// The locals that are known to reach none.
    clean: HashSet<&'m str>,
}

impl<'m> Sensitive<'m> {
    fn new(module: &'m Configuration) -> Self {
        let variables = module.all("variable").filter(|block| flag(block, "sensitive")).map(|block| block.label(0));
        let locals = module.all("locals").flat_map(|block| block.attributes.iter());
        let locals = locals.filter_map(|local| Some((local.name()?, &local.value)));
        Self { variables: variables.collect(), locals: locals.collect(), clean: HashSet::new() }
    }

    fn reaches(&mut self, value: &'m Expr) -> bool {
        let (mut pending, mut seen) = (vec![value], HashSet::new());
        while let Some(value) = pending.pop() {
            let (start, steps) = value.traversal();
            match (&start.kind, steps.first().and_then(|step| step.as_text())) {
                (ExprKind::Call { name, .. }, _) if name == "nonsensitive" => {}
                (ExprKind::Call { name, .. }, _) if name == "sensitive" => return true,
                (ExprKind::Variable(root), Some(name)) if root == "var" && self.variables.contains(name) => {
                    return true;
                }
                (ExprKind::Variable(root), Some(name)) if root == "local" => {
                    pending.extend(steps);
                    pending.extend(self.locals.get(name).filter(|_| !self.clean.contains(name) && seen.insert(name)));
                }
                _ => pending.extend(value.parts()),
            }
        }
        self.clean.extend(seen);
        false
    }
}
