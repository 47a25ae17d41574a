//! Updates with `--target`, and the closures that the engine calls.

use serde_json::{Value, json};

use crate::project::{Project, succeed};

#[test]
#[ignore = "deploys with the real CLI"]
fn targeted_updates_lose_nothing_and_transforms_keep_dependencies() {
    let Some(project) = Project::rust("partial", include_str!("programs/partial.rs")) else { return };
    succeed(project.command("cargo").args("add cratewright-pulumi --rename pulumi --features callbacks".split(' ')));
    let urn = |name: &str| format!("urn:pulumi:dev::partial::random:index/pet:Pet::{name}");
    let pets = || ["first", "second", "late"].map(|name| project.resources().remove(&urn(name)));
    let only_first = format!("up --yes --skip-preview --target {}", urn("first"));

    // The outputs of a skipped resource are unknown, though this is no preview.
    project.pulumi(&only_first);
    assert_eq!(pets().map(|pet| pet.is_some()), [true, false, false]);

    project.up();
    let [_, Some(second), Some(late)] = pets() else { panic!("the update left a resource out") };
    assert_eq!((&second["inputs"]["separator"], &second["retainOnDelete"]), (&json!("+"), &json!(true)));
    assert_eq!(second["propertyDependencies"]["prefix"], json!([urn("first")]));
    assert!(!project.pulumi("stack export").contains("a kept secret"));
    assert_eq!(Value::from(project.read("hooked.txt")), second["id"]);

    project.pulumi(&only_first);
    assert_eq!(pets()[2].as_ref().map(|pet| &pet["id"]), Some(&late["id"]));
    project.pulumi("preview --expect-no-changes");
}
