//! Ordinary Rust types as inputs and outputs.

use std::path::Path;

use pulumi::mock::Mock;
use pulumi::serde_json::json;
use pulumi::{Archive, Asset, Output, Value};
use serde::{Deserialize, Serialize};

use crate::sdk::{Mill, MillArgs};
use crate::{assert_mentions, deploy, refuse};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Endpoint {
    host_name: String,
    port: u16,
}

#[derive(Serialize)]
enum Tier {
    Gold,
}

#[test]
fn own_serde_types_are_outputs_exports_and_inputs() {
    let deployment = deploy(|ctx| {
        let endpoint = Mill::new(ctx, "mill", MillArgs::new()).id().map(|host_name| Endpoint { host_name, port: 80 });
        let local = || Endpoint { host_name: "local".to_owned(), port: 1 };
        ctx.export("output", &endpoint);
        let others = pulumi::output(vec![local()]);
        ctx.export("read", endpoint.zip(&others).map(|(one, others)| one.port + others[0].port));
        ctx.export("plain", (&local(), vec![Tier::Gold]));
        ctx.export("waited", ctx.wait(&others.at(0).try_map(|endpoint| Ok(Some(endpoint))))?);
        ctx.export("text", pulumi::to_json(Tier::Gold));
        Mill::new(ctx, "next", MillArgs::new().extra(pulumi::secret(local())));
        Ok(())
    });
    let local = json!({ "hostName": "local", "port": 1 });
    let expected = json!({
        "output": { "hostName": "mill-id", "port": 80 },
        "read": 81,
        "plain": [local, ["Gold"]],
        "waited": local,
        "text": "\"Gold\"",
    });
    assert_eq!(deployment.exports.to_json(), expected);
    assert_eq!(deployment.resource("next").inputs["extra"], Value::from(local).into_secret());
}

#[test]
fn a_value_that_does_not_fit_an_own_type_is_not_quoted() {
    let failure = refuse(Mock::new(), |_| {
        pulumi::output(json!({ "hostName": "h", "port": "hush" })).cast::<Endpoint>().map(|endpoint| endpoint.port);
        Ok(())
    });
    assert!(failure.to_string().ends_with("reading `Endpoint`: invalid type, expected u16"), "{failure}");
}

#[test]
fn the_runtimes_own_conversions_come_before_serdes() {
    fn export(ctx: &pulumi::Context, name: &str, value: impl pulumi::IntoInput<Value>) {
        ctx.export(name, value);
    }

    let deployment = deploy(|ctx| {
        let text: Output<String> = pulumi::secret("a").map(|_| "b").try_map(|_| Ok("c"));
        ctx.export("length", pulumi::unsecret(text).map(|text| text.len()));
        ctx.export("pairs", [("a", [("b", 5_000_000_000)])]);
        export(ctx, "generic", 1 << 40);
        Ok(())
    });
    let expected = json!({ "length": 1, "pairs": { "a": { "b": 5_000_000_000_i64 } }, "generic": 1_i64 << 40 });
    assert_eq!(deployment.exports.to_json(), expected);
}

#[test]
fn a_closure_returns_and_reads_json() {
    let deployment = deploy(|ctx| {
        let document: Output<serde_json::Value> = pulumi::output("a").map(|name| json!({ "names": [name] }));
        ctx.export("text", pulumi::to_json(&document));
        ctx.export("first", document.map(|document| document["names"][0].clone()));
        Ok(())
    });
    assert_eq!(deployment.exports.to_json(), json!({ "text": "{\"names\":[\"a\"]}", "first": "a" }));
}

#[test]
fn any_width_fits_an_integer_or_a_number() {
    let deployment = deploy(|ctx| {
        let (port, names) = (443_u16, ["a", "b"]);
        let _ = MillArgs::new().sails(1_i8).sails(port).sails(Some(1_u128)).sails(pulumi::output(1_u8)).speed(port);
        Mill::new(ctx, "mill", MillArgs::new().sails(names.len()).speed(0.1_f32).extra([1_u64, 2]));
        Ok(())
    });
    let inputs = deployment.resource("mill").inputs.to_json();
    assert_eq!(json!([inputs["sails"], inputs["speed"], inputs["extra"]]), json!([2, 0.1, [1, 2]]));
    let failure = refuse(Mock::new(), |ctx| {
        Mill::new(ctx, "mill", MillArgs::new().sails(u128::MAX));
        Ok(())
    });
    assert_mentions(failure, &["property `sails`", "beyond 2^53"]);
}

#[test]
fn a_path_names_a_file() {
    let path = Path::new("site").join("index.html");
    assert_eq!(Asset::file(&path), Asset::file("site/index.html"));
    assert_eq!(Archive::file(path.parent().unwrap()), Archive::file(String::from("site")));
    let deployment = deploy(|ctx| {
        Mill::new(ctx, "mill", MillArgs::new().label(&path).owners([path.as_path()]));
        Ok(())
    });
    assert_eq!(deployment.resource("mill").inputs["label"], "site/index.html");
}
