//! Turning properties into what a request carries: values with no outputs in them, and the URNs that they depend on.

use std::sync::Arc;

use super::dependencies::Dependent;
use super::origin::Origin;
use super::{Feature, Run};
use crate::output::{Dependencies, Role, outputs_in, refuse_debug_text, settle, substitute};
use crate::secrets::{PlainTexts, SecretScope};
use crate::typed::rules::{Pass, Rules};
use crate::wire::messages::Urns;
use crate::wire::special;
use crate::{Error, Map, Resource, Result, Value};

/// Who receives the properties.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Receiver {
    /// A provider, which manages a resource.
    Provider,
    /// A provider's function, which may tell which of its arguments each part of its result came from.
    Function,
    /// A program in a provider, which makes outputs of them again.
    Program,
    /// The state alone.
    State,
}

pub(super) struct Marshaller<'a> {
    pub(super) run: &'a Arc<Run>,
    pub(super) receiver: Receiver,
    /// What the properties are for.
    pub(super) dependent: &'a Dependent,
}

#[derive(Default)]
pub(super) struct Marshalled {
    pub(super) properties: Map<Value>,
    /// An entry for every property: the engine takes a missing table to mean that each depends on everything.
    pub(super) urns: Map<Urns>,
    pub(super) resources: Vec<Resource>,
    pub(super) plain_texts: PlainTexts,
}

impl Marshaller<'_> {
    pub(super) async fn marshal(
        &self,
        properties: Map<Value>,
        origin: Origin<'_>,
        rules: &Rules,
        pass: Pass<'_>,
    ) -> Result<Marshalled> {
        let mut marshalled = Marshalled { properties, ..Marshalled::default() };
        let (mut absent, mut covered) = (Vec::new(), Vec::new());
        for (key, value) in &mut marshalled.properties {
            covered.extend(origin.covers(key, value).then(|| key.clone()));
            let mut urns = Vec::new();
            if let Value::Bool(_) | Value::Number(_) | Value::String(_) = value {
                refuse_debug_text(value).map_err(|error| error.at_key(key))?;
            } else {
                for output in outputs_in(value) {
                    if let Ok(resolved) = output.outcome().await {
                        marshalled.plain_texts.add_output(resolved, origin.secrets);
                    }
                }
                let Some(mut resources) = self.resolve(value).await.map_err(|error| error.at_key(key))? else {
                    absent.push(key.clone());
                    continue;
                };
                urns = self.urns(&resources).await?;
                marshalled.resources.append(&mut resources);
            }
            marshalled.urns.insert(key.clone(), Urns { urns });
        }
        for key in absent {
            marshalled.properties.remove(&key);
        }
        rules.apply(&mut marshalled.properties, pass)?;
        for (key, value) in &mut marshalled.properties {
            let covered = covered.binary_search(key).is_ok();
            if covered || holds_secret(value) {
                marshalled.plain_texts.add_unmarked(value, origin.secrets);
            }
            if covered {
                origin.mark(key, value);
            }
        }
        if self.receiver != Receiver::State {
            marshalled.properties.values_mut().for_each(unmark_unknowns);
        }
        if marshalled.urns.len() < marshalled.properties.len() {
            marshalled.properties.keys().for_each(|key| _ = marshalled.urns.entry(key.clone()).or_default());
        }
        Ok(marshalled)
    }

    /// Replaces the outputs in a value. Returns the resources that it depends on, or `None` if it is to be left out.
    pub(super) async fn resolve(&self, value: &mut Value) -> Result<Option<Vec<Resource>>> {
        let keep_outputs = match self.receiver {
            Receiver::Program => self.run.supports(Feature::OutputValues),
            Receiver::Function => self.run.supports(Feature::InvokeOutputValues),
            Receiver::Provider | Receiver::State => false,
        };
        let mut urns = Vec::new();
        for output in outputs_in(value) {
            if let (Ok(resolved), true) = (output.outcome().await, keep_outputs) {
                urns.push(self.urns(&resolved.dependencies.resources()).await?);
            }
        }
        let (mut dependencies, mut urns) = (Vec::new(), urns.iter());
        let present = substitute(value, self.receiver != Receiver::State, &mut |resolved| {
            dependencies.push(resolved.dependencies.clone());
            // An unknown argument must stay plain to see, since it stops the call.
            match urns.next().filter(|_| self.receiver == Receiver::Program || resolved.value.is_some()) {
                Some(urns) => special::output_value(resolved.value.as_deref().cloned(), resolved.secret, urns),
                None => resolved.marked(),
            }
        })?;
        if !present {
            return Ok(None);
        }
        refuse_debug_text(value)?;
        let mut resources = Dependencies::union(dependencies).resources();
        let mut references = await_references(value).await?;
        // A remote component that is handed a resource depends on it only through what it does with it.
        if self.receiver != Receiver::Program {
            resources.append(&mut references);
        }
        self.adapt(value)?;
        Ok(Some(resources))
    }

    async fn urns(&self, resources: &[Resource]) -> Result<Vec<String>> {
        Ok(self.dependent.expand(self.run, resources).await?.urns)
    }

    /// Respells or refuses the kinds of value that an older engine lacks.
    fn adapt(&self, value: &mut Value) -> Result<()> {
        let mut result = Ok(());
        if !self.run.supports(Feature::ByteStrings) || !self.run.supports(Feature::ResourceReferences) {
            value.walk_mut(&mut |part| match part {
                Value::Bytes(_) => result = self.run.require(Feature::ByteStrings, "strings that are not UTF-8"),
                Value::Resource(_) => result = self.run.require(Feature::ResourceReferences, "resource references"),
                _ => {}
            });
        }
        result
    }
}

