//! Each kind of attribute and block, from literals and from references.

use serde_json::json;
use terraform_shapes_beta::terraform::{self, Tuple, conditional, list, map, when};
use terraform_shapes_beta::thing::*;

use crate::{block, named};

#[test]
fn unset_properties_are_left_out_and_empty_ones_kept() {
    assert_eq!(block(|_| named().tags(["a"]).tags(None::<[&str; 0]>).rule(list![]).mount(map! {})), json!({}));
    assert_eq!(
        block(|_| named().tags(list![]).labels(map! {}).marker(MarkerArgs::new())),
        json!({ "tags": [], "labels": {}, "marker": [{}] })
    );
}

#[test]
fn each_nesting_has_its_form() {
    let written = block(|_| {
        named()
            .with_timeouts(|timeouts| timeouts.create("5m"))
            .with_defaults(|defaults| defaults.map("m"))
            .with_option(|option| option.mode("fast"))
            .with_owner(|owner| owner.email("e"))
            .add_settings(|setting| setting.key("k"))
            .add_rule(|rule| rule.port(5_000_000_000_i64))
            .mount([("${label}", MountArgs::new().path("${path}"))])
    });
    let expected = json!({
        "timeouts": { "create": "5m" },
        "defaults": { "map": "m" },
        "option": [{ "mode": "fast" }],
        "owner": { "email": "e" },
        "settings": [{ "key": "k" }],
        "rule": [{ "port": 5_000_000_000_i64 }],
        "mount": { "${label}": { "path": "$${path}" } },
    });
    assert_eq!(written, expected);
}

#[test]
fn an_object_type_has_every_key() {
    let written =
        block(|_| named().add_ranges(|range| range.cidr("c")).pair(Tuple(("a", Pair1Args::new().weight(0.5)))));
    let expected = json!({
        "ranges": [{ "cidr": "c", "name": null, "odd key": null }],
        "pair": ["a", { "weight": 0.5, "note": null }],
    });
    assert_eq!(written, expected);
}

#[test]
fn dynamic_takes_anything_and_map_keys_stay_literal() {
    let written = block(|other| named().anything(map! { "${k}" => list![1, true, other.id()], "//" => "%{ if }" }));
    assert_eq!(written, json!({ "anything": { "$${k}": [1, true, "${shapes_thing.other.id}"], "//": "%%{ if }" } }));
}

#[test]
fn equal_blocks_have_a_type_each() {
    use terraform_shapes_beta::{net_gate, net_gate_access};
    let at_three = PolicyScheduleDailyArgs::new().hour(3);
    let schedule =
        PolicyScheduleArgs::new().zone("UTC").daily(&at_three).nightly(PolicyScheduleNightlyArgs::new().hour(3));
    let expected = json!({ "zone": "UTC", "daily": [{ "hour": 3 }], "nightly": [{ "hour": 3 }] });
    assert_eq!(terraform::to_json(schedule).unwrap(), format!("{expected:#}\n"));
    assert_ne!(std::any::TypeId::of::<net_gate::AccessViewArgs>(), std::any::TypeId::of::<net_gate_access::ViewArgs>());
}

#[test]
fn a_loop_is_a_dynamic_block_that_keeps_its_place_among_fixed_ones() {
    let written = block(|other| {
        let rules = other.rule().map(|rule| {
            let vars =
                rule.var().map(|var| RuleVarArgs::new().host(terraform::format!("{}:{}", var.host(), rule.port())));
            RuleArgs::new().port(rule.port() + 1).var(vars)
        });
        named().rule(rules).add_rule(|rule| rule.port(22))
    });
    let vars = json!([{
        "for_each": "${it1.value.var}", "iterator": "it2", "content": { "host": "${it2.value.host}:${it1.value.port}" },
    }]);
    let rules = json!([
        {
            "for_each": "${shapes_thing.other.rule}",
            "iterator": "it1",
            "content": { "port": "${it1.value.port + 1}", "dynamic": { "var": vars } },
        },
        { "for_each": [0], "iterator": "it1", "content": { "port": 22 } },
    ]);
    assert_eq!(written, json!({ "dynamic": { "rule": rules } }));
}

