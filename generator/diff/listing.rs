//! A crate's API with one line for each thing that a program can name, to be kept as a snapshot.

use super::element::{Element, ElementKind};
use super::inventory::Inventory;
use crate::plan::Plan;
use crate::plan::api::{ByName, Form};

/// The listing, sorted by path. Descriptions are left out, so that it changes only when the API does.
pub fn listing(plan: &Plan<'_>) -> String {
    let inventory = Inventory::new(plan);
    let mut lines = Vec::new();
    for (id, item) in inventory.entries.iter().enumerate() {
        let elements = inventory.elements(id);
        let (named, parts): (Vec<_>, Vec<_>) = elements.iter().partition(|element| element.kind.is_named());
        let signature: String = parts.into_iter().map(|part| signature(plan, part)).collect();
        let token = item.owner.token().filter(|_| matches!(item.form, Form::Resource(_) | Form::Function(..)));
        lines.push(format!("{}{signature} {}{}", item.path, item.noun(plan), wire(token)));
        for element in named {
            lines.push(format!(
                "{}{}{}",
                item.path_of(element),
                self::signature(plan, element),
                wire(element.wire.as_deref())
            ));
        }
    }
    lines.sort_unstable();
    lines.into_iter().map(|line| line + "\n").collect()
}

fn signature(plan: &Plan<'_>, element: &Element<'_>) -> String {
    let ty = element.spell(plan, &ByName);
    let mark = if element.optional { "?" } else { "" };
    match element.kind {
        ElementKind::Variant if element.ty.is_none() => String::new(),
        ElementKind::Setter | ElementKind::Parameter | ElementKind::Constructor | ElementKind::Variant => {
            format!("({ty}{mark})")
        }
        ElementKind::Builder | ElementKind::Appender => format!("(|{ty}|)"),
        ElementKind::Getter => format!("() -> {ty}"),
        ElementKind::Result => format!(" -> {ty}"),
        ElementKind::Field => format!(": {ty}"),
    }
}

fn wire(name: Option<&str>) -> String {
    name.map(|name| format!(" = {name:?}")).unwrap_or_default()
}
