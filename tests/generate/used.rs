//! What a crate that is generated from use holds. `tests/sdk` compiles programs against such crates.

use std::collections::BTreeSet;
use std::fs;

use cratewright::internal::plan::{Plan, Source};
use cratewright::usage::Usage;
use cratewright::{Package, diff, read};
use serde_json::json;

use crate::{generate, package, schema};

fn farm() -> Package {
    let text = json!({ "type": "string" });
    package(&json!({
        "name": "farm",
        "config": { "variables": { "county": text, "soil": text } },
        "types": {
            "farm:barn:Door": { "type": "object" },
            "farm:barn:Straw": { "type": "string", "enum": [{ "value": "oat" }] },
        },
        "resources": {
            "farm:barn:Loft": { "inputProperties": { "door": { "$ref": "#/types/farm:barn:Door" } } },
            "farm:barn:Stall": {},
            "farm:field/v1:Gate": {},
            "farm:yard:Gate": {},
            "farm:yard:Well": {},
        },
        "functions": { "farm:yard:getWell": {} },
    }))
}

fn usage(files: &[&str]) -> Usage {
    let mut usage = Usage::default();
    files.iter().enumerate().for_each(|(index, text)| usage.add_source(&format!("{index}.rs"), text));
    usage
}

/// The resources, functions, types and variables of the farm's crate.
fn kept_with(only: &[String], usage: &Usage) -> Result<String, String> {
    let package = farm();
    let source = Source { only, used_by: Some(usage), ..Source::from(&package) };
    let plan = Plan::of_crates(&[source]).remove(0).map_err(|error| error.to_string())?;
    assert!(plan.features.is_empty());
    let items = plan.resources.iter().map(|item| &item.path).chain(plan.functions.iter().map(|item| &item.path));
    let variables = plan.config.iter().flat_map(|(id, _)| &plan[*id].fields).map(|field| field.getter.clone());
    let types = plan.named_types().map(|(token, _)| token.rsplit(':').next().unwrap().to_owned());
    Ok(items.map(ToString::to_string).chain(types).chain(variables).collect::<Vec<_>>().join(" "))
}

fn kept(files: &[&str]) -> Result<String, String> {
    kept_with(&[], &usage(files))
}

#[test]
fn each_way_to_name_an_item_keeps_it_and_nothing_else() {
    let ways: &[&[&str]] = &[
        &["use pulumi_farm::yard::Gate;"],
        &["use ::pulumi_farm::{pulumi::{self, Output}, yard::{GateArgs as _},};"],
        &["fn f() { pulumi_farm::r#yard::Gate::new(ctx) }"],
        &["use pulumi_farm::yard::{self}; type G = Vec<yard::state::GateState>;"],
        &["fn f() { y::Gate::new() } use farm::yard as y; use pulumi_farm as farm;"],
        &["extern crate pulumi_farm as farm; fn f(_: farm::yard::Gate) {}"],
        &["use pulumi_farm::yard::*; fn f(g: Gate) { g.get_well(); let s = \"Well\"; } // Well"],
        &["use pulumi_farm::*; use yard::*; struct S(Gate);"],
        &["use crate::prelude::out::Gate;", "pub use pulumi_farm::yard as out;"],
        &["use shared::*; fn f(_: Gate) {}", "pub use pulumi_farm::yard::*;"],
        &["use shared::farm::yard::Gate;", "pub use pulumi_farm as farm;"],
        &["fn f() { vec![list![pulumi_farm::yard::Gate::new()]] }"],
        &["macro_rules! make { ($t:ident) => { pulumi_farm::yard::$t::new() } } make!(Gate);"],
        &["macro_rules! make { ($m:ident, $t:ident) => { use pulumi_farm::{$m::$t}; } } make!(yard, Gate);"],
        &["macro_rules! make { ($m:ident) => { $m::Gate::new() } } use pulumi_farm::yard; make!(yard);"],
        &["pub use pulumi_farm as sdk; macro_rules! m { () => { use $crate::sdk::yard as y; y::Gate } }"],
        &["/// ```\n/// # use pulumi_farm::yard;\n/// yard::Gate::new();\n/// ```\nfn documented() {}"],
        &["use pulumi_farm::yard;\nfn unfinished( { yard::Gate::new(\"yard::Nothing"],
    ];
    for files in ways {
        assert_eq!(kept(files).as_deref(), Ok("yard::Gate"), "{files:?}");
    }
}

#[test]
fn an_item_brings_what_it_reaches_and_the_provider_is_kept_only_if_named() {
    for (source, expected) in [
        ("use pulumi_farm::pulumi; use pulumi_other::yard::Gate;", ""),
        ("use pulumi_farm::barn::LoftArgs;", "barn::Loft Door"),
        ("use pulumi_farm::barn::{Straw::Oat, types::DoorArgs};", "Door Straw"),
        (
            "use pulumi_farm::{ProviderArgs, config, yard::get_well_with}; config::soil(ctx)",
            "Provider yard::get_well soil",
        ),
        // The module has to exist.
        ("use pulumi_farm::field::v1;", "field::v1::Gate"),
    ] {
        assert_eq!(kept(&[source]).as_deref(), Ok(expected), "{source}");
    }
    let only = ["barn.Stall".to_owned()];
    assert_eq!(kept_with(&only, &usage(&["use pulumi_farm::yard::Well;"])).unwrap(), "barn::Stall yard::Well");
}

