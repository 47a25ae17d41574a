//! The top level of the file, and the meta-arguments of its blocks.

use serde_json::{Value as Json, json};

use super::secrecy::Secrecy;
use super::{JsonMap, Renderer, Scope, Unset, literal, print, text};
use crate::error::{Error, Result};
use crate::shape::Shape;
use crate::stack::module::ModuleArgs;
use crate::stack::options::{Check, OutputOptions, ResourceOptions};
use crate::stack::repeat::Repeat;
use crate::stack::resource::{Declaration, Kind};
use crate::stack::variable::{RESERVED, VariableBlock};
use crate::stack::{Block, Content, Import, State};
use crate::value::Value;

/// The file's first entry, by which a later run knows that it may replace the file.
pub(crate) const NOTICE: &str = "Written by a Cratewright stack. Edit the Rust program, not this file.";

pub(crate) fn render(state: &State) -> Result<String> {
    let mut document = Document {
        state,
        renderer: Renderer::new(Some(state.id)),
        secrecy: Secrecy::new(state),
        json: json!({ "//": NOTICE }),
    };
    let mut errors = state.errors.clone();
    for (address, block) in &state.blocks {
        errors.extend(document.block(block).err().map(|error| error.at(address)));
    }
    errors.extend(document.state_changes().err());
    errors.extend(document.settings().err());
    Error::check(&errors)?;
    Ok(print(document.json))
}

struct Document<'a> {
    state: &'a State,
    renderer: Renderer,
    secrecy: Secrecy<'a>,
    /// Indexing makes the objects on the way, so no section is there until it has an entry. The engine refuses empty ones.
    json: Json,
}

impl Document<'_> {
    fn block(&mut self, Block { label, content, repeat }: &Block) -> Result<()> {
        let (renderer, repeat) = (&mut self.renderer, repeat.as_deref());
        match content {
            Content::Resource(provider) if provider.kind == Kind::Provider => {
                let mut body =
                    renderer.arguments(provider, &["alias", "count", "depends_on", "for_each", "source", "version"])?;
                put(&mut body, "alias", Some(label.as_str()).filter(|label| !label.is_empty()));
                push(&mut self.json["provider"][&provider.name], body.into());
            }
            Content::Resource(resource) => {
                let body = renderer.repeated(repeat, |renderer| renderer.resource(resource, label))?;
                self.json[resource.kind.section()][&resource.name][label] = body.into();
            }
            Content::Module(module) => {
                self.json["module"][label] = renderer.repeated(repeat, |renderer| renderer.module(module))?.into();
            }
            Content::Variable(variable) => self.json["variable"][label] = renderer.input_variable(variable)?.into(),
            Content::Local(value) => self.json["locals"][label] = renderer.template(value, Unset::Fill)?,
            Content::Output(value, options) => {
                let sensitive = options.sensitive || self.secrecy.is_sensitive(value);
                self.json["output"][label] = renderer.output(value, options, sensitive)?.into();
            }
        }
        Ok(())
    }

    /// `import`, `moved` and `removed`.
    fn state_changes(&mut self) -> Result<()> {
        let mut blocks = Vec::new();
        for import in &self.state.imports {
            blocks.push(("import", self.renderer.import(import).map_err(|error| error.at("import"))?.into()));
        }
        for (from, to) in &self.state.moves {
            let to = self.renderer.instance_address(to).map_err(|error| error.at("moved"))?;
            blocks.push(("moved", json!({ "from": from, "to": to })));
        }
        // Without `destroy`, OpenTofu forgets the object and Terraform destroys it.
        let removed = |from| ("removed", json!({ "from": from, "lifecycle": { "destroy": false } }));
        blocks.extend(self.state.removals.iter().map(removed));
        blocks.sort_by_cached_key(|(_, block)| print(block.clone()));
        for (section, block) in blocks {
            push(&mut self.json[section], block);
        }
        Ok(())
    }

    /// The `terraform` block. It comes last, when it is known which providers the others use.
    fn settings(&mut self) -> Result<()> {
        let mut providers = JsonMap::new();
        for package in self.state.packages.iter().chain(&self.renderer.packages) {
            let mut entry = JsonMap::new();
            put(&mut entry, "source", Some(package.source));
            put(&mut entry, "version", package.version);
            let entry = Json::from(entry);
            if let Some(other) = providers.insert(package.name.to_owned(), entry.clone()).filter(|old| *old != entry) {
                let message = format!("two crates pin it differently: {other} and {entry}");
                return Err(Error::new(message).at(format_args!("provider.{}", package.name)));
            }
        }
        let mut settings = JsonMap::new();
        put(&mut settings, "required_providers", Some(providers).filter(|_| !self.state.omit_required_providers));
        put(&mut settings, "required_version", self.state.required_version.as_deref());
        if let Some((kind, arguments)) = &self.state.backend {
            let backend = text::check_name(kind).and_then(|_| literal(arguments, text::check_constant));
            put(&mut settings, "backend", Some(json!({ kind: backend.map_err(|error| error.at("backend"))? })));
        }
        if !settings.is_empty() {
            self.json["terraform"] = settings.into();
        }
        Ok(())
    }
}

