//! When nothing is edited, and what a run leaves that does not get to its end.

use std::fs;

use serde_json::json;

use crate::{User, assert_has};

const FIX: &str = "fix old.json new.json --used-by .";

/// A committed program of two files, each of which names a resource that the next release renames.
fn user(name: &str) -> User {
    let user = User::new(name, &format!("sdk = {{ package = \"pulumi-{name}\", path = \"generated/pulumi-{name}\" }}"));
    let [old, new] = ["Can", "Tin"].map(|item| format!("{name}:index:{item}"));
    user.write("old.json", &json!({ "name": name, "version": "1.0.0", "resources": { &old: {} } }).to_string());
    let resources = json!({ new: { "aliases": [old] } });
    user.write("new.json", &json!({ "name": name, "version": "2.0.0", "resources": resources }).to_string());
    user.write("src/lib.rs", "pub mod other;\npub type First = sdk::Can;\n");
    user.write("src/other.rs", "pub type Second = (sdk::Can, sdk::CanArgs);\n");
    user.run("add ./old.json");
    user.commit();
    user
}

#[test]
fn work_that_git_could_not_bring_back_is_refused_unless_allowed() {
    let user = user("dirty");
    user.write("notes.txt", "");
    assert_has(&user.refused(2, FIX), &["--allow-dirty", "notes.txt"]);
    user.commit();
    user.write("src/lib.rs", "pub type Mine = sdk::Can;\n");
    assert_has(&user.refused(2, &format!("{FIX} --allow-staged")), &["--allow-dirty", "src/lib.rs"]);
    user.refused(2, "update dirty --source ./new.json --fix");
    user.git("add --all");
    user.refused(2, FIX);
    user.run(&format!("{FIX} --allow-staged"));
    assert_eq!(user.read("src/lib.rs"), "pub type Mine = sdk::Tin;\n");

    user.git("checkout HEAD -- src");
    fs::remove_dir_all(user.path(".git")).unwrap();
    assert_has(&user.refused(2, &format!("{FIX} --allow-dirty")), &["--allow-no-vcs"]);
    user.run(&format!("{FIX} --allow-no-vcs"));
}

#[test]
fn all_files_change_or_none() {
    let user = user("whole");
    let writable = fs::metadata(user.path("src/other.rs")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(user.path("src/other.rs"), read_only).unwrap();
    assert_has(&user.refused(2, FIX), &["other.rs", "read-only"]);
    fs::set_permissions(user.path("src/other.rs"), writable).unwrap();

    // The edits are made by the time that this is found in the new crate's way.
    user.write("generated/pulumi-whole/src/tin.rs", "// Mine.\n");
    user.commit();
    assert_has(&user.refused(2, "update whole --source ./new.json --fix"), &["tin.rs"]);
}

/// Stands for Cargo, and kills the command that runs it once that has made its edits.
#[cfg(unix)]
const KILLER: &str =
    "#!/bin/sh\nif grep -qs Tin \"$SOURCE\"; then kill -9 $PPID; exit 1; fi\nexec \"$REAL_CARGO\" \"$@\"\n";

#[test]
#[cfg(unix)]
fn a_run_that_is_killed_after_its_edits_is_finished_by_the_same_command() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::ExitStatusExt;

    let (user, update) = (user("killed"), "update killed --source ./new.json --fix");
    let killer = user.dir.join("cargo");
    testkit::write(&killer, KILLER);
    fs::set_permissions(&killer, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = user.command(env!("CARGO_BIN_EXE_cratewright"), update);
    command.env("CARGO", killer).env("REAL_CARGO", env!("CARGO")).env("SOURCE", user.path("src/other.rs"));
    assert_eq!(command.output().unwrap().status.signal(), Some(9));
    assert_eq!(user.git("diff --name-only"), "src/lib.rs\nsrc/other.rs\n");

    user.run(&format!("{update} --deny breaking"));
    assert_eq!(user.read("src/other.rs"), "pub type Second = (sdk::Tin, sdk::TinArgs);\n");
    assert!(user.path("generated/pulumi-killed/src/tin.rs").exists());
    user.run("codegen --check");
}

#[test]
fn nothing_is_edited_where_the_compiler_cannot_be_asked() {
    let user = user("loose");
    fs::remove_file(user.path("Cargo.toml")).unwrap();
    user.write("src/lib.rs", "pub type First = pulumi_loose::Can;\n");
    user.commit();
    user.refused(2, FIX);
}
