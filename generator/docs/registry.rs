//! The addresses of a Terraform provider's pages in the registry.

use crate::model::{Engine, Package, ResourceKind, SchemaKind};

/// The address of the provider's docs at `version`. A provider from another host has none that is known.
pub fn docs(package: &Package, version: &str) -> Option<String> {
    let source = package.plugin.source.as_ref()?;
    let is_name =
        |name: &str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
    let (namespace, name) = source.split_once('/').filter(|(namespace, name)| is_name(namespace) && is_name(name))?;
    let is_provider = package.engine == Engine::Terraform && package.kind == SchemaKind::Provider;
    is_provider.then(|| format!("https://registry.terraform.io/providers/{namespace}/{name}/{version}/docs"))
}

/// The address of an item's page. It is that of the latest release, so that an upgrade does not change every file.
pub fn page(package: &Package, token: &str) -> Option<String> {
    let docs = docs(package, "latest")?;
    // Without the pages themselves, their names are taken to be the usual ones.
    let usual = || match package.resources.get(token).map(|item| (item.kind, &item.name.name)) {
        Some((ResourceKind::Custom, name)) => Some(format!("resources/{name}")),
        Some((ResourceKind::DataSource, name)) => Some(format!("data-sources/{name}")),
        Some((ResourceKind::Ephemeral, name)) => Some(format!("ephemeral-resources/{name}")),
        Some(_) => None,
        None => Some(format!("functions/{}", package.functions.get(token)?.name.name)),
    };
    let page = if package.pages.is_empty() { usual() } else { package.pages.get(token).cloned() };
    Some(page.filter(|page| !page.is_empty()).map_or_else(|| docs.clone(), |page| format!("{docs}/{page}")))
}
