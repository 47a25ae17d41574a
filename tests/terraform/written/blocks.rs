//! Scopes, settings, typed modules, and the exact text of paths.

use std::fs;

use serde_json::json;
use terraform_shapes_beta::terraform::functions::{max, sensitive, upper};
use terraform_shapes_beta::terraform::{
    Check, Cloud, EncryptionMethod, KeyProvider, Map, RemoteState, ResourceOptions, Stack, Value, Variable, append,
    blocks, map,
};
use terraform_shapes_beta::thing::{RuleArgs, RuleVarArgs};
use terraform_shapes_beta::{Provider, ProviderArgs, Thing};

use crate::{block, filled, named, refused, written};

#[test]
fn a_scope_goes_before_what_is_added_and_not_before_addresses() {
    let json = written(|stack| {
        let eu = stack.scope("eu");
        let provider = Provider::aliased(&eu, "p", ProviderArgs::new());
        let old = eu.existing::<Thing>("old");
        let thing = Thing::new_with(&eu, "t", named().name(old.id()), ResourceOptions::new().provider(&provider));
        eu.moved("shapes_thing.t", &thing);
    });
    let thing = json!({ "name": "${shapes_thing.old.id}", "provider": "shapes-beta.eu_p" });
    assert_eq!(json["resource"]["shapes_thing"], json!({ "eu_t": thing }));
    assert_eq!(json["moved"], json!([{ "from": "shapes_thing.t", "to": "shapes_thing.eu_t" }]));
}

#[test]
fn mistakes_name_their_place() {
    refused(
        |stack| (stack.scope("a").local("b_c", 1), stack.scope("a_b").local("c", 1)),
        "local.a_b_c: is declared twice",
    );
    refused(|stack| stack.scope("a b"), "scope: \"a b\" is not a valid name");
    refused(|stack| stack.scope("a").local("", 1), "local: \"\" is not a valid name");
    refused(
        |stack| stack.count(2, |stack, _| stack.check("c", |_| Check::new(true, "m"))),
        "check.c: cannot be repeated",
    );
    refused(|stack| (stack.cloud(Cloud::new()), stack.backend("local", map! {})), "a stack has one backend or `cloud`");
    refused(|stack| stack.cloud(Cloud::new().workspace("w").tags(["t"])), "cloud: takes a `workspace` or `tags`");
    refused(
        |stack| stack.cloud(Cloud::new().tags(stack.local("t", ["t"]))),
        "cloud: workspaces: tags: takes only literals",
    );
    refused(|stack| stack.output("o", stack.local("l", ["a"]).splat(upper)), "output.o: `splat` takes only properties");
    let misspelt = || Variable::<Map<String>>::new().attribute_default("port", 1);
    refused(|stack| stack.variable("v", misspelt()), "var.v: port: there is no property `port`");
    refused(
        |stack| (Thing::new(stack, "t", named()), stack.raw_block(["resource", "shapes_thing", "t"], map! {})),
        "shapes_thing.t: is declared twice",
    );
}

#[test]
fn key_material_and_credentials_are_kept_out_of_the_file() {
    let stack = Stack::new();
    let role = map! { "role_arn" => "SECRET-role" };
    let key =
        KeyProvider::aws_kms("key-id", "eu-west-1").setting("secret_key", "SECRET-aws").setting("assume_role", role);
    let _ = stack.encryption_method("m", EncryptionMethod::aes_gcm(stack.key_provider("k", key)));
    let _ = stack.key_provider("new", KeyProvider::new("future").setting("command", ["SECRET-argument"]));
    stack.remote_state("r", RemoteState::<Value>::new("s3", [("bucket", "states"), ("secret_key", "SECRET-remote")]));
    let connection = [("user", "root"), ("password", "SECRET-login")];
    Thing::new_with(&stack, "t", named(), ResourceOptions::new().connection(connection));
    stack.raw_block(["provider", "other"], [("key", sensitive("SECRET-raw"))]);
    let groups = stack.local("l", ["SECRET-key"]).entries().group(|_, key| (key, "SECRET-value"));
    stack.output("o", sensitive(groups));

    let (file, secrets) = (stack.to_json().unwrap(), stack.secrets_to_json().unwrap().unwrap());
    assert!(!file.contains("SECRET") && secrets.matches("SECRET").count() == 8, "{file}{secrets}");
    for plain in ["key-id", "eu-west-1", "\"role_arn\"", "states", "root"] {
        assert!(file.contains(plain), "{plain} is not in {file}");
    }
}

