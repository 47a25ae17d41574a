//! The bodies of top-level blocks, with the meta-arguments that the engine reads in them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::{JsonMap, Renderer, Scope, Unset, address, literal, text};
use crate::credentials::check_none_in_source;
use crate::error::{Error, Result};
use crate::file::module_source;
use crate::gather;
use crate::shape::Shape;
use crate::stack::module::ModuleCall;
use crate::stack::options::{Condition, OutputOptions};
use crate::stack::repeat::Repeat;
use crate::stack::resource::Declaration;
use crate::stack::variable::{RESERVED, VariableBlock};
use crate::stack::{Block, Import};
use crate::value::Value;

impl Renderer<'_> {
    pub(super) fn repeated(
        &mut self,
        repeat: Option<&Repeat>,
        body: &dyn Fn(&mut Self) -> Result<JsonMap>,
    ) -> Result<JsonMap> {
        let Some(Repeat { each, counted, .. }) = repeat else { return body(self) };
        let (argument, key) = if *counted { ("count", "count.index") } else { ("for_each", "each.key") };
        let over = self.template(&each.over, Unset::Fill).map_err(|error| error.at(argument))?;
        let mut body = self.within(Scope { id: each.id, key: key.to_owned(), item: "each.value".to_owned() }, body)?;
        match body.insert(argument.to_owned(), over) {
            Some(_) => Err(Error::new("is set both by an argument and by the loop around this block").at(argument)),
            None => Ok(body),
        }
    }

    /// What the provider reads. Its arguments that are named like the engine's own go in the escaping block, `_`.
    pub(super) fn arguments(&mut self, declaration: &Declaration, reserved: &[&str]) -> Result<JsonMap> {
        let fields = declaration.body.fields().ok_or_else(|| Error::new("the arguments have to be a literal map"))?;
        let Some(spec) = declaration.spec else { return self.body(fields, &Shape::EMPTY) };
        self.packages.push(spec.package);
        let mut body = self.body(fields, spec.shape)?;
        let mut escaped = JsonMap::new();
        escaped.extend(reserved.iter().filter_map(|key| body.remove_entry(*key)));
        put(&mut body, "_", Some(escaped));
        Ok(body)
    }

    pub(super) fn resource(
        &mut self,
        resource: &Declaration,
        label: &str,
        blocks: &BTreeMap<String, Block>,
    ) -> Result<JsonMap> {
        let reserved =
            ["connection", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "provisioner"];
        let mut body = self.arguments(resource, &reserved)?;
        let options = &resource.options;
        // The engine takes the first word of the type for the provider's name, which is wrong for `google-beta`.
        let unimplied =
            resource.spec.map(|spec| spec.package.name).filter(|name| resource.name.split('_').next() != Some(name));
        let provider = resource.provider().map(|provider| self.provider(provider)).transpose()?;
        put(&mut body, "provider", provider.as_deref().or(unimplied));
        put(&mut body, "depends_on", Some(self.depends_on(&options.depends_on)?));
        let address = format!("{}.{label}", resource.kind.prefix(&resource.name));
        let lifecycle = self.lifecycle(resource, &address, blocks);
        put(&mut body, "lifecycle", Some(lifecycle.map_err(|error| error.at("lifecycle"))?));
        // A provisioner or connection can refer to its own resource only as `self`.
        for (key, json) in self.as_self(&address, |this| this.body(&options.arguments, &Shape::EMPTY))? {
            // These three hold what several other calls have set, which would be lost with them.
            match (key.as_str(), body.get_mut(&key), json) {
                ("lifecycle" | "dynamic", Some(Json::Object(old)), Json::Object(new)) => old.extend(new),
                ("depends_on", Some(Json::Array(old)), Json::Array(new)) => old.extend(new),
                ("lifecycle" | "dynamic" | "depends_on", Some(_), _) => {
                    return Err(Error::new("this `argument` would replace what other calls have set").at(key));
                }
                (.., json) => drop(body.insert(key, json)),
            }
        }
        Ok(body)
    }

    fn lifecycle(
        &mut self,
        resource: &Declaration,
        address: &str,
        blocks: &BTreeMap<String, Block>,
    ) -> Result<JsonMap> {
        let (options, shape) = (&resource.options, resource.spec.map(|spec| spec.shape));
        let mut body = JsonMap::new();
        put(&mut body, "create_before_destroy", options.create_before_destroy.then_some(true));
        put(&mut body, "prevent_destroy", options.prevent_destroy.then_some(true));
        let paths = gather::try_list(&options.ignore_changes, |path| address::ignored_path(path, shape));
        put(&mut body, "ignore_changes", Some(paths.map_err(|error| error.at("ignore_changes"))?));
        put(&mut body, "ignore_changes", options.ignore_all_changes.then_some("all"));
        let triggers = self.all_triggers(&options.replace_triggered_by, blocks);
        put(&mut body, "replace_triggered_by", Some(triggers.map_err(|error| error.at("replace_triggered_by"))?));
        put(&mut body, "precondition", Some(self.checks(&options.preconditions)?));
        let postconditions = self.as_self(address, |this| this.checks(&options.postconditions));
        put(&mut body, "postcondition", Some(postconditions?));
        Ok(body)
    }

    /// Renders `body` with the block at `address` called `self`.
    fn as_self<T>(&mut self, address: &str, body: impl FnOnce(&mut Self) -> T) -> T {
        self.own = Some(address.to_owned());
        let result = body(self);
        self.own = None;
        result
    }

    /// A module call in a file that is written to `folder`.
    pub(super) fn module(&mut self, call: &ModuleCall, folder: &Path) -> Result<JsonMap> {
        let (module, mut body) = (&call.options, JsonMap::new());
        if let Some((spec, fields)) = call.spec.zip(call.body.fields()) {
            body = self.body(fields, spec.shape)?;
        }
        for (name, value) in &module.inputs {
            if RESERVED.contains(&text::check_name(name)?) {
                return Err(Error::new(format_args!("no module has an input named {name:?}: the engine reserves it")));
            }
            body.insert(name.clone(), self.template(value, Unset::Fill).map_err(|error| error.at(name))?);
        }
        let (source, version) = match call.spec.filter(|_| module.source.is_none()) {
            Some(spec) => (module_source(spec.package.source, folder), spec.package.version),
            None => (Ok(module.source.clone().unwrap_or_default()), None),
        };
        let source = source.and_then(|source| {
            check_none_in_source(&source)?;
            Ok(text::check_constant(&source)?.to_owned())
        });
        put(&mut body, "source", Some(source.map_err(|error| error.at("source"))?));
        put(&mut body, "version", module.version.as_deref().or(version));
        let providers =
            gather::try_object(&module.providers, |name, provider| Ok((name.clone(), self.provider(provider)?.into())));
        put(&mut body, "providers", Some(providers?));
        put(&mut body, "depends_on", Some(self.depends_on(&module.depends_on)?));
        Ok(body)
    }

    pub(super) fn input_variable(&mut self, variable: &VariableBlock, address: &str) -> Result<JsonMap> {
        let mut body = JsonMap::new();
        let is_hidden = self.secret_literals.defaults.iter().any(|hidden| hidden == address);
        put(&mut body, "type", variable.writes_type.then(|| variable.constraint.to_string()));
        if let Some(default) = &variable.default {
            let mut default = literal(default, |text| Ok(text)).map_err(|error| error.at("default"))?;
            // A default cannot be a lookup, so references to the variable fall back on the secret themselves. Setting
            // the variable in the file of secrets would override `TF_VAR_` and `terraform.tfvars`.
            if let Some(file) = self.secrets_file.as_mut().filter(|_| is_hidden) {
                file.insert(address, default.take());
            }
            body.insert("default".to_owned(), default);
        }
        put(&mut body, "description", variable.description.as_deref());
        put(&mut body, "deprecated", variable.deprecated.as_deref());
        put(&mut body, "sensitive", variable.sensitive.then_some(true));
        put(&mut body, "ephemeral", variable.ephemeral.then_some(true));
        // With a secret default the variable is null, and references to it replace a null anyway.
        put(&mut body, "nullable", (!variable.nullable && !is_hidden).then_some(false));
        put(&mut body, "validation", Some(self.checks(&variable.validations)?));
        Ok(body)
    }

    pub(super) fn output(&mut self, value: &Value, options: &OutputOptions, sensitive: bool) -> Result<JsonMap> {
        let mut body = JsonMap::new();
        body.insert("value".to_owned(), self.template(value, Unset::Omit)?);
        put(&mut body, "description", options.description.as_deref());
        put(&mut body, "deprecated", options.deprecated.as_deref());
        put(&mut body, "sensitive", sensitive.then_some(true));
        put(&mut body, "ephemeral", options.ephemeral.then_some(true));
        put(&mut body, "depends_on", Some(self.depends_on(&options.depends_on)?));
        put(&mut body, "precondition", Some(self.checks(&options.preconditions)?));
        Ok(body)
    }

    pub(super) fn import(&mut self, import: &Import) -> Result<JsonMap> {
        // An `import` block has `for_each`, but no `count`.
        let repeat = import.repeat.as_deref().map(Repeat::uncounted);
        self.repeated(repeat.as_ref(), &|this| {
            let mut body = JsonMap::new();
            body.insert("to".to_owned(), this.expression(&import.to)?.into());
            body.insert("id".to_owned(), this.template(&import.id, Unset::Omit)?);
            Ok(body)
        })
    }

    fn provider(&self, provider: &Value) -> Result<String> {
        let address = self.block_address(provider)?;
        Ok(address.strip_prefix("provider.").unwrap_or(&address).to_owned())
    }

    fn depends_on(&self, targets: &[Value]) -> Result<Json> {
        let addresses = gather::try_list(targets, |target| self.block_address(target)).map(Json::from);
        addresses.map_err(|error| error.at("depends_on"))
    }

    fn checks(&mut self, checks: &[Condition]) -> Result<Json> {
        let check = |check: &Condition| {
            let condition = self.template(&check.test, Unset::Omit)?;
            Ok(json!({ "condition": condition, "error_message": self.template(&check.message, Unset::Omit)? }))
        };
        gather::try_list(checks, check).map(Json::Array)
    }
}

/// Sets a meta-argument, unless there is nothing in it.
pub(super) fn put(body: &mut JsonMap, key: &str, value: Option<impl Into<Json>>) {
    put_json(body, key, value.map(Into::into));
}

fn put_json(body: &mut JsonMap, key: &str, value: Option<Json>) {
    let is_empty =
        |json: &Json| json.as_array().is_some_and(Vec::is_empty) || json.as_object().is_some_and(JsonMap::is_empty);
    if let Some(json) = value.filter(|json| !is_empty(json)) {
        body.insert(key.to_owned(), json);
    }
}
