//! Replacing, appending and merging, before and after a resource is added.

use serde_json::json;
use terraform_shapes_beta::Thing;
use terraform_shapes_beta::terraform::{append, conditional, map, merge, when};
use terraform_shapes_beta::thing::{PolicyArgs, PolicyScheduleArgs, TimeoutsArgs};

use crate::{block, filled, named, own_keys, written};

#[test]
fn a_setter_replaces_unless_it_is_told_to_add() {
    let base = || named().tags(["a"]).labels([("a", "1"), ("b", "2")]).with_timeouts(|timeouts| timeouts.create("1m"));
    assert_eq!(
        block(|_| base().tags(["b"]).labels([("b", "3")]).timeouts(TimeoutsArgs::new().delete("2m"))),
        json!({ "tags": ["b"], "labels": { "b": "3" }, "timeouts": { "delete": "2m" } })
    );
    assert_eq!(
        block(|_| base().tags(append(["b"])).labels(merge([("b", "3")])).with_timeouts(|t| merge(t.delete("2m")))),
        json!({ "tags": ["a", "b"], "labels": { "a": "1", "b": "3" }, "timeouts": { "create": "1m", "delete": "2m" } })
    );
}

#[test]
fn a_closure_adds_to_what_is_set_at_any_depth() {
    let shared = TimeoutsArgs::new().create("1m");
    let timeouts = |args: crate::ThingArgs| block(|_| args)["timeouts"].take();
    let base = || named().timeouts(&shared);
    assert_eq!(timeouts(base().with_timeouts(|t| t.delete("2m"))), json!({ "create": "1m", "delete": "2m" }));
    assert_eq!(timeouts(base().with_timeouts(|t| t.create(None::<&str>).delete("2m"))), json!({ "delete": "2m" }));
    assert_eq!(timeouts(base().with_timeouts(|_| None::<TimeoutsArgs>)), json!({ "create": "1m" }));
    let cleared = base().timeouts(None::<TimeoutsArgs>);
    assert_eq!(timeouts(cleared.with_timeouts(|t| t.delete("2m"))), json!({ "delete": "2m" }));

    let schedule = |change: fn(PolicyArgs<_>) -> PolicyArgs| {
        block(|_| filled().with_policy(change))["policy"][0]["schedule"][0].take()
    };
    assert_eq!(schedule(|p| p.with_schedule(|s| s.zone("CET"))), json!({ "zone": "CET", "daily": [{ "hour": 3 }] }));
    assert_eq!(schedule(|p| p.schedule(PolicyScheduleArgs::new().zone("CET"))), json!({ "zone": "CET" }));
}

#[test]
fn a_closure_with_a_condition_keeps_what_is_set_in_both_cases() {
    let (base, test) = (named().timeouts(TimeoutsArgs::new().create("1m")), terraform_shapes_beta::terraform::raw("t"));
    let written = block(|_| base.clone().with_timeouts(|t| when(test, t.delete("2m"))));
    assert_eq!(written["timeouts"], json!({ "create": "1m", "delete": r#"${t ? "2m" : null}"# }));
    let written = block(|_| base.with_timeouts(|t| conditional(test, t.clone().create("3m"), t.delete("2m"))));
    assert_eq!(written["timeouts"], json!({ "create": r#"${t ? "3m" : "1m"}"#, "delete": r#"${t ? null : "2m"}"# }));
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
