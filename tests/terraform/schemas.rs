//! Reading schemas, and building the crates of real and of very deep ones.

use std::collections::BTreeSet;

use cratewright::model::Package;
use cratewright::plan::{Plan, Side, Source};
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
    let types = plan.objects.iter().filter_map(|object| object.path(Side::Output));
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
    let always = ["types::provider::Retry"];
    let gate = ["Provider", "net::Gate", "net::types::gate::Access", "net::types::gate::AccessView"];
    assert_eq!(only("shapes_net_gate"), [&gate[..], &always].concat());
    assert_eq!(only("net.Gate"), only("shapes_net_gate"));
    assert_eq!(only("data.shapes_net_gate"), [&["Provider", "net::data::Gate"][..], &always].concat());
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
#[ignore = "builds a crate of 5,800 nested types"]
fn a_schema_as_deep_as_that_of_aws_builds() {
    let mut resources: serde_json::Map<_, _> = (0..250)
        .map(|index| (format!("demo_service{}_rule{index}", index % 20), json!({ "block": statement(0) })))
        .collect();
    let deep = json!({ "block": statement(5) });
    resources.insert("demo_firewall_web_acl".to_owned(), deep.clone());
    let blocks: usize = resources.values().map(|resource| extent(&resource["block"]).0).sum();
    let package = parse(provider(resources.into())).unwrap();
    assert_eq!((blocks, extent(&deep["block"]).1, package.types.len()), (79_318, 14, 5_793));

    let workspace = Workspace::new("terraform-deep");
    generate(&workspace, &[package]);
    workspace.package("deep", &["sdks/terraform-demo"]);
    let statement = (0..5).fold(r#"s.label("last")"#.to_owned(), |inner, _| {
        format!(r#"s.label("l").with_not_statement(|n| n.not("n").with_statement(|s| {inner}))"#)
    });
    let source = format!(
        r#"use terraform_demo::firewall::{{WebAcl, WebAclArgs}};
        fn main() {{
            let (stack, s) = (terraform_demo::terraform::Stack::new(), WebAclArgs::new());
            let acl = WebAcl::new(&stack, "acl", {statement});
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
