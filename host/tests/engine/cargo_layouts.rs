//! The host finds the right binary, and links SDKs, however the Cargo project is laid out.

use std::fs;

use crate::project::{Project, assert_contains, succeed};

/// A program that exports which one it is.
fn program(name: &str) -> String {
    format!(r#"fn main() -> std::process::ExitCode {{ pulumi::run(|ctx| Ok(ctx.export("ran", "program {name}"))) }}"#)
}

fn set_options(project: &Project, options: &str) {
    project.write(
        "Pulumi.yaml",
        &format!("name: {}\nruntime: {{ name: rust, options: {{ {options} }} }}\n", project.name()),
    );
}

#[test]
#[ignore = "runs the real CLI"]
fn options_choose_among_the_binaries_of_a_workspace() {
    let Some(project) = Project::rust("workspace", &program("root")) else { return };
    project.write(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['one', 'two']\nexclude = ['sdks']\n[profile.dev]\ndebug = false\n",
    );
    let member = |name: &str| {
        let runtime = "pulumi = { package = 'cratewright-pulumi', path = '../sdks/cratewright-pulumi' }";
        format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{runtime}\n[features]\nextra = []\n")
    };
    project.write("one/Cargo.toml", &member("one"));
    project.write("one/src/main.rs", &format!("#![cfg(feature = \"extra\")] {}", program("one")));
    project.write("two/Cargo.toml", &member("two"));
    project.write("two/src/bin/left.rs", &program("left"));
    project.write("two/src/bin/right.rs", &program("right"));

    for (options, message) in [
        ("", "several binaries could be"),
        ("package: two", "package: two, bin: right"),
        ("bin: absent", "no binary is"),
        ("bni: left", "unknown field `bni`"),
        ("binary: absent", "there is no file"),
    ] {
        set_options(&project, options);
        assert_contains(&project.pulumi_fails("preview"), message);
    }
    for (options, name) in [("package: one, features: [extra]", "one"), ("bin: right", "right")] {
        set_options(&project, options);
        assert_contains(&project.pulumi("preview"), &format!("program {name}"));
    }
    project.write("Pulumi.yaml", "name: workspace\nruntime: rust\nmain: two/src/bin/left.rs\n");
    assert_contains(&project.pulumi("preview"), "program left");

    let built = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("programs/debug/right");
    fs::copy(built, project.dir.join("prebuilt")).unwrap();
    fs::remove_file(project.dir.join("Cargo.toml")).unwrap();
    set_options(&project, "binary: prebuilt");
    assert_contains(&project.pulumi("preview"), "program right");
}

#[test]
#[ignore = "runs the real CLI"]
fn namesakes_that_share_a_target_folder_each_run_their_own_program() {
    let Some(first) = Project::rust("namesake", &program("first")) else { return };
    let second = first.beside("second");
    second.become_rust(&program("second"));
    second.write("Cargo.toml", &first.read("Cargo.toml"));
    second.pulumi("stack init dev");
    for (project, name) in [(&first, "first"), (&second, "second"), (&first, "first")] {
        assert_contains(&project.pulumi("preview"), &format!("program {name}"));
    }
}

#[test]
#[ignore = "runs the real CLI"]
fn an_added_package_joins_the_runtime_that_the_project_has() {
    let Some(project) = Project::empty("joins") else { return };
    let gcp = testkit::root().join("generated/pulumi-gcp");
    project.write("Pulumi.yaml", "name: joins\nruntime: rust\n");
    project.write(
        "Cargo.toml",
        &format!("[package]\nname = 'joins'\n[workspace]\n[dependencies]\npulumi-gcp.path = {gcp:?}\n"),
    );
    project.write("src/main.rs", "fn main() {}");
    succeed(&mut project.add("time"));
    assert_eq!(project.read("Cargo.lock").matches("name = \"cratewright-pulumi\"").count(), 1);
    assert_eq!(fs::read_dir(project.dir.join("sdks")).unwrap().count(), 1);
}

#[test]
#[ignore = "runs the real CLI"]
fn gen_sdk_writes_a_crate_that_needs_nothing_else() {
    let Some(project) = Project::empty("gen-sdk") else { return };
    let schema = testkit::root().join("schema/gcp-7.14.1.json");
    succeed(project.cli("package gen-sdk --language rust --version 7.14.1 --out sdk").arg(schema));
    project.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['sdk/rust']\n[profile.dev]\ndebug = false\n");
    succeed(project.command("cargo").args(["build", "--package", "pulumi-gcp@7.14.1", "--features", "storage"]));
}
