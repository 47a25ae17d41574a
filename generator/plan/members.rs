//! Names what is inside items: setters, getters, methods and variants.

use rayon::prelude::*;

use super::catalog::Catalogs;
use super::names::{self, Claim, Scope};
use super::{Direction, Enum, Field, Helper, Object, Path, Plan, Role, Ty, UNRECOGNIZED, Variant};
use crate::model::{Docs, Engine, EnumValue, Literal, Property};

/// What an argument struct has besides its setters.
const ARGS_METHODS: &[&str] = &["new", "clone"];

/// Methods that traits give to outputs and resources, and that a call would find before a getter.
const TRAIT_METHODS: &[&str] = &[
    "borrow",
    "borrow_mut",
    "clone",
    "clone_from",
    "clone_into",
    "deref",
    "eq",
    "into",
    "into_input",
    "into_output",
    "into_value",
    "ne",
    "to_owned",
    "to_string",
    "try_into",
];

/// What a resource has besides its getters.
const RESOURCE_METHODS: &[&str] = &["new", "new_with", "get", "get_with", "id", "urn"];

/// The runtime's own methods on an output, which a call would find before a projection.
const OUTPUT_METHODS: &[&str] =
    &["apply", "cast", "map", "map_async", "recover", "try_map", "try_map_async", "unwrap", "unwrap_or", "zip"];

/// The same two for Terraform, where `id` is an attribute like any other.
const BLOCK_METHODS: &[&str] = &["new", "new_with"];
const REF_METHODS: &[&str] = &["cast", "is_null", "unwrap", "unwrap_or"];

pub(super) fn name<'a>(plan: &mut Plan<'a>, catalogs: &mut Catalogs<'a>) {
    let engine = plan.package.engine;
    plan.objects.par_iter_mut().for_each(|object| name_fields(object, engine));
    // The functions that read configuration share their module with any that the schema files under `config`.
    if let (Some((id, path)), Some(catalog)) = (&plan.config, catalogs.get_mut(plan.package.name.as_str())) {
        let scope = catalog.functions_in(&path.placement);
        plan.objects[id.0].fields.iter_mut().for_each(|field| field.getter = scope.derive(field.getter.clone()));
    }
    for resource in &mut plan.resources {
        let mut scope = Scope::default();
        if !resource.methods.is_empty() {
            plan.objects[resource.outputs.0].fields.iter().for_each(|field| drop(scope.derive(field.getter.clone())));
        }
        for method in &mut resource.methods {
            method.path.name = scope.derive(getter(&names::ident(&method.path.name, &[]), RESOURCE_METHODS));
        }
    }
    for index in 0..plan.unions.len() {
        let claims = plan.unions[index].members.iter().map(|member| {
            let key = plan.spell(&member.ty, Direction::Output, &super::Readable);
            Claim {
                wanted: variant(plan, &member.ty),
                usual: plan.path_of(&member.ty, Direction::Output).is_none(),
                key: key.into(),
            }
        });
        let declared = Scope::default().declare(claims.collect());
        plan.unions[index].members.iter_mut().zip(declared).for_each(|(member, name)| member.name = name);
    }
}

fn name_fields(object: &mut Object<'_>, engine: Engine) {
    let claims = object.fields.iter().map(|field| {
        let wire = field.wire();
        Claim {
            wanted: names::ident(&names::snake(wire), ARGS_METHODS),
            key: wire.into(),
            usual: names::is_usual(wire),
        }
    });
    let mut scope = Scope::default();
    let declared = scope.declare(claims.collect());
    let reserved = match (object.role, engine) {
        (Role::ResourceOutputs, Engine::Pulumi) => RESOURCE_METHODS,
        (Role::ResourceOutputs, Engine::Terraform) => BLOCK_METHODS,
        (Role::Config, _) => &[],
        (_, Engine::Pulumi) => OUTPUT_METHODS,
        (_, Engine::Terraform) => REF_METHODS,
    };
    for (field, name) in object.fields.iter_mut().zip(declared) {
        field.getter = getter(&name, reserved);
        if object.args.is_some() && field.property.is_written() {
            field.helper = helper(&field.ty, &name, &mut scope);
        }
        field.name = name;
    }
}