pub(super) fn holds_secret(value: &Value) -> bool {
    let mut found = false;
    value.walk(&mut |part| found |= special::secret_content(part).is_some());
    found
}

/// An unknown secret has nothing to hide yet, and providers get it as a plain unknown from every other SDK.
fn unmark_unknowns(value: &mut Value) {
    value.walk_mut(&mut |part| {
        if part.is_unknown() {
            *part = Value::Unknown;
        }
    });
}

/// The properties that a transform returns. The engine reads a resource's dependencies from the outputs among them.
#[cfg(feature = "callbacks")]
pub(crate) async fn marshal_transformed(
    run: Arc<Run>,
    properties: Map<Value>,
    of_resource: bool,
) -> Result<Map<Value>> {
    let receiver = if of_resource { Receiver::Program } else { Receiver::Function };
    let marshaller = Marshaller { run: &run, receiver, dependent: &Dependent::other("a transform".into(), None) };
    let origin = Origin { secrets: &SecretScope::default(), token: "", shape: None };
    Ok(marshaller.marshal(properties, origin, Rules::NONE, Pass::SecretsOnly).await?.properties)
}

/// Waits until the resources that a value refers to have their URNs, and returns them.
pub(crate) async fn await_references(value: &Value) -> Result<Vec<Resource>> {
    let mut resources = Vec::new();
    value.walk(&mut |part| {
        if let Value::Resource(resource) = part {
            resources.push(resource.clone());
        }
    });
    for resource in &resources {
        resource.state().await?;
    }
    Ok(resources)
}

/// The resources in a `depends_on` option, and those that its outputs came from.
pub(super) async fn explicit_dependencies(option: Vec<Value>) -> Result<Vec<Resource>> {
    if option.is_empty() {
        return Ok(Vec::new());
    }
    let resolved = settle(Value::List(option)).await.map_err(|error| error.context("option `depends_on`"))?;
    let mut resources = resolved.dependencies.resources();
    if let Some(value) = &resolved.value {
        resources.append(&mut resources_in(value, "depends_on")?);
    }
    Ok(resources)
}

/// The resources in an option that cannot do without knowing them.
pub(super) async fn known_resources(option: Value, name: &str) -> Result<Vec<Resource>> {
    if let Value::Resource(resource) = option {
        return Ok(vec![resource]);
    }
    let resolved = settle(option).await.map_err(|error| error.context(format_args!("option `{name}`")))?;
    let unknown = || Error::new(format_args!("option `{name}` is not known yet: make the resource inside `apply`"));
    match resolved.value.as_deref().ok_or_else(unknown)? {
        Value::Null => Err(Error::new(format_args!("option `{name}` is absent"))),
        known => resources_in(known, name),
    }
}

fn resources_in(option: &Value, name: &str) -> Result<Vec<Resource>> {
    let (mut resources, mut result) = (Vec::new(), Ok(()));
    option.walk(&mut |part| match part {
        Value::Resource(resource) => resources.push(resource.clone()),
        Value::Null | Value::List(_) | Value::Map(_) => {}
        other => result = Err(other.mismatch("a resource").context(format_args!("option `{name}`"))),
    });
    result.map(|()| resources)
}

/// A resource's id, as it is sent, and the resources that it came from.
pub(super) async fn resolve_id(id: Value, secrets: &SecretScope) -> Result<(String, Vec<Resource>)> {
    let by_text = secrets.covers(&id);
    let resolved = settle(Role::Required.assign(id)).await.map_err(|error| error.context("its id"))?;
    let id = if resolved.value.is_some() { resolved.decode()? } else { special::UNKNOWN.to_owned() };
    // In a closure that was given a secret even the result of a lookup is marked, so the mark says nothing there.
    let secret = if by_text { secrets.occurs_in(&id) || !resolved.secret_texts().is_empty() } else { resolved.secret };
    if secret {
        return Err(Error::new(
            "its id is a secret, but ids are stored in plain text; `pulumi::unsecret` accepts that",
        ));
    }
    refuse_debug_text(&Value::new(&id)).map_err(|error| error.context("its id"))?;
    if id.is_empty() {
        return Err(Error::new("its id is empty"));
    }
    Ok((id, resolved.dependencies.resources()))
}

/// Spells a provider's configuration as the engine does for default providers, which is the one form that all accept:
/// each value that is not a string becomes JSON text.
pub(super) fn stringify_configuration(properties: &mut Map<Value>) {
    for value in properties.values_mut() {
        let resolved = crate::output::Resolved::new(std::mem::take(value), Dependencies::default());
        *value = match resolved.value.as_deref() {
            None => Value::Unknown,
            Some(text @ (Value::String(_) | Value::Bytes(_))) => text.clone(),
            Some(other) => Value::String(other.to_json().to_string()),
        };
        if resolved.secret {
            value.make_secret();
        }
    }
}
