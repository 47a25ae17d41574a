//! Real releases.

use std::collections::BTreeSet;
use std::path::Path;

use cratewright::diff::{Audience, Change, Class, CrateReport, Kind, format};
use cratewright::internal::model::{Package, Shape};
use cratewright::read;

use crate::{compare, whole};

fn schemas(shared: &Path, names: [&str; 2]) -> [Package; 2] {
    let load = |name| read::file(&shared.join(format!("corpus/{name}.json.gz"))).unwrap().package;
    rayon::join(|| load(names[0]), || load(names[1])).into()
}

fn gcp(old: &str, new: &str) -> Option<CrateReport> {
    let [old, new] = schemas(&testkit::shared()?, [&format!("gcp/gcp-{old}"), &format!("gcp/gcp-{new}")]);
    Some(compare(&old, &new, None))
}

/// The changes whose path is `path`, or begins with it and `::`.
fn under<'r>(report: &'r CrateReport, path: &str) -> Vec<&'r Change> {
    let is_under =
        |change: &&Change| change.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"));
    report.changes.iter().filter(is_under).collect()
}

fn classes(changes: Vec<&Change>) -> Vec<(Class, &str)> {
    changes.into_iter().map(|change| (change.class, change.wire.as_deref().unwrap_or_default())).collect()
}

#[test]
fn a_property_that_becomes_optional_breaks_readers_and_new_ones_break_nobody() {
    let Some(report) = gcp("7.13.0", "7.14.1") else { return };
    let mut changes = under(&report, "compute::types::ServiceAttachmentConsumerAcceptList");
    changes.retain(|change| change.class != Class::Docs);
    assert_eq!(classes(changes.clone()), [(Class::Build, "projectIdOrNum"), (Class::Added, "networkUrl")]);
    assert_eq!(
        (changes[0].kind, changes[0].breaks, changes[0].used_as),
        (Kind::Optional, Audience::READERS, Audience::BOTH)
    );
    assert_eq!(changes[0].reached_by, ["compute::ServiceAttachment"]);

    let action = report.changes.iter().filter(|change| change.wire.as_deref() == Some("defaultActionOnFailure"));
    assert_eq!(
        Vec::from_iter(action.map(|change| (change.class, change.reached_by.join(" ")))),
        ["get_instance_group_manager", "InstanceGroupManager", "RegionInstanceGroupManager"]
            .map(|holder| (Class::Added, format!("compute::{holder}")))
    );
}

#[test]
fn new_outputs_appear_once_and_repaired_text_not_at_all() {
    let Some(shared) = testkit::shared() else { return };
    let [old, new] = schemas(&shared, ["gcp/gcp-7.17.0a1711607165", "gcp/gcp-7.17.0"]);
    let report = compare(&old, &new, None);
    assert_eq!(
        classes(under(&report, "compute::InterconnectAttachment")),
        [(Class::Added, "cloudRouterIpv6Address"), (Class::Added, "customerRouterIpv6Address")]
    );

    // Of all that had damaged text, only those that lost percent-encoding or whole words differ.
    let damaged = |change: &&Change| {
        let (token, wire) = (change.token.as_deref().unwrap_or_default(), change.wire.as_deref());
        let resource = old.resources.get(token);
        let properties = match old.types.get(token).map(|ty| &ty.shape) {
            Some(Shape::Object(properties)) => properties,
            _ => resource.map_or(&[][..], |resource| &resource.outputs),
        };
        let docs =
            properties.iter().find(|property| Some(property.name.as_str()) == wire).map(|property| &property.docs);
        docs.or(resource.filter(|_| wire.is_none()).map(|resource| &resource.docs))
            .is_some_and(|docs| docs.description.contains("(MISSING)"))
    };
    assert_eq!(
        classes(report.changes.iter().filter(damaged).collect()),
        [(Class::Docs, "body"), (Class::Docs, "credentialsSecret"), (Class::Docs, "target")]
    );
}

