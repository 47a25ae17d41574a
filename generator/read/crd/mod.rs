//! Reads Kubernetes CustomResourceDefinitions. Each served version of each kind becomes a resource.

mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use self::types::Types;
use super::{Schema, Texts, yaml};
use crate::model::{Docs, ItemName, KUBERNETES, Package, PackageRef, Ref, Resource, SchemaKind};
use crate::{Error, Result};

const KIND: &str = "CustomResourceDefinition";
const OBJECT_META: &str = "kubernetes:meta/v1:ObjectMeta";

/// Whether `text` holds Kubernetes objects, and is not a provider's schema, which is one map with no `kind` at its top.
pub fn is_crd(text: &str) -> bool {
    // `kubectl get -o kyaml` puts each document in braces, and `jq .items` gives a list.
    static BRACKET: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?mR)^[{\[]").expect("it is valid"));
    #[derive(Deserialize)]
    struct Object {
        kind: Option<String>,
    }
    if is_json(text) {
        let first = || Object::deserialize(&mut serde_json::Deserializer::from_str(text));
        mentions_a_definition(text) && first().is_ok_and(|top| top.kind.is_some())
    } else {
        begins_with_objects(text) || (mentions_a_definition(text) && BRACKET.is_match(text))
    }
}

/// Whether YAML has a `kind` at its top, or is a list, as `yq .items` gives. What is cut out of a larger file is indented,
/// so the top is as far in as the first line.
fn begins_with_objects(text: &str) -> bool {
    let is_content = |line: &&str| !line.starts_with("---") && line.trim_start().starts_with(|c| c != '#' && c != '%');
    let first = text.lines().find(is_content).unwrap_or_default();
    let (indent, first) = first.split_at(first.len() - first.trim_start().len());
    let mut keys = text.lines().filter_map(|line| Some(line.strip_prefix(indent)?.split_once(':')?.0));
    (first.starts_with("- ") && mentions_a_definition(text))
        || keys.any(|key| key.trim_end().trim_matches(['"', '\'']) == "kind")
}

/// Whether `text` is JSON objects, one after another. The YAML parser takes every other form, and is slower.
fn is_json(text: &str) -> bool {
    let opens_object = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    opens_object && memchr::memmem::find(text.as_bytes(), b"\n---").is_none()
}

pub fn mentions_a_definition(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), KIND.as_bytes()).is_some()
}

/// Reads the definitions among `files` as the package `name`. Other kinds of object are passed over.
pub fn read(files: &Texts, name: &str, kubernetes: &Package) -> Result<Schema> {
    let version = kubernetes.version.clone().unwrap_or(semver::Version::new(0, 0, 0));
    let metadata = Ref {
        package: Some(Box::new(PackageRef { name: kubernetes.name.clone(), version })),
        token: OBJECT_META.to_owned(),
    };
    let mut package = Package { kind: SchemaKind::CustomResources, name: name.to_owned(), ..Package::default() };
    let definitions = definitions(files)?;
    for (id, (file, spec)) in &definitions {
        add(&mut package, spec, &metadata).map_err(|error| within(error, id).in_file(file))?;
    }
    if package.resources.is_empty() {
        let message = if definitions.is_empty() { "there is no" } else { "no version is served by any" };
        return Err(Error::new(format!("{message} {KIND} here")).in_file(&files.origin));
    }
    name_modules(&mut package);
    package.external.insert(metadata, "metadata".to_owned());
    Ok(Schema { package, warnings: Vec::new() })
}

/// The file and the `spec` of each definition, by `KIND.GROUP`.
fn definitions(files: &Texts) -> Result<BTreeMap<String, (String, Value)>> {
    // A chart's folder has templates, which are not YAML yet.
    let texts: Vec<_> = files.files.iter().filter(|(_, text)| mentions_a_definition(text)).collect();
    let parsed: Vec<_> = texts.par_iter().map(|(path, text)| (files.origin_of(path), documents(text))).collect();
    let mut found = BTreeMap::new();
    for (file, documents) in parsed {
        let documents = documents.map_err(|error| error.in_file(&file))?;
        for (number, mut object) in (1..).zip(documents.into_iter().flat_map(objects)) {
            // A kustomization's patch has the kind too, but only the part that it changes.
            let is_patch = object["spec"].get("group").is_none() && object["spec"].get("names").is_none();
            if object["kind"] != KIND || is_patch {
                continue;
            }
            let id = identity(&object).map_err(|error| within(error, &format!("object {number}")).in_file(&file))?;
            let spec = object["spec"].take();
            let (other, first) = found.entry(id.clone()).or_insert_with(|| (file.clone(), spec.clone()));
            if first["versions"] != spec["versions"] {
                let message = format!("it is defined differently in {other}; keep the one that the cluster has");
                return Err(Error::new(message).at(id).in_file(file));
            }
        }
    }
    Ok(found)
}

fn documents(text: &str) -> Result<Vec<Value>> {
    if is_json(text) {
        let values = serde_json::Deserializer::from_str(text).into_iter();
        return values.map(|value| value.map_err(|cause| super::json_error(text, &cause))).collect();
    }
    yaml::documents(text).map_err(|mut error| {
        if text.contains("{{") {
            error.message += "; if this is a chart's template, give what `helm template` prints, or the folder `crds`";
        }
        error
    })
}

