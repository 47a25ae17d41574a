//! Replacing, appending and merging, before and after a resource is added.

use serde_json::json;
use terraform_shapes_beta::Thing;
use terraform_shapes_beta::terraform::{append, map, merge};

use crate::{block, filled, named, own_keys, written};

#[test]
fn a_setter_replaces_unless_it_is_told_to_add() {
    let base = || named().tags(["a"]).labels([("a", "1"), ("b", "2")]).with_timeouts(|timeouts| timeouts.create("1m"));
    assert_eq!(
        block(|_| base().tags(["b"]).labels([("b", "3")]).with_timeouts(|timeouts| timeouts.delete("2m"))),
        json!({ "tags": ["b"], "labels": { "b": "3" }, "timeouts": { "delete": "2m" } })
    );
    assert_eq!(
        block(|_| base().tags(append(["b"])).labels(merge([("b", "3")])).with_timeouts(|t| merge(t.delete("2m")))),
        json!({ "tags": ["a", "b"], "labels": { "a": "1", "b": "3" }, "timeouts": { "create": "1m", "delete": "2m" } })
    );
}

#[test]
fn a_resource_that_was_added_can_be_changed_at_any_depth() {
    let json = written(|stack| {
        let thing = Thing::new(stack, "t", filled());
        stack.edit(&thing, |args| {
            let args = args.with_policy(|policy| {
                merge(policy.note("new").with_schedule(|schedule| {
                    merge(
                        schedule
                            .with_nightly(|nightly| nightly.hour(1))
                            .daily(None::<terraform_shapes_beta::terraform::Value>),
                    )
                }))
            });
            args.name("renamed").add_rule(|rule| rule.port(22))
        });
    });
    assert_eq!(json["resource"]["shapes_thing"]["t"]["name"], "renamed");
    let thing = own_keys(&json, "t");
    assert_eq!(
        thing["policy"],
        json!([{ "note": "new", "schedule": [{ "zone": "UTC", "nightly": [{ "hour": 1 }] }] }])
    );
    assert_eq!(thing["rule"], json!([{ "port": 80, "var": [{ "host": "h" }] }, { "port": 443 }, { "port": 22 }]));
    assert_eq!(thing["tags"], json!(["a", "b"]));
}

#[test]
fn references_can_be_added_to() {
    let written = block(|other| {
        let args = named().tags(other.tags()).labels(other.labels()).timeouts(other.timeouts());
        args.tags(append(["c"])).labels(merge(map! { "id" => other.id() })).with_timeouts(|t| merge(t.delete("2m")))
    });
    let expected = json!({
        "tags": r#"${concat([for k1, v1 in ((@.tags == null) ? [] : @.tags) : v1], ["c"])}"#,
        "labels": r#"${merge(@.labels, {"id" = @.id})}"#,
        "timeouts": { "create": "${one(@.timeouts[*].create)}", "delete": "2m" },
    });
    assert_eq!(written.to_string().replace("shapes_thing.other", "@"), expected.to_string());
}