#[test]
fn changed_examples_and_descriptions_count_only_as_docs() {
    let Some(back) = gcp("7.21.0", "7.20.0") else { return };
    assert_eq!(classes(under(&back, "compute::GlobalForwardingRule")), [(Class::Docs, "")]);
    let mut template = classes(under(&back, "compute::InstanceFromTemplate"));
    template.retain(|(class, wire)| *class != Class::Docs || *wire == "allowStoppingForUpdate");
    assert_eq!(template, [(Class::Docs, "allowStoppingForUpdate")]);
    assert_eq!(classes(under(&gcp("7.0.0rc0", "7.1.0").unwrap(), "gkeonprem::BareMetalCluster")), [(Class::Docs, "")]);
}

/// The description with each run of one-line arguments in its YAML examples reversed.
fn reordered(description: &str) -> String {
    let is_argument = |line: &str| {
        let argument = line.strip_prefix("      ").and_then(|line| line.split_once(": "));
        argument.is_some_and(|(key, value)| {
            key.chars().all(char::is_alphanumeric) && !value.starts_with(['|', '>', '\'', '"'])
        })
    };
    let (mut lines, mut in_yaml, mut run) = (Vec::from_iter(description.split('\n')), false, 0);
    for index in 0..lines.len() {
        in_yaml = lines[index] == "```yaml" || (in_yaml && lines[index] != "```");
        let is_whole = lines.get(index + 1).is_some_and(|next| !next.starts_with("       "));
        if !(in_yaml && is_whole && is_argument(lines[index])) {
            lines[run..index].reverse();
            run = index + 1;
        }
    }
    lines.join("\n")
}

#[test]
fn a_schema_does_not_differ_from_itself_whatever_the_order_of_its_examples_arguments() {
    let Some(shared) = testkit::shared() else { return };
    let [old, mut new] = schemas(&shared, ["gcp/gcp-7.21.0"; 2]);
    assert_eq!(compare(&old, &new, None).changes, []);
    new.resources.values_mut().for_each(|resource| resource.docs.description = reordered(&resource.docs.description));
    assert!(old.resources.values().zip(new.resources.values()).filter(|(old, new)| old != new).count() > 500);
    assert_eq!(compare(&old, &new, None).changes, []);
}

#[test]
fn three_major_versions_fit_one_comment() {
    let Some(report) = gcp("7.0.0rc0", "10.2.0") else { return };
    let markdown = format::markdown(&whole(report), true);
    assert!(markdown.len() <= format::COMMENT_LIMIT);
    assert!(markdown.contains("### Breaks the build") && markdown.contains("**Left out"));
}

#[test]
fn a_terraform_release_adds_resources_and_changes_a_few() {
    let Some(shared) = testkit::shared() else { return };
    let [old, new] = schemas(&shared, ["terraform/google-5.20.0", "terraform/google-5.21.0"]);
    let report = compare(&old, &new, None);
    let new_items = |noun| {
        report
            .changes
            .iter()
            .filter(|change| change.summary.quoted(str::to_owned) == format!("is a new {noun}"))
            .count()
    };
    assert_eq!((new_items("resource"), new_items("data source")), (10, 4));

    // A type's token begins with its resource's.
    let resources = |class| {
        let changes = report.changes.iter().filter(|change| change.class == class && change.wire.is_some());
        let owners = changes.filter_map(|change| change.token.as_deref()?.split('.').next()?.strip_prefix("google_"));
        Vec::from_iter(BTreeSet::from_iter(owners))
    };
    assert_eq!(
        resources(Class::Added),
        ["compute_region_autoscaler", "container_cluster", "container_node_pool", "gkeonprem_vmware_cluster"]
    );
    assert_eq!(
        resources(Class::Docs),
        ["", "_egress_policy", "_ingress_policy", "s"]
            .map(|ending| format!("access_context_manager_service_perimeter{ending}"))
    );
    assert_eq!(report.verdict(), Some(Class::Added));
    assert!(format::markdown(&whole(report), false).contains("do not show defaults or forced replacement"));
}
