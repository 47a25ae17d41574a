//! A library of components works in several programs, on one runtime. These are the steps of the manual's recipe.

use std::fs;
use std::path::Path;

use cratewright::generate::{Crate, Job};

use crate::project::{Project, assert_contains, succeed};

const LIBRARY: &str = r#"
    use pulumi_shop::{Item, ItemArgs, pulumi};

    pub fn stock(ctx: &pulumi::Context, name: &str) -> Item {
        Item::new(ctx, name, ItemArgs::new().shelf("top"))
    }"#;

/// A library with its own SDK of `shop` and its own runtime, as `cratewright add` writes them, in a git repository.
fn library(beside: &Project, name: &str) -> Project {
    library_with(beside, name, &[])
}

fn library_with(beside: &Project, name: &str, only: &[String]) -> Project {
    let library = beside.beside(name);
    let schema = testkit::succeed(&mut library.cli("package get-schema shop@1.0.0"));
    let schema = cratewright::read::bytes("shop", schema.as_bytes()).unwrap();
    let mut job = Job::new(library.dir.join("generated"), vec![Crate::new(&schema.package)]);
    job.crates[0].source.only = only;
    job.render().unwrap().write(&job.out).unwrap();
    let dependency = "pulumi-shop = { path = 'generated/pulumi-shop' }";
    let package = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n");
    library.write("Cargo.toml", &format!("{package}[dependencies]\n{dependency}\n"));
    library.write("src/lib.rs", LIBRARY);
    commit(&library);
    library
}

fn commit(project: &Project) {
    let script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.test commit -qm all";
    succeed(project.command("sh").args(["-c", script]));
}

fn new_program(beside: &Project, name: &str) -> Project {
    let program = beside.beside(name);
    program.start(&[]);
    program
}

fn main_rs(body: &str) -> String {
    format!("fn main() -> std::process::ExitCode {{ pulumi::run(|ctx| {{ {body} Ok(()) }}) }}")
}

#[track_caller]
fn assert_one_of_each(program: &Project) {
    for name in ["cratewright-pulumi", "pulumi-shop"] {
        let lock = program.read("Cargo.lock");
        assert_eq!(lock.matches(&format!("name = \"{name}\"")).count(), 1, "{lock}");
    }
}

#[test]
#[ignore = "deploys with the real CLI"]
fn two_programs_share_a_library_in_a_folder() {
    let Some(root) = Project::empty("by-path") else { return };
    library(&root, "parts");

    let web = new_program(&root, "web");
    succeed(web.command("cargo").args(["add", "--path", "../parts"]));
    succeed(&mut web.add("random"));
    assert_contains(&web.pulumi("package add shop@1.0.0"), "the copy that a library has");
    let body = r#"let _: pulumi_shop::Item = parts::stock(ctx, "web");
        pulumi_random::Pet::new(ctx, "pet", pulumi_random::PetArgs::new());"#;
    web.write("src/main.rs", &main_rs(body));

    // Here the library comes last, and `pulumi up` is the first to see it.
    let jobs = new_program(&root, "jobs");
    succeed(&mut jobs.add("time"));
    jobs.pulumi("package add shop@1.0.0");
    succeed(jobs.command("cargo").args(["add", "--path", "../parts"]));
    let body = r#"parts::stock(ctx, "jobs"); pulumi_time::Static::new(ctx, "now", pulumi_time::StaticArgs::new());"#;
    jobs.write("src/main.rs", &main_rs(body));

    for program in [&web, &jobs] {
        program.up();
        assert_eq!(program.operations(), [format!("create {}", program.name())]);
        assert_one_of_each(program);
        assert_eq!(fresh_clone(program).read("Cargo.toml"), program.read("Cargo.toml"));
    }

    library(&root, "more");
    web.write(
        "Cargo.toml",
        &web.read("Cargo.toml").replace("[dependencies]\n", "[dependencies]\nmore.path = '../more'\n"),
    );
    assert_contains(&web.pulumi_fails("preview"), "each have a copy of cratewright-pulumi");
}