#[test]
fn a_path_that_the_schema_lacks_is_an_error_with_the_nearest_name() {
    for (source, line, path, nearest) in [
        ("use pulumi_farm::yard::{\n    Gate,\n    Wel,\n};", 3, "yard::Wel", "yard::Well"),
        ("use pulumi_farm::bran::Loft;", 1, "bran", "barn"),
        ("use pulumi_farm::yard as y;\nfn f() { y::Stall::new() }", 2, "yard::Stall", "barn::Stall"),
        ("\nfn f() { list![pulumi_farm::config::count(ctx)] }", 2, "config::count", "config::county"),
    ] {
        let expected = format!(
            "1.rs: line {line}: the schema has no `pulumi_farm::{path}`; the nearest is `pulumi_farm::{nearest}`"
        );
        assert_eq!(kept(&["", source]), Err(expected));
        assert!(kept_with(&[], &usage(&[source]).forgiving()).is_ok());
    }
}

#[test]
fn a_path_that_may_be_the_programs_own_is_no_error() {
    let correct: &[&[&str]] = &[
        &["use pulumi_farm::yard;", "use other::yard; fn f() { yard::sweep() }"],
        &["mod a { use pulumi_farm::yard; } mod b { use other::yard; fn f() { yard::sweep() } }"],
        &["fn a() { use pulumi_farm::yard; } fn b() { yard::sweep() }"],
        &["use pulumi_farm::yard; mod b { use other::*; fn f() { yard::sweep() } }"],
        &["use pulumi_farm::yard; fn f() { use crate::own::*; yard::sweep() }", "pub mod yard {}"],
        &["use pulumi_farm::yard; fn f() { other::yard::sweep(); yard::Gate::sweep(); }"],
        &["use pulumi_farm::yard; macro_rules! m { ($yard:ident) => { $yard::sweep(); $crate::yard::sweep() } }"],
        &["use a as b; use b as a; fn f() { a::x() } /// Unlike `pulumi_farm::Nothing`.\nfn g() {}"],
    ];
    for files in correct {
        assert!(kept(files).is_ok(), "{files:?}: {:?}", kept(files));
    }
}

#[test]
fn any_text_is_scanned_without_a_panic() {
    let pieces: Vec<_> =
        "use as self crate extern mod pulumi_farm yard Gate m! :: :: { } ( ) , ; * $ < > /// \n".split(' ').collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let text: Vec<_> = (0..random.usize(..16)).map(|_| *random.choice(&pieces).unwrap()).collect();
        if let Err(error) = kept(&[&text.join(" ")]) {
            assert!(error.starts_with("0.rs: line "), "{text:?}: {error}");
        }
    }
}

#[test]
fn an_item_is_the_same_as_in_the_whole_crate() {
    let [foundry, ore] = ["foundry.yaml", "ore.yaml"].map(|name| read::file(&schema(name)).unwrap().package);
    let whole = Plan::new(&foundry, &[(&ore).into()]).unwrap();
    let listing = |plan: &Plan<'_>| BTreeSet::from_iter(diff::listing(plan).lines().map(str::to_owned));
    let mut together = BTreeSet::new();
    let variables = ["site", "shifts", "token"].map(|name| format!("pulumi_foundry::config::{name}"));
    let paths = whole.type_paths().chain(whole.functions.iter().map(|item| &item.path)).map(|path| path.absolute());
    for path in paths.chain(variables) {
        let usage = usage(&[&format!("use {path};")]);
        let sources = [&foundry, &ore].map(|package| Source { used_by: Some(&usage), ..package.into() });
        together.extend(listing(&Plan::of_crates(&sources).remove(0).unwrap()));
    }
    assert_eq!(together, listing(&whole));
}

#[test]
fn the_command_follows_a_rename_in_cargo_toml_and_skips_what_it_wrote() {
    let dir = tempfile::tempdir().unwrap();
    testkit::write(&dir.path().join("Cargo.toml"), "[dependencies]\nmy-gcp = { package = \"pulumi-gcp\" }\n");
    testkit::write(&dir.path().join("src/main.rs"), "use my_gcp::storage::Bucket;");
    let schema = testkit::root().join("schema/gcp-7.14.1.json");
    let run = |folder| {
        let mut command = generate(dir.path());
        command.arg(&schema).args(["--out", "sdks", "--used-by", folder]);
        command
    };
    let printed = testkit::succeed(&mut run("src"));
    assert!(printed.contains("1 resource and 0 functions"), "{printed}");
    assert!(printed.contains("pulumi-gcp = { path = \"sdks/pulumi-gcp\" }"), "{printed}");
    assert!(testkit::succeed(&mut run(".")).contains("0 files changed"));

    let before = testkit::tree(&dir.path().join("sdks"));
    fs::write(dir.path().join("src/main.rs"), "\nuse my_gcp::storage::Buckett;").unwrap();
    let printed = testkit::fail(&mut run("src"));
    assert!(printed.contains("main.rs: line 2: the schema has no `my_gcp::storage::Buckett`"), "{printed}");
    assert_eq!(testkit::tree(&dir.path().join("sdks")), before);
}
