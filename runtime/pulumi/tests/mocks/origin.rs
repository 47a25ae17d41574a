//! What a closure that was given a secret passes on is secret, and nothing else is taken for one.

use std::thread;

use pulumi::mock::Mock;
use pulumi::rt::{self, Holds};
use pulumi::serde_json::json;
use pulumi::{Context, InvokeOptions, Output, Result, StackReference, Value, list, map};

use crate::sdk::{Mill, MillArgs, PACKAGE, get_stone_blocking};
use crate::{GROUP, THING, assert_mentions, deploy, options, refuse, secret, thing, thing_with};

fn messages(deployment: &pulumi::mock::Deployment) -> Vec<&str> {
    deployment.logs.iter().map(|log| log.message.as_str()).collect()
}

#[test]
fn a_secret_stays_secret_whatever_the_closure_does_to_it() {
    let deployment = deploy(|ctx| {
        pulumi::secret("token-with-newline\n").apply(ctx, |ctx, token| {
            Mill::new(ctx, "trimmed", MillArgs::new().label(token.trim()));
            ctx.export("keyed", map! { token => "x" });
            Ok(())
        });
        pulumi::secret(918_273).apply(ctx, |ctx, pin: i64| {
            ctx.export("pin", pin);
            ctx.export("even", pin % 2 == 0);
            Ok(())
        });
        Ok(())
    });
    // The schema's defaults come from no closure.
    let expected = map! { "label" => secret("token-with-newline"), "model" => "smock", "sails" => 4 };
    assert_eq!(deployment.resource("trimmed").inputs, Value::new(expected));
    let keyed = secret([("token-with-newline\n", "x")]);
    let expected = map! { "keyed" => keyed, "pin" => secret(918_273), "even" => secret(false) };
    assert_eq!(deployment.exports, Value::new(expected));
}

#[test]
fn every_way_out_of_the_closure_is_marked() {
    let deployment = Mock::new().on_invoke(|_| Ok(Value::Null)).run(|ctx| {
        let (host, (late, resolver)) = (thing(ctx, "host", map! {}).id(), ctx.deferred::<String>());
        ctx.export("deferred", late);
        pulumi::secret("hunter2").apply(ctx, move |ctx, password| {
            let loud = password.to_uppercase();
            let inputs = || map! { "key" => &loud };
            ctx.component_with(GROUP, "group", inputs(), options(), |ctx| {
                ctx.export("key", &loud);
                Ok(thing(ctx, "child", inputs()))
            })?;
            ctx.register_remote(GROUP, "remote", map! { "key" => pulumi::output(&loud) }, options());
            ctx.read(THING, "read", "id", inputs(), options());
            ctx.register("pulumi:providers:test", "provider", inputs(), options());
            ctx.invoke("test:index:function", inputs(), InvokeOptions::new());
            let triggered = thing_with(ctx, "triggered", options().replacement_trigger(&loud));
            ctx.call(&triggered, "test:index:Thing/method", inputs());
            thread::scope(|scope| drop(scope.spawn(|| thing(ctx, "threaded", inputs()))));
            let [nested, changed] = [loud.clone(), loud.clone()];
            host.apply(ctx, move |ctx, _| Ok(thing(ctx, "nested", map! { "key" => nested })));
            let transform = options().transform(move |resource| {
                resource.inputs.insert("key".to_owned(), Value::new(&changed));
                Ok(())
            });
            thing_with(ctx, "transformed", transform);
            host.map(move |_| resolver.resolve(loud));
            Ok(())
        });
        let failed = pulumi::secret("hunter2").try_map(|password| Err::<String, _>(password.to_uppercase().into()));
        ctx.export("recovered", failed.recover(|error| error.to_string()));
        Ok(())
    });
    let (deployment, marked) = (deployment.unwrap(), secret("HUNTER2"));
    for name in ["group", "child", "remote", "read", "provider", "threaded", "nested", "transformed"] {
        assert_eq!(deployment.resource(name).inputs["key"], marked, "{name}");
    }
    assert_eq!(deployment.resource("group").outputs["key"], marked);
    assert_eq!(deployment.resource("triggered").replacement_trigger, marked);
    assert_eq!(deployment.invocations.iter().map(|call| &call.arguments["key"]).collect::<Vec<_>>(), [&marked; 2]);
    assert_eq!(deployment.exports, Value::new([("deferred", &marked), ("recovered", &marked)]));
}

