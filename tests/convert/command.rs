//! What the command writes, lists and refuses.

use std::fs;
use std::path::Path;

use testkit::{fail, succeed, tree, write};

use crate::{assert_contains, cratewright};

const SCHEMA: &str = r#"{ "format_version": "1.0", "provider_schemas": {
    "registry.opentofu.org/acme/dock": { "provider": { "block": {} }, "resource_schemas": {
        "dock_crane": { "block": { "attributes": { "name": { "type": "string", "required": true } } } },
        "dock_shed": { "block": {} } } },
    "registry.opentofu.org/acme/idle": { "provider": { "block": {} } } } }"#;

const MAIN: &str = "terraform {\n  required_providers {\n    dock = { source = \"acme/dock\" }\n  }\n}\n\
                    resource \"dock_crane\" \"main\" {\n  name = <<EOT\ncrane\nEOT\n}\n\
                    resource \"unknown_thing\" \"other\" {}\n";

fn folder() -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    write(&dir.path().join("schemas.json"), SCHEMA);
    write(&dir.path().join("infra/main.tf"), MAIN);
    dir
}

fn convert(dir: &Path, out: &str) -> std::process::Command {
    cratewright(dir, &format!("convert infra --with schemas.json --out {out}"))
}

#[test]
fn the_project_has_the_folders_files_and_sdks_that_follow_its_source() {
    let dir = folder();
    let (dir, out) = (dir.path(), dir.path().join("infra/rust"));
    let lock = "provider \"registry.opentofu.org/acme/dock\" {\n  version = \"1.2.3\"\n}\n";
    let kept = [".terraform.lock.hcl", ".terraform/environment", "scripts/start.sh", "terraform.tfstate"];
    for name in kept.iter().chain(&[".terraform/providers/large", ".git/HEAD"]) {
        write(&dir.join("infra").join(name), lock);
    }
    write(&dir.join("infra/.gitignore"), "own");
    write(&out.join("README.md"), "The owner's.");

    let printed = succeed(&mut convert(dir, "infra/rust"));
    assert_contains(&printed, "in 1 place:\n  infra/main.tf:11:1: ");
    let files = tree(&out);
    let own =
        ["Cargo.toml", "README.md", "cratewright.lock", "cratewright.toml", "schemas/dock.json.gz", "src/main.rs"];
    let mut expected = [&kept[..], &own, &[".gitignore"]].concat();
    expected.sort();
    assert_eq!(Vec::from_iter(files.keys().filter(|path| !path.starts_with("generated/"))), expected);
    let text = |path: &str| fs::read_to_string(out.join(path)).unwrap();
    assert_contains(&text(".gitignore"), "own\n/target\n");
    assert_contains(&text("cratewright.toml"), "version = \"1.2.3\"");

    assert!(!text("generated/terraform-dock/src/lib.rs").contains("Shed"));
    write(&out.join("src/more.rs"), "use terraform_dock::Shed;");
    succeed(&mut cratewright(&out, "codegen"));
    assert_contains(&text("generated/terraform-dock/src/lib.rs"), "Shed");
}

#[test]
fn nothing_is_replaced_and_a_failure_leaves_nothing() {
    let dir = folder();
    let dir = dir.path();
    let refusal = |out: &str| {
        let before = tree(dir);
        let printed = fail(&mut convert(dir, out));
        assert_eq!(tree(dir), before);
        printed
    };
    for taken in ["Cargo.toml", "src/lib.rs", "generated/own.txt", "cratewright.lock", "other.tf"] {
        write(&dir.join("out").join(taken), "# The owner's.");
        assert_contains(&refusal("out"), &format!("out/{}: ", taken.split('/').next().unwrap()));
        fs::remove_dir_all(dir.join("out")).unwrap();
    }
    assert_contains(&refusal("infra"), "choose another `--out`");
    write(&dir.join("infra/Cargo.toml"), "");
    assert_contains(&refusal("out"), "infra/Cargo.toml: the new project needs a file of this name");
    write(&dir.join("infra/main.tf"), "locals {\n  a = \n}");
    assert_contains(&refusal("out"), "error: infra/main.tf: line 2, column 7: ");
    fs::remove_file(dir.join("infra/main.tf")).unwrap();
    assert_contains(&refusal("out"), "there is no `.tf`, `.tf.json` or `Pulumi.yaml` file");
    assert!(!dir.join("out").exists());
}

#[test]
fn a_path_out_of_the_folder_leads_to_the_same_place_from_anywhere() {
    for (up, out, moved) in [("./..", "deep/er", "./../.."), ("..", ".", ".")] {
        let dir = folder();
        write(&dir.path().join("shed/main.tf"), "variable size {}");
        let call = format!("module a {{\n source = \"{up}/shed\"\n size = file(\"${{path.module}}/{up}/size\")\n}}");
        write(&dir.path().join("infra/main.tf"), &call);
        succeed(&mut convert(dir.path(), out));
        let text = |path: &str| fs::read_to_string(dir.path().join(out).join(path)).unwrap();
        assert_contains(&text("cratewright.toml"), &format!("\"module:{moved}/shed\""));
        assert_contains(&text("src/main.rs"), &format!("}}/{moved}/size\""));
    }
}

