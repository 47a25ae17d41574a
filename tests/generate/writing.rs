//! What `generate` does to the output folder.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use testkit::{fail, succeed};

use crate::{generate, schema, tree};

fn gcp(dir: &Path, version: &str, flags: &[&str]) -> std::process::Command {
    let mut command = generate(dir);
    command.arg(testkit::root().join(format!("schema/gcp-{version}.json"))).args(["--out", "out"]).args(flags);
    command
}

#[test]
fn unchanged_files_are_not_touched() {
    let dir = tempfile::tempdir().unwrap();
    succeed(&mut gcp(dir.path(), "7.13.0", &[]));
    let out = dir.path().join("out");
    for name in tree(&out).keys() {
        fs::File::options().write(true).open(out.join(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let touched = || {
        let is_touched =
            |name: &String| fs::metadata(out.join(name)).unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH;
        tree(&out).into_keys().filter(is_touched).collect::<Vec<_>>()
    };
    assert!(succeed(&mut gcp(dir.path(), "7.13.0", &[])).contains("0 files changed"));
    assert_eq!(touched(), [""; 0]);
    succeed(&mut gcp(dir.path(), "7.14.1", &[]));
    assert!(touched().contains(&"pulumi-gcp/src/compute/types/service_attachment.rs".to_owned()));
    assert!(!touched().iter().any(|name| name.contains("storage") || name.starts_with("cratewright-pulumi")));
}

#[test]
fn stale_files_go_and_a_users_files_stay() {
    let dir = tempfile::tempdir().unwrap();
    succeed(&mut gcp(dir.path(), "7.14.1", &[]));
    let source = dir.path().join("out/pulumi-gcp/src");
    fs::write(source.join("compute/notes.rs"), "// mine\n").unwrap();
    fs::copy(source.join("compute/network.rs"), source.join("compute/my_copy.rs")).unwrap();
    succeed(&mut gcp(dir.path(), "7.14.1", &["--only", "storage.*"]));
    assert_eq!(tree(&source.join("compute")).into_keys().collect::<Vec<_>>(), ["my_copy.rs", "notes.rs"]);
    assert!(!source.join("compute/types").exists());
}

#[test]
fn a_users_file_in_the_way_fails_the_run_and_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    succeed(&mut gcp(dir.path(), "7.13.0", &[]));
    fs::write(dir.path().join("out/pulumi-gcp/src/storage/bucket.rs"), "// mine\n").unwrap();
    let before = tree(dir.path());
    let printed = fail(&mut gcp(dir.path(), "7.14.1", &[]));
    assert!(printed.contains("bucket.rs: Cratewright did not write this file"), "{printed}");
    assert!(tree(dir.path()) == before);
}

#[cfg(unix)]
#[test]
fn a_failure_while_files_move_puts_the_old_ones_back() {
    let dir = tempfile::tempdir().unwrap();
    succeed(&mut gcp(dir.path(), "7.13.0", &["--only", "compute.*"]));
    // Nothing is there to read, yet no folder can be made: this fails only after other files were replaced.
    std::os::unix::fs::symlink("nowhere", dir.path().join("out/pulumi-gcp/src/storage")).unwrap();
    let before = tree(dir.path());
    let printed = fail(&mut gcp(dir.path(), "7.14.1", &[]));
    assert!(printed.contains("src/storage/bucket.rs: cannot write it"), "{printed}");
    assert!(tree(dir.path()) == before);
}

#[test]
fn a_second_schema_joins_the_first_on_one_runtime() {
    let dir = tempfile::tempdir().unwrap();
    succeed(&mut gcp(dir.path(), "7.14.1", &[]));
    let first = tree(&dir.path().join("out"));
    succeed(
        generate(dir.path()).arg(schema("foundry.yaml")).arg("--with").arg(schema("ore.yaml")).args(["--out", "out"]),
    );
    let both = tree(&dir.path().join("out"));
    assert!(first.iter().all(|(name, content)| both[name] == *content));
    let crates: Vec<_> = both.keys().filter_map(|name| name.strip_suffix("/Cargo.toml")).collect();
    assert_eq!(crates, ["cratewright-pulumi", "pulumi-foundry", "pulumi-gcp", "pulumi-ore"]);
}

#[test]
fn a_named_runtime_is_used_and_not_copied() {
    let dir = tempfile::tempdir().unwrap();
    succeed(&mut gcp(dir.path(), "7.14.1", &[]));
    succeed(generate(dir.path()).arg(schema("ore.yaml")).args([
        "--out",
        "more/sdks",
        "--runtime",
        "out",
        "--version",
        "v2.5.0",
    ]));
    let manifest = fs::read_to_string(dir.path().join("more/sdks/pulumi-ore/Cargo.toml")).unwrap();
    assert!(
        manifest.contains("path = \"../../../out/cratewright-pulumi\"") && manifest.contains("version = \"2.5.0\""),
        "{manifest}"
    );
    assert!(!dir.path().join("more/sdks/cratewright-pulumi").exists());
}
