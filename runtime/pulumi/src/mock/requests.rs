//! Reading the runtime's requests into records.

use super::{Invocation, Log, Parameterization, Registration, Severity};
use crate::wire::messages::{
    Alias, CustomTimeouts, LogRequest, ReadResourceRequest, RegisterPackageRequest, RegisterResourceRequest,
    ResourceCallRequest, ResourceHooksBinding, ResourceInvokeRequest, Urns,
};
use crate::wire::special::known_id;
use crate::{Map, Result, Value};

/// The packages that have been registered. A reference is an index into them.
type Packages = [Parameterization];

fn given(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

fn package(reference: &str, packages: &Packages) -> Option<Parameterization> {
    packages.get(reference.parse::<usize>().ok()?).cloned()
}

/// The entries whose values are not empty.
fn named<T: Default + PartialEq>(entries: Vec<(&str, T)>) -> Map<T> {
    let mut named = Map::new();
    for (name, value) in entries {
        if value != T::default() {
            named.insert(name.to_owned(), value);
        }
    }
    named
}

pub(super) fn registration(request: RegisterResourceRequest<'_>, packages: &Packages) -> Result<Registration> {
    let CustomTimeouts { create, update, delete, read } = request.custom_timeouts.unwrap_or_default();
    Ok(Registration {
        token: request.token,
        name: request.name,
        parent: given(request.parent),
        custom: request.custom,
        remote: request.remote,
        inputs: Value::Map(request.object.decode_plain()?),
        dependencies: request.dependencies,
        property_dependencies: lists(request.property_dependencies),
        provider: given(request.provider),
        providers: request.providers,
        version: given(request.version),
        plugin_download_url: given(request.plugin_download_url),
        parameterization: package(&request.package_ref, packages),
        protect: request.protect,
        retain_on_delete: request.retain_on_delete,
        delete_before_replace: request.delete_before_replace_defined.then_some(request.delete_before_replace),
        ignore_changes: request.ignore_changes,
        replace_on_changes: request.replace_on_changes,
        hide_diffs: request.hide_diffs,
        additional_secret_outputs: request.additional_secret_outputs,
        aliases: request.aliases.into_iter().map(alias).collect(),
        import: given(request.import_id),
        deleted_with: given(request.deleted_with),
        replace_with: request.replace_with,
        replacement_trigger: request.replacement_trigger.decode_plain()?,
        timeouts: named(vec![("create", create), ("update", update), ("delete", delete), ("read", read)]),
        env_var_mappings: request.env_var_mappings,
        hooks: request.hooks.map(hooks).unwrap_or_default(),
        ..Registration::default()
    })
}

fn hooks(binding: ResourceHooksBinding) -> Map<Vec<String>> {
    named(vec![
        ("before_create", binding.before_create),
        ("after_create", binding.after_create),
        ("before_update", binding.before_update),
        ("after_update", binding.after_update),
        ("before_delete", binding.before_delete),
        ("after_delete", binding.after_delete),
        ("on_error", binding.on_error),
    ])
}

fn alias(alias: Alias) -> Value {
    let Some(spec) = alias.spec else { return Value::String(alias.urn) };
    let text = |text| given(text).map_or(Value::Null, Value::String);
    Value::Map(named(vec![
        ("name", text(spec.name)),
        ("type", text(spec.token)),
        ("stack", text(spec.stack)),
        ("project", text(spec.project)),
        ("parent", text(spec.parent_urn)),
        ("noParent", if spec.no_parent { Value::Bool(true) } else { Value::Null }),
    ]))
}

pub(super) fn read(request: ReadResourceRequest<'_>, packages: &Packages) -> Result<Registration> {
    Ok(Registration {
        id: known_id(request.id),
        token: request.token,
        name: request.name,
        parent: given(request.parent),
        custom: true,
        read: true,
        inputs: Value::Map(request.properties.decode_plain()?),
        dependencies: request.dependencies,
        provider: given(request.provider),
        version: given(request.version),
        additional_secret_outputs: request.additional_secret_outputs,
        plugin_download_url: given(request.plugin_download_url),
        parameterization: package(&request.package_ref, packages),
        ..Registration::default()
    })
}

pub(super) fn invoke(request: ResourceInvokeRequest<'_>, packages: &Packages) -> Result<Invocation> {
    Ok(Invocation {
        token: request.token,
        arguments: Value::Map(request.args.decode_plain()?),
        provider: given(request.provider),
        version: given(request.version),
        plugin_download_url: given(request.plugin_download_url),
        parameterization: package(&request.package_ref, packages),
        dependencies: request.depends_on,
        parent: given(request.parent),
    })
}

/// A method's call is recorded as a function's is.
pub(super) fn call(request: ResourceCallRequest<'_>, packages: &Packages) -> Result<Invocation> {
    let ResourceCallRequest { token, args, provider, version, plugin_download_url, package_ref, .. } = request;
    let depends_on = request.arg_dependencies.into_values().flat_map(|list| list.urns).collect();
    let rest = ResourceInvokeRequest { depends_on, ..ResourceInvokeRequest::default() };
    invoke(ResourceInvokeRequest { token, args, provider, version, plugin_download_url, package_ref, ..rest }, packages)
}

pub(super) fn parameterization(request: RegisterPackageRequest) -> Parameterization {
    let extension = request.extension.is_some();
    let package = request.extension.or(request.parameterization).unwrap_or_default();
    Parameterization {
        name: package.name,
        version: package.version,
        parameter: package.value,
        base_name: request.name,
        base_version: request.version,
        download_url: given(request.download_url),
        extension,
    }
}

pub(super) fn log(request: LogRequest) -> Log {
    let severities = [Severity::Debug, Severity::Info, Severity::Warning, Severity::Error];
    let severity = severities.into_iter().find(|severity| *severity as u64 == request.severity);
    Log { severity: severity.unwrap_or(Severity::Error), message: request.message, urn: given(request.urn) }
}

fn lists(by_property: Map<Urns>) -> Map<Vec<String>> {
    let mut lists = Map::new();
    lists.extend(by_property.into_iter().map(|(property, list)| (property, list.urns)));
    lists
}
