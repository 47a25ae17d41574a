//! Which literals are kept out of the configuration, and the file that they go to.

use std::fs;

use terraform_shapes_beta::terraform::functions::{file, jsonencode, nonsensitive, sensitive, upper};
use terraform_shapes_beta::terraform::{
    self, ModuleArgs, OutputOptions, Ref, ResourceOptions, Stack, Value, Variable, conditional, list, map, raw,
};
use terraform_shapes_beta::thing::{OptionArgs, OwnerArgs};
use terraform_shapes_beta::{Provider, ProviderArgs, Thing};

use crate::{named, refused, written};

fn with_password(stack: &Stack, password: impl terraform::IntoInput<String>) {
    Thing::new(stack, "t", named().with_owner(|owner| owner.email("OPEN").password(password)));
}

/// Each gives `SECRET` to a sensitive place, and `OPEN` to none.
const PROGRAMS: [fn(&Stack); 24] = [
    |stack| with_password(stack, "SECRET"),
    |stack| drop(Thing::new(stack, "t", named().name("OPEN").token("SECRET"))),
    |stack| drop(Thing::new(stack, "t", named().with_option(|option| option.mode("OPEN").secret("SECRET")))),
    |stack| drop(Provider::new(stack, ProviderArgs::new().endpoint("OPEN").api_key("SECRET"))),
    |stack| with_password(stack, terraform::format!("a:SECRET@{}", raw("host"))),
    |stack| with_password(stack, upper(stack.local("b", stack.local("a", "SECRET")))),
    |stack| with_password(stack, jsonencode(map! { "SECRET" => raw("x") })),
    |stack| with_password(stack, conditional(raw("x").equals("OPEN"), "SECRET", "")),
    |stack| with_password(stack, stack.local("l", [("user", "OPEN-user"), ("password", "SECRET")]).get("password")),
    |stack| with_password(stack, stack.local("l", ["SECRET"]).map(upper).at(0)),
    |stack| with_password(stack, stack.variable("v", Variable::<String>::new().default("SECRET"))),
    |stack| {
        let users = map! { "OPEN-key" => map! { "name" => "OPEN-name", "password" => "SECRET" } };
        stack.for_each(users, |stack, _, user| with_password(stack, user.get("password")));
    },
    |stack| {
        let owner = stack.local("l", OwnerArgs::new().email("OPEN").password("SECRET"));
        Thing::new(stack, "t", named().owner(owner));
    },
    |stack| {
        let option = stack.local("l", Value::new([("mode", "OPEN"), ("secret", "SECRET")]));
        Thing::new(stack, "t", named().option(option));
    },
    |stack| {
        let option = stack.local("l", ["SECRET"]).map(|text| OptionArgs::new().mode("OPEN").secret(text)).first();
        Thing::new(stack, "t", named().option(option));
    },
    |stack| drop(Thing::new_with(stack, "t", named().name("OPEN"), ResourceOptions::new().argument("token", "SECRET"))),
    |stack| drop(stack.module("m", ModuleArgs::new("./OPEN").input("key", sensitive(list!["SECRET", 1])))),
    |stack| stack.output_with("o", "SECRET", OutputOptions::new().sensitive().description("OPEN")),
    |stack| _ = stack.variable("v", Variable::<String>::new().default("SECRET").sensitive().description("OPEN")),
    |stack| with_password(stack, terraform::format!("SECRET{}", file("OPEN.pem"))),
    |stack| stack.import("a.OPEN", nonsensitive(sensitive("SECRET"))),
    |stack| {
        let options = ResourceOptions::new().argument("connection", [[("user", "OPEN"), ("password", "SECRET")]]);
        Thing::new_with(stack, "t", named(), options);
    },
    |stack| {
        let key = map! { "pbkdf2" => map! { "OPEN" => map! { "passphrase" => "SECRET" } } };
        stack.raw_block(["terraform"], [("encryption", [map! { "key_provider" => [key] }])]);
    },
    |stack| {
        let settings = map! { "username" => "OPEN", "password" => stack.local("l", "SECRET") };
        stack.raw_block(["terraform", "backend", "http"], settings);
    },
];

#[test]
fn a_secret_is_in_the_file_of_secrets_and_nothing_else_is() {
    for (index, program) in PROGRAMS.iter().enumerate() {
        let stack = Stack::new();
        program(&stack);
        let (open, secrets) = (stack.to_json().unwrap(), stack.secrets_to_json().unwrap().unwrap_or_default());
        assert!(open.contains("OPEN") && !open.contains("SECRET"), "{index}: {open}");
        assert!(secrets.contains("SECRET") && !secrets.contains("OPEN"), "{index}: {secrets}");
    }
}

