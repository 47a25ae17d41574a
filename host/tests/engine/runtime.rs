//! What the runtime promises of secrets and of waiting, as the real engine sees it.

use serde_json::{Value, json};

use crate::project::{Project, assert_contains, files};

fn stored(project: &Project) -> String {
    project.pulumi("stack export")
}

fn named(project: &Project, name: &str) -> Value {
    let found = project.resources().into_iter().find(|(urn, _)| urn.ends_with(&format!("::{name}")));
    found.unwrap_or_else(|| panic!("no resource is named {name}")).1
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_closure_leaks_no_secret_and_is_not_refused() {
    let Some(project) = Project::shop("secrets", include_str!("programs/secrets.rs")) else { return };
    project.pulumi("config set --path login.user app");
    project.pulumi("config set --path --secret login.password login-password");
    let printed = project.pulumi("up --yes --diff");
    assert_contains(&printed, "creating the application's user");
    for name in ["trimmed", "prod-user", "prod-echo", "aisle-prod", "app-user"] {
        named(&project, name);
    }
    assert_eq!(project.outputs(), json!({ "keyed": { "token-with-newline\n": "x" }, "pin": 918_273_645 }));
    let written = files(&project.sandbox.state()).into_values().collect::<String>() + &printed;
    for secret in ["token-with-newline", "918273645", "long-password", "login-password"] {
        assert!(!written.contains(secret), "{secret} is in the clear");
    }
    project.pulumi("preview --expect-no-changes");
}

#[test]
#[ignore = "deploys with the real CLI"]
fn the_marks_of_a_closure_update_or_replace_no_resource() {
    let Some(project) = Project::rust("marks", include_str!("programs/marks.rs")) else { return };
    let ids = || project.resources().into_iter().map(|(urn, state)| (urn, state["id"].clone())).collect::<Vec<_>>();
    project.up();
    let before = ids();
    assert_contains(&stored(&project), "Unmarked");

    project.write("hidden", "");
    // The engine itself compares the configuration of a provider that cannot, and it counts a new mark as a change.
    let preview = project.json("preview --json");
    let changes = preview["steps"].as_array().unwrap().iter().filter(|step| step["op"] != "same");
    let changes: Vec<_> = changes.map(|step| json!([step["op"], step["urn"]])).collect();
    assert_eq!(changes, [json!(["update", named(&project, "proxied")["urn"]])]);
    let printed = project.up();
    assert!(printed.contains("1 updated") && printed.contains("6 unchanged"), "{printed}");
    project.pulumi("up --yes --diff --expect-no-changes");
    assert_eq!(ids(), before);
    assert!(!stored(&project).contains("Unmarked"), "{}", stored(&project));
}

#[test]
#[ignore = "deploys with the real CLI"]
fn dependents_wait_for_late_children_and_cycles_are_reported() {
    let Some(project) = Project::shop("ordering", include_str!("programs/ordering.rs")) else { return };
    assert!(!project.pulumi("preview").contains("found aisle-a"), "the function was called before its dependency");
    let printed = project.up();
    assert_contains(&printed, "found aisle-a");
    assert_contains(&printed, "\"after\": its options name a provider for `pulumi` but none for `shop`");
    assert_eq!(project.operations(), ["create first", "create child", "create after"]);
    assert_eq!(named(&project, "after")["dependencies"], json!([named(&project, "child")["urn"]]));
    assert_eq!(project.outputs()["value"], true);

    for (place, message) in [
        ("in its own closure", "outputs that depend on each other hold up the `Resolver` made at src/main.rs"),
        ("after a wait", "depends on the code that is waiting"),
    ] {
        project.write("resolver", place);
        assert_contains(&project.pulumi_fails("up --yes --skip-preview"), message);
    }
    assert_eq!(project.operations(), [""; 0]);
}
