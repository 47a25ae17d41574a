//! The messages of `pulumirpc.ResourceMonitor` and `pulumirpc.Engine`, with only the fields that are used.
//!
//! Names are those of Pulumi's `.proto` files, in Rust's case. A field called `type` or `tok` there is `token` here.
#![allow(missing_docs)]

use super::protobuf::messages;
pub use super::value::{Payload, Properties};
use crate::{Map, Value};

messages! {
    struct DeploymentInfo {
        supported_features: Vec<u64> = 8,
    }

    struct SupportsFeatureRequest {
        id: String = 1,
    }

    struct SupportsFeatureResponse {
        has_support: bool = 1,
    }

    struct RegisterResourceRequest<'a> {
        token: String = 1,
        name: String = 2,
        parent: String = 3,
        custom: bool = 4,
        object: Properties<'a> = 5,
        protect: Option<bool> = 6,
        dependencies: Vec<String> = 7,
        provider: String = 8,
        property_dependencies: Map<Urns> = 9,
        delete_before_replace: bool = 10,
        version: String = 11,
        ignore_changes: Vec<String> = 12,
        accept_secrets: bool = 13,
        additional_secret_outputs: Vec<String> = 14,
        import_id: String = 16,
        custom_timeouts: Option<CustomTimeouts> = 17,
        delete_before_replace_defined: bool = 18,
        /// Without this, the engine drops every output that holds an unknown.
        supports_partial_values: bool = 19,
        remote: bool = 20,
        accept_resources: bool = 21,
        providers: Map<String> = 22,
        replace_on_changes: Vec<String> = 23,
        plugin_download_url: String = 24,
        retain_on_delete: Option<bool> = 25,
        aliases: Vec<Alias> = 26,
        deleted_with: String = 27,
        alias_specs: bool = 28,
        transforms: Vec<Callback> = 31,
        /// With this, a failed step is a `result`, and not a failed call.
        supports_result_reporting: bool = 32,
        package_ref: String = 33,
        hooks: Option<ResourceHooksBinding> = 34,
        hide_diffs: Vec<String> = 37,
        replace_with: Vec<String> = 38,
        replacement_trigger: Payload<'a, Value> = 39,
        env_var_mappings: Map<String> = 41,
        accepts_byte_string: bool = 42,
    }

    struct RegisterResourceResponse<'a> {
        urn: String = 1,
        id: String = 2,
        object: Properties<'a> = 3,
        property_dependencies: Map<Urns> = 6,
        /// [`SUCCESS`], or else the step failed or was skipped.
        result: u64 = 7,
        unknown: bool = 8,
    }

    /// What one property depends on.
    #[derive(Clone)]
    struct Urns {
        urns: Vec<String> = 1,
    }

    struct CustomTimeouts {
        create: String = 1,
        update: String = 2,
        delete: String = 3,
        read: String = 4,
    }

    /// It has one of the two fields.
    struct Alias {
        urn: String = 1,
        spec: Option<AliasSpec> = 2,
    }

    /// An empty field means "as it is now". At most one of the last two is set.
    struct AliasSpec {
        name: String = 1,
        token: String = 2,
        stack: String = 3,
        project: String = 4,
        parent_urn: String = 5,
        no_parent: bool = 6,
    }

    /// The names of the hooks for each event.
    #[derive(Clone, Debug)]
    struct ResourceHooksBinding {
        before_create: Vec<String> = 1,
        after_create: Vec<String> = 2,
        before_update: Vec<String> = 3,
        after_update: Vec<String> = 4,
        before_delete: Vec<String> = 5,
        after_delete: Vec<String> = 6,
        on_error: Vec<String> = 7,
    }

    /// A closure of the program: the address of its server, and its name there.
    #[derive(Clone)]
    struct Callback {
        target: String = 1,
        token: String = 2,
        accepts_byte_string: bool = 3,
    }

    struct RegisterResourceOutputsRequest<'a> {
        urn: String = 1,
        outputs: Properties<'a> = 2,
    }

    struct ReadResourceRequest<'a> {
        id: String = 1,
        token: String = 2,
        name: String = 3,
        parent: String = 4,
        properties: Properties<'a> = 5,
        dependencies: Vec<String> = 6,
        provider: String = 7,
        version: String = 8,
        accept_secrets: bool = 9,
        additional_secret_outputs: Vec<String> = 10,
        accept_resources: bool = 12,
        plugin_download_url: String = 13,
        package_ref: String = 16,
        accepts_byte_string: bool = 19,
    }

    struct ReadResourceResponse<'a> {
        urn: String = 1,
        properties: Properties<'a> = 2,
        result: u64 = 3,
        unknown: bool = 4,
        id: String = 5,
    }

    struct ExistsResourceRequest<'a> {
        token: String = 1,
        id: String = 2,
        parent: String = 3,
        properties: Properties<'a> = 4,
        provider: String = 5,
        version: String = 6,
        plugin_download_url: String = 7,
        package_ref: String = 9,
    }

    struct ExistsResourceResponse {
        exists: bool = 1,
        unknown: bool = 2,
    }

    struct ResourceInvokeRequest<'a> {
        token: String = 1,
        args: Properties<'a> = 2,
        provider: String = 3,
        version: String = 4,
        accept_resources: bool = 5,
        plugin_download_url: String = 6,
        package_ref: String = 9,
        accepts_byte_string: bool = 12,
        depends_on: Vec<String> = 13,
        parent: String = 15,
        accept_output_values: bool = 16,
    }

    struct ResourceInvokeResponse<'a> {
        returned: Properties<'a> = 1,
        failures: Vec<CheckFailure> = 2,
        unknown: bool = 3,
    }

    struct ResourceCallRequest<'a> {
        token: String = 1,
        args: Properties<'a> = 2,
        arg_dependencies: Map<Urns> = 3,
        provider: String = 4,
        version: String = 5,
        plugin_download_url: String = 13,
        package_ref: String = 17,
        accepts_byte_string: bool = 20,
        accept_output_values: bool = 21,
    }

    struct CallResponse<'a> {
        returned: Properties<'a> = 1,
        return_dependencies: Map<Urns> = 2,
        failures: Vec<CheckFailure> = 3,
    }

    /// Why a provider refuses an argument.
    struct CheckFailure {
        property: String = 1,
        reason: String = 2,
    }

    /// The first three fields describe the plugin that serves the package.
    struct RegisterPackageRequest {
        name: String = 1,
        version: String = 2,
        download_url: String = 3,
        parameterization: Option<Parameterization> = 5,
        extension: Option<Parameterization> = 6,
    }

    /// A package that another's plugin serves when it is given `value`.
    struct Parameterization {
        name: String = 1,
        version: String = 2,
        value: Vec<u8> = 3,
    }

    struct RegisterPackageResponse {
        reference: String = 1,
    }

    struct LogRequest {
        /// A [`Severity`](crate::mock::Severity).
        severity: u64 = 1,
        message: String = 2,
        urn: String = 3,
        /// Shown in the resource's status line, until the next message replaces it.
        ephemeral: bool = 5,
    }

    struct RequirePulumiVersionRequest {
        pulumi_version_range: String = 1,
    }
}

/// The `result` of a step that succeeded.
pub const SUCCESS: u64 = 0;

/// The `result` of a step that failed.
pub const FAIL: u64 = 1;
