//! Several programs and libraries on the same generated crates, and several SDKs on one runtime.

use std::fs;

use testkit::{manual, root, succeed};

use crate::{Place, patches};

const CRATEWRIGHT: &str = env!("CARGO_BIN_EXE_cratewright");

#[test]
#[ignore = "builds three real SDKs"]
fn three_programs_and_a_library_share_three_sdks() {
    let Some(shared) = testkit::shared() else { return };
    let place = Place::new();
    for (schema, flags) in [
        ("gcp/gcp-7.21.0", "--only storage.Bucket"),
        ("pulumi/kubernetes-3.19.4", "--version 3.19.4 --only core.v1.ConfigMap"),
        ("pulumi/random-4.21.1", "--version 4.21.1"),
    ] {
        let mut generate = place.run("", CRATEWRIGHT, &format!("generate --out shared-sdks {flags}"));
        succeed(generate.arg(shared.join(format!("corpus/{schema}.json.gz"))));
    }
    let sdk =
        |name: &str| format!("pulumi-{name} = {{ path = \"../shared-sdks/pulumi-{name}\", features = [\"full\"] }}\n");
    let library = "components = { path = \"../components\" }\n";
    place.package("components", ("lib.rs", "components.rs"), &(sdk("gcp") + &sdk("random")));
    place.package("assets", ("main.rs", "assets.rs"), &(sdk("gcp") + library));
    place.package("cluster", ("main.rs", "cluster.rs"), &(sdk("kubernetes") + library));
    place.package("names", ("main.rs", "names.rs"), &(sdk("kubernetes") + &sdk("random")));
    place.workspace(".", &["components", "assets", "cluster", "names"], "");

    let tested = place.cargo("", "test --workspace").output().unwrap();
    let printed = testkit::printed(&tested);
    assert!(tested.status.success(), "{printed}");
    assert_eq!(printed.matches("test result: ok. 1 passed").count(), 3, "{printed}");
    assert_eq!(printed.matches("Compiling cratewright-pulumi").count(), 1, "{printed}");
    // The SDKs are members too, since they are inside the workspace. Their examples are not compiled.
    assert_eq!(printed.matches("Doc-tests").count(), 1, "{printed}");
    assert!(printed.contains("Doc-tests components"), "{printed}");
}

#[test]
#[ignore = "packages and builds two SDKs"]
fn two_sdks_that_were_packaged_apart_run_on_one_runtime() {
    let place = Place::new();
    for (name, schema) in [("gcp", "schema/gcp-7.14.1.json"), ("ore", "tests/schemas/ore.yaml")] {
        succeed(
            place
                .run("", CRATEWRIGHT, &format!("generate --version 2.0.0 --out {name}/{name}-sdks"))
                .arg(root().join(schema)),
        );
        // Cargo packages a crate only with its dependencies in a registry, or beside it in the same run.
        place.workspace(name, &[&format!("{name}-sdks/*")], "");
        place.deliver(&place.path(name), "--workspace --all-features", "registry");
        fs::remove_dir_all(place.path(name)).unwrap();
        let manifest = fs::read_to_string(place.path(&format!("registry/pulumi-{name}/Cargo.toml"))).unwrap();
        assert!(manifest.contains(concat!("rust-version = \"", env!("CARGO_PKG_RUST_VERSION"), "\"")), "{manifest}");
    }
    let dependencies =
        ["gcp", "ore"].map(|name| format!("pulumi-{name} = {{ version = \"2\", features = [\"full\"] }}\n"));
    let registry = patches("../registry", &["cratewright-pulumi", "pulumi-gcp", "pulumi-ore"]);
    place.package("two-sdks", ("main.rs", "two_sdks.rs"), &(dependencies.concat() + &registry));
    place.lock("two-sdks");
    assert_eq!(succeed(&mut place.cargo("two-sdks", "run --quiet")), "deep-id\n");
}

#[test]
#[ignore = "packages and builds two SDKs"]
fn a_crate_that_is_split_as_the_manual_says_is_published_in_parts() {
    let place = Place::new();
    let schema = root().join("schema/gcp-7.14.1.json");
    let manifest = manual::snippets("docs/publishing.md", "toml").concat();
    place.write("sdk/cratewright.toml", &manifest.replace("\"pulumi:gcp\"", &format!("{schema:?}")));
    succeed(place.run("sdk", CRATEWRIGHT, "codegen").env("CRATEWRIGHT_CACHE", place.path("cache")));
    let runtime = format!("\n[patch.crates-io]\ncratewright-pulumi.path = {:?}\n", root().join("runtime/pulumi"));
    place.write(".cargo/config.toml", &runtime);
    place.workspace("sdk", &["generated/*"], "");
    place.deliver(&place.path("sdk"), "--workspace", "registry");
    fs::remove_dir_all(place.path("sdk")).unwrap();

    let parts = ["acme-gcp-compute", "acme-gcp-storage"];
    assert!(!place.path("registry/acme-gcp-storage/src/compute").exists());
    let dependencies = parts.map(|name| format!("{name} = {{ version = \"1\", features = [\"full\"] }}\n"));
    place.package("parts", ("main.rs", "parts.rs"), &(dependencies.concat() + &patches("../registry", &parts)));
    place.lock("parts");
    assert_eq!(succeed(&mut place.cargo("parts", "run --quiet")), "logs-id\n");
}

#[test]
#[ignore = "builds SDKs"]
fn what_add_generate_and_search_print_compiles_when_it_is_pasted() {
    let place = Place::new();
    place.write("paste/src/main.rs", "");
    place.manifest("paste", "");
    place.lock("paste");
    // From a folder below the package, whose own paths are not the package's.
    let printed = |arguments: &str| {
        succeed(place.run("paste/src", CRATEWRIGHT, arguments).env("CRATEWRIGHT_CACHE", place.path("cache")))
    };
    let modules = |count| (0..count).map(|index| format!("  wide:m{index}:Thing: {{}}\n")).collect::<String>();
    place.write("paste/wide.yaml", &format!("name: wide\nresources:\n{}", modules(20)));
    place.write("paste/some.yaml", &format!("name: some\nresources:\n{}", modules(6).replace("wide", "some")));
    fs::copy(root().join("tests/terraform/shapes.json"), place.path("paste/shapes.json")).unwrap();
    place.write("paste/cratewright.toml", "");
    let lines = ["add ../some.yaml", "add ../wide.yaml --only m1*.*", "add ../shapes.json"].map(printed).concat();
    place.manifest("paste", &lines);
    let imports = printed("search thing --limit 100");
    let found = imports.lines().collect::<Vec<_>>();
    let usable = found.chunks(2).filter(|item| !item[0].contains(".only`")).map(|item| format!("{{ {} }}\n", item[1]));
    let usable: Vec<_> = usable.collect();
    assert!(usable.len() >= 17, "{imports}");
    place.write("paste/src/main.rs", &format!("#![allow(unused_imports)]\nfn main() {{\n{}}}\n", usable.concat()));
    succeed(&mut place.cargo("paste", "check"));

    // Of a large crate no module is picked for the user, and the compiler names the one that they want.
    let line = printed("generate ../wide.yaml --out ../sdks").lines().last().unwrap().to_owned();
    assert_eq!(line, "pulumi-wide = { path = \"sdks/pulumi-wide\", features = [] }");
    place.manifest("paste", &line);
    place.write("paste/src/main.rs", "pub use pulumi_wide::m7::Thing;\nfn main() {}\n");
    assert!(testkit::fail(&mut place.cargo("paste", "check")).contains("`m7` feature"));
}
