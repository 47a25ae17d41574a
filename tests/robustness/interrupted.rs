//! A run that is killed, runs out of disk or races another never damages a user's files, and the next puts things right.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use cratewright::ErrorKind;
use cratewright::workflow::{Project, Settings, Spec};
use testkit::{succeed, tree};

use crate::{cratewright, limited, own, refused};

const UPDATE: &str = "update gcp@7.14.1";
const USERS_FILES: [&str; 2] = ["generated/notes.txt", "generated/pulumi-gcp/src/compute/mine.rs"];

/// A project that pins the older schema, with a user's own files among the generated ones.
fn project() -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for file in
        ["schema/gcp-7.13.0.json", "schema/gcp-7.14.1.json", "tests/schemas/ore.yaml", "tests/terraform/shapes.json"]
    {
        fs::write(dir.path().join(Path::new(file).file_name().unwrap()), own(file)).unwrap();
    }
    let manifest = "# Mine.\n[packages.gcp]\nsource = \"gcp-{version}.json\"\nversion = \"7.13.0\"\n";
    fs::write(dir.path().join("cratewright.toml"), manifest).unwrap();
    succeed(&mut cratewright(dir.path(), "codegen"));
    USERS_FILES.iter().for_each(|file| fs::write(dir.path().join(file), "// mine\n").unwrap());
    dir
}

fn state(dir: &Path) -> BTreeMap<String, Vec<u8>> {
    tree(dir).into_iter().filter(|(file, _)| !file.starts_with("cache/")).collect()
}

fn updated() -> BTreeMap<String, Vec<u8>> {
    let dir = project();
    succeed(&mut cratewright(dir.path(), UPDATE));
    state(dir.path())
}

/// The user's files are whole, and running the command again gives what an undisturbed run does.
#[track_caller]
fn assert_recovers(dir: &Path, before: &BTreeMap<String, Vec<u8>>, after: &BTreeMap<String, Vec<u8>>) {
    let left = state(dir);
    for file in USERS_FILES.into_iter().chain(["cratewright.toml", "cratewright.lock"]) {
        assert!(left[file] == before[file] || left[file] == after[file], "{file}");
    }
    succeed(&mut cratewright(dir, UPDATE));
    let now = state(dir);
    assert_eq!(now.keys().collect::<Vec<_>>(), after.keys().collect::<Vec<_>>());
    assert!(now == *after);
}

#[test]
fn a_full_disk_changes_nothing() {
    let (dir, after) = (project(), updated());
    let before = state(dir.path());
    // With no room at all the manifest fails first; with a little, a generated file does.
    for blocks in [0, 8] {
        refused(&mut limited(dir.path(), &format!("trap '' XFSZ; ulimit -f {blocks}"), UPDATE), "cannot write it");
        assert!(state(dir.path()) == before);
    }
    assert_recovers(dir.path(), &before, &after);
}

#[test]
fn a_run_that_is_killed_in_the_middle_of_a_write_is_put_right() {
    let after = updated();
    for blocks in [0, 8] {
        let dir = project();
        let before = state(dir.path());
        // The system ends a process with a signal when it writes past this limit.
        let output = limited(dir.path(), &format!("ulimit -c 0; ulimit -f {blocks}"), UPDATE).output().unwrap();
        assert_eq!(output.status.code(), None);
        assert_recovers(dir.path(), &before, &after);
    }
}

#[test]
fn a_run_that_is_killed_while_files_move_is_put_right() {
    let after = updated();
    for moment in ["0.new", "0.old", "2.old"] {
        let dir = project();
        let before = state(dir.path());
        let mut run = cratewright(dir.path(), UPDATE).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The moment may pass unseen. The outcome has to be the same wherever the signal falls.
        let sign = dir.path().join("generated/.cratewright-staging").join(moment);
        while !sign.exists() && run.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        run.kill().unwrap();
        run.wait().unwrap();
        assert_recovers(dir.path(), &before, &after);
    }
}