#[test]
fn paths_and_calls_are_written_as_one_would_by_hand() {
    let stack = Stack::new();
    let thing = Thing::new(&stack, "t", filled());
    let many = stack.count(2, |stack, _| Thing::new(stack, "many", filled()));
    let cases = [
        (Value::new(thing.policy().unwrap().schedule().zone()), "shapes_thing.t.policy[0].schedule[0].zone"),
        (Value::new(thing.option().unwrap().mode()), "one(shapes_thing.t.option).mode"),
        (Value::new(blocks(thing.policy())), "shapes_thing.t.policy"),
        (Value::new(blocks(thing.policy().unwrap().schedule())), "shapes_thing.t.policy[0].schedule"),
        (Value::new(blocks(thing.rule().at(0))), "shapes_thing.t.rule[0][*]"),
        (Value::new(many.splat(|one| one.rule().splat(|rule| rule.port()))), "shapes_thing.many[*].rule[*].port"),
        (Value::new(many.splat(|one| one.id()).at(0)), "(shapes_thing.many[*].id)[0]"),
        (Value::new(&many), "shapes_thing.many"),
        (Value::new(max([1, 2])), "max(1, 2)"),
        (Value::new(max(thing.rule().splat(|rule| rule.port()))), "max(shapes_thing.t.rule[*].port...)"),
    ];
    for (index, (value, expected)) in cases.iter().enumerate() {
        stack.local(format!("l{index}"), value);
        assert_eq!(stack.block(format!("local.l{index}")).unwrap(), format!("${{{expected}}}"));
    }
}

#[test]
fn a_local_module_is_named_from_the_folder_of_the_file() {
    use terraform_shapes_beta::terraform::rt::{self, Kind, ModuleOptions, Package, Props, ResourceSpec, Shape};
    static PACKAGE: Package = Package { name: "net", source: env!("CARGO_MANIFEST_DIR"), version: None };
    static SPEC: ResourceSpec =
        ResourceSpec { package: &PACKAGE, kind: Kind::Module, name: "net", shape: &Shape::EMPTY };
    let stack = Stack::new();
    rt::call_module(&stack, &SPEC, "net", Props::<()>::new(), ModuleOptions::new());
    assert_eq!(stack.block("module.net").unwrap(), json!({ "source": "./" }));
    let folder = tempfile::tempdir_in(PACKAGE.source).unwrap();
    let file = folder.path().join("not/yet/main.tf.json");
    stack.write(&file).unwrap();
    assert!(fs::read_to_string(file).unwrap().contains(r#""source": "../../../""#));
}

#[test]
fn fixed_blocks_stay_fixed_beside_dynamic_ones_only_in_a_set() {
    let json = block(|other| {
        let hosts = append(other.tags().map(|tag| RuleVarArgs::new().host(tag)));
        let ports = append(other.rule().map(|rule| RuleArgs::new().port(rule.port())));
        named().add_rule(|rule| rule.port(1).add_var(|var| var.host("h")).var(hosts)).rule(ports)
    });
    assert!(json.get("rule").is_none(), "{json}");
    let first = &json["dynamic"]["rule"][0]["content"];
    assert_eq!(first["var"], json!([{ "host": "h" }]));
    assert_eq!(first["dynamic"]["var"].as_array().unwrap().len(), 1);
}
