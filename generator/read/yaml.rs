//! YAML as Pulumi reads it. Pulumi uses Go's `yaml.v3`, which keeps some of YAML 1.1: `0644` is 420, and `yes` is true
//! where a flag is expected but text elsewhere.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Number, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::limits;
use crate::{Error, Result};

/// The keys of a schema whose value may be of any type, and those whose value is true or false.
const UNTYPED: &[&str] = &["const", "default", "value"];
const FLAGS: &[&str] = &["isComponent", "isOverlay", "plain", "replaceOnChanges", "secret", "willReplaceOnChanges"];

pub fn schema<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_saphyr::from_str_with_options(&respelled(text), limits::yaml_options(text))
        .map_err(|cause| explained(text, &cause))
}

/// The documents of a Kubernetes manifest, as `kubectl` reads them: an unquoted `yes` or `off` is a boolean anywhere.
pub fn documents(text: &str) -> Result<Vec<Value>> {
    let mut options = limits::yaml_options(text);
    options.strict_booleans = false;
    if let Some(budget) = &mut options.budget {
        // As deep as JSON may be. A list of objects takes three levels, and pod templates hold many.
        (budget.max_depth, budget.max_documents) = (128, text.len());
    }
    serde_saphyr::from_multiple_with_options(text, options).map_err(|cause| explained(text, &cause))
}

/// The parser's message, without its advice to programmers.
fn explained(text: &str, cause: &serde_saphyr::Error) -> Error {
    if text.contains('\0') {
        return Error::new("this is not text; it may be an archive, or UTF-16 with no byte-order mark");
    }
    let advice = [
        ", set DuplicateKeyPolicy in Options if acceptable",
        "; use from_str_multiple or from_str_multiple_with_options",
    ];
    let message = advice.iter().fold(cause.to_string(), |message, advice| message.replace(advice, ""));
    Error::new(match message.split_once("budget breached: ") {
        Some((_, breach)) if breach.starts_with("Depth") => format!("recursion limit exceeded: {breach}"),
        Some((_, breach)) => format!("its aliases expand too far: {breach}"),
        None => message,
    })
}

/// What an unquoted scalar means where any type will do. Infinity and NaN, which no property can hold, stay text.
pub fn scalar(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => number(text).map_or_else(|| text.into(), Value::Number),
    }
}

fn number(text: &str) -> Option<Number> {
    static FLOAT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$").expect("the pattern is valid")
    });
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return None;
    }
    let text = text.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text).to_ascii_lowercase();
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)];
    let whole = prefixes.into_iter().find_map(|(prefix, radix)| {
        let digits = unsigned.strip_prefix(prefix).filter(|digits| !digits.starts_with(['+', '-']))?;
        let magnitude = i128::from_str_radix(digits, radix).ok()?;
        Number::from_i128(if text.starts_with('-') { -magnitude } else { magnitude })
    });
    whole.or_else(|| Number::from_f64(FLOAT.is_match(&text).then(|| text.parse().ok())??))
}

fn flag(text: &str) -> Option<Value> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false.into()),
        _ => None,
    }
}

/// `text` with the scalars that parsers disagree on spelled as in JSON, on which all agree. Lines keep their numbers.
/// The deserializer reports what is wrong with a text, so this just stops there.
fn respelled(text: &str) -> String {
    let (mut respelled, mut copied) = (String::with_capacity(text.len()), 0);
    // For each open collection: nothing for a list; for a map, the key that waits for its value.
    let mut open: Vec<Option<Option<String>>> = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let word = match &event {
            Event::Scalar { value, .. } => value,
            Event::Alias { .. } | Event::SequenceStart { .. } | Event::MappingStart { .. } => "",
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let key = match open.last_mut() {
            Some(Some(waiting @ None)) => waiting.replace(word.to_owned()),
            Some(Some(waiting)) => waiting.take(),
            _ => None,
        };
        match (&event, key.as_deref(), span.byte_range()) {
            (Event::SequenceStart { .. }, ..) => open.push(None),
            (Event::MappingStart { .. }, ..) => open.push(Some(None)),
            (Event::Scalar { style: ScalarStyle::Plain { .. }, tag: None, .. }, Some(key), Some(range))
                if !word.is_empty() && text.get(range.clone()) == Some(word) =>
            {
                let value = UNTYPED.contains(&key).then(|| scalar(word));
                if let Some(value) = value.or_else(|| flag(word).filter(|_| FLAGS.contains(&key))) {
                    respelled += &text[copied..range.start];
                    respelled += &value.to_string();
                    copied = range.end;
                }
            }
            _ => {}
        }
    }
    respelled + &text[copied..]
}
