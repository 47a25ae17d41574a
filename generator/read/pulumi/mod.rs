//! Lowers a Pulumi package schema into the model.

mod kubernetes;
mod reference;
mod spec;
mod types;

use std::collections::BTreeMap;

use base64::Engine as _;
use regex::Regex;

pub(super) use self::spec::PackageSpec;
use self::spec::{AliasSpec, Entries, FunctionSpec, Kind, ParameterizationSpec, ResourceSpec, TypeSpec, entries};
use self::types::{Declared, Place, Scope, literal, primitive};
use super::Schema;
use crate::model::{
    Docs, EnumValue, Function, ItemName, NamedType, Object, Package, Parameterization, Resource, ResourceKind, Returns,
    Shape, Type,
};
use crate::{Error, Result};

const ROOT: Place<'static> = Place::ROOT;

/// The key of a map of properties, and that of the list which says which are required.
const OBJECT_KEYS: [&str; 2] = ["properties", "required"];
const INPUT_KEYS: [&str; 2] = ["inputProperties", "requiredInputs"];
const CONFIG_KEYS: [&str; 2] = ["variables", "defaults"];

pub(super) fn lower(mut spec: PackageSpec) -> Result<Schema> {
    let mut package = header(&mut spec)?;
    kubernetes::admit(&package, &mut spec);
    let tokens = Tokens::new(spec.meta.and_then(|meta| meta.module_format))?;
    package.overlays = [
        take_overlays(&mut spec.resources, |spec| spec.is_overlay),
        take_overlays(&mut spec.functions, |spec| spec.is_overlay),
        take_overlays(&mut spec.types, |spec| spec.is_overlay),
    ]
    .concat();

    let is_extension = package.plugin.parameterization.as_ref().is_some_and(|plugin| plugin.extension);
    let provider = (!is_extension).then(|| provider_token(&package.name));
    let mut scope = Scope {
        package: package.name.clone(),
        version: package.version.clone(),
        types: spec.types.iter().flatten().map(|(token, spec)| (token.clone(), declared(spec))).collect(),
        resources: spec.resources.iter().flatten().map(|(token, _)| token.clone()).chain(provider.clone()).collect(),
        external: BTreeMap::new(),
        discriminators: Vec::new(),
        warnings: Vec::new(),
    };

    for (token, spec) in entries(spec.types) {
        let section = ROOT.join("types");
        let place = section.join(&token);
        if let Some(ty) = named_type(&mut scope, tokens.name(&token, place)?, spec, place)? {
            package.types.insert(token, ty);
        }
    }
    for (token, spec) in entries(spec.resources) {
        let section = ROOT.join("resources");
        let place = section.join(&token);
        let resource = resource(&mut scope, tokens.name(&token, place)?, spec, place)?;
        package.resources.insert(token, resource);
    }
    if let Some(token) = provider {
        let name = ItemName { module: Vec::new(), name: "Provider".to_owned() };
        let mut provider = resource(&mut scope, name, spec.provider.unwrap_or_default(), ROOT.join("provider"))?;
        provider.kind = ResourceKind::Provider;
        // The engine keeps a provider's other outputs as JSON text, so the official SDKs have none of them either.
        provider.outputs.retain(|output| is_text(&scope, &output.ty));
        package.resources.insert(token, provider);
    }
    let methods = methods(&package, &spec.functions)?;
    for (token, spec) in entries(spec.functions) {
        let section = ROOT.join("functions");
        let place = section.join(&token);
        let method = methods.get(&token);
        let name = method.cloned().map_or_else(|| tokens.name(&token, place), Ok)?;
        let function = function(&mut scope, name, method.is_some(), spec, place)?;
        package.functions.insert(token, function);
    }
    let config = spec.config.unwrap_or_default();
    package.config = scope.properties(config.variables, config.defaults, ROOT.join("config"), CONFIG_KEYS)?;
    scope.check_discriminators(&package.types);
    package.external = scope.external;
    kubernetes::complete(&mut package);
    Ok(Schema { package, warnings: scope.warnings })
}

fn provider_token(package: &str) -> String {
    format!("pulumi:providers:{package}")
}

fn docs(description: Option<String>, deprecation: Option<String>) -> Docs {
    Docs { description: description.unwrap_or_default(), deprecation: present(deprecation) }
}

/// Whether `text` is identifiers joined by operators. Some schemas have a sentence or a link here, which registries refuse.
fn is_spdx(text: &str) -> bool {
    let words: Vec<_> = text.split([' ', '(', ')']).filter(|word| !word.is_empty()).collect();
    let is_identifier = |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
    let is_operator = |word: &&str| ["AND", "OR", "WITH"].contains(word);
    words.len() % 2 == 1 && words.iter().all(is_identifier) && words.iter().skip(1).step_by(2).all(is_operator)
}

