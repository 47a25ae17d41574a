//! A stack from its first apply to its end, and the ways in which state moves into and out of one.

use std::fs;

use serde_json::json;
use terraform_local::{File, FileArgs};
use terraform_random::terraform::{self, ResourceOptions, Stack};
use terraform_random::{Integer, IntegerArgs, Password, PasswordArgs, Pet, PetArgs};
use terraform_time::{Static, StaticArgs};
use terraform_tls::{PrivateKey, PrivateKeyArgs, SelfSignedCert, SelfSignedCertArgs};

use crate::Project;

fn site(stack: &Stack, greeting: &str) {
    let pet = Pet::new(stack, "host", PetArgs::new().length(3));
    let key = PrivateKey::new(stack, "key", PrivateKeyArgs::new().algorithm("ED25519"));
    let args = SelfSignedCertArgs::new()
        .private_key_pem(key.private_key_pem())
        .validity_period_hours(12)
        .allowed_uses(["server_auth"]);
    let cert = SelfSignedCert::new(stack, "cert", args.clone().add_subject(|subject| subject.common_name(pet.id())));
    let bare = SelfSignedCert::new(stack, "bare", args.clone());
    let copy = SelfSignedCert::new(stack, "copy", args.subject(cert.subject()));
    let time = Static::new(stack, "start", StaticArgs::new().rfc3339("2020-02-03T04:05:06Z"));
    let year = terraform_time::rfc3339_parse(time.rfc3339()).year();
    let content = terraform::format!("{greeting} {} in {}\n", cert.subject().at(0).common_name(), year);
    let file = File::new(stack, "note", FileArgs::new().filename("note.txt").content(content));
    let read = terraform_local::data::FileArgs::new().filename(file.filename());
    let read = terraform_local::data::File::new_with(stack, "note", read, ResourceOptions::new().depends_on(&file));
    stack.output("pet", pet.id());
    stack.output("read", read.content());
    stack.output("absent", [bare.subject().first().common_name()]);
    stack.output("copied", copy.subject().one().common_name());
    stack.output("password", Password::new(stack, "db", PasswordArgs::new().length(9)).result());
    stack.output("key", &key);
}

#[test]
fn a_stack_is_created_kept_updated_and_destroyed() {
    let project = Project::new();
    assert!(project.write(|stack| site(stack, "Hello")).init().apply().contains("8 added"));
    let outputs = project.outputs();
    let pet = outputs["pet"].as_str().unwrap();
    assert_eq!(outputs["read"], format!("Hello {pet} in 2020\n"));
    assert_eq!((&outputs["copied"], &outputs["absent"]), (&json!(pet), &json!([null])));
    let sensitive = |name| project.state()["outputs"][name]["sensitive"] == true;
    assert_eq!(["password", "key", "pet", "copied"].map(sensitive), [true, true, false, false]);
    project.assert_no_changes();

    assert!(project.write(|stack| site(stack, "Bye")).apply().contains("1 added, 0 changed, 1 destroyed"));
    assert_eq!(fs::read_to_string(project.path("note.txt")).unwrap(), format!("Bye {pet} in 2020\n"));
    project.tofu(&["destroy", "-auto-approve"]);
    assert!(!project.path("note.txt").exists());
    assert_eq!(project.state()["resources"], json!([]));
}

const HCL: [&str; 5] = [
    r#"resource "random_pet" "name" {
         keepers = { "$${kept}" = "100%" }
       }"#,
    r#"resource "tls_self_signed_cert" "cert" {
         private_key_pem       = tls_private_key.key.private_key_pem
         validity_period_hours = 12
         allowed_uses          = []
         subject { common_name = random_pet.name.id }
       }"#,
    r#"resource "local_file" "copies" {
         for_each = toset(["a", "b"])
         filename = "${each.key}.txt"
         content  = "${random_pet.name.id}\n${tls_self_signed_cert.cert.cert_pem}"
       }"#,
    r#"resource "tls_private_key" "key" { algorithm = "ED25519" }"#,
    r#"terraform {
         required_providers {
           random = { source = "hashicorp/random" }
           tls    = { source = "hashicorp/tls" }
           local  = { source = "hashicorp/local" }
         }
       }"#,
];

