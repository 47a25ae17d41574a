//! Reads a Terraform or OpenTofu provider schema.

mod spec;
mod types;

use rayon::prelude::*;
use serde::Deserialize;

use self::spec::Provider;
use self::types::{Types, docs};
use crate::model::{
    Access, Engine, Function, ItemName, NamedType, Package, Plugin, Property, Resource, ResourceKind, Returns, Type,
};
use crate::{Error, Result};

/// The hosts that OpenTofu and Terraform assume. A source without its host works under both.
const DEFAULT_HOSTS: [&str; 2] = ["registry.opentofu.org/", "registry.terraform.io/"];

/// The engine's own provider, which is listed beside the wanted one if the configuration has a `terraform_data`.
const BUILT_IN: &str = "terraform.io/builtin/terraform";

/// Reads the output of `providers schema -json`.
pub fn read(text: &str) -> Result<Package> {
    let root = parse(text)?;
    if let Some(version) = root.format_version.as_ref().filter(|version| version.split('.').next() != Some("1")) {
        return Err(Error::new(format!("format {version:?} is not supported, only 1.x")).at("format_version"));
    }
    let (address, provider) = only_provider(root).map_err(|error| error.at("provider_schemas"))?;
    let source = DEFAULT_HOSTS.iter().find_map(|host| address.strip_prefix(host)).unwrap_or(&address);
    let name =
        check_name(source.rsplit('/').next().unwrap_or_default()).map_err(|error| error.at("provider_schemas"))?;
    let mut package = Package {
        engine: Engine::Terraform,
        name: name.to_owned(),
        description: provider.provider.block.description.0.clone(),
        plugin: Plugin { source: Some(source.to_owned()), ..Plugin::default() },
        ..Package::default()
    };

    let sections = [
        (ResourceKind::Custom, &provider.resource_schemas),
        (ResourceKind::DataSource, &provider.data_source_schemas),
        (ResourceKind::Ephemeral, &provider.ephemeral_resource_schemas),
    ];
    let schemas =
        sections.iter().flat_map(|(kind, all)| all.iter().map(|(name, schema)| (*kind, name.as_str(), schema)));
    let schemas: Vec<_> = schemas.chain([(ResourceKind::Provider, name, &provider.provider)]).collect();
    let resources: Vec<_> =
        schemas.par_iter().map(|(kind, type_name, schema)| resource(name, *kind, type_name, &schema.block)).collect();
    for lowered in resources {
        let Lowered { token, item, types } = lowered?;
        package.resources.insert(token, item);
        package.types.extend(types);
    }
    for (function_name, spec) in &provider.functions {
        let Lowered { token, item, types } = function(name, function_name, spec)?;
        package.functions.insert(token, item);
        package.types.extend(types);
    }
    Ok(package)
}

/// A nested block takes three levels of JSON, so the parser's own limit of 128 would allow only 40 of them.
fn parse(text: &str) -> Result<spec::Root> {
    const MOST_LEVELS: usize = 640;
    super::json(text).or_else(|error| {
        if !(128..=MOST_LEVELS).contains(&levels(text)) {
            return Err(error);
        }
        let mut parser = serde_json::Deserializer::from_str(text);
        parser.disable_recursion_limit();
        spec::Root::deserialize(&mut parser).map_err(|cause| super::json_error(text, &cause))
    })
}

/// How deeply the arrays and objects of JSON text nest.
fn levels(text: &str) -> usize {
    let (mut level, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => level += 1,
            b']' | b'}' if !in_string => level = level.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(level);
    }
    deepest
}

fn only_provider(root: spec::Root) -> Result<(String, Provider)> {
    let mut providers = root.provider_schemas;
    if providers.len() > 1 {
        providers.remove(BUILT_IN);
    }
    if providers.len() > 1 {
        let names = providers.into_keys().collect::<Vec<_>>().join(", ");
        return Err(Error::new(format!(
            "a crate is made from one provider, and this file has several ({names}); use `cratewright add \
             terraform:NAMESPACE/NAME`, or print the schema in a folder that requires only one"
        )));
    }
    providers.pop_first().ok_or_else(|| Error::new("this file has no provider; run `init` before printing the schema"))
}

/// These names become parts of addresses, which have no escaping.
fn check_name(name: &str) -> Result<&str> {
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '_' | '-'));
    if is_name { Ok(name) } else { Err(Error::new(format!("{name:?} is not a name that a configuration can use"))) }
}

