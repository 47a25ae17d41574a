//! Variables, loops, modules and expressions, as the engine evaluates them.

use std::fs;

use serde_json::{Value as Json, json};
use terraform_random::terraform::functions::{join, jsonencode, split, toset, upper};
use terraform_random::terraform::{
    self, Map, ModuleArgs, OutputOptions, Ref, ResourceOptions, SetOf, Stack, Tuple, Value, Variable, append, call,
    conditional, list, map, merge, raw, when,
};
use terraform_random::{Integer, IntegerArgs, Password, PasswordArgs, Pet, PetArgs, ephemeral};
use terraform_tls::cert_request::SubjectArgs;
use terraform_tls::{CertRequest, CertRequestArgs, PrivateKey, PrivateKeyArgs};

use crate::Project;

/// Applies an output for each value, and compares it with what is expected.
pub fn evaluate(project: &Project, program: impl FnOnce(&Stack) -> Vec<(Value, Json)>) {
    let mut cases = Vec::new();
    project.write(|stack| {
        cases = program(stack);
        cases.iter().enumerate().for_each(|(index, (value, _))| stack.output(format!("o{index}"), value));
    });
    project.init().apply();
    let outputs = project.outputs();
    for (index, (value, expected)) in cases.iter().enumerate() {
        assert_eq!(outputs[format!("o{index}")], *expected, "{value:?}");
    }
}

macro_rules! cases {
    ($($value:expr => $expected:tt,)*) => { vec![$((Value::new($value), json!($expected))),*] };
}
pub(crate) use cases;

#[test]
fn expressions_mean_what_their_rust_says() {
    evaluate(&Project::new(), |stack| {
        let names = stack.variable("names", Variable::<Vec<String>>::new().default(["b", "a", "${b}"]));
        let sizes = stack.variable("sizes", Variable::<Map<f64>>::new().default([("s", 1), ("l", 3)]));
        let zones = stack.variable("zones", Variable::<SetOf<String>>::new().default(["z"]).description("${d}"));
        let pair = stack.variable("pair", Variable::<(String, bool)>::new().default(Tuple(("p", true))));
        let none = stack.variable("none", Variable::<Vec<String>>::new().optional());
        let two = stack.local("two", 2);
        cases![
            names.at(two) => "${b}",
            names.map(upper) => ["B", "A", "${B}"],
            names.filter(|name| !name.equals("a")).length() => 2,
            names.map_indexed(|index, name| terraform::format!("{}{}", index, name)).first() => "0b",
            sizes.map_values(|_, size| size * two - 0.5) => { "s": 1.5, "l": 5.5 },
            sizes.map_entries(|key, size| zones.map(|zone| list![key, size, zone])) => [[["l", 3, "z"]], [["s", 1, "z"]]],
            list![sizes.lookup("m").unwrap_or(-1), sizes.get("l") % 2, sizes.to_list(), sizes.keys()] => [-1, 1, [3, 1], ["l", "s"]],
            list![zones.one(), none.first(), none.length(), none.is_null()] => ["z", null, 0, true],
            conditional(pair.split().1 & two.at_least(2), pair.split().0, "no") => "p",
            [when(two.less_than(2) | two.greater_than(2), "x")] => [null],
            join("+", split(",", "a,b")) => "a+b",
            jsonencode(map! { "n" => 9_007_199_254_740_993_i64, "e" => 1e-7 }) => r#"{"e":0.0000001,"n":9007199254740993}"#,
            call!("max", 1, two, raw("1 + 2")) => 3,
            toset(["a", "a"]).length() => 1,
        ]
    });
}

