//! The host runs the project's own code, however the Cargo project is laid out.

use std::fs;
use std::process::Command;

use walkdir::WalkDir;

use crate::project::{Project, assert_contains, files, succeed};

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
    let runtime = project.read("Cargo.toml").lines().find(|line| line.starts_with("pulumi =")).unwrap().to_owned();
    project.write(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['one', 'two']\nexclude = ['sdks']\n[profile.dev]\ndebug = false\n",
    );
    let member = |name: &str| {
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

    succeed(project.command("cargo").args(["build", "--bin", "right"]));
    let built = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("programs/debug/right");
    fs::copy(built, project.dir.join("prebuilt")).unwrap();
    fs::remove_file(project.dir.join("Cargo.toml")).unwrap();
    set_options(&project, "binary: prebuilt");
    assert_contains(&project.pulumi("preview"), "program right");
}

/// Gives a project the package `infra`, whose program is made of a library, an SDK and a build script. Each of the
/// three says `name`. No such project needs the runtime, so they are quick to build in a target folder of their own.
fn write_namesake(project: &Project, name: &str) {
    let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    let rest = "[dependencies]\nsdk.path = 'sdks/sdk'\nscripted.path = 'scripted'\n[workspace]\nexclude = ['sdks']\n\
                [profile.dev.package.'scripted@0.0.0']\nopt-level = 0\n";
    project.write("Cargo.toml", &(package("infra") + rest));
    project.write("Pulumi.yaml", &format!("name: {name}\nruntime: rust\n"));
    project.write("src/lib.rs", &format!("pub const NAME: &str = {name:?};"));
    let main = r#"fn main() {
        std::fs::write("ran", [infra::NAME, sdk::NAME, scripted::NAME].join(" ")).unwrap();
        std::fs::write(std::env::var("PULUMI_RUST_FINISHED").unwrap(), "").unwrap();
    }"#;
    project.write("src/main.rs", main);
    project.write("sdks/sdk/Cargo.toml", &package("sdk"));
    project.write("sdks/sdk/src/lib.rs", &format!("pub const NAME: &str = {name:?};"));
    project.write("scripted/Cargo.toml", &package("scripted"));
    project.write("scripted/build.rs", &format!(r#"fn main() {{ println!("cargo::rustc-env=NAME={name}") }}"#));
    project.write("scripted/src/lib.rs", r#"pub const NAME: &str = env!("NAME");"#);
    project.pulumi("stack init dev");
}

#[test]
#[ignore = "runs the real CLI"]
fn namesakes_that_share_a_folder_each_run_their_own_code() {
    for (case, variable, folder) in [
        ("outside", "CARGO_TARGET_DIR", "target"),
        ("inside", "CARGO_TARGET_DIR", "first/target"),
        ("build-dir", "CARGO_BUILD_BUILD_DIR", "build"),
    ] {
        let Some(root) = Project::empty(&format!("namesakes-{case}")) else { return };
        let [first, second] = ["first", "second"].map(|name| root.beside(name));
        [&first, &second].into_iter().for_each(|project| write_namesake(project, project.name()));
        let run = |mut command: Command| {
            succeed(command.env_remove("CARGO_TARGET_DIR").env(variable, root.sandbox.work().join(folder)))
        };
        let preview = |project: &Project| {
            run(project.cli("preview"));
            assert_eq!(project.read("ran"), [project.name(); 3].join(" "), "{case}");
        };
        preview(&first);
        // A plain build of the other project replaces what the first has just compiled.
        touch_all(&second);
        let mut build = second.command("cargo");
        build.arg("build");
        run(build);
        [&first, &second, &first].into_iter().for_each(preview);
    }
}

/// Makes every file of a project newer than all that has been built.
fn touch_all(project: &Project) {
    for (path, text) in files(&project.dir) {
        project.write(path.to_str().unwrap(), &text);
    }
}

#[test]
#[ignore = "runs the real CLI"]
fn the_host_and_a_plain_build_share_the_compiled_dependencies() {
    let Some(project) = Project::empty("usual") else { return };
    write_namesake(&project, "usual");
    let libraries = || {
        let built = WalkDir::new(project.dir.join("target")).into_iter().map(Result::unwrap);
        let sdk = built.filter(|file| file.file_name().to_str().unwrap().starts_with("libsdk-"));
        sdk.map(|file| (file.path().to_owned(), file.metadata().unwrap().modified().unwrap())).collect::<Vec<_>>()
    };
    let build = || succeed(project.command("cargo").arg("build").env_remove("CARGO_TARGET_DIR"));
    build();
    let before = libraries();
    assert!(!before.is_empty());
    for _ in 0..2 {
        succeed(project.cli("preview").env_remove("CARGO_TARGET_DIR"));
        assert!(!build().contains("Compiling"));
    }
    assert_eq!(libraries(), before);
}

#[test]
#[ignore = "runs the real CLI"]
fn an_older_file_in_the_place_of_a_built_one_is_compiled() {
    let Some(project) = Project::empty("backdated") else { return };
    write_namesake(&project, "newer");
    let preview = || {
        succeed(project.cli("preview").env_remove("CARGO_TARGET_DIR"));
        project.read("ran")
    };
    project.write("older.rs", "pub const NAME: &str = \"older\";");
    assert_eq!(preview(), "newer newer newer");
    fs::rename(project.dir.join("older.rs"), project.dir.join("sdks/sdk/src/lib.rs")).unwrap();
    assert_eq!([preview(), preview()], ["newer older newer"; 2]);
}
