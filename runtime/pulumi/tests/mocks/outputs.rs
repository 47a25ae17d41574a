//! Mapping, combining and waiting for outputs.

use std::sync::{Arc, Barrier};
use std::thread;

use pulumi::mock::{Mock, Severity};
use pulumi::serde_json::json;
use pulumi::{Error, Map, Output, Value, list, map};

use crate::{GROUP, assert_mentions, deploy, names, options, refuse, thing};

#[test]
fn outputs_combine_format_and_project() {
    let deployment = deploy(|ctx| {
        let server = thing(ctx, "server", map! { "ports" => [80, 443], "tags" => [("env", "dev")] });
        let (ports, tags) = (server.output::<Vec<i64>>("ports"), server.output::<Map<String>>("tags"));
        let scheme = "https";
        ctx.export("url", pulumi::format!("{scheme}://{}:{:05}/{:.1}", server.id(), ports.at(1), 0.26));
        ctx.export("zip", ports.zip(&tags).map(|(ports, tags)| ports.len() + tags.len()));
        ctx.export("all", pulumi::all(vec![tags.get("env").unwrap(), tags.get("none").unwrap_or("default")]));
        ctx.export("absent", list![tags.get("none")]);
        ctx.export("nested", Output::<Vec<String>>::new(list!["a", server.id()]).map(|items| items.join("+")));
        Ok(())
    });
    let expected = json!({
        "url": "https://server-id:00443/0.3", "zip": 3, "all": ["dev", "default"], "absent": [null], "nested": "a+server-id",
    });
    assert_eq!(deployment.exports.to_json(), expected);
}

#[test]
fn an_absent_output_is_not_formatted() {
    let failure = refuse(Mock::new(), |ctx| {
        ctx.export(
            "url",
            pulumi::format!("https://{}", thing(ctx, "server", map! {}).output::<Option<String>>("host")),
        );
        Ok(())
    });
    assert_mentions(failure, &["property `url`", "\"server\".host is absent"]);
}

#[test]
fn an_unknown_skips_closures_and_keeps_its_place_and_dependencies() {
    let deployment = Mock::new().preview(true).run(|ctx| {
        let first = thing(ctx, "first", map! { "given" => 1 });
        let skipped = first.id().map(|_| -> String { unreachable!("the id is unknown") });
        thing(ctx, "second", map! { "list" => list![first.output::<i64>("given"), skipped] });
        assert_mentions(ctx.wait(&first.id()).unwrap_err(), &["\"first\".id", "not known yet"]);
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_eq!(deployment.resource("second").inputs["list"], Value::new(list![1, Value::Unknown]));
    assert_eq!(names(&deployment.resource("second").dependencies), ["first"]);
}

#[test]
fn a_recovered_error_does_not_fail_the_run() {
    let deployment = deploy(|ctx| {
        let number = pulumi::output("x").try_map(|text| Ok(text.parse::<i64>()?.to_string()));
        ctx.export("number", number.recover(|error: Error| error.to_string()));
        Ok(())
    });
    assert_eq!(deployment.exports["number"], "invalid digit found in string");
}

#[test]
fn closures_run_side_by_side_and_may_wait_for_each_other() {
    let deployment = deploy(|ctx| {
        let meeting = Arc::new(Barrier::new(4));
        for meeting in vec![meeting; 4] {
            pulumi::output(true).map(move |_| meeting.wait().is_leader());
        }
        // More closures wait than the pool runs at once, and what they wait for is queued behind them.
        let (gate, open) = ctx.deferred::<i64>();
        let waiting =
            vec![gate; 100].into_iter().map(|gate| pulumi::output(true).apply(ctx, move |ctx, _| ctx.wait(&gate)));
        ctx.export("sum", pulumi::all(waiting.collect::<Vec<_>>()).map(|numbers| numbers.iter().sum::<i64>()));
        open.resolve(pulumi::output(true).map(|_| 2));
        Ok(())
    });
    assert_eq!(deployment.exports["sum"], 200);
}

#[test]
fn waiting_for_oneself_fails_instead_of_hanging() {
    let failure = refuse(Mock::new(), |ctx| {
        let (own, resolver) = ctx.deferred::<bool>();
        resolver.resolve(pulumi::output(true).apply(ctx, move |ctx, _| ctx.wait(&own)));
        Ok(())
    });
    assert_mentions(failure, &["depends on the code that is waiting"]);
}

#[test]
fn components_can_use_each_others_outputs() {
    let deployment = deploy(|ctx| {
        let pair = |name: &str, other: Output<String>| {
            ctx.component_with(GROUP, name, map! { "size" => 2 }, options(), |ctx| {
                let own = thing(ctx, &format!("{name}-own"), map! {}).id();
                thing(ctx, &format!("{name}-link"), map! { "to" => other });
                own.apply(ctx, |ctx, id| {
                    ctx.export("late", id);
                    ctx.info("linked");
                    Ok(())
                });
                Ok(own)
            })
        };
        let (right, resolver) = ctx.deferred();
        resolver.resolve(pair("right", pair("left", right)?)?);
        Ok(())
    });
    let left = deployment.resource("left");
    assert_eq!(deployment.resource("left-link").inputs["to"], "right-own-id");
    assert_eq!(
        (left.inputs.to_json(), left.outputs.to_json()),
        (json!({ "size": 2 }), json!({ "late": "left-own-id" }))
    );
    assert!(deployment.logs.iter().any(|log| log.severity == Severity::Info && log.urn.as_ref() == Some(&left.urn)));
}

#[test]
fn a_resolver_keeps_the_run_alive_and_must_be_used() {
    let deployment = deploy(|ctx| {
        let (answer, resolver) = ctx.deferred::<i64>();
        ctx.export("answer", answer);
        thread::spawn(move || {
            thread::sleep(std::time::Duration::from_millis(30));
            resolver.resolve(42);
        });
        Ok(())
    });
    assert_eq!(deployment.exports["answer"], 42);

    let failure = refuse(Mock::new(), |ctx| {
        ctx.export("answer", ctx.deferred::<i64>().0);
        Ok(())
    });
    assert_mentions(failure, &["never resolved"]);
}

#[test]
fn programs_may_use_threads_and_an_async_runtime() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let deployment = runtime.block_on(async {
        deploy(|ctx| {
            thread::scope(|scope| {
                for name in ["a", "b", "c"] {
                    scope.spawn(move || ctx.export(name, ctx.wait(&thing(ctx, name, map! {}).id()).unwrap()));
                }
            });
            Ok(())
        })
    });
    assert_eq!(deployment.exports.to_json(), json!({ "a": "a-id", "b": "b-id", "c": "c-id" }));
}