impl Renderer {
    fn repeated(
        &mut self,
        repeat: Option<&Repeat>,
        body: impl FnOnce(&mut Self) -> Result<JsonMap>,
    ) -> Result<JsonMap> {
        let Some(Repeat { each, counted, .. }) = repeat else { return body(self) };
        let (argument, key) = if *counted { ("count", "count.index") } else { ("for_each", "each.key") };
        let over = self.template(&each.over, Unset::Fill).map_err(|error| error.at(argument))?;
        let mut body = self.within(Scope { id: each.id, key: key.to_owned(), item: "each.value".to_owned() }, body)?;
        body.insert(argument.to_owned(), over);
        Ok(body)
    }

    /// What the provider reads. Its arguments that are named like the engine's own go in the escaping block, `_`.
    fn arguments(&mut self, declaration: &Declaration, reserved: &[&str]) -> Result<JsonMap> {
        let fields = declaration.body.fields().ok_or_else(|| Error::new("the arguments have to be a literal map"))?;
        let Some(spec) = declaration.spec else { return self.body(fields, &Shape::EMPTY) };
        self.packages.push(spec.package);
        let mut body = self.body(fields, spec.shape)?;
        let escaped: JsonMap = reserved.iter().filter_map(|key| body.remove_entry(*key)).collect();
        put(&mut body, "_", Some(escaped));
        Ok(body)
    }

    fn resource(&mut self, resource: &Declaration, label: &str) -> Result<JsonMap> {
        let reserved =
            ["connection", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "provisioner"];
        let mut body = self.arguments(resource, &reserved)?;
        let options = &resource.options;
        // The engine takes the first word of the type for the provider's name, which is wrong for `google-beta`.
        let unimplied =
            resource.spec.map(|spec| spec.package.name).filter(|name| resource.name.split('_').next() != Some(name));
        let provider = options.provider.as_ref().map(|provider| self.provider(provider)).transpose()?;
        put(&mut body, "provider", provider.as_deref().or(unimplied));
        put(&mut body, "depends_on", Some(self.depends_on(&options.depends_on)?));
        let address = format!("{}.{label}", resource.kind.prefix(&resource.name));
        put(&mut body, "lifecycle", Some(self.lifecycle(options, address).map_err(|error| error.at("lifecycle"))?));
        body.extend(self.body(&options.arguments, &Shape::EMPTY)?);
        Ok(body)
    }

    fn lifecycle(&mut self, options: &ResourceOptions, address: String) -> Result<JsonMap> {
        let mut body = JsonMap::new();
        put(&mut body, "create_before_destroy", options.create_before_destroy.then_some(true));
        put(&mut body, "prevent_destroy", options.prevent_destroy.then_some(true));
        put(&mut body, "ignore_changes", Some(options.ignore_changes.as_slice()));
        put(&mut body, "ignore_changes", options.ignore_all_changes.then_some("all"));
        let triggers = options.replace_triggered_by.iter().map(|trigger| self.expression(trigger));
        put(&mut body, "replace_triggered_by", Some(triggers.collect::<Result<Json>>()?));
        put(&mut body, "precondition", Some(self.checks(&options.preconditions)?));
        self.own = Some(address);
        let postconditions = self.checks(&options.postconditions);
        self.own = None;
        put(&mut body, "postcondition", Some(postconditions?));
        Ok(body)
    }

