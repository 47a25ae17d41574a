//! Checks, scopes, other stacks, `cloud`, and the forms that converted configurations need.

use std::fs;

use serde_json::json;
use terraform_local::data::{File, FileArgs};
use terraform_random::terraform::functions::{length, upper};
use terraform_random::terraform::{
    self, Check, Cloud, Map, ModuleArgs, OutputOptions, Ref, RemoteState, SetOf, Stack, Value, Variable, field, list,
    map,
};
use terraform_random::{Integer, IntegerArgs, Password, PasswordArgs, Pet, PetArgs};

use crate::Project;
use crate::language::{cases, evaluate};

#[test]
fn a_check_warns_and_fails_nothing() {
    let project = Project::new();
    project.write(|stack| {
        let size = stack.local("size", 3);
        stack.check("size", |_| {
            Check::new(size.at_least(1), "never shown").and(size.at_most(2), terraform::format!("${{{size}}} is large"))
        });
        stack.scope("a").check("health", |stack| {
            let status = File::new(stack, "status", FileArgs::new().filename("status.txt"));
            Check::new(status.content().equals("up"), "it is down")
        });
    });
    // Outside a check, a file that cannot be read would be an error.
    let printed = project.init().apply();
    assert!(printed.contains("${3} is large") && !printed.contains("never shown"), "{printed}");
    assert!(printed.contains("Warning: Read local file") && printed.contains("data.local_file.a_status"), "{printed}");
    fs::write(project.path("status.txt"), "down").unwrap();
    assert!(project.apply().contains("it is down"));
}

fn team(stack: &Stack, words: u32) -> Ref<f64> {
    let size = stack.variable("count", Variable::<u32>::new().default(words));
    let pets = stack.count(2, |stack, _| Pet::new(&stack.scope("each"), "pet", PetArgs::new().length(size)));
    let lengths = stack.local("lengths", pets.splat(|pet| pet.length()));
    stack.output("lengths", lengths);
    lengths.at(0)
}

#[test]
fn a_function_adds_its_blocks_once_in_each_scope() {
    let project = Project::new();
    project.write(|stack| stack.output("sum", team(&stack.scope("eu"), 1) + team(&stack.scope("us").scope("2"), 3)));
    project.init().tofu(&["apply", "-auto-approve", "-var=eu_count=2"]);
    assert_eq!(project.outputs(), json!({ "eu_lengths": [2, 2], "us_2_lengths": [3, 3], "sum": 5 }));
    let state = project.state();
    let labels: Vec<_> = state["resources"].as_array().unwrap().iter().map(|resource| &resource["name"]).collect();
    assert_eq!(labels, ["eu_each_pet", "us_2_each_pet"]);
}

#[test]
fn a_variable_with_no_type_is_given_text() {
    let project = Project::new();
    project.write(|stack| stack.output("name", stack.variable("name", Variable::untyped())));
    project.tofu(&["apply", "-auto-approve", "-var=name=my-project"]);
    assert_eq!(project.outputs()["name"], "my-project");
}

#[derive(serde::Deserialize)]
struct Network {
    port: u16,
    zones: Vec<String>,
    added_later: String,
    password: String,
}

#[test]
fn a_stack_reads_the_outputs_of_another() {
    let project = Project::new();
    let network = Stack::new();
    network.output("port", Integer::new(&network, "port", IntegerArgs::new().min(80).max(80)).result());
    network.output("zones", ["a", "b"]);
    network.output("password", Password::new(&network, "password", PasswordArgs::new().length(20)).result());
    network.write(project.path("network/main.tf.json")).unwrap();
    project.tofu(&["-chdir=network", "init"]);
    project.tofu(&["-chdir=network", "apply", "-auto-approve"]);

    evaluate(&project, |stack| {
        let path = terraform::format!("{}/network/terraform.tfstate", terraform::path::module());
        let state = RemoteState::<Network>::new("local", [("path", path)]).defaults([("added_later", "not yet")]);
        let network = stack.remote_state("network", state);
        let untyped = stack.remote_state("untyped", RemoteState::<Value>::new("local", [("path", path)]));
        cases![
            field!(network.port) + 1 => 81,
            field!(network.zones).map(upper) => ["A", "B"],
            field!(network.added_later) => "not yet",
            untyped.get("port") => 80,
            length(terraform::functions::sensitive(field!(network.password))) => 20,
        ]
    });
}

