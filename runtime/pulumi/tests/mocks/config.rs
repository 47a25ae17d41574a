//! Reading configuration.

use pulumi::mock::Mock;
use pulumi::rt::{self, Literal, Rule, Rules, Scalar};
use pulumi::{Context, Result, Value};

use crate::{assert_mentions, secret};

fn with(pairs: &[(&str, &str)], check: impl FnOnce(&Context) -> Result<()>) {
    pairs.iter().fold(Mock::new(), |mock, (key, value)| mock.config(*key, *value)).run(check).unwrap();
}

#[test]
fn text_is_read_as_the_type_that_is_asked_for() {
    with(&[("n", "007"), ("json", "[1, 2]"), ("flag", "True"), ("quoted", "\"a\""), ("other:n", "1.50")], |ctx| {
        let config = ctx.config();
        assert_eq!((config.require::<i64>("n")?, config.require::<String>("n")?), (7, "007".to_owned()));
        assert_eq!(
            (config.require::<Vec<i64>>("json")?, config.require::<String>("json")?),
            (vec![1, 2], "[1, 2]".into())
        );
        assert_eq!(config.require::<Value>("json")?, Value::new([1, 2]));
        assert_eq!(config.require::<String>("quoted")?, "\"a\"");
        assert!(config.require::<bool>("flag")?);
        assert_eq!(ctx.config_of("other").require::<f64>("n")?, 1.5);
        assert_eq!(config.get::<String>("unset")?, None);
        Ok(())
    });
}

#[test]
fn a_long_integer_is_never_rounded() {
    with(&[("id", "1234567890123456789")], |ctx| {
        assert_mentions(ctx.config().require::<i64>("id").unwrap_err(), &["`project:id`", "2^53"]);
        assert_eq!(ctx.config().require::<String>("id")?, "1234567890123456789");
        Ok(())
    });
}

#[test]
fn a_secret_of_many_digits_is_text_or_an_error() {
    let (digits, object) = ("1234567890123456789", r#"{"id": 1234567890123456789}"#);
    let deployment = Mock::new().secret_config("pin", digits).config("account", object).run(|ctx| {
        let config = ctx.config();
        ctx.export("pin", config.require_secret::<String>("pin")?);
        assert_eq!(config.require::<String>("account")?, object);
        for refused in [
            config.require_secret::<u64>("pin").err(),
            config.require_secret::<Value>("pin").err(),
            config.require_secret::<pulumi::Map<String>>("account").err(),
            config.require::<pulumi::serde_json::Value>("account").err(),
        ] {
            assert_mentions(refused.unwrap(), &["configuration `project:", "2^53"]);
        }
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports["pin"], secret(digits));
}

#[test]
fn errors_name_the_key_and_the_remedy() {
    with(&[("ports", "[80, \"x\"]")], |ctx| {
        let config = ctx.config();
        assert_mentions(config.require::<Vec<i64>>("ports").unwrap_err(), &["`project:ports`", "[1]", "an integer"]);
        assert_mentions(config.require::<String>("size").unwrap_err(), &["pulumi config set project:size"]);
        assert_mentions(config.require_secret::<Value>("key").unwrap_err(), &["set --secret project:key"]);
        Ok(())
    });
}

#[derive(Debug, PartialEq, serde::Deserialize)]
struct Database {
    host: String,
    port: u16,
}

#[test]
fn structured_values_are_read_into_serde_types() {
    let text = r#"{"host": "db", "port": 5432}"#;
    let deployment = Mock::new().config("open", text).secret_config("shut", text).run(|ctx| {
        assert_eq!(ctx.config().require_object::<Database>("open")?, Database { host: "db".into(), port: 5432 });
        let shut = ctx.config().require_secret::<Value>("shut")?;
        ctx.export("port", shut.try_map(|value| Ok(value.deserialize::<Database>()?.port)));
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports["port"], secret(5432));
}

#[test]
fn a_packages_variables_have_their_defaults() {
    static RULES: Rules = Rules(&[
        ("region", Rule::Env(Scalar::String, &["REGION"])),
        ("retries", Rule::Default(Literal::Integer(3))),
        ("token", Rule::Secret),
    ]);
    let deployment = Mock::new().env("REGION", "north").config("mill:token", "t").run(|ctx| {
        assert_eq!(rt::config::<String>(ctx, "mill", "region", &RULES)?.as_deref(), Some("north"));
        assert_eq!(rt::required_config::<i64>(ctx, "mill", "retries", &RULES)?, 3);
        ctx.export("token", rt::secret_config::<String>(ctx, "mill", "token", &RULES));
        ctx.export("unset", rt::secret_config::<Option<String>>(ctx, "mill", "unset", &RULES).map(|it| it.is_none()));
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports, Value::new([("token", secret("t")), ("unset", secret(true))]));
}
