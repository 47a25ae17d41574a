//! What a crate's doc comments and its reference pages say.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use cratewright::Package;
use cratewright::generate::relative;
use cratewright::internal::plan::Plan;
use cratewright::internal::reference;
use cratewright::internal::reference::Examples;
use cratewright::read;
use cratewright::write::Files;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::{package, render, schema, tree};

fn example(title: &str, resource: &str) -> String {
    format!("### {title}\n\n```python\npass\n```\n```yaml\nresources:\n  it:\n    type: pots:{resource}\n```\n")
}

fn pots() -> Package {
    let shared =
        format!("Access.\n\n## Example Usage\n\n{}{}", example("Own", "fire:Owner"), example("Join", "fire:Member"));
    let text = |description: &str| json!({ "type": "string", "description": description });
    package(&json!({
        "name": "pots",
        "meta": { "moduleFormat": "(.*)(?:/[^/]*)" },
        "resources": {
            "pots:fire/kiln:Kiln": {
                "description": "Heats a `pots.clay.Jar` for an `Owner`, at `peakHeat`. See pots_fire_member and \
                    {{% ref #/resources/pots:fire%2Fkiln:Kiln/inputProperties/type %}}.",
                "inputProperties": {
                    "peakHeat": text("Conflicts with `type` and 'cool_down', unless `Owner` or `PEAK_HEAT`."),
                    "coolDown": { "type": "integer", "default": 3, "defaultInfo": { "environment": ["COOL"] } },
                    "type": { "type": "string", "description": "The `type`.", "willReplaceOnChanges": true },
                    "door": { "type": "string", "replaceOnChanges": true, "deprecationMessage": "See [x]." },
                },
                "requiredInputs": ["type"],
            },
            "pots:fire/owner:Owner": { "description": shared },
            "pots:fire/member:Member": { "description": shared },
            "pots:clay/jar:Jar": { "description": "## Import\n\nUse `{{name}}` {% endraw %}." },
            "pots:clay/readme:Readme": {},
        },
    }))
}

fn source(path: &str) -> String {
    render(&[pots()]).folders["pulumi-pots"].get(path).unwrap().to_owned()
}

#[track_caller]
fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected}\nis not in:\n{text}");
}

#[test]
fn mentions_are_rust_names_and_link_only_to_what_is_compiled_with_them() {
    let kiln = source("src/fire/kiln.rs");
    assert_has(
        &kiln,
        "/// Heats a `clay::Jar` for an [`Owner`](type@crate::fire::Owner), at [`peak_heat`](crate::fire::KilnArgs::peak_heat()). \
         See [`Member`](type@crate::fire::Member) and [`type`](crate::fire::KilnArgs::type()).\n",
    );
    assert_has(
        &kiln,
        "/// Conflicts with [`type`](Self::type()) and [`cool_down`](Self::cool_down()), unless `Owner` or `PEAK_HEAT`.\n",
    );
}