/// An item, and the nested types that belong to it.
struct Lowered<T> {
    token: String,
    item: T,
    types: Vec<(String, NamedType)>,
}

fn resource(provider: &str, kind: ResourceKind, type_name: &str, block: &spec::Block) -> Result<Lowered<Resource>> {
    let token =
        kind.terraform_section().map_or_else(|| type_name.to_owned(), |section| format!("{section}.{type_name}"));
    let name = item_name(provider, kind, check_name(type_name).map_err(|error| error.at(&token))?);
    let mut types = Types::new(&token, &name).sharing_if_huge(block);
    let mut properties = types.block(block, "")?;
    if kind == ResourceKind::Custom {
        properties.iter_mut().filter(|property| is_implied_id(property)).for_each(|id| id.access = Access::ReadOnly);
    }
    let inputs = properties.iter().filter(|property| property.is_written()).cloned().collect();
    // Nothing can refer to the arguments of a provider.
    properties.retain(|property| property.is_read() && kind != ResourceKind::Provider);
    let types = types.finish()?;
    let docs = docs(&block.description.0, block.deprecated, &block.deprecation_message.0);
    Ok(Lowered {
        token,
        item: Resource { name, docs, kind, inputs, outputs: properties, ..Resource::default() },
        types,
    })
}

/// The older provider SDK adds an optional `id` to every resource, and refuses it when it is set. One that a provider
/// declares has a description. A data source's stays an argument, since many look things up by it.
fn is_implied_id(property: &Property) -> bool {
    property.name == "id" && property.access == Access::Computed && property.docs.description.is_empty()
}

/// An item is named by its whole type name, less the provider's prefix. That prefix is mostly the provider's name, but
/// the types of `google-beta` begin with `google_`.
fn item_name(provider: &str, kind: ResourceKind, type_name: &str) -> ItemName {
    if kind == ResourceKind::Provider {
        return ItemName { module: Vec::new(), name: "provider".to_owned() };
    }
    let rest = type_name.strip_prefix(&format!("{}_", provider.replace('-', "_")));
    let rest = rest.or_else(|| Some(type_name.split_once('_')?.1)).map(|rest| rest.trim_start_matches('_'));
    let name = rest.filter(|rest| !rest.is_empty()).unwrap_or(type_name);
    ItemName { module: kind.terraform_section().into_iter().map(str::to_owned).collect(), name: name.to_owned() }
}

fn function(provider: &str, function_name: &str, spec: &spec::Function) -> Result<Lowered<Function>> {
    let token = format!("provider::{provider}::{function_name}");
    let name =
        ItemName { module: Vec::new(), name: check_name(function_name).map_err(|error| error.at(&token))?.to_owned() };
    let mut types = Types::new(&token, &name);
    let mut inputs: Vec<Property> = Vec::new();
    for (index, parameter) in spec.parameters.iter().chain(&spec.variadic_parameter).enumerate() {
        // The names are only documentation, so nothing keeps them apart.
        let mut name = if parameter.name.is_empty() { "argument".to_owned() } else { parameter.name.clone() };
        while inputs.iter().any(|input| input.name == name) {
            name = format!("{name}_{index}");
        }
        let (ty, variadic) = (types.value(&parameter.ty, &name)?, index == spec.parameters.len());
        inputs.push(Property {
            name,
            ty: if variadic { Type::List(Box::new(ty)) } else { ty },
            docs: docs(&parameter.description, false, ""),
            required: variadic || !parameter.is_nullable,
            ..Property::default()
        });
    }
    let positional = Some(inputs.iter().map(|input| input.name.clone()).collect());
    inputs.sort_by(|a, b| a.name.cmp(&b.name));
    let returns = Returns::Value(types.value(&spec.return_type, "result")?);
    let types = types.finish()?;
    let paragraphs: Vec<_> =
        [spec.summary.trim(), spec.description.trim()].into_iter().filter(|text| !text.is_empty()).collect();
    let docs = docs(&paragraphs.join("\n\n"), false, &spec.deprecation_message);
    let variadic = spec.variadic_parameter.is_some();
    Ok(Lowered {
        token,
        item: Function { name, docs, inputs, positional, variadic, returns, ..Function::default() },
        types,
    })
}
