//! `cratewright search`.

use super::{User, assert_has};

/// The `use` lines that a search prints.
fn lines(user: &User, text: &str) -> Vec<String> {
    user.run(&format!("search {text}")).lines().filter(|line| !line.starts_with("//")).map(str::to_owned).collect()
}

#[test]
fn an_item_is_found_by_any_of_its_names_or_its_description() {
    let user = User::new("search-items");
    user.run("add clay --only store.*");
    let kiln = "use pulumi_clay::fire::{Kiln, KilnArgs};";
    for text in ["kiln", "KilnArgs", "fire::Kiln", "fire.kiln", "clay:fire:Kiln", "peakHeat", "whatever fires"] {
        assert_eq!(lines(&user, text)[0], kiln, "{text}");
    }
    assert_eq!(lines(&user, "kiln --limit 2"), [kiln, "use pulumi_clay::fire::{get_kiln, GetKilnArgs};"]);
    assert_eq!(lines(&user, "mix"), ["use pulumi_clay::mix;"]);
    assert_eq!(lines(&user, "fuel")[0], "use pulumi_clay::fire::types::Fuel;");
    assert_has(&user.refused(1, "search porcelain"), &["No item"]);

    assert_has(&user.run("search rack"), &["It needs the feature \"store\"."]);
    assert_has(&user.run("search kiln"), &["It needs \"fire.Kiln\" in `packages.clay.only`. A kiln, which fires"]);
    user.run("add clay --only fire.Kiln");
    assert_has(&user.run("search kiln"), &["clay:fire:Kiln. It needs the feature \"fire\"."]);
}

#[test]
fn a_terraform_type_is_found_by_the_name_that_hcl_gives_it() {
    let user = User::new("search-terraform");
    user.write("google.json", std::fs::read(testkit::root().join("schema/google-7.33.0.json")).unwrap());
    user.run("add google.json@7.33.0");
    assert_eq!(lines(&user, "google_compute_disk")[0], "use terraform_google::{ComputeDisk, ComputeDiskArgs};");
}
