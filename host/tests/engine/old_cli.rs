//! Pulumi 3.125, which lacks the newer methods and features.

use serde_json::json;

use crate::project::{Project, assert_contains};

#[test]
#[ignore = "deploys with the real CLI"]
fn an_old_cli_deploys_and_a_feature_that_it_lacks_is_named() {
    let Some(mut project) = Project::empty("old") else { return };
    project.cli = project.tools.old_pulumi();
    assert_contains(&project.pulumi("version"), "3.125");
    project.become_rust(include_str!("programs/component.rs"));
    project.pulumi("stack init dev");
    project.pulumi("config set --secret token hunter2");
    project.pulumi("up --yes");

    let site = "urn:pulumi:dev::old::example:index:Site::site";
    assert_eq!(project.json("stack output --json"), json!({ "site": site, "token": "[secret]" }));
    let resources = project.resources();
    assert_eq!(resources[site]["outputs"], json!({ "pages": ["home"] }));
    assert_eq!(resources["urn:pulumi:dev::old::example:index:Site$example:index:Page::home"]["parent"], site);

    for (feature, name) in [("option", "replace_with"), ("package", "parameterization")] {
        project.pulumi(&format!("config set feature {feature}"));
        let printed = project.pulumi_fails("up --yes --skip-preview");
        assert_contains(&printed, "this version of the Pulumi CLI does not support");
        assert_contains(&printed, name);
        assert!(project.resources().keys().eq(resources.keys()));
    }
}