fn present(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

/// Everything about the package but its items.
fn header(spec: &mut PackageSpec) -> Result<Package> {
    let unnamed = || Error::new("this is not a provider schema: it has neither a `name` nor `provider_schemas`");
    let name = present(spec.name.take()).ok_or_else(unnamed)?;
    let namespace = present(spec.namespace.take()).filter(|namespace| namespace != "pulumi");
    // These name a plugin, a folder and a section of the stack's configuration.
    for (key, text) in [("name", &name)].into_iter().chain(namespace.iter().map(|text| ("namespace", text))) {
        if !text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
            let message =
                format!("{text:?} is not the {key} of a package, which has only letters, digits, `-`, `_` and `.`");
            return Err(Error::new(message).at(ROOT.join(key)));
        }
    }
    let version = present(spec.version.take()).map(|text| super::version(&text)).transpose();
    let mut package = Package {
        name,
        namespace,
        version: version.map_err(|error| error.at(ROOT.join("version")))?,
        license: present(spec.license.take()).filter(|license| is_spdx(license)),
        display_name: present(spec.display_name.take()),
        description: spec.description.take().unwrap_or_default(),
        module_names: module_names(&spec.language),
        ..Package::default()
    };
    package.plugin.source = present(spec.plugin_download_url.take());
    package.plugin.parameterization = match (spec.parameterization.take(), spec.extension_parameterization.take()) {
        (Some(spec), _) => Some(parameterization(spec, false, ROOT.join("parameterization"))?),
        (_, Some(spec)) => Some(parameterization(spec, true, ROOT.join("extensionParameterization"))?),
        (None, None) => None,
    };
    Ok(package)
}

/// No schema has a section for Rust, so modules are named as the first of these languages has them.
fn module_names(language: &serde_json::Value) -> BTreeMap<Vec<String>, Vec<String>> {
    let tables = ["/nodejs/moduleToPackage", "/python/moduleNameOverrides", "/go/moduleToPackage"];
    let mut tables = tables.into_iter().filter_map(|table| language.pointer(table)?.as_object());
    let entries = tables.find(|table| !table.is_empty()).into_iter().flatten();
    let renames = entries.filter_map(|(module, name)| Some((segments(module), segments(name.as_str()?))));
    // The root has the provider and `config` the settings, in every SDK.
    renames.filter(|(module, _)| !module.is_empty() && *module != ["config"]).collect()
}

/// The segments of a module's path; none for the root.
fn segments(module: &str) -> Vec<String> {
    module.split('/').filter(|segment| !segment.is_empty() && module != "index").map(str::to_owned).collect()
}

fn parameterization(spec: ParameterizationSpec, extension: bool, place: Place<'_>) -> Result<Parameterization> {
    let version = super::version(&spec.base_provider.version);
    let parameter = base64::prelude::BASE64_STANDARD.decode(spec.parameter.unwrap_or_default());
    Ok(Parameterization {
        base_name: spec.base_provider.name,
        base_version: version.map_err(|error| error.at(place.join("baseProvider").join("version")))?.to_string(),
        parameter: parameter.map_err(|cause| place.join("parameter").error(format!("not base64: {cause}")))?,
        extension,
    })
}

/// Splits tokens into a module and a name.
struct Tokens {
    module_format: Option<Regex>,
}

impl Tokens {
    fn new(format: Option<String>) -> Result<Self> {
        let format = present(format).map(|format| Regex::new(&format)).transpose();
        Ok(Self { module_format: format.map_err(|cause| ROOT.join("meta").join("moduleFormat").error(cause))? })
    }

    fn name(&self, token: &str, place: Place<'_>) -> Result<ItemName> {
        let [_, middle, name] = token.split(':').collect::<Vec<_>>()[..] else {
            return Err(place.error("a token has the form `package:module:Name`"));
        };
        let module = match &self.module_format {
            Some(format) => format.captures(middle).and_then(|groups| groups.get(1)).map_or("", |group| group.as_str()),
            None => middle,
        };
        Ok(ItemName { module: segments(module), name: name.to_owned() })
    }
}

fn take_overlays<T>(specs: &mut Entries<T>, is_overlay: impl Fn(&T) -> bool) -> Vec<String> {
    let mut tokens = Vec::new();
    if let Some(specs) = specs {
        tokens.extend(specs.iter().filter(|(_, spec)| is_overlay(spec)).map(|(token, _)| token.clone()));
        specs.retain(|_, spec| !is_overlay(spec));
    }
    tokens
}

