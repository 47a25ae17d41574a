//! What an output resolves to, and how a value with outputs in it does.

use std::sync::Arc;

use super::{Dependencies, Output};
use crate::secrets::SecretTexts;
use crate::{Data, Error, Result, Value};

pub(crate) type Outcome = Result<Resolved>;

/// A wire value with its marks taken off and kept beside it.
#[derive(Clone)]
pub(crate) struct Resolved {
    /// `None` if any part is unknown.
    pub(crate) value: Option<Arc<Value>>,
    /// Whether any part is secret.
    pub(crate) secret: bool,
    pub(crate) texts: SecretTexts,
    pub(crate) dependencies: Dependencies,
    /// Which property of which resource this is, for errors.
    pub(crate) origin: Option<Arc<str>>,
}

impl Resolved {
    /// Takes the marks off a value that holds no outputs.
    pub(crate) fn new(mut value: Value, dependencies: Dependencies) -> Self {
        let (mut known, mut secret, mut texts) = (true, false, SecretTexts::default());
        value.walk_mut(&mut |part| match part {
            Value::Unknown => known = false,
            Value::Secret(inner) => {
                secret = true;
                texts.add_marked(inner);
                *part = std::mem::take(inner);
            }
            _ => {}
        });
        Self { value: known.then(|| Arc::new(value)), secret, texts, dependencies, origin: None }
    }

    /// Adds the marks of a value that this one was computed from.
    pub(crate) fn after(self, source: &Self) -> Self {
        let dependencies = Dependencies::union(vec![source.dependencies.clone(), self.dependencies]);
        Self { secret: self.secret || source.secret, dependencies, ..self }
    }

    pub(super) fn derive(self, step: Option<&str>, change: impl FnOnce(&Value) -> Result<Value>) -> Outcome {
        let origin = self.origin.as_ref().zip(step).map(|(origin, step)| format!("{origin}{step}").into());
        let derived = Self { origin, ..self };
        let Some(value) = &derived.value else { return Ok(derived) };
        let value = change(value).map_err(|error| derived.locate(error))?;
        Ok(Self { value: Some(Arc::new(value)), ..derived })
    }

    pub(crate) fn decode<T: Data>(&self) -> Result<T> {
        T::decode(self.value.as_deref().unwrap_or(&Value::Unknown)).map_err(|error| self.locate(error))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        error.context(self.origin.as_deref().unwrap_or("an output"))
    }

    /// The value with its marks on.
    pub(crate) fn marked(&self) -> Value {
        let value = self.value.as_deref().map_or(Value::Unknown, Value::clone);
        if self.secret { value.into_secret() } else { value }
    }

    pub(super) fn is_absent(&self) -> bool {
        self.value.as_deref().is_some_and(Value::is_null)
    }
}

/// What it means if an output turns out absent in the place where it was put.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It has no place yet, and is null.
    Free,
    /// It is untyped, and null is one of its values.
    Nullable,
    /// The property is left out.
    Optional,
    /// It is an error.
    Required,
    /// It is an error in a provider's input, and null elsewhere.
    Item,
}

impl Role {
    pub(crate) fn assign(self, mut value: Value) -> Value {
        if let Value::Output(output) = &mut value
            && (output.role != Self::Nullable || self == Self::Optional)
        {
            output.role = self;
        }
        value
    }
}

/// The outputs in a value, in the order in which [`substitute`] meets them.
pub(crate) fn outputs_in(value: &Value) -> Vec<&Output<Value>> {
    let mut outputs = Vec::new();
    value.walk(&mut |part| {
        if let Value::Output(output) = part {
            outputs.push(output);
        }
    });
    outputs
}

/// Replaces each output in a value, all of which have resolved, with what `replace` makes of it. `strict` is for a
/// provider's input. Returns false if the value as a whole is to be left out.
pub(crate) fn substitute(value: &mut Value, strict: bool, replace: &mut dyn FnMut(&Resolved) -> Value) -> Result<bool> {
    match value {
        Value::Output(output) => {
            let resolved = output.outcome().get().expect("outputs are awaited first").as_ref().map_err(Error::clone)?;
            let (absent, role) = (resolved.is_absent(), output.role);
            if absent && (role == Role::Required || role == Role::Item && strict) {
                let origin = resolved.origin.as_deref().unwrap_or("the output");
                return Err(Error::new(format_args!("a value is required, but {origin} is absent")));
            }
            *value = replace(resolved);
            return Ok(!(absent && role == Role::Optional));
        }
        Value::Secret(inner) => return substitute(inner, strict, replace),
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                substitute(item, strict, replace).map_err(|error| error.at_index(index))?;
            }
        }
        Value::Map(entries) => {
            let mut absent = Vec::new();
            for (key, entry) in entries.iter_mut() {
                if !substitute(entry, strict, replace).map_err(|error| error.at_key(key))? {
                    absent.push(key.clone());
                }
            }
            for key in absent {
                entries.remove(&key);
            }
        }
        _ => {}
    }
    Ok(true)
}

/// Waits for the outputs in a value. The result is unknown if any is, secret if any is, and depends on all.
pub(crate) async fn settle(mut value: Value) -> Outcome {
    for output in outputs_in(&value) {
        // A failure is passed on as it is, so that a long chain does not lengthen its message.
        let resolved = output.outcome().await.as_ref().map_err(Error::clone)?;
        if matches!(value, Value::Output(_)) && !resolved.is_absent() {
            return Ok(resolved.clone());
        }
    }
    let (mut dependencies, mut texts) = (Vec::new(), SecretTexts::marked_in(&value));
    substitute(&mut value, false, &mut |resolved| {
        texts.add_part(resolved);
        dependencies.push(resolved.dependencies.clone());
        resolved.marked()
    })?;
    Ok(Resolved { texts, ..Resolved::new(value, Dependencies::union(dependencies)) })
}
