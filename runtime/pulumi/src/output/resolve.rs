//! What an output resolves to, and how a value with outputs in it does.

use std::sync::Arc;

use super::{Absence, Dependencies, Output};
use crate::secrets::SecretTexts;
use crate::typed::serde::{BuiltIn, Readable};
use crate::{Data, Error, Result, Value};

pub(crate) type Outcome = Result<Resolved>;

/// A wire value with its marks taken off and kept beside it.
#[derive(Clone)]
pub(crate) struct Resolved {
    /// `None` if any part is unknown.
    pub(crate) value: Option<Arc<Value>>,
    /// The value with `Unknown` in place of its unknown parts, if it has known ones too.
    pub(crate) partial: Option<Arc<Value>>,
    pub(crate) absence: Absence,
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
        let absence = Absence::Certain;
        Self { value: None, partial: None, absence, secret, texts, dependencies, origin: None }.holding(value, known)
    }

    /// Another value with these marks. `known` says whether all of it is known.
    fn holding(self, value: Value, known: bool) -> Self {
        let value = (!value.is_unknown()).then(|| Arc::new(value));
        if known { Self { value, partial: None, ..self } } else { Self { value: None, partial: value, ..self } }
    }

    /// An unknown value with these marks.
    pub(crate) fn unknown(self) -> Self {
        Self { value: None, partial: None, ..self }
    }

    /// The value as far as it is known.
    pub(crate) fn known_parts(&self) -> Option<&Value> {
        self.value.as_deref().or(self.partial.as_deref())
    }

    /// Adds the marks of a value that this one was computed from.
    pub(crate) fn after(self, source: &Self) -> Self {
        let dependencies = Dependencies::union(vec![source.dependencies.clone(), self.dependencies]);
        let absence = self.absence.max(source.absence());
        Self { secret: self.secret || source.secret, absence, dependencies, ..self }
    }

    /// Computes another value from the whole of this one.
    pub(super) fn derive(self, change: impl FnOnce(&Value) -> Result<Value>) -> Outcome {
        if self.value.is_some() { self.rearrange(None, change) } else { Ok(self.unknown()) }
    }

    /// Picks or moves parts of the value, some of which may be `Unknown`. `step` says in errors how it was reached.
    pub(super) fn rearrange(self, step: Option<&str>, change: impl FnOnce(&Value) -> Result<Value>) -> Outcome {
        let origin = self.origin.as_ref().zip(step).map(|(origin, step)| format!("{origin}{step}").into());
        let source = Self { origin, ..self };
        match source.known_parts().map(change) {
            Some(Ok(value)) => {
                let mut known = true;
                if source.value.is_none() {
                    value.walk(&mut |part| known &= !part.is_unknown());
                }
                Ok(source.holding(value, known))
            }
            Some(Err(error)) if source.value.is_some() && source.absence == Absence::Certain => {
                Err(source.locate(error))
            }
            _ => Ok(source.unknown()),
        }
    }

    pub(crate) fn decode<T: Data>(&self) -> Result<T> {
        self.read::<T, BuiltIn>()
    }

    pub(crate) fn read<T: Readable<Via>, Via>(&self) -> Result<T> {
        T::read(self.value.as_deref().unwrap_or(&Value::Unknown)).map_err(|error| self.locate(error))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        error.context(self.origin.as_deref().unwrap_or("an output"))
    }

    /// The value with its marks on.
    pub(crate) fn marked(&self) -> Value {
        let value = self.known_parts().map_or(Value::Unknown, Value::clone);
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
            if !absent || role != Role::Required && !(role == Role::Item && strict) {
                *value = replace(resolved);
            } else if resolved.absence == Absence::Certain {
                let origin = resolved.origin.as_deref().unwrap_or("the output");
                return Err(Error::new(format_args!("a value is required, but {origin} is absent")));
            } else {
                *value = replace(&resolved.clone().unknown());
            }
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
    let (mut dependencies, mut texts, mut absence) = (Vec::new(), SecretTexts::marked_in(&value), Absence::Certain);
    substitute(&mut value, false, &mut |resolved| {
        texts.add_part(resolved);
        absence = absence.max(resolved.absence());
        dependencies.push(resolved.dependencies.clone());
        resolved.marked()
    })?;
    Ok(Resolved { texts, absence, ..Resolved::new(value, Dependencies::union(dependencies)) })
}
