//! Waits that could last for ever: for a component's closures, and for a `Resolver`.

use std::time::Duration;

use pulumi::mock::{Deployment, Mock, Severity};
use pulumi::{Context, InvokeOptions, Output, Resource, Result, Value, map};

use crate::{GROUP, assert_mentions, deploy, names, options, refuse, thing, thing_with};

fn impatient() -> Mock {
    Mock::new().resolver_timeout(Duration::ZERO)
}

fn warnings(deployment: &Deployment) -> Vec<&str> {
    deployment.logs.iter().filter(|log| log.severity == Severity::Warning).map(|log| log.message.as_str()).collect()
}

/// A component whose closure registers `child` once `gate` has resolved.
fn late_group(ctx: &Context, gate: Output<String>, input: Output<String>) -> Result<Resource> {
    ctx.component(GROUP, "group", options(), |ctx| {
        thing(ctx, "early", map! {});
        gate.apply(ctx, |ctx, _| Ok(thing(ctx, "child", map! { "input" => input })));
        Ok(ctx.owner().clone())
    })
}

#[test]
fn a_component_stands_for_the_children_that_its_closures_register() {
    let deployment = Mock::new().on_invoke(|_| Ok(Value::Null)).run(|ctx| {
        let (gate, open) = ctx.deferred::<String>();
        let outer = ctx.component(GROUP, "outer", options(), |ctx| {
            gate.apply(ctx, |ctx, _| {
                let first = thing(ctx, "first", map! {}).id();
                first.clone().apply(ctx, |ctx, _| late_group(ctx, first.clone(), first));
                Ok(())
            });
            Ok(ctx.owner().clone())
        })?;
        thing_with(ctx, "after", options().depends_on(&outer));
        ctx.invoke("test:index:function", map! {}, InvokeOptions::new().depends_on(&outer));
        open.resolve(thing(ctx, "gate", map! {}).id());
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_eq!(names(&deployment.resource("after").dependencies), ["child", "early", "first"]);
    assert_eq!(names(&deployment.invocations[0].dependencies), ["child", "early", "first"]);
    assert!(deployment.logs.is_empty());
}

#[test]
fn a_part_of_a_component_that_waits_for_the_dependent_is_not_waited_for() {
    type Group = fn(&Context, Output<String>) -> Result<Resource>;
    let groups: [Group; 3] = [
        |ctx, after| late_group(ctx, after, pulumi::output("input")),
        |ctx, after| late_group(ctx, pulumi::output("gate"), after),
        |ctx, after| {
            ctx.component(GROUP, "group", options(), |ctx| {
                thing(ctx, "early", map! {});
                pulumi::output(true).apply(ctx, move |ctx, _| Ok(thing(ctx, "child", [("input", ctx.wait(&after)?)])));
                Ok(ctx.owner().clone())
            })
        },
    ];
    for group in groups {
        let deployment = deploy(|ctx| {
            let (after, resolver) = ctx.deferred();
            let group = group(ctx, after)?;
            thing_with(ctx, "bystander", options().depends_on(&group));
            resolver.resolve(thing_with(ctx, "after", options().depends_on(&group)).id());
            Ok(())
        });
        assert_eq!(names(&deployment.resource("after").dependencies), ["early"]);
        assert_eq!(names(&deployment.resource("bystander").dependencies), ["child", "early"]);
        assert_mentions(warnings(&deployment).concat(), &["\"after\" depends on test:index:Group \"group\""]);
        assert_eq!(warnings(&deployment).len(), 1);
    }
}

#[test]
fn nor_is_one_whose_resolver_is_held_up_by_the_dependent() {
    let deployment = impatient().run(|ctx| {
        let (gate, open) = ctx.deferred();
        let group = late_group(ctx, gate, pulumi::output("input"))?;
        open.resolve(ctx.wait(&thing_with(ctx, "after", options().depends_on(group)).id())?);
        Ok(())
    });
    assert_eq!(deployment.unwrap().resource("child").inputs["input"], "input");
}

#[test]
fn a_member_does_not_wait_for_the_closures_of_its_own_component() {
    let deployment = Mock::new().on_invoke(|_| Ok(Value::new([("name", "found")]))).run(|ctx| {
        ctx.component(GROUP, "group", options(), |ctx| {
            let member = thing_with(ctx, "member", options().depends_on(ctx.owner()));
            let found = ctx.invoke("test:index:find", map! {}, InvokeOptions::new().depends_on(ctx.owner()));
            member.id().zip(found).apply(ctx, |ctx, _| Ok(thing_with(ctx, "late", options().depends_on(ctx.owner()))));
            Ok(())
        })
    });
    let deployment = deployment.unwrap();
    assert_eq!(names(&deployment.resource("late").dependencies), ["member"]);
    assert!(deployment.logs.is_empty());
}

#[test]
fn a_closure_that_fails_stops_what_depends_on_its_component() {
    let failure = refuse(Mock::new(), |ctx| {
        let group = late_group(ctx, Output::failed("no good"), pulumi::output("input"))?;
        thing_with(ctx, "after", options().depends_on(group));
        Ok(())
    });
    assert_eq!(failure.to_string(), "no good");
    assert!(failure.deployment.resources.iter().all(|resource| resource.name != "after"));
}

#[test]
fn a_resolver_that_waits_for_its_own_output_is_a_cycle() {
    let programs: [fn(&Context); 4] = [
        |ctx| {
            let (own, resolver) = ctx.deferred::<bool>();
            own.map(move |value| resolver.resolve(value));
        },
        |ctx| {
            let (own, resolver) = ctx.deferred::<String>();
            thing(ctx, "snake", map! { "tail" => own }).id().map(move |id| resolver.resolve(id));
        },
        |ctx| {
            let [(left, to_left), (right, to_right)] = [ctx.deferred::<bool>(), ctx.deferred()];
            left.map(move |value| to_right.resolve(value));
            right.map(move |value| to_left.resolve(value));
        },
        |ctx| std::mem::forget(ctx.deferred::<bool>()),
    ];
    for program in programs {
        let failure = refuse(impatient(), |ctx| {
            program(ctx);
            Ok(())
        });
        assert_mentions(failure, &["depend on each other", "the `Resolver` made at ", "cycles.rs:"]);
    }
}

#[test]
fn waiting_for_an_output_before_using_its_resolver_fails() {
    fn wait_first(ctx: &Context) -> Result<()> {
        let (own, resolver) = ctx.deferred::<bool>();
        resolver.resolve(ctx.wait(&own)?);
        Ok(())
    }
    assert_mentions(refuse(impatient(), wait_first), &["depends on the code that is waiting"]);
    let failure = refuse(impatient(), |ctx| {
        pulumi::output(true).apply(ctx, |ctx, _| wait_first(ctx));
        Ok(())
    });
    assert_mentions(failure, &["depends on the code that is waiting"]);
}
