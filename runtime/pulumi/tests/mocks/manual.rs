//! The snippets of the manual run under mocks, against the committed Google Cloud crate.

use testkit::manual::snippets;
use testkit::{Workspace, succeed};

/// What the snippets of `runtime.md` are run in, in place of `pulumi::run`.
const HARNESS: &str = r#"
fn mocked(program: impl FnOnce(&pulumi::Context) -> pulumi::Result<()>) -> std::process::ExitCode {
    let mock = pulumi::mock::Mock::new().config("zones", "[\"a\"]").secret_config("password", "hunter2");
    let deployment = mock.run(program).unwrap();
    assert_eq!(deployment.resource("assets").retain_on_delete, Some(true));
    assert_eq!(deployment.resource("logs-bucket").parent.as_ref(), Some(&deployment.resource("logs").urn));
    std::process::ExitCode::SUCCESS
}
"#;

#[test]
#[ignore = "builds a crate"]
fn the_snippets_compile_and_run() {
    let workspace = Workspace::new("runtime-manual");
    let (sdk, runtime) = (testkit::root().join("generated/pulumi-gcp"), testkit::runtime().join("pulumi"));
    let manifest = format!(
        "[package]\nname = \"runtime-manual\"\nedition = \"2024\"\n\n[dependencies]\n\
         pulumi-gcp = {{ path = {sdk:?}, features = [\"full\"] }}\n\
         serde = {{ version = \"1\", features = [\"derive\"] }}\n\
         cratewright-pulumi = {{ path = {runtime:?}, features = [\"callbacks\"] }}\n"
    );
    workspace.write("manual/Cargo.toml", &manifest);

    let runtime = snippets("docs/runtime.md", "rust");
    let (program, fragments) = runtime.split_first().unwrap();
    let program = program.replace("pulumi::run", "mocked").replace("Ok(())", &(fragments.concat() + "Ok(())"));
    workspace.write("manual/src/bin/runtime-page.rs", &(program + HARNESS));
    workspace.write(
        "manual/src/bin/testing-page.rs",
        &format!("fn main() {{{}}}", snippets("docs/testing.md", "rust").concat()),
    );
    for page in ["runtime-page", "testing-page"] {
        succeed(workspace.cargo("run").args(["--bin", page]));
    }
}
