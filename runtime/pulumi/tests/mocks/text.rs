//! Outputs in text and in JSON.

use std::fmt;

use pulumi::mock::Mock;
use pulumi::serde_json::json;
use pulumi::{Alias, Archive, Asset, Context, InvokeOptions, Output, Value, map};

use crate::sdk::{Mill, MillArgs};
use crate::{THING, assert_mentions, deploy, names, options, refuse, secret, thing, thing_with};

#[test]
fn format_takes_inline_named_and_positional_arguments() {
    let deployment = deploy(|ctx| {
        let (arn, port, host) = (thing(ctx, "bucket", map! {}).id(), 443, String::from("h"));
        let text = pulumi::format!("{arn}/* {0} {host}:{port} {key} {0} {{}}", &arn, key = pulumi::output(true));
        thing(ctx, "policy", map! { "text" => text, "again" => arn, "host" => host });
        ctx.export("secret", pulumi::format!("{}!", pulumi::secret("hush")));
        ctx.export("dynamic", pulumi::format!("{}", Value::new([pulumi::secret(1)])));
        ctx.export("number", pulumi::output(8080).to_string());
        Ok(())
    });
    let policy = deployment.resource("policy");
    assert_eq!(policy.inputs["text"], "bucket-id/* bucket-id h:443 true bucket-id {}");
    assert_eq!(names(&policy.property_dependencies["text"]), ["bucket"]);
    let expected = map! { "secret" => secret("hush!"), "dynamic" => secret("[1]"), "number" => "8080" };
    assert_eq!(deployment.exports, Value::new(expected));
}

/// Asserts that each template gives the same text for an output as `std` does for the value.
macro_rules! assert_like_std {
    ($ctx:ident, $value:expr, $($template:literal)*) => {{
        let (value, output) = ($value, pulumi::output($value));
        $(assert_eq!($ctx.wait(&pulumi::format!($template, output))?, format!($template, value), "{}", $template);)*
    }};
}

#[test]
fn specifiers_mean_what_they_do_in_std() {
    let mut random = fastrand::Rng::with_seed(7);
    deploy(|ctx| {
        for _ in 0..40 {
            let integer = random.i64(-9_999_999..9_999_999) >> random.u32(0..24);
            assert_like_std!(ctx, integer, "{}" "{:?}" "{:5}" "{:<5}" "{:*^7}" "{:05}" "{:+}" "{:+06}" "{:e}");
            assert_like_std!(ctx, integer, "{:x}" "{:#X}" "{:#010x}" "{:>#9o}" "{:b}" "{:<04}");
            let number = integer as f64 / 64.0;
            assert_like_std!(ctx, number, "{}" "{:.0}" "{:.2}" "{:+09.3}" "{:_<12.1}" "{:.2E}");
            let text: String = (0..random.usize(0..7)).map(|_| random.choice(['a', 'é', '"', ' ']).unwrap()).collect();
            assert_like_std!(ctx, text.as_str(), "{}" "{:?}" "{:5}" "{:>5}" "{:é^6}" "{:.3}" "{:-<4.2}");
            assert_like_std!(ctx, integer > 0, "{}" "{:>6}");
        }
        let (name, width) = (pulumi::output("ab"), 4);
        assert_eq!(ctx.wait(&pulumi::format!("{name:>width$}|{:.*}", 1, name))?, "  ab|a");
        Ok(())
    });
}

#[test]
fn an_output_is_displayed_only_by_our_format() {
    struct Shouted(Output<String>);

    impl fmt::Display for Shouted {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(&format!("{}", self.0).to_uppercase())
        }
    }

    let mistakes: [fn(Output<String>) -> Value; 3] = [
        |id| Value::new(format!("{id}/*")),
        |id| Value::new(pulumi::format!("{}", format!("{id}"))),
        |id| Value::new(pulumi::format!("{}", Shouted(id))),
    ];
    for mistake in mistakes {
        let failure = refuse(Mock::new(), |ctx| {
            thing(ctx, "second", map! { "text" => mistake(thing(ctx, "first", map! {}).id()) });
            Ok(())
        });
        assert!(failure.deployment.resources.iter().all(|resource| resource.name != "second"));
        assert_mentions(failure, &["use `pulumi::format!`"]);
    }
}