#[test]
fn a_loop_into_an_attribute_is_an_expression() {
    let written = block(|other| named().ranges(other.tags().map(|tag| RangesArgs::new().cidr(tag))));
    let tags = "((shapes_thing.other.tags == null) ? [] : shapes_thing.other.tags)";
    let ranges = format!(r#"${{[for k1, v1 in {tags} : {{"cidr" = v1, "name" = null, "odd key" = null}}]}}"#);
    assert_eq!(written, json!({ "ranges": ranges }));
}

#[test]
fn blocks_with_labels_loop_over_a_map() {
    let paths = terraform::Ref::<terraform::Map<String>>::new([("data", "/data")]);
    let written = block(|_| named().mount(paths.map_values(|_, path| MountArgs::new().path(path))));
    let mount = json!([{
        "for_each": { "data": "/data" }, "iterator": "it1", "labels": ["${it1.key}"], "content": { "path": "${it1.value}" },
    }]);
    assert_eq!(written, json!({ "dynamic": { "mount": mount } }));
}

#[test]
fn a_condition_leaves_a_block_out_or_chooses_its_values() {
    let written = block(|other| {
        let test = other.name().equals("n");
        let timeouts = conditional(test, TimeoutsArgs::new().create("1m"), TimeoutsArgs::new().delete("2m"));
        named().marker(when(test, MarkerArgs::new())).timeouts(timeouts)
    });
    let test = r#"(shapes_thing.other.name == "n")"#;
    let expected = json!({
        "timeouts": { "create": format!(r#"${{{test} ? "1m" : null}}"#), "delete": format!(r#"${{{test} ? null : "2m"}}"#) },
        "dynamic": { "marker": [{ "for_each": format!("${{{test} ? [0] : []}}"), "iterator": "it1", "content": {} }] },
    });
    assert_eq!(written, expected);
}

#[test]
fn a_fallback_for_a_block_leaves_it_one_block() {
    let written = block(|other| named().timeouts(other.timeouts().unwrap_or(TimeoutsArgs::new().create("1m"))));
    let create = r#"${(shapes_thing.other.timeouts == null) ? "1m" : one(shapes_thing.other.timeouts[*].create)}"#;
    assert_eq!(written["timeouts"]["create"], create);
}

#[test]
fn a_block_that_was_read_is_copied_key_by_key() {
    let written = block(|other| named().policy(other.policy()).rule([other.rule().at(0)]));
    let policy = &written["dynamic"]["policy"][0];
    assert_eq!(policy["for_each"], "${shapes_thing.other.policy}");
    let daily = &policy["content"]["dynamic"]["schedule"][0]["content"]["dynamic"]["daily"][0];
    assert_eq!(
        *daily,
        json!({ "for_each": "${it2.value.daily}", "iterator": "it3", "content": { "hour": "${it3.value.hour}" } })
    );
    let rule = written["dynamic"]["rule"][0]["content"].as_object().unwrap();
    assert_eq!(rule.keys().collect::<Vec<_>>(), ["dynamic", "port"], "only the provider sets `serial`");
}

#[test]
fn an_attribute_that_was_read_loses_what_only_the_provider_sets() {
    let written = block(|other| named().owner(other.owner()).settings(other.settings()));
    assert!(written["owner"].as_str().unwrap().contains(r#"merge(shapes_thing.other.owner, {"serial" = null})"#));
    assert!(written["settings"].as_str().unwrap().contains(r#"merge(v2, {"serial" = null})"#));
}

#[test]
fn a_library_can_pass_inputs_on() {
    fn rule(port: impl terraform::IntoInput<f64>, host: impl terraform::IntoInput<String>) -> RuleArgs {
        RuleArgs::new().port(port).add_var(|var| var.host(host))
    }
    fn tagged(tag: impl terraform::IntoInput<String>, kind: impl terraform::IntoInput<String>) -> crate::ThingArgs {
        #[expect(deprecated, reason = "the schema deprecates it")]
        named().tags([tag]).r#type(kind)
    }
    let written = block(|other| tagged("t", "k").rule(vec![rule(1, other.id())]));
    let rule = json!([{ "port": 1, "var": [{ "host": "${shapes_thing.other.id}" }] }]);
    assert_eq!(written, json!({ "tags": ["t"], "type": "k", "rule": rule }));
}
