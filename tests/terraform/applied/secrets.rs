//! Secrets reach the engine by way of their own file, and nothing else about a stack changes.

use std::fs;

use terraform_local::{SensitiveFile, SensitiveFileArgs};
use terraform_random::terraform::{ModuleArgs, Stack};

use crate::{Project, released};

#[test]
fn a_stack_of_the_first_release_loses_its_secrets_and_plans_no_change() {
    let project = Project::new();
    let read = |name| fs::read_to_string(project.path(name)).unwrap();
    fs::write(project.path("main.tf.json"), include_str!("released.tf.json")).unwrap();
    assert!(project.init().apply().contains("8 added") && read("main.tf.json").contains("SECRET"));

    project.write(released::program).assert_no_changes();
    assert!(!read("main.tf.json").contains("SECRET") && !read("main.tf.json").contains("1234"));

    // A secret default still gives way to the environment, and a saved plan needs no file of secrets.
    testkit::succeed(project.0.command("tofu").args(["plan", "-out=plan"]).env("TF_VAR_token", "given"));
    fs::remove_file(project.path("main.secrets.auto.tfvars.json")).unwrap();
    assert!(project.tofu(&["apply", "plan"]).contains("1 added, 0 changed, 1 destroyed"));
    assert_eq!((read("token.txt"), read("plain.txt")), ("given".to_owned(), "SECRET-${plain}\r\"é".to_owned()));
    assert!(project.refusal(&[]).contains("main.secrets.auto.tfvars.json"));
}

#[test]
fn a_stale_file_of_secrets_is_refused_and_the_program_renews_it() {
    let project = Project::new();
    let (main, secrets) = (project.path("main.tf.json"), project.path("main.secrets.auto.tfvars.json"));
    let read = |path| fs::read_to_string(path).unwrap();
    let write = |name: &str, content: &str| {
        project.write(|stack| {
            SensitiveFile::new(stack, "it", SensitiveFileArgs::new().filename(name).content(content));
        })
    };
    write("first", "SECRET-old").init();
    // One person changes a secret, alone or with more, and another gets only the `.tf.json` file.
    for (name, content) in [("first", "SECRET-new"), ("second", "SECRET-newer")] {
        let stale = read(&secrets);
        write(name, content);
        let committed = read(&main);
        fs::write(&secrets, stale).unwrap();
        let refusal = project.refusal(&[]);
        assert!(refusal.contains("main.secrets.auto.tfvars.json is stale") && !refusal.contains("SECRET"), "{refusal}");

        write(name, content);
        write(name, content).apply();
        assert_eq!((read(&main), fs::read_to_string(project.path(name)).unwrap()), (committed, content.to_owned()));
    }
}

#[test]
fn terraform_and_an_older_opentofu_plan_no_change_either() {
    for engine in ["terraform", "tofu"] {
        let project = Project::new();
        let engine = testkit::tools::OTHER_ENGINES.dir().join("bin").join(engine);
        let run = |arguments: &[&str]| testkit::succeed(project.0.command(&engine).args(arguments).arg("-no-color"));
        fs::write(project.path("main.tf.json"), include_str!("released.tf.json")).unwrap();
        run(&["init"]);
        run(&["apply", "-auto-approve"]);
        project.write(released::program);
        assert!(run(&["plan", "-detailed-exitcode"]).contains("No changes."));
    }
}

#[test]
fn a_module_and_a_second_file_have_secrets_of_their_own() {
    let project = Project::new();
    let add = |stack: &Stack, name: &str| {
        SensitiveFile::new(stack, name, SensitiveFileArgs::new().filename(name).content(format!("SECRET-{name}")));
    };
    let (module, beside) = (Stack::new(), Stack::new());
    add(&module, "inner");
    module.write(project.path("child/main.tf.json")).unwrap();
    add(&beside, "beside");
    beside.omit_required_providers();
    beside.write(project.path("more.tf.json")).unwrap();
    project.write(|stack| {
        add(stack, "outer");
        stack.module("child", ModuleArgs::new("./child"));
    });
    project.init().tofu(&["validate"]);
    assert!(!project.apply().contains("SECRET"));
    for name in ["inner", "beside", "outer"] {
        assert_eq!(fs::read_to_string(project.path(name)).unwrap(), format!("SECRET-{name}"));
    }

    let (path, stale) = (project.path("child/main.secrets.auto.tfvars.json"), module.secrets_to_json().unwrap());
    module.output("more", 1);
    module.write(project.path("child/main.tf.json")).unwrap();
    fs::write(path, stale.unwrap()).unwrap();
    let refusal = project.refusal(&[]);
    assert!(refusal.contains("Invalid index") && !refusal.contains("SECRET"), "{refusal}");
}
