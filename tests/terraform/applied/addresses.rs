//! Triggers, ignored paths and providers, as the engine takes them.

use serde_json::json;
use terraform_random::terraform::{ResourceOptions, Stack};
use terraform_random::{Pet, PetArgs};
use terraform_tls::{PrivateKey, PrivateKeyArgs};
use terraform_tls_one_subject::cert_request::SubjectArgs;
use terraform_tls_one_subject::{CertRequest, CertRequestArgs};

use crate::Project;

#[test]
fn a_property_of_a_block_of_at_most_one_is_added_to_ignored_and_a_trigger() {
    let project = Project::new();
    let program = |name: &'static str, country: &'static str| {
        move |stack: &Stack| {
            let key = PrivateKey::new(stack, "key", PrivateKeyArgs::new().algorithm("ED25519"));
            let bare = CertRequestArgs::new().private_key_pem(key.private_key_pem());
            let args = bare.clone().subject(SubjectArgs::new().country(country));
            let args = args.with_subject(|subject| subject.common_name(name));
            let ignoring = ResourceOptions::new().ignore_changes(["subject.country"]);
            let request = CertRequest::new_with(stack, "request", args, ignoring);
            let bare = CertRequest::new(stack, "bare", bare);
            let follow = |label, trigger| {
                Pet::new_with(stack, label, PetArgs::new(), ResourceOptions::new().replace_triggered_by(trigger))
            };
            follow("follower", request.subject().common_name());
            follow("unmoved", bare.subject().common_name());
            stack.output("subject", [request.subject().common_name(), request.subject().country()]);
        }
    };
    project.write(program("one", "FR")).init().apply();
    assert_eq!(project.outputs()["subject"], json!(["one", "FR"]));
    project.write(program("one", "DE")).assert_no_changes();
    let second = project.write(program("two", "FR")).apply();
    assert!(second.contains("random_pet.follower will be replaced") && second.contains("2 added"), "{second}");
}

#[test]
fn options_with_a_provider_can_be_shared_between_packages() {
    let project = Project::new();
    project.write(|stack| {
        let random = terraform_random::Provider::aliased(stack, "r", terraform_random::ProviderArgs::new());
        let tls = terraform_tls::Provider::aliased(stack, "t", terraform_tls::ProviderArgs::new());
        let only_tls = ResourceOptions::new().provider(&tls);
        let both = only_tls.clone().provider(&random);
        Pet::new_with(stack, "default", PetArgs::new(), only_tls);
        Pet::new_with(stack, "own", PetArgs::new(), both.clone());
        PrivateKey::new_with(stack, "own", PrivateKeyArgs::new().algorithm("ED25519"), both);
        let warning = "its options name a provider of the package `tls`, so it uses the default one of `random`";
        assert_eq!(stack.warnings().unwrap(), [format!("random_pet.default: {warning}")]);
    });
    project.init().apply();
    let state = project.state();
    let providers =
        state["resources"].as_array().unwrap().iter().map(|resource| resource["provider"].as_str().unwrap());
    assert_eq!(Vec::from_iter(providers.map(|provider| provider.rsplit(']').next().unwrap())), ["", ".r", ".t"]);
}
