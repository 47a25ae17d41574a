//! Ordinary Rust, as the engine evaluates it: `format!`, `json!`, serde types, records and long sums.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::json;
use terraform_random::terraform::{self, Ref, Value, Variable, conditional, field, functions, list, map};
use terraform_random::{Pet, PetArgs};

use crate::Project;
use crate::language::{cases, evaluate};

#[test]
fn format_gives_what_std_would() {
    evaluate(&Project::new(), |stack| {
        let mut cases = Vec::new();
        macro_rules! compare {
            ($name:literal = $value:expr; $($pattern:literal)*) => {
                let reference = stack.local($name, $value);
                $(cases.push((Value::new(terraform::format!($pattern, reference)), json!(format!($pattern, $value))));)*
            };
        }
        compare!("text" = "héllo"; "{}" "[{:8}]" "[{:>8}]" "[{:*^8}]" "[{:$<7}{{]" "{:3}" "{:.2}" "[{:>4.2}]" "{:%>6}");
        compare!("whole" = 42; "{}" "{:05}" "[{:5}]" "[{:<5}]" "{:+}" "{:x}" "{:#X}" "{:#06x}" "{:o}" "{:#b}" "[{:>#6x}]");
        compare!("negative" = -7; "{:04}" "{:+}" "[{:^6}]");
        compare!("fraction" = 12.3456; "{}" "{:.2}" "{:08.3}" "[{:9.1}]" "{:+.0}" "[{:9}]");
        compare!("large" = 12_000_000; "{}" "[{:10}]");
        compare!("flag" = true; "{}" "[{:6}]");
        let (arn, width, count) =
            (stack.local("arn", "arn:s3"), 3, stack.variable("count_", Variable::<i64>::new().default(7)));
        cases.extend(cases![
            terraform::format!("{arn}/*/{count:0width$}/{width}") => "arn:s3/*/007/3",
            list![count.to_string(), (2 * count - count / 2).to_string(), (-count).to_string()] => ["7", "10.5", "-7"],
        ]);
        cases
    });
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    team_name: String,
    r#type: Tier,
    address: std::net::Ipv4Addr,
    database: Database,
    limits: HashMap<String, u32>,
    pair: (String, bool),
    children: Vec<Settings>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Database {
    port: u16,
    zone: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tier {
    Gold,
    Tin,
}

terraform::serde_type!(Settings, Database, Tier as String);

#[test]
fn types_of_ones_own_are_variables_locals_and_outputs() {
    let project = Project::new();
    let database = |port| Database { port, zone: None };
    let settings = Settings {
        team_name: "${team}".to_owned(),
        r#type: Tier::Gold,
        address: [10, 0, 0, 1].into(),
        database: database(2),
        limits: [("cpu".to_owned(), 4)].into(),
        pair: ("p".to_owned(), true),
        children: Vec::new(),
    };
    evaluate(&project, |stack| {
        let given = stack.variable("settings", Variable::<Settings>::new().default(&settings));
        let constraint = "object({teamName = string, type = string, address = string, \
            database = object({port = number, zone = optional(string)}), limits = map(number), \
            pair = tuple([string, bool]), children = list(any)})";
        assert_eq!(stack.block("var.settings").unwrap()["type"], constraint);
        let tier = stack.variable("tier", Variable::<Tier>::new().default(Tier::Tin));
        let port = stack.variable("port", Variable::<u16>::new().optional());
        let pet =
            Pet::new(stack, "pet", PetArgs::new().length(field!(given.database.port)).prefix(field!(given.r#type)));
        let each = stack.for_each(BTreeMap::from([("a", database(1))]), |stack, _, database| {
            Pet::new(stack, "each", PetArgs::new().length(field!(database.port)))
        });
        let local = stack.local("database", database(3));
        cases![
            given => (serde_json::to_value(&settings).unwrap()),
            database(5) => { "port": 5, "zone": null },
            list![field!(local.port) + 1, field!(local.zone).unwrap_or("none")] => [4, "none"],
            list![field!(given.team_name), field!(given.limits).get("cpu")] => ["${team}", 4],
            list![pet.length(), pet.prefix(), each.get("a").length()] => [2, "gold", 1],
            list![terraform::format!("{tier}"), tier.equals(Tier::Tin), port.unwrap_or(80)] => ["tin", true, 80],
        ]
    });
    assert!(project.refusal(&["-var", "port=1.5"]).contains("whole number from 0 to 65535"));
    assert!(project.refusal(&["-var", "tier=lead"]).contains("one of: gold, tin"));
}

#[test]
fn json_holds_references_and_rust_values() {
    #[derive(Serialize)]
    struct Condition {
        secure: bool,
    }
    evaluate(&Project::new(), |stack| {
        let arn = stack.local("arn", "arn:s3");
        let (key, actions, none) = ("Sid".to_owned(), vec!["s3:Get".to_owned()], None::<u8>);
        let policy = terraform::json!({
            "Version": "2012-10-17",
            key: "${aws:username}",
            "Statement": [
                { "Action": actions, "Resource": [arn, terraform::format!("{arn}/*")], "Again": &actions },
                { (format!("a{}", 1)): -1, "Condition": Condition { secure: true }, "Empty": [{}, [], null, none] }
            ],
        });
        let expected = json!({
            "Version": "2012-10-17",
            "Sid": "${aws:username}",
            "Statement": [
                { "Action": actions, "Resource": ["arn:s3", "arn:s3/*"], "Again": actions },
                { "a1": -1, "Condition": { "secure": true }, "Empty": [{}, [], null, null] }
            ],
        });
        let pet = Pet::new(stack, "pet", PetArgs::new().keepers(terraform::json!({ "arn": arn })));
        cases![
            policy => expected,
            policy.to_string() => (expected.to_string()),
            json!({ "plain": [1] }) => { "plain": [1] },
            pet.keepers() => { "arn": "arn:s3" },
        ]
    });
}

#[test]
fn records_and_mixed_lists_can_be_read() {
    evaluate(&Project::new(), |stack| {
        let pets = map! {
            "cat" => map! { "prefix" => "c", "words" => 1 },
            "dog" => map! { "prefix" => "d", "words" => 2 },
        };
        let made = stack.for_each(pets, |stack, _, pet| {
            Pet::new(stack, "pet", PetArgs::new().prefix(pet.get("prefix")).length(pet.get("words")))
        });
        let names = stack.local("names", list!["a", made.get("cat").prefix()]);
        cases![
            made.map(|pet| pet.length()) => { "cat": 1, "dog": 2 },
            functions::upper(names.at(0)) => "A",
            conditional(true, list!["a", made.get("dog").prefix()], ["b"]) => ["a", "d"],
        ]
    });
}

#[test]
fn lists_maps_and_files_have_typed_functions() {
    let project = Project::new();
    std::fs::write(project.path("hello.tftpl"), "Hello ${name}").unwrap();
    evaluate(&project, |stack| {
        let (tags, path) = (stack.local("tags", [("a", "1"), ("b", "2")]), std::path::Path::new("hello.tftpl"));
        cases![
            functions::merge([tags, map! { "b" => "3" }]) => { "a": "1", "b": "3" },
            functions::concat([tags.keys(), list!["c"]]) => ["a", "b", "c"],
            functions::templatefile(path, [("name", tags.get("a"))]) => "Hello 1",
            functions::base64decode(functions::filebase64(path)) => "Hello ${name}",
            functions::filesha256(path).equals(functions::sha256("Hello ${name}")) => true,
            [functions::filemd5(path), functions::filebase64sha256(path)].map(|digest| terraform::call!("length", digest)) => [32, 44],
            functions::cidrhost("10.0.0.0/8", 258) => "10.0.1.2",
        ]
    });
}

#[test]
fn a_sum_of_two_thousand_references_is_evaluated() {
    evaluate(&Project::new(), |stack| {
        let one = stack.local("one", 1);
        cases![(0..2_000).fold(Ref::<f64>::new(0), |sum, _| sum + one) => 2_000,]
    });
}
