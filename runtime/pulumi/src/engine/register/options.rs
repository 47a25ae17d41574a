//! Resource options in a `RegisterResource` request.

use super::{Prepared, Registration};
use crate::engine::Feature;
use crate::engine::marshal::{self, Marshaller, Receiver};
use crate::options::Protection;
use crate::output::{refuse_debug_text, settle};
use crate::resource::State;
use crate::wire::{Writer, special};
use crate::{Error, Result, Value};

impl Registration {
    /// Returns the protection that was asked for, which an old engine needs repeated for children.
    pub(super) async fn write_options(&mut self, request: &mut Writer, prepared: &Prepared) -> Result<Protection> {
        let protection = self.write_plain_options(request, prepared.parent())?;
        if let Some(id) = self.options.import.take() {
            let id = special::known_id(marshal::resolve_id(id, &self.secrets).await?.0);
            request.string(16, &id.ok_or_else(|| Error::new("the id to import is not known yet"))?);
        }
        if let Some(option) = self.options.deleted_with.take() {
            self.run.require(Feature::DeletedWith, "the option `deleted_with`")?;
            request.strings(27, urns(option, "deleted_with").await?);
        }
        for option in std::mem::take(&mut self.options.replace_with) {
            self.run.require(Feature::ReplaceWith, "the option `replace_with`")?;
            request.strings(38, urns(option, "replace_with").await?);
        }
        if let Some(mut trigger) = self.options.replacement_trigger.take() {
            self.run.require(Feature::ReplacementTrigger, "the option `replacement_trigger`")?;
            let marshaller = Marshaller { run: &self.run, receiver: Receiver::State, dependent: &prepared.dependent };
            marshaller.resolve(&mut trigger).await.map_err(|error| error.context("option `replacement_trigger`"))?;
            request.value(39, &trigger);
        }
        for alias in std::mem::take(&mut self.options.aliases) {
            self.run.require(Feature::AliasSpecs, "the option `aliases`")?;
            write_alias(request, Value::Map(alias.0)).await.map_err(|error| error.context("option `aliases`"))?;
        }
        for token in self.spec.map_or(&[][..], |spec| spec.aliases) {
            self.run.require(Feature::AliasSpecs, "aliases")?;
            request.message(26, |alias| alias.message(2, |spec| spec.string(2, token)));
        }
        Ok(protection)
    }

    fn write_plain_options(&self, request: &mut Writer, parent: Option<&State>) -> Result<Protection> {
        let (run, options) = (&self.run, &self.options);
        let mut protection = options.protection;
        if let Some(parent) = parent.filter(|_| !run.inherits_protection()) {
            protection.protect = protection.protect.or(parent.protection.protect);
            protection.retain_on_delete = protection.retain_on_delete.or(parent.protection.retain_on_delete);
        }
        request.optional(6, protection.protect).optional(25, protection.retain_on_delete);
        request.flag(10, options.delete_before_replace == Some(true)).flag(18, options.delete_before_replace.is_some());
        request.strings(12, &options.ignore_changes).strings(23, &options.replace_on_changes);
        request.strings(23, self.spec.map_or(&[][..], |spec| spec.replace_on_changes));
        if options.timeouts.iter().any(Option::is_some) {
            let given = (1..).zip(&options.timeouts).filter_map(|(field, timeout)| Some((field, timeout.as_ref()?)));
            request
                .message(17, |timeouts| given.fold(timeouts, |timeouts, (field, text)| timeouts.string(field, text)));
        }
        #[cfg(feature = "callbacks")]
        options.callbacks.write(run, request)?;
        // The engine does not say whether it knows these two, so we ask for the next feature that it gained.
        if !options.hide_diffs.is_empty() {
            run.require(Feature::ReplaceWith, "the option `hide_diffs`")?;
            request.strings(37, &options.hide_diffs);
        }
        if !options.env_var_mappings.is_empty() {
            run.require(Feature::OptionsInHooks, "the option `env_var_mappings`")?;
            request.string_map(41, &options.env_var_mappings);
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

async fn write_alias(request: &mut Writer, alias: Value) -> Result<()> {
    // Leaving an alias out would have the resource created anew, and the old one deleted.
    let alias = settle(alias).await?.value.ok_or_else(|| Error::new("an alias is not known yet"))?;
    refuse_debug_text(&alias)?;
    let text = |key: &str| alias[key].decode::<Option<String>>().map(Option::unwrap_or_default);
    let parent = match &alias["parent"] {
        Value::Resource(parent) => parent.state().await?.urn.clone(),
        _ => text("parent")?,
    };
    let (urn, name, token, stack, project) =
        (text("urn")?, text("name")?, text("type")?, text("stack")?, text("project")?);
    request.message(26, |entry| {
        if !urn.is_empty() {
            return entry.string(1, &urn);
        }
        entry.message(2, |spec| {
            spec.string(1, &name).string(2, &token).string(3, &stack).string(4, &project);
            if alias["noParent"] == true { spec.flag(6, true) } else { spec.string(5, &parent) }
        })
    });
    Ok(())
}
