//! Results whose parts have their own secrecy and dependencies, because their provider tracks each.

use std::sync::Arc;

use super::{Outcome, Output, Resolved, settle};
use crate::engine::Run;
use crate::task::BoxFuture;
use crate::{Result, Value};

/// A value with its marks still in place, as secrets and outputs.
pub(crate) struct Parts {
    pub(crate) value: Value,
    /// The marks that every part has.
    pub(crate) shared: Resolved,
}

/// What an output resolves to: one value with one set of marks, or parts that each have their own.
pub(crate) enum Resolution {
    Whole(Resolved),
    Parts(Parts),
}

impl Parts {
    async fn whole(&self) -> Outcome {
        Ok(Resolved { origin: self.shared.origin.clone(), ..settle(self.value.clone()).await?.after(&self.shared) })
    }

    fn entry(&self, key: &str) -> Option<Self> {
        let value = self.value.as_map()?.get(key).cloned().unwrap_or_default();
        let origin = self.shared.origin.as_ref().map(|origin| format!("{origin}.{key}").into());
        Some(Self { value, shared: Resolved { origin, ..self.shared.clone() } })
    }
}

impl Output<Value> {
    /// An output with the marks of all its parts. Only [`entry`](Self::entry) tells them apart again.
    pub(crate) fn from_resolution(run: Option<Arc<Run>>, source: BoxFuture<Result<Resolution>>) -> Self {
        Self::start(run, |node| async move {
            node.outcome.set(match source.await {
                Ok(Resolution::Whole(resolved)) => Ok(resolved),
                Ok(Resolution::Parts(parts)) => node.parts.get_or_init(|| Box::new(parts)).whole().await,
                Err(error) => Err(error),
            });
        })
    }

    pub(crate) fn entry(&self, key: String) -> Self {
        let object = self.clone();
        let entry = async move {
            let source = object.outcome().await.clone()?;
            if let Some(parts) = object.node.parts.get().and_then(|parts| parts.entry(&key)) {
                return Ok(Resolution::Parts(parts));
            }
            if let Some(Value::Resource(resource)) = source.value.as_deref() {
                return Ok(Resolution::Whole(resource.property(&key).await?.after(&source)));
            }
            let entry = source.rearrange(Some(&format!(".{key}")), |object| match object {
                Value::Null | Value::Map(_) => Ok(object[key.as_str()].clone()),
                other => Err(other.mismatch("an object")),
            });
            entry.map(Resolution::Whole)
        };
        Self::from_resolution(self.node.run.clone(), Box::pin(entry))
    }
}
