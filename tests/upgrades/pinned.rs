//! This repository's own manifest: an upgrade of it shows in these snapshots.

use cratewright::diff::listing;
use cratewright::read;
use cratewright::workflow::{Project, Settings};

use crate::{compare, plain_text, whole};

#[test]
fn generated_is_up_to_date_and_has_the_api_of_its_listing() {
    let settings = Settings { cache_dir: crate::scratch("pinned"), ..Settings::from_env() };
    let project = Project::open(&testkit::root().join("schema/cratewright.toml"), &settings).unwrap();
    let state = project.pinned().unwrap();
    for plan in state.plans().unwrap() {
        insta::assert_snapshot!(plan.crate_name.clone(), listing(&plan));
    }
    assert_eq!(state.render().unwrap().check().unwrap(), [""; 0], "run `cargo xtask codegen`");
}

#[test]
fn the_report_between_the_two_slices_of_gcp() {
    let slice = |version| read::file(&testkit::root().join(format!("schema/gcp-{version}.json"))).unwrap().package;
    let report = plain_text(&whole(compare(&slice("7.13.0"), &slice("7.14.1"), None)), false);
    insta::assert_snapshot!(report);
    assert!(include_str!("../../docs/upgrades.md").contains(&report), "the manual shows another report");
}
