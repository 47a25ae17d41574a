//! A file gives the same result however an editor, a shell or Git saved it, or else a message that names the cause.

use std::fs;
use std::io::Write;

use cratewright::read;
use flate2::Compression;
use flate2::write::GzEncoder;
use testkit::{succeed, tree};

use crate::{cratewright, own, refused};

fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("BOM", format!("\u{feff}{text}").into()),
        ("PowerShell's redirection", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("big-endian UTF-16", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("no last line break", text.trim_end().into()),
        ("blank lines around it", format!("\n\n{text}\n \n").into()),
    ]
}

#[test]
fn a_schema_reads_the_same() {
    for file in ["schema/gcp-7.14.1.json", "tests/schemas/foundry.yaml", "tests/terraform/shapes.json"] {
        let text = own(file);
        let expected = read::bytes("schema", text.as_bytes()).unwrap().package;
        for (name, bytes) in variants(&text) {
            let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
            packed.write_all(&bytes).unwrap();
            for bytes in [bytes, packed.finish().unwrap()] {
                let package =
                    read::bytes("schema", &bytes).unwrap_or_else(|error| panic!("{file}, {name}: {error}")).package;
                assert!(package == expected, "{file}, {name}");
            }
        }
    }
}

#[test]
fn a_yaml_schema_may_repeat_itself_with_aliases() {
    let uses: String = (0..200).map(|index| format!("  p:m:R{index}: *shared\n")).collect();
    let text = format!("name: p\nshared: &shared\n  description: {}\nresources:\n{uses}", "word ".repeat(400));
    assert_eq!(read::bytes("schema", text.as_bytes()).unwrap().package.resources.len(), 201);
}

const MANIFEST: &str = "# Ours.\nout = \"sdks\"\n\n[packages.ore]\nsource = \"ore.yaml\"\nversion = \"2.0.0\"\n";

fn project(manifest: impl AsRef<[u8]>) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("ore.yaml"), own("tests/schemas/ore.yaml")).unwrap();
    fs::write(dir.path().join("cratewright.toml"), manifest).unwrap();
    dir
}

#[test]
fn a_manifest_generates_the_same_and_is_left_as_it_was() {
    let generate = |manifest: &[u8]| {
        let dir = project(manifest);
        succeed(&mut cratewright(dir.path(), "codegen"));
        assert_eq!(fs::read(dir.path().join("cratewright.toml")).unwrap(), manifest);
        tree(&dir.path().join("sdks"))
    };
    let expected = generate(MANIFEST.as_bytes());
    assert!(expected.contains_key("pulumi-ore/Cargo.toml"));
    for (name, manifest) in variants(MANIFEST) {
        assert!(generate(&manifest) == expected, "{name}");
    }
}

#[test]
fn a_checkout_with_windows_line_endings_passes_the_check() {
    let dir = project(MANIFEST);
    succeed(&mut cratewright(dir.path(), "codegen"));
    for (file, content) in tree(dir.path()).into_iter().filter(|(file, _)| !file.starts_with("cache/")) {
        fs::write(dir.path().join(file), String::from_utf8(content).unwrap().replace('\n', "\r\n")).unwrap();
    }
    succeed(&mut cratewright(dir.path(), "codegen --check"));
    fs::write(dir.path().join("ore.yaml"), own("tests/schemas/ore.yaml").replace("purity", "grade")).unwrap();
    testkit::fail(&mut cratewright(dir.path(), "codegen --check"));
}

#[test]
fn what_cannot_be_read_is_explained() {
    for (text, expected) in [
        ("", "ore.yaml: the file is empty"),
        ("// Exported.\n{\"name\": \"p\"}", "ore.yaml: line 1 column 1: JSON has no comments"),
        ("name: \"p\\n\"", "ore.yaml: #/name: \"p\\n\" is not the name of a package"),
    ] {
        let dir = project(MANIFEST);
        fs::write(dir.path().join("ore.yaml"), text).unwrap();
        refused(&mut cratewright(dir.path(), "codegen"), expected);
    }
    refused(&mut cratewright(project("out = ''").path(), "codegen"), "cratewright.toml: out: this is empty");
}
