//! The values that JSON has no kind for. Pulumi spells them as magic strings, and as objects with a signature.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::engine::Run;
use crate::output::{Dependencies, Resolved, settle};
use crate::{Archive, Asset, Error, Map, Output, Resource, Result, Value};

/// Stands for an unknown value of any type.
pub(crate) const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
const SECRET: &str = "1b47061264138c4ac30d75fd1eb44270";
const ASSET: &str = "c44067f5952c0a294b673a41bacd8c17";
const ARCHIVE: &str = "0def7320c3a5731c473e5ecbe6d01bc7";
const RESOURCE: &str = "5cf8f73096256a8f31e491e813e4eb8e";
const OUTPUT: &str = "d0e6a833031e9bbcd3f4e8bde6ca49a4";
const BYTES: &str = "803fd3297a5875dc03ca845dda5d2a98";

fn string(text: &str) -> Value {
    Value::String(text.to_owned())
}

fn signed<'a>(signature: &str, entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let entries = entries.into_iter().chain([(SIGNATURE, string(signature))]);
    Value::Map(entries.map(|(key, value)| (key.to_owned(), value)).collect())
}

/// Spells the outermost level of a special value in plain ones.
pub(crate) fn lower(value: &Value) -> Value {
    match value {
        Value::Unknown | Value::Output(_) => string(UNKNOWN),
        Value::Secret(inner) => signed(SECRET, [("value", unmarked(inner))]),
        Value::Bytes(bytes) => signed(BYTES, [("value", Value::String(BASE64_STANDARD.encode(bytes)))]),
        Value::Asset(Asset::File(path)) => signed(ASSET, [("path", string(path))]),
        Value::Asset(Asset::Text(text)) => signed(ASSET, [("text", string(text))]),
        Value::Asset(Asset::Remote(uri)) => signed(ASSET, [("uri", string(uri))]),
        Value::Archive(archive) | Value::Asset(Asset::Archive(archive)) => lower_archive(archive),
        Value::Resource(resource) => lower_resource(resource),
        plain => plain.clone(),
    }
}

/// The value with no secret marks. One within a secret would make the state differ from what other SDKs write.
pub(crate) fn unmarked(value: &Value) -> Value {
    let mut value = value.clone();
    value.walk_mut(&mut |part| {
        if let Value::Secret(inner) = part {
            *part = std::mem::take(inner);
        }
    });
    value
}

fn lower_archive(archive: &Archive) -> Value {
    let entry = match archive {
        Archive::File(path) => ("path", string(path)),
        Archive::Remote(uri) => ("uri", string(uri)),
        Archive::Assets(assets) => {
            ("assets", Value::Map(assets.iter().map(|(name, asset)| (name.clone(), asset.clone().into())).collect()))
        }
    };
    signed(ARCHIVE, [entry])
}

fn lower_resource(resource: &Resource) -> Value {
    let Some(state) = resource.registered() else { return string(UNKNOWN) };
    let id = resource.kind().has_id().then(|| ("id", string(state.id.as_deref().unwrap_or(UNKNOWN))));
    signed(RESOURCE, id.into_iter().chain([("urn", string(&state.urn))]))
}

/// An output as a remote component receives it: with its own marks and dependencies. `None` is unknown.
pub(crate) fn output_value(value: Option<Value>, secret: bool, dependencies: &[String]) -> Value {
    let dependencies = Value::List(dependencies.iter().map(|urn| string(urn)).collect());
    let marks = [("secret", Value::Bool(secret)), ("dependencies", dependencies)];
    signed(OUTPUT, value.map(|value| ("value", value)).into_iter().chain(marks))
}

/// Whether a value is an [output value](output_value).
pub(crate) fn is_output_value(value: &Value) -> bool {
    value[SIGNATURE] == OUTPUT
}

/// What a secret, or a secret output value, holds.
pub(crate) fn secret_content(value: &Value) -> Option<&Value> {
    match value {
        Value::Secret(inner) => Some(inner),
        _ => (is_output_value(value) && value["secret"] == true).then(|| &value["value"]),
    }
}