/// The objects of a document: itself, or those in a list, be it a bare one or as `kubectl get` prints it.
fn objects(mut document: Value) -> Vec<Value> {
    // The server's own list leaves the kind out of its items.
    let is_of_definitions = document["kind"] == format!("{KIND}List");
    let list = if document.is_array() { Some(&mut document) } else { document.get_mut("items") };
    let Some(Value::Array(mut items)) = list.map(Value::take) else { return vec![document] };
    for item in items.iter_mut().filter(|item| is_of_definitions && item.is_object()) {
        item["kind"] = KIND.into();
    }
    items.into_iter().flat_map(objects).collect()
}

fn identity(object: &Value) -> Result<String> {
    if object["apiVersion"] == "apiextensions.k8s.io/v1beta1" {
        let message = "servers have refused `v1beta1` since Kubernetes 1.22; use the definition for `v1`";
        return Err(Error::new(message).at("apiVersion"));
    }
    let spec = &object["spec"];
    Ok(format!("{}.{}", word(&spec["names"]["kind"], "spec.names.kind")?, word(&spec["group"], "spec.group")?))
}

/// A group, a version or a kind, each of which is part of a token.
fn word<'v>(value: &'v Value, place: &str) -> Result<&'v str> {
    let is_word = |text: &&str| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.len() < 254
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
    };
    let message = || format!("this must be a name of letters, digits, `-` and `.`, and is {value}");
    value.as_str().filter(is_word).ok_or_else(|| Error::new(message()).at(place))
}

fn within(error: Error, outer: &str) -> Error {
    Error { place: Some(error.place.as_ref().map_or(outer.to_owned(), |place| format!("{outer}: {place}"))), ..error }
}

/// Adds the served versions of one definition.
fn add(package: &mut Package, spec: &Value, metadata: &Ref) -> Result<()> {
    let (group, kind) = (word(&spec["group"], "spec.group")?, word(&spec["names"]["kind"], "spec.names.kind")?);
    let versions = spec["versions"].as_array().ok_or_else(|| Error::new("this must be a list").at("spec.versions"))?;
    let names = versions.iter().enumerate().map(|(at, one)| word(&one["name"], &format!("spec.versions[{at}].name")));
    let names = names.collect::<Result<Vec<_>>>()?;
    let token_of = |version: &str| format!("{KUBERNETES}:{group}/{version}:{kind}");
    for (version, &name) in versions.iter().zip(&names).filter(|(version, _)| version["served"] == true) {
        let schema = &version["schema"]["openAPIV3Schema"];
        if !schema.is_object() {
            return Err(Error::new("it has no `schema.openAPIV3Schema`").at(name));
        }
        let (token, api_version) = (token_of(name), format!("{group}/{name}"));
        let item = ItemName { module: vec![group.to_owned(), name.to_owned()], name: kind.to_owned() };
        let mut types = Types { token: &token, item: &item, metadata, found: &mut package.types };
        let outputs = types.root(schema, &api_version).map_err(|error| within(error, name))?;
        let mut inputs = Vec::from_iter(outputs.iter().filter(|property| property.name != "status").cloned());
        // Pulumi names an object that has no metadata.
        inputs.iter_mut().filter(|input| input.name == "metadata").for_each(|input| input.required = false);
        let warning = version["deprecationWarning"].as_str().map(str::to_owned);
        let deprecation = (version["deprecated"] == true)
            .then(|| warning.unwrap_or_else(|| format!("{api_version} {kind} is deprecated.")));
        // All versions show the same objects. Without aliases, a program that moves to another would delete them.
        let others = BTreeSet::from_iter(names.iter().map(|other| (*other).to_owned()).chain(usual_forerunners(name)));
        let aliases = others.iter().filter(|other| *other != name).map(|other| token_of(other)).collect();
        let docs = Docs { description: types::description(schema), deprecation };
        let resource = Resource { name: item, docs, inputs, outputs, aliases, ..Resource::default() };
        if package.resources.insert(token, resource).is_some() {
            return Err(Error::new("this version is listed twice").at(name));
        }
    }
    Ok(())
}

/// The versions that by convention come before this one, from the last major version on. A definition no longer lists
/// a version that it has dropped, while a stack and its cluster may still have it.
fn usual_forerunners(version: &str) -> Vec<String> {
    const STAGES: [&str; 9] = ["alpha1", "alpha2", "alpha3", "alpha4", "alpha5", "beta1", "beta2", "beta3", ""];
    let digits = version.strip_prefix('v').and_then(|rest| rest.split(char::is_alphabetic).next());
    let Some(major) = digits.and_then(|digits| digits.parse::<u32>().ok()) else { return Vec::new() };
    let all = (major.max(2) - 1..=major).flat_map(|major| STAGES.map(|stage| format!("v{major}{stage}")));
    all.take_while(|earlier| earlier != version).collect()
}

/// A group's module is named for its first label, as in the Kubernetes crate. Of groups that begin alike, only the
/// shortest is, and the others keep their whole names.
fn name_modules(package: &mut Package) {
    let mut modules: Vec<_> = package.resources.values().map(|item| &item.name.module).collect();
    modules.sort_by_key(|module| (module[0].len(), &module[0]));
    let mut owners = BTreeMap::new();
    for module in modules {
        let (group, version) = (module[0].as_str(), &module[1]);
        let label = group.split('.').next().unwrap_or(group);
        if *owners.entry(label).or_insert(group) == group {
            package.module_names.insert(module.clone(), vec![label.to_owned(), version.clone()]);
        }
    }
}
