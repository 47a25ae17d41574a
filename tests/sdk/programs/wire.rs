//! Expected wire values, written as JSON.

use serde_json::{Value, json};

/// The wire form of a secret.
#[allow(dead_code)]
pub fn secret(value: impl Into<Value>) -> Value {
    json!({ "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "value": value.into() })
}

/// Asserts that a value went on the wire as exactly that JSON.
#[macro_export]
macro_rules! assert_wire {
    ($value:expr, $($json:tt)+) => {
        assert_eq!($value.to_json(), serde_json::json!($($json)+))
    };
}