#[test]
fn unsecret_exempts_one_value() {
    let deployment = deploy(|ctx| {
        pulumi::secret("hunter2").apply(ctx, |ctx, password| {
            let open = pulumi::unsecret("open");
            ctx.read(THING, "read", pulumi::unsecret(&password), map! {}, options());
            thing(ctx, "thing", map! { "open" => &open, "mixed" => open.map(move |open| open + &password) });
            ctx.export("open", open);
            Ok(())
        });
        Ok(())
    });
    let expected = map! { "open" => "open", "mixed" => secret("openhunter2") };
    assert_eq!(deployment.resource("thing").inputs, Value::new(expected));
    assert_eq!(deployment.resource("read").id.as_deref(), Some("hunter2"));
    assert_eq!(deployment.exports["open"], "open");
}

#[test]
fn what_the_engine_reads_itself_is_not_marked() {
    let deployment = deploy(|ctx| {
        pulumi::secret("hunter2").apply(ctx, |ctx, _| {
            StackReference::new(ctx, "org/project/other");
            Ok(ctx.register("pulumi:providers:test", "provider", map! { "version" => "1.0.0" }, options()))
        });
        Ok(())
    });
    assert_eq!(deployment.resource("org/project/other").inputs["name"], "org/project/other");
    assert_eq!(deployment.resource("provider").inputs["version"], "1.0.0");
}

