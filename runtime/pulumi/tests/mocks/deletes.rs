//! Faults that would have the engine delete resources.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use pulumi::mock::Mock;
use pulumi::{Alias, Error, InvokeOptions, Output, Value, map};

use crate::sdk::{Mill, MillArgs};
use crate::{GROUP, THING, assert_mentions, deploy, options, refuse, thing, thing_with};

#[test]
fn the_run_waits_for_work_whose_handles_were_dropped() {
    let (returned, main_is_over) = mpsc::channel::<()>();
    let mock = Mock::new().on_invoke(|_| Ok(Value::new([("name", "from-invoke")])));
    let deployment = mock.run(move |ctx| {
        let _returned = returned;
        thing(ctx, "first", map! {}).id().apply(ctx, move |ctx, _| {
            let _ = main_is_over.recv();
            thread::sleep(Duration::from_millis(50));
            let name = ctx.invoke("test:index:name", map! {}, InvokeOptions::new()).get("name").cast::<String>();
            Ok(name.apply(ctx, |ctx, name| Ok(thing(ctx, &name, map! {}))))
        });
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_eq!(deployment.resource("from-invoke").token, THING);
    assert!(deployment.completed);
}

#[test]
fn a_registration_that_can_never_start_fails_the_run() {
    let failure = refuse(Mock::new(), |ctx| {
        let (id, resolver) = ctx.deferred::<String>();
        resolver.resolve(thing(ctx, "snake", map! { "tail" => id }).id());
        Ok(())
    });
    assert_mentions(failure, &["depend on each other", "\"snake\""]);
}

#[test]
fn an_error_from_the_program_fails_the_run_and_keeps_the_old_exports() {
    let failure = refuse(Mock::new(), |ctx| {
        ctx.export("first", thing(ctx, "first", map! {}).id());
        Err("out of flour".into())
    });
    assert_eq!(failure.to_string(), "out of flour");
    assert!(failure.deployment.exports.is_null());
}

#[test]
fn a_panic_in_the_program_fails_the_run() {
    assert_mentions(refuse(Mock::new(), |_| panic!("jammed")), &["panicked: jammed"]);
}

#[test]
fn a_panic_in_a_closure_fails_the_run_even_if_recovered() {
    let failure = refuse(Mock::new(), |ctx| {
        thing(ctx, "first", map! {}).id().map(|_| -> bool { panic!("jammed") }).recover(|_| true);
        Ok(())
    });
    assert_mentions(failure, &["jammed"]);
}

#[test]
fn failures_that_nobody_awaits_fail_the_run() {
    type Program = fn(&pulumi::Context);
    let programs: [(&str, Program); 5] = [
        ("no good", |ctx| drop(pulumi::output(1).apply(ctx, |_, _: i64| Err::<(), _>("no good".into())))),
        ("no good", |_| drop(pulumi::output(true).try_map(|_| Err::<(), _>("no good".into())))),
        ("expected a boolean", |ctx| drop(thing(ctx, "first", map! {}).id().cast::<bool>().map(drop))),
        ("test:index:lost", |ctx| drop(ctx.invoke("test:index:lost", map! {}, InvokeOptions::new()))),
        ("no good", |ctx| drop(ctx.component(GROUP, "group", options(), |_| Err::<(), _>("no good".into())))),
    ];
    for (message, program) in programs {
        let failure = refuse(Mock::new(), |ctx| {
            program(ctx);
            Ok(())
        });
        assert_mentions(failure, &[message]);
    }
}

#[test]
fn a_failed_resource_stops_its_dependents_only_and_is_reported_once() {
    let mock = Mock::new().on_resource(|it| if it.name == "broken" { Err("quota".into()) } else { Ok(Value::Null) });
    let failure = refuse(mock, |ctx| {
        let broken = thing(ctx, "broken", map! {});
        thing(ctx, "dependent", map! { "of" => broken.id() });
        thing_with(ctx, "child", options().parent(&broken));
        thing(ctx, "recovered", map! { "of" => broken.id().recover(|_| "nothing") });
        ctx.export("independent", thing(ctx, "independent", map! {}).id());
        ctx.export("broken", broken.id());
        Ok(())
    });
    let mut names: Vec<_> = failure.deployment.resources.iter().map(|resource| resource.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["broken", "independent", "recovered"]);
    assert_eq!(failure.to_string(), "test:index:Thing \"broken\": quota");
    assert_eq!(
        failure.deployment.exports,
        Value::new(map! { "broken" => Value::Unknown, "independent" => "independent-id" })
    );
}

#[test]
fn catching_an_error_in_one_place_does_not_excuse_a_resource_that_it_stopped() {
    let failure = refuse(Mock::new(), |ctx| {
        let failed: Output<String> = pulumi::output("x").try_map(|_| Err::<String, _>(Error::new("no good")));
        ctx.export("caught", failed.recover(|_| "fine"));
        thing(ctx, "stopped", map! { "of" => failed });
        Ok(())
    });
    assert_mentions(failure, &["\"stopped\": property `of`: no good"]);
}

#[test]
fn an_output_that_the_provider_omits_is_known_in_an_update() {
    let program = |ctx: &pulumi::Context| {
        let omitted = thing(ctx, "first", map! {}).output::<Option<String>>("omitted");
        omitted.apply(ctx, |ctx, value| Ok(thing(ctx, "second", map! { "was" => value.is_some() })));
        Ok(())
    };
    assert_eq!(deploy(program).resource("second").inputs["was"], false);
    assert_eq!(Mock::new().preview(true).run(program).unwrap().resources.len(), 1);
}

#[test]
fn an_output_that_the_provider_omits_falls_back_to_the_input() {
    let deployment = Mock::new().on_resource(|_| Ok(Value::new([("size", Value::Null)]))).run(|ctx| {
        ctx.export("size", thing(ctx, "first", map! { "size" => 3 }).output::<i64>("size"));
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports["size"], 3);
}

#[test]
fn urns_keep_tokens_names_and_parents() {
    let deployment = Mock::new().project("farm").stack("dev").run(|ctx| {
        ctx.component(GROUP, "outer", options(), |ctx| {
            let mill = Mill::new(ctx, "Wind mill::1", MillArgs::new());
            thing_with(ctx, "adopted", options().parent(&mill));
            mill.id().apply(ctx, |ctx, _| Ok(thing(ctx, "late", map! {})));
            Ok(())
        })
    });
    let deployment = deployment.unwrap();
    let urn = |name| deployment.resource(name).urn.strip_prefix("urn:pulumi:dev::farm::test:index:Group$").unwrap();
    assert_eq!(urn("Wind mill::1"), "mill:grain/windMill:WindMill::Wind mill::1");
    assert_eq!(urn("adopted"), "mill:grain/windMill:WindMill$test:index:Thing::adopted");
    assert_eq!(urn("late"), "test:index:Thing::late");
}

#[test]
fn aliases_of_the_caller_and_the_schema_are_all_sent() {
    let deployment = deploy(|ctx| {
        let old = thing(ctx, "old", map! {});
        let aliases = [Alias::urn("urn:gone"), Alias::new().name("was").no_parent(), Alias::new().parent(&old)];
        Mill::new_with(ctx, "mill", MillArgs::new(), options().aliases(aliases));
        Ok(())
    });
    let expected = [
        Value::new("urn:gone"),
        Value::new(map! { "name" => "was", "noParent" => true }),
        Value::new([("parent", &deployment.resource("old").urn)]),
        Value::new([("type", "mill:index:Mill")]),
    ];
    assert_eq!(deployment.resource("mill").aliases, expected);

    let failure = refuse(Mock::new(), |ctx| {
        thing_with(ctx, "new", options().aliases([Alias::new().name(Output::<String>::unknown())]));
        thing_with(ctx, "imported", options().import(Output::<String>::unknown()));
        Ok(())
    });
    assert_mentions(failure, &["alias is not known", "id to import is not known"]);
}

#[test]
fn protection_is_sent_only_when_set() {
    let deployment = deploy(|ctx| {
        let kept = thing_with(ctx, "kept", options().protect(true).retain_on_delete(true).import("found"));
        thing_with(ctx, "inherits", options().parent(&kept).deleted_with(&kept));
        thing_with(ctx, "overrides", options().parent(&kept).protect(false).retain_on_delete(false));
        Ok(())
    });
    let protection = |name| (deployment.resource(name).protect, deployment.resource(name).retain_on_delete);
    assert_eq!(protection("kept"), (Some(true), Some(true)));
    assert_eq!(protection("inherits"), (None, None));
    assert_eq!(protection("overrides"), (Some(false), Some(false)));
    assert_eq!(deployment.resource("kept").import.as_deref(), Some("found"));
    assert_eq!(deployment.resource("inherits").deleted_with.as_ref(), Some(&deployment.resource("kept").urn));
}

#[test]
fn protection_is_passed_down_for_an_engine_that_does_not() {
    let deployment = Mock::new().features(["secrets"]).run(|ctx| {
        ctx.component(GROUP, "group", options().protect(true), |ctx| Ok(thing(ctx, "child", map! {})))?;
        Ok(())
    });
    assert_eq!(deployment.unwrap().resource("child").protect, Some(true));
}

#[test]
fn an_option_that_the_engine_lacks_is_refused_by_name() {
    let failure = refuse(Mock::new().features(["secrets"]), |ctx| {
        let other = thing(ctx, "other", map! {});
        thing_with(ctx, "a", options().deleted_with(&other));
        thing_with(ctx, "b", options().replace_with(&other));
        thing_with(ctx, "c", options().replacement_trigger(1));
        thing_with(ctx, "d", options().aliases([Alias::new().name("x")]));
        thing_with(ctx, "e", options().hide_diffs(["x"]));
        thing_with(ctx, "f", options().env_var_mappings([("A", "B")]));
        crate::sdk::bridged(ctx, "g");
        Ok(())
    });
    assert_mentions(&failure, &["`deleted_with`", "`replace_with`", "`replacement_trigger`", "`aliases`"]);
    assert_mentions(&failure, &["`hide_diffs`", "`env_var_mappings`", "parameterization"]);
    assert_eq!(failure.deployment.resources.len(), 1);
}
