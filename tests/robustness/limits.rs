//! Input past a limit is refused, and odd input within the limits generates, with little memory and time.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use crate::{limited, refused};

/// Generates from the file `schema`, with 400 MB of memory. The limit on CPU seconds is far above what is
/// needed, and turns a search that never ends into a failure.
fn generate(dir: &Path) -> Command {
    let mut command = limited(dir, "ulimit -d 400000; ulimit -t 120", "generate schema --out out --version 1.0.0");
    // Each thread's stack counts as memory.
    command.env("RAYON_NUM_THREADS", "2");
    command
}

fn holding(schema: impl AsRef<[u8]>) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("schema"), schema).unwrap();
    dir
}

#[track_caller]
fn check_refused(schema: impl AsRef<[u8]>, expected: &str) {
    let dir = holding(schema);
    refused(&mut generate(dir.path()), expected);
    assert!(!dir.path().join("out").exists());
}

#[track_caller]
fn check_generates(schema: &Value) {
    testkit::succeed(&mut generate(holding(schema.to_string()).path()));
}

fn with_resource(resource: Value) -> Value {
    json!({ "name": "p", "resources": { "p:m:R": resource } })
}

#[test]
fn a_huge_file_is_not_read() {
    let dir = holding("");
    File::create(dir.path().join("schema")).unwrap().set_len(3 << 30).unwrap();
    refused(&mut generate(dir.path()), "schema: cannot read it: it holds more than 1 GiB");
}

#[test]
fn gzip_does_not_expand_without_bound() {
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    member.write_all(&vec![b' '; 1 << 20]).unwrap();
    let member = member.finish().unwrap();
    check_refused(member.repeat(20_000), "schema: cannot unpack it: it holds more than 1 GiB");
}

#[test]
fn yaml_aliases_do_not_expand_without_bound() {
    let level = |n: usize| format!("a{n}: &a{n} {{oneOf: [{}]}}\n", vec![format!("*a{}", n - 1); 9].join(", "));
    let levels: String = (1..14).map(level).collect();
    check_refused(
        format!("name: p\na0: &a0 {{type: string}}\n{levels}types: {{'p:m:T': *a13}}"),
        "aliases expand too far",
    );

    let uses: String = (0..5000).map(|index| format!("  p:m:R{index}: {{description: *text}}\n")).collect();
    check_refused(
        format!("name: p\ntext: &text {}\nresources:\n{uses}", "x".repeat(1 << 20)),
        "aliases expand too far",
    );
}

#[test]
fn nesting_is_limited() {
    let nested = |open: &str, close: &str| format!("{}{{}}{}", open.repeat(100_000), close.repeat(100_000));
    let ty = nested(r#"{"type": "array", "items": "#, "}");
    check_refused(format!(r#"{{"name": "p", "types": {{"p:m:T": {ty}}}}}"#), "recursion limit exceeded");
    check_refused(format!("name: p\ntypes: {{'p:m:T': {ty}}}"), "recursion limit exceeded");
    let block = nested(r#"{"block_types": {"b": {"nesting_mode": "list", "block": "#, "}}}");
    check_refused(
        format!(r#"{{"provider_schemas": {{"a/p": {{"provider": {{"block": {block}}}}}}}}}"#),
        "recursion limit exceeded",
    );

    let token = format!("p:{}m:R", "m/".repeat(20_000));
    check_refused(json!({ "name": "p", "resources": { token: {} } }).to_string(), "it is 20001 modules deep");

    let dir = holding("");
    fs::write(dir.path().join("cratewright.toml"), format!("out = {}", nested("[", "]"))).unwrap();
    refused(&mut limited(dir.path(), "ulimit -d 400000", "codegen"), "cratewright.toml: ");
}

#[test]
fn required_properties_are_limited() {
    let inputs: Map<_, _> = (0..5000).map(|index| (format!("a{index}"), json!({ "type": "string" }))).collect();
    let resource = json!({ "requiredInputs": inputs.keys().collect::<Vec<_>>(), "inputProperties": inputs });
    check_refused(with_resource(resource).to_string(), "schema: p:m:R: it has 5000 required properties");
}

#[test]
fn long_chains_of_types_do_not_overflow_the_stack() {
    const LENGTH: usize = 10_000;
    let to = |index: usize| json!({ "$ref": format!("#/types/p:m:T{}", index % LENGTH) });
    let link = |index| (format!("p:m:T{index}"), json!({ "type": "object", "properties": { "next": to(index + 1) } }));
    let mut schema = with_resource(json!({ "inputProperties": { "a": to(0) }, "properties": { "a": to(0) } }));
    schema["types"] = (0..LENGTH).map(link).collect();
    schema["types"]["p:m:T9999"]["properties"]["pin"] = json!({ "type": "string", "secret": true });
    check_generates(&schema);
}

#[test]
fn many_equal_names_are_told_apart() {
    let values = vec![json!({ "value": "same" }); 20_000];
    check_generates(&json!({ "name": "p", "types": { "p:m:E": { "type": "string", "enum": values } } }));
}

#[test]
fn a_description_of_any_shape_takes_linear_time() {
    let pieces =
        ["<span pulumi-lang", "a_", "&a", "]", ")", "<!---->", "<div>\n", "a\n\n", "%!", "{{% ", "`", "*a", "[a]("];
    let runs = pieces.map(|piece| format!("http://{}\n\n## Import\n\n", piece.repeat(50_000)));
    check_generates(&with_resource(json!({ "description": runs.concat() })));
}

#[test]
fn an_example_of_any_length_is_translated_or_left_out() {
    for length in [1000, 50_000] {
        let chain: String = (0..length).map(|index| format!("  v{index}: ${{v{}}}\n", index + 1)).collect();
        check_generates(&with_resource(json!({ "description": format!("```yaml\nvariables:\n{chain}```") })));
    }
}
