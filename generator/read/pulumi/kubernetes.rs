//! The overlays of Pulumi's Kubernetes package: items that its schema leaves to each SDK's authors.

use super::spec::PackageSpec;
use crate::model::{Docs, KUBERNETES, Package, Property, Type};

/// The resources that stand for an object of any kind, with what each adds to the object's token.
const UNTYPED: [(&str, &str, &str); 2] = [
    (
        "kubernetes:apiextensions.k8s.io:CustomResource",
        "",
        "An object of any kind, such as one that a CustomResourceDefinition adds to the cluster.\n\n\
         For typed properties, generate a crate from that definition.",
    ),
    (
        "kubernetes:apiextensions.k8s.io:CustomResourcePatch",
        "Patch",
        "Manages some fields of an object of any kind that exists already, by server-side apply.\n\n\
         Its metadata names the object. Deleting the patch gives up those fields, and leaves the object.",
    ),
];

/// The other overlays, each with the ordinary resource that has superseded it.
const REPLACEMENTS: [(&str, &str); 5] = [
    ("kubernetes:helm.sh/v3:Chart", "kubernetes:helm.sh/v4:Chart"),
    ("kubernetes:helm.sh/v3:FetchOpts", "kubernetes:helm.sh/v4:Chart"),
    ("kubernetes:kustomize:Directory", "kubernetes:kustomize/v2:Directory"),
    ("kubernetes:yaml:ConfigFile", "kubernetes:yaml/v2:ConfigFile"),
    ("kubernetes:yaml:ConfigGroup", "kubernetes:yaml/v2:ConfigGroup"),
];

/// Has the untyped resources read like any others.
pub(super) fn admit(package: &Package, spec: &mut PackageSpec) {
    for (token, ..) in UNTYPED.iter().filter(|_| package.name == KUBERNETES) {
        if let Some(resource) = spec.resources.as_mut().and_then(|resources| resources.get_mut(*token)) {
            resource.is_overlay = false;
        }
    }
}

/// Gives them what the schema does not say, and names the replacements of the other overlays.
pub(super) fn complete(package: &mut Package) {
    for (overlay, replacement) in REPLACEMENTS {
        if package.resources.contains_key(replacement) {
            package.replacements.insert(overlay.to_owned(), replacement.to_owned());
        }
    }
    for (token, suffix, description) in UNTYPED {
        let Some(resource) = package.resources.get_mut(token) else { continue };
        let plain = |ty| Type::Plain(Box::new(ty));
        let identity = [
            property("apiVersion", plain(Type::String), "The object's group and version: `example.com/v1`."),
            property("kind", plain(Type::String), "The object's kind: `Widget`."),
        ];
        let identity = identity.map(|property| Property { required: true, ..property });
        let spec = property("spec", Type::Any, "The state that the object is meant to have.");
        let status = property("status", Type::Any, "The state that its controller has seen.");
        let others = "The object's other top-level properties, such as `data`, by their names.";
        let others = property("others", plain(Type::Map(Box::new(Type::Any))), others);
        put(&mut resource.inputs, [&identity[..], &[spec.clone(), others]].concat());
        put(&mut resource.outputs, vec![spec, status]);
        resource.state = identity.into();
        resource.docs.description = description.to_owned();
        resource.token_suffix = Some(suffix);
    }
}

fn property(name: &str, ty: Type, description: &str) -> Property {
    let docs = Docs { description: description.to_owned(), deprecation: None };
    Property { name: name.to_owned(), ty, docs, ..Property::default() }
}

fn put(properties: &mut Vec<Property>, added: Vec<Property>) {
    properties.retain(|old| added.iter().all(|new| new.name != old.name));
    properties.extend(added);
    properties.sort_by(|a, b| a.name.cmp(&b.name));
}
