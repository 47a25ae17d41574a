//! Resource options in a `RegisterResource` request.

use super::{Prepared, Registration};
use crate::engine::Feature;
use crate::engine::marshal::{self, Marshaller, Receiver};
use crate::options::Protection;
use crate::output::{refuse_debug_text, settle};
use crate::resource::State;
use crate::wire::messages::{Alias, AliasSpec, CustomTimeouts, RegisterResourceRequest};
use crate::wire::special;
use crate::{Error, Result, Value};

impl Registration {
    /// Returns the protection that was asked for, which an old engine needs repeated for children.
    pub(super) async fn write_options(
        &mut self,
        request: &mut RegisterResourceRequest<'_>,
        prepared: &Prepared,
    ) -> Result<Protection> {
        let protection = self.write_plain_options(request, prepared.parent())?;
        if let Some(id) = self.options.import.take() {
            let id = special::known_id(marshal::resolve_id(id, &self.secrets).await?.0);
            request.import_id = id.ok_or_else(|| Error::new("the id to import is not known yet"))?;
        }
        if let Some(option) = self.options.deleted_with.take() {
            self.run.require(Feature::DeletedWith, "the option `deleted_with`")?;
            request.deleted_with = urns(option, "deleted_with").await?.pop().unwrap_or_default();
        }
        for option in std::mem::take(&mut self.options.replace_with) {
            self.run.require(Feature::ReplaceWith, "the option `replace_with`")?;
            request.replace_with.extend(urns(option, "replace_with").await?);
        }
        for alias in std::mem::take(&mut self.options.aliases) {
            self.run.require(Feature::AliasSpecs, "the option `aliases`")?;
            let alias = resolve_alias(Value::Map(alias.0)).await;
            request.aliases.push(alias.map_err(|error| error.context("option `aliases`"))?);
        }
        for token in self.spec.map_or(&[][..], |spec| spec.aliases) {
            self.run.require(Feature::AliasSpecs, "aliases")?;
            let spec = AliasSpec { token: (*token).to_owned(), ..AliasSpec::default() };
            request.aliases.push(Alias { urn: String::new(), spec: Some(spec) });
        }
        Ok(protection)
    }

    pub(super) async fn replacement_trigger(&mut self, prepared: &Prepared) -> Result<Option<Value>> {
        let Some(mut trigger) = self.options.replacement_trigger.take() else { return Ok(None) };
        self.run.require(Feature::ReplacementTrigger, "the option `replacement_trigger`")?;
        let marshaller = Marshaller { run: &self.run, receiver: Receiver::State, dependent: &prepared.dependent };
        marshaller.resolve(&mut trigger).await.map_err(|error| error.context("option `replacement_trigger`"))?;
        Ok(Some(trigger))
    }

    fn write_plain_options(
        &self,
        request: &mut RegisterResourceRequest<'_>,
        parent: Option<&State>,
    ) -> Result<Protection> {
        let (run, options) = (&self.run, &self.options);
        let mut protection = options.protection;
        if let Some(parent) = parent.filter(|_| !run.inherits_protection()) {
            protection.protect = protection.protect.or(parent.protection.protect);
            protection.retain_on_delete = protection.retain_on_delete.or(parent.protection.retain_on_delete);
        }
        request.protect = protection.protect;
        request.retain_on_delete = protection.retain_on_delete;
        request.delete_before_replace = options.delete_before_replace == Some(true);
        request.delete_before_replace_defined = options.delete_before_replace.is_some();
        request.ignore_changes.clone_from(&options.ignore_changes);
        request.replace_on_changes.clone_from(&options.replace_on_changes);
        for path in self.spec.map_or(&[][..], |spec| spec.replace_on_changes) {
            request.replace_on_changes.push((*path).to_owned());
        }
        if options.timeouts.iter().any(Option::is_some) {
            let [create, update, delete, read] = options.timeouts.clone().map(Option::unwrap_or_default);
            request.custom_timeouts = Some(CustomTimeouts { create, update, delete, read });
        }
        #[cfg(feature = "callbacks")]
        options.callbacks.write(run, request)?;
        // The engine does not say whether it knows these two, so we ask for the next feature that it gained.
        if !options.hide_diffs.is_empty() {
            run.require(Feature::ReplaceWith, "the option `hide_diffs`")?;
            request.hide_diffs.clone_from(&options.hide_diffs);
        }
        if !options.env_var_mappings.is_empty() {
            run.require(Feature::OptionsInHooks, "the option `env_var_mappings`")?;
            request.env_var_mappings.clone_from(&options.env_var_mappings);
        }
        Ok(protection)
    }
}

async fn urns(option: Value, name: &str) -> Result<Vec<String>> {
    let mut urns = Vec::new();
    for resource in marshal::known_resources(option, name).await? {
        urns.push(resource.state().await?.urn.clone());
    }
    Ok(urns)
}

async fn resolve_alias(alias: Value) -> Result<Alias> {
    // Leaving an alias out would have the resource created anew, and the old one deleted.
    let alias = settle(alias).await?.value.ok_or_else(|| Error::new("an alias is not known yet"))?;
    refuse_debug_text(&alias)?;
    let text = |key: &str| alias[key].decode::<Option<String>>().map(Option::unwrap_or_default);
    let parent = match &alias["parent"] {
        Value::Resource(parent) => parent.state().await?.urn.clone(),
        _ => text("parent")?,
    };
    let no_parent = alias["noParent"] == true;
    let spec = AliasSpec {
        name: text("name")?,
        token: text("type")?,
        stack: text("stack")?,
        project: text("project")?,
        parent_urn: if no_parent { String::new() } else { parent },
        no_parent,
    };
    let urn = text("urn")?;
    Ok(Alias { spec: urn.is_empty().then_some(spec), urn })
}