#[test]
fn instances_and_dynamic_blocks_are_made_for_each_item() {
    evaluate(&Project::new(), |stack| {
        let fixed = |stack: &Stack, label, n: Ref<f64>| Integer::new(stack, label, IntegerArgs::new().min(n).max(n));
        let counted = stack.count(3, |stack, index| {
            let first = fixed(stack, "first", index * 10);
            (fixed(stack, "second", first.result() + 1), first)
        });
        let keyed = stack.for_each([("${a}", 1), ("b", 2)], |stack, key, words| {
            Pet::new(stack, "keyed", PetArgs::new().length(words).keepers([("key", key)]))
        });
        let after = ResourceOptions::new().depends_on(&keyed);
        let key = PrivateKey::new_with(stack, "key", PrivateKeyArgs::new().algorithm("ED25519"), after);
        let args = || CertRequestArgs::new().private_key_pem(key.private_key_pem());
        let (names, no) = (stack.local("names", ["looped"]), stack.local("no", false));
        let subjects = names.map(|name| SubjectArgs::new().common_name(name));
        let looped =
            CertRequest::new(stack, "looped", args().subject(subjects).dns_names(names).dns_names(append(["x"])));
        let chosen = CertRequest::new(
            stack,
            "chosen",
            args().subject(when(no, subjects)).subject(append(when(!no, [SubjectArgs::new().country("FR")]))),
        );
        let shared = stack.local("shared", [SubjectArgs::new().locality("Lyon")]);
        let stored = CertRequest::new(stack, "stored", args().subject(shared));
        let merged = PetArgs::new().keepers(keyed.get("b").keepers()).keepers(merge([("more", "1")]));
        cases![
            counted.map(|(second, _)| second.result()) => [1, 11, 21],
            counted.at(2).1.result() => 20,
            keyed.map(|pet| pet.length()) => { "${a}": 1, "b": 2 },
            keyed.get("${a}").keepers() => { "key": "${a}" },
            list![looped.subject().map(|subject| subject.common_name()), looped.dns_names()] => [["looped"], ["looped", "x"]],
            chosen.subject().map(|subject| subject.country()) => ["FR"],
            stored.subject().one().locality() => "Lyon",
            Pet::new(stack, "merged", merged).keepers() => { "key": "b", "more": "1" },
        ]
    });
}

#[test]
fn modules_backends_aliases_and_checks_work() {
    let project = Project::new();
    let module = Stack::new();
    let words = module.variable("words", Variable::<f64>::new());
    module.output("words", Pet::new(&module, "pet", PetArgs::new().length(words)).length());
    module.write(project.path("pets/main.tf.json")).unwrap();
    project.write(|stack| {
        stack.backend("local", [("path", "elsewhere.tfstate")]);
        stack.required_version(">= 1.10");
        let most = Variable::<f64>::new().default(2).validation(|most| most.at_most(5), "at most ${five}");
        let other = terraform_random::Provider::aliased(stack, "other", terraform_random::ProviderArgs::new());
        let pet = Pet::new_with(stack, "pet", PetArgs::new(), ResourceOptions::new().provider(&other));
        let modules = stack.count(stack.variable("most", most), |stack, index| {
            stack.module(
                "pets",
                ModuleArgs::new("./pets").input("words", index + 1).provider("random", &other).depends_on(&pet),
            )
        });
        let secret = ephemeral::Password::new(stack, "once", ephemeral::PasswordArgs::new().length(8));
        let proxy = terraform_tls::ProviderArgs::new().add_proxy(|proxy| proxy.from_env(secret.result().equals("")));
        terraform_tls::Provider::new(stack, proxy);
        let options =
            OutputOptions::new().description("${d}").precondition(pet.length().equals(2), "two").depends_on(&modules);
        stack.output_with("words", modules.map(|module| module.output("words")), options);
    });
    project.init().apply();
    let state: Json = serde_json::from_slice(&fs::read(project.path("elsewhere.tfstate")).unwrap()).unwrap();
    assert_eq!(state["outputs"]["words"]["value"], json!([1, 2]));
    assert!(
        state["resources"]
            .as_array()
            .unwrap()
            .iter()
            .all(|resource| resource["provider"].as_str().unwrap().ends_with(".other"))
    );
    assert!(project.refusal(&["-var", "most=6"]).contains("at most ${five}"));
}

/// The engine fails an apply in which a sensitive output does not say so.
#[test]
fn secrets_are_followed_wherever_they_flow() {
    evaluate(&Project::new(), |stack| {
        let secret = stack.variable("secret", Variable::<String>::new().default("s").sensitive());
        let pet = Pet::new(stack, "pet", PetArgs::new().keepers(map! { "secret" => secret, "open" => "o" }));
        let passwords = stack.count(2, |stack, _| {
            Password::new(
                stack,
                "p",
                PasswordArgs::new().length(1).upper(false).lower(false).numeric(false).override_special("!"),
            )
        });
        let mixed = stack.local("mixed", list![secret, "o"]).cast::<Vec<String>>();
        cases![
            pet.keepers().get("secret") => "s",
            pet.keepers().keys() => ["open", "secret"],
            passwords.map(|password| password.result()) => ["!", "!"],
            passwords.at(1).length() => 1,
            conditional(secret.equals("s"), 1, 2) => 1,
            toset(mixed).map(|_| 0) => [0, 0],
            mixed.filter(|item| item.equals("o")) => ["o"],
            stack.local("sizes", [("s", 1)]).get(secret) => 1,
        ]
    });
}