/// The first `moved` blocks of `HCL`.
fn migrated(stack: &Stack, moved: usize) {
    let pet = Pet::new(stack, "name", PetArgs::new().keepers([("${kept}", "100%")]));
    let key = if moved > 3 {
        PrivateKey::new(stack, "key", PrivateKeyArgs::new().algorithm("ED25519"))
    } else {
        stack.existing("key")
    };
    if moved > 1 {
        let args = SelfSignedCertArgs::new().private_key_pem(key.private_key_pem()).validity_period_hours(12);
        let args = args.allowed_uses(terraform::list![]).add_subject(|subject| subject.common_name(pet.id()));
        let cert = SelfSignedCert::new(stack, "cert", args);
        if moved > 2 {
            stack.for_each(["a", "b"], |stack, name, _| {
                let content = terraform::format!("{}\n{}", pet.id(), cert.cert_pem());
                File::new(
                    stack,
                    "copies",
                    FileArgs::new().filename(terraform::format!("{}.txt", name)).content(content),
                )
            });
        }
    }
    if moved < HCL.len() {
        stack.omit_required_providers();
    }
}

#[test]
fn a_stack_moves_from_hcl_one_resource_at_a_time() {
    let project = Project::new();
    fs::write(project.path("old.tf"), HCL.join("\n")).unwrap();
    assert!(project.init().apply().contains("5 added"));
    for moved in 1..=HCL.len() {
        fs::write(project.path("old.tf"), HCL[moved..].join("\n")).unwrap();
        project.write(|stack| migrated(stack, moved)).assert_no_changes();
    }
}

#[test]
fn state_is_imported_moved_and_forgotten() {
    let project = Project::new();
    let number = |stack: &Stack, label| Integer::new(stack, label, IntegerArgs::new().min(1).max(9));
    let numbers = |stack: &Stack| {
        stack.count(2, |stack, index| {
            let each = number(stack, "many");
            stack.import(&each, terraform::format!("{},1,9", index + 3));
            each
        })
    };
    let first = |stack: &Stack| {
        stack.import(&number(stack, "old"), "7,1,9");
        numbers(stack);
        File::new(stack, "kept", FileArgs::new().filename("kept.txt").content("x"));
    };
    assert!(project.write(first).init().apply().contains("3 imported, 1 added"));
    let second = |stack: &Stack| {
        let renamed = stack.for_each(["k"], |stack, _, _| number(stack, "new")).get("k");
        stack.moved("random_integer.old", &renamed);
        stack.removed("local_file.kept");
        stack.require(&terraform_local::PACKAGE);
        stack.output("numbers", terraform::list![renamed.result(), numbers(stack).map(|each| each.result())]);
    };
    assert!(project.write(second).apply().contains("0 added, 0 changed, 0 destroyed"));
    assert_eq!(project.outputs()["numbers"], json!([7, [3, 4]]));
    assert!(project.path("kept.txt").exists());
}

#[test]
fn lifecycle_options_reach_the_engine() {
    let project = Project::new();
    let program = |round: i64| {
        move |stack: &Stack| {
            let keepers = || PetArgs::new().keepers([("round", round.to_string())]);
            let trigger = stack.resource("terraform_data", "trigger", [("input", round)]);
            let options = ResourceOptions::new;
            Pet::new_with(
                stack,
                "ignores",
                keepers(),
                options().ignore_changes([r#"keepers["round"]"#]).prevent_destroy(),
            );
            Pet::new_with(stack, "frozen", keepers(), options().ignore_all_changes());
            let follows = options().replace_triggered_by(trigger.attribute("input")).create_before_destroy();
            let pet = Pet::new_with(
                stack,
                "follows",
                PetArgs::new(),
                follows.precondition(stack.local("round", round).less_than(3), "too ${late}"),
            );
            stack.edit_options(&pet, |options| options.postcondition(pet.length().equals(2), "not two words"));
        }
    };
    project.write(program(1)).init().apply();
    let second = project.write(program(2)).apply();
    assert!(
        second.contains("1 added, 1 changed, 1 destroyed")
            && second.contains("+/- resource \"random_pet\" \"follows\""),
        "{second}"
    );
    assert!(project.refusal(&["-destroy"]).contains("prevent_destroy"));
    assert!(project.write(program(3)).refusal(&[]).contains("too ${late}"));
}