#[test]
fn no_mix_of_expressions_leaks() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..300 {
        let stack = Stack::new();
        let mut value = Ref::<String>::new("SECRET");
        for step in 0..random.usize(..8) {
            value = match random.u8(..9) {
                0 => stack.local(format!("l{step}"), value),
                1 => terraform::format!("a{value}b"),
                2 => upper(value),
                3 => conditional(raw("t"), "other", value),
                4 => list!["other", value].at(1),
                5 => map! { "k" => value, "other" => "o" }.get("k"),
                6 => map! { "k" => list![value] }.map_values(|_, items| items.first().unwrap_or("none")).get(raw("k")),
                7 => terraform::json!({ "k": [value] }).to_string(),
                _ => list![value].filter(|item| item.equals("x")).one().unwrap(),
            };
        }
        with_password(&stack, value);
        assert!(!stack.to_json().unwrap().contains("SECRET"), "{}", stack.to_json().unwrap());
    }
}

#[test]
fn debug_text_shows_arguments_without_their_secrets() {
    let args = named().tags(["a"]).with_owner(|owner| owner.email(raw("e")).password("SECRET"));
    let expected = r#"ThingArgs {name: "n", owner: {email: CratewrightRef(e), password: <sensitive>}, tags: ["a"]}"#;
    assert_eq!(format!("{args:?}"), expected);
    assert_eq!(format!("{:?}", upper(sensitive("SECRET"))), "CratewrightRef(upper(sensitive(<sensitive>)))");
}

#[test]
fn the_file_of_secrets_is_private_and_goes_with_the_last_secret() {
    let dir = tempfile::tempdir().unwrap();
    let (path, secrets) = (dir.path().join("db.tf.json"), dir.path().join("db.secrets.auto.tfvars.json"));
    let stack = Stack::new();
    with_password(&stack, "SECRET");
    fs::write(&secrets, "{}").unwrap();
    assert!(stack.write(&path).unwrap_err().to_string().contains("it was not written by a stack") && !path.exists());

    fs::write(&secrets, "").unwrap();
    stack.write(&path).unwrap();
    assert!(fs::read_to_string(&secrets).unwrap().contains("SECRET"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&secrets).unwrap()) & 0o777, 0o600);
    Stack::new().write(&path).unwrap();
    assert!(!secrets.exists());
}

#[test]
fn text_that_would_miss_a_secret_default_is_refused() {
    let key = |stack: &Stack| stack.variable("key", Variable::<String>::new().default("SECRET").sensitive());
    refused(|stack| (key(stack), stack.output("o", raw("upper(var.key)"))), "output.o: reads var.key, whose default");

    let (dir, stack) = (tempfile::tempdir().unwrap(), Stack::new());
    key(&stack);
    fs::write(dir.path().join("old.tf"), "locals { a = var.key_name }").unwrap();
    stack.write(dir.path().join("main.tf.json")).unwrap();
    fs::write(dir.path().join("old.tf"), "locals { a = var.key }").unwrap();
    assert!(stack.write(dir.path().join("main.tf.json")).unwrap_err().to_string().contains("old.tf: reads var.key"));
}

#[test]
fn a_credential_of_a_backend_is_refused() {
    for (name, plain, secret) in [
        ("secret_key", "", "SECRET"),
        ("credentials", "key.json", r#"{ "private_key": "SECRET" }"#),
        ("conn_str", "postgres://me@db:5432/states", "postgres://me:SECRET@db/states"),
        ("conn_str", "host=db", "host=db password = SECRET"),
        ("address", "https://example.com:8443/a@b", "https://me:SECRET@example.com"),
    ] {
        assert_eq!(written(|stack| stack.backend("any", [(name, plain)]))["terraform"]["backend"]["any"][name], plain);
        refused(|stack| stack.backend("any", [(name, secret)]), &format!("backend: {name}: is a credential"));
    }
    let nested = [("role", [("web_identity_token", "SECRET")])];
    refused(|stack| stack.backend("s3", nested), "backend: role: web_identity_token: is a credential");
    let cloud = [("cloud", [[("token", "SECRET")]])];
    refused(|stack| stack.raw_block(["terraform"], cloud), "terraform.cloud: cloud: token: is a credential");
}

#[test]
fn a_credential_in_a_modules_source_is_refused() {
    let call = |source| move |stack: &Stack| drop(stack.module("m", ModuleArgs::new(source)));
    for (plain, secret) in [
        ("git::ssh://git@example.com:22/m.git", "git::https://me:SECRET@example.com/m.git"),
        ("git@example.com:m.git?ref=sshkey", "git@example.com:m.git?ref=a&sshkey=SECRET"),
        ("s3::https://example.com/m?region=eu", "s3::https://example.com/m?aws_access_key_secret=SECRET"),
    ] {
        assert_eq!(written(call(plain))["module"]["m"]["source"], plain);
        refused(call(secret), "module.m: source: has a credential");
    }
}
