//! What the plan decides.

use std::collections::BTreeMap;

use cratewright::Package;
use cratewright::internal::plan::{Object, Plan, Source, Ty};
use cratewright::read;
use serde_json::{Value, json};

use crate::{package, schema};

fn object<'p, 'a>(plan: &'p Plan<'a>, token: &str) -> &'p Object<'a> {
    plan.objects.iter().find(|object| object.token == token).unwrap()
}

fn structs(plan: &Plan<'_>, token: &str) -> [Option<String>; 2] {
    let object = object(plan, token);
    [&object.args, &object.output].map(|path| path.as_ref().map(ToString::to_string))
}

fn reference(token: &str) -> Value {
    json!({ "$ref": format!("#/types/{token}") })
}

fn gcp() -> Package {
    read::file(&testkit::root().join("schema/gcp-7.14.1.json")).unwrap().package
}

fn only(package: &Package, pattern: &str) -> Vec<String> {
    let only = [pattern.to_owned()];
    let plan = Plan::new(Source { only: &only, ..package.into() }, &[]).unwrap();
    let paths = plan.resources.iter().map(|item| &item.path).chain(plan.functions.iter().map(|item| &item.path));
    paths.map(ToString::to_string).collect()
}

#[test]
fn a_type_gets_the_structs_that_its_package_uses_or_else_both() {
    let package = package(&json!({
        "name": "p",
        "types": { "p::In": { "type": "object" }, "p::Out": { "type": "object" }, "p::Spare": { "type": "object" } },
        "resources": { "p::R": { "inputProperties": { "a": reference("p::In") }, "properties": { "b": reference("p::Out") } } },
    }));
    let plan = Plan::new(&package, &[]).unwrap();
    assert_eq!(structs(&plan, "p::In"), [Some("types::InArgs".into()), None]);
    assert_eq!(structs(&plan, "p::Out"), [None, Some("types::Out".into())]);
    assert_eq!(structs(&plan, "p::Spare"), [Some("types::SpareArgs".into()), Some("types::Spare".into())]);
}

#[test]
fn a_dependent_supplies_the_struct_that_a_crate_lacks() {
    let [foundry, ore] = ["foundry.yaml", "ore.yaml"].map(|name| read::file(&schema(name)).unwrap().package);
    let plan = Plan::new(&foundry, &[(&ore).into()]).unwrap();
    let expected = ["external::ore::pit::types::AssayArgs", "pulumi_ore::pit::types::Assay"];
    assert_eq!(structs(&plan, "ore:pit:Assay"), expected.map(|path| Some(path.to_owned())));
    assert_eq!(plan.features["melt"].enables.iter().collect::<Vec<_>>(), ["external-ore-pit", "pulumi-ore/pit"]);
}

#[test]
fn only_keeps_what_matches_in_any_spelling_and_the_provider() {
    let package = gcp();
    for pattern in ["compute.Network", "compute::Network", "gcp:compute/network:Network", "*.Network"] {
        assert_eq!(only(&package, pattern), ["compute::Network", "Provider"], "{pattern}");
    }
    for pattern in ["compute.getNetwork", "compute.get_network"] {
        assert_eq!(only(&package, pattern), ["Provider", "compute::get_network"], "{pattern}");
    }
    assert_eq!(only(&package, "storage.*"), ["storage::Bucket", "Provider"]);
}

#[test]
fn only_keeps_the_types_and_resources_that_are_reached_and_no_others() {
    let [foundry, ore] = ["foundry.yaml", "ore.yaml"].map(|name| read::file(&schema(name)).unwrap().package);
    let patterns = ["cast.Line".to_owned()];
    let plan = Plan::new(Source { only: &patterns, ..(&foundry).into() }, &[(&ore).into()]).unwrap();
    assert!(plan.resource("foundry:melt:Furnace").is_some() && plan.functions.is_empty());
    // What is left out needs no `--with`.
    let patterns = ["melt.getFurnace".to_owned()];
    let plan = Plan::new(Source { only: &patterns, ..(&foundry).into() }, &[]).unwrap();
    assert_eq!(plan.named_types().map(|(token, _)| token).collect::<Vec<_>>(), ["foundry:melt:Reading"]);
}

