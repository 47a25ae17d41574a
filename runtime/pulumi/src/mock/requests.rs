//! Reading the runtime's requests into records.

use super::{Invocation, Log, Parameterization, Registration, Severity};
use crate::wire::Message;
use crate::{Map, Result, Value};

/// The packages that have been registered. A reference is an index into them.
type Packages = [Parameterization];

fn given(request: &Message<'_>, field: u32) -> Option<String> {
    Some(request.string(field)).filter(|text| !text.is_empty())
}

fn package(request: &Message<'_>, field: u32, packages: &Packages) -> Option<Parameterization> {
    packages.get(given(request, field)?.parse::<usize>().ok()?).cloned()
}

/// The strings of a message, under the names of its fields in order.
fn named(message: &Message<'_>, names: &[&str]) -> Map<String> {
    (1..).zip(names).filter_map(|(field, name)| Some(((*name).to_owned(), given(message, field)?))).collect()
}

pub(super) fn registration(request: &Message<'_>, packages: &Packages) -> Result<Registration> {
    Ok(Registration {
        token: request.string(1),
        name: request.string(2),
        parent: given(request, 3),
        custom: request.flag(4),
        remote: request.flag(20),
        inputs: Value::Map(request.properties(5, None)?),
        dependencies: request.strings(7),
        property_dependencies: request.list_map(9)?,
        provider: given(request, 8),
        providers: request.string_map(22)?,
        version: given(request, 11),
        plugin_download_url: given(request, 24),
        parameterization: package(request, 33, packages),
        protect: request.optional(6),
        retain_on_delete: request.optional(25),
        delete_before_replace: (request.flag(18) || request.has(10)).then(|| request.flag(10)),
        ignore_changes: request.strings(12),
        replace_on_changes: request.strings(23),
        hide_diffs: request.strings(37),
        additional_secret_outputs: request.strings(14),
        aliases: request.repeated(26).map(alias).collect::<Result<_>>()?,
        import: given(request, 16),
        deleted_with: given(request, 27),
        replace_with: request.strings(38),
        replacement_trigger: request.value(39, None)?,
        timeouts: named(&request.message(17)?, &["create", "update", "delete", "read"]),
        env_var_mappings: request.string_map(41)?,
        hooks: hooks(&request.message(34)?),
        ..Registration::default()
    })
}

fn hooks(binding: &Message<'_>) -> Map<Vec<String>> {
    let events =
        ["before_create", "after_create", "before_update", "after_update", "before_delete", "after_delete", "on_error"];
    let bound = (1..).zip(events).filter(|(field, _)| binding.has(*field));
    bound.map(|(field, event)| (event.to_owned(), binding.strings(field))).collect()
}

fn alias(bytes: &[u8]) -> Result<Value> {
    let alias = Message::parse(bytes)?;
    if let Some(urn) = given(&alias, 1) {
        return Ok(Value::String(urn));
    }
    let spec = alias.message(2)?;
    let parts = named(&spec, &["name", "type", "stack", "project", "parent"]).into_iter();
    let orphan = spec.flag(6).then(|| ("noParent".to_owned(), Value::Bool(true)));
    Ok(Value::Map(parts.map(|(key, text)| (key, Value::String(text))).chain(orphan).collect()))
}

pub(super) fn read(request: &Message<'_>, packages: &Packages) -> Result<Registration> {
    Ok(Registration {
        id: crate::wire::special::known_id(request.string(1)),
        token: request.string(2),
        name: request.string(3),
        parent: given(request, 4),
        custom: true,
        read: true,
        inputs: Value::Map(request.properties(5, None)?),
        dependencies: request.strings(6),
        provider: given(request, 7),
        version: given(request, 8),
        additional_secret_outputs: request.strings(10),
        plugin_download_url: given(request, 13),
        parameterization: package(request, 16, packages),
        ..Registration::default()
    })
}

/// The numbers of the fields `provider`, `version`, `pluginDownloadURL` and `packageRef`.
fn invocation(request: &Message<'_>, fields: [u32; 4], packages: &Packages) -> Result<Invocation> {
    Ok(Invocation {
        token: request.string(1),
        arguments: Value::Map(request.properties(2, None)?),
        provider: given(request, fields[0]),
        version: given(request, fields[1]),
        plugin_download_url: given(request, fields[2]),
        parameterization: package(request, fields[3], packages),
        ..Invocation::default()
    })
}

pub(super) fn invoke(request: &Message<'_>, packages: &Packages) -> Result<Invocation> {
    let invocation = invocation(request, [3, 4, 6, 9], packages)?;
    Ok(Invocation { dependencies: request.strings(13), parent: given(request, 15), ..invocation })
}

pub(super) fn call(request: &Message<'_>, packages: &Packages) -> Result<Invocation> {
    let dependencies = request.list_map(3)?.into_values().flatten().collect();
    Ok(Invocation { dependencies, ..invocation(request, [4, 5, 13, 17], packages)? })
}

pub(super) fn parameterization(request: &Message<'_>) -> Result<Parameterization> {
    let extension = request.has(6);
    let package = request.message(if extension { 6 } else { 5 })?;
    Ok(Parameterization {
        name: package.string(1),
        version: package.string(2),
        parameter: package.bytes(3).to_vec(),
        base_name: request.string(1),
        base_version: request.string(2),
        download_url: given(request, 3),
        extension,
    })
}

pub(super) fn log(request: &Message<'_>) -> Log {
    let severities = [Severity::Debug, Severity::Info, Severity::Warning, Severity::Error];
    let severity = severities.into_iter().find(|severity| *severity as u64 == request.number(1));
    Log { severity: severity.unwrap_or(Severity::Error), message: request.string(2), urn: given(request, 3) }
}
