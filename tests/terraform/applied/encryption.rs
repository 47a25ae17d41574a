//! Encrypted states and plans, with passphrases that only the file of secrets has.

use std::fs;

use serde_json::{Value as Json, json};
use terraform_random::terraform::rt::Method;
use terraform_random::terraform::{
    Encryption, EncryptionMethod, IntoInput, KeyProvider, Ref, RemoteState, Stack, Value, Variable,
};

use crate::Project;

const FIRST: &str = "SECRET ${first} passphrase";
const SECOND: &str = "SECRET second passphrase";

fn method(stack: &Stack, name: &str, passphrase: impl IntoInput<String>) -> Ref<Method> {
    let key = stack.key_provider(name, KeyProvider::pbkdf2(passphrase).setting("iterations", 200_000));
    stack.encryption_method(name, EncryptionMethod::aes_gcm(key))
}

#[test]
fn a_state_is_encrypted_given_a_new_key_and_read_by_another_stack() {
    let project = Project::new();
    let holds = |name: &str, text: &str| String::from_utf8_lossy(&fs::read(project.path(name)).unwrap()).contains(text);
    let write = |encryption: fn(&Stack)| {
        project.write(|stack| {
            stack.output("word", stack.resource("terraform_data", "word", [("input", "visible")]).attribute("output"));
            encryption(stack);
        });
        assert!(!holds("main.tf.json", "SECRET"));
    };
    write(|_| ());
    project.apply();
    assert!(holds("terraform.tfstate", "visible"));

    write(|stack| {
        let before = stack.encryption_method("before", EncryptionMethod::unencrypted());
        stack.encrypt(Encryption::new(method(stack, "first", FIRST)).fallback(before));
    });
    assert!(!project.tofu(&["plan", "-out=plan"]).contains("SECRET"));
    assert!(project.tofu(&["apply", "plan"]).contains("0 added, 0 changed, 0 destroyed"));
    assert!(holds("plan", "encrypted_data") && holds("terraform.tfstate", "encrypted_data"));
    assert!(!holds("terraform.tfstate", "visible"));

    write(|stack| {
        let passphrase = stack.variable("passphrase", Variable::<String>::new().default(SECOND));
        let encryption = Encryption::new(method(stack, "second", passphrase));
        stack.encrypt(encryption.fallback(method(stack, "first", FIRST)).enforced());
    });
    assert!(project.apply().contains("0 added, 0 changed, 0 destroyed"));
    assert!(project.refusal(&["-var=passphrase=not the right passphrase"]).contains("decryption failed"));

    let reader = Stack::new();
    let scope = reader.scope("eu");
    let other = scope.remote_state("other", RemoteState::<Value>::new("local", [("path", "../terraform.tfstate")]));
    scope.decrypt_remote_state("other", Encryption::new(method(&reader, "second", SECOND)));
    reader.output("word", other.get("word"));
    reader.write(project.path("reader/main.tf.json")).unwrap();
    project.tofu(&["-chdir=reader", "apply", "-auto-approve"]);
    let word: Json = serde_json::from_str(&project.tofu(&["-chdir=reader", "output", "-json"])).unwrap();
    assert_eq!(word["word"]["value"], json!("visible"));
}
