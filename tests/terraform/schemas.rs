//! Reading schemas, and building the crates of real and of very deep ones.

use std::collections::BTreeSet;

use cratewright::Package;
use cratewright::internal::plan::{Direction, Plan, Source};
use cratewright::read;
use serde_json::{Value, json};
use testkit::Workspace;

use crate::{generate, shapes};

fn parse(providers: Value) -> cratewright::Result<Package> {
    Ok(read::parse("schema.json", &json!({ "provider_schemas": providers }).to_string())?.package)
}

fn provider(resources: Value) -> Value {
    json!({ "registry.terraform.io/acme/demo": { "resource_schemas": resources } })
}

/// The Rust paths of a crate's resources and nested types.
fn paths<'a>(source: impl Into<Source<'a>>) -> BTreeSet<String> {
    let plan = Plan::new(source, &[]).unwrap();
    let types = plan.objects.iter().filter_map(|object| object.path(Direction::Output));
    plan.resources.iter().map(|resource| &resource.path).chain(types).map(ToString::to_string).collect()
}

#[test]
fn a_source_keeps_its_host_unless_that_is_the_default() {
    assert_eq!(parse(provider(json!({}))).unwrap().plugin.source.unwrap(), "acme/demo");
    assert_eq!(shapes().plugin.source.unwrap(), "providers.example.com/acme/shapes-beta");
}

#[test]
fn items_are_selected_by_type_or_by_path() {
    let package = shapes();
    let only = |pattern: &str| Vec::from_iter(paths(Source { only: &[pattern.to_owned()], ..Source::from(&package) }));
    let gate = ["NetGate", "Provider", "net_gate::Access", "net_gate::AccessView", "provider::Retry"];
    for pattern in ["shapes_net_gate", "NetGate", "net_gate", "net.Gate"] {
        assert_eq!(only(pattern), gate, "{pattern}");
    }
    for pattern in ["data.shapes_net_gate", "data::NetGate", "net.data.Gate"] {
        assert_eq!(only(pattern), ["Provider", "data::NetGate", "provider::Retry"], "{pattern}");
    }
    assert!(only("net.*").contains(&"NetGateAccess".to_owned()) && !only("net.*").contains(&"Thing".to_owned()));
}

/// A resource with a block of each name, all equal but for their descriptions.
fn equal_blocks(blocks: &[(&str, &str)]) -> Value {
    let block = |description| json!({ "attributes": { "on": { "type": "bool", "optional": true, "description": description } } });
    let nested = |(name, description): &(&str, &str)| {
        (name.to_string(), json!({ "nesting_mode": "list", "max_items": 1, "block": block(description.to_string()) }))
    };
    json!({ "block": { "block_types": blocks.iter().map(nested).collect::<Value>() } })
}

#[test]
fn a_block_keeps_its_type_whatever_happens_to_an_equal_one() {
    let paths_of =
        |blocks| Vec::from_iter(paths(&parse(provider(json!({ "demo_big_crate": equal_blocks(blocks) }))).unwrap()));
    let old = paths_of(&[("lid", "On"), ("padlock", "On")]);
    assert_eq!(old, ["BigCrate", "Provider", "big_crate::Lid", "big_crate::Padlock"]);
    assert_eq!(paths_of(&[("lid", "On"), ("padlock", "On.")]), old);
    let mut added = paths_of(&[("fan", "On"), ("lid", "On"), ("padlock", "On")]);
    assert_eq!((added.remove(2), added), ("big_crate::Fan".to_owned(), old));
}

#[test]
fn names_that_the_crate_needs_stay_its_own() {
    let names =
        ["demo_provider", "demo_data", "demo_items", "demo_static", "demo_self_signed", "other_self_signed", "demo"];
    let resources: Value = names.into_iter().map(|name| (name, equal_blocks(&[("a", "")]))).collect();
    let paths = paths(&parse(provider(resources)).unwrap());
    for path in ["Provider", "Data", "data_::A", "items_::A", "static_::A", "SelfSigned", "self_signed::A", "Demo"] {
        assert!(paths.contains(path), "{path} is not in {paths:?}");
    }
    assert_eq!(paths.len(), 1 + 2 * names.len());
}

#[test]
fn a_very_long_name_is_cut_to_its_last_words() {
    let blocks = ["a", "b"].map(|first| format!("{first}{}_door", "_corridor".repeat(30)));
    let resource = equal_blocks(&[(&blocks[0], ""), (&blocks[1], "")]);
    let paths = paths(&parse(provider(json!({ "demo_x": resource }))).unwrap());
    assert_eq!(paths.iter().filter(|path| path.len() < 80 && path.contains("CorridorDoor_")).count(), 2, "{paths:?}");
}