/// The value inside any secrets and [output values](output_value), or `None` if it is unknown.
pub(crate) fn content(value: &mut Value) -> Option<&mut Value> {
    if is_output_value(value) {
        let Value::Map(entries) = value else { return None };
        return content(entries.get_mut("value")?);
    }
    match value {
        Value::Secret(inner) => content(inner),
        Value::Unknown => None,
        other => Some(other),
    }
}

pub(crate) fn raise_string(text: String) -> Value {
    match text.as_str() {
        // The others stand for a boolean, number, list, object, asset and archive.
        UNKNOWN
        | "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7"
        | "3eeb2bf0-c639-47a8-9e75-3b44932eb421"
        | "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2"
        | "dd056dcd-154b-4c76-9bd3-c8f88648b5ff"
        | "030794c1-ac77-496b-92df-f27374a8bd58"
        | "e48ece36-62e2-4504-bad9-02848725956a" => Value::Unknown,
        _ => Value::String(text),
    }
}

/// An id as the engine sends it. `None` is unknown.
pub(crate) fn known_id(id: String) -> Option<String> {
    (!id.is_empty() && id != UNKNOWN).then_some(id)
}

/// The value that an object stands for, given that the objects inside it have been raised.
pub(super) fn raise_object(mut entries: Map<Value>, run: Option<&Arc<Run>>, keep_outputs: bool) -> Result<Value> {
    let Some(signature) = entries.remove(SIGNATURE) else { return Ok(Value::Map(entries)) };
    let mut take = |key| entries.remove(key);
    Ok(match signature.as_str().unwrap_or_default() {
        SECRET => take("value").unwrap_or_default().into_secret(),
        OUTPUT => {
            let value = take("value").unwrap_or(Value::Unknown);
            let value = if take("secret") == Some(Value::Bool(true)) { value.into_secret() } else { value };
            if keep_outputs { raise_output(value, take("dependencies"), run)? } else { value }
        }
        BYTES => {
            let bytes = BASE64_STANDARD.decode(filled(take("value")).unwrap_or_default());
            Value::Bytes(bytes.map_err(|_| Error::new("received a byte string that is not base64"))?)
        }
        ASSET => Value::Asset(match (filled(take("path")), filled(take("uri"))) {
            (Some(path), _) => Asset::File(path),
            (None, Some(uri)) => Asset::Remote(uri),
            (None, None) => Asset::Text(filled(take("text")).unwrap_or_default()),
        }),
        ARCHIVE => Value::Archive(match (filled(take("path")), filled(take("uri"))) {
            (Some(path), _) => Archive::File(path),
            (None, Some(uri)) => Archive::Remote(uri),
            (None, None) => {
                Archive::Assets(take("assets").unwrap_or_default().decode::<Option<_>>()?.unwrap_or_default())
            }
        }),
        RESOURCE => {
            let urn = filled(take("urn")).ok_or_else(|| Error::new("received a resource reference without a URN"))?;
            Value::Resource(Resource::reference(run, urn, take("id").map(|id| filled(Some(id)))))
        }
        _ => return Err(Error::new("received a kind of value that this runtime does not know")),
    })
}

fn raise_output(value: Value, urns: Option<Value>, run: Option<&Arc<Run>>) -> Result<Value> {
    let urns = urns.unwrap_or_default().decode::<Option<Vec<String>>>()?.unwrap_or_default();
    let sources = Resolved::new(Value::Null, Dependencies::on_urns(urns));
    // The value may hold output values of its own.
    let outcome = async move { Ok(settle(value).await?.after(&sources)) };
    Ok(Value::Output(Output::pending(run.cloned(), Box::pin(outcome))))
}

/// The text of an entry, unless it is absent, unknown or empty.
fn filled(entry: Option<Value>) -> Option<String> {
    match entry {
        Some(Value::String(text)) if !text.is_empty() => Some(text),
        _ => None,
    }
}
