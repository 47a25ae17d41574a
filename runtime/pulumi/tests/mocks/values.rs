//! Values on their way to the engine and back.

use pulumi::mock::Mock;
use pulumi::serde_json::json;
use pulumi::{Archive, Asset, Value, map};

use crate::{assert_mentions, deploy, refuse, thing};

fn text(random: &mut fastrand::Rng) -> String {
    (0..random.usize(1..200)).map(|_| if random.bool() { random.alphanumeric() } else { random.char(..) }).collect()
}

/// Only the outermost secret mark is sent, so a value that is `hidden` already gets no other.
fn value(random: &mut fastrand::Rng, depth: u32, hidden: bool) -> Value {
    let width = random.usize(..4);
    match random.u8(..if depth == 0 { 8 } else { 11 }) {
        0 => Value::Null,
        1 => Value::Bool(random.bool()),
        2 => Value::new(random.i64(-(1 << 53)..1 << 53)),
        3 => Value::new(random.f64() * 1e300),
        4 => Value::new(text(random)),
        5 => Value::Bytes(vec![0xff, random.u8(..)]),
        6 => Value::new([Asset::file, Asset::text, Asset::remote][width % 3](text(random))),
        7 => Value::new(Archive::assets([("a", Asset::text("")), ("b", Archive::file(text(random)).into())])),
        8 if !hidden => value(random, depth - 1, true).into_secret(),
        9 => Value::List((0..width).map(|_| value(random, depth - 1, hidden)).collect()),
        _ => Value::Map((0..width).map(|_| (text(random), value(random, depth - 1, hidden))).collect()),
    }
}

#[test]
fn any_value_reaches_the_engine_unchanged() {
    let mut random = fastrand::Rng::with_seed(7);
    let sent = Value::List((0..300).map(|_| value(&mut random, 4, false)).collect());
    let deployment = deploy(|ctx| {
        ctx.export("sent", &sent);
        Ok(())
    });
    assert_eq!(deployment.exports["sent"], sent);
}

#[test]
fn an_export_keeps_its_outermost_secret_mark_even_if_it_is_unknown() {
    let deployment = deploy(|ctx| {
        ctx.export("nested", Value::new([Value::new(1).into_secret()]).into_secret());
        ctx.export("unknown", Value::Unknown.into_secret());
        Ok(())
    });
    assert_eq!(deployment.exports["nested"], Value::new([1]).into_secret());
    assert!(deployment.exports["unknown"].is_secret() && deployment.exports["unknown"].is_unknown());
}

#[test]
fn special_values_have_pulumis_spelling() {
    const KEY: &str = "4dabf18193072939515e22adb298388d";
    let special = [Value::Unknown, Value::new(1).into_secret(), Value::new(Asset::text("a")), Value::Bytes(vec![0xff])];
    let expected = json!([
        "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
        { KEY: "1b47061264138c4ac30d75fd1eb44270", "value": 1 },
        { KEY: "c44067f5952c0a294b673a41bacd8c17", "text": "a" },
        { KEY: "803fd3297a5875dc03ca845dda5d2a98", "value": "/w==" },
    ]);
    assert_eq!(Value::new(special).to_json(), expected);

    let mock = Mock::new().on_resource(|_| Ok(Value::new(json!({ "strange": { KEY: "of a later version" } }))));
    let failure = refuse(mock, |ctx| {
        thing(ctx, "thing", map! {});
        Ok(())
    });
    assert_mentions(failure, &["kind of value"]);
}

#[test]
fn bytes_pass_through_an_output_of_strings_but_cannot_be_read() {
    let failure = refuse(Mock::new(), |ctx| {
        let raw = thing(ctx, "first", map! { "raw" => Value::Bytes(vec![0xff]) }).output::<String>("raw");
        thing(ctx, "second", map! { "raw" => &raw });
        raw.map(drop);
        Ok(())
    });
    assert_eq!(failure.deployment.resource("second").inputs["raw"], Value::Bytes(vec![0xff]));
    assert_mentions(failure, &["not UTF-8"]);
}

#[test]
fn a_value_may_be_nested_hundreds_deep() {
    let deep = (0..300).fold(Value::new("core"), |inner, _| Value::new([("in", inner)]));
    let deployment = deploy(|ctx| {
        ctx.export("deep", thing(ctx, "thing", map! { "deep" => &deep }).output::<Value>("deep").map(|deep| deep));
        Ok(())
    });
    assert!(deployment.exports["deep"] == deep);
}

#[test]
fn damaged_messages_are_errors() {
    // {"a": [true]}, as any protobuf library writes it.
    let whole = b"\x0a\x0b\x0a\x01a\x12\x06\x32\x04\x0a\x02\x20\x01";
    let decode = |bytes: &[u8]| pulumi::grpc::messages::Properties::Encoded(bytes).decode_plain().map(Value::Map);
    assert_eq!(decode(whole).unwrap(), Value::new([("a", [true])]));
    assert!((1..whole.len()).all(|length| decode(&whole[..length]).is_err()));
    let mut random = fastrand::Rng::with_seed(11);
    let refused = (0..2000).filter(|_| {
        let mut damaged = whole.to_vec();
        damaged[random.usize(..whole.len())] = random.u8(..);
        decode(&damaged).is_err()
    });
    assert!(refused.count() > 1000);
}
