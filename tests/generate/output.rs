//! The text that is rendered.

use cratewright::Package;
use cratewright::read;
use serde_json::json;

use crate::{package, render, schema};

fn foundry() -> [Package; 2] {
    ["foundry.yaml", "ore.yaml"].map(|name| read::file(&schema(name)).unwrap().package)
}

#[test]
fn each_file_matches_its_snapshot() {
    let generated = render(&foundry());
    let files = &generated.folders["pulumi-foundry"];
    insta::assert_snapshot!("files", files.iter().map(|(path, _)| format!("{path}\n")).collect::<String>());
    for (path, text) in files.iter() {
        insta::assert_snapshot!(path.replace(['/', '.'], "_"), text);
    }
}

#[test]
fn the_same_schema_gives_the_same_text() {
    assert_eq!(render(&foundry()).folders, render(&foundry()).folders);
}

#[test]
fn the_version_stands_in_one_place() {
    let generated = render(&foundry());
    let files = generated.folders["pulumi-foundry"].iter();
    let places: Vec<_> = files.flat_map(|(path, text)| text.matches("1.2.3").map(move |_| path)).collect();
    assert_eq!(places, ["Cargo.toml"]);
}

#[test]
fn a_schema_without_a_version_pins_none_and_says_so() {
    let generated = render(&[package(&json!({ "name": "bare" }))]);
    let files = &generated.folders["pulumi-bare"];
    assert!(files.get("Cargo.toml").unwrap().contains("version = \"0.0.0\""));
    assert!(files.get("src/lib.rs").unwrap().contains("version: None"));
    assert!(generated.warnings[0].to_string().contains("pins none"));
}

/// Counts the functions named `intruder` at any depth.
struct Intruders(usize);

impl syn::visit::Visit<'_> for Intruders {
    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.0 += usize::from(signature.ident == "intruder");
    }
}

#[test]
fn schema_text_never_becomes_code_or_a_path() {
    let pieces = [
        "\"",
        "\\",
        "\n",
        "\r",
        "*/",
        "/*",
        "]",
        ")",
        "}",
        "\"#",
        " fn intruder() {} ",
        "../",
        "/",
        "\0",
        "\u{202e}",
        "{{",
        "'",
        "é",
        "A",
        "```",
        "\n[features]\n",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let mut text = || (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let token = format!("p:{}:{}", text(), text());
        let properties = json!({ text(): {
            "type": "string", "description": text(), "deprecationMessage": text(), "default": text(),
            "defaultInfo": { "environment": [text()] }, "replaceOnChanges": true,
        }});
        let schema = json!({
            "name": "p", "description": text(), "displayName": text(), "pluginDownloadURL": text(),
            "config": { "variables": properties },
            "types": { &token: { "type": "string", "enum": [{ "value": text(), "name": text(), "description": text() }] } },
            "resources": { &token: { "description": text(), "aliases": [text()], "properties": properties, "inputProperties": properties } },
            "functions": { &token: { "deprecationMessage": text(), "inputs": { "properties": properties } } },
        });
        // The reader refuses such a name, but a package can also be built in code.
        let generated = render(&[cratewright::Package { name: text(), ..package(&schema) }]);
        for (path, text) in generated.folders[&generated.crates[0].name].iter() {
            assert!(
                path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_/.".contains(&byte)) && !path.contains(".."),
                "{path}"
            );
            if path.ends_with(".rs") {
                let file = syn::parse_file(text).unwrap_or_else(|error| panic!("{error} in {path}:\n{text}"));
                let mut intruders = Intruders(0);
                syn::visit::visit_file(&mut intruders, &file);
                assert_eq!(intruders.0, 0, "{text}");
            } else if path.ends_with(".toml") {
                text.parse::<toml_edit::DocumentMut>().unwrap_or_else(|error| panic!("{error} in {path}:\n{text}"));
            }
        }
    }
}