fn race(dir: &Path, commands: &[&str]) {
    let start =
        |arguments: &&str| cratewright(dir, arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for run in commands.iter().map(start).collect::<Vec<_>>() {
        let output = run.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", testkit::printed(&output));
    }
}

#[test]
fn racing_edits_of_the_manifest_all_take_effect() {
    let dir = project();
    race(dir.path(), &["add ore.yaml", UPDATE, "add shapes.json", "codegen"]);
    let manifest = fs::read_to_string(dir.path().join("cratewright.toml")).unwrap();
    assert!(["# Mine.", "ore.yaml", "7.14.1", "shapes.json"].iter().all(|part| manifest.contains(part)), "{manifest}");
    succeed(&mut cratewright(dir.path(), "codegen --check"));
}

#[test]
fn of_racing_runs_one_is_left_whole() {
    let dir = project();
    let kinds = ["gcp-7.13.0.json --only compute.*", "gcp-7.14.1.json --only storage.*", "gcp-7.14.1.json"];
    let commands = kinds.map(|kind| format!("generate --out out {kind}"));
    let alone = commands.each_ref().map(|command| {
        succeed(&mut cratewright(dir.path(), command));
        tree(&dir.path().join("out"))
    });
    fs::remove_dir_all(dir.path().join("out")).unwrap();
    race(dir.path(), &commands.each_ref().map(String::as_str));
    assert!(alone.contains(&tree(&dir.path().join("out"))));
}

#[test]
fn an_edit_that_is_saved_during_a_run_is_kept() {
    let dir = project();
    let settings = Settings { cache_dir: dir.path().join("cache"), ..Settings::from_env() };
    let manifest = dir.path().join("cratewright.toml");
    let project = Project::open(&manifest, &settings).unwrap();
    let edited = fs::read_to_string(&manifest).unwrap() + "# Saved while a schema was downloading.\n";
    fs::write(&manifest, &edited).unwrap();
    let before = state(dir.path());

    project.pinned().unwrap().render().unwrap().write().unwrap();
    assert!(state(dir.path()) == before);

    let ore: Spec = dir.path().join("ore.yaml").to_str().unwrap().parse().unwrap();
    let error = project.add(&ore, &[]).unwrap().0.render().unwrap().write().unwrap_err();
    assert_eq!(error.kind, ErrorKind::Conflict, "{error}");
    assert!(state(dir.path()) == before);
}

#[test]
fn an_edit_that_is_saved_while_crates_are_written_is_kept() {
    for command in ["add ore.yaml", UPDATE] {
        let dir = project();
        let mut expected = state(dir.path());
        // The run stages its manifest, and then has to wait for the output folder.
        let out = fs::File::open(dir.path().join("generated")).unwrap();
        out.lock().unwrap();
        let mut run = cratewright(dir.path(), command).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let is_staged = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(".cratewright-next-");
        while !fs::read_dir(dir.path()).unwrap().flatten().any(is_staged) {
            assert_eq!(run.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let manifest = expected.get_mut("cratewright.toml").unwrap();
        manifest.extend(b"# Saved meanwhile.\n");
        fs::write(dir.path().join("cratewright.toml"), manifest).unwrap();
        out.unlock().unwrap();

        let output = run.wait_with_output().unwrap();
        let printed = testkit::printed(&output);
        assert!(output.status.code() == Some(2) && printed.contains("run the command again"), "{printed}");
        assert!(state(dir.path()) == expected);
    }
}

#[test]
fn codegen_clears_away_what_a_killed_add_left() {
    for sign in ["generated/.cratewright-staging", "generated/pulumi-ore", "generated/pulumi-ore/src"] {
        let dir = project();
        let before = state(dir.path());
        let mut run =
            cratewright(dir.path(), "add ore.yaml").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !dir.path().join(sign).exists() && run.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        run.kill().unwrap();
        run.wait().unwrap();
        // The signal may have come too late.
        fs::write(dir.path().join("cratewright.toml"), &before["cratewright.toml"]).unwrap();
        fs::write(dir.path().join("cratewright.lock"), &before["cratewright.lock"]).unwrap();
        succeed(&mut cratewright(dir.path(), "codegen"));
        assert_eq!(Vec::from_iter(state(dir.path()).keys()), Vec::from_iter(before.keys()));
    }
}