#[test]
fn the_debug_text_of_an_output_is_refused_wherever_it_is_deployed() {
    let places: [fn(&Context, String); 13] = [
        |ctx, text| _ = thing(ctx, "t", map! { "name" => text }),
        |ctx, text| _ = thing(ctx, "t", map! { "name" => text.to_uppercase().replace(['[', ']'], "-") }),
        |ctx, text| _ = thing(ctx, "t", map! { "tags" => [(text, 1)] }),
        |ctx, text| _ = thing(ctx, "t", map! { "deep" => [[pulumi::secret(text)]] }),
        |ctx, text| _ = thing(ctx, "t", map! { "file" => Archive::assets([("a", Asset::text(text))]) }),
        |ctx, text| _ = thing(ctx, "t", map! { "policy" => pulumi::to_json([text]) }),
        |ctx, text| _ = thing(ctx, &text, map! {}),
        |ctx, text| _ = thing_with(ctx, "t", options().import(text)),
        |ctx, text| _ = thing_with(ctx, "t", options().aliases([Alias::new().name(text)])),
        |ctx, text| _ = ctx.read(THING, "t", text, map! {}, options()),
        |ctx, text| _ = ctx.invoke("test:index:get", map! { "name" => text }, InvokeOptions::new()),
        |ctx, text| ctx.export("name", text),
        |ctx, text| ctx.export(text, 1),
    ];
    for place in places {
        let failure = refuse(Mock::new(), |ctx| {
            place(ctx, format!("acme-{:?}", pulumi::output("prod")));
            Ok(())
        });
        assert!(failure.deployment.resources.is_empty() && failure.deployment.invocations.is_empty());
        assert_mentions(failure, &["the debug text of an output"]);
    }
    deploy(|ctx| {
        ctx.info(format!("{:?}", pulumi::output("prod")));
        thing(ctx, "settings", map! { "ini" => "[output]" });
        Ok(())
    });
}

#[test]
fn json_takes_outputs_and_whatever_serde_json_does() {
    #[derive(serde::Serialize)]
    struct Principal {
        service: &'static str,
    }

    let deployment = deploy(|ctx| {
        let (arn, key, days) = (thing(ctx, "bucket", map! {}).id(), String::from("Days"), vec![1_u8, 2]);
        let policy = pulumi::json!({
            "Statement": [
                { "Resource": [arn, pulumi::format!("{arn}/*"), null], "Principal": Principal { service: "s<3" } },
                pulumi::json!({}),
                -1,
            ],
            key.clone(): days,
            (key.to_lowercase()): days.len() + 1,
            "Condition": null,
            "Empty": [],
        });
        Mill::new(ctx, "mill", MillArgs::new().label(policy.to_string()).extra(&policy).tags(json!({ "a": "b" })));
        ctx.export("secret", pulumi::to_json(pulumi::json!([pulumi::secret("hush")])));
        Ok(())
    });
    let mill = deployment.resource("mill");
    let text = r#"{"Condition":null,"Days":[1,2],"Empty":[],"Statement":[{"Principal":{"service":"s\u003c3"},"Resource":["bucket-id","bucket-id/*",null]},{},-1],"days":3}"#;
    assert_eq!(mill.inputs["label"], text);
    assert_eq!(mill.inputs["extra"].to_json(), text.parse::<serde_json::Value>().unwrap());
    assert_eq!(names(&mill.property_dependencies["label"]), ["bucket"]);
    assert_eq!(deployment.exports["secret"], secret("[\"hush\"]"));
}
