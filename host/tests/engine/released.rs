//! A stack that release 0.1.0 deployed is the same stack to this one.

use crate::project::Project;

#[test]
#[ignore = "deploys with the real CLI"]
fn a_stack_of_the_first_release_has_no_changes() {
    let Some(project) = Project::shop("released", include_str!("programs/released.rs")) else { return };
    project.write("stack.json", include_str!("released/stack.json"));
    project.pulumi("stack import --file stack.json");
    let urns = || project.resources().into_keys().collect::<Vec<_>>();
    let before = urns();
    assert_eq!(before.len(), 8, "the stack, two providers, a component and four resources");

    project.pulumi("preview --diff --expect-no-changes");
    project.pulumi("up --yes --skip-preview --expect-no-changes");
    assert_eq!((urns(), project.operations()), (before, vec![]));
    // That release stored this value of a secret's closure in the clear.
    assert!(!project.pulumi("stack export").contains("a code"));
}