fn getter(name: &str, reserved: &[&str]) -> String {
    if reserved.contains(&name) || TRAIT_METHODS.contains(&name) { format!("{name}_") } else { name.to_owned() }
}

fn helper(ty: &Ty, setter: &str, scope: &mut Scope) -> Option<Helper> {
    let (built, appends) = match ty.unplain() {
        Ty::List(item) | Ty::Set(item) => (item.unplain(), true),
        other => (other, false),
    };
    let Ty::Object(object) = *built else { return None };
    let name = format!("{}_{}", if appends { "add" } else { "with" }, names::stem(setter).trim_start_matches('_'));
    Some(Helper { name: scope.derive(name), object, appends })
}

/// The name of a union's variant for a member of that type.
fn variant(plan: &Plan<'_>, ty: &Ty) -> String {
    match ty {
        Ty::Bool => "Bool".to_owned(),
        Ty::Integer => "Integer".to_owned(),
        Ty::Number => "Number".to_owned(),
        Ty::String => "String".to_owned(),
        Ty::Any => "Any".to_owned(),
        Ty::Asset => "Asset".to_owned(),
        Ty::Archive => "Archive".to_owned(),
        Ty::Tuple(_) => "Tuple".to_owned(),
        Ty::List(item) | Ty::Set(item) => format!("{}List", names::stem(&variant(plan, item))),
        Ty::Map(item) => format!("{}Map", names::stem(&variant(plan, item))),
        Ty::Plain(inner) => variant(plan, inner),
        Ty::Union(_) => "Union".to_owned(),
        Ty::Object(_) | Ty::Enum(_) | Ty::Resource(_) => {
            plan.path_of(ty, Direction::Output).map_or_else(|| "Object".to_owned(), |path| path.name.clone())
        }
    }
}

impl<'a> Field<'a> {
    /// A field whose names, and whatever else depends on other items, are still to be decided.
    pub(super) fn unnamed(property: &'a Property, ty: Ty) -> Self {
        let is_supplied = property.constant.is_some() || property.default.is_some() || !property.environment.is_empty();
        Self {
            property,
            ty,
            name: String::new(),
            getter: String::new(),
            helper: None,
            required_input: property.required && !is_supplied,
            required_output: property.is_present(),
            boxed: false,
        }
    }
}

impl<'a> Enum<'a> {
    pub(super) fn new(package: &'a str, token: &'a str, docs: &'a Docs, path: Path, values: &'a [EnumValue]) -> Self {
        let claims = values.iter().map(|entry| {
            let spelled = entry.name.as_deref().map_or_else(|| names::variant(&entry.value), names::camel);
            let key = entry.name.clone().unwrap_or_else(|| entry.value.to_string());
            Claim {
                usual: spelled == key,
                wanted: names::ident(&spelled, &[UNRECOGNIZED]),
                key: format!("{key}={}", entry.value).into(),
            }
        });
        let declared = Scope::default().declare(claims.collect());
        // A repeated value decodes to its first entry, or the first that is not deprecated.
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_key(|&index| values[index].docs.deprecation.is_some());
        let mut seen = std::collections::HashSet::new();
        let mut variants: Vec<_> =
            declared.into_iter().zip(values).map(|(name, model)| Variant { name, model, decoded: false }).collect();
        for index in order {
            variants[index].decoded = seen.insert(values[index].value.to_string());
        }
        let base = match values.first().map(|entry| &entry.value) {
            Some(Literal::Bool(_)) => Ty::Bool,
            Some(Literal::Integer(_)) => Ty::Integer,
            Some(Literal::Number(_)) => Ty::Number,
            Some(Literal::String(_)) | None => Ty::String,
        };
        Self { package, token, docs, path, base, variants }
    }
}