#[test]
fn only_a_large_provider_has_features() {
    let [small, large] = [50, 51].map(|count: usize| {
        let resources = (0..count).map(|index| (format!("demo_{}_r{index}", ["a", "b"][index % 2]), json!({})));
        parse(provider(resources.collect())).unwrap()
    });
    let features = |package| Vec::from_iter(Plan::new(package, &[]).unwrap().features.into_keys());
    assert_eq!((features(&small), features(&large)), (vec![], vec!["a".to_owned(), "b".to_owned()]));
    let report = cratewright::diff::between([(&small).into(), (&large).into()], [&[], &[]], None).unwrap();
    assert!(report.changes.iter().any(|change| change.path == "[features]"), "{report:#?}");
}

#[test]
fn a_new_resource_renames_nothing() {
    let nested = |path: &[&str]| {
        let wrap = |block, name: &&str| json!({ "block_types": { *name: { "nesting_mode": "list", "block": block } } });
        json!({ "block": path.iter().rev().fold(json!({}), wrap) })
    };
    let all = [
        ("demo_a_b", nested(&["c", "d"])),
        ("demo_a_b_c", nested(&["d"])),
        ("demo_a_types", nested(&["b"])),
        ("demo_a_data", nested(&["b"])),
        ("demo_a", nested(&["b", "c", "d"])),
    ];
    let paths_of = |resources: &[(&str, Value)]| paths(&parse(provider(resources.iter().cloned().collect())).unwrap());
    let together = paths_of(&all);
    let apart: BTreeSet<_> = all.chunks(1).flat_map(paths_of).collect();
    assert_eq!(together, apart);
    assert_eq!(together.len(), 1 + 5 + 8);
}