#[test]
fn a_setter_says_what_the_schema_says_outside_its_description() {
    let kiln = source("src/fire/kiln.rs");
    assert_has(&kiln, "/// The `type`. **Changing this replaces the resource.**\n");
    assert_has(&kiln, "/// Unless it is set, it is the environment variable `COOL`, or else `3`.\n");
    assert_has(&kiln, r#"#[deprecated(note = "See \\[x\\].")]"#);
    // On an input alone, `replaceOnChanges` does nothing.
    assert_eq!(kiln.matches("replaces the resource").count(), 1);
}

#[test]
fn a_shared_description_shows_each_resource_its_own_example() {
    let member = source("src/fire/member.rs");
    assert_has(&member, "/// ## Join\n");
    assert_has(&member, "Member::new(ctx, \"it\"");
    assert!(!member.contains("Owner") && !member.contains("## Own") && !member.contains("pass"), "{member}");
}

#[test]
fn a_resource_with_no_summary_or_example_gets_both() {
    let jar = source("src/clay/jar.rs");
    let places = [
        "/// The resource `pots:clay/jar:Jar`.",
        "/// # Example",
        "Built from the schema",
        "Jar::new(",
        "/// # Import",
    ];
    assert_in_order(&jar, &places);
}

#[test]
fn a_long_example_follows_a_minimal_one_and_is_folded() {
    let labels: String = (0..60).map(|index| format!("        label{index}: some value\n")).collect();
    let long = example("Fire Kiln Labelled", "fire:Kiln")
        .replace("Kiln\n```", &format!("Kiln\n    properties:\n      labels:\n{labels}```"));
    let kiln = json!({ "description": format!("A kiln.\n\n## Example Usage\n\n{long}"), "inputProperties": { "labels": { "type": "object" } } });
    let pots = package(&json!({ "name": "pots", "resources": { "pots:fire:Kiln": kiln } }));
    assert_in_order(
        render(&[pots]).folders["pulumi-pots"].get("src/fire/kiln.rs").unwrap(),
        &[
            "Declare it with",
            "/// # A minimal example",
            "go inside",
            "/// # Examples",
            "/// ## Labelled\n",
            "<details>",
            "label59",
        ],
    );
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    assert!(
        parts.iter().map(|part| text.find(part).unwrap_or_else(|| panic!("no {part} in {text}"))).is_sorted(),
        "{text}"
    );
}

fn pages(package: &Package) -> Files {
    let plan = Plan::new(package, &[]).unwrap();
    reference::pages(&plan, &Examples::new(&plan))
}

/// Every link within the pages leads to a page and an anchor that exist, and no two pages share a permalink.
fn assert_linked(pages: &Files) {
    let mut permalinks = BTreeSet::new();
    for (file, text) in pages.iter() {
        assert!(
            permalinks.insert(text.lines().find(|line| line.starts_with("permalink: ")).unwrap().to_lowercase()),
            "{file}"
        );
        for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            if dest_url.contains(':') {
                continue;
            }
            let (path, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let path = if path.is_empty() { file.into() } else { Path::new(file).with_file_name(path) };
            let target =
                pages.get(&relative(&path, ".".as_ref()).unwrap()).unwrap_or_else(|| panic!("{file}: {dest_url}"));
            let mark =
                if anchor == "a-first-program" { "## A first program".to_owned() } else { format!("id=\"{anchor}\"") };
            assert!(anchor.is_empty() || target.contains(&mark), "{file}: {dest_url}");
        }
    }
}

#[test]
fn reference_pages_link_to_one_another() {
    let pots = pages(&pots());
    assert_linked(&pots);
    assert_has(pots.get("fire/kiln.md").unwrap(), "Heats a [`clay::Jar`](../clay/jar.md) for an [`Owner`](owner.md)");
    assert_has(pots.get("clay/readme_.md").unwrap(), "# `clay::Readme`");
    assert_eq!(pots.get("clay/jar.md").unwrap().matches("endraw").count(), 1);
    for own in ["schema/gcp-7.14.1.json", "tests/terraform/shapes.json"] {
        assert_linked(&pages(&read::file(&testkit::root().join(own)).unwrap().package));
    }
}

#[test]
#[ignore = "writes the pages of some 150 schemas"]
fn every_real_item_has_a_page_with_an_example_and_working_links() {
    let Some(shared) = testkit::shared() else { return };
    let folders = ["pulumi-edge", "pulumi", "terraform"].map(|folder| shared.join("corpus").join(folder));
    let folders = folders.into_iter().chain([testkit::cases()]);
    let files = folders.flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for file in
        files.filter(|file| file.to_string_lossy().contains(".json") && !file.to_string_lossy().contains("google-5"))
    {
        let package = read::file(&file).unwrap().package;
        // One that refers to another package is refused without it.
        if package.external.is_empty() {
            assert_linked(&pages(&package));
            checked += 1;
        }
    }
    assert!(checked > 90, "{checked}");
}

#[test]
fn the_command_writes_pages_and_removes_only_its_own() {
    let dir = tempfile::tempdir().unwrap();
    let run = |only: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
        command.arg("reference").arg(schema("foundry.yaml")).arg("--with").arg(schema("ore.yaml"));
        testkit::succeed(command.args(["--only", only, "--out"]).arg(dir.path()))
    };
    std::fs::write(dir.path().join("notes.md"), "---\ntitle: Mine\n---\n").unwrap();
    run("*");
    let all = tree(dir.path());
    for page in ["README.md", "melt/README.md", "melt/furnace.md", "melt/get_furnace.md"] {
        insta::assert_snapshot!(page.replace(['/', '.'], "_"), String::from_utf8_lossy(&all[page]));
    }
    assert_has(&run("*"), "0 files changed");
    run("melt.Furnace");
    let fewer = tree(dir.path());
    assert!(fewer.contains_key("notes.md") && fewer.contains_key("melt/furnace.md"));
    assert!(!fewer.contains_key("melt/get_furnace.md"));
}
