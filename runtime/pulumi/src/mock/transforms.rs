//! Applying a program's transforms to its requests, as the real engine does.

use std::collections::HashMap;
use std::mem::{swap, take};

use crate::Result;
use crate::callbacks::messages::{
    CallbackInvokeRequest, CallbackInvokeResponse, TransformInvokeOptions, TransformInvokeRequest,
    TransformInvokeResponse, TransformRequest, TransformResourceOptions, TransformResponse,
};
use crate::engine::method;
use crate::grpc::Client;
use crate::wire::messages::{Callback, RegisterResourceRequest, ResourceInvokeRequest};
use crate::wire::protobuf::{Message, decode, encode};

#[derive(Default)]
pub(super) struct Transforms {
    pub(super) of_stack: Vec<Callback>,
    pub(super) of_invokes: Vec<Callback>,
    /// For each URN, the transforms that its children get.
    inherited: HashMap<String, Vec<Callback>>,
}

impl Transforms {
    pub(super) fn along_lineage(&self, request: &RegisterResourceRequest<'_>) -> Vec<Callback> {
        let inherited = self.inherited.get(&request.parent).into_iter().flatten();
        request.transforms.iter().chain(inherited).cloned().collect()
    }

    pub(super) fn remember(&mut self, urn: &str, transforms: Vec<Callback>) {
        if !transforms.is_empty() {
            self.inherited.insert(urn.to_owned(), transforms);
        }
    }

    /// The transforms that a request must pass through, in order.
    pub(super) fn applying_to(&self, method: &str, request: &[u8]) -> Vec<Callback> {
        match method {
            method::REGISTER => {
                let own = decode(request).map(|request| self.along_lineage(&request));
                [own.unwrap_or_default(), self.of_stack.clone()].concat()
            }
            method::INVOKE => self.of_invokes.clone(),
            _ => Vec::new(),
        }
    }
}

/// Passes a request through one transform.
pub(super) fn apply(method: &str, request: &[u8], transform: &Callback) -> Result<Vec<u8>> {
    if method == method::REGISTER { apply_to_resource(request, transform) } else { apply_to_invoke(request, transform) }
}

fn apply_to_resource(request: &[u8], transform: &Callback) -> Result<Vec<u8>> {
    let mut request: RegisterResourceRequest<'_> = decode(request)?;
    let mut question = TransformRequest {
        token: request.token.clone(),
        name: request.name.clone(),
        custom: request.custom,
        parent: request.parent.clone(),
        properties: take(&mut request.object),
        options: TransformResourceOptions::default(),
    };
    swap_options(&mut request, &mut question.options);
    let answer = ask(transform, &question)?;
    let TransformResponse { properties, mut options } = decode(&answer)?;
    let mut changed = RegisterResourceRequest { object: properties, ..request };
    swap_options(&mut changed, &mut options);
    Ok(encode(&changed))
}

/// Moves each option from either message to the other.
fn swap_options<'a>(request: &mut RegisterResourceRequest<'a>, options: &mut TransformResourceOptions<'a>) {
    swap(&mut request.dependencies, &mut options.depends_on);
    swap(&mut request.protect, &mut options.protect);
    swap(&mut request.ignore_changes, &mut options.ignore_changes);
    swap(&mut request.replace_on_changes, &mut options.replace_on_changes);
    swap(&mut request.version, &mut options.version);
    swap(&mut request.aliases, &mut options.aliases);
    swap(&mut request.provider, &mut options.provider);
    swap(&mut request.custom_timeouts, &mut options.custom_timeouts);
    swap(&mut request.plugin_download_url, &mut options.plugin_download_url);
    swap(&mut request.retain_on_delete, &mut options.retain_on_delete);
    swap(&mut request.deleted_with, &mut options.deleted_with);
    swap(&mut request.additional_secret_outputs, &mut options.additional_secret_outputs);
    swap(&mut request.providers, &mut options.providers);
    swap(&mut request.hooks, &mut options.hooks);
    swap(&mut request.import_id, &mut options.import);
    swap(&mut request.hide_diffs, &mut options.hide_diff);
    swap(&mut request.replace_with, &mut options.replace_with);
    swap(&mut request.replacement_trigger, &mut options.replacement_trigger);
    let in_request = request.delete_before_replace_defined.then_some(request.delete_before_replace);
    let in_options = std::mem::replace(&mut options.delete_before_replace, in_request);
    request.delete_before_replace = in_options == Some(true);
    request.delete_before_replace_defined = in_options.is_some();
}

fn apply_to_invoke(request: &[u8], transform: &Callback) -> Result<Vec<u8>> {
    let request: ResourceInvokeRequest<'_> = decode(request)?;
    let options = TransformInvokeOptions {
        provider: request.provider,
        plugin_download_url: request.plugin_download_url,
        version: request.version,
        ..TransformInvokeOptions::default()
    };
    let answer = ask(transform, &TransformInvokeRequest { token: request.token.clone(), args: request.args, options })?;
    let TransformInvokeResponse { args, options } = decode(&answer)?;
    let TransformInvokeOptions { provider, plugin_download_url, version, .. } = options;
    Ok(encode(&ResourceInvokeRequest { args, provider, plugin_download_url, version, ..request }))
}

/// Calls a closure of the program, and returns its encoded response.
fn ask(callback: &Callback, question: &dyn Message<'_>) -> Result<Vec<u8>> {
    let call = CallbackInvokeRequest { token: callback.token.clone(), request: &encode(question) };
    let reply = Client::connect(&callback.target)?.call(method::CALLBACK, &call)?;
    Ok(decode::<CallbackInvokeResponse<'_>>(&reply)?.response.to_vec())
}
