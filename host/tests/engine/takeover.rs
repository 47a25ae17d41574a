//! A stack that a YAML program deployed is handed to the same program in Rust.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::project::{PROVIDERS, Project, assert_contains};

/// A project whose stack `programs/takeover.yaml` has deployed.
pub fn deployed_from_yaml(name: &str) -> Option<Project> {
    let project = Project::empty(name)?;
    project.write("Pulumi.yaml", &format!("name: {name}\nruntime: yaml\n"));
    let mut packages = String::from("packages:\n");
    for provider in PROVIDERS {
        // The YAML host writes the package's file, and then fails for want of a Link method.
        assert_contains(&testkit::fail(&mut project.add(provider)), "Link");
        let (version, path) = (testkit::tools::BRIDGE_VERSION, project.tools.provider(provider));
        packages +=
            &format!("  {provider}: {{ source: terraform-provider, version: {version}, parameters: [{path:?}] }}\n");
    }
    let program = include_str!("programs/takeover.yaml");
    project.write("Pulumi.yaml", &format!("name: {name}\nruntime: yaml\n{packages}{program}"));
    project.pulumi("stack init dev");
    project.pulumi("config set --secret token hunter2");
    project.up();
    Some(project)
}

/// The state, without what records when and from which line of a program each resource was written.
pub fn state(project: &Project) -> BTreeMap<String, Value> {
    let mut resources = project.resources();
    for resource in resources.values_mut() {
        let fields = resource.as_object_mut().unwrap();
        fields.retain(|key, _| !["modified", "sourcePosition", "stackTrace"].contains(&key.as_str()));
        sort_lists(fields.get_mut("dependencies").into_iter());
        sort_lists(fields.get_mut("additionalSecretOutputs").into_iter());
        if let Some(Value::Object(by_property)) = fields.get_mut("propertyDependencies") {
            sort_lists(by_property.values_mut());
        }
    }
    resources
}

fn sort_lists<'a>(lists: impl Iterator<Item = &'a mut Value>) {
    lists.filter_map(Value::as_array_mut).for_each(|list| list.sort_by_key(Value::to_string));
}

#[track_caller]
pub fn assert_takes_over(project: &Project, before: &BTreeMap<String, Value>) {
    project.pulumi("preview --diff --expect-no-changes");
    project.pulumi("up --yes --skip-preview --expect-no-changes");
    let after = state(project);
    assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
    for (urn, resource) in before {
        let (was, is) = (resource.as_object().unwrap(), after[urn].as_object().unwrap());
        for key in was.keys().chain(is.keys()) {
            assert_eq!(is.get(key), was.get(key), "`{key}` of {urn}");
        }
    }
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_rust_program_takes_over_a_stack_from_yaml() {
    let Some(project) = deployed_from_yaml("takeover") else { return };
    let before = state(&project);
    assert_eq!(before.len(), 9, "the stack, five resources and three default providers");
    project.become_rust(include_str!("programs/takeover.rs"));
    assert_takes_over(&project, &before);
}
