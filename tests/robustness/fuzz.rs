//! Random references, tokens, names and examples give an error or a crate that parses, and never a panic.
//!
//! `FUZZ_ROUNDS` sets how many of each are tried.

use std::panic::catch_unwind;

use cratewright::generate::{Crate, Job};
use cratewright::internal::plan::Plan;
use cratewright::internal::program::Translator;
use cratewright::internal::reference;
use cratewright::internal::reference::Examples;
use cratewright::read;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::own;

#[rustfmt::skip]
const NAME_PIECES: &[&str] = &[
    "a", "B", "p", "m", "T", "R", "1", "_", "-", ".", "..", "/", ":", "%2F", "%", "%ff", "#", " ", "\n", "\0", "\"", "\\", "`", "]", "é", "细",
    "\u{202e}", "index", "self", "Self", "type", "types", "crate", "Args", "State", "get", "new", "with", "con", "Provider", "config",
    "#/types/", "#/resources/", "#/provider", "pulumi.json#/", "Any", "/v1.0.0/schema.json", "p:m:T", "p:m:E", "p:m:R",
];

#[rustfmt::skip]
const YAML_PIECES: &[&str] = &[
    "${", "${", "}", "}", "$", "$$", ".", "[", "]", "[0]", "[\"a\"]", "[4294967296]", "\"", "\\", "#", "{", "`", "```", "\n", "\n# ", "\t", "\r", "é", "\u{202e}",
    "a", "1", "-", " ", "net", "it", "self", "id", "name", "pulumi", "stack", "${net.id}", "${net}", "${it.name}", "${v}", "${gone.x}",
];

fn rounds(usual: u64) -> impl Iterator<Item = Rng> {
    (0..std::env::var("FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())).map(Rng::with_seed)
}

fn text(random: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..random.usize(..=most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

/// A small schema, some of whose tokens, references and names are random.
fn schema(random: &mut Rng) -> Value {
    let mut or = |usual: &str, before: &str| match random.u8(..12) {
        0..3 => format!("{before}{}", text(random, NAME_PIECES, 3)),
        3 if random.u8(..4) == 0 => text(random, NAME_PIECES, 6),
        _ => usual.to_owned(),
    };
    let (object, choice, resource) = (or("p:m:T", "p:m:"), or("p:m:E", "p:m:"), or("p:m:R", "p:m:"));
    let (other, function) = (format!("{}:S", or("p:n", "p:")), or("p:m:getR", "p:m:"));
    let (first, second) = (or("a", ""), or("b", ""));
    let to = |token: &str| format!("#/types/{}", token.replace('%', "%25"));
    let description =
        format!("`{first}` {{{{% ref {} %}}}} {}", or("#/resources/p:m:R/properties/a", "#/resources/"), or("", ""));
    let properties = json!({
        &first: { "$ref": or(&to(&object), "#/types/"), "description": description },
        &second: { "oneOf": [{ "$ref": to(&choice) }, { "type": "array", "items": { "$ref": to(&object) } }] },
        or("c", ""): { "type": "string", "default": or("d", ""), "deprecationMessage": or("", "") },
    });
    json!({
        "name": "p",
        "types": {
            object: { "type": "object", "properties": properties },
            choice: { "type": "string", "enum": [{ "value": or("x", "") }, { "value": "y", "name": or("Y", "") }] },
        },
        "resources": {
            resource: { "description": description, "inputProperties": properties, "properties": properties, "requiredInputs": [second] },
            other: {},
        },
        "functions": { function: { "inputs": { "properties": properties }, "outputs": { "properties": properties } } },
    })
}

/// Whether the schema was accepted.
fn generates(schema: &str) -> bool {
    let Ok(schema) = read::bytes("schema", schema.as_bytes()) else { return false };
    let Ok(generated) = Job::new("out", vec![Crate::new(&schema.package)]).render() else { return false };
    for (path, text) in generated.folders["pulumi-p"].iter() {
        assert!(path.split('/').all(|part| !part.starts_with('.') && part.is_ascii()), "{path}");
        if path.ends_with(".rs") {
            syn::parse_file(text).unwrap_or_else(|error| panic!("{path}: {error}\n{text}"));
            assert!(!text.contains(['\0', '\r', '\u{202e}']), "{path}: {text}");
        }
    }
    let plan = Plan::new(&schema.package, &[]).unwrap();
    reference::pages(&plan, &Examples::new(&plan));
    true
}

#[test]
fn tokens_references_and_names() {
    let outcomes = rounds(100).map(|mut random| {
        let schema = schema(&mut random).to_string();
        catch_unwind(|| generates(&schema)).unwrap_or_else(|_| panic!("{schema}"))
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

fn value(random: &mut Rng, depth: usize) -> Value {
    let functions = [
        "fn::join",
        "fn::select",
        "fn::split",
        "fn::toJSON",
        "fn::secret",
        "fn::toBase64",
        "fn::fileAsset",
        "fn::invoke",
        "a",
    ];
    match random.u8(..if depth == 0 { 6 } else { 9 }) {
        0..5 => text(random, YAML_PIECES, 4).into(),
        5 => [json!(null), json!(true), json!(-1), json!(1.5), json!(1e300)][random.usize(..5)].clone(),
        6 => (0..random.usize(..3)).map(|_| value(random, depth - 1)).collect(),
        7 => json!({ text(random, YAML_PIECES, 2): value(random, depth - 1) }),
        _ => json!({ functions[random.usize(..functions.len())]: value(random, depth - 1) }),
    }
}

#[test]
fn interpolation_and_examples() {
    let package = read::bytes("gcp", own("schema/gcp-7.14.1.json").as_bytes()).unwrap().package;
    let plan = Plan::new(&package, &[]).unwrap();
    let translator = Translator::new(&plan, []);
    let (mut translated, mut refused) = (0, 0);
    for mut random in rounds(3000) {
        let property = ["name", "mtu", "labels", "autoCreateSubnetworks", "lifecycleRules"][random.usize(..5)];
        let token = if property.starts_with('l') { "gcp:storage:Bucket" } else { "gcp:compute:Network" };
        let mut properties = json!({ property: value(&mut random, 2) });
        if property.starts_with('l') {
            properties["location"] = json!("EU");
        }
        let resources =
            json!({ "net": { "type": "gcp:compute:Network" }, "it": { "type": token, "properties": properties } });
        let comment = text(&mut random, YAML_PIECES, 3).replace(['\n', '\r'], "");
        let yaml = format!("variables:\n  # {comment}\n  v: {}\nresources: {resources}\n", value(&mut random, 1));
        let translate = std::panic::AssertUnwindSafe(|| translator.translate(&yaml));
        if let Ok(example) = catch_unwind(translate).unwrap_or_else(|_| panic!("{yaml}")) {
            syn::parse_file(&example.code).unwrap_or_else(|error| panic!("{error}\n{yaml}\n{}", example.code));
            assert!(!example.doctest(None).contains(['\t', '\r', '\u{202e}']), "{yaml}\n{}", example.code);
            translated += 1;
        } else {
            refused += 1;
        }
    }
    assert!(translated > refused / 10 && refused > 0, "{translated}");
}
