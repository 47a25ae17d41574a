//! What a Rust programmer writes first: other error types, async closures, and resources of mixed types.

use std::error::Error as StdError;
use std::num::ParseIntError;
use std::time::Duration;
use std::{fmt, io};

use anyhow::Context as _;
use pulumi::mock::Mock;
use pulumi::{Context, Error, InvokeOptions, Output, Result, StackReference, Value, list, map};

use crate::sdk::{Mill, MillArgs};
use crate::{GROUP, THING, assert_mentions, deploy, names, options, provider, refuse, secret, thing, thing_with};

#[derive(Debug, PartialEq)]
struct Jammed(String);

impl fmt::Display for Jammed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("jammed")
    }
}

impl StdError for Jammed {}

fn with_anyhow(ctx: &Context) -> anyhow::Result<()> {
    ctx.export("size", ctx.config().require::<i64>("size").context("sizing")?);
    Ok(())
}

fn with_box(ctx: &Context) -> Result<(), Box<dyn StdError>> {
    ctx.export("size", ctx.config().require::<i64>("size")?);
    Ok(())
}

fn with_sendable_box(ctx: &Context) -> Result<(), Box<dyn StdError + Send + Sync>> {
    ctx.export("size", ctx.config().require::<i64>("size")?);
    Ok(())
}

#[test]
fn a_program_may_have_any_error_type() {
    let runs: [fn(Mock) -> _; 6] = [
        |mock| mock.run(with_anyhow),
        |mock| mock.run(with_box),
        |mock| mock.run(with_sendable_box),
        |mock| mock.run(|ctx| Ok(with_anyhow(ctx)?)),
        |mock| mock.run(|ctx| ctx.component(GROUP, "group", options(), |_| Ok(with_box(ctx)?))),
        |mock| {
            let program = |ctx: &Context| Ok(with_box(ctx)?);
            mock.run(program)
        },
    ];
    for run in runs {
        assert_eq!(run(Mock::new().config("size", "3")).unwrap().exports["size"], 3);
        let failure = run(Mock::new()).unwrap_err().to_string();
        assert_eq!(failure.matches("`project:size` is required").count(), 1, "{failure}");
    }
}

#[test]
fn the_source_is_kept_through_every_conversion() {
    fn grind() -> Result<()> {
        Err(Jammed("stone".to_owned()))?
    }
    let error = grind().unwrap_err().context("grinding");
    assert_eq!(error.downcast_ref(), Some(&Jammed("stone".to_owned())));

    let wrapped = anyhow::Error::from(error).context("milling");
    assert!(wrapped.downcast_ref::<Error>().is_some() && wrapped.root_cause().is::<Jammed>());
    let back = Error::from(wrapped);
    assert_eq!(back.to_string(), "milling: grinding: jammed");
    assert!(back.downcast_ref::<Jammed>().is_some() && back.downcast_ref::<io::Error>().is_none());
    assert!(std::thread::spawn(move || back.source().is_none()).join().unwrap());
}

#[test]
fn try_map_takes_any_error_and_recover_finds_it() {
    let deployment = deploy(|ctx| {
        let (port, word) = (pulumi::output("80"), pulumi::output("eighty"));
        let inferred: Output<i64> = port.try_map(|text| text.parse());
        ctx.export("inferred", inferred);
        ctx.export("anyhow", port.try_map(|text| text.parse::<i64>().context("the port")));
        ctx.export("flattened", port.try_map(|text| Ok(pulumi::output(text.parse::<i64>()?))));
        let found = |error: Error| if error.downcast_ref::<ParseIntError>().is_some() { 80 } else { 0 };
        ctx.export("returned", word.try_map(|text| text.parse::<i64>()).recover(found));
        ctx.export("converted", word.try_map(|text| Ok(text.parse::<i64>()?)).recover(found));
        let jammed = word.try_map(|text| Err::<i64, _>(Jammed(text)));
        ctx.export("own", jammed.recover(|error| if error.downcast_ref::<Jammed>().is_some() { 80 } else { 0 }));
        Ok(())
    });
    let exports = deployment.exports.as_map().unwrap();
    assert!(exports.len() == 6 && exports.values().all(|value| *value == 80), "{exports:?}");
}

#[test]
fn a_source_does_not_carry_a_secret_out_of_its_closure() {
    let deployment = deploy(|ctx| {
        let jammed = pulumi::secret("hunter2").try_map(|password| Err::<bool, _>(Jammed(password)));
        assert!(ctx.wait(&jammed).unwrap_err().source().is_none());
        ctx.export("found", jammed.recover(|error| error.source().is_some()));
        Ok(())
    });
    assert_eq!(deployment.exports["found"], secret(false));
}

