//! The messages of hooks and transforms, with only the fields that are used.

use crate::wire::messages::{Alias, Callback, CustomTimeouts, Payload, Properties, ResourceHooksBinding};
use crate::wire::protobuf::{UNKNOWN, UnknownFields, messages};
use crate::{Map, Value};

messages! {
    /// Carries one of the requests below to the closure that `token` names.
    struct CallbackInvokeRequest<'a> {
        token: String = 1,
        request: &'a [u8] = 2,
    }

    struct CallbackInvokeResponse<'a> {
        response: &'a [u8] = 1,
    }

    struct RegisterResourceHookRequest {
        name: String = 1,
        callback: Callback = 2,
        on_dry_run: bool = 3,
        ignore_errors: bool = 4,
    }

    struct RegisterErrorHookRequest {
        name: String = 1,
        callback: Callback = 2,
    }

    struct ResourceHookRequest<'a> {
        urn: String = 1,
        id: String = 2,
        name: String = 3,
        token: String = 4,
        new_inputs: Properties<'a> = 5,
        old_inputs: Properties<'a> = 6,
        new_outputs: Properties<'a> = 7,
        old_outputs: Properties<'a> = 8,
    }

    struct ErrorHookRequest<'a> {
        urn: String = 1,
        id: String = 2,
        name: String = 3,
        token: String = 4,
        new_inputs: Properties<'a> = 5,
        old_inputs: Properties<'a> = 6,
        old_outputs: Properties<'a> = 7,
        failed_operation: String = 8,
        errors: Vec<String> = 9,
    }

    /// The response of both kinds of hook. Only an error hook's has `retry`.
    struct HookResponse {
        /// Empty if the hook succeeded.
        error: String = 1,
        retry: bool = 2,
    }

    struct TransformRequest<'a> {
        token: String = 1,
        name: String = 2,
        custom: bool = 3,
        parent: String = 4,
        properties: Properties<'a> = 5,
        options: TransformResourceOptions<'a> = 6,
    }

    struct TransformResponse<'a> {
        properties: Properties<'a> = 1,
        options: TransformResourceOptions<'a> = 2,
    }

    struct TransformResourceOptions<'a> {
        depends_on: Vec<String> = 1,
        protect: Option<bool> = 2,
        ignore_changes: Vec<String> = 3,
        replace_on_changes: Vec<String> = 4,
        version: String = 5,
        aliases: Vec<Alias> = 6,
        provider: String = 7,
        custom_timeouts: Option<CustomTimeouts> = 8,
        plugin_download_url: String = 9,
        retain_on_delete: Option<bool> = 10,
        deleted_with: String = 11,
        delete_before_replace: Option<bool> = 12,
        additional_secret_outputs: Vec<String> = 13,
        providers: Map<String> = 14,
        hooks: Option<ResourceHooksBinding> = 16,
        import: String = 17,
        hide_diff: Vec<String> = 18,
        replace_with: Vec<String> = 19,
        replacement_trigger: Payload<'a, Value> = 20,
        /// An option that does not go back to the engine is lost, even one that is newer than this code.
        unknown: UnknownFields = UNKNOWN,
    }

    struct TransformInvokeRequest<'a> {
        token: String = 1,
        args: Properties<'a> = 2,
        options: TransformInvokeOptions = 3,
    }

    struct TransformInvokeResponse<'a> {
        args: Properties<'a> = 1,
        options: TransformInvokeOptions = 2,
    }

    struct TransformInvokeOptions {
        provider: String = 1,
        plugin_download_url: String = 2,
        version: String = 3,
        unknown: UnknownFields = UNKNOWN,
    }
}
