//! What the pages add to a package, and to its crate.

use std::process::Command;

use cratewright::read;

use crate::{assert_has, bare, code, descriptions, fixture, merge, pots, render};

const REGISTRY: &str = "https://registry.terraform.io/providers/acme/pots/latest/docs";

#[test]
fn each_property_has_its_own_sentences() {
    let package = pots();
    let either = "-> **Note:** Only one of `fuel` and `watts` can be set.";
    let fuel = format!(
        "What it burns. It is one of:\n* `gas` - piped in.\n* `wood` - carried in.\n\n\
         ~> **Note:** This cannot be `wood` indoors.\n\n{either}\n\n(Forces new resource)"
    );
    let expected = [
        ("data.pots_kiln.name", "The name to look for."),
        ("data.pots_kiln.serial", "The number on its plate."),
        ("ephemeral.pots_key.value", "The key itself."),
        ("pots_kiln.door", "A `door` block."),
        ("pots_kiln.door.hinge", "The side that it opens on."),
        ("pots_kiln.door.width", "How wide the door is."),
        ("pots_kiln.fuel", &fuel),
        ("pots_kiln.id", "The kiln's address."),
        ("pots_kiln.label", "The schema's own words."),
        ("pots_kiln.name", "What the kiln is called."),
        ("pots_kiln.shelf", "One or more `ledge` blocks."),
        ("pots_kiln.shelf.height", "How high the shelf is."),
        ("pots_kiln.shelf.name", "What the shelf is called."),
        ("pots_kiln.tags", "Free text.\n\n~> **Note:** `tags` are painted on the door."),
        ("pots_kiln.timeouts", "The `timeouts` block limits each step."),
        ("pots_kiln.timeouts.create", "(Defaults to 2 hours) Building it."),
        ("pots_kiln.watts", &format!("The power that it draws.\n\n{either}")),
        ("pots_kiln_iam_binding.members", "Who gets the role."),
        ("pots_kiln_iam_member.member", "Who gets the role."),
        ("provider.pots.studio", "Where the work is done."),
        ("provider::pots::cone.heat", "In degrees Celsius."),
    ];
    let found = descriptions(&package);
    let found = found.iter().map(|(path, text)| (path.as_str(), *text)).filter(|(_, text)| !text.is_empty());
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn pages_change_no_code() {
    assert_eq!(code(&render(&pots())), code(&render(&bare().package)));
}

#[test]
fn an_item_has_its_pages_prose_and_import_forms() {
    let files = render(&pots());
    let kiln = files.get("src/items/kiln.rs").unwrap();
    assert_has(
        kiln,
        &format!("/// Heats [jars]({REGISTRY}/resources/jar#size). Read [the guide]({REGISTRY}/guides/safety)"),
    );
    assert_has(kiln, r#"call `stack.import(&resource, "studios/{{studio}}/kilns/{{name}}")`."#);
    assert_has(kiln, "/// $ terraform import pots_kiln.default studios/{{studio}}/kilns/{{name}}");
    for debris in ["Front matter", "example.com/open", "v1.5.0", "chimney", "Arguments Reference"] {
        assert!(!kiln.contains(debris), "{debris} is in:\n{kiln}");
    }
    assert_has(files.get("src/items/jar.rs").unwrap(), "/// A jar, says the schema.\n///\n/// Holds things.");
    assert_has(files.get("src/items/kiln_iam_binding.rs").unwrap(), r#"stack.import(&resource, "small stoker")"#);
    assert_eq!(files.get("src/items/cone.rs").unwrap().matches("The cone for a heat.").count(), 1);
}

#[test]
fn every_item_links_to_its_page_in_the_registry() {
    let (with, without) = (render(&pots()), render(&bare().package));
    for (file, page, usual) in [
        ("items/kiln", "/resources/kiln", "/resources/kiln"),
        ("items/jar", "/resources/pots_jar", "/resources/jar"),
        ("items/kiln_iam_member", "/resources/kiln_iam", "/resources/kiln_iam_member"),
        ("items/wheel", "", "/resources/wheel"),
        ("items/provider", "", ""),
        ("items/cone", "/functions/cone", "/functions/cone"),
        ("data/items/kiln", "/data-sources/kiln", "/data-sources/kiln"),
        ("ephemeral/items/key", "/ephemeral-resources/key", "/ephemeral-resources/key"),
    ] {
        assert_has(with.get(&format!("src/{file}.rs")).unwrap(), &format!("[the registry]({REGISTRY}{page})"));
        assert_has(without.get(&format!("src/{file}.rs")).unwrap(), &format!("[the registry]({REGISTRY}{usual})"));
    }
    assert_has(with.get("src/lib.rs").unwrap(), "https://registry.terraform.io/providers/acme/pots/1.2.0/docs");
    let mut private = bare().package;
    private.plugin.source = Some("providers.example.com/acme/pots".into());
    assert!(render(&private).iter().all(|(_, text)| !text.contains("registry.terraform.io")));
}

#[test]
fn pages_as_people_save_them_give_the_same_package() {
    let dir = tempfile::tempdir().unwrap();
    for (index, (path, bytes)) in testkit::tree(&fixture("docs")).into_iter().enumerate() {
        let text = format!("\u{feff}{}", String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
        let bytes =
            if index % 2 == 0 { text.into() } else { Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)) };
        let path = dir.path().join("website/docs").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    assert_eq!(bare().with_pages(dir.path()).unwrap().package, pots());
}

#[test]
fn pages_of_something_else_are_refused() {
    let error = merge(&mut bare().package, "r/bucket.md", "# cloud_bucket\n\nHolds files.").unwrap_err();
    assert_has(&error.to_string(), "docs: no page here is about an item of the provider pots");
    let pulumi = read::file(&testkit::cases().join("defaults.json")).unwrap();
    assert_has(&pulumi.with_pages(&fixture("docs")).unwrap_err().message, "pages are for a Terraform provider");
}

#[test]
fn the_reference_has_the_same_text() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
    command.arg("reference").arg(fixture("pots.json")).arg("--pages").arg(fixture("docs"));
    testkit::succeed(command.arg("--out").arg(dir.path()));
    let page = std::fs::read_to_string(dir.path().join("kiln.md")).unwrap();
    for text in ["How high the shelf is.", "Kiln::new(", ".height(40", &format!("{REGISTRY}/resources/kiln)")] {
        assert_has(&page, text);
    }
}
