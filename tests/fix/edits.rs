//! What is edited and what is left, for both engines.

use serde_json::Value;

use crate::{User, assert_has};

/// A change to a file's lines, without the numbers of git's.
fn changes(user: &User) -> String {
    let diff = user.git("diff --unified=0 -- src Cargo.toml");
    let lines = diff.lines().filter(|line| line.starts_with(['+', '-']) && !line.starts_with("--- "));
    lines.map(|line| format!("{}\n", line.replace("+++ b/", "\n").trim_end())).collect()
}

/// What the program registers, in a fixed order.
fn registered(user: &User) -> Vec<String> {
    let mut lines = Vec::from_iter(user.cargo("run --quiet").lines().map(str::to_owned));
    lines.sort();
    lines
}

#[test]
fn a_pulumi_program_compiles_again_and_registers_the_same_but_for_the_renames() {
    let features = "[\n    \"store\", # For crates.\n    \"shed\",\n]";
    let sdk =
        format!("yard = {{ package = \"pulumi-yard\", path = \"generated/pulumi-yard\", features = {features} }}");
    let user = User::new("yard-program", &sdk);
    user.copy("yard");
    // As an editor on Windows saves them.
    let windows = ["Cargo.toml", "src/imports.rs"];
    windows.iter().for_each(|name| user.write(name, &format!("\u{feff}{}", user.read(name).replace('\n', "\r\n"))));
    user.run("add ./old.json");
    let before = registered(&user);
    user.commit();

    let report = user.run("update yard --source ./new.json --fix --deny breaking");
    insta::assert_snapshot!(changes(&user));
    assert_has(&report, &["src/members.rs:10", "Replaced `tint` with `paint_colour`"]);
    for text in windows.map(|name| user.read(name)) {
        assert!(text.starts_with('\u{feff}') && !text.replace("\r\n", "").contains('\n'), "{text:?}");
    }
    let after = registered(&user);
    let changed = before.iter().zip(&after).filter(|(before, after)| before != after);
    assert_eq!(before.len(), after.len());
    insta::assert_snapshot!(changed.map(|(before, after)| format!("- {before}\n+ {after}\n")).collect::<String>());

    let files = user.files();
    user.run("fix");
    assert!(user.files() == files, "a second run changed a file");
}

#[test]
fn an_edit_that_might_deploy_something_else_is_left_and_listed() {
    let user = User::new("left", "yard = { package = \"pulumi-left\", path = \"generated/pulumi-left\" }");
    user.write("src/lib.rs", include_str!("yard/left.rs"));
    for (name, schema) in [("old.json", include_str!("yard/old.json")), ("new.json", include_str!("yard/new.json"))] {
        user.write(name, &schema.replace("yard", "left"));
    }
    user.run("add ./old.json --used-by src");
    user.cargo("check --quiet");
    user.commit();

    let report: Value = serde_json::from_str(&user.run("fix old.json new.json --used-by . --format json")).unwrap();
    assert_eq!(changes(&user), "");
    let changes = report["crates"][0]["changes"].as_array().unwrap();
    let uses = changes.iter().filter_map(|change| change["uses"].as_array()).flatten();
    let listed = Vec::from_iter(uses.map(|place| place["line"].as_u64().unwrap()));
    for (number, line) in (1..).zip(include_str!("yard/left.rs").lines()).filter(|(_, line)| line.contains("; // ")) {
        assert!(listed.contains(&number), "{line} is not listed");
    }
    let guesses = changes.iter().filter(|change| change["guess"] == true).map(|change| &change["wire"]);
    assert_eq!(Vec::from_iter(guesses), ["weight"]);
}

#[test]
fn a_terraform_program_is_edited_only_where_its_resources_are_written_as_before() {
    let user = User::new("mill-program", "terraform-mill = { path = \"generated/terraform-mill\" }");
    user.copy("mill");
    user.write("target/.keep", "");
    user.run("add ./old.json --used-by src");
    let written = || {
        user.cargo("run --quiet");
        serde_json::from_str::<Value>(&user.read("target/main.tf.json")).unwrap()
    };
    let before = written();
    user.commit();

    // What `update` leaves uncommitted is no reason to refuse.
    user.run("update mill --source ./new.json");
    assert_has(&user.run("fix"), &["Use `speed` instead", "main.rs:11:14", "main.rs:12:14", "main.rs:15:73"]);
    user.run("codegen --check");
    let edits = changes(&user);

    // The user makes the edits that are left, and nothing else differs.
    user.write("src/main.rs", &user.read("src/main.rs").replace("rpm", "speed").replace("\"north\"", "[\"north\"]"));
    let both = [before, written()].map(|file| format!("{}\n{}\n{}\n", file["data"], file["resource"], file["output"]));
    insta::assert_snapshot!(format!("{edits}\n{}", both.join("\n")));
}