#[test]
fn a_bad_schema_is_an_error_with_its_place() {
    let attribute = |spec| provider(json!({ "demo_a": { "block": { "attributes": { "x": spec } } } }));
    let block = json!({ "block_types": { "b": { "nesting_mode": "heap" } } });
    for (providers, expected) in [
        (json!({}), "provider_schemas: this file has no provider"),
        (json!({ "h/a/one": {}, "h/a/two": {} }), "this file has several (h/a/one, h/a/two)"),
        (attribute(json!({ "type": ["list"] })), r#"demo_a.x: ["list"] is not a type"#),
        (attribute(json!({ "optional": true })), "demo_a.x: this attribute has neither"),
        (attribute(json!({ "type": "string", "required": "yes" })), "line 1 column"),
        (provider(json!({ "demo_a": { "block": block } })), "unknown variant `heap`"),
        (provider(json!({ "demo_${a}": {} })), "is not a name that a configuration can use"),
    ] {
        let error = parse(providers).unwrap_err().to_string();
        assert!(error.starts_with("schema.json: ") && error.contains(expected), "{error}");
    }
    assert_eq!(parse(json!({ "h/a/one": {}, "terraform.io/builtin/terraform": {} })).unwrap().name, "one");
}

/// Blocks like those of a firewall rule in the AWS provider: a statement holds further statements, `depth` deep, and
/// each holds the same tests of a request.
fn statement(depth: usize) -> Value {
    let block = |attribute: &str, blocks: Vec<(String, Value)>| {
        let one = |(name, block)| (name, json!({ "nesting_mode": "list", "max_items": 1, "block": block }));
        let attributes = json!({ attribute: { "type": "string", "required": true }, "note": { "type": "string", "optional": true } });
        json!({ "attributes": attributes, "block_types": blocks.into_iter().map(one).collect::<Value>() })
    };
    let mut parts: Vec<_> =
        (0..12).map(|index| (format!("part_{index}"), block(&format!("part{index}"), vec![]))).collect();
    parts.push(("headers".to_owned(), block("scope", vec![("match_pattern".to_owned(), block("mode", vec![]))])));
    let field = ("field_to_match".to_owned(), block("field", parts));
    let mut blocks: Vec<_> = (0..8)
        .map(|index| (format!("test_{index}_statement"), block(&format!("test{index}"), vec![field.clone()])))
        .collect();
    if let Some(inner) = depth.checked_sub(1).map(statement) {
        let operator = |name| (format!("{name}_statement"), block(name, vec![("statement".to_owned(), inner.clone())]));
        blocks.extend(["and", "not", "or"].map(operator));
    }
    block("label", blocks)
}

/// How many blocks are nested in `block`, and how deep.
fn extent(block: &Value) -> (usize, usize) {
    let nested = block["block_types"].as_object().into_iter().flatten().map(|(_, nested)| extent(&nested["block"]));
    nested.fold((0, 0), |(count, deepest), (inner, depth)| (count + inner + 1, deepest.max(depth + 1)))
}

#[test]
#[ignore = "builds a crate of 1,500 nested types"]
fn a_schema_as_deep_as_that_of_aws_builds() {
    let mut resources: serde_json::Map<_, _> = (0..10)
        .map(|index| (format!("demo_service{}_rule{index}", index % 20), json!({ "block": statement(0) })))
        .collect();
    let deep = json!({ "block": statement(5) });
    resources.insert("demo_firewall_web_acl".to_owned(), deep.clone());
    let blocks: usize = resources.values().map(|resource| extent(&resource["block"]).0).sum();
    let package = parse(provider(resources.into())).unwrap();
    assert_eq!((blocks, extent(&deep["block"]).1, package.types.len()), (48_598, 14, 1_492));

    let workspace = Workspace::new("terraform-deep");
    generate(&workspace, &[package]);
    workspace.package("deep", &["sdks/terraform-demo"]);
    let statement = (0..5).fold(r#"s.label("last")"#.to_owned(), |inner, _| {
        format!(r#"s.label("l").with_not_statement(|n| n.not("n").with_statement(|s| {inner}))"#)
    });
    let source = format!(
        r#"use terraform_demo::{{FirewallWebAcl, FirewallWebAclArgs}};
        fn main() {{
            let (stack, s) = (terraform_demo::terraform::Stack::new(), FirewallWebAclArgs::new());
            let acl = FirewallWebAcl::new(&stack, "acl", {statement});
            stack.output("deep", acl{}.label());
            print!("{{}}", stack.to_json().unwrap());
        }}"#,
        ".not_statement().statement()".repeat(5)
    );
    workspace.write("deep/src/main.rs", &source);
    let json: Value =
        serde_json::from_str(&testkit::succeed(workspace.cargo("run").args(["--package", "deep"]))).unwrap();
    let last = format!("/resource/demo_firewall_web_acl/acl{}/label", "/not_statement/0/statement/0".repeat(5));
    assert_eq!(json.pointer(&last), Some(&json!("last")));
}

#[test]
#[ignore = "builds a crate of 600 nested types"]
fn a_chain_of_two_hundred_nested_types_builds_and_runs() {
    const DEPTH: usize = 200;
    let nest = |last: Value, wrap: fn(Value) -> Value| (0..DEPTH).fold(last, |inner, _| wrap(inner));
    let secret = json!({ "type": "string", "optional": true, "sensitive": true });
    let blocks = nest(
        json!({ "attributes": { "key": secret } }),
        |block| json!({ "block_types": { "next": { "nesting_mode": "list", "max_items": 1, "block": block } } }),
    );
    let attribute = nest(
        secret,
        |next| json!({ "optional": true, "nested_type": { "nesting_mode": "single", "attributes": { "next": next } } }),
    );
    let object = nest(json!("string"), |next| json!(["object", { "next": next }]));
    let package = parse(provider(json!({
        "demo_blocks": { "block": blocks },
        "demo_values": { "block": { "attributes": { "next": attribute, "object": { "type": object, "optional": true } } } },
    })));

    let workspace = Workspace::new("terraform-chain");
    generate(&workspace, &[package.unwrap()]);
    workspace.package("chain", &["sdks/terraform-demo"]);
    let source = format!(
        r#"use terraform_demo::*;
        fn main() {{
            let stack = terraform::Stack::new();
            let blocks = Blocks::new(&stack, "a", BlocksArgs::new().with_next(|next| next.with_next(|next| next)));
            let values = Values::new(&stack, "a", ValuesArgs::new());
            Values::new(&stack, "copy", ValuesArgs::new().next(values.next()).object(values.object()));
            Blocks::new(&stack, "copy", BlocksArgs::new().next(blocks.next()));
            stack.output("key", blocks{}.key());
            print!("{{}}", stack.block("output.key").unwrap()["sensitive"]);
            stack.to_json().unwrap();
        }}"#,
        ".next()".repeat(DEPTH)
    );
    workspace.write("chain/src/main.rs", &source);
    assert_eq!(testkit::succeed(workspace.cargo("run").args(["--package", "chain"])), "true");
}
