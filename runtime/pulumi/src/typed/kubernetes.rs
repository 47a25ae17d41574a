//! Kubernetes' `CustomResource`, which stands for an object of any kind, and so has its type among its inputs.

use super::spec::ResourceSpec;
use crate::secrets::SecretScope;
use crate::{Error, Map, Result, Value};

/// The token that the inputs' `apiVersion` and `kind` stand for.
pub(super) fn token(spec: &ResourceSpec, suffix: &str, inputs: &Map<Value>) -> Result<String> {
    let text = |key| inputs.get(key).and_then(Value::as_str);
    let (Some(version), Some(kind)) = (text("apiVersion"), text("kind")) else {
        return Err(Error::new("`apiVersion` and `kind` name the resource's type, so they must be plain text"));
    };
    let group = if version.contains('/') { "" } else { "core/" };
    Ok(format!("{}:{group}{version}:{kind}{suffix}", spec.package.name))
}

/// The token and the state by which to ask whether an object exists. The provider would take a state with `apiVersion`
/// and `kind` for the whole object, and so ignore the namespace in the id.
pub(crate) fn lookup(spec: &ResourceSpec, mut state: Map<Value>) -> Result<(String, Map<Value>)> {
    let token = token(spec, "", &state)?;
    state.retain(|key, _| key != "apiVersion" && key != "kind");
    Ok((token, state))
}

/// Moves the entries of the input `others` to the top level, and returns their names.
pub(super) fn lift_others(inputs: &mut Map<Value>, secrets: &SecretScope) -> Result<Vec<String>> {
    let others = match inputs.remove("others") {
        None => Map::new(),
        Some(Value::Map(others)) => others,
        Some(_) => return Err(Error::new("`others` must be a map that is known now; its values may be outputs")),
    };
    let mut names = Vec::new();
    for (name, value) in others {
        secrets.check_key(&name)?;
        if inputs.insert(name.clone(), value).is_some() {
            return Err(Error::new(format_args!("`{name}` is set twice: on its own, and in `others`")));
        }
        names.push(name);
    }
    Ok(names)
}
