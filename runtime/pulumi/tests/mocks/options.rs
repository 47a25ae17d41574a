//! The options that the tests of faults do not cover.

use pulumi::{Map, map};

use crate::sdk::bridged;
use crate::{assert_mentions, deploy, names, options, refuse, secret, thing, thing_with};

#[test]
fn every_option_reaches_the_engine() {
    let deployment = deploy(|ctx| {
        let [a, b] = ["a", "b"].map(|name| thing(ctx, name, map! {}));
        let given = options()
            .version("2.0.0")
            .plugin_download_url("https://plugins.example")
            .hide_diffs(["body"])
            .replace_with([&a, &b])
            .replacement_trigger(pulumi::secret(a.id()))
            .create_timeout("5m")
            .delete_timeout("1h")
            .env_var_mappings([("OUTER", "INNER")]);
        thing_with(ctx, "thing", given);
        Ok(())
    });
    let thing = deployment.resource("thing");
    let strings =
        |pairs: &[(&str, &str)]| pairs.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect::<Map<_>>();
    assert_eq!(thing.version.as_deref(), Some("2.0.0"));
    assert_eq!(thing.plugin_download_url.as_deref(), Some("https://plugins.example"));
    assert_eq!((names(&thing.hide_diffs), names(&thing.replace_with)), (vec!["body"], vec!["a", "b"]));
    assert_eq!(thing.replacement_trigger, secret("a-id"));
    assert_eq!(thing.timeouts, strings(&[("create", "5m"), ("delete", "1h")]));
    assert_eq!(thing.env_var_mappings, strings(&[("OUTER", "INNER")]));
}

#[test]
fn a_parameterized_package_is_registered_with_each_engine() {
    for _ in 0..2 {
        let deployment = deploy(|ctx| {
            bridged(ctx, "first");
            bridged(ctx, "second");
            Ok(())
        });
        let second = deployment.resource("second");
        let package = second.parameterization.as_ref().unwrap();
        assert_eq!((&*package.name, &*package.base_name, &*package.parameter), ("dice", "bridge", &b"\x00dice"[..]));
        assert_eq!(second.version, None);
    }
}

#[test]
fn two_resources_cannot_share_a_urn() {
    let failure = refuse(pulumi::mock::Mock::new(), |ctx| {
        thing(ctx, "twin", map! {});
        thing(ctx, "twin", map! {});
        Ok(())
    });
    assert_mentions(failure, &["\"twin\"", "unique name"]);
}
