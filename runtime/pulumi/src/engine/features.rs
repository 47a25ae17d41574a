//! What this engine can do. An engine skips the fields that it does not know, so we refuse to send them.

use std::sync::Arc;

use super::{Run, method};
use crate::grpc::Status;
use crate::wire::messages::{DeploymentInfo, SupportsFeatureRequest, SupportsFeatureResponse};
use crate::wire::protobuf::decode;
use crate::{Error, Result};

/// The engine's features, by their number in `GetDeploymentInfo`.
#[derive(Clone, Copy)]
pub(crate) enum Feature {
    Secrets = 0,
    ResourceReferences = 1,
    OutputValues = 2,
    AliasSpecs = 3,
    ReplacementTrigger = 4,
    DeletedWith = 5,
    ReplaceWith = 6,
    #[cfg(feature = "callbacks")]
    Transforms = 7,
    #[cfg(feature = "callbacks")]
    InvokeTransforms = 8,
    Parameterization = 9,
    ResourceHooks = 10,
    #[cfg(feature = "callbacks")]
    ErrorHooks = 11,
    OptionsInHooks = 12,
    ByteStrings = 13,
    InvokeDependsOn = 14,
    InvokeParent = 15,
    InvokeOutputValues = 17,
    CallOutputValues = 18,
}

impl Feature {
    /// The names by which engines without `GetDeploymentInfo` are asked, in the order of their numbers.
    pub(crate) const NAMES: [&str; 13] = [
        "secrets",
        "resourceReferences",
        "outputValues",
        "aliasSpecs",
        "replacementTrigger",
        "deletedWith",
        "replaceWith",
        "transforms",
        "invokeTransforms",
        "parameterization",
        "resourceHooks",
        "errorHooks",
        "sendsOptionsToHooks",
    ];
}

/// The numbers of the features that the engine has.
pub(super) async fn negotiate(run: Arc<Run>) -> Result<Vec<u64>> {
    match run.send(method::DEPLOYMENT_INFO, &()).await {
        Err(Status { code: Status::UNIMPLEMENTED, .. }) => {}
        Err(status) => return Err(Error::new(status).context("cannot reach the Pulumi engine")),
        Ok(info) => return Ok(decode::<DeploymentInfo>(&info)?.supported_features),
    }
    let questions =
        Feature::NAMES.map(|name| run.call(method::SUPPORTS_FEATURE, &SupportsFeatureRequest { id: name.to_owned() }));
    let mut features = Vec::new();
    for (number, answer) in (0..).zip(questions) {
        if decode::<SupportsFeatureResponse>(&answer.await?)?.has_support {
            features.push(number);
        }
    }
    Ok(features)
}

impl Run {
    pub(crate) fn supports(&self, feature: Feature) -> bool {
        self.features.get().is_some_and(|features| features.contains(&(feature as u64)))
    }

    /// Fails unless the engine has the feature that `what` needs.
    pub(crate) fn require(&self, feature: Feature, what: &str) -> Result<()> {
        if self.supports(feature) { Ok(()) } else { Err(unsupported(what)) }
    }
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::new(format_args!("this version of the Pulumi CLI does not support {what}: upgrade it"))
}
