//! A crate's API with one line for each thing that a program can name, to be kept as a snapshot.

use super::api::{Api, Form, Member, Slot};
use super::types;
use crate::plan::Plan;

/// The listing, sorted by path. Descriptions are left out, so that it changes only when the API does.
pub fn listing(plan: &Plan<'_>) -> String {
    let api = Api::new(plan);
    let mut lines = Vec::new();
    for (id, item) in api.items.iter().enumerate() {
        let members = api.members(id);
        let (named, parts): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.slot.is_named());
        let signature: String = parts.into_iter().map(|part| signature(plan, part)).collect();
        let token = item.owner.token().filter(|_| matches!(item.form, Form::Resource(_) | Form::Function(..)));
        lines.push(format!("{}{signature} {}{}", item.path, item.noun(plan), wire(token)));
        for member in named {
            lines.push(format!(
                "{}{}{}",
                item.path_of(member),
                self::signature(plan, member),
                wire(member.wire.as_deref())
            ));
        }
    }
    lines.sort_unstable();
    lines.into_iter().map(|line| line + "\n").collect()
}

fn signature(plan: &Plan<'_>, member: &Member<'_>) -> String {
    let ty = types::spell(plan, member, false);
    let mark = if member.optional { "?" } else { "" };
    match member.slot {
        Slot::Variant if member.ty.is_none() => String::new(),
        Slot::Setter | Slot::Parameter | Slot::Constructor | Slot::Variant => format!("({ty}{mark})"),
        Slot::Builder | Slot::Appender => format!("(|{ty}|)"),
        Slot::Getter => format!("() -> {ty}"),
        Slot::Result => format!(" -> {ty}"),
        Slot::Field => format!(": {ty}"),
    }
}

fn wire(name: Option<&str>) -> String {
    name.map(|name| format!(" = {name:?}")).unwrap_or_default()
}