#[test]
fn a_file_that_windows_saved_gives_the_same_program() {
    let dir = folder();
    succeed(&mut convert(dir.path(), "clean"));
    let saved = format!("\u{feff}{}", MAIN.replace('\n', "\r\n"));
    let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (out, bytes) in [("narrow", saved.into_bytes()), ("wide", wide)] {
        fs::write(dir.path().join("infra/main.tf"), bytes).unwrap();
        assert_contains(&testkit::printed(&convert(dir.path(), out).output().unwrap()), "heredocs get Unix line ends");
        assert_eq!(tree(&dir.path().join(out)), tree(&dir.path().join("clean")));
    }
}

/// The program for a YAML project called `harbour`, whose stack has the secret `code`.
fn from_yaml(program: &str) -> String {
    let schema = "name: sea\nversion: 1.0.0\nfunctions:\n  sea:index:depth:\n    multiArgumentInputs: [quay, tide]\n    \
                  inputs: { properties: { quay: { type: string }, tide: { type: integer } }, required: [quay, tide] }\n";
    let dir = tempfile::tempdir().unwrap();
    write(&dir.path().join("sea.yaml"), schema);
    write(&dir.path().join("yaml/Pulumi.yaml"), &format!("name: harbour\nruntime: yaml\n{program}"));
    write(&dir.path().join("yaml/Pulumi.dev.yaml"), "config:\n  harbour:code:\n    secure: v1:abc\n");
    succeed(&mut cratewright(dir.path(), "convert yaml --with sea.yaml --out rust"));
    fs::read_to_string(dir.path().join("rust/src/main.rs")).unwrap()
}

#[test]
fn a_key_is_read_once_with_or_without_the_projects_name() {
    let main = from_yaml(
        "config:\n  size: 2\n  harbour:depth: 3\noutputs:\n  all: ['${harbour:size}', '${depth}', '${code}', '${harbour:code}!']\n",
    );
    for read in [r#"get::<f64>("size")"#, r#"get::<f64>("depth")"#, r#"require_secret::<Value>("code")"#] {
        assert_eq!(main.matches(read).count(), 1, "{main}");
    }
    assert!(!main.contains("let _"), "{main}");
}

#[test]
fn yaml_names_a_functions_inputs_and_has_pulumis_numbers() {
    let main = from_yaml("outputs:\n  a:\n    fn::sea:depth: { tide: 01777, quay: north }\n");
    assert_contains(&main, r#"depth(ctx, "north", 1023)"#);
}

#[test]
fn a_yaml_project_keeps_its_settings_and_reads_its_stacks() {
    let dir = tempfile::tempdir().unwrap();
    let convert = |out: &str| cratewright(dir.path(), &format!("convert yaml --out {out}"));
    let settings = "# The harbour.\nname: harbour\nruntime:\n  name: yaml\nbackend:\n  url: file://state # Beside it.\n\n\
                    config:\n  size: { type: integer, default: 2 }\n\n";
    let program = "outputs:\n  # All of them.\n  all: [ '${harbour:size}', '${code}', '${aws:region}' ]\n  \
                   old: { fn::stackReference: [acme/town/dev, mayor] }\n";
    write(&dir.path().join("yaml/Pulumi.yaml"), &format!("{settings}{program}"));
    write(&dir.path().join("yaml/Pulumi.dev.yaml"), "config:\n  harbour:code:\n    secure: v1:abc\n");
    succeed(&mut convert("rust"));
    let text = |path: &str| fs::read_to_string(dir.path().join(path)).unwrap();
    assert_eq!(text("rust/Pulumi.yaml").trim_end(), settings.replace("\n  name: yaml", " rust").trim_end());
    assert_eq!(text("rust/Pulumi.dev.yaml"), text("yaml/Pulumi.dev.yaml"));
    assert!(dir.path().join("rust/generated/cratewright-pulumi/Cargo.toml").exists());
    for part in [
        "// All of them.",
        r#""acme/town/dev""#,
        r#".get::<Value>("mayor")"#,
        "require_secret::<Value>(\"code\")",
        "config_of(\"aws\")",
        "get::<i64>(\"size\")",
    ] {
        assert_contains(&text("rust/src/main.rs"), part);
    }

    write(&dir.path().join("yaml/Pulumi.yaml"), "name: a\nruntime: yaml\nresources:\n  b:\n    type: aws:s3:Bucket\n");
    let refusal = fail(&mut convert("refused"));
    assert_contains(&refusal, "yaml/Pulumi.yaml: line 4, column 3: it uses the package `aws`, whose schema was not");
    write(&dir.path().join("yaml/Pulumi.yaml"), "name: a\nruntime: go\n");
    assert_contains(&fail(&mut convert("refused")), "only a project whose `runtime` is `yaml`");
}