#[test]
fn modules_are_named_as_the_language_section_asks() {
    let package = package(&json!({
        "name": "k",
        "resources": { "k:networking.k8s.io/v1:Ingress": {}, "k:helm.sh/v4:Chart": {}, "k:core/v1:Pod": {} },
        "language": {
            "csharp": 7,
            "nodejs": { "moduleToPackage": { "networking.k8s.io/v1": "networking/v1", "helm.sh/v4": "helm/v4", "x": 1 } },
        },
    }));
    assert_eq!(only(&package, "*"), ["core::v1::Pod", "helm::v4::Chart", "networking::v1::Ingress", "Provider"]);
    assert_eq!(Vec::from_iter(Plan::new(&package, &[]).unwrap().gates()), ["core-v1", "helm-v4", "networking-v1"]);
    for pattern in ["helm.v4.*", "helm.sh/v4.Chart", "helm_sh::v4::Chart"] {
        assert_eq!(only(&package, pattern), ["helm::v4::Chart", "Provider"], "{pattern}");
    }
}

#[test]
fn a_type_has_a_short_path_unless_an_item_of_its_module_has_that() {
    let package = package(&json!({
        "name": "p",
        "types": { "p:m:Kiln": { "type": "object" }, "p:m:Fuel": { "type": "string", "enum": [{ "value": "gas" }] } },
        "resources": { "p:m:Kiln": {} },
    }));
    let plan = Plan::new(&package, &[]).unwrap();
    assert_eq!(Vec::from_iter(plan.shortcuts().map(|(_, short)| short.to_string())), ["m::KilnFields", "m::Fuel"]);
}

#[test]
fn what_the_root_needs_is_not_gated() {
    let package = package(&json!({
        "name": "p",
        "types": { "p:a:T": { "type": "object" }, "p:b:T": { "type": "object" } },
        "provider": { "inputProperties": { "t": reference("p:a:T") } },
    }));
    let plan = Plan::new(&package, &[]).unwrap();
    assert_eq!(["a", "b"].map(|path| plan.module(path).unwrap().gated), [false, true]);
}

#[test]
fn a_cycle_of_required_fields_is_boxed_and_optional_for_readers() {
    let node = json!({ "type": "object", "properties": { "next": reference("p::Node") }, "required": ["next"] });
    let package = package(&json!({ "name": "p", "types": { "p::Node": node } }));
    let plan = Plan::new(&package, &[]).unwrap();
    let next = &object(&plan, "p::Node").fields[0];
    assert_eq!((next.boxed, next.required_output, next.required_input), (true, false, true));
}

#[test]
fn a_chain_of_types_can_be_longer_than_the_stack() {
    let link = |index: usize| json!({ "type": "object", "properties": { "next": reference(&format!("p::T{}", (index + 1) % 20_000)) } });
    let types: BTreeMap<_, _> = (0..20_000).map(|index| (format!("p::T{index}"), link(index))).collect();
    let package = package(&json!({ "name": "p", "types": types }));
    let plan = Plan::new(&package, &[]).unwrap();
    assert_eq!(plan.objects.iter().filter(|object| object.fields.iter().any(|field| field.boxed)).count(), 20_000);
}

/// Every name that a program can use, by what it stands for.
fn names(package: &Package) -> BTreeMap<String, String> {
    let plan = Plan::new(package, &[]).unwrap();
    let mut names: BTreeMap<_, _> =
        plan.resources.iter().map(|item| (item.token.to_owned(), item.path.to_string())).collect();
    for object in &plan.objects {
        let key = format!("{} {:?}", object.token, object.role);
        names.insert(
            key.clone(),
            format!("{:?}", [&object.args, &object.output].map(|path| path.as_ref().map(ToString::to_string))),
        );
        names.extend(
            object
                .fields
                .iter()
                .map(|field| (format!("{key} {}", field.wire()), format!("{} {}", field.name, field.getter))),
        );
    }
    assert!(plan.named_types().all(|(_, ty)| matches!(ty, Ty::Object(_))));
    names
}

#[test]
fn adding_to_a_schema_renames_nothing() {
    // These meet each name that we derive from another.
    let items =
        ["Kiln", "KilnArgs", "KilnArgsArgs", "KilnState", "KilnFields", "KilnResult", "Types", "String", "Self"];
    let properties = ["new", "newWith", "clone", "map", "id", "get", "type", "kiln", "withKiln"];
    let modules = ["index", "types", "state", "kiln", "kiln/types"];
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..20 {
        let mut schema = json!({ "name": "p" });
        let mut before = BTreeMap::new();
        for _ in 0..25 {
            let token = format!("p:{}:{}", random.choice(modules).unwrap(), random.choice(items).unwrap());
            let (section, list) = random
                .choice([("types", "properties"), ("resources", "properties"), ("resources", "inputProperties")])
                .unwrap();
            schema[section][&token][list][random.choice(properties).unwrap()] = json!({ "type": "string" });
            let after = names(&package(&schema));
            assert!(before.iter().all(|(key, name)| after.get(key) == Some(name)), "{before:#?} became {after:#?}");
            before = after;
        }
    }
}