#[test]
fn the_engines_accept_the_settings_of_a_cloud() {
    let project = Project::new();
    // The host offers no service, so each engine stops after it has read the block, and connects to nothing.
    let settings = project.path("../home/tofurc");
    fs::write(&settings, fs::read_to_string(&settings).unwrap() + "host \"cloud.test\" {\n  services = {}\n}\n")
        .unwrap();
    let cloud = Cloud::new().hostname("cloud.test").organization("acme");
    for cloud in [cloud.clone().workspace("prod").project("shop"), cloud.tags(["shop", "eu"])] {
        project.write(|stack| stack.cloud(cloud));
        for engine in ["tofu".into(), testkit::tools::OTHER_ENGINES.dir().join("bin/terraform")] {
            let printed = testkit::fail(project.0.command(engine).args(["init", "-no-color"]));
            assert!(printed.contains("cloud.test does not provide a tfe service"), "{printed}");
        }
    }
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Rule {
    team: String,
    port: u16,
    hosts: SetOf<String>,
}
terraform::serde_type!(Rule);

#[test]
fn every_form_of_for_and_splat_is_evaluated() {
    evaluate(&Project::new(), |stack| {
        let given = json!([{ "team": "a" }, { "team": "b", "port": 1 }, { "team": "a", "port": 2, "hosts": ["h"] }]);
        let rules = Variable::<Vec<Rule>>::new().default(given).attribute_default("port", 80);
        let rules = stack.variable("rules", rules.attribute_default("hosts", ["${any}"]).non_nullable());
        let (team, port) = (|rule: Ref<Rule>| field!(rule.team), |rule: Ref<Rule>| field!(rule.port));
        let sizes = stack.local("sizes", [("s", 1), ("l", 3)]);
        let nothing = stack.variable("nothing", Variable::<Map<f64>>::new().optional());
        let numbers = stack.count(2, |stack, index| Integer::new(stack, "n", IntegerArgs::new().min(index).max(index)));
        cases![
            rules.entries().group(|_, rule| (team(rule), port(rule))) => { "a": [80, 2], "b": [1] },
            rules.entries().filter(|index, _| index.not_equals(0)).group(|_, rule| (team(rule), 1)) => { "a": [1], "b": [1] },
            rules.entries().filter(|index, _| index.at_least(1)).to_map(|index, rule| (team(rule), index)) => { "a": 2, "b": 1 },
            sizes.entries().filter(|_, size| size.at_least(2)).filter(|key, _| sizes.get(key).at_most(3)).map(|key, _| key) => ["l"],
            nothing.entries().to_map(|key, size| (key, size)) => {},
            rules.splat(port) => [80, 1, 2],
            rules.splat(|rule| field!(rule.hosts).splat(|host| host)).at(0) => ["${any}"],
            field!((rules.at(2)).hosts) => ["h"],
            list![sizes.cast::<Value>().splat(|one| one.attribute("l")), nothing.cast::<Value>().splat(|one| one)] => [[3], []],
            list![numbers.splat(|number| number.result()), length(&numbers)] => [[0, 1], 2],
        ]
    });
}

#[test]
fn provisioners_and_raw_blocks_apply() {
    let project = Project::new();
    project.write(|stack| {
        let number = Integer::new(stack, "n", IntegerArgs::new().min(7).max(7));
        stack.edit_options(&number, |options| {
            let record = |word| terraform::format!("echo {word} {} >> log", number.result());
            let options = options.provisioner("local-exec", [("command", record("made"))]).provider("random.other");
            options.provisioner("local-exec", map! { "command" => record("gone"), "when" => "destroy" })
        });
        stack.raw_block(["provider", "random"], [("alias", "other")]);
        stack.raw_block(["resource", "terraform_data", "copy"], [("input", number.result())]);
        stack.raw_block(["terraform"], [("required_version", ">= 1.6")]);
        stack.required_provider("random", [("source", "hashicorp/random"), ("version", ">= 3")]);
    });
    assert!(project.init().apply().contains("2 added"));
    assert!(project.state().to_string().contains("random\\\"].other"));
    project.tofu(&["destroy", "-auto-approve"]);
    assert_eq!(fs::read_to_string(project.path("log")).unwrap(), "made 7\ngone 7\n");
}

#[test]
fn a_stack_that_is_a_module_has_deprecated_and_ephemeral_parts() {
    let project = Project::new();
    let child = Stack::new();
    let size = child.variable("size", Variable::<u8>::new().default(1).non_nullable().deprecated("Use ${tier}."));
    child.output_with("size", size, OutputOptions::new().deprecated("Read ${tier}."));
    let token = Variable::<String>::new().ephemeral();
    child.output_with("token", child.variable("token", token), OutputOptions::new().ephemeral());
    child.write(project.path("child/main.tf.json")).unwrap();
    project.write(|stack| {
        let call = |size: Value| ModuleArgs::new("./child").input("size", size).input("token", "t");
        let sizes =
            [("given", Value::new(2)), ("null", Value::null())].map(|(name, size)| stack.module(name, call(size)));
        stack.output("sizes", sizes.map(|module| module.output("size")));
    });
    let printed = project.init().apply();
    assert!(printed.contains("Use ${tier}.") && printed.contains("Read ${tier}."), "{printed}");
    assert_eq!(project.outputs()["sizes"], json!([2, 1]));
}