/// Clones a program as a teammate would, and installs it. Its lock file must hold as it is.
fn fresh_clone(program: &Project) -> Project {
    commit(program);
    let clone = program.beside(&format!("{}-clone", program.name()));
    succeed(clone.command("git").arg("clone").args([&program.dir, Path::new(".")]));
    assert!(!clone.dir.join("sdks").exists());
    clone.pulumi("install");
    assert_eq!(clone.read("Cargo.lock"), program.read("Cargo.lock"));
    clone
}

#[test]
#[ignore = "runs the real CLI"]
fn a_package_joins_a_runtime_that_comes_only_through_a_library() {
    let Some(project) = Project::empty("through") else { return };
    library(&project, "parts");
    project.write("Pulumi.yaml", "name: through\nruntime: rust\n");
    project.write("Cargo.toml", "[package]\nname = 'through'\n[workspace]\n[dependencies]\nparts.path = '../parts'\n");
    project.write("src/main.rs", "fn main() {}");
    succeed(&mut project.add("time"));
    assert_one_of_each(&project);
    assert!(!project.dir.join("sdks/cratewright-pulumi").exists());
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_program_shares_two_libraries_in_git() {
    let Some(mut root) = Project::empty("by-git") else { return };
    let urls = ["parts", "more"].map(|name| format!("file://{}", library(&root, name).dir.display()));
    // Offline, Cargo fetches no repository, not even a local one. So it goes online, in a home of this test's own
    // where the registry is a folder.
    let home = root.sandbox.work().join("cargo-home");
    let vendored = home.join("vendor");
    let seed = new_program(&root, "vendoring");
    let sources = testkit::succeed(seed.command("cargo").arg("vendor").arg(&vendored));
    fs::write(home.join("config.toml"), sources).unwrap();
    root.variables.extend([("CARGO_HOME", home.into()), ("CARGO_NET_OFFLINE", "false".into())]);

    let web = new_program(&root, "web");
    succeed(web.command("cargo").args(["add", "parts", "--git", &urls[0]]));
    succeed(&mut web.add("random"));
    web.pulumi("package add shop@1.0.0");
    succeed(web.command("cargo").args(["add", "more", "--git", &urls[1]]));
    let body = r#"let _: [pulumi_shop::Item; 2] = [parts::stock(ctx, "one"), more::stock(ctx, "two")];
        pulumi_random::Pet::new(ctx, "pet", pulumi_random::PetArgs::new());"#;
    web.write("src/main.rs", &main_rs(body));
    web.up();
    assert_eq!(web.operations().len(), 2);
    assert_one_of_each(&web);
    assert_eq!(fresh_clone(&web).read("Cargo.toml"), web.read("Cargo.toml"));

    let jobs = new_program(&root, "jobs");
    succeed(&mut jobs.add("time"));
    succeed(jobs.command("cargo").args(["add", "parts", "--git", &urls[0]]));
    jobs.pulumi("install");
    assert_one_of_each(&jobs);
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_program_keeps_its_own_sdk_where_the_library_has_only_a_part() {
    let Some(root) = Project::empty("in-part") else { return };
    library_with(&root, "parts", &["Item".to_owned()]);
    let web = new_program(&root, "web");
    succeed(web.command("cargo").args(["add", "--path", "../parts"]));
    web.pulumi("package add shop@1.0.0");
    let body = r#"let note = parts::stock(ctx, "item").shelf();
        pulumi_shop::Shelf::new(ctx, "shelf", pulumi_shop::ShelfArgs::new().note(note));"#;
    web.write("src/main.rs", &main_rs(body));
    web.up();
    assert_eq!(web.operations(), ["create item", "create shelf"]);
    let providers: Vec<_> = web.resources().into_keys().filter(|urn| urn.contains("pulumi:providers:")).collect();
    assert_eq!(providers, ["urn:pulumi:dev::web::pulumi:providers:shop::default_1_0_0"]);
}