#[test]
fn an_error_type_that_wraps_ours_is_reported_once() {
    #[derive(Debug)]
    struct Wrapper(Error);
    impl fmt::Display for Wrapper {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("wrapped")
        }
    }
    impl StdError for Wrapper {
        fn source(&self) -> Option<&(dyn StdError + 'static)> {
            Some(&self.0)
        }
    }
    impl Unpin for Wrapper {}

    let failure = refuse(Mock::new(), |ctx| {
        Ok(ctx.component(GROUP, "group", options(), |_| Err::<(), _>("no good".into())).map_err(Wrapper)?)
    });
    assert_eq!(failure.to_string(), "test:index:Group \"group\": no good");
}

#[test]
fn async_closures_run_within_the_programs_runtime_or_one_of_their_own() {
    fn program(ctx: &Context) -> Result<()> {
        let workers = pulumi::secret("text").map_async(async |_| {
            tokio::time::sleep(Duration::from_millis(1)).await;
            tokio::spawn(async { tokio::runtime::Handle::current().metrics().num_workers() as i64 }).await.unwrap()
        });
        ctx.export("workers", workers);
        ctx.export("port", pulumi::output("80").try_map_async(|text| async move { text.parse::<i64>() }));
        ctx.export("next", pulumi::output("80").try_map_async(async |text| Ok(text.parse::<i64>()? + 1)));
        Ok(())
    }
    let threaded = tokio::runtime::Builder::new_multi_thread().worker_threads(3).enable_all().build().unwrap();
    let single = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let run = || async { deploy(program) };
    for (deployment, workers) in [(threaded.block_on(run()), 3), (single.block_on(run()), 1), (deploy(program), 1)] {
        assert_eq!(deployment.exports, Value::new(map! { "workers" => secret(workers), "port" => 80, "next" => 81 }));
    }
}

#[test]
fn options_take_resources_of_different_types() {
    let deployment = Mock::new().on_invoke(|_| Ok(Value::Null)).run(|ctx| {
        let (mill, [a, b]) = (Mill::new(ctx, "mill", MillArgs::new()), ["a", "b"].map(|it| thing(ctx, it, map! {})));
        thing_with(ctx, "tuple", options().depends_on((&mill, [&a, &b], None::<&Mill>)).replace_with((&mill, &a)));
        thing_with(ctx, "list", options().depends_on(list![&mill, &a]).depends_on(pulumi::output(b)));
        thing_with(ctx, "served", options().providers((provider(ctx, "mill", "other"), provider(ctx, "test", "own"))));
        ctx.invoke("test:index:function", map! {}, InvokeOptions::new().depends_on((mill, a)));
        Ok(())
    });
    let deployment = deployment.unwrap();
    for name in ["tuple", "list"] {
        assert_eq!(names(&deployment.resource(name).dependencies), ["mill", "a", "b"]);
    }
    assert_eq!(names(&deployment.resource("tuple").replace_with), ["mill", "a"]);
    assert_mentions(deployment.resource("served").provider.as_ref().unwrap(), &["::own::"]);
    assert_eq!(names(&deployment.invocations[0].dependencies), ["mill", "a"]);
}

#[test]
fn a_resource_is_mocked_and_found_by_type_and_name() {
    let mock = Mock::new().outputs_of::<Mill>("main", map! { "label" => "mill" });
    let deployment = mock.on_resource(|_| Ok(Value::new([("label", "other")]))).run(|ctx| {
        for name in ["main", "spare"] {
            Mill::new(ctx, name, MillArgs::new());
        }
        thing(ctx, "main", map! {});
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_eq!(deployment.resource_of::<Mill>("main").outputs["label"], "mill");
    assert_eq!(deployment.resource_of::<Mill>("spare").outputs["label"], "other");
    assert_eq!(deployment.find(THING, "main").unwrap().outputs["label"], "other");
    assert_eq!((deployment.resources_of::<Mill>().count(), deployment.find(THING, "spare")), (2, None));

    let ambiguous = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| deployment.resource("main")));
    assert_mentions(ambiguous.unwrap_err().downcast_ref::<String>().unwrap(), &["resource_of::<Type>(name)", THING]);
}

#[test]
fn secret_configuration_and_other_stacks_are_read_as_the_programs_own_types() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Login {
        port: u16,
        password: String,
    }

    let login = pulumi::serde_json::json!({ "port": 5432, "password": "hunter2" });
    let outputs = Value::new([("outputs", [("logins", [login.clone()])])]);
    let mock = Mock::new().secret_config("login", login.to_string()).secret_config("bad", r#"{"port":"hunter3"}"#);
    let deployment = mock.on_resource(move |_| Ok(outputs.clone())).run(|ctx| {
        ctx.export("password", ctx.config().require_secret::<Login>("login")?.map(|login| login.password));
        ctx.export("port", StackReference::new(ctx, "other").require::<Vec<Login>>("logins").map(|all| all[0].port));
        let error = ctx.config().require_secret::<Login>("bad").unwrap_err();
        assert_mentions(&error, &["`project:bad`", "`Login`"]);
        let sources = std::iter::successors(Some(&error as &dyn StdError), |&error| error.source());
        assert!(!format!("{:?}", sources.collect::<Vec<_>>()).contains("hunter"), "{error}");
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports, Value::new(map! { "password" => secret("hunter2"), "port" => 5432 }));
}
