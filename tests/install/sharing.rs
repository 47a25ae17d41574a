//! Several programs and libraries on the same generated crates, and several SDKs on one runtime.

use std::fs;

use testkit::{root, succeed};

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