#[test]
fn the_plain_parts_of_a_secret_value_are_neither_refused_nor_garbled() {
    type Source = fn(&Context) -> Result<Output<Value>>;
    fn login(ctx: &Context) -> Result<Output<Value>> {
        ctx.config().require_secret("login")
    }
    let sources: [Source; 10] = [
        login,
        |_| Ok(pulumi::secret(r#"{"user":"app","password":"hunter2"}"#).cast()),
        |ctx| Ok(login(ctx)?.get("user").zip(login(ctx)?.get("password")).cast()),
        |ctx| Ok(login(ctx)?.map(|login| login["user"].clone()).zip(pulumi::secret("hunter2")).cast()),
        |_| Ok(pulumi::secret("hunter2").zip(pulumi::output("app")).cast()),
        |_| Ok(pulumi::secret("hunter2").zip("app").map(|(first, second)| (second, first)).cast()),
        |_| Ok(pulumi::secret("hunter2").map(|it| Value::new(map! { "user" => "app", "url" => it }))),
        |_| Ok(Output::new(list!["app", secret("hunter2")])),
        |ctx| Ok(StackReference::new(ctx, "other").require("login")),
        // An input that was marked for its origin comes back marked.
        |ctx| {
            let register = |ctx: &Context, it| Ok(thing(ctx, "echo", map! { "user" => "app", "dsn" => it }));
            let echo = pulumi::secret("hunter2").apply(ctx, move |ctx, it: String| register(ctx, it)).cast::<Value>();
            Ok(echo.get("user").zip(echo.get("dsn")).cast())
        },
    ];
    let login = json!({ "user": "app", "password": "hunter2" });
    for (index, source) in sources.into_iter().enumerate() {
        let outputs = Value::new([("outputs", [("login", secret(login.clone()))])]);
        let mock = Mock::new().secret_config("login", login.to_string()).on_resource(move |_| Ok(outputs.clone()));
        let deployment = mock.run(|ctx| {
            source(ctx)?.apply(ctx, |ctx, _| {
                ctx.info("creating the application's user with hunter2");
                Ok(thing(ctx, "app-user", map! {}))
            });
            Ok(())
        });
        let deployment = deployment.unwrap_or_else(|failure| panic!("source {index}: {failure}"));
        assert_eq!(messages(&deployment), ["creating the application's user with [secret]"], "source {index}");
        assert_eq!(deployment.resource("app-user").token, THING);
    }
}

#[test]
fn a_closure_with_a_secret_can_look_things_up() {
    // This is how the engine answers for a provider that knows no secrets.
    let mock = Mock::new().on_invoke(|_| Ok(Value::new([("grit", secret(120)), ("id", secret("found"))])));
    let deployment = mock.run(|ctx| {
        pulumi::secret("hunter2").apply(ctx, |ctx, _| {
            let stone = get_stone_blocking(ctx, MillArgs::new().label("north"))?;
            thing(ctx, &format!("grit-{}", stone.grit), map! { "grit" => stone.grit });
            let found = ctx.invoke("test:index:find", map! { "name" => "north" }, InvokeOptions::new());
            Ok(ctx.read(THING, "read", found.get("id"), map! {}, options()))
        });
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_eq!(deployment.resource("grit-120").inputs["grit"], secret(120));
    assert_eq!(deployment.resource("read").id.as_deref(), Some("found"));
}

#[test]
fn a_name_that_holds_a_secret_is_refused_however_the_closure_came_by_it() {
    let failure = refuse(Mock::new().secret_config("login", r#"{"dbPassword":"hunter5"}"#), |ctx| {
        let name = |ctx: &Context, name: String| Ok(thing(ctx, name.trim(), map! {}));
        pulumi::secret("hunter2\n").apply(ctx, name);
        pulumi::secret("3retnuh").map(|it| it.chars().rev().collect::<String>()).apply(ctx, name);
        pulumi::secret(true).apply(ctx, move |ctx, _| name(ctx, ctx.wait(&pulumi::secret("hunter4"))?));
        ctx.config().require_secret::<Value>("login")?.get("dbPassword").cast::<String>().apply(ctx, name);
        pulumi::secret("hunter6").apply(ctx, |ctx, it| {
            ctx.export(&it, true);
            Ok(thing(ctx, "keyed", map! { it => true }))
        });
        Ok(())
    });
    assert_eq!(failure.to_string().matches("holds a secret").count(), 6, "{failure}");
    assert_mentions(&failure, &["an export: the name `[secret]`", "\"keyed\": the name `[secret]`"]);
    assert!(!format!("{:?}", failure.deployment).contains("hunter"), "{:?}", failure.deployment);
}

#[test]
fn an_export_may_be_named_like_a_development_password() {
    let deployment = deploy(|ctx| {
        pulumi::secret("password").apply(ctx, |ctx, password| {
            ctx.export("password", password);
            Ok(())
        });
        Ok(())
    });
    assert_eq!(deployment.exports["password"], secret("password"));
}

#[test]
fn the_plain_inputs_of_a_remote_component_are_marked_only_within() {
    static SPEC: rt::ResourceSpec = rt::ResourceSpec::new(&PACKAGE, "mill:index:Farm", rt::Kind::Component);
    static METHOD: rt::FunctionSpec = rt::FunctionSpec::new(&PACKAGE, "mill:index:Farm/sow", rt::Returns::Nothing);
    const PLAIN: Holds = Holds::NoOutput(&Holds::Scalar);
    fn shape() -> rt::Shape {
        &[
            ("acres", "acres", PLAIN),
            ("owner", "owner", PLAIN),
            ("gate", "gate", Holds::Scalar),
            ("farms", "farms", Holds::NoOutput(&Holds::List(&Holds::NoOutput(&Holds::Object(shape))))),
        ]
    }
    let deployment = Mock::new().on_invoke(|_| Ok(Value::Null)).run(|ctx| {
        pulumi::secret("hunter2").apply(ctx, |ctx, password| {
            let inner = map! { "acres" => 2, "gate" => password.to_uppercase() };
            let given = [("acres", Value::new(3)), ("owner", Value::new(password)), ("farms", Value::new([inner]))];
            let props = given.into_iter().fold(rt::Props::<()>::new(), |props, (key, it)| rt::set(props, key, it));
            let farm = rt::register(ctx, &SPEC, shape, "farm", props.clone(), options());
            Ok(rt::call::<_, ()>(ctx, &farm, &METHOD, shape, props))
        });
        Ok(())
    });
    let deployment = deployment.unwrap();
    for sent in [&deployment.resource("farm").inputs, &deployment.invocations[0].arguments] {
        assert_eq!((&sent["acres"], &sent["owner"]), (&Value::new(3), &secret("hunter2")));
        assert_eq!(sent["farms"], Value::new([map! { "acres" => 2, "gate" => secret("HUNTER2") }]));
    }
}