    fn module(&mut self, module: &ModuleArgs) -> Result<JsonMap> {
        let mut body = JsonMap::new();
        for (name, value) in &module.inputs {
            if RESERVED.contains(&text::check_name(name)?) {
                return Err(Error::new(format_args!("no module has an input named {name:?}: the engine reserves it")));
            }
            body.insert(name.clone(), self.template(value, Unset::Fill).map_err(|error| error.at(name))?);
        }
        put(&mut body, "source", Some(text::check_constant(&module.source).map_err(|error| error.at("source"))?));
        put(&mut body, "version", module.version.as_deref());
        let providers = module.providers.iter().map(|(name, provider)| Ok((name.clone(), self.provider(provider)?)));
        put(&mut body, "providers", Some(providers.collect::<Result<Json>>()?));
        put(&mut body, "depends_on", Some(self.depends_on(&module.depends_on)?));
        Ok(body)
    }

    fn input_variable(&mut self, variable: &VariableBlock) -> Result<JsonMap> {
        let mut body = JsonMap::new();
        put(&mut body, "type", Some(variable.constraint.as_str()));
        if let Some(default) = &variable.default {
            body.insert("default".to_owned(), literal(default, |text| Ok(text)).map_err(|error| error.at("default"))?);
        }
        put(&mut body, "description", variable.description.as_deref());
        put(&mut body, "sensitive", variable.sensitive.then_some(true));
        put(&mut body, "ephemeral", variable.ephemeral.then_some(true));
        put(&mut body, "validation", Some(self.checks(&variable.validations)?));
        Ok(body)
    }

    fn output(&mut self, value: &Value, options: &OutputOptions, sensitive: bool) -> Result<JsonMap> {
        let mut body = JsonMap::new();
        body.insert("value".to_owned(), self.template(value, Unset::Omit)?);
        put(&mut body, "description", options.description.as_deref());
        put(&mut body, "sensitive", sensitive.then_some(true));
        put(&mut body, "depends_on", Some(self.depends_on(&options.depends_on)?));
        put(&mut body, "precondition", Some(self.checks(&options.preconditions)?));
        Ok(body)
    }

    fn import(&mut self, import: &Import) -> Result<JsonMap> {
        // An `import` block has `for_each`, but no `count`.
        let repeat = import.repeat.as_deref().map(Repeat::uncounted);
        self.repeated(repeat.as_ref(), |this| {
            let mut body = JsonMap::new();
            body.insert("to".to_owned(), this.expression(&import.to)?.into());
            body.insert("id".to_owned(), this.template(&import.id, Unset::Omit)?);
            Ok(body)
        })
    }

    fn provider(&mut self, provider: &Value) -> Result<String> {
        let address = self.block_address(provider)?;
        Ok(address.strip_prefix("provider.").unwrap_or(&address).to_owned())
    }

    fn depends_on(&mut self, targets: &[Value]) -> Result<Json> {
        let addresses: Result<Json> = targets.iter().map(|target| self.block_address(target)).collect();
        addresses.map_err(|error| error.at("depends_on"))
    }

    fn checks(&mut self, checks: &[Check]) -> Result<Json> {
        let check = |check: &Check| {
            let condition = self.template(&check.condition, Unset::Omit)?;
            Ok(json!({ "condition": condition, "error_message": self.template(&check.message, Unset::Omit)? }))
        };
        checks.iter().map(check).collect()
    }
}

/// Sets a meta-argument, unless there is nothing in it.
fn put(body: &mut JsonMap, key: &str, value: Option<impl Into<Json>>) {
    let is_empty =
        |json: &Json| json.as_array().is_some_and(Vec::is_empty) || json.as_object().is_some_and(JsonMap::is_empty);
    if let Some(json) = value.map(Into::into).filter(|json| !is_empty(json)) {
        body.insert(key.to_owned(), json);
    }
}

fn push(list: &mut Json, item: Json) {
    match list {
        Json::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
}
