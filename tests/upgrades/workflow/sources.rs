//! The sources that are files or URLs, and the registry's releases.

use std::fs;
use std::io::Write;

use serde_json::json;

use super::registry::Reply;
use super::{CLAY, User, assert_has, kiln_2};
use crate::kiln;

const BREAK: &str = "pulumi-clay 1.0.0 to 1.1.0: 1 breaks the build";

#[test]
fn a_file_that_is_overwritten_is_compared_with_what_it_was() {
    let user = User::new("file");
    user.write("schemas/clay.json", kiln().to_string());
    user.write("infra/.keep", "");
    user.run("add schemas/clay.json --manifest infra/cratewright.toml");
    assert_has(&user.read("infra/cratewright.toml"), &["source = \"../schemas/clay.json\"\n"]);
    user.write("schemas/clay.json", kiln_2().to_string());
    assert_has(&user.refused(0, "update --dry-run --manifest infra/cratewright.toml"), &[BREAK]);

    user.write("schemas/clay.json", kiln().to_string());
    user.commit();
    user.write("schemas/clay.json", kiln_2().to_string());
    user.refused(1, "codegen --check --manifest infra/cratewright.toml");
    for command in ["diff", "update"] {
        user.empty_cache();
        assert_has(&user.run(&format!("{command} --manifest infra/cratewright.toml")), &[BREAK]);
    }
}

#[test]
fn a_path_with_a_version_in_it_moves_to_the_newest_file() {
    let user = User::new("files");
    for (version, schema) in [("1.0.0", kiln()), ("1.1.0", kiln_2()), ("2.0.0-rc.1", json!({}))] {
        user.write(&format!("schemas/clay-{version}.json"), schema.to_string());
    }
    user.run("add schemas/clay-{version}.json@1.0.0");
    user.commit();
    assert_has(&user.run("update"), &[BREAK]);
    fs::remove_file(user.path("schemas/clay-1.0.0.json")).unwrap();
    user.empty_cache();
    assert_has(&user.run("diff"), &[BREAK]);
}

#[test]
fn the_newest_file_is_found_wherever_the_version_stands() {
    for pattern in
        ["box-{version}.json", "{version}.json", "v{version}/box.json", "{version}/box-{version}-{version}.1.json"]
    {
        let user = User::new("patterns");
        let publish =
            |version, schema: serde_json::Value| user.write(&pattern.replace("{version}", version), schema.to_string());
        publish("1.0.0", kiln());
        user.run(&format!("add {pattern}"));
        publish("1.1.0", kiln_2());
        assert_has(&user.run("update"), &[BREAK]);
        assert_has(&user.read("cratewright.toml"), &["version = \"1.1.0\""]);
    }
}

#[test]
fn a_url_is_locked_by_its_text_however_it_is_packed() {
    let user = User::new("url");
    let files = &user.registry.files;
    files.set_json("/clay.json", &kiln());
    user.run(&format!("add {}/clay.json", files.url));

    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(kiln().to_string().as_bytes()).unwrap();
    files.set("/clay.json", Reply::Body(packed.finish().unwrap()));
    user.empty_cache();
    user.run("codegen --check");

    files.set_json("/clay.json", &kiln_2());
    user.refused(0, "codegen");
    assert_has(&user.run("update"), &[BREAK]);

    files.set_json("/v1.0.0/clay.json", &kiln());
    user.run(&format!("update clay@1.0.0 --source {}/v{{version}}/clay.json", files.url));
    assert_has(&user.refused(2, "update clay"), &["does not say what its latest version is"]);
    assert_has(&user.refused(0, "update"), &["warning"]);
}

#[test]
fn a_pin_ahead_of_the_latest_release_stays() {
    let user = User::new("ahead");
    user.registry.publish(CLAY, "2.0.0-rc.1", &kiln_2());
    user.registry.publish(CLAY, "1.0.0", &kiln());
    user.run("add clay@2.0.0-rc.1");
    user.refused(0, "update");
}

/// Which files of a folder count, and how they are joined, is fixed by the checksums in lock files such as this one.
#[test]
fn the_first_lock_file_with_folders_passes_unchanged() {
    let user = User::new("format-1-folders");
    let stored = testkit::tree(&testkit::root().join("tests/upgrades/workflow/format_1/folders"));
    stored.iter().for_each(|(name, contents)| user.write(name, contents));
    user.run("codegen");
    assert!(stored.iter().all(|(name, contents)| user.read(name).as_bytes() == contents));
}