fn declared(spec: &TypeSpec) -> Declared {
    match (primitive(spec.r#type), spec.r#enum.as_deref()) {
        (base, Some([_, ..])) => Declared::Enum(base.unwrap_or(Type::String)),
        (Some(base), _) => Declared::Alias(base),
        (None, _) => Declared::Object,
    }
}

fn is_text(scope: &Scope, ty: &Type) -> bool {
    match ty.unplain() {
        Type::Named(target) => matches!(scope.types.get(&target.token), Some(Declared::Enum(Type::String))),
        Type::Union(union) => union.members.iter().all(|member| is_text(scope, member)),
        ty => *ty == Type::String,
    }
}

/// The object or enum that `spec` declares; an alias of a primitive needs no type of its own.
fn named_type(scope: &mut Scope, name: ItemName, spec: TypeSpec, place: Place<'_>) -> Result<Option<NamedType>> {
    let shape = match declared(&spec) {
        Declared::Alias(_) => return Ok(None),
        Declared::Object if spec.r#type == Some(Kind::Array) => {
            return Err(place.error("an entry of `types` is an object or an enum, not an array"));
        }
        Declared::Object => Shape::Object(scope.properties(spec.properties, spec.required, place, OBJECT_KEYS)?),
        Declared::Enum(base) => {
            let values = spec.r#enum.into_iter().flatten().map(|entry| {
                let mismatch = || place.join("enum").error(format!("{} is not of this enum's type", entry.value));
                let value = literal(&entry.value, &base).ok_or_else(mismatch)?;
                Ok(EnumValue {
                    name: present(entry.name),
                    value,
                    docs: docs(entry.description, entry.deprecation_message),
                })
            });
            Shape::Enum(values.collect::<Result<_>>()?)
        }
    };
    Ok(Some(NamedType { name, owner: None, docs: docs(spec.description, spec.deprecation_message), shape }))
}

fn resource(scope: &mut Scope, name: ItemName, spec: ResourceSpec, place: Place<'_>) -> Result<Resource> {
    let aliases = spec.aliases.into_iter().flatten().filter_map(|alias| match alias {
        AliasSpec::Token(token) => Some(token),
        AliasSpec::Object { r#type } => r#type,
    });
    let TypeSpec { properties, required, .. } = *spec.state_inputs.unwrap_or_default();
    let mut state = scope.properties(properties, required, place.join("stateInputs"), OBJECT_KEYS)?;
    // The id alone finds a resource.
    state.iter_mut().for_each(|property| property.required = false);
    Ok(Resource {
        name,
        docs: docs(spec.description, spec.deprecation_message),
        kind: if spec.is_component { ResourceKind::Component } else { ResourceKind::Custom },
        inputs: scope.properties(spec.input_properties, spec.required_inputs, place, INPUT_KEYS)?,
        outputs: scope.properties(spec.properties, spec.required, place, OBJECT_KEYS)?,
        state,
        aliases: aliases.collect(),
        methods: spec.methods.unwrap_or_default(),
        token_suffix: None,
    })
}

/// The name of each function that is a method, by token. It is filed with its resource.
fn methods(package: &Package, functions: &Entries<FunctionSpec>) -> Result<BTreeMap<String, ItemName>> {
    let mut methods = BTreeMap::new();
    for (owner, resource) in &package.resources {
        for (name, token) in &resource.methods {
            let known = functions.as_ref().is_some_and(|functions| functions.contains_key(token));
            if !known && !package.overlays.contains(token) {
                let message = format!("the function {token:?} is not in the schema");
                return Err(ROOT.join("resources").join(owner).join("methods").join(name).error(message));
            }
            methods.insert(token.clone(), ItemName { module: resource.name.module.clone(), name: name.clone() });
        }
    }
    Ok(methods)
}

fn function(
    scope: &mut Scope,
    name: ItemName,
    is_method: bool,
    spec: FunctionSpec,
    place: Place<'_>,
) -> Result<Function> {
    let TypeSpec { properties, required, .. } = *spec.inputs.unwrap_or_default();
    let mut inputs = scope.properties(properties, required, place.join("inputs"), OBJECT_KEYS)?;
    inputs.retain(|input| !(is_method && input.name == "__self__"));
    let positional = spec.multi_argument_inputs.filter(|names| !names.is_empty() && !is_method);
    if let Some(names) = &positional
        && (names.len() != inputs.len() || !inputs.iter().all(|input| names.contains(&input.name)))
    {
        return Err(place.join("multiArgumentInputs").error("this must list each of the function's inputs once"));
    }

    let outputs = *spec.outputs.unwrap_or_default();
    let direct = if is_method { outputs.plain } else { spec.plain.unwrap_or(true) };
    let place = place.join("outputs");
    let returns = if outputs.properties.is_some() {
        let properties = scope.properties(outputs.properties, outputs.required, place, OBJECT_KEYS)?;
        Returns::Object(Object { description: outputs.description.unwrap_or_default(), properties })
    } else if outputs.r#type.is_some() || outputs.reference.is_some() || outputs.one_of.is_some() {
        Returns::Value(scope.ty(&outputs, place)?.unplain().clone())
    } else {
        Returns::Nothing
    };
    let docs = docs(spec.description, spec.deprecation_message);
    Ok(Function { name, docs, inputs, positional, variadic: false, returns, is_method, direct })
}
