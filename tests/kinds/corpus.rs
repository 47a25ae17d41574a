//! The commands on published modules and definitions. `cargo xtask corpus` compiles their crates.

use std::path::PathBuf;

use testkit::succeed;

use crate::{assert_has, cratewright, scratch};

fn unpacked(folder: &str, name: &str) -> Option<PathBuf> {
    let (archive, dir) = (testkit::shared()?.join(format!("corpus/{folder}/{name}.tar.gz")), scratch(name));
    testkit::unpack(&archive, &dir);
    Some(dir)
}

#[test]
#[ignore = "reads the corpus"]
fn published_releases_are_compared_and_documented() {
    let gateway = ["6 break the build", "GrpcRoute::spec", "BackendTlsPolicy"];
    let network = ["Compatible", "4 added", "network_profile"];
    for (folder, releases, expected, page) in [
        ("crds", ["gateway-api-1.2.1", "gateway-api-1.4.1"], gateway, "gateway/v1/http_route.md"),
        ("terraform-programs", ["module-google-network-9.0.0", "module-google-network-13.0.0"], network, "named.md"),
    ] {
        let [Some(old), Some(new)] = releases.map(|name| unpacked(folder, name)) else { return };
        assert_has(&succeed(&mut cratewright("diff", &[&old, &new])), &expected);
        let out = scratch("reference");
        succeed(cratewright("reference", &[&new]).args(["--name", "named", "--out"]).arg(&out));
        assert!(out.join(page).exists(), "{:?}", testkit::tree(&out).keys());
    }
}

#[test]
#[ignore = "reads the corpus"]
fn cert_managers_repeated_types_are_defined_once() {
    let Some(definitions) = unpacked("crds", "cert-manager-1.21.1") else { return };
    let out = scratch("sdks");
    succeed(cratewright("generate", &[&definitions]).arg("--out").arg(&out));
    let files = testkit::tree(&out.join("pulumi-cert-manager/src/cert_manager/v1/types"));
    let text = String::from_utf8(files.into_values().flatten().collect()).unwrap();
    assert_has(&text, &["pub use self::IssuerSpecArgs as ClusterIssuerSpecArgs;"]);
    assert!(text.matches("Args as").count() > 2 * text.matches("Args<S =").count());
}
